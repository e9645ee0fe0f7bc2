"""What a playout calls on as it runs: its players, and the steps for whatever it does not do itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import floor
from typing import TYPE_CHECKING, NamedTuple

from attrs import define

from cardlang_engine.runtime.hooks import Hook
from cardlang_engine.runtime.position import NEXT, Cause, Event, Frame, PhaseEnded, Position, Stall
from cardlang_engine.waiting import Decision, Option, Over

if TYPE_CHECKING:
    from cardlang_engine.runtime.events import Procedure


class Seat(NamedTuple):
    """`choose` gives the number of the option that the player takes.

    If there are `interests`, the player would rather pass than pick a card with any other face, and need not see it.
    """

    choose: Callable[[Sequence[Option]], int]
    interests: Sequence[int] = ()


def random_seat(fraction: Callable[[], float]) -> Seat:
    return Seat(lambda options: floor(fraction() * len(options)))


@define
class Playout:
    """The seats' parts are by the players' numbers. `fuel` is how many more loops and steps it may take."""

    seats: Sequence[Callable[[Sequence[Option]], int]]
    interests: Sequence[Sequence[int]]
    fraction: Callable[[], float]
    last_turn: int
    fuel: int
    watch: Callable[[], None] | None = None
    decisions: int = 0


class Finished(Exception):
    """The game is over, and the position says how."""


def finish(s: Position, winners: Sequence[int]) -> None:
    s.waiting = Over(tuple(sorted({s.player(winner) for winner in winners} - {0})))
    raise Finished


def out_of_fuel() -> None:
    raise Stall("the playout has gone on for too long")


def show(s: Position, decision: Decision) -> None:
    """For a moment, the game looks as if it were waiting."""
    if s.playout and s.playout.watch:
        s.waiting = decision
        s.playout.watch()
        s.waiting = None


def run_down_to(s: Position, depth: int) -> None:
    """Runs the frames above this depth to their ends, and has the seats answer them."""
    stack, playout = s.stack, s.playout
    assert playout is not None
    while len(stack) > depth:
        playout.fuel -= 1
        if playout.fuel < 0:
            out_of_fuel()
        v = stack[-1]
        step = v[NEXT]
        try:
            while step is not None:
                step = step(s, v)
        except PhaseEnded:
            if len(stack) <= depth:
                raise
        if (waiting := s.waiting) is not None:
            if isinstance(waiting, Over):
                raise Finished
            s.waiting = None
            if isinstance(waiting, Decision):
                show(s, waiting)
                playout.decisions += 1
                s.chosen = waiting.options[playout.seats[waiting.player](waiting.options)]


def carry_out(s: Position, frame: Frame) -> None:
    s.stack.append(frame)
    run_down_to(s, len(s.stack) - 1)


def perform(s: Position, procedure: Procedure, event: Event, aim: int, cause: Cause) -> bool:
    """Takes an event that is allowed through every stage, and says whether it happened."""
    carry_out(s, procedure.frame(event, aim, cause))
    return s.done


def affects(s: Position, procedure: Procedure, source: int, victim: int, cause: Cause) -> bool:
    """Whether a card's text gets through to a player."""
    event = (0, source, victim)
    return not victim or (procedure.gate.allows(s, event, False) and perform(s, procedure, event, 0, cause))


def announce(s: Position, hook: Hook) -> None:
    """Runs all that is waiting for the start or the end of a phase."""
    for listener, context in hook.hearing(s, (s.active, 0)):
        listener.launch(s, context, (s.active, 0))
        run_down_to(s, len(s.stack) - 1)
