"""The logical form of a sentence. Wordings that say the same come to one form, which keeps all of their words.

A construction that stands for other words gives its tokens to the first word that it is spelt out with.
"""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, TypeAlias

from cardlang.lexicon.vocabulary import Noun
from cardlang.syntax.ast import Block, Printed, Tokens, Word

__all__ = ["Block", "Printed", "Tokens", "Word"]

# Noun phrases, which name cards, players, places, phases and amounts alike


class Phrase(NamedTuple):
    """`nouns` has the adjectives and the noun of each alternative. With an `owner` and no nouns, those are a hole."""

    determiners: tuple[Word, ...] = ()
    nouns: tuple[tuple[Word, ...], ...] = ()
    number: Word | None = None
    posts: tuple[Post, ...] = ()
    owner: Phrase | None = None
    pronoun: Word | None = None
    or_more: Word | None = None
    joiner: str = "or"
    pair: Word | None = None  # the stats in "two 1/1 Mules"

    @property
    def marks(self) -> tuple[str, ...]:
        return tuple([word.meaning for word in self.determiners])

    @property
    def last(self) -> Noun | None:
        return self.nouns[-1][-1].meaning if self.nouns else None

    @property
    def words(self) -> list[Word]:
        return [word for words in self.nouns for word in words]

    @property
    def stands_for(self) -> str | None:
        return self.pronoun.meaning if self.pronoun else None

    @property
    def whole(self) -> Value | None:
        """What follows "of"."""
        return self.posts[0].whole if self.posts and isinstance(self.posts[0], Of) else None

    @property
    def is_signed(self) -> bool:
        return self.number is not None and self.number.key[:1] in ("+", "-")

    def is_word(self, *names: str) -> bool:
        """Whether its noun is one of these, which are the language's own."""
        last = self.last
        return last is not None and last.kind == "word" and last.name in names

    def without(self, *marks: str) -> Phrase:
        return self._replace(determiners=tuple(word for word in self.determiners if word.meaning not in marks))

    def followed_by(self, *posts: Post) -> Phrase:
        return self._replace(posts=(*self.posts, *posts))


class Quotation(NamedTuple):
    """A text in quotation marks that is no card's name."""

    word: Word


class Bounded(NamedTuple):
    bound: Word
    value: Value


class Measured(NamedTuple):
    """ "Cost 3 or less"."""

    stat: Word
    value: Value


class Arithmetic(NamedTuple):
    left: Value
    operator: Word
    right: Value


class Distance(NamedTuple):
    measure: Phrase
    ends: tuple[Value, ...]


class Listed(NamedTuple):
    """`comma` says that one stands before the last item."""

    items: tuple[Value, ...]
    joiner: str
    comma: bool = False


Value: TypeAlias = Phrase | Quotation | Bounded | Measured | Arithmetic | Distance | Listed


class Of(NamedTuple):
    whole: Value


class Located(NamedTuple):
    preposition: str
    places: tuple[Phrase, ...]


class Qualifier(NamedTuple):
    """A word and a value after a noun: "with Flying", "costing 3", "adjacent to it", "other than this"."""

    kind: Literal["WITH", "VALUED", "THAN", "NEAR", "INCLUDING", "EQUAL", "EXCEPT", "PAID"]
    word: Word
    value: Value


class Relative(NamedTuple):
    """After "that", the noun is the subject of each clause. In one that is "gapped", it is the object."""

    how: Literal["that", "gapped", "as much", "whose"]
    clauses: tuple[Clause, ...]


class Done(NamedTuple):
    """ "Discarded this way", "attached to it"."""

    participle: Word
    arguments: tuple[Argument, ...] = ()
    when: Period | Word | None = None


Post: TypeAlias = Word | Of | Located | Qualifier | Relative | Done

# Clauses and conditions


class Argument(NamedTuple):
    """A phrase after a preposition, or a word that needs none: a "place" such as "aside", or a "state"."""

    preposition: str
    value: Value | Word


class Clause(NamedTuple):
    """`auxiliaries` are in their plain forms. Without a subject, it is about whoever the text was last about."""

    subject: Value | None = None
    verbs: tuple[Word, ...] = ()
    object: Value | None = None
    arguments: tuple[Argument, ...] = ()
    auxiliaries: tuple[Word, ...] = ()
    helpers: tuple[str, ...] = ()  # those that make its mood, voice and aspect
    modal: str | None = None
    past: bool = False  # "was", "did", "had"
    both: bool = False  # its verbs are joined by "and/or"
    when: Period | Word | None = None
    shares_subject: bool = False  # with the clause before it
    bare: bool = False  # it has no verb of its own: "+2 Cards"
    shares_object: bool = False  # with the clause after it
    meant: str | None = None  # the built-in verb that its word stands for here

    @property
    def negated(self) -> bool:
        return "not" in self.helpers

    @property
    def passive(self) -> bool:
        return bool(self.verbs) and "be" in self.helpers and self.verbs[0].meaning.tenses != {"ing"}

    @property
    def received(self) -> bool:
        """Whether the subject is the one that the verb is done to, although it is not in the passive."""
        return any(word.meaning.received for word in self.verbs)

    @property
    def looks_back(self) -> bool:
        """Whether it is about what has already happened."""
        if not self.verbs:
            return False
        if self.helpers:
            return self.past or "have" in self.helpers
        return all(word.meaning.tenses == {"past"} for word in self.verbs)

    @property
    def verb(self) -> str | None:
        return self.meant or (self.verbs[0].meaning.verb if len(self.verbs) == 1 else None)

    @property
    def spelt(self) -> str | None:
        """Which of the verb's synonyms it uses."""
        return self.verbs[0].meaning.word if len(self.verbs) == 1 else None

    @property
    def prepositions(self) -> list[str]:
        return [argument.preposition for argument in self.arguments]

    def says(self, auxiliary: str) -> bool:
        return any(word.meaning == auxiliary for word in self.auxiliaries)


