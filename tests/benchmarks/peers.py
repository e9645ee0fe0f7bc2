"""Games a CPU second, beside engines written by hand for the same games. It needs the `peers` extra.

Name `shedding`, `clone`, `deck-builder`, `hearts` or `report` to run only that.
Name `figures` to compare the results of 10,000 games.
"""

import logging
import random
import statistics
import sys
from copy import deepcopy
from functools import partial
from math import sqrt

import pyspiel
from pyminion.bots.examples import BigMoney, BigMoneySmithy
from pyminion.expansions.base import base_set, smithy
from pyminion.game import Game as Pyminion
from rlcard.games.uno.game import UnoGame

from cardlang.playtest.bots import bot_called
from cardlang.playtest.lab.plans import packed, plan_for, play_batch
from cardlang.playtest.simulation import play_out, program_for
from cardlang_engine.game import Game
from tests.benchmarks.measuring import call, measure
from tests.games.bundled import design_of

STRATEGIES = ("big-money-draw", "big-money")
MOVES_BEFORE_A_CLONE = 10


def ours(name, *bots):
    """Plays the game of a number, and gives its turns and its winners."""
    design = design_of(name)
    program, seats = program_for(design, ()), [bot_called(bot, design) for bot in bots]

    def play(number):
        outcome = play_out(program, seats, 1, number)
        return outcome.turns, outcome.result.winners

    return play


def rlcard(game, number, most=None):
    state, steps = game.init_game()[0], 0
    while not game.is_over() and steps != most:
        state, steps = game.step(random.choice(state["legal_actions"]))[0], steps + 1
    return steps, tuple(player + 1 for player in game.round.winner or ())


def pyminion():
    seats = [BigMoneySmithy(), BigMoney()]
    game = Pyminion(seats[:], [base_set], [smithy], log_stdout=False)

    def play(number):
        result = game.play()
        turns = sum(player.turns for player in result.player_summaries)
        return turns, tuple(seats.index(winner) + 1 for winner in result.winners)

    return play


def clones():
    theirs = UnoGame()
    rlcard(theirs, 0, MOVES_BEFORE_A_CLONE)
    game = Game.boxed(program_for(design_of("shedding"), ()))
    game.run(random.randrange)
    while game.turn < MOVES_BEFORE_A_CLONE:
        game.answer(0, random.randrange)
    return {"RLCard's copy": (lambda _: deepcopy(theirs), 200), "clone": (lambda _: game.clone(), 20_000)}


def shedding():
    theirs = partial(rlcard, UnoGame())
    return {"RLCard's `Game.step`": (theirs, 300), "`shedding`": (ours("shedding", "random", "random"), 300)}


def deck_builder():
    return {"pyminion": (pyminion(), 100), "`deck-builder`": (ours("deck-builder", *STRATEGIES), 100)}


def hearts():
    """One game of ours is a match of several Rounds, and each of those is one game of theirs."""
    theirs, play = pyspiel.load_game("hearts"), ours("hearts", *["random"] * 4)
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(4)]
    rounds = sum(play(number)[0] for number in range(3)) // 13

    def in_cpp(number):
        pyspiel.evaluate_bots(theirs.new_initial_state(), bots, number)

    def match(number):
        return number < 3 and play(number)

    return {"OpenSpiel's C++, Rounds": (in_cpp, 1000), "`hearts`, Rounds": (match, rounds)}


def report():
    """The same games, counted and then watched for a report."""
    plan = partial(plan_for, design_of("deck-builder"), bots=STRATEGIES)
    parcels = {"`deck-builder`, counted": packed(plan()), "The same, for a report": packed(plan(detailed=True))}
    return {
        name: (lambda n, parcel=parcel: n or play_batch(parcel, range(400)), 400) for name, parcel in parcels.items()
    }


def repeat(job, times):
    for number in range(times):
        job(number)


def speeds(rivals):
    costs = measure({name: call(repeat, *rival) for name, rival in rivals.items()}, rounds=5)
    rates = {name: times / costs[name].seconds for name, (_, times) in rivals.items()}
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.0f} | {rate / next(iter(rates.values())):.2f} |")


def figures(games=10_000):
    """Each figure with the half-width of its 95% interval."""

    def mean(values):
        return f"{statistics.mean(values):.1f} ± {1.96 * statistics.stdev(values) / sqrt(games):.1f}"

    print("| What | Turns | First named wins, % | Second wins, % | Ties, % |\n|---|--:|--:|--:|--:|")
    for name, (play, _) in (shedding() | deck_builder()).items():
        turns, winners = zip(*map(play, range(games)), strict=True)
        results = [one[0] if len(one) == 1 else 0 for one in winners]
        shares = [mean([100 * (result == wanted) for result in results]) for wanted in (1, 2, 0)]
        print(f"| {name} | {mean(turns)} | {' | '.join(shares)} |")


def main(wanted):
    logging.disable()  # pyminion otherwise builds a log record for every move
    random.seed(1)
    if wanted == ["figures"]:
        return figures()
    rows = {"shedding": shedding, "clone": clones, "deck-builder": deck_builder, "hearts": hearts, "report": report}
    print("| What | In a CPU second | Multiple of the peer |\n|---|--:|--:|")
    for name in wanted or rows:
        speeds(rows[name]())
    return None


if __name__ == "__main__":
    main(sys.argv[1:])
