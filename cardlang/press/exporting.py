"""Writes an export: a JSON file, or a folder of pictures that replaces the last only once it is whole."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import frozen

from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.press import tabletop
from cardlang.press.contents import Face
from cardlang.press.images import INDEX, png_files
from cardlang.press.looks import Look
from cardlang.press.proofs import proofing
from cardlang.press.typesetting import Json
from cardlang.progress import Progress, silent
from cardlang.sources.files import shown, write_together
from cardlang.sources.wrapping import unwrapped


@frozen
class Exported:
    files: tuple[Path, ...]
    diagnostics: tuple[Diagnostic, ...]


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
            "types": face.types,
            "text": unwrapped(face.cell("Text")),
            "fields": {key: unwrapped(value) for key, value in face.cells if key.casefold() != "text"},
        }
        for face in {face.id: face for face in faces}.values()
    ]


def export_json(faces: Sequence[Face], out: Path) -> Exported:
    if any(face.location.file == shown(out) for face in faces):
        raise error("unwritable-file", "The export would replace the card list itself", Location(shown(out)))
    write_together({out: (json.dumps({"cards": card_records(faces)}, indent=2, ensure_ascii=False) + "\n").encode()})
    return Exported((out,), ())


def export_png(
    faces: Sequence[Face], look: Look, out: Path, dpi: int, bleed: float, backs: bool, progress: Progress = silent
) -> Exported:
    """The pictures of cards that have since been renamed or cut are removed, lest they be sent to print."""
    earlier = _indexed(out)
    with proofing(look, bleed, dpi) as proofs:
        files = _write(out, png_files(faces, proofs, backs, progress))
        for stale in earlier.intersection(out.glob("*.png")).difference(files):
            stale.unlink()
        return Exported(files, proofs.diagnostics)


def export_tts(faces: Sequence[Face], look: Look, out: Path, host: str | None, progress: Progress = silent) -> Exported:
    """Earlier pictures stay, since games that were saved with them still ask for them."""
    with proofing(look, 0, tabletop.DPI) as proofs:
        # Tabletop Simulator reads a local address as a path, and does not undo percent-encoding.
        address = host or "file:///" + out.resolve().as_posix().lstrip("/")
        files = _write(out, tabletop.tabletop_files(faces, proofs, address, progress))
        if host is None:
            hint = "To play online, export with --host and the address of a folder, then upload the pictures there."
            proofs.found.append(Diagnostic("note", "not-hosted", "Only this computer will see the cards", hint=hint))
        return Exported(files, proofs.diagnostics)


def _write(out: Path, files: Iterable[tuple[str, bytes]]) -> tuple[Path, ...]:
    if out.exists() and not out.is_dir():
        raise error("unwritable-file", f'"{shown(out)}" is a file, and this export is a folder', Location(shown(out)))
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.is_dir())
    with TemporaryDirectory(prefix=".cardlang-", dir=nearest) as drafts:
        names = {}
        for name, data in files:
            names[name] = Path(drafts, name)
            names[name].write_bytes(data)
        out.mkdir(parents=True, exist_ok=True)
        return tuple(draft.replace(out / name) for name, draft in names.items())


def _indexed(out: Path) -> set[Path]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        cards = json.loads((out / INDEX).read_bytes())["cards"]
        return {out / card[side] for card in cards for side in ("front", "back") if side in card}
    return set()
