"""The save file: versioned JSON that names every card and move, and that is replaced whole or not at all.

Its keys are the fields of the classes below and of `Snapshot`. Later releases must go on reading every version that has
been written, so a field keeps its name, and a new one has a default.
"""

import json
import os
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from pathlib import Path
from tempfile import gettempdir

from attrs import evolve, frozen
from cattrs import transform_error
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.preconf.json import make_converter
from platformdirs import user_data_path

from cardlang.compile.loading import Edition
from cardlang.diagnostics import InputError, Location, error
from cardlang.playtest.history import Step
from cardlang.sources.files import read_text, shown, write_together
from cardlang.sources.folders import BUNDLED
from cardlang_engine.snapshots import Snapshot

VERSION = 1
HUMAN = "human"


@frozen
class Setup:
    """What was settled before play. `game` is a bundled game's name, or a folder's whole path.

    A game for bots alone is game `number` of a simulation with this seed.
    """

    game: str
    title: str
    edition: Edition
    seats: tuple[str, ...]
    simulated_table: bool
    seed: int
    number: int = 1


@frozen
class Save:
    """`steps` lead from `origin`, or else from the box, by way of `turn_start` to `now`.

    Since the last of them, people have `passed` so many choices that had only one answer.
    """

    setup: Setup
    origin: Snapshot | None
    turn_start: Snapshot | None
    now: Snapshot
    steps: tuple[Step, ...]
    passed: int = 0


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
_converter.register_unstructure_hook(Path, Path.as_posix)
# Leave to download is for the person to give each time, and not for a file.
_NEVER_KEPT = override(omit=True)
_converter.register_structure_hook(Edition, make_dict_structure_fn(Edition, _converter, fetch=_NEVER_KEPT))
_converter.register_unstructure_hook(Edition, make_dict_unstructure_fn(Edition, _converter, fetch=_NEVER_KEPT))
_line = lru_cache(maxsize=4096)(lambda step: json.dumps(step, ensure_ascii=False))


def game_at(folder: Path) -> str:
    """What a setup calls the game in this folder."""
    return folder.name if folder.parent == BUNDLED.resolve() else str(folder)


def kept_path(overlay: Path) -> Path:
    """The file itself, or the copy of a link."""
    from cardlang.sources.spreadsheets.google import copy_of, is_link

    return (copy_of(str(overlay)) if is_link(str(overlay)) else overlay).resolve()


def _with_paths(setup: Setup, change: Callable[[Path], str]) -> Setup:
    """A bundled game's name has no stroke in it, and a path always has."""
    edition = evolve(setup.edition, overlays=tuple(Path(change(overlay)) for overlay in setup.edition.overlays))
    is_path = "/" in setup.game or os.sep in setup.game
    return evolve(setup, game=change(Path(setup.game)) if is_path else setup.game, edition=edition)


def _way(start: Path, end: Path) -> str:
    """Paths are kept from the save's own folder, so that a save and its game can be moved, or sent, together."""
    try:
        way = Path(os.path.relpath(end.resolve(), start.resolve())).as_posix()
    except ValueError:  # on another drive
        return end.resolve().as_posix()
    return way if "/" in way else f"./{way}"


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
    try:
        save = _converter.structure(data, Save)
        return evolve(save, setup=_with_paths(save.setup, lambda way: os.path.realpath(path.parent / way)))
    except Exception as fault:  # cattrs passes on whatever a wrong shape happens to raise
        where = transform_error(fault)[0].rpartition("@ $")[2].lstrip(".")
        raise _damaged(path, f'"{where}" is missing or wrong' if where else "it has the wrong parts") from None


def write_save(path: Path, save: Save) -> None:
    """One part to a line, then one step to a line, so that the file can be read and compared."""
    setup = _with_paths(save.setup, lambda end: _way(path.parent, end))
    parts: dict[str, object] = {"cardlang save": VERSION, "setup": setup, "origin": save.origin}
    parts |= {"turn_start": save.turn_start, "now": save.now} | ({"passed": save.passed} if save.passed else {})
    plain = {key: json.dumps(_converter.unstructure(part), ensure_ascii=False) for key, part in parts.items()}
    head = "".join(f'"{key}": {part},\n' for key, part in plain.items())
    steps = ",\n".join(map(_line, save.steps))
    write_together({path: f'{{\n{head}"steps": [\n{steps}\n]}}\n'.encode(errors="backslashreplace")})


def unused(path: Path) -> Path:
    """The path itself, or the first like it that holds no file."""
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def refuges(path: Path) -> Iterator[Path]:
    """Other places for a save, when its own cannot be written."""
    for folder in (user_data_path("cardlang") / "saves", Path(gettempdir())):
        yield unused(folder / path.name)


def keep_copy(path: Path) -> Path:
    copy = unused(path.with_stem(f"{path.stem}-old"))
    write_together({copy: path.read_bytes()})
    return copy
