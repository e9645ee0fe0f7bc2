"""The start page: open a folder, copy a bundled game, or begin from a spreadsheet."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from attrs import frozen
from starlette.responses import Response

from cardlang.diagnostics import Diagnostic, error
from cardlang.review.understanding import understanding
from cardlang.sources.files import write_together
from cardlang.sources.folders import BUNDLED, games_in
from cardlang.sources.games import load_sources
from cardlang.sources.spreadsheets.column_choices import Column, guessed_columns, mapping_block, settled
from cardlang.sources.spreadsheets.lists import SUFFIXES_IF_NAMED
from cardlang.sources.spreadsheets.roles import ROLES
from cardlang.starting.games import start_game
from cardlang.studio.memory import recent_games
from cardlang.studio.opening import LISTS, copy_of, unused
from cardlang.studio.web import Json, Routes, Studio, html, page

routes = Routes()
_MOST_LISTED, _MOST_RECENT = 300, 6


@frozen
class Named:
    name: str = ""


@frozen
class Confirmed:
    title: str
    columns: tuple[Column, ...]
    like: Literal["", "duel", "market"] = ""


def _require_free(studio: Studio) -> None:
    if studio.fixed:
        hint = 'For another, start it again with "cardlang studio" alone.'
        raise error("outside-folder", "This studio was started for one game", None, hint)


@routes.get("/start")
def start(studio: Studio) -> Response:
    _require_free(studio)
    games = {folder.name: load_sources(folder).header for folder in games_in(BUNDLED)}
    recent = [Path(one.path) for one in recent_games()[:_MOST_RECENT]]
    return page(studio, "start", games=games, recent=recent, endings=",".join(SUFFIXES_IF_NAMED))


@routes.post("/start/browse")
def browse(studio: Studio, asked: Named) -> Json:
    _require_free(studio)
    here = (studio.home / Path(asked.name).expanduser()).resolve()
    inside = sorted(path for path in here.iterdir() if not path.name.startswith((".", "~$")))
    kinds = {path: "game" if any(path.glob("*.rules")) else "folder" for path in inside if path.is_dir()}
    kinds |= {path: "list" for path in inside if path.suffix.lower() in LISTS and path not in kinds}
    return {"path": str(here), "html": html(studio, "browser", here=here, kinds=list(kinds.items())[:_MOST_LISTED])}


@routes.post("/start/open")
def open_folder(studio: Studio, asked: Named) -> Json:
    if Path(asked.name) not in studio.copies:
        _require_free(studio)
    studio.open(str(Path(asked.name).expanduser()))
    return {}


@routes.post("/start/copy")
def copy(studio: Studio, asked: Named) -> Json:
    """With no name, it copies the bundled game that is being looked at."""
    bundled = {folder.name: folder for folder in games_in(BUNDLED)}
    if asked.name or studio.workshop.folder.writable:
        _require_free(studio)
    if (name := asked.name or studio.workshop.folder.game.name) not in bundled:
        raise error("missing-file", f'There is no bundled game called "{name}"')
    earlier = studio.opened
    copied = copy_of(bundled[name], studio.home)
    if earlier and not asked.name:
        studio.tables.move(earlier.folder.game, copied.resolve())
    studio.open(str(copied))
    return {"game": studio.workshop.key, "folder": str(studio.workshop.folder.path)}


@routes.post("/start/drop")
def drop(studio: Studio, asked: Named, upload: bytes) -> Json:
    _require_free(studio)
    given = Path(asked.name)
    if given.suffix.lower() not in SUFFIXES_IF_NAMED:
        hint = f"A spreadsheet ends in {', '.join(SUFFIXES_IF_NAMED)}."
        raise error("unknown-file", f'"{given.name}" is not a spreadsheet', None, hint)
    problems: list[Diagnostic] = []
    columns = guessed_columns(upload, given.name, problems)
    studio.dropped = (f"cards{given.suffix.lower()}", upload)
    title = " ".join(re.findall(r"[^\W_]+", given.stem))
    return {"html": html(studio, "columns", title=title, columns=columns, roles=ROLES, diagnostics=problems)}


@routes.post("/start/confirm")
def confirm(studio: Studio, asked: Confirmed) -> Json:
    _require_free(studio)
    if studio.dropped is None:
        raise error("missing-file", "There is no spreadsheet to start from", None, "Drop it again.")
    (name, data), folder = studio.dropped, unused(studio.home, asked.title)
    sheet, said = folder / f"{folder.name}{Path(name).suffix}", []
    roles = settled(asked.columns, guessed_columns(data, name, []))
    if asked.like:
        with TemporaryDirectory(prefix="cardlang-") as scratch:
            write_together({(dropped := Path(scratch, name)): data})
            chosen = [(role, header) for role, headers in roles.items() for header in headers]
            started = start_game(folder, None, dropped, asked.like, chosen, asked.title)
            said = understanding(started.design).summary()[:1]
            said += [f"{one.message}." for one in started.diagnostics if one.code == "missing-stat"]
    else:
        mapping = mapping_block(sheet.name, {"Game": [" ".join(asked.title.split()) or folder.name]} | roles)
        write_together({sheet: data, sheet.with_suffix(".rules"): mapping.encode()})
    studio.open(str(folder))
    studio.dropped = None
    return {"said": " ".join([f"Your game is in {folder}.", *said]), "game": studio.workshop.key}


@routes.post("/start/new")
def new(studio: Studio, asked: Named) -> Json:
    _require_free(studio)
    start_game(folder := unused(studio.home, asked.name), title=asked.name)
    studio.open(str(folder))
    return {"said": f"Your game is in {folder}."}
