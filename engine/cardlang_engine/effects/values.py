"""What a text talks about: cards and players, places, amounts, and what can be true of them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, TypeAlias

from attrs import field, frozen


@frozen
class Ref:
    """Something met earlier: "it", "the roll", a verb's own card. The label is only for explaining."""

    number: int
    label: str = field(default="it", eq=False, repr=False)


YOU = Ref(1, "you")
THIS = Ref(2, "this card")


# Cards and players


@frozen
class Select:
    """Every card, or every player, that passes a test."""

    test: Test
    players: bool = False


@frozen
class Top:
    """The top cards of a pile: `count` of them or, with `until`, as far as the `count`th that passes that test."""

    count: Amount
    place: Place
    until: Test | None = None


@frozen
class Names:
    """One card for each name in the game, to be named whether or not it can be seen."""


@frozen
class Levels:
    """Every level of a scale, to be picked from."""

    scale: str
    count: int


@frozen
class Numbers:
    """Every whole number in a range, to be picked from."""

    least: Amount
    most: Amount


@frozen
class Spaces:
    """The spaces of a grid that pass a test."""

    zone: str
    test: Test


@frozen
class Meld:
    """The cards that could come next in one of these sets, after those `taken`, so that it can still be finished."""

    sets: Sets
    taken: tuple[Ref, ...]


@frozen
class Pick:
    """Some of a group, chosen by whoever acts or by chance. `most` is None for "any number"."""

    among: Things
    least: Amount = 1
    most: Amount | None = 1
    random: bool = False


@frozen
class Extreme:
    """Those with the highest or lowest measure, ties included. For a later `rank`, so many less one are ahead."""

    among: Things
    each: Ref
    measure: Amount
    highest: bool
    rank: int = 1


# The last four go by seats for a player. For a card they go by its grid, or else by the order of its zone.
Relation = Literal[
    "controller",
    "owner",
    "opponent",
    "teammate",
    "host",
    "attachment",
    "holder",
    "left",
    "right",
    "neighbour",
    "opposite",
]


@frozen
class Related:
    relation: Relation
    of: Things


@frozen
class Involved:
    """Whoever has this role in the innermost verb under way that gives it, such as "the target"."""

    role: str


@frozen
class Group:
    members: tuple[Things, ...]


@frozen
class Place:
    """One zone: a shared one, or the one that belongs to `owner`."""

    zone: str
    owner: Things | None = None
    bottom: bool = False


# Amounts


@frozen
class Level:
    """A value that has a name and not a number, such as a colour. `rank` is its place in its scale, from 1."""

    name: str
    rank: int


@frozen
class Measure:
    """A stat, counter or table fact: of the game, added up over some cards or players, or between two."""

    name: str
    of: Things | Place | None = None
    to: Things | None = None


@frozen
class Count:
    """With `distinct`, cards of one name count once."""

    things: Things
    distinct: bool = False


@frozen
class Peak:
    """The highest or lowest measure in a group, or 0 if it is empty."""

    among: Things
    each: Ref
    measure: Amount
    highest: bool


@frozen
class Position:
    """How many cards stand to the left of this one in its zone."""

    of: Things


@frozen
class Coordinate:
    """The row or column of a card or a space in its grid, from 1. It is 0 off the grid."""

    of: Things
    column: bool


@frozen
class Sets:
    """How many separate sets of `size` these cards make: `alike` or `different` in a measure, or in a `run` of it.

    With no measure they go by name. A card that lacks the stat is in none.
    With no size, it is the size of the largest such set.
    """

    among: Things
    each: Ref | None
    measure: Amount | None
    kind: Literal["alike", "different", "run"]
    size: int | None
    suit: str | None = None  # a stat that all the cards of a set share


@frozen
class LastRoll:
    """The total of someone's latest roll this Turn, or 0."""

    of: Things


@frozen
class Rolled:
    """The total of some dice: of all, of the `keep` highest or, if that is negative, of that many lowest."""

    dice: Ref
    keep: int = 0


@frozen
class Showing:
    """How many of some dice pass a test, with `each` standing for a die's face."""

    dice: Ref
    each: Ref | None
    test: Test


@frozen
class Outcomes:
    """How many of some tests were passed, or failed."""

    dice: Ref
    passed: bool


@frozen
class Cases:
    """A table's column: the amount in the first row whose test holds, or else 0."""

    name: str
    rows: tuple[tuple[Test, Amount], ...]


Operator = Literal["plus", "minus", "times", "divided by", "divided up by", "at least", "at most"]


@frozen
class Arithmetic:
    operator: Operator
    left: Amount
    right: Amount


@frozen
class Role:
    """One part in an event: a test that it must pass, and the name that it goes by afterwards."""

    test: Test | None = None
    name: Ref | None = None


