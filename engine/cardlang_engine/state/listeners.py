"""Standing text as play holds it: a compiled ability, and one that has been put in force for a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from cardlang_engine.effects.abilities import Ability, Restriction
from cardlang_engine.effects.instructions import Lasting
from cardlang_engine.effects.values import Ref

# The actor, the card whose text is behind it, then the verb's objects.
Event: TypeAlias = tuple[int, ...]
# "You" and "this card". A lasting effect adds the cards that it has lost track of, and all that it remembers.
Context: TypeAlias = tuple[Any, ...]
YOU, THIS, GONE, REMEMBERED = range(4)


class Listener:
    """One ability of one card or rule. Each function takes the position, a context and an event."""

    test: Callable[..., object]
    amount: Callable[..., Any]  # a modifier's or a permission's number, a copy's original, a state rule's members
    during: Callable[..., object]
    body: Any  # the routine of a trigger, a replacement or a state rule
    amended: Callable[..., Event | None] | None = None  # for a replacement that only changes its event
    group: Listener | None = None  # a rule's twin, which hears a whole batch at once

    def __init__(self, ability: Ability, cause: str, lasting: Lasting | None = None) -> None:
        self.ability, self.cause, self.lasting = ability, cause, lasting
        self.bits = 0  # those of its hooks
        self.rank = 0  # a rule's place among the rules, from 1
        self.once = bool(lasting and lasting.once)
        self.together = getattr(ability, "together", False)
        self.anew = getattr(ability, "anew", None)  # None for all but a state rule
        self.how = getattr(ability, "how", "")
        self.by_choice = isinstance(ability, Restriction) and ability.by_choice
        self.looks_around = False  # whether it reads a measure of a whole selection
        self.follows_this = False  # whether it acts on its own card, or is about it
        self.conditional = bool(lasting and lasting.during is not None)
        self.remembers: dict[Ref, bool] = {}  # each name, and whether it stands for cards or players
        self.cards_at: tuple[int, ...] = (0, 1)  # the parts of its event that can be cards


# With its event or, for a listener that hears of several at once, with all of them.
Heard: TypeAlias = tuple[Listener, Context, tuple[Any, ...]]


class InForce(NamedTuple):
    """A lasting effect. It ends at the start or end of a phase, in one player's turn or (0) in anyone's.

    It `follows` the cards that it names, until they change zone.
    """

    listener: Listener
    context: Context
    until: tuple[str, bool, int] | None
    follows: tuple[int, ...]
