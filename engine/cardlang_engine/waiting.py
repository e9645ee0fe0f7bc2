"""What a game can wait for. Every driver answers these, and nothing else, by an option's number."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from attrs import define, frozen

from cardlang_engine.effects.instructions import Instruction
from cardlang_engine.rulebook import Fact


@frozen(eq=False)
class Choice:
    """One way to go on. `verb` is what it does first, where that is a verb; `branch` tells it apart."""

    verb: str | None
    instruction: Instruction | None = None
    branch: int = 0


PASS = Choice(None, branch=-1)

# A choice, who would act, and the verb's objects. A card still to come off a pile is 0.
Option: TypeAlias = tuple[Choice, int, tuple[int, ...]]


@define
class Decision:
    """A response is a decision inside a trigger that can be passed. `cause` is the rule or card asking."""

    player: int
    options: Sequence[Option]
    cause: str
    response: bool = False


@define
class Chance:
    """Equally likely outcomes: the faces of a die, or cards or players."""

    kind: Literal["die", "pick"]
    options: Sequence[int]
    actor: int = 0
    verb: str | None = None


@define
class Question:
    """A fact from the table, about a card or player, or about the game (0)."""

    fact: Fact
    about: int
    options: Sequence[int]


@define
class Milestone:
    """A phase starts or has ended. Only a driver that watches is stopped here."""

    phase: str
    end: bool
    options: Sequence[None] = (None,)


@define
class Over:
    """`stall` says why a game that has no result cannot go on."""

    winners: tuple[int, ...] = ()
    stall: str | None = None
    options: Sequence[None] = ()


Waiting: TypeAlias = Decision | Chance | Question | Milestone | Over
