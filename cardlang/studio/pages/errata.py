"""Each erratum beside what it corrects, with its verdict and its witness, and the game's editions."""

from functools import partial

from attrs import frozen
from starlette.responses import Response

from cardlang.authoring.judgement_cache import kept_judgements
from cardlang.authoring.print_orders import Printer
from cardlang.diagnostics import error
from cardlang.press.errata_sheet import errata_pdf
from cardlang.press.print_checks import warnings_for_print
from cardlang.press.reference_contents import reference_of
from cardlang.review.comparison import compare
from cardlang.review.errata.revisions import dated_editions, edits_under_errata, revised
from cardlang.review.judgements import judged_errata
from cardlang.sources.blocks import Block
from cardlang.sources.freezing import freeze_edition
from cardlang.sources.wrapping import unwrapped
from cardlang.studio.jobs import Job
from cardlang.studio.memory import recall
from cardlang.studio.web import Json, Routes, Studio, download, html, page, png

routes = Routes()


@frozen
class Named:
    edition: str


@routes.get("/errata")
def errata(studio: Studio) -> Response:
    return page(studio, "errata", editions=dated_editions(studio.workshop.folder.game))


def _lines(before: Block | None, after: Block | None) -> list[tuple[str, str, str]]:
    """Each key that differs, with its value before and after."""
    keys = dict.fromkeys(field.key for block in (before, after) if block for field in block.fields)
    was, now = ({key: unwrapped(one.get(key) if one else None) for key in keys} for one in (before, after))
    lines = [(key, was[key], now[key]) for key in keys if key not in ("Id", "Notes")]
    names = ("Name", before.name if before else "", after.name if after else "")
    return [line for line in (names, *lines) if line[1] != line[2]]


@routes.post("/errata/run")
def run(studio: Studio) -> Json:
    workshop = studio.workshop
    loaded = workshop.current()

    def picture(card: Block) -> Response:
        with studio.turn():
            return png(loaded.picture_of(card))

    def work(job: Job) -> str:
        design = workshop.load()
        with kept_judgements(workshop.history, workshop.judgements):
            judged = list(judged_errata(design, workshop.edition.options, workshop.judgements, job))
        rows = []
        for correction, judgement in reversed(judged):
            sides = (correction.before, correction.after)
            # A face is drawn only when the browser asks for it.
            faces = [job.offer(partial(picture, one)) if one and one.kind == "Card" else None for one in sides]
            rows.append((correction, judgement, faces, _lines(*sides)))
        faults = [one for one in design.diagnostics if (one.file or "").lower().endswith(".errata")]
        hidden = edits_under_errata(str(workshop.folder.game), design.sources)
        return html(studio, "changes", rows=rows, diagnostics=[*faults, *hidden])

    return studio.jobs.start(work)


@routes.get("/errata/sheet")
def sheet(studio: Studio) -> Response:
    reference = reference_of(studio.workshop.current().design, ())
    if not reference.errata:
        raise error("no-errata", "This game has no errata to put on a sheet")
    return download(errata_pdf(reference, recall("printer", Printer, Printer()).paper), "errata.pdf")


@routes.post("/errata/freeze")
def freeze(studio: Studio, asked: Named) -> Json:
    workshop = studio.workshop
    with workshop.history.locked():
        design = workshop.current().design
        warnings_for_print(design)
        freeze_edition(design.sources, str(workshop.folder.game), name := " ".join(asked.edition.split()))
    return {"said": f'The game as it stands is kept as the edition "{name}".'}


@routes.post("/errata/since")
def since(studio: Studio, asked: Named) -> Json:
    workshop = studio.workshop

    def work(job: Job) -> str:
        versions = revised(str(workshop.folder.game), None, asked.edition, workshop.load)
        entries = compare(versions, workshop.edition.options, False, job).entries
        return html(studio, "since", edition=asked.edition, entries=entries)

    return studio.jobs.start(work)
