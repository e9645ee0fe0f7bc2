"""Lowers so much of something that is not a card: "2 coins", "a wound", "dice equal to its cost"."""

from cardlang.lower import amounts, numbers
from cardlang.lower.scope import Scope
from cardlang.resolve import ellipsis
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Arithmetic,
    Phrase,
    Qualifier,
    Relative,
    Value,
    Word,
    is_qualifier,
    is_word,
    unbounded,
)
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate

_CHANGES = {"more": 1, "additional": 1, "less": -1, "fewer": -1}


def portion(value: Value, scope: Scope, *kinds: str, signed: bool = False) -> tuple[Word, e.Amount] | None:
    """The noun, which is a measure or else of one of these kinds, and how much of it.

    With `signed`, "2 less" is minus 2.
    """
    if isinstance(value, Arithmetic) and value.operator.kind == "OPERATOR":  # "that much damage plus 1"
        first = portion(value.left, scope, *kinds) if value.operator.meaning in ("plus", "minus") else None
        return first and (first[0], calculate(scope.use(value.operator), first[1], amounts.amount(value.right, scope)))
    if found := _share_of_a_counter(value, scope) or _so_much_as_a_stat(value, scope):
        return found
    bounds, inner = unbounded(value)
    if not isinstance(inner, Phrase) or sort_of(inner, scope) != "amount" or inner.last is None or inner.owner:
        return None
    if inner.is_word("amount") and isinstance(whole := inner.whole, Phrase) and whole.last and whole.posts:
        return so.noun(whole.last.name, whole.last.kind), amounts.amount(
            value, scope
        )  # "twice the amount of fame lost"
    noun = inner.last
    if (noun.name if noun.kind == "word" else noun.kind) not in (kinds or ("measure",)):
        return None
    if not all(bound.meaning in numbers.FACTORS for bound in bounds) or inner.or_more:
        return None
    phrase, up = numbers.rounding(inner, scope) if any(one.meaning == "half" for one in bounds) else (inner, False)
    assert isinstance(phrase, Phrase)
    change = next((word for word in (*phrase.determiners, *phrase.posts) if is_word(word, *_CHANGES)), None)
    amount = _how_much(
        phrase._replace(posts=tuple(post for post in phrase.posts if post is not change)), bool(bounds), scope
    )
    if amount is None:
        return None
    for bound in reversed(bounds):
        amount = numbers.scaled(bound, amount, up, scope)
    scope.use(word := phrase.words[-1])
    return word, _changed(amount, change, noun.name, signed, scope) if isinstance(change, Word) else amount


def _share_of_a_counter(value: Value, scope: Scope) -> tuple[Word, e.Amount] | None:
    """ "All but 2 of your silver", and "it" or "all of it" for the counter that has just been asked about."""
    bounds, inner = unbounded(value)
    but = [bound.meaning for bound in bounds] == ["all but"]
    if not isinstance(inner, Phrase) or inner.nouns or bool(bounds) != but or bool(inner.number) != but:
        return None
    whole = inner if inner.pronoun else inner.whole if but or inner.marks == ("all",) else None
    if not isinstance(whole, Phrase) or whole.posts or scope.home != "card":
        return None
    it = whole.stands_for == "it" and not any(one.is_one_card and not one.is_this for one in scope.referents)
    counter = scope.asked if it else amounts.amount(whole, scope) if but and sort_of(whole, scope) == "amount" else None
    if not isinstance(counter, e.Measure) or counter.name not in scope.vocabulary.counters:
        return None
    scope.use_all(value)
    kept = numbers.numeral(inner.number, scope) if inner.number else 0
    amount = e.Arithmetic("at least", calculate("minus", counter, kept), 0) if but else counter
    return so.noun(counter.name, "measure"), amount


def _so_much_as_a_stat(value: Value, scope: Scope) -> tuple[Word, e.Amount] | None:
    """ "Its Might damage"."""
    if not isinstance(value, Phrase) or [word.meaning.kind for word in value.words] != ["measure", "unit"]:
        return None
    if value.number or value.posts or not (value.owner or value.marks == ("its",)):
        return None
    scope.use(value.words[1])
    return value.words[1], amounts.amount(value._replace(nouns=((value.words[0],),)), scope)


def _how_much(phrase: Phrase, scaled: bool, scope: Scope) -> e.Amount | None:
    marks, post = phrase.marks, phrase.posts[0] if len(phrase.posts) == 1 else None
    if phrase.number is None and not marks and isinstance(post, Qualifier) and is_qualifier(post, "EQUAL"):
        scope.use(post.word)
        with scope.having(levels=(), reckoning=True):
            return amounts.amount(post.value, scope)
    if marks == ("as many",) and isinstance(post, Relative) and post.how == "as much":
        scope.take(phrase, "as many")
        return ellipsis.as_much_as(post.clauses[0], scope)
    if phrase.posts:
        return None
    if scaled and phrase.number is None and marks in (("your",), ("their",), ("its",)):  # "half your life"
        with scope.having(reckoning=True):
            return amounts.amount(phrase, scope)
    if phrase.number is None and marks[:1] not in (("a",), ("an",)):
        return None
    if phrase.number is None or marks[1:]:  # "an extra 2 coins"
        scope.take(phrase, "a", "an")
    return 1 if phrase.number is None else numbers.numeral(phrase.number, scope)


def _changed(amount: e.Amount, change: Word, noun: str, signed: bool, scope: Scope) -> e.Amount:
    """Under "instead", "2 more" is 2 more than it would have been. Elsewhere it is 2 besides."""
    sign = _CHANGES[scope.use(change)]
    if not scope.replacing or signed:
        if sign < 0 and not signed:
            raise senseless(change, 'Say less than what, as in "If ... would ..., ... 1 less instead".')
        return calculate("times", amount, sign)
    before = ellipsis.amount_replaced(noun, scope.event, scope)
    if before is None:
        raise senseless(change, "Say how much in all.")
    total = calculate("plus" if sign > 0 else "minus", before, amount)
    return total if sign > 0 else e.Arithmetic("at least", total, 0)
