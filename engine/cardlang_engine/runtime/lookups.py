"""The functions that compiled queries call."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from operator import add, mul
from typing import get_args

from cardlang_engine.effects.abilities import Adjustment
from cardlang_engine.rulebook import Fact
from cardlang_engine.runtime.heaps import firsts
from cardlang_engine.runtime.hooks import Hook
from cardlang_engine.runtime.movement import top
from cardlang_engine.runtime.position import EVENT, VERB, Position, Unknown
from cardlang_engine.waiting import Question

Entities = Sequence[int]


def divide(amount: int, by: int) -> int:
    return amount // by if by else 0


def union(*groups: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(entity for group in groups for entity in group if entity))


def extreme(among: Entities, measure: Callable[[int], int], best: Callable[[list[int]], int]) -> list[int]:
    measures = [measure(entity) for entity in among]
    wanted = best(measures) if measures else 0
    return [entity for entity, found in zip(among, measures, strict=True) if found == wanted]


def held(s: Position, card: int, holders: Entities) -> bool:
    for _ in s.layout.holder:
        card = s.layout.holder[s.where[card]]
        if not card or card in holders:
            break
    return bool(card) and card in holders


def involved(s: Position, parts: Mapping[object, int]) -> int:
    """Whoever has a role now. `parts` gives its place in the event, for each verb that has it."""
    for frame in reversed(s.stack):
        for procedure, part in parts.items():
            if len(frame) > VERB and frame[VERB] is procedure:
                return frame[EVENT][part]  # type: ignore[no-any-return]
    return 0


def fact_key(s: Position, fact: Fact, about: int, other: int = 0) -> tuple[str, int, int]:
    """What is so between two cards is so either way round."""
    if fact.of == "pair":
        return fact.name, min(about, other), max(about, other)
    return fact.name, s.player(about) if fact.of == "player" else about, 0


def observed(s: Position, fact: Fact, about: int, other: int = 0) -> int:
    """Nothing is asked about a card that is not there.

    Between a card and itself the first answer holds, and between a card and none the last: nothing is near no card.
    """
    key = fact_key(s, fact, about, other)
    if key in s.asked:
        return s.asked[key]
    if fact.of != "game" and not key[1]:
        return fact.answers[-1] if fact.of == "pair" else 0
    if fact.of == "pair" and about == other:
        return fact.answers[0]
    raise Unknown(Question(fact, key[1], fact.answers, key[2]))


def kept(dice: Sequence[int], keep: int) -> int:
    """A failed test is held as the negative of its roll."""
    faces = sorted(map(abs, dice))
    return sum(faces[-keep:] if keep >= 0 else faces[:-keep])


def modified(s: Position, hook: Hook, entity: int, value: int) -> int:
    """Applies a measure's modifiers. One that reads the measure it changes sees the plain value."""
    if hook.name in s.busy or hook.is_silent(s, entity):
        return value
    outer = s.busy
    s.busy += (hook.name,)
    try:
        event = (0, 0, entity)
        changes = [(listener.how, listener.amount(s, v, event)) for listener, v in hook.hearing(s, event)]
    finally:
        s.busy = outer
    printed = value
    for how, amount in sorted(changes, key=lambda change: _ORDER[change[0]]) if len(changes) > 1 else changes:
        amount = min(amount, printed) if how == "floor" else amount  # a floor stops a fall, and raises nothing
        value = _ADJUSTMENTS[how](value, amount) if how in _ADJUSTMENTS else value
    return value


_ORDER = {how: rank for rank, how in enumerate(get_args(Adjustment))}
_ADJUSTMENTS: dict[str, Callable[[int, int], int]] = {
    "set": lambda value, amount: amount,
    "add": add,
    "multiply": mul,
    "divide": divide,
    "floor": max,
}


def _opponents(s: Position, of: Entities) -> list[int]:
    sides = [s.player(entity) for entity in of]
    return [player for player in s.layout.players if player not in sides] if sides else []


def _neighbours(steps: tuple[int, ...], s: Position, of: Entities) -> list[int]:
    """Play passes to the left, and a row of cards grows to the right."""
    found = []
    for entity, step in product(filter(None, of), steps):
        if entity < s.layout.first_card:
            found.append((entity - 1 + step) % len(s.layout.players) + 1)
        elif entity in s.gaps:
            found += [card for card in s.gaps[entity][step < 0] if s.layout.zone_kind[s.where[card]].table]
        elif s.layout.zone_kind[s.where[entity]].table or not s.layout.holder[s.where[entity]]:
            row = s.zones[s.where[entity]]
            index = row.index(entity) - step
            found += row[index : index + 1] if index >= 0 else ()
    return union(found)


def _owner(s: Position, card: int) -> int:
    """Whoever had the card at the start or, if nobody did, whoever has it now."""
    return s.player(s.layout.holder[s.layout.start[card]]) or s.player(card)


RELATIONS: dict[str, Callable[[Position, Entities], Entities]] = {
    "controller": lambda s, of: union(map(s.player, of)),
    "holder": lambda s, of: union(s.layout.holder[s.where[card]] for card in of),
    "host": lambda s, of: union(s.hosts.get(card, 0) for card in of),
    "attachment": lambda s, of: [card for card, host in s.hosts.items() if host in of],
    "opponent": _opponents,
    "owner": lambda s, of: union(_owner(s, card) for card in of),
    "left": partial(_neighbours, (1,)),
    "right": partial(_neighbours, (-1,)),
    "neighbour": partial(_neighbours, (1, -1)),
}

QUERY_FUNCTIONS = {
    f.__name__: f for f in (divide, union, extreme, firsts, held, involved, observed, kept, modified, top)
}
