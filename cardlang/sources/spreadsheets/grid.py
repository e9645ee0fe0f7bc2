"""A tab as its owner sees it, whatever file it came in: numbered rows of text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from attrs import Factory, define

from cardlang.diagnostics import InputError, Location, error
from cardlang.sources.limits import MOST_CELLS, MOST_UNPACKED_BYTES
from cardlang.sources.spreadsheets.type_styles import Runs

UNCALCULATED = "This formula has never been calculated"
_SAMPLE_ROWS = 500
_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
_ODD_SPACE = re.compile(r"[^\S\n]")


@define
class Row:
    """`cells` holds the filled cells by column. Rows and columns count from 1."""

    number: int
    cells: dict[int, str]
    width: int | None = None  # in a text file, how many cells the row has, filled or not
    doubts: dict[int, str] = Factory(dict)  # why a cell may not be what its owner typed
    merged: set[int] = Factory(set)  # the cells that carry on from the row above
    styles: dict[int, Runs] = Factory(dict)  # of the cells that are not all in plain type
    bare: dict[int, str] = Factory(dict)  # the value, where a cell's format shows it among words
    hidden: bool = False
    filtered: bool = False  # out of view only while a filter is on

    def put(self, column: int, runs: Runs) -> None:
        if text := "".join(part for part, _ in runs):
            self.cells[column] = text
            if any(style for _, style in runs):
                self.styles[column] = runs

    def runs(self, column: int) -> Runs:
        return self.styles.get(column) or [(self.cells.get(column, ""), 0)]


class Merge(NamedTuple):
    column: int
    top: int
    bottom: int


class Tab:
    """Past its `sample`, a tab is read only as far as it is needed, so that a limit is met early."""

    def __init__(
        self,
        file: str,
        name: str | None,
        rows: Iterable[Row],
        merges: Iterable[Merge] = (),
        hidden: bool = False,
        hidden_columns: Sequence[range] = (),
    ) -> None:
        self.file, self.name, self.hidden, self.hidden_columns = file, name, hidden, hidden_columns
        self._rest = _tidied(_unmerged(rows, merges), file)
        self.sample = list(islice(self._rest, _SAMPLE_ROWS))

    def rows(self) -> Iterator[Row]:
        return chain(self.sample, self._rest)

    def at(self, row: int | None = None, column: int | None = None) -> Location:
        return Location(self.file, row, column, tab=self.name)


def letters(column: int) -> str:
    """A column as a spreadsheet labels it."""
    before, last = divmod(column - 1, 26)
    return (letters(before) if before else "") + chr(ord("A") + last)


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{0,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def width(text: str) -> int:
    """In narrow letters, of which a Chinese, Japanese or Korean one is worth two, and an accent none."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if unicodedata.category(c) != "Mn")


def is_a_sentence(cell: str) -> bool:
    """Some scripts put no spaces between words."""
    return len(cell.split()) >= 4 or width(cell) - len(cell) >= 8 or "。" in cell


def quoted(cell: str) -> str:
    flat = " ".join(cell.split())
    return f'"{flat}"' if len(flat) <= 60 else f'"{flat[:57]}..."'


def too_much(file: str, limit: str) -> InputError:
    hint = "Copy the cards into a spreadsheet of their own."
    return error("limit", f"This spreadsheet is over the limit of {limit}", Location(file), hint)


def too_large(file: str) -> InputError:
    return too_much(file, f"{MOST_UNPACKED_BYTES // 1_000_000} MB once unpacked")


@define
class Extent:
    """How much a tab shows. A workbook can store one cell and show it a million times."""

    file: str
    cells: int = 0
    characters: int = 0

    def add(self, cells: Collection[str], times: int = 1) -> None:
        self.cells += len(cells) * times
        self.characters += sum(map(len, cells)) * times
        if self.characters > MOST_UNPACKED_BYTES:
            raise too_large(self.file)
        if self.cells > MOST_CELLS:
            raise too_much(self.file, f"{MOST_CELLS:,} filled cells in one tab")


def _unmerged(rows: Iterable[Row], merges: Iterable[Merge]) -> Iterator[Row]:
    """A cell that is merged downwards belongs to each of its rows. One merged across belongs to its first column."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.top].append(merge)
    running: dict[int, tuple[int, Runs]] = {}  # by column: the last row, and the text
    for row in rows:
        if running and row.cells:
            running = {column: held for column, held in running.items() if held[0] >= row.number}
            for column, (_, runs) in running.items():
                row.cells.pop(column, None)
                row.put(column, runs)
            row.merged.update(running)
        for merge in starting.pop(row.number, ()):
            running[merge.column] = merge.bottom, row.runs(merge.column)
        yield row


def _tidied(rows: Iterable[Row], file: str) -> Iterator[Row]:
    extent = Extent(file)
    for row in (row for row in rows if row.cells):
        extent.add(row.cells.values())
        row.cells = {column: text for column, cell in sorted(row.cells.items()) if (text := tidy(cell))}
        if row.cells:
            yield row


def tidy(cell: str) -> str:
    if not cell.isprintable():
        cell = _ODD_SPACE.sub(" ", UNSEEN.sub("", _BREAK.sub("\n", cell)))
    return unicodedata.normalize("NFC", cell).strip()
