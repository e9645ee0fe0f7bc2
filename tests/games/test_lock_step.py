"""A seeded sample of `python -m tests.games.lock_step`, where the package open-spiel is installed."""

from collections import Counter

import pytest
from attrs import evolve

from cardlang.playtest.simulation import program_for
from tests.games.bundled import design_of

lock_step = pytest.importorskip("tests.games.lock_step", exc_type=ModuleNotFoundError)


def test_hearts_is_openspiels_hearts():
    assert sum(map(lock_step.hearts, range(3)), Counter())["deals"] > 20


def test_fireworks_is_openspiels_hanabi():
    assert sum(map(lock_step.fireworks, range(20)), Counter()).keys() >= {"lost", "perfect", "out of cards"}


@pytest.mark.parametrize(("game", "rule"), [("hearts", "Breaking Hearts"), ("fireworks", "The last rocket")])
def test_a_missing_rule_is_noticed(monkeypatch, game, rule):
    def faulty(game, players):
        design = design_of(game, players)
        return program_for(evolve(design, rules=[one for one in design.rules if one[0].name != rule]), ())

    monkeypatch.setattr(lock_step, "program_of", faulty)
    with pytest.raises(AssertionError):
        list(map(getattr(lock_step, game), range(20)))
