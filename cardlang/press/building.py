"""Builds a game: checks it, runs its rulings, and only then replaces its reference and sheets."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve, frozen

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, has_errors
from cardlang.press.deck_list import faces_of
from cardlang.press.errata_sheet import errata_pdf
from cardlang.press.fonts import FontCase
from cardlang.press.imposition import Imposition
from cardlang.press.look_blocks import look_of
from cardlang.press.markdown import reference_markdown
from cardlang.press.quick_play import quick_play_pdf
from cardlang.press.reference import reference_pdf, reference_warnings
from cardlang.press.reference_contents import reference_of
from cardlang.press.sheets import write_sheets
from cardlang.press.source_files import originals_of
from cardlang.press.translation.translated_faces import translated_edition
from cardlang.progress import Progress, silent
from cardlang.review.checks import design_checks
from cardlang.review.rulings import run_rulings
from cardlang.sources.files import Drafts, is_device
from cardlang.sources.folders import led_nowhere_else


@frozen
class Built:
    files: tuple[Path, ...]
    copies: int
    pages: int
    rulings: int
    diagnostics: tuple[Diagnostic, ...]


def build_game(
    design: Design,
    out: Path,
    paper: str,
    options: Iterable[str],
    as_printed: bool,
    progress: Progress = silent,
    language: str | None = None,
) -> Built:
    """Rulings describe the corrected game, so `as_printed` makes one that fails a warning."""
    design.require_sound()
    if has_errors(checks := design_checks(design)):
        raise InputError(*checks)
    verdicts = run_rulings(design, options)
    failures = [failure for verdict in verdicts for failure in verdict.failures]
    if failures and not as_printed:
        raise InputError(*failures)
    reference = reference_of(design, [(verdict.block, verdict.passed) for verdict in verdicts])
    look, name, originals = look_of(design), design.sources.name, originals_of(design)
    faces, untranslated = faces_of(design), list[Diagnostic]()
    if edition := translated_edition(design, language):
        faces, look, reference = list(map(edition.face, faces)), edition.look(look), edition.reference(reference)
        name, untranslated = f"{name}-{look.language}", edition.diagnostics(faces)
    folder = led_nowhere_else(out / (f"game-{name}" if is_device(name) else name), design.sources.folder)
    with TemporaryDirectory(prefix="cardlang-") as scratch, Drafts() as drafts:
        with drafts.write(originals.spare(folder / "sheets.pdf")).open("wb") as file:
            sheets = write_sheets(file, faces, look, Imposition(paper), progress)
        fonts = FontCase(Path(scratch, "fonts"), look.font_files).directory
        files = {
            "reference.md": reference_markdown(reference).encode(),
            "reference.pdf": reference_pdf(reference, paper, fonts),
        }
        more = {"quick-play.pdf": quick_play_pdf(design, paper, fonts)} if reference.tables else {}
        more |= {"errata.pdf": errata_pdf(reference, paper, fonts)} if reference.errata else {}
        for file_name, data in (files | more).items():
            drafts.write(originals.spare(folder / file_name), data)
        warnings = (
            *design.diagnostics,
            *checks,
            *untranslated,
            *sheets.diagnostics,
            *reference_warnings(reference, fonts),
        )
    written = tuple(folder / file_name for file_name in (*files, "sheets.pdf", *more))
    diagnostics = (*warnings, *(evolve(failure, severity="warning") for failure in failures))
    return Built(written, sheets.copies, sheets.pages, sum(verdict.passed for verdict in verdicts), diagnostics)
