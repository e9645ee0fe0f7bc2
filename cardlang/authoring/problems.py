"""What `check` leaves to other commands: rulings that fail, and all that would go wrong in print."""

from collections.abc import Sequence

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, has_errors, reporting
from cardlang.press.deck_list import faces_of
from cardlang.press.imposition import Imposition
from cardlang.press.look_blocks import look_of
from cardlang.press.looks import Look
from cardlang.press.proofs import proofing
from cardlang.press.sheets import sheets_pdf
from cardlang.progress import Progress
from cardlang.review.rulings import Referee, Verdict


def unchecked(design: Design) -> list[Diagnostic]:
    """Says what has not been looked at, so that no mistakes found is not taken for no mistakes."""
    if design.vocabulary is None and any(card.block.get("Text") for card in design.cards):
        message = "The text of these cards has not been checked, since there are no rules to read it by"
        hint = "They are printed as they are. To check them, fit the list to a kind of game with cardlang new --from."
        return [Diagnostic("warning", "unchecked-text", message, hint=hint)]
    if has_errors(design.diagnostics) and design.sources.of_kind("Ruling"):
        return [Diagnostic("note", "unplayed-rulings", "The rulings cannot be played until the errors are mended")]
    return []


def verdicts_on(design: Design, options: Sequence[str], progress: Progress) -> list[Verdict]:
    referee, verdicts = Referee(design, options), list[Verdict]()
    for block in (blocks := referee.own_rulings()):
        verdicts.append(referee.judge(block))
        progress("rulings", len(verdicts), len(blocks))
    return verdicts


def has_playable_rulings(design: Design) -> bool:
    return bool(design.vocabulary and design.sources.of_kind("Ruling")) and not has_errors(design.diagnostics)


def failing_rulings(design: Design, options: Sequence[str], progress: Progress) -> list[Verdict]:
    if not has_playable_rulings(design):
        return []
    return [verdict for verdict in verdicts_on(design, options, progress) if not verdict.passed]


def newly_failing(failing: Sequence[Verdict], before: Design | None, options: Sequence[str]) -> list[Verdict]:
    """Those that held in an earlier version of the game, as it had them."""
    if not failing or before is None or before.vocabulary is None:
        return []
    referee = Referee(before, options)
    earlier = {block.name: block for block in referee.own_rulings()}
    return [one for one in failing if referee.judge(earlier.get(one.block.name, one.block)).passed]


def missing_from_print(design: Design) -> list[Diagnostic]:
    """Pictures, fonts and icons that are not there or cannot be used. Nothing is drawn, so it is quick."""
    found: list[Diagnostic] = []
    with reporting(found):
        faces, look = faces_of(design), look_of(design)
        # A font that is missing stops a card before its pictures have been looked for.
        for one in (look, _in_the_usual_fonts(look)):
            refusals: list[Diagnostic] = []
            with reporting(refusals), proofing(one, 0) as proofs:
                for face in faces:
                    with reporting(refusals):
                        proofs.front(face)
                        proofs.back(face)
                found += proofs.diagnostics
            if not refusals:
                break
            found += refusals
    return list(dict.fromkeys(found))


def _in_the_usual_fonts(look: Look) -> Look:
    layouts = tuple(evolve(one, font=None, title_font=None) for one in look.layouts)
    return evolve(look, layouts=layouts, boxes=tuple(evolve(one, font=None) for one in look.boxes), font_files=())


def misprints(design: Design, progress: Progress) -> Sequence[Diagnostic]:
    """Prints one of each card, to find the text that does not fit and the letters that no font has."""
    try:
        faces = [evolve(face, copies=1) for face in faces_of(design)]
        return sheets_pdf(faces, look_of(design), Imposition(backs="duplex"), progress).diagnostics if faces else ()
    except InputError as mistake:
        return mistake.diagnostics
