"""Cards that are in no deck, and decks that are not the size that they say."""

from collections.abc import Iterator

from cardlang.review.catalogue import Catalogue
from cardlang.review.checks.findings import Finding
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import OUT_OF_GAME


def check(catalogue: Catalogue) -> Iterator[Finding]:
    design = catalogue.survey.design
    dealt = {card.face.id for deck in design.decks for card, _ in deck.cards}
    idle = [card for card in design.cards if card.face.id not in dealt and card.copies]
    tokens = _tokens(catalogue) if idle else set()
    for card in idle:
        if card.face.id not in tokens and design.sources.owns(card.block):
            reason = "It starts out of the game. Give it a type that a deck holds, or list it in one."
            yield Finding("in-no-deck", f'"{card.name}" is in no deck', reason, card.block)
    unknown = {(one.location.file, one.location.line) for one in design.diagnostics if one.code == "unknown-card"}
    for deck in design.decks:
        holds = deck.block.need("Holds")
        whole = unknown.isdisjoint((holds.file, line.number) for line in holds.lines)
        # A stated size is that of the deck in its own game, before an expansion or an overlay adds to it.
        if deck.size is not None and whole and all(card.block.layer == deck.block.layer for card, _ in deck.cards):
            if (held := design.contents(deck).total()) != deck.size:
                message = f"The {deck.block.name} holds {held} cards, and not {deck.size}"
                yield Finding("deck-size", message, "Mend the size, or the cards that it holds.", deck.block, "Size")


def _tokens(catalogue: Catalogue) -> set[str]:
    """The cards that are meant to wait out of the game: their type has spares, or some text fetches them from there."""
    tests: set[e.Test] = {e.OfType(name) for name, block in catalogue.vocabulary.types.items() if block.get("Spares")}
    for _, act in catalogue.survey.every(Act):
        for group in find(act.objects, e.Select):
            if any(isinstance(part, e.Within) and part.zone == OUT_OF_GAME for part in e.conjuncts(group.test)):
                tests.add(group.test)
    return {face.id for test in tests for face in catalogue.fitting(test)}
