"""Lowers what someone has: "cost 3 or less", "2 or more wounds", "the most cards in hand"."""

from cardlang.lower import amounts, numbers, sets
from cardlang.lower.choosing import counted, everyone_in
from cardlang.lower.measures import measure
from cardlang.lower.noun_phrases import description, descriptions
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, ellipsis, outcomes
from cardlang.resolve.descriptions import Description
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Measured, Phrase, Qualifier, Value, Word, is_qualifier, listed, plain, unbounded
from cardlang.semantics.mistakes import dangling, misfit, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import compare, negate
from cardlang_engine.rulebook import IN_PLAY

_SUPERLATIVES = dict.fromkeys(("highest", "higher", "most"), True) | dict.fromkeys(
    ("lowest", "lower", "fewest", "least"), False
)
_PLACES = {"second": 2, "third": 3}
_COMPARATIVES: dict[tuple[str, ...], e.Comparison] = {
    **dict.fromkeys((("more", "than"), ("higher", "than")), ">"),
    **dict.fromkeys((("fewer", "than"), ("less", "than"), ("lower", "than")), "<"),
    **dict.fromkeys((("the", "same", "as"), ("equal", "as"), ("that", "as"), ("as many", "as")), "=="),
}


def has(holder: Description, value: Value, scope: Scope) -> e.Test:
    return e.all_of(claims(holder, value, scope))


def claims(holder: Description, value: Value, scope: Scope, verb: str | None = None) -> list[e.Test]:
    """One test for each thing that the holder is said to have, control or own, in the order written."""
    if best := superlative(holder, value, scope, each := scope.fresh(), verb):
        peers = everyone_in(Description(holder.players, extent="all"), scope)
        scope.ranked = e.Extreme(peers, each, *best)
        return [e.Matches(holder.things, e.Among(scope.ranked))]
    if isinstance(value, Phrase) and (compared := _comparative(holder, value, verb, scope)):
        return [compared]
    if isinstance(value, Phrase) and value.number and value.number.key == "one" and not (value.nouns or value.marks):
        hint = 'Name it, as in "if you have a card in your hand" or "exactly 1". For as much as can be done: "if able".'
        raise unclear("{} could be any at all, or exactly 1", value, hint)
    if (
        holder.players
        and (kinds := scope.kinds())
        and (whole := ellipsis.with_its_noun(value, min(kinds), "type")) != value
    ):
        if len(kinds) > 1:
            raise dangling(value)
        value = whole  # "if you have 1 Beast, ... if you have 2"
    if isinstance(value, Measured) and value.stat.meaning.kind == "keyword":
        raise senseless(value, "A text can ask whether a card has a keyword, but not for its number.")
    if isinstance(value, Phrase) and value.last and value.last.kind == "keyword":
        if value.posts or any(word.meaning.kind != "keyword" for word in value.words):
            raise senseless(value)  # in "a Beast with Flying in play", it is the Beast that is in play
        each_one = [one.test for one in descriptions(value, scope)[1]]
        return [e.Matches(holder.things, e.all_of(each_one) if value.joiner == "and" else e.any_of(each_one))]
    if sort_of(value, scope) == "amount" and verb is None:
        joiner, items = listed(value)
        found = [measured(holder, item, scope) for item in items]
    else:
        with scope.having(actor=holder.things):
            joiner, owned = descriptions(value, scope)
        found = [counted(_held(holder, one, verb, scope), scope) for one in owned]
    return found if joiner == "and" else [e.any_of(found)]


def held(cards: Description, holder: e.Things, verb: str | None, scope: Scope) -> Description:
    """What a player controls is in play. What they own may be anywhere, and so may what they have, if the game says."""
    types = [scope.vocabulary.types.get(test.name) for test in cards.tests if isinstance(test, e.OfType)]
    if verb == "control" and any(kind and kind.text("Applies").casefold().rstrip(".") == "never" for kind in types):
        raise senseless(
            None, 'Cards of this type do not stay in play, so nobody controls them. Write "enemy" or "your".'
        )
    cards = cards.narrowed(e.HeldBy(holder))
    anywhere = verb == "own" or (verb is None and scope.vocabulary.had_anywhere)
    if not anywhere or defaults.zones_in(cards.tests):
        return defaults.placed(cards, scope) if verb == "control" else cards
    return cards.narrowed(e.any_of(e.Within(name) for name, zone in scope.vocabulary.zones.items() if zone.holder))


def among_those_shown(cards: Description, scope: Scope, holder: e.Things | None = None) -> Description | None:
    """Straight after cards are shown, "for each Spell" and "if there is a Spell" are about those."""
    shown = outcomes.on_show(scope)
    if shown is None and holder is None and scope.home == "card" and defaults.says_only_what(cards):
        return _among_those_handled(cards, scope)
    if shown is None or len(shown.tests) > 1 or not defaults.says_only_what(cards):
        return None
    return None if holder and not (shown.origin and shown.origin.owner == holder) else cards.narrowed(*shown.tests)


