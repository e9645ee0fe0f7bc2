"""Chooses, among a game's fonts and those of this computer, the ones that draw what the built-in fonts cannot."""

from __future__ import annotations

import logging
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from cardlang.press.writing_systems import ARABIC, is_traditional

if TYPE_CHECKING:
    from typst import FontInfo

# What Linux, macOS and Windows each come with. Any other font is tried after these.
_SIMPLIFIED = ("Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "PingFang SC", "Microsoft YaHei", "SimSun")
_TRADITIONAL = ("Noto Serif CJK TC", "Noto Sans CJK TC", "Songti TC", "PingFang TC", "Microsoft JhengHei", "PMingLiU")
_BY_LANGUAGE = {
    "ja": ("Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Mincho ProN", "Hiragino Sans", "Yu Gothic", "MS Gothic"),
    "ko": ("Noto Serif CJK KR", "Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"),
}
_ARABIC = ("Noto Naskh Arabic", "Noto Sans Arabic", "Geeza Pro", "Times New Roman", "Segoe UI", "DejaVu Sans")
EMOJI = "emoji"  # in place of a language, it asks for a font of emoji and no other
_EMOJI = ("Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji")
_PLACEHOLDERS = (".", "LastResort", "Last Resort", "Adobe Blank", "Adobe NotDef")  # these claim every character
_KNOWN: dict[tuple[str, int, int], Sequence[int]] = {}


@cache
def installed() -> Sequence[FontInfo]:
    import typst

    return typst.Fonts(True, False).fonts()


def covering(characters: Iterable[str], fonts: Sequence[FontInfo], language: str) -> list[tuple[FontInfo, set[str]]]:
    """The regular cut of each family that is needed, best first, with the characters that it is the first to have."""
    wanted, found = set(characters), []
    for font in _ranked(fonts, language, any(map(ARABIC.match, wanted))) if wanted else ():
        if drawn := set(map(chr, set(map(ord, wanted)).intersection(_characters(font)))):
            found.append((font, drawn))
            if not (wanted := wanted - drawn):
                break
    return found


def _ranked(fonts: Sequence[FontInfo], language: str, has_arabic: bool) -> list[FontInfo]:
    own = _TRADITIONAL if is_traditional(language) else _BY_LANGUAGE.get(language.partition("-")[0], _SIMPLIFIED)
    usual = [
        *_EMOJI,
        *_ARABIC * has_arabic,
        *own,
        *_SIMPLIFIED,
        *_TRADITIONAL,
        *_BY_LANGUAGE["ja"],
        *_BY_LANGUAGE["ko"],
    ]
    regular: dict[str, FontInfo] = {}
    for font in sorted(fonts, key=lambda one: (one.style != "normal", abs(one.weight - 400), abs(one.stretch - 1))):
        if not font.family.startswith(_PLACEHOLDERS):
            regular.setdefault(font.family, font)
    others = sorted(regular, key=lambda name: ("Mono" in name, not name.startswith(("Noto Sans", "Noto Serif")), name))
    if language == EMOJI:
        usual, others = list(_EMOJI), [name for name in others if "emoji" in name.lower()]
    return [regular[family] for family in dict.fromkeys([*usual, *others]) if family in regular]


def _characters(font: FontInfo) -> Sequence[int]:
    """A game's font is copied anew for each run, so it is remembered by its name and size."""
    from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    path = Path(font.path or "")
    # A damaged font fails in whatever way its parsing runs into, and then has nothing to offer.
    with suppress(Exception):
        if (key := (font.family, font.index, path.stat().st_size)) not in _KNOWN:
            with path.open("rb") as file:
                tables = TTFont(file, fontNumber=font.index, lazy=True)
                # Working out the names of the glyphs would take most of the time.
                tables.setGlyphOrder(list(map(str, range(tables["maxp"].numGlyphs))))
                _KNOWN[key] = array("I", tables.getBestCmap())
        return _KNOWN[key]
    return ()
