"""Finds the characters that no font can draw, which Typst prints as boxes without a word."""

from collections.abc import Iterable
from pathlib import Path

from cardlang.diagnostics import Diagnostic, Location
from cardlang.press.typesetting import Document

_MOST_NAMED = 8


def undrawable(texts: Iterable[str], root: Path | None = None) -> frozenset[str]:
    doubtful = sorted(c for c in set().union(*texts) if not (c.isascii() and c.isprintable()))
    if not doubtful:
        return frozenset()
    return frozenset(Document("glyphs.typ.j2", {}, {"characters": doubtful}, root).answers()[0])


def glyph_warnings(
    subject: str, text: str, missing: frozenset[str], location: Location, card: str | None = None
) -> list[Diagnostic]:
    """One warning if `text` holds any of the `missing` characters, and otherwise none."""
    found = [c for c in dict.fromkeys(text) if c in missing]
    if not found:
        return []
    names = ", ".join(_name(c) for c in found[:_MOST_NAMED])
    if len(found) > _MOST_NAMED:
        names += f" and {len(found) - _MOST_NAMED} more"
    message = f"{subject} uses characters that the fonts cannot draw: {names}"
    hint = 'Each one prints as a box. Put a font that has it in a folder "fonts" beside the cards, or use a word.'
    return [Diagnostic("warning", "missing-glyph", message, location, hint, card)]


def _name(character: str) -> str:
    code = f"U+{ord(character):04X}"
    return f'"{character}" ({code})' if character.isprintable() else code
