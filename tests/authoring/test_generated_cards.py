"""A card that a `Cards:` block makes is changed without touching the others."""

from pathlib import Path

import pytest

from cardlang.diagnostics import InputError

COINS = "Cards: Coin {Value}\n  Value: 1 to 3\n  Copies: 4\n"


def test_an_edit_goes_into_a_block_of_the_cards_own(desk, write):
    game = desk(write("coins.cards", COINS))
    game.save("Coin 2", Value="2", Copies="1", Text="Rare.")
    assert Path("coins.cards").read_text("utf-8") == COINS + "\nCard: Coin 2\n  Copies: 1\n  Text: Rare.\n"
    game.save("Coin 2", Value="2", Copies="2", Text="Rare.")
    with game.editing():
        assert [(card.name, card.copies) for card in game.design.cards] == [("Coin 1", 4), ("Coin 2", 2), ("Coin 3", 4)]


def test_it_cannot_be_deleted_by_itself(desk, write):
    with pytest.raises(InputError, match='"Cards:" block'):
        desk(write("coins.cards", COINS)).delete("Coin 2")
    assert Path("coins.cards").read_text("utf-8") == COINS
