"""Lowers the name of something that has a value: a stat, a counter, a fact, a numeric term, a distance."""

from cardlang.lexicon.vocabulary import LAST_ROLL, Noun
from cardlang.lower import noun_phrases
from cardlang.lower.choosing import everyone_in
from cardlang.lower.scope import Scope
from cardlang.resolve.descriptions import NumberTerm
from cardlang.resolve.pronouns import are_players
from cardlang.semantics.forms import Distance, Value, Word
from cardlang.semantics.mistakes import Mistake, misfit
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import ForEach, Roll
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import OTHER, SUBJECT


def belongs_to(word: Word, scope: Scope) -> str:
    kind, name, _ = word.meaning
    if kind == "term" and isinstance(term := scope.term(name), NumberTerm):
        return term.of
    if kind not in ("measure", "test"):
        raise misfit(word, "a stat or a counter", weak=True)
    return scope.vocabulary.measured_on(name)


def measure(word: Word, of: e.Things | None, players: bool | None, scope: Scope) -> e.Amount:
    """`players` says what `of` is, where that is plain."""
    (kind, name, _), belongs = scope.use(word), belongs_to(word, scope)
    if name == LAST_ROLL:
        if of is None or not any(isinstance(loop.body, Roll) for loop in find(scope.so_far, ForEach)):
            raise misfit(word, "a roll that each player has made", weak=True)
        return e.LastRoll(of)
    if belongs == "game" and of is not None:
        raise Mistake("wrong-kind", f"{name} belongs to the game, and not to a card or a player", word, weak=True)
    if belongs != "game" and of is None:
        of = scope.possessor or (
            scope.doer if belongs in ("player", "either") else e.THIS if scope.home == "card" else None
        )
        if of is None:
            raise Mistake("no-referent", f"Whose {name} is meant?", word, f'Write "its {name}" or "the {name} of ...".')
    elif (
        of is not None
        and kind != "test"
        and belongs != "either"
        and not isinstance(of, e.Place)
        and not _could_be_either(of, scope)
    ):
        players = next((those.players for each, those in scope.quantifiers or () if each == of), players)
        players = are_players(of, scope) if players is None else players
        if players != (belongs == "player"):
            raise Mistake("wrong-kind", f"A {'player' if players else 'card'} has no {name}", word, weak=True)
    if kind != "term":
        return e.Measure(name, of)
    term = scope.term(name)
    assert isinstance(term, NumberTerm)
    value, prelude = scope.borrow((term.amount, term.prelude), {term.owner: of} if term.owner and of else {})
    scope.prelude += prelude
    return value


def _could_be_either(things: e.Things, scope: Scope) -> bool:
    """Where cards act, "you" can be a card: in a verb's text, or on a card that another card holds."""
    vocabulary = scope.vocabulary
    held = any(zone.holder in vocabulary.actor_types for zone in vocabulary.zones.values())
    return vocabulary.cards_act and (
        scope.home != "card" or held or isinstance(things, e.Group) or _is_mixed(things, scope)
    )


def _is_mixed(things: e.Things, scope: Scope) -> bool:
    return any(one.things == things and {"card", "player"} <= one.nouns for one in scope.referents)


def one_card(value: Value, scope: Scope) -> e.Things:
    with scope.having(possessor=None):
        cards = noun_phrases.description(value, scope)
    if cards.plural or cards.indefinite or (cards.players and cards.known != scope.you):
        raise misfit(value, "one particular card")
    return everyone_in(cards, scope)


def between(noun: Noun, first: e.Things, second: e.Things, scope: Scope) -> e.Amount:
    if noun.kind == "measure":
        return e.Measure(noun.name, first, second)
    chart = scope.term(noun.name)
    assert isinstance(chart, NumberTerm)
    return scope.borrow(chart.amount, {SUBJECT: first, OTHER: second})


def distance(value: Distance, scope: Scope) -> e.Amount:
    """ "The distance between it and you", "its distance to you"."""
    phrase, ends = value.measure, [one_card(end, scope) for end in value.ends]
    scope.take(phrase, "the")
    owner = noun_phrases.owner(phrase, scope, "card")
    if len(ends) == 1 and (first := owner or scope.possessor):
        ends.insert(0, first)
    elif len(ends) == 1 or owner:
        hint = f'Write "the {phrase.words[0].meaning.name} between ... and ...".'
        raise Mistake("missing-words", "{} needs just two cards", value, hint)
    return between(scope.use(phrase.words[0]), ends[0], ends[1], scope)
