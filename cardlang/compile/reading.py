"""Takes one sentence through every stage, and keeps the readings that survive."""

from collections import OrderedDict, namedtuple
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, Generic, NamedTuple, TypeVar

from cardlang.diagnostics import InputError
from cardlang.lexicon.vocabulary import Circular, Overgrown
from cardlang.lower.scope import Scope
from cardlang.resolve.choices import Answer, each_way
from cardlang.semantics.forms import Tokens
from cardlang.semantics.mistakes import Mistake
from cardlang.semantics.statements import Form, logical_form
from cardlang.sources.limits import MOST_NESTING
from cardlang.suggest.failures import Compiles, failure
from cardlang.suggest.questions import about_a_sentence
from cardlang.syntax.edges import SECOND_SENSE_RANK
from cardlang.syntax.layout import Sentence, divide
from cardlang.syntax.lexer import without_shadowed_names, words_of
from cardlang.syntax.parser import MOST_READINGS, Parses, parse
from cardlang.syntax.synonyms import rewordings
from cardlang.verify.readings import distinct
from cardlang.verify.words import owed, require_accounted

T = TypeVar("T")
Lower = Callable[[Any, Scope], T]
Candidate = tuple[Form, Tokens]  # a logical form, and the tokens that it must account for
_MOST_TRIED = 1_000  # readings of the fixes for one mistake
_MOST_REMEMBERED = 4_000  # sentences
_KEPT = (
    "referents",
    "refs",
    "last",
    "kind",
    "kinds_named",
    "defaults",
    "synonyms",
    "awaited",
    "repeats",
    "asked",
    "assumes_a_host",
)
_Left = namedtuple("_Left", _KEPT)  # type: ignore[misc]


class _Reading(NamedTuple, Generic[T]):
    effect: T
    after: Any  # the scope that follows it, or all that is kept of that


class _Outcome(NamedTuple, Generic[T]):
    """`tried` has the forms of each rank that was reached."""

    sentence: Sentence
    parses: Parses
    readings: list[_Reading[T]]
    mistakes: list[Mistake]
    tried: list[list[Candidate]]


def read(sentence: Sentence, scope: Scope, lower: Lower[T], start: str = "text") -> T:
    """The sentence's effect. Updates the scope to follow it.

    Where it has several, a scope that goes through each way of reading its text takes one. Any other gets a question.
    """
    readings = _as_an_opening(sentence, scope, lower, start)
    way = 0
    if readings[1:]:
        answers = [_answers(one.after, sentence) for one in readings]
        if not scope.tries_each_way:
            raise about_a_sentence(sentence, scope.vocabulary, [one.effect for one in readings], answers)
        way = scope.choices.pick(sentence.atoms[0].start, len(readings))
        scope.answers += answers[way]
    effect, after = readings[way]
    for name in _KEPT:
        setattr(scope, name, getattr(after, name))
    return effect


def read_whole(scope: Scope, lower: Lower[T], start: str) -> T:
    """Reads a value that is one phrase or one claim."""
    sentences = divide(scope.passage, scope.lexicon)
    if len(sentences) != 1 or sentences[0].block:
        raise scope.passage.error("syntax", f"This must be a single {'phrase' if start == 'phrase' else 'sentence'}")
    return read(sentences[0], scope, lower, start)


def _answers(after: Scope, sentence: Sentence) -> tuple[Answer, ...]:
    whole = sentence.atoms[0].start, sentence.atoms[-1].end
    return after.answers or (Answer("This can be read in more than one way", whole, None),)


def _key(sentence: Sentence, scope: Scope, start: str) -> object | None:
    """Cards share many sentences, and a sentence's logical forms depend on nothing but its words."""
    shared = scope.home == "card" and scope.lexicon is scope.vocabulary.lexicon and not sentence.block
    text = sentence.passage.text[sentence.atoms[0].start : sentence.atoms[-1].end]
    return (text, start, sentence.passage.marked) if shared and '"' not in text and "“" not in text else None


def _as_an_opening(sentence: Sentence, scope: Scope, lower: Lower[T], start: str) -> list[_Reading[T]]:
    """Many cards open alike, and nothing comes before a first sentence that could change what it means."""
    bearer, known, key = scope.bearer, scope.vocabulary.sentences, None
    if scope.opening and bearer and (words := _key(sentence, scope, start)):
        named = bearer.name.casefold().partition(" ")[0] in sentence.text.casefold()
        key = (words, lower, scope.goes_on, scope.counts_again, scope.counted_later, bearer if named else bearer[1:])
    scope.opening = False
    if key in known:
        known.move_to_end(key)
        return known[key]  # type: ignore[no-any-return]
    readings = _remembered(sentence, scope, lower, start) or _afresh(sentence, scope, lower, start)
    if key and len(readings) == 1:
        effect, after = readings[0]
        _remember(key, [_Reading(effect, _Left(*[getattr(after, name) for name in _KEPT]))], known)
    return readings


def _remember(key: object, found: object, known: OrderedDict[object, object]) -> None:
    if len(known) >= _MOST_REMEMBERED:
        known.popitem(last=False)
    known[key] = found


def _remembered(sentence: Sentence, scope: Scope, lower: Lower[T], start: str) -> list[_Reading[T]] | None:
    known, key = scope.vocabulary.sentences, _key(sentence, scope, start)
    if key in known:
        known.move_to_end(key)  # those least lately met are forgotten first
    for candidates in known.get(key, ()):
        if readings := _surviving(candidates, sentence, scope, lower, []):
            return readings if len(readings) == 1 else None
    return None


