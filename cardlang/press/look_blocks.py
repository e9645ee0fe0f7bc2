"""Reads `Layout:`, `Box:` and `Icon:` blocks into a game's look."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, has_errors, reporting
from cardlang.lexicon.schema import KEYS, unknown_keys
from cardlang.press.assets import Asset
from cardlang.press.column_places import PRIVATE
from cardlang.press.deck_colours import read_colour
from cardlang.press.deck_list import folder_of
from cardlang.press.fonts import fonts_in
from cardlang.press.looks import OWN_COLOUR, STYLES, Audience, Box, Icon, Layout, Look, Trait
from cardlang.press.ornament import PATTERNS
from cardlang.press.sizes import MOST_BLEED, card_size, lengths
from cardlang.press.typst_assets import built_in_icons
from cardlang.sources.blocks import Block
from cardlang.sources.passages import Passage

_ALWAYS = ("Name", "Id", "Types", "Text", "Flavour", "Deck", "Art", "Mark", "Footnote", "Copies", "Source")
_ASSETS = ("template", "background", "emblem", "art", "back", "font", "title_font", "picture", "icon")
_LETTERING = ("plain", "bold", "italic", "capitals", "small capitals")
_ALIGNMENTS = ("left", "centre", "center", "right", "top", "middle", "bottom")


def look_of(design: Design) -> Look:
    """Raises every mistake in the blocks at once."""
    reader = _Reader(design)
    layouts, boxes, icons = reader.each("Layout", _layout), reader.each("Box", _box), reader.each("Icon", reader.icon)
    if has_errors(reader.problems):
        raise InputError(*reader.problems)
    folders = dict.fromkeys(folder_of(layer, design) for layer in dict.fromkeys(b.layer for b in design.sources.blocks))
    fonts = tuple(font for folder in folders for font in fonts_in(folder))
    first = design.sources.bases[0].name if design.sources.bases else design.title
    return Look(design.title, layouts, boxes, icons, fonts, tuple(reader.problems), first)


class _Reader:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.problems: list[Diagnostic] = []
        of_kind = design.sources.of_kind
        cards = of_kind("Card")
        self.columns = {*_ALWAYS, *(f.key for card in cards for f in card.fields), *(b.name for b in of_kind("Stat"))}
        self.names = {block.name for block in (*cards, *of_kind("Type"), *of_kind("Deck"))}
        self.names |= {name for card in cards for name in (card.id, card.text("Deck"), *card.items("Types"))}
        self.names |= {block.text("Back") for block in (*cards, *of_kind("Layout"))}
        self.icons = {*built_in_icons(), *(block.name for block in of_kind("Icon"))}
        self.values: dict[str, Callable[[Passage], object]] = {
            "for": self.audience,
            "style": lambda value: value.one_of("Style", STYLES),
            "pattern": lambda value: value.one_of("Pattern", tuple(PATTERNS)),
            "side": lambda value: value.one_of("Side", ("front", "back")),
            "bleed": lambda value: _length(value, MOST_BLEED),
            "rounding": lambda value: _length(value, 150),
            "text_size": _text_size,
            "turn": lambda value: value.whole_number("Turn"),
            "corner": lambda value: "" if value.flat.casefold() == "nothing" else self.column(value, value.flat),
            "times": lambda value: value.flat if value.flat.isdecimal() else self.column(value, value.flat),
            "hide": lambda value: tuple(self.column(value, name) for name in value.items()),
            "shows": lambda value: tuple(self.column(value, name) for name in value.items()),
            "says": lambda value: value.flat,
            "lettering": lambda value: _choices(value, value.items(), _LETTERING),
            "align": lambda value: _choices(value, value.flat.replace(",", " ").split(), _ALIGNMENTS),
        }

    def each(self, kind: str, make: Callable[[Block, dict[str, Any]], Any]) -> tuple[Any, ...]:
        made = []
        for block in self.design.sources.of_kind(kind):
            self.problems += unknown_keys(block, ())
            with reporting(self.problems):
                made.append(make(block, dict(self.settings(block))))
        return tuple(made)

    def settings(self, block: Block) -> Iterator[tuple[str, object]]:
        """The values that need nothing else of their block, by the names of the record's attributes."""
        takes = [key.casefold() for key in KEYS[block.kind]]
        for field in block.fields:
            key, value = field.key.casefold().replace(" ", "_"), field.value
            if field.key.casefold() not in takes or not value.text:
                continue
            with reporting(self.problems):
                if key in _ASSETS:
                    yield key, (asset := Asset(value, folder_of(block.layer, self.design)))
                    if block.kind == "Box" and key != "font" and not asset.is_picture:
                        self.check_drawn(value, self.columns | self.icons if key == "icon" else self.columns)
                elif key in ("colour", "fill", "outline"):
                    own = block.kind == "Box" and value.flat.casefold() == OWN_COLOUR
                    yield key, OWN_COLOUR if own else read_colour(value)
                elif key in self.values:
                    yield "audience" if key == "for" else key, self.values[key](value)

    def icon(self, block: Block, settings: dict[str, Any]) -> Icon:
        """An icon that is named after a stat or counter stands for its other names too."""
        picture = settings.get("picture") or Asset(block.title, Path())
        numbers = (*self.design.sources.of_kind("Stat"), *self.design.sources.of_kind("Counter"))
        same = [one for one in numbers if one.name.casefold() == block.name.casefold()]
        words = tuple(word for one in same for word in (one.name, *one.items("Also")))
        return Icon(block.name, picture, settings.get("colour"), words)

    def audience(self, passage: Passage) -> Audience:
        traits = []
        known = set(map(str.casefold, self.names))
        for item in [passage.flat] if passage.flat.casefold() in known else passage.items():
            if item.casefold() in known:
                traits.append(Trait(item))
            elif found := re.fullmatch("(.+?) is (not )?(.+)", item):
                traits.append(Trait(found[3], self.column(passage, found[1]), bool(found[2])))
            else:
                name = item.removeprefix("not ")
                traits.append(Trait(name, negated=name != item))
                if name.casefold() not in known:
                    self.warn(passage, f'No type, deck or card is called "{name}"', name, self.names)
        return Audience(tuple(traits))

    def column(self, passage: Passage, name: str) -> str:
        if name.casefold() == PRIVATE:
            raise passage.error("private", "Notes are private, and are never printed", part=name)
        if name.casefold() not in map(str.casefold, self.columns):
            self.warn(passage, f'No card has a column "{name}"', name, self.columns)
        return name

    def check_drawn(self, passage: Passage, known: set[str]) -> None:
        if passage.flat.casefold() not in map(str.casefold, known):
            self.warn(passage, f'"{passage.flat}" is not a picture\'s file, a column or an icon', passage.flat, known)

    def warn(self, passage: Passage, message: str, name: str, known: set[str]) -> None:
        """Only a warning, since one look can serve several card lists."""
        (found,) = passage.error("unknown-name", message, passage.respelling(name, sorted(known)), name).diagnostics
        self.problems.append(evolve(found, severity="warning"))


