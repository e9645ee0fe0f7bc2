"""Puts a position into the few sentences that a witness needs: what is given, and where two games differ."""

from collections import Counter
from collections.abc import Container, Iterator

from cardlang.playtest.positions import Position
from cardlang_engine.names import level_name
from cardlang_engine.rulebook import OUT_OF_GAME
from cardlang_engine.waiting import Over

Holding = tuple[str, str, str]  # a place, a card's name, and a state or nothing


class Scene(Position):
    def moved(self) -> list[int]:
        """The cards that are not as they came out of the box."""
        cards = (card for zones in self._zones().values() for zone in zones for card in self.s.zones[zone])
        return [card for card in cards if self.layout.start[card] != self.s.where[card] or self.states(card)]

    def opening(self, phase: str) -> str:
        return f"It is {self.english.proper(phase)}. {self._active()}"

    def _active(self) -> str:
        return f"{self.english.agree(self.name(self.s.active), 'be')} the active player."

    def placing(self, cards: Container[int]) -> Iterator[str]:
        for place, zones in self._zones().items():
            yield from self._holding(place, [card for zone in zones for card in self.s.zones[zone] if card in cards])
        yield from self._attachments(cards)

    def _attachments(self, cards: Container[int]) -> Iterator[str]:
        pairs = (pair for pair in self.s.hosts.items() if all(card in cards for card in pair))
        return (f"{self.name(card)} is attached to {self.name(host)}." for card, host in pairs)

    def settings(self) -> list[str]:
        """The counters, and what the table has said."""
        return [*self._numbers(), *(self.fact(*key, answer) for key, answer in self.s.asked.items())]

    def reading(self, measure: str, entity: int, value: int) -> str:
        levels = self.english.vocabulary.scales.get(measure, ())
        return f"The {measure}{self._of(entity)} is {level_name(value, levels)}."

    def _holdings(self) -> Counter[Holding]:
        return Counter(
            (place, self.name(card), state)
            for place, zones in sorted(self._zones().items(), key=lambda one: self._is_hidden(one[1][0]))
            for zone in zones
            if self.layout.zone_kind[zone].name != OUT_OF_GAME
            for card in self.s.zones[zone]
            for state in ("", *self.states(card))
        )

    def _is_hidden(self, zone: int) -> bool:
        return self.layout.zone_kind[zone].seen_by == "nobody"

    def _facts(self) -> list[str]:
        over = self.game.waiting
        won = over.winners if isinstance(over, Over) and len(over.winners) == 1 else ()
        winners = (f"{self.english.agree(self.name(player), 'have')} won." for player in won)
        return [*winners, self._active(), *self._attachments(self.layout.cards), *self._counters()]

    def _counters(self) -> Iterator[str]:
        """Unlike a position's, these include the counters that stand where they started."""
        for name, counter in self.layout.counters.items():
            for entity, at in enumerate(self.layout.span(name)):
                if counter.of == "pile":
                    yield from [f"The {name} {self._pile(entity)} is {self.s.counts[at]}."] if self.s.counts[at] else ()
                elif self._can_have(counter.of, entity):
                    yield self.reading(name, entity, self.s.counts[self.s.counter_at(name, entity)])
        for player in self.layout.players:
            yield from (f"{self.english.agree(self.name(player), 'be')} {state}." for state in self.states(player))

    def _pile(self, entity: int) -> str:
        return self.zone(entity - self.layout.size) if entity >= self.layout.size else f"of {self.name(entity)}"

    def _can_have(self, of: str, entity: int) -> bool:
        if entity in self.layout.players:
            return of != "card"
        return of == "game" or (of in ("card", "either") and self.layout.zone_kind[self.s.where[entity]].table)

    def unlike(self, other: "Scene") -> list[str]:
        """What is so here, and not in the other game."""
        theirs = set(other._facts())
        mine, others = self._holdings(), other._holdings()
        holdings = [
            (one, mine[one], others[one]) for one in dict.fromkeys([*mine, *others]) if mine[one] != others[one]
        ]
        holdings.sort(key=lambda one: one[1] < one[2])
        return [*(_counted(*one) for one in holdings), *(fact for fact in self._facts() if fact not in theirs)]


def _counted(holding: Holding, count: int, elsewhere: int) -> str:
    place, name, state = holding
    if count == 1 and not elsewhere:
        return f"A {state} {name} card is {place}." if state else f"{name} is {place}."
    number = "is exactly 1" if count == 1 else f"are exactly {count}" if count else "are no"
    return f"There {number} {f'{state} {name}'.strip()} card{'s' * (count != 1)} {place}."
