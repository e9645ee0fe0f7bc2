"""Asks the grammar which sense each word of a text has, since one word can be a verb here and a zone there."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from cardlang.diagnostics import InputError
from cardlang.lexicon.atoms import atoms
from cardlang.lexicon.phrases import Lexicon, Reading
from cardlang.sources.passages import Passage
from cardlang.syntax.layout import Sentence, divide
from cardlang.syntax.parser import parse

_MOST_TREES = 8


class Sense(NamedTuple):
    start: int
    end: int
    readings: list[Reading]


def senses(passage: Passage, lexicon: Lexicon, start: str | None) -> Iterator[Sense]:
    """Where the grammar has no say, the longest phrase is the one meant, in all of its senses."""
    parsed: set[tuple[int, int, str, object]] = set()
    with suppress(InputError):
        for sentence in _all(divide(passage, lexicon)) if start else ():
            parsed.update(_parsed(sentence, lexicon, start or ""))
    words, at = atoms(passage.text, passage.marked), 0
    while at < len(words):
        begins, matches = words[at].start, list(lexicon.matches(words, at))
        fitting = [
            (after, kept)
            for after, readings in matches
            if (kept := [one for one in readings if (begins, words[after - 1].end, *one[:2]) in parsed])
        ]
        at, readings = max(fitting or matches, key=lambda match: match[0], default=(at + 1, []))
        yield Sense(begins, words[at - 1].end, readings)


def _all(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        yield sentence
        yield from _all(inner for lines in sentence.block for inner in lines)


def _parsed(sentence: Sentence, lexicon: Lexicon, start: str) -> Iterator[tuple[int, int, str, object]]:
    trees = parse(sentence, lexicon, start).trees
    for _, build in islice(takewhile(lambda tree: tree[0] == trees[0][0], trees), _MOST_TREES):
        for word in build().words:
            own = [atom for n, atom in enumerate(sentence.atoms) if word.tokens >> n & 1]
            if own and isinstance(word.meaning, Hashable):
                yield own[0].start, own[-1].end, word.kind, word.meaning
