"""Lowers cards that go in groups: "pairs of Spells", "a run of 3 cards", "the size of the largest set"."""

from functools import reduce
from typing import Literal, NamedTuple

from attrs import evolve

from cardlang.lower import noun_phrases
from cardlang.lower.choosing import choice, everyone_in
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Listed, Phrase, Post, Qualifier, Value, is_qualifier, listed, plain
from cardlang.semantics.mistakes import senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find, replace

SETS, SIZES = ("pair", "set", "run"), ("size", "length")
Likeness = Literal["alike", "different", "run"]
_LIKENESSES: dict[tuple[str, ...], Likeness] = {
    ("the", "same"): "alike",
    ("different",): "different",
    ("consecutive",): "run",
}
_MOST_PICKED = 13
_HOW = 'Say what makes one, as in "3 cards with the same name", "with different Mights" or "with consecutive Mights".'


class _Shape(NamedTuple):
    """With no `likeness`, any of the cards go together. With no `stat`, it is by name. All share their `suit`."""

    cards: Description
    likeness: Likeness | None
    stat: str | None
    suit: str | None


def how_many(phrase: Phrase, scope: Scope, holder: e.Things | None = None) -> e.Amount:
    """The number of separate sets. No card counts towards two. `holder` is whoever is said to have them."""
    holder = holder or noun_phrases.owner(phrase, scope)
    if isinstance(whole := phrase.whole, Listed) and whole.joiner == "and" and phrase.is_word("set"):
        scope.use(phrase.words[-1])
        return _one_of_each(whole, holder, scope)
    shape, size = _sized(phrase, scope)
    return _counted(shape, size, holder, scope)


def size_of(phrase: Phrase, scope: Scope) -> e.Amount:
    """ "The size of the largest set of cards with the same name in your hand"."""
    scope.take(phrase, "the")
    scope.use(phrase.words[-1])
    return largest(phrase.whole or phrase, scope)


def largest(group: Value, scope: Scope, holder: e.Things | None = None) -> e.Amount:
    if not (isinstance(group, Phrase) and group.is_word("set", "run") and isinstance(group.whole, Phrase)):
        raise senseless(group, 'Write "the size of the largest set of ...".', weak=True)
    if not scope.take(group, "largest", "longest") or group.whole.number:
        raise senseless(group, 'Write "the largest set of" or "the longest run of", with no number.')
    scope.take(group, "the")
    shape = _shape(group.whole, scope.use(group.words[-1]).name, scope)
    if shape.likeness is None:
        raise senseless(group, _HOW)
    return _counted(shape, None, holder or noun_phrases.owner(group, scope), scope)


def different_values(phrase: Phrase, scope: Scope) -> e.Amount:
    """ "Different colours in your hand"."""
    scope.take(phrase, "different")
    cards = noun_phrases.description(so.phrase("", so.noun("card", plural=True)).followed_by(*phrase.posts), scope)
    return _counted(_Shape(cards, "different", scope.use(phrase.words[-1]).name, None), None, None, scope)


def picked(phrase: Phrase, usual: Description | None, scope: Scope) -> Description:
    """One set, as a verb's object. Its cards are chosen in turn, each from those with which it can be finished."""
    shape, size = _sized(phrase, scope)
    more = phrase.whole.or_more if isinstance(phrase.whole, Phrase) else None
    most = _MOST_PICKED if more and more.meaning == "or more" and scope.use(more) else size
    if not scope.take(phrase, "a") or size > _MOST_PICKED or (usual and usual.known):
        raise senseless(
            phrase, f'Write "a pair", "a set" or "a run", of up to {_MOST_PICKED} cards, and say where from.'
        )
    cards = defaults.as_usual(shape.cards, defaults.yielding(usual, shape.cards, scope), scope)
    if any(scope.vocabulary.zones[zone].seen_by in ("nobody", "others") for zone in defaults.zones_in(cards.tests)):
        raise senseless(phrase, "A set is picked from cards that the player can see.")
    wanted, taken = _counted(shape._replace(cards=cards), size, None, scope), list[e.Ref]()
    for count in range(1, most + 1):
        names = (wanted.each, *(one.each for one in find(wanted, e.Such)))
        own = replace(wanted, {name: scope.fresh() for name in names if name})
        among = e.Meld(evolve(own, size=max(size, count)), tuple(taken))
        taken.append(scope.fresh("that card"))
        scope.prelude += (choice(False, scope.doer, e.Pick(among, int(count <= size)), taken[-1]),)
    return Description(known=e.Group(tuple(taken)), plural=True, nouns=cards.nouns)


def _sized(phrase: Phrase, scope: Scope) -> tuple[_Shape, int]:
    whole, noun = phrase.whole, scope.use(phrase.words[-1]).name
    if whole is None or phrase.posts[1:]:
        raise senseless(phrase, 'Say of what, as in "pair of Spells you have".', weak=True)
    if not isinstance(whole, Phrase) or (whole.number is None) != (noun == "pair"):
        raise senseless(phrase, 'Give the size of a set or a run, as in "set of 3 cards". A pair needs none.')
    size = 2 if whole.number is None else whole.number.meaning
    if whole.number and (whole.number.kind != "NUMBER" or size < 2):
        raise senseless(whole.number, "A set has 2 or more cards.")
    scope.use_all(whole.number)
    shape = _shape(whole._replace(number=None, or_more=None), noun, scope)
    if shape.likeness is None and all(word.meaning.kind == "word" for word in whole.words):
        raise unclear("{} could be any cards, or cards that match", whole, _HOW)
    return shape, size


