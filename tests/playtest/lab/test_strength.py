"""The experiment that measures cards, on games with an odd card planted in them and on games with none."""

from pathlib import Path

import pytest

RULES = """
Game: Fair
  Language: 1
  Players: 2
Counter: fame
  Of: each player
Stat: Cost
Stat: Renown
Deck: Acts
  Holds: all cards
  Starts in: {start}
{more}
Phase: Turn
  Taken by: each player in turn
  Does: {turn}
Term: a player's score
  Means: their fame plus the total Renown of their cards in play
Rule: Ending
  Text: At the end of each Turn, if the Turn number is {turns}, the player with the highest score wins.
"""
KINDS = {
    "own decks": {"start": "each deck", "more": "", "turn": "Draw a card. Play a card.", "turns": 8},
    "one deck": {
        "start": "the deck",
        "more": "Zone: deck\n  Seen by: nobody",
        "turn": "Draw a card. Play a card.",
        "turns": 6,
    },
    "a market": {
        "start": "the market",
        "more": "Zone: market\nCard: Busk\n  Text: Gain 2 fame.\nDeck: First\n  Holds: 3 Busk\n  Starts in: each deck",
        "turn": "Draw a card. Play a card. Roll 1d6. Gain fame equal to the roll.",
        "turns": 8,
    },
}
NAMES = ["Juggler", "Piper", "Fiddler", "Tumbler", "Jester", "Mime", "Bard", "Dancer"]
OWN = "Ruling: A Piper is famous\n  Given: Player 1 has Piper in hand.\n  When: Player 1 plays Piper.\n  Then: Player 1 has 12 fame."


def fair(write, kind="own decks", says="Text: Gain {} fame.", **odd):
    """Each card is worth one more than its cost, unless it is `odd`."""
    costs = {name: 2 + number % 3 for number, name in enumerate(NAMES)}
    cards = [f"Card: {name}\n  Cost: {cost}\n  {says.format(odd.get(name, cost + 1))}" for name, cost in costs.items()]
    write("fair/game.rules", RULES.format(**KINDS[kind]))
    write("fair/all.cards", "\n".join(cards))


def measured(cardlang, *more):
    return cardlang("simulate", "fair", "--strength", "--bots", "random", "--games", 1200, "--json", *more).data


@pytest.mark.parametrize(
    ("kind", "says"),
    [*((kind, "Text: Gain {} fame.") for kind in KINDS), ("own decks", "Renown: {}")],
)
def test_planted_cards_are_found_and_a_fair_game_is_left_alone(cardlang, write, kind, says):
    fair(write, kind, says)
    assert [name for name, card in measured(cardlang)["strength"].items() if card["stands_out"]] == []
    fair(write, kind, says, Piper=12, Mime=0)
    found = measured(cardlang)["strength"]
    assert [name for name, card in found.items() if card["stands_out"]] == ["Piper", "Mime"]
    assert found["Piper"]["low"] > max(card["high"] for name, card in found.items() if name != "Piper")
    assert found["Piper"]["tried_as"] == ("extra" if kind == "a market" else "blank")


def test_a_strength_is_the_true_change_in_the_chance_of_winning(cardlang, write):
    """Each player turns up one of two cards. With Gold a side ties or wins, 50% in all; with it blank, 25%."""
    write("fair/game.rules", RULES.format(**KINDS["own decks"] | {"turns": 2}))
    write("fair/all.cards", "Card: Gold\n  Text: Gain 1 fame.\nCard: Dust")
    found = measured(cardlang)["strength"]
    assert found["Gold"]["low"] < 0.25 < found["Gold"]["high"] < found["Gold"]["low"] + 0.06
    assert found["Dust"]["low"] < 0 < found["Dust"]["high"]


def test_an_erratum_is_drafted_that_evens_a_card_out_and_names_the_ruling_that_it_breaks(cardlang, write):
    fair(write, Piper=12)
    write("fair/own.rulings", OWN)
    draft = measured(cardlang, "--even-out", "piper", "--erratum", "piper.errata")["erratum"]
    assert (draft["key"], draft["was"]) == ("Text", 12)
    assert draft["value"] in (3, 4, 5)  # 4 is fair, and so few games cannot tell it from its neighbours
    assert draft["broken_rulings"] == ["A Piper is famous"]
    assert Path("piper.errata").read_text() == draft["text"]
    assert (
        cardlang("explain", "fair", "Piper", "--with", "piper.errata", "--json").data["text"]
        == f"Gain {draft['value']} fame."
    )


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("Pipper", 'Fair has no card "Pipper"'),
        ("Piper: Speed", '"Piper" has no number "Speed" to sweep'),
        ("Piper: Cost from 1 to 99", "This is over the limit of 25 values in one sweep"),
    ],
)
def test_a_number_that_cannot_be_swept_is_refused(cardlang, write, asked, message):
    fair(write)
    assert [one["message"] for one in measured(cardlang, "--even-out", asked)["diagnostics"]] == [message]


def test_a_draft_never_replaces_a_file(cardlang, write):
    fair(write)
    result = cardlang("simulate", "fair", "--even-out", "Piper", "--erratum", write("fair/own.errata", "# Mine"))
    assert (result.exit_code, Path("fair/own.errata").read_text()) == (2, "# Mine")
