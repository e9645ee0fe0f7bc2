"""What the log tells of why: the numbers that a rule compares, the rule that ends the game, and hints."""

import pytest

from cardlang_engine.views import EVERYONE
from tests.games.bundled import design_of
from tests.playtest.tables import choose, dealt, giving, sit, wander

WORDS = """
Counter: fame
  Of: each player
Counter: grudge
  Of: each player
  Seen by: its owner
Stat: Clout
Verb: flaunt a card
  Does: {}
Verb: rue a card
  Does: Discard the card. Your opponent may discard a card.
Card: Omen
  Types: Trick
  Text: Add 3 to your fame. Add 9 to your grudge. {}
{}"""
TEST = "If the card's {} is less than your {}, add 1 to your coins."


def played(tmp_path, verb, text="Flaunt Gull.", more=""):
    session = dealt(tmp_path, giving(North=["Omen", "Gold"], South=["Salt"]), WORDS.format(verb, text, more))
    choose(session, "Play Omen")
    return session, [line.text for line in session.narrator(EVERYONE).log()]


def compared(lines):
    return [line for line in lines if "ompared" in line]


def test_a_verb_tells_the_numbers_that_it_compares_as_they_then_are(tmp_path):
    _, lines = played(tmp_path, TEST.format("Clout", "fame"), more="Rule: Pull\n  Text: Each Boat gets +2 Clout.")
    assert compared(lines) == ["Compared: Gull's Clout 2 against North's fame 3."]


@pytest.mark.parametrize(
    "case",
    [
        {"verb": TEST.format("Clout", "grudge")},
        {"verb": TEST.format("Worth", "fame"), "text": "Flaunt a Gold card in your hand."},
        {"verb": f"\n    If you have a Gold card in hand:\n      {TEST.format('Clout', 'fame')}"},
        {
            "verb": TEST.format("Clout", "fame"),
            "more": "Rule: Pull\n  Text: Each Boat gets Clout equal to the total Worth of the cards in North's hand.",
        },
    ],
    ids=["a secret counter", "a hidden card", "behind a hidden condition", "modified by hidden cards"],
)
def test_a_comparison_that_not_everyone_could_make_is_not_told(tmp_path, case):
    _, lines = played(tmp_path, **case)
    assert any(line.startswith("North flaunts") for line in lines) and compared(lines) == []


def test_a_card_that_a_verb_has_shown_is_named_while_that_verb_is_still_under_way(tmp_path):
    session, lines = played(tmp_path, "Discard the card.", "Rue a Gold card in your hand.")
    assert session.prompt().text.startswith("South") and "North rues Gold." in lines


@pytest.mark.parametrize("result", ["South wins", "North loses"])
def test_the_end_names_the_one_rule_that_brought_it(tmp_path, result):
    rule = f"After you flaunt a card, {result}."
    more = f"Rule: Vanity\n  Text: {rule}\nRule: Spite\n  Text: After you rue a card, North wins."
    session, _ = played(tmp_path, "Add 1 to your coins.", more=more)
    assert (session.ending(), session.prompt().text) == (f"Ended by Vanity: {rule}", "South wins.")


def test_a_hint_says_which_cards_it_is_about():
    session = sit(design_of("fireworks"), "human")
    hand = next(zone.cards for zone in session.view().zones if (zone.zone, zone.holder) == ("hand", "Player 2"))
    colour = hand[0].name.split()[0]
    choose(session, f"Tell Player 2 about {colour.lower()}")
    (line,) = (one.text for one in session.narrator(2).log() if one.text.startswith("Player 2's card"))
    places = [word.strip(",") for word in line.split()[3:] if word[0].isdigit()]
    assert places == [str(n) for n, card in enumerate(hand, 1) if card.name.startswith(colour)]


def test_what_a_phase_does_to_each_card_is_not_credited_to_a_player():
    session = sit(design_of("siege"), "human")
    list(wander(session, answers=20))
    lines = [line.text for line in session.narrator().log()]
    assert any(line.startswith("Volley deals") for line in lines)
    assert any(line.endswith(" to the graveyard.") for line in lines)
