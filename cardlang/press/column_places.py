"""Works out where a card list's own columns go on a card, from what they hold."""

import re
from collections.abc import Container, Iterator, Sequence

from attrs import evolve, frozen

from cardlang.compile.cards import Card
from cardlang.press.card_text import paragraphs
from cardlang.press.contents import Face
from cardlang.press.deck_colours import colour_called
from cardlang.sources.blocks import Field
from cardlang.sources.spreadsheets.grid import width

PRIVATE = "notes"
NOT_CELLS = ("id", "types", "copies", PRIVATE)
_PLACED = (*NOT_CELLS, "text", "flavour", "art", "back", "deck")  # each has a place of its own on a card
_COUNTS_ROWS = re.compile(r"(?i)(card ?)?(#|no\.?|nr\.?|num\.?|index)")
LONGEST_STAT, _LONGEST_LABEL = 8, 22
_LONGEST_ODD_STAT = 20  # in a column whose other values are short
_LONGEST_IN_CORNER, _LONGEST_CORNER_LABEL = 3, 8
_MOST_GROUPS = 9


def kinds_of(cards: Sequence[Card], on_backs: Container[str]) -> dict[str, str]:
    """Each card's first type. In a list with no types, the first column that sorts it into a few groups stands in.

    One that is on the back does not, since the colour of the front would give it away.
    """
    kinds = {card.face.id: kind for card in cards for kind in card.block.items("Types")[:1]}
    columns: dict[str, dict[str, str]] = {}
    for card in () if kinds else cards:
        for field in (field for field in _columns(card) if field.key.casefold() not in on_backs):
            columns.setdefault(field.key, {})[card.face.id] = field.value.flat
    for column in columns.values():
        values = set(column.values())
        if 1 < len(values) <= min(_MOST_GROUPS, len(cards) / 2) and all(value[0].isalpha() for value in values):
            return column
    return kinds


def _is_short(field: Field) -> bool:
    return width(field.value.text) <= LONGEST_STAT and width(field.key) <= _LONGEST_LABEL


def _columns(card: Card) -> Iterator[Field]:
    return (field for field in card.block.fields if field.value.text and field.key.casefold() not in _PLACED)


def fits_a_corner(label: str, value: str) -> bool:
    return width(label) <= _LONGEST_CORNER_LABEL and width(value) <= _LONGEST_IN_CORNER


@frozen
class Places:
    """Where each column of a list goes, on every card alike. One that is neither of these follows the text."""

    stats: frozenset[str]
    number: str
    corner: str


def places_of(cards: Sequence[Card], on_backs: Container[str]) -> Places:
    """The corner is for the first column that is only a few characters wide, if its header fits there too."""
    columns: dict[str, list[Field]] = {}
    tabs: dict[str | None, int] = {}
    for field in (field for card in cards for field in _columns(card)):
        columns.setdefault(field.key, []).append(field)
        tabs.setdefault(field.value.tab, len(tabs))
    order = sorted(columns, key=lambda key: (tabs[columns[key][0].value.tab], columns[key][0].value.cell or 0))
    widths = {key: max(width(field.value.text) for field in columns[key]) for key in order}
    number = next((key for key in order if _COUNTS_ROWS.fullmatch(key) and widths[key] <= LONGEST_STAT), "")
    mostly_short = (key for key in order if sum(map(_is_short, columns[key])) * 3 > len(columns[key]) * 2)
    stats = [key for key in mostly_short if key != number and widths[key] <= _LONGEST_ODD_STAT]
    first = next((key for key in stats if widths[key] <= _LONGEST_IN_CORNER and key.casefold() not in on_backs), "")
    return Places(frozenset(stats), number, first if fits_a_corner(first, "") else "")


def with_columns(face: Face, card: Card, places: Places) -> Face:
    """A card list alone declares nothing, so each column is placed by what it holds."""
    face = evolve(face, lead=places.corner)
    for field in _columns(card):
        key, value = field.key, field.value
        if key.casefold() in ("colour", "color"):
            face = evolve(face, accent=colour_called(value.flat))
            if face.accent and value.flat.startswith("#"):
                continue
        if key == places.number and not face.number:
            face = evolve(face, number=value.flat)
        elif key in places.stats or key == places.number:
            face = evolve(face, stats=(*face.stats, (key, value.flat)))
        elif text := paragraphs(value):
            face = evolve(face, details=(*face.details, (key, text)))
    return face
