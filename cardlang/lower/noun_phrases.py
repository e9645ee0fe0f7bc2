"""Lowers phrases that name cards or players: "1 enemy Beast", "each other player", "the rest"."""

from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from cardlang.lower import adjectives, numbers, quantifiers, suits
from cardlang.lower.choosing import chosen, everyone_in, one_of, picked
from cardlang.lower.quantifiers import POSSESSIVES, quantified
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, outcomes, pronouns, references
from cardlang.resolve.descriptions import Description, merged
from cardlang.resolve.sorts import sort_of
from cardlang.resolve.verb_zones import zones_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Bounded,
    Done,
    Located,
    Phrase,
    Post,
    Qualifier,
    Relative,
    Value,
    Word,
    is_qualifier,
    is_word,
    listed,
    plain,
    unbounded,
)
from cardlang.semantics.mistakes import Mistake, dangling, misfit, senseless
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import replace
from cardlang_engine.rulebook import IN_PLAY

_CARD = frozenset(["card"])


def description(value: Value, scope: Scope) -> Description:
    """A phrase as one description. A list stands for whoever fits any item of it."""
    joiner, found = descriptions(value, scope)
    if len(found) == 1:
        return found[0]
    if any(other.extent == "count" for other in found):
        raise senseless(value, "Give each of these a sentence of its own.", weak=True)
    if joiner == "and" and any(one.indefinite for one in found) and any(one.known is not None for one in found):
        found = [picked(one, value, scope) for one in found]  # "you and another player"
    if joiner == "and" and all(one.indefinite for one in found) and scope.home == "card":
        raise senseless(value, "Give each of these a sentence of its own.", weak=True)
    several = joiner == "and" and not any(other.indefinite for other in found)
    if several and scope.home == "card" and any(one.known is not None and not one.players for one in found):
        found = [defaults.placed(one, scope) for one in found]  # "it and each other Beast" says where only of one
    found = [defaults.placed(one, scope) if one.extreme and scope.home != "card" else one for one in found]
    return merged(found)._replace(plural=True, extent="all") if several else merged(found)


def everyone(value: Value, scope: Scope) -> e.Things:
    return everyone_in(description(value, scope), scope)


def is_a_place(post: Post) -> bool:
    return isinstance(post, Located) or (isinstance(post, Word) and post.kind == "PLACE_AFTER")


def items_of(value: Value, scope: Scope) -> tuple[str, Sequence[Value]]:
    """Each item of a list, and whether "and" or "or" joins them. A place at the end applies to them all."""
    joiner, items = listed(value)
    last = unbounded(items[-1])[1]
    shared = [post for post in last.posts if is_a_place(post)] if items[1:] and isinstance(last, Phrase) else []
    if shared and isinstance(last, Phrase) and _is_any_card(last) and not all(map(_is_any_card, items)):
        if scope.home == "card" and scope.choose(
            last.posts, "{} could be for each of these, or for the last", None, None
        ):
            shared = []
    if shared:
        items = tuple(_placed(item, shared, scope) for item in items)
    return joiner, items


def _placed(item: Value, places: Sequence[Post], scope: Scope) -> Value:
    if isinstance(item, Bounded):
        return item._replace(value=_placed(item.value, places, scope))
    phrase = plain(item)
    return phrase.followed_by(*places) if phrase and not _is_one_in_particular(phrase, scope) else item


def _is_any_card(item: Value) -> bool:
    inner = unbounded(item)[1]
    return not isinstance(inner, Phrase) or all(word.meaning[:2] == ("word", "card") for word in inner.words)


def _is_one_in_particular(phrase: Phrase, scope: Scope) -> bool:
    own = scope.bearer and _is_a_bare_name(phrase) and phrase.words[0].meaning.name == scope.bearer.name
    return bool(own) or references.points_back(phrase)


def _is_a_bare_name(phrase: Phrase) -> bool:
    return not (phrase.determiners or phrase.number) and [word.meaning.kind for word in phrase.words] == ["card"]


def descriptions(value: Value, scope: Scope) -> tuple[str, list[Description]]:
    joiner, items = items_of(value, scope)
    found: list[Description] = []
    for item in items:
        inner, parts = _item(item, scope)
        if len(parts) > 1 and len(items) > 1 and inner != joiner:
            raise senseless(value, 'One list cannot mix "and" with "or".', weak=True)
        joiner = inner if len(items) == 1 else joiner
        found += parts
    return joiner, found


