"""Players that need no person. A bot is given the game and answers the decision that it waits on."""

import re
from collections.abc import Callable, Iterable
from random import Random

from cardlang.compile.design import Design
from cardlang.diagnostics import error
from cardlang.playtest.learner import LearnerBot
from cardlang.playtest.learning import EFFORT
from cardlang.playtest.payoffs import Payoffs
from cardlang.playtest.policies import Policy
from cardlang.playtest.priorities import StrategyBot
from cardlang.playtest.search import SearchBot
from cardlang.spelling import did_you_mean
from cardlang_engine import probes
from cardlang_engine.game import Game, Seat
from cardlang_engine.rulebook import Rulebook
from cardlang_engine.waiting import Decision, Question

Bot = Callable[[Game, Decision, Random], int]
_EARNEST = 6  # tries. A search with fewer is only a quick look, and is not kept waiting for a good learner


def random_bot(game: Game, decision: Decision, random: Random) -> int:
    return int(random.random() * len(decision.options))


def seat_of(bot: Bot, game: Game, player: int, random: Random) -> Seat | None:
    """The same bot for a playout, if it can choose from the options and the table, with no paused game to copy."""
    if bot is random_bot:
        return Seat()
    return bot.seat(game, player, random) if isinstance(bot, StrategyBot | LearnerBot) else None


def simulated_answer(game: Game, question: Question, random: Random) -> int:
    """The simulated table's answer to a question."""
    return probes.simulated(game, question, random.randrange)


def bots_of(design: Design) -> dict[str, Bot]:
    general: dict[str, Bot] = {"random": random_bot, "learner": LearnerBot(), "search": SearchBot()}
    return general | {one.name: StrategyBot(one) for one in design.strategies}


def bots_on_offer(design: Design) -> list[str]:
    """For a menu, whose first is the one to choose if in doubt."""
    return sorted(bots_of(design), key=lambda name: name != "learner")


def teach(bots: Iterable[Bot], rulebook: Rulebook, tick: Callable[[float], object] = float) -> None:
    """Has those that learn do it now, so that every copy of them plays alike. Those of one effort learn only once."""
    learned: dict[int, Policy] = {}
    for learner in (bot.learner if isinstance(bot, SearchBot) else bot for bot in bots):
        if isinstance(learner, LearnerBot):
            learner.policy = learner.policy or learned.get(learner.effort)
            learned[learner.effort] = learner.study(rulebook, tick)


def skill(bot: Bot, rulebook: Rulebook) -> str:
    """How it plays, and how well, in words that follow its name."""
    learner = bot.learner if isinstance(bot, SearchBot) else bot
    if not isinstance(learner, LearnerBot):
        if isinstance(bot, StrategyBot):
            return "follows its written priorities, and is as good as they are."
        return "picks any legal move. That tries every card, but says little about play by people."
    policy, sides = learner.study(rulebook), len(Payoffs(rulebook).sides)
    won, decided = policy.trial
    taught = f"learned from {policy.games:,} games of its own, and then"
    if not decided:
        record = "saw nobody win a game, so how well it plays is not known"
    elif sides == 1:
        record = f"{taught} won {won:,} of {decided:,} more"
    else:
        record = f"{taught} beat random play in {won:,} of {decided:,}, where an equal would win {decided / sides:,.0f}"
    if isinstance(bot, SearchBot):
        return f"tries its moves in {bot.iterations:,} imagined games, played on by the learner: that {record}."
    return f"{record}."


def bot_called(name: str, design: Design) -> Bot:
    """`search:200` has 200 tries for a decision, and `learner:200` learns from 200,000 decisions."""
    if found := re.fullmatch(r"(search|learner):([1-9][0-9]{0,6})", name):
        budget = int(found[2])
        if found[1] == "learner":
            return LearnerBot(budget)
        return SearchBot(budget, LearnerBot(EFFORT if budget >= _EARNEST else 2 * budget))
    bots = bots_of(design)
    if name not in bots:
        listing = f'The bots are: {", ".join(bots)}. "search:200" searches with a budget of 200 iterations.'
        hint = listing if ":" in name else did_you_mean(name, bots, listing)
        raise error("unknown-bot", f'There is no bot called "{name}"', None, hint)
    return bots[name]
