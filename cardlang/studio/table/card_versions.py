"""Which version of the cards a table plays with, and keeping it for as long as a game goes on with it."""

import hashlib
import pickle
from contextlib import suppress

from cardlang.compile.design import Design, compile_design
from cardlang.diagnostics import InputError
from cardlang.sources.files import write_together
from cardlang.sources.games import Sources
from cardlang.studio.memory import private_folder

_NOT_PLAYED = ("Ruling", "Question", "Layout", "Box", "Icon")
_MOST_KEPT = 200


def _wording(sources: Sources) -> dict[tuple[str, str, int], list[tuple[str, str]]]:
    found: dict[tuple[str, str, int], list[tuple[str, str]]] = {}
    for block in filter(None, (*sources.bases, sources.header, *sources.blocks)):
        if block.kind not in _NOT_PLAYED:
            key = next(key for n in range(len(found) + 1) if (key := (block.kind, block.name, n)) not in found)
            found[key] = [(field.key, field.value.text) for field in block.fields]
    return found


def version_of(design: Design) -> str:
    return hashlib.sha256(ascii(_wording(design.sources)).encode()).hexdigest()[:16]


def differences(old: Design, new: Design) -> list[str]:
    """The names of the cards and rules that have changed, come or gone."""
    before, after = _wording(old.sources), _wording(new.sources)
    return list(dict.fromkeys(key[1] for key in before | after if before.get(key) != after.get(key)))


def keep_version(design: Design) -> None:
    """It is a pickle, so it is never kept in a game's folder, which may come from someone else."""
    with suppress(OSError, InputError, pickle.PicklingError, RecursionError):
        folder = private_folder() / "versions"
        write_together({folder / version_of(design): pickle.dumps(design.sources)})
        for old in sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()


def kept_version(version: str, players: int | None) -> Design | None:
    """Nothing, if it was kept on another computer, or this cardlang cannot play it."""
    with suppress(Exception):
        if version.isalnum():
            design = compile_design(pickle.loads((private_folder() / "versions" / version).read_bytes()), players)
            design.require_sound()
            return design
    return None
