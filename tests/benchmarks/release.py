"""Play, beside release 0.1.0: `python -m tests.benchmarks.release FOLDER [WORK...] [GAME...]`.

FOLDER is a checkout of the release. Each side plays its own copy of a game, and the two take turns at short batches.
"""

import statistics
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.measuring import ENVIRONMENT

WORK = {
    "playouts": "games played straight through",
    "steps": "games played by steps",
    "clones": "copies of a paused game",
    "links": "programs linked and played once",
    "reports": "games watched for a report",
}
SECONDS, ROUNDS = 0.1, 5
WORKER = """
import gc, importlib, sys, time
from functools import cache
from itertools import count
from pathlib import Path
from random import Random
sys.path[:0] = [".", "engine"]
from cardlang.playtest import simulation
from cardlang.playtest.bots import random_bot
from cardlang.playtest.lab import plans
from cardlang.sources.games import load_sources
from cardlang_engine.game import Game

compile_design = importlib.import_module(f"cardlang.{sys.argv[1]}.design").compile_design
gc.set_threshold(50_000)

@cache
def job(work, name):
    design = compile_design(load_sources(Path("cards", name)))
    program = simulation.program_for(design, ())
    bots = [random_bot] * len(program.layout.players)
    if work == "clones":
        game, random = Game.boxed(program), Random(1)
        game.run(random.randrange)
        for _ in range(5):
            game.answer(0, random.randrange)
        return lambda n: [game.clone() for _ in range(20)]
    if work == "links":
        return lambda n: Game.boxed(type(program)(program.rulebook)).run(Random(n).randrange)
    if work == "steps":
        return lambda n: simulation._by_steps(program, bots, Random(n), None)
    parcel = plans.packed(plans.plan_for(design, detailed=work == "reports"))
    return lambda n: plans.play_batch(parcel, range(4 * n, 4 * n + 4))

numbers = count()
for line in sys.stdin:
    work, name, seconds = line.split()
    do, done, start = job(work, name), 0, time.process_time()
    while (spent := time.process_time() - start) < float(seconds):
        do(next(numbers))
        done += {"clones": 20, "links": 1, "steps": 1}.get(work, 4)
    print(done / spent, flush=True)
"""


def worker(folder, package):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", WORKER, package], cwd=folder, env=ENVIRONMENT, **pipes)


def rate(process, work, game, seconds):
    print(work, game, seconds, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main(release, *wanted):
    games = sorted(one.parent.name for one in Path(release, "cards").glob("*/game.rules"))
    print("| In a CPU second | Game | 0.1.0 | Today | Multiple |\n|---|---|--:|--:|--:|")
    with worker(release, "compiler") as old, worker(Path.cwd(), "compile") as new:
        for game in [one for one in games if one in wanted] or games:
            for work in [one for one in WORK if one in wanted] or WORK:
                lengths = [4 * SECONDS, *[SECONDS] * ROUNDS]  # the first round only warms up
                rates = [[rate(side, work, game, seconds) for side in (old, new)] for seconds in lengths][1:]
                before, now = map(statistics.median, zip(*rates, strict=True))
                print(f"| {WORK[work]} | `{game}` | {before:,.0f} | {now:,.0f} | {now / before:.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
