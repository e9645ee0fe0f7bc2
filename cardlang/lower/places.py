"""Lowers phrases that name zones: "your hand", "any discard pile", "the bottom of the deck"."""

from collections.abc import Sequence

from attrs import evolve

from cardlang.lexicon.built_in_verbs import BACK
from cardlang.lexicon.vocabulary import Noun
from cardlang.lower import noun_phrases
from cardlang.lower.choosing import everyone_in
from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes
from cardlang.resolve.sorts import sort_of
from cardlang.semantics.forms import Phrase, Value, Word, plain
from cardlang.semantics.mistakes import Mistake, dangling, misfit, senseless
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act
from cardlang_engine.rulebook import EACH_PLAYER, Zone

_EVERY = frozenset(("a", "an", "any", "all", "each", "every", "both", "either"))


def _zones(phrase: Phrase, scope: Scope) -> list[Zone]:
    scope.take(phrase, "the", *_EVERY)
    zones = []
    for *adjectives, word in phrase.nouns:
        if word.meaning.kind != "zone" or any(scope.use(other).name != "own" for other in adjectives):
            raise misfit(phrase, "a place where cards can be", weak=True)
        scope.expect(word, word.meaning.name)
        zones.append(scope.vocabulary.zones[word.meaning.name])
    if not zones:
        raise misfit(phrase, "a place where cards can be", weak=True)
    return zones


def _owner(phrase: Phrase, zone: Zone, scope: Scope, single: bool = False) -> e.Things | None:
    whose = phrase.owner
    if whose and whose.marks == ("their",) and whose.is_word("owner", "controller"):  # "their owners' hands"
        one = whose.words[0]._replace(meaning=whose.words[0].meaning._replace(plural=False))
        phrase = phrase._replace(owner=Phrase((whose.determiners[0]._replace(meaning="its"),), ((one,),)))
    owner = noun_phrases.owner(phrase, scope, "player" if zone.holder in (None, EACH_PLAYER) else "holder", single)
    if zone.holder is None and scope.standard:
        return None
    if owner is not None and zone.holder is None:
        raise Mistake(
            "wrong-kind", f"The {zone.name} is shared, and belongs to nobody", phrase, f'Write "the {zone.name}".'
        )
    if owner is not None and zone.holder == EACH_PLAYER and "its" in phrase.marks and not scope.vocabulary.cards_act:
        raise Mistake("wrong-kind", f"A card has no {zone.name}", phrase, f'Write "its owner\'s {zone.name}".')
    return scope.doer if owner is None and zone.holder and "own" in phrase.marks else owner


def _pointed_to(phrase: Phrase, scope: Scope) -> e.Place | None:
    """ "That deck" or "the deck" is the last that was spoken of. "It" is a pile that has just been shuffled."""
    latest = outcomes.last_pile(scope) if scope.home == "card" and scope.referents else None
    if latest is None or latest.origin is None:
        return None
    if phrase.stands_for == "it":
        fits = latest is scope.referents[-1] and latest.verb == "shuffle"
    elif phrase.marks not in (("that",), ("the",)) or len(phrase.words) != 1 or phrase.owner is not None:
        return None
    else:
        name, said = phrase.words[0].meaning.name, phrase.words[0].key  # a game may call one of its decks just "deck"
        fits = latest.origin.zone.endswith(
            name if name.casefold().startswith(said.removesuffix("s")) else name.split()[-1]
        )
    if fits:
        scope.use_all(phrase)
    return latest.origin if fits else None


def location(preposition: str, phrases: Sequence[Phrase], scope: Scope) -> e.Test:
    """That a card is in one of these places. A bare hand or deck is the actor's; other zones, anyone's."""
    first = phrases[0]
    if len(phrases) == 1 and preposition == "on top of":
        return e.Among(e.Top(1, place_of(first, scope)))
    if len(phrases) == 1 and (pile := _pointed_to(first, scope)):
        return e.all_of(contents(pile))
    if first.pronoun and first.stands_for in ("it", "them") and len(phrases) == 1 and preposition != "on":
        return _among(first.pronoun, scope)
    if preposition.endswith("among"):
        raise senseless(phrases)
    found: list[tuple[str, e.Things | None]] = []
    for phrase in phrases:
        zones = _zones(phrase, scope)
        if not phrase.determiners and phrase.owner is None and zones[0].holder:
            phrase = phrase._replace(determiners=first.determiners, owner=first.owner)  # "your hand or play area"
        for zone in zones:
            if preposition.endswith("top of") and zone.seen_by != "nobody":
                raise senseless(phrase, f'Write "the top card of the {zone.name}".', weak=True)
            owner = _owner(phrase, zone, scope)
            every = _EVERY.intersection(phrase.marks) or (phrase.last and phrase.last.plural)
            if owner is None and zone.holder and zone.seen_by != "everyone" and not every:
                owner = scope.actor or (scope.you if scope.home == "card" and scope.possessor is None else None)
            found.append((zone.name, owner))
    owners = {owner for _, owner in found}
    if len(owners) == 1:
        held = [e.HeldBy(owner) for owner in owners if owner is not None]
        return e.all_of([e.any_of(e.Within(zone) for zone, _ in found), *held])
    return e.any_of(e.all_of([e.Within(zone), *([e.HeldBy(owner)] if owner else [])]) for zone, owner in found)


