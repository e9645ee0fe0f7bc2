"""A bot for any game: it tries its likeliest moves out in imagined games, which the learning bot plays on.

Each round of tries deals the hidden cards afresh. The moves still in the running are tried on the same deals with the
same luck, and the worse half is dropped. A move is judged by how much the learner likes it, and by how surely the tries
put it above the others, so a few noisy tries do not overturn what was learned.
"""

from functools import partial
from itertools import pairwise
from math import ceil, log, log2, sqrt
from random import Random
from statistics import fmean

from attrs import Factory, frozen

from cardlang.playtest.learner import LearnerBot
from cardlang.playtest.payoffs import payoffs_in
from cardlang.playtest.policies import Table
from cardlang.playtest.scores import scores_in
from cardlang_engine import probes
from cardlang_engine.game import Game
from cardlang_engine.redealing import redealt
from cardlang_engine.state.layout import MOST_TURNS
from cardlang_engine.waiting import Decision

ITERATIONS = 40
_FEWEST_TRIES = 3  # of the budget, for each move that is in the running
_WIN = 1  # what winning is worth, in standard deviations of a final lead
_TRUST = 2  # what one standard error in the tries is worth, in the logarithm of the learner's weights
_LEAST_FAITH, _ALLIES_FAITH = 0.1, 0.5
_LONGEST = 3  # usual games, for a try in a game with no score


@frozen
class SearchBot:
    iterations: int = ITERATIONS
    learner: LearnerBot = Factory(LearnerBot)

    def __call__(self, game: Game, decision: Decision, random: Random) -> int:
        table, seeds, player = self.learner.table(game.program), Random(random.random()), decision.player
        if not table.policy.games:  # none of its games came to an end, so no try would
            return self.learner(game, decision, seeds)
        totals = table.weigher(game.position, player)(decision.options)
        faith = _faith(table)
        liking = [faith * log(max(high - low, 1e-12 * totals[-1])) for low, high in pairwise([0.0, *totals])]
        running = sorted(range(len(liking)), key=lambda option: log(seeds.expovariate(1) + 1e-300) - liking[option])
        del running[max(2, self.iterations // _FEWEST_TRIES) :]
        results: dict[int, list[float]] = {option: [] for option in running}
        left, luck = self.iterations, Random()
        while len(running) > 1:
            for _ in range(max(1, left // ceil(log2(len(running))) // len(running))):
                dealt, seed = redealt(game, player, seeds), seeds.getrandbits(32)
                for option in running:
                    luck.seed(seed)
                    results[option].append(_try(dealt.clone(), option, player, table, luck))
                left -= len(running)
            sureness = _sureness([results[option] for option in running])
            merit = {option: liking[option] + _TRUST * one for option, one in zip(running, sureness, strict=True)}
            running.sort(key=lambda option: -merit[option])
            del running[max(1, min(ceil(len(running) / 2), left)) :]
        return running[0]


def _faith(table: Table) -> float:
    """From 0, for a learner that did no better than random play, to 1 for one that always beat it."""
    (won, decided), sides = table.policy.trial, len(payoffs_in(table.program).sides)
    if sides == 1:  # there was nobody to beat
        return _ALLIES_FAITH
    fair = 1 / sides
    return max(_LEAST_FAITH, ((won + fair) / (decided + 1) - fair) / (1 - fair))


def _sureness(results: list[list[float]]) -> list[float]:
    """How far each move's results are above the average on the same deals, in standard errors."""
    usual = [fmean(deal) for deal in zip(*results, strict=True)]
    gains = [[one - mean for one, mean in zip(some, usual, strict=True)] for some in results]
    means = [fmean(some) for some in gains]
    squares = sum((one - mean) ** 2 for some, mean in zip(gains, means, strict=True) for one in some)
    # One imagined deal that varies as much as the moves do keeps a few tries that agree from seeming certain.
    variance = (squares + sum(mean**2 for mean in means)) / ((len(results) - 1) * len(usual))
    return [mean / sqrt(variance / len(usual)) if variance > 1e-18 else 0 for mean in means]


def _try(game: Game, option: int, player: int, table: Table, luck: Random) -> float:
    layout, scores, policy = game.program.layout, scores_in(game.program), table.policy
    ahead = policy.horizon if scores else ceil(_LONGEST * policy.turns)
    payoffs = payoffs_in(game.program)
    game.give(option)
    seats = [table.seat(game.position, one, luck.random) for one in layout.players]
    table_says = partial(probes.simulated, game, luck=luck.randrange)
    over, _ = game.play_out(seats, luck.random, table_says, min(game.turn + ahead, MOST_TURNS))
    share = 0 if over.stall else payoffs.shares(over)[player - 1]
    return _WIN * policy.spread * share + payoffs.leads(scores(game))[player - 1] if scores else share
