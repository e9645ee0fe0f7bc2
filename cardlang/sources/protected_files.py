"""The files that a game is made from, which no output may replace."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from attrs import frozen

from cardlang.diagnostics import Location, error
from cardlang.sources.block_files import ENDINGS
from cardlang.sources.editions import SUFFIX
from cardlang.sources.files import shown, within
from cardlang.sources.spreadsheets.lists import SUFFIXES

_READ_FROM_A_FOLDER = (*ENDINGS, *SUFFIXES, SUFFIX)
_NEVER_REPLACED = (*_READ_FROM_A_FOLDER, ".typ", ".ttf", ".otf", ".ttc", ".otc")


@frozen(slots=False)
class Originals:
    """`files` were read or are named. `games` are the folders whose files are read for their endings alone."""

    files: tuple[Path, ...] = ()
    games: tuple[Path, ...] = ()

    def includes(self, path: Path) -> bool:
        """By any name that the file has: through a link, or in another letter case."""
        return not self._identities.isdisjoint(_identities([path]))

    def spare(self, output: Path) -> Path:
        """The output's path, once it is known to harm nothing. Another game's files are as safe as this one's."""
        ending, at = output.suffix.lower(), Location(shown(output))
        hint = "Give the output another name, or another folder. Nothing has been changed."
        if self.includes(output) or (ending in _NEVER_REPLACED and os.path.isfile(output)):  # noqa: PTH113
            raise error("unwritable-file", f'This would replace "{at.file}", which is a source file', at, hint)
        if ending in _READ_FROM_A_FOLDER and any(within(output, game) for game in self.games):
            raise error("unwritable-file", f'"{at.file}" would be taken for a source file of the game', at, hint)
        return output

    @cached_property
    def _identities(self) -> set[object]:
        return _identities(self.files)


def _identities(paths: Iterable[Path]) -> set[object]:
    found: set[object] = set()
    for path in filter(os.path.isfile, paths):
        stat = path.stat()
        # Some network drives number no files.
        found.add((stat.st_dev, stat.st_ino) if stat.st_ino else os.path.normcase(path.resolve()))
    return found
