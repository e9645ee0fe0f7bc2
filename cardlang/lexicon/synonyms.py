"""A row of a game's own table of synonyms.

N and M stand for a number, V and W for one word, and X, Y and Z for several words. A "^" before it means the start of
a sentence, and a full stop after it the end of a clause.
"""

from __future__ import annotations

import re
from functools import cached_property

from attrs import frozen

from cardlang.lexicon.atoms import atoms

SLOTS = frozenset("NMVWXYZ")
_PLAIN = re.compile(r"[A-Za-z ^]*( \.)?")


def _parts(phrase: str) -> tuple[str, ...]:
    if _PLAIN.fullmatch(phrase):
        return tuple(word if word in SLOTS else word.casefold() for word in phrase.split())
    return tuple(phrase[a.start : a.end] if phrase[a.start : a.end] in SLOTS else a.key for a in atoms(phrase))


@frozen
class Synonym:
    written: tuple[str, ...]
    read: tuple[str, ...]

    @classmethod
    def of(cls, written: str, read: str) -> Synonym:
        return cls(_parts(written), _parts(read))

    @cached_property
    def words(self) -> set[str]:
        return {part for part in self.written if part not in SLOTS} - {"^", ".", "+", "-"}

    @property
    def unfilled(self) -> set[str]:
        """The letters that it uses without saying what they stand for."""
        return {*self.read} & SLOTS - {*self.written}
