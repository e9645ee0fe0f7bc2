"""The intervals hold the truth about as often as they claim."""

from collections import Counter
from random import Random

import pytest

from cardlang.playtest.lab import estimates


def covered(estimate, truth, trials=300):
    random = Random(1)
    return sum((one := estimate(random)).low <= truth <= one.high for _ in range(trials)) / trials


def test_a_rate_has_wilsons_interval():
    """The figures are those of Newcombe's worked examples, in Statistics in Medicine 17 (1998)."""
    for times, trials, wanted in [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]:
        found = estimates.rate(times, trials)
        assert (found.low, found.high) == pytest.approx(wanted, abs=1e-4)


def test_a_mean_is_covered():
    assert 0.92 < covered(lambda random: estimates.mean(Counter(random.choices(range(1, 7), k=80))), 3.5) < 0.98


def test_a_paired_change_is_covered():
    def change(random):
        games = Counter(random.choices(("gained", "lost", "same"), (15, 5, 80), k=200))
        return estimates.shift(games["gained"], games["lost"], 200)

    assert 0.92 < covered(change, 0.1) < 0.98


def games_with_a_card(random, holder, first_wins):
    had, results = Counter(), Counter()
    for _ in range(200):
        who = holder(random)
        winners = (1,) if random.random() < first_wins(who) else (2,)
        results[winners] += 1
        had[frozenset([who]), winners] += bool(who)
    return estimates.effect(had, results, 2)


def test_a_strong_side_lends_nothing_to_its_own_card():
    assert 0.92 < covered(lambda r: games_with_a_card(r, lambda r: r.choice((0, 1)), lambda who: 0.8), 0) < 0.98


def test_the_effect_of_a_card_that_either_side_takes_is_covered():
    chances = {1: 0.6, 2: 0.4}
    assert 0.92 < covered(lambda r: games_with_a_card(r, lambda r: r.choice((1, 2)), chances.get), 0.2) < 0.98


def test_a_card_that_is_always_played_has_no_effect_to_measure():
    assert games_with_a_card(Random(1), lambda random: 1, lambda who: 0.5) is None
