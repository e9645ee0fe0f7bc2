"""`cardlang studio`."""

from contextlib import suppress
from pathlib import Path
from threading import Thread

import click

from cardlang.cli.options import edition_options
from cardlang.cli.report import reported
from cardlang.compiler.loading import Edition


@click.command()
@click.argument("game", required=False)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Listen on this port. 0 takes any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@edition_options
def studio(game: str | None, port: int | None, no_browser: bool, edition: Edition) -> None:
    """Write, lay out, print and play a game in your browser.

    With no GAME, it starts from a folder, a bundled game or a spreadsheet.

    Example: cardlang studio great-war
    """
    import webbrowser

    from cardlang.studio.opening import open_game
    from cardlang.studio.server import Server
    from cardlang.studio.web import Studio

    with reported(False):
        state = Studio(Path.cwd(), edition, fixed=game is not None)
        if game is not None:
            open_game(state, game)
            click.echo("Reading the game...", err=True)
            state.workshop.current().warm()
        server = Server(state, port)
        click.echo(f"The studio is at {server.address}\nKeep this window open while you work. Ctrl-C closes it.")
        if not no_browser:
            Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run()
