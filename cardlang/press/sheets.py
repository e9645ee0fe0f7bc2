"""Cards to print and cut out, and the picture of a single face."""

from collections.abc import Sequence

from attrs import frozen

from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.press.contents import Face
from cardlang.press.faces import fit_faces
from cardlang.press.glyphs import glyph_warnings, undrawable
from cardlang.press.imposition import CARD, Grid, paper_size
from cardlang.press.typesetting import Document

MOST_COPIES = 100_000


@frozen
class Sheets:
    pdf: bytes
    pages: int
    copies: int
    diagnostics: tuple[Diagnostic, ...]


def sheets_pdf(faces: Sequence[Face], title: str, paper: str = "a4") -> Sheets:
    """Every copy of every face, in order. The diagnostics are warnings: the PDF is always whole."""
    grid = Grid(paper_size(paper), CARD)
    copies = _count_copies(faces)
    fitted = fit_faces(faces, grid.card)
    diagnostics = [*fitted.diagnostics, *glyph_warnings("The title", title, undrawable([title]), Location())]
    if not copies:
        diagnostics.append(Diagnostic("warning", "no-cards", "There are no cards, so the sheet is blank"))

    order = [index for index, face in enumerate(faces) for _ in range(face.copies)]
    per_page = len(grid.slots)
    pages = [order[start : start + per_page] for start in range(0, copies, per_page)] or [[]]
    data = fitted.data | {"title": title, "pages": pages}
    # Tags describe a reading order, which a sheet of cards does not have.
    pdf = Document("sheets.typ.j2", {"card": grid.card, "grid": grid}, data).pdf(tagged=False)
    return Sheets(pdf, len(pages), copies, tuple(diagnostics))


def face_png(face: Face, ppi: float = 300) -> bytes:
    """One face as it prints, with its corners rounded off."""
    return Document("picture.typ.j2", {"card": CARD}, fit_faces([face], CARD).data).png(ppi)


def _count_copies(faces: Sequence[Face]) -> int:
    for face in faces:
        if face.copies < 0:
            raise error("bad-copies", f'"{face.name}" cannot have {face.copies} copies', face.location)
    copies = sum(face.copies for face in faces)
    if copies > MOST_COPIES:
        raise error("too-many-copies", f"A print run holds at most {MOST_COPIES:,} copies, not {copies:,}")
    return copies
