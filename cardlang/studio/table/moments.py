"""What can be done with a moment in the log: look back at it, pin a note to it, or keep it as a ruling."""

from collections.abc import Container

from attrs import frozen

from cardlang.diagnostics import error
from cardlang.playtest import saves
from cardlang.playtest.chronicle import Line
from cardlang.playtest.narration import Narrator
from cardlang.playtest.perspective import Perspective
from cardlang.playtest.saves import Save
from cardlang.playtest.table_records import HeldRuling, Note
from cardlang.review.transcripts import transcript
from cardlang.studio.table.live_table import HOST, Table
from cardlang.studio.table.screens import Screen
from cardlang_engine.game import Game
from cardlang_engine.waiting import Decision

MOST_IN_A_NAME, MOST_IN_A_NOTE = 40, 1_000  # characters
MOST_NOTES = 100  # from one seat in one game


@frozen
class Moment:
    """A line of one seat's log, by its place in a Turn."""

    turn: int
    line: int


def _line(table: Table, screen: int, moment: Moment) -> Line:
    table.require_still()
    for told in table.painter.logs.turns(table.seat_at(screen), moment.turn):
        if told.turn == moment.turn and 0 <= moment.line < len(told.lines):
            return told.lines[moment.line]
    raise error("bad-value", "That moment is no longer in the log")


def _then(table: Table, screen: int, line: Line, choosers: Container[int]) -> tuple[Game, int]:
    """The game just after a line, and its steps so far. It is never later than what the seat is being shown.

    It stops where everyone knows that the game does, or where one of the `choosers` is asked.
    """
    session, present = table.session, table.session.narrator(table.seat_at(screen))

    def stops(waiting: object) -> bool:
        asked = isinstance(waiting, Decision) and waiting.player in choosers and not waiting.response
        return asked or session.commentator.is_open(waiting)

    found = session.history.look_back(line.at.lines, stops)
    if found and len(found[0].position.log or ()) < present.place.lines:
        return found
    return present.viewer.game, len(session.history.steps)


def look_back(table: Table, screen: int, moment: Moment) -> Screen:
    line, words = _line(table, screen, moment), table.session.design.words()
    game, _ = _then(table, screen, line, [table.seat_at(screen)])
    narrator = Narrator(game, words, Perspective(game, table.seat_at(screen), words))
    drawn = table.painter.past(narrator, line, host=screen == HOST, handing=False, notice="")
    table.shown[screen] |= drawn.faces
    return drawn


def save_at(table: Table, screen: int, moment: Moment) -> Save:
    everyone = table.session.game.position.layout.players
    return table.session.as_saved(_then(table, screen, _line(table, screen, moment), everyone)[1])


def _typed(text: str, what: str, most: int) -> str:
    """Marks that turn the direction of writing, and the like, are taken out."""
    if len(text) > most:
        raise error("limit", f"A {what} can have up to {most:,} characters, and this has {len(text):,}")
    lines = (
        "".join(one if one.isprintable() or one in "\u200c\u200d" else " " for one in line)
        for line in text.splitlines()
    )
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def take_name(table: Table, screen: int, name: str) -> None:
    if (seat := table.seat_at(screen)) in table.session.people:
        table.record.names[seat] = _typed(name, "name", MOST_IN_A_NAME).replace("\n", " ")
        table.changed()


def pin_note(table: Table, screen: int, text: str, card: str, moment: Moment | None) -> None:
    record, seat = table.record, max(table.seat_at(screen), 0)
    table.require_still()
    if not (text := _typed(text, "note", MOST_IN_A_NOTE)):
        raise error("bad-value", "The note is empty")
    if sum(note.seat == seat for note in record.notes) >= MOST_NOTES:
        raise error("limit", f"This seat has reached the limit of {MOST_NOTES} notes in one game")
    if moment:
        line, save = _line(table, screen, moment), save_at(table, screen, moment)
        turn, about = line.turn, {"line": line.text}
    elif card in table.shown[screen] and card in table.cards.cards:
        save, turn, about = table.session.as_saved(), table.session.game.turn, {"card": card}
    else:
        raise error("bad-value", "A note goes on a card that you have seen, or on a line of the log")
    number = max((note.number for note in record.notes), default=0) + 1
    note = Note(number, seat, record.called(seat) if seat else "The designer", text, turn, **about)
    saves.write_save(table.folder / note.save, save)
    record.notes.append(note)
    table.changed()


def ruling_at(table: Table, moment: Moment) -> HeldRuling:
    """From the start of the moment's Turn to the end of its phase. A Turn's heading stands for the whole Turn."""
    line = _line(table, HOST, moment)
    until = None if line.heading and not line.depth else line.at.lines
    return HeldRuling(line.turn, transcript(table.session, (line.turn, line.turn), until).fields)
