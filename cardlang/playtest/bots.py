"""Players that need no person. A bot is given the game and answers the decision that it waits on."""

from collections.abc import Callable
from random import Random

from cardlang.compiler.design import Design
from cardlang.diagnostics import error
from cardlang.playtest.priorities import StrategyBot
from cardlang.spelling import did_you_mean
from cardlang_engine import probes
from cardlang_engine.game import Game
from cardlang_engine.waiting import Decision, Question

Bot = Callable[[Game, Decision, Random], int]


def random_bot(game: Game, decision: Decision, random: Random) -> int:
    return int(random.random() * len(decision.options))


def simulated_answer(game: Game, question: Question, random: Random) -> int:
    """The simulated table's answer to a question."""
    return probes.simulated(game, question, random.randrange)


def bots_of(design: Design) -> dict[str, Bot]:
    return {"random": random_bot} | {one.name: StrategyBot(one) for one in design.strategies}


def bot_called(name: str, design: Design) -> Bot:
    bots = bots_of(design)
    if name not in bots:
        hint = did_you_mean(name, bots, f"The bots are: {', '.join(bots)}.")
        raise error("unknown-bot", f'There is no bot called "{name}"', None, hint)
    return bots[name]
