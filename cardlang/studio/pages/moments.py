"""What the designer makes of a moment at the table: a ruling, or a game that is played again from there."""

from attrs import frozen

from cardlang.diagnostics import error
from cardlang.playtest import saves
from cardlang.playtest.table_records import HeldRuling
from cardlang.review.transcripts import tells_secrets, with_fields
from cardlang.spelling import count
from cardlang.studio.pages.table import address_of, table_of
from cardlang.studio.table import moments
from cardlang.studio.table.live_table import HOST
from cardlang.studio.web import Json, Routes, Studio, html, saved

routes = Routes()
RECORDED = "recorded.rulings"


@frozen
class Picked:
    """A line of the log at the studio's screen, or else the number of a note."""

    table: str
    moment: moments.Moment | None = None
    note: int = 0


@routes.post("/table/ruling", waits=False)
def hold_ruling(studio: Studio, asked: Picked) -> Json:
    """The ruling is held with the game. If it names hidden cards, the designer is asked before it is written."""
    table = table_of(studio, asked.table)

    def hold(moment: moments.Moment) -> bool:
        if (ruling := moments.ruling_at(table, moment)) not in table.record.rulings:
            table.record.rulings.append(ruling)
        table.changed()
        return tells_secrets(table.session)

    if asked.moment is None:
        raise error("bad-value", "Choose a line of the log")
    is_secret = table.call(hold, asked.moment).result()
    return {"html": html(studio, "secrets", turn=asked.moment.turn, file=RECORDED) if is_secret else ""}


@routes.post("/table/rulings")
def write_rulings(studio: Studio, asked: Picked) -> Json:
    table, names = table_of(studio, asked.table), []
    if studio.workshop.folder.game != table.game:
        raise error("wrong-game", "This table is of a game that is no longer open", None, "Open that game again.")
    if not (held := list(table.record.rulings)):
        raise error("bad-value", "No ruling is waiting to be written")
    with studio.workshop.changing() as edits:
        text = edits.folder.read(RECORDED).text
        for ruling in held:
            text, name = with_fields(studio.workshop.current().design, text, ruling.fields)
            names.append(f'"{name}"')
        edits.write_text(RECORDED, text)
        change = edits.save(f"Add {count(len(held), 'ruling')} to {RECORDED}")

    def forget(written: list[HeldRuling]) -> None:
        table.record.rulings = [one for one in table.record.rulings if one not in written]
        table.changed()

    table.call(forget, held).result()
    return saved(change, f"Wrote {', '.join(names)} to {RECORDED}.")


@routes.post("/table/secrets", waits=False)
def secrets(studio: Studio, asked: Picked) -> Json:
    table = table_of(studio, asked.table)
    is_secret = table.call(tells_secrets, table.session).result()
    return {"html": html(studio, "secrets", file="") if is_secret else ""}


@routes.post("/table/replay", waits=False)
def replay(studio: Studio, asked: Picked) -> Json:
    table = table_of(studio, asked.table)
    if asked.moment:
        save = table.call(moments.save_at, table, HOST, asked.moment).result()
    elif note := next((one for one in table.record.notes if one.number == asked.note), None):
        save = saves.read_save(table.folder / note.save)
    else:
        raise error("bad-value", "There is no such note")
    again = studio.tables.replay(table, save)
    return {"table": again.record.id, "href": address_of(again)}
