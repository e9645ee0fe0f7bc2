"""Design checks: slips that compile, and would otherwise reach the table. Each module is one family of them."""

from collections.abc import Iterator

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic
from cardlang.review.catalogue import Catalogue
from cardlang.review.checks import copies, decks, dominance, loops, playability, seats, targets, unused, wordings
from cardlang.review.checks.findings import SEVERITIES, Finding
from cardlang.review.odds import question_mistakes
from cardlang.review.survey import Survey
from cardlang.spelling import did_you_mean

_FAMILIES = (decks, playability, seats, copies, targets, loops, unused, wordings, dominance)


def design_checks(design: Design) -> list[Diagnostic]:
    """A deck that names an unknown card leaves every text whole. After any other error, too little is known."""
    errors = {one.code for one in design.diagnostics if one.severity == "error"}
    if design.vocabulary is None or errors - {"unknown-card"}:
        return []
    catalogue = Catalogue(Survey(design))
    findings = [finding for family in _FAMILIES for finding in family.check(catalogue)]
    kept = (finding.diagnostic() for finding in findings if not _is_allowed(finding, design))
    questions = () if errors else question_mistakes(design)
    return [*questions, *_unknown_codes(design), *sorted(dict.fromkeys(kept), key=lambda one: one.severity == "note")]


def _is_allowed(finding: Finding, design: Design) -> bool:
    blocks = (finding.block, *finding.others, *filter(None, [design.sources.header]))
    return any(code.casefold() == finding.code for block in blocks for code in block.items("Allow"))


def _unknown_codes(design: Design) -> Iterator[Diagnostic]:
    for block in filter(None, (design.sources.header, *design.sources.blocks)):
        for code in block.items("Allow"):
            if code.casefold() not in SEVERITIES:
                hint = did_you_mean(code, SEVERITIES, f"The checks are: {', '.join(SEVERITIES)}.")
                at = block.need("Allow").locate()
                yield Diagnostic("warning", "unknown-check", f'There is no check called "{code}"', at, hint)
