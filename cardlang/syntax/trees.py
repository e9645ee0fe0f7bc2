"""Syntax trees: what the grammar makes of a sentence, and where each part of it stands."""

from typing import Any

from attrs import frozen


class Word:
    """A phrase of the text, with the terminal that it was read as and what the vocabulary says it means."""

    __slots__ = ("end", "meaning", "start", "text", "type")

    def __init__(self, terminal: str, meaning: Any, text: str, start: int, end: int) -> None:
        self.type, self.meaning, self.text, self.start, self.end = terminal, meaning, text, start, end


class Node:
    """A rule of the grammar, by name. Its children are nodes and words."""

    __slots__ = ("children", "data", "sense")

    def __init__(self, data: str, children: list[Any]) -> None:
        self.data, self.children = data, children
        self.sense: Any = None  # what the compiler has made of it, where that depends on its words alone


@frozen
class Span:
    start: int
    end: int


def span(part: object) -> tuple[int, int]:
    """Where a word, a node or a list of them stands in its passage."""
    starts, ends, pending = [], [], [part]
    while pending:
        match pending.pop():
            case Span(start, end) | Word(start=start, end=end):
                starts.append(start)
                ends.append(end)
            case Node(children=children) | [*children]:
                pending += children
    return min(starts, default=0), max(ends, default=0)
