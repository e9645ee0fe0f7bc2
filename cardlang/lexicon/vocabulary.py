"""The words of one game: what each noun and verb is, and the lexicon that finds them in a text."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from attrs import Factory, define, frozen

from cardlang.diagnostics import Diagnostic, InputError
from cardlang.lexicon.function_words import aliases
from cardlang.lexicon.inflection import pasts_of, singular, with_ing, with_s
from cardlang.lexicon.phrases import BUILT_IN, GAME, Lexicon, Reading
from cardlang.lexicon.synonyms import Synonym
from cardlang.sources.blocks import Block
from cardlang.sources.grids import Grid
from cardlang.sources.limits import MOST_NESTING
from cardlang.sources.passages import Passage
from cardlang_engine.effects.instructions import Instruction
from cardlang_engine.rulebook import Counter, Die, Fact, Parameter, Zone

T = TypeVar("T")

NounKind = Literal[
    "type",
    "card",
    "seat",
    "state",
    "opposite",
    "done",
    "term",
    "zone",
    "phase",
    "measure",
    "level",
    "trait",
    "unit",
    "die",
    "test",
    "role",
    "keyword",
    "shorthand",
    "scale",
    "rating",
    "local",
    "word",
]


class Noun(NamedTuple):
    """A "seat" is a player's name, "done" a participle used as an adjective, and "word" one of the language's own.

    A "trait" is a yes-or-no fact used as an adjective, and a "unit" what a verb's number counts.
    A "rating" is a number and a stat, as an adjective.
    """

    kind: NounKind
    name: str
    plural: bool = False


class Form(NamedTuple):
    verb: str
    tenses: frozenset[str]  # of "base", "third", "past" and "ing"
    received: bool = False  # its subject is the one that it is done to, as "take" is for "deal"
    word: str = ""  # which of the verb's synonyms it is a form of


@frozen
class Signature:
    """How a verb is used. The first parameter is its object; `agent` is its word for the card that does it.

    Several verbs may share a `word`. One with a `body` comes with a counter or a scale, and has no block.
    """

    name: str
    parameters: tuple[Parameter, ...] = ()
    block: Block | None = None
    third: str = ""
    past: str = ""
    agent: str | None = None
    needs_permission: bool = False
    doer: str | None = None  # the type of card that does it, where that is not a player
    roles: tuple[tuple[str, int], ...] = ()
    word: str = Factory(lambda self: self.name, takes_self=True)
    body: Instruction | None = None

    @cached_property
    def entities(self) -> list[int]:
        """Which of its objects are cards or players."""
        return [index for index, parameter in enumerate(self.parameters) if parameter.kind in ("card", "player")]

    @cached_property
    def main(self) -> int | None:
        """The object that it is done to, which "it" means afterwards."""
        return next(iter(self.entities), None)

    @cached_property
    def attaches(self) -> bool:
        """Whether it is a game's own word for attaching one card to another."""
        does = self.block.text("Does").casefold() if self.block else ""
        return does.startswith("attach ") and len(self.entities) == 2


class Circular(Exception):
    def __init__(self, names: list[str]) -> None:
        self.names = names


class Overgrown(Exception):
    """Its text says which limit a definition is over."""

    @classmethod
    def deep(cls) -> Overgrown:
        return cls(f"The words that this is defined by are nested more deeply than the limit of {MOST_NESTING}")


IN_TURN, TOGETHER = "each player in turn", "everyone, led by each player in turn"  # how a phase is taken
LAST_ROLL = "latest roll"  # a measure of each player who has rolled
_TERMINALS = {"measure": "STAT", "zone": "ZONE", "phase": "PHASE"}  # what such a noun is, besides a noun
_OWN_NOUNS = """card player opponent controller owner holder host attachment neighbour enemy copy duplicate one name
    roll result die success failure test phase game ability text effect option teammate tie pair set run size length
    type"""
_OWN_WORDS = """other others random friendly own non active number amount rest remaining even odd empty natural
    adjacent unaffected new heads tails control out left right opposite stats"""
_COUNTABLE = ("type", "card", "term", "zone", "phase", "measure", "level", "unit", "die", "test", "word")


