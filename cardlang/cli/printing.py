"""What `print` and `export` share: choosing cards, and changing their look for one run."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve, fields_dict, frozen

from cardlang.diagnostics import Diagnostic, InputError
from cardlang.press.sizes import CARDS, MOST_BLEED, Size, card_size, lengths

if TYPE_CHECKING:
    from cardlang.compile.design import Design
    from cardlang.press.contents import Face
    from cardlang.press.looks import Look

PAPER = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of the paper.",
)
LANGUAGE = click.option(
    "--language", metavar="CODE", help="Use the game's translation into this language, or this list."
)


@frozen
class Choice:
    """Which cards are meant, and how they differ from their usual look."""

    cards: tuple[str, ...]
    decks: tuple[str, ...]
    style: str | None
    size: Size | None
    language: str | None

    def of(self, design: Design, diagnostics: list[Diagnostic], is_drawn: bool = True) -> tuple[list[Face], Look]:
        """What a translation lacks for these cards is added to the `diagnostics`. Data needs no look."""
        from cardlang.press.deck_list import chosen, faces_of
        from cardlang.press.look_blocks import look_of
        from cardlang.press.looks import Look
        from cardlang.press.translation.translated_faces import translated_edition

        look = evolve(look_of(design), style=self.style, size=self.size) if is_drawn else Look()
        if (edition := translated_edition(design, self.language)) is None:
            return chosen(faces_of(design), self.cards, self.decks), look
        faces = chosen(list(map(edition.face, faces_of(design))), self.cards, self.decks)
        diagnostics += edition.diagnostics(faces)
        return faces, edition.look(look)


def _size(_: click.Context, __: click.Parameter, text: str | None) -> Size | None:
    try:
        return card_size(text) if text is not None else None
    except InputError as mistake:
        raise click.BadParameter(f"{mistake.diagnostics[0].message}. {mistake.diagnostics[0].hint}") from None


def read_bleed(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    found = lengths(text, 1)
    if not found or not 0 <= found[0] <= MOST_BLEED:
        raise click.BadParameter(f'Give a length from 0 to {MOST_BLEED} mm, as in "3" or "0.125in".')
    return found[0]


def choice_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `choice`."""

    @click.option("--only", "--card", "cards", multiple=True, metavar="NAME", help="Only this card. Repeatable.")
    @click.option("--deck", "decks", multiple=True, metavar="NAME", help="Only this deck. Repeatable.")
    @click.option(
        "--style",
        type=click.Choice(["banner", "spine", "low-ink"], case_sensitive=False),
        help="Use a built-in style, and not the game's own.",
    )
    @click.option("--size", callback=_size, metavar="SIZE", help=f"{', '.join(CARDS)}, or like 63x88 or 2.5x3.5in.")
    @LANGUAGE
    @wraps(command)
    def with_choice(**given: Any) -> None:
        choice = Choice(**{name: given.pop(name) for name in fields_dict(Choice)})
        command(choice=choice, **given)

    return with_choice
