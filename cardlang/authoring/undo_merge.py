"""Takes one change out of a file that has been changed again since, as long as that was somewhere else in it."""

from difflib import SequenceMatcher

from cardlang.sources.spreadsheets.archives import unpacking
from cardlang.sources.spreadsheets.formats import read_tabs
from cardlang.sources.spreadsheets.writing.books import Cell, Content
from cardlang.sources.spreadsheets.writing.formulas import dependents
from cardlang.sources.spreadsheets.writing.opening import open_book
from cardlang.sources.spreadsheets.writing.results import refreshed
from cardlang.sources.spreadsheets.writing.values import content


def without_change(before: bytes, after: bytes, now: bytes, file: str) -> bytes | None:
    """None if the two changes meet."""
    if all(data.startswith(b"PK\x03\x04") for data in (before, after, now)):
        with unpacking(file):
            return _by_cell(before, after, now, file)
    return _by_line(*(data.splitlines(keepends=True) for data in (before, after, now)))


def _by_line(before: list[bytes], after: list[bytes], now: list[bytes]) -> bytes | None:
    undoing, later = (
        [
            (start, end, other[first:last])
            for how, start, end, first, last in SequenceMatcher(None, after, other).get_opcodes()
            if how != "equal"
        ]
        for other in (before, now)
    )
    if any(start < stop and begin < end for start, end, _ in undoing for begin, stop, _ in later):
        return None
    merged = list(after)
    for start, end, lines in sorted([*undoing, *later], key=lambda hunk: hunk[:2], reverse=True):
        merged[start:end] = lines
    return b"".join(merged)


def _cells(data: bytes, file: str) -> dict[Cell, str]:
    rows = ((tab, row) for tab in read_tabs(data, file, []) for row in tab.rows())
    return {Cell(tab.name, row.number, column): text for tab, row in rows for column, text in row.cells.items()}


def _by_cell(before: bytes, after: bytes, now: bytes, file: str) -> bytes | None:
    """A row that has been changed again or has moved, or that has lost a formula, is not taken back alone."""
    was, became, has = (_cells(data, file) for data in (before, after, now))
    earlier, book = (open_book(data, file, ()) for data in (before, now))
    formulas = {one.cell: one for one in book.formulas()}
    changed = {cell for cell in was.keys() | became.keys() if was.get(cell) != became.get(cell)} - formulas.keys()
    rows, typed = {cell[:2] for cell in changed}, (has.keys() | became.keys()) - formulas.keys()
    if any(has.get(cell) != became.get(cell) for cell in typed if cell[:2] in rows):
        return None
    if not changed or any(one.cell in changed for one in earlier.formulas()):
        return None
    values, stale = book.values(), dependents(formulas.values(), changed, {})
    for cell in changed:
        text = was.get(cell, "")
        book.write(cell, content(text, text) if earlier.is_number(cell) else Content(text))
    if not all(is_fresh for _, is_fresh in refreshed(book, values, formulas, stale)):
        return None
    written = _cells(merged := book.data(), file)
    return merged if all(written.get(cell) == was.get(cell) for cell in changed) else None
