"""The command line. Each command reads its options, calls the library, and prints what comes back."""

import gc

import click

from cardlang.cli import (
    build,
    check,
    errata,
    explain,
    export,
    freeze,
    lsp,
    new,
    odds,
    play,
    simulate,
    studio,
    test,
    translate,
)
from cardlang.cli.ending import Delivering
from cardlang.cli.print import print_cards


@click.group(cls=Delivering, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardlang")
def main() -> None:
    """Check, play and print tabletop games from the text on their cards.

    GAME is a bundled game's name, a game's folder, or a card list.

    Example: cardlang studio great-war
    """
    gc.set_threshold(50_000)  # Compiling makes many small objects and few cycles.


for command in (
    build.build,
    check.check,
    errata.errata,
    explain.explain,
    export.export,
    freeze.freeze,
    lsp.lsp,
    new.new,
    odds.odds,
    play.play,
    print_cards,
    simulate.simulate,
    studio.studio,
    test.test,
    translate.translate,
):
    main.add_command(command)
