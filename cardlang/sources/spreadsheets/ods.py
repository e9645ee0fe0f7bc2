"""LibreOffice's ODS, which stores each cell as it is shown, and a run of equal cells or rows once."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from cardlang.sources.limits import MOST_COLUMNS
from cardlang.sources.spreadsheets.archives import Archive, attributes, elements, local
from cardlang.sources.spreadsheets.grid import Extent, Merge, Row, Tab

_MOST_SPACES = 100  # in a run, which is stored as a count. No card is that wide


def ods_tabs(archive: Archive) -> Iterator[Tab]:
    file, hidden_styles = archive.file, set()
    runs: list[tuple[range, dict[int, str]]] = []
    merges: list[Merge] = []
    number, extent = 1, Extent(file)
    for element in elements(archive.part("content.xml"), "style", "table-row", "table"):
        kind, about = local(element.tag), attributes(element)
        if kind == "table-row":
            numbers = range(number, number := number + _count(about, "number-rows-repeated"))
            if cells := _cells(element, numbers.start, merges):
                runs.append((numbers, cells))
                extent.add(cells.values(), numbers.stop - numbers.start)
        elif kind == "table":
            rows = (Row(row, dict(cells)) for numbers, cells in runs for row in numbers)
            yield Tab(file, about.get("name"), rows, merges, about.get("style-name") in hidden_styles)
            runs, merges, number = [], [], 1
        elif any(attributes(part).get("display") == "false" for part in element):
            hidden_styles.add(about["name"])


def _count(about: dict[str, str], name: str) -> int:
    if (count := int(about.get(name, 1))) < 1:
        raise ValueError(count)
    return count


def _cells(row: Element, number: int, merges: list[Merge]) -> dict[int, str]:
    cells: dict[int, str] = {}
    column = 1
    for cell in row:
        about = attributes(cell)
        after = min(column + _count(about, "number-columns-repeated"), MOST_COLUMNS + 1)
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
        return " " * min(int(attributes(element).get("c", 1)), _MOST_SPACES)
    if kind in ("tab", "line-break"):
        return " " if kind == "tab" else "\n"
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
