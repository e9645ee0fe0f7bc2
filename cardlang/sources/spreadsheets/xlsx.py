"""Excel's XLSX, read cell by cell.

The libraries for it either blank a cell that holds an error and drop number formats, or lay out the whole
rectangle of a tab, which one stray cell in a far corner makes too large to hold.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from cardlang.sources.spreadsheets.archives import Archive, attributes, elements, local, unpacking
from cardlang.sources.spreadsheets.grid import Merge, Row, Tab
from cardlang.sources.spreadsheets.number_formats import BUILT_IN, displayed

# Merges are listed after the last row, and have to be known before the first.
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})""")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")  # each is one unit of UTF-16
_UNCALCULATED = "This formula has no saved result. Open the workbook in a spreadsheet program, and save it"


class Workbook:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.file = archive, archive.file
        self.path = next((path for kind, path in self._links("").values() if kind == "officeDocument"), "")
        self.links = self._links(self.path)
        self.strings = dict(enumerate(map(_text, self._elements("sharedStrings", "si"))))
        self.formats = self._formats()
        settings = elements(archive.part(self.path), "workbookPr")
        self.from_1904 = any(setting.get("date1904") in ("1", "true") for setting in settings)

    def tabs(self) -> Iterator[Tab]:
        for sheet in map(attributes, elements(self.archive.part(self.path), "sheet")):
            kind, path = self.links.pop(sheet["id"])
            if kind == "worksheet":
                xml = self.archive.part(path)
                merges = [Merge(_column(at.decode()), int(top), int(end)) for at, top, end in _MERGE.findall(xml)]
                yield Tab(self.file, sheet["name"], self._rows(xml), merges, sheet.get("state", "visible") != "visible")

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the path of each part that this one refers to."""
        folder, name = posixpath.split(part)
        links = {}
        for link in elements(self.archive.part(posixpath.join(folder, "_rels", f"{name}.rels")), "Relationship"):
            path = posixpath.normpath(posixpath.join(folder, link.attrib["Target"].replace("\\", "/"))).lstrip("/")
            path = path if self.archive.has(path) else unquote(path)
            links[link.attrib["Id"]] = posixpath.basename(link.attrib["Type"]), path
        return links

    def _elements(self, kind: str, *names: str) -> Iterator[Element]:
        path = dict(self.links.values()).get(kind)
        return elements(self.archive.part(path), *names) if path and self.archive.has(path) else iter(())

    def _formats(self) -> dict[str, str]:
        """The number format of each style."""
        codes, formats = dict(BUILT_IN), {}
        for group in self._elements("styles", "numFmts", "cellXfs"):
            if local(group.tag) == "numFmts":
                codes |= {int(code.attrib["numFmtId"]): code.get("formatCode", "") for code in group}
            else:
                formats = {str(n): codes.get(int(style.get("numFmtId", 0)), "") for n, style in enumerate(group)}
        return formats

    def _rows(self, xml: bytes) -> Iterator[Row]:
        number = 0
        with unpacking(self.file):
            for element in elements(xml, "row"):
                number, column = int(element.get("r", number + 1)), 0
                row = Row(number, {})
                for cell in element:
                    column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
                    text, doubt = self._cell(cell) if len(cell) else ("", None)
                    if text:
                        row.cells[column] = text
                    if doubt:
                        row.doubts[column] = doubt
                yield row

    def _cell(self, cell: Element) -> tuple[str, str | None]:
        parts = {local(part.tag): part for part in cell}
        kind, value = cell.get("t", "n"), parts["v"].text if "v" in parts else None
        if "is" in parts:
            return _text(parts["is"]), None
        if not value:
            is_blank = "f" not in parts or (kind == "str" and "v" in parts)
            return ("", None) if is_blank else (f"={parts['f'].text or ''}", _UNCALCULATED)
        if kind == "s":
            return self.strings[int(value)], None
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE", None
        if kind == "n":
            return displayed(float(value), self.formats.get(cell.get("s", "0"), ""), self.from_1904)
        return _unescaped(value), None


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{0,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _text(item: Element) -> str:
    """A string's runs, without the pronunciation guide that may follow them."""
    runs = (run for part in item if local(part.tag) != "rPh" for run in part.iter() if local(run.tag) == "t")
    return _unescaped("".join(run.text or "" for run in runs))


def _unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda found: bytes.fromhex(re.sub("[_x]", "", found[0])).decode("utf-16-be", "replace"), text)
