"""Tells the line breaks that a text means from those where a sentence only runs over, as it may in a block file."""

from itertools import pairwise

from cardlang.sources.passages import Passage


def runs_over(before: str, line: str) -> bool:
    """Whether two lines of a block file, with no blank line between them, are one line of the text."""
    before, first = before.strip(), line.lstrip()[:1]
    # Lines such as "+1 Card" and "Guard, Armor 2" are whole, though they have no full stop.
    is_whole = before.startswith("+") or all(0 < len(part.split()) <= 2 for part in before.split(","))
    ended = before.endswith(tuple(".:!)")) or (is_whole and first.isupper())
    return not ended and first not in "+-*•"


def insists(passage: Passage, index: int) -> bool:
    """Whether a line is a new one, however it reads."""
    return passage.cell is not None or passage.lines[index].apart


def unwrapped(passage: Passage | None) -> str:
    """The text with the line breaks that it means."""
    if passage is None:
        return ""
    lines = passage.text.split("\n")
    text = lines[0]
    for index, (before, line) in enumerate(pairwise(lines), 1):
        text += f" {line.strip()}" if runs_over(before, line) and not insists(passage, index) else f"\n{line}"
    return text
