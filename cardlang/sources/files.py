"""Reads and writes a designer's files, and turns whatever goes wrong into a message about the file."""

import os
import re
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cardlang.diagnostics import Diagnostic, Location, Severity, error
from cardlang.sources.limits import MOST_BYTES
from cardlang.sources.unsaved import unsaved_text

# What editors and spreadsheet programs save. Among every encoding there is, a short text fits too many.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_OLDER = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
_MOST_EXAMPLES = 6
_LONGEST_WORD = 40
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


def encoding_of(data: bytes, file: str) -> str:
    import chardet

    encoding = chardet.detect(
        data, max_bytes=MOST_BYTES, include_encodings=(*_UNICODE, *_OLDER), compat_names=False, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        hint = 'Save it again as UTF-8. In a spreadsheet program that is "CSV UTF-8".'
        raise error("bad-encoding", "This file cannot be read as text", Location(file), hint)
    return encoding


def decoded(data: bytes, file: str, problems: list[Diagnostic]) -> str:
    encoding = encoding_of(data, file)
    text = data.decode(encoding, "replace")
    if encoding not in _UNICODE and (first := re.search(r"[^\x00-\x7f]", text)):
        severity: Severity = "note" if encoding == "cp1252" else "warning"
        message = f"This file is not UTF-8, so it is read as {_OLDER.get(encoding, encoding)}"
        words = ", ".join(f'"{word}"' for word in _unusual_words(text))
        hint = f'If you did not type {words}, save it again as UTF-8, or from a spreadsheet as "CSV UTF-8".'
        at = Location(file, text.count("\n", 0, first.start()) + 1)
        problems.append(Diagnostic(severity, "guessed-encoding", message, at, hint))
    return text


def _unusual_words(text: str) -> list[str]:
    """A word for each character that is not ASCII, since a wrong encoding can still get most of them right."""
    words: list[str] = []
    for at in sorted(text.find(one) for one in set(text) if not one.isascii()):
        if len(words) < _MOST_EXAMPLES and text[at] not in "".join(words):
            before, after = text[max(at - _LONGEST_WORD, 0) : at], text[at + 1 : at + _LONGEST_WORD]
            start = re.split(r"\W", before)[-1]
            word = start * (start not in words) + text[at] + re.split(r"\W", after)[0]
            words.append(word)
    return words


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
