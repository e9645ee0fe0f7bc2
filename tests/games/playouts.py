"""Plays each seed twice, as a playout and by steps, and compares the two.

Run `python -m tests.games.playouts 1000` for that many games of each bundled game, in each way that it can be played.
"""

import sys
from random import Random

from cardlang.playtest.simulation import program_for
from cardlang_engine.game import Game
from cardlang_engine.playouts.running import Seat
from cardlang_engine.waiting import Over
from tests.games.bundled import GAMES, design_of, ways_to_play


def course(program, seed, as_playout):
    """The options of every decision, and then the result and the table."""
    game, fraction, offered = Game.boxed(program), Random(seed).random, []

    def luck(count):
        return int(fraction() * count)

    def seat(options):
        offered.append([(choice.verb, actor, tuple(objects)) for choice, actor, objects in options])
        return luck(len(options))

    if as_playout:
        result, _ = game.play_out([Seat(seat)] * len(program.layout.players), fraction, fuel=10**7)
    else:
        result = game.run(luck)
        while not isinstance(result, Over):
            result = game.answer(seat(result.options), luck)
    s = game.position
    return "stalled" if result.stall else (offered, result, s.zones, s.counts, s.seen, s.flags, s.hosts)


def differs(program, seed):
    return course(program, seed, as_playout=True) != course(program, seed, as_playout=False)


def main(games):
    wrong = 0
    for way in (way for game in GAMES for way in ways_to_play(game)):
        program = program_for(design_of(way.game, way.players), way.options)
        if Game.boxed(program).can_be_played_out:
            seeds = [seed for seed in range(games) if differs(program, seed)]
            wrong += len(seeds)
            print(f"{way}: {len(seeds)} of {games} differ", *seeds[:5])
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
