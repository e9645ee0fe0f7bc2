"""Spells out the clauses that are short for others: "keep one", "nobody can ...", "set its Might to 1"."""

from collections.abc import Callable

from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Argument,
    Bounded,
    Clause,
    Located,
    Phrase,
    Qualifier,
    Relative,
    Value,
    Word,
    is_qualifier,
    listed,
    plain,
    tokens_of,
    unbounded,
)
from cardlang.semantics.mistakes import senseless
from cardlang.semantics.stat_changes import as_a_stat_change
from cardlang_engine.rulebook import IN_PLAY

_HAND, _DECK = "hand", "deck"


def spelt_out(clause: Clause, vocabulary: Vocabulary) -> Clause:
    if clause.arguments:
        clause = _under_control(_reunited(clause) if clause.object is not None else clause)
    if clause.auxiliaries:
        clause = _at_random(_denied(clause))
    if not clause.verbs:
        return _out_of(clause)
    signature = vocabulary.verbs.get(clause.verb or "")
    if signature is None or signature.block is not None:
        return clause
    found = as_a_stat_change(clause, vocabulary)
    if found is None and (spell := _SHORT.get(signature.name)):
        found = spell(clause, vocabulary)
    return found or clause


def _reunited(clause: Clause) -> Clause:
    """In "gain a card to your hand costing 3" and "deal harm to it equal to 3", the last words are about the object."""
    *earlier, (preposition, last), direct = *clause.arguments, clause.object
    if not (isinstance(last, Phrase) and isinstance(direct, Phrase) and last.posts):
        return clause
    of_a_place = last.last is not None and last.last.kind == "zone"
    how_much = is_qualifier(last.posts[-1], "EQUAL") and not (direct.number or direct.determiners or direct.posts)
    if of_a_place and all(is_qualifier(post, "VALUED") for post in last.posts):
        moved = last.posts
    elif how_much and isinstance(post := last.posts[-1], Qualifier):
        moved = (post._replace(word=post.word._replace(meaning="afterwards")),)
    else:
        return clause
    bare = Argument(preposition, last._replace(posts=last.posts[: -len(moved)]))
    return clause._replace(object=direct.followed_by(*moved), arguments=(*earlier, bare))


def _under_control(clause: Clause) -> Clause:
    """ "Into play under your control" is "into your play area"."""
    *earlier, (preposition, last) = clause.arguments
    if preposition != "under" or not (whose := plain(last)) or not whose.is_word("control") or whose.words[1:]:
        return clause
    if earlier and (place := plain(earlier[-1].value)) and place.last and place.last[:2] == ("zone", IN_PLAY):
        area = place.words[0]._replace(tokens=tokens_of((place.words[0], whose.words)))
        side = whose._replace(nouns=((area,),), determiners=(*place.determiners, *whose.determiners))
        return clause._replace(arguments=(*earlier[:-1], Argument("into", side)))
    if clause.received and isinstance(clause.subject, Phrase) and whose.marks == ("your",):
        controls = Clause(so.YOU, (so.verb("control")._replace(tokens=tokens_of(whose)),))
        return clause._replace(
            subject=clause.subject.followed_by(Relative("gapped", (controls,))), arguments=tuple(earlier)
        )
    return clause


def _denied(clause: Clause) -> Clause:
    """ "No player may" is "players cannot"."""
    subject = clause.subject
    if not (isinstance(subject, Phrase) and subject.marks == ("no",) and clause.modal in ("can", "may")):
        return clause
    if clause.negated or not subject.nouns:
        return clause
    everyone = subject._replace(determiners=(subject.determiners[0]._replace(meaning="all"),))
    return so.helped(clause._replace(subject=everyone), clause.modal or "", "not", *clause.helpers[1:])


def _at_random(clause: Clause) -> Clause:
    said = [word for word in clause.auxiliaries if word.meaning == "randomly"]
    if not said or not isinstance(clause.object, Phrase):
        return clause
    return clause._replace(object=clause.object.followed_by(Word("AFTERWORD", "at random", said[0].tokens)))


def _out_of(clause: Clause) -> Clause:
    """ "You are out of mana" is "you have no mana"."""
    told = clause.object
    if not (isinstance(told, Phrase) and told.is_word("out") and isinstance(lacked := told.whole, Phrase)):
        return clause
    if clause.helpers != ("be",) or lacked.determiners or told.determiners:
        return clause
    none = lacked._replace(determiners=(Word("DETERMINER", "no", tokens_of(told.nouns)),))
    return so.helped(clause._replace(object=none), "have")


def _as(clause: Clause, verb: str, *arguments: Argument) -> Clause:
    return clause._replace(verbs=(so.verb(verb, clause.verbs[0]),), arguments=arguments or clause.arguments)


