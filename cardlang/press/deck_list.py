"""Gathers a compiled game's own cards into printable faces, deck by deck."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import evolve

from cardlang.compile.cards import Card
from cardlang.compile.design import Design
from cardlang.diagnostics import InputError, error
from cardlang.explain.noun_phrases import listing
from cardlang.lexicon.declarations import is_variant
from cardlang.press.card_text import paragraphs, plain
from cardlang.press.column_places import LONGEST_STAT, NOT_CELLS, PRIVATE, Places, kinds_of, places_of, with_columns
from cardlang.press.contents import Deck, Face, Pile
from cardlang.press.deck_colours import COLOURS, read_colour
from cardlang.sources.blocks import Block
from cardlang.sources.errata import settings
from cardlang.sources.games import OVERLAY, STANDARD
from cardlang.sources.passages import Passage
from cardlang.sources.spreadsheets.mapping import asked_for
from cardlang.spelling import did_you_mean

_UNSEEN = ("manual", "option", "scenario", "allow", "about", PRIVATE)


def faces_of(design: Design) -> list[Face]:
    """The game's own cards, deck by deck, with all the copies that the game needs.

    A card that is in several decks, each with a colour of its own, has a face for each.
    """
    faces = []
    for face in _faces(design):
        piles = face.piles if len(face.piles) > 1 and _kept_apart(face.piles) else ()
        faces += [_in_pile(face, pile) for pile in piles] or [face]
    return sorted((face for face in faces if face.copies), key=lambda face: face.piles[0].position)


def _kept_apart(piles: Sequence[Pile]) -> bool:
    return len(piles) == 1 or all(pile.accent for pile in piles)


def _in_pile(face: Face, pile: Pile) -> Face:
    dressed = evolve(face, deck=pile.name, accent=pile.accent, position=pile.position, back=evolve(pile, copies=0))
    return evolve(dressed, copies=pile.copies, piles=(pile,))


def chosen(faces: Sequence[Face], cards: Iterable[str], decks: Iterable[str]) -> list[Face]:
    """The named cards with all their copies, and the named decks. With no name, every card."""
    names = _known(cards, [name for face in faces for name in (face.name, face.english.name, face.id)], "card")
    piles = _known(decks, [pile.name for face in faces for pile in face.piles if pile.name], "deck")
    if not names and not piles:
        return list(faces)
    found = []
    for face in faces:
        if not names.isdisjoint(map(str.casefold, (face.name, face.english.name, face.id))):
            found.append(face)
        elif within := tuple(pile for pile in face.piles if pile.name.casefold() in piles):
            found.append(evolve(face, piles=within, copies=sum(pile.copies for pile in within)))
    return found


def _known(wanted: Iterable[str], known: list[str], what: str) -> set[str]:
    spellings = {f"{name} {what}".casefold(): name for name in known} | {name.casefold(): name for name in known}
    spellings = {name.casefold().removesuffix(f" {what}"): name for name in known} | spellings
    listing = f"The decks are: {', '.join(dict.fromkeys(known)) or 'none'}." if what == "deck" else None
    if missing := [name for name in wanted if name.casefold() not in spellings]:
        mistakes = (
            error(f"unknown-{what}", f'There is no {what} "{name}" to print', None, did_you_mean(name, known, listing))
            for name in missing
        )
        raise InputError(*(mistake.diagnostics[0] for mistake in mistakes))
    return {spellings[name.casefold()].casefold() for name in wanted}


def decks_of(design: Design) -> list[Deck]:
    """Each deck that has any of the game's own cards, and last any cards that are in none.

    Another version of a deck lists only what differs from the first.
    """
    own = {face.id: face for face in _faces(design)}
    decks, dealt = [], set()
    places = _numbered(deck.block.name for deck in design.decks)
    versions = {(deck.block.name, deck.block.text("Option")) for deck in design.decks}
    firsts: dict[str, list[Face]] = {}
    for deck in sorted(design.decks, key=lambda deck: (places[deck.block.name], is_variant(deck.block))):
        position = places[deck.block.name]
        groups: dict[str, list[Face]] = {}
        for card, copies in deck.cards:
            if face := own.get(card.face.id):
                face = evolve(face, copies=copies, position=position, accent=_accent(deck.block.get("Colour")))
                groups.setdefault(card.block.text("Option"), []).append(face)
                dealt.add(face.id)
        source = deck.block.text("Source") if design.sources.owns(deck.block) else ""
        if groups and (first := firsts.get(deck.block.name)):
            decks.append(_version(deck.block, [face for faces in groups.values() for face in faces], first, source))
            continue
        firsts[deck.block.name] = groups.get("", [])
        for option, faces in groups.items():
            if option in ("", deck.block.text("Option")) or (deck.block.name, option) not in versions:
                name = f"{deck.block.name}, with the option {option}" if option else deck.block.name
                decks.append(Deck(name, sum(face.copies for face in faces), tuple(faces), source * (not option)))
    rest: dict[str, list[Face]] = {}
    for face in own.values():
        if face.id not in dealt:
            rest.setdefault(face.deck or ("Other cards" if decks else "Cards"), []).append(face)
    return decks + [Deck(name, sum(face.copies for face in faces), tuple(faces)) for name, faces in rest.items()]


def _version(block: Block, faces: Sequence[Face], first: Sequence[Face], source: str) -> Deck:
    when = {"Option": "with the option {}", "Scenario": "in the scenario {}", "Players": "for {} players"}
    name = ", ".join([block.name, *(words.format(block.text(key)) for key, words in when.items() if block.get(key))])
    before, now = ({face.id: face.copies for face in some} for some in (first, faces))
    new = tuple(face for face in faces if face.id not in before)
    changes = ["the cards below"] * bool(new)
    changes += [f"{face.copies} × {face.name}" for face in faces if before.get(face.id, face.copies) != face.copies]
    changes += [f"no {face.name}" for face in first if face.id not in now]
    note = "As the first version" + f", but with {listing(changes, 'and')}" * bool(changes) + "."
    return Deck(name, sum(now.values()), new, source, note)


def folder_of(layer: str, design: Design) -> Path:
    """Where a block's pictures are: with its own game, or beside the list that it is in."""
    if layer.startswith(OVERLAY) and Path(overlay := layer.removeprefix(OVERLAY)).is_file():
        return Path(overlay).parent
    return Path(layer) if layer in design.sources.inherited - {STANDARD} else design.sources.folder


