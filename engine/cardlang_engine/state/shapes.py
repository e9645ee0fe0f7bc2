"""Says where the cards are in a value that a paused routine holds, so that hidden ones can be swapped for others."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from cardlang_engine.state.listeners import REMEMBERED, Context, Listener


class Swap(NamedTuple):
    """For each hidden card, the one that takes its place. `is_own` tells whether the onlooker is behind an actor."""

    cards: Mapping[int, int]
    cards_at: Mapping[str | None, Sequence[int]]  # for each verb, the parts of its event that are cards
    is_own: Callable[[int], bool]
    luck: Callable[[int], int]


class SecretDice(tuple[int, ...]):
    roller: int

    @classmethod
    def of(cls, dice: Sequence[int], roller: int) -> "SecretDice":
        (made := cls(dice)).roller = roller
        return made


Shape: TypeAlias = Callable[[Any, Swap], Any]


def cards(value: Any, swap: Swap) -> Any:
    """A card or a player, or any number of them, however nested."""
    if isinstance(value, int):
        return swap.cards.get(value, value)
    return value and tuple(cards(one, swap) for one in value)


def parts(value: Any, at: Sequence[int], swap: Swap, first: int = 0) -> Any:
    return value and tuple(cards(one, swap) if n in at else one for n, one in enumerate(value, first))


def event_of(verb: str) -> Shape:
    return lambda value, swap: parts(value, swap.cards_at[verb], swap)


def objects_of(verb: str) -> Shape:
    return lambda value, swap: parts(value, swap.cards_at[verb], swap, 2)


def many(shape: Shape | None) -> Shape | None:
    return shape and (lambda value, swap: value and tuple(shape(one, swap) for one in value))


def record(*shapes: Shape | None) -> Shape:
    return lambda value, swap: (
        value and tuple(shape(one, swap) if shape else one for shape, one in zip(shapes, value, strict=True))
    )


def option(value: Any, swap: Swap) -> Any:
    if not value:
        return value
    choice, actor, objects = value
    return choice, cards(actor, swap), parts(objects, swap.cards_at.get(choice.verb, ()), swap, 2)


def context(listener: Listener, value: Context, swap: Swap) -> Context:
    named = (n for n, are_cards in enumerate(listener.remembers.values(), REMEMBERED) if are_cards)
    return parts(value, (*range(REMEMBERED), *named), swap)  # type: ignore[no-any-return]


def heard(value: Any, swap: Swap) -> Any:
    if not value:
        return value
    listener, around, event = value
    if event and isinstance(event[0], tuple):  # a whole batch
        return listener, context(listener, around, swap), tuple(parts(one, listener.cards_at, swap) for one in event)
    return listener, context(listener, around, swap), parts(event, listener.cards_at, swap)


def planned(value: Any, swap: Swap) -> Any:
    return value and value._replace(event=parts(value.event, value.doer.cards_at, swap))


def secret_roll(faces: Sequence[int]) -> Shape:
    """Another player's dice are thrown again."""

    def shape(value: Any, swap: Swap) -> Any:
        if not isinstance(value, SecretDice) or swap.is_own(value.roller):
            return value
        return SecretDice.of([faces[swap.luck(len(faces))] for _ in value], value.roller)

    return shape


def secrets(value: Any, swap: Swap) -> Any:
    """Another player's secret choice is of some other hidden card, or else is not made."""

    def is_kept(one: Any) -> bool:
        return swap.is_own(one.event[0]) or (2 in one.doer.cards_at and one.event[2] in swap.cards)

    return value and tuple(planned(one, swap) for one in value if is_kept(one))
