"""How many one-word changes to the bundled cards get a witness. Give a number to try only that many in each game."""

import sys
import time
from random import Random

from cardlang.review.errata.changes import Version, changes_between
from cardlang.review.witnesses.search import Seeker
from tests.benchmarks.mutations import mutants, versions_with
from tests.games.bundled import GAMES, design_of


def main(most="100000", *games):
    print("| Game | Functional changes | With a witness | Share | CPU seconds each |\n|---|--:|--:|--:|--:|")
    tried = found = 0
    for game in games or GAMES:
        design, random = design_of(game), Random(game)
        cards = [card for card, _ in design.own_cards() if not card.face.manual]
        pairs = [(card, mutant) for card in cards for mutant in mutants(design, card, random)]
        pairs = random.sample(pairs, min(len(pairs), int(most)))
        start, hits = time.process_time(), 0
        for card, mutant in pairs:
            versions = versions_with(design, card, mutant)
            old, new = Version(versions.before), Version(versions.after)
            (change,) = changes_between(old, new)
            assert change.kind == "functional"
            if Seeker(old, new, [change], ()).witness(change):
                hits += 1
            else:
                print(
                    f"None for {card.name}: {card.block.text('Text')} -> {mutant.block.text('Text')}", file=sys.stderr
                )
        if pairs:
            each = (time.process_time() - start) / len(pairs)
            print(f"| {game} | {len(pairs)} | {hits} | {hits / len(pairs):.0%} | {each:.2f} |", flush=True)
        tried, found = tried + len(pairs), found + hits
    print(f"| All | {tried} | {found} | {found / tried:.1%} | |")


if __name__ == "__main__":
    main(*sys.argv[1:])
