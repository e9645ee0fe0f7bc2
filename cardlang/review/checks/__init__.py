"""Design checks: slips that compile, and would otherwise reach the table. Each module is one family of them."""

from collections.abc import Iterator, Sequence

from cardlang.compile.cards import Card
from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic
from cardlang.progress import Progress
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


def idle_cards(design: Design, options: Sequence[str], progress: Progress) -> list[Diagnostic]:
    """The one check that plays games, and so is made only on request. Cards with mistakes are left out of them."""
    from cardlang.review.witnesses.examples import Demonstrator, can_be_tried

    if not can_be_tried(design):
        return []
    demonstrator, found = Demonstrator(design, options), []
    findings = {card.face.id: idleness(card) for card, _ in design.own_cards() if demonstrator.can_try(card)}
    sought = {card: finding for card, finding in findings.items() if not _is_allowed(finding, design)}
    for done, (card, finding) in enumerate(sought.items(), 1):
        if not demonstrator.does_something(card):
            found.append(finding.diagnostic())
        progress("cards tried", done, len(sought))
    return found


def idleness(card: Card) -> Finding:
    reason = (
        "In many random games, the card played just as it would with no text. Read what the text means, and see"
        " whether the rules have the card in the right place at that moment. A rare effect can be missed."
    )
    return Finding(
        "does-nothing", f'The text of "{card.name}" was never seen to change anything', reason, card.block, "Text"
    )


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
