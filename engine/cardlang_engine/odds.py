"""Exact odds: follows every outcome of chance, and merges the games that can no longer be told apart."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from typing import TypeVar

from cardlang_engine.backends.resumable import needed_in
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Top
from cardlang_engine.game import Game
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Chance, Over

T = TypeVar("T")
MOST_STATES = 50_000  # in one question
MOST_OUTCOMES = 150_000  # that are followed, of which many lead to one state
MOST_AT_ONCE = 20_000  # each is a whole game, held in memory
MOST_IN_A_ROW = 3_000  # rolls, draws and choices in one line of play: the fractions grow with each

Weights = Mapping[int, int]  # each option to follow, with how many equal shares of the odds it takes


class OverLimit(Exception):
    """Its text is the limit that an exact answer would go over."""


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value  # type: ignore[call-overload]


def _numbers(value: object) -> Iterator[int]:
    if isinstance(value, int):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _numbers(item)


def _outcomes(s: Position, chance: Chance) -> Weights:
    """Faces that are alike count as one outcome, and so do copies of a card that nothing points to."""
    if chance.weights:
        return dict(enumerate(chance.weights))
    if chance.kind == "die":
        places = {face: at for at, face in reversed(list(enumerate(chance.options)))}
        return Counter(map(places.__getitem__, chance.options))
    held = [frame[at] for frame in s.stack for at, shape in needed_in(frame) if shape]
    named = {*_numbers([held, s.records, s.lasting]), *s.hosts, *s.hosts.values(), *_numbers(list(s.asked))}
    firsts: dict[object, int] = {}
    weights: Counter[int] = Counter()
    for index, card in sorted(enumerate(chance.options), key=lambda pair: pair[1]):
        zone = s.where[card]
        plain = not (card in named or s.layout.zone_kind[zone].table or s.flags[card] or card in s.layout.holder)
        weights[firsts.setdefault((s.layout.face_of[card], zone) if plain else card, index)] += 1
    return weights


class Enumeration:
    """`choose` answers all that is not chance. `read` gives the result of a game that is over."""

    def __init__(self, game: Game, choose: Callable[[Game], Weights], staged: object = None) -> None:
        self.game, self.choose, self.states, self.outcomes = game, choose, 0, 0
        book, kinds = game.program.rulebook, game.program.layout.zone_kind
        texts = (book.verbs, book.rules, book.phases, tuple(face.meaning for face in book.faces), staged)
        piles = {top.place.zone for top in find(texts, Top)}
        # The order of the cards in these makes no difference.
        self._heaps = {zone for zone, kind in enumerate(kinds) if not kind.table and kind.name not in piles}

    def _key(self, s: Position) -> Hashable:
        """All that bears on what happens next. The log and who has seen what do not."""
        at_first = self.game.position.zones  # most zones never change, and are left out
        zones = [
            (zone, *(sorted(cards) if zone in self._heaps else cards))
            for zone, cards in enumerate(s.zones)
            if cards != at_first[zone]
        ]
        table = (tuple(zones), tuple(s.loose), tuple(s.flags), tuple(s.counts), frozenset(s.hosts.items()))
        history = (frozenset(s.asked.items()), tuple(s.records), s.lasting, s.active, s.next, s.phases, s.skipped)
        frames = [(v[0], *[_frozen(v[at]) for at in v[0].steps.needed[v[0].number]]) for v in s.stack]
        return table, history, tuple(s.memory.gaps.items()), s.memory[1:], s.now, *frames

    def distribution(self, read: Callable[[Game], T], tick: Callable[[int], object]) -> dict[T, Fraction]:
        """Games that have waited equally often are merged, so each round holds only one step of a long roll."""
        results: dict[T, Fraction] = {}
        start = self.game.clone()
        start.run()
        waiting = [(start, Fraction(1))]
        for _ in range(MOST_IN_A_ROW):
            games: dict[Hashable, Game] = {}
            shares: dict[Game, Fraction] = {}
            while waiting:
                game, odds = waiting.pop()
                if isinstance(game.waiting, Over):
                    result = read(game)
                    results[result] = results.get(result, 0) + odds
                    continue
                for following, share in self._branches(game, odds):
                    first = games.setdefault(self._key(following.position), following)  # a key is slow to hash
                    shares[first] = shares.get(first, 0) + share
                if len(games) > MOST_AT_ONCE or self.states + len(games) > MOST_STATES:
                    raise OverLimit(f"{MOST_STATES:,} positions, or {MOST_AT_ONCE:,} at one time")
            if not games:
                return results
            self.states += len(games)
            waiting = list(shares.items())
            tick(self.states)
        raise OverLimit(f"{MOST_IN_A_ROW:,} rolls, draws and choices in a row")

    def _branches(self, game: Game, odds: Fraction) -> Iterator[tuple[Game, Fraction]]:
        waiting = game.waiting
        weights = _outcomes(game.position, waiting) if isinstance(waiting, Chance) else self.choose(game)
        sorting = 0 if getattr(waiting, "weights", ()) else len(weights) ** 2 // 100  # each face against the others
        self.outcomes += max(len(weights), sorting)
        if self.outcomes > MOST_OUTCOMES:
            raise OverLimit(f"{MOST_OUTCOMES:,} outcomes of rolls, draws and choices")
        each = odds / sum(weights.values())
        for option, weight in weights.items():
            following = game.clone()
            following.answer(option)
            yield following, each if weight == 1 else each * weight
