"""What the experiment shows: each card's strength, and how far that is from what is usual for its cost."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import sqrt
from statistics import fmean, median

from attrs import frozen

from cardlang.playtest.lab import estimates
from cardlang.playtest.lab.estimates import Estimate
from cardlang.playtest.lab.experiments import Experiment, Subject, Way
from cardlang.playtest.lab.tallies import SWING, Results

_FEWEST_TRIALS, _FEWEST_PEERS = 20, 3  # to say that a card stands out
_MOST_PAIRED = 300  # cards, in finding the slope
_BEYOND = 2.2  # times the median surplus: one and a half standard deviations, if they were normal
_NOTICEABLE = 0.25  # of the usual strength for its cost


@frozen
class Strength:
    """`worth` is what one copy adds to its side's chance of winning. `surplus` is that, less the usual for its cost."""

    name: str
    cost: int | None
    way: Way
    trials: int
    worth: Estimate
    surplus: Estimate
    stands_out: bool


def strengths(experiment: Experiment, results: Results) -> list[Strength]:
    """The greatest surplus comes first. Cards are compared only with those that were tried in the same way."""
    swings: dict[str, Counter[int]] = defaultdict(Counter)
    for (name, swing), times in results.swings.items():
        swings[name][swing] = times
    tried = [one for one in experiment.subjects if swings[one.name]]
    groups: dict[object, list[Subject]] = defaultdict(list)
    for subject in tried:
        groups[subject.way, subject.cost is None].append(subject)
    found = [one for peers in groups.values() for one in _compared(peers, swings, len(tried))]
    return sorted(found, key=lambda one: (-one.surplus.value, one.name))


def _worth(subject: Subject, swings: Counter[int]) -> Estimate:
    """Two made-up trials, one each way, keep a card that seldom matters from seeming to be known exactly."""
    mean, padded = estimates.mean(swings), estimates.mean(swings + Counter((SWING, -SWING)))
    assert mean and padded
    value, half = (one / SWING / subject.copies for one in (mean.value, padded.high - padded.value))
    return Estimate(value, value - half, value + half)


def _usual(costs: Sequence[int], values: Sequence[float]) -> Callable[[int], float]:
    """Theil and Sen's line, which a few odd cards cannot pull."""
    points = list(zip(costs, values, strict=True))[:: 1 + len(costs) // _MOST_PAIRED]
    slopes = [(b - a) / (y - x) for (x, a), (y, b) in combinations(points, 2) if x != y]
    slope = max(0, median(slopes or [0]))
    level = median(value - slope * cost for cost, value in zip(costs, values, strict=True))
    return lambda cost: level + slope * cost


def _compared(peers: Sequence[Subject], swings: dict[str, Counter[int]], looks: int) -> Iterator[Strength]:
    worths, costs = [_worth(one, swings[one.name]) for one in peers], [one.cost or 0 for one in peers]
    usual, middle = _usual(costs, [one.value for one in worths]), fmean(costs)
    gaps = [worth.value - usual(cost) for worth, cost in zip(worths, costs, strict=True)]
    typical, noise = median(map(abs, gaps)), median(one.high - one.value for one in worths)
    width = sum((cost - middle) ** 2 for cost in costs) or 1
    for subject, worth, cost, gap in zip(peers, worths, costs, gaps, strict=True):
        # The line is unsure too, and a median more so than a mean.
        half = sqrt((worth.high - worth.value) ** 2 + 1.6 * noise**2 * (1 / len(peers) + (cost - middle) ** 2 / width))
        surplus, trials = Estimate(gap, gap - half, gap + half), swings[subject.name].total()
        is_large = abs(gap) > max(_BEYOND * typical, _NOTICEABLE * abs(usual(cost)))
        is_sure = trials >= _FEWEST_TRIALS and len(peers) >= _FEWEST_PEERS and surplus.differs(looks)
        yield Strength(subject.name, subject.cost, subject.way, trials, worth, surplus, is_large and is_sure)
