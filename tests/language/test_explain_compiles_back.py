"""What `explain` gives as `text` compiles to the effects that it was made from."""

import pytest

from tests.benchmarks.explanations import compiles_back, explained, explained_procedures, explained_texts
from tests.language import generated
from tests.language.corpus import EVERY_GAME, example


def unfaithful(pairs):
    return [f"{one.text}\n-> {found.meaning}" for one, found in pairs if not compiles_back(one, found)]


@pytest.mark.parametrize("game", EVERY_GAME)
def test_every_text_of_a_game(game):
    pairs = list(explained_texts(game))
    assert pairs
    assert unfaithful(pairs) == []


@pytest.mark.parametrize("game", EVERY_GAME)
def test_every_verb_and_phase_of_a_game(game):
    pairs = list(explained_procedures(game))
    assert pairs
    assert [block.name for block, found in pairs if found.text is None] == []


def test_texts_put_together_at_random():
    examples = [example("deck-builder", generated.text(seed), "Action") for seed in range(200)]
    assert unfaithful((one, explained(one)) for one in examples if one.meaning()) == []
