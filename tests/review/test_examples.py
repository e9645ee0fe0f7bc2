"""A card's example is a ruling that needs its text, and a card that has none is named."""

from textwrap import dedent

import pytest

from cardlang.review.witnesses import search

CARDS = """
    Counter: jam
      Of: each player

    Card: Quince
      Types: Fruit
      Text: Gain 2 jam.

    Card: Medlar
      Types: Fruit
      Text: If you have 100 or more jam, draw the top card of the Tree.

    Card: Sloe
      Types: Fruit
      Text: Choose a Fruit card in play. If you have 100 or more jam, discard it.
    """


@pytest.fixture(autouse=True)
def cards(orchard, write, monkeypatch):
    monkeypatch.setattr(search, "MOST_STEPS", 1_000)
    write("orchard/more.rules", CARDS)


def test_an_example_holds_with_the_text_and_fails_without_it(cardlang, write):
    example = cardlang("explain", "orchard", "Quince", "--example", "--json").data["example"]
    assert '"Quince"' in example
    assert example.rstrip().endswith(("The jam of North is 2.", "The jam of South is 2."))
    assert example.rstrip() in cardlang("explain", "orchard", "Quince", "--example").stdout
    write("orchard/kept.rulings", example)
    assert cardlang("test", "orchard", "--json").data["passed"] == 2
    write("orchard/more.rules", CARDS.replace("Text: Gain 2 jam.", ""))
    assert cardlang("test", "orchard", "--json").data["failed"] == 1


@pytest.mark.parametrize("of", ["each player and each card", "each team"])
def test_other_kinds_of_counter_are_seen(cardlang, write, of):
    write("orchard/more.rules", f"Counter: seals\n  Of: each pile\n{dedent(CARDS).replace('each player', of)}")
    assert cardlang("explain", "orchard", "Quince", "--example", "--json").data["example"].endswith(" is 2.\n")


@pytest.mark.parametrize(
    ("asked", "why"),
    [("Medlar", "never changed anything"), ("Apple", "has no text"), ("Gain 1 jam.", "Give its name")],
)
def test_it_says_why_there_is_no_example(cardlang, asked, why):
    assert why in cardlang("explain", "orchard", asked, "--example").stdout
    assert cardlang("explain", "orchard", asked, "--example", "--json").data["example"] is None


def idle(cardlang, *flags):
    found = cardlang("check", "orchard", "--json", *flags).data["diagnostics"]
    return [one["card"] for one in found if one["code"] == "does-nothing"]


def test_check_names_idle_cards_on_request_even_if_they_ask_for_a_choice(cardlang):
    assert (idle(cardlang), idle(cardlang, "--play")) == ([], ["Medlar", "Sloe"])


def test_an_allowed_card_and_one_with_a_mistake_are_passed_over(cardlang, write):
    write("orchard/more.rules", CARDS.replace("Card: Sloe", "Card: Sloe\n      Allow: does-nothing"))
    write("orchard/bad.cards", "Card: Haw\n  Types: Fruit\n  Text: Frobnicate.\n")
    assert idle(cardlang, "--play") == ["Medlar"]
