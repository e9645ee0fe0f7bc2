"""Cards to print and cut out."""

import io
from collections.abc import Iterator, Sequence

from attrs import astuple, frozen

from cardlang.diagnostics import Diagnostic, error
from cardlang.press.contents import Face
from cardlang.press.imposition import Grid, Imposition
from cardlang.press.looks import Look
from cardlang.press.own_templates import run_templates
from cardlang.press.proofs import Proofs, proofing
from cardlang.press.sizes import SAFE, Size, paper_size
from cardlang.press.typesetting import Document, Json, batches, release_memory
from cardlang.progress import Progress, silent
from cardlang.sources.limits import MOST_COPIES

_PAGES_AT_ONCE = 24  # Typst holds a whole document in memory, and cannot be interrupted
_BARE: Json = {"marks": (), "foot": None, "guides": False, "fold": False}


@frozen
class Sheets:
    pdf: bytes
    pages: int
    copies: int
    diagnostics: tuple[Diagnostic, ...]


def sheets_pdf(faces: Sequence[Face], look: Look, imposition: Imposition, progress: Progress = silent) -> Sheets:
    """Every copy of the faces given, in order within each size. The diagnostics are warnings: the PDF is whole."""
    copies = sum(face.copies for face in faces)
    if copies > MOST_COPIES:
        raise error("limit", f"This is over the limit of {MOST_COPIES:,} copies in one print run")
    with proofing(look, imposition.bleed) as proofs:
        pages = list(_pages(faces, proofs, imposition))
        if not pages:
            proofs.found.append(Diagnostic("warning", "no-cards", "There are no cards, so the sheet is blank"))
            pages = [_BARE | {"cards": ()}]
        proofs.develop(progress, look.title)
        run_templates(proofs, progress)
        parts, done = [], 0
        for batch in batches(pages, _PAGES_AT_ONCE):
            if done:
                release_memory()
            document = _document(proofs, imposition, batch, done, len(pages))
            # Tags describe a reading order, which a sheet of cards does not have.
            parts.append(document.pdf(tagged=False))
            proofs.note_overflows(document.answers())
            progress("pages", done := done + len(batch), len(pages))
        return Sheets(_joined(parts), len(pages), copies, proofs.diagnostics)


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


def _joined(parts: list[bytes]) -> bytes:
    if len(parts) == 1:
        return parts[0]
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from=io.BytesIO(parts[0]))
    for part in parts[1:]:
        writer.append(io.BytesIO(part), import_outline=False)
    whole = io.BytesIO()
    writer.write(whole)
    return whole.getvalue()
