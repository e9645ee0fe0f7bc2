"""The links and QR codes that give friends their seats."""

from typing import Literal

from attrs import frozen

from cardlang.studio.pages.table import table_of
from cardlang.studio.table import links
from cardlang.studio.table.live_table import HOST, Table
from cardlang.studio.web import Json, Routes, Studio, html

routes = Routes()


@frozen
class Wanted:
    table: str
    action: Literal["start", "stop", "give", "withdraw", "here", "address"]
    seat: int = 0
    address: str = ""


def _give(table: Table, seat: int) -> None:
    table.call(table.send_away, seat, True).result()
    links.give(links.Link(str(table.game), table.record.id, seat))


def _code(link: str) -> str:
    import segno

    return segno.make(link, error="m").svg_data_uri(scale=4, light="#fff")


@routes.post("/table/share", waits=False)
def share(studio: Studio, asked: Wanted) -> Json:
    table, sharing = table_of(studio, asked.table), studio.sharing
    match asked.action:
        case "start":
            sharing.start()
            own = max(table.seat_at(HOST), table.session.people[0])
            for seat in () if table.record.away else set(table.here) - {own}:
                _give(table, seat)
        case "stop":
            sharing.stop()
        case "give":
            _give(table, asked.seat)
        case "withdraw" | "here":
            links.withdraw(table.record.id, asked.seat)
            if asked.action == "here":
                table.call(table.send_away, asked.seat, False).result()
        case "address":
            sharing.use_address(asked.address)
    table.wake()
    given = {seat: sharing.link(secret) for seat, secret in links.secrets_of(table.record.id).items()}
    values = {"record": table.record, "people": table.session.people, "links": given, "code": _code}
    return {"html": html(studio, "sharing", sharing=sharing, **values)}
