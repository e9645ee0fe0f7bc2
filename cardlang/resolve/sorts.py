"""What sort of thing a phrase names."""

from typing import Literal

from cardlang.resolve import outcomes
from cardlang.resolve.context import Context
from cardlang.resolve.descriptions import NumberTerm
from cardlang.semantics.forms import Bounded, Listed, Located, Phrase, Quotation, Value

Sort = Literal["things", "amount", "place", "phase", "text"]
_NUMERIC_WORDS = ("roll", "result", "number", "amount", "die", "success", "failure", "test", "heads", "tails")
_COUNTED_WORDS = ("pair", "set", "run", "size", "length", "space", "row", "column", "lane")
_NUMERIC_KINDS = ("measure", "level", "unit", "die", "test", "shorthand", "scale")


def sort_of(value: Value, scope: Context) -> Sort:
    if isinstance(value, Phrase):
        return _of_phrase(value, scope)
    if isinstance(value, Listed):
        return sort_of(value.items[0], scope)
    if isinstance(value, Bounded):
        return sort_of(value.value, scope)
    return "text" if isinstance(value, Quotation) else "amount"


def _of_phrase(phrase: Phrase, scope: Context) -> Sort:
    if not phrase.nouns:
        marks, whole = phrase.marks, phrase.whole
        if whole is not None:  # "the highest of 2d6"
            return "amount" if {"highest", "lowest"} & set(marks) and sort_of(whole, scope) == "amount" else "things"
        if marks == ("the", "total"):
            return "amount"
        of_cards = {"top", "bottom", "target"} & set(marks) or any(isinstance(post, Located) for post in phrase.posts)
        return "amount" if phrase.number is not None and not of_cards else "things"
    kind, name, _ = phrase.nouns[-1][-1].meaning
    if (
        phrase.determiners
        and phrase.determiners[0].meaning in ("the", "that")
        and (named := outcomes.labelled(name, scope))
    ):
        return "place" if named.kind == "place" else "things" if named.is_a_thing else "amount"
    if kind == "level" and _names_cards(phrase, name, scope):
        return "things"
    if kind == "word" and name in _COUNTED_WORDS:
        return "amount"
    if kind == "word":
        return "phase" if name in ("phase", "game") else "amount" if name in _NUMERIC_WORDS else "things"
    if kind == "term":
        return "amount" if isinstance(scope.term(name), NumberTerm) else "things"
    return (
        "place" if kind == "zone" else "phase" if kind == "phase" else "amount" if kind in _NUMERIC_KINDS else "things"
    )


def _names_cards(phrase: Phrase, level: str, scope: Context) -> bool:
    """ "A Cup" is a card, unless dice show that level too, or a verb counts in it."""
    vocabulary = scope.vocabulary
    if not (phrase.determiners or phrase.number or phrase.posts or phrase.words[1:] or phrase.words[-1].meaning.plural):
        return False
    counted = (p.levels for verb in vocabulary.verbs.values() for p in verb.parameters[1:] if not p.preposition)
    elsewhere = any(level in levels for levels in (*counted, *(die.levels for die in vocabulary.dice.values())))
    return not (elsewhere or getattr(scope, "levels", None)) and any(
        level in vocabulary.scales[s] for s in vocabulary.suits
    )
