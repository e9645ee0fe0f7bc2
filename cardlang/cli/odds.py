"""`cardlang odds`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cardlang.cli.options import game_options
from cardlang.cli.progress import Ticker
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition

if TYPE_CHECKING:
    from cardlang.compile.design import Design


@click.command()
@click.argument("game")
@click.argument("question", required=False)
@click.option(
    "--samples",
    type=click.IntRange(100),
    metavar="N",
    help="Estimate from this many tries, for a question that is too big to answer exactly.",
)
@click.option(
    "--seed", type=int, default=1, metavar="N", show_default=True, help="The same seed gives the same estimate."
)
@game_options
def odds(game: str, question: str | None, samples: int | None, seed: int, edition: Edition, as_json: bool) -> None:
    """Work out exact odds from the game's own rules.

    It answers each of the game's questions, or only the one named.

    Example: cardlang odds 1918
    """

    def work(design: Design) -> None:
        from cardlang.cli.charts import chart, documents
        from cardlang.diagnostics import reporting
        from cardlang.review.odds import HOW_TO_ASK, answer, questions_of
        from cardlang.review.staging import Stage

        report.diagnostics += design.diagnostics
        blocks = questions_of(design, question)
        if not blocks:
            report.lines.append(f"{design.title} has no questions. {HOW_TO_ASK}")
            return
        stage, ticker = Stage(design, edition.options, merging=True), Ticker()
        for block in blocks:
            with reporting(report.diagnostics):
                found = answer(block, stage, samples, seed, ticker)
                report.data["questions"] += documents(found)
                report.lines += [""] * bool(report.lines) + chart(found)

    with reported(as_json, questions=[]) as report:
        report.recall(edition, game, ("odds", question, samples, seed), work)
