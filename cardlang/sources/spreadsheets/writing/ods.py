"""Edits the cells of an ODS file in place. A run of equal rows or cells is stored once, and is split to change one."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from decimal import Decimal

from lxml import etree

from cardlang.sources.spreadsheets.writing.books import Cell, Content, Formula, Value
from cardlang.sources.spreadsheets.writing.calculating import as_words
from cardlang.sources.spreadsheets.writing.formulas import spelt_out
from cardlang.sources.spreadsheets.writing.rich_text import restyled
from cardlang.sources.spreadsheets.writing.workbook_zip import Element, Package, remove

_OFFICE, _TABLE, _TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{one}:1.0}}" for one in ("office", "table", "text"))
_ROW, _CELL, _COVERED = (f"{_TABLE}{name}" for name in ("table-row", "table-cell", "covered-table-cell"))
_REPEATS = {_ROW: f"{_TABLE}number-rows-repeated"} | dict.fromkeys(
    (_CELL, _COVERED), f"{_TABLE}number-columns-repeated"
)
_KIND, _STYLE, _FORMULA = f"{_OFFICE}value-type", f"{_TABLE}style-name", f"{_TABLE}formula"
_VALUE = f"{_OFFICE}value"
_LONGEST_PLAIN = 9  # a longer number is shown rounded, to the width of its column
_NUMERIC = ("float", "percentage", "currency")
_OF_A_VALUE = re.compile(r".*[}-](value|value-type|currency)")
# As in [$'Old cards'.A1:.B3].
_ADDRESS = re.compile(r"\[\$?('(?:[^']|'')+'|[^.\]]*)\.([^:\]]+)(?::[^\]]*\.([^\]]+))?\]")


class OpenDocumentBook:
    def __init__(self, package: Package) -> None:
        self.package, self._root = package, package.root("content.xml", changing=True)
        self._tabs = {table.get(f"{_TABLE}name"): table for table in self._root.iter(f"{_TABLE}table")}

    def formulas(self) -> Iterator[Formula]:
        names = {
            one.get(f"{_TABLE}name", "").casefold(): f"[{one.get(f'{_TABLE}cell-range-address')}]"
            for one in self._root.iter(f"{_TABLE}named-range")
        }
        for tab, table in self._tabs.items():
            for number, row in _numbered(table):
                for column, element in _numbered(row):
                    if written := element.get(_FORMULA):
                        text = _ADDRESS.sub(_as_in_excel, spelt_out(written.partition("=")[2], names))
                        yield Formula(cell := Cell(tab, number, column), text, cell)

    def values(self) -> dict[Cell, Value]:
        found: dict[Cell, Value] = {}
        for tab, table in self._tabs.items():
            for number, row in _numbered(table):
                for column, element in (pair for pair in _numbered(row) if len(pair[1])):
                    is_number = element.get(_KIND) in _NUMERIC
                    value = float(element.get(_VALUE, "0")) if is_number else _shown(element)
                    rows, columns = range(number, number + _times(row)), range(column, column + _times(element))
                    found |= {Cell(tab, at, across): value for at in rows for across in columns} if value != "" else {}
        return found

    def put_result(self, cell: Cell, result: Value) -> bool:
        """The file holds what a cell shows, so a number that has a format of its own is left to its program."""
        element = self._cell(cell)
        formula, was = element.get(_FORMULA, ""), element.get(_VALUE)
        if was is not None and _shown(element) != as_words(float(was)):
            return False
        text = as_words(result)
        if isinstance(result, float) and len(text) > _LONGEST_PLAIN:
            return False
        self.write(cell, Content(text, Decimal(text) if isinstance(result, float) else None))
        element.set(_FORMULA, formula)
        if isinstance(result, str):
            element.attrib.update({_KIND: "string", f"{_OFFICE}string-value": text})
        return True

    def is_number(self, cell: Cell) -> bool:
        return self._cell(cell).get(_KIND) in _NUMERIC

    def write(self, cell: Cell, content: Content) -> None:
        element = self._cell(cell)
        kind, currency, runs = element.get(_KIND), element.get(f"{_OFFICE}currency"), list(_runs(element))
        _empty(element)
        if content.number is not None:
            element.set(_KIND, kind if kind and kind in _NUMERIC else "float")
            element.set(_VALUE, str(content.number))
            element.attrib.update({f"{_OFFICE}currency": currency} if currency else {})
        elif kind == "boolean" and content.text in ("TRUE", "FALSE"):
            element.attrib.update({_KIND: "boolean", f"{_OFFICE}boolean-value": content.text.lower()})
        elif content.text:
            element.set(_KIND, "string")
        else:
            return
        paragraph = etree.SubElement(element, f"{_TEXT}p")
        for words, style in restyled(runs, content) if runs else [(content.text, None)]:
            for number, line in enumerate(words.split("\n")):
                paragraph = etree.SubElement(element, f"{_TEXT}p") if number else paragraph
                span = etree.SubElement(paragraph, f"{_TEXT}span", {f"{_TEXT}style-name": style}) if style else None
                _append(paragraph if span is None else span, line)

    def add_header(self, cell: Cell, header: str) -> None:
        self._dress(cell, cell._replace(column=cell.column - 1))
        self.write(cell, Content(header))

    def add_row(self, tab: str | None, after: int, free: int, cells: Mapping[int, Content]) -> None:
        like, row = _place(self._tabs[tab], after), _place(self._tabs[tab], free)
        row.attrib.update({_STYLE: style} if (style := like.get(_STYLE)) else {})
        row.attrib.pop(f"{_TABLE}visibility", "")
        filled = [column for column, element in _numbered(like) if element.get(_KIND)]
        for column in range(1, max([*filled, *cells]) + 1):
            self._dress(Cell(tab, free, column), Cell(tab, after, column))
        for column, content in cells.items():
            self.write(Cell(tab, free, column), content)

    def remove_row(self, tab: str | None, row: int) -> None:
        for element in _place(self._tabs[tab], row):
            _empty(element)

    def recalculate(self, cell: Cell) -> None:
        """LibreOffice trusts the saved results only of a file that says it was the last to write it."""
        if self.package.archive.has("meta.xml"):
            for generator in self.package.root("meta.xml", changing=True).iter("{*}generator"):
                generator.text = "cardlang"

    def data(self) -> bytes:
        return self.package.data()

    def _dress(self, cell: Cell, like: Cell) -> None:
        if like.column and (style := self._cell(like).get(_STYLE)):
            self._cell(cell).set(_STYLE, style)

    def _cell(self, cell: Cell) -> Element:
        return _place(_place(self._tabs[cell.tab], cell.row), cell.column)


def _as_in_excel(address: re.Match[str]) -> str:
    tab, first, last = address.groups()
    return (f"{tab}!" if tab else "") + first + (f":{last}" if last else "")


def _times(element: Element) -> int:
    return int(element.get(_REPEATS[element.tag], "1"))


def _numbered(parent: Element) -> Iterator[tuple[int, Element]]:
    """The rows of a tab or the cells of a row, each with the first number of its run."""
    number = 1
    for child in parent.iterchildren(_CELL, _COVERED) if parent.tag == _ROW else parent.iter(_ROW):
        yield number, child
        number += _times(child)


def _place(parent: Element, number: int) -> Element:
    """The row or the cell with this number, on its own."""
    *_, (first, run) = (pair for pair in _numbered(parent) if pair[0] <= number)
    if (missing := number - first - _times(run) + 1) > 0:
        blank = parent.makeelement(_CELL if parent.tag == _ROW else _ROW)
        blank.extend([] if parent.tag == _ROW else [parent.makeelement(_CELL)])
        blank.set(_REPEATS[blank.tag], str(missing))
        run.addnext(blank)
        first, run = first + _times(run), blank
    before, after = number - first, first + _times(run) - number - 1
    run.attrib.pop(_REPEATS[run.tag], "")
    for times, add in ((before, run.addprevious), (after, run.addnext)):
        if times:
            add(rest := deepcopy(run))
            rest.set(_REPEATS[run.tag], str(times))
    return run


def _empty(cell: Element) -> None:
    """Its style, its comment and any picture on it stay."""
    for key in [key for key in map(str, cell.keys()) if key == _FORMULA or _OF_A_VALUE.fullmatch(key)]:
        del cell.attrib[key]
    for paragraph in cell.findall(f"{_TEXT}p"):
        remove(paragraph)


def _runs(cell: Element) -> Iterator[tuple[str, str | None]]:
    def within(element: Element, style: str | None) -> Iterator[tuple[str, str | None]]:
        style = element.get(f"{_TEXT}style-name") if element.tag == f"{_TEXT}span" else style
        yield " " if element.tag == f"{_TEXT}s" else element.text or "", style
        for part in element:
            yield from within(part, style)
            yield part.tail or "", style

    for number, paragraph in enumerate(cell.iterfind(f"{_TEXT}p")):
        yield from (run for run in (("\n" * bool(number), None), *within(paragraph, None)) if run[0])


def _shown(cell: Element) -> str:
    return "".join(words for words, _ in _runs(cell))


def _append(element: Element, words: str) -> None:
    """A space at the start, or after another, would be dropped unless it is an element."""
    for number, part in enumerate(re.split(r"(?<![^ ]) ", words)):
        if number:
            etree.SubElement(element, f"{_TEXT}s")
        if len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
