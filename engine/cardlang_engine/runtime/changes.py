"""Steps for the instructions that change a number, a state or the course of the game outright."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.runtime.movement import viewers
from cardlang_engine.runtime.position import CAUSE, THIS, Frame, Position, Stall, Step
from cardlang_engine.waiting import Chance, Over

if TYPE_CHECKING:
    from cardlang_engine.runtime.control import Setting

MOST_DICE = 1_000


def step_for(instruction: i.Instruction, setting: Setting, then: Step) -> Step:
    match instruction:
        case i.Change():
            return _change(instruction, setting, then)
        case i.SetState():
            return _set_state(instruction, setting, then)
        case i.Roll():
            return _roll(instruction, setting, then)
        case i.GoNext(player):
            who = setting.query(setting.queries.player(player))

            def go_next(s: Position, v: Frame) -> Step:
                s.next = who(s, v) or s.next
                return then

            return go_next
        case i.Finish(winners):
            players = setting.query("()" if winners is None else setting.queries.many(winners))

            def finish(s: Position, v: Frame) -> None:
                s.waiting = Over(tuple(sorted({s.player(winner) for winner in players(s, v)} - {0})))

            return finish
    raise TypeError(instruction)


def _change(change: i.Change, setting: Setting, then: Step) -> Step:
    q = setting.queries
    counter, offset = q.layout.counters[change.counter], q.layout.offset[change.counter]
    holders = setting.query("(0,)" if change.of is None else q.many(change.of))
    amount = setting.query(q.amount(change.amount))

    def step(s: Position, v: Frame) -> Step:
        by = amount(s, v)
        for holder in holders(s, v):
            at = offset + (s.player(holder) if counter.of == "player" else holder)
            value = wanted = by if change.how == "set" else s.counts[at] + by
            if counter.least is not None:
                value = max(value, counter.least)
            if counter.most is not None:
                value = min(value, counter.most)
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
        for entity in things(s, v):
            s.flags[entity] = s.flags[entity] | bit if change.on else s.flags[entity] & ~bit
            if uncovers:
                s.seen[entity] |= viewers(s, s.where[entity])
        return then

    return step


def _roll(roll: i.Roll, setting: Setting, then: Step) -> Step:
    q = setting.queries
    dice_at = q.entry(roll.result)
    count, actor = setting.query(q.amount(roll.count)), setting.query(q.one(roll.actor))
    faces = range(1, roll.sides + 1)

    def start(s: Position, v: Frame) -> Step:
        if count(s, v) > MOST_DICE:
            raise Stall(f"{v[CAUSE].name} rolls more than {MOST_DICE:,} dice, which is the limit for one roll")
        v[dice_at] = ()
        return throw

    def throw(s: Position, v: Frame) -> Step:
        roller, wanted = actor(s, v), count(s, v)
        while len(v[dice_at]) < wanted:
            v[dice_at] += (faces[s.chance(roll.sides, lambda: Chance("die", faces, roller))],)
        s.record("roll", (roller, v[THIS], *v[dice_at]), (), v[CAUSE].name)
        return then

    return start
