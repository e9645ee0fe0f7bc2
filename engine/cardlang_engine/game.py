"""The one interface for every driver: a game waits for something, and is answered by an option's number.

Rulings script the answers, bots choose them, odds enumerate them and people click on them.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence

from cardlang_engine.playouts.running import Finished, Playout, Seat, run_down_to
from cardlang_engine.rulebook import TURN_NUMBER
from cardlang_engine.runtime.position import CAUSE, NEXT, Position, Stall, Unknown
from cardlang_engine.runtime.program import Program
from cardlang_engine.waiting import PAST_A_LIMIT, Chance, Decision, Over, Question, Waiting

MOST_STEPS = 100_000  # between one answer and the next
BETWEEN_DECISIONS = f"{MOST_STEPS:,} steps between two decisions"
MOST_STEPS_IN_ALL = 1_000_000
MOST_NESTING = 400  # events within events

Luck = Callable[[int], int]


class Game:
    """A game in progress. A driver may lend `luck` to a call, to settle chance without being asked."""

    __slots__ = ("position", "program", "steps")

    def __init__(self, program: Program, position: Position) -> None:
        self.program = program
        self.position = position
        self.steps = 0  # since it was boxed or cloned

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
        return self.position.counts[self.program.layout.offset[TURN_NUMBER]]

    def clone(self) -> Game:
        return Game(self.program, self.position.clone())

    def answer(self, option: int, luck: Luck | None = None) -> Waiting:
        s, waiting = self.position, self.waiting
        if not 0 <= option < len(waiting.options):
            raise IndexError(f"there is no option {option}")
        if isinstance(waiting, Decision):
            s.chosen = waiting.options[option]
        elif isinstance(waiting, Chance):
            s.reply = option
        elif isinstance(waiting, Question):
            s.asked[waiting.fact.name, waiting.about, waiting.other] = waiting.options[option]
        return self.run(luck)

    def run(self, luck: Luck | None = None) -> Waiting:
        s = self.position
        stack = s.stack
        s.waiting, s.luck, steps = None, luck, 0
        try:
            for steps in range(MOST_STEPS):  # noqa: B007
                v = stack[-1]
                step = v[NEXT]
                while step is not None:
                    step = step(s, v)
                if s.waiting is not None or len(stack) > MOST_NESTING:
                    break
        except Unknown as unknown:
            v[NEXT], s.waiting = step, unknown.waiting
        except Stall as stall:
            s.waiting = Over(stall=str(stall))
        except RecursionError:
            s.waiting = Over(stall=f"the rules depend on each other in a circle, in {v[CAUSE].name}")
        s.luck = None
        self.steps += steps
        if s.waiting is None or (self.steps > MOST_STEPS_IN_ALL and not isinstance(s.waiting, Over)):
            s.waiting = self._endless()
        return s.waiting

    def _endless(self) -> Over:
        s = self.position
        if len(s.stack) > MOST_NESTING:
            limit = f"{MOST_NESTING} events within each other"
        else:
            limit = f"{MOST_STEPS_IN_ALL:,} steps in one game" if s.waiting else BETWEEN_DECISIONS
        names = dict.fromkeys(frame[CAUSE].name for frame in s.stack[-20:] if frame[CAUSE].name)
        return Over(stall=f"play goes round without end, in {', '.join(names)}, {PAST_A_LIMIT} {limit}")

    @property
    def can_be_played_out(self) -> bool:
        """A question to the table could stop a playout in the middle of a function."""
        return not self.program.facts

    def play_out(
        self,
        seats: Sequence[Seat],
        fraction: Callable[[], float],
        last_turn: int = sys.maxsize,
        fuel: int = MOST_STEPS,
        watch: Callable[[], None] | None = None,
    ) -> tuple[Over, int]:
        """Plays on without pausing, and gives the result and the number of decisions. `fraction` settles chance.

        The table can be read afterwards, but play cannot go on. A stall is not explained, and may only mean that the
        fuel ran out: play that game again by its steps. If the program is traced, `watch` is called at each decision.
        """
        s = self.position
        choosers, interests = zip(seats[0], *seats, strict=True)
        s.playout = playout = Playout(choosers, interests, fraction, last_turn, fuel, watch)
        s.log, s.watched, s.live = [] if watch else None, False, self.program.routines.live(s)
        s.luck = lambda count: int(fraction() * count)
        if isinstance(s.waiting, Decision):
            playout.decisions += 1
            s.chosen = s.waiting.options[choosers[s.waiting.player](s.waiting.options)]
        try:
            s.waiting = None
            run_down_to(s, 0)
        except Finished:
            pass
        except (Stall, RecursionError):
            s.waiting = Over(stall="the playout cannot go on")
        s.playout = s.luck = None
        assert isinstance(s.waiting, Over)
        return s.waiting, playout.decisions
