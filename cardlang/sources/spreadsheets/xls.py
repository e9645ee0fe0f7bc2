"""Excel's older XLS."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import xlrd  # type: ignore[import-untyped]

from cardlang.sources.limits import MOST_ELEMENTS
from cardlang.sources.spreadsheets.archives import damaged, unpacking
from cardlang.sources.spreadsheets.grid import Merge, Row, Tab, too_much
from cardlang.sources.spreadsheets.number_formats import BUILT_IN, displayed


def xls_tabs(data: bytes, file: str) -> Iterator[Tab]:
    with _parsing(file):
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
    cells = 0
    for index in range(book.nsheets):
        with _parsing(file):
            sheet = book.sheet_by_index(index)
        # xlrd lays each row out as far as its last cell, so the tabs are loaded and counted one at a time.
        if (cells := cells + sheet.nrows + sum(map(sheet.row_len, range(sheet.nrows)))) > MOST_ELEMENTS:
            raise too_much(file, f"{MOST_ELEMENTS:,} rows and cells, filled or not")
        merges = [Merge(left + 1, top + 1, end) for top, end, left, _ in sheet.merged_cells]
        with unpacking(file):
            rows = list(_rows(sheet, book))
        yield Tab(file, sheet.name, rows, merges, bool(sheet.visibility))


@contextmanager
def _parsing(file: str) -> Iterator[None]:
    try:
        yield
    except Exception:  # xlrd meets a damaged file with whatever error its parsing runs into
        raise damaged(file) from None


def _rows(sheet: Any, book: Any) -> Iterator[Row]:
    for number, cells in enumerate(sheet.get_rows(), 1):
        row = Row(number, {})
        for column, cell in enumerate(cells, 1):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                style = book.format_map.get(key := book.xf_list[cell.xf_index].format_key)
                code = (style and style.format_str) or BUILT_IN.get(key, "")  # xlrd lacks those that vary by country
                row.cells[column], doubt = displayed(cell.value, code, book.datemode)
                if doubt:
                    row.doubts[column] = doubt
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                row.cells[column] = "TRUE" if cell.value else "FALSE"
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                row.cells[column] = xlrd.error_text_from_code.get(cell.value, "#N/A")
            elif cell.value:
                row.cells[column] = cell.value
        yield row
