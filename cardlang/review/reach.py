"""Works out, from printed faces alone, which cards a card's text could ever be used on."""

from collections.abc import Iterator
from functools import cache

from attrs import evolve

from cardlang.compile.cards import Card
from cardlang.compile.design import Design
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import CountsAs, Restriction
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import Face


def attaching_verbs(design: Design) -> list[str]:
    return [verb.name for verb in design.verbs if any(act.verb == "attach" for act in find(verb.body, Act))]


def reach(verb: str, design: Design) -> Iterator[tuple[Card, e.Test, list[Card], bool]]:
    """For each use of the verb in the game's own cards: what it asks of a printed card, the cards that fit, and
    whether all that it could meet do. A card that works only on its player's own never meets another side's.
    """
    faces = [(card, _as_for(verb, card.face, design)) for card in design.cards]
    sides, rules = _sides(design), [*design.verbs, *(one for _, one in (*design.rules, *design.phases))]
    uses = [act for one in rules for act in find(one, Act) if act.verb == verb]
    offered_own = bool(uses) and all(map(_takes_own, uses))

    @cache
    def fitting(test: e.Test, side: frozenset[str] | None) -> tuple[list[Card], bool]:
        met = [(card, face) for card, face in faces if side is None or side & sides.get(face.id, side)]
        found = [card for card, face in met if face.fits(test)]
        return found, len(found) == len(met)

    for card, _ in design.own_cards():
        for test, own in _asked(card, verb, offered_own):
            printed = e.all_of(part for part in e.conjuncts(test) if card.face.fits(part) is not None)
            yield card, printed, *fitting(printed, sides.get(card.face.id) if own else None)


def _asked(card: Card, verb: str, offered_own: bool) -> Iterator[tuple[e.Test, bool]]:
    """A permission leaves it to the rules whose cards are offered. An instruction says so itself."""
    for ability in card.face.meaning.abilities:
        if isinstance(ability, Restriction) and ability.force == "can" and verb in ability.event.verbs:
            roles = (role for role in ability.event.objects if role.test != e.Among(e.THIS))
            yield from ((role.test or e.ALWAYS, offered_own) for role in roles)
    for act in find(card.face.meaning, Act):
        if act.verb == verb:
            yield from ((select.test, _is_own(select)) for select in find(act.objects[:1], e.Select)[:1])


def _is_own(select: e.Select) -> bool:
    return e.HeldBy(e.YOU) in e.conjuncts(select.test)


def _takes_own(act: Act) -> bool:
    return all(isinstance(one, e.Pick) and any(map(_is_own, find(one, e.Select)[:1])) for one in act.objects)


def _sides(design: Design) -> dict[str, frozenset[str]]:
    """The players who start with each card, for the cards that are only in named players' decks."""
    players, sides, shared = set(design.words().players), dict[str, frozenset[str]](), set[str]()
    for deck in design.decks:
        owners = frozenset(one.name for one in find(deck.place.owner, e.Named)) & players
        for card, _ in deck.cards:
            sides[card.face.id] = sides.get(card.face.id, owners) | owners
            shared.update(() if owners else [card.face.id])
    return {name: owners for name, owners in sides.items() if name not in shared}


def _as_for(verb: str, face: Face, design: Design) -> Face:
    """The face with any types that the rules lend it for this verb."""
    lent = {
        ability.type
        for _, rule in design.rules
        for ability in rule.meaning.abilities
        if isinstance(ability, CountsAs)
        and ability.verb in (None, verb)
        and face.fits(ability.subject.test or e.ALWAYS)
    }
    return evolve(face, types=face.types | lent) if lent else face
