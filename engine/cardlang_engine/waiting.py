"""What a game can wait for. Every driver answers these, and nothing else, by an option's number."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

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


class Origin(NamedTuple):
    """The instruction that puts a decision. `moves` lists all that it speaks of, allowed or not, in a position."""

    instruction: Instruction
    moves: Callable[[Any], Sequence[Option]]


@define
class Decision:
    """A response is a decision inside a trigger that can be passed. `cause` is the rule or card asking.

    `offered` is the options before any duty narrowed them. With `origin`, it tells why a move is missing.
    `this` is the card whose text asks, and `aim` a target that was fixed earlier.
    """

    player: int
    options: Sequence[Option]
    cause: str
    response: bool = False
    origin: Origin | None = None
    offered: Sequence[Option] = ()
    this: int = 0
    aim: int = 0


@define
class Chance:
    """Equally likely outcomes: the faces of a die, or cards or players.

    `verb` is what a pick is for, or the name of the die or test. Only the actor sees a `secret` roll.
    For odds, a whole roll can be one chance, whose outcomes are as likely as their `weights`.
    """

    kind: Literal["die", "pick"]
    options: Sequence[int]
    actor: int = 0
    verb: str | None = None
    secret: bool = False
    weights: Sequence[int] = ()


@define
class Question:
    """A fact from the table: about a card or player, about the game (0), or about a card and an `other`."""

    fact: Fact
    about: int
    options: Sequence[int]
    other: int = 0


@define
class ByHand:
    """A Manual card's text is due. People do it through `manual.carry_out`; the one option says "done"."""

    player: int
    card: int
    you: int
    options: Sequence[None] = (None,)


@define
class Milestone:
    """A phase starts or has ended. Only a driver that watches is stopped here."""

    phase: str
    end: bool
    options: Sequence[None] = (None,)


@define
class Over:
    """Several winners have all won, unless they are `tied`. `stall` says why a game with no result cannot go on."""

    winners: tuple[int, ...] = ()
    stall: str | None = None
    tied: bool = False
    options: Sequence[None] = ()


PAST_A_LIMIT = "over the limit of"  # in each stall that a limit of the engine's causes


Waiting: TypeAlias = Decision | Chance | Question | ByHand | Milestone | Over
