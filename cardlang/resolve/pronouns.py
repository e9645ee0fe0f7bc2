"""What "it", "them", "they" and their possessives mean. The manual prints these rules, under "How text is read"."""

from cardlang.resolve import outcomes
from cardlang.resolve.context import Context
from cardlang.resolve.descriptions import Description
from cardlang.resolve.referents import Referent
from cardlang.resolve.verb_zones import gets_rid, open_pile_of
from cardlang.semantics.forms import Word
from cardlang.semantics.mistakes import dangling, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import NAME

_THIS = Referent(e.THIS, "card", nouns=frozenset(["card"]))
HOST = e.Related("host", e.THIS)
_ORDINALS = ("", "first", "second", "third")


def described(referent: Referent) -> Description:
    if referent.verb == NAME:  # a named card is any card of that name
        return Description(tests=(e.Namesake(referent.things),), nouns=referent.nouns, proper=True)
    players, known = referent.kind == "player", referent.things
    return Description(players, known=known, plural=referent.plural, nouns=referent.nouns, origin=referent.origin)


def are_players(things: e.Things, scope: Context) -> bool:
    match things:
        case e.Select(players=players):
            return players
        case e.Related(relation):
            beside = relation in ("left", "right", "neighbour", "opposite")
            return are_players(things.of, scope) if beside else relation not in ("host", "attachment")
        case e.Involved(role):
            return scope.vocabulary.roles[role]
        case e.Extreme(among) | e.Pick(among):
            return are_players(among, scope)
    referent = scope.latest(lambda one: one.things == things and one.is_a_thing)
    return referent.kind == "player" if referent else things == scope.you


def pronoun(word: Word, scope: Context) -> Description:
    said = scope.use(word)
    if said in ("itself", "themselves") and (doer := scope.source or scope.actor):
        doer = e.THIS if said == "itself" and doer == e.YOU and scope.home == "card" else doer
        return Description(are_players(doer, scope), known=doer)
    if said == "you" and word.tokens and scope.borrowed_you and scope.as_subject and scope.home == "card":
        hint = 'Put the options on one line, with ";" between them.'
        raise unclear("{} could be whoever chooses, or this card's player", word, hint)
    if said in ("you", "yourself") and scope.home != "ruling":
        return Description(True, known=scope.you, nouns=frozenset(["player"]))
    if said == "yours":
        kinds = {name for _, name in scope.names} | {noun for one in scope.referents[-2:] for noun in one.nouns}
        if (
            scope.home == "card"
            and not scope.asks_about_a_card
            and kinds & {*scope.vocabulary.types, *scope.vocabulary.states} - {"card"}
        ):
            raise unclear("{} could be any card of yours, or one of the kind just named", word, "Say which cards.")
        return Description(tests=(e.HeldBy(scope.you),), extent="bare", plural=True)
    found = _FINDERS[said](word, scope) if said in _FINDERS else None
    if found is None:
        raise dangling(word)
    return described(found)


def _player(scope: Context) -> Referent | None:
    return scope.latest(lambda one: one.pronoun and one.kind == "player")


def _in_passing(scope: Context) -> Referent | None:
    """Whoever was named only as an owner, as in "your opponent's deck"."""
    return scope.latest(lambda one: one.minor and one.kind == "player")


def _cards(scope: Context) -> Referent | None:
    return scope.latest(lambda one: one.pronoun and one.kind == "card" and one.plural)


def _it(word: Word, scope: Context) -> Referent | None:
    """As an object, it is never its own clause's subject: that would be "itself"."""
    subjects = (scope.source, scope.actor if scope.actor != scope.you else None)
    cards = [one for one in scope.referents if one.is_one_card and one.things not in subjects]
    return _one_of([one for one in cards if not any(one is gone for gone in scope.spent)] or cards, word, scope)


def _one_of(cards: list[Referent], word: Word, scope: Context, ending: str = "") -> Referent | None:
    cards = [one for one in cards if not one.minor] or cards
    if not cards:
        return this_card(scope) if scope.in_opener and scope.home == "card" else None
    latest = cards[-1]
    pair = [one for one in cards if one.event and one.event == latest.event and one.things != latest.things][-1:]
    if not pair or latest.doer == pair[0].doer:
        rival = _rival(latest, cards, scope, bool(ending)) if scope.home == "card" else None
        ways = [("this card" + ending if one and one.is_this else None) for one in (latest, rival)]
        return rival if rival and scope.choose(word, "{} could be either of two cards", *ways) else latest
    pair = sorted((latest, pair[0]), key=lambda one: one.order)
    this = next((one for one in pair if one.is_this), None)
    if this and not scope.as_subject and not (this.underwent and open_pile_of(this.underwent, scope)):
        return next(one for one in pair if one is not this)
    said = [
        ("this card" if one.is_this else "that card" if this else f"the {_ORDINALS[one.order]} card") for one in pair
    ]
    return pair[scope.choose(word, "{} could be either of two cards", *(one + ending for one in said))]


