"""Runs the frames on a position's stack."""

from collections.abc import Callable
from typing import Any

from cardlang_engine.ir.code import Routine
from cardlang_engine.rules.limits import MOST_NESTING
from cardlang_engine.state.position import Endless, Finished, Frame, PhaseEnded, Position, Stall, Unknown
from cardlang_engine.waiting import PAST_A_LIMIT, Over, Waiting

_MOST_FRAMES = 3 * MOST_NESTING  # an event, the triggers that heard it, and the text of one
_MOST_LINES = 100  # that are logged of play that goes round without end


def enter(s: Position, v: Frame, routine: Routine, arguments: tuple[Any, ...], then: object) -> object:
    """A playout goes back to frames only to finish those that it found."""
    if s.playout is not None and not s.jump:
        s.result = routine.run(s, *arguments)
        return then
    v[0] = then
    s.stack.append(routine.frame(*arguments))
    return None


def run(s: Position) -> Waiting:
    """Goes on until the game waits for something, or is over."""
    stack, lines = s.stack, len(s.log or ())
    s.waiting = None
    while s.waiting is None:
        v = stack[-1]
        step: Callable[..., Any] | None = v[0]
        try:
            while step is not None:
                step = step(s, v)
            if len(stack) > _MOST_FRAMES:
                raise Endless(f"{MOST_NESTING} events within each other")
        except Unknown as unknown:
            v[0], s.waiting = step, unknown.waiting
        except PhaseEnded as ended:
            v[0] = step
            _unwind(s, ended.args[0])
        except Finished:
            v[0] = step
        except Stall as stall:
            s.waiting = Over(stall=str(stall))
        except Endless as endless:
            names = ", ".join(dict.fromkeys([*_running(s), *endless.args[1:]]))
            s.waiting = Over(stall=f"play goes round without end, in {names}, {PAST_A_LIMIT} {endless.args[0]}")
            del (s.log or [])[lines + _MOST_LINES :]
        except RecursionError:
            s.waiting = Over(stall=f"the rules depend on each other in a circle, in {', '.join(_running(s)[-1:])}")
    return s.waiting


def _running(s: Position) -> list[str]:
    return [name for frame in s.stack[-30:] if (name := frame[0].steps.name)]


def _unwind(s: Position, phase: str) -> None:
    for depth in reversed(range(len(s.stack))):
        step = s.stack[depth][0]
        if caught := step.steps.catching(step.number, phase):
            del s.stack[depth + 1 :]
            s.stack[depth][0] = caught
            return
    s.waiting = Over()  # play was staged inside this phase, and goes no further than it
