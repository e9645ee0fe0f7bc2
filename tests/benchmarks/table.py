"""How long a move takes to reach the other five seats, on loopback, beside the engine's own time for that move.

Six guests play the deck-builder at random through their links. The studio has a process of its own.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from random import Random
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlsplit

import psutil

from cardlang.playtest.history import History
from cardlang.playtest.saves import read_save
from cardlang.studio.guards import TOKEN
from cardlang_engine.game import Game
from tests.benchmarks.measuring import CARDLANG
from tests.games.bundled import design_of
from tests.studio.seats import FRIEND, Screen
from tests.studio.serving import call

GAME, SEATS, ALLOWED = "deck-builder", 6, 0.1


def join(address):
    port, headers = urlsplit(address).port, {TOKEN: address.partition("token=")[2]}

    def post(path, **body):
        return call(port, "POST", path, json.dumps(body), headers).json

    table = post("/play/start", seats=[FRIEND] * SEATS, seed="1")["table"]
    links = map(urlsplit, re.findall(r"<code[^>]*>(.*?)<", post("/table/share", table=table, action="start")["html"]))
    return table, [Screen(link.port, link.path).wait() for link in links]


def follow(guest, arrivals):
    with suppress(OSError):  # the studio has stopped
        while True:
            guest.wait()
            arrivals.put((guest, time.perf_counter()))


def waits(guests, moves):
    """From sending each move until the last of the other seats has it. Some moves change only the mover's view."""
    chance, arrivals = Random(1), SimpleQueue()
    for guest in guests:
        Thread(target=follow, args=(guest, arrivals), daemon=True).start()
    for _ in range(moves):
        if (mover := next((guest for guest in guests if guest.choices), None)) is None:
            return
        choice, began, times = chance.choice(list(mover.choices.values())), time.perf_counter(), {}
        assert mover.post("move", asked=mover.view["asked"], choice=choice).json["taken"]
        with suppress(Empty):
            while len(times) < SEATS:
                times.update([arrivals.get(timeout=1 if mover in times else 60)])
        if others := [one for guest, one in times.items() if guest is not mover]:
            yield max(others) - began
        time.sleep(0.12)  # so that every seat is waiting again, and none goes over its rate


def engine_time(save):
    """For the whole game, with no log and nothing drawn. The answers are found first, and are not timed."""
    design, answers = design_of(GAME, SEATS), []
    history = History(design.rulebook(), design.words(), witness=lambda game, option, text: answers.append(option))
    for step in save.steps:
        history.repeat(step)
    game, began = Game.boxed(history.program, watched=True), time.perf_counter()
    game.run()
    for option in answers:
        game.answer(option)
    return time.perf_counter() - began


def main(moves=200):
    with TemporaryDirectory() as state:
        command = [*CARDLANG, "studio", GAME, "--share", "--no-browser", "--port", "0"]
        environment = os.environ | {"XDG_STATE_HOME": state}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as studio:
            try:
                table, guests = join(studio.stdout.readline().split()[-1])
                before = sum(psutil.Process(studio.pid).cpu_times()[:2])
                found = sorted(waits(guests, moves))
                spent = sum(psutil.Process(studio.pid).cpu_times()[:2]) - before
            finally:
                studio.terminate()
        made = sum(guest.view["asked"] for guest in guests)
        engine = engine_time(read_save(next(Path(state).rglob(f"{table}/save.json")))) / made
    bound = 3 * engine + ALLOWED
    print(f"| Of {len(found)} moves | Milliseconds |\n|---|--:|")
    print(f"| The engine's own time, mean | {engine * 1000:.2f} |\n| 3 times that, plus 100 | {bound * 1000:.0f} |")
    for name, wait in (
        ("median", statistics.median(found)),
        ("95th percentile", found[len(found) * 95 // 100]),
        ("longest", found[-1]),
    ):
        print(f"| To the last of the other seats: {name} | {wait * 1000:.0f} |")
    print(f"| The studio's CPU time, mean | {spent / made * 1000:.0f} |")
    print(f"\n{sum(wait <= bound for wait in found)} of {len(found)} were within the bound.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
