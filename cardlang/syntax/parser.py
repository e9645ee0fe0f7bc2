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
        name, length = move[0], move[1]
        stack = stack[1]
        while length > 1:
            stack, length = stack[1], length - 1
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
    moves, states, final = table()["moves"], [table()["starts"][start]], table()["ends"][start]
    made: list[Any] = []  # the children that wait for a parent
    firsts: list[int] = []  # for each state on the stack, where its share of those begins
    word = words.pop()
    while states[-1] != final:
        move = moves[states[-1]][word.type]
        if move.__class__ is int:
            states.append(move)
            firsts.append(len(made))
            if word.type[0] != "_":
                made.append(word)
            word = words.pop()
            continue
        name, length, node, collapses = move
        if length > 1:
            del states[1 - length :], firsts[1 - length :]
        states[-1] = moves[states[-2]][name]
        if node is not None and not (collapses and len(made) - firsts[-1] == 1):
            made[firsts[-1] :] = [Node(node, made[firsts[-1] :])]
    return rank, made[0]
