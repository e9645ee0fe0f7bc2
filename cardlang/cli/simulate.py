"""`cardlang simulate`."""

from math import ceil
from pathlib import Path

import click
from attrs import evolve

from cardlang.cli.options import LEAVE_OUT, bot_names, game_options
from cardlang.cli.progress import learning_ticker, run_with_a_bar
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition


@click.command()
@click.argument("game")
@click.option(
    "--games", type=click.IntRange(1), metavar="N", help="How many games to play.  [default: 100; 2000 for --strength]"
)
@click.option("--seed", type=int, default=1, metavar="N", show_default=True, help="The same seed plays the same games.")
@click.option(
    "--bots",
    metavar="A,B",
    help="One bot for all, or one each: random, learner, search, or one of the game's strategies.  "
    "[default: random; learner for --strength]",
)
@click.option(
    "--report", "page", type=Path, metavar="FILE.html", help="Write a page with charts, and each card's figures."
)
@click.option("--compare", is_flag=True, help="Play the same seeds without the --with files too, and compare.")
@click.option(
    "--edition", "frozen", metavar="NAME", help="Play the same seeds in this frozen edition too, and compare."
)
@click.option("--sweep", metavar="TEXT", help='Try each value of one number: "NAME: KEY from 4 to 8".')
@click.option("--strength", is_flag=True, help="Measure each card's strength by experiment, and rank it by its cost.")
@click.option("--even-out", metavar="CARD", help="Sweep this card's number, and draft the erratum that evens it out.")
@click.option("--erratum", type=Path, metavar="FILE.errata", help="Write that draft to this new file.")
@LEAVE_OUT
@click.option(
    "--jobs",
    type=click.IntRange(1, 61),
    metavar="N",
    help="Play in this many processes.  [default: every core, for a long run]",
)
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster whose scheduler is here.")
@game_options
def simulate(
    game: str,
    games: int | None,
    seed: int,
    bots: str | None,
    page: Path | None,
    compare: bool,
    frozen: str | None,
    sweep: str | None,
    strength: bool,
    even_out: str | None,
    erratum: Path | None,
    jobs: int | None,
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
    strength = strength or even_out is not None
    if strength and (sweep or compare or frozen):
        raise click.UsageError("--strength measures one version of a game. Leave out --sweep, --compare and --edition.")
    if erratum and even_out is None:
        raise click.UsageError("--erratum needs --even-out, to say which card it is for.")
    if erratum and (erratum.suffix.lower() != ".errata" or erratum.exists()):
        raise click.BadParameter("Name a new file that ends in .errata.", param_hint="--erratum")
    games, bots = (
        games or (2000 if strength else 100),
        bots if bots is not None else "learner" if strength else "random",
    )
    if cluster and jobs and jobs > 1:
        raise click.UsageError("Give --jobs or --cluster, and not both.")
    if page and (page.suffix.lower() not in (".html", ".htm") or page.is_dir()):
        raise click.BadParameter("Name a file that ends in .html.", param_hint="--report")
    with reported(as_json, **summary.NOTHING_PLAYED, **({"strength": {}} if strength else {})) as report:
        design, before = edition.load(game), None
        names = bot_names(bots, design)
        if even_out is not None:
            from cardlang.review import evening_out

            dial = evening_out.dial_for(design, even_out)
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
            strength=strength,
            learning=learning_ticker(),
        )
        run = run_with_a_bar(plan, games, jobs, cluster)
        report.diagnostics += [*plan.diagnostics, *findings.stalls(plan, run.results), *filter(None, [run.cut_short])]
        if run.results.games:
            report.data.update(summary.as_json(plan, run.results))
            report.lines += summary.lines(plan, run.results)
        if run.results.games and plan.experiment:
            from cardlang.cli import strength as shown
            from cardlang.playtest.lab.strengths import strengths

            found = strengths(plan.experiment, run.results)
            report.data.update(strength={one.name: shown.document(one) for one in found})
            report.lines += shown.ranking(found, plan.experiment.price) if even_out is None else ()
        if run.results.games and page:
            from cardlang.playtest.lab.page import report_page
            from cardlang.playtest.table_records import records_of
            from cardlang.sources.folders import find_game

            played = records_of(find_game(game))
            write_together({page: report_page(plan, run, edition.command("play", game), played).encode()})
            report.lines.append(f"\nThe report is in {page}")
        if even_out is not None and not run.cut_short:
            draft = evening_out.evened_out(
                dial,
                design,
                edition.options,
                plan,
                found,
                lambda path: evolve(edition, overlays=(*edition.overlays, path)).load(game, design),
                lambda version: run_with_a_bar(version, ceil(games / 2), jobs, cluster),
            )
            report.data.update(erratum=shown.draft_document(draft))
            report.lines += shown.drafting(draft)
            if erratum and draft.erratum:
                write_together({erratum: draft.erratum.encode()})
                report.lines.append(f"The draft is in {erratum}")
