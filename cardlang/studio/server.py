"""Puts the studio's pages together behind its guards, and serves them to this computer alone."""

import mimetypes
import socket
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from cardlang.diagnostics import error
from cardlang.studio.guards import LOOPBACK, TYPES, Guards
from cardlang.studio.memory import lasting_token, recent_games
from cardlang.studio.pages import (
    drafts,
    editor,
    errata,
    gallery,
    history,
    layout,
    moments,
    pictures,
    playtest,
    printing,
    problems,
    progress,
    saving,
    sharing,
    start,
    table,
)
from cardlang.studio.web import Studio

# A browser keeps unsaved text by address, so the studio comes back to the same port when it can.
USUAL_PORT = 8742
_PAGES = (
    *(start, gallery, editor, drafts, saving, history, problems, pictures),
    *(layout, errata, printing, playtest, table, moments, sharing, progress),
)


def _listener(port: int | None, last: list[int]) -> socket.socket:
    for one in (*last, *range(USUAL_PORT, USUAL_PORT + 10), 0) if port is None else (port,):
        with suppress(OSError, OverflowError):
            return socket.create_server((LOOPBACK, one))
    raise error("port-in-use", f"The studio cannot listen on port {port}", None, "Leave --port out, or try another.")


class _Uvicorn(uvicorn.Server):
    """Each page at a table has a request waiting for news, which must be answered before the server can stop."""

    def __init__(self, config: uvicorn.Config, studio: Studio) -> None:
        super().__init__(config)
        self.studio = studio

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await run_in_threadpool(self.studio.close)
        await super().shutdown(sockets)


class Server:
    """It takes calls from the moment that it is made, and answers them once it runs."""

    def __init__(self, studio: Studio, port: int | None) -> None:
        last = [one.port for one in recent_games() if studio.opened and one.key == studio.opened.key and one.port]
        self.listener, self.token = _listener(port, last), lasting_token()
        # Otherwise each answer's body waits about 40 ms behind its head. asyncio sees to this only on its own sockets.
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self.listener.getsockname()[1]
        studio.served_at(self.port)
        for ending, kind in TYPES.items():
            mimetypes.add_type(kind, ending)
        static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
        app = Starlette(routes=[*(route for page in _PAGES for route in page.routes), static])
        app.state.studio = studio
        self._guards = Guards(app, self.port, self.token)
        config = uvicorn.Config(self._guards, log_level="error", ws="none", lifespan="off", timeout_graceful_shutdown=2)
        self._server = _Uvicorn(config, studio)

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    @property
    def address_for_one_visit(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?ticket={self._guards.ticket}"

    def run(self) -> None:
        self._server.run([self.listener])

    def stop(self) -> None:
        self._server.should_exit = True
