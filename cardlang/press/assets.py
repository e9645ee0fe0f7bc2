"""Finds the pictures, fonts and templates that a designer names, and never outside their folder."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path, PureWindowsPath

from attrs import frozen

from cardlang.diagnostics import InputError
from cardlang.sources.files import within
from cardlang.sources.passages import Passage
from cardlang.spelling import did_you_mean

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".svg")


@frozen
class Asset:
    """A name as the designer wrote it, and the folder in which it is looked for."""

    passage: Passage
    folder: Path

    @property
    def name(self) -> str:
        return self.passage.text.strip()

    @property
    def is_picture(self) -> bool:
        return self.name.casefold().endswith(PICTURES)

    def find(self, what: str, usual_folder: str, most_bytes: int) -> Path:
        """The file, either in the folder or in the `usual_folder` inside it."""
        name = self.name.replace("\\", "/")
        if "://" in name:
            advice = "Nothing is fetched. Save it into the folder that holds the cards, and give its name."
            raise self.passage.error("outside-folder", f'The {what} "{self.name}" is on the web', advice)
        if PureWindowsPath(name).anchor:
            raise self._outside(what)
        places = (self.folder / name, self.folder / usual_folder / name)
        for path in chain(places, self._nearly(places)):
            if not within(path, self.folder):
                raise self._outside(what)
            if (size := _size_of(path)) is None:
                continue
            if size > most_bytes:
                message = f'The {what} "{self.name}" is over the limit of {most_bytes // 1_000_000} MB'
                raise self.passage.error("limit", message)
            return path.resolve()
        beside = [file for path in places for file in listing(path.parent, self.folder)]
        hint = did_you_mean(places[0].name, beside, f'Put it beside the cards, or in a folder "{usual_folder}" there.')
        code = "missing-art" if what == "picture" else "missing-file"
        raise self.passage.error(code, f'There is no {what} "{self.name}"', hint)

    def _nearly(self, places: Iterable[Path]) -> Iterator[Path]:
        """The one file that differs only by its letter case, as Windows allows, or by a picture's ending."""
        for path in places:
            wanted = {path.name.casefold() + ending for ending in ("", *PICTURES)}
            found = [name for name in listing(path.parent, self.folder) if name.casefold() in wanted]
            if len(found) == 1:
                yield path.parent / found[0]

    def _outside(self, what: str) -> InputError:
        hint = "Copy the file itself into the folder that holds the cards, and name it from there."
        return self.passage.error("outside-folder", f'The {what} "{self.name}" is outside the game\'s folder', hint)


def _size_of(path: Path) -> int | None:
    """None for all but an ordinary file. A cell can hold words that no file could be called."""
    try:
        return path.stat().st_size if path.is_file() else None
    except OSError:
        return None


def listing(directory: Path, folder: Path) -> tuple[str, ...]:
    try:
        return _names(directory.resolve(), directory.stat().st_mtime_ns) if within(directory, folder) else ()
    except OSError:
        return ()


@lru_cache(maxsize=16)
def _names(directory: Path, changed: int) -> tuple[str, ...]:
    """Every card of a long list may look in the same folder."""
    return tuple(sorted(file.name for file in directory.iterdir()))
