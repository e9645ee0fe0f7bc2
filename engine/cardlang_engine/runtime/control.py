"""Steps for instructions. Each is built from the step that follows it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from attrs import evolve, frozen

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.abilities import Ability, Replacement, Trigger
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.effects.values import ALWAYS, Among, Ref, Test, Things
from cardlang_engine.runtime import changes, dice
from cardlang_engine.runtime.acts import ActSteps
from cardlang_engine.runtime.events import leave
from cardlang_engine.runtime.hooks import Hook, InForce, Listener
from cardlang_engine.runtime.listeners import listen
from cardlang_engine.runtime.offers import offer_steps
from cardlang_engine.runtime.openings import possible
from cardlang_engine.runtime.position import CAUSE, MARKED, NEXT, Cause, Frame, Position, Stall, Step
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import PAST_A_LIMIT

MOST_LASTING = 2_000


@frozen
class Setting:
    """What surrounds an instruction. The fields that end in `_at` are entries of the frame."""

    queries: Queries
    cause: str = ""
    card_text: bool = False
    response: bool = False
    whole: bool = False  # part of a cost, or of what "if you do" asks about
    short_at: int | None = None
    secrets_at: int | None = None
    passed_at: tuple[int, int] | None = None  # who has passed, and whose go it is

    def __attrs_post_init__(self) -> None:
        self.queries.card_text = self.card_text

    def query(self, source: str) -> Callable[[Position, Frame], Any]:
        return self.queries.program.function("s, v", source)

    def fall_short(self, v: Frame) -> None:
        if self.short_at is not None:
            v[self.short_at] = True

    def routine(self, instruction: i.Instruction, then: Step) -> Step:
        """The steps for all that a frame has to do. A playout runs it as one function instead."""
        first, routines = self.lower(instruction, then), self.queries.program.routines
        function = cache(lambda: routines.routine(instruction, self))

        def step(s: Position, v: Frame) -> Step:
            if s.playout is None:
                return first
            function()(s, v)
            return then

        return first if instruction == i.NOTHING else step

    def lower(self, instruction: i.Instruction, then: Step) -> Step:
        match instruction:
            case i.Act():
                return ActSteps(instruction, self, then).start
            case i.Sequence(steps):
                return _sequence(steps, self, then)
            case i.If(condition, yes, no):
                holds = self.query(self.queries.test(condition))
                first, second = self.lower(yes, then), self.lower(no, then)
                return lambda s, v: first if holds(s, v) else second
            case i.Offer():
                return offer_steps(instruction, self, then, then)
            case i.Attempt():
                return _attempt(instruction, self, then)
            case i.Require():
                return _require(instruction, self, then)
            case i.ForEach():
                return _for_each(instruction, self, then)
            case i.Repeat():
                return _repeat(instruction, self, then)
            case i.Rounds():
                return _rounds(instruction, self, then)
            case i.Pass():
                return _pass(self, then)
            case i.Lasting():
                return _lasting(instruction, self, then)
            case i.Steer(how, phase):
                return self.queries.program.phases[phase].steer(how, then)
            case i.Roll() | i.Reroll() | i.TakeTest():
                return dice.step_for(instruction, self, then)
        return changes.step_for(instruction, self, then)


def _sequence(steps: Sequence[i.Instruction], setting: Setting, then: Step) -> Step:
    """For a game whose equal states are merged, each name is blanked after its last use."""
    q = setting.queries
    for index in reversed(range(len(steps))):
        if q.program.merging:
            made = {getattr(node, "result", None) for node in walk(tuple(steps[: index + 1]))}
            last_used = made.intersection(find(steps[index], Ref)) - q.entries.keys()
            then = _blank([q.entry(name) for name in last_used], then)
        then = setting.lower(steps[index], then)
    return then


def _blank(entries: list[int], then: Step) -> Step:
    def step(s: Position, v: Frame) -> Step:
        for entry in entries:
            v[entry] = ()
        return then

    return step if entries else then


def _attempt(attempt: i.Attempt, setting: Setting, then: Step) -> Step:
    short_at = setting.queries.entry()
    success, failure = setting.lower(attempt.then, then), setting.lower(attempt.otherwise, then)
    inner = evolve(setting, short_at=short_at, whole=True)
    action = inner.lower(attempt.action, lambda s, v: failure if v[short_at] else success)
    payable = setting.query(possible(setting.queries, attempt.action, True) if attempt.cost else "True")

    def step(s: Position, v: Frame) -> Step:
        v[short_at] = False
        return action if payable(s, v) else failure

    return step


def _require(required: i.Require, setting: Setting, then: Step) -> Step:
    can = setting.query(possible(setting.queries, required.action, True))
    action = setting.lower(required.action, then)

    def step(s: Position, v: Frame) -> Step:
        if not can(s, v):
            raise Stall(f"{required.words} cannot be obeyed, in {v[CAUSE].name}")
        return action

    return step


def in_seat_order(s: Position, start: int, members: Sequence[int]) -> list[int]:
    """Cards keep their order."""
    seats = len(s.layout.players)
    return sorted(members, key=lambda x: (x - start) % seats if x <= seats else seats)


def _in_order(things: Things, first: Things | None, setting: Setting) -> Callable[[Position, Frame], list[int]]:
    members = setting.query(setting.queries.many(things))
    leader = setting.query("s.active" if first is None else setting.queries.one(first))
    return lambda s, v: in_seat_order(s, leader(s, v), members(s, v))


def _again(step: Callable[[], Step]) -> Step:
    """Goes back to the top of a loop by way of the main loop, which counts steps against the budget."""

    def back(s: Position, v: Frame) -> None:
        v[NEXT] = step()

    return back


def _for_each(loop: i.ForEach, setting: Setting, then: Step) -> Step:
    q = setting.queries
    if loop.each is not None:
        q.singles.add(loop.each)
    each_at, rest_at = q.entry(loop.each), q.entry()
    order = _in_order(loop.things, loop.first, setting)
    if loop.secret:
        setting = evolve(setting, secrets_at=(secrets_at := q.entry()))
        then = _disclose(secrets_at, then)

    def advance(s: Position, v: Frame) -> Step:
        if not v[rest_at]:
            return then
        v[each_at], v[rest_at] = v[rest_at][0], v[rest_at][1:]
        for entry in named:  # what was done last time round was not done this time
            v[entry] = ()
        return body

    def start(s: Position, v: Frame) -> Step:
        v[rest_at] = order(s, v)
        return advance

    body = setting.lower(loop.body, advance)
    named = [q.entry(act.result) for act in find(loop.body, i.Act) if act.result]
    return start


def _disclose(secrets_at: int, then: Step) -> Step:
    def step(s: Position, v: Frame) -> Step | None:
        if not v[secrets_at]:
            return then
        procedure, event, aim = v[secrets_at][0]
        following: Step | None = procedure.call(s, v, event, aim, step)
        v[secrets_at] = v[secrets_at][1:]
        return following

    return step


def _repeat(loop: i.Repeat, setting: Setting, then: Step) -> Step:
    left_at = setting.queries.entry()
    times = setting.query(setting.queries.amount(loop.times))

    def advance(s: Position, v: Frame) -> Step:
        v[left_at] -= 1
        return body if v[left_at] >= 0 else then

    def start(s: Position, v: Frame) -> Step:
        v[left_at] = times(s, v)
        return advance

    body = setting.lower(loop.body, _again(lambda: advance))
    return start


def _rounds(loop: i.Rounds, setting: Setting, then: Step) -> Step:
    q = setting.queries
    if loop.each is not None:
        q.singles.add(loop.each)
    each_at, queue_at, passed_at = q.entry(loop.each), q.entry(), q.entry()
    order = _in_order(loop.players, loop.first, setting)
    q.passed = f"v[{passed_at}]"
    finished = setting.query("False" if loop.until is None else q.test(loop.until))
    can_go = setting.query(possible(q, loop.body))

    def advance(s: Position, v: Frame) -> Step:
        queue: Sequence[int] = v[queue_at]
        if not finished(s, v):
            for index, player in enumerate(queue):
                v[each_at] = player
                if player not in v[passed_at] and can_go(s, v):
                    v[queue_at] = (*queue[index + 1 :], *queue[: index + 1])
                    return body
        return then

    def start(s: Position, v: Frame) -> Step:
        v[queue_at], v[passed_at] = order(s, v), ()
        return advance

    body = evolve(setting, passed_at=(passed_at, each_at)).lower(loop.body, _again(lambda: advance))
    return start


def _pass(setting: Setting, then: Step) -> Step:
    if setting.passed_at is None:
        return then
    passed_at, each_at = setting.passed_at

    def step(s: Position, v: Frame) -> Step:
        v[passed_at] += (v[each_at],)
        return then

    return step


def _lasting(lasting: i.Lasting, setting: Setting, then: Step) -> Step:
    listener = ability_listener(lasting.ability, setting)
    setting.queries.program.lastings.append((lasting, listener))
    listener.once = lasting.once
    subject = getattr(lasting.ability, "subject", None)
    if subject is not None and isinstance(subject.test, Among) and isinstance(subject.test.things, Ref):
        listener.subject_at = setting.queries.entry(subject.test.things)
    for hook in listener.hooks:
        hook.lasting = True
    until = lasting.until
    whose = setting.query("0" if until is None or until.whose is None else setting.queries.player(until.whose))

    def step(s: Position, v: Frame) -> Step:
        ends = None if until is None else (until.phase or s.phases[-1], until.end, whose(s, v))
        if len(s.lasting) >= MOST_LASTING:
            raise Stall(f"{v[CAUSE].name} goes {PAST_A_LIMIT} {MOST_LASTING:,} lasting effects at one time")
        s.lasting += (InForce(listener, (None, v[1], v[2], 0, None, None, *v[6:]), ends, lasting.once),)
        s.live |= MARKED | listener.bits
        return then

    return step


def ability_listener(ability: Ability, around: Setting, awake: Test = ALWAYS, grant: Hook | None = None) -> Listener:
    listener = listen(ability, around.queries, Cause(around.cause), awake, grant)
    setting = Setting(around.queries, around.cause, around.card_text, response=True)
    if isinstance(ability, Trigger):
        listener.start = setting.routine(ability.body, leave)
    elif isinstance(ability, Replacement):
        # The pipeline learns from `s.done` whether the event was replaced.
        replaced, declined = _leave_with(True), _leave_with(False)
        if isinstance(ability.body, i.Offer) and ability.body.optional:
            listener.start = offer_steps(ability.body, setting, replaced, declined)
        else:
            listener.start = setting.routine(ability.body, replaced)
    return listener


def _leave_with(done: bool) -> Step:
    def step(s: Position, v: Frame) -> None:
        s.done = done
        s.stack.pop()

    return step
