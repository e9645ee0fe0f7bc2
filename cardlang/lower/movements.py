"""Lowers a change of zone as an event: "leaves play", "enters your graveyard", "is put into a hand from play"."""

from cardlang.lower.arguments import DESTINATIONS, value_of
from cardlang.lower.noun_phrases import description
from cardlang.lower.places import location_of
from cardlang.lower.scope import Scope
from cardlang.resolve.descriptions import Description
from cardlang.resolve.sorts import sort_of
from cardlang.semantics.forms import Argument, Clause, Located, Phrase, Value, Word, plain
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.rulebook import MOVE

LEAVE, ENTER = "leave", "enter"


def _where(value: Value | Word, scope: Scope) -> e.Test:
    if isinstance(value, Word):
        if value.meaning not in scope.vocabulary.zones:
            raise senseless(value)
        return e.Within(scope.use(value))
    if sort_of(value, scope) != "place":
        raise senseless(value)
    return location_of(value, scope)


def _split(argument: Argument) -> list[Argument]:
    """In "into a hand from play", the last words may have been read as part of the hand."""
    value = argument.value
    if (
        isinstance(value, Phrase)
        and value.posts
        and isinstance(last := value.posts[-1], Located)
        and not last.places[1:]
    ):
        return [
            argument._replace(value=value._replace(posts=value.posts[:-1])),
            Argument(last.preposition, last.places[0]),
        ]
    return [argument]


def is_one(clause: Clause, scope: Scope) -> bool:
    signature = scope.vocabulary.verbs.get(clause.verb or "")
    if signature is None or signature.block is not None:
        return False
    return clause.verb in (LEAVE, ENTER) or (clause.verb == MOVE and clause.passive and bool(clause.arguments))


def parts(clause: Clause, subject: Description | None, scope: Scope) -> tuple[Description, e.Role, e.Role]:
    """The card, where it goes, and where it comes from."""
    cards = description(clause.subject, scope) if clause.subject is not None else subject
    if cards is None or cards.players or (clause.passive and clause.verb != MOVE):
        raise senseless(clause)
    place = plain(clause.object)
    if place and place.nouns and scope.vocabulary.lexicon.readings(f"{clause.verb} {place.words[0].key}"):
        raise senseless(clause)  # the game has a verb of its own for this
    scope.use_all(clause.verbs)
    own = [] if clause.object is None else [Argument("from" if clause.verb == LEAVE else "into", clause.object)]
    to = origin = None
    for preposition, value in (one for argument in (*own, *clause.arguments) for one in _split(argument)):
        if preposition == "from" and origin is None:
            origin = _where(value_of(Argument(preposition, value)), scope)
        elif preposition in (*DESTINATIONS, "place") and to is None and clause.verb != LEAVE:
            to = _where(value, scope)
        else:
            raise senseless(value)
    if (origin if clause.verb == LEAVE else to or origin) is None:
        raise senseless(clause, 'Say where, as in "leaves play".')
    return cards, e.Role(to or negate(origin or e.ALWAYS)), e.Role(origin or negate(to or e.ALWAYS))
