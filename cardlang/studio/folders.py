"""The files of the opened game: which may be read and written, and writing that never overwrites unseen work."""

import codecs
import hashlib
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from cardlang.diagnostics import Location, error
from cardlang.sources.files import read_bytes, read_text, shown, within, write_together
from cardlang.sources.folders import BUNDLED
from cardlang.sources.spreadsheets.lists import SUFFIXES_IF_NAMED

EDITABLE = (".cards", ".rules", ".errata", ".rulings")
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


class Folder:
    """`game` is a game's folder or a card list. A list has only the files beside it that share its name."""

    def __init__(self, game: Path, writable: bool) -> None:
        self.game, self.writable = game.resolve(), writable
        self.path = self.game if self.game.is_dir() else self.game.parent
        self._writing = threading.Lock()

    @property
    def is_list(self) -> bool:
        return self.game != self.path

    @property
    def is_bundled(self) -> bool:
        return within(self.game, BUNDLED)

    def files(self) -> list[Path]:
        paths = [path for path in sorted(self.path.iterdir()) if self._belongs(path.name) and path.is_file()]
        return [path for path in paths if path.suffix.lower() in (*EDITABLE, *SUFFIXES_IF_NAMED)]

    def editable(self) -> list[str]:
        return [path.name for path in self.files() if path.suffix.lower() in EDITABLE and within(path, self.path)]

    def _belongs(self, name: str) -> bool:
        if name.startswith((".", "~$")):
            return False
        return not self.is_list or name in (self.game.name, self.usual(".rules"), self.usual(".errata"))

    def usual(self, suffix: str) -> str:
        """Where a first block of some kind goes."""
        return (self.game.stem if self.is_list else "game") + suffix

    def name_of(self, file: str | None) -> str | None:
        """The name of a file as a location gives it, if it is one that can be edited here."""
        path = Path(file or "")
        inside = path.suffix.lower() in EDITABLE and path.resolve().parent == self.path
        return path.name if inside and self._belongs(path.name) else None

    def locate(self, name: str) -> Path:
        path = self.path / name
        plain = name.isprintable() and not set(name) & set('/\\:*?"<>|') and len(name) < 200
        if not (plain and self._belongs(name) and path.suffix.lower() in EDITABLE and within(path, self.path)):
            hint = f"The studio edits only the game's own {', '.join(EDITABLE)} files."
            raise error("outside-folder", f'"{name}" is not a file of this game', None, hint)
        return path.resolve()

    def require_closed(self) -> None:
        """A link in the folder must not bring another folder's file in."""
        for path in self.files():
            if not within(path, self.path):
                message = f'"{path.name}" is a link to a file outside this game'
                raise error("outside-folder", message, Location(shown(path.parent)), "Copy the file itself in.")

    def read(self, name: str) -> Page:
        path = self.locate(name)
        if not path.exists():
            return Page()
        # The mark is taken first, so that a change in between is found as a conflict.
        version = hashlib.sha256(read_bytes(path)).hexdigest()
        return Page(read_text(path), version)

    def unchanged(self, name: str, version: str) -> Page:
        if (page := self.read(name)).version != version:
            raise Conflict(name, page.version)
        return page

    def require_writable(self) -> None:
        if not self.writable:
            raise error("unwritable-file", "A bundled game is not changed", None, "Make a copy of your own first.")

    def write(self, pages: Mapping[str, Page]) -> None:
        """Each page has its new text, and the version that it replaces."""
        self.require_writable()
        with self._writing:
            files, modes = {}, dict[Path, int]()
            for name, page in pages.items():
                self.unchanged(name, page.version)
                path = self.locate(name)
                old = read_bytes(path) if page.version else b""
                encoding = next((one for mark, one in _MARKED_ENCODINGS.items() if old.startswith(mark)), "utf-8")
                files[path] = page.text.encode(encoding, "replace")
                modes |= {path: path.stat().st_mode} if page.version else {}
            write_together(files)
            for path, mode in modes.items():
                with suppress(OSError):
                    path.chmod(mode)
