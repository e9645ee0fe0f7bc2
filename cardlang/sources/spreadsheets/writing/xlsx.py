"""Edits the cells of an XLSX file in place. Text goes into the cell itself, so the shared strings stay as they are."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cached_property
from urllib.parse import unquote

from lxml import etree

from cardlang.sources.limits import MOST_CELLS
from cardlang.sources.spreadsheets.grid import column_number, letters
from cardlang.sources.spreadsheets.writing.books import Cell, Content, Formula, Value, edit_there
from cardlang.sources.spreadsheets.writing.calculating import as_words
from cardlang.sources.spreadsheets.writing.formulas import spelt_out
from cardlang.sources.spreadsheets.writing.rich_text import restyled
from cardlang.sources.spreadsheets.writing.workbook_zip import Element, Package, remove

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_AREA = re.compile(r"([A-Z]+)([0-9]+):([A-Z]+)([0-9]+)")
_OF_A_ROW = ("s", "customFormat", "ht", "customHeight")


class ExcelBook:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.path = next(path for kind, path in self._links("").values() if kind == "officeDocument")
        links = self._links(self.path)
        self._parts = dict(links.values())
        self._tabs: dict[str | None, str] = {}
        for sheet in package.root(self.path).iterfind("{*}sheets/{*}sheet"):
            kind, path = links[next(str(value) for key, value in sheet.items() if str(key).endswith("}id"))]
            self._tabs |= {sheet.get("name"): path} if kind == "worksheet" else {}

    def formulas(self) -> Iterator[Formula]:
        defined = self.package.root(self.path).iterfind("{*}definedNames/{*}definedName")
        names = {one.get("name", "").casefold(): one.text or "" for one in defined}
        for tab, path in self._tabs.items():
            shared: dict[str | None, Formula] = {}
            for number, row in _numbered(_child(self.package.root(path), "sheetData")):
                for column, element in _numbered(row) if row.find("*/{*}f") is not None else ():
                    if (written := element.find("{*}f")) is None:
                        continue
                    cell = Cell(tab, number, column)
                    formula = Formula(cell, spelt_out(written.text or "", names), cell)
                    if written.get("t") == "shared":
                        formula = shared.setdefault(written.get("si"), formula)
                    filled = _cells_in(tab, written.get("ref", "")) if written.get("t") == "array" else []
                    yield from (formula._replace(cell=one, origin=one) for one in filled)
                    yield formula._replace(cell=cell)

    def values(self) -> dict[Cell, Value]:
        found: dict[Cell, Value] = {}
        for tab, path in self._tabs.items():
            for number, row in _numbered(_child(self.package.root(path), "sheetData")):
                for column, element in _numbered(row):
                    value, string = element.findtext("{*}v"), self._string(element)
                    if string is not None:
                        found[Cell(tab, number, column)] = "".join(run.text or "" for run in string.iter("{*}t"))
                    elif value:
                        found[Cell(tab, number, column)] = float(value) if element.get("t", "n") == "n" else value
        return found

    def put_result(self, cell: Cell, result: Value) -> bool:
        element = self._cell(cell)
        element.set("t", "str" if isinstance(result, str) else "n")
        saved = element.find("{*}v")
        (_new(element, "v") if saved is None else saved).text = as_words(result)
        return True

    def is_number(self, cell: Cell) -> bool:
        element = self._cell(cell)
        return element.get("t", "n") == "n" and bool(element.findtext("{*}v"))

    def write(self, cell: Cell, content: Content) -> None:
        element = self._cell(cell)
        runs, was_boolean = self._runs(element), element.get("t") == "b"
        _empty(element)
        if content.number is not None:
            _new(element, "v").text = str(content.number)
        elif was_boolean and content.text in ("TRUE", "FALSE"):
            element.set("t", "b")
            _new(element, "v").text = str(int(content.text == "TRUE"))
        elif content.text:
            element.set("t", "inlineStr")
            string = _new(element, "is")
            for words, lettering in restyled(runs, content) if runs else [(content.text, None)]:
                run = _new(string, "r") if runs else string
                run.extend([] if lettering is None else [deepcopy(lettering)])
                text = _new(run, "t")
                text.text = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", words)
                text.set(_SPACE, "preserve")

    def add_header(self, cell: Cell, header: str) -> None:
        self._dress(cell, cell._replace(column=cell.column - 1))
        self.write(cell, Content(header))

    def add_row(self, tab: str | None, after: int, free: int, cells: Mapping[int, Content]) -> None:
        like, row = self._row(tab, after), self._row(tab, free)
        row.attrib.update({key: value for key in _OF_A_ROW if (value := like.get(key)) and key not in row.attrib})
        row.attrib.pop("hidden", "")
        for column, _ in list(_numbered(like)):
            self._dress(Cell(tab, free, column), Cell(tab, after, column))
        for column, content in cells.items():
            self.write(Cell(tab, free, column), content)
        tables = [path for kind, path in self._links(self._tabs[tab]).values() if kind == "table"]
        for path in (self._tabs[tab], *tables):
            for area in self.package.root(path).iter("{*}table", "{*}autoFilter"):
                if (ends := _AREA.fullmatch(area.get("ref", ""))) and int(ends[4]) == free - 1 == after:
                    self.package.root(path, changing=True)
                    area.set("ref", f"{ends[1]}{ends[2]}:{ends[3]}{free}")

    def remove_row(self, tab: str | None, row: int) -> None:
        for column, element in _numbered(self._row(tab, row)):
            if (formula := element.find("{*}f")) is not None:
                if ":" in formula.get("ref", ""):
                    cell = Cell(tab, row, column)
                    raise edit_there(f"Other cells share the formula in {cell}", self.package.archive.file, cell)
                self._drop_the_order_of_formulas()
            _empty(element)

    def recalculate(self, cell: Cell) -> None:
        """Excel works out every formula of a file that an earlier version of it has calculated."""
        if (settings := self.package.root(self.path).find("{*}calcPr")) is not None and settings.get("calcId") != "0":
            self.package.root(self.path, changing=True)
            settings.set("calcId", "0")

    def data(self) -> bytes:
        return self.package.data()

    def _drop_the_order_of_formulas(self) -> None:
        """Excel calls a file damaged if this part lists a cell with no formula, and makes it afresh if it is gone."""
        if chain := self._parts.pop("calcChain", None):
            self.package.drop(chain)
            for part in ("[Content_Types].xml", _links_of(self.path)):
                for entry in list(self.package.root(part, changing=True)):
                    if entry.get("PartName") == f"/{chain}" or entry.get("Type", "").endswith("/calcChain"):
                        remove(entry)

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the path of each part that this one refers to."""
        has, links = self.package.archive.has, {}
        for link in self.package.root(_links_of(part)) if has(_links_of(part)) else ():
            target = posixpath.join(posixpath.dirname(part), link.get("Target", "").replace("\\", "/"))
            path = posixpath.normpath(target).lstrip("/")
            links[link.get("Id", "")] = posixpath.basename(link.get("Type", "")), path if has(path) else unquote(path)
        return links

    @cached_property
    def _strings(self) -> list[Element]:
        return self.package.root(self._parts["sharedStrings"]).findall("{*}si")

    def _string(self, element: Element) -> Element | None:
        is_shared = element.get("t") == "s" and element.findtext("{*}v")
        return self._strings[int(element.findtext("{*}v") or 0)] if is_shared else element.find("{*}is")

    def _runs(self, element: Element) -> list[tuple[str, Element | None]]:
        string = self._string(element)
        runs = [] if string is None else string.findall("{*}r")
        return [(words, run.find("{*}rPr")) for run in runs if (words := run.findtext("{*}t"))]

    def _dress(self, cell: Cell, like: Cell) -> None:
        if like.column and (style := self._cell(like).get("s")):
            self._cell(cell).set("s", style)

    def _row(self, tab: str | None, number: int) -> Element:
        return _place(_child(self.package.root(self._tabs[tab], changing=True), "sheetData"), "row", number)

    def _cell(self, cell: Cell) -> Element:
        row = self._row(cell.tab, cell.row)
        if cell.column not in dict(_numbered(row)):
            row.attrib.pop("spans", "")
            for extent in self.package.root(self._tabs[cell.tab]).iterfind("{*}dimension"):
                if ends := _AREA.fullmatch(extent.get("ref", "")):
                    right, bottom = max(column_number(ends[3]), cell.column), max(int(ends[4]), cell.row)
                    extent.set("ref", f"{ends[1]}{ends[2]}:{letters(right)}{bottom}")
        return _place(row, "c", cell.column, f"{letters(cell.column)}{cell.row}")


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _child(parent: Element, name: str) -> Element:
    return next(parent.iterfind(f"{{*}}{name}"))


