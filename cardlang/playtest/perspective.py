"""A player's view, with what a person at the table would work out: scores, changed stats, and which twin is which."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from cardlang.compile.texts import term
from cardlang.lexicon.inflection import possessive
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.history import unlogged
from cardlang.playtest.rankings import Ranking
from cardlang.resolve.descriptions import Description, NumberTerm
from cardlang_engine import probes
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import walk
from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.rulebook import Zone
from cardlang_engine.state.movement import lift
from cardlang_engine.state.position import Unknown
from cardlang_engine.views import HIDDEN, CardView, Numbers, Viewer, ZoneView

Piles = dict[tuple[int, ...], ZoneView]  # by the zone, and those of its cards that are seen
_MOST_PILES = 2000
_OF_CARDS = ("card", "either")
_OF_A_ROLE = (e.Select, e.Active, e.InState, e.Among, e.Related, e.Not, e.AllOf, e.AnyOf)


class Perspective(Viewer):
    """Those who look at one game can share `piles`, since most look the same to all, and from one move to the next."""

    def __init__(self, game: Game, player: int, vocabulary: Vocabulary, piles: Piles | None = None) -> None:
        super().__init__(game, player)
        self.vocabulary, self._piles = vocabulary, piles
        self._copies: dict[int, CardView] = {}

    def zone(self, zone: int) -> ZoneView:
        s, eye, kind, piles = self.s, self.eye, self.layout.zone_kind[zone], self._piles
        cards, is_held = s.zones[zone], self.layout.holder[zone] >= self.layout.first_card
        if piles is None or is_held or kind.columns or (cards and not self._are_plain(kind, cards)):
            return super().zone(zone)
        key = (zone, *[card if s.seen[card] & eye == eye else 0 for card in cards])
        if (found := piles.get(key)) is None:
            if len(piles) > _MOST_PILES:
                piles.clear()
            found = piles[key] = super().zone(zone)
        return found

    def _are_plain(self, kind: Zone, cards: Sequence[int]) -> bool:
        """Whether there is nothing to see of these cards but their faces."""
        s = self.s
        if not self._has_plain_copies or kind.table or kind.columns or kind.seen_by == "others" or s.memory.hints:
            return False
        return not any(map(s.flags.__getitem__, cards)) and not (s.hosts and s.hosts.keys() & cards)

    def card(self, card: int) -> CardView:
        """Copies that nothing can tell apart are looked at once."""
        s, kind = self.s, self.layout.zone_kind[self.s.where[card]]
        if not (s.where[card] and self._are_plain(kind, (card,)) and self.knows(card)):
            return super().card(card)
        if (face := self.layout.face_of[card]) not in self._copies:
            self._copies[face] = super().card(card)
        return self._copies[face]

    @cached_property
    def _has_plain_copies(self) -> bool:
        counted = any(counter.of in _OF_CARDS for counter in self.layout.counters.values())
        return not (counted or self.game.program.facts or self._numbered)

    def name(self, entity: int, seen: int | None = None) -> str:
        name = super().name(entity, seen)
        return name if name == HIDDEN else self._numbered.get(entity, name)

    @cached_property
    def _numbered(self) -> dict[int, str]:
        """Copies of a card that acts, or that has zones of its own, must be told apart."""
        return self.game.program.once("numbered copies", self._number_copies)

    def _number_copies(self) -> dict[int, str]:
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
        part = f"{self.layout.spot(number)} of " if number in self.layout.coordinates else "the bottom of " * (zone < 0)
        return part + f"{possessive(self.name(holder)) if holder else 'the'} {noun}"

    def numbers(self, entity: int) -> Numbers:
        if entity in self.layout.players:
            return (*super().numbers(entity), *self.terms(entity))
        laid_out = self.layout.zone_kind[self.s.where[entity]].table and self.knows(entity)
        return (*super().numbers(entity), *(self._changed_stats(entity) if laid_out else ()))

    @cached_property
    def _blind(self) -> Game:
        """The game without the cards that this player does not know, so that they cannot show through in a number."""
        game, seen, eye = unlogged(self.game), self.s.seen, self.eye
        for card in [card for card in self.layout.cards if seen[card] & eye != eye]:
            lift(game.position, card)
        return game

    @cached_property
    def _terms(self) -> dict[str, NumberTerm]:
        """Those that are a player's, and that count cards."""
        return self.game.program.once("the players' terms", self._find_terms)

    def _find_terms(self) -> dict[str, NumberTerm]:
        terms = ((name, term(name, self.vocabulary)) for name in self.vocabulary.terms)
        return {
            name: one
            for name, one in terms
            if isinstance(one, NumberTerm) and one.of == "player" and self._is_open(one.amount)
            if any(isinstance(part, e.Within | e.Place) for part in walk(one.amount))
        }

    def terms(self, player: int) -> Iterator[tuple[str, str]]:
        for name, one in self._terms.items():
            with suppress(Unknown):  # it rests on a fact that the table has not been asked
                yield name, str(probes.amount(self._blind, one.amount, one.owner, player))

    def _is_open(self, amount: object) -> bool:
        """Whether it rests only on cards and counters that everyone can see."""
        parts, counters = walk(amount), self.layout.counters
        zones = [self.layout.zones[part.zone] for part in parts if isinstance(part, e.Within | e.Place)]
        read = [counters[part.name] for part in parts if isinstance(part, e.Measure) and part.name in counters]
        public = all(zone.seen_by == "everyone" for zone in zones) and not any(counter.secret for counter in read)
        return public and not any(isinstance(part, e.Times) for part in parts)

    def compared(self, ranking: Ranking) -> tuple[dict[int, str], Sequence[int]] | None:
        """Each player's number and those whom it picks, if everyone can work them out."""
        with suppress(Unknown):
            if self._is_open(ranking.players):
                players, game = self.layout.players, self._blind
                values = {one: str(probes.amount(game, ranking.measure, ranking.each, one)) for one in players}
                return values, probes.things(game, ranking.players)
        return None

    def roles(self) -> dict[str, Sequence[int]]:
        """Who has each of the game's words for a player that go by whose Turn it is, or by a state."""
        roles = self.game.program.once("roles", self._find_roles)
        return {name: players for name, things in roles.items() if (players := probes.things(self.game, things))}

    def _find_roles(self) -> dict[str, e.Things]:
        terms = ((name, term(name, self.vocabulary)) for name in self.vocabulary.terms)
        return {
            name: one.things
            for name, one in terms
            if isinstance(one, Description) and one.players
            if all(isinstance(part, _OF_A_ROLE) for part in walk(one.things))
        }

    def _changed_stats(self, card: int) -> Iterator[tuple[str, str]]:
        printed = self.layout.face(card).stats
        for stat in self.vocabulary.stats:
            if ("modify", stat) in self.game.program.hooks and self.vocabulary.measured_on(stat) == "card":
                with suppress(Unknown):
                    value = probes.amount(self._blind, e.Measure(stat, e.THIS), e.THIS, card)
                    if value != printed.get(stat, self.vocabulary.usual_stats.get(stat, 0)):
                        yield stat + " now" * (stat in printed), level_name(value, self.vocabulary.scales.get(stat, ()))
