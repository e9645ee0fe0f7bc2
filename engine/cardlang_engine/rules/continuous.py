"""Works out standing effects, in this order: copies, control, types, abilities, then numbers that are set and added to.

Each is read through those before it, and one that depends on another of its own kind sees that one's result. None sees
its own.
"""

from collections.abc import Callable
from operator import add, mul
from typing import get_args

from cardlang_engine.effects.abilities import Adjustment, Copy, CountsAs, Grant, Loss
from cardlang_engine.effects.trees import walk
from cardlang_engine.rules.hooks import Hook
from cardlang_engine.state.index import reindex
from cardlang_engine.state.listeners import THIS, Context, Event, Heard, Listener
from cardlang_engine.state.position import Endless, Position

_MOST_DEPENDENT = 100


def divide(amount: int, by: int) -> int:
    return amount // by if by else 0


_ORDER = {how: rank for rank, how in enumerate(get_args(Adjustment))}
_ADJUSTMENTS: dict[str, Callable[[int, int], int]] = {
    "set": lambda value, amount: amount,
    "add": add,
    "multiply": mul,
    "divide": divide,
    "floor": max,
}


def unless_busy(listener: Listener, function: Callable[..., object]) -> Callable[..., object]:
    """For an ability that asks about what continuous effects change. While it does, it is left out of the answer."""

    def guarded(s: Position, context: Context, event: Event) -> object:
        outer, key = s.busy, listener if listener.looks_around else (listener, event[2])
        if key in outer:
            return 0
        s.steps += len(outer) > 1
        if len(outer) > _MOST_DEPENDENT or s.steps > s.limit:
            raise Endless(f"{s.layout.most_steps:,} steps in one Turn", listener.cause)
        s.busy = (*outer, key)
        try:
            return function(s, context, event)
        finally:
            s.busy = outer

    return guarded


def modified(s: Position, hook: Hook, entity: int, value: int) -> int:
    heard = hook.hearing(s, (0, 0, entity))
    if not heard:
        return value
    if len(heard) > 1:
        heard.sort(key=lambda one: _ORDER[one[0].how])
    printed = value
    for listener, context, event in heard:
        if listener.how in _ADJUSTMENTS:
            amount = listener.amount(s, context, event)
            # A floor stops a fall, and raises nothing.
            value = _ADJUSTMENTS[listener.how](value, min(amount, printed) if listener.how == "floor" else amount)
    return value


def _shape(ability: object) -> list[object]:
    """The same for a keyword's abilities, whatever number the keyword is given."""
    return [
        (
            type(node),
            *(x for x in map(node.__getattribute__, getattr(node, "__match_args__", ())) if isinstance(x, str)),
        )
        for node in walk(ability)
    ]


def _takes(loss: Heard, what: object) -> bool:
    taken = loss[0].ability
    assert isinstance(taken, Loss)
    if taken.keyword is None or isinstance(what, str):
        return taken.keyword in (None, what)
    return _shape(what) in map(_shape, taken.abilities)


def has_lost(s: Position, losses: Hook, card: int, what: object) -> bool:
    """`what` is a printed ability or keyword, or the card's instructions."""
    return any(_takes(loss, what) for loss in losses.hearing(s, (0, 0, card)))


def is_given(s: Position, hook: Hook, losses: Hook, card: int) -> bool:
    """A loss undoes any gift, except one that was made later than it, or by the same card."""
    gifts = hook.hearing(s, (0, 0, card))
    if not gifts:
        return False
    gift = gifts[0][0].ability
    assert isinstance(gift, Grant | CountsAs)
    what = gift.type if isinstance(gift, CountsAs) else gift.ability
    ages = {(effect.listener, effect.context): age for age, effect in enumerate(s.lasting)}
    newest = max(ages.get(one[:2], -1) for one in gifts)
    givers = {one[1][THIS] for one in gifts if not one[0].lasting} - {0, card}
    taking = (loss for loss in losses.hearing(s, (0, 0, card)) if _takes(loss, what) and loss[1][THIS] not in givers)
    return all(ages.get(loss[:2], newest) < newest for loss in taking)


def copies(s: Position, hook: Hook) -> tuple[list[int], tuple[tuple[int, int], ...]]:
    """Whose face each card has now, and whose text besides."""
    layout = s.layout
    looks, borrowed = list(layout.entities), []
    named = {card for effect in s.lasting if effect.listener.bits & hook.bit for card in effect.follows}
    for card in layout.cards:
        if layout.zone_kind[s.where[card]].table or card in named:
            for listener, context, event in hook.hearing(s, (0, 0, card)):
                assert isinstance(listener.ability, Copy)
                originals = [one for one in listener.amount(s, context, event) if one != card]
                if listener.ability.whole:
                    looks[card] = originals[0] if originals else looks[card]
                else:
                    borrowed += [(card, one) for one in originals]
    for card in layout.cards:  # a copy of a copy
        looks[card] = looks[looks[card]]
    return looks, tuple((card, looks[one]) for card, one in borrowed)


def wear(s: Position, looks: list[int], borrowed: tuple[tuple[int, int], ...]) -> None:
    if looks != list(s.looks) or borrowed != s.memory.borrowed:
        s.looks = s.layout.entities if looks == list(s.layout.entities) else tuple(looks)
        s.memory = s.memory._replace(borrowed=borrowed)
        reindex(s)
