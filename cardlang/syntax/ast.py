"""The typed syntax tree of one reading of a sentence. It has every word that is more than punctuation."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, TypeAlias

from cardlang.syntax.layout import Sentence

Tokens: TypeAlias = int  # a set of a sentence's atoms, with one bit for each


class Word(NamedTuple):
    """A phrase of the lexicon: the terminal that it was read as, what it means, and where it stands.

    `key` is its first atom, which tells a signed or spelt-out number from a plain one.
    """

    kind: str
    meaning: Any
    tokens: Tokens = 0
    key: str = ""


class Head(NamedTuple):
    """A phrase up to its last noun: "2", "your opponent's hand", "a Spell or Beast". `words` are in their order."""

    owner: Head | None
    words: tuple[Word, ...]


class Described(NamedTuple):
    head: Head
    posts: tuple[Post, ...]


class PartOf(NamedTuple):
    head: Head
    whole: Value


class Prefixed(NamedTuple):
    """ "Up to 3", "Cost 2"."""

    word: Word
    value: Value


class Infixed(NamedTuple):
    """Two values with "and", "plus" or "the higher of" to join them."""

    left: Value
    word: Word
    right: Value


class Between(NamedTuple):
    measure: Head
    ends: tuple[Value, ...]


class Whoever(NamedTuple):
    word: Word
    relative: Test


Value: TypeAlias = Described | PartOf | Prefixed | Infixed | Between | Whoever


class Located(NamedTuple):
    word: Word
    places: tuple[Head, ...]


class Qualifier(NamedTuple):
    """A value after a noun. `how` is the word before it, or the name of the rule where that word is not kept."""

    how: Word | Literal["equal to", "except"]
    value: Value


class PaidIn(NamedTuple):
    counter: Word


class Relative(NamedTuple):
    how: Literal["that", "gapped", "as much", "whose"]
    subject: Head | None
    tests: tuple[Test | Terse, ...]
    seat: Word | None = None  # of its subject, as in "the player to your left"


class Done(NamedTuple):
    participle: Word
    tails: tuple[Argument | Period | Word, ...]


Post: TypeAlias = Word | Located | Qualifier | PaidIn | Relative | Done


class Argument(NamedTuple):
    word: Word
    value: Value | None = None


class Clause(NamedTuple):
    """`verbs` has the words that join them too."""

    subject: Value | None
    auxiliaries: tuple[Word, ...]
    verbs: tuple[Word, ...]
    object: Value | None
    arguments: tuple[Argument, ...]


class Test(NamedTuple):
    clause: Clause
    when: Period | Word | None = None


class Terse(NamedTuple):
    """A condition with no subject and no verb: "while exhausted"."""

    complement: Value | Post


class Junction(NamedTuple):
    word: Literal["and", "or"]
    parts: tuple[Condition, ...]


Condition: TypeAlias = Test | Terse | Junction


class Period(NamedTuple):
    word: Word | None
    phase: Head
    within: Word | None = None
    outer: Head | None = None
    edge: Word | None = None


class Proviso(NamedTuple):
    word: Word
    condition: Condition
    meanwhile: Condition | None = None


class Frequency(NamedTuple):
    times: Word
    period: Period


class Repeated(NamedTuple):
    """ "Now and at ...", or with `next`, "this Turn and next"."""

    period: Period
    next: bool


class Manner(NamedTuple):
    how: Literal["for each", "starting with", "naming", "on a roll", "limited"]
    value: Value
    word: Word | None = None


class Infinitive(NamedTuple):
    """A verb with no objects of its own: "for you to discard", "from being played", "on attack"."""

    how: Literal["purpose", "outcome", "hindrance", "on doing"]
    verb: Word
    subject: Head | None = None


class InsteadOf(NamedTuple):
    word: Word
    verb: Word | None
    value: Value | None
    arguments: tuple[Argument, ...]


class Printed(NamedTuple):
    """A keyword or a label, with its number, or with another label that shares its text."""

    word: Word
    number: Word | None = None
    other: Word | None = None


Adjunct: TypeAlias = Word | Period | Proviso | Frequency | Repeated | Manner | Infinitive | InsteadOf | Printed


class Bare(NamedTuple):
    """A step with no verb: "+2 Cards", "... and 1 to its controller"."""

    value: Value
    arguments: tuple[Argument, ...]


class Step(NamedTuple):
    core: Clause | Bare | Printed | Word
    adjuncts: tuple[Adjunct, ...]


class Block(NamedTuple):
    """The lines under a colon."""

    sentence: Sentence


class Series(NamedTuple):
    how: Literal["chain", "either"]
    parts: tuple[Statement, ...]
    joiners: tuple[Word, ...]


class Opened(NamedTuple):
    opener: Adjunct
    body: Statement


class Priced(NamedTuple):
    """`word` is "to" or "for", or None for a colon."""

    price: Statement
    word: Word | None
    body: Statement


class CostTo(NamedTuple):
    """ "As an additional cost to play this, ..."."""

    word: Word
    verb: Word
    card: Head
    body: Statement


class Menu(NamedTuple):
    step: Step
    bodies: tuple[Statement, ...]


class Headed(NamedTuple):
    """ "Dealer only", "5-6: ..."."""

    value: Value
    only: Word | None
    body: Statement | None


Statement: TypeAlias = Step | Block | Series | Opened | Priced | CostTo | Menu | Headed | Frequency


class Text(NamedTuple):
    """The sentences of a stretch with no full stop in it. A break's meaning is whether it starts a line."""

    sentences: tuple[Statement, ...]
    breaks: tuple[Word, ...]


Tree: TypeAlias = Text | Value | Condition | Adjunct
