"""How well the bots play, and how fast.

    python -m tests.benchmarks.bots learner [GAME...]
    python -m tests.benchmarks.bots match GAME BOT RIVAL GAMES [FOLDER]

The rival `old:N` is the `search:N` of the release that is checked out in FOLDER, on today's engine.
"""

import gc
import re
import sys
import time
from collections import Counter
from pathlib import Path
from types import ModuleType

from cardlang.playtest.bots import bot_called, random_bot, teach
from cardlang.playtest.learner import LearnerBot
from cardlang.playtest.learning import learn
from cardlang.playtest.payoffs import payoffs_in
from cardlang.playtest.simulation import play_out, program_for
from tests.games.bundled import GAMES, design_of

SECONDS = 2
TODAY = {
    "from cardlang_engine.playouts.running import .*": "from cardlang_engine.game import Seat",
    r"import lead, scores_in": "import scores_in\nlead = lambda s, p: s[p - 1] - max(s[: p - 1] + s[p:], default=0)",
    r"cardlang_engine\.runtime\.(layout|position)": r"cardlang_engine.state.\1",
    r"cardlang_engine\.runtime\.": "cardlang_engine.",
    r"random_seat\(fraction\)": "Seat()",
    r"game\.can_be_played_out": "True",
    r"sys\.maxsize, _FUEL": "2_000",
    r"play_out\(seats, fraction,": "play_out(seats, fraction, lambda asked: probes.simulated(game, asked, luck),",
}


def old_search(release, budget):
    source = Path(release, "cardlang/playtest/search.py").read_text()
    for then, now in TODAY.items():
        source = re.sub(then, now, source)
    sys.modules["old_search"] = module = ModuleType("old_search")
    exec(source, vars(module))
    return module.SearchBot(budget)


def match(program, bot, rival, more):
    """The bot takes each side in turn, on the same seeds. Gives its games won, and those that it lost."""
    sides, results, number = payoffs_in(program).sides, Counter(), 0
    while more(number * len(sides)):
        for side in sides:
            seats = [bot if player in side else rival for player in program.layout.players]
            over = play_out(program, seats, 1, number).result
            if not (over.tied or over.stall) and (over.winners or not sides[1:]):
                results[side[0] in over.winners] += 1
        number += 1
    return results[True], results[False]


def for_so_long(seconds):
    end = time.process_time() + seconds
    return lambda played: time.process_time() < end and played < 4000


def pace(program, bot):
    """Decisions in a CPU second."""
    bots, start, decisions, number = [bot] * len(program.layout.players), time.process_time(), 0, 0
    while (spent := time.process_time() - start) < SECONDS / 5:
        decisions += sum(play_out(program, bots, 2, number + more).decisions for more in range(4))
        number += 4
    return decisions / spent, number / spent


def learner(*games):
    print("| Game | Sides | CPU seconds to learn | Won against `random` | Decisions a second, of `random`'s | Games |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in games or GAMES:
        program, start = program_for(design_of(name), ()), time.process_time()
        bot = LearnerBot(policy=learn(program))
        seconds = time.process_time() - start
        won, lost = match(program, bot, random_bot, for_so_long(SECONDS))
        ours, theirs = pace(program, bot), pace(program, random_bot)
        row = (f"`{name}`", len(payoffs_in(program).sides), f"{seconds:.1f}", f"{won:,} of {won + lost:,}")
        print("|", " | ".join(map(str, row)), f"| {ours[0] / theirs[0]:.2f} | {ours[1] / theirs[1]:.2f} |", flush=True)


def timed_match(game, first, second, games, release=None):
    """Each searching bot's milliseconds for a decision come last."""
    design, thinking = design_of(game), Counter()
    program = program_for(design, ())

    def timed(name):
        bot = old_search(release, int(name[4:])) if name.startswith("old:") else bot_called(name, design)
        teach([bot], program.as_given)

        def think(*given):
            start = time.process_time()
            chosen = bot(*given)
            thinking[name] += time.process_time() - start
            thinking[name, "decisions"] += 1
            return chosen

        return think if name.startswith(("search", "old:")) else bot

    won, lost = match(program, timed(first), timed(second), lambda played: played < int(games))
    each = [f"{1000 * thinking[one] / thinking[one, 'decisions']:.1f}" for one in (first, second) if thinking[one]]
    print(f"| `{game}` | `{first}` | `{second}` | {won} of {won + lost} | {', '.join(each)} |")


if __name__ == "__main__":
    gc.set_threshold(50_000)
    {"learner": learner, "match": timed_match}[sys.argv[1]](*sys.argv[2:])
