"""Checks on a design that compiles, for slips that would otherwise reach the table."""

from collections.abc import Iterator

from cardlang.compiler.design import Design
from cardlang.diagnostics import Diagnostic, has_errors
from cardlang.review.odds import question_mistakes


def design_checks(design: Design) -> list[Diagnostic]:
    if design.vocabulary is None or has_errors(design.diagnostics):
        return []
    return [*_cards_in_no_deck(design), *_deck_sizes(design), *question_mistakes(design)]


def _cards_in_no_deck(design: Design) -> Iterator[Diagnostic]:
    dealt = {card.face.id for deck in design.decks for card, _ in deck.cards}
    for card, _ in design.own_cards():
        if card.face.id not in dealt:
            hint = "It starts out of the game. Give it a type that a deck holds, or list it in one."
            at = card.block.title.locate()
            yield Diagnostic("warning", "in-no-deck", f'"{card.name}" is in no deck', at, hint, card.name)


def _deck_sizes(design: Design) -> Iterator[Diagnostic]:
    """A stated size is that of the deck in its own game, before an expansion or an overlay adds to it."""
    for deck in design.decks:
        if deck.size is not None and all(card.block.layer == deck.block.layer for card, _ in deck.cards):
            held = design.contents(deck).total()
            if held != deck.size:
                message = f"The {deck.block.name} holds {held} cards, and not {deck.size}"
                yield Diagnostic("warning", "deck-size", message, deck.block.need("Size").locate())
