"""Large open piles, such as a market. Most questions about one need only the first copy of each card in it."""

from bisect import bisect_left
from collections.abc import Sequence

from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.position import Position


def firsts(s: Position, zone: int) -> dict[int, int]:
    """The first copy of each face, in the order of the pile. Moving cards keeps this true, or drops it."""
    found = s.firsts.get(zone)
    if found is None:
        found = s.firsts[zone] = {}
        face_of = s.layout.face_of
        for card in s.zones[zone]:
            if face_of[card] not in found:
                found[face_of[card]] = card
    return found


def leave(s: Position, zone: int, card: int) -> int:
    """Gives the card's index. A supply starts in order, with copies side by side, and mostly stays so."""
    cards, face_of, known = s.zones[zone], s.layout.face_of, s.firsts[zone]
    index = bisect_left(cards, card, 0, len(cards) - 1)
    if cards[index] != card:
        index = cards.index(card)
    if known[face := face_of[card]] == card:
        if index + 1 < len(cards) and face_of[cards[index + 1]] == face:
            known[face] = cards[index + 1]
        elif face in map(face_of.__getitem__, cards[index + 1 :]):
            del s.firsts[zone]
        else:
            del known[face]
    return index


def are_alike(s: Position, zone: int) -> bool:
    """Whether no rule could tell the copies in a supply apart."""
    size, where = s.layout.size, s.where
    if s.layout.card_counters or s.hosts or (s.live & MARKED and s.flags.count(0) < size):
        return False
    for effect in s.lasting:
        for card in effect.follows:
            if where[card] == zone:
                return False
    for record in s.records:
        for event in record:
            for x in event[1:3]:
                if 0 <= x < size and where[x] == zone:
                    return False
    return True


def without_twins(s: Position, cards: Sequence[int]) -> Sequence[int]:
    """Only the first copies, if these cards are a whole supply."""
    zone = s.where[cards[0]] if cards else 0
    if zone in s.layout.supplies and cards is s.zones[zone] and are_alike(s, zone):
        return list(firsts(s, zone).values())
    return cards
