"""What one player may know. A view holds names and counts, and never a number that identifies a card."""

from attrs import frozen

from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.rulebook import NAME
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import CHANGE, FIGURE, HINT, ROLL, Entry
from cardlang_engine.waiting import Decision, Option

HIDDEN = "a hidden card"
SECRET = "a secret number"
EVERYONE = -1  # in place of a player: one who knows only what all the players know

Numbers = tuple[tuple[str, str], ...]  # counters and facts, each with its value or its level


@frozen(cache_hash=True)
class CardView:
    """A card, or a player. `face` is the card's id, where it is known.

    `spot` is its space in a grid, row by row from 0, or its place in a hand that its holder cannot see.
    `hints` are what all have been told of it: "red", "not blue".
    """

    name: str
    states: tuple[str, ...]
    counters: Numbers
    attached_to: str | None
    face: str | None = None
    spot: int = 0
    hints: tuple[str, ...] = ()


@frozen(cache_hash=True)
class ZoneView:
    zone: str
    holder: str | None
    cards: tuple[CardView, ...]  # those on the table and those that the player knows
    unknown: int
    side: str | None = None  # the player behind the holder
    columns: int = 0  # of a grid
    rows: int = 0


@frozen
class Happening:
    """An option, or a line of the log. One that is `implied` only carries out the game's verb around it."""

    verb: str | None
    actor: str
    objects: tuple[str, ...]
    cause: str = ""
    depth: int = 0
    implied: bool = False
    name: str | None = None  # the die, test, counter or state, in a line that is not about a verb


@frozen
class View:
    player: str
    turn: int
    phases: tuple[str, ...]
    active: str
    counters: Numbers
    players: tuple[CardView, ...]
    zones: tuple[ZoneView, ...]
    options: tuple[Happening, ...]
    log: tuple[Happening, ...]


