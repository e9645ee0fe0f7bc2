"""The pages that count: exact odds, and many games among bots."""

from attrs import frozen
from starlette.responses import Response

from cardlang.diagnostics import error
from cardlang.playtest.bots import bots_of
from cardlang.playtest.lab.estimates import mean
from cardlang.playtest.lab.plans import plan_for
from cardlang.playtest.lab.running import run
from cardlang.review.odds import answer, questions_of
from cardlang.review.staging import Stage
from cardlang.studio.jobs import Job
from cardlang.studio.web import Json, Routes, Studio, html, page

routes = Routes()
_SAMPLES = 5_000


@frozen
class Asking:
    question: str
    estimate: bool = False


@frozen
class Trial:
    games: int
    seed: int
    bots: tuple[str, ...]


@routes.get("/odds")
def odds(studio: Studio) -> Response:
    return page(studio, "odds", questions=questions_of(studio.workshop.current().design))


@routes.post("/odds/run")
def run_odds(studio: Studio, asked: Asking) -> Json:
    workshop = studio.workshop

    def work(job: Job) -> str:
        design = workshop.load()
        block = questions_of(design, asked.question)[0]
        stage = Stage(design, workshop.edition.options, merging=True)
        found = answer(block, stage, _SAMPLES if asked.estimate else None, progress=job)
        values = sorted({value for case in found.cases for value in case.outcomes})
        return html(studio, "chart", answer=found, values=values)

    return studio.jobs.start(work)


@routes.get("/playtest")
def playtest(studio: Studio) -> Response:
    design = studio.workshop.current().design
    return page(studio, "playtest", players=design.words().players, bots=list(bots_of(design)))


@routes.post("/playtest/run")
def run_playtest(studio: Studio, asked: Trial) -> Json:
    workshop = studio.workshop

    def work(job: Job) -> str:
        design = workshop.load()
        if len(asked.bots) != len(design.words().players) or asked.games < 1:
            raise error("bad-value", "A playtest needs a bot for each player, and at least one game")
        plan = plan_for(design, workshop.edition.options, asked.bots, asked.seed)
        (tally,) = run(
            plan, asked.games, lambda more: job("games", job.progress[1] + more, asked.games)
        ).results.tallies
        return html(studio, "tally", tally=tally, turns=mean(tally.turns), players=plan.players, asked=asked)

    return studio.jobs.start(work)
