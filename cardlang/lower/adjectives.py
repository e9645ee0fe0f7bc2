"""Turns the nouns and adjectives of a phrase into tests: "enemy non-Relic Spell or Beast cards"."""

from collections.abc import Sequence

from cardlang.lexicon.vocabulary import Noun
from cardlang.lower import suits
from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes, references
from cardlang.resolve.defaults import aspects
from cardlang.resolve.descriptions import Description, RelativeTerm, merged
from cardlang.resolve.pronouns import HOST
from cardlang.resolve.verb_zones import open_pile_of
from cardlang.semantics.forms import Phrase, Word
from cardlang.semantics.mistakes import Mistake, dangling, misfit, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.rulebook import NAME

ARTICLES = ("a", "an", "any", "another", "target", "either")
_RELATIONS: tuple[e.Relation, ...] = (
    "opponent",
    "teammate",
    "controller",
    "owner",
    "holder",
    "host",
    "attachment",
    "neighbour",
)
_GENERAL = ("card", "player")


def described(phrase: Phrase, owner: e.Things | None, scope: Scope) -> list[Description]:
    """One description for nouns joined by "or", and one each for nouns joined by "and"."""
    last, words = phrase.last, phrase.words
    assert last is not None
    in_a_state = last.name == "opponent" and not owner and words[0].meaning.kind in ("state", "opposite")
    if last.kind == "word" and last.name in _RELATIONS and not (phrase.nouns[1:] or (in_a_state and phrase.marks)):
        return [_related(phrase, owner, scope)]
    if last.kind == "term" and (found := _by_a_term(phrase, owner, scope)):
        return [found]
    shared, alternatives = _split(phrase, scope)
    with scope.having(the_one=phrase.marks == ("the",) and not last.plural):
        base = _adjectives(shared, Description(nouns=frozenset([word.meaning.name for word in shared])), scope)
    each = [_adjectives(own, base, scope) for own in alternatives] or [base]
    if phrase.joiner == "or" and len({one.players for one in each}) > 1:
        each = [merged(each)]
    elif phrase.joiner == "or" and len(each) > 1:
        either = e.any_of(e.all_of(one.tests[len(base.tests) :]) for one in each)
        each = [base._replace(players=each[0].players, proper=all(one.proper for one in each)).narrowed(either)]
    if "another" in phrase.marks:
        if last.plural and phrase.number is None:
            raise senseless(phrase)
        each = [one.narrowed(references.other_than(one, phrase.determiners, scope)) for one in each]
    if owner is not None and each[0].players:
        raise senseless(words, "A player belongs to nobody.", weak=True)
    held = () if owner is None else (e.HeldBy(owner),)
    first, *others = (_named(one, last.plural) for one in each)
    # In "your Beasts and enemy Spells", the Spells are not yours.
    return [first.narrowed(*held), *(one if "whose" in aspects(*one.tests) else one.narrowed(*held) for one in others)]


def _by_a_term(phrase: Phrase, owner: e.Things | None, scope: Scope) -> Description | None:
    """A term that is someone's, or that is for cards and players alike, takes no adjectives."""
    *before, word = phrase.words
    meaning = scope.term(word.meaning.name)
    if isinstance(meaning, RelativeTerm):
        if before or not (owner := owner or scope.possessor):
            raise dangling(phrase)
        theirs = e.Among(scope.borrow(meaning.description.things, {meaning.owner: owner}))
        return _named(Description(meaning.description.players, (theirs,), proper=True), scope.use(word).plural)
    random = [one for one in before if one.meaning == Noun("word", "random")]
    if isinstance(meaning, Description) and meaning.or_players is not None and before == random and not owner:
        tests, players = scope.borrow((meaning.tests, meaning.or_players))
        plural, chance = scope.use(word).plural, sum(one.tokens for one in random)
        return Description(False, tests, plural=plural, random=bool(random), or_players=players, picking=chance)
    return None


def _named(found: Description, plural: bool) -> Description:
    return found._replace(nouns=found.nouns | {"player" if found.players else "card"}, plural=plural)


def _is_kind(noun: Noun) -> bool:
    return noun.kind in ("type", "card", "seat", "term", "level") or noun[:2] in (
        ("word", "player"),
        ("word", "opponent"),
    )


