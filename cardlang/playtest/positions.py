"""Puts a position into the sentences of a ruling: what it is given, or what is then so."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cardlang.explain.english import English
from cardlang.explain.noun_phrases import listing
from cardlang.lexicon.inflection import possessive
from cardlang.lexicon.measures import YES_OR_NO
from cardlang_engine import probes
from cardlang_engine.effects.values import THIS, Measure
from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.rulebook import OUT_OF_GAME, TURN, TURN_NUMBER
from cardlang_engine.state.position import Unknown
from cardlang_engine.waiting import Over


class Position:
    def __init__(self, game: Game, english: English) -> None:
        self.game, self.english = game, english
        self.s, self.layout = game.position, game.program.layout

    def name(self, entity: int) -> str:
        """Quotation marks keep a card's name from being read as other words, unless it has some of its own."""
        name = self.layout.name(entity)
        return f'"{name}"' if entity >= self.layout.first_card and not set(name) & set('"“”') else name

    def zone(self, zone: int) -> str:
        """With its preposition."""
        if zone in self.layout.coordinates:
            return f"{self.zone(self.layout.whole(zone))} in {self.layout.spot(zone)}"
        name, holder = self.layout.zone_kind[zone].name, self.layout.holder[zone]
        noun = self.english.vocabulary.zone_nouns.get(name)
        if noun is None:
            return f"{name} and held by {self.name(holder)}" if holder else name
        if holder >= self.layout.first_card:
            return f"in the {self.name(holder)} card's {noun}"
        return f"in {possessive(self.name(holder))} {noun}" if holder else f"in the {noun}"

    def _zones(self) -> dict[str, list[int]]:
        """The zones that a ruling can name. It cannot tell apart those of two like cards."""
        found: dict[str, list[int]] = {}
        for zone, holder in list(enumerate(self.layout.holder))[1:]:
            if holder < self.layout.first_card or self.layout.zone_kind[self.s.where[holder]].table:
                found.setdefault(self.zone(zone), []).append(zone)
        return found

    def states(self, entity: int) -> list[str]:
        return [state for state, bit in self.layout.state_bit.items() if self.s.flags[entity] & bit]

    def card(self, card: int, rivals: Sequence[int] = ()) -> str:
        """The card in as few words as tell it from those of the same name among its rivals."""
        s, layout = self.s, self.layout
        twins = [x for x in rivals if x != card and layout.name(x) == layout.name(card)]
        before, after = [], []
        if any(s.where[x] != s.where[card] for x in twins):
            after.append(self.zone(s.where[card]))
            twins = [x for x in twins if s.where[x] == s.where[card]]
        for state, bit in layout.state_bit.items():
            if any((s.flags[x] ^ s.flags[card]) & bit for x in twins):
                before.append(state if s.flags[card] & bit else f"non-{state}")
                twins = [x for x in twins if not (s.flags[x] ^ s.flags[card]) & bit]
        for name, counter in layout.counters.items():
            at = layout.offset[name]
            if counter.of in ("card", "either") and any(s.counts[at + x] != s.counts[at + card] for x in twins):
                after.append(f"whose {name} is {level_name(s.counts[at + card], counter.levels)}")
                break
        else:
            if card in s.hosts and any(s.hosts.get(x) != s.hosts[card] for x in twins):
                after.append(f"that is attached to {self.name(s.hosts[card])}")
        return " ".join([*["a"] * bool(before or after), *before, self.name(card), *after])

    def _holding(self, place: str, cards: Sequence[int]) -> Iterator[str]:
        """One list of the single plain cards, then a sentence for each kind that needs a number or a state."""
        kinds = Counter((self.name(card), *self.states(card)) for card in cards)
        plain = [name for (name, *states), count in kinds.items() if count == 1 and not states]
        if plain:
            yield f"{listing(plain, 'and')} {'is' if len(plain) == 1 else 'are'} {place}."
        for (name, *states), count in kinds.items():
            if count > 1 or states:
                yield " ".join([str(count), *states, name, "card is" if count == 1 else "cards are", place]) + "."

    def _numbers(self) -> Iterator[str]:
        s, layout = self.s, self.layout
        for name, counter in layout.counters.items():
            counts = s.counts[layout.span(name).start : layout.span(name).stop]
            alike: dict[str, list[int]] = {}
            for entity in range(min(len(counts), layout.size)):  # a ruling cannot set the counters on a zone
                alike.setdefault(self._of(entity), []).append(entity)
            for of, entities in alike.items():
                some = [counts[entity] for entity in entities]
                changed = set(some) != {counter.start} and (len(some) == 1 or not counter.levels)
                if changed and all(self._reads_as(name, entity, counts[entity]) for entity in entities):
                    yield f"The {'total ' * (len(some) > 1)}{name}{of} is {level_name(sum(some), counter.levels)}."
        for player in layout.players:
            yield from (f"{self.english.agree(self.name(player), 'be')} {state}." for state in self.states(player))

    def _reads_as(self, counter: str, entity: int, count: int) -> bool:
        """A ruling cannot speak of a counter apart from what modifies it."""
        try:
            return probes.amount(self.game.clone(), Measure(counter, THIS), THIS, entity) == count
        except Unknown:
            return False

    def _of(self, entity: int) -> str:
        zone = self.s.where[entity]
        return f" of {self.name(entity)}" * bool(entity) + (f" {self.zone(zone)}" if zone else "")

    def fact(self, name: str, about: int, other: int, answer: int) -> str:
        if self.game.program.facts[name].levels == YES_OR_NO:
            return f"{self.english.agree(self.name(about), 'be')} {'' if answer else 'not '}{name}."
        of = f" between {self.name(about)} and {self.name(other)}" if other else self._of(about)
        return f"The {name}{of} is {level_name(answer, self.game.program.facts[name].levels)}."

    def given(self) -> list[str]:
        """The start of a Turn, as far as a ruling can set it up. The cards that have not moved go unsaid."""
        s, layout = self.s, self.layout
        lines = [f"It is the {TURN}. {self.english.agree(self.name(s.active), 'be')} the active player."]
        for place, zones in self._zones().items():
            moved = [card for zone in zones for card in s.zones[zone] if layout.start[card] != zone or s.flags[card]]
            lines += self._holding(place, moved)
        lines += (f"{self.name(card)} is attached to {self.name(host)}." for card, host in s.hosts.items())
        return [*lines, *self._numbers(), *(self.fact(*key, answer) for key, answer in s.asked.items())]

    def claims(self) -> list[str]:
        """How many cards each zone holds and which of them can be seen, the counters, and who has won."""
        s, layout, lines = self.s, self.layout, []
        for place, zones in self._zones().items():
            kind, cards = layout.zone_kind[zones[0]], [card for zone in zones for card in s.zones[zone]]
            if kind.name != OUT_OF_GAME and (cards or zones[0] in layout.start):
                size = "is exactly 1 card" if len(cards) == 1 else f"are exactly {len(cards)} cards"
                lines.append(f"There {size} {place}.")
                lines += self._holding(place, cards) if kind.seen_by != "nobody" else ()
        lines += self._numbers()
        if isinstance(s.waiting, Over) and len(s.waiting.winners) == 1:
            lines.append(f"{self.english.agree(self.name(s.waiting.winners[0]), 'have')} won.")
        return lines or [f"The {TURN_NUMBER} is {self.game.turn}."]
