"""`cardlang check`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cardlang.cli.options import game_options
from cardlang.cli.progress import Ticker
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition
from cardlang.spelling import count

if TYPE_CHECKING:
    from cardlang.compile.design import Design


@click.command()
@click.argument("game")
@click.option("--play", is_flag=True, help="Also play each card, to find any whose text does nothing. This is slow.")
@game_options
def check(game: str, play: bool, edition: Edition, as_json: bool) -> None:
    """Compile a game, and report every mistake in it.

    Example: cardlang check great-war --with new-cards.csv
    """

    def work(design: Design) -> None:
        from cardlang.authoring.checking import checked
        from cardlang.review.checks import idle_cards

        cards = design.own_cards()
        copies = sum(copies for _, copies in cards)
        report.data.update(cards=len(cards), copies=copies)
        result = checked(design)
        report.diagnostics = [*result.diagnostics, *(idle_cards(design, edition.options, Ticker()) if play else ())]
        if read := result.read:
            report.opening = read.summary()
            report.data.update(read.as_json())
        severities = [diagnostic.severity for diagnostic in report.diagnostics]
        found = [count(severities.count(kind), kind) for kind in ("error", "warning") if kind in severities]
        size = f"{count(len(cards), 'card')}, {count(copies, 'copy', 'copies')}"
        report.lines.append(f"{design.title}: {size}, {', '.join(found) or 'no mistakes'}.")
        if design.vocabulary is None:
            report.lines.append("A card list alone has no rules, so its text was not compiled.")

    with reported(as_json, cards=0, copies=0, understood=0, missing=[], questions=[]) as report:
        report.recall(edition, game, ("check", play), work, reads_files=True)
