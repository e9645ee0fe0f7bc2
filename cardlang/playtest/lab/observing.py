"""Watches one game for the report: who draws and plays each card, who leads, and whose text does anything."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain, repeat

from cardlang.playtest.lab.tallies import Details, Players, Winners, outright, winners_of
from cardlang.playtest.payoffs import payoffs_in
from cardlang.playtest.scores import scores_in
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.rulebook import MOVE, OUT_OF_GAME, TURN
from cardlang_engine.state.position import BEGIN
from cardlang_engine.state.trace import Trace
from cardlang_engine.waiting import Decision, Over

_Names = dict[int, set[str]]  # of cards, by player


class _Words:
    """What the lab's words mean in one game. A hand is any zone that only its owner sees."""

    def __init__(self, program: Program) -> None:
        layout, kinds = program.layout, list(enumerate(program.layout.zone_kind))
        self.name_of = [layout.name(entity) for entity in layout.entities].__getitem__
        self.cards = frozenset(map(self.name_of, layout.cards))
        self.ownerless = frozenset(face.name for face in layout.faces if face.ownerless)
        self.hands = [zone for zone, kind in kinds if kind.seen_by == "owner" and not kind.table]
        self.dealt = {zone: [card for card in layout.cards if layout.start[card] == zone] for zone, _ in kinds}
        self.cards_at = {name: [n - 2 for n in one.cards_at if n > 1] for name, one in program.actions.items()}
        standing: dict[str, set[int]] = defaultdict(set)
        for card in layout.cards:
            for name in layout.bearing[card]:
                standing[name].add(card)
        events = [card for card in layout.cards if layout.face(card).ownerless]
        for _, kind in kinds:
            if events and kind.seen_by == "everyone" and kind.name != OUT_OF_GAME:
                standing[kind.name].update(events)
        # For each zone but a hand, the cards whose standing text applies there, or that have come up as events.
        self.standing = {n: standing[kind.name] for n, kind in kinds if kind.name in standing and n not in self.hands}


_words_of = lru_cache(maxsize=32)(_Words)


class Observer:
    """Is shown a game that keeps a log, at each decision and when it is over. A playout keeps its `trace` instead."""

    def __init__(self, program: Program, details: Details) -> None:
        self.details, self.words, self.scores = details, _words_of(program), scores_in(program)
        self._points: list[tuple[int, list[int]]] = []  # at the first decision of each turn
        self._trace: Trace | None = None

    def trace(self, game: Game) -> Trace:
        """Starts afresh."""
        scores, self._points = self.scores, []
        points, layout = self._points, game.program.layout
        return Trace(layout, lambda: points.append((game.turn, scores(game)))) if scores else Trace(layout)

    def __call__(self, game: Game) -> None:
        waiting, trace = game.waiting, self._trace or self.trace(game)
        self._trace = trace
        if isinstance(waiting, Decision):
            trace.causes.add(waiting.cause)
            trace.offers[waiting.player].append(waiting.options)
            if trace.turn != game.turn:
                trace.turn = game.turn
                trace.look()
        elif isinstance(waiting, Over) and not waiting.stall:
            self._read_log(game, trace)
            self.finish(game, trace)

    def _read_log(self, game: Game, trace: Trace) -> None:
        for verb, event, _, cause, *_ in game.position.log or ():
            if verb != BEGIN:
                trace.causes.add(cause)
            if verb == MOVE:
                trace.arrivals[max(event[3], ~event[3])].append(event[2])
            elif verb == BEGIN and cause == TURN:
                trace.first = trace.first or event[0]
            if verb in game.program.playing:
                trace.plays.append((event[0], [event[2 + self.words.cards_at[verb][0]]]))

    def finish(self, game: Game, trace: Trace) -> None:
        s, details, words, over = game.position, self.details, self.words, game.waiting
        assert isinstance(over, Over)
        winners, causes = winners_of(over), trace.causes & game.program.authors
        drawn: _Names = defaultdict(set)
        for zone in words.hands:
            drawn[s.player(s.layout.holder[zone])].update(map(words.name_of, trace.arrivals[zone] + words.dealt[zone]))
        played = self._played(game, trace, drawn, causes & words.cards)
        details.first[trace.first or 1, winners] += 1
        details.causes.update(causes)
        details.moved.update(set(map(words.name_of, chain.from_iterable(trace.arrivals))))
        _count(details.drawn, drawn, winners)
        _count(details.played, played, winners)
        stuck: set[str] = set()
        for player, names in drawn.items():
            if idle := names.difference(played.get(player, ())):
                stuck |= idle.difference(self._offered(game, trace, player))
        details.stuck.update(stuck)
        if self.scores:
            self._count_scores(game, self.scores(game), winners)

    def _played(self, game: Game, trace: Trace, drawn: _Names, causes: set[str]) -> _Names:
        """Any card whose text applied counts. One that acts for nobody is player 0's."""
        s, words = game.position, self.words
        by_actor: dict[int, list[int]] = defaultdict(list)
        for actor, cards in trace.plays:
            by_actor[actor] += cards
        for zone, bearing in words.standing.items():
            by_actor[s.layout.holder[zone]] += bearing.intersection(trace.arrivals[zone] + words.dealt[zone])
        played: _Names = defaultdict(set)
        for actor, cards in by_actor.items():
            played[s.player(actor)].update(map(words.name_of, cards))
        for name in causes.difference(*played.values()):
            for player in [player for player, names in drawn.items() if name in names] or [0]:
                played[player].add(name)
        if words.ownerless:
            nobodys = words.ownerless.intersection(chain.from_iterable(played.values()))
            played = {player: names - nobodys for player, names in played.items()}
            played.setdefault(0, set()).update(nobodys)
        return played

    def _offered(self, game: Game, trace: Trace, player: int) -> Iterable[str]:
        verbs, cards_at = game.program.leading_to_play, self.words.cards_at
        options = chain.from_iterable(trace.offers[player])
        cards = {objects[n] for one, _, objects in options if one.verb in verbs and objects for n in cards_at[one.verb]}
        return map(self.words.name_of, cards)

    def _count_scores(self, game: Game, points: list[int], winners: Winners) -> None:
        details, payoffs = self.details, payoffs_in(game.program)
        details.scores.update(enumerate(points, 1))
        details.margins[payoffs.leaders(points)[1]] += 1
        halfway = game.turn / 2
        then = next((some for turn, some in self._points if turn > halfway), None)
        if then and (leaders := payoffs.leaders(then)[0]) and outright(winners):
            details.comebacks[leaders[0] not in winners] += 1


def _count(counts: Counter[tuple[str, Players, Winners]], having: Mapping[int, set[str]], winners: Winners) -> None:
    """Each name goes with all the players who have it."""
    groups = [(frozenset[int](), set[str]().union(*having.values()))]
    for player, names in having.items():
        halves = (half for who, some in groups for half in ((who | {player}, some & names), (who, some - names)))
        groups = [half for half in halves if half[1]]
    for who, some in groups:
        counts.update(zip(some, repeat(who), repeat(winners)))
