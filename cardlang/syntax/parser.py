"""Runs Lark's LALR table over every reading of a sentence, and builds a tree for each that fits."""

from __future__ import annotations

from typing import Any, TypeAlias

from attrs import frozen

from cardlang.syntax.grammar import table
from cardlang.syntax.layout import Sentence
from cardlang.syntax.lexer import Edge, lattice
from cardlang.syntax.lexicon import Lexicon
from cardlang.syntax.trees import Node, Word

MOST_TRIES = 30_000
MOST_READINGS = 400
SECOND_SENSE_RANK = 100  # what a word's lesser sense adds to a reading's rank, where an unlikely mark adds 1
_SHALLOW = 40  # a sentence of no more atoms than this cannot nest too deeply
_FLAT = ("step", "clause", "predicate", "test", "relative", "described", "argument", "nominal", "words")

Stack: TypeAlias = tuple[int, Any]  # a state, and the stack under it
Trail: TypeAlias = tuple[Edge, int, Any] | None  # the last word, where it starts, and the trail before it


@frozen
class Parses:
    """Trees from the best-ranked down. With none, `reached` is the atom at which every reading failed."""

    trees: list[tuple[int, Node]]
    reached: int
    too_many: bool = False
    depth: int = 0  # how many clauses and phrases lie within each other


def feed(moves: list[dict[str, Any]], stack: Stack, terminal: str, final: int = -1) -> Stack | None:
    while (move := moves[stack[0]].get(terminal)) is not None:
        if move.__class__ is int:
            return (move, stack)
        name, length, _, _ = move
        for _ in range(length):
            stack = stack[1]
        stack = (moves[stack[0]][name], stack)
        if stack[0] == final:
            return stack
    return None


def parse(sentence: Sentence, lexicon: Lexicon, start: str = "text", words: list[list[Edge]] | None = None) -> Parses:
    edges, moves, final = lattice(sentence, lexicon, words), table()["moves"], table()["ends"][start]
    last = len(edges) - 1
    pending: list[tuple[int, Stack, Trail]] = [(0, (table()["starts"][start], None), None)]
    complete: list[Trail] = []
    reached = 0
    for _ in range(MOST_TRIES):
        if not pending or len(complete) > MOST_READINGS:
            break
        at, stack, trail = pending.pop()
        reached = max(reached, at)
        accepted = moves[stack[0]]
        if at == last and feed(moves, stack, "$END", final):
            complete.append(trail)
        if "_END" in accepted and (closed := feed(moves, stack, "_END")):
            pending.append((at, closed, (Edge("_END", None, at), at, trail)))
        if at in sentence.breaks and (ended := feed(moves, stack, "_BREAK")):
            pending.append((at, ended, (Edge("_BREAK", None, at), at, trail)))
        for edge in edges[at]:
            if edge.terminal in accepted and (shifted := feed(moves, stack, edge.terminal)):
                pending.append((edge.end, shifted, (edge, at, trail)))
    if pending:
        return Parses([], reached, too_many=True)
    trees = [_tree(sentence, trail, start) for trail in complete]
    depth = _depth(trees[0][1]) if trees and last > _SHALLOW else 0
    return Parses(sorted(trees, key=lambda ranked: ranked[0]), reached, depth=depth)


def _depth(tree: Node) -> int:
    deepest, pending = 0, [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        deepest = max(deepest, depth)
        pending += [(child, depth + (child.data not in _FLAT)) for child in node.children if isinstance(child, Node)]
    return deepest


def _tree(sentence: Sentence, trail: Trail, start: str) -> tuple[int, Node]:
    """Runs the table once more over a reading that fits, this time keeping what each reduction makes."""
    atoms, words, rank = sentence.atoms, [Word("$END", None, "", 0, 0)], 0
    while trail is not None:
        edge, at, trail = trail
        first, last = atoms[min(at, len(atoms) - 1)].start, atoms[min(edge.end, len(atoms)) - 1].end
        words.append(Word(edge.terminal, edge.meaning, sentence.passage.text[first:last], first, last))
        rank += edge.outranked * (1 if edge.end == at else SECOND_SENSE_RANK)
    moves, states = table()["moves"], [table()["starts"][start]]
    made: list[list[Any]] = []  # for each state on the stack, the children that it adds to its parent
    while states[-1] != table()["ends"][start]:
        move = moves[states[-1]][words[-1].type]
        if isinstance(move, int):
            word = words.pop()
            states.append(move)
            made.append([] if word.type.startswith("_") else [word])
            continue
        name, length, node, collapses = move
        children = [child for part in made[-length:] for child in part]
        del states[-length:], made[-length:]
        states.append(moves[states[-1]][name])
        made.append(children if node is None or (collapses and len(children) == 1) else [Node(node, children)])
    return rank, made[0][0]
