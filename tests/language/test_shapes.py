"""A text that differs from an earlier one only in its numbers means what it would if it were compiled afresh."""

import csv
import re
from pathlib import Path
from random import Random

import pytest

from cardlang.compiler import texts
from cardlang.compiler.shapes import by_shape
from cardlang.diagnostics import InputError
from cardlang.sources.passages import Passage
from tests.games.bundled import design_of
from tests.language import generated

NUMBERS = (0, 1, 2, 3, 3, 4, 4, 5, 7, 12, 2_000)
AWKWARD = (
    "Roll 1d6. On a 3 or 4, cancel 3 Tanks. On a 3-5, draw 4 Neutral cards.",
    "Cancel 3 to 5 Tanks with BP greater than 3 plus 4.",
    "Choose 3: draw 3 Bonus cards; cancel 4 Tanks; gain 3 BP; or lose 5 BP.",
    "Play only in Combat Round 2. Gets +3 BP for every 4 Tanks.",
    "Gain BP equal to 3 times 4. Roll 3 dice.",
)


def samples(game):
    with (Path(__file__).parent / f"{game}-sentences.csv").open(encoding="utf-8") as file:
        listed = [row["Text"] for row in csv.DictReader(file)]
    return [*listed, *(AWKWARD if game == "great-war" else map(generated.text, range(15)))]


def outcome(work):
    try:
        return work()
    except InputError as mistake:
        return [one.message for one in mistake.diagnostics]


@pytest.mark.parametrize("game", ["great-war", "deck-builder"])
def test_other_numbers_give_what_the_compiler_would(game):
    words, random, spared = design_of(game).words(), Random(1), 0
    for sample in samples(game):
        for _ in range(6 if re.search("[0-9]", sample) else 0):
            text, calls = Passage.of(re.sub(r"(?<!d)[0-9]+(?!d)", lambda _: str(random.choice(NUMBERS)), sample)), []

            def compiled(lexicon, text=text, calls=calls):
                calls.append(lexicon)
                return texts.meaning(text, words, "card", frozenset(), lexicon)

            quickly = outcome(lambda text=text, compiled=compiled: by_shape(text, words, "a test", compiled))
            spared += not calls
            assert repr(quickly) == repr(outcome(lambda compiled=compiled: compiled(None))), text.text
    assert spared >= 20
