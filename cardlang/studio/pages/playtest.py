"""The pages that count: exact odds, and many games among bots."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import frozen
from starlette.responses import HTMLResponse, Response

from cardlang.diagnostics import InputError, error
from cardlang.playtest.bots import bots_on_offer
from cardlang.playtest.lab.page import report_page
from cardlang.playtest.lab.plans import plan_for
from cardlang.playtest.lab.running import run
from cardlang.playtest.saves import unused
from cardlang.playtest.table_records import keep, kept_for, now, records_of
from cardlang.review.odds import answer, questions_of
from cardlang.review.staging import Stage
from cardlang.sources.files import read_bytes, shown
from cardlang.spelling import count
from cardlang.studio.jobs import Job
from cardlang.studio.seating import Seats, edition_for, seats_for
from cardlang.studio.web import Json, Routes, Studio, download, html, page

routes = Routes()
_SAMPLES = 5_000
_REPORT = re.compile(r"([0-9-]{10})-([0-9]{2})-([0-9]{2})-[0-9]{2}-([0-9]+)(?:-[0-9]+)?")  # when, and how many games
# The report is a page of its own, with its styles inside it and no script.
_REPORT_POLICY = {"Content-Security-Policy": "default-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"}


@frozen
class Asking:
    question: str
    estimate: bool = False


@frozen
class Trial:
    games: int
    seed: int
    bots: tuple[str, ...]
    options: tuple[str, ...] = ()
    leave_out: bool = False


@frozen
class Kept:
    name: str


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
def playtest(studio: Studio, asked: Seats) -> Response:
    design = studio.workshop.current().design
    named = ((name, _REPORT.fullmatch(name)) for name in _reports(studio))
    reports = [(name, f"{at[1]} {at[2]}:{at[3]} · {count(int(at[4]), 'game')}") for name, at in named if at]
    return page(studio, "playtest", seating=seats_for(design, asked), bots=bots_on_offer(design), reports=reports)


def _reports(studio: Studio) -> dict[str, Path]:
    """The latest first."""
    paths = kept_for(studio.workshop.folder.game, "reports").glob("*.html")
    return {path.stem: path for path in sorted(paths, reverse=True) if not path.is_symlink()}


@routes.get("/playtest/report")
def kept_report(studio: Studio, asked: Kept) -> Response:
    if (path := _reports(studio).get(asked.name)) is None:
        raise error("missing-file", "This report is no longer kept")
    return HTMLResponse(read_bytes(path), headers=_REPORT_POLICY)


@routes.post("/playtest/run")
def run_playtest(studio: Studio, asked: Trial) -> Json:
    workshop = studio.workshop

    def work(job: Job) -> str:
        if not asked.bots or asked.games < 1:
            raise error("bad-value", "A playtest needs a bot for each player, and at least one game")
        played, game = edition_for(workshop, len(asked.bots), asked.options), workshop.folder.game
        design = workshop.load(players=played.players)

        def learning(part: float) -> None:
            job("parts of the game learned", int(100 * part), 100)

        plan = plan_for(
            design, asked.options, asked.bots, asked.seed, detailed=True, leave_out=asked.leave_out, learning=learning
        )
        job("games", 0, asked.games)
        done = run(plan, asked.games, lambda more: job("games", job.progress[1] + more, asked.games))
        report = report_page(plan, done, played.command("play", shown(game)), records_of(game)).encode()
        with suppress(InputError):  # in a folder that cannot be written, it can still be read and downloaded
            keep({unused(kept_for(game, "reports") / f"{now():%Y-%m-%d-%H-%M-%S}-{done.results.games}.html"): report})
        framed = job.offer(partial(HTMLResponse, report, headers=_REPORT_POLICY))
        href = job.offer_download(partial(download, report, "playtest.html"))
        return html(studio, "report", framed=framed, href=href)

    return studio.jobs.start(work)
