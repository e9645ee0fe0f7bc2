"""How many published cards compile unedited, and how many rulings about them hold."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from cardlang.diagnostics import InputError
from tests.benchmarks.published.building import GAMES, published

HEADING = "| Set | With text | Unedited | Share | With a Reading | Refused | Rulings that hold |\n|---|" + "--:|" * 6


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--game", "games", multiple=True, type=click.Choice(GAMES), help="Only this game. Repeatable.")
@click.option("--refused", is_flag=True, help="List each refused card, and each ruling that does not hold.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Write the games into this folder.")
def main(folder, games, refused, keep):
    """FOLDER has dominion/cards.csv, hearthstone/cards.csv and keyforge/cards.csv."""
    games = games or GAMES
    if missing := [str(path) for game in games if not (path := folder / game / "cards.csv").exists()]:
        raise click.UsageError(f"There is no {' or '.join(missing)}")
    with TemporaryDirectory() as scratch:
        try:
            rows = [_measured(published(game, folder, keep or Path(scratch)), refused) for game in games]
        except InputError as mistake:
            raise click.ClickException("\n".join(["in our rules:", *map(str, mistake.diagnostics)])) from None
    print(HEADING, *rows, sep="\n")


def _measured(built, listing):
    rulings = built.rulings()
    if listing:
        for name, why in built.refused.items():
            print(built.name, name, built.texts[name].replace("\n", " // "), why, sep=" | ")
        for verdict in (verdict for verdict, holds in rulings if not holds):
            names = built.refused_in(verdict)
            why = (
                f"refused: {', '.join(names)}"
                if names
                else f"{verdict.failures[0].message}. {verdict.failures[0].hint}"
            )
            print(built.name, "Ruling", verdict.block.name, why, sep=" | ")
    held = f"{sum(holds for _, holds in rulings)} of {len(rulings)}" if rulings else ""
    figures = len(built.texts), built.unedited, f"{built.unedited / len(built.texts):.1%}", len(built.read)
    return "| " + " | ".join(map(str, (built.name, *figures, len(built.refused), held))) + " |"


if __name__ == "__main__":
    main()
