"""What can be typed next: a kind of block, a key, a name, or a phrase that the grammar allows."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.language_service.documents import Document, Point, Span
from cardlang.lexicon.schema import EVERYWHERE, KEYS
from cardlang.sources.block_files import kinds_for
from cardlang.sources.blocks import REPEATABLE, Block
from cardlang.sources.errata import ERRATUM_KEYS, target_names
from cardlang.sources.passages import Line, Passage
from cardlang.spelling import folded
from cardlang.syntax.completion import Completer

# The keys whose values are in the language, and where in the grammar each starts.
STARTS = dict.fromkeys(("text", "does", "set-up", "do", "when", "means", "reading"), "text")
STARTS |= dict.fromkeys(("given", "then", "only if"), "claim") | dict.fromkeys(("usually", "ask", "holds"), "phrase")
_MEANS = {"Term": "phrase", "Label": "opening"}
# The keys whose values are names, and the kinds of block that those are of.
_NAMES = dict.fromkeys(("steps", "after", "before", "leaves in"), "Phase") | {"types": "Type", "by": "Type"}
_NAMES |= {"option": "Option", "excludes": "Option", "scenario": "Scenario", "replaces": "Card", "deck": "Deck"}
_NAMES |= {"paid in": "Counter", "paired with": "Stat"}
_MOST = 50


class Offer(NamedTuple):
    """The phrase takes the place of the text from `start` to the cursor."""

    phrase: str
    start: int


def start_of(key: str, kind: str) -> str | None:
    """Where in the grammar a value starts, if it is in the language."""
    return _MEANS.get(kind, "text") if key.casefold() == "means" else STARTS.get(key.casefold())


class Completions:
    def __init__(self, design: Design) -> None:
        self.design = design

    @cached_property
    def _completer(self) -> Completer | None:
        return Completer(self.design.vocabulary.lexicon) if self.design.vocabulary else None

    def in_value(self, key: str, text: str, kind: str = "") -> list[Offer]:
        """`text` is the value up to the cursor."""
        key = key.casefold()
        if key in _NAMES:
            start = len(text) - len(re.split("[,;\n]", text)[-1].lstrip())
            return _starting(text, start, (block.name for block in self.design.sources.of_kind(_NAMES[key])))
        if not (self._completer and (shape := start_of(key, kind))):
            return []
        return [Offer(one.phrase, one.start) for one in self._completer.following(text, shape)]

    def is_whole(self, phrase: str) -> bool:
        return bool(self._completer and self._completer.lexicon.readings(phrase))

    def keys_of(self, block: Block) -> list[str]:
        """An erratum takes those of what it corrects."""
        if block.kind == "Erratum":
            blocks = self.design.sources.blocks
            targets = (one for one in blocks if folded(block.name) in map(folded, target_names(one)))
            return list(dict.fromkeys([*ERRATUM_KEYS, *(key for one in targets for key in self.keys_of(one))]))
        stats = self.design.vocabulary.stats if self.design.vocabulary and block.kind == "Card" else ()
        return [*KEYS.get(block.kind, ()), *stats, *EVERYWHERE]

    def in_document(self, document: Document, point: Point) -> list[tuple[str, Span]]:
        """Each phrase, with what it replaces. That is always within the cursor's line."""
        typed = document.lines[point.line][: point.column]
        return [
            (phrase, Span(Point(point.line, start), point))
            for phrase, start in self._in_line(document, point.line, typed)
            if start >= 0
        ]

    def _in_line(self, document: Document, line: int, typed: str) -> list[Offer]:
        words = typed.lstrip("\ufeff").lstrip()
        start, indent = len(typed) - len(words), len(typed.removesuffix(words).lstrip("\ufeff").expandtabs(4))
        if words.startswith("#"):
            return []
        if not indent:
            return self._in_head(typed, start, document.path.suffix)
        if (block := document.block_at(line)) is None:
            return []
        above = [field for field in block.fields if (field.at.line or 0) <= line]
        if above and indent > above[-1].at.mark[0]:  # the value runs on from an earlier line
            key, text = above[-1].key, _running_on(above[-1].value, line, " " * indent + words)
        elif ":" in words:
            key, _, text = words.partition(":")
        else:
            given = {one.key.casefold() for one in block.fields}.difference(REPEATABLE)
            return _starting(typed, start, (f"{key}: " for key in self.keys_of(block) if key.casefold() not in given))
        offers = self.in_value(key.strip(), text := text.lstrip(), block.kind)
        shift = len(typed) - len(text)
        return [Offer(phrase, at + shift) for phrase, at in offers if at + shift >= start]

    def _in_head(self, typed: str, start: int, suffix: str) -> list[Offer]:
        kind, colon, name = typed[start:].partition(":")
        if not colon:
            return _starting(typed, start, (f"{kind}: " for kind in kinds_for(suffix, KEYS)))
        blocks = {"erratum": self.design.sources.blocks, "reading": self.design.sources.of_kind("Card")}
        names = (name for block in blocks.get(folded(kind), ()) for name in target_names(block))
        return _starting(typed, len(typed) - len(name.lstrip()), names)


def _running_on(value: Passage, line: int, typed: str) -> str:
    """The text of a value, with what has been typed in the place of this line and all after it."""
    earlier = [one for one in value.lines if (one.number or 0) <= line and one.whole[one.start :]]
    last = Line(typed, line + 1, len(typed) - len(typed.lstrip()))
    return evolve(value, lines=(*earlier, last), inline=value.inline and bool(earlier)).text


def _starting(text: str, start: int, phrases: Iterable[str]) -> list[Offer]:
    typed = text[start:].casefold()
    return [Offer(one, start) for one in dict.fromkeys(phrases) if one.casefold().startswith(typed)][:_MOST]
