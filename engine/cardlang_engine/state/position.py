"""The state of a game in progress: flat lists, and a stack of frames that says where play stands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from attrs import define

from cardlang_engine.state.layout import MARKED, Layout
from cardlang_engine.state.listeners import Event, Heard, InForce, Listener
from cardlang_engine.state.trace import Trace
from cardlang_engine.waiting import Chance, Option, Question, Waiting

# A frame is its next step, then a value for each variable of its routine.
# Values are replaced and never changed in place, so a shallow copy of a frame is a full one.
Frame: TypeAlias = list[Any]


class Entry(NamedTuple):
    """A line of the log. `seen` holds, for each part of the event, the players who know what it was.

    Besides the verbs, it records dice, tests, counters and states: `name` says which one. `depth` counts the events
    that it is part of, and one that is `implied` only carries out the verb around it.
    """

    verb: str
    event: Event
    seen: tuple[int, ...]
    cause: str
    depth: int
    name: str | None = None
    implied: bool = False


# After who and for which card, these hold: the faces; each result; the old and new value; whether it is now on;
# the value that was pointed out, and the places in the hand of the cards that have it.
ROLL, TEST, CHANGE, BECOME, HINT = "(roll)", "(test)", "(change)", "(become)", "(hint)"
BEGIN = "begin"
FIGURE = "(figure)"  # a number that a rule compares. It holds the value, and then the figure's own number


class Around(NamedTuple):
    """For the log: how deep it is and, while a verb's own text runs, that verb's lines and what is around them."""

    depth: int = 0
    action: object = None
    objects: Event = ()
    lines: range = range(0)
    outer: Around | None = None


class Unknown(Exception):
    """A step needs a chance outcome or a fact. It is run again, from its start, with the answer."""

    def __init__(self, waiting: Waiting) -> None:
        self.waiting = waiting


class Stall(Exception):
    """The game cannot go on, for the reason given."""


class Endless(Exception):
    """Play has gone past this limit without getting anywhere."""


class Finished(Exception):
    """The game is over, and the position says how."""


class PhaseEnded(Exception):
    """Leaves all that is under way, as far back as the phase of this name."""


@define
class Playout:
    """Who answers when play does not pause. `seats` and `interests` go by the players' numbers.

    A seat of None picks at random. A traced program keeps the `trace`.
    """

    seats: Sequence[Callable[[Sequence[Option]], int] | None]
    interests: Sequence[Sequence[int]]
    fraction: Callable[[], float]
    table: Callable[[Question], int]
    trace: Trace | None = None
    decisions: int = 0


class Circumstances(NamedTuple):
    """What is under way around the text that is running."""

    roles: tuple[tuple[str, Event], ...] = ()  # the events of verbs that name their parts, outermost first
    replacing: tuple[tuple[Listener, int], ...] = ()  # no replacement applies to what its own text does
    settling: tuple[tuple[Listener, int, int], ...] = ()  # the state rules that are running, each for whom
    gathered: tuple[Heard, ...] = ()  # what "one or more" has heard in the instructions that are running
    dice: tuple[tuple[int, ...], Sequence[int]] = ((), ())  # the roll that can still be changed, and its die
    discount: int = 0  # for the verb that is about to be paid for
    ending: bool = False


class Memory(NamedTuple):
    """What only some games keep. Each part is replaced and never changed, so a clone can share it."""

    gaps: dict[int, tuple[tuple[int, ...], tuple[int, ...]]]  # what was left and right of a card that has gone
    departed: tuple[tuple[int, int, str, int], ...] = ()  # a Turn, a card, and a value that it had then
    earlier: tuple[tuple[int, int, tuple[Event, ...]], ...] = ()  # a record's number, whose it was, and its events
    rolls: tuple[tuple[int, int], ...] = ()  # each roller's latest total
    hints: tuple[tuple[int, str, int, bool], ...] = ()  # a card, a stat, a value, and whether the card has it
    met: frozenset[tuple[Listener, int, int]] = frozenset()  # the conditions that "when" has already acted on
    borrowed: tuple[tuple[int, int], ...] = ()  # a card, and another whose text it has as well


_AT_REST, _NO_MEMORY, _OUTSIDE = Circumstances(), Memory({}), Around()


class Position:
    __slots__ = (
        *("layout", "where", "zones", "loose", "firsts", "seen", "flags", "hosts", "counts", "asked", "records"),
        *("lasting", "borne", "live", "looks", "players", "memory", "active", "next", "phases", "skipped", "jump"),
        *("stack", "now", "around", "waiting", "log", "watched", "playout", "steps", "limit", "last_turn"),
        *("result", "busy", "reply", "luck"),
    )

    def __init__(self, layout: Layout, records: int) -> None:
        self.layout = layout
        self.where = list(layout.start)
        self.zones: list[list[int]] = [[] for _ in layout.holder]  # the top card is the last
        for card in layout.cards:
            self.zones[layout.start[card]].append(card)
        self.loose = [(0, 0)] * len(self.zones)  # the stretch of each zone whose order chance has yet to fix
        self.firsts: dict[int, dict[int, int]] = {}  # what is known of the supply piles
        self.seen = [layout.everyone] * layout.size
        self.flags = [0] * layout.size
        self.hosts: dict[int, int] = {}
        self.counts = list(layout.counts)
        self.asked: dict[tuple[str, int, int], int] = {}  # by the fact, what it is about, and the other of a pair
        self.records: list[tuple[Event, ...]] = [()] * records
        self.lasting: tuple[InForce, ...] = ()
        self.borne: tuple[tuple[Listener, int], ...] = ()  # the standing text of cards, where it applies just now
        self.live = MARKED  # a clear bit means that nothing in `borne` or `lasting` listens at that hook
        self.looks: Sequence[int] = layout.entities  # for each card, the one whose printed face it has
        self.players = layout.players  # those who are not out
        self.memory = _NO_MEMORY
        self.active = self.next = 1
        self.phases: tuple[str, ...] = ()
        self.skipped = 0
        self.jump: tuple[str, ...] = ()  # the phases to go straight into, outermost first
        self.stack: list[Frame] = []
        self.now = _AT_REST
        self.around = _OUTSIDE
        self.waiting: Waiting | None = None
        self.log: list[Entry] | None = None
        self.watched = False
        self.playout: Playout | None = None
        self.steps, self.limit, self.last_turn = 0, layout.most_steps, layout.most_turns
        # These carry a value from one step to the next, and mean nothing while the game waits.
        self.result: Any = None
        self.busy: tuple[object, ...] = ()
        self.reply: int | None = None
        self.luck: Callable[[int], int] | None = None

    def clone(self) -> Position:
        twin = Position.__new__(Position)
        twin.layout = self.layout
        twin.where = self.where[:]
        twin.zones = list(map(list.copy, self.zones))
        twin.firsts = {zone: found.copy() for zone, found in self.firsts.items()} if self.firsts else {}
        twin.loose = self.loose[:]
        twin.seen = self.seen[:]
        twin.flags = self.flags[:]
        twin.hosts = self.hosts.copy()
        twin.counts = self.counts[:]
        twin.asked = self.asked.copy()
        twin.records = self.records[:]
        twin.lasting = self.lasting
        twin.borne = self.borne
        twin.live = self.live
        twin.looks = self.looks
        twin.players = self.players
        twin.memory = self.memory
        twin.active = self.active
        twin.next = self.next
        twin.phases = self.phases
        twin.skipped = self.skipped
        twin.jump = self.jump
        twin.stack = list(map(list.copy, self.stack))
        twin.now = self.now
        twin.around = self.around
        twin.waiting = self.waiting
        twin.log = None if self.log is None else self.log[:]
        twin.watched = self.watched
        twin.steps = self.steps
        twin.limit = self.limit
        twin.last_turn = self.last_turn
        twin.busy = ()
        twin.result = twin.reply = twin.luck = twin.playout = None
        return twin

    def chance(self, count: int, describe: Callable[[], Chance]) -> int:
        """One of `count` equally likely numbers, from the driver. The position has no generator."""
        if self.reply is not None:
            reply, self.reply = self.reply, None
            return reply
        if self.luck is not None:
            return self.luck(count)
        if count == 1 and not self.watched:
            return 0
        raise Unknown(describe())

    def player(self, entity: int) -> int:
        """The player behind an entity, or 0: a player, or whoever holds a card, however indirectly."""
        layout = self.layout
        for _ in layout.holder:
            if entity < layout.first_card:
                return entity
            entity = layout.holder[self.where[entity]]
        return 0  # cards that hold each other belong to nobody

    @property
    def turn(self) -> int:
        return self.counts[self.layout.turn_at]

    def counter_at(self, name: str, entity: int) -> int:
        """Where an entity's value of a counter is kept."""
        layout, of = self.layout, self.layout.counters[name].of
        if of in ("player", "team"):
            entity = self.player(entity)
        return layout.offset[name] + (layout.stands_for(of)[entity] if of in ("team", "pile") else entity)

    def record(
        self, verb: str, event: Event, seen: tuple[int, ...], cause: str, name: str | None = None, implied: bool = False
    ) -> None:
        if self.log is not None:
            self.log.append(Entry(verb, event, seen, cause, self.around.depth, name, implied))
