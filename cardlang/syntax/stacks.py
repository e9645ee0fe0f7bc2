"""Runs Lark's LALR table. Sentences share most of their stacks, so each stack remembers where a terminal leads."""

from __future__ import annotations

from typing import NamedTuple

from cardlang.syntax.grammar import table

END = "$END"
_MOST_REMEMBERED = 50_000


class Reduction(NamedTuple):
    length: int
    node: str | None  # None if its children go straight into its parent's
    collapses: bool  # whether a lone child stands in for the node


class Move(NamedTuple):
    """The stack after a terminal, and those reductions before it that can change the tree."""

    stack: Stack
    reductions: tuple[Reduction, ...]


class Stack:
    """Equal stacks with one bottom are one object."""

    __slots__ = ("_above", "_bottom", "_under", "expected", "moves", "state")

    def __init__(self, state: int, under: Stack | None, bottom: _Bottom) -> None:
        self.state, self._under, self._bottom = state, under, bottom
        self.expected = table()["moves"][state]  # at least the terminals that can come next
        self.moves: dict[str, Move | None] = {}
        self._above: dict[int, Stack] = {}

    def feed(self, terminal: str) -> Move | None:
        if terminal not in self.moves:
            self.moves[terminal] = self._work_out(terminal)
        return self.moves[terminal]

    def _pushed(self, state: int) -> Stack:
        if state not in self._above:
            self._bottom.size += 1
            self._above[state] = Stack(state, self, self._bottom)
        return self._above[state]

    def _work_out(self, terminal: str) -> Move | None:
        stack, reductions, lone = self, list[Reduction](), False
        while (move := stack.expected.get(terminal)) is not None:
            if isinstance(move, int):
                return Move(stack._pushed(move), tuple(reductions))
            name, length, node, collapses = move
            for _ in range(length):
                stack = stack._under or stack
            stack = stack._pushed(stack.expected[name])
            if length > 1 or (node is not None and not (collapses and lone)):
                reductions.append(Reduction(length, node, collapses))
                lone = node is not None
            if stack.state == self._bottom.final:
                return Move(stack, tuple(reductions))
        return None


class _Bottom:
    def __init__(self, start: str) -> None:
        self.size, self.final = 0, table()["ends"][start]
        self.stack = Stack(table()["starts"][start], None, self)


_bottoms: dict[str, _Bottom] = {}


def empty(start: str) -> Stack:
    """The stack before the first word, for one of the grammar's start rules."""
    if start not in _bottoms or _bottoms[start].size > _MOST_REMEMBERED:
        _bottoms[start] = _Bottom(start)
    return _bottoms[start].stack