def _among(pronoun: Word, scope: Scope) -> e.Test:
    match scope.last, scope.use(pronoun):  # "Put your hand into your discard pile, then take a card from it."
        case Act(objects=(_, e.Place() as pile)), "it":
            return e.all_of(contents(pile))
    shown = outcomes.several_cards(scope)
    if shown is None or (pronoun.meaning == "it" and shown.origin is None):
        raise dangling(pronoun)
    return outcomes.still_there(shown, scope)


def place(value: Value | None, scope: Scope) -> e.Place:
    """With no words for it, or only a possessive, it is a deck."""
    phrase = plain(value)
    if value is None or (phrase and not phrase.nouns and not phrase.pronoun):
        return _unsaid_deck(phrase, scope)
    if phrase is None:
        raise misfit(value, "one place where cards can be", weak=True)
    return place_of(phrase, scope)


def _unsaid_deck(whose: Phrase | None, scope: Scope) -> e.Place:
    latest = outcomes.last_pile(scope, hidden=True)
    if latest and latest.origin and (whose is None or whose.marks == ("its",)):
        scope.use_all(whose)
        return latest.origin
    deck = own_deck(scope)
    if whose is None or deck is None or whose.marks == ("its",) or not (whose.determiners or whose.owner):
        raise Mistake("no-place", "This needs a pile to be the top of", whose, 'Say "of your deck".', weak=True)
    return evolve(deck, owner=_owner(whose, scope.vocabulary.zones[deck.zone], scope, single=True))


def place_of(phrase: Phrase, scope: Scope) -> e.Place:
    """One zone. With nothing said of whose it is, it is the actor's."""
    if pile := _pointed_to(phrase, scope):
        return pile
    zone, *others = _zones(phrase, scope)
    theirs = "their" in phrase.marks or (phrase.owner and phrase.owner.marks == ("their",))
    if others or _EVERY.intersection(phrase.marks) or (phrase.last and phrase.last.plural and not theirs):
        raise misfit(phrase, "one particular place")
    owner = _owner(phrase, zone, scope, single=True)
    if owner is None and zone.name == scope.vocabulary.trick:
        raise senseless(phrase, f'Each player has a part of it. Write "all cards in the {zone.name}", or "play it".')
    return own_place(zone, scope) if owner is None else e.Place(zone.name, owner)


def own_place(zone: Zone, scope: Scope) -> e.Place:
    return e.Place(zone.name, scope.doer if zone.holder else None)


def own_deck(scope: Scope) -> e.Place | None:
    """What the game calls the actor's "deck"."""
    readings = sorted(scope.vocabulary.lexicon.readings("deck"), key=lambda reading: reading.origin)
    nouns = (one.meaning for one in readings if isinstance(one.meaning, Noun))
    return next((own_place(scope.vocabulary.zones[noun.name], scope) for noun in nouns if noun.kind == "zone"), None)


def unnamed_deck(scope: Scope) -> e.Place | None:
    """The face-down pile last spoken of or, if there is none, the actor's own."""
    latest = outcomes.last_pile(scope, hidden=True)
    return latest.origin if latest and latest.verb != "draw" else own_deck(scope)


def destination(value: Value | Word, scope: Scope) -> e.Place | e.Ref:
    """A place that a verb takes: a zone, or the place that this verb was itself given."""
    if isinstance(value, Word):
        if value.meaning not in (*BACK, *scope.vocabulary.zones):
            raise misfit(value, "a place where cards can be", weak=True)
        if scope.use(value) not in BACK:
            return own_place(scope.vocabulary.zones[value.meaning], scope)
        found = outcomes.last_pile(scope)
        if found is None or found.origin is None:
            raise dangling(value)
        return evolve(found.origin, bottom=value.meaning == "on the bottom")
    phrase = plain(value)
    given = outcomes.labelled(phrase.last.name, scope) if phrase and phrase.last else None
    if phrase and given and given.kind == "place" and isinstance(given.things, e.Ref):
        scope.take(phrase, "the", "that")
        scope.use(phrase.words[-1])
        return given.things
    return place(value, scope)


def contents(place: e.Place) -> tuple[e.Test, ...]:
    return (e.Within(place.zone), *([e.HeldBy(place.owner)] if place.owner else []))


def location_of(value: Value, scope: Scope) -> e.Test:
    """That a card is in the place that a whole phrase names."""
    phrase = plain(value)
    if phrase is None:
        raise misfit(value, "a place where cards can be")
    return location("in", [phrase], scope)


def supply(value: Value, scope: Scope) -> e.Things:
    """The cards that a phrase names, whether it describes them or gives the place that they are in."""
    if sort_of(value, scope) == "place":
        own = (phrase := plain(value)) and phrase.marks == ("the",) and phrase.owner is None
        return e.Select(e.all_of(contents(place(value, scope))) if own else location_of(value, scope))
    cards = noun_phrases.description(value, scope)
    if cards.players or cards.indefinite:
        raise misfit(value, "a place, or all the cards of some kind")
    return everyone_in(cards, scope)
