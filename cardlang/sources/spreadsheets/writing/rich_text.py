"""Keeps the lettering of a cell, such as one word in red, when its text is changed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import TypeVar

from cardlang.sources.spreadsheets.type_styles import STRUCK, Runs
from cardlang.sources.spreadsheets.writing.books import Content

Style = TypeVar("Style")


def struck_letters(runs: Runs) -> frozenset[int]:
    """With the space that only sets them apart from the next word."""
    marked = "".join("\0" * len(words) if style & STRUCK else words for words, style in runs)
    return frozenset(at for found in re.finditer(r"(?<![^ \n])\0+ |\0+", marked) for at in range(*found.span()))


def restyled(runs: Sequence[tuple[str, Style]], content: Content) -> list[tuple[str, Style | None]]:
    """New letters look like those that they replace, or else like the one before, as they do when typed in."""
    old = [(letter, style) for words, style in runs for letter in words]
    seen, text = [at for at in range(len(old)) if at not in content.struck], content.text
    placed: list[tuple[int, str, Style | None]] = [(at, *old[at]) for at in content.struck if at < len(old)]
    before = "".join(old[at][0] for at in seen)
    for how, start, end, first, last in SequenceMatcher(None, before, text, autojunk=False).get_opcodes():
        like = seen[max(start - 1, 0) if how == "insert" else start] if seen else len(old)
        places = seen[start:end] if how == "equal" else [like] * (last - first)
        placed += [(at, new, old[at][1] if seen else None) for at, new in zip(places, text[first:last], strict=True)]
    groups = groupby(sorted(placed, key=lambda letter: letter[0]), key=lambda letter: letter[2])
    return [("".join(letter for _, letter, _ in some), style) for style, some in groups]
