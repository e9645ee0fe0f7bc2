"""Card lists kept as CSV: a header of keys, then one card to a row."""

import csv
import io

from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.sources.blocks import Block, Field
from cardlang.sources.passages import Passage

Row = tuple[int, list[str]]


def read_spreadsheet(text: str, file: str, problems: list[Diagnostic]) -> list[Block]:
    rows = _rows(text, file)
    if not rows:
        raise error("no-header", "This card list is empty: it has no header row", Location(file, 1))
    header = _header(rows[0], file)
    name_column = [key.casefold() for key in header].index("name")
    has_full_rows = any(sum(map(bool, cells)) > 1 for _, cells in rows[1:])
    cards = []
    for number, cells in rows[1:]:
        cells += [""] * (len(header) - len(cells))
        at = Location(file, number)
        stray = [cell for index, cell in enumerate(cells) if cell and not header[index:][:1] > [""]]
        if stray:
            hint = "Give its column a header. If it is the rest of a cell that has a comma, quote that cell."
            problems.append(Diagnostic("error", "no-header", f'"{stray[0]}" is under no header', at, hint))
        elif not cells[name_column]:
            problems.append(Diagnostic("error", "no-name", "This row has no card name", at))
        elif has_full_rows and sum(map(bool, cells)) == 1:
            message = f'"{cells[name_column]}" holds only a name, so it is skipped as a heading'
            problems.append(Diagnostic("warning", "skipped-row", message, at))
        else:
            values = [Passage.of(cell, file, number, column) for column, cell in enumerate(cells, 1)]
            fields = [
                Field(key, value, Passage.of(key, file, rows[0][0], value.cell).locate())
                for key, value in zip(header, values, strict=False)
                if value.text and value is not values[name_column]
            ]
            cards.append(Block("Card", values[name_column], tuple(fields)))
    return cards


def _rows(text: str, file: str) -> list[Row]:
    rows: list[Row] = []
    try:
        for number, cells in enumerate(csv.reader(io.StringIO(text, newline=""), strict=True), 1):
            rows.append((number, [cell.strip() for cell in cells]))
    except csv.Error:
        hint = 'A cell that opens with a quotation mark must close with one. Inside it, write "" for one.'
        raise error("bad-row", "This row cannot be read", Location(file, len(rows) + 1), hint) from None
    return [row for row in rows if any(row[1])]


def _header(row: Row, file: str) -> list[str]:
    number, header = row[0], [" ".join(cell.split()) for cell in row[1]]
    keys = [key.casefold() for key in header]
    if "name" not in keys:
        hint = 'The first row names the columns, with commas between them, as in "Name,Types,Text".'
        raise error("no-header", 'The header row has no "Name" column', Location(file, number), hint)
    for column, key in enumerate(keys, 1):
        if key and keys.index(key) + 1 < column:
            at = Location(file, number, column)
            raise error("repeated-key", f'The header has two columns called "{header[column - 1]}"', at)
    return header
