"""Finds fonts for the characters that the built-in ones lack, and the characters that would still print as boxes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from attrs import Factory, define

from cardlang.diagnostics import Diagnostic, Location
from cardlang.press import system_fonts
from cardlang.press.typesetting import Document, Json
from cardlang.press.writing_systems import ARABIC, language_of

_MOST_NAMED = 8


@define
class Spares:
    """`families` has, for each language, the fonts that come before the lesser built-in ones and those after."""

    families: dict[str, tuple[list[str], list[str]]] = Factory(dict)
    borrowed: dict[str, set[str]] = Factory(dict)  # what each font of this computer draws
    folders: set[Path] = Factory(set)  # where those are
    missing: set[str] = Factory(set)

    def notes(self) -> list[Diagnostic]:
        # A font of emoji draws the digit of a keycap too, which is no example of what is lacking.
        ordered = {family: sorted(sorted(drawn), key=str.isascii) for family, drawn in self.borrowed.items()}
        used = "; ".join(f'"{family}" for {_names(drawn, 1)}' for family, drawn in ordered.items())
        message = f"This computer's fonts draw what the built-in ones lack: {used}"
        hint = 'Another computer may use others. To print alike on all, put fonts in a folder "fonts" beside the cards.'
        return [Diagnostic("note", "system-font", message, hint=hint)] * bool(used)

    def warnings(self, subject: str, text: str, location: Location, card: str | None = None) -> list[Diagnostic]:
        """One warning if `text` holds any of the missing characters, and otherwise none."""
        if not (found := [one for one in dict.fromkeys(text if self.missing else "") if one in self.missing]):
            return []
        message = f"{subject} uses characters that the fonts cannot draw: {_names(found, _MOST_NAMED)}"
        hint = 'Each one prints as a box. Put a font that has it in a folder "fonts" beside the cards, or use a word.'
        return [Diagnostic("warning", "missing-glyph", message, location, hint, card)]


def spares_for(texts: Mapping[str, str], own_folder: Path | None = None) -> Spares:
    """`texts` is all that is written in each language. A game's own fonts are preferred to the computer's."""
    import typst

    spares = Spares()
    doubtful = {one for text in texts.values() for one in set(text) if not (one.isascii() or one.isspace())}
    lacking = _undrawable("".join(sorted(doubtful))) if doubtful else frozenset()
    # Only the built-in typewriter font has Arabic letters, so that is the last resort for them.
    wanted = lacking | set(filter(ARABIC.match, doubtful))
    # A mark after a character asks for it as an emoji, though a font for text may have it too.
    pictured = {one for text in texts.values() for one in re.findall("(.)\ufe0f", text)}
    own = typst.Fonts(False, False, [own_folder]).fonts() if (wanted or pictured) and own_folder else []

    def choose(characters: set[str], language: str) -> list[tuple[str, set[str]]]:
        chosen = system_fonts.covering(characters, own, language)
        if rest := characters.difference(*(drawn for _, drawn in chosen)):
            for font, drawn in system_fonts.covering(rest, system_fonts.installed(), language):
                chosen.append((font, drawn))
                spares.borrowed.setdefault(font.family, set()).update(drawn)
                spares.folders.add(Path(font.path or "").parent)
                rest -= drawn
        spares.missing |= rest & lacking
        return [(font.family, drawn) for font, drawn in chosen]

    for language, text in texts.items():
        chosen = choose(set(wanted.intersection(text)), language)
        early = [family for family, drawn in chosen if drawn - lacking]
        spares.families[language] = early, [family for family, _ in chosen if family not in early]
    if pictured:
        spares.families[system_fonts.EMOJI] = [family for family, _ in choose(pictured, system_fonts.EMOJI)], []
    return spares


def worded(template: str, settings: Json, data: Json, own_folder: Path | None = None) -> tuple[Document, Spares]:
    """A document of running text, with fonts for all that its data holds."""
    text = " ".join(strings_in(data))
    spares = spares_for({(language := language_of(text)): text}, own_folder)
    spare = spares.families | {"": spares.families[language]}
    folders = (*filter(None, [own_folder]), *sorted(spares.folders))
    return Document(template, settings, data | {"spare": spare}, font_folders=folders), spares


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


@lru_cache(maxsize=16)  # an editor draws the same card again after each key
def _undrawable(characters: str) -> frozenset[str]:
    return frozenset(Document("glyphs.typ.j2", {}, {"characters": list(characters)}).answers()[0])


def _names(characters: Iterable[str], most: int) -> str:
    names = [f'"{one}" (U+{ord(one):04X})' if one.isprintable() else f"U+{ord(one):04X}" for one in characters]
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
