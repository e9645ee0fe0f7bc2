"""A whole compiled game, as the engine takes it: its components, verbs, rules and phases."""

from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen

from cardlang_engine.effects.abilities import Meaning
from cardlang_engine.effects.instructions import NOTHING, Instruction
from cardlang_engine.effects.values import ALWAYS, AllOf, AnyOf, Named, Not, OfType, Place, Ref, Test, Things

# The few names that the engine and the standard vocabulary agree on.
SET_UP = "Set-up"
TURN = "Turn"
TURN_NUMBER = "Turn number"
IN_PLAY = "in play"
OUT_OF_GAME = "out of the game"
EACH_PLAYER = "player"

Kind = Literal["card", "player", "place", "number"]


@frozen
class Zone:
    """`holder` is None for a shared zone, EACH_PLAYER, or the type of card that has one each.

    Cards keep their states, counters and attachments only while they move to a `table` zone.
    """

    name: str
    holder: str | None = None
    seen_by: Literal["everyone", "owner", "nobody"] = "everyone"
    table: bool = False
    refill: Things | None = None


@frozen
class State:
    name: str
    hides: bool = False


@frozen
class Counter:
    """A number that play changes. `resets` names the phase at whose start it goes back to `start`."""

    name: str
    of: Literal["game", "player", "card"] = "game"
    start: int = 0
    least: int | None = None
    most: int | None = None
    resets: str | None = None
    levels: tuple[str, ...] = ()


@frozen
class Fact:
    """Something observed at the table. An answer stands until the phase `resets` next begins."""

    name: str
    question: str
    answers: tuple[int, ...]
    of: Literal["game", "player", "card"] = "game"
    resets: str | None = None
    levels: tuple[str, ...] = ()


@frozen
class Parameter:
    name: Ref
    kind: Kind
    preposition: str | None = None


@frozen
class Verb:
    """A game's verb, or with no `body`, one of the engine's primitives."""

    name: str
    parameters: tuple[Parameter, ...] = ()
    body: Instruction | None = None
    only_if: Test = ALWAYS
    needs_permission: bool = False
    done_by_cards: bool = False


@frozen
class Face:
    """What all copies of a card share.

    Its instructions run after the verb `runs_on` is done to it. Its standing text applies in
    `zones`, while it passes `awake`. An `ownerless` card acts for no player, so all are its enemies.
    """

    id: str
    name: str
    types: frozenset[str] = frozenset()
    stats: Mapping[str, int] = field(factory=dict)
    meaning: Meaning = Meaning()
    runs_on: str | None = None
    zones: tuple[str, ...] = (IN_PLAY,)
    awake: Test = ALWAYS
    ownerless: bool = False
    manual: bool = False

    def fits(self, test: Test) -> bool | None:
        """Whether a card with this face passes the test, or None where that depends on play."""
        match test:
            case OfType(name):
                return name in self.types
            case Named(name):
                return name == self.name
            case Not(inner):
                found = self.fits(inner)
                return None if found is None else not found
            case AllOf(tests) | AnyOf(tests):
                deciding = isinstance(test, AnyOf)
                results = {self.fits(part) for part in tests}
                return deciding if deciding in results else None if None in results else not deciding
        return None


@frozen
class Stock:
    """Cards that start in one place, shuffled. With no owner, every such zone gets its own copies."""

    place: Place
    cards: tuple[tuple[str, int], ...]


@frozen
class Rule:
    name: str
    meaning: Meaning


@frozen
class Phase:
    """Does its own instructions, then its steps. With `rotates`, each time is the next player's."""

    name: str
    body: Instruction = NOTHING
    steps: tuple[str, ...] = ()
    rotates: bool = False


@frozen
class Rulebook:
    players: tuple[str, ...]
    zones: tuple[Zone, ...]
    states: tuple[State, ...]
    counters: tuple[Counter, ...]
    facts: tuple[Fact, ...]
    verbs: tuple[Verb, ...]
    faces: tuple[Face, ...]
    stock: tuple[Stock, ...]
    rules: tuple[Rule, ...]
    phases: tuple[Phase, ...]
