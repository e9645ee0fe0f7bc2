"""A player's view, with what a person at the table would work out: scores, changed stats, and which twin is which."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from cardlang.compile.texts import term
from cardlang.lexicon.inflection import possessive
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.history import unlogged
from cardlang.resolve.descriptions import NumberTerm
from cardlang_engine import probes
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import walk
from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.state.movement import lift
from cardlang_engine.state.position import Unknown
from cardlang_engine.views import HIDDEN, Numbers, Viewer


class Perspective(Viewer):
    def __init__(self, game: Game, player: int, vocabulary: Vocabulary) -> None:
        super().__init__(game, player)
        self.vocabulary = vocabulary

    def name(self, entity: int, seen: int | None = None) -> str:
        name = super().name(entity, seen)
        return name if name == HIDDEN else self._numbered.get(entity, name)

    @cached_property
    def _numbered(self) -> dict[int, str]:
        """Copies of a card that acts, or that has zones of its own, must be told apart."""
        layout, types = self.layout, self.vocabulary.actor_types
        actors = [card for card in layout.cards if not types.isdisjoint(layout.face(card).types)] if types else []
        copies, so_far, numbered = Counter(map(layout.name, actors)), Counter[str](), {}
        for card in actors:
            if copies[name := layout.name(card)] > 1:
                so_far[name] += 1
                numbered[card] = f"{name} #{so_far[name]}"
        return numbered

    def place(self, zone: int) -> str:
        number = max(zone, ~zone)
        holder, noun = self.layout.holder[number], self.vocabulary.zone_nouns.get(self.layout.zone_kind[number].name)
        if noun is None:
            return super().place(zone)
        return "the bottom of " * (zone < 0) + f"{possessive(self.name(holder)) if holder else 'the'} {noun}"

    def numbers(self, entity: int) -> Numbers:
        if entity in self.layout.players:
            return (*super().numbers(entity), *self._terms(entity))
        laid_out = self.layout.zone_kind[self.s.where[entity]].table and self.knows(entity)
        return (*super().numbers(entity), *(self._changed_stats(entity) if laid_out else ()))

    @cached_property
    def _blind(self) -> Game:
        """The game without the cards that this player does not know, so that they cannot show through in a number."""
        game = unlogged(self.game)
        for card in self.layout.cards:
            if not self.knows(card):
                lift(game.position, card)
        return game

    def _terms(self, player: int) -> Iterator[tuple[str, str]]:
        for name in self.vocabulary.terms:
            if isinstance(one := term(name, self.vocabulary), NumberTerm) and self._is_open(one):
                with suppress(Unknown):  # it rests on a fact that the table has not been asked
                    yield name, str(probes.amount(self._blind, one.amount, one.owner, player))

    def _is_open(self, one: NumberTerm) -> bool:
        """Whether it is a player's, and counts only cards that lie where everyone can see them."""
        parts = list(walk(one.amount))
        zones = [self.layout.zones[part.zone] for part in parts if isinstance(part, e.Within | e.Place)]
        public = all(zone.seen_by == "everyone" for zone in zones)
        counters = (self.layout.counters.get(part.name) for part in parts if isinstance(part, e.Measure))
        public = public and not any(counter and counter.secret for counter in counters)
        return one.of == "player" and bool(zones) and public and not any(isinstance(part, e.Times) for part in parts)

    def _changed_stats(self, card: int) -> Iterator[tuple[str, str]]:
        printed = self.layout.face(card).stats
        for stat in self.vocabulary.stats:
            if ("modify", stat) in self.game.program.hooks and self.vocabulary.measured_on(stat) == "card":
                with suppress(Unknown):
                    value = probes.amount(self._blind, e.Measure(stat, e.THIS), e.THIS, card)
                    if value != printed.get(stat, self.vocabulary.usual_stats.get(stat, 0)):
                        yield stat + " now" * (stat in printed), level_name(value, self.vocabulary.scales.get(stat, ()))
