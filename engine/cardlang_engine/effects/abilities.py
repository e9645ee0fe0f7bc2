"""Standing text: what stays in force, and the whole meaning of a card or a rule."""

from __future__ import annotations

from typing import Literal, TypeAlias

from attrs import frozen

from cardlang_engine.effects.instructions import NOTHING, Instruction, Moment, Standing
from cardlang_engine.effects.values import ALWAYS, Amount, Pattern, Ref, Role, Test, Things


@frozen
class Trigger(Standing):
    """Runs after its event or, with `before`, in the window while the event can still be stopped.

    Where the event makes a card's text run, a trigger goes ahead of that text, unless it is `late`.
    One that hears `together` runs once for a whole instruction, and its names then stand for all that took part.
    """

    event: Pattern | Moment
    body: Instruction
    before: bool = False
    condition: Test = ALWAYS
    late: bool = False
    together: bool = False


@frozen
class StateRule(Standing):
    """Runs after any batch that leaves the condition true: for each of `things`, if it is about some.

    With `anew`, it runs only when the condition has become true since it last looked.
    """

    each: Ref | None
    things: Things | None
    body: Instruction
    anew: bool = False
    condition: Test = ALWAYS


@frozen
class Replacement(Standing):
    """Runs in place of its event. One that can be declined lets the event go ahead when it is."""

    event: Pattern
    body: Instruction
    condition: Test = ALWAYS


@frozen
class Restriction(Standing):
    """Says what cannot, can or must be done.

    "can" allows a verb that needs a permission, and lets any other take cards from a further zone. "must"
    narrows a player's choices to those that obey it, whenever there are any. `by_choice` limits a "cannot" to objects
    that the actor picks.
    A "can" with a `quota` allows that many more times; the quotas that bear on an event add up.
    """

    force: Literal["cannot", "can", "must"]
    event: Pattern
    condition: Test = ALWAYS
    by_choice: bool = False
    quota: Amount | None = None


# In the order in which they apply. The last two are for tests: to take a failed one again, and to pass
# only on a natural roll of at least the amount.
Adjustment = Literal["set", "add", "multiply", "divide", "floor", "retake", "natural"]


@frozen
class Modifier(Standing):
    measure: str
    subject: Role
    how: Adjustment
    amount: Amount
    condition: Test = ALWAYS


@frozen
class CountsAs(Standing):
    """Lends a type to other cards: everywhere, or only in what is said about one verb."""

    subject: Role
    type: str
    verb: str | None = None
    condition: Test = ALWAYS


@frozen
class Grant(Standing):
    """Gives other cards an ability as if it were printed on them. They have it once, however many grant it."""

    subject: Role
    ability: Ability
    condition: Test = ALWAYS


@frozen
class Loss(Standing):
    """Takes away a keyword, which stands for `abilities`, or with no keyword all of a card's text."""

    subject: Role
    keyword: str | None = None
    abilities: tuple[Ability, ...] = ()
    condition: Test = ALWAYS


@frozen
class Copy(Standing):
    """Gives cards the text of others as well as their own or, if `whole`, the name, types, stats and text instead."""

    subject: Role
    original: Things
    whole: bool = False
    condition: Test = ALWAYS


Ability: TypeAlias = Trigger | StateRule | Replacement | Restriction | Modifier | CountsAs | Grant | Loss | Copy


@frozen
class Meaning:
    """`keywords` are those that the text prints, which other texts can ask about as if they were types."""

    instructions: Instruction = NOTHING
    abilities: tuple[Ability, ...] = ()
    keywords: tuple[str, ...] = ()
