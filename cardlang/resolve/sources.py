"""Where the object of a verb comes from when the text does not say, and whose zone it goes to."""

from collections.abc import Sequence

from cardlang.lexicon.grid_words import STEPS, grids_of
from cardlang.lexicon.vocabulary import Signature
from cardlang.resolve import defaults, outcomes
from cardlang.resolve.context import FOR_A_PLAYER, USUALLY, Context
from cardlang.resolve.descriptions import Description
from cardlang.semantics.forms import Argument, Clause, Phrase, Word, plain
from cardlang.semantics.mistakes import Mistake
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import EACH_PLAYER, IN_PLAY, OUT_OF_GAME


def usual(signature: Signature, index: int | None, scope: Context, key: str = USUALLY) -> Description | None:
    """What the verb's `Usually` says of one of its objects, as whoever acts would read it."""
    if index is None or (found := scope.usually(signature.name, signature.entities.index(index), key)) is None:
        return None
    tests, known = scope.borrow((found.tests, found.known), {e.YOU: scope.doer})
    return found._replace(tests=tests, known=known)


def declared(clause: Clause, signature: Signature, found: Sequence[Description], scope: Context) -> Description | None:
    """`For a player` where a player is told to do it and the text does not say whose cards. Otherwise `Usually`."""
    own = usual(signature, signature.main, scope, FOR_A_PLAYER) if scope.home == "card" and found else None
    usuals = (scope.usually(verb) for verb in scope.alongside if verb != signature.name)
    of_the_table = any(one and defaults.zones_in(one.tests) == {IN_PLAY} for one in usuals)
    if own and not of_the_table and all(_is_told(clause, cards, scope) for cards in found):
        return own
    ordinary = usual(signature, signature.main, scope)
    return defaults.in_hand(scope) if not ordinary and scope.home == "card" and signature.name == "reveal" else ordinary


def _is_told(clause: Clause, cards: Description, scope: Context) -> bool:
    """As against text of what the card does, "Destroys a Beast", and text that says whose cards they are."""
    said = defaults.aspects(*cards.tests)
    if cards.players or "whose" in said or cards.extreme:
        return False
    if said - {"what"} or (cards.extent == "all" and cards.tests):
        return scope.actor not in (None, scope.you)
    return (
        scope.actor not in (None, scope.you) or clause.subject is not None or "base" in clause.verbs[0].meaning.tenses
    )


def of_those_on_show(
    cards: Description, signature: Signature, found: Description | None, form: object, scope: Context
) -> Description:
    """After "reveal the top 4 cards of your deck", "all Spells" are among those, for a verb that handles such cards."""
    shown = outcomes.on_show(scope) if scope.referents else None
    if shown is None or shown.origin is None or cards.players:
        return cards
    off_a_pile, seen_by = (
        found is not None and isinstance(found.known, e.Top),
        scope.vocabulary.zones[shown.origin.zone].seen_by,
    )
    in_hand = off_a_pile or (found is not None and defaults.zones_in(found.tests) == {"hand"})
    if (signature.block and not in_hand) or (off_a_pile and seen_by == "owner"):
        return cards
    if cards.indefinite and not cards.tests and found is not None:
        to_sort = seen_by == "nobody" and outcomes.looker(scope) == scope.actor  # "Look at the top 3. Discard a card."
        if len(shown.tests) > 1 or off_a_pile:
            return cards
        if not (to_sort or cards.aimed):
            theirs = seen_by == "owner" and shown.origin.owner != scope.doer and outcomes.looker(scope) == scope.actor
            if not theirs or scope.choose(form, "{} could be from that hand, or from your own", None, None):
                return cards
    elif not (defaults.says_only_what(cards) or (cards.indefinite and not cards.tests)):
        return cards
    return cards.narrowed(*shown.tests)


