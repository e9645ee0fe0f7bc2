"""Keeps compiled games, and whatever else is slow to work out from one, in the user's cache."""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from platformdirs import user_cache_path

import cardlang_engine
from cardlang.diagnostics import InputError
from cardlang.sources.files import write_together
from cardlang.sources.games import OVERLAY, STANDARD, Sources

if TYPE_CHECKING:
    from cardlang.compile.design import Design

T = TypeVar("T")
_MOST_KEPT = 20  # of each kind
_MOST_FILES = 3_000


def _stamps(folder: str, passing_over: tuple[str, ...] = ()) -> Iterator[tuple[object, ...]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                yield entry.path, (stat := entry.stat()).st_size, stat.st_mtime_ns, stat.st_ctime_ns
            elif entry.name not in passing_over:
                yield (entry.path,)
                yield from _stamps(entry.path, passing_over) if entry.is_dir() else ()


@cache
def _code() -> str:
    packages = Path(__file__).parents[1], Path(cardlang_engine.__file__).parent
    stamps = (stamp for package in packages for stamp in _stamps(str(package), ("__pycache__", "bundled")))
    return ascii((sys.version, sorted(stamps)))


def files_beside(sources: Sources) -> object:
    """A key for the pictures, fonts and translations that a game could name. None if there are too many to look at."""
    layers = {block.layer for block in sources.blocks}
    overlays = (Path(layer.removeprefix(OVERLAY)).parent for layer in layers if layer.startswith(OVERLAY))
    bases = (folder for folder in map(Path, sources.inherited - {STANDARD}) if folder.is_dir())
    every = chain.from_iterable(_stamps(str(folder)) for folder in {sources.folder, *overlays, *bases})
    with suppress(OSError):
        stamps = sorted(islice(every, _MOST_FILES))
        return stamps if len(stamps) < _MOST_FILES else None
    return None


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
    return read, sorted(sources.inherited), sources.name, sources.lists, sources.list_settings


def kept_design(sources: Sources, players: int | None = None) -> Design:
    def compiled() -> Design:
        from cardlang.compile.design import compile_design

        design = compile_design(sources, players)
        if design.vocabulary is not None:
            design.vocabulary.sentences.clear()
        return design

    return kept("games", (players, as_read(sources)), compiled)