@define
class Vocabulary:
    title: str
    players: tuple[str, ...]
    problems: list[Diagnostic]
    lexicon: Lexicon = Factory(Lexicon)
    teams: tuple[tuple[int, ...], ...] = ()
    types: dict[str, Block] = Factory(dict)
    stats: dict[str, Block] = Factory(dict)
    stat_holders: dict[str, str] = Factory(dict)
    usual_stats: dict[str, int] = Factory(dict)
    counters: dict[str, Counter] = Factory(dict)
    facts: dict[str, Fact] = Factory(dict)
    scales: dict[str, tuple[str, ...]] = Factory(dict)  # the levels of each scale, measure or die that has any
    usual_levels: dict[tuple[str, ...], int] = Factory(dict)
    dice: dict[str, Die] = Factory(dict)
    tests: dict[str, Block] = Factory(dict)
    tables: dict[str, list[Grid]] = Factory(dict)  # by each word that they define
    roles: dict[str, bool] = Factory(dict)  # whether each is a player's
    states: dict[str, Block] = Factory(dict)
    phases: set[str] = Factory(set)
    trick: str | None = None  # the zone that is one, if any
    untold: set[str] = Factory(set)  # the counters and states that only keep track of a trick
    numbered: dict[str, str] = Factory(dict)  # the counter of each phase that is counted, besides the Turn
    turns_are_shared: bool = False  # so that "next Turn" is the very next, whoever leads it
    zones: dict[str, Zone] = Factory(dict)
    zone_nouns: dict[str, str] = Factory(dict)  # as after "your": "play area" for "in play"
    terms: dict[str, Block] = Factory(dict)
    keywords: dict[str, Block] = Factory(dict)
    labels: dict[str, Block] = Factory(dict)
    shorthands: dict[str, Block] = Factory(dict)
    synonyms: list[Synonym] = Factory(list)
    verbs: dict[str, Signature] = Factory(dict)
    stat_verbs: dict[str, str] = Factory(dict)  # as "cost" is for a card's price
    had_anywhere: bool = False  # whether the cards that a player "has" include those not in play
    any_option: bool = False  # whether a player may take an option that would do nothing
    actor_types: frozenset[str] = frozenset()  # those whose cards have a zone of their own, or do a verb
    attached_types: frozenset[str] = frozenset()  # those whose cards the rules attach to others
    readings: dict[str, Passage] = Factory(dict)  # the designer's answers, by the folded name of each card
    shared_names: set[str] = Factory(set)  # those that several different cards have
    card_types: dict[str, frozenset[str]] = Factory(dict)
    sentences: OrderedDict[object, Any] = Factory(OrderedDict)  # what has been made of those already read
    _meanings: dict[tuple[str, str], Any] = Factory(dict)
    _pending: list[tuple[str, str]] = Factory(list)
    _depths: dict[tuple[str, str], int] = Factory(dict)  # how many definitions lie within each other, under each

    def add_own_words(self) -> None:
        """The language's nouns and aliases, which every game starts with."""
        for name in _OWN_NOUNS.split():
            self.add_noun(name, "word", origin=BUILT_IN, plural="dice" if name == "die" else None)
        for name in _OWN_WORDS.split():
            self.lexicon.add(name, Reading("NOUN", Noun("word", name), BUILT_IN))
        for terminal in ("NOUN", "STAT"):
            self.lexicon.add("roll", Reading(terminal, Noun("measure", LAST_ROLL), BUILT_IN))
        spelt = [(alias, list(self.lexicon.readings(alias.word))) for alias in aliases()]
        for alias, readings in spelt:
            for reading in readings:
                if alias.terminal in (None, reading.terminal):
                    self.lexicon.add(alias.written, reading)

    def with_another_player(self) -> Vocabulary:
        twin = copy(self)
        twin.players = (*self.players, "another player")
        twin.sentences, twin._meanings = OrderedDict(), dict(self._meanings)
        return twin

    def add_noun(
        self,
        phrase: str,
        kind: NounKind,
        name: str | None = None,
        origin: int = GAME,
        plural: str | None = None,
    ) -> None:
        name = name or phrase
        forms = {phrase: False}
        if kind in _COUNTABLE:
            forms.setdefault(plural or with_s(phrase), True)
        if kind in ("measure", "unit", "level") and (one := singular(phrase)):
            forms[one] = False
        for form, is_plural in forms.items():
            self.lexicon.add(form, Reading("NOUN", Noun(kind, name, is_plural), origin))
            if terminal := _TERMINALS.get("phase" if kind == "word" and name in ("phase", "game") else kind):
                self.lexicon.add(form, Reading(terminal, Noun(kind, name, is_plural), origin))

    def add_verb(
        self, phrase: str, name: str, origin: int, third: str = "", pasts: tuple[str, ...] = (), received: bool = False
    ) -> None:
        first, space, rest = phrase.partition(" ")
        pasts = pasts or pasts_of(phrase)
        spelt = {"base": (phrase,), "third": (third or with_s(first) + space + rest,), "past": pasts}
        for form in dict.fromkeys(form for forms in spelt.values() for form in forms):
            tenses = frozenset(tense for tense, forms in spelt.items() if form in forms)
            self.lexicon.add(form, Reading("VERB", Form(name, tenses, received, phrase), origin))
        if received:
            return
        for form in pasts:
            self.lexicon.add(form, Reading("PARTICIPLE", name, origin))
            self.lexicon.add(form, Reading("NOUN", Noun("done", name), BUILT_IN))
        stem = pasts[0].partition(" ")[0]
        gerund = (
            (stem[:-2] + "ing" if stem.endswith("ed") and not stem.endswith("ied") else with_ing(first)) + space + rest
        )
        self.lexicon.add(gerund, Reading("GERUND", name, origin))
        self.lexicon.add(gerund, Reading("VERB", Form(name, frozenset(["ing"]), word=phrase), origin))

    def stat_called(self, word: str) -> str | None:
        """The stat that a word such as "cost" names, if the game has one."""
        nouns = (reading.meaning for reading in self.lexicon.readings(word) if reading.terminal == "STAT")
        return next((noun.name for noun in nouns if isinstance(noun, Noun) and noun.name in self.stats), None)

    @property
    def paired_stats(self) -> tuple[str, str] | None:
        """The two that "+1/+2" is about."""
        pairs = ((name, block.text("Paired with")) for name, block in self.stats.items())
        return next((pair for pair in pairs if pair[1] in self.stats), None)

    @property
    def suits(self) -> list[str]:
        """The stats of cards that have levels."""
        return [name for name in self.stats if name in self.scales and self.measured_on(name) == "card"]

    @property
    def cards_act(self) -> bool:
        """Whether "you" can be a card: one that has a hand of its own, or that does a verb."""
        return bool(self.actor_types)

    @property
    def has_a_faulty_definition(self) -> bool:
        """Text that uses one fails with no mistake of its own."""
        return any(meaning is InputError for meaning in self._meanings.values())

    def titles(self) -> dict[object, str]:
        """The terms for players that have been compiled, by the test that each stands for."""
        terms = {name: found for (kind, name), found in self._meanings.items() if kind == "term"}
        return {term.test: name for name, term in terms.items() if getattr(term, "players", False)}

    def compiled(self, kind: str) -> dict[str, Any]:
        """The definitions of one kind that have been compiled, by name."""
        return {name: found for (own, name), found in self._meanings.items() if own == kind and found is not InputError}

    def printed(self, block: Block) -> dict[int | None, Any]:
        """What a keyword or a shorthand means, by each number that it has been compiled with."""
        return {
            None if (number := kind.removeprefix(f"{block.kind} ")) == "None" else int(number): found
            for (kind, name), found in self._meanings.items()
            if name == block.name and kind.startswith(f"{block.kind} ") and found is not InputError
        }

    def measured_on(self, measure: str) -> str:
        """Whether a measure belongs to the "game", a "player", a "card", "either" of those or a "pair" of cards."""
        declared = self.counters.get(measure) or self.facts.get(measure)
        of: str = declared.of if declared else self.stat_holders.get(measure, "card")
        return {"team": "player", "pile": "card"}.get(of, "player" if measure == LAST_ROLL else of)

    def meaning(self, kind: str, name: str, work_out: Callable[[], T]) -> T:
        """A definition, compiled when first needed. One that fails is reported once, and not at each use."""
        key = (kind, name)
        if key in self._pending:
            raise Circular([name for _, name in self._pending[self._pending.index(key) :]])
        if self._pending and len(self._pending) + self._depths.get(key, 0) >= MOST_NESTING:
            raise Overgrown.deep()
        if key not in self._meanings:
            self._pending.append(key)
            try:
                self._meanings[key] = work_out()
            except InputError as mistake:
                self.problems.extend(mistake.diagnostics)
                self._meanings[key] = InputError
            finally:
                self._pending.pop()
        if self._meanings[key] is InputError:
            raise InputError()
        for user in self._pending[-1:]:
            self._depths[user] = max(self._depths.get(user, 0), self._depths.get(key, 0) + 1)
        return self._meanings[key]  # type: ignore[no-any-return]
