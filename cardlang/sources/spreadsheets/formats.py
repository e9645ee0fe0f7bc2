"""Opens a list by what its bytes are, since a file's ending is often wrong."""

from cardlang.diagnostics import Diagnostic
from cardlang.sources.spreadsheets.delimited import read_delimited
from cardlang.sources.spreadsheets.grid import Tab
from cardlang.sources.text_encodings import decoded


def read_tabs(data: bytes, file: str, problems: list[Diagnostic]) -> list[Tab]:
    if data.startswith(b"PK\x03\x04"):
        from cardlang.sources.spreadsheets import archives, ods, xlsx

        with archives.unpacking(file):
            archive = archives.Archive(data, file)
            return list(ods.ods_tabs(archive) if archive.has("content.xml") else xlsx.Workbook(archive).tabs())
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        from cardlang.sources.spreadsheets.xls import xls_tabs

        return list(xls_tabs(data, file))
    return [read_delimited(decoded(data, file, problems), file)]
