"""Taking cards off the top of a pile, which refills itself when it runs short."""

from collections.abc import Callable, Sequence

from cardlang_engine.state import movement
from cardlang_engine.state.position import Position

Held = tuple[tuple[int, int], ...]  # some cards, each with the zone that it was found in


class Piles:
    def __init__(self) -> None:
        self.supplies: dict[str, Callable[[Position, int, int], Sequence[int]]] = {}  # by the pile that they refill

    def supply(self, s: Position, zone: int) -> Sequence[int]:
        query = self.supplies.get(s.layout.zone_kind[zone].name)
        return query(s, s.layout.holder[zone], 0) if query else ()

    def available(self, s: Position, place: int) -> int:
        zone = max(place, ~place)
        return len(s.zones[zone]) + len(self.supply(s, zone))

    def refill(self, s: Position, zone: int, actor: int, verb: str | None) -> None:
        if supply := self.supply(s, zone):
            movement.refill(s, zone, supply, actor, verb)

    def still_on_top(self, s: Position, held: Held, actor: int, verb: str) -> Held:
        """If a trigger has taken any of these, the next ones make it up."""
        if all(s.where[card] == pile for card, pile in held):
            return held
        return tuple((card, held[0][1]) for card in self.take(s, held[0][1], len(held), actor, verb))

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