def _new(parent: Element, name: str) -> Element:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name).text)


def _numbered(parent: Element) -> Iterator[tuple[int, Element]]:
    """The rows of a tab, or the cells of a row. One that does not say where it is follows the one before."""
    number = 0
    for child in parent.iterchildren("{*}row", "{*}c"):
        place = child.get("r", "")
        number = int(place) if place.isdecimal() else column_number(place.rstrip("0123456789")) or number + 1
        yield number, child


def _place(parent: Element, name: str, number: int, label: str = "") -> Element:
    """The row or the cell with this number, which is made if it is not there."""
    at, later = next(((at, child) for at, child in _numbered(parent) if at >= number), (0, None))
    if later is not None and at == number:
        return later
    made = _new(parent, name)
    made.set("r", label or str(number))
    if later is not None:
        later.addprevious(made)
    return made


def _empty(cell: Element) -> None:
    """Only its style stays."""
    for key in ("t", "cm", "vm"):
        cell.attrib.pop(key, "")
    del cell[:]


def _cells_in(tab: str | None, area: str) -> list[Cell]:
    if not (ends := _AREA.fullmatch(area)):
        return []
    columns = range(column_number(ends[1]), column_number(ends[3]) + 1)
    rows = range(int(ends[2]), min(int(ends[4]), int(ends[2]) + MOST_CELLS // max(len(columns), 1)) + 1)
    return [Cell(tab, row, column) for row in rows for column in columns]
