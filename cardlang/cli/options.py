"""The options that every command takes, and the loading of the game that they describe."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import fields_dict, frozen

if TYPE_CHECKING:
    from cardlang.compiler.design import Design


@frozen
class Edition:
    """Which version of a game is meant."""

    overlays: tuple[Path, ...]
    as_printed: bool
    optional_rules: tuple[str, ...]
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
        return shlex.join(["cardlang", name, game, *words])

    def load(self, game: str | Path, like: Design | None = None, *, keep: bool = False) -> Design:
        from cardlang.compiler.design import compile_design
        from cardlang.sources.games import load_sources

        sources = load_sources(game, self.overlays, self.as_printed, self.columns, self.fetch)
        if wrong := next((one for one in sources.problems if one.code == "unknown-role"), None):
            raise click.BadParameter(f"{wrong.message}. {wrong.hint}", param_hint="--column")
        if keep:
            from cardlang.compiler.keeping import kept_design

            design = kept_design(sources, self.players)
        else:
            design = compile_design(sources, self.players, like)
        if self.scenario:
            design.variant("Scenario", self.scenario)
        design.options(self.options)
        return design


def _columns(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    pairs = tuple((role.strip(), header.strip()) for role, _, header in (one.partition("=") for one in given))
    if not all(map(all, pairs)):
        raise click.BadParameter('Write it as ROLE=HEADER, as in --column "name=Card title".')
    return pairs


COLUMN = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADER",
    callback=_columns,
    help="Say which column of a spreadsheet holds the name, copies, types, text, notes and so on. Repeatable.",
)
JSON = click.option("--json", "as_json", is_flag=True, help="Write one JSON document to standard output.")
LEAVE_OUT = click.option("--leave-out", is_flag=True, help="Play without the cards that are Manual or do not compile.")


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `edition` and `as_json`."""
    return edition_options(JSON(command))


def edition_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `edition`, which takes in `LEAVE_OUT` where the command has that too."""

    @click.option(
        "--with",
        "overlays",
        multiple=True,
        metavar="FILE",
        type=Path,
        help="Lay a card list or errata over the game. Repeatable.",
    )
    @COLUMN
    @click.option("--fetch", is_flag=True, help="Download the linked Google Sheets, and keep a copy of each.")
    @click.option("--as-printed", is_flag=True, help="Leave the game's own errata out.")
    @click.option("--option", "optional_rules", multiple=True, metavar="NAME", help="Use an optional rule. Repeatable.")
    @click.option("--scenario", metavar="NAME", help="Use this scenario, and not the game's first.")
    @click.option(
        "--players", type=click.IntRange(1), metavar="N", help="How many play, where the game allows a range."
    )
    @wraps(command)
    def with_edition(**given: Any) -> None:
        edition = Edition(**{name: given.pop(name) for name in fields_dict(Edition) if name in given})
        command(edition=edition, **given)

    return with_edition