def _afresh(sentence: Sentence, scope: Scope, lower: Lower[T], start: str) -> list[_Reading[T]]:
    # A card's name is a last resort where its words have another reading, so a new card changes no text.
    words = words_of(sentence, scope.lexicon)
    plain = words if scope.home == "ruling" else without_shadowed_names(words)
    found = _tried(sentence, parse(sentence, scope.lexicon, start, plain), scope, lower, start, plain is not words)
    if len(found.readings) == 1 and (key := _key(sentence, scope, start)):
        _remember(key, found.tried, scope.vocabulary.sentences)
    if not found.readings and plain is not words:
        found = _tried(sentence, parse(sentence, scope.lexicon, start, words), scope, lower, start)
    if len(found.readings) != 1 and scope.vocabulary.synonyms:
        found = _with_synonyms(found, scope, lower, start)
    if not found.readings:
        raise failure(found.sentence, scope, found.parses, found.mistakes, _tester(lower, start))
    return found.readings


def _with_synonyms(found: _Outcome[T], scope: Scope, lower: Lower[T], start: str) -> _Outcome[T]:
    """A game's own synonyms are tried where a sentence has no one meaning as it stands."""
    for reworded in rewordings(found.sentence, scope.vocabulary.synonyms):
        readings = []
        for other in reworded:
            noted = scope.branch(synonyms=(*scope.synonyms, (found.sentence.text, other.spelt)))
            attempt = _tried(other, parse(other, scope.lexicon, start), noted, lower, start)
            readings += attempt.readings
            # The mistake to tell is that of the wording which is best understood.
            if not found.parses.trees and (
                attempt.mistakes or _unknown(other, scope) < _unknown(found.sentence, scope)
            ):
                found = attempt._replace(readings=[])
        if readings := distinct(readings, lambda one: one.effect, scope.refs):
            return found._replace(readings=readings) if len(readings) == 1 or not found.readings else found
    return found


def _unknown(sentence: Sentence, scope: Scope) -> int:
    words = words_of(sentence, scope.lexicon)
    return len(sentence.atoms) - len({n for at, here in enumerate(words) for edge in here for n in range(at, edge.end)})


def _tried(
    sentence: Sentence, parses: Parses, scope: Scope, lower: Lower[T], start: str, first_senses: bool = False
) -> _Outcome[T]:
    """Readings that leave less unsaid, and take words in their first senses, come first."""
    found = _Outcome[T](sentence, parses, [], [], [])
    if parses.depth > MOST_NESTING:
        return found._replace(
            mistakes=[Mistake("limit", f"This is nested more deeply than the limit of {MOST_NESTING}", None)]
        )
    for rank, trees in groupby(parses.trees, key=lambda ranked: ranked[0]):
        if found.readings or (first_senses and rank >= SECOND_SENSE_RANK):
            break
        mistakes: list[Mistake] = []
        found.tried.append(list(_candidates((build for _, build in trees), start, scope, mistakes)))
        found.readings.extend(_surviving(found.tried[-1], sentence, scope, lower, mistakes))
        for mistake in mistakes:
            mistake.weak |= rank > parses.trees[0][0]
            found.mistakes.extend(
                [mistake] * (rank == parses.trees[0][0] or rank >= SECOND_SENSE_RANK or not found.mistakes)
            )
    return found


def _candidates(
    builders: Iterator[Callable[[], Any]], start: str, scope: Scope, mistakes: list[Mistake]
) -> Iterator[Candidate]:
    for build in builders:
        tree, words = build()
        try:
            yield logical_form(tree, start, scope.vocabulary), owed(words)
        except Mistake as mistake:
            mistakes.append(mistake.with_traceback(None))


def _surviving(
    candidates: list[Candidate], sentence: Sentence, scope: Scope, lower: Lower[T], mistakes: list[Mistake]
) -> list[_Reading[T]]:
    readings, before = [], len(mistakes)
    for form, tokens in candidates:
        for choices in each_way():
            branch = scope.branch(sentence=sentence, used=0, names=(), answers=(), choices=choices, tries_each_way=True)
            try:
                require_accounted(tokens, effect := lower(form, branch), branch)
                branch.kinds_named = frozenset(branch.kinds())
                readings.append(_Reading(effect, branch))
            except Mistake as mistake:
                mistakes.append(mistake.with_traceback(None))
            except Overgrown as excess:
                mistakes.append(Mistake("limit", str(excess), None))
            except Circular as circle:
                chain = " -> ".join([*circle.names, circle.names[0]])
                message = f'"{circle.names[0]}" is defined in terms of itself: {chain}'
                mistakes.append(Mistake("circular", message, None, "One of these must be said in other words."))
    if any(one.code == "unclear" and not one.weak for one in mistakes[before:]):
        return []  # another way to read it is sound English too, and cannot be settled
    return distinct(readings, lambda one: one.effect, scope.refs) if readings[1:] else readings


def _tester(lower: Lower[T], start: str) -> Compiles:
    """Tests the fixes for one mistake. Those of a tangled sentence have so many readings that it gives up."""
    readings = 0

    def compiles(sentence: Sentence, scope: Scope) -> bool:
        nonlocal readings
        if readings > _MOST_TRIED:
            return False
        try:
            parses = parse(sentence, scope.lexicon, start)
            readings += MOST_READINGS if parses.too_many else len(parses.trees)
            return len(_tried(sentence, parses, scope, lower, start).readings) == 1
        except InputError:
            return False

    return compiles
