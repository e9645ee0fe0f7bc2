"""Texts that are easy to misread: how far a word reaches, and what a word points back to."""

import pytest

from cardlang.compile.explanation import explanation
from cardlang.diagnostics import InputError
from tests.games.bundled import design_of
from tests.language.corpus import rows
from tests.language.test_sample_lists import HERE, referee_of
from tests.language.test_texts import outcome

# Each with the code and the words of its refusal.
REFUSED = {
    "Each other player trashes a Treasure from their hand. Gain one of the trashed cards.": (
        "stray-words",
        '"one of the trashed cards" makes no sense here',
    ),
    "Each other player discards a card. If anyone discarded a Treasure, +$2.": (
        "stray-words",
        '"anyone" makes no sense here',
    ),
    "Each other player reveals the top card of their deck. Choose one and gain a copy of it.": (
        "no-referent",
        'Nothing earlier in this text says what "one" is',
    ),
    "Discard an Estate for +$4, or gain an Estate.": ("stray-words", '"gain an Estate" makes no sense here'),
    "+$1 per Copper in your hand. Draw that many cards.": (
        "no-referent",
        'Nothing earlier in this text says what "that many" is',
    ),
    "Gain an Action you do not have in play.": ("stray-words", '"you do not have" makes no sense here'),
    "Now and at the start of your next Turn, +2 Cards. Then discard a card.": (
        "unclear",
        "This could be for now, for later or for both",
    ),
    "Discard any number of cards. Gain a card costing up to $1 per card discarded.": (
        "stray-words",
        '"per card discarded" makes no sense here',
    ),
    "Each player may discard a card. If you do, +2 Cards.": (
        "no-referent",
        'Several players did this. Write "if they do".',
    ),
    "Each other player discards a card. If no Curses were discarded, gain a Gold.": (
        "stray-words",
        '"no Curses" makes no sense here',
    ),
    "Each other player reveals their hand. If no Curses were revealed, gain a Gold.": (
        "stray-words",
        '"no Curses" makes no sense here',
    ),
    "Each player rolls 1d6. If you rolled 4 or more, +1 Card.": ("stray-words", '"you" makes no sense here'),
    "Each other player reveals their hand. If any of them revealed a Curse, +$3.": (
        "stray-words",
        '"any of them" makes no sense here',
    ),
    "Play this card when another player gains a card. +2 Cards.": (
        "unclear",
        "This does not say where the card is, or that it is a choice",
    ),
    "Discard a card. Draw a card. If it was a Treasure, +$2.": ("ambiguous", '"it" could be either of two cards'),
    "Each other player discards any number of cards. +$1 per 2 cards discarded.": (
        "unclear",
        "This could count each player's cards apart, or all of them together",
    ),
    "Reveal your hand. If there are any Curses in it, trash them.": (
        "ambiguous",
        '"them" could be all of the cards, or those few',
    ),
}
REFUSED_IN_A_DUEL = {
    "Deal 1 damage to each enemy Creature. Gain life equal to the damage dealt.": (
        "wrong-kind",
        '"the damage dealt" is not a number',
    ),
    "The next Creature you play this Turn costs 2 less and gains Swift.": (
        "stray-words",
        '"gains Swift" makes no sense here',
    ),
    "Whenever this blocks a Creature, it gets +2 Power.": ("ambiguous", '"it" could be either of two cards'),
    "Destroy a Relic or Creature with Flying.": ("stray-words", '"with Flying" makes no sense here'),
    "As an additional cost, sacrifice a Creature.": ("missing-words", "This cost pays for nothing"),
}


def named(game):
    return referee_of(HERE / "duel.cards").design if game == "duel" else design_of(game)


@pytest.mark.parametrize("row", rows("reach.csv"), ids=lambda row: " ".join(row["text"].split())[:70])
def test_a_text_means_this(row):
    assert outcome(row) == row["means"]


@pytest.mark.parametrize("words", [*REFUSED, *REFUSED_IN_A_DUEL])
def test_a_text_that_would_mean_something_else_is_refused(words):
    with pytest.raises(InputError) as refusal:
        explanation(named("deck-builder" if words in REFUSED else "duel"), words)
    assert [(one.code, one.message) for one in refusal.value.diagnostics] == [(REFUSED | REFUSED_IN_A_DUEL)[words]]


def test_a_card_that_goes_to_its_owners_hand_may_be_anyones():
    told = explanation(design_of("great-war"), "Return 1 Tank to its owner's hand.").meaning
    assert "Return 1 face-up Tank card in play" in told
