"""Finds the files in a game's folder that look meant for the game, and yet are not read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cardlang.diagnostics import Diagnostic, Location
from cardlang.sources.files import in_order, shown, within
from cardlang.spelling import closest


def strays(folder: Path, files: Sequence[Path], endings: Sequence[str]) -> Iterator[Diagnostic]:
    """`files` is what the folder holds, and `endings` are those of block files."""
    for path in files:
        suffix, inner = path.suffix.lower(), Path(path.stem).suffix.lower()
        if path.is_dir():
            yield from _in_subfolder(path, folder, endings) if within(path, folder) else ()
        elif inner in endings and suffix == ".txt":
            yield _unread(path, f'Rename it "{path.stem}". Some editors add ".txt" when they save.')
        elif suffix not in endings and (meant := {".erratum": [".errata"]}.get(suffix) or closest(suffix, endings, 1)):
            yield _unread(path, f'If it is part of the game, rename it "{path.stem}{meant[0]}".')


def _in_subfolder(inner: Path, folder: Path, endings: Sequence[str]) -> Iterator[Diagnostic]:
    """A folder with rules of its own may be another game, and one that starts with "_" is set aside on purpose."""
    found = [path for path in in_order(inner.glob("*")) if path.suffix.lower() in endings]
    found = [path for path in found if within(path, folder) and path.is_file()]
    if not inner.name.startswith("_") and not any(map(_heads_a_game, found)):
        hint = f'Move it up into "{folder.resolve().name}". To keep it apart, rename its folder "_{inner.name}".'
        yield from (_unread(path, hint) for path in found)


def _heads_a_game(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return path.suffix.lower() == ".rules" and b"game:" in file.read(10_000).lower()
    except OSError:
        return False


def _unread(path: Path, hint: str) -> Diagnostic:
    return Diagnostic("warning", "unread-file", f'"{path.name}" is not read', Location(shown(path)), hint)
