"""Lets a game be read as it stands in a text editor, whose buffers take the place of the files on disk."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_buffers: ContextVar[Mapping[Path, str] | None] = ContextVar("buffers", default=None)


@contextmanager
def reading_from(buffers: Mapping[Path, str]) -> Iterator[None]:
    """Each path has its links followed. Its file need not exist yet."""
    token = _buffers.set(buffers)
    try:
        yield
    finally:
        _buffers.reset(token)


def unsaved_text(path: Path) -> str | None:
    buffers = _buffers.get()
    return buffers.get(Path(os.path.realpath(path))) if buffers else None


def unsaved_files(folder: Path) -> list[Path]:
    return [folder / path.name for path in _buffers.get() or () if path.parent == folder.resolve()]
