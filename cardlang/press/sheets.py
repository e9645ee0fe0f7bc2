"""Cards to print and cut out."""

import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from attrs import astuple, frozen

from cardlang.diagnostics import Diagnostic, error
from cardlang.press.contents import Face
from cardlang.press.imposition import Grid, Imposition
from cardlang.press.looks import Look
from cardlang.press.own_templates import run_templates
from cardlang.press.proofs import Proofs, proofing
from cardlang.press.sizes import SAFE, Size, paper_size
from cardlang.press.typesetting import Document, Json, batches
from cardlang.progress import Progress, silent
from cardlang.sources.limits import MOST_COPIES

_PAGES_AT_ONCE = 24
_BARE: Json = {"marks": (), "foot": None, "guides": False, "fold": False}


@frozen
class Printed:
    """The diagnostics are warnings: the PDF is whole."""

    pages: int
    copies: int
    diagnostics: tuple[Diagnostic, ...]


@frozen
class Sheets(Printed):
    pdf: bytes


def require_few(faces: Sequence[Face]) -> int:
    """Gives the number of copies."""
    if (copies := sum(face.copies for face in faces)) > MOST_COPIES:
        raise error("limit", f"This is over the limit of {MOST_COPIES:,} copies in one print run")
    return copies


def sheets_pdf(faces: Sequence[Face], look: Look, imposition: Imposition, progress: Progress = silent) -> Sheets:
    printed = write_sheets(file := io.BytesIO(), faces, look, imposition, progress)
    return Sheets(printed.pages, printed.copies, printed.diagnostics, file.getvalue())


def write_sheets(
    file: BinaryIO, faces: Sequence[Face], look: Look, imposition: Imposition, progress: Progress = silent
) -> Printed:
    """Every copy of the faces given, in order within each size."""
    copies = require_few(faces)
    with proofing(look, imposition.bleed) as proofs:
        pages = list(_pages(faces, proofs, imposition))
        if not pages:
            proofs.found.append(Diagnostic("warning", "no-cards", "There are no cards, so the sheet is blank"))
            pages = [_BARE | {"cards": ()}]
        proofs.develop(progress, look.title)
        run_templates(proofs, progress)
        joined, done = None, 0
        for batch in proofs.batches(pages, lambda page: (card[0] for card in page["cards"]), _PAGES_AT_ONCE):
            if len(batch) == len(pages):
                file.write(_part(proofs, imposition, batch, done, len(pages)))
            else:
                from cardlang.press.pdf_joining import JoinedPdf

                joined = joined or JoinedPdf(file)
                joined.add(_part(proofs, imposition, batch, done, len(pages)))
            progress("pages", done := done + len(batch), len(pages))
        if joined:
            joined.finish()
        return Printed(len(pages), copies, proofs.diagnostics)


def _part(proofs: Proofs, imposition: Imposition, pages: list[Json], before: int, count: int) -> bytes:
    document = _document(proofs, imposition, pages, before, count)
    pdf = document.pdf(tagged=False)  # tags describe a reading order, which a sheet of cards does not have
    proofs.note_overflows(document.answers())
    return pdf


def first_sheet(faces: Sequence[Face], look: Look, imposition: Imposition, dpi: float) -> list[bytes]:
    """A PNG picture of each printed side of the first sheet."""
    with proofing(look, imposition.bleed, dpi) as proofs:
        pages = list(_pages(faces, proofs, imposition))
        proofs.develop(silent, look.title)
        run_templates(proofs, silent)
        first = pages[: 2 if imposition.backs == "duplex" else 1]
        return _document(proofs, imposition, first, 0, len(pages)).pictures("png", dpi) if first else []


def _document(proofs: Proofs, imposition: Imposition, pages: list[Json], before: int, count: int) -> Document:
    numbers = dict.fromkeys(card[0] for page in pages for card in page["cards"])
    common = {"title": proofs.look.title, "paper": astuple(paper_size(imposition.paper)), "safe": SAFE}
    return proofs.document("sheets.typ.j2", numbers, common | {"pages": pages, "before": before, "count": count})


def calibration_pdf(imposition: Imposition) -> bytes:
    """Two pages to print on one sheet, which show how far a printer puts backs from their fronts."""
    data = {"paper": astuple(paper_size(imposition.paper)), "offset": imposition.offset}
    return Document("calibration.typ.j2", {}, data).pdf(tagged=False)


def _pages(faces: Sequence[Face], proofs: Proofs, imposition: Imposition) -> Iterator[Json]:
    sizes: dict[Size, list[tuple[int, int]]] = {}
    for face in faces:
        if face.copies:
            front = proofs.front(face)
            back = front if imposition.backs == "none" else proofs.back(face)
            sizes.setdefault(proofs.size(front), []).extend([(front, back)] * face.copies)
    for size, cards in sizes.items():
        grid = Grid.fullest(imposition, size)
        slots = grid.slots
        bare = _BARE | {"guides": imposition.marks == "safe", "fold": imposition.backs == "fold"}
        marked = bare | {"marks": () if imposition.marks == "none" else grid.cut_marks}
        marked["foot"] = None if imposition.marks == "none" else (grid.foot, str(size))
        for sheet in batches(cards, len(slots)):
            placed = list(zip(sheet, slots, strict=False))
            fronts = [(front, *astuple(slot)) for (front, _), slot in placed]
            backs = [(back, *astuple(grid.behind(slot))) for (_, back), slot in placed if imposition.backs != "none"]
            yield marked | {"cards": fronts + backs if imposition.backs == "fold" else fronts}
            if imposition.backs == "duplex":
                yield bare | {"cards": backs}
