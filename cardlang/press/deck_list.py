"""Gathers a compiled game's own cards into printable faces, deck by deck."""

from attrs import evolve

from cardlang.compiler.cards import Card
from cardlang.compiler.design import Design
from cardlang.compiler.schema import EVERYWHERE, KEYS
from cardlang.press.card_text import paragraphs, unwrapped
from cardlang.press.contents import Deck, Face

_NOT_STATS = {key.casefold() for key in (*KEYS["Card"], *EVERYWHERE, "Art", "Back", "Deck", "Notes")}
_NOT_COLUMNS = ("id", "types", "copies", "notes")


def faces_of(design: Design) -> list[Face]:
    """Each of the game's own cards once, deck by deck, with all the copies that the game needs."""
    copies = {card.face.id: copies for card, copies in design.own_cards()}
    first: dict[str, Face] = {}
    for deck in decks_of(design):
        for face in deck.faces:
            first.setdefault(face.id, evolve(face, copies=copies[face.id]))
    return [face for face in first.values() if face.copies]


def decks_of(design: Design) -> list[Deck]:
    """Each deck that has any of the game's own cards, and last any cards that are in none."""
    own = {card.face.id: copies for card, copies in design.own_cards()}
    decks, dealt = [], set()
    for position, deck in enumerate(design.decks):
        groups: dict[str, list[Face]] = {}
        for card, copies in deck.cards:
            if card.face.id in own:
                face = evolve(face_of(card, copies, design), deck=deck.block.name, deck_position=position)
                groups.setdefault(card.block.text("Option"), []).append(
                    evolve(face, accent=deck.block.text("Colour") or None)
                )
                dealt.add(card.face.id)
        for option, faces in groups.items():
            name = f"{deck.block.name}, with the option {option}" if option else deck.block.name
            source = deck.block.text("Source") if design.sources.owns(deck.block) and not option else ""
            decks.append(Deck(name, sum(face.copies for face in faces), tuple(faces), source))
    rest = [face_of(card, copies, design) for card, copies in design.own_cards() if card.face.id not in dealt]
    if rest:
        faces = [evolve(face, deck_position=len(design.decks)) for face in rest]
        decks.append(Deck("Other cards" if decks else "Cards", sum(face.copies for face in rest), tuple(faces)))
    return decks


def face_of(card: Card, copies: int, design: Design) -> Face:
    block, vocabulary = card.block, design.vocabulary
    fields = [field for field in block.fields if field.key.casefold() not in _NOT_STATS and field.value.text]
    stats = [(field.key, field.value.flat) for field in fields]
    kinds = []
    if vocabulary is not None:
        stats = [(name, block.text(name)) for name in vocabulary.stats if block.get(name)]
        kinds = [kind for name, kind in vocabulary.types.items() if name in card.face.types]
    return Face(
        card.name,
        copies,
        tuple(block.items("Types")),
        tuple(stats),
        paragraphs(block.get("Text"), None if card.face.manual else vocabulary),
        block.text("Flavour"),
        corner="".join(kind.text("Mark") for kind in kinds),
        ringed=tuple(stat for kind in kinds for stat in kind.items("Rings")),
        source=block.text("Source"),
        has_erratum=any(correction.after is block for correction in design.sources.corrections),
        location=block.title.locate(),
        id=card.face.id,
        columns=tuple(
            (field.key, unwrapped(field.value))
            for field in block.fields
            if field.value.text and field.key.casefold() not in _NOT_COLUMNS
        ),
    )
