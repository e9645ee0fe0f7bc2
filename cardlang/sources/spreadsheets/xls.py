"""Excel's older XLS."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd  # type: ignore[import-untyped]

from cardlang.sources.spreadsheets.archives import damaged, unpacking
from cardlang.sources.spreadsheets.grid import Merge, Row, Tab
from cardlang.sources.spreadsheets.number_formats import displayed


def xls_tabs(data: bytes, file: str) -> Iterator[Tab]:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except Exception:  # xlrd meets a damaged file with whatever error its parsing runs into
        raise damaged(file) from None
    for sheet in book.sheets():
        merges = [Merge(left + 1, top + 1, end) for top, end, left, _ in sheet.merged_cells]
        with unpacking(file):
            rows = list(_rows(sheet, book))
        yield Tab(file, sheet.name, rows, merges, bool(sheet.visibility))


def _rows(sheet: Any, book: Any) -> Iterator[Row]:
    for number, cells in enumerate(sheet.get_rows(), 1):
        row = Row(number, {})
        for column, cell in enumerate(cells, 1):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
                row.cells[column], doubt = displayed(cell.value, (style and style.format_str) or "", book.datemode)
                if doubt:
                    row.doubts[column] = doubt
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                row.cells[column] = "TRUE" if cell.value else "FALSE"
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                row.cells[column] = xlrd.error_text_from_code.get(cell.value, "#N/A")
            elif cell.value:
                row.cells[column] = cell.value
        yield row
