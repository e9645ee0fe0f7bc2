"""An order to print or export some of a game's cards: which ones, in what form, and making it."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from attrs import evolve, frozen

from cardlang.authoring.folders import Folder
from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, error
from cardlang.press import exporting
from cardlang.press.contents import Face
from cardlang.press.deck_list import chosen, faces_of
from cardlang.press.images import file_stem, side_pictures
from cardlang.press.imposition import Imposition
from cardlang.press.look_blocks import look_of
from cardlang.press.looks import Look
from cardlang.press.print_checks import warnings_for_print
from cardlang.press.proofs import proofing
from cardlang.press.reprints import Pull, reprint
from cardlang.press.sheets import first_sheet, sheets_pdf
from cardlang.press.shops import DPI, SHOPS
from cardlang.press.sizes import MOST_BLEED, MOST_OFFSET, card_size
from cardlang.press.translation.translated_faces import translated_edition
from cardlang.progress import Progress, silent
from cardlang.review.errata.revisions import edition_of
from cardlang.sources.files import within
from cardlang.sources.translation_lists import language_code

LEAST_DPI, MOST_DPI = 30, 1200
_PREVIEW_DPI, _PREVIEW_FACES = 110, 400


@frozen
class Printer:
    """What depends on the designer's printer, and not on the game."""

    paper: Literal["a4", "letter"] = "a4"
    flip: Literal["long", "short"] = "long"
    across: float = 0
    down: float = 0


@frozen
class Order(Printer):
    """`bleed` is for sheets, and `margin` is the bleed of single cards, unless a `shop` has its own.

    `since` names an edition.
    """

    format: Literal["pdf", "png", "shop-pdf", "tts", "json"] = "pdf"
    deck: str = ""
    cards: tuple[str, ...] = ()
    since: str = ""
    revised: bool = False
    backs: Literal["none", "duplex", "fold"] = "none"
    marks: Literal["cut", "safe", "none"] = "cut"
    style: Literal["", "banner", "spine", "low-ink"] = ""
    size: str = ""
    bleed: float = 0
    margin: float = 3
    dpi: int = DPI
    shop: str = ""
    language: str = ""

    @property
    def imposition(self) -> Imposition:
        if not all(abs(length) <= MOST_OFFSET for length in (self.across, self.down)):
            raise error("bad-value", f"Backs can be moved by at most {MOST_OFFSET} mm")
        offset = (self.across, self.down)
        return Imposition(self.paper, self.backs, self.flip, offset, self.bleed, self.marks)


@frozen
class Made:
    """`kept` is where the pictures of a virtual table are read from."""

    name: str
    data: bytes
    diagnostics: Sequence[Diagnostic]
    pages: int = 0
    kept: Path | None = None


class PrintRun:
    """`pulls` are the printed cards that a reprint replaces."""

    def __init__(self, order: Order, folder: Folder, design: Design) -> None:
        if not (0 <= order.bleed <= MOST_BLEED and 0 <= order.margin <= MOST_BLEED):
            raise error("bad-value", f"The bleed is from 0 to {MOST_BLEED} mm")
        if not LEAST_DPI <= order.dpi <= MOST_DPI:
            raise error("bad-value", f"The resolution is from {LEAST_DPI} to {MOST_DPI:,} dots an inch")
        if order.language and not language_code(order.language):
            raise error("unknown-language", f'"{order.language}" does not name a language')
        self.order, self.folder, self.design, self.warnings = order, folder, design, warnings_for_print(design)
        size = card_size(order.size) if order.size.strip() else None
        shop = SHOPS.get(order.shop) if order.format in ("png", "shop-pdf") else None
        self.look: Look = evolve(look_of(design), style=order.style or None, size=size, shop=shop)
        self.margin = shop.bleed if shop else order.margin * (order.format in ("png", "shop-pdf"))
        translated = translated_edition(design, order.language or None)
        faces = list(map(translated.face, faces_of(design))) if translated else faces_of(design)
        faces = chosen(faces, order.cards, [order.deck] if order.deck else [])
        if translated:
            self.look, self.warnings = translated.look(self.look), [*self.warnings, *translated.diagnostics(faces)]
        self.faces: list[Face] = [face for face in faces if face.has_erratum or not order.revised]
        self.pulls: list[Pull] = []
        if order.since:
            printed = edition_of(str(folder.game), order.since, design)
            self.faces, self.pulls = reprint(self.faces, design, printed, not (order.cards or order.deck))

    @property
    def copies(self) -> int:
        return sum(face.copies for face in self.faces)

    def preview(self) -> list[bytes]:
        """Each side of the first sheet, or else of the first card, just as it will be made."""
        order = self.order
        if order.format == "pdf":
            return first_sheet(self.faces[:_PREVIEW_FACES], self.look, order.imposition, _PREVIEW_DPI)
        with proofing(self.look, self.margin, order.dpi if order.format == "png" else _PREVIEW_DPI * 2) as proofs:
            sides = [proofs.front(face) for face in self.faces[:1]]
            sides += [proofs.back(face) for face in self.faces[:1] if order.backs != "none" or order.format == "tts"]
            turns = {side: proofs.upright(side, is_back=bool(at)) for at, side in enumerate(sides)}
            return list(side_pictures(proofs, sides, silent, turns=turns))

    def made(self, progress: Progress) -> Made:
        order, stem = self.order, file_stem(self.design.title)
        if not self.faces:
            raise error("no-cards", "None of the cards is among those that you chose")
        if order.format == "pdf":
            sheets = sheets_pdf(self.faces, self.look, order.imposition, progress)
            return Made(f"{stem}.pdf", sheets.pdf, [*self.warnings, *sheets.diagnostics], sheets.pages)
        kept = self._tabletop_folder() if order.format == "tts" else None
        with TemporaryDirectory(prefix="cardlang-") as scratch:
            done = self._export(kept or Path(scratch), progress)
            ending = done.files[0].suffix if order.format in ("json", "shop-pdf") else ".zip"
            data = _zip(done.files) if ending == ".zip" else done.files[0].read_bytes()
        return Made(stem + ending, data, [*self.warnings, *done.diagnostics], done.pages, kept)

    def _tabletop_folder(self) -> Path:
        """Tabletop Simulator goes on reading its pictures from where they were written, so they stay with the game."""
        self.folder.require_writable()
        if not within(out := self.folder.path / "tabletop", self.folder.path):
            raise error("outside-folder", '"tabletop" is a link to a folder outside this game')
        return out

    def _export(self, out: Path, progress: Progress) -> exporting.Exported:
        order, faces, backs = self.order, self.faces, self.order.backs != "none"
        if order.format == "json":
            return exporting.export_json(faces, out / "cards.json")
        if order.format == "png":
            return exporting.export_png(faces, self.look, out, order.dpi, self.margin, backs, progress)
        if order.format == "shop-pdf":
            return exporting.export_shop_pdf(faces, self.look, out / "cards.pdf", self.margin, backs, progress)
        return exporting.export_tts(faces, self.look, out, None, progress)


def _zip(files: Sequence[Path]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file in files:
            archive.write(file, file.name)
    return data.getvalue()
