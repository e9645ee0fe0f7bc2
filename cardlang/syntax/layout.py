"""Divides a passage into sentences, and gives each line that ends in a colon the lines under it."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from attrs import frozen

from cardlang.diagnostics import error
from cardlang.sources.limits import MOST_NESTING, MOST_RULE_CHARACTERS
from cardlang.sources.passages import Passage
from cardlang.syntax.atoms import Atom, atoms
from cardlang.syntax.lexicon import BUILT_IN, Lexicon

# These change a number, so they are compiled even in brackets.
_PART_OF_A_SUM = re.compile(r"round(ed)? up|(to a )?(min|max)(imum)? (of )?(\S )?[0-9]+")
_OPENERS = ("when", "whenever", "while", "if", "after", "at")
_LINKS = ("and", "or", "then", "but", "otherwise", "only")
_BONUSES = re.compile(r"([-+]([^\w\s] ?[0-9]+|[0-9]+( \w+){1,2})[\s,]*)+")  # "+1 Card +$2"
_REST_OF_SENTENCE = re.compile(r" +[^.!\s][^.!\n]*")
_DIVIDER = re.compile(r"^ *[-–—_]{2,} *$|^ *— *$", re.MULTILINE)  # a line across the card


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
        everything = atoms(passage.text, passage.marked)
        self.named = self._marks_in_names(everything, lexicon)
        rules = [found.span() for found in _DIVIDER.finditer(passage.text)]
        self.atoms = [a for a in self._without_reminders(everything) if not any(x <= a.start < y for x, y in rules)]
        starts = list(accumulate((len(line) + 1 for line in passage.text.split("\n")), initial=0))
        self.line = [bisect_right(starts, atom.start) - 1 for atom in self.atoms]
        self.indents = [-1, *passage.indents[1:]] if passage.inline else passage.indents

    @staticmethod
    def _marks_in_names(found: list[Atom], lexicon: Lexicon) -> set[Atom]:
        """A full stop or a bracket inside a name or inside quotation marks is part of it."""
        named: set[Atom] = set()
        if not any(atom.key in '.!()"' for atom in found[:-1]) and (not found or found[-1].key not in "!)"):
            return named
        quoting = False
        for index, atom in enumerate(found):
            quoting ^= atom.key == '"'
            for end, _ in lexicon.matches(found, index):
                named.update(found[index:end])
            if quoting:
                named.add(atom)
        return named

    def _without_reminders(self, found: list[Atom]) -> list[Atom]:
        kept, opened = [], []
        for atom in found:
            if atom.key == "(" and atom not in self.named:
                opened.append(atom)
                self._require_shallow(len(opened), atom)
            elif not opened:
                kept.append(atom)
            elif atom.key == ")" and atom not in self.named:
                start = opened.pop().start
                inside = [one for one in found if start < one.start < atom.start]
                if _PART_OF_A_SUM.fullmatch(" ".join(one.key for one in inside)):
                    kept += inside
                self.reminders += [] if opened else [(start, atom.end)]
        if opened:
            raise error("syntax", "This bracket is never closed", self.passage.locate(*opened[0][1:]))
        return kept

    def _require_shallow(self, depth: int, atom: Atom) -> None:
        if depth > MOST_NESTING:
            at = self.passage.locate(atom.start, atom.end)
            raise error("limit", f"This text is nested more deeply than the limit of {MOST_NESTING}", at)

    def _starts_line(self, index: int) -> bool:
        return index == 0 or self.line[index] != self.line[index - 1]

    def _opens_a_sentence(self, start: int, index: int) -> bool:
        """A capital letter that is not a name's needs no full stop before it, if it starts a line or once did."""
        if not self.passage.text[self.atoms[index].start].isupper() or self.atoms[index - 1].key in ",:;-—":
            return False
        readings = [reading for _, found in self.lexicon.matches(self.atoms, index) for reading in found]
        if self.atoms[index] in self.named or any(
            one.terminal == "NOUN" and one.origin != BUILT_IN for one in readings
        ):
            return False
        return self._starts_line(index) or self._lost_its_line(start, index, {one.terminal for one in readings})

    def _lost_its_line(self, start: int, index: int, terminals: set[str]) -> bool:
        """Spreadsheets often run a card's lines together: "+1 Card When you trash this, +2 Cards"."""
        text, atom, before = self.passage.text, self.atoms[index], self.atoms[index - 1]
        rest = _REST_OF_SENTENCE.match(text, atom.end)
        if not rest or text[atom.start : atom.end].isupper() or not before.key[-1].isalnum() or before.key in _LINKS:
            return False
        has_two_parts = "," in rest[0] or ":" in rest[0]
        if "SHORTHAND" in terminals or not _BONUSES.fullmatch(text, self.atoms[start].start, before.end):
            return has_two_parts and atom.key in _OPENERS
        is_a_subject = atom.key in ("each", "you", "your") and rest[0].lstrip()[0].islower()
        return is_a_subject or "VERB" in terminals or (has_two_parts and bool(terminals))

    def _closes(self, index: int) -> bool:
        """Whether a quotation mark is a closing one, with a new sentence after it."""
        following = self.passage.text[self.atoms[index].end :].lstrip()[:1]
        return sum(atom.key == '"' for atom in self.atoms[:index]) % 2 == 1 and not following.islower()

    def _is_bullet(self, index: int) -> bool:
        return self._starts_line(index) and self.atoms[index].key in ("-", "*")

    def _deeper_than(self, indent: int, start: int, end: int) -> int:
        """The end of the run of lines that are indented further than this."""
        return next((n for n in range(start, end) if self.indents[self.line[n]] <= indent), end)

    def sentences(self, start: int, end: int, depth: int) -> tuple[Sentence, ...]:
        if depth:
            self._require_shallow(depth, self.atoms[start - 1])
        found = []
        index = start
        while index < end:
            atom, after = self.atoms[index], index + 1
            block: tuple[tuple[Sentence, ...], ...] = ()
            if atom.key == ":" and after < end and self._starts_line(after):
                block, after = self._block(start, after, end, depth + 1)
            stops = bool(block) or (atom.key in (".", "!") and atom not in self.named)
            last = index if stops else after
            stops |= start < after < end and self._opens_a_sentence(start, after)
            # A full stop just inside closing quotation marks ends the sentence around them too.
            stops |= atom.key == '"' and index > start and self.atoms[index - 1].key == "." and self._closes(index)
            if (stops or after == end) and last > start:
                breaks = frozenset(n - start for n in range(start + 1, last) if self._starts_line(n))
                bulleted = bool(block) and self._is_bullet(index + 1)
                words = tuple(self.atoms[start:last])
                found.append(Sentence(self.passage, words, breaks, block, bulleted, self._starts_line(start)))
            start, index = after if stops else start, after
        return tuple(found)

    def _block(self, opener: int, start: int, end: int, depth: int) -> tuple[tuple[tuple[Sentence, ...], ...], int]:
        items = []
        while start < end and self._is_bullet(start):
            line_end = next((n for n in range(start + 1, end) if self._starts_line(n)), end)
            stop = self._deeper_than(self.indents[self.line[start]], line_end, end)
            items.append(self.sentences(start + 1, stop, depth))
            start = stop
        if items:
            return tuple(items), start
        stop = self._deeper_than(self.indents[self.line[opener]], start, end)
        return ((self.sentences(start, stop, depth),) if stop > start else ()), stop
