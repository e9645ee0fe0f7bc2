"""Lowers what follows a noun: "in your hand", "with the highest cost", "that can attack it", "you control"."""

from collections.abc import Sequence

from cardlang.lexicon.grid_words import Line
from cardlang.lexicon.vocabulary import Noun
from cardlang.lower import (
    amounts,
    conditions,
    events,
    grids,
    history,
    measures,
    places,
    possession,
    predicates,
    under_way,
)
from cardlang.lower.choosing import everyone_in, picked
from cardlang.lower.conditions import such
from cardlang.lower.noun_phrases import description, everyone, is_a_place
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, ellipsis, outcomes, pronouns, sources
from cardlang.resolve.descriptions import Description
from cardlang.resolve.verb_zones import gets_rid
from cardlang.semantics.forms import (
    Clause,
    Done,
    Located,
    Of,
    Period,
    Phrase,
    Post,
    Qualifier,
    Relative,
    Word,
    is_word,
)
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import IN_PLAY

DISTANCE = "distance"
_OPPONENTS = e.Among(e.Related("opponent", e.YOU))


def qualified(cards: Description, post: Post, following: Sequence[Post], scope: Scope) -> Description:
    if isinstance(post, Word):
        return _by_a_word(cards, post, scope)
    if isinstance(post, Located):
        if cards.players:
            raise senseless(post)
        if post.preposition == "from" and cards.known is not None and not isinstance(cards.known, e.Top):
            cards = cards._replace(proper=True)
        return cards.narrowed(places.location(post.preposition, post.places, scope))
    if isinstance(post, Relative) and post.how == "gapped":
        return _gapped(cards, post.clauses[0], following, scope)
    if isinstance(post, Relative) and post.how == "as much" and cards.counting and cards.extent == "bare":
        count = ellipsis.as_much_as(post.clauses[0], scope)
        return cards._replace(extent="count", least=count, most=count, plural=True)
    if isinstance(post, Qualifier) and post.kind not in ("WITH", "VALUED"):
        return _by_a_value(cards, post, scope)
    if isinstance(post, Of) or (isinstance(post, Relative) and post.how == "as much"):
        raise senseless(post)
    return _relative(cards, post, scope)


def _beside(cards: Description, words: str, of: e.Things) -> Description:
    relation: e.Relation = "left" if "left" in words else "right" if "right" in words else "neighbour"
    relation = "opposite" if "opposite" in words else relation
    return cards.narrowed(e.Among(e.Related(relation, of)))._replace(particular=True)


def _by_a_word(cards: Description, word: Word, scope: Scope) -> Description:
    said = word.meaning
    if isinstance(said, Line):
        if cards.players:
            raise senseless(word)
        return grids.placed(cards, grids.in_line(scope.use(word), scope), scope)
    if word.kind == "PLACE_AFTER" and not cards.players:
        scope.expect(word, said)
        return cards.narrowed(e.Within(said))
    if said == "anywhere" and not cards.players and cards.known is None:
        return cards.narrowed(scope.use(word) and sources.anywhere(scope))
    if said == "at random":
        return cards._replace(random=True, picking=cards.picking | word.tokens)
    if said == "more" and cards.extent == "count":
        return cards._replace(more=word.tokens)
    if said in ("of your choice", "of their choice"):
        cards = cards._replace(picking=cards.picking | word.tokens)
        if (said == "of your choice") == (scope.doer == scope.you):
            return cards._replace(aimed=True)
        if said == "of your choice" and cards.indefinite:
            return picked(cards, word, scope) if cards.players else cards._replace(yours_to_pick=True)
    elif said.endswith(("left", "right", "opposite")) and cards.players == ((whose := said.split()[1]) != "its"):
        scope.use(word)
        if whose == "own" or (whose == "its" and not scope.referents):
            of = scope.doer if whose == "own" else e.THIS
        else:
            of = pronouns.possessor(word._replace(meaning=whose), "player", scope)
        return _beside(cards, said, e.Related("controller", of) if cards.players and scope.vocabulary.cards_act else of)
    raise senseless(word)


def _by_a_value(cards: Description, post: Qualifier, scope: Scope) -> Description:
    said = scope.use(post.word)
    if post.kind == "EXCEPT":
        left_out = description(post.value, scope)
        if left_out.players != cards.players and cards.or_players is None:
            raise senseless(post)
        return cards.narrowed(negate(left_out.test))
    if post.kind == "INCLUDING":
        return _including(cards, post, scope)
    if post.kind == "EQUAL" and cards.extent == "bare":
        with scope.having(reckoning=True):
            count = amounts.amount(post.value, scope)
        return cards._replace(extent="count", least=count, most=count, plural=True)
    if said in ("adjacent to", "to the left of", "to the right of", "opposite"):
        return _beside(cards, said, everyone(post.value, scope))
    measured = said == "within" and DISTANCE in scope.vocabulary.facts
    if not (cards.players or measured) and (near := grids.near(post, scope)):
        return grids.placed(cards, [near], scope)._replace(particular=True)
    if post.kind == "NEAR" and not cards.players and said != "on":
        return _near(cards, post, scope)
    raise senseless(post)


