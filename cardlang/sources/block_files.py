"""Reads the .rules, .cards, .errata and .rulings files, and checks that each block is in the right kind."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from cardlang.diagnostics import Diagnostic, Location, error, reporting
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.extents import count_blocks
from cardlang.sources.files import read_text, shown
from cardlang.sources.spreadsheets.lists import SUFFIXES, Lists

ENDINGS = (".rules", ".cards", ".errata", ".rulings")
_OWN_FILES = {"Erratum": ".errata", "Ruling": ".rulings"}


def kinds_for(ending: str, kinds: Iterable[str]) -> list[str]:
    """Those that belong in a file with this ending."""
    own = [kind for kind, home in _OWN_FILES.items() if home == ending.lower()]
    return own or [kind for kind in kinds if kind not in _OWN_FILES]


def read_file(path: Path, lists: Lists, given: bool = False) -> list[Block]:
    return read_together([path], lists, given).get(path, [])


def read_together(paths: Sequence[Path], lists: Lists, given: bool = False) -> dict[Path, list[Block]]:
    """The blocks of each file, once all of them together are known to be within the limits."""
    texts, counts = {}, Counter[str]()
    for path in paths:
        with reporting(lists.problems):
            texts[path] = _text(path, lists.problems, given)
        count_blocks(texts.get(path, ""), shown(path), counts)
    return {path: _blocks(path, text, lists) for path, text in texts.items()}


def _text(path: Path, problems: list[Diagnostic], given: bool) -> str:
    at = Location(shown(path))
    if path.suffix.lower() not in ENDINGS and path.exists():
        hint = f"The files of a game end in {', '.join((*ENDINGS, *SUFFIXES))}."
        raise error("unknown-file", f'"{path.name}" is not a kind of file that a game has', at, hint)
    text = read_text(path, problems)
    if given and not text.strip():
        problems.append(Diagnostic("warning", "empty-file", f'"{path.name}" is empty', at))
    return text


def _blocks(path: Path, text: str, lists: Lists) -> list[Block]:
    """Those that describe a spreadsheet go to `lists`."""
    suffix, blocks = path.suffix.lower(), read_blocks(text, shown(path), lists.problems)
    for block in blocks:
        home = _OWN_FILES.get(block.kind)
        if home != suffix and (home or suffix in _OWN_FILES.values()):
            wanted = next((kind for kind, own in _OWN_FILES.items() if own == suffix), None)
            hint = f'Every block here starts with "{wanted}:".' if wanted else f"Move it to a {home} file."
            message = f'"{block.kind}:" does not belong in a {suffix} file'
            lists.problems.append(Diagnostic("error", "misplaced-block", message, block.title.locate(), hint))
    return lists.take_mappings(blocks)
