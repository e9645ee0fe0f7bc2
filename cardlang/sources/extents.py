"""Holds block files to the limits. They are counted before they are read, so that a refusal comes at once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from cardlang.diagnostics import Diagnostic, InputError, Location, error
from cardlang.sources.blocks import Block
from cardlang.sources.limits import MOST_CARDS, MOST_CHARACTERS, MOST_DEFINITIONS, MOST_LINES

_FIRST = re.compile(r"(?m)^([^\S\n]{0,40})[^\s#]")
_KINDS = {"card": "different cards", "erratum": "errata", "ruling": "rulings"}
_OTHERS = "blocks besides cards, errata and rulings"


def count_blocks(text: str, file: str, counts: Counter[str]) -> None:
    """`counts` runs on over the files of one folder."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    margin = first[1] if (first := _FIRST.search(text)) else ""
    for head in re.finditer(rf"(?m)^(?:{margin})?[^\s#][^:\n]{{0,60}}", text):
        counts[kind := _KINDS.get(head[0].strip().casefold(), _OTHERS)] += 1
        if counts[kind] > (most := MOST_DEFINITIONS if kind == _OTHERS else MOST_CARDS):
            at = Location(file, text.count("\n", 0, head.start()) + 1, 1)
            raise error("limit", f"This is over the limit of {most:,} {kind}", at)
    if text.count("\n") > MOST_LINES:
        raise error("limit", f"This file is over the limit of {MOST_LINES:,} lines", Location(file))


def require_few(blocks: Iterable[Block]) -> None:
    """A spreadsheet is counted as it is read, and this holds several together to the limit."""
    for card in islice((block for block in blocks if block.kind == "Card"), MOST_CARDS, None):
        raise card.title.error("limit", f"This is over the limit of {MOST_CARDS:,} different cards")


def require_short(blocks: Iterable[Block]) -> None:
    """A card is held to the limit whether or not its text is compiled, since all but its notes is printed."""
    if refusals := [refusal for block in blocks for refusal in _too_long(block)]:
        raise InputError(*refusals)


def _too_long(block: Block) -> Iterator[Diagnostic]:
    printed = [(field.key, field.value) for field in block.fields if block.kind in ("Card", "Erratum")]
    for key, value in (("name", block.title), *printed):
        if len(value.text) > MOST_CHARACTERS and key.casefold() != "notes":
            message = f"This {key.lower()} is over the limit of {MOST_CHARACTERS:,} characters"
            card = block.name if block.kind == "Card" and value is not block.title else None
            yield Diagnostic("error", "limit", message + " for one card" * bool(card), value.locate(), card=card)
