"""What every page stands on: the studio's state, routes to plain functions, and templates that escape all text."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, get_type_hints
from urllib.parse import quote, urlencode

from attrs import Factory, define
from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from cardlang.authoring.folders import EDITABLE, Conflict
from cardlang.authoring.history import Change
from cardlang.compile.design import option_key
from cardlang.compile.loading import Edition
from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.playtest.table_records import notes_in, records_of
from cardlang.review.figures import fraction, percent
from cardlang.spelling import count
from cardlang.studio.advice import advice
from cardlang.studio.jobs import Jobs, diagnostics_of
from cardlang.studio.memory import Recent, note_opened, recent_games
from cardlang.studio.opening import copies_of, folder_for
from cardlang.studio.table.sharing import Sharing
from cardlang.studio.table.tables import Tables
from cardlang.studio.workshop import Workshop

Handler = TypeVar("Handler", bound=Callable[..., Any])
Json = dict[str, Any]
GAME = "X-Studio-Game"
_CONVERTER = make_converter()


@define
class Studio:
    """New games are made in `home`. A studio that was started on one game is `fixed` to it."""

    home: Path
    edition: Edition
    opened: Workshop | None = None
    fixed: bool = False
    port: int = 0
    jobs: Jobs = Factory(Jobs)
    dropped: tuple[str, bytes] | None = None  # a spreadsheet whose columns are being confirmed
    queue: set[object] = Factory(set)  # a ticket for each call that waits for its turn
    tables: Tables = Factory(Tables)
    sharing: Sharing = Factory(lambda self: Sharing(self.tables, self.serves), takes_self=True)
    _lock: threading.Lock = Factory(threading.Lock)

    def serves(self, game: Path) -> bool:
        return not self.fixed or (self.opened is not None and self.opened.folder.game == game)

    def close(self) -> None:
        self.sharing.stop()
        self.tables.close()

    @contextmanager
    def turn(self) -> Iterator[None]:
        self.queue.add(ticket := object())
        with self._lock:
            self.queue.remove(ticket)
            yield

    def open(self, game: str) -> None:
        self.opened = Workshop(folder_for(game, self.home), self.edition)
        self.served_at(self.port)

    def served_at(self, port: int) -> None:
        self.port = port
        if port and self.opened and self.opened.folder.writable:
            note_opened(Recent(self.opened.key, str(self.opened.folder.game), port))

    @property
    def copies(self) -> list[Path]:
        """Of the bundled game that is being looked at."""
        return copies_of(self.opened.folder.game, self.home) if self.opened and not self.opened.folder.writable else []

    def take_up(self, key: str) -> None:
        """Opens the game of a page that has outlasted a restart, unless the designer has gone on to another."""
        for one in recent_games() if self.opened is None or not self.opened.folder.writable else ():
            if (one.key == key if key else one.port == self.port) and (
                not self.opened or Path(one.path) in self.copies
            ):
                return self.open(one.path)
        return None

    @property
    def workshop(self) -> Workshop:
        if self.opened is None:
            self.take_up("")
        if self.opened is None:
            raise error("no-game", "No game is open")
        return self.opened


def link(path: str, **query: object) -> str:
    given = {key: value for key, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


def _mending(studio: Studio, at: Location) -> str | None:
    name = studio.opened.folder.name_of(at.file) if studio.opened else None
    if name or not (studio.opened and studio.opened.folder.sheet_of(at.file)):
        return link("/edit", file=name, line=at.line) if name else None
    card = studio.opened.latest.card_at(at)
    return link("/edit", card=card) if card else None


def place_of(at: Location) -> str:
    """As a designer would say it."""
    name, unit = Path(at.file or "").name, "line" if (at.file or "").lower().endswith(EDITABLE) else "row"
    return ", ".join(filter(None, (name, at.tab, f"{unit} {at.line}" if at.line else "")))


def saved(change: Change | None, said: str = "Saved.") -> Json:
    """What a page is told of a change, with which it can offer to take it back."""
    return {"said": said, "change": change and change.number}


@cache
def _templates() -> Environment:
    loader = PackageLoader("cardlang.studio")
    made = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    made.globals |= {"link": link, "count": count, "notes_in": notes_in, "records_of": records_of}
    made.filters |= {"percent": percent, "fraction": fraction, "option_key": option_key}
    made.filters |= {"advice": advice, "place": place_of, "basename": lambda file: Path(file or "").name}
    return made


def html(studio: Studio, template: str, **values: object) -> str:
    shared = {"studio": studio, "workshop": studio.opened, "mending": partial(_mending, studio)}
    return _templates().get_template(f"{template}.html").render(shared | values)


def page(studio: Studio, template: str, status: int = 200, **values: object) -> Response:
    if studio.opened:
        studio.opened.look_at_pictures()
    loaded = studio.opened.current() if studio.opened else None
    # Going back must show the game as it is, and not the page as it was.
    return HTMLResponse(html(studio, template, loaded=loaded, **values), status, {"Cache-Control": "no-store"})


def download(data: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


def png(data: bytes) -> Response:
    """The address of a picture changes whenever the picture does."""
    return Response(data, headers={"Cache-Control": "private, max-age=3600"}, media_type="image/png")


class Routes(list[Route]):
    """A handler takes the studio, and a record `asked` of the query or the JSON sent, or the `upload` itself.

    Handlers take turns, since compiling is not made for threads. One that only draws or looks need not wait.
    """

    def get(self, path: str, waits: bool = True) -> Callable[[Handler], Handler]:
        return partial(self._add, "GET", path, waits)

    def post(self, path: str, waits: bool = True) -> Callable[[Handler], Handler]:
        return partial(self._add, "POST", path, waits)

    def _add(self, method: str, path: str, waits: bool, handler: Handler) -> Handler:
        takes = get_type_hints(handler)

        def respond(request: Request, body: bytes) -> Response:
            studio: Studio = request.app.state.studio
            with studio.turn() if waits else nullcontext():
                try:
                    done = handler(studio, **_arguments(takes, request, body))
                    return done if isinstance(done, Response) else JSONResponse(done)
                except Conflict as conflict:
                    message = f'"{conflict.file}" has changed on disk since you began.'
                    return JSONResponse({"message": message, "conflict": {conflict.file: conflict.version}}, 409)
                except Exception as failure:
                    return _refusal(studio, diagnostics_of(failure), request)

        async def endpoint(request: Request) -> Response:
            return await run_in_threadpool(respond, request, await request.body() if method == "POST" else b"")

        self.append(Route(path, endpoint, methods=[method]))
        return handler


def _arguments(takes: dict[str, Any], request: Request, body: bytes) -> Json:
    studio: Studio = request.app.state.studio
    if (meant := request.headers.get(GAME)) and meant != (studio.opened and studio.opened.key):
        studio.take_up(meant)
    if meant and meant != (studio.opened and studio.opened.key):
        raise error("wrong-game", "This page is of a game that is no longer open", None, "Open that game again.")
    arguments: Json = {"upload": body} if "upload" in takes else {}
    try:
        if "asked" in takes and (arguments or request.method != "POST"):
            arguments["asked"] = _CONVERTER.structure(dict(request.query_params), takes["asked"])
        elif "asked" in takes:
            arguments["asked"] = _CONVERTER.loads(body, takes["asked"])
    except (BaseValidationError, ValueError, TypeError, RecursionError):
        raise error("bad-value", "The studio cannot use what was asked for", None, "Check each value.") from None
    return arguments


def _refusal(studio: Studio, diagnostics: list[Diagnostic], request: Request) -> Response:
    status = 500 if any(one.code == "internal" for one in diagnostics) else 400
    if request.method == "GET" and GAME not in request.headers:
        return HTMLResponse(html(studio, "refusal", loaded=None, diagnostics=diagnostics), status)
    errors = [one for one in diagnostics if one.severity == "error"] or diagnostics
    told = [f"{_where(one)}{one.message}. {advice(one)}".strip() for one in errors[:3]]
    return JSONResponse({"message": "\n".join(told), "html": html(studio, "failure", diagnostics=errors)}, status)


def _where(one: Diagnostic) -> str:
    is_said = not one.line or one.code == "edit-in-spreadsheet"
    return "" if is_said else f"{place_of(one.location)}{f' ({one.card})' * bool(one.card)}: "