def _among_those_handled(cards: Description, scope: Scope) -> Description | None:
    """After "discard 2 cards", "each Spell" could be one of those."""
    handled = outcomes.last_handled(scope, plural=True)
    if handled is None or handled.verb == "draw" or not (handled.nouns <= {"card"} or handled.nouns <= cards.nouns):
        return None
    question = "This could count only the cards just dealt with, or others"
    return cards.narrowed(e.Among(handled.things)) if scope.choose(None, question, None, None) else None


def _held(holder: Description, cards: Description, verb: str | None, scope: Scope) -> Description:
    """A player has the cards in their zones. A card has those too, or else what is attached to it."""
    if cards.players:
        raise senseless(None, "Nobody can have a player.", weak=True)
    bare = holder.players and verb is None and not cards.tests and cards.known is None and scope.home == "card"
    if (
        bare
        and not scope.vocabulary.had_anywhere
        and not scope.choose(None, "Are these cards in hand, or in play?", None, None)
    ):
        cards = cards.narrowed(e.Within("hand"))
    if holder.players:
        shown = among_those_shown(cards, scope, holder.things) if verb is None else None
        if shown and (group := outcomes.group(scope)) and group.origin and group.origin.zone == "hand":
            return shown
        return defaults.placed(held(cards, holder.things, verb, scope), scope)
    if holder.plural and holder.origin and (shown := among_those_shown(cards, scope)):
        return shown  # "Look at your opponent's hand. If they have a Spell, ..."
    if defaults.zones_in(defaults.placed(cards, scope.branch()).tests) - {IN_PLAY} or defaults.zones_in(cards.tests):
        return defaults.placed(cards.narrowed(e.HeldBy(holder.things)), scope)
    return cards.narrowed(e.Among(e.Related("attachment", holder.things)))


def valued(holder: Description, verb: str, value: Value, scope: Scope) -> e.Test:
    """ "Costing up to 4", "worth 2 or more points"."""
    if verb not in scope.vocabulary.stat_verbs:
        return has(holder, value, scope)
    if holder.players:
        raise senseless(value)
    return amounts.compared(e.Measure(scope.vocabulary.stat_verbs[verb], holder.things), value, scope)


def measured(holder: Description | None, value: Value, scope: Scope) -> e.Test:
    """That a card, a player or else the game has so much of a measure."""
    of, players = (holder.things, holder.players) if holder else (None, None)
    if isinstance(value, Measured):
        return amounts.compared(measure(value.stat, of, players, scope), value.value, scope)
    bounds, inner = unbounded(value)
    phrase, or_more = amounts.closing_bound(inner)
    if not isinstance(phrase, Phrase) or phrase.owner:
        raise senseless(value)
    if phrase.is_word(*sets.SETS, "space") and players is not False:
        count = amounts.of_groups(phrase, scope, of)
        assert count is not None
        return _so_much(count, phrase, bounds, or_more, scope)
    if phrase.posts and isinstance(on := phrase.posts[-1], Qualifier) and is_qualifier(on, "NEAR", "on"):
        if (bearer := plain(on.value)) and bearer.stands_for in ("it", "them"):  # "a wound on it"
            scope.use_all(on)
            phrase = phrase._replace(posts=phrase.posts[:-1])
    if (whole := phrase.whole) is not None and phrase.last and not bounds:
        scope.take(phrase, "a", "an")  # "a cost of 3 or less"
        return amounts.compared(measure(phrase.words[0], of, players, scope), whole, scope)
    phrase = ellipsis.with_its_noun(phrase, ellipsis.last_counter(scope))  # "if it has 3 or more"
    if phrase.last is None or phrase.posts:
        raise senseless(value)
    scope.asked = amount = measure(phrase.words[0], of, players, scope)
    return _so_much(amount, phrase, bounds, or_more, scope)


def _so_much(amount: e.Amount, phrase: Phrase, bounds: list[Word], or_more: Word | None, scope: Scope) -> e.Test:
    if phrase.number is not None:
        if phrase.number.kind == "RANGE" and not bounds:
            return amounts.compared(amount, Phrase(number=phrase.number), scope)
        return amounts.limited(amount, bounds, or_more, numbers.numeral(phrase.number, scope), scope)
    if scope.take(phrase, "no"):
        return e.Compare(amount, "<=", 0)
    scope.take(phrase, "a", "an", "any")
    return e.Compare(amount, ">=", 1)


def _extent(holder: Description, phrase: Phrase, verb: str | None, scope: Scope) -> e.Amount:
    """How much of a measure, or how many of some cards, the holder has."""
    if holder.players and (count := amounts.of_groups(phrase, scope, holder.things)) is not None:
        return count
    if sort_of(phrase, scope) == "amount":
        return measure(phrase.words[0], holder.things, holder.players, scope)
    with scope.having(actor=holder.things):
        return e.Count(_held(holder, description(phrase, scope), verb, scope).things)


