"""`cardlang studio`."""

from collections.abc import Callable, Mapping

import click

from cardlang.cli.options import edition_options
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition


@click.command()
@click.argument("game", required=False)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Listen on this port. 0 takes any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--share", is_flag=True, help="Let other devices take seats at the table, each by its own link.")
@edition_options
@click.pass_obj
def studio(
    front_ends: Mapping[str, Callable[..., None]],
    game: str | None,
    port: int | None,
    no_browser: bool,
    share: bool,
    edition: Edition,
) -> None:
    """Write, lay out, print and play a game in your browser.

    With no GAME, it starts from a folder, a bundled game or a spreadsheet.

    Example: cardlang studio great-war
    """
    with reported(False):
        front_ends["studio"](game, edition, port, not no_browser, share, click.echo)