def _item(value: Value, scope: Scope) -> tuple[str, list[Description]]:
    bounds, inner = unbounded(value)
    inner, up = numbers.rounding(inner, scope) if any(one.meaning == "half" for one in bounds) else (inner, False)
    if isinstance(inner, Phrase) and inner.is_word("pair", "set", "run") and inner.whole and scope.as_subject:
        raise senseless(value, 'To score it, write "At the end of the game, gain ... for each pair of ... you have".')
    if not isinstance(inner, Phrase) or sort_of(inner, scope) != "things":
        raise misfit(value, "a card or a player")
    marks = inner.marks
    if inner.is_word("copy") and inner.whole is None and marks and any(one.is_one_card for one in scope.referents):
        found = [qualified(_copies(inner, so.IT, scope), inner.posts, scope)]
    elif "top" in marks or "bottom" in marks:
        found = [_end_of_a_pile(inner, scope)]
    elif (whole := inner.whole) is not None:
        found = [qualified(_part_of(inner, whole, scope), inner.posts[1:], scope)]
    else:
        found = _described(inner, scope)
    for bound in reversed(bounds):
        found = [quantifiers.bounded(one, bound, up, scope) for one in found]
    return inner.joiner, found


def qualified(found: Description, posts: Sequence[Post], scope: Scope) -> Description:
    for index, post in enumerate(posts, 1):
        if index > 1 and is_word(post, "more"):
            raise senseless(post)
        found = scope.compiler.qualified(found, post, posts[index:], scope)
    if posts[1:] and e.Within(IN_PLAY) in found.tests and any(_have_left(test, scope) for test in found.tests):
        raise senseless(posts, 'Those cards are no longer in play. Say whose they are with "friendly" or "enemy".')
    return found


def _have_left(test: e.Test, scope: Scope) -> bool:
    done = outcomes.known_as(test.things, scope) if isinstance(test, e.Among) else None
    zones = zones_of(done.verb, scope) if done and done.verb else ()
    return bool(zones) and not any(zone.table for zone in zones)


def _described(phrase: Phrase, scope: Scope) -> list[Description]:
    posts = phrase.posts
    for relative, following in pairwise(posts):
        if is_a_place(following) and _ends_in_possession(relative, scope):
            raise senseless(following)  # in "that has 2 cards in hand", the place is that of the 2 cards
    if phrase.nouns[1:] and posts and _could_be_for_the_last(phrase):
        raise senseless(posts[0], 'Is that for both, or for the last? Give each its own "a".')
    if phrase.marks == ("the", "last") and len(posts) == 1 and isinstance(posts[0], Done):
        return [_latest(phrase, posts[0], scope)]
    known = references.pointed_to(phrase, scope)
    found = [qualified(one, posts, scope) for one in ([known] if known else describe(phrase, scope))]
    if not (known or posts) and "the" in phrase.marks:
        several, shown = outcomes.last_handled(scope, plural=True), outcomes.all_shown(scope)
        if several and phrase.last and phrase.last.plural and phrase.last.kind in ("type", "card"):
            if shown and several.verb not in outcomes.SHOWING:  # some of those on show have been dealt with already
                several = shown
            elif several.nouns - found[0].nouns - {"card"} and several.verb != "choose":
                raise dangling(phrase)
            return [one.narrowed(e.Among(several.things))._replace(origin=several.origin) for one in found]
        if phrase.last and phrase.last.plural and phrase.last.kind in ("type", "card") and outcomes.last_handled(scope):
            raise dangling(phrase)  # one card each, of several players, makes no group
        if any(not (one.plural or one.players or one.proper or one.extreme or one.particular) for one in found):
            raise dangling(phrase)
    return found


def _latest(phrase: Phrase, done: Done, scope: Scope) -> Description:
    """ "The last card played", which is never this one."""
    signature, each = scope.vocabulary.verbs[scope.use(done.participle)], scope.fresh()
    found, *others = describe(phrase.without("last")._replace(posts=()), scope)
    if others or found.plural or found.players or done.arguments or done.when or signature.main != 0:
        raise senseless(phrase)
    scope.take(phrase, "last")
    pattern = e.Pattern((signature.name,), objects=(e.Role(e.Among(each)),))
    card = scope.fresh()
    ever = e.Such(card, e.Compare(e.Times(replace(pattern, {each: card}), None), ">=", 1))
    return found.narrowed(ever, e.Not(e.Among(e.THIS)))._replace(extreme=(each, e.Recency(pattern, None), True))


