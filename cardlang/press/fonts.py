"""A designer's fonts. Only files in the game's folder are used, so a game prints alike on every machine."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from cardlang.press.assets import Asset, listing
from cardlang.sources.files import shown
from cardlang.sources.passages import Passage
from cardlang.spelling import did_you_mean

_FOLDER = "fonts"
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_MOST_BYTES = 50_000_000
_BUILT_IN = {"serif": "Libertinus Serif", "modern": "New Computer Modern", "mono": "DejaVu Sans Mono"}


def fonts_in(folder: Path) -> list[Asset]:
    """The files in the folder's `fonts`, each of which also supplies any character that the others lack."""
    names = [f"{_FOLDER}/{name}" for name in listing(folder / _FOLDER, folder) if _is_font(name)]
    return [Asset(Passage.of(name, shown(folder / name)), folder) for name in names]


class FontCase:
    """Copies fonts into `directory`, which is all that Typst is shown."""

    def __init__(self, directory: Path, files: Iterable[Asset]) -> None:
        self.directory = directory
        self._copies: dict[Path, Path] = {}
        self._families: dict[Asset, str] = {}
        directory.mkdir()
        for file in files:
            self._copy(file)

    def family(self, font: Asset | None) -> str:
        """The name by which Typst knows a font that is given by its file, its family or a built-in name."""
        if font is None:
            return _BUILT_IN["serif"]
        if font not in self._families:
            self._families[font] = self._of_file(font) if _is_font(font.name) else self._called(font)
        return self._families[font]

    def _of_file(self, font: Asset) -> str:
        copy = self._copy(font)
        for family, path in self._loaded():
            if path == copy.name:
                return family
        hint = "Use a TrueType or OpenType file."
        raise font.passage.error("unreadable-file", f'"{font.name}" cannot be read as a font', hint)

    def _called(self, font: Asset) -> str:
        known = _BUILT_IN | {family: family for family in (*_BUILT_IN.values(), *dict(self._loaded()))}
        for name, family in known.items():
            if name.casefold() == font.name.casefold():
                return family
        advice = f'Copy its files into a folder "{_FOLDER}" beside the cards. The fonts here are: {", ".join(known)}.'
        hint = did_you_mean(font.name, known, advice)
        raise font.passage.error("unknown-font", f'There is no font "{font.name}" in this game', hint)

    def _copy(self, font: Asset) -> Path:
        path = font.find("font", _FOLDER, _MOST_BYTES)
        if path not in self._copies:
            self._copies[path] = self.directory / f"{len(self._copies)}{Path(font.name).suffix}"
            shutil.copyfile(path, self._copies[path])
        return self._copies[path]

    def _loaded(self) -> list[tuple[str, str]]:
        import typst

        fonts = typst.Fonts(False, False, [str(self.directory)]).fonts()
        return [(font.family, Path(font.path or "").name) for font in fonts]


def _is_font(name: str) -> bool:
    return name.casefold().endswith(_SUFFIXES) and not Path(name).name.startswith(".")
