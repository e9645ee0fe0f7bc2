"""The marks that have no width. Each stands only where it could be needed, which keeps the readings few."""

import re
from collections.abc import Iterator

from cardlang.syntax.capitals import might_open_a_sentence
from cardlang.syntax.edges import Edge
from cardlang.syntax.layout import Sentence

OPENS_A_PHRASE = frozenset(
    ("DETERMINER", "NUMBER", "DICE", "THAT_MANY", "QUOTE", "SLASHED", "PRONOUN", "BOUND", "WHICHEVER")
)
_DOERS = re.compile(r"(you|they|he|it) |(your|an) opponent|(that|another|other|the) player")
_DOERS_START = frozenset(("you", "they", "he", "it", "your", "an", "that", "another", "other", "the"))
_BONUSES_AFTER_WORDS = re.compile(r"(?!\+[^:]*$).* \+( \S )?[0-9]+( \w+){0,2}|.*[,:] \+( \S )?[0-9]+( \w+){0,2}")
_GIVING = frozenset(("give", "gives", "grant", "grants"))
_TWO_OBJECTS = _GIVING | {"cost", "costs", "pay", "pays"}
_SECOND_OBJECTS = OPENS_A_PHRASE | {"KEYWORD"}
_BEFORE_A_MARK = frozenset(("", "and", "or", "that", "if", "while", "unless", "for", "otherwise", *",:;-—"))
_SUBJECTS = ("it", "this", "you", "they")


def might_be_marked(sentence: Sentence, keys: list[str]) -> list[bool]:
    """For each atom, whether any of the marks below could stand before it. At most of them none can."""
    text, anywhere = sentence.passage.text, keys[0] in ("on", "in", "during") or not _TWO_OBJECTS.isdisjoint(keys)
    return [
        anywhere
        or bool(sentence.breaks)
        or before in _BEFORE_A_MARK
        or key in _DOERS_START
        or key == "this"
        or not key.isalpha()
        or not text[atom.start].islower()
        for before, key, atom in zip(["", *keys], keys, sentence.atoms, strict=False)
    ]


def marks(sentence: Sentence, keys: list[str], edges: list[list[Edge]], start: int) -> Iterator[Edge]:
    terminals, before = {edge.terminal for edge in edges[start]}, keys[start - 1] if start else ""
    if "NUMBER" in terminals or "SLASHED" in terminals:
        in_a_range = before == "or" and any(edge.terminal == "RANGE" for edge in edges[start - 2])
        yield from () if in_a_range else _before_a_number(sentence, keys, start)
    elif _might_be_bare(keys, start, terminals):
        yield Edge("_BARE", None, start, 1)
    if not start:
        return
    if keys[start] in _DOERS_START and _DOERS.match(" ".join(keys[start : start + 2])):
        yield Edge("_GAP", None, start)
    elif (before == "that" and "would" in keys[start + 1 :]) or _names_a_doer(keys, edges, start):
        yield Edge("_GAP", None, start, 1)
    if before in ("if", "while", "unless") and ("NOUN" in terminals or "NEAR" in terminals):
        yield Edge("_TERSE", None, start, 1)
    if terminals & _SECOND_OBJECTS and _follows_a_first_object(keys, start):
        yield Edge("SECOND", None, start)
    if keys[0] in ("on", "in", "during") and start > 1 and "," not in keys[: start + 1]:
        if keys[start] in _SUBJECTS or (keys[0] == "on" and terminals & {"VERB", "NOTHING"}):
            yield Edge("_COMMA", None, start, 1)
    clause = keys[max((0, *(at + 1 for at in range(start) if keys[at] == ";"))) : start]
    if clause[:1] == ["if"] and clause[2:] and "," not in keys[start - len(clause) : start + 1]:
        if (keys[start] in ("he", "she", "they", "you") and keys[start - 1] not in ("and", "or", "than", "as")) or keys[
            start
        ][0] == "+":
            yield Edge("_COMMA", None, start, 2)
    if keys[start] == ";" and not ("choose" in keys[:start] or "chooses" in keys[:start]):
        yield Edge("BREAK", False, start + 1)
    if start not in sentence.breaks and _might_have_begun_a_line(sentence, edges, start, terminals):
        yield Edge("BREAK", False, start, 1)


def _names_a_doer(keys: list[str], edges: list[list[Edge]], start: int) -> bool:
    """As a card does in "the Guard this Beast raids"."""
    ends = [edge.end for edge in edges[start] if edge.bare_name] + [start + 1, start + 2] * (keys[start] == "this")
    return "the" in keys[:start] and any(
        one.terminal == "VERB" for end in ends for here in edges[end : end + 1] for one in here
    )


def _follows_a_first_object(keys: list[str], start: int) -> bool:
    """ "Give it 2 coins", "it costs you 1 more". A payer is only ever a few words."""
    if not _GIVING.isdisjoint(keys[: start - 1]) or keys[start - 2 : start] in (["pay", "you"], ["pays", "you"]):
        return True
    payers = (keys[at + 1 : start] for at in range(max(start - 5, 0), start - 1) if keys[at] in ("cost", "costs"))
    return any(all(map(str.isalpha, words)) and words != ["exactly"] for words in payers)


def _might_be_bare(keys: list[str], start: int, terminals: set[str]) -> bool:
    if start and keys[start - 1] in ("and", "or") and not terminals.isdisjoint(OPENS_A_PHRASE):
        return True
    return (keys[start] == "+" or (not start and "STAT" in terminals)) and "equal" in keys[start : start + 4]


def _before_a_number(sentence: Sentence, keys: list[str], start: int) -> Iterator[Edge]:
    breaks, before = sentence.breaks, keys[start - 1]
    first = start == 0 or start in breaks or before in (":", ";", "-", "—")
    if first or keys[start][0] in "+-" or before in (",", "and", "or", "for", "otherwise"):
        yield Edge("_BARE", None, start, int(not first))
    if not first and keys[start][0] == "+" and before[-1].isalnum():
        # In "If you do, +1 Card +1 Life" the bonuses go together. At the start of a line each stands alone.
        line = " ".join(keys[max((0, *(at for at in breaks if at < start))) : start])
        yield Edge("THEN", "and", start, 1) if _BONUSES_AFTER_WORDS.fullmatch(line) else Edge("BREAK", False, start, 1)


def _might_have_begun_a_line(sentence: Sentence, edges: list[list[Edge]], start: int, terminals: set[str]) -> bool:
    atoms = sentence.atoms
    if not might_open_a_sentence(sentence.passage.text, atoms[start], atoms[start - 1], terminals):
        return False
    before = {edge.terminal for edge in edges[start - 1] if edge.end == start}
    return "VERB" not in before or "NOUN" in before  # "lose Flying" is never "lose. Flying."
