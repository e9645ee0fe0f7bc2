"""Says what each stretch of a file is, for an editor to colour. The game's own words stand out from the language's."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cardlang.language_service.definitions import Definitions
from cardlang.language_service.documents import Document, Point, Span
from cardlang.sources.blocks import comment_lines

Role = Literal["comment", "kind", "key", "card", "verb", "type", "measure", "word", "number"]
_ROLES: dict[str, Role] = {"Card": "card", "Verb": "verb", "Type": "type", "Stat": "measure", "Counter": "measure"}
_NUMBER = re.compile(r"(?<![\w-])[-+−]?[0-9]+(d[0-9]+)?(?!\w)")


class Highlight(NamedTuple):
    """Always within one line."""

    line: int
    start: int
    end: int
    role: Role


def highlights(document: Document, definitions: Definitions) -> list[Highlight]:
    """In order, and none overlaps another."""
    found = (one for span, role in _spans(document, definitions) for one in _by_line(document, span, role))
    kept: list[Highlight] = []
    for one in sorted(found, key=lambda one: (one.line, one.start, -one.end)):
        if not kept or (one.line, one.start) >= (kept[-1].line, kept[-1].end):
            kept.append(one)
    return kept


def _spans(document: Document, definitions: Definitions) -> Iterator[tuple[Span, Role]]:
    for line in comment_lines(document.text):
        yield Span(Point(line - 1, 0), Point(line - 1, len(document.lines[line - 1]))), "comment"
    for block in document.blocks:
        yield document.kind_span(block), "kind"
        for field in block.fields:
            yield document.span(field.at), "key"
        for name in definitions.in_block(document, block):
            yield name.span, _ROLES.get(name.blocks[0].kind, "word")
        for value in (field.value for field in block.fields):
            yield from ((document.span_in(value, *found.span()), "number") for found in _NUMBER.finditer(value.text))


def _by_line(document: Document, span: Span, role: Role) -> Iterator[Highlight]:
    for line in range(span.start.line, span.end.line + 1):
        text = document.lines[line][: span.end.column if line == span.end.line else None]
        start = max(span.start.column * (line == span.start.line), len(text) - len(text.lstrip()))
        if start < len(text):
            yield Highlight(line, start, len(text), role)
