"""What the rules make of a card that is not there, or that has been away."""

import pytest

from cardlang.compile.design import compile_design
from cardlang.review.rulings import Referee
from cardlang.sources.games import load_sources

GAME = """
Game: Meadow
  Language: 1
  Players: North, South
Type: Beast
Stat: Might
Counter: fame
  Of: each player
Fact: distance
  Of: each pair of cards
  Answers: 0 to 9
Deck: Stock
  Holds: all cards
Card: Hare
  Types: Beast
  Might: 1
Card: Fox
  Types: Beast
  Might: 3
Card: Scent
  Text: Gain 1 fame for each Beast within 2 of Fox.
Card: Tonic
  Text: Target Beast gets +2 Might this Turn.
Card: Burrow
  Text: Return a Beast to your hand, then play it.
Card: Hex
  Text: This Turn, each Beast gets -2 Might, but not less than 2.
Card: Cull
  Text: Take control of an enemy Beast. Return it to its owner's hand. Its controller gains 2 fame.
Phase: Turn
  Taken by: each player in turn
  Does: Play any number of cards.
"""
RULINGS = """
Ruling: Nothing is near a card that is not there
  Given: North has Hare in play. North has Scent in hand.
  Do: North plays Scent.
  Then: North has 0 fame.
Ruling: A change lasts while the card stays
  Given: North has Hare in play. North has Tonic and Scent in hand.
  Do: North plays Tonic.
  Then: Hare's Might is 3.
Ruling: A card that comes back has left its changes behind
  Given: North has Hare in play. North has Tonic, Burrow and Scent in hand.
  Do: North plays Tonic, then plays Burrow.
  Then: Hare's Might is 1.
Ruling: The controller of a card that has gone is whoever had it last
  Given: South has Hare in play. North has Cull and Scent in hand.
  Do: North plays Cull.
  Then: North has 2 fame. South has 0 fame.
Ruling: A floor stops a fall, and raises nothing
  Given: North has Hare and Fox in play. North has Hex and Scent in hand.
  Do: North plays Hex.
  Then: Fox's Might is 2. Hare's Might is 1.
"""


@pytest.mark.parametrize("number", range(RULINGS.count("Ruling:")))
def test_ruling(tmp_path, number):
    (tmp_path / "game.rules").write_text(GAME)
    (tmp_path / "game.rulings").write_text(RULINGS)
    design = compile_design(load_sources(tmp_path))
    design.require_sound()
    referee = Referee(design)
    verdict = referee.judge(referee.own_rulings()[number])
    assert verdict.passed, "\n\n".join(map(str, verdict.failures))
