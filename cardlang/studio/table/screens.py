"""Draws the table for one seat. All of it comes from that seat's narrator, so a hidden card never reaches a browser."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import groupby
from urllib.parse import urlencode

from attrs import Factory, frozen
from jinja2 import Environment, PackageLoader, StrictUndefined

from cardlang.playtest.asides import START, Bookmark
from cardlang.playtest.chronicle import Line, capital
from cardlang.playtest.inquiries import Inquiries, endings
from cardlang.playtest.narration import Narrator, marks
from cardlang.playtest.rankings import rankings_in
from cardlang.playtest.session import Session
from cardlang.playtest.table_records import Record
from cardlang.spelling import count
from cardlang.studio.table.pieces import Pieces
from cardlang_engine.effects.instructions import Finish
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import TURN, TURN_NUMBER
from cardlang_engine.waiting import Over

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


@cache
def templates() -> Environment:
    loader = PackageLoader("cardlang.studio.table")
    made = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    made.auto_reload = False
    made.globals |= {"count": count, "marks": marks, "TURN": TURN, "TURN_NUMBER": TURN_NUMBER}
    made.filters |= {"capital": capital}
    return made


class Painter:
    """Draws the screens of a game that is played with one version of the cards."""

    def __init__(self, session: Session, record: Record) -> None:
        self.session, self.record = session, record
        self._names = {card.face.id: card.name for card in session.design.cards}
        book = session.history.rulebook
        ranked = rankings_in(tuple(find((book.rules, book.phases, book.verbs), Finish)), session.design.words())
        self._scores = {*session.design.words().terms, *(ranking.name for ranking in ranked)}
        self._text = cache(Inquiries(session.design, session.narrator()).card)
        self._address = cache(lambda face: "face?" + urlencode({"card": face, "v": record.swaps}))

    def screen(self, seat: int, since: Bookmark, wanted: int, **more: object) -> Screen:
        """`wanted` is the seat whose answer is awaited, or 0 while the bots play."""
        session, narrator = self.session, self.session.narrator(seat)
        pieces = Pieces(narrator, session.prompt() if seat == wanted and not session.over else None)
        ending = session.game.waiting if isinstance(session.game.waiting, Over) else None
        parts = self._parts(
            pieces,
            wanted=0 if ending else wanted,
            result=ending and narrator.result(ending),
            counts=session.final_counts(),
            endings=endings(session.design, session.options) if ending and not ending.stall else [],
            past=None,
            **more,
        )
        turn = max((one.game.turn for one in session.history.turns if one.lines <= since.lines), default=0)
        log = self.log(seat, since, turn, _MOST_LINES)
        return Screen(parts | {"log": log}, seat, self.record.moves.get(seat, 0), pieces.faces())

    def past(self, narrator: Narrator, line: Line, **more: object) -> Screen:
        pieces = Pieces(narrator)
        parts = self._parts(pieces, wanted=0, result=None, counts=[], endings=[], past=line, **more)
        return Screen(parts, faces=pieces.faces())

    def _parts(self, pieces: Pieces, **values: object) -> dict[str, str]:
        values |= {"pieces": pieces, "view": pieces.view, "seat": max(pieces.viewer.player, 0), "record": self.record}
        values |= {"roles": pieces.narrator.roles(), "names": self._names, "text": self._text, "address": self._address}
        # A counter that nobody has any of would only crowd the scores out.
        counted = {name for player in pieces.view.players for name, value in player.counters if value != "0"}
        values["counted"] = counted | self._scores
        template = templates().get_template("parts.html")
        drawn = partial(template.render, values)
        return {part: drawn(part=part) for part in ("top", "felt", "dock")}

    def lines(self, seat: int, turn: int) -> Sequence[tuple[int, Line]]:
        """From the start of a Turn on, each with its number within its own Turn."""
        narrator = self.session.narrator(seat)
        starts = (one for one in self.session.history.turns if one.game.turn <= turn)
        start = max(
            (Bookmark(one.lines - 1, one.asides) for one in starts if one.lines <= narrator.place.lines), default=START
        )
        return [one for _, some in groupby(narrator.log(start), lambda line: line.turn) for one in enumerate(some)]

    def log(self, seat: int, since: Bookmark, turn: int = -1, most: int = 0) -> str:
        lines = self.lines(seat, turn)
        notes = [note for note in self.record.notes if note.seat == max(seat, 0)]
        is_whole = (turn <= 0 or not lines) and not 0 < most < len(lines)
        return (
            templates().get_template("log.html").render(lines=lines[-most:], since=since, notes=notes, whole=is_whole)
        )
