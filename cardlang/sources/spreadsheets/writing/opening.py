"""Opens a spreadsheet for writing, or says why it has to be edited somewhere else."""

from collections.abc import Sequence
from pathlib import Path

from cardlang.diagnostics import Location, error
from cardlang.sources.files import shown
from cardlang.sources.spreadsheets.grid import Tab
from cardlang.sources.spreadsheets.writing.books import Book
from cardlang.sources.spreadsheets.writing.delimited import DelimitedBook
from cardlang.sources.spreadsheets.writing.ods import OpenDocumentBook
from cardlang.sources.spreadsheets.writing.workbook_zip import Package
from cardlang.sources.spreadsheets.writing.xlsx import ExcelBook

_CLOSE_IT = "Nothing was written. Make this change there and save, or close it there and save here again."


def open_book(data: bytes, file: str, tabs: Sequence[Tab]) -> Book:
    if data.startswith(b"PK\x03\x04"):
        package = Package(data, file)
        return OpenDocumentBook(package) if package.archive.has("content.xml") else ExcelBook(package)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        hint = "Edit it in your spreadsheet program, or save it there as XLSX and use that file in its place."
        raise error("edit-in-spreadsheet", "A workbook in Excel's old XLS format is only read", Location(file), hint)
    return DelimitedBook(data, tabs[0])


def require_not_open(path: Path) -> None:
    """Excel and LibreOffice each keep a file beside an open one, and their next save would undo ours."""
    for mark in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.with_name(mark).exists():
            hint = f'{_CLOSE_IT}\nIf it is not open anywhere, delete the hidden file "{mark}" beside it.'
            message = f'"{path.name}" is open in a spreadsheet program'
            raise error("open-elsewhere", message, Location(shown(path)), hint)
    try:
        path.open("r+b").close()  # Windows refuses this while Excel has a text file open
    except FileNotFoundError:
        return
    except PermissionError:
        message = f'"{path.name}" is open in another program, or may only be read'
        raise error("open-elsewhere", message, Location(shown(path)), _CLOSE_IT) from None
