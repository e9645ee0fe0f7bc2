"""The report: one web page that needs no other file, no script and no network."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil

from attrs import frozen
from jinja2 import Environment, PackageLoader, StrictUndefined

from cardlang.playtest.lab import estimates, findings, people, summary
from cardlang.playtest.lab.plans import Plan
from cardlang.playtest.lab.running import Run
from cardlang.playtest.lab.strengths import strengths
from cardlang.playtest.payoffs import Payoffs
from cardlang.playtest.table_records import Record
from cardlang.sources.command_lines import argument

_MOST_BARS = 24


@frozen
class Bar:
    low: int
    high: int
    games: int


def _bars(values: Mapping[int, int]) -> list[Bar]:
    if not values:
        return []
    low, high = min(values), max(values)
    width = ceil((high - low + 1) / _MOST_BARS)
    games: Counter[int] = Counter()
    for value, times in values.items():
        games[low + (value - low) // width * width] += times
    return [Bar(start, start + width - 1, games[start]) for start in range(low, high + 1, width)]


def report_page(plan: Plan, run: Run, replay: str, played: Sequence[Record] = ()) -> str:
    """For a detailed plan. `replay` is the `cardlang play` command for the same game, without its seed and bots.

    The games that people have `played` are shown apart, and count in none of the bots' figures.
    """
    environment = Environment(
        loader=PackageLoader("cardlang.playtest.lab"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        figure=summary.figure,
        interval=summary.interval,
        told=summary.told,
        verdict=summary.verdict,
        mean=estimates.mean,
        bars=_bars,
        quoted=argument,
        thousands="{:,}".format,
    )
    results, rulebook = run.results, plan.versions[0].rulebook
    tally = results.tallies[0]
    comebacks = tally.details.comebacks
    return environment.get_template("report.html.j2").render(
        plan=plan,
        tally=tally,
        cut_short=run.cut_short,
        replay=replay,
        people=people.tablefuls(played),
        outcomes=findings.outcomes(plan, tally),
        seats=findings.seats(plan, tally),
        contrasts=findings.contrasts(plan, results) if len(plan.versions) > 1 else [],
        scores=findings.final_scores(plan, tally),
        comebacks=estimates.rate(comebacks[True], comebacks.total()),
        cards=findings.cards(rulebook, tally),
        rivals=len(Payoffs(rulebook).sides) > 1,
        strengths=strengths(plan.experiment, results) if plan.experiment else [],
        silence=findings.silence(rulebook, tally),
    )
