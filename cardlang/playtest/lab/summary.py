"""Puts a run's main figures in words, and in the shape of `--json`."""

from collections.abc import Iterator
from typing import Any

from attrs import asdict

from cardlang.playtest.lab import estimates, findings
from cardlang.playtest.lab.estimates import Estimate
from cardlang.playtest.lab.findings import Contrast
from cardlang.playtest.lab.plans import Plan
from cardlang.playtest.lab.tallies import Results

NOTHING_PLAYED: dict[str, Any] = {"games": 0, "wins": {}} | dict.fromkeys(
    ("ties", "stalled", "mean_turns", "decisions")
)


def figure(value: float, form: str) -> str:
    """A rate as a percentage, a change in one as points, a number, or a change in one."""
    scale, pattern = {"rate": (100, "{:.1f}%"), "points": (100, "{:+.1f}"), "number": (1, "{:.1f}")}.get(
        form, (1, "{:+.1f}")
    )
    return pattern.format(round(value * scale, 1) + 0.0)  # adding 0.0 takes the sign off a negative zero


def interval(estimate: Estimate, form: str) -> str:
    return f"{figure(estimate.low, form)} to {figure(estimate.high, form)}"


def told(estimate: Estimate | None, form: str) -> str:
    return f"{figure(estimate.value, form)} ({interval(estimate, form)})" if estimate else "unknown"


def verdict(contrast: Contrast, games: int) -> str:
    if not contrast.changed:
        return "No difference in the win rates: every game had the same result."
    changed = f"{contrast.changed:,} of {games:,} games had another result"
    if contrast.differs:
        return f"The win rates have changed: {changed}."
    return f"No clear difference in the win rates: {changed}."


def lines(plan: Plan, results: Results) -> Iterator[str]:
    tally = results.tallies[0]
    turns = estimates.mean(tally.turns)
    length = f", {turns.value:.1f} turns on average" if turns else ""
    yield f"{plan.title}: {tally.games:,} game{'s' * (tally.games != 1)}{length}."
    shares = findings.outcomes(plan, tally)
    width = max(len(share.label) for share in shares)
    for share in shares:
        if share.rate:
            rate = f"{share.rate.value:6.1%}  ({interval(share.rate, 'rate')})"
            yield f"  {share.label:{width}}  {share.games:>7,}  {rate}"
    yield from (f"{name} {words}" for name, words in plan.skills.items() if name.split(":")[0] in ("learner", "search"))
    yield from comparison(plan, results)


def comparison(plan: Plan, results: Results) -> Iterator[str]:
    for contrast in findings.contrasts(plan, results):
        if contrast.shifts:
            baseline = plan.versions[plan.baseline].label
            name = f"{plan.swept} at {contrast.label}, beside {baseline}" if plan.swept else "After, beside before"
            yield f"\n{name}:\n  {verdict(contrast, results.games)}"
            width = max(len(share.label) for share in contrast.wins)
            for share, change in zip(contrast.wins, contrast.shifts, strict=True):
                now = share.games / results.games
                rates = f"{now - change.value:6.1%} -> {now:6.1%}"
                yield f"  {share.label:{width}}  {rates}  {told(change, 'points')} points"
            yield f"  {'Turns':{width}}  {told(contrast.longer, 'change')}"


def as_json(plan: Plan, results: Results) -> dict[str, Any]:
    tally = results.tallies[0]
    turns = estimates.mean(tally.turns)
    data = {
        "games": tally.games,
        "wins": {name: tally.wins(player) for player, name in enumerate(plan.players, 1)},
        "ties": tally.ties,
        "stalled": tally.stalled,
        "mean_turns": turns and turns.value,
        "decisions": tally.decisions,
    }
    if plan.left_out:
        data["left_out"] = list(plan.left_out)
    if plan.detailed:
        data["cards"] = list(map(asdict, findings.cards(plan.versions[0].rulebook, tally)))
    if len(plan.versions) > 1:
        data["versions"] = versions_as_json(plan, results)
    return data


def versions_as_json(plan: Plan, results: Results) -> list[dict[str, Any]]:
    return [
        {
            "name": one.label,
            "wins": {player: share.games for player, share in zip(plan.players, one.wins, strict=True)},
            "mean_turns": one.turns and one.turns.value,
            "change": dict(zip(plan.players, map(asdict, one.shifts), strict=True)) if one.shifts else None,
            "differs": one.differs,
        }
        for one in findings.contrasts(plan, results)
    ]
