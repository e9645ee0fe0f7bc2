"""Fits each distinct face to the card once, and reports what will not print properly."""

import zlib
from collections.abc import Sequence

from attrs import frozen

from cardlang.diagnostics import Diagnostic
from cardlang.press import ornament
from cardlang.press.contents import Face
from cardlang.press.glyphs import glyph_warnings, undrawable
from cardlang.press.imposition import Size
from cardlang.press.livery import liveries
from cardlang.press.typesetting import Document, Json

# By the names that fit.typ.j2 gives to the parts of a face.
_OVERFLOWS = {
    "name": ("The name of {} is too long for the card", "Shorten the name, or its longest word."),
    "types": ("The types of {} are too long for the card", "Give the card fewer or shorter types."),
    "stats": ("The stats of {} do not fit on the card", "Use fewer stats, or shorter labels and values."),
    "corner": ("The corner mark of {} is too long", "Keep it to about four letters."),
    "deck": ("The name of the deck is too long for the foot of {}", "Shorten the deck's name."),
    "text": ("The text of {} does not fit on the card", "Shorten the text or the flavour."),
    "word": ("A word in the text of {} is wider than the card", "Break it with a space or a hyphen."),
}


@frozen
class FittedFaces:
    data: Json  # what `draw` in face.typ.j2 reads
    diagnostics: tuple[Diagnostic, ...]


def fit_faces(faces: Sequence[Face], card: Size) -> FittedFaces:
    """Chooses every type size, so that drawing a copy measures nothing."""
    styles = liveries(faces)
    described = [face_json(face) for face in faces]
    fits = Document("fit.typ.j2", {"card": card}, {"faces": described}).answer()
    missing = undrawable(map(_words, faces))

    diagnostics: list[Diagnostic] = []
    looks: dict[tuple[object, int], int] = {}
    look_data: list[Json] = []
    for face, description, livery, fit in zip(faces, described, styles, fits, strict=True):
        weave = zlib.crc32(face.name.encode()) % ornament.WEAVES
        if (livery, weave) not in looks:
            looks[livery, weave] = len(look_data)
            picture = ornament.medallion(livery.emblem, weave, livery.ink)
            look_data.append(livery.as_json() | {"medallion": picture})
        description.update(fit=fit, look=looks[livery, weave])
        diagnostics += [_overflow(face, part) for part in fit["overflows"]]
        diagnostics += glyph_warnings(f'"{face.name}"', _words(face), missing, face.location, face.name)
    return FittedFaces({"faces": described, "looks": look_data}, tuple(diagnostics))


def face_json(face: Face) -> Json:
    return {
        "name": _one_line(face.name),
        "copies": face.copies,
        "types": [_one_line(name) for name in face.types],
        "stats": [
            {"label": _one_line(label), "value": _printed(value), "ringed": label in face.ringed}
            for label, value in face.stats
        ],
        "text": [[(run.text, run.style) for run in paragraph] for paragraph in face.text if paragraph],
        "flavour": face.flavour,
        "deck": _one_line(face.deck),
        "corner": _one_line(face.corner),
        "source": face.source,
        "revised": face.has_erratum,
    }


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _printed(value: int | str) -> str:
    """A hyphen is easy to miss across a table, so a negative number gets a true minus sign."""
    text = _one_line(str(value))
    return f"−{text[1:]}" if text.startswith("-") and text[1:].isdigit() else text


def _words(face: Face) -> str:
    stats = (f"{label} {value}" for label, value in face.stats)
    runs = (run.text for paragraph in face.text for run in paragraph)
    return " ".join((face.name, face.corner, *face.types, *stats, *runs, face.flavour, face.deck))


def _overflow(face: Face, part: str) -> Diagnostic:
    message, advice = _OVERFLOWS[part]
    hint = f"It is cut off, even at the smallest readable size. {advice}"
    return Diagnostic("warning", "overflow", message.format(f'"{face.name}"'), face.location, hint, face.name)
