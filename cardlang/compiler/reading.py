"""Gives a sentence its one meaning, or says why it has none or has two."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from cardlang.compiler.failures import ambiguity, failure
from cardlang.compiler.scope import Mistake, Scope
from cardlang.compiler.vocabulary import Circular
from cardlang.diagnostics import InputError
from cardlang.syntax.layout import MOST_NESTING, Sentence, divide
from cardlang.syntax.parser import Parses, parse
from cardlang.syntax.trees import Node
from cardlang_engine.effects.trees import find, rename
from cardlang_engine.effects.values import Ref

T = TypeVar("T")
Compile = Callable[[Node, Scope], T]


def read(sentence: Sentence, scope: Scope, compile_tree: Compile[T], start: str = "text") -> T:
    """The meaning that the best-ranked sensible readings share. Updates the scope to follow it."""
    parses = parse(sentence, scope.lexicon, start)
    meanings, mistakes = _try(parses, scope, compile_tree)
    if not meanings:
        raise failure(sentence, scope, parses, mistakes, lambda s, inner: _compiles(s, inner, compile_tree, start))
    meaning, after = meanings[0]
    for other, _ in meanings[1:]:
        if _comparable(other, scope) != _comparable(meaning, scope):
            raise ambiguity(sentence, scope, meaning, other)
    scope.adopt(after)
    return meaning


def read_whole(scope: Scope, compile_tree: Compile[T], start: str) -> T:
    """Reads a value that is one phrase or one claim."""
    sentences = divide(scope.passage, scope.lexicon)
    if len(sentences) != 1 or sentences[0].block:
        raise scope.passage.error("syntax", f"This must be a single {'phrase' if start == 'phrase' else 'sentence'}")
    return read(sentences[0], scope, lambda tree, inner: compile_tree(tree.children[0], inner), start)


def _try(parses: Parses, scope: Scope, compile_tree: Compile[T]) -> tuple[list[tuple[T, Scope]], list[Mistake]]:
    meanings: list[tuple[T, Scope]] = []
    mistakes = []
    best = 0
    for rank, tree in parses.trees:
        if meanings and rank > best:
            break
        branch, best = scope.branch(), rank
        try:
            if parses.depth > MOST_NESTING:
                raise Mistake("limit", f"This is nested more deeply than the limit of {MOST_NESTING}", tree)
            meanings.append((compile_tree(tree, branch), branch))
        except Mistake as mistake:
            mistake.weak |= rank > parses.trees[0][0]
            mistakes.append(mistake)
        except Circular as circle:
            names = " -> ".join([*circle.names, circle.names[0]])
            message = f'"{circle.names[0]}" is defined in terms of itself: {names}'
            mistakes.append(Mistake("circular", message, tree, "One of these must be said in other words."))
    return meanings, mistakes


def _compiles(sentence: Sentence, scope: Scope, compile_tree: Compile[T], start: str) -> bool:
    try:
        return bool(_try(parse(sentence, scope.lexicon, start), scope, compile_tree)[0])
    except InputError:
        return False


def _comparable(meaning: T, scope: Scope) -> T:
    """Two readings may number their own names in different orders."""
    own = dict.fromkeys(ref for ref in find(meaning, Ref) if ref.number > scope.refs)
    numbers = {ref: Ref(-index) for index, ref in enumerate(own)}
    return rename(meaning, lambda ref: numbers.get(ref, ref))
