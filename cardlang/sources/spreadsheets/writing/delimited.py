"""Edits a CSV or TSV file, which keeps its encoding, separator, line endings and the quoting of every other cell."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from cardlang.diagnostics import Location, error
from cardlang.sources.spreadsheets.grid import Tab
from cardlang.sources.spreadsheets.writing.books import Cell, Content, Formula, Value
from cardlang.sources.text_encodings import encoding_of

_PREAMBLE = re.compile(r'\ufeff?(?:"?sep=([^\w"\r\n])"?[,;\t]*(?:\r\n|\r|\n))?', re.IGNORECASE)
_LIKE_A_FORMULA = re.compile(r"[=@]|[-+](?![0-9.,]*%?$)")
_SAMPLE_ROWS = 50


class DelimitedBook:
    """`tab` is the file as it has been read, which shows what its separator is."""

    def __init__(self, data: bytes, tab: Tab) -> None:
        self.file = tab.file
        self.encoding = "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else encoding_of(data, tab.file)
        self.encoding = "utf-8" if self.encoding == "ascii" else self.encoding
        text = data.decode(self.encoding)
        preamble = _PREAMBLE.match(text)
        assert preamble is not None
        self._preamble, body = preamble[0], text[preamble.end() :]
        self._separator = preamble[1] or max(",\t;|", key=lambda one: _agreement(body, one, tab))
        records = dict(enumerate(_records(body, self._separator), 1))
        self._rows = {number: cells for number, (cells, _) in records.items()}
        self._ends = {number: end for number, (_, end) in records.items()}
        self._added: dict[int, list[list[str]]] = defaultdict(list)
        self._quotes_all = all(cell.startswith('"') for cell in self._rows[tab.sample[0].number])

    def formulas(self) -> Iterator[Formula]:
        return iter(())

    def values(self) -> dict[Cell, Value]:
        return {}

    def is_number(self, cell: Cell) -> bool:
        return False

    def write(self, cell: Cell, content: Content) -> None:
        self._put(self._rows[cell.row], cell.column, content.text)

    def add_header(self, cell: Cell, header: str) -> None:
        width = len(self._rows[cell.row])
        for cells in (cells for cells in self._rows.values() if len(cells) == width and cells != [""]):
            cells += [""] * (cell.column - width)
        self.write(cell, Content(header))

    def add_row(self, tab: str | None, after: int, free: int, cells: Mapping[int, Content]) -> None:
        self._added[after].append(row := [""] * len(self._rows.get(after, ())))
        for column, content in cells.items():
            self._put(row, column, content.text)

    def remove_row(self, tab: str | None, row: int) -> None:
        del self._rows[row]

    def put_result(self, cell: Cell, result: Value) -> bool:
        return False

    def recalculate(self, cell: Cell) -> None:
        """A text file has no formulas."""

    def data(self) -> bytes:
        newline, text = self._ends[1] or "\n", [self._preamble]
        for number, end in self._ends.items():
            rows = [*([self._rows[number]] if number in self._rows else []), *self._added[number]]
            text.append(newline.join(map(self._separator.join, rows)) + end if rows else "")
        try:
            return "".join(text).encode(self.encoding)
        except UnicodeEncodeError as failure:
            message = f'The encoding of this file has no "{failure.object[failure.start]}"'
            hint = 'Nothing was written. Open it in your spreadsheet program, and save it as "CSV UTF-8".'
            raise error("bad-encoding", message, Location(self.file), hint) from None

    def _put(self, cells: list[str], column: int, text: str) -> None:
        cells += [""] * (column - len(cells))
        old = cells[column - 1]
        # A spreadsheet program would run such a cell. After a space it is text, and is read as it was typed.
        if _LIKE_A_FORMULA.match(text) and not (text[0] in "+-" and old.lstrip('"').startswith(text[0])):
            text = f" {text}"
        needs_quotes = re.search(rf'^ |["\t\r\n{re.escape(self._separator)}]', text)
        quoted = needs_quotes or self._quotes_all or (text and old.lstrip().startswith('"'))
        cells[column - 1] = '"' + text.replace('"', '""') + '"' if quoted else text


def _records(text: str, separator: str) -> Iterator[tuple[list[str], str]]:
    """The cells of each row just as they are written, and how its line ends."""
    mark = re.escape(separator)
    cell = re.compile(rf'( *"(?:[^"]|"")*+" *|[^{mark}\r\n]*)({mark}|\r\n|\r|\n|\Z)')
    cells: list[str] = []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != separator:
            yield cells, found[2]
            cells = []
            if found.end() == len(text):
                return


def _agreement(text: str, separator: str, tab: Tab) -> int:
    """How many of the first cells this separator gives as they were read."""
    rows = dict(enumerate((cells for cells, _ in islice(_records(text, separator), _SAMPLE_ROWS)), 1))
    return sum(
        cell.strip().strip('"') == row.cells.get(column)
        for row in tab.sample
        for column, cell in enumerate(rows.get(row.number, ()), 1)
    )
