"""`cardlang play`."""

from __future__ import annotations

import random
import signal
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
from attrs import asdict, evolve

from cardlang.cli.options import LEAVE_OUT, bot_names, edition_options
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition
from cardlang.diagnostics import Diagnostic, InputError, Location, error
from cardlang.sources.command_lines import argument

if TYPE_CHECKING:
    from cardlang.compile.design import Design
    from cardlang.playtest.saves import Save
    from cardlang.playtest.session import Session


@click.command()
@click.argument("game", required=False)
@click.option("--bots", metavar="A,B", help='A bot or "human" for each seat. One name plays against you.')
@click.option("--table", type=click.Choice(["person", "simulated"]), help="Who answers questions about the table.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same shuffles and dice.")
@click.option("--game", "number", type=click.IntRange(1), metavar="N", help="Watch this game of `simulate --seed`.")
@click.option("--save", "path", type=Path, metavar="FILE", help="Save here after each decision.")
@click.option("--resume", type=Path, metavar="FILE", help="Go on with a saved game, and keep saving it.")
@click.option("--ruling", type=Path, metavar="FILE", help="On leaving, write the game so far as a ruling.")
@LEAVE_OUT
@edition_options
def play(
    game: str | None,
    bots: str | None,
    table: str | None,
    seed: int | None,
    number: int | None,
    path: Path | None,
    resume: Path | None,
    ruling: Path | None,
    edition: Edition,
) -> None:
    """Play a game in the terminal, with people or bots in any seat.

    Example: cardlang play great-war --bots random --save war.json
    """
    from cardlang.playtest import omissions, saves
    from cardlang.playtest.session import Session
    from cardlang.sources.files import shown
    from cardlang.sources.folders import find_game

    if not (game or resume):
        raise click.UsageError("Name a GAME, or a save to --resume.")
    if resume and (seed, number) != (None, None):
        raise click.UsageError("A saved game keeps its own --seed and --game.")
    if ruling and ruling.suffix.lower() != ".rulings":
        raise click.BadParameter("A file of rulings ends in .rulings.", param_hint="--ruling")
    with reported(False):
        if path and path.exists() and not (resume and resume.exists() and path.samefile(resume)):
            hint = (
                f"To go on with the game in it, use --resume {argument(str(path))}. For a new game, name another file."
            )
            raise error("file-exists", "Saving here would replace a file", Location(shown(path)), hint)
        save = saves.read_save(resume) if resume else None
        gone = [overlay for overlay in save.setup.edition.overlays if not overlay.exists()] if save else []
        edition = _changed(save.setup.edition, gone, edition) if save else edition
        folder = _saved_game(save) if save and not game else find_game(game or "").resolve()
        design = edition.load(folder, keep=True)
        if edition.leave_out and (names := omissions.unplayable(design)):
            design = omissions.without(design, names)
            click.echo(f"{omissions.omission(names)}\n", err=True)
        setup = saves.Setup(
            saves.game_at(folder),
            design.title,
            evolve(edition, overlays=tuple(map(saves.kept_path, edition.overlays))),
            _seats(design, bots, number, save),
            table == "simulated" if table or not save else save.setup.simulated_table,
            save.setup.seed if save else seed if seed is not None else 1 if number else random.randrange(10**6),
            save.setup.number if save else number or 1,
        )
        if resume and save and setup.title != save.setup.title and setup.game != save.setup.game:
            message = f"This is a save of {save.setup.title}, and not of {design.title}"
            raise error("wrong-game", message, Location(shown(resume)), "Leave the game's name out.")
        session = Session(design, edition.options, setup, save, bluffs=True)
        session.path = path or resume
        session.notes[:0] = map(_without, gone)
        for note in session.notes:
            click.echo(f"{note}\n", err=True)
        if resume and session.notes and (not path or path.exists()):
            click.echo(f"The save as it was is kept in {shown(saves.keep_copy(resume))}.\n", err=True)
        _converse(session, ruling)


def _saved_game(save: Save) -> Path:
    from cardlang.sources.folders import BUNDLED

    if not (folder := BUNDLED / save.setup.game).exists():
        hint = "Name its folder too: cardlang play GAME --resume FILE"
        raise error("missing-file", f"{save.setup.title} is no longer where it was", Location(save.setup.game), hint)
    return folder.resolve()


def _without(overlay: Path) -> Diagnostic:
    message = "This file was laid over the game, and is no longer there"
    return Diagnostic("warning", "save-loses", message, Location(str(overlay)), "If it has moved, give it with --with.")


def _changed(saved: Edition, gone: list[Path], given: Edition) -> Edition:
    """The saved edition, with whatever the command line says anew. Files laid over it add to those saved."""
    from cardlang.playtest.saves import kept_path

    said = {name: value for name, value in asdict(given, recurse=False).items() if value}
    overlays = {kept_path(overlay): overlay for overlay in (*saved.overlays, *given.overlays) if overlay not in gone}
    return evolve(evolve(saved, **said), overlays=tuple(overlays.values()))


def _seats(design: Design, bots: str | None, number: int | None, save: Save | None) -> tuple[str, ...]:
    from cardlang.playtest.saves import HUMAN

    players = len(design.words().players)
    names = bot_names(bots, design) if bots is not None else []
    if number and HUMAN in names:
        raise click.BadParameter("--game replays a game among bots alone.", param_hint="--bots")
    if len(names) == players:
        return tuple(names)
    if number:
        return tuple(names or ["random"]) * players
    return save.setup.seats if save and not names else (HUMAN, *(names or [HUMAN]) * (players - 1))


def _converse(session: Session, ruling: Path | None) -> None:
    from cardlang.cli.screens import wrapped
    from cardlang.cli.terminal import Terminal

    setup, players = session.setup, session.history.rulebook.players
    seats = ", ".join(f"{player}: {seat}" for player, seat in zip(players, setup.seats, strict=True))
    click.secho(setup.title, bold=True)
    if session.people and not session.history.decisions and (header := session.design.sources.header):
        click.echo(wrapped(header.text("About"), hanging=0), nl=bool(header.text("About")))
    click.echo(f"{seats}. Seed {setup.seed}." + ' Type "help" to see what you can ask.' * bool(session.people))
    unsaved = None
    try:
        with suppress(EOFError, KeyboardInterrupt, OSError):  # with the screen gone, the game is still saved
            Terminal(session).run()
    except InputError as mistake:
        if mistake.diagnostics[0].code != "unwritable-file":
            raise
        unsaved = mistake
    impatience = signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not stop the save
    try:
        session.recover()
        _save(session)
    finally:
        signal.signal(signal.SIGINT, impatience)
    said = [""]
    if session.path and not session.over:
        said.append(f"Saved. To go on: cardlang play --resume {argument(str(session.path))}")
    try:
        if ruling:
            from cardlang.review.transcripts import write_ruling

            said.append(write_ruling(session, ruling, (0, session.history.game.turn)))
    finally:
        click.echo("\n".join(said))
    if unsaved:
        raise unsaved


def _save(session: Session) -> None:
    """Where the usual place refuses it, a game that is under way goes into the first place that takes it."""
    from cardlang.playtest.saves import refuges, unused

    if not session.path and session.worth_saving:
        session.path = unused(Path(f"{session.design.sources.name}-save.json"))
    try:
        session.save()
    except InputError as refusal:
        for path in refuges(session.path) if session.path and session.worth_saving else ():
            with suppress(InputError):
                session.path = path
                session.save()
                click.echo(f"\n{evolve(refusal.diagnostics[0], severity='warning')}", err=True)
                return
        raise
