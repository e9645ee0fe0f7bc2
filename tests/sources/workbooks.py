"""Writes the same tabs as XLSX, XLS or ODS, and reads a list back in a form that is easy to compare."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import xlwt

from cardlang.sources.games import load_sources


def cards(*arguments, **options):
    """Each card's keys by its id. Any error fails the test."""
    sources = load_sources(*arguments, **options)
    assert [str(one) for one in sources.problems if one.severity == "error"] == []
    return {card.id: {f.key: f.value.text for f in card.fields} for card in sources.of_kind("Card")}


def said(*arguments, **options):
    """The severity, code and row of each diagnostic."""
    return [(one.severity, one.code, one.location.line) for one in load_sources(*arguments, **options).problems]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def _cells(rows):
    """A cell is a value, or a value with its number format and the way that looks."""
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells, 1):
            if cell is not None:
                yield row, column, *(cell[:2] if isinstance(cell, tuple) else (cell, "General"))


def xlsx(tabs, merges=(), hidden=()):
    """A merge is (top, left, bottom, right), in the first tab."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row, column, value, code in _cells(rows):
            sheet.cell(row, column, value).number_format = code
    for top, left, bottom, right in merges:
        book.worksheets[0].merge_cells(None, top, left, bottom, right)
    book.save(data := io.BytesIO())
    return data.getvalue()


def xls(tabs, merges=(), hidden=()):
    book = xlwt.Workbook()
    for name, rows in tabs.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        sheet.visibility = int(name in hidden)
        for top, left, bottom, right in merges if name == next(iter(tabs)) else ():
            sheet.merge(top - 1, bottom - 1, left - 1, right - 1)
        for row, column, value, code in _cells(rows):
            sheet.write(row - 1, column - 1, value, xlwt.easyxf(num_format_str=code))
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(tabs, merges=(), hidden=()):
    spans = {(top, left): bottom - top + 1 for top, left, bottom, _ in merges}
    body = ""
    for name, rows in tabs.items():
        body += f'<table:table table:name="{name}" table:style-name="{"off" if name in hidden else "on"}">'
        for row, cells in enumerate(rows, 1):
            body += "<table:table-row>"
            for column, cell in enumerate(cells, 1):
                text = "" if cell is None else str(cell[2] if isinstance(cell, tuple) else cell)
                lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.splitlines())
                span = spans.get((row, column), 1)
                body += f'<table:table-cell table:number-rows-spanned="{span}">{lines}</table:table-cell>'
            body += '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
        body += '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
        body, spans = body + "</table:table>", {}
    return ods_of(body)


def ods_of(tables):
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text", "style")
    )
    content = f"""<office:document-content {" ".join(spaces)}><office:automatic-styles>
        <style:style style:name="off"><style:table-properties table:display="false"/></style:style>
        </office:automatic-styles><office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>
        </office:document-content>"""
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})