def _split(phrase: Phrase, scope: Scope) -> tuple[Sequence[Word], list[Sequence[Word]]]:
    """The words that apply to every alternative, and the words of each."""
    if not phrase.nouns[1:]:
        return phrase.nouns[0], []
    first, *others = (list(words) for words in phrase.nouns)
    shared: list[Word] = []
    repeated = any(not _is_kind(words[0].meaning) for words in others)
    while not repeated and len(first) > 1 and not _is_kind(first[0].meaning) and first[0].meaning.name != "non":
        shared.append(first.pop(0))
    if phrase.is_word(*_GENERAL) and len(others[-1]) > 1 and _is_kind(others[-1][-2].meaning):
        shared.append(others[-1].pop())
    if any(word.meaning.kind == "keyword" for word in shared):
        raise unclear("{} could be for each of these, or for the first", shared, 'Give each its own "a" or "all".')
    sizes = {sum(_is_kind(word.meaning) for word in words) for words in (first, *others)}
    if len(sizes) > 1 or (phrase.joiner == "and" and {"a", "an"} & set(phrase.marks) and shared):
        hint = 'Do the words before one of them apply to the others too? Write each out in full, with its own "a".'
        raise Mistake("unclear", "{} can be read in two ways", phrase.nouns, hint, weak=True)
    return shared, [first, *others]


def _adjectives(words: Sequence[Word], found: Description, scope: Scope) -> Description:
    sorts, tests, negated, other = {"player"} if found.players else set(), [], False, None
    test: e.Test | None
    proper, random, particular, picking, new = found.proper, found.random, found.particular, found.picking, found.new
    suits.refuse_a_name(words, scope)
    for word in words:
        kind, name, _ = word.meaning
        own = name if kind == "word" else None
        if own == "non" and not negated:
            negated = bool(scope.use(word))
            continue
        if own == "opposite" and words[-1].meaning[:2] == ("word", "player"):
            sort, test = "player", scope.use(word) and e.Among(e.Related("opposite", scope.doer))
        elif own == "enemy" and words[-1].meaning[:2] == ("word", "player"):
            sort, test = "player", _opponents(word, scope)
        elif own == "one" and new:  # "a new one" is of no cards that were met before
            sort, test = scope.use(word) and "card", None
        else:
            sort, test = _test(word, scope)
        if sort:
            sorts.add(sort)
        if len(sorts) > 1 or (negated and test is None) or (own in _GENERAL and word is not words[-1]):
            raise senseless(words)
        if test is not None:
            tests.append(negate(test) if negated else test)
        if own == "random":
            random, picking = True, picking | word.tokens
        new |= word.tokens * (own == "new")
        other = word if own == "other" else other
        proper |= kind in ("card", "seat", "term")
        particular |= (kind == "done" and not isinstance(test, e.Within)) or own in ("adjacent", "opposite")
        particular |= isinstance(test, e.Among) and word.key == "opposing"
        negated = False
    if negated or words[-1:] == [other] or (words and words[-1].meaning[:2] in (("word", "own"), ("word", "random"))):
        raise senseless(words)
    found = found._replace(
        players="player" in sorts, proper=proper, random=random, particular=particular, picking=picking, new=new
    )
    found = found.narrowed(*tests)
    return found.narrowed(references.other_than(found, other, scope)) if other else found


def _test(word: Word, scope: Scope) -> tuple[str, e.Test | None]:
    """Whether a word is about a card or a player, if either, and what it asks of one."""
    kind, name, _ = word.meaning
    vocabulary = scope.vocabulary
    if kind in ("type", "keyword", "card", "seat", "state", "opposite"):
        scope.expect(word, name)
    elif kind != "word" or name not in ("random", "new"):
        scope.use(word)
    match kind, name:
        case "type" | "keyword", _:
            return "card", e.OfType(name)
        case "word", "card" | "player":
            return name, None
        case "card" | "seat", _:
            return "card" if kind == "card" else "player", e.Named(name)
        case "state" | "opposite", _:
            sort = "player" if vocabulary.states[name].text("Of").startswith(("player", "a player")) else "card"
            return sort, e.InState(name) if kind == "state" else e.Not(e.InState(name))
        case "term", _ if isinstance(meaning := scope.term(name), Description):
            if meaning.or_players is not None:  # a word for cards and players alike describes nothing else
                raise senseless(word)
            return "player" if meaning.players else "card", scope.borrow(meaning.test)
        case "level", _:
            return "card", suits.of_level(word, scope)
        case "rating", _:
            each, (number, _, stat) = scope.fresh("it"), name.partition(" ")
            return "card", e.Such(each, e.Compare(e.Measure(stat, each), "==", int(number)))
        case "trait", _:
            each = scope.fresh("it")
            return vocabulary.facts[name].of, e.Such(each, e.Compare(e.Measure(name, each), "==", e.Level("yes", 1)))
        case "done", _ if test := _done(name, scope):
            return "card" * (not outcomes.of_anyone(name, scope)), test
        case "word", "adjacent" if scope.home == "card":
            return "card", e.Among(e.Related("neighbour", e.THIS))
        case "word", "opposite" if scope.home == "card":
            return "card", e.Among(e.Related("opposite", e.THIS))
        case "word", "enemy" if word.key == "opposing" and _faces_a_lane(word, scope):
            return "card", e.Among(e.Related("opposite", e.THIS))
        case "word", "opponent":
            return "player", _opponents(word, scope)
        case "word", "other" | "random" | "own" | "new":
            return "", None
        case "word", "one":
            return "card", _ones(word, scope)
        case "word", "active":
            return "player", e.Active()
        case "word", "enemy" | "friendly":
            return "card", e.HeldBy(_side(word, scope))
    raise misfit(word, "a word for a card or a player", weak=True)


