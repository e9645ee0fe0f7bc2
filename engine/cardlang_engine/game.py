"""The one interface for every driver: a game waits for something, and is answered by an option's number.

Rulings script the answers, bots choose them, odds enumerate them and people click on them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import floor
from typing import NamedTuple

from cardlang_engine.backends.running import run
from cardlang_engine.program import Program
from cardlang_engine.state.layout import MOST_TURNS
from cardlang_engine.state.position import Playout, Position
from cardlang_engine.state.trace import Trace
from cardlang_engine.waiting import Chance, Decision, Option, Over, Question, Waiting

Luck = Callable[[int], int]


class Seat(NamedTuple):
    """`choose` gives the number of the option that the player takes. Without it, they pick at random.

    If there are `interests`, the player would rather pass than pick a card with any other face, and need not see it.
    """

    choose: Callable[[Sequence[Option]], int] | None = None
    interests: Sequence[int] = ()


class Game:
    """A game in progress. A driver may lend `luck` to a call, to settle chance without being asked."""

    __slots__ = ("position", "program")

    def __init__(self, program: Program, position: Position) -> None:
        self.program = program
        self.position = position

    @classmethod
    def boxed(cls, program: Program, *, logged: bool = False, watched: bool = False) -> Game:
        """A game with its decks shuffled and nothing yet done. `run` starts it.

        A watched game also stops where there is only one option, and where a phase starts or ends.
        """
        s = program.boxed.clone()
        s.log, s.watched = [] if logged else None, watched
        return cls(program, s)

    @property
    def waiting(self) -> Waiting:
        assert self.position.waiting is not None, "the game has not been started"
        return self.position.waiting

    @property
    def turn(self) -> int:
        return self.position.turn

    def clone(self) -> Game:
        return Game(self.program, self.position.clone())

    def answer(self, option: int, luck: Luck | None = None) -> Waiting:
        self.give(option)
        return self.run(luck)

    def give(self, option: int) -> None:
        """Answers, and leaves it to `run` or `play_out` to go on."""
        s, waiting = self.position, self.waiting
        if not 0 <= option < len(waiting.options):
            raise IndexError(f"there is no option {option}")
        if isinstance(waiting, Decision):
            s.result = waiting.options[option]
        elif isinstance(waiting, Chance):
            s.reply = option
        elif isinstance(waiting, Question):
            s.asked[waiting.fact.name, waiting.about, waiting.other] = waiting.options[option]
        s.waiting = None

    def run(self, luck: Luck | None = None) -> Waiting:
        s = self.position
        s.luck = luck
        waiting = run(s)
        s.luck = None
        return waiting

    def play_out(
        self,
        seats: Sequence[Seat],
        fraction: Callable[[], float],
        table: Callable[[Question], int],
        last_turn: int = MOST_TURNS,
        trace: Trace | None = None,
    ) -> tuple[Over, int]:
        """Plays on without pausing, and gives the result and the number of decisions.

        `fraction` settles chance, and `table` answers for facts. The table can be read afterwards, but play cannot go
        on. A stall may not name its cause: play that game again by its steps. A traced program fills in `trace`.
        """
        s = self.position
        trace = trace or (Trace(s.layout) if self.program.traced else None)
        choosers, interests = zip(seats[0], *seats, strict=True)
        s.playout = playout = Playout(choosers, interests, fraction, table, trace)
        s.log, s.watched, s.last_turn = None, False, last_turn
        s.luck = lambda count: floor(fraction() * count)
        waiting = s.waiting
        while not isinstance(waiting, Over):
            if isinstance(waiting, Decision):
                options, seat = waiting.options, choosers[waiting.player]
                playout.decisions += 1
                s.result = options[seat(options) if seat else floor(fraction() * len(options))]
            waiting = run(s)
        s.playout = s.luck = None
        return waiting, playout.decisions
