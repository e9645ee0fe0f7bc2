"""`cardlang simulate`."""

import sys

import click

from cardlang.cli.options import Edition, game_options
from cardlang.cli.report import count, reported
from cardlang.diagnostics import Diagnostic


@click.command()
@click.argument("game")
@click.option("--games", type=click.IntRange(1), default=100, show_default=True, help="How many games to play.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed plays the same games.")
@click.option("--bots", default="random", metavar="A,B", show_default=True, help="One bot for all, or one each.")
@game_options
def simulate(game: str, games: int, seed: int, bots: str, edition: Edition, as_json: bool) -> None:
    """Have bots play a game many times, and count the results.

    Example: cardlang simulate great-war --games 500 --seed 7
    """
    from cardlang.playtest import simulation
    from cardlang.playtest.bots import bot_called

    with reported(as_json, games=0, wins={}, ties=0, stalled=0, mean_turns=0, decisions=0) as report:
        design = edition.load(game)
        program = simulation.program_for(design, edition.options)
        players, names = program.rulebook.players, [name.strip() for name in bots.split(",")]
        if len(names) not in (1, len(players)):
            raise click.BadParameter(f"{design.title} has {count(len(players), 'player')}.", param_hint="--bots")
        seats = [bot_called(name, design) for name in names] * (len(players) // len(names))
        with click.progressbar(length=games, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            tally = simulation.simulate(program, seats, games, seed, bar.update)
        wins, turns = dict(zip(players, tally.wins, strict=True)), tally.turns / games
        report.data.update(
            games=games, wins=wins, ties=tally.ties, stalled=tally.stalled, mean_turns=turns, decisions=tally.decisions
        )
        report.diagnostics = design.diagnostics + [
            Diagnostic("warning", "stall", f"Game {number} of seed {seed} stalls: {why}")
            for number, why in tally.stalls
        ]
        rows = {f"{player} won": won for player, won in wins.items()} | {"Tied": tally.ties, "Stalled": tally.stalled}
        width = max(map(len, rows))
        report.lines = [f"{design.title}: {count(games, 'game')}, {turns:.1f} turns on average."]
        report.lines += [f"  {label:{width}}  {number:>7,}  {number / games:6.1%}" for label, number in rows.items()]
