"""The searching bot against random play, in the games that show each kind: python -m tests.benchmarks.kinds 60"""

import sys
from random import Random
from statistics import fmean, stdev

from cardlang.playtest.bots import bot_called, random_bot, teach
from cardlang.playtest.simulation import program_for
from cardlang_engine import probes
from cardlang_engine.game import Game
from cardlang_engine.waiting import Over
from tests.games.bundled import design_of

BOTS = {"hearts": "search:4"}  # a match is long, and takes the usual budget most of a minute


def played(program, bots, number):
    random, game = Random(number), Game.boxed(program)
    waiting = game.run(random.randrange)
    while not isinstance(waiting, Over):
        waiting = game.answer(bots[waiting.player - 1](game, waiting, random), random.randrange)
    return game


def measure(name, games):
    program, search = program_for(design_of(name), ()), bot_called(BOTS.get(name, "search"), design_of(name))
    teach([search], program.rulebook)
    seats, score = program.layout.players, program.rulebook.score
    if score is None:
        own = [seats[number % len(seats)] for number in range(games)]
        ends = (played(program, [search if p == seat else random_bot for p in seats], n) for n, seat in enumerate(own))
        wins = sum(game.waiting.winners == (seat,) for game, seat in zip(ends, own, strict=True))
        return f"search wins {wins} of {games} against {len(seats) - 1} random"
    said = []
    for label, bot in (("search", search), ("random", random_bot)):
        ends = [played(program, [bot] * len(seats), number) for number in range(games)]
        assert not any(game.waiting.stall for game in ends)
        scores, wins = [probes.amount(game, score) for game in ends], sum(bool(game.waiting.winners) for game in ends)
        said.append(f"{label} scores {fmean(scores):.2f} ± {stdev(scores) / games**0.5:.2f} and wins {wins} of {games}")
    return "; ".join(said)


if __name__ == "__main__":
    for name in sys.argv[2:] or ("hearts", "draft", "masquerade", "fireworks", "siege"):
        print(f"{name}: {measure(name, int(sys.argv[1]))}", flush=True)
