"""Fills a layout's boxes from one card's columns."""

from collections.abc import Iterable

from attrs import frozen

from cardlang.diagnostics import Diagnostic
from cardlang.press.assets import Asset
from cardlang.press.bleed import Margins
from cardlang.press.card_text import in_italics, paragraphs
from cardlang.press.contents import Face, Paragraph, Run
from cardlang.press.fonts import FontCase
from cardlang.press.lettering import Lettering
from cardlang.press.looks import Box, Layout
from cardlang.press.sizes import SAFE, Size
from cardlang.press.typesetting import Json
from cardlang.press.typst_assets import Gallery, built_in_icons

MOST_TIMES = 100


@frozen
class BoxFiller:
    gallery: Gallery
    fonts: FontCase
    lettering: Lettering
    bleed: float
    diagnostics: list[Diagnostic]

    def filled(self, boxes: Iterable[Box], face: Face, layout: Layout, size: Size) -> list[Json]:
        """A box that is bound to a column is left out where that column is empty."""
        across, down = size.width / layout.card.width, size.height / layout.card.height
        filled = []
        for box in boxes:
            area = Size(box.width * across, box.height * down)
            text, times = self._text(box, face), self._times(box, face)
            picture, icon = self._named(box.picture, face), self._named(box.icon, face)
            if (box.shows and not text) or not times or (box.picture and not picture) or (box.icon and not icon):
                continue
            if text:
                self._check_safe(box, layout.card)
            x, y = box.x * across, box.y * down
            gaps = (x, y, size.width - x - area.width, size.height - y - area.height)
            margins = Margins(*(max(self.bleed + gap, 0) if gap < 0.01 and not box.turn else 0 for gap in gaps))
            font = box.font or (layout.title_font if box.shows == ("Name",) else None) or layout.font
            filled.append(
                {
                    "name": box.name,
                    "frame": (x, y, area.width, area.height),
                    "margins": margins,
                    "turn": box.turn,
                    "text": self.lettering.runs(text, face),
                    "picture": picture and self.gallery.picture(picture, area, face.name, margins),
                    "icon": icon and self.gallery.icon(icon, area, face.name),
                    "times": times if box.times else None,
                    "font": self.fonts.chosen(font),
                    "size": box.text_size * min(across, down),
                    "lettering": box.lettering,
                    "align": box.align,
                    "colours": (box.colour, box.fill, box.outline),
                    "rounding": box.rounding * min(across, down),
                }
            )
        return filled

    def _text(self, box: Box, face: Face) -> list[Paragraph]:
        text: list[Paragraph] = []
        for name in box.shows:
            if name.casefold() == "text":
                text += face.text
            elif name.casefold() == "flavour" and len(box.shows) > 1:
                text += [tuple(map(in_italics, line)) for line in paragraphs(face.cell(name))]
            elif name.casefold() == "name" and face.nameless:
                continue
            elif name.casefold() != "deck" and (cell := face.cell(name)):
                text += paragraphs(cell)
            elif value := face.column(name):
                text.append((Run(value),))
        if box.says and box.shows:
            return [(Run(f"{face.say(box.says)} "), *text[0]), *text[1:]] if text else []
        return [(Run(face.say(box.says)),)] if box.says else text

    def _named(self, asset: Asset | None, face: Face) -> Asset | None:
        """What a box names outright, or what this card has in the column that it names."""
        if asset is None or asset.is_picture:
            return asset
        if cell := face.english.cell(asset.name):
            return Asset(cell, face.folder)
        return asset if self.gallery.has_icon(asset.name) or asset.name.casefold() in built_in_icons() else None

    def _times(self, box: Box, face: Face) -> int:
        value = box.times if box.times.isdecimal() else face.column(box.times) if box.times else "1"
        if value.isdecimal() and len(value) < 9 and int(value) <= MOST_TIMES:
            return int(value)
        if value:
            message = f'The box "{box.name}" cannot repeat its icon "{value}" times, so it is left out'
            hint = f"It takes a whole number up to {MOST_TIMES}."
            self.diagnostics.append(Diagnostic("warning", "bad-value", message, face.location, hint, face.name))
        return 0

    def _check_safe(self, box: Box, card: Size) -> None:
        width, height = (box.height, box.width) if box.turn % 180 == 90 else (box.width, box.height)
        x, y = box.x + (box.width - width) / 2, box.y + (box.height - height) / 2
        if min(x, y, card.width - x - width, card.height - y - height) < SAFE - 0.01:
            message = f'The box "{box.name}" has text within {SAFE} mm of the edge, where a cut can stray'
            hint = f"The card is {card}. To colour up to its edge, use a second box with only a Fill."
            self.diagnostics.append(Diagnostic("warning", "unsafe", message, box.location, hint))
