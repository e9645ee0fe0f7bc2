"""`cardlang print`."""

from pathlib import Path

import click

from cardlang.cli.options import Edition, game_options
from cardlang.cli.report import count, reported


@click.command("print")
@click.argument("game")
@click.option("--out", type=Path, required=True, metavar="FILE.pdf", help="Where to write.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True)
@game_options
def print_cards(game: str, out: Path, paper: str, edition: Edition, as_json: bool) -> None:
    """Make sheets of cards to print and cut out.

    Example: cardlang print cards.xlsx --out cards.pdf
    """
    from cardlang.press.deck_list import faces_of
    from cardlang.press.readiness import warnings_for_print
    from cardlang.press.sheets import sheets_pdf
    from cardlang.sources.files import write_together

    with reported(as_json, copies=0, pages=0) as report:
        design = edition.load(game)
        report.diagnostics += warnings_for_print(design)
        sheets = sheets_pdf(faces_of(design), design.title, paper)
        write_together({out: sheets.pdf})
        report.diagnostics += sheets.diagnostics
        report.data.update(copies=sheets.copies, pages=sheets.pages)
        report.lines.append(
            f"{design.title}: {count(sheets.copies, 'card')} on {count(sheets.pages, 'page')}, in {out}"
        )
