"""Keeps the list of the standing text that applies just now, so that an event need not look through the zones."""

from collections.abc import Iterable, Iterator

from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.listeners import Listener
from cardlang_engine.state.position import Position


def texts_of(s: Position, card: int) -> list[int]:
    """The cards whose printed text this one has."""
    return [s.looks[card], *(other for one, other in s.memory.borrowed if one == card)]


def _borne(s: Position, cards: Iterable[int]) -> Iterator[tuple[Listener, int]]:
    layout = s.layout
    for card in cards:
        zone = layout.zone_kind[s.where[card]].name
        for text in texts_of(s, card) if s.memory.borrowed else (s.looks[card],):
            for listener in layout.bearing[text].get(zone, ()):
                yield listener, card


def relisten(s: Position, card: int) -> None:
    """For a card that has moved."""
    kept = [entry for entry in s.borne if entry[1] != card]
    borne = (*kept, *_borne(s, (card,)))
    if len(kept) < len(s.borne) or len(kept) < len(borne):
        s.borne = borne
        relive(s, s.live & MARKED)


def relive(s: Position, marked: int) -> None:
    bits = s.layout.always_live | marked
    for listener, _ in s.borne:
        bits |= listener.bits
    for effect in s.lasting:
        bits |= effect.listener.bits
    s.live = bits


def is_marked(s: Position) -> int:
    memory = s.memory
    cards = s.hosts or memory.departed or memory.hints or any(effect.follows for effect in s.lasting) or any(s.flags)
    return MARKED if cards else 0


def reindex(s: Position) -> None:
    """For a position that has come about in any way."""
    layout = s.layout
    copies = s.looks is not layout.entities or s.memory.borrowed
    s.borne = tuple(_borne(s, layout.cards if copies else [card for card in layout.cards if layout.bearing[card]]))
    s.players = tuple([player for player in layout.players if not s.flags[player] & layout.out])
    relive(s, is_marked(s))
