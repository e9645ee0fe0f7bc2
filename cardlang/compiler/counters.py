"""The built-in verbs that change a counter: gain, lose, add, subtract, increase, decrease and set."""

from __future__ import annotations

from cardlang.compiler import amounts, crowds, patterns, references
from cardlang.compiler.clauses import Clause, misused, require_parts
from cardlang.compiler.phrases import listed, sort_of
from cardlang.compiler.portions import portion
from cardlang.compiler.scope import Mistake, Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import TURN_NUMBER


def _sign(clause: Clause) -> int:
    return -1 if clause.verb in ("lose", "subtract", "decrease") else 1


def _counter(node: Node, scope: Scope) -> e.Measure:
    measure = amounts.amount(node, scope) if sort_of(node, scope) == "amount" else None
    if not isinstance(measure, e.Measure):
        raise scope.misfit(node, "a counter", weak=True)
    _check_changeable(measure.name, node, scope)
    return measure


def _check_changeable(name: str, node: object, scope: Scope) -> None:
    if name not in scope.vocabulary.counters or name == TURN_NUMBER:
        hint = f'To change a printed stat, say for how long, as in "it gets +1 {name} this Turn".'
        raise Mistake("not-a-counter", f"{name} is not a counter, so it cannot be changed for good", node, hint)


def _portions(node: Node, holder: e.Things | None, sign: int, scope: Scope) -> i.Instruction:
    joiner, items = listed(node, scope)
    changes = []
    for item in items:
        found = portion(item, scope)
        if found is None:
            raise scope.misfit(item, 'an amount of something, such as "2 coins"', weak=True)
        word, amount = found
        _check_changeable(word.meaning.name, item, scope)
        of_game = scope.vocabulary.measured_on(word.meaning.name) == "game"
        measure = amounts.measure(word, None if of_game else holder, None, scope)
        assert isinstance(measure, e.Measure)
        changes.append(i.Change(measure.name, measure.of, "add", e.calculate("times", amount, sign)))
    return i.sequence(changes) if joiner == "and" or len(items) == 1 else i.Offer(holder or scope.you, tuple(changes))


def gain(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    return _portions(require_parts(clause, scope, "gain 2 coins")[0], actor, _sign(clause), scope)


def add(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    sign = _sign(clause)
    example = "add 1 to its wounds" if sign > 0 else "subtract 1 from its wounds"
    node, argument = require_parts(clause, scope, example, "to" if sign > 0 else "from")
    if argument is None:
        return _portions(node, None, sign, scope)
    target = patterns.phrase(argument, scope)
    if sort_of(target, scope) == "things":
        return _portions(node, references.chosen(crowds.crowd(target, scope), scope, target), sign, scope)
    amount, counter = amounts.amount(node, scope), _counter(target, scope)
    return i.Change(counter.name, counter.of, "add", e.calculate("times", amount, sign))


def increase(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    node, by = require_parts(clause, scope, example := f"{clause.verb} its wounds by 1", "by")
    if by is None:
        raise misused(clause, scope, example)
    counter, amount = _counter(node, scope), amounts.amount(patterns.phrase(by, scope), scope)
    return i.Change(counter.name, counter.of, "add", e.calculate("times", amount, _sign(clause)))


def set_to(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    node, to = require_parts(clause, scope, example := "set its wounds to 0", "to")
    if to is None:
        raise misused(clause, scope, example)
    return setting(node, patterns.phrase(to, scope), scope)


def setting(node: Node, value: Node, scope: Scope) -> i.Change:
    counter = _counter(node, scope)
    with scope.having(levels=amounts.levels_of(counter, scope)):
        return i.Change(counter.name, counter.of, "set", amounts.amount(value, scope))
