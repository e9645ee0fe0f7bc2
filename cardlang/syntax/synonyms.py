"""Finds the other ways to write a sentence that a game's own table of synonyms allows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

from attrs import evolve

from cardlang.lexicon.atoms import Atom
from cardlang.lexicon.phrases import NUMBERS
from cardlang.lexicon.synonyms import Synonym
from cardlang.syntax.layout import Sentence

MOST_REWORDINGS = 48
_NEW_LINE = "¶"
_WORD = rf"[^ ,:;—{_NEW_LINE}]+ "
_SLOTS = {
    **dict.fromkeys("NM", rf"(?:\$ )?(?:[-+]?[0-9]+|{'|'.join(NUMBERS)}) "),
    **dict.fromkeys("VW", _WORD),
    **dict.fromkeys("XYZ", rf"(?:{_WORD}){{1,16}}?"),
}
_START = rf"(?:^|(?<=[:;—{_NEW_LINE}] ))"
_END = rf"(?=$|[,:;{_NEW_LINE}]|and |then )"


@cache
def _pattern(written: tuple[str, ...]) -> re.Pattern[str]:
    pieces = []
    for index, part in enumerate(written):
        if part in "+-" and written[index + 1 : index + 2] in (("N",), ("M",)):
            pieces.append(rf"(?=\{part}[0-9])")
        elif part in _SLOTS:
            pieces.append(f"(?P={part})" if part in written[:index] else f"(?P<{part}>{_SLOTS[part]})")
        else:
            pieces.append({"^": _START, ".": _END}.get(part, re.escape(f"{part} ")))
    open_ended = written[-1] in "XYZ" and written[-1] in _SLOTS
    return re.compile("(?<![^ ])" + "".join(pieces) + rf"(?=$|[,:;{_NEW_LINE}])" * open_ended)


def _applied(words: tuple[Atom, ...], synonyms: Sequence[Synonym]) -> Iterator[tuple[Atom, ...]]:
    """The words with one synonym put in. What it adds takes the place in the text of what it replaces."""
    keys, line = {atom.key for atom in words}, "".join(f"{atom.key} " for atom in words)
    index = {at: n for n, at in enumerate(accumulate((len(atom.key) + 1 for atom in words), initial=0))}
    for synonym in synonyms:
        for found in _pattern(synonym.written).finditer(line) if synonym.words <= keys else ():
            first, last = index[found.start()], index[found.end()]
            new: list[Atom] = []
            for part in synonym.read:
                if part in _SLOTS:
                    new += words[index[found.start(part)] : index[found.end(part)]]
                    _with_its_sign(new, part, synonym)
                else:
                    new.append(Atom(part, words[first].start, words[last - 1].end))
            if changed := (*words[:first], *new, *words[last:]):
                yield changed


def _with_its_sign(words: list[Atom], slot: str, synonym: Synonym) -> None:
    """In "+N", the sign is the synonym's own, and N is the number after it."""
    if any(sign in "+-" and part == slot in "NM" for sign, part in pairwise(synonym.written)):
        words[-1] = words[-1]._replace(key=words[-1].key.lstrip("+-"))
    if slot in "NM" and words[-1].key.isdigit() and len(words) > 1 and words[-2].key in "+-":
        words[-2:] = [words[-1]._replace(key=words[-2].key + words[-1].key)]


def rewordings(sentence: Sentence, synonyms: Sequence[Synonym]) -> Iterator[list[Sentence]]:
    """Those that take one synonym, then those that take two, and so on."""
    words: list[Atom] = []
    for index, atom in enumerate(sentence.atoms):
        words += [atom._replace(key=_NEW_LINE), atom] if index in sentence.breaks else [atom]
    latest, met = [tuple(words)], {tuple(atom.key for atom in words)}
    while latest:
        found = {tuple(atom.key for atom in new): new for old in latest for new in _applied(old, synonyms)}
        latest = [new for keys, new in found.items() if keys not in met][: MOST_REWORDINGS - len(met)]
        met.update(tuple(atom.key for atom in new) for new in latest)
        yield [_sentence(sentence, new) for new in latest if any(atom.key != _NEW_LINE for atom in new)]


def _sentence(original: Sentence, words: tuple[Atom, ...]) -> Sentence:
    kept: list[Atom] = []
    breaks = set()
    for atom in words:
        if atom.key == _NEW_LINE:
            breaks.add(len(kept))
        else:
            kept.append(atom)
    return evolve(original, atoms=tuple(kept), breaks=frozenset(breaks))