class Junction(NamedTuple):
    word: Literal["and", "or"]
    parts: tuple[Condition, ...]


Condition: TypeAlias = Clause | Junction

# What qualifies a step or a statement


class Period(NamedTuple):
    """`said` is the word of time in its plain form. `outer` is the phase that it is within: "of your Turn"."""

    said: str
    use: Literal["during", "outside", "until", "at", "each"]
    end: bool
    phase: Phrase
    outer: Phrase | None = None

    @property
    def is_duration(self) -> bool:
        """Whether text with it lasts for a time: from now, or through the next of some phase."""
        return self.use == "until" or (self.use == "during" and (self.said == "next" or "next" in self.phase.marks))

    @property
    def recurs(self) -> bool:
        """ "Each Turn", "per Turn", "in each Turn"."""
        marks = self.phase.marks
        return self.use == "each" or (self.use == "during" and marks in (("each",), ("every",), ("a",), ("an",)))


class Proviso(NamedTuple):
    """With `replaces`, what it qualifies happens instead of the event that "would" happen."""

    word: str
    condition: Condition
    meanwhile: Condition | None = None
    replaces: bool = False
    opens_text: bool = False


class Frequency(NamedTuple):
    times: Word
    period: Period


class NowAnd(NamedTuple):
    period: Period


class Manner(NamedTuple):
    how: Literal["for each", "starting with", "naming", "on a roll", "limited"]
    value: Value
    word: Word | None = None


class Purpose(NamedTuple):
    verb: Word


class InsteadOf(NamedTuple):
    """It names what is replaced: a verb, a place, or both."""

    verb: Word | None
    object: Value | None
    arguments: tuple[Argument, ...]


Adjunct: TypeAlias = Word | Period | Proviso | Frequency | NowAnd | Manner | Purpose | InsteadOf | Printed

# Statements


class Step(NamedTuple):
    """The core is a clause, a keyword, or the word for "nothing happens"."""

    core: Clause | Printed | Word
    adjuncts: tuple[Adjunct, ...] = ()


class Chain(NamedTuple):
    first: Statement
    joiner: str
    rest: Statement


class Either(NamedTuple):
    """With `or_both`, it is "and/or". `comma` says that one stands before the "or"."""

    options: tuple[Statement, ...]
    comma: bool = False
    or_both: bool = False


class Alternative(NamedTuple):
    """ "Draw 1, or 2 if ...", which offers no choice."""

    usual: Statement
    proviso: Proviso
    other: Statement


class Opened(NamedTuple):
    opener: Adjunct
    body: Statement


class Instead(NamedTuple):
    """It stands in for an instruction before it."""

    body: Statement


class Price(NamedTuple):
    """ "Price: effect", or with `purchase`, "do this to do that". With no body, it pays for the rest of the text."""

    price: Statement
    body: Statement | None
    purchase: bool = False


class Menu(NamedTuple):
    """A step that a colon opens up: "choose one", "repeat", "take turns" or a price."""

    step: Step
    bodies: tuple[Statement, ...]


class Headed(NamedTuple):
    """A role, a phase or a roll, and then "only" or a statement."""

    heading: Value
    body: Statement | None


class Proof(NamedTuple):
    """ "... or reveals a hand with no Spells": what is shown by whoever cannot do the first thing."""

    first: Statement
    showing: Step
    lacking: Value | None


Statement: TypeAlias = (
    Step | Chain | Either | Alternative | Opened | Instead | Price | Menu | Headed | Proof | Frequency | Block
)


class Sentence(NamedTuple):
    statement: Statement
    starts_line: bool | None  # None for the first of a stretch, which starts wherever that does


def tokens_of(form: Any) -> Tokens:
    if isinstance(form, Word):
        return form.tokens
    found = 0
    for part in form if isinstance(form, tuple | list) else ():
        found |= tokens_of(part)
    return found


def plain(value: object) -> Phrase | None:
    """The phrase, if it has nothing after its noun."""
    return value if isinstance(value, Phrase) and not value.posts else None


def listed(value: Value) -> tuple[str, tuple[Value, ...]]:
    """The items of a list of phrases, and what joins them."""
    return (value.joiner, value.items) if isinstance(value, Listed) else ("or", (value,))


def unbounded(value: Value) -> tuple[list[Word], Value]:
    """Takes "up to", "twice" and their like off the front of a phrase."""
    bounds = []
    while isinstance(value, Bounded):
        bounds.append(value.bound)
        value = value.value
    return bounds, value


def is_word(form: object, *meanings: str) -> bool:
    return isinstance(form, Word) and form.meaning in meanings


def is_qualifier(post: object, kind: str, *meanings: str) -> bool:
    return isinstance(post, Qualifier) and post.kind == kind and (not meanings or post.word.meaning in meanings)
