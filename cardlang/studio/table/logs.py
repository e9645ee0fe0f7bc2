"""Each seat's log at the table. A Turn that is over is told and drawn once, since every move redraws every seat."""

from functools import lru_cache
from itertools import groupby

from attrs import frozen
from markupsafe import Markup

from cardlang.playtest.asides import START, Bookmark
from cardlang.playtest.chronicle import Line
from cardlang.playtest.session import Session
from cardlang.playtest.table_records import Record
from cardlang.studio.table.markup import templates
from cardlang_engine.game import Game

_DRAWINGS_KEPT, _LINES_KEPT = 500, 2000


@frozen(eq=False)
class Told:
    """One Turn, or the set-up. A line is known to the browser by its Turn and its place here."""

    turn: int
    lines: tuple[Line, ...]


class Logs:
    def __init__(self, session: Session, record: Record) -> None:
        self.session, self.record = session, record
        # By the seat, and by the start of the next Turn, which is another object once it has been undone.
        self._over: dict[tuple[int, Game], Told] = {}
        self._drawn = lru_cache(_DRAWINGS_KEPT)(_draw)

    def turns(self, seat: int, first: int) -> list[Told]:
        """From the start of that Turn on."""
        narrator, found, start = self.session.narrator(seat), [], START
        begun = [one for one in self.session.history.turns if one.lines <= narrator.place.lines]
        for one in begun:
            if one.game.turn > first:
                if (told := self._over.get((seat, one.game))) is None:
                    break
                found.append(told)
            start = Bookmark(one.lines - 1, one.asides)
        fresh = {turn: Told(turn, tuple(some)) for turn, some in groupby(narrator.log(start), lambda line: line.turn)}
        self._over |= {(seat, one.game): fresh[one.game.turn - 1] for one in begun if one.game.turn - 1 in fresh}
        return [*found, *fresh.values()]

    def drawn(self, seat: int, since: Bookmark, first: int = 0, most: int | None = None) -> str:
        """Lines after `since` are news. With `most`, there are no more lines than that."""
        turns, parts, room = self.turns(seat, first), [], most
        lines = (line for told in turns for line in told.lines if line.at.is_after(since))
        news = next(lines, None) if since.lines else None
        for told in reversed(turns):
            skipped = 0 if room is None else max(len(told.lines) - room, 0)
            marked = next((n for n, line in enumerate(told.lines) if line is news), -1)
            parts.append(self._drawn(told, since, marked, skipped, seat > 0))
            room = room if room is None else room - len(told.lines) + skipped
        notes = [note for note in self.record.notes if note.seat == max(seat, 0)]
        is_whole = first <= 0 and room != 0
        return templates().get_template("log.html").render(parts=parts[::-1], notes=notes, whole=is_whole)


def _draw(told: Told, since: Bookmark, marked: int, skipped: int, seated: bool) -> Markup:
    drawn = (
        _draw_line(line, line.turn, number, line.forced, line.at.is_after(since), number == marked, seated)
        for number, line in list(enumerate(told.lines))[skipped:]
    )
    return Markup("".join(drawn))


@lru_cache(_LINES_KEPT)
def _draw_line(line: Line, turn: int, number: int, forced: bool, is_new: bool, marked: bool, seated: bool) -> str:
    """Lines are equal whatever their Turn, and whether or not they were forced."""
    values = {"turn": turn, "number": number, "forced": forced, "is_new": is_new, "marked": marked, "seated": seated}
    return templates().get_template("line.html").render(values, line=line)
