"""The save file: versioned JSON that names every card and move, and that is replaced whole or not at all."""

import json
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from attrs import frozen
from cattrs import transform_error
from cattrs.preconf.json import make_converter

from cardlang.diagnostics import InputError, Location, error
from cardlang.playtest.history import Step
from cardlang.sources.files import read_text, shown, write_together
from cardlang_engine.snapshots import Snapshot

T = TypeVar("T")
VERSION = 1
HUMAN = "human"


@frozen
class Setup:
    """What was settled before play. `edition` is whatever the front end needs to load the same game again.

    A game for bots alone is game `number` of a simulation with this seed.
    """

    game: str
    title: str
    edition: dict[str, Any]
    seats: tuple[str, ...]
    simulated_table: bool
    seed: int
    number: int = 1


@frozen
class Save:
    """`steps` lead from `origin`, or else from the box, by way of `turn_start` to `now`."""

    setup: Setup
    origin: Snapshot | None
    turn_start: Snapshot | None
    now: Snapshot
    steps: tuple[Step, ...]


def _exactly(value: object, wanted: type) -> object:
    if type(value) is not wanted:
        raise TypeError(value)
    return value


def _words(value: object, _: object) -> str | tuple[str, ...]:
    return value if isinstance(value, str) else _converter.structure(value, tuple[str, ...])


_converter = make_converter(forbid_extra_keys=True)
for _kind in (str, int, bool):
    _converter.register_structure_hook(_kind, _exactly)
_converter.register_structure_hook_func(lambda wanted: wanted == str | tuple[str, ...], _words)
_line = lru_cache(maxsize=4096)(lambda step: json.dumps(step, ensure_ascii=False))


def plain(value: object) -> Any:
    return _converter.unstructure(value)


def rebuilt(data: object, kind: type[T], path: Path) -> T:
    try:
        return _converter.structure(data, kind)
    except Exception as fault:  # cattrs passes on whatever a wrong shape happens to raise
        where = transform_error(fault)[0].rpartition("@ $")[2].lstrip(".")
        raise _damaged(path, f'"{where}" is missing or wrong' if where else "it has the wrong parts") from None


def _damaged(path: Path, why: str, line: int | None = None) -> InputError:
    hint = "The file has been left as it is. Resume from a copy, or start a new game with another file."
    return error("damaged-save", f"This save is damaged: {why}", Location(shown(path), line), hint)


def read_save(path: Path) -> Save:
    try:
        data = json.loads(read_text(path))
    except json.JSONDecodeError as fault:
        raise _damaged(path, "it is cut short, or is not JSON", fault.lineno) from None
    except (RecursionError, ValueError):
        raise _damaged(path, "it is not JSON that can be read") from None
    version = data.pop("cardlang save", None) if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise _damaged(path, "it does not say that it is a cardlang save")
    if version > VERSION:
        message = f"This save is of version {version}, and this cardlang reads up to version {VERSION}"
        raise error("newer-version", message, Location(shown(path)), "Install a newer cardlang.")
    return rebuilt(data, Save, path)


def write_save(path: Path, save: Save) -> None:
    """One part to a line, then one step to a line, so that the file can be read and compared."""
    parts = {"cardlang save": VERSION, "setup": save.setup, "origin": save.origin}
    parts |= {"turn_start": save.turn_start, "now": save.now}
    head = "".join(f'"{key}": {json.dumps(plain(part), ensure_ascii=False)},\n' for key, part in parts.items())
    steps = ",\n".join(map(_line, save.steps))
    write_together({path: f'{{\n{head}"steps": [\n{steps}\n]}}\n'.encode(errors="backslashreplace")})


def unused(path: Path) -> Path:
    """The path itself, or the first like it that holds no file."""
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in names if not name.exists())


def keep_copy(path: Path) -> Path:
    copy = unused(path.with_stem(f"{path.stem}-old"))
    write_together({copy: path.read_bytes()})
    return copy
