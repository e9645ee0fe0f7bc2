"""Reads a cell as people fill it in: "x3" copies, a ticked box, "Action - Attack"."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal

from attrs import frozen

from cardlang.sources.blocks import Block
from cardlang.spelling import folded

# Three digits after a point or comma may be thousands, so "1.000" and "1,000" are neither 1 nor 1000.
_WHOLE = r"[0-9]{1,30}(?:[.,]0{1,2})?|[0-9](?:\.[0-9]{1,15})?e\+?[0-9]{1,2}"
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?: |,(?!000))[0-9]{3}")
_COUNT = re.compile(rf"[x×]? ?({_WHOLE}) ?(?:[x×]|cop(?:y|ies)|cards?|pcs\.?)?", re.IGNORECASE)
_STAT = re.compile(r"[$€£]? ?([-+−–]?[0-9]+)(?:[.,]0{1,2})? ?[$€£]?")
_ANSWERS = dict.fromkeys(("true", "y", "x", "1", "✓", "✔"), "yes") | dict.fromkeys(("false", "n", "0"), "no")
_NOTHING = ("-", "–", "—", "n/a")


@frozen
class Terms:
    """The stats and types of the game that a list is read for, by their folded names."""

    stats: dict[str, str]
    types: dict[str, str]

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> "Terms":
        names: dict[str, dict[str, str]] = {"Stat": {}, "Type": {}}
        for block in blocks:
            if block.kind in names:
                names[block.kind][folded(block.name)] = block.name
        return cls(names["Stat"], names["Type"])


def count_in(cell: str) -> int | None:
    cell = unicodedata.normalize("NFKC", cell)
    found = _COUNT.fullmatch(re.sub("[, ]", "", cell) if _THOUSANDS.fullmatch(cell) else cell)
    if not found:
        return None
    number = Decimal(found[1].replace(",", "."))
    return int(number) if number == int(number) else None


def value_of(key: str, cell: str, terms: Terms | None) -> str:
    """A cell as a block file would have it. With no game to read it, it is printed as it was typed."""
    if key in ("Art", "Back"):
        return cell.replace("\\", "/")
    if key == "Manual":
        return _ANSWERS.get(cell.casefold(), cell)
    if terms is None or (key not in ("Types", "Text") and folded(key) not in terms.stats):
        return cell
    if cell.casefold() in _NOTHING:
        return ""
    if key == "Types":
        return ", ".join(dict.fromkeys(_types(cell, terms, (r"[,;\n]", r"[/|+&•·–—]|\s-+\s"))))
    number = _STAT.fullmatch(unicodedata.normalize("NFKC", cell)) if key != "Text" else None
    return number[1] if number else cell


def _types(text: str, terms: Terms, separators: tuple[str, ...]) -> Iterator[str]:
    """Splits no further than it must, since a type's own name may hold a space, a hyphen or a stroke."""

    def declared(name: str) -> str | None:
        return terms.types.get(folded(name)) or terms.types.get(folded(unicodedata.normalize("NFKC", name).rstrip(".")))

    if name := declared(text):
        yield name
    elif separators:
        for part in re.split(separators[0], text):
            yield from _types(part.strip(), terms, separators[1:])
    elif text:
        words = [declared(word) for word in re.split(r"[\s-]+", text)]
        yield from filter(None, words) if all(words) else [text]
