"""Syntax trees: what the grammar makes of a sentence, and where each part of it stands."""

from typing import Any

from attrs import frozen
from lark import Token


class Word(Token):
    """A phrase of the text, with what the vocabulary says it means."""

    __slots__ = ("meaning",)
    meaning: Any


class Node:
    """A rule of the grammar, by name. Its children are nodes, words, and None for a part left out."""

    __slots__ = ("children", "data")

    def __init__(self, data: str, children: list[Any]) -> None:
        self.data, self.children = str(data), children


@frozen
class Span:
    start: int
    end: int


def span(part: object) -> tuple[int, int]:
    """Where a word, a node or a list of them stands in its passage."""
    starts, ends, pending = [], [], [part]
    while pending:
        match pending.pop():
            case Span(start, end) | Word(start_pos=int(start), end_pos=int(end)):
                starts.append(start)
                ends.append(end)
            case Node(children=children) | [*children]:
                pending += children
    return min(starts, default=0), max(ends, default=0)