def _including(cards: Description, post: Qualifier, scope: Scope) -> Description:
    """It undoes whatever would have left those out: "other", or a verb that is usually for enemies."""
    value = post.value
    if (
        isinstance(value, Phrase)
        and value.marks == ("your",)
        and [word.meaning.name for word in value.words] == ["own"]
    ):
        scope.use_all(value)
        return cards._replace(every=True)
    with scope.having(referents=scope.referents):
        also = description(value, scope)
    if also.players != cards.players or (
        also.known not in (scope.you, e.THIS) and also.tests != (e.HeldBy(scope.you),)
    ):
        raise senseless(post)
    undone = (_OPPONENTS, e.Not(e.Among(scope.you)), e.Not(e.Among(e.THIS)), e.HeldBy(e.Related("opponent", scope.you)))
    return cards._replace(tests=tuple(test for test in cards.tests if test not in undone), every=True)


def _near(cards: Description, post: Qualifier, scope: Scope) -> Description:
    """These all go by what the game calls distance."""
    nouns = [reading.meaning for reading in scope.vocabulary.lexicon.readings(DISTANCE) if reading.terminal == "PAIR"]
    if not nouns or not isinstance(nouns[0], Noun):
        hint = f'Add "Fact: {DISTANCE}" with "Of: each pair of cards".'
        raise Mistake("unknown-word", "{} needs distances, which this game has not", post.word, hint)
    each, value = scope.fresh("it"), post.value
    if post.word.meaning != "within" and not cards.extreme:
        distance = measures.between(nouns[0], each, measures.one_card(value, scope), scope)
        return cards.narrowed(e.ALWAYS)._replace(extreme=(each, distance, post.word.meaning.endswith("from")))
    if not isinstance(value, Phrase) or value.whole is None:
        raise senseless(post, 'Write it as in "within 6 of it".', weak=True)
    reach = amounts.amount(value._replace(posts=()), scope)
    distance = measures.between(nouns[0], each, measures.one_card(value.whole, scope), scope)
    return cards.narrowed(e.Such(each, e.Compare(distance, "<=", reach)))


def _relative(cards: Description, post: Qualifier | Relative | Done, scope: Scope) -> Description:
    if isinstance(post, Qualifier) and (budget := _budget(cards, post, scope)):
        return cards._replace(budget=budget)
    each = scope.fresh("they" if cards.players else "it")
    one = Description(cards.players, known=each)
    with scope.having(referents=scope.referents, possessor=each, at_least=False, as_subject=False):
        whose = isinstance(post, Relative) and post.how == "whose"
        if cards.players or (whose and not any(other.kind == "card" and other.pronoun for other in scope.referents)):
            scope.mention(one.referent(each))  # "a player whose score is higher than their opponent's"
        if isinstance(post, Done):
            claim = _done(each, post, scope)
            if find(claim, e.Times) and not defaults.zones_in(cards.tests):
                return cards.narrowed(_wherever(such(each, claim)))
        elif isinstance(post, Relative):
            for clause in post.clauses * cards.plural:
                scope.take(clause, "each")
            claim = e.any_of(
                [conditions.condition(c, scope) if whose else predicates.predicate(one, c, scope) for c in post.clauses]
            )
            gone = any(gets_rid(verb, scope) for done in find(claim, e.Times) for verb in done.pattern.verbs)
            if gone and not defaults.zones_in(cards.tests):  # "that died this Turn"
                return cards.narrowed(_wherever(such(each, claim)))
        elif scope.use(post.word) not in ("with", "without"):
            claim = possession.valued(one, post.word.meaning, post.value, scope)
        elif post.word.meaning == "without":
            claim = negate(possession.has(one, post.value, scope))
        elif not cards.extreme and (best := possession.superlative(one, post.value, scope)):
            return cards.narrowed(e.ALWAYS)._replace(extreme=(each, *best))
        else:
            claim = possession.has(one, post.value, scope)
    # "Costing more than it" fits nothing if there turned out to be no such card.
    results = {other.things for other in scope.referents if other.kind == "card" and other.verb}
    compared = [m.of for m in find(claim, e.Measure) if m.of in results and m.of is not None] if results else []
    return cards.narrowed(such(each, claim), *(e.Compare(e.Count(of), ">=", 1) for of in compared))


def _budget(cards: Description, post: Qualifier, scope: Scope) -> tuple[str, e.Amount] | None:
    """ "With a total Might of 5 or less"."""
    total = post.value
    if not (isinstance(total, Phrase) and "total" in total.marks and total.last and total.whole is not None):
        return None
    stat, test = total.last.name, amounts.compared(e.Measure(total.last.name), total.whole, scope)
    if stat not in scope.vocabulary.stats or post.word.meaning != "with" or getattr(test, "comparison", None) != "<=":
        raise senseless(post, 'A total can only be a limit, as in "with a total Might of 5 or less".')
    scope.take(total, "a", "total")
    scope.use_all((post.word, total.words[-1]))
    assert isinstance(test, e.Compare)
    return stat, test.right


