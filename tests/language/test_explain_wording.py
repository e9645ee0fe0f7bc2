"""An explanation reads as English, in the game's own terms."""

import pytest

from cardlang.diagnostics import InputError
from tests.benchmarks.explanations import explained
from tests.language.corpus import example

WORDINGS = {
    "great-war": {
        "If you win, draw 1 Bonus card.": (
            "At the start of the Battle Resolution Phase:\n"
            "  If you are the victor, draw the top card of the Bonus deck."
        ),
        "The side with the lowest score draws 1 Bonus card.": (
            "Each player with the lowest score draws the top card of the Bonus deck."
        ),
        "Choose a Tank. Cancel all its attachments.": "Choose 1 Tank card in play.\nCancel all of its attachments.",
    },
    "deck-builder": {
        "+2 VP.": "+2 VP.",
        "Name an Action card.": "Name an Action card.",
        "If all other players have no Treasures in hand, +$1.": (
            "If all other players have no Treasure cards in hand, gain 1 coin."
        ),
        "Trash a card. +1 Card per $2 it costs.": (
            "Trash 1 card from your hand.\nFor each 2 coins it costs, draw the top card of your deck."
        ),
        "Trash a card. Gain a card costing up to $2 more than it.": (
            "Trash 1 card from your hand.\nGain 1 card from the Supply that costs up to 2 more than it."
        ),
        "Each other player discards down to 3 cards in hand.": (
            "Each other player discards down to 3 cards in their hand."
        ),
    },
    "duel": {
        "Destroy all Creatures with the highest Power.": "Destroy all Creature cards in play with the highest Power.",
        "Destroy the Creature with the highest Power.": "Destroy the Creature card in play with the highest Power.",
        "Destroy the Creature with the highest Power. No effect on a tie.": (
            "Destroy the Creature card in play with the highest Power.\nOn a tie, nothing happens."
        ),
        "Choose 2 Creatures. Destroy all other Creatures.": (
            "Choose 2 Creature cards in play.\nDestroy all other Creature cards in play."
        ),
        "Destroy a Creature whose Power is this card's Power.": (
            "Destroy 1 Creature card in play with the same Power as this card."
        ),
        "Flip a coin. If heads, gain 1 life.": "Flip a coin.\nIf it is heads, gain 1 life.",
        "Roll 1d6. 1-3: Gain 1 life.": "Roll 1d6.\nIf the roll is 1 to 3, gain 1 life.",
        "If this is damaged, gain 1 life.": "If this card is damaged, gain 1 life.",
        "Your Creatures have Armor 1.": "Each Creature card you control has Armor 1.",
        "Your Creatures get +1/+1.": "Each Creature card you control gets +1 Power and +1 Health.",
        "Arrival: Your Creatures get +1/+1.": (
            "When this card is played:\n"
            "  Choose all Creature cards you control.\n"
            "  For the rest of the game, they get +1 Power and +1 Health."
        ),
        "Destroy the last Creature summoned.": "Destroy the last Creature card summoned.",
        "Draw up to 2 cards.": "Draw up to 2 cards from your deck.",
        "Pay 1 life: Gain 1 mana. Limit once per turn.": (
            "Pay 1 life.\nIf you do, gain 1 mana.\nUse this only once each Turn."
        ),
        "Prevent the first damage you would take each turn.": (
            "The first time you would be dealt damage each Turn, prevent 1 of it."
        ),
        "Choose an opponent. For each of that player's opponents, gain 1 life.": (
            "Choose an opponent.\nGain 1 life for each opponent of that player."
        ),
        "Your opponent cannot cast Spells on their next turn.": (
            "At the start of your opponent's next Turn:\n"
            "  Until the end of the Turn, your opponent cannot cast a Spell card."
        ),
    },
}


@pytest.mark.parametrize(("game", "text"), [(game, text) for game in WORDINGS for text in WORDINGS[game]])
def test_a_text_is_explained_in_these_words(game, text):
    assert explained(example(game, text)).text == WORDINGS[game][text]


def test_a_copied_part_equals_one_that_is_written_twice():
    together = example("duel", "Each enemy Creature gets -1/-1 while you have a Relic.")
    apart = "Each enemy Creature gets -1 Power while you have a Relic. "
    apart += "Each enemy Creature gets -1 Health while you have a Relic."
    assert together.meaning() == together.meaning(apart) is not None


def test_what_a_card_is_not_cannot_deal_anything():
    with pytest.raises(InputError, match="is not someone who can deal"):
        example("duel", "Non-Spell deals 3 damage to a Creature.").understood()


def test_each_reading_of_a_question_compiles_to_a_meaning_of_its_own():
    asked = example("duel", "Choose an opponent. Each other player draws a card.")
    with pytest.raises(InputError) as refusal:
        asked.understood()
    (question,) = refusal.value.diagnostics
    assert question.readings == (
        "Choose an opponent.\nEach opponent draws the top card of their deck.",
        "Choose an opponent.\nEach opponent of that player draws the top card of their deck.",
    )
    assert len({asked.meaning(reading) for reading in question.readings} - {None}) == 2
