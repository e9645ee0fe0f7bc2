"""The lines that each kind of new block starts with, and an example of each in words that every game has."""

from collections.abc import Sequence

from cardlang.compile.design import Design

_EXAMPLES = {
    "Card": {"Name": "Lucky Find", "Types": "", "Copies": "1", "Text": "Draw 2 cards.", "Flavour": "What a find!"},
    "Erratum": {"Name": "Rule Hand limit", "Text": "Discard down to 6 cards.", "Reason": "Turns took too long."},
    "Ruling": {
        "Name": "A card that is played stays in play",
        "Source": "The rulebook, page 3",
        "Given": "It is the Turn. {player} has {card} in hand.",
        "When": "{player} plays {card}.",
        "Then": "{card} is in play.",
    },
    "Rule": {"Name": "Hand limit", "Text": "At the end of each Turn, discard down to 7 cards."},
    "Verb": {"Name": "bury a card", "Usually": "a card in play", "Does": "Move the card out of the game."},
    "Phase": {"Name": "Morning Phase", "Does": "Draw a card."},
    "Term": {"Name": "a player's hand size", "Means": "the number of cards in their hand"},
    "Keyword": {"Name": "Lucky", "Means": "When this card is played, draw a card.", "Reminder": "It draws a card."},
    "Question": {"Name": "Two dice", "Given": "", "Do": "", "Ask": "2d6"},
    "Deck": {"Name": "Main deck", "Holds": "all cards"},
    "Layout": {"Name": "Rare cards", "For": "{card}", "Style": "spine", "Colour": "green", "Pattern": "waves"},
    "Type": {"Name": "Trap"},
    "Stat": {"Name": "Weight"},
    "State": {"Name": "frozen"},
    "Counter": {"Name": "gems", "Of": "each player"},
    "Zone": {"Name": "vault", "Belongs to": "each player"},
    "Option": {"Name": "short game", "About": "What it changes, for the players"},
}


def examples_for(kind: str, design: Design) -> dict[str, str]:
    """By key, with the block's own name under "Name". A card also starts with the lines that most others have."""
    vocabulary, cards = design.vocabulary, design.cards
    words = {"player": vocabulary.players[0] if vocabulary else "", "card": cards[0].name if cards else "a card"}
    examples = {key: example.format(**words) for key, example in _EXAMPLES.get(kind, {}).items()}
    if kind != "Card":
        return examples
    usual = {field.key: field.value.flat for card in cards[:200] for field in card.block.fields if field.value.text}
    stats: Sequence[str] = list(vocabulary.stats) if vocabulary else [key for key in usual if len(usual[key]) < 9]
    short = {key: usual.get(key, examples.get(key, "")) for key in ("Types", "Copies", *stats[:6]) if key != "Id"}
    return {"Name": examples["Name"]} | short | {key: examples[key] for key in ("Text", "Flavour")}
