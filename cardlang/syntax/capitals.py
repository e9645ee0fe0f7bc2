"""Where a capital letter opens a sentence although no full stop comes before it."""

import re
from collections.abc import Sequence

from cardlang.lexicon.atoms import Atom
from cardlang.lexicon.phrases import BUILT_IN, Lexicon

TRIGGERS = ("when", "whenever", "while", "after", "at")
LINKS = ("and", "or", "then", "but", "otherwise", "only")
_BONUSES = re.compile(r"([-+]([^\w\s] ?[0-9]+|[0-9]+( \w+){1,2})[\s,]*)+")  # "+1 Card +$2"
_REST_OF_SENTENCE = re.compile(r" *[^.!\s][^.!\n]*")


def opens_a_sentence(text: str, atoms: Sequence[Atom], start: int, index: int, lexicon: Lexicon) -> bool:
    """It does if it starts a line, or plainly did before a spreadsheet ran the lines together, and is no name's.

    The sentence so far runs from `start`.
    """
    atom, before = atoms[index], atoms[index - 1]
    if not text[atom.start].isupper() or before.key in ",:;-—":
        return False
    if "\n" not in text[before.end : atom.start] and not _could_have_run_together(text, atoms, start, index):
        return False
    if any(end > index for at in range(max(index - 3, start), index) for end in _label_ends(atoms, at, lexicon)):
        return False
    readings = [(end, reading) for end, found in lexicon.matches(atoms, index) for reading in found]
    is_a_name = any(one.terminal == "NOUN" and one.origin != BUILT_IN for _, one in readings)
    if "\n" in text[before.end : atom.start]:
        return not is_a_name
    rest = _REST_OF_SENTENCE.match(text, atom.end)
    if not rest or text[atom.start : atom.end].isupper() or not before.key[-1].isalnum() or before.key in LINKS:
        return False
    after_bonuses = _BONUSES.fullmatch(text, atoms[start].start, before.end)
    labels = (end for end, one in readings if one.terminal == "LABEL")
    if any(mark.key in ":—" for end in labels for mark in atoms[end : end + 1]):
        return bool(after_bonuses) or not is_a_name
    terminals, has_two_parts = {one.terminal for _, one in readings}, "," in rest[0] or ":" in rest[0]
    if is_a_name or "SHORTHAND" in terminals:
        return False
    if not after_bonuses:
        return has_two_parts and atom.key in (*TRIGGERS, "if")
    is_a_subject = atom.key in ("each", "you", "your") and rest[0].lstrip()[0].islower()
    return is_a_subject or "VERB" in terminals or (has_two_parts and bool(terminals))


def _label_ends(atoms: Sequence[Atom], start: int, lexicon: Lexicon) -> list[int]:
    return [end for end, found in lexicon.matches(atoms, start) if any(one.terminal == "LABEL" for one in found)]


def _could_have_run_together(text: str, atoms: Sequence[Atom], start: int, index: int) -> bool:
    return atoms[start].key[0] in "+-" or atoms[index].key in (*TRIGGERS, "if") or ":" in text or "—" in text


def might_open_a_sentence(text: str, atom: Atom, before: Atom, terminals: set[str]) -> bool:
    """As "Draw" does in "Gain 2 mana Draw a card". That reading is for when the sentence has no other."""
    if text[atom.start : atom.end] != atom.key.title() or not before.key[-1].isalnum():
        return False
    return bool(terminals & {"VERB", "AUXILIARY", "KEYWORD"}) or atom.key in ("this", "each", "you", "your", "at")
