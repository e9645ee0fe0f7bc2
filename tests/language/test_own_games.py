"""Dice, endings and rules as a designer's own game has them, and as no bundled game does."""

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


@pytest.mark.parametrize("text", ["Gain 1 gold for each sun.", "Lose 6 gold. Draw a card for each gold lost this way."])
def test_a_count_that_would_be_wrong_is_refused(cardlang, write, text):
    write("quarry/game.rules", WORDS.format(text))
    assert cardlang("check", "quarry").exit_code == 1


@pytest.mark.parametrize(("word", "dead"), [("When", True), ("Before", False)])
def test_nothing_comes_after_a_verb_that_ends_the_phase(cardlang, write, word, dead):
    write("quarry/game.rules", WORDS.format(f"Quit. {word} you quit, gain 1 gold."))
    codes = [one["code"] for one in cardlang("check", "quarry", "--json").data["diagnostics"]]
    assert ("dead-trigger" in codes) == dead
