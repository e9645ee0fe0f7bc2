"""Compiles how often something may be done: "can play up to 2 Spells each Turn", "can play 1 fewer"."""

from __future__ import annotations

from attrs import evolve

from cardlang.compiler import crowds, patterns, periods
from cardlang.compiler.clauses import Clause
from cardlang.compiler.phrases import head_of, listed, unbounded, without
from cardlang.compiler.scope import Mistake, Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Restriction
from cardlang_engine.effects.normal_forms import calculate

_CHANGES = {"fewer": -1, "less": -1, "more": 1, "additional": 1, "extra": 1}


def _marks(item: Node, scope: Scope) -> tuple[str, ...] | None:
    """The words before an item's nouns, if it says how many."""
    inner = unbounded(item)[1]
    head = head_of(inner.children[0], scope) if inner.data == "described" else None
    counts = head is not None and (head.number is not None or {"any number of", *_CHANGES} & set(head.marks))
    return head.marks if head and counts else None


def allowances(clause: Clause, adjuncts: list[Node], scope: Scope) -> tuple[list[Ability], list[Node]] | None:
    """With the adjuncts that are left over. None if the clause does not count how often."""
    period = next((node for node in adjuncts if periods.recurs(node, scope)), None)
    if clause.modal not in ("can", "may") or clause.passive or clause.object is None or clause.verb is None:
        return None
    items = listed(clause.object, scope)[1]
    if period is None or clause.subject is None or any(_marks(item, scope) is None for item in items):
        return None
    signature, subject = scope.vocabulary.verbs[clause.verb], crowds.crowd(clause.subject, scope)
    event = patterns.pattern(evolve(clause, subject=None, object=None), scope, subject)
    if not event.objects or not patterns.acts_itself(subject, signature, scope):
        raise scope.stray(clause.node)
    same_actor = e.Role(e.Among(event.actor.name)) if event.actor.name else event.actor
    found: list[Ability] = []
    for item in items:
        change = next((mark for mark in _marks(item, scope) or () if mark in _CHANGES), None)
        crowd = crowds.crowd(without(item, {change}) if change else item, scope)
        one = evolve(event, objects=(e.Role(None if crowd.test == e.ALWAYS else crowd.test), *event.objects[1:]))
        done = e.Times(evolve(patterns.unnamed(one), actor=same_actor), periods.so_far(period, scope))
        if clause.negated and crowd.most is None and not change:  # "cannot play more than 1"
            found.append(Restriction("cannot", one, e.Compare(done, ">=", calculate("minus", crowd.least, 1))))
        elif clause.negated:
            raise scope.stray(item, 'Write "more than".', weak=False)
        elif signature.needs_permission and crowd.most is not None:
            quota = calculate("times", crowd.most, _CHANGES[change]) if change else calculate("minus", crowd.most, done)
            found.append(Restriction("can", one, quota=quota))
        elif signature.needs_permission:
            found.append(Restriction("can", one))
        elif crowd.most is not None and not change:
            found.append(Restriction("cannot", one, e.Compare(done, ">=", crowd.most)))
        else:
            hint = f'Give the verb "Needs permission: yes", and a rule that says how often a player can {clause.verb}.'
            raise Mistake("needless", f"Nothing limits how often a player can {clause.verb}", clause.node, hint)
    return found, [node for node in adjuncts if node is not period]
