"""Steps for the instructions that change a number, a state or the course of the game outright."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.rulebook import counter_verb
from cardlang_engine.runtime.movement import viewers
from cardlang_engine.runtime.position import BECOME, CHANGE, MARKED, Frame, Position, Stall, Step
from cardlang_engine.waiting import PAST_A_LIMIT, Over

if TYPE_CHECKING:
    from cardlang_engine.runtime.control import Setting
    from cardlang_engine.runtime.program import Program

MOST_COUNT = 10**18 - 1  # a number that multiplies itself would soon fill the memory


def step_for(instruction: i.Instruction, setting: Setting, then: Step) -> Step:
    match instruction:
        case i.Change():
            return _change(instruction, setting, then)
        case i.SetState():
            return _set_state(instruction, setting, then)
        case i.Note(amount, result):
            value, at = setting.query(setting.queries.amount(amount)), setting.queries.entry(result)

            def note(s: Position, v: Frame) -> Step:
                v[at] = (value(s, v),)
                return then

            return note
        case i.GoNext(player, now):
            who = setting.query(setting.queries.player(player))

            def go_next(s: Position, v: Frame) -> Step:
                if now:
                    s.active = who(s, v) or s.active
                else:
                    s.next = who(s, v) or s.next
                return then

            return go_next
        case i.Finish(winners):
            players = setting.query("()" if winners is None else setting.queries.many(winners))

            def finish(s: Position, v: Frame) -> None:
                s.waiting = Over(tuple(sorted({s.player(winner) for winner in players(s, v)} - {0})))

            return finish
    raise TypeError(instruction)


def _verbs(change: i.Change) -> list[str]:
    return [counter_verb(change.counter, gained) for gained in (True, False)]


def goes_by_events(change: i.Change, program: Program, cause: str) -> bool:
    """Whether some text listens for this counter's gains or losses."""
    return change.how == "add" and cause not in _verbs(change) and any(map(program.is_heard, _verbs(change)))


def _as_events(change: i.Change, gain: str, lose: str) -> i.Instruction:
    amount, each = change.amount, e.Ref(-1)
    losing = i.If(e.Compare(amount, "<=", -1), i.Act(lose, each, (calculate("times", amount, -1),)))
    return i.ForEach(each, change.of or e.YOU, i.If(e.Compare(amount, ">=", 1), i.Act(gain, each, (amount,)), losing))


def overflow(counter: str) -> None:
    raise Stall(f'"{counter}" is {PAST_A_LIMIT} 18 digits')


def _change(change: i.Change, setting: Setting, then: Step) -> Step:
    q = setting.queries
    if goes_by_events(change, q.program, setting.cause):
        return setting.lower(_as_events(change, *_verbs(change)), then)
    counter, offset = q.layout.counters[change.counter], q.layout.offset[change.counter]
    holders = setting.query("(0,)" if change.of is None else q.many(change.of))
    amount = setting.query(q.amount(change.amount))

    def step(s: Position, v: Frame) -> Step:
        by = amount(s, v)
        for holder in holders(s, v):
            holder = s.player(holder) if counter.of == "player" else holder
            at = offset + holder
            value = wanted = by if change.how == "set" else s.counts[at] + by
            if counter.least is not None:
                value = max(value, counter.least)
            if counter.most is not None:
                value = min(value, counter.most)
            if not -MOST_COUNT <= value <= MOST_COUNT:
                overflow(counter.name)
            if value != s.counts[at] or counter.secret:
                s.note(CHANGE, counter.name, holder, v, (s.counts[at], value), counter.secret)
            s.counts[at] = value
            if value != wanted:
                setting.fall_short(v)
        return then

    return step


def _set_state(change: i.SetState, setting: Setting, then: Step) -> Step:
    things = setting.query(setting.queries.many(change.things))
    bit = setting.queries.layout.state_bit[change.state]
    uncovers = bool(bit & setting.queries.layout.hiding) and not change.on

    def step(s: Position, v: Frame) -> Step:
        s.live |= MARKED
        for entity in things(s, v):
            before = s.flags[entity]
            s.flags[entity] = before | bit if change.on else before & ~bit
            if uncovers:
                s.seen[entity] |= viewers(s, s.where[entity])
            if s.flags[entity] != before:
                s.note(BECOME, change.state, entity, v, (change.on,))
        return then

    return step