def _done(card: e.Ref, post: Done, scope: Scope) -> e.Test:
    """ "Attached to it", "discarded this way", "played this Turn", "played by an opponent"."""
    signature, when = scope.vocabulary.verbs[verb := scope.use(post.participle)], post.when
    said = [argument.preposition for argument in post.arguments]
    if (verb == "attach" or signature.attaches) and said == ["to"] and when is None:
        return predicates.attached(card, verb, post.arguments[0], scope)
    if said == ["by"] and when is None and scope.pricing and not isinstance(payer := post.arguments[0].value, Word):
        return e.Matches(card, paid_for_by(everyone(payer, scope), scope))
    if isinstance(when, Period) and not said and signature.main is not None and events.is_an_event(signature):
        pattern = e.Pattern((verb,), objects=(*[e.Role()] * signature.main, e.Role(e.Among(card))))
        return e.Compare(history.times(pattern, when, scope), ">=", 1)
    if not said and (when is None or is_word(when, "this way")) and (earlier := outcomes.of_verb(verb, scope)):
        scope.use_all(when)
        return e.Matches(card, e.Among(earlier.things))
    raise senseless(post)


def paid_for_by(players: e.Things, scope: Scope) -> e.Test:
    """A card's price is paid by whoever holds it or, for one on sale, by the player whose turn it is."""
    vocabulary = scope.vocabulary
    usual = (scope.usually(name) for name in vocabulary.verbs)
    on_sale = {
        zone for one in usual if one for zone in defaults.zones_in(one.tests) if not vocabulary.zones[zone].holder
    }
    if on_sale - {"out of the game"}:
        return e.Matches(e.ACTIVE_PLAYER, e.Among(players))
    return e.HeldBy(players)


def is_having(clause: Clause) -> bool:
    return clause.verb in ("control", "own") or (not clause.verbs and clause.helpers[-1:] == ("have",))


def doer_of(clause: Clause, scope: Scope) -> Description:
    """The subject of a relative clause whose object is left out."""
    if clause.subject is None or clause.object is not None or clause.passive:
        raise senseless(clause)
    with scope.having(possessor=None):
        return description(clause.subject, scope)


def _gapped(cards: Description, clause: Clause, following: Sequence[Post], scope: Scope) -> Description:
    subject, when, placed_later = doer_of(clause, scope), clause.when, any(map(is_a_place, following))
    if not (cards.players or subject.players) and clause.verb and not clause.looks_back:
        return under_way.done_to(cards, subject, clause, scope)
    if cards.players or not subject.players or clause.modal not in (None, "do"):
        raise senseless(clause)
    scope.use_all(clause.verbs)
    if is_having(clause):
        return _had(cards, everyone_in(subject, scope), clause, following, scope)
    if not clause.verbs:
        raise senseless(clause)
    if not isinstance(when, Period):
        if scope.pricing and not (clause.looks_back or clause.arguments):  # "Spells you play cost 1 less"
            return cards.narrowed(paid_for_by(everyone_in(subject, scope), scope), e.Not(e.Within(IN_PLAY)))
        earlier = outcomes.of_verb(clause.verb, scope)
        if earlier is None or clause.arguments:
            raise senseless(clause, 'Say since when, as in "this Turn".', weak=True)
        outcomes.require_done_by(earlier, subject.things, clause, scope)
        scope.use_all(when if is_word(when, "this way") else ())
        return cards.narrowed(e.Among(earlier.things))
    each = scope.fresh("it")
    with scope.having(referents=scope.referents):
        event = events.unnamed(events.pattern(clause._replace(subject=None), scope, subject, past=True))
    if "their" in when.phase.marks and not subject.indefinite:
        scope.mention(subject.referent(subject.things)._replace(pronoun=False, minor=True))
    if not event.objects or not clause.looks_back:
        raise senseless(clause)
    done = e.Such(each, e.Compare(history.times(events.about(event, e.Among(each)), when, scope), ">=", 1))
    return cards.narrowed(done if placed_later or defaults.zones_in(cards.tests) else _wherever(done))


def _had(cards: Description, holder: e.Things, clause: Clause, following: Sequence[Post], scope: Scope) -> Description:
    placed_later = any(map(is_a_place, following))
    if clause.when or (not clause.verbs and any(isinstance(post, Done) for post in following)):
        raise senseless(clause)  # "you have played" is one verb
    if clause.past and scope.last is not None:
        raise senseless(clause, "Count them first, and then say what moves them.")
    for preposition, state in clause.arguments:  # in "cards you have in hand", the place is said of the cards
        if preposition != "state" or not isinstance(state, Word):
            raise senseless(clause)
        cards = cards.narrowed(*description(Phrase(nouns=((state,),)), scope).tests)
    if scope.take(clause, "not"):
        if placed_later or not clause.verbs:  # "a Spell you do not have in play" is not in play
            raise senseless(clause, 'Write "that is not a copy of a card you have in play".')
        return cards.narrowed(e.Not(e.HeldBy(holder)))
    return cards.narrowed(e.HeldBy(holder)) if placed_later else possession.held(cards, holder, clause.verb, scope)


def _wherever(test: e.Test) -> e.Test:
    """The cards that something was done to are counted wherever they are now."""
    return e.Among(e.Select(test))
