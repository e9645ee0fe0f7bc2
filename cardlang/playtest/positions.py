"""Puts a position into the sentences of a ruling: what it is given, or what is then so."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cardlang.compiler.english import English
from cardlang.compiler.wording import listing
from cardlang.playtest.narration import capital
from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.rulebook import OUT_OF_GAME, TURN, TURN_NUMBER
from cardlang_engine.waiting import Over


class Position:
    def __init__(self, game: Game, english: English) -> None:
        self.game, self.english = game, english
        self.s, self.layout = game.position, game.program.layout

    def name(self, entity: int) -> str:
        """Quotation marks keep a card's name from being read as other words."""
        name = self.layout.name(entity)
        return f'"{name}"' if entity >= self.layout.first_card else name

    def zone(self, zone: int) -> str:
        """With its preposition."""
        name, holder = self.layout.zone_kind[zone].name, self.layout.holder[zone]
        noun = self.english.vocabulary.zone_nouns.get(name)
        if noun is None:
            return f"{name} and held by {self.name(holder)}" if holder else name
        return f"in {self.name(holder)}'s {noun}" if holder else f"in the {noun}"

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
            if counter.of == "card" and any(s.counts[at + x] != s.counts[at + card] for x in twins):
                after.append(f"whose {name} is {level_name(s.counts[at + card], counter.levels)}")
                break
        else:
            if card in s.hosts and any(s.hosts.get(x) != s.hosts[card] for x in twins):
                after.append(f"that is attached to {self.name(s.hosts[card])}")
        return " ".join([*["a"] * bool(before or after), *before, self.name(card), *after])

    def _holding(self, zone: int, cards: Sequence[int]) -> Iterator[str]:
        kinds = Counter(" ".join([*self.states(card), self.name(card)]) for card in cards)
        for count, some in ((count, [k for k in kinds if kinds[k] == count]) for count in sorted({*kinds.values()})):
            named = [f"{count} {kind} cards" if count > 1 else kind if kind[0] == '"' else f"a {kind}" for kind in some]
            yield capital(f"{listing(named, 'and')} {'is' if len(some) == count == 1 else 'are'} {self.zone(zone)}.")

    def _measure(self, name: str, of: int, value: str) -> str:
        which = self.card(of, [card for card in self.layout.cards if self.s.where[card] != self.layout.start[card]])
        return f"The {name}{f' of {which}' * bool(of)} is {value}."

    def _numbers(self) -> Iterator[str]:
        s, layout = self.s, self.layout
        for name, counter in layout.counters.items():
            for entity, at in enumerate(layout.span(name)):
                if s.counts[at] != counter.start:
                    yield self._measure(name, entity, level_name(s.counts[at], counter.levels))
        for player in layout.players:
            yield from (f"{self.english.agree(self.name(player), 'be')} {state}." for state in self.states(player))

    def fact(self, name: str, about: int, answer: int) -> str:
        return self._measure(name, about, level_name(answer, self.game.program.facts[name].levels))

    def given(self) -> list[str]:
        """The start of a Turn, as far as a ruling can set it up. The cards that have not moved go unsaid."""
        s, layout = self.s, self.layout
        lines = [f"It is the {TURN}. {self.english.agree(self.name(s.active), 'be')} the active player."]
        for zone, cards in enumerate(s.zones):
            lines += self._holding(zone, [card for card in cards if layout.start[card] != zone or s.flags[card]])
        lines += (f"{self.name(card)} is attached to {self.name(host)}." for card, host in s.hosts.items())
        return [*lines, *self._numbers(), *(self.fact(*key, answer) for key, answer in s.asked.items())]

    def claims(self) -> list[str]:
        """How many cards each zone holds and which of them can be seen, the counters, and who has won."""
        s, layout, lines = self.s, self.layout, []
        for zone, cards in enumerate(s.zones):
            kind = layout.zone_kind[zone]
            if zone and kind.name != OUT_OF_GAME and (cards or zone in layout.start):
                size = "is exactly 1 card" if len(cards) == 1 else f"are exactly {len(cards)} cards"
                lines.append(f"There {size} {self.zone(zone)}.")
                lines += self._holding(zone, cards) if kind.seen_by != "nobody" else ()
        lines += self._numbers()
        if isinstance(s.waiting, Over) and len(s.waiting.winners) == 1:
            lines.append(f"{self.english.agree(self.name(s.waiting.winners[0]), 'have')} won.")
        return lines or [f"The {TURN_NUMBER} is {self.game.turn}."]
