"""What one player may know. A view holds names and counts, and never a number that identifies a card."""

from attrs import frozen

from cardlang_engine.game import Game
from cardlang_engine.runtime.position import Event
from cardlang_engine.waiting import Decision, Option

HIDDEN = "a hidden card"


@frozen
class CardView:
    name: str
    states: tuple[str, ...]
    counters: tuple[tuple[str, int], ...]
    attached_to: str | None


@frozen
class ZoneView:
    zone: str
    holder: str | None
    cards: tuple[CardView, ...]  # those on the table and those that the player knows
    unknown: int


@frozen
class Happening:
    """An option, or a line of the log."""

    verb: str | None
    actor: str
    objects: tuple[str, ...]
    cause: str = ""
    depth: int = 0


@frozen
class View:
    player: str
    turn: int
    phases: tuple[str, ...]
    zones: tuple[ZoneView, ...]
    options: tuple[Happening, ...]
    log: tuple[Happening, ...]


class Viewer:
    def __init__(self, game: Game, player: int) -> None:
        self.game, self.player = game, player
        self.s, self.layout = game.position, game.program.layout
        self.eye = 1 << player if player else self.layout.everyone | 1  # nobody stands for the referee

    def name(self, entity: int, seen: int | None = None) -> str:
        known = not self.player or (self.s.seen[entity] if seen is None else seen) & self.eye
        return self.layout.name(entity) if known else HIDDEN

    def place(self, zone: int) -> str:
        zone = max(zone, ~zone)
        holder, name = self.layout.holder[zone], self.layout.zone_kind[zone].name
        return f"{name} ({self.name(holder)})" if holder else name

    def _objects(self, verb: str | None, objects: Event, seen: tuple[int, ...] = ()) -> tuple[str, ...]:
        known = self.game.program.verbs.get(verb or "")
        kinds = [parameter.kind for parameter in known.parameters] if known else ["number"] * len(objects)
        words = []
        for index, (x, kind) in enumerate(zip(objects, kinds, strict=False)):
            if kind in ("card", "player"):
                words.append(self.name(x, seen[index] if seen else None))
            else:
                words.append(self.place(x) if kind == "place" else str(x))
        return tuple(words)

    def option(self, option: Option) -> Happening:
        choice, actor, objects = option
        return Happening(choice.verb, self.name(actor), self._objects(choice.verb, objects))

    def log(self) -> tuple[Happening, ...]:
        lines = []
        for verb, (actor, source, *objects), seen, cause, depth in self.s.log or ():
            if seen and source and cause == self.layout.name(source):
                cause = self.name(source, seen[1])
            names = self._objects(verb, tuple(objects), seen[2:])
            lines.append(Happening(verb, self.name(actor, seen[0] if seen else None), names, cause, depth))
        return tuple(lines)

    def card(self, card: int) -> CardView:
        s, layout = self.s, self.layout
        counters = [
            (c.name, s.counts[layout.offset[c.name] + card]) for c in layout.counters.values() if c.of == "card"
        ]
        return CardView(
            self.name(card),
            tuple(name for name, bit in layout.state_bit.items() if s.flags[card] & bit),
            tuple((name, count) for name, count in counters if count),
            self.name(s.hosts[card]) if card in s.hosts else None,
        )

    def zone(self, zone: int) -> ZoneView:
        kind, holder = self.layout.zone_kind[zone], self.layout.holder[zone]
        cards = [self.card(card) for card in self.s.zones[zone]]
        shown = [card for card in cards if kind.table or card.name != HIDDEN]
        if kind.seen_by != "everyone" and not kind.table:
            shown.sort(key=lambda card: card.name)  # their order would tell of the cards between them
        return ZoneView(kind.name, self.name(holder) if holder else None, tuple(shown), len(cards) - len(shown))

    def view(self) -> View:
        waiting = self.game.waiting
        options = waiting.options if isinstance(waiting, Decision) and waiting.player == self.player else ()
        return View(
            self.layout.name(self.player),
            self.game.turn,
            self.s.phases,
            tuple(self.zone(zone) for zone in range(1, len(self.s.zones))),
            tuple(map(self.option, options)),
            self.log(),
        )
