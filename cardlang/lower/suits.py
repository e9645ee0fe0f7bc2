"""Lowers cards that are picked out by a stat's level: "a red card", "a card of the led suit"."""

from collections.abc import Sequence
from itertools import combinations

from cardlang.lexicon.phrases import CARD_NAME
from cardlang.lower.scope import Scope
from cardlang.semantics.forms import Word
from cardlang.semantics.mistakes import misfit, unclear
from cardlang_engine.effects import values as e


def having(stat: str, value: e.Amount, scope: Scope) -> e.Test:
    each = scope.fresh()
    return e.Such(each, e.Compare(e.Measure(stat, each), "==", value))


def of_level(word: Word, scope: Scope) -> e.Test:
    name, scales = word.meaning.name, scope.vocabulary.scales
    stat = _only([stat for stat in scope.vocabulary.suits if name in scales[stat]], word)
    return having(stat, e.Level(name, scales[stat].index(name)), scope)


def refuse_a_name(words: Sequence[Word], scope: Scope) -> None:
    """Where a level is part of a card's name, the name is meant."""
    if not any(word.meaning.kind == "level" for word in words):
        return
    for start, end in combinations(range(len(words) + 1), 2):
        if any(word.meaning.kind == "level" and word.tokens for word in words[start:end]):
            readings = scope.vocabulary.lexicon.readings(scope.quote(words[start:end]).strip('"'))
            if any(reading.origin == CARD_NAME for reading in readings):
                raise misfit(words[start:end], "a word for a card or a player", weak=True)


def stat_with(levels: tuple[str, ...], form: object, scope: Scope) -> str:
    return _only([stat for stat in scope.vocabulary.suits if scope.vocabulary.scales[stat] == levels], form)


def _only(stats: list[str], form: object) -> str:
    if not stats:
        raise misfit(form, "a word for a card or a player", weak=True)
    if stats[1:]:
        raise unclear(f"{{}} could be a card's {' or '.join(stats)}", form, f'Write "whose {stats[0]} is ...".')
    return stats[0]