@frozen
class Pattern:
    """A kind of event. The actor is who does it; the source is the card whose text makes it happen."""

    verbs: tuple[str, ...]
    actor: Role = Role()
    source: Role = Role()
    objects: tuple[Role, ...] = ()


@frozen
class Times:
    """How often an event has happened since `phase` last began, or in the whole game."""

    pattern: Pattern
    phase: str | None


@frozen
class Recency(Times):
    """How many events of its verb there had been when this last happened. It is 0 if it never has."""


@frozen
class Earlier(Times):
    """The same as `Times`, for the last such phase that is over. With `whose`, the last that was that player's."""

    whose: Things | None = None


# Tests of one card, player or space


@frozen
class OfType:
    name: str


@frozen
class Named:
    """Has this name, or this id."""

    name: str


@frozen
class Namesake:
    """Has the same name as one of these."""

    things: Things


@frozen
class Akin:
    """Shares a type with one of these or, where both have it, the value of a stat."""

    things: Things
    stat: str | None = None


Bearing = Literal["same", "neighbour", "left", "right", "opposite", "behind", "ahead", "row", "column", "within"]


@frozen
class Near:
    """Lies in this way to one of some cards or spaces of a grid. `steps` says how far, along rows and columns."""

    bearing: Bearing
    of: Things
    steps: Amount = 1


@frozen
class Vacant:
    """A space with no card in it."""


@frozen
class InState:
    name: str


@frozen
class Within:
    zone: str


@frozen
class Among:
    things: Things


@frozen
class HeldBy:
    """In a zone that belongs to one of `holders`, or to a card that one of them holds."""

    holders: Things


@frozen
class Active:
    """The player whose turn it is."""


@frozen
class Such:
    """Passes when the condition holds, with `each` standing for the card or player tested."""

    each: Ref
    condition: Test


# Tests of the game


@frozen
class Matches:
    """There is at least one of these things, and they all pass the test."""

    things: Things
    test: Test


Comparison = Literal["<", "<=", "==", ">=", ">"]


@frozen
class Compare:
    left: Amount
    comparison: Comparison
    right: Amount


@frozen
class Even:
    amount: Amount


@frozen
class Alike:
    """All of these dice show the same face."""

    dice: Ref


@frozen
class During:
    phase: str


@frozen
class Passed:
    """These players have all passed in the round of turns that this test stands in."""

    players: Things


@frozen
class Won:
    """The game is over, and these players have won it, and not in a tie."""

    players: Things


@frozen
class Able:
    """The rules allow this actor to do this, to at least one of each group of objects."""

    verb: str
    actor: Things
    objects: tuple[Value, ...]


@frozen
class Reaches:
    """The card's instructions could do this verb to one of the targets."""

    card: Things
    verb: str
    targets: Things


# Logic, for tests of either kind


@frozen
class Not:
    test: Test


@frozen
class AllOf:
    tests: tuple[Test, ...]


@frozen
class AnyOf:
    tests: tuple[Test, ...]


Things: TypeAlias = (
    Ref | Select | Top | Names | Levels | Numbers | Spaces | Pick | Extreme | Related | Involved | Group | Meld
)
_OfDice: TypeAlias = Rolled | Showing | Outcomes | LastRoll
_OfThings: TypeAlias = Measure | Count | Peak | Sets | Position | Coordinate
Amount: TypeAlias = int | Ref | Level | _OfThings | _OfDice | Cases | Arithmetic | Times
Trait: TypeAlias = OfType | Named | Namesake | Akin | InState | Within | Near | Vacant | Among | HeldBy | Active | Such
Condition: TypeAlias = Matches | Compare | Even | Alike | During | Passed | Won | Able | Reaches
Test: TypeAlias = Trait | Condition | Not | AllOf | AnyOf
Value: TypeAlias = Things | Amount | Place

ALWAYS = AllOf(())
ACTIVE_PLAYER = Select(Active(), players=True)


@lru_cache(maxsize=1024)
def _spelt(test: Test) -> str:
    return repr(test)


def all_of(tests: Iterable[Test]) -> Test:
    """The conjunction in its one normal form, so that word order makes no difference to equality."""
    parts = {part for test in tests for part in conjuncts(test)}
    return parts.pop() if len(parts) == 1 else AllOf(tuple(sorted(parts, key=_spelt)))


def any_of(tests: Iterable[Test]) -> Test:
    parts = {part for test in tests for part in (test.tests if isinstance(test, AnyOf) else (test,))}
    return parts.pop() if len(parts) == 1 else AnyOf(tuple(sorted(parts, key=_spelt)))


def conjuncts(test: Test) -> tuple[Test, ...]:
    return test.tests if isinstance(test, AllOf) else (test,)
