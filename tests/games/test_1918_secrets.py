"""In 1918, Orders and the Shatter roll are secret."""

from random import Random

import pytest

from cardlang.playtest.simulation import program_for
from cardlang_engine.game import Game
from cardlang_engine.views import HIDDEN, SECRET, Viewer
from tests.games.bundled import design_of
from tests.games.test_properties import stops


@pytest.fixture(scope="module")
def program():
    return program_for(design_of("1918"), ())


@pytest.mark.parametrize("seed", range(4))
def test_the_first_orders_are_known_only_to_their_own_side(program, seed):
    game = Game.boxed(program, logged=True)
    next(waiting for waiting in stops(game, Random(seed)) if "Tactical Phase" in game.position.phases)
    for player in program.layout.players:
        view = Viewer(game, player).view()
        issued = [line for line in view.log if line.verb == "issue"]
        assert {(line.actor == view.player, line.objects[0] == HIDDEN) for line in issued} == {(1, 0), (0, 1)}
        revealed = any(line.verb == "reveal" for line in view.log)
        theirs = [zone for zone in view.zones if zone.zone == "order slot" and zone.side != view.player]
        assert sum(zone.unknown for zone in theirs) >= 5
        assert revealed or not any(zone.cards for zone in theirs)


def test_the_shatter_roll_is_known_only_to_its_roller(program):
    rolls = 0
    for seed in range(4):
        game = Game.boxed(program, logged=True)
        list(stops(game, Random(seed)))
        for player in program.layout.players:
            view = Viewer(game, player).view()
            for side in view.players:
                assert ("Shatter roll" in dict(side.counters)) == (side.name == view.player)
            for before, line in zip(view.log, view.log[1:], strict=False):
                if line.name == "Shatter roll":
                    rolls += 1
                    assert before.verb == "(roll)"
                    assert (set(before.objects + line.objects) == {SECRET}) == (line.actor != view.player)
    assert rolls
