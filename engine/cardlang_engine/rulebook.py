"""A whole compiled game, as the engine takes it: its components, verbs, rules and phases."""

from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen

from cardlang_engine.effects.abilities import Meaning
from cardlang_engine.effects.instructions import NOTHING, Instruction, Roll
from cardlang_engine.effects.values import ALWAYS, AllOf, Amount, AnyOf, Named, Not, OfType, Place, Ref, Test, Things

# The few names that the engine and the standard vocabulary agree on.
SET_UP = "Set-up"
TURN = "Turn"
TURN_NUMBER = "Turn number"
IN_PLAY = "in play"
OUT_OF_GAME = "out of the game"
EACH_PLAYER = "player"
NAME = "name"  # the verb for naming a card
RESOLVE = "resolve"  # the verb for following a card's instructions
MOVE, SWAP, CHOOSE, PLAY = "move", "swap", "choose", "play"
CHOOSE_SPACE = "choose space"  # what chance picks a space of a grid for
AFFECT = "affect"  # the verb for a card's text reaching a player, or a player's card
TARGET = "target card"  # the verb for a card's text picking a player, or a card on the table
ROLLED = "roll dice"  # the verb for a roll that can still be changed
GAME_END = "the game"  # in place of a phase, for text that runs before the winner is found
ELIMINATED = OUT_OF_GAME  # the state of a player who has lost while others play on

Kind = Literal["card", "player", "place", "number"]


@frozen
class Zone:
    """`holder` is None for a shared zone, EACH_PLAYER, or the type of card that has one each.

    Cards keep their states, counters and attachments only while they move to a `table` zone.
    A zone with `columns` is a grid of spaces. The `capacity` is then that of each space.
    """

    name: str
    holder: str | None = None
    seen_by: Literal["everyone", "owner", "others", "nobody"] = "everyone"
    table: bool = False
    refill: Things | None = None
    rows: int = 1
    columns: int = 0
    capacity: int | None = None


@frozen
class State:
    """A player whose state is `out` has no turn, and is not among "each player". It ends when `resets` begins."""

    name: str
    hides: bool = False
    out: bool = False
    resets: str | None = None


@frozen
class Counter:
    """A number that play changes. `resets` names the phase at whose start it goes back to `start`.

    `levels` names its values, where they have names. A `secret` one is known only to its owner.
    Players and cards alike have one that is of `either`. A `pile` is a zone, or all the cards of one name.
    """

    name: str
    of: Literal["game", "player", "card", "either", "team", "pile"] = "game"
    start: int = 0
    least: int | None = None
    most: int | None = None
    resets: str | None = None
    levels: tuple[str, ...] = ()
    secret: bool = False


@frozen
class Fact:
    """Something observed at the table.

    An answer stands until a phase in `resets` next begins, or its card takes part in a verb in `resets`.
    A simulated table makes the `rolls` and gives the answer nearest to `simulated`, or else any answer.
    """

    name: str
    question: str
    answers: tuple[int, ...]
    of: Literal["game", "player", "card", "pair"] = "game"
    resets: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    simulated: Amount | None = None
    rolls: tuple[Roll, ...] = ()


# In the text of a fact, the card or player that it is about, and the other card of a pair.
SUBJECT, OTHER = Ref(3, "it"), Ref(4, "the other")
# In the text of a test, the roll with its modifiers.
SCORE = Ref(3, "the roll")


@frozen
class Die:
    """A die of the game's own. `levels` names its faces, where they are not numbers."""

    name: str
    faces: tuple[int, ...]
    levels: tuple[str, ...] = ()


@frozen
class DiceTest:
    """A roll that is passed or failed. It is also a measure of whoever rolls, which modifies the roll."""

    name: str
    dice: int
    sides: int
    keep: int
    needs: Test
    fails_on: int | None = None
    passes_on: int | None = None


@frozen
class Parameter:
    """A number may count some `unit`, as in "3 wounds", or have `levels` that name its values.

    With `or_player`, a player can stand in the place of a card.
    """

    name: Ref
    kind: Kind
    preposition: str | None = None
    unit: str | None = None
    levels: tuple[str, ...] = ()
    or_player: bool = False


@frozen
class Verb:
    """A game's verb, or with no `body`, one of the engine's primitives.

    `roles` are what other texts call its actor, and then each object, while it is under way.
    `tell` is what the people must then do on their own table.
    """

    name: str
    parameters: tuple[Parameter, ...] = ()
    body: Instruction | None = None
    only_if: Test = ALWAYS
    needs_permission: bool = False
    done_by_cards: bool = False
    roles: tuple[tuple[str, int], ...] = ()  # each with its place in the event
    tell: str = ""


@frozen
class Face:
    """What all copies of a card share.

    Its instructions run after the verb `runs_on` is done to it. Its standing text applies in
    `zones`, while it passes `awake`. An `ownerless` card acts for no player, so all are its enemies.
    A `transient` one is cleared from play in each Turn, which its waiting text takes no notice of.
    Unless it `stacks`, the standing text of only one of a player's copies applies.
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
    transient: bool = False
    stacks: bool = True

    def fits(self, test: Test) -> bool | None:
        """Whether a card with this face passes the test, or None where that depends on play."""
        match test:
            case OfType(name):
                return name in self.types or name in self.meaning.keywords
            case Named(name):
                return name in (self.name, self.id)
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
    """Does its own instructions, then its steps. With `rotates`, each time is the next player's.

    With `until`, it is played again and again before the next phase.
    """

    name: str
    body: Instruction = NOTHING
    steps: tuple[str, ...] = ()
    rotates: bool = False
    until: Test | None = None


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
    dice: tuple[Die, ...] = ()
    tests: tuple[DiceTest, ...] = ()
    usual_stats: Mapping[str, int] = field(factory=dict)  # for whatever does not print them
    least_stats: Mapping[str, int] = field(factory=dict)  # below which no modifier takes them
    actor_types: frozenset[str] = frozenset()  # of the cards that do verbs themselves
    teams: tuple[tuple[int, ...], ...] = ()  # seats, from 1. Anyone in none is a side alone
    any_option: bool = False  # whether a card's option may be taken although it would do nothing
    score: Amount | None = None  # of all the players together
    levels: Mapping[str, tuple[str, ...]] = field(factory=dict)  # of each stat whose values have names


def counter_verb(counter: str, gained: bool) -> str:
    """The verb through which a counter changes, when some text listens for that."""
    return f"{'gain' if gained else 'lose'} {counter}"
