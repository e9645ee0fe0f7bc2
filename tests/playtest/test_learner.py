"""The bot that learns from its own play, and what every bot does in a game that never ends."""

import pytest

from cardlang.compile.design import compile_design
from cardlang.playtest.bots import bot_called, random_bot
from cardlang.playtest.learning import learn
from cardlang.playtest.simulation import play_out, program_for
from cardlang.sources.games import load_sources
from tests.games.bundled import design_of

ORCHARD = """
Game: Planting
  Language: 1
  Players: 2
Counter: fruit
  Of: each player
Counter: trees
  Of: each player
Phase: Turn
  Taken by: each player in turn
  Does:
    Choose one:
      - Gain 1 trees.
      - Gain 4 fruit.
      - Lose 1 fruit.
    Gain fruit equal to your trees.
Rule: Harvest
  Text: At the end of each Turn, if the Turn number is 20, the player with the most fruit wins.
Card: Seed
"""
ENDLESS = """
Game: Endless
  Language: 1
  Players: 2
Counter: gold
  Of: each player
Card: Spin
  Copies: 20
  Text: Repeat until you have 9 gold:
      Choose one:
        - Lose 1 gold.
        - Lose 2 gold.
Deck: Spins
  Holds: all cards
  Starts in: each deck
Phase: Turn
  Taken by: each player in turn
  Does: Draw a card. Play a card.
"""


@pytest.mark.parametrize("bot", ["learner", "search"])
def test_it_learns_to_give_up_points_now_for_more_later(write, bot):
    """Always taking the fruit makes 40, and planting for six Turns and then taking it makes 61."""
    write("planting/game.rules", ORCHARD)
    design = compile_design(load_sources("planting"))
    program, bots = program_for(design, ()), [bot_called(bot, design), lambda game, decision, random: 1]
    assert [play_out(program, bots, 1, number).result.winners for number in range(4)] == [(1,)] * 4


def test_a_game_always_teaches_the_same_and_plays_alike_by_steps():
    design = design_of("shedding")
    program, learner = program_for(design, ()), bot_called("learner:2", design)
    assert learn(program, 2) == learner.study(program.as_given) != learn(program, 1)

    def by_steps(game, decision, random):
        return random_bot(game, decision, random)

    for number in range(5):
        assert play_out(program, [learner, random_bot], 1, number) == play_out(program, [learner, by_steps], 1, number)


@pytest.mark.parametrize("bot", ["random", "learner", "search"])
def test_a_choice_that_goes_round_for_ever_is_stopped_and_named(cardlang, write, bot):
    write("endless/game.rules", ENDLESS)
    found = cardlang("simulate", "endless", "--bots", bot, "--json").data
    assert found["stalled"] == found["games"] < 100
    assert "Spin" in found["diagnostics"][0]["message"]