def _accent(colour: Passage | None) -> str | None:
    return read_colour(colour) if colour else None


def _faces(design: Design) -> list[Face]:
    cards, piles = design.own_cards(), _piles(design)
    decks = {pile.name for held in piles.values() for pile in held}
    mixed = {pile.name for held in piles.values() if not _kept_apart(held) for pile in held}
    back_boxes = (box for box in design.sources.of_kind("Box") if box.text("Side").casefold().startswith("back"))
    on_backs = {name for box in back_boxes for name in asked_for(box)}
    kinds = kinds_of(design.cards, on_backs)
    places = _numbered(kinds.values())
    folders = {layer: folder_of(layer, design) for layer in {card.block.layer for card, _ in cards}}
    columns = places_of([card for card, _ in cards], on_backs)
    corrected = {id(correction.after) for correction in design.sources.corrections}
    revised = {one.before.id for one in design.sources.corrections if one.before.kind == "Card" and _shows(one.erratum)}
    faces = []
    for card, copies in cards:
        face, held = _face(card, design, columns), piles[card.face.id]
        first, alone = held[0], len(held) == 1
        # Where decks do not tell cards apart, types do.
        by_type = face.id in kinds and (len(decks) == 1 or not alone or not first.name)
        named = next((COLOURS[kind.casefold()] for kind in face.types if kind.casefold() in COLOURS), None)
        face = evolve(
            face,
            copies=copies,
            deck=first.name if alone else "",
            accent=face.accent or named or (first.accent if alone else None),
            position=len(decks) - 1 + places[kinds[face.id]] if by_type else first.position,
            has_erratum=(card.waits or id(card.block) in corrected) and card.face.id in revised,
            folder=folders[card.block.layer],
            piles=tuple(held),
            back=Pile() if first.name in mixed else evolve(first, copies=0),
        )
        faces.append(face)
    return faces


def _shows(erratum: Block) -> bool:
    """One that only sets a card aside, or marks it Manual, leaves nothing for a player to notice on it."""
    return bool(erratum.get("Name")) or any(field.key.casefold() not in _UNSEEN for field in settings(erratum))


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}


def _piles(design: Design) -> dict[str, list[Pile]]:
    """The decks that each card is in: those that the rules deal it to, or else the one in its own column.

    A base game's cards count too, so that an expansion's cards match the decks that they join.
    """
    piles: dict[str, dict[str, Pile]] = {}
    places = _numbered([*(deck.block.name for deck in design.decks), *(c.block.text("Deck") for c in design.cards)])
    whole = evolve(design, sources=evolve(design.sources, inherited=set()))
    # The versions of a deck for different options share their cards, and the first one's colour.
    colours = {deck.block.name: _accent(deck.block.get("Colour")) for deck in reversed(design.decks)}
    for deck in design.decks:
        name, held = deck.block.name, {card.face.id for card, _ in deck.cards}
        for card, copies in evolve(whole, decks=[deck]).own_cards():
            if card.face.id in held:
                pile = piles.setdefault(card.face.id, {}).get(name, Pile(name, 0, places[name], colours[name]))
                piles[card.face.id][name] = evolve(pile, copies=max(pile.copies, copies))
    for card in design.cards:
        name = card.block.text("Deck")
        piles.setdefault(card.face.id, {name: Pile(name, card.copies, places[name])})
    return {card: list(held.values()) for card, held in piles.items()}


def _face(card: Card, design: Design, columns: Places) -> Face:
    block, vocabulary = card.block, design.vocabulary
    face = Face(
        card.name,
        types=tuple(block.items("Types")),
        text=paragraphs(block.get("Text"), None if card.face.manual else vocabulary),
        flavour=plain(paragraphs(block.get("Flavour"))),
        location=block.title.locate(),
        id=card.face.id,
        nameless=block.title.stand_in,
        cells=tuple((f.key, f.value) for f in block.fields if f.value.text and f.key.casefold() not in NOT_CELLS),
    )
    if vocabulary is None:
        numbered = len(face.id) <= LONGEST_STAT and not face.id.startswith(face.name)
        return with_columns(evolve(face, number=face.id if numbered else ""), card, columns)
    kinds = [kind for name, kind in vocabulary.types.items() if name in card.face.types]
    return evolve(
        face,
        stats=tuple((name, block.text(name)) for name in vocabulary.stats if block.get(name)),
        corner="".join(kind.text("Mark") for kind in kinds),
        ringed=tuple(stat for kind in kinds for stat in kind.items("Rings")),
        source=block.text("Source"),
    )
