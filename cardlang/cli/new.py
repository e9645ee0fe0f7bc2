"""`cardlang new`."""

from pathlib import Path

import click

from cardlang.cli.options import COLUMN, JSON
from cardlang.cli.report import reported
from cardlang.diagnostics import has_errors
from cardlang.sources.command_lines import argument
from cardlang.spelling import count


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--expands", metavar="GAME", help="Make an expansion of this game.")
@click.option("--from", "sheet", metavar="SHEET", type=Path, help="Make the game around a copy of this card list.")
@click.option("--like", metavar="GAME", help="Copy this bundled game. With --from, it is market or duel.")
@COLUMN
@JSON
def new(
    folder: Path,
    expands: str | None,
    sheet: Path | None,
    like: str | None,
    columns: tuple[tuple[str, str], ...],
    as_json: bool,
) -> None:
    """Start a game that works, in a new folder.

    Example: cardlang new my-game --from cards.xlsx --like duel
    """
    from cardlang.review.understanding import understanding
    from cardlang.sources.waiting import BY_HAND
    from cardlang.starting.games import start_game
    from cardlang.starting.starters import kinds

    if like and expands:
        raise click.UsageError("An expansion has the rules of its game, so it takes no --like.")
    if sheet and not (like or expands):
        raise click.UsageError(
            "Say what kind of game the cards are for: add --like market or --like duel. For any other kind, leave out"
            " --from, and put your cards in the new game's cards.csv."
        )
    if (like in kinds() or columns) and not sheet:
        raise click.UsageError(
            f"{'--like ' + str(like) if like in kinds() else '--column'} needs a card list: add --from SHEET."
        )
    with reported(as_json, files=[], cards=0, understood=0, waiting=[], missing=[], questions=[]) as report:
        started = start_game(folder, expands, sheet, like, columns)
        read, name = understanding(started.design), argument(folder.as_posix())
        files = [str(file) for file in started.files]
        report.data.update(files=files, cards=read.cards, waiting=started.waiting, **read.as_json())
        report.diagnostics = [one for one in started.diagnostics if one.code != "waiting"]
        report.lines = [f"{started.design.title} is in {folder}:"]
        report.lines += dict.fromkeys(f"  {file.relative_to(folder).parts[0]}" for file in started.files)
        report.lines += read.summary()
        faulty = has_errors(started.diagnostics)
        if started.waiting:
            report.lines.append(
                f"{'So that you can play now, the' if not faulty else 'The'} decks leave out "
                f"{count(len(started.waiting), 'card')} for now. Each joins them once it is understood.\n"
                f"To play them by hand, add --option {BY_HAND}. To learn what they lack: cardlang check {name}"
            )
        step = "Mend the errors above, then" if faulty else "Next"
        report.lines.append(f"{step}: cardlang play {name}")