class Viewer:
    """Sees as one player does, or EVERYONE. Nobody (0) stands for the referee, who sees all."""

    def __init__(self, game: Game, player: int) -> None:
        self.game, self.player = game, player
        self.s, self.layout = game.position, game.program.layout
        self.eye = self.layout.everyone if player == EVERYONE else 1 << player if player else 0

    def knows(self, entity: int, seen: int | None = None) -> bool:
        return (self.s.seen[entity] if seen is None else seen) & self.eye == self.eye

    def name(self, entity: int, seen: int | None = None) -> str:
        return self.layout.name(entity) if self.knows(entity, seen) else HIDDEN

    def cause(self, name: str, card: int, seen: int | None = None) -> str:
        """The name of a rule, a phase or the card behind something, unless it gives that card away."""
        return self.name(card, seen) if card and name == self.layout.name(card) else name

    def asker(self, decision: Decision) -> str:
        return self.cause(decision.cause, decision.this)

    def place(self, zone: int) -> str:
        bottom, zone = "bottom of " * (zone < 0), max(zone, ~zone)
        holder, name = self.layout.holder[zone], self.layout.zone_kind[zone].name
        whole = f"{name} ({self.name(holder)})" if holder else name
        if zone in self.layout.coordinates:
            return f"{self.layout.spot(zone)} of {whole}"
        return bottom + whole

    def _objects(self, verb: str | None, objects: Event, seen: tuple[int, ...] = ()) -> tuple[str, ...]:
        known = self.game.program.verbs.get(verb or "")
        words = []
        for index, (x, parameter) in enumerate(zip(objects, known.parameters if known else (), strict=False)):
            if parameter.kind in ("card", "player"):
                words.append(self.name(x, -1 if verb == NAME else seen[index] if seen else None))
            else:
                words.append(self.place(x) if parameter.kind == "place" else level_name(x, parameter.levels))
        return tuple(words)

    def _values(self, entry: Entry) -> tuple[str, ...]:
        """The numbers in a line that is not about a verb."""
        levels: tuple[str, ...] = ()
        if entry.name and entry.verb == HINT:
            return (self._stat(entry.name, entry.event[2]), *map(str, entry.event[3:]))
        if entry.verb == FIGURE:
            return (str(entry.event[2]),)
        if entry.name and entry.verb in (ROLL, CHANGE):
            levels = (self.game.program.dice if entry.verb == ROLL else self.layout.counters)[entry.name].levels
        pairs = zip(entry.event[2:], entry.seen[2:], strict=True)
        return tuple(level_name(int(value), levels) if self.knows(0, seen) else SECRET for value, seen in pairs)

    def option(self, option: Option) -> Happening:
        choice, actor, objects = option
        names = self._objects(choice.verb, objects)
        if names[:1] == (HIDDEN,) and objects[0]:
            names = (self._unseen(objects[0]), *names[1:])
        return Happening(choice.verb, self.name(actor), names)

    def _unseen(self, card: int) -> str:
        """A card that its holder cannot see is told apart by its place, and by what has been said of it."""
        zone = self.s.where[card]
        if self.layout.zone_kind[zone].seen_by != "others":
            return HIDDEN
        hints = ", ".join(self.hints(card))
        return f"card {self.s.zones[zone].index(card) + 1}" + f" ({hints})" * bool(hints)

    # The log

    def log(self, since: int = 0) -> tuple[Happening, ...]:
        lines = []
        for entry in (self.s.log or [])[since:]:
            (actor, source, *objects), seen = entry.event, entry.seen
            cause = self.cause(entry.cause, source, seen[1] if seen else None)
            is_verb = entry.verb in self.game.program.verbs
            names = self._objects(entry.verb, tuple(objects), seen[2:]) if is_verb else self._values(entry)
            who = self.name(actor, seen[0] if seen else None)
            lines.append(Happening(entry.verb, who, names, cause, entry.depth, entry.implied, entry.name))
        return tuple(lines)

    # The table

    def numbers(self, entity: int) -> Numbers:
        """Of the game (0), a player or a card. A card's counter is left out while it says nothing."""
        s, layout, facts = self.s, self.layout, self.game.program.facts
        of = "card" if entity >= layout.first_card else "player" if entity else "game"
        laid_out = layout.zone_kind[s.where[entity]].table
        kinds = {"card": ("card", "either"), "player": ("player", "either", "team"), "game": ("game",)}[of]
        counts = [(c, s.counts[s.counter_at(c.name, entity)]) for c in layout.counters.values() if c.of in kinds]
        found = [
            (counter.name, level_name(count, counter.levels))
            for counter, count in counts
            if not counter.secret or self.knows(0, 1 << s.player(entity))
            if of != "card" or count != counter.start or (count and laid_out)
        ]
        asked = [
            (name, level_name(answer, facts[name].levels))
            for (name, about, other), answer in s.asked.items()
            if about == entity and not other  # those between pairs are too many to list, and lie on the real table
        ]
        return (*found, *asked)

    def card(self, card: int) -> CardView:
        s, layout = self.s, self.layout
        return CardView(
            self.name(card),
            tuple(name for name, bit in layout.state_bit.items() if s.flags[card] & bit),
            self.numbers(card),
            self.name(s.hosts[card]) if card in s.hosts else None,
            layout.face(card).id if self.knows(card) else None,
            self._spot(card),
            self.hints(card),
        )

    def _spot(self, card: int) -> int:
        zone = self.s.where[card]
        if zone in self.layout.coordinates:
            return zone - self.layout.whole(zone) - 1
        return self.s.zones[zone].index(card) if self.layout.zone_kind[zone].seen_by == "others" else 0

    def hints(self, card: int) -> tuple[str, ...]:
        """What it is or, for a stat where that has not been said, what it is not."""
        told = [hint[1:] for hint in self.s.memory.hints if hint[0] == card]
        settled = {stat for stat, _, has in told if has}
        return tuple(
            "not " * (not has) + self._stat(stat, value) for stat, value, has in told if has or stat not in settled
        )

    def _stat(self, stat: str, value: int) -> str:
        level = level_name(value, self.game.program.rulebook.levels.get(stat, ()))
        return f"{stat} {level}" if level.isdigit() else level

    def zone(self, zone: int) -> ZoneView:
        kind, holder, cards = self.layout.zone_kind[zone], self.layout.holder[zone], self.s.zones[zone]
        if spaces := self.layout.spaces.get(zone):
            cards = [card for space in spaces for card in self.s.zones[space]]
        in_order = kind.table or kind.seen_by == "others"
        shown = [self.card(card) for card in cards if in_order or self.knows(card) or self.hints(card)]
        if kind.seen_by != "everyone" and not in_order:
            shown.sort(key=lambda card: card.name)  # their order would tell of the cards between them
        names = [self.name(entity) if entity else None for entity in (holder, self.s.player(holder))]
        size = (kind.columns, kind.rows) if spaces else (0, 0)
        return ZoneView(kind.name, names[0], tuple(shown), len(cards) - len(shown), names[1], *size)

    def view(self, since: int = 0) -> View:
        waiting = self.game.waiting
        options = waiting.options if isinstance(waiting, Decision) and waiting.player == self.player else ()
        return View(
            self.layout.name(max(self.player, 0)),
            self.game.turn,
            self.s.phases,
            self.name(self.s.active),
            self.numbers(0),
            tuple(map(self.card, self.layout.players)),
            tuple(map(self.zone, self.layout.wholes)),
            tuple(map(self.option, options)),
            self.log(since),
        )
