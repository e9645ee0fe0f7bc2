"""Large open piles, such as a market. Most questions about one need only the first copy of each card in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardlang_engine.effects import values as e
from cardlang_engine.runtime.position import Position
from cardlang_engine.runtime.whereabouts import home_of

if TYPE_CHECKING:
    from cardlang_engine.runtime.queries import Queries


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


def first_copies(zone: str) -> str:
    """An expression for `firsts`."""
    return f"(s.firsts.get({zone}) or firsts(s, {zone}))"


def without_twins(s: Position, cards: Sequence[int]) -> Sequence[int]:
    """Only the first copies, if these cards are a whole heap and no rule could tell its copies apart."""
    zone = s.where[cards[0]] if cards else 0
    if zone not in s.layout.heaps or cards is not s.zones[zone] or s.lasting or s.layout.card_counters:
        return cards
    recorded = (x for record in s.records for event in record for x in event[1:3] if 0 <= x < s.layout.size)
    if any(s.flags) or s.hosts or any(s.where[x] == zone for x in recorded):
        return cards
    return list(firsts(s, zone).values())


def census(q: Queries, asked: e.Count | e.Compare) -> str | None:
    """An expression for how many names a heap holds, or for whether it holds a kind of card."""
    match asked:
        case e.Count(e.Select() as cards, True):
            form = "len({0}.keys() & {1})" if len(e.conjuncts(cards.test)) > 1 else "len({0})"
        case e.Compare(e.Count(e.Select() as cards), "<=" | "==", 0):
            form = "{0}.keys().isdisjoint({1})"
        case e.Compare(e.Count(e.Select() as cards), ">=", 1):
            form = "(not {0}.keys().isdisjoint({1}))"
        case _:
            return None
    layout, home = q.layout, home_of(q, cards)
    if home is None or home.place.owner is not None or layout.instances[home.place.zone][0] not in layout.heaps:
        return None
    if not all(q.program.is_static(test, q.about) for test in home.tests):
        return None
    faces = frozenset(number for number, face in enumerate(layout.faces) if face.fits(e.all_of(home.tests)))
    if isinstance(asked, e.Count) and len({layout.faces[face].name for face in faces}) < len(faces):
        return None
    if isinstance(asked, e.Compare) and len(faces) == 1:
        form = f"({min(faces):d} {'in' if asked.comparison == '>=' else 'not in'} {{0}})"
    return form.format(first_copies(q.place(home.place)), q.program.constant(faces))
