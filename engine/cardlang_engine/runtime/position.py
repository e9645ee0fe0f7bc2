"""The state of a game in progress: flat lists, and a stack of frames that says where play stands."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cardlang_engine.runtime.layout import Layout
from cardlang_engine.waiting import Chance, Option, Waiting

if TYPE_CHECKING:
    from cardlang_engine.playouts.running import Playout
    from cardlang_engine.runtime.hooks import InForce

# A frame is a list: these fixed entries, then one for each name and loop in its routine.
# Entries are replaced and never changed in place, so a shallow copy of a frame is a full one.
NEXT, YOU, THIS, AIM, CAUSE, PRESET, FIXED = range(7)
EVENT, VERB = FIXED, FIXED + 1  # what the frame of a verb holds next
Frame: TypeAlias = list[Any]

# A step returns the next step of its frame, or None once it has pushed, popped or paused.
Step: TypeAlias = Callable[["Position", Frame], "Step | None"]

# The actor, the card whose text is behind it, then the verb's objects.
Event: TypeAlias = tuple[int, ...]


class Cause:
    """The card, rule or phase that a frame works for. Each ability has its own, told apart by identity."""

    def __init__(self, name: str) -> None:
        self.name = name


class Entry(NamedTuple):
    """A line of the log. `seen` holds, for each part of the event, the players who know what it was.

    Besides the verbs, it records dice, tests, counters and states: `name` says which one.
    """

    verb: str
    event: Event
    seen: tuple[int, ...]
    cause: str
    depth: int
    name: str | None = None


# After who and for which card, these hold: the faces; each result; the old and new value; whether it is now on.
ROLL, TEST, CHANGE, BECOME = "(roll)", "(test)", "(change)", "(become)"


class Unknown(Exception):
    """A step needs a chance outcome or a fact. It is run again, from its start, with the answer."""

    def __init__(self, waiting: Waiting) -> None:
        self.waiting = waiting


class Stall(Exception):
    """The game cannot go on, for the reason given."""


class PhaseEnded(Exception):
    """Leaves the functions of a playout, as far back as the frame of a phase that a text has ended."""


# The bit of `live` for states, attachments and lasting effects, which make a card more than its face and its place.
MARKED = 1


class Position:
    __slots__ = (
        "active",
        "asked",
        "busy",
        "chosen",
        "counts",
        "departed",
        "done",
        "firsts",
        "flags",
        "gaps",
        "hosts",
        "jump",
        "lasting",
        "layout",
        "live",
        "log",
        "loose",
        "luck",
        "next",
        "phases",
        "playout",
        "records",
        "reply",
        "seen",
        "skipped",
        "stack",
        "waiting",
        "watched",
        "where",
        "zones",
    )

    def __init__(self, layout: Layout, records: int) -> None:
        self.layout = layout
        self.where = list(layout.start)
        self.zones: list[list[int]] = [[] for _ in layout.holder]  # the top card is the last
        for card in layout.cards:
            self.zones[layout.start[card]].append(card)
        self.loose = [(0, 0)] * len(self.zones)  # the stretch of each zone whose order chance has yet to fix
        self.firsts: dict[int, dict[int, int]] = {}  # what is known of the heaps
        self.seen = [layout.everyone] * layout.size
        self.flags = [0] * layout.size
        self.hosts: dict[int, int] = {}
        # For a card that has just left a row, what was on its left and on its right. Replaced, never changed.
        self.gaps: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {}
        self.departed: tuple[tuple[int, int, str, int], ...] = ()  # a Turn, a card, and a value that it had then
        self.counts = list(layout.counts)
        self.asked: dict[tuple[str, int, int], int] = {}  # by the fact, what it is about, and the other of a pair
        self.records: list[tuple[Event, ...]] = [()] * records
        self.lasting: tuple[InForce, ...] = ()
        self.active = self.next = 1
        self.phases: tuple[str, ...] = ()
        self.skipped = 0
        self.jump: tuple[str, ...] = ()  # the phases to go straight into, outermost first
        self.stack: list[Frame] = []
        self.waiting: Waiting | None = None
        self.log: list[Entry] | None = None
        self.watched = False
        self.playout: Playout | None = None
        self.live = -1  # in a playout, a clear bit means that no card and no lasting effect listens at that hook
        # These carry a value from one step to the next, and mean nothing while the game waits.
        self.done = False
        self.busy: tuple[str, ...] = ()
        self.chosen: Option | None = None
        self.reply: int | None = None
        self.luck: Callable[[int], int] | None = None

    def clone(self) -> Position:
        twin = Position.__new__(Position)
        twin.layout = self.layout
        twin.where = self.where[:]
        twin.zones = [cards[:] for cards in self.zones]
        twin.firsts = {zone: found.copy() for zone, found in self.firsts.items()} if self.firsts else {}
        twin.loose = self.loose[:]
        twin.seen = self.seen[:]
        twin.flags = self.flags[:]
        twin.hosts = self.hosts.copy()
        twin.gaps = self.gaps
        twin.departed = self.departed
        twin.counts = self.counts[:]
        twin.asked = self.asked.copy()
        twin.records = self.records[:]
        twin.lasting = self.lasting
        twin.active = self.active
        twin.next = self.next
        twin.phases = self.phases
        twin.skipped = self.skipped
        twin.jump = self.jump
        twin.stack = [frame[:] for frame in self.stack]
        twin.waiting = self.waiting
        twin.log = None if self.log is None else self.log[:]
        twin.watched = self.watched
        twin.done = self.done
        twin.busy = ()
        twin.live = -1
        twin.chosen = twin.reply = twin.luck = twin.playout = None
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

    def record(self, verb: str, event: Event, seen: tuple[int, ...], cause: str, name: str | None = None) -> None:
        if self.log is not None:
            self.log.append(Entry(verb, event, seen, cause, len(self.stack), name))

    def note(self, kind: str, name: str | None, entity: int, v: Frame, values: Event, secret: bool = False) -> None:
        """Logs something that is no verb. Only the entity's player learns the values of a secret one."""
        if self.log is not None:
            known = 1 << self.player(entity) if secret else -1
            seen = (self.seen[entity], self.seen[v[THIS]], *[known] * len(values))
            self.record(kind, (entity, v[THIS], *values), seen, v[CAUSE].name, name)
