"""One run of the press: dresses cards, hands Typst the sides that a document needs, and reports by card."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cardlang.diagnostics import Diagnostic, InputError, Location, has_errors
from cardlang.press.contents import Face
from cardlang.press.faces import Dresser
from cardlang.press.fonts import FontCase
from cardlang.press.glyphs import Spares, spares_for
from cardlang.press.looks import Look
from cardlang.press.sizes import Size
from cardlang.press.typesetting import Document, Json, T, release_memory
from cardlang.press.typst_assets import Gallery
from cardlang.press.writing_systems import is_traditional, language_of
from cardlang.progress import Progress

_PIXELS_AT_ONCE = 30_000_000
# By the names that the templates give to the parts of a side.
_OVERFLOWS = {
    "name": ("The name of {card} is too long for the card", "Shorten the name, or its longest word."),
    "types": ("The types of {card} are too long for the card", "Give the card fewer or shorter types."),
    "stats": ("A stat of {card} does not fit in its place", "Use a shorter label or value."),
    "mark": ("The corner mark of {card} is too long", "Keep it to about four letters."),
    "foot": ("The name of the deck is too long for the foot of {card}", "Shorten the deck's name."),
    "back": ("The words on the back of {card} do not fit", "Shorten them."),
    "text": ("The text of {card} does not fit on the card", "Shorten the text or the flavour, or use a larger size."),
    "word": ("A word in the text of {card} is wider than the card", "Break it with a space or a hyphen."),
    "box": ('What {card} has in the box "{box}" does not fit', "Shorten it, or make the box larger."),
}


class Proofs:
    """Each distinct side has a number, by which documents ask for it."""

    def __init__(self, root: Path, look: Look, bleed: float, dpi: float, for_a_shop: bool = False) -> None:
        self.root, self.look, self.bleed, self.dpi = root, look, bleed, dpi
        self.found: list[Diagnostic] = list(look.warnings)
        gallery = Gallery(root, look.icons, dpi, self.found, for_a_shop)
        self.dresser = Dresser(look, gallery, FontCase(root / "fonts", look.font_files), bleed, self.found)
        self.sides: list[Json] = []
        self.faces: list[Face] = []
        self._written: list[str] = []
        self._placed: list[set[str]] = []
        self._spares, self._language = Spares(), ""
        self._backs: dict[str, int] = {}

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(dict.fromkeys(self.found))

    def front(self, face: Face) -> int:
        return self.add(self.dresser.front(face), face)

    def back(self, face: Face) -> int:
        side = self.dresser.back(face)
        if (key := json.dumps(side)) not in self._backs:
            self._backs[key] = self.add(side, face)
        self._turn_over()
        return self._backs[key]

    def add(self, side: Json, face: Face) -> int:
        self.sides.append(side)
        self.faces.append(face)
        self._written.append(" ".join(self.dresser.lettering.written))
        self._placed.append(set(self.dresser.gallery.placed))
        self._turn_over()
        return len(self.sides) - 1

    def _turn_over(self) -> None:
        self.dresser.lettering.written.clear()
        self.dresser.gallery.placed.clear()

    def upright(self, number: int, is_back: bool) -> int:
        """The degrees to turn a side for a shop that takes every card standing. Both tops end up at one edge."""
        size = self.size(number)
        return 0 if self.look.shop is None or size.width <= size.height else -90 if is_back else 90

    def batches(self, items: Sequence[T], sides: Callable[[T], Iterable[int]], most: int) -> Iterator[list[T]]:
        """Typst holds a whole document in memory, with every picture unpacked, and cannot be interrupted."""
        pixels = self.dresser.gallery.pixels
        batch: list[T] = []
        held: set[str] = set()
        for item in items:
            own = {file for number in sides(item) for file in self._placed[number] if file in pixels}
            if batch and (len(batch) == most or sum(pixels[file] for file in held | own) > _PIXELS_AT_ONCE):
                yield batch
                release_memory()
                batch, held = [], set()
            batch.append(item)
            held |= own
        if batch:
            yield batch

    def size(self, number: int) -> Size:
        return Size(self.sides[number]["width"], self.sides[number]["height"])

    def develop(self, progress: Progress, title: str = "") -> None:
        """Does the slow work on every side that has been dressed, unless any of them is refused."""
        if has_errors(self.found):
            raise InputError(*self.diagnostics)
        self._find_fonts(title)
        self.dresser.gallery.develop(progress)

    def _find_fonts(self, title: str) -> None:
        drawings, edition = self.dresser.gallery.words, self.look.language
        self._language = language_of(" ".join([title, *self._written]), edition)
        texts = {self._language: [title]}
        for side, written, placed in zip(self.sides, self._written, self._placed, strict=True):
            text = " ".join([written, *(drawings[file][1] for file in placed if file in drawings)])
            texts.setdefault(language := language_of(text, edition, self._language), []).append(text)
            region = "TW" if is_traditional(language) else None
            tags = {"language": language, "lang": language.partition("-")[0], "region": region}
            for holder, key in (
                (side, "font"),
                (side, "title_font"),
                *((box, "font") for box in side.get("boxes", ())),
            ):
                holder[key] = holder[key] | tags
        spares = self._spares = spares_for({key: " ".join(parts) for key, parts in texts.items()}, self.root / "fonts")
        for face, text in zip(self.faces, self._written, strict=True):
            self.found += spares.warnings(f'"{face.name}"', text, face.location, face.name)
        for asset, text in drawings.values():
            self.found += spares.warnings(f'The drawing "{asset.name}"', text, asset.passage.locate())
        self.found += [*spares.warnings("The title", title, Location()), *spares.notes()]

    def document(self, template: str, numbers: Iterable[int], data: Json) -> Document:
        sides = {number: self.sides[number] | {"number": number} for number in numbers}
        common = {"sides": sides, "bleed": self.bleed, "spare": self._spares.families, "language": self._language}
        return Document(template, {}, data | common, self.root, (self.root / "fonts", *sorted(self._spares.folders)))

    def note_overflows(self, answers: Sequence[tuple[int, str, str]]) -> None:
        for number, part, box in answers:
            face, (message, advice) = self.faces[number], _OVERFLOWS[part]
            message = message.format(card=f'"{face.name}"', box=box)
            hint = f"It is cut off, even at the smallest readable size. {advice}"
            self.found.append(Diagnostic("warning", "overflow", message, face.location, hint, face.name))


@contextmanager
def proofing(look: Look, bleed: float, dpi: float = 300, for_a_shop: bool = False) -> Iterator[Proofs]:
    with TemporaryDirectory(prefix="cardlang-") as root:
        try:
            yield Proofs(Path(root), look, bleed, dpi, for_a_shop)
        except OSError as failure:
            failure.filename = failure.filename or root  # a full disk comes with no name
            raise
