"""Lowers a fixed phrase that says how a statement is done: "twice", "in secret", "if able", "on a tie"."""

from collections.abc import Callable
from math import gcd

from attrs import evolve

from cardlang.lexicon.built_in_verbs import PLAY
from cardlang.lower import (
    numbers,
    periods,
    permissions,
    triggers,
)
from cardlang.lower.for_each import one_at_a_time
from cardlang.lower.joining import Follow, Part, instruction_of, refers_into
from cardlang.lower.scope import Scope
from cardlang.lower.wrapping import Wrap, multiplied, unchanged
from cardlang.resolve import outcomes
from cardlang.semantics.forms import (
    Word,
)
from cardlang.semantics.mistakes import senseless, unclear
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Restriction
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import replace


def adverb(word: Word, scope: Scope) -> Wrap:
    said = word.meaning
    if word.kind == "TIMES":
        times = {"once": 1, "twice": 2}.get(scope.use(word), said)
        return lambda parts: [_repeated(times, instruction_of(parts, word, scope))]
    if said == "in secret":
        scope.secret = word.tokens
    elif said == "at the same time":
        scope.secret = word.tokens
        return lambda parts: _at_the_same_time(parts, word, scope)
    elif word.kind == "CHANCE":
        roll = numbers.rolling(1, 100 // (step := gcd(said, 100)), scope.you, word, scope)
        scope.forget(lambda one: one.things == roll.result)
        if not 0 < scope.use(word) < 100 or roll.result is None:
            raise senseless(word, "A chance is between 0% and 100%.")
        lucky = e.Compare(e.Rolled(roll.result), "<=", said // step)
        return lambda parts: [i.sequence([roll, i.If(lucky, instruction_of(parts, word, scope))])]
    elif said == "until then":
        scope.use(word)
        return triggers.timing(periods.then(word, scope), word, scope)
    elif said == "one at a time":
        scope.use(word)
        return lambda parts: [one_at_a_time(instruction_of(parts, word, scope), word, scope)]
    elif said == "for free":
        scope.use(word)
        return lambda parts: [*parts[:-1], permissions.discounted(parts[-1], None, word, scope)]
    elif said in ("for each", "each"):
        scope.use(word)
        many, handled = outcomes.that_many(word, scope), outcomes.last_handled(scope, plural=True)
        if isinstance(many, e.Count) and handled and scope.kinds() - handled.nouns:
            raise unclear("{} could be for all of those cards, or for the kind just named", word, "Say for each what.")
        return lambda parts: [multiplied(part, many, word, scope) for part in parts]
    elif said in _EACH_PART:
        scope.use(word)
        return lambda parts: [_EACH_PART[said](part, word) for part in parts]
    elif said == "split on a tie":
        scope.use(word)
        return lambda parts: [_split(part, word, scope) for part in parts]
    elif said == "on a tie":
        scope.use(word)
        return lambda parts: [Follow("tie", instruction_of(parts, word, scope), said)]
    elif (said == "instead" and scope.replacing) or said == "permanently":
        scope.use(word)
    return unchanged


def _split(part: Part, word: Word, scope: Scope) -> Part:
    """Each of those who tie gets an equal share, rounded down."""
    if not isinstance(part, i.Change) or part.how != "add" or scope.ranked is None:
        raise senseless(word, 'Write it as in "If you have the most ..., gain 6 ..., split on a tie".')
    lost = isinstance(part.amount, int) and part.amount < 0
    whole = calculate("times", part.amount, -1 if lost else 1)
    share = calculate("divided by", whole, e.Count(replace(scope.ranked, {scope.ranked.each: scope.fresh()})))
    return evolve(part, amount=calculate("times", share, -1 if lost else 1))


def _at_the_same_time(parts: list[Part], word: Word, scope: Scope) -> list[Part]:
    """For several players it hides their choices. Several instructions become one batch."""
    steps = i.steps_of(instruction_of(parts, word, scope))
    if scope.secret != word.tokens or not steps[1:] or not all(isinstance(one, i.Act | i.Change) for one in steps):
        return parts
    if any(refers_into(step, steps[:index]) for index, step in enumerate(steps)):
        raise senseless(word, "One of these needs the result of another.")
    scope.in_secret()
    return [i.Together(i.sequence(steps))]


def _as_from_the_hand(part: Part, word: Word) -> Part:
    if getattr(getattr(part, "ability", part), "force", None) != "can":
        raise senseless(word)
    return part


def _repeated(times: int, body: i.Instruction) -> i.Instruction:
    """To play a card twice is to play the same card again. Anything else is simply done again."""
    if isinstance(body, i.Offer) and len(body.options) == 1:
        return evolve(body, options=(_repeated(times, body.options[0]),))
    if (
        isinstance(body, i.Act)
        and body.verb == PLAY
        and body.result
        and isinstance(body.objects[0], e.Pick)
        and times > 1
    ):
        again = evolve(body, objects=(body.result, *body.objects[1:]), result=None)
        return i.sequence([body, again if times == 2 else i.Repeat(times - 1, again)])
    return i.Repeat(times, body)


def _in_any_order(part: Part, word: Word) -> Part:
    if isinstance(part, i.Offer):
        return evolve(part, options=tuple(_in_any_order(option, word) for option in part.options))  # type: ignore[misc]
    first = part.objects[0] if isinstance(part, i.Act) and part.objects else None
    if not isinstance(part, i.Act) or not isinstance(first, e.Select | e.Ref | e.Pick):
        raise senseless(word)
    if isinstance(first, e.Pick):  # they are picked one at a time anyway
        return part
    return evolve(part, objects=(e.Pick(first, e.Count(first), e.Count(first)), *part.objects[1:]))


def _by_choice(part: Part, word: Word) -> Part:
    if not isinstance(part, Restriction) or part.force != "cannot":
        raise senseless(word, 'It goes with "cannot".')
    return evolve(part, by_choice=True)


def _if_able(part: Part, word: Word) -> Part:
    """An instruction does as much as it can anyway. A payment is then all or nothing, and a duty no longer stalls."""
    part = part.action if isinstance(part, i.Require) else part
    paying = isinstance(part, i.Change) and part.how == "add" and _loses(part.amount)
    if paying and isinstance(part, i.Change):
        return i.If(e.Compare(e.Measure(part.counter, part.of), ">=", calculate("times", part.amount, -1)), part)
    return part


def _loses(amount: e.Amount) -> bool:
    step = amount.left if isinstance(amount, e.Arithmetic) and amount.operator == "times" else amount
    return isinstance(step, int) and step < (-1 if step is amount else 0)


def _after_this_one(part: Part, word: Word) -> Part:
    if not isinstance(part, i.GoNext):
        raise senseless(word)
    return part


_EACH_PART: dict[str, Callable[[Part, Word], Part]] = {
    "in any order": _in_any_order,
    "by choice": _by_choice,
    "if able": _if_able,
    "after this one": _after_this_one,
    "as if it were in your hand": _as_from_the_hand,
}
