"""A designer's fonts. Only files in the game's folder are used, so a game prints alike on every machine."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from cardlang.press.assets import Asset, listing
from cardlang.press.typesetting import Json
from cardlang.sources.files import shown
from cardlang.sources.passages import Passage
from cardlang.spelling import did_you_mean

if TYPE_CHECKING:
    from typst import FontInfo

_FOLDER = "fonts"
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_MOST_BYTES = 50_000_000
_BUILT_IN = {"serif": "Libertinus Serif", "modern": "New Computer Modern", "mono": "DejaVu Sans Mono"}
_USUAL = {"weight": 400, "style": "normal", "stretch": 1.0}


def fonts_in(folder: Path) -> list[Asset]:
    """The files in the folder's `fonts`, each of which also supplies any character that the others lack."""
    names = [f"{_FOLDER}/{name}" for name in listing(folder / _FOLDER, folder) if _is_font(name)]
    return [Asset(Passage.of(name, shown(folder / name)), folder) for name in names]


class FontCase:
    """Copies fonts into `directory`, which is all that Typst is shown."""

    def __init__(self, directory: Path, files: Iterable[Asset]) -> None:
        self.directory = directory
        self._copies: dict[Path, Path] = {}
        self._chosen: dict[Asset, Json] = {}
        directory.mkdir()
        for file in files:
            self._copy(file)

    def chosen(self, font: Asset | None) -> Json:
        """How Typst is asked for a font that is given by its file, its family or a built-in name."""
        if font is None:
            return {"family": _BUILT_IN["serif"]}
        if font not in self._chosen:
            self._chosen[font] = self._of_file(font) if _is_font(font.name) else {"family": self._called(font)}
        return self._chosen[font]

    def _of_file(self, font: Asset) -> Json:
        """Typst takes "Oak Light" and "Oak Condensed" for one family, so a file needs what sets it apart too."""
        copy, loaded = self._copy(font), self._loaded()
        for one in loaded:
            if Path(one.path or "").name == copy.name:
                kin = [other for other in loaded if other.family == one.family]
                unusual = {key: getattr(one, key) for key, usual in _USUAL.items() if getattr(one, key) != usual}
                apart = {key: value for key, value in unusual.items() if any(getattr(k, key) != value for k in kin)}
                return {"family": one.family, "variant": apart}
        hint = "Use a TrueType or OpenType file."
        raise font.passage.error("unreadable-file", f'"{font.name}" cannot be read as a font', hint)

    def _called(self, font: Asset) -> str:
        families = (*_BUILT_IN.values(), *(one.family for one in self._loaded()))
        known = _BUILT_IN | {family: family for family in families}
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

    def _loaded(self) -> list["FontInfo"]:
        import typst

        return typst.Fonts(False, False, [str(self.directory)]).fonts()


def _is_font(name: str) -> bool:
    return name.casefold().endswith(_SUFFIXES) and not Path(name).name.startswith(".")
