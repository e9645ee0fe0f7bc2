"""Comparing a large game with a revision of 20 of its cards, beside checking it. Give another size to see it scale."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import CARDLANG, command, measure, report

KINDS = ("Infantry", "HMG", "Artillery", "Tank", "Leader", "Naval", "Aviation")
TEXTS = (
    "Cancels {n} {kind} card with BP {bp} or less.",
    "Discards {n} {kind} card. Draw {n} Neutral card.",
    "This card gets +{bp} BP for each friendly {kind} card.",
    "Roll 1d6. If the roll is {die} or more, cancel {n} {kind} or {other} card.",
    "When this card is cancelled, draw {n} Nationality card.",
    "Enemy {kind} cards get -{bp} BP while the Turn number is {n} or more.",
    "Return {n} {kind} card from your discard pile to your hand.",
    "Draw {n} Neutral card, then discard 1 card from your hand.",
)


def card(number, more=0):
    random = Random(number)
    kind, other, own = random.sample(KINDS, 3)
    numbers = {"n": 1 + more, "bp": random.randint(3, 9) + more, "die": random.randint(2, 5)}
    text = TEXTS[number % len(TEXTS)].format(kind=kind, other=other, **numbers)
    return f"Card: Unit {number}\n  Types: Neutral, Land, {own}\n  BP: {random.randint(1, 12)}\n  Text: {text}\n\n"


def main(size="2000"):
    with TemporaryDirectory() as folder:
        game, revision = Path(folder, "large"), Path(folder, "revision.cards")
        game.mkdir()
        (game / "game.rules").write_text("Game: Large\n  Language: 1\n  Expands: great-war\n")
        (game / "units.cards").write_text("".join(map(card, range(int(size)))))
        revision.write_text("".join(card(number, 1) for number in range(20)))
        jobs = {
            "`check`": command(*CARDLANG, "check", game, "--json"),
            "`errata --no-witnesses`": command(*CARDLANG, "errata", game, revision, "--no-witnesses", "--json"),
            "`errata`": command(*CARDLANG, "errata", game, revision, "--json"),
        }
        report(measure(jobs, rounds=1))
        done = subprocess.run([*CARDLANG, "errata", game, revision, "--json"], capture_output=True, check=True)
    changes = json.loads(done.stdout)["changes"]
    print(f"\n{len(changes)} changes, {sum(bool(change['witness']) for change in changes)} with a witness.")


if __name__ == "__main__":
    main(*sys.argv[1:])