def _layout(block: Block, settings: dict[str, Any]) -> Layout:
    size = block.get("Size")
    return Layout(size=card_size(size.flat, size.locate()) if size else None, **settings)


def _box(block: Block, settings: dict[str, Any]) -> Box:
    at, size = block.need("At"), block.need("Size")
    if not (corner := lengths(at.flat, 2)):
        hint = 'Give the millimetres from the left edge and from the top, as in "5, 12.5".'
        raise at.error("bad-value", f'"{at.flat}" is not a place on a card', hint)
    if not (sides := lengths(size.flat, 2)) or min(sides) <= 0:
        raise size.error("bad-value", f'"{size.flat}" is not a size', 'Give a width and height, as in "53 x 8".')
    if not any(map(block.get, ("Shows", "Says", "Picture", "Icon", "Fill", "Outline"))):
        hint = 'Give it a line such as "Shows: Name", "Picture: Art" or "Fill: white".'
        raise block.title.error("missing-key", f'The box "{block.name}" has nothing in it', hint)
    if block.get("Times"):
        block.need("Icon")
    return Box(block.name, corner[0], corner[1], sides[0], sides[1], location=at.locate(), **settings)


def _length(passage: Passage, most: float) -> float:
    found = lengths(passage.flat, 1)
    if not found or not 0 <= found[0] <= most:
        raise passage.error("bad-value", f'"{passage.flat}" is not a length from 0 to {most} mm')
    return found[0]


def _text_size(passage: Passage) -> float:
    found = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]+)?) ?(?:pt|points?)?", passage.flat)
    if not found or float(found[1]) < 3:
        raise passage.error("bad-value", f'"{passage.flat}" is not a size of text', 'Give it in points, as in "9.5".')
    return float(found[1])


def _choices(passage: Passage, words: list[str], choices: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        if word.casefold() not in choices:
            hint = passage.respelling(word, choices) or f"Use any of: {', '.join(choices)}."
            raise passage.error("bad-value", f'"{word}" cannot be used here', hint, word)
    return tuple(word.casefold() for word in words)