def _faces_a_lane(word: Word, scope: Scope) -> bool:
    """Where the players' grids face each other, "the opposing card" is across from this one. Others may be anywhere."""
    if scope.home != "card" or not any(zone.columns and zone.holder for zone in scope.vocabulary.zones.values()):
        return False
    return scope.the_one or bool(scope.choose(word, "{} could be any enemy's, or in this lane", "enemy", "opposite"))


def _ones(word: Word, scope: Scope) -> e.Test | None:
    """ "The tired ones" are some of the cards just dealt with, or more of the kind just named."""
    several, vocabulary = outcomes.last_handled(scope, plural=True), scope.vocabulary
    latest = scope.latest(lambda one: one.kind == "card" and (not one.is_this or len(one.nouns) > 1))
    named = [name for _, name in scope.names if name in vocabulary.types] or sorted(latest.nouns if latest else ())
    kinds = {name for name in named if name in vocabulary.types and name != "card"}
    if several and (several.verb in outcomes.SHOWING or not kinds):
        return e.Among(several.things)
    if len(kinds) > 1 or not (named or scope.home != "card"):
        raise dangling(word)
    if several and not scope.choose(word, "{} could be among those cards, or any of their kind", None, None):
        return e.Among(several.things)
    return e.OfType(kinds.pop()) if kinds else None


def _opponents(word: Word, scope: Scope) -> e.Test:
    scope.use(word)
    return e.Among(e.Related("opponent", scope.you))


def _done(verb: str, scope: Scope) -> e.Test | None:
    """ "The discarded card" is the one that this text discarded. Where it has none, it is one in that pile."""
    attaches = verb == "attach" or scope.vocabulary.verbs[verb].attaches
    earlier = outcomes.of_anyone(verb, scope)
    if attaches and scope.home == "card" and not (earlier and earlier.pronoun):
        if scope.possessor not in (None, e.THIS):  # "Beasts with an attached card" is not about this card's host
            return None
        return e.Among(HOST)
    if earlier:
        return e.Namesake(earlier.things) if verb == NAME else outcomes.still_there(earlier, scope)
    if in_event := outcomes.that_underwent(verb, scope):
        return e.Among(in_event.things)
    pile = open_pile_of(verb, scope) if scope.home == "card" and verb == "discard" else None
    return e.Within(pile.name) if pile else None


def _side(word: Word, scope: Scope) -> e.Things:
    """Enemies and friends are those of whoever acts."""
    actor = scope.doer
    if scope.home == "card" and actor == e.Related("opponent", scope.you):
        actor = (scope.you, actor)[scope.choose(word, "{} to you, or to your opponent?", None, None)]
    if word.meaning.name == "enemy":
        return e.Related("opponent", actor)
    return e.Related("controller", actor) if scope.vocabulary.cards_act else actor


def _related(phrase: Phrase, owner: e.Things | None, scope: Scope) -> Description:
    *adjectives, word = phrase.words
    relation, plural = scope.use(word).name, word.meaning.plural
    if any(one.meaning != Noun("word", "random") for one in adjectives):
        raise senseless(phrase.nouns)
    if owner is None and relation not in ("opponent", "teammate"):
        raise dangling(phrase)
    plural |= relation == "teammate" and not (phrase.number or {*ARTICLES} & set(phrase.marks))
    lone = not (plural or phrase.number or phrase.posts or {*ARTICLES, "each", "every", "no"} & set(phrase.marks))
    if relation == "opponent" and lone and len(scope.vocabulary.players) > 2:
        raise unclear("{} could be any of several players", phrase, 'Write "an opponent" or "each opponent".')
    players, related = (
        relation in ("opponent", "teammate", "controller", "owner"),
        e.Among(e.Related(relation, owner or scope.you)),
    )
    chance = sum(one.tokens for one in adjectives)
    return _named(Description(players, (related,), random=bool(adjectives), proper=True, picking=chance), plural)
