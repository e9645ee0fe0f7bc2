"""The files of a game that is being worked on: which of them may be read and written."""

import codecs
import hashlib
from functools import lru_cache
from pathlib import Path, PurePosixPath

from attrs import frozen

from cardlang.diagnostics import InputError, Location, error
from cardlang.press.assets import PICTURES
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.files import in_order, read_bytes, resolved, shown, within
from cardlang.sources.folders import BUNDLED
from cardlang.sources.list_folders import list_in
from cardlang.sources.spreadsheets.lists import SUFFIXES_IF_NAMED
from cardlang.sources.text_encodings import decoded

EDITABLE = (".cards", ".rules", ".errata", ".rulings")
FONTS = (".ttf", ".otf", ".ttc", ".otc")
_MARKED_ENCODINGS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


class Conflict(Exception):
    """A file is no longer the one that was being edited."""

    def __init__(self, file: str, version: str) -> None:
        self.file, self.version = file, version


@frozen
class Page:
    """A file's text, and a mark of exactly what it held. A file that is not there yet has neither."""

    text: str = ""
    version: str = ""


def mark_of(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


@lru_cache(maxsize=16)
def blocks_in(text: str, file: str) -> list[Block]:
    return read_blocks(text, file, [])


@lru_cache(maxsize=16)
def _page_of(data: bytes, file: str) -> Page:
    """The editor reads its file again on every key."""
    return Page(decoded(data, file, []), mark_of(data))


class Folder:
    """`game` is a folder or a card list. Of a card list, the `sheet`, there are only the files that share its name."""

    def __init__(self, game: Path, writable: bool) -> None:
        self.game, self.writable = game.resolve(), writable
        self.path = self.game if self.game.is_dir() else self.game.parent
        self.sheet = list_in(self.game) if self.game.is_dir() else self.game

    @property
    def is_bundled(self) -> bool:
        return within(self.game, BUNDLED)

    def files(self) -> list[Path]:
        paths = [
            path for path in in_order(self.path.iterdir()) if path.suffix.lower() in (*EDITABLE, *SUFFIXES_IF_NAMED)
        ]
        return [path for path in paths if self._belongs(path.name) and path.is_file()]

    def editable(self) -> list[str]:
        return [path.name for path in self.files() if path.suffix.lower() in EDITABLE and within(path, self.path)]

    def _belongs(self, name: str) -> bool:
        if name.startswith((".", "~$")):
            return False
        return self.sheet is None or name in (self.sheet.name, self.usual(".rules"), self.usual(".errata"))

    def usual(self, suffix: str) -> str:
        """Where a first block of some kind goes."""
        return (self.sheet.stem if self.sheet else "game") + suffix

    def name_of(self, file: str | None) -> str | None:
        """The name of a block file as a location gives it, if it is one that can be edited here."""
        path = Path(file or "")
        inside = path.suffix.lower() in EDITABLE and path.resolve().parent == self.path
        return path.name if inside and self._belongs(path.name) else None

    def sheet_of(self, file: str | None) -> str | None:
        """Likewise for a spreadsheet, which may be in a folder of its own."""
        path = resolved(Path(file or ""))
        if path.suffix.lower() not in SUFFIXES_IF_NAMED or not path.is_relative_to(self.path):
            return None
        name = path.relative_to(self.path).as_posix()
        return name if self._belongs(name) else None

    def locate(self, name: str) -> Path:
        """A block file."""
        if "/" in name or not self._belongs(name) or Path(name).suffix.lower() not in EDITABLE:
            raise _foreign(name)
        return self.place(name)

    def place(self, name: str) -> Path:
        """Any file that is ever written: a block file, a spreadsheet, a picture or a font."""
        path, parts = self.path / name, PurePosixPath(name).parts
        plain = name.isprintable() and not set(name) & set('\\:*?"<>|') and len(name) < 200
        known = path.suffix.lower() in (*EDITABLE, *SUFFIXES_IF_NAMED, *PICTURES, *FONTS)
        if not (plain and known and within(path, self.path)) or any(part.startswith((".", "/")) for part in parts):
            raise _foreign(name)
        return path.resolve()

    def require_closed(self) -> None:
        """A link in the folder must not bring another folder's file in."""
        for path in self.files():
            if not within(path, self.path):
                message = f'"{path.name}" is a link to a file outside this game'
                raise error("outside-folder", message, Location(shown(path.parent)), "Copy the file itself in.")

    def require_writable(self) -> None:
        if not self.writable:
            raise error("unwritable-file", "A bundled game is not changed", None, "Make a copy of your own first.")

    def data(self, name: str) -> bytes | None:
        return read_bytes(path) if (path := self.place(name)).exists() else None

    def read(self, name: str) -> Page:
        path = self.locate(name)
        return _page_of(read_bytes(path), shown(path)) if path.exists() else Page()

    def unchanged(self, name: str, version: str) -> Page:
        if (page := self.read(name)).version != version:
            raise Conflict(name, page.version)
        return page

    def blocks(self, name: str, page: Page | None = None) -> list[Block]:
        """As they stand in the file, before any erratum."""
        return blocks_in((page or self.read(name)).text, shown(self.path / name))

    def encoded(self, name: str, text: str) -> bytes:
        old = self.data(name) or b""
        return text.encode(next((one for m, one in _MARKED_ENCODINGS.items() if old.startswith(m)), "utf-8"), "replace")


def _foreign(name: str) -> InputError:
    hint = f"The studio edits only the game's own {', '.join(EDITABLE)} files, spreadsheets, pictures and fonts."
    return error("outside-folder", f'"{name}" is not a file of this game', None, hint)
