"""A few seeded inputs for each reader, and the inputs that longer runs have found faults with."""

from random import Random

import pytest

from tests.fuzz import editing, random_cards, readers, writers
from tests.games.bundled import GAMES


@pytest.mark.parametrize(
    ("reader", "inputs"),
    [
        (readers.blocks, 30),
        (readers.sentences, 100),
        (readers.lists, 100),
        (readers.layouts, 25),
        (readers.saves, 30),
        (readers.editions, 40),
        (writers.spreadsheets, 40),
    ],
)
def test_every_input_gives_a_result_or_a_diagnostic(reader, inputs, tmp_path):
    outcomes = {readers.attempt(reader, seed, tmp_path / "input") for seed in range(inputs)}
    assert outcomes > {"refused"}


def test_an_editor_s_questions_about_a_spoilt_file_are_answered(tmp_path):
    assert {readers.attempt(editing.buffers, seed, tmp_path / "input") for seed in range(2)} == {"answered"}


@pytest.mark.parametrize("game", GAMES)
def test_random_cards_can_be_played(game, tmp_path):
    assert random_cards.cards(Random(1), tmp_path, game).startswith(("played", "stalled"))
    assert list(tmp_path.glob("*.errata")), "a text was made"


@pytest.mark.parametrize(
    ("game", "text", "code"),
    [
        ("schlachtschiff", "Each Ship gets Attack force equal to the Force of a card in its hand.", "wrong-kind"),
        ("deck-builder", "The leftmost player draws a card.", "stray-words"),
        (
            "deck-builder",
            "Draw a card. +$2 when you gain a card, you may reveal this. Trash the drawn card.",
            "no-referent",
        ),
    ],
)
def test_a_text_that_could_not_be_played_is_refused(cardlang, game, text, code):
    assert [one["code"] for one in cardlang("explain", game, text, "--json").data["diagnostics"]] == [code]


@pytest.mark.parametrize("link", ["then", "or"])
def test_what_a_card_goes_on_to_do_is_done_by_its_player(cardlang, link):
    text = f"This card gets +4 BP this Turn, {link} cancels 1 Aviation card."
    meaning = cardlang("explain", "great-war", text, "--json").data["meaning"]
    assert "this card gets +4 BP" in meaning
    assert "Cancel 1 enemy face-up Aviation card in play." in meaning
