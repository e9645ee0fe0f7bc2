"""Makes the typed node for each rule of the grammar, from the children that the parser has gathered."""

from collections.abc import Callable
from typing import Any

from cardlang.syntax import ast as a

_VALUES = (a.Described, a.PartOf, a.Prefixed, a.Infixed, a.Between, a.Whoever)


def _head(*parts: Any) -> a.Head:
    owner = parts[0] if parts[0].__class__ is a.Head else None
    words = parts[owner is not None :]
    return a.Head(owner, (*words[:-1], *words[-1]) if words and words[-1].__class__ is list else words)


def _predicate(*parts: Any) -> a.Clause:
    auxiliaries, verbs, direct, arguments = (), (), None, []
    for part in parts:
        if part.__class__ is a.Argument:
            arguments.append(part)
        elif part.__class__ is not tuple:
            direct = part
        elif part[0].kind == "AUXILIARY":
            auxiliaries = part
        else:
            verbs = part
    return a.Clause(None, auxiliaries, verbs, direct, tuple(arguments))


def _period(word: a.Word, phase: a.Head, *rest: Any) -> a.Period:
    within, outer = rest[:2] if len(rest) > 1 else (None, None)
    return a.Period(word, phase, within, outer, rest[-1] if len(rest) % 2 else None)


def _instead_of(word: a.Word, *parts: Any) -> a.InsteadOf:
    verb = next((part for part in parts if isinstance(part, a.Word)), None)
    value = next((part for part in parts if isinstance(part, _VALUES)), None)
    return a.InsteadOf(word, verb, value, tuple(part for part in parts if isinstance(part, a.Argument)))


def _either(*parts: Any) -> a.Series:
    joiners = tuple(part for part in parts if isinstance(part, a.Word))
    return a.Series("either", tuple(part for part in parts if not isinstance(part, a.Word)), joiners)


BUILDERS: dict[str, Callable[..., object]] = {
    "text": lambda *parts: a.Text(parts[::2], parts[1::2]),
    **dict.fromkeys(("phrase", "claim", "opening"), lambda only: only),
    "cost": lambda price, body: a.Priced(price, None, body),
    "payment": a.Priced,
    "cost_to": a.CostTo,
    "opened": a.Opened,
    "only": lambda value, only: a.Headed(value, only, None),
    "headed": lambda value, *rest: a.Headed(value, rest[0] if rest[1:] else None, rest[-1]),
    "frequency": a.Frequency,
    "chain": lambda *parts: a.Series("chain", parts[::2], parts[1::2]) if parts[1:] else parts[0],
    "either": _either,
    "menu": lambda step, *bodies: a.Menu(step, bodies),
    "block": lambda word: a.Block(word.meaning),
    "step": lambda core, *adjuncts: a.Step(core, adjuncts),
    "bare": lambda value, *arguments: a.Bare(value, arguments),
    "keyword": a.Printed,
    "label": a.Printed,
    "labels": lambda one, other: a.Printed(one, None, other),
    "on_a_roll": lambda value: a.Manner("on a roll", value),
    "on_doing": lambda verb: a.Infinitive("on doing", verb),
    "now_and": lambda period: a.Repeated(period, False),
    "and_next": lambda period: a.Repeated(period, True),
    "for_each": lambda word, value: a.Manner("for each", value, word),
    "starting_with": lambda value: a.Manner("starting with", value),
    "naming": lambda head: a.Manner("naming", a.Described(head, ())),
    "limited": lambda word, value: a.Manner("limited", value, word),
    "purpose": lambda verb: a.Infinitive("purpose", verb),
    "outcome": lambda *parts: a.Infinitive("outcome", parts[-1], *parts[:-1]),
    "hindrance": lambda verb: a.Infinitive("hindrance", verb),
    "instead_of": _instead_of,
    "period": _period,
    "edge": lambda phase, edge: a.Period(None, phase, edge=edge),
    "proviso": a.Proviso,
    "any_test": lambda *parts: a.Junction("or", parts),
    "all_tests": lambda *parts: a.Junction("and", parts),
    "test": a.Test,
    "terse": a.Terse,
    "clause": lambda *parts: a.Clause(parts[0], *parts[1][1:]) if parts[1:] else parts[0],
    "predicate": _predicate,
    "auxiliaries": lambda *words: words,
    "verbs": lambda *words: words,
    "argument": a.Argument,
    "arithmetic": a.Infixed,
    "joined": a.Infixed,
    "whichever": lambda word, left, right: a.Infixed(left, word, right),
    "described": lambda head, *posts: a.Described(head, posts),
    "part_of": a.PartOf,
    "bounded": a.Prefixed,
    "measured": a.Prefixed,
    "whoever": a.Whoever,
    "between": lambda measure, *ends: a.Between(measure, ends),
    "head": _head,
    "nominal": lambda *words: list(words),
    "located": lambda word, *places: a.Located(word, places),
    "compared": a.Qualifier,
    "equal_to": lambda value: a.Qualifier("equal to", value),
    "except": lambda value: a.Qualifier("except", value),
    "paid_in": a.PaidIn,
    "that": lambda *tests: a.Relative("that", None, tests),
    "gapped": lambda subject, *rest: a.Relative("gapped", subject, rest[-1:], *rest[:-1]),
    "as_much": lambda subject, test: a.Relative("as much", subject, (test,)),
    "whose": lambda test: a.Relative("whose", None, (test,)),
    "done": lambda participle, *tails: a.Done(participle, tails),
}
