"""Where in a text a form is being lowered: inside what price, trigger or loop, and with what still to be done first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from cardlang.lexicon.phrases import Lexicon
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.resolve.context import Context, Definitions
from cardlang.resolve.descriptions import Description
from cardlang.semantics.forms import Adjunct, Post, Tokens, Value
from cardlang.sources.blocks import Block
from cardlang.sources.passages import Passage
from cardlang.syntax.layout import Sentence
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Meaning
from cardlang_engine.effects.trees import walk

_COUNTS = re.compile(r"(?i)th(at|is)\s+(many|much|way|amount)")
_ASKS_IF_DONE = re.compile(r"(?i)\bif \w+ (do|did|can)")


class Compiler(Definitions, Protocol):
    """A phrase can hold a clause, and a sentence a whole text. Those few calls go back up through this."""

    def qualified(self, cards: Description, post: Post, following: Sequence[Post], scope: Scope) -> Description: ...

    def amount(self, value: Value, scope: Scope) -> e.Amount: ...

    def place(self, value: Value | None, scope: Scope) -> e.Place: ...

    def lines(self, sentences: Sequence[Sentence], scope: Scope) -> i.Instruction: ...

    def quoted(self, passage: Passage, vocabulary: Vocabulary) -> Meaning: ...

    def keyword(self, block: Block, number: int | None, vocabulary: Vocabulary) -> Meaning: ...

    def label(self, block: Block, number: int | None, vocabulary: Vocabulary) -> Adjunct | None: ...


class Lapse(NamedTuple):
    """Standing text about "the next" or "the first" of something holds while there has been none."""

    none_yet: e.Test
    until: i.Moment | None
    recurs: bool = False
    once: bool = False  # it is good for one event


def counts_what_was_done(text: str) -> bool:
    return bool(_COUNTS.search(text)) and not _ASKS_IF_DONE.search(text)


class Scope(Context):
    standing: bool = False  # whether text may stay in force here without saying for how long
    opening: bool = False  # nothing of a card's text has been read yet
    counts_again: bool = False  # the text says "that many" somewhere
    counted_later: bool = False  # a later sentence counts what has been done, and none asks whether all of it was
    in_loop: bool = False
    in_a_menu: bool = False  # the words in hand are one of several options
    asked: e.Amount | None = None  # the number that a condition last asked about, for "all of it"
    so_far: i.Instruction | None = None  # all that the next sentence will be joined to
    in_a_trigger: bool = False  # the sentence before was a trigger, which this one may go on with
    repeats: Literal["steps", "all"] | None = None  # what some sentence has said to repeat
    as_a_batch: bool = False  # the event in hand has said "one or more"
    after_an_ability: bool = False  # which any further sentence of a rule goes on with
    goes_on: bool = False  # whether more sentences follow
    awaited: tuple[e.Ref, ...] = ()  # names that a later sentence must use, if this reading is to be right
    # The rest lasts for one sentence, or for a part of one.
    subject: tuple[e.Things, frozenset[str]] | None = None  # who a verb with no subject goes on being about
    topic: Description | None = None  # who standing text with no subject goes on being about
    at_least: bool = False  # whether a plain number is reached, and not matched exactly
    levels: tuple[str, ...] = ()  # the scale that a level is expected to be on
    measuring: str | None = None  # the stat that an amount is compared with, for "more than it"
    picking: bool = False  # whether the cards in an event are chosen now, as for "prevent the next 2"
    event: e.Pattern | None = None  # what "would" happen
    replacing: bool = False  # under an "instead"
    price: Literal["colon", "purchase"] | None = None
    quantifiers: tuple[tuple[e.Ref, Description], ...] | None = None  # in a condition, each "a player's ..."
    timed: bool = False
    during: bool = False
    within_a_phase: bool = False  # where "extra" cards would have to be added to what that phase does
    ranked: e.Extreme | None = None  # those who have "the most" of something, as last spoken of
    moving: Description | None = None  # the cards that a verb has in hand, while its other objects are read
    the_one: bool = False  # the adjectives in hand are after "the", and before a singular noun
    tied: bool = False  # under "on a tie"
    since: str | None = None  # the phase that is ending, over which the past tense looks back
    asks_once: bool = False  # it is under an "if"
    for_good: bool = False  # a change is made once, although it stands at the top of the text
    otherwise: bool = False  # a change is the other case of a standing one
    last_stat: str | None = None  # for a later number that has no noun
    granting: bool = False  # the step before has given something a keyword or a stat
    lapse: Lapse | None = None
    first: tuple[Tokens, e.Things] | None = None  # "starting with ..."
    secret: Tokens | None = None
    later: bool = False  # the step is put off until some moment
    put_off: bool = False  # the sentence is for the next of some phase
    named_the_top: bool = False  # the latest act was done to "the top card" of a pile
    as_far_as: Description | None = None  # "until you reveal a Spell"
    prelude: tuple[i.Instruction, ...] = ()  # rolls and choices to make before the instruction in hand

    def __init__(self, compiler: Compiler, vocabulary: Vocabulary, passage: Passage, lexicon: Lexicon) -> None:
        super().__init__(compiler, vocabulary, passage, lexicon)
        self.compiler = compiler

    @property
    def asks_about_a_card(self) -> bool:
        return self.quantifiers is not None or self.measuring is not None

    @property
    def speaks_of_each(self) -> bool:
        return self.ends_a_step and self.topic is not None and self.topic.known is None and not self.topic.players

    @property
    def compares(self) -> bool:
        return self.measuring is not None

    def noted(self, amount: e.Amount) -> e.Ref:
        """A name for what an amount is before the instruction in hand."""
        name = self.fresh("that many")
        self.prelude += (i.Note(amount, name),)
        return name

    def kept(self, amount: e.Amount) -> e.Amount:
        """An amount that "that many" may mean later, when what it was read from may have changed."""
        changes = (
            self.counts_again
            and self.home == "card"
            and any(isinstance(part, e.Measure | e.Select) for part in walk(amount))
        )
        return self.noted(amount) if changes else amount

    def is_counted_after(self, form: object) -> bool:
        rest = self.passage.text[self.stretch(form)[1] : self.stretch(None)[1]]
        return self.counted_later or counts_what_was_done(rest)

    def whoever_starts(self) -> e.Things | None:
        """For a loop over players, which is what "starting with" is about."""
        tokens, first = self.first or (0, None)
        self.used, self.first = self.used | tokens, None
        return first

    def in_secret(self) -> bool:
        tokens, self.secret = self.secret, None
        self.used |= tokens or 0
        return tokens is not None