def by_destination(
    cards: Description, found: Description | None, verb: str, further: Sequence[Argument], form: object, scope: Context
) -> Description | None:
    """A verb's `Usually`, as the place that it sends the cards to alters it."""
    if len(further) != 1 or cards.players or cards.known is not None:
        return found
    value, said = further[0].value, defaults.aspects(*cards.tests)
    place = plain(value)
    zone = scope.vocabulary.zones.get(place.last.name) if place and place.last else None
    if grids_of(scope.vocabulary) and _is_a_step(value) and verb == "move":
        return Description(tests=(e.any_of(e.Within(one.name) for one in grids_of(scope.vocabulary)),))
    if (
        verb == "move"
        and not said & {"where", "whose"}
        and (made := _made(cards, zone.name if zone else None, form, scope))
    ):
        return made
    if scope.home != "card":
        return found
    if place and place.owner and place.owner.is_word("owner"):  # what goes "to its owner's hand" may be anyone's
        return defaults.without_whose(found) if found and defaults.zones_in(found.tests) == {IN_PLAY} else found
    to_a_pile = zone.seen_by == "nobody" if zone else isinstance(value, Word) and str(value.meaning).startswith("back")
    if to_a_pile and cards.indefinite and said <= ({"what"} if verb == "move" else set()):
        return defaults.in_hand(scope)  # "put a card onto your deck"
    return found


def _is_a_step(place: object) -> bool:
    """ "Forward" and "to an adjacent space" are for cards that are in a grid already."""
    if isinstance(place, Word):
        return place.meaning in STEPS
    return isinstance(place, Phrase) and any(word.meaning[:2] == ("word", "adjacent") for word in place.words)


def _made(cards: Description, zone: str | None, form: object, scope: Context) -> Description | None:
    """ "Put" has no `Usually`. A copy is a spare, and so is a card that is named and put into play or into a hand."""
    vocabulary = scope.vocabulary
    spare = {name for name, block in vocabulary.types.items() if block.get("Spares")}
    named = [vocabulary.card_types.get(test.name, frozenset()) for test in cards.tests if isinstance(test, e.Named)]
    token = named and named[0] & spare and zone in (IN_PLAY, "hand") and scope.home == "card"
    if cards.indefinite and (token or ("copy" in cards.nouns and spare)):
        return Description(tests=(e.Within(OUT_OF_GAME),))
    if cards.extent == "all" and (not cards.tests or (scope.home == "phase" and defaults.says_only_what(cards))):
        said = scope.quote(form).strip('"')
        if scope.choose(form, "{} could be those in play, or those anywhere", f"{said} in play", f"{said} anywhere"):
            return Description(tests=(anywhere(scope),))
    elif scope.home == "card" and (zone == IN_PLAY or ("copy" in cards.nouns and zone == "hand")):
        raise Mistake("missing-words", "From where? {} does not say", form, 'Add "from your hand", or another place.')
    return None


def anywhere(scope: Context) -> e.Test:
    return e.any_of(map(e.Within, scope.vocabulary.zones))


def own_side(
    place: e.Value, cards: e.Value | None, each: e.Ref | None, said: Argument | None, verb: str, scope: Context
) -> e.Value:
    """A card that goes "back into play" does not change sides, and one that goes "to hand" goes to its owner's."""
    phrase = plain(said.value) if said and each and scope.home == "card" else None
    if not (phrase and each and isinstance(place, e.Place)) or phrase.owner or set(phrase.marks) - {"back", "the"}:
        return place
    zone = scope.vocabulary.zones[place.zone]
    if zone.holder != EACH_PLAYER or cards == e.THIS:
        return place
    among = cards.among if isinstance(cards, e.Pick) else cards
    among = among.among if isinstance(among, e.Extreme) else among
    tests = e.conjuncts(among.test) if isinstance(among, e.Select) else ()
    if zone.table:
        goes_home = "back" in phrase.marks and isinstance(cards, e.Ref)
    else:
        anyones = e.Within(IN_PLAY) in tests and e.HeldBy(scope.doer) not in tests
        goes_home = anyones or (verb == "return" and isinstance(cards, e.Ref | e.Related | e.Involved))
    return e.Place(zone.name, e.Related("owner", each)) if goes_home else place
