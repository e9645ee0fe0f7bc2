"""What an editor asks of one compiled game, each part worked out when it is first needed."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from cardlang.authoring.checking import Checked, checked
from cardlang.authoring.drafts import Proofreader
from cardlang.authoring.problems import has_playable_rulings, missing_from_print, unchecked
from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic
from cardlang.language_service.completion import Completions
from cardlang.language_service.definitions import Definitions
from cardlang.review.rulings import Verdict


def by_severity(found: Sequence[Diagnostic]) -> list[Diagnostic]:
    return sorted(dict.fromkeys(found), key=lambda one: ("error", "warning", "note").index(one.severity))


class Analysis:
    def __init__(self, design: Design, options: Sequence[str] = ()) -> None:
        self.design, self.proofreader = design, Proofreader(design, options)
        self.completions, self.definitions = Completions(design), Definitions(design)
        self.verdicts: list[Verdict] = []  # on the rulings that `playing_rulings` has come to

    @cached_property
    def checked(self) -> Checked:
        return checked(self.design)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        found = self.checked.diagnostics
        return by_severity([*found, *missing_from_print(self.design), *unchecked(self.design)])

    def playing_rulings(self) -> Iterator[Verdict]:
        """It goes on from where it was last left off."""
        if has_playable_rulings(self.design):
            referee = self.proofreader.referee
            for block in referee.own_rulings()[len(self.verdicts) :]:
                self.verdicts.append(referee.judge(block))
                yield self.verdicts[-1]
