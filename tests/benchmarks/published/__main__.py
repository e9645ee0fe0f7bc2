"""How many published cards compile unedited, and how many rulings about them hold."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from cardlang.diagnostics import InputError
from tests.benchmarks.published import playing
from tests.benchmarks.published.building import GAMES, published
from tests.benchmarks.published.unseen import GAME_OF, unseen

HEADING = "| Set | With text | Unedited | Share | With a Reading | Refused | Rulings that hold |\n|---|" + "--:|" * 6


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--game", "games", multiple=True, type=click.Choice(GAMES), help="Only this game. Repeatable.")
@click.option("--refused", is_flag=True, help="List each refused card, and each ruling that does not hold.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Write the games into this folder.")
@click.option("--unseen", "sets", multiple=True, type=click.Choice(list(GAME_OF)), help="A later set. Repeatable.")
@click.option("--play", type=click.IntRange(1), metavar="N", help="Also play N random games of each.")
@click.option(
    "--peer", type=click.IntRange(1), metavar="N", help="Compare Dominion with pyminion, in N positions a card."
)
@click.option("--card", "cards", multiple=True, help="Compare only this card. Repeatable.")
def main(folder, games, refused, keep, sets, play, peer, cards):
    """FOLDER has dominion/cards.csv and keyforge/cards.csv, and may have hearthstone/cards.csv."""
    games = ("dominion",) if peer else games or (() if sets else GAMES)
    needed = {*games, *map(GAME_OF.get, sets)} - {"hearthstone"}
    if missing := [str(path) for game in sorted(needed) if not (path := folder / game / "cards.csv").exists()]:
        raise click.UsageError(f"There is no {' or '.join(missing)}")
    with TemporaryDirectory() as scratch:
        into = keep or Path(scratch)
        try:
            built = [*(published(game, folder, into) for game in games), *(unseen(one, folder, into) for one in sets)]
        except InputError as mistake:
            raise click.ClickException("\n".join(["in our rules:", *map(str, mistake.diagnostics)])) from None
        print(HEADING, *[_measured(one, refused) for one in built], sep="\n", flush=True)
        if play:
            rows, notes = zip(*(playing.played(one, play) for one in built), strict=True)
            print("", playing.HEADING, *rows, *(line for some in notes for line in some), sep="\n")
        if peer:
            from tests.benchmarks.published.peer.comparing import compared

            lines, explained = compared(built[0], peer, cards)
            print("", *lines, sep="\n")
            raise SystemExit(not explained)


def _measured(built, listing):
    rulings = built.rulings()
    for read, card in built.lone_synonyms().items() if built.name in GAMES else ():
        print(f'{built.name}: the synonym for "{read}" serves only {card}')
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
