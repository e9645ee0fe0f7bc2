"""Lists every word that can start at each point of a sentence. The parser's state chooses among them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cardlang.syntax.layout import Sentence
from cardlang.syntax.lexicon import BUILT_IN, CARD_NAME, Lexicon, Reading

_NUMBER = re.compile(r"[-+]?[0-9][0-9,]{0,11}")
_DICE = re.compile(r"([0-9]{0,9})d([0-9]{1,6})")
_OPENS_A_PHRASE = ("DETERMINER", "NUMBER", "DICE", "THAT_MANY", "QUOTE", "PRONOUN", "BOUND", "WHICHEVER")
_RIVALS = {"PARTICIPLE": "VERB", "GERUND": "VERB"} | dict.fromkeys(
    ("STAT", "PAIR", "STATE", "ZONE", "PHASE", "DETERMINER"), "NOUN"
)


class Edge(NamedTuple):
    """One reading of the atoms up to `end`. It is outranked if a closer vocabulary has the same phrase."""

    terminal: str
    meaning: Any
    end: int
    outranked: bool = False


def lattice(sentence: Sentence, lexicon: Lexicon) -> list[list[Edge]]:
    atoms = sentence.atoms
    edges = [list(_edges(sentence, start, lexicon)) for start in range(len(atoms))] + [[]]
    for start, here in enumerate(edges[:-1]):
        for edge in list(here):
            if edge.terminal == "NUMBER" and edge.end < len(atoms) and atoms[edge.end].key in ("times", "time"):
                here.append(Edge("TIMES", edge.meaning, edge.end + 1))
            # Between bare nouns, "and" and "or" join the nouns and not whole phrases.
            elif edge.terminal == "JOINER" and not _opens_a_phrase(edges[edge.end]):
                here.remove(edge)
        if atoms[start].key == ";" and not any(atom.key == ":" for atom in atoms[:start]):
            here.append(Edge("_BREAK", None, start + 1))
    if sentence.block:
        edges[-1].append(Edge("BLOCK", sentence, len(edges)))
        edges.append([])
    return edges


def _opens_a_phrase(edges: list[Edge]) -> bool:
    """Whether a determiner or a number stands here, and not as the first word of a name."""
    longest = max((edge.end for edge in edges if edge.terminal == "NOUN"), default=0)
    return any(edge.terminal in _OPENS_A_PHRASE and edge.end >= longest for edge in edges)


def _edges(sentence: Sentence, start: int, lexicon: Lexicon) -> Iterator[Edge]:
    atoms = sentence.atoms
    key = atoms[start].key
    if key == '"':
        yield from _quoted(sentence, start, lexicon)
    elif _NUMBER.fullmatch(key):
        yield Edge("NUMBER", int(key.replace(",", "")), start + 1)
    elif dice := _DICE.fullmatch(key):
        yield Edge("DICE", (int(dice[1] or 1), int(dice[2])), start + 1)
    elif key == "+" and start and atoms[start - 1].end == atoms[start].start:
        yield Edge("OR_MORE", "or more", start + 1)
    by_end: dict[int, list[Reading]] = {}
    for end, readings in lexicon.matches(atoms, start):
        by_end[end] = by_end.get(end, []) + readings
    for end, readings in by_end.items():
        for terminal, meaning, origin in readings:
            family = _RIVALS.get(terminal, terminal)
            outranked = len(readings) > 1 and any(
                other.origin < origin and _RIVALS.get(other.terminal, other.terminal) == family for other in readings
            )
            yield Edge(terminal, meaning, end, outranked or (origin == CARD_NAME and _is_reserved(readings)))


def _is_reserved(readings: list[Reading]) -> bool:
    return any(reading.origin <= BUILT_IN for reading in readings)


def _quoted(sentence: Sentence, start: int, lexicon: Lexicon) -> Iterator[Edge]:
    """Quotation marks force a card's name. What is no name is a text of its own."""
    atoms = sentence.atoms
    marks = [index for index, atom in enumerate(atoms) if atom.key == '"']
    close = dict(zip(marks[::2], marks[1::2], strict=False)).get(start)
    if close is None or close == start + 1:
        return
    readings = (reading for end, found in lexicon.matches(atoms, start + 1) if end == close for reading in found)
    names = [Edge(reading.terminal, reading.meaning, close + 1) for reading in readings if reading.origin == CARD_NAME]
    yield from names or [Edge("QUOTE", sentence.passage.part(atoms[start].end, atoms[close].start), close + 1)]
