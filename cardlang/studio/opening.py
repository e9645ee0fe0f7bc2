"""Opens a game, or makes the designer a folder to open: a copy of a bundled game, or a home for a spreadsheet."""

import re
import shutil
from itertools import count
from pathlib import Path

from cardlang.diagnostics import Location, error
from cardlang.sources.folders import find_game
from cardlang.sources.spreadsheets.lists import SUFFIXES, SUFFIXES_IF_NAMED
from cardlang.studio.folders import Folder
from cardlang.studio.launchers import add_launcher
from cardlang.studio.web import Studio
from cardlang.studio.workshop import Workshop

LISTS = (".cards", *SUFFIXES)


def open_game(studio: Studio, game: str) -> None:
    """A bundled game that is asked for by its name is only to be looked at."""
    path = find_game(game, studio.home)
    writable = path == studio.home / game
    if path.is_dir() and not any(path.glob("*.rules")):
        raise error("no-game", "This folder does not hold a game", Location(game), "A game has a .rules file.")
    if path.is_file() and path.suffix.lower() not in (".cards", *SUFFIXES_IF_NAMED):
        raise error("unknown-file", f'"{path.name}" is not a game or a card list', Location(game))
    folder = Folder(_list_in(path) or path, writable)
    folder.require_closed()
    if path.is_dir() and writable and not folder.is_bundled:
        add_launcher(folder)
    studio.opened = Workshop(folder, studio.edition)


def _list_in(path: Path) -> Path | None:
    """A folder may hold only a card list, with its look in a .rules file of the same name."""
    rules = list(path.glob("*.rules"))
    if len(rules) != 1 or re.search(rb"(?im)^(\xef\xbb\xbf)?game\s*:", rules[0].read_bytes()):
        return None
    return next(
        (one for ending in (".cards", *SUFFIXES_IF_NAMED) if (one := rules[0].with_suffix(ending)).is_file()), None
    )


def unused(home: Path, name: str) -> Path:
    stem = "-".join(re.findall(r"\w+", name.casefold()))[:60] or "game"
    return next(path for n in count(1) if not (path := home / (stem + f"-{n}" * (n > 1))).exists())


def copy_game(studio: Studio, bundled: Path) -> None:
    copy = unused(studio.home, f"my {bundled.name}")
    shutil.copytree(bundled, copy, copy_function=shutil.copyfile)
    open_game(studio, str(copy))
