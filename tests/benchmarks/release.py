"""Play and commands, beside release 0.1.0: `python -m tests.benchmarks.release FOLDER [WORK...] [GAME...]`.

For the commands, give `commands` as the work, and then any of their names.
FOLDER is a checkout of the release. Each side plays its own copy of a game. They take turns at the same short batch of
seeds, after a round that compiles what those need.
"""

import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import ENVIRONMENT, command, measure

WORK = {
    "playouts": "Games played straight through",
    "steps": "Games played by steps",
    "clones": "Copies of a paused game",
    "links": "Programs linked and started",
    "reports": "Games watched for a report",
    "tries": "Tries in `search`",
}
COMMANDS = [
    ("check", "great-war"),
    ("odds", "1918", "Wind"),
    ("explain", "great-war", "Mass Surrenders"),
    ("test", "great-war"),
    ("test", "schlachtschiff"),
    ("test", "shedding"),
    ("simulate", "deck-builder", "--games", "300", "--jobs", "1"),
    ("simulate", "great-war", "--games", "300", "--jobs", "1"),
]
SECONDS, ROUNDS = 0.25, 3
WORKER = """
import gc, importlib, sys, time
from functools import cache
from pathlib import Path
from random import Random
sys.path[:0] = [".", "engine"]
from cardlang.playtest import search, simulation
from cardlang.playtest.bots import bot_called, random_bot
from cardlang.playtest.lab import plans
from cardlang.sources.games import load_sources
from cardlang_engine.game import Game
from cardlang_engine.waiting import Decision, Over
compile_design = importlib.import_module(f"cardlang.{sys.argv[1]}.design").compile_design
gc.set_threshold(50_000)
design_of = cache(lambda name: compile_design(load_sources(Path("cards", name))))

def paused(program, seed):
    game, random = Game.boxed(program), Random(seed)
    waiting, last = game.run(random.randrange), None
    for _ in range(5 + seed * 7 % 40):
        if isinstance(waiting, Over):
            break
        last = game.clone() if isinstance(waiting, Decision) else last
        waiting = game.answer(random.randrange(len(waiting.options)), random.randrange)
    return last

@cache
def job(work, name):
    "Gives what does so much of the work, and says how much that came to."
    design = design_of(name)
    program = simulation.program_for(design, ())
    bots = [random_bot] * len(program.layout.players)
    if work == "clones":
        game = paused(program, 0)
        return lambda count: sum(1 for _ in range(count) if game.clone())
    if work == "links":
        link = lambda n: Game.boxed(type(program)(program.rulebook)).run(Random(n).randrange)
        return lambda count: len([link(n) for n in range(count)])
    if work == "steps":
        return lambda count: len([simulation._by_steps(program, bots, Random(n), None) for n in range(count)])
    if work == "tries":
        bot, games, made = bot_called("search", design), [paused(program, seed) for seed in range(8)], []
        owner, one_try = (search, "_try") if hasattr(search, "_try") else (search._Search, "iterate")
        original = getattr(owner, one_try)
        setattr(owner, one_try, lambda *given: (made.append(1), original(*given))[1])
        def think(count):
            made.clear()
            for number in range(max(count, 4)):
                bot(games[number % 8], games[number % 8].waiting, Random(number))
            return len(made)
        return think
    parcel = plans.packed(plans.plan_for(design, detailed=work == "reports"))
    return lambda count: plans.play_batch(parcel, range(count)).games

for line in sys.stdin:
    work, name, count = line.split()
    do, start = job(work, name), time.process_time()
    print(do(int(count)) / max(time.process_time() - start, 1e-6), flush=True)
"""


def worker(folder, package):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", WORKER, package], cwd=folder, env=ENVIRONMENT, **pipes)


def rate(work, game, process, count):
    print(work, game, count, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def play(release, wanted):
    games = sorted(one.parent.name for one in Path(release, "cards").glob("*/game.rules"))
    print("| In a CPU second | Game | 0.1.0 | Today | Multiple |\n|---|---|--:|--:|--:|")
    with worker(release, "compiler") as old, worker(Path.cwd(), "compile") as new:
        for game in [one for one in games if one in wanted] or games:
            for work in [one for one in WORK if one in wanted] or WORK:
                timed = partial(rate, work, game)
                timed(old, 2)
                count = 8 if work == "tries" else max(2, round(SECONDS * timed(old, 2000 if work == "clones" else 2)))
                rates = [[timed(side, count) for side in (old, new)] for _ in range(ROUNDS + 1)][1:]
                before, now = map(statistics.median, zip(*rates, strict=True))
                print(f"| {WORK[work]} | `{game}` | {before:,.0f} | {now:,.0f} | {now / before:.2f} |", flush=True)


def commands(release, wanted):
    """Each has been run once before, so today's `check`, `odds` and `explain` find their answers kept."""
    start = "import runpy, sys; sys.path[:0] = ['.', 'engine']; runpy.run_module('cardlang', run_name='__main__')"
    print("| CPU seconds | 0.1.0 | Today | Multiple |\n|---|--:|--:|--:|")
    with TemporaryDirectory() as ENVIRONMENT["XDG_CACHE_HOME"]:
        for name, game, *rest in [one for one in COMMANDS if one[0] in wanted] or COMMANDS:
            line = (sys.executable, "-c", start, name, f"cards/{game}", *rest)
            costs = measure({folder: command(*line, cwd=folder) for folder in (release, ".")}, 1 if rest[1:] else 3)
            before, now = (cost.seconds for cost in costs.values())
            print(
                f"| `{' '.join([name, game, *rest[:2]])}` | {before:.2f} | {now:.2f} | {before / now:.1f} |", flush=True
            )


def main(release, *wanted):
    if "commands" in wanted:
        commands(release, wanted)
    else:
        play(release, wanted)


if __name__ == "__main__":
    main(*sys.argv[1:])
