"""Sorts one seat's view into what is drawn: rows and piles of pieces, and the moves that touching them makes."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from cardlang.playtest.narration import Narrator
from cardlang.playtest.session import Prompt
from cardlang.studio.table.spreads import Spread, grid, looks_in, pieces_in, spread
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Measure
from cardlang_engine.rulebook import NAME, OUT_OF_GAME
from cardlang_engine.views import CardView, View
from cardlang_engine.waiting import PASS, Decision, Option, Question

Key = tuple[int, CardView | None]  # a zone's number, or 0 for a player, and how the card looks there. None is a space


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
        self._prices = [self._price(option) for option in self._options]
        self._offers: dict[int, dict[CardView, str]] = {}
        for path, price in zip(self._paths, self._prices, strict=True):
            for zone, card in path:
                if card and (len(path) == 1 or card not in self._offers.get(zone, ())):
                    self._offers.setdefault(zone, {})[card] = price * (len(path) == 1)
        self.players = pieces_in(0, [(player, 1) for player in self.view.players], {})
        self.spreads = self._spreads()
        self.holders: dict[str | None, list[str]] = {}  # by the side, its cards that have zones on the table
        for holder, some in self.spreads.items():
            if holder and holder != some[0].side and not all(one.in_hand for one in some):
                self.holders.setdefault(some[0].side, []).append(holder)

    def _spreads(self) -> dict[str | None, tuple[Spread, ...]]:
        """By the player or card that holds them. A card's zones are shown while that card is on the table."""
        view, layout, found = self.view, self.viewer.layout, dict[str | None, tuple[Spread, ...]]()
        laid_out = {card.name for zone in view.zones if layout.zones[zone.zone].table for card in zone.cards}
        program = self.viewer.game.program
        looks = program.once("the zones' looks", lambda: looks_in(program.rulebook))
        holders = {None, *(player.name for player in view.players), *laid_out}
        for number, zone in zip(layout.wholes, view.zones, strict=True):
            if zone.zone != OUT_OF_GAME and zone.holder in holders and (zone.cards or zone.unknown or zone.columns):
                is_hers = zone.side == view.player
                if zone.columns:
                    one = grid(zone, layout.spaces[number], is_hers)
                else:
                    one = spread(number, zone, looks[zone.zone], is_hers, tuple(self._offers.get(number, {}).items()))
                found[zone.holder] = (*found.get(zone.holder, ()), one)
        return found

    def faces(self) -> set[str]:
        return {face for some in self.spreads.values() for one in some for face in one.faces}

    @cached_property
    def _numbers(self) -> dict[Key, str]:
        """Of all that is drawn. Cards that look alike in one zone have that of the first."""
        spreads = [one for some in self.spreads.values() for one in some]
        pieces = [*self.players, *(piece for one in spreads for piece in one.all_pieces)]
        spaces: dict[Key, str] = {(space.zone, None): space.number for one in spreads for space in one.spaces}
        return spaces | {(piece.zone, piece.card): piece.number for piece in reversed(pieces)}

    # Moves

    def _touched(self, options: Sequence[Option]) -> Iterator[list[Key]]:
        viewer = self.viewer
        one_doer = bool(options and self.narrator.doer(options))
        for choice, actor, objects in options:
            verb = viewer.game.program.verbs.get(choice.verb or "")
            pairs = zip(objects, verb.parameters if verb and verb.name != NAME else (), strict=False)
            parts = [(x, parameter.kind) for x, parameter in pairs]
            things = [x for x, kind in parts if kind in ("card", "player")]
            doer = [actor] * (actor >= viewer.layout.first_card and not one_doer and choice is not PASS)
            cards: list[Key] = [(viewer.s.where[x], viewer.card(x)) for x in (*doer, *things)]
            spaces: list[Key] = [(x, None) for x, kind in parts if kind == "place" and x in viewer.layout.coordinates]
            is_placing = len({objects[:1] for _, _, objects in options if objects}) == 1 and len(cards) == 1
            yield spaces if spaces and is_placing else cards + spaces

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
    def touches(self) -> str:
        """What is lit at first."""
        kinds = (
            "space" if card is None else "card" if zone else "player" for path in self._paths for zone, card in path[:1]
        )
        return " or ".join(dict.fromkeys(kinds))

    @property
    def wants_a_number(self) -> bool:
        waiting = self.viewer.game.waiting
        return bool(self.prompt) and isinstance(waiting, Question) and not waiting.fact.levels
