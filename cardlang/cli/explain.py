"""`cardlang explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click
from attrs import asdict

from cardlang.cli.options import game_options
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition

if TYPE_CHECKING:
    from cardlang.compile.design import Design


@click.command(context_settings={"ignore_unknown_options": True})  # a text may start with "-"
@click.argument("game")
@click.argument("text")
@click.option("--example", is_flag=True, help="For a card, also show a small position in which its text matters.")
@game_options
def explain(game: str, text: str, example: bool, edition: Edition, as_json: bool) -> None:
    """Say what a text, a card or a rule means.

    TEXT may be the name of a card, verb, rule, phase, term, keyword or label.

    Example: cardlang explain great-war "Draw 2 cards."
    """

    def work(design: Design) -> None:
        from cardlang.compile.explanation import explanation

        found = explanation(design, text)
        report.data.update(meaning=found.meaning, text=found.text, effects=found.effects, **asdict(found.notes))
        notes = list(found.notes.lines())
        report.lines += [found.meaning, *[""] * bool(notes), *notes]
        if example:
            from cardlang.review.witnesses.examples import example_of

            shown = example_of(design, found.name if found.kind == "card" else None, edition.options)
            report.data.update(example=shown.ruling)
            report.lines += ["", (shown.ruling or shown.why_not).rstrip()]

    with reported(as_json, meaning="", text=None, effects=[]) as report:
        if example:
            report.data.update(example=None)
        try:
            report.recall(edition, game, ("explain", text, example), work)
        except BaseException:
            from cardlang.explain.notes import (
                Notes,
            )  # it loads the compiler, which an answer that is kept has no need of

            report.data = asdict(Notes()) | report.data
            raise
