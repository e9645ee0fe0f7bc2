"""Divides a passage into sentences, and gives each line that ends in a colon the lines under it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from attrs import frozen

from cardlang.diagnostics import error
from cardlang.lexicon.atoms import Atom, atoms
from cardlang.lexicon.phrases import Lexicon
from cardlang.sources.limits import MOST_NESTING, MOST_RULE_CHARACTERS
from cardlang.sources.passages import Passage
from cardlang.syntax.brackets import is_rule_text
from cardlang.syntax.capitals import LINKS, TRIGGERS, opens_a_sentence

_DIVIDER = re.compile(r"^ *[-–—_]{2,} *$|^ *— *$", re.MULTILINE)  # a line across the card
_DIVIDING = frozenset('.!:-—"')


@frozen
class Sentence:
    """`breaks` are the atoms that start a line. A block has one list of sentences, or one for each bullet."""

    passage: Passage
    atoms: tuple[Atom, ...]
    breaks: frozenset[int] = frozenset()
    block: tuple[tuple[Sentence, ...], ...] = ()
    bulleted: bool = False
    starts_line: bool = True

    @property
    def text(self) -> str:
        return " ".join(self.passage.text[self.atoms[0].start : self.atoms[-1].end].split())

    @property
    def spelt(self) -> str:
        """From its atoms, which a synonym may have changed."""
        return re.sub(r" (?=[,:;']) *|(?<=\$) ", "", " ".join(atom.key for atom in self.atoms))


def divide(passage: Passage, lexicon: Lexicon) -> tuple[Sentence, ...]:
    divider = _Divider(passage, lexicon)
    return divider.sentences(0, len(divider.atoms), 0)


def reminders(passage: Passage, lexicon: Lexicon) -> list[tuple[int, int]]:
    """The stretches of text in brackets, which are printed but not compiled."""
    return _Divider(passage, lexicon).reminders


class _Divider:
    def __init__(self, passage: Passage, lexicon: Lexicon) -> None:
        if len(passage.text) > MOST_RULE_CHARACTERS:
            raise passage.error("limit", f"This text is over the limit of {MOST_RULE_CHARACTERS:,} characters")
        self.passage, self.lexicon = passage, lexicon
        self.reminders: list[tuple[int, int]] = []
        self.everything = atoms(passage.text, passage.marked)
        self.stops_may_be_named = lexicon.has_stops or any(mark in passage.text for mark in '"“”')
        self.atoms = self._without_reminders(self.everything)
        for first, last in (found.span() for found in _DIVIDER.finditer(passage.text)):
            self.atoms = [atom for atom in self.atoms if not first <= atom.start < last]
        starts = list(accumulate((len(line) + 1 for line in passage.text.split("\n")), initial=0))
        self.line = [bisect_right(starts, atom.start) - 1 for atom in self.atoms]
        self.indents = [-1, *passage.indents[1:]] if passage.inline else passage.indents

    @cached_property
    def named(self) -> set[Atom]:
        """A full stop, a bracket or a capital inside a name or inside quotation marks is part of it."""
        found, lexicon, named = self.everything, self.lexicon, set[Atom]()
        if not any(atom.key in '.!()"' for atom in found[:-1]) and (not found or found[-1].key not in "!)"):
            return named
        quoting = False
        for index, atom in enumerate(found):
            quoting ^= atom.key == '"'
            for end, _ in lexicon.matches(found, index):
                named.update(found[index + atom.key.isalnum() : end])
            if quoting:
                named.add(atom)
        return named

    def _without_reminders(self, found: list[Atom]) -> list[Atom]:
        if "(" not in self.passage.text:
            return found
        kept: list[Atom] = []
        opened: list[int] = []
        for index, atom in enumerate(found):
            if atom.key == "(" and atom not in self.named:
                opened.append(index)
                self._require_shallow(len(opened), atom)
            elif not opened:
                kept.append(atom)
            elif atom.key == ")" and atom not in self.named:
                start = opened.pop()
                if opened:
                    continue
                if is_rule_text(self.passage.text, found, start, index, self.lexicon):
                    self._require_joined(found[start + 1])
                    kept += self._without_reminders(found[start + 1 : index])
                else:
                    self.reminders.append((found[start].start, atom.end))
        if opened:
            raise error("syntax", "This bracket is never closed", self.passage.locate(*found[opened[0]][1:]))
        return kept

    def _require_joined(self, first: Atom) -> None:
        if first.key[0] in "+-" and first.key != "-":
            at, hint = self.passage.locate(first.start, first.end), 'Start the bracket with "or", or with "and".'
            raise error("unclear", "This could be in place of what comes before it, or as well", at, hint)

    def _require_shallow(self, depth: int, atom: Atom) -> None:
        if depth > MOST_NESTING:
            at = self.passage.locate(atom.start, atom.end)
            raise error("limit", f"This text is nested more deeply than the limit of {MOST_NESTING}", at)

    def _starts_line(self, index: int) -> bool:
        return index == 0 or self.line[index] != self.line[index - 1]

    def _closes(self, index: int) -> bool:
        """Whether a quotation mark is a closing one, with a new sentence after it."""
        following = self.passage.text[self.atoms[index].end :].lstrip()[:1]
        return sum(atom.key == '"' for atom in self.atoms[:index]) % 2 == 1 and not following.islower()

    def _is_bullet(self, index: int) -> bool:
        key, start, _ = self.atoms[index]
        return self.passage.text[start] == "•" or (self._starts_line(index) and key in ("-", "*"))

    def _opens_a_block(self, index: int) -> bool:
        """A colon at the end of a line, or a colon or a dash before a bullet."""
        key = self.atoms[index].key
        if key == ":" and self._starts_line(index + 1):
            return True
        return key in (":", "-", "—") and not self._is_bullet(index) and self._is_bullet(index + 1)

    def _deeper_than(self, indent: int, start: int, end: int) -> int:
        """The end of the run of lines that are indented further than this."""
        return next((n for n in range(start, end) if self.indents[self.line[n]] <= indent), end)

    def sentences(self, start: int, end: int, depth: int) -> tuple[Sentence, ...]:
        if depth:
            self._require_shallow(depth, self.atoms[start - 1])
        found, index, text = [], start, self.passage.text
        while index < end:
            atom, after = self.atoms[index], index + 1
            if atom.key in ".…" and index > start and (endings := self._endings(index, end)):
                opening = tuple(self.atoms[start:index])
                for first, last in pairwise(endings):
                    words = (*opening, *self.atoms[first : last - (self.atoms[last - 1].key == ".")])
                    found.append(Sentence(self.passage, words, starts_line=False))
                start = index = endings[-1]
                continue
            if after < end and atom.key not in _DIVIDING and not text[self.atoms[after].start].isupper():
                index = after
                continue
            block: tuple[tuple[Sentence, ...], ...] = ()
            if after < end and self._opens_a_block(index):
                block, after = self._block(start, after, end, depth + 1)
            stops = bool(block) or (atom.key in (".", "!") and not (self.stops_may_be_named and atom in self.named))
            last = index if stops else after
            if not stops and start < after < end and opens_a_sentence(text, self.atoms, start, after, self.lexicon):
                stops = self.atoms[after] not in self.named
            # A full stop just inside closing quotation marks ends the sentence around them too.
            stops |= atom.key == '"' and index > start and self.atoms[index - 1].key == "." and self._closes(index)
            if (stops or after == end) and last > start:
                breaks = self._breaks(start, last)
                bulleted = len(block) > 1 or (bool(block) and self._is_bullet(index + 1))
                words = tuple(self.atoms[start:last])
                found.append(Sentence(self.passage, words, breaks, block, bulleted, self._starts_line(start)))
            start, index = after if stops else start, after
        return tuple(found)

    def _endings(self, index: int, end: int) -> list[int]:
        """After "If it is a...", each line that has a comma finishes the sentence in its own way."""
        dots = "".join(atom.key for atom in self.atoms[index : index + 3])
        start = index + (1 if dots[0] == "…" else 3 if dots == "..." else end)
        if start >= end or not self._starts_line(start):
            return []
        edges = [start]
        for first, after in pairwise([*(n for n in range(start, end) if self._starts_line(n)), end]):
            keys = [atom.key for atom in self.atoms[first:after]]
            if "," not in keys or keys[0] in (*TRIGGERS, "if") or self.line[first] > self.line[first - 1] + 1:
                break
            edges.append(after)
        return edges if edges[2:] else []

    def _breaks(self, start: int, end: int) -> frozenset[int]:
        if self.line[start] == self.line[end - 1]:
            return frozenset()
        return frozenset(n - start for n in range(start + 1, end) if self._starts_line(n))

    def _block(self, opener: int, start: int, end: int, depth: int) -> tuple[tuple[tuple[Sentence, ...], ...], int]:
        items = []
        while start < end and self._is_bullet(start):
            line_end = next((n for n in range(start + 1, end) if self._starts_line(n) or self._is_bullet(n)), end)
            stop = self._deeper_than(self.indents[self.line[start]], line_end, end)
            items.append(self.sentences(start + 1, stop, depth))
            start = stop
        if items:
            return tuple(items), start
        stop = self._deeper_than(self.indents[self.line[opener]], start, end)
        if stop > start:
            return (self.sentences(start, stop, depth),), stop
        edges = [start, *self._ends_of_flush_lines(start, end)]
        if len(edges) < 3:  # a single line is the rest of the sentence
            return (), start
        return tuple(self.sentences(first, last, depth) for first, last in pairwise(edges)), edges[-1]

    def _ends_of_flush_lines(self, start: int, end: int) -> Iterator[int]:
        """A spreadsheet's cell has no indents, so a colon takes the lines up to a gap or another ability."""
        starts = [n for n in range(start, end) if self._starts_line(n)]
        for first, after in pairwise([*starts, end]):
            keys = [atom.key for atom in self.atoms[first:after]]
            terminals = {one.terminal for _, found in self.lexicon.matches(self.atoms, first) for one in found}
            apart = self.line[first] > self.line[first - 1] + 1 or self._is_bullet(first)
            if apart or ":" in keys or "KEYWORD" in terminals or keys[0] in TRIGGERS:
                return
            runs_on = after < end and self.passage.text[self.atoms[after].start].islower()
            if not (runs_on or keys[-1] in (",", ";", *LINKS) or (after < end and self.atoms[after].key in LINKS)):
                yield after
            elif keys[-1] in (";", "or"):
                return
