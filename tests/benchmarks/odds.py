"""Exact odds of a whole shooting sequence in 1918, beside the same sum retyped for icepool."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import CARDLANG, ENVIRONMENT, command, measure, report

QUESTION = """
Question: Volley
  Given:
    The British have Rifle Section in play. The Germans have Jaegers in play.
    The distance between Rifle Section and Jaegers is 10.
    The line of sight between Rifle Section and Jaegers is clear.
    The cover of Jaegers is light cover.
    The Attack of Rifle Section is {dice}.
  Do: Rifle Section shoots Jaegers.
  Ask: the casualties of Jaegers
"""
ICEPOOL = """
from icepool import d6
hits = {dice} @ (d6 >= 4)
lost = (hits @ (d6 < 4)).map(lambda failures: min(failures, 10))
print(*map(lost.probability, range(11)))
"""


def without(kept, job):
    return lambda: rmtree(kept, ignore_errors=True) or job()


def main():
    with TemporaryDirectory() as folder:
        jobs, cache = {}, Path(folder, "cardlang")
        ENVIRONMENT["XDG_CACHE_HOME"] = folder
        for dice in (40,):
            rules = Path(folder, f"{dice}.rules")
            rules.write_text(QUESTION.format(dice=dice))
            ours = (*CARDLANG, "odds", "1918", "Volley", "--with", rules, "--json")
            theirs = (sys.executable, "-c", ICEPOOL.format(dice=dice))
            outcomes = json.loads(subprocess.check_output(ours))["questions"][0]["outcomes"]
            expected = subprocess.check_output(theirs, text=True).split()
            assert list(map(Fraction, outcomes.values())) == list(map(Fraction, expected))
            jobs[f"icepool, {dice} dice"] = command(*theirs)
            jobs[f"`cardlang odds`, {dice} dice, with nothing kept"] = without(cache, command(*ours, keeping=True))
            jobs[f"The same, {dice} dice, with the compiled game kept"] = without(
                cache / "answers", command(*ours, keeping=True)
            )
            jobs[f"The same, {dice} dice, asked again"] = command(*ours, keeping=True)
        report(measure(jobs, rounds=3))


if __name__ == "__main__":
    main()
