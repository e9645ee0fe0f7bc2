"""No bot's choice depends on what its player cannot know."""

from functools import cache
from random import Random

import pytest

from cardlang.compile.design import compile_design
from cardlang.playtest.bots import bots_of, simulated_answer
from cardlang.playtest.learner import LearnerBot
from cardlang.playtest.policies import Policy
from cardlang.playtest.search import SearchBot
from cardlang.playtest.simulation import program_for
from cardlang.sources.games import load_sources
from cardlang_engine.game import Game
from cardlang_engine.redealing import redealt
from cardlang_engine.waiting import Decision, Over, Question
from tests.games.bundled import GAMES, design_of

GUESS = """
Game: Guess
  Language: 1
  Players: North, South
Stat: Rank
Counter: fame
  Of: each player
Card: Low
  Rank: 1
Card: High
  Rank: 2
Card: Yea
Card: Nay
Deck: Bag
  Holds: Low, High
  Starts in: {bag}
Deck: Calls
  Holds: Yea, Nay
  Starts in: South's hand
Phase: Turn
  Does: {turn}
"""
WINS = (
    "If {} and South has a Yea in play, South wins. "
    "Otherwise, if {} and South has a Nay in play, South wins. Otherwise, North wins."
)
# North, or chance, settles one thing that South cannot see. South then has to guess it.
SECRETS = {
    "a card that the text has picked": (
        "North's deck",
        "North draws a card. Choose a random card in North's hand. South plays a card. "
        + WINS.format("the chosen card's Rank is 1", "the chosen card's Rank is 2"),
    ),
    "a choice made at the same time": (
        "North's hand",
        "Each player secretly plays a card. " + WINS.format("North has a Low in play", "North has a High in play"),
    ),
    "a card that is being passed": (
        "North's hand",
        "Each player simultaneously passes a card to the left. "
        "If South has a Low in hand and North has a Yea in hand, South wins. "
        "Otherwise, if South has a High in hand and North has a Nay in hand, South wins. Otherwise, North wins.",
    ),
    "a secret roll": (
        "North's deck",
        "North secretly rolls 1d2. South plays a card. " + WINS.format("the roll is 1", "the roll is 2"),
    ),
}


class Opinions(dict):
    """A strong opinion of every feature, so that any which could be read would show."""

    def get(self, feature, default=None):
        return Random(repr(feature)).gauss(0, 2), 0


def bots(tries):
    learner = LearnerBot(policy=Policy(Opinions(), turns=1, games=1))
    return [learner, SearchBot(tries, learner)]


def choices(bot, game, seeds):
    return [bot(game, game.waiting, Random(seed)) for seed in range(seeds)]


def up_to_the_guess(program, secret):
    game = Game.boxed(program)
    waiting = game.run()
    while not (isinstance(waiting, Decision) and waiting.player == 2):
        waiting = game.answer(secret % len(waiting.options))
    return game


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_in_the_middle_of_a_text_does_not_change_a_choice(write, monkeypatch, secret):
    bag, turn = SECRETS[secret]
    write("guess/game.rules", GUESS.format(bag=bag, turn=turn))
    program = program_for(compile_design(load_sources("guess")), ())
    games = [up_to_the_guess(program, which) for which in (0, 1)]
    assert len({game.clone().answer(0, Random(0).randrange).winners for game in games}) == 2
    learner, search = bots(16)
    assert choices(learner, games[0], 40) == choices(learner, games[1], 40)

    def lean():
        return abs(sum(choices(search, games[0], 40)) - sum(choices(search, games[1], 40)))

    assert lean() < 14
    monkeypatch.setattr("cardlang.playtest.search.redealt", lambda game, *_: game)
    assert lean() > 36


@cache
def decisions_of(name):
    random, game, found = Random(5), Game.boxed(program_for(design_of(name), ())), []
    waiting = game.run(random.randrange)
    while not isinstance(waiting, Over) and len(found) < 24:
        found += [game.clone()] * isinstance(waiting, Decision)
        is_fact = isinstance(waiting, Question)
        answer = simulated_answer(game, waiting, random) if is_fact else random.randrange(len(waiting.options))
        waiting = game.answer(answer, random.randrange)
    return found


@pytest.mark.parametrize("name", GAMES)
def test_another_deal_of_the_hidden_cards_does_not_change_a_choice(name):
    learner, search = bots(2)
    written = [bot for called, bot in bots_of(design_of(name)).items() if called not in ("learner", "search")]
    for number, game in enumerate(decisions_of(name)):
        twin = redealt(game, game.waiting.player, Random(number))
        for bot in [learner, *written, *[search] * (number % 12 == 4)]:
            assert choices(bot, game, 2) == choices(bot, twin, 2), (number, bot)
