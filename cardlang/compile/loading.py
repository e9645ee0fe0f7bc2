"""Which version of a game is meant. Every command imports this, so it imports the compiler only to load one."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from attrs import frozen

from cardlang.diagnostics import InputError
from cardlang.sources.command_lines import argument

if TYPE_CHECKING:
    from cardlang.compile.design import Design
    from cardlang.sources.games import Sources

T = TypeVar("T")


@frozen
class Edition:
    """What the options that the commands share have said."""

    overlays: tuple[Path, ...] = ()
    as_printed: bool = False
    optional_rules: tuple[str, ...] = ()
    scenario: str | None = None
    players: int | None = None
    columns: tuple[tuple[str, str], ...] = ()
    fetch: bool = False
    leave_out: bool = False  # for play alone: `load` gives every card

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.optional_rules, *filter(None, [self.scenario]))

    def command(self, name: str, game: str) -> str:
        """What to type for this edition of a game."""
        given = {
            "--with": self.overlays,
            "--column": map("=".join, self.columns),
            "--option": self.optional_rules,
            "--scenario": filter(None, [self.scenario]),
            "--players": filter(None, [self.players]),
        }
        words = [str(word) for flag, values in given.items() for value in values for word in (flag, value)]
        words += ["--as-printed"] * self.as_printed + ["--leave-out"] * self.leave_out
        return " ".join(map(argument, ["cardlang", name, game, *words]))

    def load(self, game: str | Path, like: Design | None = None, *, keep: bool = False) -> Design:
        return self._compiled(self._sources(game), like, keep)

    def worked_out(self, game: str, asked: object, work: Callable[[Design], T], reads_files: bool = False) -> T:
        """What `work` gave last time, if the game is as it was. `asked` spells out all else that it depends on."""
        from cardlang.compile.design_cache import as_read, files_beside, kept

        sources = self._sources(game)
        files = files_beside(sources) if reads_files else ()
        if files is None:
            return work(self._compiled(sources, None, True))
        key = (self, asked, as_read(sources), files)
        return kept("answers", key, lambda: work(self._compiled(sources, None, not reads_files)))

    def _sources(self, game: str | Path) -> Sources:
        from cardlang.sources.games import load_sources

        sources = load_sources(game, self.overlays, self.as_printed, self.columns, self.fetch)
        if wrong := [one for one in sources.problems if one.code == "unknown-role"]:
            raise InputError(wrong[0])
        return sources

    def _compiled(self, sources: Sources, like: Design | None, keep: bool) -> Design:
        from cardlang.compile.design import compile_design

        if keep:
            from cardlang.compile.design_cache import kept_design

            design = kept_design(sources, self.players)
        else:
            design = compile_design(sources, self.players, like)
        if self.scenario:
            design.variant("Scenario", self.scenario)
        design.options(self.options)
        return design
