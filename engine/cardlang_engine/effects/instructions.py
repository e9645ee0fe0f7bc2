"""What a text tells the players to do."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypeAlias

from attrs import field, frozen

from cardlang_engine.effects.values import YOU, Amount, Pick, Place, Ref, Test, Things, Value


class Standing:
    """What each class of `abilities` is, so that an instruction can put one in force."""

    __slots__ = ()


@frozen
class Discount:
    """What an act takes off the stat that its verb pays. With no amount, it is all of it."""

    stat: str
    amount: Amount | None


@frozen
class Act:
    """A verb, done to each of its first objects.

    `result` names the object in hand while the others are worked out, and afterwards all the cards or
    players that the verb was done to. `aim` is a card that any choice of target along the way must take if it can.
    `source` is the card that it counts as coming from, where that is not the one whose text this is.
    """

    verb: str
    actor: Things = YOU
    objects: tuple[Value, ...] = ()
    result: Ref | None = None
    aim: Things | None = None
    source: Things | None = None
    discount: Discount | None = None


@frozen
class Change:
    counter: str
    of: Things | Place | None
    how: Literal["add", "set"]
    amount: Amount


@frozen
class SetState:
    things: Things
    state: str
    on: bool


@frozen
class Roll:
    """`die` is a number of sides, or the name of one of the game's own dice."""

    count: Amount
    die: int | str
    result: Ref | None
    actor: Things = YOU
    secret: bool = False


@frozen
class Reroll:
    """Rolls again, once, each of some dice whose face passes the test."""

    dice: Ref
    die: int | str
    each: Ref | None
    test: Test
    actor: Things = YOU


@frozen
class ChangeRoll:
    """Changes the roll that is being responded to."""

    how: Literal["add", "set", "again"]
    amount: Amount = 0


@frozen
class BreakTie:
    """Whoever ties for the highest or lowest roll rolls again, until only one does."""

    players: Things
    count: Amount
    die: int | str
    highest: bool


@frozen
class Hint:
    """Tells everyone which of these cards have this value of a stat, and so which have not."""

    cards: Things
    stat: str
    value: Amount


@frozen
class TakeTest:
    """Takes one of the game's named tests a number of times."""

    name: str
    count: Amount
    result: Ref | None
    actor: Things = YOU


@frozen
class Note:
    """Remembers what an amount is now, for later text to use."""

    amount: Amount
    result: Ref | None


@frozen
class Sequence:
    steps: tuple[Instruction, ...]


NOTHING = Sequence(())


@frozen
class If:
    condition: Test
    then: Instruction
    otherwise: Instruction = NOTHING


@frozen
class Offer:
    """A choice of `count` different options. "You may" is one option that can be declined."""

    chooser: Things
    options: tuple[Instruction, ...]
    optional: bool = False
    count: int = 1


@frozen
class Attempt:
    """`then` follows only if all of `action` was done. A cost is not begun unless it can be finished."""

    action: Instruction
    then: Instruction
    otherwise: Instruction = NOTHING
    cost: bool = False


@frozen
class ForEach:
    """With a `first`, players go one after another from that seat. In secret, all choose before anything is done."""

    each: Ref | None
    things: Things
    body: Instruction
    first: Things | None = None
    secret: bool = False


@frozen
class Together:
    """Several instructions as one batch."""

    body: Instruction


@frozen
class Share:
    """The chooser shares out an amount. Then the body is done for each that got a `part` of it, as one batch."""

    total: Amount
    among: Pick
    each: Ref
    part: Ref
    body: Instruction
    chooser: Things = YOU


@frozen
class Repeat:
    times: Amount
    body: Instruction


@frozen
class Rounds:
    """Players take turns at the body until the condition holds or each has passed or can do nothing."""

    each: Ref | None
    players: Things
    until: Test | None
    body: Instruction
    first: Things | None = None


@frozen
class Require:
    """What must be done. Where it cannot be done in full, the rules have no way on, and the game stalls."""

    action: Instruction
    words: str = field(eq=False, repr=False)


@frozen
class Pass:
    pass


@frozen
class Moment:
    """The start or end of a phase. With no phase, it is the one in progress; `whose` limits the turn."""

    phase: str | None
    end: bool
    whose: Things | None = None


@frozen
class Lasting:
    """Puts an ability in force until a moment. It also ends on being used, with `once`, and when `during` fails."""

    ability: Standing
    until: Moment | None
    once: bool = False
    during: Test | None = None


@frozen
class Steer:
    how: Literal["begin", "end", "skip"]
    phase: str


@frozen
class GoNext:
    """Makes a player the active one: at once, or when the turn next passes."""

    player: Things
    now: bool = False


@frozen
class Finish:
    """Ends the game. Several winners share the win, unless they are level in a ranking."""

    winners: Things | None


@frozen
class Eliminate:
    """These players lose. The rest play on, for as long as they are on more than one side."""

    players: Things


Instruction: TypeAlias = (
    Act
    | Change
    | SetState
    | Note
    | Roll
    | Reroll
    | ChangeRoll
    | BreakTie
    | Hint
    | TakeTest
    | Sequence
    | If
    | Offer
    | Attempt
    | ForEach
    | Together
    | Share
    | Repeat
    | Rounds
    | Require
    | Pass
    | Lasting
    | Steer
    | GoNext
    | Finish
    | Eliminate
)


def steps_of(instruction: Instruction) -> tuple[Instruction, ...]:
    return instruction.steps if isinstance(instruction, Sequence) else (instruction,)


def sequence(instructions: Iterable[Instruction]) -> Instruction:
    steps = tuple(step for instruction in instructions for step in steps_of(instruction))
    return steps[0] if len(steps) == 1 else Sequence(steps)
