"""Writes an export: a JSON file, or a folder of pictures that replaces the last only once it is whole."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import evolve, frozen

from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.press import tabletop
from cardlang.press.contents import Face
from cardlang.press.images import exported_to, png_files
from cardlang.press.looks import Look
from cardlang.press.proofs import proofing
from cardlang.press.typesetting import Json
from cardlang.progress import Progress, silent
from cardlang.sources.files import Drafts, resolved, shown, write_together
from cardlang.sources.protected_files import Originals
from cardlang.sources.wrapping import unwrapped

_NO_GAME = Originals()


@frozen
class Exported:
    files: tuple[Path, ...]
    diagnostics: tuple[Diagnostic, ...]
    pages: int = 0


def card_records(faces: Sequence[Face]) -> list[Json]:
    """Each card once, though it may have a face in several decks."""
    copies: Counter[str] = Counter()
    for face in faces:
        copies[face.id] += face.copies
    return [
        {
            "id": face.id,
            "name": face.name,
            "copies": copies[face.id],
            "types": list(map(face.say, face.types)),
            "text": unwrapped(face.cell("Text")),
            "fields": {key: unwrapped(value) for key, value in face.cells if key.casefold() != "text"},
        }
        for face in {face.id: face for face in faces}.values()
    ]


def export_json(faces: Sequence[Face], out: Path, originals: Originals = _NO_GAME) -> Exported:
    text = json.dumps({"cards": card_records(faces)}, indent=2, ensure_ascii=False) + "\n"
    write_together({originals.spare(out): text.encode()})
    return Exported((out,), ())


def export_png(
    faces: Sequence[Face],
    look: Look,
    out: Path,
    dpi: int,
    bleed: float,
    backs: bool,
    progress: Progress = silent,
    originals: Originals = _NO_GAME,
) -> Exported:
    """The pictures of cards that have since been renamed or cut are removed, lest they be sent to print."""
    earlier = exported_to(out)
    # A picture beside the cards is the designer's own, unless an export put it there.
    beside = any(resolved(out) == resolved(folder) for folder in {face.folder for face in faces})
    own = set(out.glob("*.png")) - earlier if beside else ()
    originals = evolve(originals, files=(*originals.files, *own))
    with proofing(look, bleed, dpi, for_a_shop=look.shop is not None) as proofs:
        files = _write(out, png_files(faces, proofs, backs, progress), originals)
        for stale in earlier.intersection(out.glob("*.png")).difference(files):
            if not originals.includes(stale):
                stale.unlink()
        return Exported(files, proofs.diagnostics)


def export_shop_pdf(
    faces: Sequence[Face],
    look: Look,
    out: Path,
    bleed: float,
    backs: bool,
    progress: Progress = silent,
    originals: Originals = _NO_GAME,
) -> Exported:
    from cardlang.press.shop_pdf import write_shop_pdf

    with Drafts() as drafts, drafts.write(originals.spare(out)).open("wb") as file:
        pages, diagnostics = write_shop_pdf(file, faces, look, bleed, backs, progress)
    return Exported((out,), diagnostics, pages)


def export_tts(
    faces: Sequence[Face],
    look: Look,
    out: Path,
    host: str | None,
    progress: Progress = silent,
    originals: Originals = _NO_GAME,
) -> Exported:
    """Earlier pictures stay, since games that were saved with them still ask for them."""
    with proofing(look, 0, tabletop.DPI) as proofs:
        # Tabletop Simulator reads a local address as a path, and does not undo percent-encoding.
        address = host or "file:///" + out.resolve().as_posix().lstrip("/")
        files = _write(out, tabletop.tabletop_files(faces, proofs, address, progress), originals)
        if host is None:
            hint = "To play online, export with --host and the address of a folder, then upload the pictures there."
            proofs.found.append(Diagnostic("note", "not-hosted", "Only this computer will see the cards", hint=hint))
        return Exported(files, proofs.diagnostics)


def _write(out: Path, files: Iterable[tuple[str, bytes]], originals: Originals) -> tuple[Path, ...]:
    """Each file is drafted in the folder itself, so that it has that folder's permissions."""
    if out.exists() and not out.is_dir():
        raise error("unwritable-file", f'"{shown(out)}" is a file, and this export is a folder', Location(shown(out)))
    written = {}
    with Drafts() as drafts:
        for name, data in files:
            written[out / name] = drafts.write(originals.spare(out / name), data)
    return tuple(written)
