"""Draws the table for one seat. All of it comes from that seat's narrator, so a hidden card never reaches a browser."""

import hashlib
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache, partial
from urllib.parse import urlencode

from attrs import Factory, evolve, frozen
from markupsafe import Markup

from cardlang.playtest.asides import Bookmark
from cardlang.playtest.chronicle import Line
from cardlang.playtest.inquiries import Inquiries
from cardlang.playtest.narration import Narrator
from cardlang.playtest.perspective import Piles
from cardlang.playtest.rankings import rankings_in
from cardlang.playtest.session import Session
from cardlang.playtest.table_records import Record
from cardlang.studio.table.logs import Logs
from cardlang.studio.table.markup import templates
from cardlang.studio.table.pieces import Pieces
from cardlang.studio.table.spreads import Spread
from cardlang_engine.effects.instructions import Finish
from cardlang_engine.effects.trees import find
from cardlang_engine.waiting import Over

_ZONES_KEPT = 500
_MOST_LINES = 600  # of the log, unless the whole of it is asked for


@frozen
class Screen:
    """The HTML of each part of the page, and the cards whose pictures it shows. A move must quote `asked`."""

    parts: Mapping[str, str]
    seat: int = 0
    asked: int = 0
    faces: set[str] = Factory(set)

    @cached_property
    def mark(self) -> str:
        """It changes only when this seat has something new to see, so that it counts nothing that is hidden."""
        return hashlib.sha256(ascii((self.parts, self.asked)).encode()).hexdigest()[:16]


@lru_cache(_ZONES_KEPT)
def _draw_player(*parts: object) -> str:
    return templates().get_template("player.html").render(parts=parts)


def _order(spread: Spread) -> tuple[bool, bool]:
    """Grids, piles, and then rows."""
    return not spread.columns, not spread.is_pile


class Painter:
    """Draws the screens of a game that is played with one version of the cards."""

    def __init__(self, session: Session, record: Record) -> None:
        self.session, self.record = session, record
        self._names = {card.face.id: card.name for card in session.design.cards}
        self._ranks: dict[str | None, int] = {face: rank for rank, face in enumerate(self._names)}
        book = session.history.rulebook
        ranked = rankings_in(tuple(find((book.rules, book.phases, book.verbs), Finish)), session.design.words())
        self._scores = {*session.design.words().terms, *(ranking.name for ranking in ranked)}
        self._text = cache(Inquiries(session.design, session.narrator()).card)
        self._address = cache(lambda face: "face?" + urlencode({"card": face, "v": record.swaps}))
        self.logs = Logs(session, record)
        self._piles: Piles = {}
        self._zone = lru_cache(_ZONES_KEPT)(self._draw_zone)
        self._zones = lru_cache(_ZONES_KEPT)(self._draw_zones)

    def _draw_zones(self, spreads: tuple[Spread, ...], in_hand: bool) -> Markup:
        shown = sorted((one for one in spreads if one.in_hand == in_hand), key=_order)
        return Markup("\n").join(map(self._zone, shown))

    def _draw_zone(self, spread: Spread) -> Markup:
        if spread.in_hand and not spread.numbered:  # in the order of the game's list, which keeps a suit together
            spread = evolve(
                spread, pieces=tuple(sorted(spread.pieces, key=lambda one: self._ranks.get(one.card.face, 0)))
            )
        values = {"names": self._names, "text": self._text, "address": self._address}
        return Markup(templates().get_template("zone.html").render(values, spread=spread))

    def screen(self, seat: int, since: Bookmark, wanted: int, **more: object) -> Screen:
        """`wanted` is the seat whose answer is awaited, or 0 while the bots play."""
        session, narrator = self.session, self.session.narrator(seat, self._piles)
        pieces = Pieces(narrator, session.prompt() if seat == wanted and not session.over else None)
        ending = session.game.waiting if isinstance(session.game.waiting, Over) else None
        parts = self._parts(
            pieces,
            wanted=0 if ending else wanted,
            result=ending and narrator.result(ending),
            counts=session.final_counts(),
            ended=session.ending(),
            past=None,
            **more,
        )
        turn = max((one.game.turn for one in session.history.turns if one.lines <= since.lines), default=0)
        log = self.logs.drawn(seat, since, turn - 1, _MOST_LINES)
        return Screen(parts | {"log": log}, seat, self.record.moves.get(seat, 0), pieces.faces())

    def past(self, narrator: Narrator, line: Line, **more: object) -> Screen:
        pieces = Pieces(narrator)
        parts = self._parts(pieces, wanted=0, result=None, counts=[], ended="", past=line, **more)
        return Screen(parts, faces=pieces.faces())

    def _parts(self, pieces: Pieces, **values: object) -> dict[str, str]:
        values |= {"pieces": pieces, "view": pieces.view, "seat": max(pieces.viewer.player, 0), "record": self.record}
        # A counter that nobody has any of would only crowd the scores out.
        counted = {name for player in pieces.view.players for name, value in player.counters if value != "0"}
        roles, teams, view, counted = (
            pieces.narrator.roles(),
            pieces.narrator.teams(),
            pieces.view,
            counted | self._scores,
        )
        active = view.active if len(view.players) > 1 and not values["result"] else None
        players = (
            _draw_player(
                one.number,
                one.card.name,
                self.record.who(seat),
                (seat == values["seat"], seat == values["wanted"]),
                tuple(roles[one.card.name]) or ("active",) * (one.card.name == active),
                teams.get(one.card.name, ""),
                one.card.states,
                tuple(pair for pair in one.card.counters if pair[0] in counted),
            )
            for seat, one in enumerate(pieces.players, 1)
        )
        values |= {"players": Markup("".join(players)), "zones": self._zones}
        template = templates().get_template("parts.html")
        drawn = partial(template.render, values)
        return {part: drawn(part=part) for part in ("top", "felt", "dock")}
