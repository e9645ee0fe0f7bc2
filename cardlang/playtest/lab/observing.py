"""Watches one game for the report: who draws and plays each card, who leads, and whose text does anything."""

from collections import defaultdict
from functools import lru_cache

from cardlang.playtest.lab.tallies import Details
from cardlang.playtest.scores import lead, scores_in
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.trees import find
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.rulebook import TURN
from cardlang_engine.waiting import Decision, Over

_PLAY = "play"


class _Words:
    """What the lab's words mean in one game.

    A hand is any zone that only its owner sees. To play a card is that verb, or the one on which its text runs.
    """

    def __init__(self, program: Program) -> None:
        layout, verbs = program.layout, program.verbs
        self.hands = {n for n, zone in enumerate(layout.zone_kind) if zone.seen_by == "owner" and not zone.table}
        self.cards_at = {
            name: [n for n, parameter in enumerate(verb.parameters) if parameter.kind == "card"]
            for name, verb in verbs.items()
        }
        self.plays = {name for name in (_PLAY, *program.running_verbs) if name and self.cards_at.get(name)}
        uses = {name: {act.verb for act in find(verb.body, Act)} for name, verb in verbs.items()}
        self.lead_to_play = set(self.plays)
        while more := {name for name in uses.keys() - self.lead_to_play if uses[name] & self.lead_to_play}:
            self.lead_to_play |= more


_words_of = lru_cache(maxsize=32)(_Words)


class Observer:
    """Is shown a game that keeps a log, at each decision and when it is over."""

    def __init__(self, program: Program, details: Details) -> None:
        self.details, self.words, self.scores = details, _words_of(program), scores_in(program)
        self.offered: dict[str, set[int]] = defaultdict(set)
        self.causes: set[str] = set()
        self.leaders: dict[int, int] = {}  # at the first decision of each turn

    def __call__(self, game: Game) -> None:
        waiting, s = game.waiting, game.position
        if isinstance(waiting, Over):
            if not waiting.stall:
                self._finish(game, waiting)
            return
        assert isinstance(waiting, Decision)
        self.causes.add(waiting.cause)
        for choice, _, objects in waiting.options:
            if choice.verb in self.words.lead_to_play and objects:
                for index in self.words.cards_at[choice.verb]:
                    self.offered[s.layout.name(objects[index])].add(waiting.player)
        if self.scores and game.turn not in self.leaders:
            points = self.scores(game)
            self.leaders[game.turn] = next((player for player in s.layout.players if lead(points, player) > 0), 0)

    def _finish(self, game: Game, over: Over) -> None:
        s, layout, details, words = game.position, game.program.layout, self.details, self.words
        drawn: dict[str, set[int]] = defaultdict(set)
        played: dict[str, set[int]] = defaultdict(set)
        for card in layout.cards:
            if layout.start[card] in words.hands:
                drawn[layout.name(card)].add(s.player(layout.holder[layout.start[card]]))
        first, moved = 0, set()
        for entry in s.log or ():
            event = entry.event
            self.causes.add(entry.cause)
            if entry.verb == "move":
                moved.add(layout.name(event[2]))
                if (zone := max(event[3], ~event[3])) in words.hands:
                    drawn[layout.name(event[2])].add(s.player(layout.holder[zone]))
            elif entry.verb in words.plays:
                card = event[2 + words.cards_at[entry.verb][0]]
                ownerless = layout.face(card).ownerless
                played[layout.name(card)].add(0 if ownerless else s.player(event[0]))
            elif not first and entry.verb == "begin" and entry.cause == TURN:
                first = event[0]
        details.first[first or 1, over.winners] += 1
        details.causes.update(self.causes)
        details.moved.update(moved)
        details.drawn.update((name, frozenset(players), over.winners) for name, players in drawn.items())
        details.played.update((name, frozenset(players), over.winners) for name, players in played.items())
        details.stuck.update(name for name in drawn if drawn[name] - played[name] - self.offered[name])
        if self.scores:
            points = self.scores(game)
            details.scores.update(enumerate(points, 1))
            details.margins[max(lead(points, player) for player in layout.players)] += 1
            halfway = next((leader for turn, leader in self.leaders.items() if turn > game.turn / 2), 0)
            if halfway and len(over.winners) == 1:
                details.comebacks[over.winners[0] != halfway] += 1
