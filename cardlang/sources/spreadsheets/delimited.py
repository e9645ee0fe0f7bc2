"""Lists saved as text: CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from cardlang.diagnostics import InputError, Location, error
from cardlang.sources.limits import MOST_BYTES, MOST_COLUMNS
from cardlang.sources.spreadsheets.grid import Row, Tab
from cardlang.sources.spreadsheets.roles import guess, is_familiar

_SEPARATORS = ",\t;|"


def read_delimited(text: str, file: str) -> Tab:
    if re.match(r"\s*<(!doctype|html|\?xml|table)\b", text, re.IGNORECASE):
        hint = "Open it in a spreadsheet program, and save it as XLSX or CSV."
        raise error("unknown-file", "This file is a web page or XML, and not a card list", Location(file), hint)
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    # Excel obeys this line and does not show it, so it is not a row.
    if stated := re.match(r'"?sep=([^\w"\r\n])"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE):
        return Tab(file, None, _rows(text[stated.end() :], stated[1], file))
    fits = {separator: _fit(text[:100_000], separator) for separator in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    opening = guess(re.split(r"[\r\n]", text[:100].lstrip())[0])
    if not fits[separator][0] and opening and opening.role in ("Name", "Text"):
        separator = "\t"  # in a list of one column, a comma is part of the cell
    return Tab(file, None, _rows(text, separator, file))


def _fit(text: str, separator: str) -> tuple[int, float]:
    """The right separator sets the most familiar headers apart, or failing that divides the most rows."""
    rows: list[Row] = []
    with suppress(InputError):
        rows.extend(islice(_rows(text, separator, ""), 50))
    familiar = max((sum(map(is_familiar, row.cells.values())) for row in rows if row.width != 1), default=0)
    divided = sum(row.width != 1 for row in rows) / max(len(rows), 1)
    return familiar, divided if divided > 0.5 else 0


def _rows(text: str, separator: str, file: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while (start := lines.tell()) < len(text):
        number += 1
        try:
            cells = next(reader)
        except csv.Error:
            lines.seek(start)
            cells = _typed_by_hand(lines.readline().rstrip("\r\n"), separator, Location(file, number))
        if len(cells) > MOST_COLUMNS:
            raise error("limit", f"This row is over the limit of {MOST_COLUMNS:,} columns", Location(file, number))
        if any(cells):
            yield Row(number, {column: cell for column, cell in enumerate(cells, 1) if cell}, len(cells))


def _typed_by_hand(line: str, separator: str, at: Location) -> list[str]:
    """Quotation marks that do not enclose a whole cell are part of it, as long as they come in pairs."""
    mark = re.escape(separator)
    found = re.findall(rf' *"((?:[^"]|"")*)" *{mark}|([^{mark}]*){mark}', line + separator)
    if any(bare.count('"') % 2 and bare.lstrip().startswith('"') for _, bare in found):
        hint = 'A cell that opens with a quotation mark must close with one. Inside it, write "" for one.'
        raise error("bad-row", "This row has a quotation mark that is never closed", at, hint)
    return [bare or enclosed.replace('""', '"') for enclosed, bare in found]
