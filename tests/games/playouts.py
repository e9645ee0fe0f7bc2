"""Plays each seed twice, as a playout and by steps, and compares the two.

Run `python -m tests.games.playouts 1000` for that many games of each bundled game, in each way that it can be played.
"""

import sys
from functools import lru_cache
from random import Random

from cardlang.playtest.bots import random_bot
from cardlang.playtest.lab.observing import Observer
from cardlang.playtest.lab.tallies import Details
from cardlang.playtest.simulation import play_out, program_for
from cardlang_engine import probes
from cardlang_engine.game import Game, Seat
from cardlang_engine.program import Program
from cardlang_engine.waiting import Over, Question
from tests.games.bundled import GAMES, design_of, ways_to_play


def course(program, seed, as_playout):
    """The options of every decision, and then the result and the table."""
    game, fraction, offered = Game.boxed(program), Random(seed).random, []

    def luck(count):
        return int(fraction() * count)

    def seat(options):
        offered.append([(choice.verb, actor, tuple(objects)) for choice, actor, objects in options])
        return luck(len(options))

    def table(question):
        return probes.simulated(game, question, luck)

    if as_playout:
        result, _ = game.play_out([Seat(seat)] * len(program.layout.players), fraction, table)
    else:
        result = game.run(luck)
        while not isinstance(result, Over):
            result = game.answer(table(result) if isinstance(result, Question) else seat(result.options), luck)
    s = game.position
    return "stalled" if result.stall else (offered, result, s.zones, s.counts, s.seen, s.flags, s.hosts)


def differs(program, seed):
    return course(program, seed, as_playout=True) != course(program, seed, as_playout=False)


def watched(program, seed):
    """What the report learns of one game."""
    details = Details()
    play_out(program, [random_bot] * len(program.layout.players), seed, 1, Observer(program, details))
    return details


def is_reported_differently(program, seed):
    return watched(_traced(program), seed) != watched(program, seed)


@lru_cache(maxsize=1)
def _traced(program):
    return Program(program.rulebook, traced=True)


def main(games):
    wrong = 0
    for way in (way for game in GAMES for way in ways_to_play(game)):
        program = program_for(design_of(way.game, way.players), way.options)
        seeds = [seed for seed in range(games) if differs(program, seed) or is_reported_differently(program, seed)]
        wrong += len(seeds)
        print(f"{way}: {len(seeds)} of {games} differ", *seeds[:5])
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
