"""A folder that holds no game, but one card list, with its look and its errata in files of the same name."""

import re
from pathlib import Path

from cardlang.sources.files import read_text
from cardlang.sources.folders import files_in, own_file
from cardlang.sources.spreadsheets.lists import SUFFIXES_IF_NAMED
from cardlang.sources.unsaved import unsaved_text


def list_in(folder: Path) -> Path | None:
    rules = [path for path in files_in(folder) if path.suffix.lower() == ".rules"] if folder.is_dir() else []
    lists = [one.with_suffix(ending) for one in rules[:1] for ending in (".cards", *SUFFIXES_IF_NAMED)]
    sheet = next((path for path in lists if path.is_file()), None)
    if len(rules) != 1 or sheet is None or not _is_only_a_look(read_text(own_file(rules[0], folder))):
        return None
    return own_file(sheet, folder)


def list_of(file: Path) -> Path | None:
    """The card list that a block file is or goes with, unless its folder holds a game."""
    files = files_in(file.parent)
    if not all(
        _is_only_a_look(read_text(own_file(one, file.parent))) for one in files if one.suffix.lower() == ".rules"
    ):
        return None
    return next((path for path in map(file.with_suffix, (".cards", *SUFFIXES_IF_NAMED)) if path in files), None)


def _is_only_a_look(text: str) -> bool:
    """Rules that have lost their "Game:" block are a game with a mistake."""
    return not re.search(r"(?im)^\ufeff?(game|phase|rule|deck|type|stat)\s*:|^\s+language\s*:", text)


def beside(sheet: Path, with_errata: bool = True) -> list[Path]:
    """The files to lay over the list."""
    paths = (sheet.with_suffix(ending) for ending in (".rules", *[".errata"] * with_errata))
    return [own_file(path, sheet.parent) for path in paths if path.exists() or unsaved_text(path) is not None]
