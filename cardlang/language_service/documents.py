"""A block file as an editor holds it, and where in its characters each part of a block stands."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cardlang.diagnostics import Location
from cardlang.sources.blocks import Block, columns_of, partial_blocks
from cardlang.sources.files import shown
from cardlang.sources.passages import Passage


class Point(NamedTuple):
    """Both count from 0, and a column is a character of the line as it was typed."""

    line: int
    column: int


class Span(NamedTuple):
    start: Point
    end: Point

    def holds(self, point: Point) -> bool:
        return self.start <= point <= self.end


class TextEdit(NamedTuple):
    path: Path
    span: Span
    text: str


TOP = Span(Point(0, 0), Point(0, 0))


class Document:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.lines = re.split(r"\r\n|\r|\n", text)

    @cached_property
    def blocks(self) -> list[Block]:
        return partial_blocks(self.text, shown(self.path))

    def block_at(self, line: int) -> Block | None:
        """The last that starts on this line or above it."""
        return next((one for one in reversed(self.blocks) if (one.title.lines[0].number or 0) <= line + 1), None)

    def span(self, at: Location) -> Span:
        """A location with no mark is its whole line."""
        if not at.line:
            return TOP
        line = min(at.line, len(self.lines)) - 1
        columns = columns_of(self.lines[line])
        start, length = at.mark if at.mark[1] else (0, len(columns))
        marked = columns[start : start + length]
        first, last = (marked[0], marked[-1] + 1) if marked else (len(self.lines[line]),) * 2
        return Span(Point(line, first), Point(line, last))

    def span_in(self, passage: Passage, start: int = 0, end: int | None = None) -> Span:
        """A stretch of a value's text, which may run over lines."""
        end = len(passage.text) if end is None else end
        return Span(self.span(passage.locate(start, end)).start, self.span(passage.locate(end - 1, end)).end)

    def kind_span(self, block: Block) -> Span:
        head = block.title.lines[0]
        return self.span(Location(line=head.number, mark=(0, len(head.whole.partition(":")[0].rstrip()))))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", self.text))]

    def offset(self, point: Point) -> int:
        return self._starts[point.line] + point.column

    def point(self, offset: int) -> Point:
        line = sum(start <= offset for start in self._starts) - 1
        return Point(line, offset - self._starts[line])

    def edited(self, edits: Iterable[TextEdit]) -> str:
        text = self.text
        for _, (start, end), words in sorted(edits, reverse=True):
            text = text[: self.offset(start)] + words + text[self.offset(end) :]
        return text

    def edit_to(self, text: str) -> TextEdit:
        """The one edit of whole lines that makes this the text, so that the cursor stays where it is."""
        old, new = (re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", one) for one in (self.text, text))
        start = 0
        while start < min(len(old), len(new)) and old[start] == new[start]:
            start += 1
        while min(len(old), len(new)) > start and old[-1] == new[-1]:
            del old[-1], new[-1]
        span = Span(*(self.point(sum(map(len, lines))) for lines in (old[:start], old)))
        return TextEdit(self.path, span, "".join(new[start:]))
