"""Reads and writes a designer's files, and turns whatever goes wrong into a message about the file."""

import codecs
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cardlang.diagnostics import Location, error
from cardlang.sources.limits import MOST_BYTES

_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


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
        raise error("limit", f"This file is over the limit of {MOST_BYTES // 1_000_000} MB", at)
    return data


def unicode_form(data: bytes) -> str:
    for mark, encoding in _ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if abs(even - odd) > len(data[:400]) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        return data.decode(unicode_form(data))
    except UnicodeDecodeError as failure:
        at = Location(shown(path), data.count(b"\n", 0, failure.start) + 1)
        raise error("bad-encoding", "This file is not UTF-8 text", at, "Save it again as UTF-8.") from None


def write_together(files: Mapping[Path, bytes]) -> None:
    """Writes every file beside its place first, so that a failure leaves the earlier ones whole."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in files}
    try:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].unlink(missing_ok=True)  # a link of this name would be written through
            drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as failure:
        raise error(
            "unwritable-file", f'"{shown(path)}" cannot be written: {failure.strerror}', Location(shown(path))
        ) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