def _could_be_for_the_last(phrase: Phrase) -> bool:
    """ "A Relic or Beast with Flying", "Relic cards or Beasts costing 3"."""
    whole = phrase.nouns[0][1:] and phrase.nouns[0][-1].meaning[:2] == ("word", "card")
    return _asks_for_a_keyword(phrase.posts[0]) or bool(whole and not is_a_place(phrase.posts[0]))


def _asks_for_a_keyword(post: Post) -> bool:
    had = plain(post.value) if isinstance(post, Qualifier) and is_qualifier(post, "WITH") else None
    return had is not None and had.last is not None and had.last.kind == "keyword"


def _ends_in_possession(post: Post, scope: Scope) -> bool:
    clause = post.clauses[-1] if isinstance(post, Relative) and post.how == "that" else None
    return bool(clause and "have" in clause.helpers and clause.object and sort_of(clause.object, scope) == "things")


def describe(phrase: Phrase, scope: Scope, holder: e.Things | None = None) -> list[Description]:
    """A phrase up to its noun, where it stands on its own words and points back to nothing."""
    if not phrase.nouns:
        if phrase.number and any(map(is_a_place, phrase.posts)):  # "3 or fewer in hand"
            if scope.kinds():  # it could be of the kind just named
                raise dangling(phrase._replace(posts=()))
            return [quantified(Description(nouns=_CARD), phrase, scope)]
        raise Mistake("no-noun", "{} of what? Say which cards you mean", phrase._replace(posts=()), weak=True)
    if phrase.owner and "each" in phrase.owner.marks and not phrase.words[-1].meaning.plural and scope.home == "card":
        raise senseless(phrase, 'Start with "For each ...,", and write "their".')
    first, *others = adjectives.described(phrase, holder or owner(phrase, scope), scope)
    if not others or phrase.number is None:
        return [quantified(one, phrase, scope) for one in (first, *others)]
    if any(len(words) > 1 or words[0].meaning.kind != "card" for words in phrase.nouns):
        raise senseless(phrase, 'Write "or", or give each its own number.')
    return [quantified(first, phrase, scope), *(one._replace(extent="bare") for one in others)]  # a list of names


def owner(phrase: Phrase, scope: Scope, of: str = "player", single: bool = False) -> e.Things | None:
    """Whoever a possessive in the phrase names. `of` says what "their" would best mean."""
    marks = [word for word in phrase.determiners if word.meaning in POSSESSIVES]
    if len(marks) + (phrase.owner is not None) > 1:
        raise senseless(phrase._replace(posts=()))
    if phrase.owner is None:
        return pronouns.possessor(marks[0], of, scope) if marks else None
    before = len(scope.referents)
    known = references.pointed_to(phrase.owner, scope)
    scope.referents = (*scope.referents[:before], *(one._replace(minor=True) for one in scope.referents[before:]))
    found = [known] if known else describe(phrase.owner, scope)
    if len(found) > 1:
        raise senseless(phrase.owner)
    things = one_of(found[0], phrase.owner, scope) if single else everyone_in(found[0], scope)
    if found[0].players and not (known or found[0].indefinite or found[0].plural):
        scope.mention(found[0].referent(things)._replace(pronoun=False, minor=True, nouns=frozenset()))
    return things


