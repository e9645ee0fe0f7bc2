"""Tricks, sets, hints and grids, beyond what the bundled games use of them."""

from pathlib import Path

import pytest

from cardlang.compile.explanation import explanation
from cardlang.diagnostics import InputError
from cardlang.review.checks import design_checks
from cardlang.review.rulings import Referee
from tests.test_recipes import PACK, design_for

RULINGS = (Path(__file__).parent / "kinds.rulings").read_text("utf-8").split("\n\n")[1:]
CARDS = {
    "Tricks": "Card: Twin\n  Copies: 2\n  Suit: Bell\n  Rank: 9",
    "Passing and drafting": "Card: Promise\n  Text: At the end of your next Turn, gain 1 point.",
    "Grids": "Card: Captain\n  Text: Adjacent cards get +1 Value.\n    The opposing card gets -1 Value.",
}
SETS, GRIDS = "Sets and rankings", "Grids"


@pytest.mark.parametrize("ruling", RULINGS, ids=lambda text: text.splitlines()[0])
def test_a_ruling_in_a_recipe(ruling):
    source = ruling.splitlines()[1]
    recipe = source.removeprefix("  Source: ")
    design = design_for(recipe, CARDS.get(recipe, ""), "\n\n".join(one for one in RULINGS if source in one))
    (block,) = (one for one in design.sources.of_kind("Ruling") if ruling.startswith(f"Ruling: {one.name}\n"))
    verdict = Referee(design).judge(block)
    assert verdict.passed, verdict


@pytest.mark.parametrize(
    ("recipe", "text", "code", "words"),
    [
        ("Tricks", "Discard the trick.", "stray-words", "the trick"),
        (SETS, "Gain 5 points for each pair of cards you have.", "unclear", "any cards, or cards that match"),
        (SETS, "Gain 1 point for each set of a Bell and a Pip you have.", "stray-words", "a Bell and a Pip"),
        (SETS, "Gain 1 point for each set of 3 or more Pips you have.", "stray-words", "or more"),
        (SETS, "Each pair of Pips is worth 5 points.", "stray-words", "Each pair of Pips"),
        (SETS, "Gain 6 points, split on a tie.", "stray-words", "split on a tie"),
        ("Co-operation", "Point out a Bell in your hand.", "stray-words", "Point out"),
        (GRIDS, "Opposing Pips get -1 Value.", "ambiguous", "in this lane"),
        (GRIDS, "Move an enemy Pip to an empty space.", "unclear", "on your side"),
        (GRIDS, "Play a card in row 2.", "stray-words", "a card in row 2"),
        (GRIDS, "Discard an empty space.", "wrong-kind", "is not a card"),
    ],
)
def test_what_could_be_misread_is_refused(recipe, text, code, words):
    with pytest.raises(InputError) as refusal:
        explanation(design_for(recipe), text)
    found = refusal.value.diagnostics[0]
    assert (found.code, words in found.message) == (code, True), found


def test_a_cards_name_is_not_read_as_some_of_a_suit():
    assert explanation(design_for(PACK), "Discard 2 of Bells.").text == 'Discard 1 "2 of Bells" card from your hand.'


def test_generated_cards_have_their_values_and_a_card_block_adds_to_one():
    more = "Cards: {Suit} Banner\n  Suit: Bell, Leaf\n  Text: Discard a {Suit}. Gain 1 point."
    cards = {card.name: card for card in design_for(PACK, more).cards}
    assert len(cards) == 4 * 8 + 2
    assert (cards["1 of Bells"].face.stats, cards["1 of Bells"].face.types) == (
        {"Suit": 2, "Rank": 1, "Value": 11},
        {"Pip"},
    )
    assert cards["Leaf Banner"].block.text("Text") == "Discard a Leaf. Gain 1 point."


@pytest.mark.parametrize(
    ("blocks", "code", "line"),
    [
        ("Cards: Plain", "bad-value", 1),
        ("Cards: {Value} Coin", "missing-key", 1),
        ("Cards: {Value} Coin\n  Value: 5 to 1", "bad-value", 2),
        ("Cards: {Value} {Rank}\n  Value: 1 to 999\n  Rank: 1 to 999", "limit", 1),
        ("Cards: {Suit} Coin\n  Suit: Bell, Cup", "bad-value", 2),
        ("Trick: trick\n  Suit: Suite\n  Rank: Rank", "unknown-word", 2),
        ("Trick: trick\n  Suit: Suit\n  Rank: Rank\n  Taken to: deck", "bad-value", 4),
        (
            "Trick: trick\n  Suit: Suit\n  Rank: Rank\n  Taken to: hand\n  Must follow suit: no\n  Trump: Cup",
            "unknown-word",
            6,
        ),
        ("Zone: yard\n  Rows: 0", "bad-value", 2),
        ("Zone: yard\n  Rows: 2\n  Seen by: nobody", "bad-value", 3),
        ("State: gone\n  Sits out: yes", "bad-value", 2),
        ("Phase: Turn\n  Repeats: twice", "bad-value", 2),
    ],
)
def test_a_bad_block_gets_a_located_error(blocks, code, line):
    assert [(one.code, one.location.line) for one in design_for(PACK, blocks).diagnostics] == [(code, line)]


def test_a_set_that_every_copy_scores_is_warned_of():
    stacking = design_for(SETS, "Type: Lantern")
    assert [one.card for one in design_checks(stacking) if one.code == "scored-by-each-copy"] == ["Paper Lantern"]
    assert "scored-by-each-copy" not in [one.code for one in design_checks(design_for(SETS))]
