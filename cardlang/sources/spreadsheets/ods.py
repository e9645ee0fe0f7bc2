"""LibreOffice's ODS, which stores each cell as it is shown, and a run of equal cells or rows once."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from cardlang.sources.limits import MOST_CHARACTERS, MOST_COLUMNS, MOST_UNPACKED_BYTES
from cardlang.sources.spreadsheets.archives import attributes, elements, local, unpacked
from cardlang.sources.spreadsheets.grid import Merge, Row, Tab, too_large


def ods_tabs(archive: ZipFile, file: str) -> Iterator[Tab]:
    hidden_styles = set()
    runs: list[tuple[range, dict[int, str]]] = []
    merges: list[Merge] = []
    number, size = 1, 0
    for element in elements(unpacked(archive, "content.xml"), "style", "table-row", "table"):
        kind, about = local(element.tag), attributes(element)
        if kind == "table-row":
            numbers = range(number, number := number + int(about.get("number-rows-repeated", 1)))
            if cells := _cells(element, numbers.start, merges):
                runs.append((numbers, cells))
                size += (numbers.stop - numbers.start) * sum(len(cell) + 8 for cell in cells.values())
            if size > MOST_UNPACKED_BYTES:
                raise too_large(file)
        elif kind == "table":
            rows = (Row(row, dict(cells)) for numbers, cells in runs for row in numbers)
            yield Tab(file, about.get("name"), rows, merges, about.get("style-name") in hidden_styles)
            runs, merges, number = [], [], 1
        elif any(attributes(part).get("display") == "false" for part in element):
            hidden_styles.add(about["name"])


def _cells(row: Element, number: int, merges: list[Merge]) -> dict[int, str]:
    cells: dict[int, str] = {}
    column = 1
    for cell in row:
        about = attributes(cell)
        after = min(column + int(about.get("number-columns-repeated", 1)), MOST_COLUMNS + 1)
        text = "\n".join(_text(part) for part in cell if local(part.tag) == "p")
        text = text or about.get("value") or about.get("string-value") or about.get("date-value") or ""
        if text and local(cell.tag) == "table-cell":
            cells |= dict.fromkeys(range(column, after), text)
            if (height := int(about.get("number-rows-spanned", 1))) > 1:
                merges.append(Merge(column, number, number + height - 1))
        column = after
    return cells


def _text(element: Element) -> str:
    kind = local(element.tag)
    if kind == "s":
        return " " * min(int(attributes(element).get("c", 1)), MOST_CHARACTERS)
    if kind in ("tab", "line-break"):
        return " " if kind == "tab" else "\n"
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
