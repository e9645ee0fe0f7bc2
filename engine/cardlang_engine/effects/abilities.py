"""Standing text: what stays in force, and the whole meaning of a card or a rule."""

from __future__ import annotations

from typing import Literal, TypeAlias

from attrs import frozen

from cardlang_engine.effects.instructions import NOTHING, Instruction, Moment
from cardlang_engine.effects.values import ALWAYS, Amount, Pattern, Role, Test


@frozen
class Trigger:
    """Runs after its event or, with `before`, in the window while the event can still be stopped.

    Where the event makes a card's text run, a trigger goes ahead of that text, unless it is `late`.
    """

    event: Pattern | Moment
    body: Instruction
    before: bool = False
    condition: Test = ALWAYS
    late: bool = False


@frozen
class Replacement:
    """Runs in place of its event. One that can be declined lets the event go ahead when it is."""

    event: Pattern
    body: Instruction
    condition: Test = ALWAYS


@frozen
class Restriction:
    """Says what cannot, can or must be done.

    "can" matters to verbs that need a permission. "must" narrows a player's choices to those that
    obey it, whenever there are any. `by_choice` limits a "cannot" to objects that the actor picks.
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
class Modifier:
    measure: str
    subject: Role
    how: Adjustment
    amount: Amount
    condition: Test = ALWAYS


@frozen
class CountsAs:
    """Lends a type to other cards: everywhere, or only in what is said about one verb."""

    subject: Role
    type: str
    verb: str | None = None
    condition: Test = ALWAYS


@frozen
class Grant:
    """Gives other cards an ability as if it were printed on them. They have it once, however many grant it."""

    subject: Role
    ability: Ability
    condition: Test = ALWAYS


Ability: TypeAlias = Trigger | Replacement | Restriction | Modifier | CountsAs | Grant


@frozen
class Meaning:
    """`keywords` are those that the text prints, which other texts can ask about as if they were types."""

    instructions: Instruction = NOTHING
    abilities: tuple[Ability, ...] = ()
    keywords: tuple[str, ...] = ()
