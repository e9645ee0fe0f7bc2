"""Says when a loop ends: at a count that it reaches, or where "and repeat" is not come to."""

from typing import TypeVar

from attrs import evolve

from cardlang.lower.joining import refers_into
from cardlang.lower.primitives import AGAIN
from cardlang.lower.scope import Scope
from cardlang.semantics.mistakes import Mistake
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Trigger
from cardlang_engine.effects.trees import find

T = TypeVar("T")


def with_its_loop(effect: T, scope: Scope) -> T:
    """What is repeated starts with the step that the condition asks about."""
    if not scope.repeats or AGAIN not in find(effect, i.Act):
        return effect
    if isinstance(effect, Trigger):
        return evolve(effect, body=with_its_loop(effect.body, scope))
    steps = i.steps_of(effect)  # type: ignore[arg-type]
    end = next(n for n, step in enumerate(steps) if AGAIN in find(step, i.Act))
    body = i.sequence([*steps[:end], _ending(steps[end])])
    linked = all(refers_into(steps[n + 1], steps[: n + 1]) or refers_into(steps[end], steps[n]) for n in range(end))
    if (
        not (linked or scope.repeats == "all")
        or AGAIN in find((body, *steps[end + 1 :]), i.Act)
        or i.Pass() not in find(body, i.Pass)
    ):
        hint = 'Put the steps under "Repeat until ...:", each on a line of its own.'
        raise Mistake("missing-words", "This does not say what is repeated, or until when", None, hint)
    if any(refers_into(step, body) for step in steps[end + 1 :]):
        raise Mistake("no-referent", "This points back to cards that are taken one at a time", None, "Name them again.")
    return i.sequence([i.Rounds(None, scope.you, None, body), *steps[end + 1 :]])  # type: ignore[return-value]


def reached(until: e.Test, body: i.Instruction) -> e.Test:
    """A count is reached from the side that the loop moves it from, so one that is past it already stays as it is."""
    if not isinstance(until, e.Compare) or until.comparison not in ("==", ">="):
        return until
    taken = {zone.zone for act in find(body, i.Act) for zone in find(act.objects[:1], e.Within)}
    counted = {zone.zone for zone in find(until.left, e.Within)} if isinstance(until.left, e.Count) else set()
    steps = [one.amount for one in find(body, i.Change) if e.Measure(one.counter, one.of) == until.left]
    if counted & taken or any(isinstance(step, int) and step < 0 for step in steps):
        return evolve(until, comparison="<=")
    return evolve(until, comparison=">=") if counted or steps else until


def _ending(step: i.Instruction) -> i.Instruction:
    """Each way through it that does not come to "repeat" ends the loop."""
    *earlier, last = i.steps_of(step) or (i.NOTHING,)
    if last == AGAIN:
        return i.sequence(earlier)
    if AGAIN not in find(last, i.Act):
        return i.sequence([step, i.Pass()])
    if isinstance(last, i.If | i.Attempt):
        last = evolve(last, then=_ending(last.then), otherwise=_ending(last.otherwise))
    elif isinstance(last, i.Offer):
        last = evolve(last, options=(*map(_ending, last.options), *[i.Pass()] * last.optional), optional=False)
    return i.sequence([*earlier, last])
