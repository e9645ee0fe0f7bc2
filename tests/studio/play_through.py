"""Plays each bundled game to its end at the table, in Chromium, by touching cards at random against a random bot.

`python -m tests.studio.play_through FOLDER [GAME...]` puts a picture of each ending in FOLDER, and prints the scores.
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


def main(folder, *games):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for game in games or GAMES:
            with private_studio(game) as studio, browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                page.goto(studio.server.address)
                page.goto(
                    studio.origin + studio.post("/play/start", {"seats": ["human", "random"], "seed": "3"}).json["href"]
                )
                page.locator(READY).wait_for()
                ways, chance = Counter(), Random(1)
                while not is_over(page):
                    ways[make_a_move(page, chance)] += 1
                page.screenshot(path=Path(folder, f"{game}.png"))
                ending = " ".join(page.locator("#prompt, .final").all_inner_texts())
                print(f"{game}, after {dict(ways)}:\n  {' '.join(ending.split())}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