def _rival(latest: Referent, cards: list[Referent], scope: Context, owns: bool) -> Referent | None:
    """An earlier card that a reader could take the pronoun for just as well."""
    asks = owns or scope.as_subject or scope.asks_about_a_card  # and does not only say what is done to it
    others = [one for one in reversed(cards) if one.things != latest.things and not one.is_this]
    if latest.is_this:
        return next(
            (
                one
                for one in others
                if (asks and (one.event or one.verb == "choose")) or one.verb in ("look at", "reveal")
            ),
            None,
        )
    if latest.event or not latest.verb:  # it has just been named, or has been "it" already
        return None
    if scope.in_a_trigger_opening and (this := next((one for one in cards if one.is_this and one.event), None)):
        return this  # "When you gain this, gain a Gem. When you lose it, ..."
    if asks and (subject := next((one for one in cards if one.things == latest.by != scope.you), None)):
        return subject
    if latest.verb in ("look at", "reveal"):  # cards are shown in order to be spoken of, and chosen in order to be used
        return next((one for one in others if one.verb == "choose" and not asks), None)
    if not asks or latest.verb == "choose" or gets_rid(latest.verb, scope):
        return None
    return next((one for one in others if owns or not gets_rid(one.verb or one.underwent, scope)), None)


def this_card(scope: Context) -> Referent:
    scope.mention(_THIS)
    return _THIS


def _unsaid(word: Word, scope: Context) -> Referent | None:
    """In "while exhausted", it is the card in hand, or else this one."""
    in_hand = not scope.in_opener or any(one.event or (one.verb and one.things != HOST) for one in scope.referents[-1:])
    return (in_hand and _it(word, scope)) or (this_card(scope) if scope.home == "card" else None)


def _them(word: Word, scope: Context) -> Referent | None:
    found = scope.latest(lambda one: one.pronoun and (one.kind == "player" or one.plural) and one.things != scope.actor)
    cards, player = _cards(scope), _player(scope)
    if found is None or cards is None:
        return found
    if cards.minor and (whole := outcomes.last_handled(scope, plural=True)):
        return (cards, whole)[scope.choose(word, "{} could be all of the cards, or those few", None, None)]
    if cards.verb is None and player and player.things != scope.actor:
        return (cards, player)[scope.choose(word, "{} could be the cards or the player", "those cards", "that player")]
    return found


def _they(word: Word, scope: Context) -> Referent | None:
    """After "when a player ..., their opponent ...", it could be either."""
    latest = _player(scope)
    if latest and scope.home == "card" and isinstance(latest.things, e.Related):
        rival = scope.latest(
            lambda one: one.pronoun and one.kind == "player" and one.things == getattr(latest.things, "of", None)
        )
        if rival and rival.things != scope.you and scope.choose(word, "{} could be either of two players", None, None):
            return rival
    return latest or _cards(scope)


def _those(word: Word, scope: Context) -> Referent | None:
    """It stands in for the noun that "none" or "any" leaves out."""
    found = _cards(scope)
    if found and not word.tokens and scope.kinds_named - found.nouns:
        raise unclear("This could be about all of those cards, or the kind just named", None, "Say which cards.")
    return found


def _the_same(word: Word, scope: Context) -> Referent | None:
    return scope.latest(lambda one: one.pronoun and one.is_a_thing)


def _him(word: Word, scope: Context) -> Referent | None:
    """A player, or a card that is a person."""
    player = _player(scope)
    return player if player and player.things != scope.actor else _unsaid(word, scope)


_FINDERS = {
    "it": _it,
    "they": _they,
    "them": _them,
    "those": _those,
    "him": _him,
    "unsaid": _unsaid,
    "the same": _the_same,
}


def possessor(word: Word, of: str, scope: Context) -> e.Things:
    """Whose "your", "its" or "their" is. `of` says what the thing belongs to: a card, a player, or a zone's holder."""
    said = scope.use(word)
    if said == "your":
        return scope.you
    if said == "its":
        found = _its(word, of, scope)
    else:
        referent = (
            (_player(scope) or _in_passing(scope) or _cards(scope))
            if of != "card"
            else (_cards(scope) or _player(scope))
        )
        found = referent.things if referent else None
    if found is None:
        raise dangling(word)
    return found


def _its(word: Word, of: str, scope: Context) -> e.Things | None:
    # In "a card that has 2 cards in its hand" and "each card draws from its deck", the zone is that card's own.
    if of == "holder" and isinstance(scope.possessor or scope.actor, e.Ref):
        if scope.possessor or scope.actor != scope.you:
            return scope.possessor or scope.actor
    cards = [one for one in scope.referents if one.is_one_card]
    others = [one for one in cards if not one.is_this]
    if scope.reckoning and others and cards[-1].is_this:
        if (
            scope.source != e.THIS
            or scope.choose(word, "{} could be either of two cards", "that card's", "this card's") == 0
        ):
            cards = others
    with scope.having(as_subject=False):
        found = _one_of(cards, word, scope, "'s")
    return found.things if found else None
