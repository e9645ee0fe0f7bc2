"""Every ruling of every bundled game."""

from functools import cache

import pytest

from cardlang.review.rulings import Referee
from tests.games.bundled import GAMES, design_of, own_blocks


@cache
def referee_of(game):
    return Referee(design_of(game))


@pytest.mark.parametrize(
    ("game", "ruling"),
    [pytest.param(game, block, id=f"{game}: {block.name}") for game in GAMES for block in own_blocks(game, "Ruling")],
)
def test_ruling(game, ruling):
    verdict = referee_of(game).judge(ruling)
    assert verdict.passed, "\n\n".join(map(str, verdict.failures))
