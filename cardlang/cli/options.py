"""The options that every command takes, and the loading of the game that they describe."""

from __future__ import annotations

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

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.optional_rules, *filter(None, [self.scenario]))

    def load(self, game: str | Path) -> Design:
        from cardlang.compiler.design import compile_design
        from cardlang.sources.games import load_sources

        design = compile_design(load_sources(game, self.overlays, self.as_printed), self.players)
        if self.scenario:
            design.variant("Scenario", self.scenario)
        design.options(self.options)
        return design


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `edition` and `as_json`."""

    @click.option(
        "--with",
        "overlays",
        multiple=True,
        metavar="FILE",
        type=Path,
        help="Lay a card list or errata over the game. Repeatable.",
    )
    @click.option("--as-printed", is_flag=True, help="Leave the game's own errata out.")
    @click.option("--option", "optional_rules", multiple=True, metavar="NAME", help="Use an optional rule. Repeatable.")
    @click.option("--scenario", metavar="NAME", help="Use this scenario, and not the game's first.")
    @click.option(
        "--players", type=click.IntRange(1), metavar="N", help="How many play, where the game allows a range."
    )
    @click.option("--json", "as_json", is_flag=True, help="Write one JSON document to standard output.")
    @wraps(command)
    def with_edition(**given: Any) -> None:
        edition = Edition(**{name: given.pop(name) for name in fields_dict(Edition)})
        command(edition=edition, **given)

    return with_edition
