"""`cardlang export`."""

from pathlib import Path

import click

from cardlang.cli.options import Edition, game_options
from cardlang.cli.report import count, reported


@click.command()
@click.argument("game")
@click.option("--format", "kind", type=click.Choice(["json"], case_sensitive=False), required=True)
@click.option("--out", type=Path, required=True, metavar="PATH", help="Where to write.")
@game_options
def export(game: str, kind: str, out: Path, edition: Edition, as_json: bool) -> None:
    """Write a game's cards for another program.

    Example: cardlang export great-war --format json --out cards.json
    """
    from cardlang.press.card_data import cards_json
    from cardlang.press.deck_list import faces_of
    from cardlang.press.readiness import warnings_for_print
    from cardlang.sources.files import write_together

    with reported(as_json, files=[]) as report:
        design = edition.load(game)
        report.diagnostics += warnings_for_print(design)
        faces = faces_of(design)
        write_together({out: cards_json(faces)})
        report.data["files"].append(str(out))
        report.lines.append(f"{design.title}: {count(len(faces), 'card')}, in {out}")
