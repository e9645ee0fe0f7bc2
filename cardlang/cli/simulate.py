"""`cardlang simulate`."""

from pathlib import Path

import click
from attrs import evolve

from cardlang.cli.options import LEAVE_OUT, bot_names, game_options
from cardlang.cli.progress import run_with_a_bar
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition


@click.command()
@click.argument("game")
@click.option(
    "--games", type=click.IntRange(1), default=100, metavar="N", show_default=True, help="How many games to play."
)
@click.option("--seed", type=int, default=1, metavar="N", show_default=True, help="The same seed plays the same games.")
@click.option(
    "--bots",
    default="random",
    metavar="A,B",
    show_default=True,
    help="One bot for all, or one each: random, search, or one of the game's strategies.",
)
@click.option(
    "--report", "page", type=Path, metavar="FILE.html", help="Write a page with charts, and each card's figures."
)
@click.option("--compare", is_flag=True, help="Play the same seeds without the --with files too, and compare.")
@click.option(
    "--edition", "frozen", metavar="NAME", help="Play the same seeds in this frozen edition too, and compare."
)
@click.option("--sweep", metavar="TEXT", help='Try each value of one number: "NAME: KEY from 4 to 8".')
@LEAVE_OUT
@click.option("--jobs", type=click.IntRange(1, 61), default=1, metavar="N", help="Play in this many processes.")
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster whose scheduler is here.")
@game_options
def simulate(
    game: str,
    games: int,
    seed: int,
    bots: str,
    page: Path | None,
    compare: bool,
    frozen: str | None,
    sweep: str | None,
    jobs: int,
    cluster: str | None,
    edition: Edition,
    as_json: bool,
) -> None:
    """Have bots play a game many times, and report on its balance.

    Example: cardlang simulate great-war --games 500 --report balance.html
    """
    from cardlang.playtest.lab import findings, summary
    from cardlang.playtest.lab.plans import plan_for
    from cardlang.sources.files import write_together

    if sweep and (compare or frozen):
        raise click.UsageError("--sweep makes its own comparison. Leave out --compare and --edition.")
    if compare and not (edition.overlays or frozen):
        raise click.UsageError("--compare needs a change to measure: give it with --with FILE.")
    if cluster and jobs > 1:
        raise click.UsageError("Give --jobs or --cluster, and not both.")
    if page and (page.suffix.lower() not in (".html", ".htm") or page.is_dir()):
        raise click.BadParameter("Name a file that ends in .html.", param_hint="--report")
    with reported(as_json, **summary.NOTHING_PLAYED) as report:
        design, before = edition.load(game), None
        names = bot_names(bots, design)
        if page and page.exists():
            from cardlang.press.source_files import originals_of

            originals_of(design).spare(page)
        if frozen:
            from cardlang.review.errata.revisions import edition_of

            before = edition_of(game, frozen, design)
        elif compare:
            before = evolve(edition, overlays=()).load(game, design)
        plan = plan_for(
            design,
            edition.options,
            names,
            seed,
            detailed=bool(page),
            leave_out=edition.leave_out,
            before=before,
            sweep=sweep,
        )
        run = run_with_a_bar(plan, games, jobs, cluster)
        report.diagnostics += [*plan.diagnostics, *findings.stalls(plan, run.results), *filter(None, [run.cut_short])]
        if run.results.games:
            report.data.update(summary.as_json(plan, run.results))
            report.lines += summary.lines(plan, run.results)
        if run.results.games and page:
            from cardlang.playtest.lab.page import report_page
            from cardlang.playtest.table_records import records_of
            from cardlang.sources.folders import find_game

            played = records_of(find_game(game))
            write_together({page: report_page(plan, run, edition.command("play", game), played).encode()})
            report.lines.append(f"\nThe report is in {page}")
