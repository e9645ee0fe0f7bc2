"""The server that friends reach. It has a port of its own, and only a seat's routes, each behind a secret link."""

import ipaddress
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import uvicorn
from attrs import evolve, frozen
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardlang.diagnostics import error
from cardlang.studio.guards import HEADERS, LOOPBACK, TYPES
from cardlang.studio.memory import recall, remember
from cardlang.studio.table import links
from cardlang.studio.table.live_table import Table
from cardlang.studio.table.markup import templates
from cardlang.studio.table.moments import MOST_IN_A_NAME, MOST_IN_A_NOTE
from cardlang.studio.table.seat_routes import Asked, SeatRoutes
from cardlang.studio.table.tables import Tables

USUAL_PORT = 8752
EVERY_NETWORK = "0.0.0.0"
MOST_SENT = 16_000  # bytes in one request
_MOST_CONNECTIONS = 300
_STATIC = Path(__file__).parents[1] / "static"
_FILES = ("studio.css", "icon.svg", *(f"table/{name}" for name in ("table.css", "table.js", "picking.js", "guest.js")))


@frozen
class Settings:
    """The port is kept so that links outlast a restart. `address` is a tunnel's, if the designer has given one."""

    port: int = 0
    address: str = ""


def page_of(table: Table, **values: object) -> Response:
    limits = {"most_in_a_name": MOST_IN_A_NAME, "most_in_a_note": MOST_IN_A_NOTE}
    page = templates().get_template("table.html").render(title=table.session.setup.title, **limits, **values)
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})


def local_addresses() -> list[str]:
    """This computer's addresses, with the likeliest for a home network first."""
    is_up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    cards = (one for name, some in psutil.net_if_addrs().items() if name in is_up for one in some)
    found = {ipaddress.ip_address(one.address) for one in cards if one.family == socket.AF_INET}
    usable = (str(one) for one in found if not (one.is_loopback or one.is_link_local))
    return sorted(usable, key=lambda one: (not one.startswith("192.168."), not one.startswith("10."), one)) or [
        LOOPBACK
    ]


def _guarded(app: ASGIApp) -> ASGIApp:
    """No cookie is used, so another web page gains nothing by sending a guest's browser here."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (HEADERS | {"Referrer-Policy": "no-referrer"}).items():
                    headers.setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        length = headers.get("content-length", "0")
        is_small = length.isdecimal() and int(length) <= MOST_SENT and "transfer-encoding" not in headers
        refused = JSONResponse({"message": f"This is over the limit of {MOST_SENT:,} bytes."}, 413)
        await (app if is_small else refused)(scope, receive, send_guarded)

    return guard


class Sharing:
    """It is off until it is started. `allows` says whether this studio serves a game."""

    def __init__(self, tables: Tables, allows: Callable[[Path], bool]) -> None:
        self._tables, self._allows = tables, allows
        self._running: tuple[uvicorn.Server, threading.Thread] | None = None
        self._switching = threading.Lock()
        self.port = 0
        seats = SeatRoutes(self._find, lambda request: not self.port, private=True)
        self.routes = [
            Route("/seat/{link}/", seats.guarded(self._page)),
            Route("/seat/{link}/static/{name:path}", seats.guarded(self._file)),
            *seats.under("/seat/{link}/"),
        ]

    def _find(self, request: Request) -> tuple[Table, int]:
        link = links.all_links().get(request.path_params["link"])
        if link and self._allows(Path(link.game)):
            table = self._tables.live(link.table) or self._tables.find(link.table, [Path(link.game)])
            if link.seat in table.record.away:
                return table, link.seat
        raise error("no-link", "This link is wrong, or has been withdrawn", None, "Ask for a new one.")

    async def _page(self, request: Request, table: Table, screen: int, asked: Asked) -> Response:
        return page_of(table, static="static", host=None)

    async def _file(self, request: Request, table: Table, screen: int, asked: Asked) -> Response:
        if (name := request.path_params["name"]) not in _FILES:
            return Response(status_code=404)
        return Response((_STATIC / name).read_bytes(), media_type=TYPES[Path(name).suffix])

    def start(self) -> None:
        with self._switching:
            if self._running:
                return
            settings, listener = recall("sharing", Settings, Settings()), _listener()
            self.port = listener.getsockname()[1]
            remember("sharing", evolve(settings, port=self.port))
            app = Starlette(routes=self.routes)
            config = uvicorn.Config(
                _guarded(app),
                log_level="error",
                ws="none",
                lifespan="off",
                timeout_graceful_shutdown=2,
                limit_concurrency=_MOST_CONNECTIONS,
                server_header=False,
                date_header=False,
            )
            server = uvicorn.Server(config)
            thread = threading.Thread(target=server.run, args=([listener],), name="sharing", daemon=True)
            thread.start()
            self._running = server, thread

    def stop(self) -> None:
        with self._switching:
            if self._running:
                (server, thread), self._running, self.port = self._running, None, 0
                self._tables.wake()
                server.should_exit = True
                thread.join()

    @property
    def tunnel(self) -> str:
        return recall("sharing", Settings, Settings()).address

    def use_address(self, address: str) -> None:
        """With none, links lead to this computer on its own network."""
        try:
            parts = urlsplit(address := address.strip().rstrip("/"))
            is_plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
            is_plain = is_plain and address == f"{parts.scheme}://{parts.netloc}" and len(address) < 200
        except ValueError:
            is_plain = False
        if address and not is_plain:
            raise error("bad-value", "An address has no path, and looks like https://name.example.com")
        remember("sharing", evolve(recall("sharing", Settings, Settings()), address=address))

    @property
    def addresses(self) -> list[str]:
        return [f"http://{one}:{self.port}" for one in local_addresses()]

    def link(self, secret: str) -> str:
        return f"{self.tunnel or self.addresses[0]}/seat/{secret}/"


def _listener() -> socket.socket:
    for port in (*filter(None, [recall("sharing", Settings, Settings()).port]), *range(USUAL_PORT, USUAL_PORT + 10), 0):
        with suppress(OSError, OverflowError):
            listener = socket.create_server((EVERY_NETWORK, port))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise error("port-in-use", "The studio cannot listen for other devices", None, "Check your firewall.")
