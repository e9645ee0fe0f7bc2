"""Dresses a card in its layout: everything that the templates need to draw its front or its back."""

import zlib

from attrs import evolve

from cardlang.diagnostics import Diagnostic
from cardlang.press import ornament
from cardlang.press.assets import Asset
from cardlang.press.bleed import Margins
from cardlang.press.boxes import BoxFiller
from cardlang.press.card_text import paragraphs
from cardlang.press.column_places import fits_a_corner
from cardlang.press.contents import Face
from cardlang.press.deck_colours import deck_livery, read_colour
from cardlang.press.fonts import FontCase
from cardlang.press.lettering import Lettering
from cardlang.press.looks import Box, Layout, Look
from cardlang.press.sizes import Size
from cardlang.press.typesetting import Json
from cardlang.press.typst_assets import Gallery

_USUAL_PATTERN = {"spine": "rosette", "back": "lattice"}
_LONGEST_TITLE = 40
_ART_HEIGHT = 0.5  # of a card that also has text


def printed(value: int | str) -> str:
    """A hyphen is easy to miss across a table, so a negative number gets a true minus sign."""
    text = " ".join(str(value).split())
    return f"−{text[1:]}" if text.startswith("-") and text[1:].isdigit() else text


class Dresser:
    def __init__(
        self, look: Look, gallery: Gallery, fonts: FontCase, bleed: float, diagnostics: list[Diagnostic]
    ) -> None:
        self.look, self.gallery, self.fonts, self.diagnostics = look, gallery, fonts, diagnostics
        self.lettering = Lettering(gallery, look.icons, look.language)
        self._boxes = BoxFiller(gallery, fonts, self.lettering, bleed, diagnostics)
        self._bleed = bleed

    def front(self, face: Face) -> Json:
        layout, boxes = self.look.layout_for(face), self.look.boxes_for(face, "front")
        style = "blank" if layout.template else layout.style or ("blank" if boxes else "banner")
        side = self._common(face, layout, style, layout.background, face.name)
        side["boxes"] = self._boxes.filled(boxes, face, layout, self.look.size_of(layout))
        if style != "blank":
            return side | self._contents(face, layout, style)
        if not layout.template:
            self._check_text_shows(face, boxes)
        return side | {"templated": layout.template is not None}

    def back(self, face: Face) -> Json:
        """Only its deck and its own `Back` bear on a card's back, so that the back gives nothing away."""
        layout = self.look.layout_for(face)
        cell = face.cell("Back")
        own = Asset(cell, face.folder) if cell else layout.back
        blind = Face("", deck=face.back.name, position=face.back.position, accent=face.back.accent)
        if own and not own.is_picture:
            blind = Face(own.name, position=zlib.crc32(own.name.encode()))
        shared = evolve(self.look.layout_for(blind), size=layout.size, bleed=layout.bleed)
        side = self._common(blind, shared, "back", own if own and own.is_picture else None, face.name)
        boxes = self.look.boxes_for(face, "back")
        label = face.say(blind.name or blind.deck)
        return side | {
            "style": "blank" if side["background"] else "back",
            "outlined": shared.style == "low-ink",
            "title": self.lettering.words(self.look.back_title if label != self.look.back_title else ""),
            "name": self.lettering.words(label),
            "boxes": self._boxes.filled(boxes, face, layout, self.look.size_of(layout)),
        }

    def _common(self, face: Face, layout: Layout, style: str, background: Asset | None, card: str) -> Json:
        size, bleed = self.look.size_of(layout), layout.bleed or 0
        livery = deck_livery(face.position, layout.colour or face.accent)
        weave = zlib.crc32(face.english.name.encode()) % ornament.WEAVES
        pattern = layout.pattern or _USUAL_PATTERN.get(style, "rays")
        emblem = self.gallery.icon(layout.emblem, Size(35, 35), card) if layout.emblem else None
        paper = picture = None
        margins = Margins(*[max(self._bleed - bleed, 0)] * 4)
        if background and background.is_picture:
            picture = self.gallery.picture(background, size.grown(bleed), card, margins)
        elif background:
            paper = read_colour(background.passage)
        return livery.as_json() | {
            "style": style,
            "width": size.width,
            "height": size.height,
            "paper": paper,
            "background": picture and {"file": picture, "bleed": bleed, "margins": margins},
            "font": self.fonts.chosen(layout.font),
            "title_font": self.fonts.chosen(layout.title_font or layout.font),
            "pattern": self.gallery.drawn(ornament.pattern(pattern, livery.emblem, weave)),
            "round": pattern == "rosette",
            "emblem": emblem or {"file": self.gallery.drawn(ornament.emblem_svg(livery.emblem)), "colour": None},
        }

    def _contents(self, face: Face, layout: Layout, style: str) -> Json:
        """What a built-in style shows."""
        hidden = self.look.off_the_front(face)
        hidden |= {"name"} if face.nameless else set()
        words, size = self.lettering.words, self.look.size_of(layout)

        def unless_hidden(key: str, value: str) -> Json | None:
            return None if key in hidden else words(value)

        text = face.without(hidden).all_text
        flavour = None if "flavour" in hidden else self.lettering.runs(paragraphs(face.cell("Flavour")), face)
        stats = [(label, value) for label, value in face.stats if label.casefold() not in hidden]
        lead = self._lead(stats, face.lead if layout.corner is None else layout.corner)
        if lead and face.original and layout.corner is None and not fits_a_corner(face.say(lead[0]), ""):
            lead = None  # its label is longer in this language
        cell = face.cell("Art")
        art = None if "art" in hidden or style == "low-ink" else Asset(cell, face.folder) if cell else layout.art
        window = Size(size.width, size.height * (_ART_HEIGHT if text or flavour else 0.8))
        picture = self.gallery.picture(art, window, face.name) if art else None
        # A card with nothing else to say says its name large.
        bare = not (text or flavour or picture) and (len(face.name) > _LONGEST_TITLE or not (stats or layout.emblem))
        return {
            "name": unless_hidden("name", face.name),
            "blank": face.nameless and not (text or flavour or picture or layout.emblem),
            "bare": bare and "name" not in hidden,
            "types": unless_hidden("types", "\u00a0· ".join(map(face.say, face.types))),
            "lead": self._stat(*lead, face) if lead else None,
            "stats": [self._stat(*stat, face) for stat in stats if stat is not lead],
            "text": self.lettering.runs(text, face),
            "flavour": flavour,
            "art": picture,
            "deck": unless_hidden("deck", face.say(face.deck)),
            "mark": unless_hidden("mark", face.corner),
            "note": unless_hidden("footnote", face.footnote),
        }

    @staticmethod
    def _lead(stats: list[tuple[str, int | str]], corner: str | None) -> tuple[str, int | str] | None:
        if corner is not None:
            return next((stat for stat in stats if stat[0].casefold() == corner.casefold()), None)
        return stats[0] if stats and fits_a_corner(stats[0][0], str(stats[0][1])) else None

    def _stat(self, label: str, value: int | str, face: Face) -> Json:
        return {
            "label": self.lettering.words(face.say(label)),
            "value": self.lettering.words(printed(value)),
            "icon": self.lettering.icon(label, face) if self.gallery.has_icon(label) else None,
            "ringed": label in face.ringed,
        }

    def _check_text_shows(self, face: Face, boxes: list[Box]) -> None:
        placed = {name.casefold() for box in boxes for name in box.shows} | self.look.off_the_front(face)
        if face.text and "text" not in placed:
            message = f'No box shows the text of "{face.name}"'
            hint = 'Add a box with "Shows: Text", or give the layout a "Style". To leave it off, write "Hide: Text".'
            self.diagnostics.append(Diagnostic("warning", "not-shown", message, face.location, hint, face.name))
