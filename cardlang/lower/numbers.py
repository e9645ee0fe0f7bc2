"""Numbers as a text gives them: numerals, dice to be rolled, levels, and the bounds that go before them."""

from typing import cast

from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes
from cardlang.resolve.referents import Referent
from cardlang.semantics.forms import Of, Phrase, Value, Word, is_word
from cardlang.semantics.mistakes import Mistake, misfit, senseless, unclear
from cardlang.sources.limits import MOST_SIDES
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.rules.limits import MOST_DICE

# Each bound, as a comparison with the number plus an offset.
_BOUNDS: dict[str, tuple[e.Comparison, int]] = {
    **dict.fromkeys(("up to", "at most"), ("<=", 0)),
    **dict.fromkeys(("exactly", "equal to"), ("==", 0)),
    "more than": (">=", 1),
    "less than": ("<=", -1),
    "at least": (">=", 0),
}
FACTORS: dict[str, e.Operator] = {"twice": "times", "double": "times", "triple": "times", "half": "divided by"}


def scaled(factor: Word, number: e.Amount, up: bool, scope: Scope) -> e.Amount:
    said = scope.use(factor)
    return calculate("divided up by" if up and said == "half" else FACTORS[said], number, 2 + (said == "triple"))


def bounded(bound: Word, number: e.Amount, scope: Scope) -> tuple[e.Comparison, e.Amount]:
    if bound.meaning in FACTORS:
        return "==", scaled(bound, number, False, scope)
    if bound.meaning not in _BOUNDS:
        raise senseless(bound)
    comparison, offset = _BOUNDS[scope.use(bound)]
    return comparison, calculate("plus" if offset > 0 else "minus", number, 1) if offset else number


def direction(word: Word, scope: Scope, of_a_roll: bool = False) -> e.Comparison:
    """Of "or more" and its like. A better roll is a higher one, and nothing says what a better stat is."""
    said = scope.use(word)
    if said in ("or better", "or worse") and not of_a_roll:
        ways = ("or more", "or less") if said == "or better" else ("or less", "or more")
        said = ways[scope.choose(word, "Is {} more, or less?", *ways)]
    return ">=" if said in ("or more", "or better") else "<="


def rounding(value: Value, scope: Scope) -> tuple[Value, bool]:
    """The phrase without a closing "rounded up" or "rounded down", and whether it was the first."""
    last = value.posts[-1] if isinstance(value, Phrase) and value.posts else None
    if isinstance(value, Phrase) and isinstance(last, Of):
        whole, up = rounding(last.whole, scope)
        return value._replace(posts=(*value.posts[:-1], Of(whole))), up
    if isinstance(value, Phrase) and isinstance(last, Word) and is_word(last, "rounded up", "rounded down"):
        return value._replace(posts=value.posts[:-1]), scope.use(last) == "rounded up"
    return value, False


def numeral(word: Word, scope: Scope) -> e.Amount:
    """A number, dice to be rolled for one, or "that many"."""
    said = scope.use(word)
    if word.kind == "NUMBER":
        is_a_level = scope.levels and str(said) in scope.levels
        return e.Level(str(said), scope.levels.index(str(said))) if is_a_level else cast(int, said)
    if word.kind == "THAT_MANY":
        return outcomes.that_many(word, scope)
    if word.kind != "DICE":
        raise misfit(word, "one number", weak=True)
    roll = rolling(said[0], said[1], scope.doer, word, scope)
    scope.prelude += (roll,)
    assert roll.result is not None
    return e.Rolled(roll.result)


def rolling(
    count: e.Amount, die: int | str, actor: e.Things, form: object, scope: Scope, verb: str = outcomes.ROLL
) -> i.Roll:
    if isinstance(count, int) and count > MOST_DICE:
        raise Mistake("limit", f"{{}} is over the limit of {MOST_DICE:,} dice in one roll", form)
    if isinstance(die, int) and die > MOST_SIDES:
        raise Mistake("limit", f"{{}} is over the limit of {MOST_SIDES:,} sides to a die", form)
    if not die or (isinstance(count, int) and count <= 0):
        raise misfit(form, "a roll that can be made")
    result, levels = scope.fresh("the roll"), scope.vocabulary.scales.get(str(die), ())
    scope.mention(Referent(result, "roll", verb=verb, die=die, levels=levels, by=scope.actor, several_dice=count != 1))
    return i.Roll(count, die, result, actor)


def paired(word: Word, scope: Scope) -> list[tuple[str, int]]:
    """The two stats that "+1/+2" is about, each with its number."""
    if pair := scope.vocabulary.paired_stats:
        return list(zip(pair, scope.use(word), strict=True))
    hint = 'Give the first of the two stats a line such as "Paired with: Health".'
    raise Mistake("unknown-word", "Nothing says which two stats {} is about", word, hint)


def level(word: Word, scope: Scope) -> e.Level:
    """A level of the scale that is expected or, where none is, of the only one that it could be on."""
    name = scope.use(word).name
    if scope.levels and name not in scope.levels:
        raise Mistake("wrong-kind", f"{{}} is not one of: {', '.join(scope.levels[1:])}", word)
    ranks = {levels.index(name) for levels in scope.vocabulary.scales.values() if name in levels}
    if not scope.levels and len(ranks) != 1:
        raise unclear("{} is on several scales, and nothing says which", word, "Say what it is the level of.")
    return e.Level(name, scope.levels.index(name) if scope.levels else ranks.pop())


def levels_of(value: e.Amount, scope: Scope) -> tuple[str, ...]:
    if isinstance(value, e.Measure):
        return scope.vocabulary.scales.get(value.name, ())
    referent = outcomes.known_as(value.dice if isinstance(value, e.Rolled) else value, scope)
    return referent.levels if referent else ()
