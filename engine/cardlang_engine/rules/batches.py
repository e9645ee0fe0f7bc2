"""Keeps track of a batch: what is planned, what came of it, and the order in which its triggers run."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlang_engine.rules.hooks import Hook, bearer
from cardlang_engine.rules.lasting import spend
from cardlang_engine.rules.verbs import Doer
from cardlang_engine.state.listeners import THIS, Context, Event, Heard, Listener
from cardlang_engine.state.position import Position


class Planned(NamedTuple):
    """`row` tells the members of a batch apart, and `mark` the instructions. An event that has failed is None."""

    doer: Doer
    event: Event
    aim: int
    row: int
    mark: int


Plan = tuple[Planned, ...]


def by_doer(plan: Plan) -> tuple[Plan, ...]:
    doers = {one[0]: None for one in plan}
    return (plan,) if len(doers) == 1 else tuple(tuple(one for one in plan if one.doer is doer) for doer in doers)


def with_outcomes(plan: Plan, events: Sequence[Event]) -> Plan:
    pairs = zip(plan, events, strict=True)
    return tuple([one if event is one.event else one._replace(event=event) for one, event in pairs])


def done_to(plan: Plan, row: int, mark: int, part: int) -> tuple[int, ...]:
    return tuple([one.event[part] for one in plan if one.event and one.mark == mark and one.row == row])


def has_failed(plan: Plan, row: int, marks: Sequence[int]) -> bool:
    return any(not one.event and one.row == row and one.mark in marks for one in plan)


def unclaimed(plan: Plan, doer: Doer, cards: Sequence[int]) -> Sequence[int]:
    claimed = {one.event[2] for one in plan if one.doer is doer}
    return [card for card in cards if card not in claimed] if claimed else cards


def once_each(events: Sequence[Event]) -> tuple[Event | None, ...]:
    if len({event[2] for event in events}) == len(events):
        return tuple(events)
    firsts = {event[2]: index for index, event in reversed(list(enumerate(events)))}
    return tuple([event if firsts[event[2]] == index else None for index, event in enumerate(events)])


def arrivals(s: Position, hook: Hook, events: Sequence[Event | None], before: Sequence[object]) -> list[Heard]:
    """Cards that a batch has brought into action hear of the rest of it."""
    heard: list[Heard] = []
    for listener, card in s.borne:
        if listener.bits & hook.bit and (listener, card) not in before:
            context = (bearer(s, card, s.active), card)
            others = [event for event in events if event and card not in event[2:3]]
            heard += [(listener, context, event) for event in others if listener.test(s, context, event)]
    return heard


def in_order(s: Position, heard: Sequence[Heard]) -> tuple[Heard, ...]:
    """Rules, then cards in turn order and as the game lists them, then lasting effects: never by place in a row."""
    ages = {(effect.listener, effect.context): age for age, effect in enumerate(s.lasting)}

    def rank(one: Heard) -> tuple[object, ...]:
        listener, (you, this, *_), event = one
        if listener.rank or listener.lasting:
            return 2 * (not listener.rank), listener.rank or ages.get(one[:2], -1), 0, 0, event
        return 1, this not in event[2:3], (s.player(you) - s.active) % len(s.layout.players), this, event

    ordered: list[Heard] = []
    for listener, context, event in spend(s, sorted(heard, key=rank)):
        if listener.group is None:
            ordered.append((listener, context, event))
        elif ordered and ordered[-1][0] is listener.group:
            ordered[-1] = (listener.group, context, (*ordered[-1][2], event))
        else:
            ordered.append((listener.group, context, (event,)))
    return tuple(ordered)


def gather(s: Position, heard: Heard) -> bool:
    """Holds back a trigger on "one or more" until its instruction is over."""
    if held := bool(heard[0].together and not isinstance(heard[2][0], tuple)):
        s.now = s.now._replace(gathered=(*s.now.gathered, heard))
    return held


def gathered_since(s: Position, mark: int) -> tuple[Heard, ...]:
    events: dict[tuple[Listener, Context], tuple[Event, ...]] = {}
    for listener, context, event in s.now.gathered[mark:]:
        events[listener, context] = (*events.get((listener, context), ()), event)
    s.now = s.now._replace(gathered=s.now.gathered[:mark])
    return tuple((*key, some) for key, some in events.items())


def due(s: Position, hook: Hook) -> tuple[tuple[Heard, ...], frozenset[tuple[Listener, int, int]]]:
    """The state rules that apply now, each with all that it applies to, and the conditions that "when" has met."""
    found, met = [], set()
    for listener, context, event in hook.hearing(s, (s.active, 0)):
        keys = [(listener, context[THIS], member) for member in listener.amount(s, context, event)]
        if listener.anew:
            met.update(keys)
        if members := tuple(key[2:] for key in keys if key not in s.now.settling and key not in s.memory.met):
            found.append((listener, context, members))
    return tuple(found), frozenset(met)


def settle(s: Position, found: Sequence[Heard], met: frozenset[tuple[Listener, int, int]]) -> tuple[Heard, ...]:
    if met != s.memory.met:
        s.memory = s.memory._replace(met=met)
    if found:
        keys = ((listener, context[THIS], member[0]) for listener, context, members in found for member in members)
        s.now = s.now._replace(settling=(*s.now.settling, *keys))
    return spend(s, found) if found else ()
