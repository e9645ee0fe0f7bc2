"""Lowers what is counted in groups: "pairs of Spells", "sets of 3 different cards", "the length of the longest run"."""

from functools import reduce

from cardlang.lower import noun_phrases
from cardlang.lower.choosing import everyone_in
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.semantics.forms import Listed, Phrase, Post, Qualifier, Value, is_qualifier
from cardlang.semantics.mistakes import senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate

SETS, SIZES = ("pair", "set", "run"), ("size", "length")
_KINDS = {("the", "same"): "alike", ("different",): "different", ("consecutive",): "run"}
_HOW = 'Say what makes one, as in "3 cards with the same name", "with different Costs" or "with consecutive Costs".'


def how_many(phrase: Phrase, scope: Scope, holder: e.Things | None = None) -> e.Amount:
    """The number of separate sets. No card counts towards two. `holder` is whoever is said to have them."""
    whole, noun = phrase.whole, scope.use(phrase.words[-1]).name
    if whole is None or phrase.posts[1:]:
        raise senseless(phrase, f'Say of what, as in "{noun} of 3 cards in your hand".', weak=True)
    if isinstance(whole, Listed) and whole.joiner == "and" and noun == "set":
        return _one_of_each(whole, holder, scope)
    if not isinstance(whole, Phrase) or (whole.number is None) != (noun == "pair"):
        raise senseless(phrase, 'Give the size of a set or a run, as in "set of 3 cards". A pair needs none.')
    size = 2 if whole.number is None else whole.number.meaning
    if whole.number and (whole.number.kind != "NUMBER" or size < 2):
        raise senseless(whole.number, "A set has 2 or more cards.")
    scope.use_all(whole.number)
    return _sets(whole._replace(number=None), size, noun, holder, scope)


def largest(phrase: Phrase, scope: Scope) -> e.Amount:
    """ "The size of the largest set of cards with the same name in your hand"."""
    group = phrase.whole
    if not (isinstance(group, Phrase) and group.is_word("set", "run") and isinstance(group.whole, Phrase)):
        raise senseless(phrase, 'Write "the size of the largest set of ...".', weak=True)
    if not scope.take(group, "largest", "longest") or group.whole.number:
        raise senseless(group, 'Write "the largest set of" or "the longest run of", with no number.')
    scope.take(phrase, "the")
    scope.take(group, "the")
    scope.use(phrase.words[-1])
    return _sets(group.whole, None, scope.use(group.words[-1]).name, noun_phrases.owner(group, scope), scope)


def _sets(members: Phrase, size: int | None, noun: str, holder: e.Things | None, scope: Scope) -> e.Amount:
    kind, stat, posts = None, None, list[Post]()
    for post in members.posts:
        if kind is None and (likeness := _likeness(post, scope)):
            kind, stat, later = likeness
            posts += later
        else:
            posts.append(post)
    if kind is None and scope.take(members, "different"):
        kind, members = "different", members.without("different")
    if kind is None and noun == "run" and (stat := scope.vocabulary.stat_called("rank")):
        kind = "run"
    if noun == "run" and kind != "run":
        raise senseless(members, 'Say what it runs by, as in "with consecutive Costs".')
    with scope.having(possessor=None, measuring=None):
        cards = noun_phrases.description(members._replace(posts=tuple(posts)), scope)
    things = _cards(cards, members, holder, scope)
    if kind is None:
        if size is None or all(word.meaning.kind == "word" for word in members.words):
            raise unclear("{} could be any cards, or cards that match", members, _HOW)
        return calculate("divided by", e.Count(things), size)
    each = scope.fresh() if stat else None
    return e.Sets(things, each, e.Measure(stat, each) if stat else None, kind, size)  # type: ignore[arg-type]


def _likeness(post: Post, scope: Scope) -> tuple[str, str | None, tuple[Post, ...]] | None:
    """How the cards of a set go together, by which stat, and whatever more is said of them."""
    said = post.value if isinstance(post, Qualifier) and is_qualifier(post, "WITH", "with") else None
    if not isinstance(said, Phrase) or said.marks not in _KINDS or said.last is None or said.posts:
        return None
    kind, by_name = _KINDS[said.marks], said.is_word("name")
    if (kind == "run" and by_name) or not (by_name or said.last.name in scope.vocabulary.stats):
        raise senseless(said, _HOW)
    scope.use_all((post[1], said.determiners, said.words[-1]))
    return kind, None if by_name else said.last.name, said.posts


def _cards(cards: Description, form: object, holder: e.Things | None, scope: Scope) -> e.Things:
    if cards.players or cards.extent in ("no", "down to"):
        raise senseless(form)
    if holder is not None:
        cards = cards.narrowed(e.HeldBy(holder))
        if scope.vocabulary.had_anywhere and not defaults.zones_in(cards.tests):
            cards = cards.narrowed(e.any_of(e.Within(n) for n, zone in scope.vocabulary.zones.items() if zone.holder))
    return everyone_in(cards, scope)


def _one_of_each(members: Value, holder: e.Things | None, scope: Scope) -> e.Amount:
    """ "Set of a Spell, a Relic and 2 Beasts in your hand". What is said last of where they are is said of all."""
    assert isinstance(members, Listed)
    *items, last = members.items
    if not all(isinstance(item, Phrase) and not item.posts for item in items) or not isinstance(last, Phrase):
        raise senseless(members, "Name the kinds of card first, and then say where they are.")
    counts, kinds = [], []
    for item in (*items, last):
        assert isinstance(item, Phrase)
        cards = noun_phrases.description(item._replace(posts=last.posts), scope)
        if not cards.indefinite or cards.least != cards.most:
            raise senseless(item, 'Write "a" or a number before each.')
        scope.used |= cards.counting
        kinds.append(cards.nouns - {"card"})
        counts.append(calculate("divided by", e.Count(_cards(cards, item, holder, scope)), cards.least))
    if any(_overlap(one, other, scope) for at, one in enumerate(kinds) for other in kinds[:at]):
        raise senseless(members, "One card could be two of these. Name kinds that have no card in common.")
    return reduce(lambda first, second: e.Arithmetic("at most", first, second), counts)


def _overlap(one: frozenset[str], other: frozenset[str], scope: Scope) -> bool:
    """Only the types and names of cards are known before play, so any other word could fit any card."""
    words = [{name, *types} for name, types in scope.vocabulary.card_types.items()]
    known = set(scope.vocabulary.types).union(*words)
    return any((one | other) & known <= own for own in words) or one == other
