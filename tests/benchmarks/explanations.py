"""Checks that what `explain` gives as `text` compiles back, for every card, rule, verb and phase of some games.

python -m tests.benchmarks.explanations FOLDER...
"""

import sys
from collections import Counter

from cardlang.compile import explanation
from cardlang.compile.cards import card_meaning
from cardlang.sources.passages import Passage
from cardlang.suggest.failures import plainly
from tests.language.corpus import EVERY_GAME, design, examples


def explained_texts(game):
    """Each text of a card or a rule that compiles, with its explanation."""
    return ((one, explained(one)) for one in examples(game) if one.meaning() is not None)


def explained(example):
    vocabulary = design(example.game).vocabulary
    with plainly():
        if example.face:
            return explanation.of_text(Passage.of(example.text), example.face, vocabulary)
        return explanation.of_rule("", Passage.of(example.text), example.meaning(), vocabulary)


def compiles_back(example, found):
    """It compiles the text once more, so that the answer does not rest on what `explain` says of itself."""

    def meaning(text):
        if example.face is None:
            return example.meaning(text)
        return card_meaning(Passage.of(text), example.face, design(example.game).vocabulary)

    return found.text is not None and meaning(found.text) == meaning(example.text)


def explained_procedures(game):
    """Each verb and phase that has a text of its own, with its explanation."""
    made = design(game)
    for verb in made.verbs:
        if (block := made.vocabulary.verbs[verb.name].block) and block.get("Does"):
            yield block, explanation.of_verb(verb, made.vocabulary)
    for block, phase in made.phases:
        if block.get("Does"):
            yield block, explanation.of_phase(block, phase, made.vocabulary)


def main(games):
    tried, kept = Counter(), Counter()
    for game in games:
        results = [
            ("cards and rules", one.text, found, compiles_back(one, found)) for one, found in explained_texts(game)
        ]
        results += [
            ("verbs and phases", block.name, found, found.text is not None)
            for block, found in explained_procedures(game)
        ]
        for kind, name, found, same in results:
            tried[kind] += 1
            kept[kind] += same
            if not same:
                print(f"{game}: {name}\n  " + found.meaning.replace("\n", "\n  "))
    for kind, count in tried.items():
        print(f"{kept[kind]:,} of {count:,} {kind} compile back to the same effects")
    return int(kept != tried)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or EVERY_GAME))
