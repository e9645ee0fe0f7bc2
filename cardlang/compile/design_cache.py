"""Keeps compiled games, and whatever else is slow to work out from one, in the user's cache."""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from platformdirs import user_cache_path

import cardlang_engine
from cardlang.diagnostics import InputError
from cardlang.sources.files import write_together
from cardlang.sources.games import Sources

if TYPE_CHECKING:
    from cardlang.compile.design import Design

T = TypeVar("T")
_MOST_KEPT = 20  # of each kind


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".lark", ".txt")):
                yield entry.path, (stat := entry.stat()).st_size, stat.st_mtime_ns
            elif entry.is_dir() and entry.name not in ("__pycache__", "bundled"):
                yield from _stamps(entry.path)


@cache
def _code() -> str:
    packages = Path(__file__).parents[1], Path(cardlang_engine.__file__).parent
    return ascii((sys.version, sorted(stamp for package in packages for stamp in _stamps(str(package)))))


def kept(kind: str, key: object, make: Callable[[], T]) -> T:
    """The `key` spells out all that the result depends on, besides our own code.

    The cache only saves time, so one that is damaged or cannot be written is passed over.
    """
    path = user_cache_path("cardlang") / kind / hashlib.sha256((_code() + ascii(key)).encode()).hexdigest()
    with suppress(Exception):
        found: T = pickle.loads(path.read_bytes())
        return found
    found = make()
    with suppress(OSError, InputError, pickle.PicklingError, RecursionError):
        write_together({path: pickle.dumps(found)})
        for old in sorted(path.parent.iterdir(), key=lambda file: file.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()
    return found


def as_read(sources: Sources) -> object:
    """A key for a game: every block as it was read."""
    read = (sources.folder, sources.header, sources.bases, sources.blocks, sources.corrections, sources.problems)
    return read, sorted(sources.inherited)


def kept_design(sources: Sources, players: int | None = None) -> Design:
    def compiled() -> Design:
        from cardlang.compile.design import compile_design

        design = compile_design(sources, players)
        if design.vocabulary is not None:
            design.vocabulary.sentences.clear()
        return design

    return kept("games", (players, as_read(sources)), compiled)
