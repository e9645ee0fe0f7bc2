"""What idioms and synonyms mean. A synonym is tried only where a sentence has no one meaning without it."""

from pathlib import Path

import pytest

from cardlang.compile.design import compile_design
from cardlang.compile.explanation import explanation
from cardlang.diagnostics import InputError
from cardlang.explain.english import English
from cardlang.sources.games import load_sources
from cardlang.starting.starters import STARTERS
from tests.games.bundled import design_of
from tests.language.corpus import rows
from tests.language.test_meaning_is_stable import meaning, plain
from tests.language.test_texts import outcome


def told(words, vocabulary=None):
    return English(vocabulary or plain()).meaning(meaning(words, vocabulary or plain()))


@pytest.mark.parametrize("row", rows("idioms.csv"), ids=lambda row: " ".join(row["text"].split())[:70])
def test_an_idiom_means_this_or_is_refused_so(row):
    assert outcome(row) == row["means"]


def test_more_than_any_other_player_is_more_than_them_all():
    assert told("If you have more cards in hand than any other player, +$1.").startswith("If no other players are such")
    assert told("If you have more cards in hand than another player, +$1.").startswith("If another player is such")


def with_rows(write, *lines):
    table = "Synonyms: Ours\n  Rows:\n    written | read as\n" + "".join(f"    {line}\n" for line in lines)
    return compile_design(load_sources("deck-builder", [Path(write("ours.rules", table))]))


def test_a_game_has_synonyms_of_its_own(write):
    words = with_rows(write, "mill N | discard the top N cards of your deck", "draw | trash").words()
    draw = "Draw the top card of your deck."
    assert told("Mill 2, then draw a card.", words) == f"Discard the top 2 cards of your deck.\n{draw}"
    assert told("Draw a card.", words) == draw


def test_a_letter_that_stands_for_nothing_is_a_mistake(write):
    (mistake,) = (
        found for found in with_rows(write, "mill | discard N cards").diagnostics if found.severity == "error"
    )
    assert (mistake.message, mistake.location.line) == ("Nothing in the first column says what N is", 4)


def test_the_unknown_word_is_named_and_not_the_idiom_beside_it():
    with pytest.raises(InputError) as refusal:
        meaning("Everyone gains a Zeppelin.", plain())
    assert [found.message.split('"')[1] for found in refusal.value.diagnostics] == ["Zeppelin"]


@pytest.mark.parametrize(("words", "enemy"), [("Cancels all Tanks.", True), ("Cancels all Tanks in play.", False)])
def test_all_the_cards_in_play_are_anyones(words, enemy):
    assert ("enemy" in explanation(design_of("great-war"), words).meaning) == enemy


@pytest.mark.parametrize("amount", ["your Buys plus 1, divided by 2", "your Buys minus 1, times 3"])
def test_a_comma_makes_a_sum_come_first(amount):
    assert told(f"Gain coins equal to {amount}.") == f"Gain coins equal to {amount}."


DUEL = {
    "Gain 2 mana this turn.": "Gain 2 mana.",
    "Create 2 Sprites with Swift.": 'Create 2 new "Sprite" cards.\nFor the rest of the game, they have Swift.',
    "Flying Guard At the end of your turn, gain 1 life.": "Guard.\nFlying.\nAt the end of your Turn, gain 1 life.",
}


def test_the_duel_reads_its_own_wordings(write):
    sprite = Path(write("sprite.cards", "Card: Sprite\n  Types: Creature, Token\n  Power: 1\n  Health: 1\n"))
    words = compile_design(load_sources(STARTERS / "duel", [sprite])).words()
    assert {text: told(text, words) for text in DUEL} == DUEL
    with pytest.raises(InputError, match=r"error\[unknown-word\]"):
        meaning("Enemy Creatures forfeit Flying.", words)
