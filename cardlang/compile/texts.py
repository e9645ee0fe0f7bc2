"""Compiles a whole text, and the words that a game defines by other words, each when it is first needed."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cardlang.compile.reading import read, read_whole
from cardlang.compile.terms import Terms
from cardlang.diagnostics import InputError, error
from cardlang.explain.english import English
from cardlang.lexicon.phrases import LOCAL, Lexicon, Reading
from cardlang.lexicon.vocabulary import Noun, NounKind, Vocabulary
from cardlang.lower import adjuncts, amounts, places, qualifiers, statements
from cardlang.lower.commands import command
from cardlang.lower.joining import Part, join, timely
from cardlang.lower.scope import Scope, counts_what_was_done
from cardlang.lower.texts import Text
from cardlang.resolve.choices import each_way
from cardlang.resolve.context import Bearer, Home
from cardlang.semantics.forms import Adjunct
from cardlang.semantics.mistakes import Mistake
from cardlang.semantics.spelling_out import unspoken
from cardlang.sources.blocks import Block
from cardlang.sources.limits import MOST_CHARACTERS
from cardlang.sources.passages import Passage
from cardlang.suggest.failures import plainly
from cardlang.suggest.questions import about_a_text
from cardlang.syntax.layout import Sentence, divide
from cardlang.syntax.lexer import says_that_many
from cardlang.verify.readings import distinct
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.abilities import Meaning, Trigger

T = TypeVar("T")
_NAMEABLE: tuple[NounKind, ...] = ("word", "term", "role")
_OWN_NAME = re.compile(r"\bas\s+the\s+([^\W\d_]+)\s*[.,:]")


def scope_for(
    passage: Passage, vocabulary: Vocabulary, home: Home = "rule", names: Sequence[str] = (), **settings: Any
) -> Scope:
    """A scope in which the text's own names are words: its verb's objects, and any "as the ..."."""
    names, outer = [*names, *_OWN_NAME.findall(passage.text)], settings.pop("lexicon", vocabulary.lexicon)
    lexicon = Lexicon(outer) if names else outer
    for name in names:
        known = [r.meaning for r in vocabulary.lexicon.readings(name) if isinstance(r.meaning, Noun)]
        if not any(noun.kind == "type" or noun in (Noun(kind, name) for kind in _NAMEABLE) for noun in known):
            lexicon.add(name, Reading("NOUN", Noun("local", name), LOCAL))
    return Scope(COMPILER, vocabulary, passage, lexicon).branch(home=home, **settings)


def _located(mistake: Mistake, sentence: Sentence | None, scope: Scope) -> InputError:
    within = scope.branch(sentence=sentence)
    at = scope.passage.locate(*within.stretch(None))
    return error(mistake.code, mistake.message.replace("{}", within.quote(None), 1), at, mistake.hint)


def instructions(sentences: Sequence[Sentence], scope: Scope) -> i.Instruction:
    """Sentences that are all to be followed now."""
    whole: i.Instruction = i.NOTHING
    with scope.having(standing=False, goes_on=False):
        for sentence in sentences:
            scope.goes_on = sentence is not sentences[-1]
            scope.counted_later = counts_what_was_done(
                scope.passage.text[sentence.atoms[-1].end : sentences[-1].atoms[-1].end]
            )
            for part in (part for said in read(sentence, scope, statements.sentences) for part in said.parts):
                try:
                    whole = join(whole, timely(part, None, scope), scope)
                except Mistake as mistake:
                    raise _located(mistake, sentence, scope) from None
    return whole


def _meaning(scope: Scope) -> Meaning:
    text, sentence = Text(scope), None
    sentences = divide(scope.passage, scope.lexicon)
    scope.counts_again = any(map(says_that_many, sentences))
    try:
        for sentence in sentences:
            scope.after_an_ability = text.current is not None
            scope.in_a_trigger = isinstance(text.current, Trigger) and scope.home == "card" and not sentence.starts_line
            scope.goes_on = sentence is not sentences[-1]
            scope.counted_later = counts_what_was_done(
                scope.passage.text[sentence.atoms[-1].end : sentences[-1].atoms[-1].end]
            )
            for said in read(sentence, scope, statements.sentences):
                text.add(said, sentence.starts_line if said.starts_line is None else said.starts_line)
        sentence = None
        return text.meaning()
    except Mistake as mistake:
        raise _located(mistake, sentence, scope) from None


def readings(scope: Scope, work: Callable[[Scope], T]) -> list[tuple[T, Scope]]:
    """Each different thing that a text can mean, with the scope that it leaves. With none, its mistake is raised."""
    found, failures = list[tuple[T, Scope]](), list[InputError]()
    for choices in each_way():
        branch = scope.branch(choices=choices, tries_each_way=True)
        try:
            with plainly(bool(found or failures)):
                found.append((work(branch), branch))
        except InputError as failure:
            failures.append(failure)
    if not found:
        raise failures[0]
    return distinct(found, lambda one: one[0], scope.refs) if found[1:] else found


def only_reading(scope: Scope, work: Callable[[Scope], T], answer: T | None = None) -> tuple[T, Scope]:
    """Where there are several, the one that is the designer's `answer`, or else a question."""
    found = readings(scope, work)
    if not found[1:]:
        return found[0]
    if answered := [
        one for one in found if answer is not None and not distinct([one[0], answer], lambda x: x, scope.refs)[1:]
    ]:
        return answered[0]

    def means(words: str, effect: T) -> bool:
        try:
            with plainly():
                again = readings(rescoped(scope, Passage.of(words)), work)
        except InputError:
            return False
        return len(distinct([effect, *(one for one, _ in again)], lambda one: one, scope.refs)) == 1

    raise about_a_text(scope, [(effect, after.answers) for effect, after in found], English(scope.vocabulary), means)


