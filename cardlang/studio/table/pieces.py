"""Sorts one seat's view into what is drawn: rows and piles of pieces, and the moves that touching them makes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import frozen

from cardlang.playtest.narration import Narrator
from cardlang.playtest.session import Prompt
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Measure
from cardlang_engine.rulebook import NAME, OUT_OF_GAME
from cardlang_engine.views import CardView, View, ZoneView
from cardlang_engine.waiting import PASS, Decision, Option, Question

_STACK = 4
_HAND = "hand"  # the standard zone. Any other that a card holds is drawn on the table
Key = tuple[int, CardView]  # a zone's number, or 0 for a player, and how the card looks there


@frozen
class Piece:
    """Cards that look alike. The `number` goes by where they are drawn, so it tells nothing of which they are."""

    number: str
    card: CardView
    copies: int
    price: str = ""


@frozen
class Spread:
    """A zone as it is drawn. A pile shows its top card and any that a move is about, and has the `rest` inside."""

    zone: str
    holder: str | None
    side: str | None
    size: int
    unknown: int
    pieces: tuple[Piece, ...]
    rest: tuple[Piece, ...]
    is_pile: bool
    in_hand: bool
    grid: tuple[tuple[int, ...], ...] = ()  # the spots of each row, from the top of the screen


@frozen
class Move:
    """`path` is the pieces to touch for it, in order."""

    number: int
    label: str
    path: tuple[str, ...] = ()
    price: str = ""
    passes: bool = False


class Pieces:
    """With a `prompt`, it is this seat that is being asked."""

    def __init__(self, narrator: Narrator, prompt: Prompt | None = None) -> None:
        self.narrator, self.viewer, self.prompt = narrator, narrator.viewer, prompt
        self.view: View = self.viewer.view(narrator.place.lines)
        waiting = self.viewer.game.waiting
        self._options = narrator.listed(waiting.options) if prompt and isinstance(waiting, Decision) else []
        self._paths = list(self._touched(self._options))
        self._offered = {key for path in self._paths for key in path}
        self._prices = [self._price(option) for option in self._options]
        self._tags = {path[0]: price for path, price in zip(self._paths, self._prices, strict=True) if len(path) == 1}
        self._numbers: dict[Key, str] = {}
        self.players = self._pieces(0, [(player, 1) for player in self.view.players])
        self.spreads = self._spreads()

    def _pieces(self, zone: int, alike: Sequence[tuple[CardView, int]]) -> list[Piece]:
        return [
            Piece(self._numbers.setdefault((zone, card), f"{zone}-{n}"), card, copies, self._tags.get((zone, card), ""))
            for n, (card, copies) in enumerate(alike)
        ]

    def _spreads(self) -> dict[str | None, list[Spread]]:
        """By the player or card that holds them. A card's zones are shown while that card is on the table."""
        view, kinds, found = self.view, self.viewer.layout.zones, dict[str | None, list[Spread]]()
        laid_out = {card.name for zone in view.zones if kinds[zone.zone].table for card in zone.cards}
        holders = {None, *(player.name for player in view.players), *laid_out}
        for number, zone in zip(self.viewer.layout.wholes, view.zones, strict=True):
            if zone.zone != OUT_OF_GAME and zone.holder in holders and (zone.cards or zone.unknown or zone.columns):
                found.setdefault(zone.holder, []).append(self._spread(number, zone))
        return found

    def _spread(self, number: int, zone: ZoneView) -> Spread:
        kind = self.viewer.layout.zones[zone.zone]
        is_held = not kind.table and kind.seen_by in ("owner", "others")
        is_own = bool(zone.cards) and is_held and zone.side == self.view.player
        runs = [(card, len(list(run))) for card, run in groupby(zone.cards)]
        copies = Counter[CardView]()
        for card, length in runs:
            copies[card] += length
        # A shared zone that holds a few cards many times over is a row of piles to choose from.
        stacked = zone.holder is None and not zone.unknown and len(zone.cards) >= _STACK * len(copies)
        is_pile = not (zone.columns or (zone.cards and (kind.table or is_own or stacked or kind.seen_by == "others")))
        together = [(card, copies[card]) for card in dict(reversed(runs) if is_pile else runs)]
        alike = runs if kind.table else together  # on the table, where a card lies can matter
        pieces = self._pieces(number, alike)
        top = pieces[: not zone.unknown] if is_pile else pieces
        shown = [*top, *(one for one in pieces[len(top) :] if (number, one.card) in self._offered)]
        rest = tuple(pieces) if len(shown) < len(pieces) else ()
        in_hand = is_own and (zone.holder == zone.side or zone.zone == _HAND)
        size = len(zone.cards) + zone.unknown
        rows = [tuple(range(row * zone.columns, (row + 1) * zone.columns)) for row in range(zone.rows)]
        grid = tuple(rows if zone.side == self.view.player else reversed(rows))
        return Spread(zone.zone, zone.holder, zone.side, size, zone.unknown, tuple(shown), rest, is_pile, in_hand, grid)

    def faces(self) -> set[str]:
        return {card.face for _, card in self._numbers if card.face}

    # Moves

    def _touched(self, options: Sequence[Option]) -> Iterator[list[Key]]:
        viewer = self.viewer
        one_doer = bool(options and self.narrator.doer(options))
        for choice, actor, objects in options:
            verb = viewer.game.program.verbs.get(choice.verb or "")
            pairs = zip(objects, verb.parameters if verb and verb.name != NAME else (), strict=False)
            things = [x for x, parameter in pairs if parameter.kind in ("card", "player")]
            doer = [actor] * (actor >= viewer.layout.first_card and not one_doer and choice is not PASS)
            yield [(viewer.layout.whole(viewer.s.where[x]), viewer.card(x)) for x in (*doer, *things)]

    def _price(self, option: Option) -> str:
        """Those of its cards' printed numbers that the verb reads, or that are paid."""
        viewer, words = self.viewer, self.narrator.english.vocabulary
        verb = viewer.game.program.verbs.get(option[0].verb or "")
        if verb is None or verb.name == NAME:
            return ""
        read = {(one.name, one.of) for one in find((verb.only_if, verb.body), Measure)}
        return ", ".join(
            f"{stat} {value}"
            for x, parameter in zip(option[2], verb.parameters, strict=False)
            if parameter.kind == "card" and viewer.knows(x)
            for stat, value in viewer.layout.face(x).stats.items()
            if stat not in words.scales
            if (stat, parameter.name) in read or (stat in words.stats and words.stats[stat].get("Paid in"))
        )

    def moves(self) -> list[Move]:
        """A move about a card that is not drawn has no path, and so only a button."""
        answers = self.prompt.answers if self.prompt else ()
        if not self._options:
            return [Move(number, label) for number, label in enumerate(answers)]
        return [
            Move(number, label, tuple(map(self._numbers.__getitem__, path)) if drawn else (), price, option[0] is PASS)
            for number, (label, option, path, price) in enumerate(
                zip(answers, self._options, self._paths, self._prices, strict=True)
            )
            for drawn in [all(key in self._numbers for key in path)]
        ]

    @property
    def verbs(self) -> list[str]:
        """What touching a card can do."""
        touched = (option[0].verb for option, path in zip(self._options, self._paths, strict=True) if path)
        return list(dict.fromkeys(self.narrator.english.word(verb) for verb in touched if verb))

    @property
    def wants_a_number(self) -> bool:
        waiting = self.viewer.game.waiting
        return bool(self.prompt) and isinstance(waiting, Question) and not waiting.fact.levels