def _shape(members: Phrase, noun: str, scope: Scope) -> _Shape:
    said, posts = list[tuple[Likeness, str | None]](), list[Post]()
    for post in members.posts:
        items = listed(post.value) if isinstance(post, Qualifier) and is_qualifier(post, "WITH", "with") else None
        joined = items and all(items[0] == "and" and plain(one) and _is_a_likeness(one) for one in items[1][:-1])
        if isinstance(post, Qualifier) and items and joined and _is_a_likeness(items[1][-1]):
            said += [_likeness(item, scope) for item in items[1]]
            posts += getattr(items[1][-1], "posts", ())  # in "the same colour you have", it is the cards that you have
            scope.use(post.word)
        else:
            posts.append(post)
    if scope.take(members, "different"):
        said, members = [*said, ("different", None)], members.without("different")
    if noun == "run" and "run" not in dict(said):
        said.append(("run", scope.vocabulary.stat_called("rank")))
    said.sort(key=lambda one: one[0] == "alike")
    likeness, stat = said[0] if said else (None, None)
    shared = said[1:]
    if likeness == "run" and stat is None:
        raise senseless(members, 'Say what it runs by, as in "with consecutive Mights".')
    if shared[1:] or any(how != "alike" or suit is None for how, suit in shared):
        raise senseless(members, 'A set goes by one thing, and its cards can also have "the same" of one stat.')
    with scope.having(possessor=None, measuring=None):
        cards = noun_phrases.description(members._replace(posts=tuple(posts)), scope)
    if cards.players or cards.extent in ("no", "down to") or cards.extreme:
        raise senseless(members)
    return _Shape(cards, likeness, stat, shared[0][1] if shared else None)


def _is_a_likeness(value: Value) -> bool:
    if not isinstance(value, Phrase) or any(is_qualifier(post, "THAN") for post in value.posts):
        return False
    return value.marks in _LIKENESSES and value.last is not None


def _likeness(said: Value, scope: Scope) -> tuple[Likeness, str | None]:
    assert isinstance(said, Phrase)
    stat = None if said.is_word("name") else said.words[-1].meaning.name
    if stat and stat not in scope.vocabulary.stats:
        raise senseless(said, _HOW)
    scope.use_all((said.determiners, said.words[-1]))
    return _LIKENESSES[said.marks], stat


def _counted(shape: _Shape, size: int | None, holder: e.Things | None, scope: Scope) -> e.Sets:
    each = scope.fresh() if shape.stat else None
    measure = e.Measure(shape.stat, each) if shape.stat else None if shape.likeness else 0
    return e.Sets(_held(shape.cards, holder, scope), each, measure, shape.likeness or "alike", size, shape.suit)


def _held(cards: Description, holder: e.Things | None, scope: Scope) -> e.Things:
    if holder is not None:
        cards = cards.narrowed(e.HeldBy(holder))
        if scope.vocabulary.had_anywhere and not defaults.zones_in(cards.tests):
            cards = cards.narrowed(e.any_of(e.Within(n) for n, zone in scope.vocabulary.zones.items() if zone.holder))
    return everyone_in(cards, scope)


def _one_of_each(members: Listed, holder: e.Things | None, scope: Scope) -> e.Amount:
    """ "Set of a Spell, a Relic and 2 Beasts in your hand". What is said last of where they are is said of all."""
    *items, last = members.items
    if not all(map(plain, items)) or not isinstance(last, Phrase):
        raise senseless(members, "Name the kinds of card first, and then say where they are.")
    counts, kinds = [], []
    for item in (*items, last):
        assert isinstance(item, Phrase)
        cards = noun_phrases.description(item._replace(posts=last.posts), scope)
        if not cards.indefinite or cards.least != cards.most or cards.players:
            raise senseless(item, 'Write "a" or a number before each kind of card.')
        scope.used |= cards.counting
        kinds.append(cards.nouns - {"card"})
        counts.append(calculate("divided by", e.Count(_held(cards, holder, scope)), cards.least))
    if any(_overlap(one, other, scope) for at, one in enumerate(kinds) for other in kinds[:at]):
        raise senseless(members, "One card could be two of these. Name kinds that have no card in common.")
    return reduce(lambda first, second: e.Arithmetic("at most", first, second), counts)


def _overlap(one: frozenset[str], other: frozenset[str], scope: Scope) -> bool:
    """Only names, types and the levels of one stat are known to keep cards apart."""
    vocabulary = scope.vocabulary
    if any(len((one | other) & set(vocabulary.scales[stat])) > 1 for stat in vocabulary.suits):
        return False
    words = [{name, *types} for name, types in vocabulary.card_types.items()]
    known = set(vocabulary.types).union(*words)
    return one == other or any((one | other) & known <= own for own in words)
