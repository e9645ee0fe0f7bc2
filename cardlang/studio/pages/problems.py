"""All that is wrong with a game: in its text, its design, its rulings and its print."""

from attrs import frozen
from starlette.responses import Response

from cardlang.authoring.edits import Home
from cardlang.authoring.problems import failing_rulings, misprints, newly_failing, verdicts_on
from cardlang.authoring.readings import READING
from cardlang.diagnostics import error
from cardlang.review.checks import idle_cards
from cardlang.review.witnesses.examples import can_be_tried
from cardlang.spelling import count
from cardlang.studio.jobs import Job
from cardlang.studio.subjects import Subject, address_of
from cardlang.studio.web import Json, Routes, Studio, html, page, saved

routes = Routes()
_PLAYED_UNASKED = 50  # cards, which take up to a second each


@frozen
class Answers:
    """Each is a card's id, and the reading that is meant."""

    readings: tuple[tuple[str, str], ...]


@frozen
class Search:
    """Printing takes longest, so a page first asks for all else."""

    printing: bool = True


@routes.get("/problems")
def problems(studio: Studio) -> Response:
    loaded = studio.workshop.current()
    read, is_playable = loaded.checked.read, can_be_tried(loaded.design) and loaded.idle is None
    return page(
        studio,
        "problems",
        diagnostics=loaded.known_problems(),
        obstacles=read.obstacles() if read else [],
        is_playable=is_playable,
        data={"plays": is_playable and len(loaded.cards) <= _PLAYED_UNASKED},
    )


@routes.post("/problems/answer")
def answer(studio: Studio, asked: Answers) -> Json:
    """Records a reading for each of these cards, as one change."""
    workshop = studio.workshop
    with workshop.changing() as edits:
        read = workshop.current().checked.read
        questions = {lack.card.face.id: lack.question for lack in (read.lacking if read else ())}
        if not asked.readings:
            raise error("missing-key", "Choose at least one card to answer for")
        for card, reading in asked.readings:
            if not (question := questions.pop(card, None)) or reading not in question.readings:
                raise error("lapsed-reading", f'"{card}" no longer asks this question', None, "Open Problems again.")
            subject = Subject(workshop, address_of(workshop, card))
            subject.put(edits, subject.form.setting(READING, reading), Home(""))
        cards = count(len(asked.readings), "card")
        return saved(edits.save(f"Answer a question on {cards}"), f"Answered for {cards}.")


@routes.post("/problems/idle")
def idle(studio: Studio) -> Json:
    """Plays each card, to find those that do nothing."""
    workshop = studio.workshop
    loaded = workshop.current()

    def work(job: Job) -> str:
        if loaded.idle is None:
            loaded.idle = idle_cards(workshop.load(), workshop.edition.options, job)
        return html(studio, "idle", diagnostics=loaded.idle, loaded=loaded)

    return studio.jobs.start(work)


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