def superlative(
    holder: Description, value: Value, scope: Scope, each: e.Ref | None = None, verb: str | None = None
) -> tuple[e.Amount, bool, int] | None:
    if not isinstance(value, Phrase) or not value.nouns or any(is_qualifier(post, "THAN") for post in value.posts):
        return None
    if holder.players and value.is_word(*sets.SETS) and {"largest", "longest"} & set(value.marks):
        return sets.largest(value, scope, each or holder.things), True, 1
    word = next((mark for mark in value.marks if mark in _SUPERLATIVES), None)
    if word is None or (word in ("higher", "lower") and "the" not in value.marks):
        return None
    place = next((mark for mark in value.marks if mark in _PLACES), "")
    scope.take(value, "the", word, place)
    holder = holder if each is None else holder._replace(known=each)
    return _extent(holder, value.without("the", word, place), verb, scope), _SUPERLATIVES[word], _PLACES.get(place, 1)


def _comparative(holder: Description, phrase: Phrase, verb: str | None, scope: Scope) -> e.Test | None:
    """ "More cards in hand than you", "the same name as it"."""
    than, marks = phrase.posts[-1] if phrase.posts else None, phrase.marks
    if marks == ("as many",) and not phrase.nouns and phrase.posts[1:]:  # "as many in hand as"
        phrase = phrase._replace(nouns=((so.noun("card", plural=True),),))
    if not marks or not phrase.nouns or phrase.number:
        return None
    if marks == ("a", "different") and phrase.is_word("name") and not holder.players:
        scope.use_all(phrase.determiners)
        posts = [
            post._replace(word=post.word._replace(meaning="as")) for post in phrase.posts if isinstance(post, Qualifier)
        ]
        same = phrase._replace(determiners=so.determiners("the", "same"), posts=tuple(posts))
        return negate(_comparative(holder, same, verb, scope) or e.ALWAYS)
    if isinstance(than, Qualifier) and than.kind == "THAN":
        comparison, other = _COMPARATIVES.get((*marks, scope.use(than.word))), than.value
        phrase = phrase._replace(posts=phrase.posts[:-1])
    elif holder.players and (comparison := _COMPARATIVES.get((*marks, "than"))):  # "the player with fewer cards"
        scope.take(phrase, *marks)
        others = Description(True, (e.Among(e.Related("opponent", holder.things)),), extent="all", plural=True)
        lone = len(scope.vocabulary.players) == 2
        return _against(holder, phrase.without(*marks), comparison, others._replace(plural=not lone), verb, scope)
    elif (comparison := _COMPARATIVES.get((*marks, "as"))) and not holder.players and marks != ("as many",):
        if holder.plural and holder.known is not None:  # they are compared with each other
            raise senseless(phrase, 'Cards cannot be compared with each other yet. Write "as" and one card.')
        other = so.IT  # "with the same Might"
    else:
        return None
    if comparison is None:
        raise senseless(phrase)
    scope.take(phrase, *marks)
    bare = phrase.without(*marks)
    if sort_of(other, scope) == "amount":
        return compare(_extent(holder, bare, verb, scope), comparison, amounts.amount(other, scope))
    rival = defaults.placed(description(other, scope), scope)
    if rival.players != holder.players or rival.extent in ("count", "no"):
        raise misfit(other, "a card or player to compare with", weak=True)
    if bare.is_word("name") and comparison == "==":
        scope.use(bare.words[-1])
        named = [type(test) for test in rival.tests if not isinstance(test, e.Within)] == [e.Namesake]
        return e.Matches(holder.things, rival.tests[0] if named else e.Namesake(rival.things))
    if isinstance(other, Phrase) and "any" in other.marks and comparison != "==":
        rival = rival._replace(extent="all", plural=True)  # "more than any other player" is more than each
    return _against(holder, bare, comparison, rival, verb, scope)


def _against(
    holder: Description, what: Phrase, comparison: e.Comparison, rival: Description, verb: str | None, scope: Scope
) -> e.Test:
    mine = _extent(holder, what, verb, scope)
    if not (rival.indefinite or rival.plural):
        return compare(mine, comparison, _extent(rival, what, verb, scope))
    each = scope.fresh("they" if rival.players else "it")
    theirs = _extent(Description(rival.players, known=each), what, verb, scope)
    return quantified(each, rival, compare(mine, comparison, theirs), scope)


def quantified(each: e.Ref, those: Description, condition: e.Test, scope: Scope) -> e.Test:
    """That a condition holds of some, all or none of those described, as their words say."""
    if those.plural and not those.indefinite and those.extent != "no":
        return e.Compare(e.Count(those.narrowed(e.Such(each, negate(condition))).things), "<=", 0)
    return counted(those.narrowed(e.Such(each, condition)), scope)
