"""Figures measured from a sample of games, each with its 95% interval."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from statistics import NormalDist

from attrs import frozen

from cardlang.playtest.lab.tallies import Players, Winners

_RISK = 0.05
_Z = NormalDist().inv_cdf(1 - _RISK / 2)
_LEAST_CONTRAST = 5  # about the number of games on the rarer side of a comparison


@frozen
class Estimate:
    value: float
    low: float
    high: float

    def differs(self, among: int = 1) -> bool:
        """Whether chance alone is unlikely to put it this far from 0, when it is one `among` several looked at."""
        widening = NormalDist().inv_cdf(1 - _RISK / 2 / max(among, 1)) / _Z
        return abs(self.high + self.low) > (self.high - self.low) * widening


def rate(times: int, trials: int) -> Estimate | None:
    """With Wilson's interval, which holds for rare events and few games."""
    if not trials:
        return None
    middle = (times + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * sqrt(times * (trials - times) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(times / trials, max(0, middle - half), min(1, middle + half))


def mean(values: Mapping[int, int]) -> Estimate | None:
    """Of values, each with the number of times that it came up."""
    if not (trials := sum(values.values())):
        return None
    middle = sum(value * times for value, times in values.items()) / trials
    squares = sum((value - middle) ** 2 * times for value, times in sorted(values.items()))
    half = _Z * sqrt(squares / max(1, trials - 1) / trials)
    return Estimate(middle, middle - half, middle + half)


def shift(gained: int, lost: int, trials: int) -> Estimate:
    """The change in a rate between paired games, with Agresti and Min's interval."""
    padded = trials + 2
    middle = (gained - lost) / padded
    half = _Z * sqrt(gained + lost + 1 - (gained - lost) ** 2 / padded) / padded
    return Estimate((gained - lost) / trials, max(-1, middle - half), min(1, middle + half))


def effect(
    had: Mapping[tuple[Players, Winners], int], results: Counter[Winners], seats: int, unwon: float | None = None
) -> Estimate | None:
    """How much more often a player wins in the games where they had something than in those where they did not.

    Each seat is compared only with itself, so a strong side or bot lends nothing to its cards. A tie is a share of a
    win. The interval takes a whole game as one trial, since its players' results are bound together.
    `unwon` is what a game that nobody won is worth.
    """
    players, total = range(1, seats + 1), results.total()
    nobodys = 1 / seats if unwon is None else unwon
    cells, untouched = Counter(had), results.copy()
    for (_, winners), games in had.items():
        untouched[winners] -= games
    cells.update({(frozenset(), winners): games for winners, games in untouched.items()})
    ordered = sorted(cells.items(), key=lambda cell: (sorted(cell[0][0]), cell[0][1]))

    def share(player: int, winners: Winners) -> float:
        return (player in winners) / (1 if winners[0] else len(winners) - 1) if winners else nobodys

    having = {p: sum(games for (who, _), games in ordered if p in who) / total for p in players}
    winning = {p: sum(games * share(p, winners) for (_, winners), games in ordered) / total for p in players}
    contrast = sum(total * having[p] * (1 - having[p]) for p in players)
    if contrast < _LEAST_CONTRAST:
        return None
    terms = [
        (sum(((p in who) - having[p]) * (share(p, winners) - winning[p]) for p in players), games)
        for (who, winners), games in ordered
    ]
    middle = sum(term * games for term, games in terms) / contrast
    half = _Z * sqrt(sum(term**2 * games for term, games in terms)) / contrast
    return Estimate(middle, middle - half, middle + half)
