"""Reads and writes a designer's files, and turns whatever goes wrong into a message about the file."""

import os
import re
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.sources.limits import MOST_BYTES
from cardlang.sources.text_encodings import decoded
from cardlang.sources.unsaved import unsaved_text

_DRAFT = re.compile(r"\..+\.([0-9]{1,9})\.part")
_LONGEST_WRITE = 24 * 3600  # seconds, after which a draft's number is some other process's
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?")


def in_order(paths: Iterable[Path]) -> list[Path]:
    """The same on every system. Windows would sort without letter case, and macOS may store an accent apart."""
    return sorted(paths, key=lambda path: [unicodedata.normalize("NFC", part) for part in path.parts])


def is_device(name: str) -> bool:
    """Whether Windows keeps this name for itself, so that no file or folder there can have it."""
    return _DEVICE.fullmatch(name) is not None


def require_portable(path: Path) -> None:
    if is_device(path.name):
        hint = "Choose another name."
        raise error("bad-value", f'On Windows, no file or folder can be called "{path.name}"', None, hint)


def resolved(path: Path) -> Path:
    """With its links followed. Links can go round in a circle, and a cell can hold what no file could be called."""
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return Path(os.path.abspath(path))  # noqa: PTH100


def within(path: Path, folder: Path) -> bool:
    """Follows links, since one inside the folder can point out of it."""
    try:
        return path.resolve().is_relative_to(folder.resolve())
    except (OSError, RuntimeError, ValueError):
        return False


def shown(path: Path) -> str:
    """A path as the designer would type it from here."""
    try:
        return str(resolved(path).relative_to(Path.cwd().resolve()))
    except ValueError:
        return str(path)


def read_bytes(path: Path) -> bytes:
    at = Location(shown(path))
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise error("missing-file", f'There is no file "{at.file}"', at) from None
    except OSError as failure:
        raise error("unreadable-file", f'"{at.file}" cannot be read: {failure.strerror}', at) from None
    if len(data) > MOST_BYTES:
        raise error("limit", f'"{path.name}" is over the limit of {MOST_BYTES // 1_000_000} MB', at)
    return data


def read_text(path: Path, problems: list[Diagnostic] | None = None) -> str:
    if (text := unsaved_text(path)) is not None:
        return text
    return decoded(read_bytes(path), shown(path), [] if problems is None else problems)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names the output in any failure, and also the working file, where the failure is on another disk."""
    try:
        yield
    except OSError as failure:
        at, other = Location(shown(path)), Path(os.fsdecode(failure.filename or path))
        apart = not (within(other, path.parent) or within(path, other))
        hint = f'The trouble is with "{other}".' if apart else None
        raise error("unwritable-file", f'"{at.file}" cannot be written: {failure.strerror}', at, hint) from None


class Drafts:
    """Files are written beside their places first, and all take those places at the end, or after a failure none."""

    def __init__(self, tidying: bool = True) -> None:
        self._tidying = tidying
        self._drafts: dict[Path, Path] = {}
        self._folders: set[Path] = set()
        self._made: list[Path] = []

    def write(self, path: Path, data: bytes = b"") -> Path:
        """Gives the draft, to which more can be added."""
        with writing(path):
            if path.parent not in self._folders:
                self._folders.add(path.parent)
                self._made += [folder for folder in reversed(path.parents) if not folder.exists()]
                path.parent.mkdir(parents=True, exist_ok=True)
                if self._tidying:
                    _clear_drafts(path.parent)
            draft = self._drafts[path] = path.parent / f".{path.name}.{os.getpid()}.part"
            draft.unlink(missing_ok=True)  # a link of this name would be written through
            draft.write_bytes(data)
        return draft

    def __enter__(self) -> "Drafts":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            for path, draft in () if failure else self._drafts.items():
                with writing(path):
                    draft.replace(path)
        finally:
            for draft in self._drafts.values():
                with suppress(OSError):
                    draft.unlink()
            for folder in reversed(self._made if failure else []):
                with suppress(OSError):
                    folder.rmdir()


def write_together(files: Mapping[Path, bytes]) -> None:
    with Drafts() as drafts:
        for path, data in files.items():
            drafts.write(path, data)


def _clear_drafts(folder: Path) -> None:
    """Removes what a process that was killed has left."""
    for path in folder.glob(".*.part"):
        if found := _DRAFT.fullmatch(path.name):
            from psutil import pid_exists

            with suppress(OSError):
                if not pid_exists(int(found[1])) or path.lstat().st_mtime < time.time() - _LONGEST_WRITE:
                    path.unlink()
