"""Each alias means what its word does, in a sentence."""

import re

import pytest

from cardlang.lexicon.function_words import aliases
from tests.language.corpus import example

SENTENCES = {
    "1918": """
        Shoot the Unit [closest to] you.
        Shoot the Unit [furthest from] you.
    """,
    "deck-builder": """
        Each other player draws a card. If [they] did, +1 Buy.
        [Everyone else] discards a card.
        Discard your [whole] hand.
        Each player [including] you draws a card.
        Trash as many cards [as you like] from your hand.
        During Clean-up, you may put this [onto] your deck.
        Trash [as many] cards as you like from your hand.
        [This] turn and next, +$1.
        [During] this turn's Buy Phase, +$2.
        [At the start of] next turn, +2 Cards.
        2 VP at game [end].
        This turn [and next], +$1.
        [Starting with] the player to your left, each player gains a Silver.
        Discard any number of cards. +$1 for each one discarded [this way].
    """,
    "great-war": """
        Each player reveals [their] hand.
        [No] Infantry cards may be cancelled.
        [Enemy] Naval cards get -3 BP.
        Enemy Infantry get -2 BP [until the end of] the Turn.
        Roll 1d6. On a 1-3 [nothing happens]. On a 4-6 cancel 1 Tank.
        Each player [secretly] gives 1 Bonus or Neutral card from their hand to their opponent.
    """,
    "duel": """
        Choose an opponent. Give a card to [him].
        [Everyone] draws a card.
        Whenever [someone] casts a Spell, gain 1 life.
        Whenever [someone else] casts a Spell, gain 1 life.
        [Anyone] who has a Relic draws a card.
        [Nobody] can gain life.
        [Adjacent] Creatures get +1 Power.
        Choose a Creature. Deal 1 damage to its [neighbours].
        Destroy the [cheapest] Creature.
        Destroy the [most expensive] Creature.
        Spells cost you 1 [less].
        Lose [half] your life. Draw 4 cards.
        Gain 2 life [for each] opponent.
        [Whenever] anyone casts a Spell, gain 1 life.
        [While] it is damaged, this gets +2 Power.
        Your Creatures have Flying [until] your turn ends.
        [At the end of] your turn, heal her.
        Turn [start]: Gain 1 life.
        Draw 2 cards if you have a Relic, [otherwise] draw a card.
        [Fully] heal a Creature.
        Reveal the top card of your deck. If it is a Spell, cast it [for free].
        Sacrifice a Creature [if able].
        The player with the most life loses 3 life. No effect [on a tie].
        Choose a Creature. Deal 1 damage to each [neighbour] of it.
        Gain 1 life for each [different] Creature you control.
        Draw an [additional] card.
        If you have no cards [remaining] in your deck, gain 2 life.
        Destroy all Creatures [other than] Tokens.
        Destroy a Creature [of your choice].
        The player [to your right] draws a card.
        Each player gives a card to the player [to their left].
        Each player gives a card to the player [to their right].
        Put a Creature from your graveyard [on the bottom of] your deck.
        Look at the top 3 cards of your deck. Put them back [in any order].
        If your life is [at least] 5, draw a card.
        If your life is [at most] 5, draw a card.
        If your life is [more than] 5, draw a card.
        If your life is [less than] 5, draw a card.
        Gain life equal to half your mana [rounded up].
        Gain life equal to half your mana [rounded down].
        Gain life equal to [the higher of] your mana and 3.
        Gain life equal to [the lower of] your mana and 3.
        Your Spells cost 1 less [to a minimum of] 1.
        Gain 1 life for each Creature [to a maximum of] 3.
        Pay 1 mana: Draw a card. Use this only once [each] turn.
        Whenever you draw a card [outside] your Start Phase, gain 1 life.
        [Now and] at the start of your next turn, gain 1 life.
        Draw a card [immediately].
        Draw a card [as well].
        Each player discards a card [in secret].
        Each opponent discards a Spell, or reveals [they cannot].
        A friendly Creature gains the [text] of an enemy Creature this turn.
        Reveal your hand. If there are no [duplicates] in it, draw a card.
        Your [teammate] draws a card.
        Deal 3 damage [divided among] enemy Creatures.
        Deal 3 damage [divided at random among] enemy Creatures.
        [At the same time], draw a card and lose 2 life.
        You may cast a Spell from your graveyard this turn [as if it were in your hand].
        This card deals 1 damage to [itself].
        Reveal the top 2 cards of your deck. Discard [them].
        If an opponent has cast a Spell during their [last] turn, draw a card.
        Set your life [to] 5.
        Destroy a Creature with Power [equal to] your mana.
        Gain life equal to [triple] your mana.
        If this would be destroyed, put it into your hand [instead of] your graveyard.
        Each opponent discards a card or loses 2 life [your choice].
        Each opponent discards a card or loses 2 life [their choice].
        Exhaust 2 Creatures [one at a time].
        Destroy the Creature [opposite] this card.
        If you have the most life, gain 4 mana [split on a tie].
    """,
    "manual": """
        Tire each card [adjacent to] this card.
        Discard a card [at random].
        The player [opposite] you draws a card.
        The player with the most Guards gains 6 fame [split on a tie].
        The player [to your left] reveals their hand.
        Transform a Guard [into] a Mule.
        Put a Good from your discard pile [on top of] your deck.
        Discard any number of cards, then draw [that many].
        Discard [any number of] Goods.
        Roll 1d6. On a 5 [or more], gain 2 fame.
        Scatter a Guard with 2 [or less] Might.
        Pay 1 silver: Draw a card. [Use this only] once each turn.
    """,
    "extra": """
        Steal a Relic [from] an opponent.
    """,
}
PLACES = {
    parts[1].casefold(): (game, *parts)
    for game, lines in SENTENCES.items()
    for parts in (re.split(r"[][]", line.strip()) for line in lines.strip().splitlines())
}


@pytest.mark.parametrize("alias", aliases(), ids=str)
def test_an_alias_means_what_its_word_does(alias):
    game, before, word, after = PLACES[alias.word]
    text = example(game, before + word + after)
    assert text.meaning() is not None
    assert text.meaning(before + alias.written + after) == text.meaning()


def test_an_alias_is_a_fixed_phrase():
    assert [alias for alias in aliases() if not re.fullmatch("[a-z',: ]*[a-z][a-z',: ]*", alias.written)] == []
