"""Splits text into its smallest parts: words, numbers and marks, each with its position."""

import re
import unicodedata
from typing import NamedTuple

from cardlang.sources.markup import pieces

_ATOM = re.compile(
    r"""
    (?<![^\W_])[-+−–][0-9]+(?![^\W_])       # a signed number
    | [0-9]{1,3}(?:,[0-9]{3})+(?![0-9])     # a number with commas
    | n['’]t\b
    | (?<=[^\W_])['’](?:s|ve|re)\b
    | (?<=s)['’](?!\w)                      # the possessive of a plural
    | [^\W_]+?(?=n['’]t\b)
    | (?:[^\W_][\u0300-\u036f]*)+
    | (?<=[^\W_])[-‐‑](?=[^\W_])            # a hyphen within a word, which counts as a space
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Most texts have nothing that joins words or numbers, and then this gives the same atoms sooner.
_JOINED = re.compile(r"""['"]|[^\W_][-+]|,[0-9]""")
_PLAIN_ATOM = re.compile(r"[-+][0-9]+(?![a-z0-9])|[a-z0-9]+|\S")
_SINGLE_QUOTES = re.compile(r"(?<!\S)['‘](\w(?:[^'’\n]|['’](?=\w))*)['’](?!\w)")
_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "–": "-", "‐": "-", "‑": "-", "•": "-"})


class Atom(NamedTuple):
    key: str  # as the vocabulary knows it: case-folded, with plain marks
    start: int
    end: int


def atoms(text: str, marked: bool = False) -> list[Atom]:
    if marked:
        return _through_markup(text)
    if text.isascii() and not _JOINED.search(text):
        return [Atom(match[0], *match.span()) for match in _PLAIN_ATOM.finditer(text.lower())]
    found: list[Atom] = []
    quoting = False
    for match in _ATOM.finditer(_SINGLE_QUOTES.sub(r'"\1"', text)):
        key, (start, end) = match[0].casefold(), match.span()
        if not key.isascii():
            key = unicodedata.normalize("NFC", key).translate(_MARKS)
        follows_word = bool(found) and found[-1].end == start and found[-1].key[-1].isalnum()
        if key == "-" and follows_word and text[end : end + 1].isalnum():
            continue
        if key in '"″' and follows_word and found[-1].key[-1].isdigit() and not quoting:
            found[-1] = found[-1]._replace(end=end)  # an inch mark belongs to its number
            continue
        quoting ^= key == '"'
        if key == "n't":
            key = "not"
            if found and found[-1].key == "ca":
                found[-1] = found[-1]._replace(key="can")
        elif key == "'" and follows_word and found[-1].key.endswith("s"):
            key = "'s"
        found.append(Atom(key, start, end))
    return found


def _through_markup(text: str) -> list[Atom]:
    """Bold and italic marks count for nothing, and an icon is a word of its own."""
    plain, places = "", []
    for piece in pieces(text):
        gap = " " * (piece.style == "icon")
        plain += gap + piece.text + gap
        places += list(range(piece.start - len(gap), piece.start + len(piece.text) + len(gap)))
    return [Atom(key, places[start], places[end - 1] + 1) for key, start, end in atoms(plain)]


def keys(phrase: str) -> tuple[str, ...]:
    return (phrase.casefold(),) if re.fullmatch("'?[A-Za-z]+", phrase) else tuple(a.key for a in atoms(phrase))
