"""What is known partway through a text: who "you" is, what has been spoken of, and which words have been used."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol, Self, TypeVar

from cardlang.lexicon.phrases import Lexicon
from cardlang.lexicon.vocabulary import Overgrown, Vocabulary
from cardlang.resolve.choices import Answer, Choices
from cardlang.resolve.descriptions import Description, Term
from cardlang.resolve.referents import Referent
from cardlang.semantics.forms import Clause, Phrase, Tokens, Word, tokens_of
from cardlang.sources.blocks import Block
from cardlang.sources.limits import MOST_NESTING, MOST_PARTS
from cardlang.sources.passages import Passage
from cardlang.syntax.layout import Sentence
from cardlang_engine.effects.instructions import Instruction
from cardlang_engine.effects.trees import depth, rename, walk
from cardlang_engine.effects.values import THIS, YOU, Ref, Test, Things

T = TypeVar("T")
Home = Literal["card", "rule", "verb", "phase", "ruling"]
USUALLY, FOR_A_PLAYER = "Usually", "For a player"


class Definitions(Protocol):
    """The words that a game defines by other words, which are compiled when first needed."""

    def term(self, name: str, vocabulary: Vocabulary) -> Term: ...

    def usually(
        self, block: Block | None, vocabulary: Vocabulary, index: int = 0, key: str = USUALLY
    ) -> Description | None: ...


class Bearer(NamedTuple):
    """The card whose text this is. A card with no types stands for any."""

    name: str = ""
    types: frozenset[str] = frozenset()
    stats: frozenset[str] = frozenset()  # those that it prints
    stays: bool = True  # whether its standing text can ever apply


class Default(NamedTuple):
    """What was filled in where the text is silent: tests of some cards, or the cards themselves."""

    filled: tuple[Test, ...] | Things
    sentence: str


class _Having:
    __slots__ = ("before", "own")

    def __init__(self, own: dict[str, Any], before: dict[str, Any]) -> None:
        self.own, self.before = own, before

    def __enter__(self) -> None: ...

    def __exit__(self, *_: object) -> None:
        self.own.update(self.before)


class Context:
    """Each reading of a sentence works on a branch of this, and only the one that survives is kept."""

    home: Home = "rule"
    bearer: Bearer | None = None
    standard: bool = False  # it is in the standard vocabulary, whose zones a game may have made shared
    you: Things = YOU
    referents: tuple[Referent, ...] = ()
    refs: int = THIS.number
    last: Instruction | None = None  # the latest instruction, for "gain 4 instead"
    kind: tuple[Test, ...] = ()  # what was last asked for in vain, for "if you have no Mules, gain one"
    kinds_named: frozenset[str] = frozenset()  # the types of card that the sentence before named
    defaults: tuple[Default, ...] = ()
    answers: tuple[Answer, ...] = ()
    synonyms: tuple[tuple[str, str], ...] = ()  # each sentence that a game's own synonym reworded, and how
    assumes_a_host: bool = False  # "this Beast" is on a card that is none
    choices: Choices
    tries_each_way: bool = False
    sentence: Sentence | None = None  # the one in hand
    # The rest lasts for one sentence, or for a part of one.
    used: Tokens = 0
    names: tuple[tuple[Word, str], ...] = ()  # each word that must show in the effect, and as what
    actor: Things | None = None  # whose hand a bare "hand" is
    source: Things | None = None  # the card that is said to do it, where a player is the one who acts
    possessor: Things | None = None  # whose stat a bare stat is
    spent: tuple[Referent, ...] = ()  # in "discard a card to ready it", it is not the card discarded
    in_a_trigger_opening: bool = False
    in_opener: bool = False  # where "it" may look ahead to this card
    as_subject: bool = False  # of something that is then done or had
    alongside: tuple[str, ...] = ()  # the verbs of "tire or discard a card", which share their object
    borrowed_you: bool = False  # "you" stands for whoever picks from a list, and is not this card's player
    ends_a_step: bool = False  # the words in hand stand after the clause that they qualify
    reckoning: bool = False  # after "equal to"
    pricing: bool = False  # it is about what cards cost, which matters before they are in play

    def __init__(self, definitions: Definitions, vocabulary: Vocabulary, passage: Passage, lexicon: Lexicon) -> None:
        self.definitions, self.vocabulary, self.passage, self.lexicon = definitions, vocabulary, passage, lexicon
        self.choices = Choices({})

    def branch(self, **settings: Any) -> Self:
        twin = object.__new__(self.__class__)
        twin.__dict__ = self.__dict__ | settings
        return twin

    def having(self, **settings: Any) -> _Having:
        own, before = self.__dict__, {}
        for name in settings:
            before[name] = getattr(self, name)
        own |= settings
        return _Having(own, before)

    @property
    def doer(self) -> Things:
        return self.actor or self.you

    @property
    def asks_about_a_card(self) -> bool:
        """Whether the words in hand are part of a condition or a comparison."""
        return False

    @property
    def speaks_of_each(self) -> bool:
        """Whether the words in hand are an amount or a condition, in standing text about several cards."""
        return False

    @property
    def compares(self) -> bool:
        """Whether the words in hand are what something is compared with, as in "less than this"."""
        return False

    def kinds(self) -> set[str]:
        """The types of card that this sentence has named so far."""
        return {name for _, name in self.names if name in self.vocabulary.types} - {"card"}

    def stretch(self, form: object) -> tuple[int, int]:
        """Where some words stand in the passage. With none, it is the whole sentence."""
        atoms, tokens = self.sentence.atoms if self.sentence else (), tokens_of(form)
        first, last = ((tokens & -tokens).bit_length() - 1, tokens.bit_length() - 1) if tokens else (0, -1)
        return (atoms[first].start, atoms[last].end) if atoms else (0, len(self.passage.text))

    def quote(self, form: object) -> str:
        start, end = self.stretch(form)
        return '"' + " ".join(self.passage.text[start:end].split()).strip('"') + '"'

    # Accounting for words

    def use(self, word: Word) -> Any:
        """Its meaning, now that it has a part in the effect."""
        self.used |= word.tokens
        return word.meaning

    def use_all(self, form: object) -> None:
        self.used |= tokens_of(form)

    def take(self, form: Phrase | Clause, *meanings: str) -> bool:
        """Uses those of these small words that a phrase or a clause has. Any others stay unaccounted for."""
        found = False
        for word in form.determiners if isinstance(form, Phrase) else form.auxiliaries:
            if word.meaning in meanings:
                self.used, found = self.used | word.tokens, True
        return found

    def expect(self, word: Word, name: str) -> None:
        """Uses a word on the condition that this name reaches the effect."""
        self.used |= word.tokens
        self.names += ((word, name),)

    def excuse(self, name: str) -> None:
        """A word has done its work without showing in the effect, as "Spell" does in choosing the Spell deck."""
        self.names = tuple(pair for pair in self.names if pair[1] != name)

    def fill_in(self, filled: tuple[Test, ...] | Things) -> None:
        self.defaults += (Default(filled, self.sentence.text if self.sentence else self.passage.flat),)

    def choose(self, form: object, question: str, *wordings: str | None) -> int:
        """Which way some words are taken in this attempt. Each wording would say one way outright."""
        way = self.choices.pick((question, at := self.stretch(form)), len(wordings))
        self.answers += (Answer(question, at, wordings[way] if tokens_of(form) else None),)
        return way

    # Names and referents

    def fresh(self, label: str = "it") -> Ref:
        self.refs += 1
        return Ref(self.refs, label)

    def borrow(self, template: T, given: dict[Ref, Things] | None = None) -> T:
        """A definition's meaning for use here: with names of its own, and this text's "you"."""
        names: dict[Ref, Things] = {YOU: self.you, THIS: THIS} | (given or {})
        parts = walk(template)
        if len(parts) > MOST_PARTS:
            raise Overgrown(f"Spelt out, a word of this is over the limit of {MOST_PARTS:,} parts")
        if len(parts) > MOST_NESTING and depth(template) > MOST_NESTING:
            raise Overgrown.deep()
        changes = False
        for ref in parts:
            if isinstance(ref, Ref):
                if ref not in names:
                    names[ref] = self.fresh(ref.label)
                changes = changes or names[ref] != ref
        return rename(template, names.__getitem__) if changes else template

    def mention(self, referent: Referent) -> None:
        self.referents += (referent,)

    def latest(self, fits: Callable[[Referent], object]) -> Referent | None:
        for referent in reversed(self.referents):
            if fits(referent):
                return referent
        return None

    def forget(self, which: Callable[[Referent], object]) -> None:
        self.referents = tuple([referent for referent in self.referents if not which(referent)])

    def term(self, name: str) -> Term:
        return self.definitions.term(name, self.vocabulary)

    def usually(self, verb: str, index: int = 0, key: str = USUALLY) -> Description | None:
        return self.definitions.usually(self.vocabulary.verbs[verb].block, self.vocabulary, index, key)
