"""The options that every command takes, and the loading of the game that they describe."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import frozen

if TYPE_CHECKING:
    from cardlang.compiler.design import Design


@frozen
class Edition:
    """Which version of a game is meant."""

    overlays: tuple[Path, ...]
    as_printed: bool
    options: tuple[str, ...]

    def load(self, game: str | Path) -> Design:
        from cardlang.compiler.design import compile_design
        from cardlang.sources.games import load_sources

        design = compile_design(load_sources(game, self.overlays, self.as_printed))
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
    @click.option("--option", "options", multiple=True, metavar="NAME", help="Use an optional rule. Repeatable.")
    @click.option("--json", "as_json", is_flag=True, help="Write one JSON document to standard output.")
    @wraps(command)
    def with_edition(overlays: tuple[Path, ...], as_printed: bool, options: tuple[str, ...], **rest: Any) -> None:
        command(edition=Edition(overlays, as_printed, options), **rest)

    return with_edition
