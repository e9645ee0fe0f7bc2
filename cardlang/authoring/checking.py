"""All that `check` finds in a game: its mistakes, its slips of design, and how much of its text is understood."""

from attrs import frozen

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic
from cardlang.press.print_checks import look_mistakes, translation_mistakes
from cardlang.review.checks import design_checks
from cardlang.review.understanding import Understanding, understanding


@frozen
class Checked:
    """A card list alone has no words to understand its text by, and so no `read`."""

    diagnostics: list[Diagnostic]
    read: Understanding | None


def checked(design: Design) -> Checked:
    found = [*design.diagnostics, *look_mistakes(design), *design_checks(design), *translation_mistakes(design)]
    read = understanding(design) if design.vocabulary else None
    return Checked(list(dict.fromkeys([*found, *(read.reminders if read else ())])), read)
