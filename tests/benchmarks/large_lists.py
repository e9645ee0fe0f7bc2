"""Checking a spreadsheet of 10,000 cards beside one of 1,000. No two cards have the same name or the same text."""

import csv
import sys
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.errata import KINDS, TEXTS
from tests.benchmarks.measuring import CARDLANG, command, measure, report
from tests.language import generated

# Ten of each would be over the limit of copies.
ONE_OF_EACH = "".join(
    f"Deck: Supply cards\n{players}  Holds: 1 of each card\n  Starts in: the Supply\n"
    for players in ("", "  Players: 3 to 6\n")
)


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


def write_varied(path, size):
    """Each text is put together at random from the deck-builder's phrases, so few are alike but for their numbers."""
    texts, seeds = {}, count()
    while len(texts) < size:
        texts[generated.text(next(seeds))] = None
    with path.open("w", newline="") as file:
        rows = ((f"Hall {n}", "Action", 2 + n % 5, text) for n, text in enumerate(texts))
        csv.writer(file).writerows([("Name", "Types", "Cost", "Text"), *rows])
    return path


def main(rounds="3"):
    with TemporaryDirectory() as folder:
        jobs, supply = {}, Path(folder, "supply.rules")
        supply.write_text(ONE_OF_EACH)
        kinds = {"patterned": (write_list, "great-war"), "varied": (write_varied, "deck-builder", "--with", supply)}
        for kind, (write, *game) in kinds.items():
            for size in (1_000, 10_000):
                path = write(Path(folder, f"{kind}-{size}.csv"), size)
                jobs[f"`check`, {size:,} {kind} cards"] = command(*CARDLANG, "check", *game, "--with", path, "--json")
        report(measure(jobs, int(rounds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
