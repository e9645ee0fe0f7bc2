"""A PDF for a print shop: one side of a card to a page, with its bleed, and its trim box where the cut is."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from cardlang.diagnostics import Diagnostic, error
from cardlang.press.contents import Face
from cardlang.press.looks import Look
from cardlang.press.own_templates import run_templates
from cardlang.press.pdf_joining import JoinedPdf
from cardlang.press.proofs import Proofs, proofing
from cardlang.press.sheets import require_few
from cardlang.press.sizes import INCH
from cardlang.progress import Progress, silent

_SIDES_AT_ONCE = 200
_POINT = INCH / 72
_SLACK = 0.1  # millimetres


def write_shop_pdf(
    file: BinaryIO, faces: Sequence[Face], look: Look, bleed: float, backs: bool, progress: Progress = silent
) -> tuple[int, tuple[Diagnostic, ...]]:
    """Every copy has its page, since a shop prints what the file holds. Gives the number of pages."""
    if not require_few(faces):
        raise error("no-cards", "There are no cards to export")
    backs_first = look.shop is not None and look.shop.backs_first
    with proofing(look, bleed, for_a_shop=True) as proofs:
        cards = [(proofs.front(face), *([proofs.back(face)] if backs or backs_first else [])) for face in faces]
        proofs.develop(progress, look.title)
        run_templates(proofs, progress)
        joined, pages, done = JoinedPdf(file), 0, 0
        for batch in proofs.batches(list(zip(cards, faces, strict=True)), lambda card: card[0], _SIDES_AT_ONCE):
            numbers = list(dict.fromkeys(number for sides, _ in batch for number in sides))
            turns = {
                str(side): proofs.upright(side, is_back=at > 0) for sides, _ in batch for at, side in enumerate(sides)
            }
            document = proofs.document("shop.typ.j2", numbers, {"order": numbers, "turns": turns, "title": look.title})
            pdf = document.pdf(tagged=False)
            proofs.note_overflows(document.answers())
            proofs.found += _unsafe(pdf, numbers, proofs)
            order = [
                numbers.index(number)
                for sides, face in batch
                for number in (sides[::-1] if backs_first else sides) * face.copies
            ]
            joined.add(pdf, order)
            pages += len(order)
            progress("cards", done := done + len(batch), len(cards))
        joined.finish()
        return pages, (*proofs.diagnostics, _about_colour(look))


def _about_colour(look: Look) -> Diagnostic:
    if look.shop and look.shop.colours:
        message = f"This PDF's colours are RGB, and {look.shop.title} asks for {look.shop.colours}"
        return Diagnostic(
            "warning", "rgb", message, hint="Convert it, with a program such as Acrobat, before you send it."
        )
    hint = "If your shop asks for CMYK or PDF/X, ask whether it will convert the file."
    return Diagnostic("note", "rgb", "This PDF's colours are RGB, and not CMYK", hint=hint)


def _unsafe(pdf: bytes, numbers: Sequence[int], proofs: Proofs) -> Iterator[Diagnostic]:
    """Measures the letters on the pages themselves, and so also those that a template or a drawing has put there."""
    import pypdfium2  # type: ignore[import-untyped]

    with pypdfium2.PdfDocument(pdf) as document:
        for number, page in zip(numbers, document, strict=True):
            text, (width, height) = page.get_textpage(), page.get_size()
            boxes = (text.get_rect(index) for index in range(text.count_rects()))
            gaps = {box: min(box[0], box[1], width - box[2], height - box[3]) * _POINT - proofs.bleed for box in boxes}
            nearest = min(gaps, key=gaps.__getitem__, default=None)
            if nearest and gaps[nearest] < proofs.look.safe - _SLACK:
                face, words = proofs.faces[number], " ".join(text.get_text_bounded(*nearest).split())[:40]
                where = f"{gaps[nearest]:.1f} mm from the cut" if gaps[nearest] > 0 else "across the cut"
                message = f'On "{face.name}", the text "{words}" is {where}, outside the safe area'
                hint = f"A cut can stray by {proofs.look.safe:.2g} mm. Move the text further in."
                yield Diagnostic("warning", "unsafe", message, face.location, hint, face.name)
            page.close()
