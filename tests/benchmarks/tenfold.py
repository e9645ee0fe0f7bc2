"""Every command at its usual input and at ten times that. Name some commands to measure only those."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.benchmarks.errata import card
from tests.benchmarks.large_lists import write_list
from tests.benchmarks.measuring import CARDLANG, command, cost_of, measure
from tests.benchmarks.playing import NO_END

CARDS = 200
RULING = """
Ruling: Unit {0} is played
  Given: The Allies have Unit {0} in hand.
  Do: The Allies play Unit {0}.
  Then: Unit {0} is in play.
"""
QUESTION = "Question: Deal {0}\n  Do: Roll 3d6.\n  Ask: the roll plus {0}\n\n"
# Each row is what grows, how many of it are usual, and the call.
JOBS = {
    "`new --from`": ("cards", CARDS, "new out --from game/units.csv --expands great-war"),
    "`check`": ("cards", CARDS, "check game"),
    "`explain`": ("cards", CARDS, "explain game Sniper"),
    "`test`": ("cards", CARDS, "test game"),
    "`build`": ("cards", CARDS, "build game --out out"),
    "`print`": ("cards", CARDS, "print game --out out/cards.pdf"),
    "`export`, json": ("cards", CARDS, "export game --format json --out out/cards.json"),
    "`export`, png": ("cards", CARDS, "export game --format png --out out"),
    "`export`, tts": ("cards", CARDS, "export game --format tts --out out"),
    "`freeze`": ("cards", CARDS, "freeze game first"),
    "`errata`": ("cards", CARDS, "errata game revision.cards"),
    "`studio`, to its first page": ("cards", CARDS, "studio game --port 0 --no-browser"),
    "`odds`": ("questions", 20, "odds great-war --with questions.rules"),
    "`simulate --report`": ("games", 100, "simulate great-war --games {} --report out/report.html"),
    "`play --save`": ("answers", 200, "play great-war --with long.rules --bots random --seed 1 --save out/save.json"),
}


def write_inputs(folder, times):
    """The game has a ruling for every 4 cards, and the revision changes one card in 100."""
    game, cards = folder / "game", CARDS * times
    game.mkdir(parents=True)
    write_list(game / "units.csv", cards)
    (game / "game.rules").write_text("Game: Large\n  Language: 1\n  Expands: great-war\n")
    (game / "faq.rulings").write_text("".join(map(RULING.format, range(0, cards, 4))))
    (folder / "revision.cards").write_text("".join(card(number, 1) for number in range(0, cards, 100)))
    (folder / "questions.rules").write_text("".join(map(QUESTION.format, range(20 * times))))
    (folder / "long.rules").write_text(NO_END)
    (folder / "typed").write_text("1\n" * 200 * times)


def first_page(call, folder):
    with subprocess.Popen(call, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(process.stdout.readline().split()[-1]).read()
        finally:
            os.kill(process.pid, signal.SIGINT)
        return cost_of(process)


def job(folder, call):
    def run():
        for made in ("out", "game/editions"):
            shutil.rmtree(folder / made, ignore_errors=True)
        if call[0] == "studio":
            return first_page([*CARDLANG, *call], folder)
        return command("sh", "-c", 'exec "$@" <typed 2>said', "sh", *CARDLANG, *call, cwd=folder)()

    return run


def main(*only):
    print("| Command | Usual input | CPU seconds | At ten times | Multiple | Peak MB | At ten times |")
    print("|---|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as root:
        for times in (1, 10):
            write_inputs(Path(root, str(times)), times)
        for name, (what, usual, call) in JOBS.items():
            if not only or call.split()[0] in only:
                jobs = {times: job(Path(root, str(times)), call.format(usual * times).split()) for times in (1, 10)}
                one, ten = measure(jobs, rounds=1).values()
                seconds = f"{one.seconds:.1f} | {ten.seconds:.1f} | {ten.seconds / one.seconds:.1f}"
                print(
                    f"| {name} | {usual} {what} | {seconds} | {one.megabytes:.0f} | {ten.megabytes:.0f} |", flush=True
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
