"""Taking cards off the top of a pile, which refills itself when it runs short."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from cardlang_engine.runtime import movement
from cardlang_engine.runtime.hooks import context
from cardlang_engine.runtime.position import Position
from cardlang_engine.runtime.queries import Queries

if TYPE_CHECKING:
    from cardlang_engine.runtime.program import Program


class Piles:
    def __init__(self, program: Program) -> None:
        self._supplies = {
            name: program.function("s, v", Queries(program).many(zone.refill))
            for name, zone in program.layout.zones.items()
            if zone.refill is not None
        }

    def supply(self, s: Position, zone: int) -> Sequence[int]:
        query = self._supplies.get(s.layout.zone_kind[zone].name)
        return query(s, context(s.layout.holder[zone], 0)) if query else ()

    def available(self, s: Position, place: int) -> int:
        zone = max(place, ~place)
        return len(s.zones[zone]) + len(self.supply(s, zone))

    def refill(self, s: Position, zone: int, actor: int, verb: str | None) -> None:
        if supply := self.supply(s, zone):
            movement.refill(s, zone, supply, actor, verb)

    def still_on_top(self, s: Position, held: list[tuple[int, int]], actor: int, verb: str) -> list[tuple[int, int]]:
        """Some cards that were on top, each with its pile. If a trigger has taken any, the next ones make it up."""
        if all(s.where[card] == pile for card, pile in held):
            return held
        return [(card, held[0][1]) for card in self.take(s, held[0][1], len(held), actor, verb)]

    def take(
        self, s: Position, zone: int, count: int, actor: int, verb: str, wanted: Callable[[int], object] | None = None
    ) -> tuple[int, ...]:
        """The top `count` cards or, with a test, as many as it takes to find that many that pass it."""
        if wanted is not None:
            cards: tuple[int, ...] = ()
            while sum(map(bool, map(wanted, cards))) < count:
                more = self.take(s, zone, len(cards) + 1, actor, verb)
                if len(more) == len(cards):
                    break
                cards = more
            return cards
        if len(s.zones[pile := max(zone, ~zone)]) < count:
            self.refill(s, pile, actor, verb)
        return movement.top(s, zone, count, actor, verb)
