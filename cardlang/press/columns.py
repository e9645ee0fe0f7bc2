"""Works out where a card list's own columns go on a card, from what they hold."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from cardlang.compiler.cards import Card
from cardlang.press.card_text import paragraphs
from cardlang.press.contents import Face
from cardlang.press.livery import colour_called
from cardlang.sources.blocks import Field

PRIVATE = "notes"
NOT_CELLS = ("id", "types", "copies", PRIVATE)
_PLACED = (*NOT_CELLS, "text", "flavour", "art", "back", "deck")  # each has a place of its own on a card
_COUNTS_ROWS = re.compile(r"(?i)(card ?)?(#|no\.?|nr\.?|num\.?|index)")
LONGEST_STAT, _LONGEST_LABEL = 8, 22
_MOST_GROUPS = 9


def kinds_of(cards: Sequence[Card]) -> dict[str, str]:
    """Each card's first type. In a list with no types, the first column that sorts it into a few groups stands in."""
    kinds = {card.face.id: kind for card in cards for kind in card.block.items("Types")[:1]}
    columns: dict[str, dict[str, str]] = {}
    for card in () if kinds else cards:
        for field in _columns(card):
            columns.setdefault(field.key, {})[card.face.id] = field.value.flat
    for column in columns.values():
        values = set(column.values())
        if 1 < len(values) <= min(_MOST_GROUPS, len(cards) / 2) and all(value[0].isalpha() for value in values):
            return column
    return kinds


def _is_short(field: Field) -> bool:
    return len(field.value.text) <= LONGEST_STAT and len(field.key) <= _LONGEST_LABEL


def _columns(card: Card) -> Iterator[Field]:
    return (field for field in card.block.fields if field.value.text and field.key.casefold() not in _PLACED)


def short_columns(cards: Sequence[Card]) -> set[str]:
    """Those whose values are mostly short, so that one column prints in one way from card to card."""
    votes: Counter[str] = Counter()
    for card in cards:
        for field in _columns(card):
            votes[field.key] += 1 if _is_short(field) else -2
    return {key for key, vote in votes.items() if vote > 0}


def with_columns(face: Face, card: Card, short: set[str]) -> Face:
    """A card list alone declares nothing, so each column is placed by what it holds."""
    for field in _columns(card):
        key, value = field.key, field.value
        if key.casefold() in ("colour", "color"):
            face = evolve(face, accent=colour_called(value.flat))
            if face.accent and value.flat.startswith("#"):
                continue
        if _COUNTS_ROWS.fullmatch(key) and _is_short(field) and not face.number:
            face = evolve(face, number=value.flat)
        elif key in short and _is_short(field):
            face = evolve(face, stats=(*face.stats, (key, value.flat)))
        elif text := paragraphs(value):
            face = evolve(face, details=(*face.details, (key, text)))
    return face