def _part_of(phrase: Phrase, whole: Value, scope: Scope) -> Description:
    """ "1 of your Beasts", "the controller of it", "all Beasts of both players"."""
    if phrase.is_word("copy"):
        return _copies(phrase, whole, scope)
    if phrase.is_word("rest", "others"):
        return references.rest(phrase, scope)._replace(origin=description(whole, scope).origin)
    if phrase.nouns and isinstance(whole, Phrase) and sort_of(whole._replace(posts=()), scope) == "amount":
        return _of_a_suit(phrase, whole, scope)
    if isinstance(whole, Phrase) and whole.last and whole.last.kind == "level" and not whole.determiners:
        raise senseless(phrase, weak=True)  # "2 of Cups in hand" can only be a card's name
    if phrase.nouns:
        found = describe(phrase, scope, _whose(whole, scope))
        if len(found) > 1:
            raise senseless(phrase)
        return found[0]
    all_of_them = description(whole, scope)
    if phrase.pronoun or all_of_them.indefinite:
        raise senseless(phrase)
    each_their_own = (one for one in scope.referents if one.by not in (None, scope.actor) and not one.plural)
    if any(e.Among(one.things) in all_of_them.tests for one in each_their_own):
        raise senseless(phrase, "The players act one at a time, so their cards make no group.")
    if "both" in phrase.marks and (several := outcomes.known_as(all_of_them.known, scope)):
        references.both_of(several, phrase.determiners)
    if (group := outcomes.group(scope)) and e.Among(all_of_them.things) in group.tests:
        all_of_them = group  # "1 of them" is one of those that have not been dealt with yet
    others = references.other_than(all_of_them, phrase.determiners, scope) if "another" in phrase.marks else e.ALWAYS
    some = quantified(all_of_them.narrowed(others), phrase, scope)
    if some.extent == "count" and some.least == some.most == 1:
        scope.used |= some.counting
        return some._replace(extent="a")
    return some


def _of_a_suit(phrase: Phrase, suit: Phrase, scope: Scope) -> Description:
    """In "a card of that colour in your hand", it is the card that is there."""
    found, *others = describe(phrase, scope)
    with scope.having(possessor=None):
        value = scope.compiler.amount(suit._replace(posts=()), scope)
    if others or found.players or isinstance(value, int | e.Level):
        raise senseless(phrase, weak=True)
    own = value.name if isinstance(value, e.Measure) and value.name in scope.vocabulary.stats else None
    stat = own or suits.stat_with(numbers.levels_of(value, scope), suit, scope)
    return qualified(found.narrowed(suits.having(stat, value, scope)), suit.posts, scope)


def _whose(value: Value, scope: Scope) -> e.Things:
    if (yours := plain(value)) and yours.pronoun and yours.stands_for == "yours":
        scope.use(yours.pronoun)
        return scope.you
    return everyone(value, scope)


def _copies(phrase: Phrase, whole: Value, scope: Scope) -> Description:
    later: Sequence[Post] = ()
    if isinstance(whole, Phrase) and (references.points_back(whole) or _is_a_bare_name(whole)):
        # In "copies of it in your hand", it is the copies that are there.
        whole, later = whole._replace(posts=()), whole.posts
    original = description(whole, scope)
    named = [type(test) for test in original.tests] in ([e.Namesake], [e.Named])
    alike = original.tests if named else (e.Namesake(chosen(original, scope, whole)),)
    *before, copy = phrase.words
    scope.use(copy)
    found = adjectives.described(Phrase(nouns=(tuple(before),)), None, scope)[0] if before else Description()
    if "another" in phrase.marks or any(word.meaning.name == "other" for word in before):
        found = found.narrowed(e.Not(e.Among(e.THIS if original.known is None else original.known)))
    found = found.narrowed(*alike)._replace(nouns=frozenset(["card", "copy"]), plural=copy.meaning.plural)
    return qualified(quantified(found, phrase, scope), later, scope)


def _end_of_a_pile(phrase: Phrase, scope: Scope) -> Description:
    """ "The top card of your deck", "your top 3 cards"."""
    if phrase.nouns and not (phrase.is_word("card") and len(phrase.words) == 1):
        raise misfit(phrase._replace(posts=()), 'the top of a pile, as in "the top 2 cards"')
    said, *others = phrase.posts or (None,)
    pile = said.places[0] if isinstance(said, Located) and not said.places[1:] else phrase.whole
    if others or (said is not None and pile is None):
        raise senseless(phrase.posts)
    whose = tuple(word for word in phrase.determiners if word.meaning in POSSESSIVES)
    if pile is None and (whose or phrase.owner):
        pile = Phrase(whose, owner=phrase.owner)
    place = scope.compiler.place(pile, scope)
    end = "top" if "top" in phrase.marks else "bottom"
    scope.take(phrase, "the", end)
    scope.use_all(phrase.nouns)
    count = 1 if phrase.number is None else numbers.numeral(phrase.number, scope)
    top = e.Top(count, evolve(place, bottom=end == "bottom"))
    return Description(known=top, plural=count != 1, nouns=_CARD, origin=place)
