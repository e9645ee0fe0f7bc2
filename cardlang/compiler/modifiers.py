"""Compiles text that changes what a card or player is or has, for as long as it applies."""

from __future__ import annotations

from attrs import evolve

from cardlang.compiler import amounts, crowds, defaults, patterns, primitives, references
from cardlang.compiler.clauses import Clause
from cardlang.compiler.phrases import head_of, listed, plain, sort_of, unbounded
from cardlang.compiler.portions import portion
from cardlang.compiler.scope import Mistake, Scope
from cardlang.syntax.trees import Node, Word
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Adjustment, CountsAs, Modifier


def _subject(clause: Clause, scope: Scope) -> tuple[e.Role, crowds.Crowd]:
    """Who a modifier is about: all who fit, or for a limited time, some who are chosen now."""
    if clause.subject is not None:
        crowd = crowds.crowd(clause.subject, scope)
    elif scope.topic is not None:
        return scope.topic, crowds.Crowd(references.is_player(scope.topic, scope))
    elif scope.subject is not None:
        crowd = crowds.Crowd(True, known=scope.subject[0])
    elif scope.home == "card":
        crowd = crowds.Crowd(known=e.THIS)
    else:
        raise Mistake("missing-words", f"Who or what is {scope.quote(clause.node)} about?", clause.node, weak=True)
    if scope.timed and crowd.indefinite:
        crowd = evolve(crowd, known=references.chosen(crowd, scope, clause.subject), tests=(), extreme=None)
        crowd = evolve(crowd, random=False, extent="the")
        references.remember(crowd, crowd.things, scope)
    scope.topic = patterns.role(defaults.standing(crowd, None, scope), clause.subject, scope)
    return scope.topic, crowd


def counts_as(clause: Clause, verb: str | None, scope: Scope) -> list[CountsAs]:
    """ "Counts as a Spell", "is Hasty and Fierce"."""
    joiner, found = crowds.crowds(clause.object, scope) if clause.object is not None else ("and", [])
    tests = [test for crowd in found for test in e.conjuncts(crowd.test)]
    kinds = [test.name for test in tests if isinstance(test, e.OfType)]
    if not kinds or len(kinds) < len(tests) or clause.arguments or (joiner == "or" and len(found) > 1):
        raise scope.misfit(clause.object or clause.node, "a type of card", weak=not clause.verbs)
    subject = _subject(clause, scope)[0]
    return [CountsAs(subject, kind, verb) for kind in kinds]


def _measures(node: Node, scope: Scope, *kinds: str) -> list[Word]:
    """The words of a list such as "Nerve Tests and saves", if they are all of these kinds."""
    heads = [plain(item, scope) for item in listed(node, scope)[1]]
    words = [word for head in heads if head for word in head.words if word.meaning[:2] != ("done", "fail")]
    if None in heads or any(word.meaning.kind not in kinds for word in words):
        return []
    for head in filter(None, heads):
        head.only(scope, "its", "their", "your", "all", nouns=None)
    return words


def of_tests(clause: Clause, scope: Scope) -> list[Ability] | None:
    """ "Gets -1 to saves", "may re-roll failed saves", "passes saves only on a natural 6"."""
    verb, said = primitives.builtin(clause, scope), [argument.preposition for argument in clause.arguments]
    if clause.object is None or clause.negated or not all(isinstance(a.value, Node) for a in clause.arguments):
        return None
    values = [patterns.phrase(argument, scope) for argument in clause.arguments]
    how: Adjustment
    if (verb in ("get", "gain") or clause.helpers == ("have",)) and said in (["to"], ["on"]) and not clause.modal:
        how, number, words = "add", clause.object, _measures(values[0], scope, "test", "measure")
    elif verb == "pass" and said == ["only on a natural"] and not clause.helpers:
        how, number, words = "natural", values[0], _measures(clause.object, scope, "test")
    elif verb == "re-roll" and not said and clause.modal in ("may", "can", None):
        how, number, words = "retake", None, _measures(clause.object, scope, "test")
    else:
        return None
    if not words:
        return None
    subject = _subject(clause, scope)[0]
    amount = 1 if number is None else amounts.amount(number, scope)
    return [Modifier(word.meaning.name, subject, how, amount) for word in words]


def of_measures(clause: Clause, scope: Scope) -> list[Ability] | None:
    """ "Gets +2 Might", "has 0 Might", "has double Might". None if it changes a counter, once."""
    if clause.object is None or clause.arguments or sort_of(clause.object, scope) != "amount":
        return None
    joiner, items = listed(clause.object, scope)
    inner = unbounded(items[0])[1]
    noun = inner.children[0].meaning if inner.data == "measured" else None
    if inner.data == "described":
        noun = head_of(inner.children[0], scope).last
    if noun is None or (clause.verbs and noun.name not in scope.vocabulary.stats and not scope.timed):
        return None
    if joiner == "or" and len(items) > 1:
        raise scope.stray(clause.object, 'Write "Choose one:", and give each its own sentence.', weak=False)
    subject, crowd = _subject(clause, scope)
    return [_modifier(item, clause, subject, crowd, scope) for item in items]


def _modifier(node: Node, clause: Clause, subject: e.Role, crowd: crowds.Crowd, scope: Scope) -> Modifier:
    bounds, inner = unbounded(node)
    head = plain(inner, scope)
    amount: e.Amount
    if bounds in (["double"], ["twice"], ["half"]) and head and head.last and not clause.verbs:
        head.only(scope, "its", "their")
        word, how, amount = head.words[0], "divide" if bounds == ["half"] else "multiply", 2
    elif node.data == "measured" and not clause.verbs:
        word, how, amount = node.children[0], "set", amounts.amount(node.children[1], scope)
    elif found := portion(node, scope):
        word, amount = found
        signed = head is not None and head.number is not None and head.number.text[0] in "+-−–"
        how = "add" if clause.verbs or signed else "set"
        amount = e.calculate("times", amount, -1 if clause.verb == "lose" else 1)
    else:
        raise scope.misfit(node, 'a change to a stat, such as "+2" and the stat\'s name')
    if word.meaning.kind != "measure":
        raise scope.misfit(word, "a stat or a counter")
    amounts.measure(word, e.THIS, crowd.players, scope)  # refuses a measure that the subject does not have
    return Modifier(word.meaning.name, subject, how, amount)  # type: ignore[arg-type]
