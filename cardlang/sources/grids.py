"""Reads the rows of a table in a block file, where "|" stands between the cells."""

import re

from attrs import evolve, frozen

from cardlang.sources.blocks import Block
from cardlang.sources.passages import Line, Passage

Row = tuple[Passage, ...]


@frozen
class Grid:
    block: Block
    header: Row
    rows: tuple[Row, ...]


def _cells(line: Line, file: str | None) -> list[Passage]:
    framed = line.whole[line.start] == "|" and line.whole.endswith("|")
    start, end = line.start + framed, len(line.whole) - framed
    cells = []
    for text in line.whole[start:end].split("|"):
        first = start + len(text) - len(text.lstrip())
        cells.append(Passage(file, (Line(line.whole[: max(first, start + len(text.rstrip()))], line.number, first),)))
        start += len(text) + 1
    return cells


def grid_of(block: Block) -> Grid:
    """A line with no "|" carries on the last cell of the row above it."""
    passage = block.need("Rows")
    rows: list[list[Passage]] = []
    for line in passage.lines:
        if "|" not in line.whole and rows:
            rows[-1][-1] = evolve(rows[-1][-1], lines=(*rows[-1][-1].lines, line), inline=True)
        elif not re.fullmatch(r"[-|: ]+", line.whole[line.start :]):  # a rule under the header is for the eye
            rows.append(_cells(line, passage.file))
    if len(rows) < 2 or len(rows[0]) < 2:
        hint = 'Write a header such as "D6 | Effect", and then one line for each row.'
        raise passage.error("bad-table", "A table needs a header, two columns and at least one row", hint)
    for row in rows[1:]:
        if len(row) != len(rows[0]):
            raise row[0].error("bad-table", f"This row has {len(row)} cells, and the header has {len(rows[0])}")
    return Grid(block, tuple(rows[0]), tuple(map(tuple, rows[1:])))
