"""The Play page, and what only the studio's own screen can do at a table."""

import random
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cardlang.diagnostics import error
from cardlang.playtest import saves
from cardlang.playtest.bots import bots_on_offer
from cardlang.playtest.table_records import records_of
from cardlang.review.errata.summaries import some_of
from cardlang.studio.memory import recent_games
from cardlang.studio.seating import FRIEND, Seats, edition_for, seats_for
from cardlang.studio.table import links
from cardlang.studio.table.card_versions import differences, version_of
from cardlang.studio.table.live_table import HOST, Table
from cardlang.studio.table.seat_routes import Asked, SeatRoutes
from cardlang.studio.table.sharing import page_of
from cardlang.studio.table.tables import take_new_cards
from cardlang.studio.web import Json, Routes, Studio, html, page

routes = Routes()


@frozen
class Seating:
    seats: tuple[str, ...]
    simulated: bool = True
    seed: str = ""
    options: tuple[str, ...] = ()


@frozen
class Which:
    table: str
    seat: int = 0
    answer: Literal["", "new", "old"] = ""


def table_of(studio: Studio, table: str) -> Table:
    """A table's page outlasts a restart, and the opening of another game."""
    opened = [studio.opened.folder.game] if studio.opened else []
    others = (Path(one.path) for one in recent_games()) if not studio.fixed else ()
    return studio.tables.live(table) or studio.tables.find(table, (*opened, *others))


def address_of(table: Table) -> str:
    return f"/table/{table.record.id}/"


async def _page(request: Request, table: Table, screen: int, asked: Asked) -> Response:
    workshop = request.app.state.studio.opened
    is_open = workshop is not None and workshop.folder.game == table.game
    game = {"game": workshop.key, "stamp": workshop.stamp()} if is_open else {"game": "", "stamp": ""}
    host = game | {"table": table.record.id, "locked": is_open and not workshop.folder.writable}
    return page_of(table, static="/static", host=host)


_seats = SeatRoutes(
    lambda request: (table_of(request.app.state.studio, request.path_params["table"]), HOST),
    lambda request: request.app.state.studio.tables.closed,
    private=False,
)
routes += [Route("/table/{table}/", _seats.guarded(_page)), *_seats.under("/table/{table}/")]


@routes.get("/play")
def play(studio: Studio, asked: Seats) -> Response:
    workshop = studio.workshop
    design = workshop.current().design
    records = records_of(workshop.folder.game)
    values: Json = {"bots": bots_on_offer(design), "human": saves.HUMAN, "friend": FRIEND, "records": records}
    return page(studio, "play", seating=seats_for(design, asked), **values)


@routes.post("/play/start", waits=False)
def start(studio: Studio, asked: Seating) -> Json:
    workshop = studio.workshop
    away = [seat for seat, who in enumerate(asked.seats, 1) if who == FRIEND]
    seats = tuple(saves.HUMAN if who == FRIEND else who for who in asked.seats)
    if saves.HUMAN not in seats:
        raise error("bad-seats", "Give a seat to a person", None, "For games among bots alone, run a playtest.")
    if asked.seed and not (asked.seed.isascii() and asked.seed.isdecimal() and len(asked.seed) < 19):
        raise error("bad-value", "A seed is a whole number, of up to 18 digits")
    edition = edition_for(workshop, len(seats), asked.options)
    design, game = workshop.load(players=edition.players), workshop.folder.game
    # A short seed could be worked out from the cards that a guest sees, and then the rest with it.
    seed = int(asked.seed) if asked.seed else random.SystemRandom().randrange(10**18)
    edition = evolve(edition, overlays=tuple(map(saves.kept_path, edition.overlays)))
    setup = saves.Setup(saves.game_at(game), design.title, edition, seats, asked.simulated, seed)
    table = studio.tables.deal(game, design, setup, away)
    for seat in away:
        links.give(links.Link(str(game), table.record.id, seat))
    if away:
        studio.sharing.start()
    return {"table": table.record.id, "href": address_of(table) + "#share" * bool(away)}


@routes.post("/play/delete", waits=False)
def delete(studio: Studio, asked: Which) -> Json:
    studio.tables.delete(studio.workshop.folder.game, asked.table)
    return {}


@routes.post("/table/undo", waits=False)
def undo(studio: Studio, asked: Which) -> Json:
    table = table_of(studio, asked.table)
    return {"undone": table.call(table.undo).result()}


@routes.post("/table/take", waits=False)
def take(studio: Studio, asked: Which) -> Json:
    table = table_of(studio, asked.table)
    return {"taken": table.call(table.take_screen, asked.seat).result()}


@routes.post("/table/cards", waits=False)
def cards(studio: Studio, asked: Which) -> Json:
    """Says whether the cards have been edited since the game began, and takes the designer's answer."""
    table, workshop = table_of(studio, asked.table), studio.opened
    if workshop is None or workshop.folder.game != table.game:
        return {"html": ""}
    with studio.turn():
        today = workshop.current().design
    version = version_of(today)

    def answer() -> None:
        if asked.answer == "new":
            take_new_cards(table)
        else:
            table.record.declined = version
            table.changed()

    if asked.answer:
        table.call(answer).result()
    changed = some_of(differences(table.session.design, today)) if version != table.record.version else ""
    return {"html": html(studio, "new_cards", changed=changed, declined=version == table.record.declined)}
