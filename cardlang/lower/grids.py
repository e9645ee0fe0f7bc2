"""Lowers where cards lie in a grid: "in the front row", "behind it", "an empty space adjacent to it", "forward"."""

from attrs import evolve

from cardlang.lexicon.grid_words import BEARINGS, STEPS, THIS_LANE, Line, grids_of
from cardlang.lower import noun_phrases, numbers
from cardlang.lower.choosing import one_of
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.semantics.forms import Phrase, Qualifier, Value, Word, is_qualifier
from cardlang.semantics.mistakes import Mistake, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find

_BESIDE: dict[str, e.Bearing] = {
    "adjacent to": "neighbour",
    "to the left of": "left",
    "to the right of": "right",
    "opposite": "opposite",
}


def on_a_grid(scope: Scope) -> e.Test:
    return e.any_of(e.Within(zone.name) for zone in grids_of(scope.vocabulary))


def in_line(line: Line, scope: Scope) -> list[e.Test]:
    if line == THIS_LANE:
        if scope.home != "card":
            raise senseless(None, '"This lane" means nothing outside a card\'s text.')
        each = scope.fresh()
        return [e.Such(each, e.Compare(e.Coordinate(each, True), "==", e.Coordinate(e.THIS, True)))]
    asked = ((scope.fresh(), bool(column), number) for column, number in enumerate(line) if number)
    return [e.Such(each, e.Compare(e.Coordinate(each, column), "==", number)) for each, column, number in asked]


def placed(cards: Description, tests: list[e.Test], scope: Scope) -> Description:
    """What has a place in a grid is in that grid, and not wherever cards usually are."""
    return cards.narrowed(*tests, *[on_a_grid(scope)] * (not defaults.zones_in(cards.tests)))


def near(post: Qualifier, scope: Scope) -> e.Near | None:
    said, value = post.word.meaning, post.value
    if post.kind != "NEAR" or not grids_of(scope.vocabulary):
        return None
    if said != "within":
        bearing = BEARINGS.get(said) or _BESIDE.get(said)
        return bearing and e.Near(bearing, noun_phrases.everyone(value, scope))
    if not isinstance(value, Phrase) or value.whole is None or value.number is None:
        raise senseless(post, 'Write it as in "within 2 spaces of it".', weak=True)
    scope.use_all(value.words[-1:] * value.is_word("space"))
    return e.Near("within", noun_phrases.everyone(value.whole, scope), numbers.numeral(value.number, scope))


def is_a_space(value: object) -> bool:
    return isinstance(value, Phrase) and value.is_word("space")


def spaces(phrase: Phrase, scope: Scope, moved: e.Things | None = None) -> e.Spaces:
    """All that fit. "Adjacent" is to the card that is `moved`, or else to this one."""
    *adjectives, noun = phrase.words
    tests: list[e.Test] = []
    scope.use(noun)
    for word in adjectives:
        kind, name, _ = word.meaning
        if (kind, name) == ("word", "empty"):
            tests.append(scope.use(word) and e.Vacant())
        elif (kind, name) in (("word", "adjacent"), ("word", "opposite")) and (moved or scope.home == "card"):
            tests.append(e.Near("neighbour" if scope.use(word).name == "adjacent" else "opposite", moved or e.THIS))
        elif (kind, name) != ("word", "random"):
            raise senseless(word, weak=True)
    for post in phrase.posts:
        if isinstance(post, Word) and isinstance(post.meaning, Line):
            tests += in_line(scope.use(post), scope)
        elif isinstance(post, Qualifier) and (bearing := near(post, scope)):
            tests.append(scope.use(post.word) and bearing)
        elif noun_phrases.is_a_place(post):
            tests += noun_phrases.qualified(Description(), [post], scope).tests
        elif not (isinstance(post, Word) and post.meaning == "at random"):
            raise senseless(post, weak=not is_qualifier(post, "NEAR"))
    if phrase.nouns[1:] or phrase.owner:
        raise senseless(phrase)
    return _in_one_grid(tests, phrase, scope)


