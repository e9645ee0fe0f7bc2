"""`cardlang translate`."""

from pathlib import Path

import click

from cardlang.cli.options import game_options
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition
from cardlang.spelling import count


@click.command()
@click.argument("game")
@click.argument("language", metavar="CODE")
@click.option("--out", type=Path, metavar="FILE.csv", help="Write a new list here, and leave the game's own as it is.")
@game_options
def translate(game: str, language: str, out: Path | None, edition: Edition, as_json: bool) -> None:
    """Write or update the list for a translator.

    CODE is a language's, such as de, ja or pt-BR. "print --language CODE" then prints that edition.

    Example: cardlang translate my-game de
    """
    from cardlang.press.print_checks import warnings_for_print
    from cardlang.press.translation.translator_list import write_translator_list

    with reported(as_json, file=None, rows=0, waiting=[]) as report:
        design = edition.load(game)
        report.diagnostics += warnings_for_print(design)
        written = write_translator_list(design, language, out)
        report.diagnostics += written.diagnostics
        report.data.update(file=str(written.file), rows=written.rows, waiting=written.waiting)
        rows = f"{count(written.rows, 'row')}, {len(written.waiting):,} to translate or revise"
        report.lines.append(f"{design.title}: {rows}, in {written.file}")
