"""What counts as a win, and as a card played, where players win together or a card acts for nobody."""

import pytest

GAME = """
Game: Dice
  Language: 1
  Players: North, East, South, West
  {header}
Counter: points
  Of: each player
Card: Token
Phase: Turn
  Does: {turn}
"""


@pytest.mark.parametrize(
    ("header", "turn", "wins", "ties"),
    [
        ("", "All players win.", [5, 5, 5, 5], 0),
        ("Teams: North and South; East and West", "East wins.", [0, 5, 0, 5], 0),
        ("", "North gains 1 points. West gains 1 points. The player with the most points wins.", [0, 0, 0, 0], 5),
    ],
)
def test_players_who_win_together_have_each_won(cardlang, write, header, turn, wins, ties):
    write("dice/game.rules", GAME.format(header=header, turn=turn))
    found = cardlang("simulate", "dice", "--games", 5, "--report", "dice.html", "--json").data
    assert (list(found["wins"].values()), found["ties"]) == (wins, ties)


def test_every_event_that_came_up_is_counted_as_played(cardlang, write):
    cards = cardlang("simulate", "great-war", "--games", 20, "--report", "war.html", "--json").data["cards"]
    assert [card["name"] for card in cards if not card["drawn"]["value"] and not card["played"]["value"]] == []