def rescoped(scope: Scope, passage: Passage) -> Scope:
    """For another text in the same place."""
    return scope.branch(passage=passage, lexicon=scope_for(passage, scope.vocabulary, lexicon=scope.lexicon).lexicon)


def _procedure(scope: Scope) -> i.Instruction:
    whole = instructions(divide(scope.passage, scope.lexicon), scope)
    if Text(scope).leaves_unused(whole):
        raise scope.passage.error("no-referent", "Nothing after this is about each of them")
    return whole


def procedure(scope: Scope) -> i.Instruction:
    """What a verb or a phase does. Updates the scope to follow it."""
    whole, after = only_reading(scope, _procedure)
    scope.referents, scope.refs = after.referents, after.refs
    scope.defaults, scope.synonyms = after.defaults, after.synonyms
    return whole


def by_hand(passage: Passage, vocabulary: Vocabulary) -> i.Instruction:
    """What people do for a Manual card, read as that card's text."""
    return procedure(scope_for(passage, vocabulary, "card"))


def understood(scope: Scope, answer: Meaning | None = None) -> tuple[Meaning, Scope]:
    """What a card or a rule says, and the scope that says how that was arrived at."""
    if scope.home == "card" and len(scope.passage.text) > MOST_CHARACTERS:
        raise scope.passage.error(
            "limit", f"This text is over the limit of {MOST_CHARACTERS:,} characters for one card"
        )
    return only_reading(scope.branch(standing=True, opening=True), _meaning, answer)


def meaning(passage: Passage, vocabulary: Vocabulary, home: Home, bearer: Bearer | None = None) -> Meaning:
    return understood(scope_for(passage, vocabulary, home, bearer=bearer))[0]


def _with_its_number(number: int | None, vocabulary: Vocabulary) -> Lexicon:
    """In a keyword, a label or a shorthand, "N" stands for the number that the card prints."""
    if number is None:
        return vocabulary.lexicon
    lexicon = Lexicon(vocabulary.lexicon)
    for phrase, value in (("N", number), ("+N", number), ("-N", -number)):
        lexicon.add(phrase, Reading("NUMBER", value, LOCAL))
    return lexicon


class Compiler(Terms):
    """What the stages before this one call back for."""

    qualified, place, lines = staticmethod(qualifiers.qualified), staticmethod(places.place), staticmethod(instructions)
    amount = staticmethod(amounts.amount)

    def scope(self, passage: Passage, vocabulary: Vocabulary, home: Home = "rule", **settings: Any) -> Scope:
        return scope_for(passage, vocabulary, home, **settings)

    def quoted(self, passage: Passage, vocabulary: Vocabulary) -> Meaning:
        return meaning(passage, vocabulary, "card")

    def keyword(self, block: Block, number: int | None, vocabulary: Vocabulary) -> Meaning:
        """Of a keyword or a shorthand. A keyword with no "Means" is only for other text to ask about."""

        def work_out() -> Meaning:
            means, lexicon = block.get("Means"), _with_its_number(number, vocabulary)
            return understood(scope_for(means, vocabulary, "card", lexicon=lexicon))[0] if means else Meaning()

        return vocabulary.meaning(f"{block.kind} {number}", block.name, work_out)

    def label(self, block: Block, number: int | None, vocabulary: Vocabulary) -> Adjunct | None:
        """A label's meaning is the opening of a sentence."""
        forms: dict[object, Adjunct] = {}

        def attempt(form: Adjunct, scope: Scope) -> tuple[Part, ...]:
            adjuncts.foresee(form, scope)
            found = tuple(adjuncts.adjunct(form, scope, command)([i.Pass()]))
            forms.setdefault(found, unspoken(form))
            return found

        def work_out() -> Adjunct | None:
            means, lexicon = block.get("Means"), _with_its_number(number, vocabulary)
            return (
                forms[read_whole(scope_for(means, vocabulary, "card", lexicon=lexicon), attempt, "opening")]
                if means
                else None
            )

        return vocabulary.meaning(f"label {number}", block.name, work_out)


COMPILER = Compiler()
term, usually = COMPILER.term, COMPILER.usually
