"""Turns runs of text into what the templates set: lines, with their icons and their longest words."""

import re
from collections.abc import Iterable, Iterator

from cardlang.press.assets import Asset
from cardlang.press.contents import Face, Paragraph, Run
from cardlang.press.looks import Icon
from cardlang.press.sizes import Size
from cardlang.press.typesetting import Json
from cardlang.press.typst_assets import Gallery
from cardlang.press.writing_systems import is_tall, runs_leftwards, script_language
from cardlang.sources.passages import Line, Passage
from cardlang.sources.spreadsheets.grid import width

# A line can break after a hyphen or a slash, and anywhere in the scripts that are written without spaces.
# A value such as "+2/+2" is one word.
_WORD = re.compile(r"[-+−–]?[0-9X*]+(?:/[-+−–]?[0-9X*]+)+|[^\s\-–—/\u0e00-\u0eff\u2e80-\U0003ffff]+[-–—/]?")
_BULLET = re.compile(r"\s*[-•*] +")
_VALUE = re.compile(r"(?!.*[^\W\d][.。]).{1,5}")  # a few characters that are not a sentence, such as "$3"
_ICON = Size(6, 6)


class Lettering:
    def __init__(self, gallery: Gallery, icons: Iterable[Icon], language: str = "") -> None:
        self._gallery, self._language = gallery, language
        self._icons = {word.casefold(): icon.name for icon in icons for word in icon.words}
        words = "|".join(map(re.escape, sorted(self._icons, key=len, reverse=True)))
        self._named = re.compile(rf"(?i)(?<![^\W\d])({words})(?![^\W\d])") if words else None
        self.written: list[str] = []  # since it was last cleared

    def words(self, text: str) -> Json | None:
        """Plain words, which print exactly as they are."""
        return self._passage([[(line, "plain", None)] for line in text.splitlines() if line.strip()])

    def runs(self, text: Iterable[Paragraph], face: Face) -> Json | None:
        lines = []
        for first, *rest in filter(None, text):
            if bullet := _BULLET.match(first.text):
                first = Run("• " + first.text[bullet.end() :], first.style)
            lines.append([piece for run in (first, *rest) for piece in self._pieces(run, face)])
        return self._passage(lines)

    def _pieces(self, run: Run, face: Face) -> Iterator[tuple[str, str, Json | None]]:
        if run.style == "icon":
            yield run.text, "icon", self.icon(run.text, face)
            return
        for index, part in enumerate(self._named.split(run.text) if self._named else [run.text]):
            name = self._icons.get(part.casefold()) if index % 2 else None
            if part:
                yield part, run.style, self.icon(name, face) if name else None

    def icon(self, name: str, face: Face) -> Json | None:
        at = face.location
        where = Passage(at.file, (Line(name, at.line),), tab=at.tab)
        return self._gallery.icon(Asset(where, face.folder), _ICON, face.name)

    def _passage(self, lines: list[list[tuple[str, str, Json | None]]]) -> Json | None:
        texts = ["".join(" " if style == "icon" and icon else words for words, style, icon in runs) for runs in lines]
        self.written.append(text := " ".join(texts))
        leftwards = bool(runs_leftwards(text))
        passage = {
            "lines": lines,
            "scripts": [self._script(line, leftwards) for line in texts],
            "leftwards": leftwards,
            "words": sorted(dict.fromkeys(_WORD.findall(text)), key=len, reverse=True)[:3],
            "length": width(text),
            "is_value": bool(_VALUE.fullmatch(text)) and width(text) <= 5,
        }
        return passage if lines else None

    def _script(self, line: str, among_leftwards: bool) -> Json | None:
        """A line with no letters runs as those round it do."""
        if line.isascii() and not among_leftwards:
            return None
        leftwards = among_leftwards if (own := runs_leftwards(line)) is None else own
        return {"leftwards": leftwards, "language": script_language(line, self._language), "tall": is_tall(line)}
