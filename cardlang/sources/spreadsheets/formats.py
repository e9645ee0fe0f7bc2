"""Opens a list by what its bytes are, since a file's ending is often wrong."""

from cardlang.diagnostics import Diagnostic
from cardlang.sources.spreadsheets.decoding import decode
from cardlang.sources.spreadsheets.delimited import read_delimited
from cardlang.sources.spreadsheets.grid import Tab


def read_tabs(data: bytes, file: str, problems: list[Diagnostic]) -> list[Tab]:
    if data.startswith(b"PK\x03\x04"):
        from cardlang.sources.spreadsheets import archives, ods, xlsx

        archive = archives.open_archive(data, file)
        with archives.unpacking(file):
            is_ods = "content.xml" in archive.namelist()
            return list(ods.ods_tabs(archive, file) if is_ods else xlsx.Workbook(archive, file).tabs())
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        from cardlang.sources.spreadsheets.xls import xls_tabs

        return list(xls_tabs(data, file))
    return [read_delimited(decode(data, file, problems), file)]
