"""How far back the last words of a list reach. A reading in which they take in too much is refused."""

from cardlang.compiler.clauses import Clause
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node, span
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.abilities import Modifier
from cardlang_engine.effects.trees import find

_HINT = "Give each part a sentence of its own."


def kinds_of(effect: object) -> set[str]:
    """The verbs that it does, and the counters and stats that it changes."""
    verbs = {act.verb for act in find(effect, i.Act)} - {"choose", "choose player", "look at"}
    return verbs | {one.counter for one in find(effect, i.Change)} | {one.measure for one in find(effect, Modifier)}


def _is_a_condition(node: Node) -> bool:
    return node.data == "proviso" and node.children[0].meaning in ("if", "unless", "while")


def check_list(clause: Clause, qualifiers: list[Node], scope: Scope) -> None:
    """In "+1 Card, +1 fame per Beast" and "draw 1, or 2 if ...", the last words are about the last item alone."""
    node = clause.object
    priced = node is not None and node.data == "described" and node.children[-1].data == "valued"
    for qualifier in qualifiers if priced else ():
        if qualifier.data == "for_each" and qualifier.children[0].meaning == "per":  # "costing up to 1 per Beast"
            raise scope.stray(qualifier, 'Write "equal to", or "For each ..., ...".', weak=False)
    if node is None or node.data != "joined" or not (mark := node.children[1].meaning).startswith(","):
        return
    closes_a_series = mark == ", and" and node.children[0].data == "joined"
    for qualifier in qualifiers:
        if qualifier.data == "for_each" or (_is_a_condition(qualifier) and not closes_a_series):
            raise scope.stray(qualifier, _HINT)


def check_options(node: Node, options: list[i.Instruction], scope: Scope) -> None:
    """ "Gain 2 fame, or gain 3 if ..." offers no choice."""
    first, *_, last = node.children
    if any(map(_is_a_condition, last.children[1:])) and not any(map(_is_a_condition, first.children[1:])):
        amounts = last.children[0].data == "bare" and (first.children[0].data == "bare" or find(options[0], Modifier))
        if amounts or kinds_of(options[0]) & kinds_of(options[-1]):
            raise scope.stray(last.children[-1], 'Write "If ..., ... Otherwise, ...".', weak=False)


def check_purchase(effect: Node, scope: Scope) -> None:
    """In "pay 2 to draw a card, or gain 1 fame", the price may or may not be for both."""
    if effect.data == "either" and len(effect.children) == 2:
        between = scope.passage.text[span(effect.children[0])[1] : span(effect.children[1])[0]]
        if "," in between:
            raise scope.stray(effect.children[1], 'Write "Choose one:", with each option on a line.', weak=False)