def _own(zone: str, vocabulary: Vocabulary) -> Phrase:
    """The actor's zone of this name."""
    nouns = sorted((one for one in vocabulary.lexicon.readings(zone) if one.terminal == "ZONE"), key=lambda r: r.origin)
    return Phrase(nouns=((Word("NOUN", nouns[0].meaning),),), determiners=so.determiners("own")) if nouns else Phrase()


def is_of_cards(value: Value | None) -> bool:
    """Whether it could name cards, as far as its own words show."""
    inner = unbounded(listed(value)[1][0])[1] if value else None
    return isinstance(inner, Phrase) and (not inner.last or inner.last.kind in ("type", "card", "term", "word"))


def _keep(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    kept = clause.object
    if not isinstance(kept, Phrase) or clause.prepositions not in ([], ["in"]):
        return None
    if kept.nouns and not kept.posts:  # it is of those that are on show
        clause = clause._replace(object=kept.followed_by(Located("among", (so.THEM,))))
    return _as(clause, "move", *clause.arguments or [Argument("into", _own(_HAND, vocabulary))])


def _pay(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    """To pay someone is to give it to them."""
    return _as(clause, "give") if clause.prepositions == ["second"] else None


def _topdeck(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    return None if clause.arguments else _as(clause, "move", Argument("on top of", _own(_DECK, vocabulary)))


def _take(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    taken, said = clause.object, clause.prepositions
    if clause.spelt == "make":
        return _as(clause, "turn") if said == ["state"] else None
    if not is_of_cards(taken) or not isinstance(taken, Phrase):
        return None
    if said in (["into"], ["to"], ["in"]):
        return _as(clause, "move")
    from_somewhere = taken.whole is not None or any(isinstance(post, Located) for post in taken.posts)
    if said or not from_somewhere:
        return None
    return _moving(clause, "take")._replace(arguments=(Argument("into", _own(_HAND, vocabulary)),))


def _add(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    place = plain(clause.arguments[0].value) if clause.prepositions == ["to"] else None
    to_a_zone = place is not None and place.last is not None and place.last.kind == "zone"
    return _moving(clause, "add") if to_a_zone and is_of_cards(clause.object) else None


def _moving(clause: Clause, word: str) -> Clause:
    verb = so.verb("move", clause.verbs[0])
    return clause._replace(verbs=(verb._replace(meaning=verb.meaning._replace(word=word)),))


def _transform(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    form = clause.arguments[0].value if clause.prepositions == ["into"] else None
    return _as(clause, "transform") if form is not None and "transform" in vocabulary.verbs else None


def _become(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    """ "It becomes a Mule"."""
    form = plain(clause.object)
    if not (form and form.last and form.last.kind == "card" and form.determiners) or clause.arguments or clause.helpers:
        return None
    if "transform" not in vocabulary.verbs or clause.subject is None:
        return None
    return Clause(
        None, (so.verb("transform")._replace(tokens=clause.verbs[0].tokens),), clause.subject, (Argument("into", form),)
    )


def _look(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    return _as(clause, "search") if clause.prepositions == ["for"] else None


def _hold(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    """A place holds what it contains, and a player the cards in her hand."""
    subject, (bounds, held) = plain(clause.subject), unbounded(clause.object or Phrase())
    if subject and (subject.stands_for == "it" or (subject.last and subject.last.kind == "zone")):
        return _as(clause, "contain")
    if not isinstance(held, Phrase) or not held.nouns:
        return None
    hand = so.noun(_HAND, "zone", tokens=clause.verbs[0].tokens)
    posts = sorted((*held.posts, Located("in", (so.phrase("", hand),))), key=lambda post: is_qualifier(post, "THAN"))
    value: Value = held._replace(posts=tuple(posts))
    for bound in reversed(bounds):
        value = Bounded(bound, value)
    return so.helped(clause._replace(verbs=(), object=value), *["not"] * clause.negated, "have")


def _survive(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    if clause.object is not None or clause.arguments or clause.modal not in (None, "do"):
        raise senseless(clause)
    where = Argument("place", Word("PLACE", IN_PLAY, clause.verbs[0].tokens))
    return so.helped(clause._replace(verbs=(), arguments=(where,), past=False), "be", *["not"] * clause.negated)


def _equal(clause: Clause, vocabulary: Vocabulary) -> Clause | None:
    if clause.object is None or clause.modal not in (None, "do") or clause.passive:
        return None
    amount = Bounded(Word("BOUND", "equal to", clause.verbs[0].tokens), clause.object)
    return so.helped(clause._replace(verbs=(), object=amount), "be", *["not"] * clause.negated)


_SHORT: dict[str, Callable[[Clause, Vocabulary], Clause | None]] = {
    "keep": _keep,
    "pay": _pay,
    "topdeck": _topdeck,
    "take": _take,
    "add": _add,
    "turn": _transform,
    "change": _transform,
    "become": _become,
    "look at": _look,
    "hold": _hold,
    "survive": _survive,
    "equal": _equal,
}
