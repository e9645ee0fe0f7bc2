"""Dice, endings and rules as a designer's own game has them, and as no bundled game does."""

import re

import pytest

from tests.starting.test_new import holds

WORDS = """
    Game: Quarry
      Language: 1
      Players: 3
    Type: Tool
    Counter: gold
      Of: each player
      At least: 0
    Counter: oil
      Starts at: 5
    Counter: wear
      Of: each card
    Die: omen die
      Faces: sun, sun, cloud, vulture
    Deck: Tools
      Holds: all cards
      Starts in: each deck
    Phase: Turn
      Taken by: each player in turn
      Does: You may play a card.
    Verb: scrap a card
      Does: Put the card into its owner's discard pile.
    Verb: quit
      Does: End the Turn.
    Rule: Worn out
      Text: After a Tool gains wear, scrap it.
    Card: Pick
      Types: Tool
      Text: {}
"""


@pytest.mark.parametrize(
    ("text", "moves", "outcome"),
    [
        ("Roll 2 omen dice. Gain 1 gold for each sun.", "Player 1 rolls cloud and vulture.", "Player 1 has 0 gold."),
        ("Roll 2 omen dice. Gain 1 gold for each sun.", "Player 1 rolls sun and sun.", "Player 1 has 2 gold."),
        ("Roll 2 omen dice. On a cloud, gain 1 gold.", "Player 1 rolls cloud and vulture.", "Player 1 has 1 gold."),
        ("Roll 2 omen dice. On a cloud, gain 1 gold.", "Player 1 rolls sun and sun.", "Player 1 has 0 gold."),
        ("Roll 2d6. Gain 1 gold for each 5 or 6.", "Player 1 rolls 5 and 2.", "Player 1 has 1 gold."),
        (
            "You and another player each gain 2 gold.",
            "Player 1 chooses Player 3.",
            "Player 1 has 2 gold. Player 2 has 0 gold. Player 3 has 2 gold.",
        ),
        ("All players win.", "", "All players have won."),
        ("Each player with 3 gold wins. Gain 1 gold.", "", "Player 1 has 1 gold."),
        (
            "Put 1 wear on this card. Whenever a player scraps a Tool, they draw a card.",
            "",
            "Player 1 has 1 card in hand.",
        ),
        ("Spend up to 1 oil.", "Player 1 pays 1 oil.", "The oil is 4."),
        (
            "Gain 2 gold. If you would gain gold, gain twice that much instead.",
            "",
            "Player 1 has 4 gold.",
        ),
        (
            "Gain 2 gold. When you would gain gold, you may scrap this card to draw a card instead.",
            "",
            "Player 1 has 2 gold.",
        ),
    ],
)
def test_a_text_plays_as_it_reads(cardlang, write, text, moves, outcome):
    write("quarry/game.rules", WORDS.format(text) + "      Copies: 2\n")
    ruling = f"""
        Ruling: A try
          Given: Player 1 has Pick in hand.
          Do: Player 1 plays Pick.
          When: {moves}
          Then: {outcome}
    """
    assert holds(cardlang, write, "quarry", ruling)


def test_a_game_that_all_players_lose_is_won_by_nobody(cardlang, write):
    write(
        "quarry/game.rules",
        WORDS.format("At the start of each Turn, all players lose.").replace(
            "Does: You may play", "Does: Draw a card. Play"
        ),
    )
    result = cardlang("simulate", "quarry", "--games", "3")
    assert "Nobody won 3 100.0%" in " ".join(result.stdout.split())


def test_a_count_that_would_be_wrong_is_refused(cardlang, write):
    write("quarry/game.rules", WORDS.format("Gain 1 gold for each sun."))
    assert cardlang("check", "quarry").exit_code == 1


def test_what_was_lost_is_no_more_than_there_was(cardlang, write):
    write("quarry/game.rules", WORDS.format("Lose 6 gold. Draw a card for each gold lost this way."))
    assert "the lower of 6 and your gold" in cardlang("explain", "quarry", "Pick").stdout


@pytest.mark.parametrize(("word", "dead"), [("When", True), ("Before", False)])
def test_nothing_comes_after_a_verb_that_ends_the_phase(cardlang, write, word, dead):
    write("quarry/game.rules", WORDS.format(f"Quit. {word} you quit, gain 1 gold."))
    codes = [one["code"] for one in cardlang("check", "quarry", "--json").data["diagnostics"]]
    assert ("dead-trigger" in codes) == dead


SHARED = """
    Zone: discard pile
    Zone: deck
      Seen by: nobody
    Deck: Tools
      Holds: all cards
      Starts in: the deck
    Zone: stall
    Stat: Cost
    Verb: steal a card
      Usually: an enemy card in play
      Does: Take control of the card.
    Verb: buy a card
      Usually: a card in the stall
      Does: Play the card.
    Verb: scrap a card
      Usually: an enemy card in play
      Does: Put the card into the discard pile.
    Card: Spade
      Types: Tool
      Cost: 1
    Card: Purse
      Text: You cannot lose gold.
"""


@pytest.mark.parametrize(
    ("text", "moves", "outcome"),
    [
        ("Scrap a Spade. Its controller gains 2 gold.", "", "Player 2 has 7 gold."),
        ("Take control of a Spade until the end of the turn.", "The Turn ends.", "Player 2 has Spade in play."),
        ("Steal a Spade from an opponent.", "", "Player 1 has Spade in play."),
        ("Steal a Spade from each opponent.", "", "Player 1 has Spade in play."),
        ("Move 2 gold to an opponent.", "Player 1 chooses Player 2.", "Player 1 has 2 gold. Player 2 has 7 gold."),
        ("Steal 2 gold from an opponent.", "Player 1 chooses Player 3.", "Player 1 has 4 gold. Player 3 has 3 gold."),
        ("Gain 2 gold. Whenever you gain gold, gain 1 extra gold.", "", "Player 1 has 7 gold."),
        (
            "The player with the most gold gives 2 gold to the player with the least gold.",
            "",
            "Player 2 has 3 gold. Player 3 has 5 gold.",
        ),
        ("Take another turn.", "The Turn ends. The Turn begins.", "Player 1 is the active player."),
    ],
)
def test_a_text_plays_as_it_reads_where_all_share_one_deck(cardlang, write, text, moves, outcome):
    write("quarry/game.rules", shared(text))
    ruling = f"""
        Ruling: A try
          Given: It is the Turn. It is Player 1's turn. Player 1 has Pick in hand.
            Player 2 has Spade in play. Player 3 has Purse in play.
            Player 1 has 4 gold. Player 2 has 5 gold. Player 3 has 3 gold.
          When: Player 1 plays Pick. {moves}
          Then: {outcome}
    """
    assert holds(cardlang, write, "quarry", ruling)


@pytest.mark.parametrize("text", ["Your Tools cost 1 less.", "Scrap each opponent's Tool with the highest Cost."])
def test_a_text_that_a_table_would_read_otherwise_is_refused(cardlang, write, text):
    write("quarry/game.rules", shared(text))
    found = cardlang("check", "quarry", "--json").data["diagnostics"]
    assert [one["card"] for one in found if one["severity"] == "error"] == ["Pick"]


def shared(text):
    return re.sub(r"    (Deck: Tools|Verb: scrap a card)\n(      .*\n)*", "", WORDS.format(text)) + SHARED
