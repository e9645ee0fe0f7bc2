"""What a screen at the table can ask for. A guest's link and the studio's own page are served by these same routes."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

from attrs import frozen
from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from cardlang.diagnostics import InputError, error
from cardlang.studio.jobs import diagnostics_of
from cardlang.studio.loaded import LARGE, SMALL
from cardlang.studio.table import moments
from cardlang.studio.table.live_table import HOST, Table
from cardlang.studio.table.moments import Moment

T = TypeVar("T")
Json = dict[str, Any]
Find = Callable[[Request], tuple[Table, int]]  # the table and the screen that a request is for
_CONVERTER = make_converter()
_LONGEST_WAIT = 20  # seconds, which is less than a tunnel lets a request stand idle
_MOST_ASKED = 500  # characters in a question or an instruction
# How often a guest may do each kind of thing, and in how many seconds.
RATES = {"write": (10, 60), "ask": (100, 10), "picture": (600, 10)}
_STATUS = {"no-link": 404, "no-table": 404, "unknown-card": 404, "too-fast": 429, "internal": 500}


@frozen
class Asked:
    """`seen` is the mark of the screen that the browser has, and `asked` the question that a move answers."""

    seen: str = ""
    asked: int = -1
    choice: int = 0
    text: str = ""
    card: str = ""
    moment: Moment | None = None


def refusal(failure: Exception, request: Request, private: bool) -> Response:
    """With `private`, nothing is said that could name one of the designer's files."""
    told = diagnostics_of(failure)[0]
    message = f"{told.message}. {told.hint or ''}".strip()
    if private and (told.location.file or not isinstance(failure, InputError) or told.code == "unwritable-file"):
        message = "The game cannot be shown just now. Ask whoever sent you the link."
    status = _STATUS.get(told.code, 400)
    return PlainTextResponse(message, status) if request.method == "GET" else JSONResponse({"message": message}, status)


async def _done(table: Table, work: Callable[..., T], *arguments: object) -> T:
    """A browser that goes away does not call off what it has asked for."""
    return await asyncio.shield(asyncio.wrap_future(table.call(work, *arguments)))


def _short(text: str) -> str:
    if len(text) > _MOST_ASKED:
        raise error("limit", f"This is over the limit of {_MOST_ASKED} characters")
    return text


def _why(table: Table, screen: int, card: str) -> str:
    table.require_still()
    is_asked = table.seat_at(screen) == table.session.player and not table.session.over
    return table.session.inquiries().why(card) if is_asked else "It is not your move."


def _whole_log(table: Table, screen: int) -> str:
    table.require_still()
    return table.painter.logs.drawn(seat := table.seat_at(screen), table.since(seat))


class SeatRoutes:
    """`find` is asked at every request, and again after every wait, so a withdrawn link gets nothing more."""

    def __init__(self, find: Find, is_closing: Callable[[Request], bool], private: bool) -> None:
        self._find, self._is_closing, self._private = find, is_closing, private
        self._times: dict[tuple[str, int, str], deque[float]] = defaultdict(deque)

    def under(self, prefix: str) -> list[Route]:
        posts = {"move": self._move, "why": self._why, "log": self._log, "moment": self._moment}
        posts |= {"note": self._note, "name": self._name, "view": self._view}
        routes = [Route(prefix + name, self.guarded(handler), methods=["POST"]) for name, handler in posts.items()]
        return [*routes, Route(prefix + "face", self.guarded(self._face))]

    def guarded(
        self, handler: Callable[[Request, Table, int, Asked], Awaitable[Json | Response]]
    ) -> Callable[..., Any]:
        async def endpoint(request: Request) -> Response:
            try:
                table, screen = await run_in_threadpool(self._find, request)
                done = await handler(request, table, screen, await _asked(request))
                return done if isinstance(done, Response) else JSONResponse(done)
            except Exception as failure:
                return refusal(failure, request, self._private)

        return endpoint

    def _count(self, table: Table, screen: int, kind: str) -> None:
        (most, seconds), times = RATES[kind], self._times[table.record.id, screen, kind]
        while times and times[0] < monotonic() - seconds:
            times.popleft()
        if screen != HOST and len(times) >= most:
            raise error("too-fast", f"This is over the limit of {most} in {seconds} seconds", None, "Wait a little.")
        times.append(monotonic())

    async def _view(self, request: Request, table: Table, screen: int, asked: Asked) -> Json:
        """Answers once there is something new to see, or after a while with nothing."""
        loop, woken, has_waited = asyncio.get_running_loop(), asyncio.Event(), False
        with table.watched(lambda: loop.call_soon_threadsafe(woken.set)), suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT):
                while not (table.closed or self._is_closing(request)):
                    woken.clear()
                    drawn = table.screens.get(screen)
                    is_news = drawn and drawn.mark != asked.seen
                    if self._private and (is_news or has_waited):
                        self._find(request)
                    if drawn and is_news:
                        return {"mark": drawn.mark, "seat": drawn.seat, "asked": drawn.asked, "parts": drawn.parts}
                    has_waited = await woken.wait()
        return {}

    async def _move(self, request: Request, table: Table, screen: int, asked: Asked) -> Json:
        self._count(table, screen, "ask")
        return {"taken": await _done(table, table.move, screen, asked.asked, asked.choice, _short(asked.text))}

    async def _why(self, request: Request, table: Table, screen: int, asked: Asked) -> Json:
        self._count(table, screen, "ask")
        return {"said": await _done(table, _why, table, screen, _short(asked.text))}

    async def _log(self, request: Request, table: Table, screen: int, asked: Asked) -> Json:
        self._count(table, screen, "ask")
        return {"parts": {"log": await _done(table, _whole_log, table, screen)}}

    async def _moment(self, request: Request, table: Table, screen: int, asked: Asked) -> Json:
        self._count(table, screen, "ask")
        if asked.moment is None:
            raise error("bad-value", "Choose a line of the log")
        return {"parts": (await _done(table, moments.look_back, table, screen, asked.moment)).parts}

    async def _note(self, request: Request, table: Table, screen: int, asked: Asked) -> Json:
        self._count(table, screen, "write")
        await _done(table, moments.pin_note, table, screen, asked.text, asked.card, asked.moment)
        return {"said": "Your note is pinned. The other seats do not see it."}

    async def _name(self, request: Request, table: Table, screen: int, asked: Asked) -> Json:
        self._count(table, screen, "write")
        await _done(table, moments.take_name, table, screen, asked.text)
        return {}

    async def _face(self, request: Request, table: Table, screen: int, asked: Asked) -> Response:
        self._count(table, screen, "picture")
        card, dpi = request.query_params.get("card", ""), LARGE if "large" in request.query_params else SMALL
        if card not in table.shown[screen]:
            raise error("unknown-card", "You have not seen such a card")
        data = await run_in_threadpool(table.cards.picture, card, dpi)
        return Response(data, headers={"Cache-Control": "private, max-age=3600"}, media_type="image/png")


async def _asked(request: Request) -> Asked:
    with suppress(BaseValidationError, ValueError, TypeError, OverflowError, RecursionError):
        if isinstance(sent := await request.json() if request.method == "POST" else {}, dict):
            return _CONVERTER.structure(sent, Asked)
    raise error("bad-value", "The table cannot use what was sent")
