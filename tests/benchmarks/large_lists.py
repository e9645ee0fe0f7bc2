"""Checking a spreadsheet of 10,000 cards beside one of 1,000. No two cards have the same name or the same text."""

import csv
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.errata import KINDS, TEXTS
from tests.benchmarks.measuring import CARDLANG, command, measure, report


def write_list(path, size):
    """Each text is one of the shapes that the errata benchmark has, with its own numbers and types."""
    random, texts = Random(1), {}
    while len(texts) < size:
        kind, other, own = random.sample(KINDS, 3)
        numbers = {"n": random.randint(1, 20), "bp": random.randint(3, 40), "die": random.randint(2, 6)}
        texts[random.choice(TEXTS).format(kind=kind, other=other, **numbers)] = own
    with path.open("w", newline="") as file:
        rows = ((f"Unit {n}", f"Neutral, {own}", 1 + n % 12, text) for n, (text, own) in enumerate(texts.items()))
        csv.writer(file).writerows([("Name", "Types", "BP", "Text"), *rows])
    return path


def main(rounds="3"):
    with TemporaryDirectory() as folder:
        lists = {size: write_list(Path(folder, f"{size}.csv"), size) for size in (1_000, 10_000)}
        jobs = {
            f"`check`, {size:,} cards": command(*CARDLANG, "check", "great-war", "--with", path, "--json")
            for size, path in lists.items()
        }
        report(measure(jobs, int(rounds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
