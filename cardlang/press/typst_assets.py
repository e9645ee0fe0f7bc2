"""The pictures and icons of one run, gathered in the only folder that Typst may read."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from attrs import evolve

from cardlang.diagnostics import Diagnostic, InputError
from cardlang.press import ornament
from cardlang.press.assets import Asset
from cardlang.press.bleed import NO_MARGINS, Margins
from cardlang.press.looks import Icon
from cardlang.press.pictures import MOST_BYTES, Photograph, drawing, has_web_content, words_in
from cardlang.press.sizes import Size
from cardlang.press.typesetting import Json, svg_is_drawable
from cardlang.progress import Progress
from cardlang.spelling import did_you_mean

_LEAST_DPI = 150
_LEAST_FOR_A_SHOP = 295  # which asks for 300, and does not mind a picture that is a few pixels short
_BLANK = ornament.svg("")


@cache
def built_in_icons() -> dict[str, str]:
    drawn = tomllib.loads((Path(__file__).parent / "templates" / "icons.toml").read_text("utf-8"))
    shapes = {name: ornament.emblem_svg(number) for number, name in enumerate(ornament.EMBLEMS)}
    return shapes | {name: ornament.svg(f'<path d="{path}"/>', "0 0 24 24") for name, path in drawn.items()}


class Gallery:
    """A picture that cannot be used is a warning, and the card prints without it. One over a limit is an error."""

    def __init__(
        self, root: Path, icons: Sequence[Icon], dpi: float, diagnostics: list[Diagnostic], for_a_shop: bool
    ) -> None:
        self._root, self._dpi, self._diagnostics = root, dpi, diagnostics
        self._icons = {icon.name.casefold(): icon for icon in icons}
        self._files: dict[object, str] = {}
        self._found: dict[tuple[str, Path], Photograph | str] = {}
        self._waiting: list[tuple[str, Photograph, Size, Margins, str | None]] = []
        self._least_dpi = _LEAST_FOR_A_SHOP if for_a_shop else _LEAST_DPI
        self.pixels: dict[str, float] = {}  # of each photograph, by its file
        self.words: dict[str, tuple[Asset, str]] = {}  # in each drawing that has any, by its file
        self.placed: set[str] = set()  # the designer's files that have been asked for since this was last cleared

    def drawn(self, svg: str | bytes) -> str:
        if svg not in self._files:
            self._files[svg] = name = f"{len(self._files)}.svg"
            (self._root / name).write_bytes(svg.encode() if isinstance(svg, str) else svg)
        return self._files[svg]

    def picture(self, asset: Asset, area: Size, card: str | None, margins: Margins = NO_MARGINS) -> str | None:
        """The name of a file that will cover the area and its margins, once `develop` has run."""
        with self._forgiving(card):
            found = self._find(asset, card)
            if isinstance(found, str):
                self.placed.add(found)
                return found
            if (dpi := found.dpi(area)) < self._least_dpi:
                message = f'The picture "{asset.name}" prints at {dpi:.0f} dots an inch, and '
                message += "will look blurred" if dpi < _LEAST_DPI else "a shop asks for 300"
                needed = f"{found.width * 300 / dpi:,.0f} × {found.height * 300 / dpi:,.0f}"
                hint = f"It has {found.width} × {found.height} pixels, and needs {needed} to be sharp."
                at = asset.passage.locate()
                self._diagnostics.append(Diagnostic("warning", "low-resolution", message, at, hint, card))
            if (key := (found.path, area, margins)) not in self._files:
                self._files[key] = name = f"{len(self._files)}.picture"
                self._waiting.append((name, found, area, margins, card))
                self.pixels[name] = found.pixels(area, self._dpi)
            self.placed.add(self._files[key])
            return self._files[key]
        return None

    def has_icon(self, name: str) -> bool:
        return name.casefold() in self._icons

    def icon(self, asset: Asset, area: Size, card: str | None) -> Json | None:
        """One of the game's icons, a built-in one, or a picture."""
        own = self._icons.get(asset.name.casefold())
        source = own.picture if own else asset
        file = None
        if source.is_picture:
            file = self.picture(source, area, card)
        elif svg := built_in_icons().get(source.name.casefold()):
            file = self.drawn(svg)
        else:
            known = [*built_in_icons(), *(() if own else (icon.name for icon in self._icons.values()))]
            advice = f'Add a block "Icon: {asset.name}" with a "Picture", or use one of: {", ".join(known)}.'
            message, hint = f'There is no icon "{source.name}"', did_you_mean(source.name, known, advice)
            self._diagnostics.append(
                Diagnostic("warning", "unknown-icon", message, source.passage.locate(), hint, card)
            )
        return {"file": file, "colour": own and own.colour} if file else None

    def develop(self, progress: Progress) -> None:
        """Scales the pictures. It is slow, so it waits until every picture has been checked."""
        for done, (name, photograph, area, margins, card) in enumerate(self._waiting, 1):
            data = _BLANK.encode()
            with self._forgiving(card):
                data = photograph.scaled(area, self._dpi, margins)
            (self._root / name).write_bytes(data)
            progress("pictures", done, len(self._waiting))
        self._waiting.clear()

    def _find(self, asset: Asset, card: str | None) -> Photograph | str:
        key = (asset.name, asset.folder)
        if key not in self._found:
            path = asset.find("picture", "art", MOST_BYTES)
            if path.suffix.casefold() != ".svg":
                self._found[key] = Photograph.inspect(asset, path)
            elif svg_is_drawable(svg := drawing(asset, path)):
                self._found[key] = self.drawn(svg)
                if words := words_in(svg):
                    self.words[self.drawn(svg)] = asset, words
                if has_web_content(svg):
                    message = f'Part of the drawing "{asset.name}" is a web page, which is left out'
                    at, hint = asset.passage.locate(), "Save it again as PNG, or with its text turned into shapes."
                    self._diagnostics.append(Diagnostic("warning", "unreadable-art", message, at, hint, card))
            else:
                raise asset.passage.error("unreadable-art", f'The drawing "{asset.name}" has a mistake in it')
        return self._found[key]

    @contextmanager
    def _forgiving(self, card: str | None) -> Iterator[None]:
        try:
            yield
        except InputError as mistake:
            self._diagnostics += [
                evolve(one, severity="error" if one.code == "limit" else "warning", card=card)
                for one in mistake.diagnostics
            ]
