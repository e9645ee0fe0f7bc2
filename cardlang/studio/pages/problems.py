"""All that is wrong with a game: in its text, its design, its rulings and its print."""

from attrs import frozen
from starlette.responses import Response

from cardlang.authoring.problems import failing_rulings, misprints, newly_failing, verdicts_on
from cardlang.studio.jobs import Job
from cardlang.studio.web import Json, Routes, Studio, html, page

routes = Routes()


@frozen
class Search:
    """Printing takes longest, so a page first asks for all else."""

    printing: bool = True


@routes.get("/problems")
def problems(studio: Studio) -> Response:
    return page(studio, "problems", diagnostics=studio.workshop.current().known_problems())


@routes.post("/problems/run")
def run(studio: Studio, asked: Search) -> Json:
    """Plays the rulings and prints the cards, once for each version of the game."""
    workshop = studio.workshop
    loaded = workshop.current()
    loaded.known_problems()

    def work(job: Job) -> str:
        if loaded.failing is None:
            loaded.failing = failing_rulings(workshop.for_rulings(), workshop.edition.options, job)
        if not asked.printing:
            return html(studio, "failure", diagnostics=loaded.known_problems(), loaded=loaded)
        if loaded.misprints is None:
            loaded.misprints = misprints(workshop.load(), job)
        return html(studio, "found", diagnostics=loaded.known_problems(), loaded=loaded)

    return studio.jobs.start(work)


@routes.post("/problems/broken")
def broken(studio: Studio) -> Json:
    """The rulings that the last change has broken."""
    workshop = studio.workshop
    loaded, before, options = workshop.current(), workshop.last_sound, workshop.edition.options

    def work(job: Job) -> str:
        if not loaded.design.sources.of_kind("Ruling"):
            return ""
        loaded.failing = failing = failing_rulings(workshop.for_rulings(), options, job)
        earlier = workshop.for_rulings(before) if before and failing else None
        return html(studio, "broken", verdicts=newly_failing(failing, earlier, options), loaded=loaded)

    return studio.jobs.start(work)


@routes.get("/rulings")
def rulings(studio: Studio) -> Response:
    return page(studio, "rulings")


@routes.post("/rulings/run")
def run_rulings(studio: Studio) -> Json:
    workshop = studio.workshop

    def work(job: Job) -> str:
        verdicts = verdicts_on(workshop.for_rulings(), workshop.edition.options, job)
        return html(studio, "verdicts", verdicts=sorted(verdicts, key=lambda verdict: verdict.passed))

    return studio.jobs.start(work)
