"""Players that need no person. A bot is given the game and answers the decision that it waits on."""

import re
from collections.abc import Callable
from random import Random

from cardlang.compile.design import Design
from cardlang.diagnostics import error
from cardlang.playtest.priorities import StrategyBot
from cardlang.playtest.search import SearchBot
from cardlang.spelling import did_you_mean
from cardlang_engine import probes
from cardlang_engine.game import Game, Seat
from cardlang_engine.waiting import Decision, Question

Bot = Callable[[Game, Decision, Random], int]


def random_bot(game: Game, decision: Decision, random: Random) -> int:
    return int(random.random() * len(decision.options))


def seat_of(bot: Bot, game: Game, player: int, random: Random) -> Seat | None:
    """The same bot for a playout, if it can choose from the options and the table, with no paused game to copy."""
    if bot is random_bot:
        return Seat()
    return bot.seat(game, player, random) if isinstance(bot, StrategyBot) else None


def simulated_answer(game: Game, question: Question, random: Random) -> int:
    """The simulated table's answer to a question."""
    return probes.simulated(game, question, random.randrange)


def bots_of(design: Design) -> dict[str, Bot]:
    general: dict[str, Bot] = {"random": random_bot, "search": SearchBot()}
    return general | {one.name: StrategyBot(one) for one in design.strategies}


def bot_called(name: str, design: Design) -> Bot:
    """`search:200` is the searching bot with a budget of 200 iterations."""
    if budget := re.fullmatch(r"search:([1-9][0-9]{0,6})", name):
        return SearchBot(int(budget[1]))
    bots = bots_of(design)
    if name not in bots:
        listing = f'The bots are: {", ".join(bots)}. "search:200" searches with a budget of 200 iterations.'
        hint = listing if ":" in name else did_you_mean(name, bots, listing)
        raise error("unknown-bot", f'There is no bot called "{name}"', None, hint)
    return bots[name]
