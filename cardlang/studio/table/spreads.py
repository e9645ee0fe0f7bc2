"""Lays out one zone as a seat sees it: as a row of pieces, a pile or a grid."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from cardlang_engine.effects.instructions import If
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Compare, Within
from cardlang_engine.rulebook import Rulebook
from cardlang_engine.views import CardView, ZoneView

_STACK = 4
_HAND = "hand"  # the standard zone. Any other that a card holds is drawn on the table


@frozen
class Piece:
    """Cards that look alike. The `number` goes by where they are drawn, so it tells nothing of which they are."""

    zone: int
    number: str
    card: CardView
    copies: int
    price: str = ""


@frozen
class Space:
    zone: int
    row: int
    column: int
    pieces: tuple[Piece, ...]

    @property
    def number(self) -> str:
        return f"{self.zone}-space"


@frozen(cache_hash=True)
class Spread:
    """A zone as it is drawn. A pile shows its top card and any that a move is about, and has the `rest` inside.

    A grid has `columns`, and its pieces are in its `spaces`. The cards of a `numbered` zone are known by their places.
    """

    zone: str
    holder: str | None
    side: str | None
    size: int
    unknown: int
    pieces: tuple[Piece, ...] = ()
    rest: tuple[Piece, ...] = ()
    is_pile: bool = False
    in_hand: bool = False
    numbered: bool = False
    columns: int = 0
    spaces: tuple[Space, ...] = ()

    @property
    def all_pieces(self) -> tuple[Piece, ...]:
        return (*(self.rest or self.pieces), *(piece for space in self.spaces for piece in space.pieces))

    @cached_property
    def faces(self) -> frozenset[str]:
        return frozenset(piece.card.face for piece in self.all_pieces if piece.card.face)


class Look(NamedTuple):
    """A shared zone is `consulted` if what a verb does turns on the cards in it. They are then all shown."""

    laid_out: bool
    seen_by: str
    consulted: bool


def looks_in(book: Rulebook) -> dict[str, Look]:
    conditions = tuple(step.condition for step in find(book.verbs, If))
    read = {within.zone for within in find(tuple(find(conditions, Compare)), Within)}
    return {one.name: Look(one.table, one.seen_by, one.holder is None and one.name in read) for one in book.zones}


def pieces_in(zone: int, alike: Sequence[tuple[CardView, int]], prices: Mapping[CardView, str]) -> tuple[Piece, ...]:
    firsts: dict[CardView, str] = {}
    return tuple(
        Piece(zone, firsts.setdefault(card, f"{zone}-{n}"), card, copies, prices.get(card, ""))
        for n, (card, copies) in enumerate(alike)
    )


def grid(zone: ZoneView, numbers: Sequence[int], is_hers: bool) -> Spread:
    """The front row of her own grid is farthest from her. That of any other is nearest."""
    spaces = []
    for spot, number in enumerate(numbers):
        row, column = divmod(spot, zone.columns)
        pieces = pieces_in(number, [(card, 1) for card in zone.cards if card.spot == spot], {})
        spaces.append(Space(number, row + 1, column + 1, pieces))
    spaces.sort(key=lambda space: space.row if is_hers else -space.row)
    size = len(zone.cards) + zone.unknown
    return Spread(zone.zone, zone.holder, zone.side, size, zone.unknown, columns=zone.columns, spaces=tuple(spaces))


@lru_cache(maxsize=500)  # most zones look the same to every seat, and from one move to the next
def spread(number: int, zone: ZoneView, look: Look, is_hers: bool, offers: tuple[tuple[CardView, str], ...]) -> Spread:
    """`offers` are the cards that a move is about, each with any price."""
    (laid_out, seen_by, consulted), prices = look, dict(offers)
    numbered = seen_by == "others"
    is_own = bool(zone.cards) and not laid_out and seen_by in ("owner", "others") and is_hers
    runs = [(card, len(list(run))) for card, run in groupby(zone.cards)]
    copies = Counter(zone.cards)
    # A shared zone that holds a few cards many times over is a row of piles to choose from.
    stacked = zone.holder is None and not zone.unknown and len(zone.cards) >= _STACK * len(copies)
    fanned = consulted and not (laid_out or stacked or zone.unknown)
    runs = sorted(runs, key=lambda run: run[0].name) if fanned else runs
    is_pile = not (zone.cards and (laid_out or is_own or stacked or numbered or fanned))
    together = [(card, copies[card]) for card in dict(reversed(runs) if is_pile else runs)]
    pieces = pieces_in(number, runs if laid_out else together, prices)  # on the table, where a card lies can matter
    top = pieces[: not zone.unknown] if is_pile else pieces
    shown = (*top, *(one for one in pieces[len(top) :] if one.card in prices))
    rest = pieces if len(shown) < len(pieces) else ()
    in_hand = is_own and (zone.holder == zone.side or zone.zone == _HAND)
    size = len(zone.cards) + zone.unknown
    return Spread(zone.zone, zone.holder, zone.side, size, zone.unknown, shown, rest, is_pile, in_hand, numbered)