def _in_one_grid(tests: list[e.Test], form: object, scope: Scope) -> e.Spaces:
    """Where each player has one, and nothing says whose, it is the actor's."""
    named, grids = defaults.zones_in(tuple(tests)), grids_of(scope.vocabulary)
    fitting = [zone for zone in grids if not named or named == {zone.name}]
    if not grids:
        raise Mistake("no-place", "{} needs a grid, which this game has not", form, 'Give a zone "Rows" or "Lanes".')
    if len(fitting) != 1:
        raise Mistake("no-place", "{} needs one grid to be in", form, f'Name it, as in "in the {grids[0].name}".')
    if fitting[0].holder and not any(isinstance(test, e.HeldBy | e.Near) for test in tests):
        if scope.home == "card" and scope.moving and _could_be_anothers(scope.moving, scope):
            hint = f'Say whose, as in "in your {scope.vocabulary.zone_nouns.get(fitting[0].name)}".'
            raise unclear("{} could be on your side, or on that card's", form, hint)
        tests = [*tests, e.HeldBy(scope.doer)]
    return e.Spaces(fitting[0].name, e.all_of([e.Within(fitting[0].name), *tests]))


def _could_be_anothers(cards: Description, scope: Scope) -> bool:
    zones = [scope.vocabulary.zones[name] for name in defaults.zones_in(cards.tests)]
    elsewhere = isinstance(cards.known, e.Top) or (bool(zones) and not any(zone.columns for zone in zones))
    return not (elsewhere or cards.known == e.THIS or e.HeldBy(scope.doer) in cards.tests)


def is_placed(cards: Description) -> bool:
    return bool(find(cards.tests, e.Coordinate) or find(cards.tests, e.Near))


def destination(value: Value | Word, scope: Scope) -> e.Spaces | e.Pick | None:
    """Where a verb puts the card that it has in hand, if that is a space."""
    latest = scope.referents[-1] if scope.referents else None
    moved = latest.things if latest and latest.kind == "card" else None
    if isinstance(value, Word) and isinstance(value.meaning, Line):
        return e.Pick(_in_one_grid(in_line(scope.use(value), scope), value, scope))
    if isinstance(value, Word) and value.meaning in STEPS and moved:
        return _in_one_grid([e.Near(STEPS[scope.use(value)], moved)], value, scope)
    if not isinstance(value, Phrase) or not is_a_space(value):
        return None
    found = spaces(value, scope, moved)
    if value.marks == ("the",) and _is_one(found):
        scope.take(value, "the")
        return found
    if not scope.take(value, "a", "an", "any"):
        raise senseless(value, 'That could be several spaces. Write "a" or "an".')
    chance = [word for word in value.words if word.meaning.name == "random"]
    chance += [post for post in value.posts if isinstance(post, Word) and post.meaning == "at random"]
    scope.use_all(chance)
    return evolve(e.Pick(found), random=bool(chance))


def _is_one(found: e.Spaces) -> bool:
    nears = (test for test in e.conjuncts(found.test) if isinstance(test, e.Near) and isinstance(test.of, e.Ref))
    return any(near.bearing in ("ahead", "behind", "left", "right") for near in nears)


def is_empty(phrase: Phrase, scope: Scope) -> e.Test:
    """ "The space behind it is empty", which it is not if there is no such space."""
    if not scope.take(phrase, "the", "a", "an", "any"):
        raise senseless(phrase, 'Write "there is an empty space ...".')
    found = spaces(phrase, scope)
    return e.Compare(e.Count(evolve(found, test=e.all_of([found.test, e.Vacant()]))), ">=", 1)


def coordinate(phrase: Phrase, scope: Scope) -> e.Coordinate:
    """ "Its row", "the lane of this card"."""
    scope.take(phrase, "the")
    if phrase.whole is not None and not phrase.posts[1:]:
        of: e.Things | None = one_of(noun_phrases.description(phrase.whole, scope), phrase.whole, scope)
    else:
        of = noun_phrases.owner(phrase, scope, "card", single=True) or scope.possessor
    if of is None or of == scope.you:
        raise Mistake("no-referent", "{} of which card?", phrase, 'Write "its row".', weak=True)
    return e.Coordinate(of, scope.use(phrase.words[-1]).name != "row")


def pushed_back(word: Word) -> Word:
    """After "push", "back" is a direction, and not where the card came from."""
    return word._replace(meaning="backward") if word.meaning == "back" else word
