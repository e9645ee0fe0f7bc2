"""Plays one version of a game from stop to stop. Everything goes by name, so that two versions can be compared."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from cardlang_engine.game import Game
from cardlang_engine.views import Happening, Viewer
from cardlang_engine.waiting import PASS, Chance, Decision, Milestone, Option, Over, Question

Topic = tuple[str, ...]  # what an answer is to: who decides and for what, which die, which pile or which fact
_MOST_STEPS = 2_000  # between two stops


class Move(NamedTuple):
    """`nth` tells apart the moves that read alike."""

    verb: str | None
    actor: str
    objects: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    nth: int = 0

    @property
    def passes(self) -> bool:
        return self.verb == "pass"


class Fortune(Protocol):
    """Answers for chance and the table. Each topic has its own stream, so the order of asking makes no difference."""

    def __call__(self, run: "Run", topic: Topic, waiting: Chance | Question) -> int: ...


class Run:
    """`told` is what fortune has given, and `events` what happened on the way to this stop."""

    def __init__(self, game: Game, fortune: Fortune, watcher: Callable[[Game, int, str], None] | None = None) -> None:
        self.game, self.viewer, self.fortune, self.watcher = game, Viewer(game, 0), fortune, watcher
        self.told: list[tuple[Topic, object]] = []
        self.events: Sequence[Happening] = ()
        self.moves: list[Move] = []
        self.steps = self.lines = 0
        self.phase = ""
        game.run()
        self._settle()

    @property
    def stop(self) -> Topic:
        match self.game.waiting:
            case Decision(player, _, cause):
                return "move", self.phase, self.viewer.name(player), cause
            case Milestone(phase, end):
                return "end" if end else "start", phase
            case Over(winners, stall):
                return "stall" if stall else "over", *map(self.viewer.name, winners)
        return ("stall",)

    def answer(self, option: int) -> None:
        self._give(option)
        self._settle()

    def _give(self, option: int) -> None:
        if self.watcher:
            self.watcher(self.game, option, "")
        self.steps += 1
        self.game.answer(option)

    def _settle(self) -> None:
        """Goes on to a real choice, the edge of a phase, or the end."""
        for _ in range(_MOST_STEPS):
            waiting = self.game.waiting
            if isinstance(waiting, Chance | Question):
                topic = self._topic(waiting)
                option = self.fortune(self, topic, waiting)
                self.told.append((topic, self.outcome(waiting, option)))
                self._give(option)
            elif isinstance(waiting, Milestone | Over) or len(waiting.options) > 1:
                break
            else:
                self._give(0)
        self.events = self.viewer.log(self.lines)
        self.lines += len(self.events)
        self.phase = waiting.phase if isinstance(waiting, Milestone) and not waiting.end else self.phase
        self.moves = self._moves(waiting.options) if isinstance(waiting, Decision) else []

    def _topic(self, waiting: Chance | Question) -> Topic:
        name = self.viewer.name
        if isinstance(waiting, Question):
            return "fact", waiting.fact.name, name(waiting.about), name(waiting.other)
        pile = self.place(waiting.options[0]) if waiting.kind == "pick" else str(len(waiting.options))
        return waiting.kind, name(waiting.actor), pile

    def outcome(self, waiting: Chance | Question, option: int) -> object:
        value = waiting.options[option]
        return self.viewer.name(value) if isinstance(waiting, Chance) and waiting.kind == "pick" else value

    def place(self, entity: int) -> str:
        return self.viewer.place(self.viewer.s.where[entity])

    def _moves(self, options: Sequence[Option]) -> list[Move]:
        moves, counts = [], dict[Move, int]()
        for option in options:
            told = self.viewer.option(option)
            verb = self.game.program.verbs.get(told.verb or "")
            pairs = zip(option[2], verb.parameters if verb else (), strict=False)
            places = tuple(self.place(x) for x, parameter in pairs if parameter.kind == "card")
            move = Move("pass" if option[0] is PASS else told.verb, told.actor, told.objects, places)
            counts[move] = counts.get(move, -1) + 1
            moves.append(move._replace(nth=counts[move]))
        return moves
