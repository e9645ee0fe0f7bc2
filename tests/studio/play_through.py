"""Plays each bundled game to its end at the table, in Chromium, by touching cards at random against a random bot.

`python -m tests.studio.play_through FOLDER [GAME...]` puts pictures of each in FOLDER, and prints the scores.
"""

import shutil
import sys
from collections import Counter
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

from tests.games.bundled import GAMES
from tests.studio.serving import private_studio
from tests.studio.touching import READY, is_over, make_a_move

_MIDWAY = 7  # moves
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 760}


def _photograph(page, path):
    for name, size in (("phone", PHONE), ("laptop", LAPTOP)):
        page.set_viewport_size(size)
        page.wait_for_function("() => [...document.querySelectorAll('#dock img')].every((one) => one.complete)")
        page.screenshot(path=f"{path}-{name}.png")


def main(folder, *games):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for game in games or GAMES:
            with private_studio(game) as studio, browser.new_page(viewport=LAPTOP) as page:
                page.goto(studio.server.address)
                others = len(studio.studio.workshop.current().design.words().players) - 1
                seats = {"seats": ["human", *["random"] * others], "seed": "3"}
                page.goto(studio.origin + studio.post("/play/start", seats).json["href"])
                page.locator(READY).wait_for()
                ways, chance = Counter(), Random(1)
                while not is_over(page):
                    ways[make_a_move(page, chance)] += 1
                    if ways.total() == _MIDWAY:
                        _photograph(page, Path(folder, f"{game}-midway"))
                _photograph(page, Path(folder, game))
                ending = " ".join(page.locator("#prompt, .final").all_inner_texts())
                print(f"{game}, after {dict(ways)}:\n  {' '.join(ending.split())}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
