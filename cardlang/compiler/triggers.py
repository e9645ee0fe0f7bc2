"""Compiles what sets text off or times it: "when", "if ... would", "at the start of", "this Turn"."""

from __future__ import annotations

from collections.abc import Callable

from cardlang.compiler import patterns, periods
from cardlang.compiler.clauses import Clause, clause_of
from cardlang.compiler.joining import Part, instruction_of
from cardlang.compiler.phrases import plain, sort_of
from cardlang.compiler.scope import Mistake, Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Replacement, Trigger

Wrap = Callable[[list[Part]], list[Part]]
_WHEN = ("when", "whenever", "after", "each time", "the first time")


def opens_trigger(proviso: Node, scope: Scope) -> bool:
    word, test = proviso.children
    if word.meaning in _WHEN:
        return True
    return word.meaning == "if" and test.data == "test" and clause_of(test.children[0], scope).modal == "would"


def trigger(proviso: Node, scope: Scope) -> Wrap:
    word, test = proviso.children
    if test.data != "test":
        hint = 'Name one event. Put what else must be so after the comma, with "if".'
        raise Mistake("not-an-event", f"{scope.quote(test)} is more than one event", test, hint, weak=True)
    clause = clause_of(test.children[0], scope)
    event = _event(clause, scope)
    period = periods.period(test.children[1], scope) if len(test.children) > 1 else None
    condition: e.Test = e.ALWAYS
    if word.meaning == "the first time":
        if period is None or isinstance(event, i.Moment):
            hint = 'Add "this Turn" or "each Turn".'
            raise Mistake("missing-words", "The first time since when?", proviso, hint, weak=True)
        condition = e.Compare(e.Times(patterns.unnamed(event), periods.so_far(test.children[1], scope)), "<=", 0)
    if period is not None and period.use == "at":
        raise scope.stray(test.children[1])
    timed = (lambda parts: parts) if period is None or period.use == "each" else timing(period, proviso, scope)

    def wrap(parts: list[Part]) -> list[Part]:
        body, would = instruction_of(parts, proviso, scope), clause.modal == "would"
        if would and isinstance(event, e.Pattern) and scope.loose_ends.pop("instead", None):
            return timed([Replacement(event, body, condition)])
        return timed([Trigger(event, body, would, condition)])

    return wrap


def _event(clause: Clause, scope: Scope) -> e.Pattern | i.Moment:
    subject = clause.subject
    plain_present = clause.modal in (None, "would") and not clause.looks_back and not clause.negated
    if subject is None or not clause.verbs or not plain_present or {"only", "secretly", "instead"} & {*clause.helpers}:
        hint = 'Name something that happens, as in "When you draw a card". For what is so, write "while" or "if".'
        raise Mistake("not-an-event", f"{scope.quote(clause.node)} is not an event", clause.node, hint, weak=True)
    head = plain(subject, scope)
    if head and sort_of(subject, scope) == "phase" and clause.verb in ("begin", "end") and not clause.helpers:
        moment, once = periods.phase_of(head, scope, clause.verb == "end")
        if moment is None or moment.phase is None or once or clause.object or clause.arguments:
            raise scope.stray(
                clause.node, 'Write "At the start of" or "At the end of", and the name of a phase.', False
            )
        return moment
    return patterns.pattern(clause, scope)


def timing(period: periods.Period, node: Node, scope: Scope) -> Wrap:
    from cardlang.compiler.adjuncts import conditioned

    def wrap(parts: list[Part]) -> list[Part]:
        if period.use == "during":
            return conditioned(parts, period.condition, node, scope)
        if period.use == "at":
            assert period.moment is not None
            found = Trigger(period.moment, instruction_of(parts, node, scope))
            return [i.Lasting(found, None, once=True) if period.once else found]
        if period.use == "each" or not all(isinstance(part, Ability) for part in parts):
            hint = 'Only standing text can last or recur. To do something later, write "At the start of ...".'
            raise scope.stray(node, hint)
        return [i.Lasting(part, period.moment) for part in parts if isinstance(part, Ability)]

    return wrap
