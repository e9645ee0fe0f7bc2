"""Compiles phrases that name numbers: "3", "1d6", "its cost plus 1", "the number of cards in play"."""

from __future__ import annotations

from cardlang.compiler import crowds, distances, references, rolls, terms
from cardlang.compiler.phrases import POSSESSIVES, Head, head_of, listed, plain, sort_of, unbounded
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.syntax.trees import Node, Word
from cardlang_engine.effects import values as e

# Each bound, as a comparison with the number plus an offset.
_BOUNDS: dict[str, tuple[e.Comparison, int]] = {
    **dict.fromkeys(("up to", "at most", "no more than"), ("<=", 0)),
    **dict.fromkeys(("exactly", "equal to"), ("==", 0)),
    **dict.fromkeys(("more than", "greater than", "higher than"), (">=", 1)),
    **dict.fromkeys(("less than", "fewer than", "lower than"), ("<=", -1)),
    "at least": (">=", 0),
}
_FACTORS: dict[str, e.Operator] = {"twice": "times", "double": "times", "half": "divided by"}


def is_factor(bound: str) -> bool:
    return bound in _FACTORS


def scaled(factor: str, number: e.Amount, up: bool = False) -> e.Amount:
    return e.calculate("divided up by" if up and factor == "half" else _FACTORS[factor], number, 2)


def bound_applied(bound: str, number: e.Amount) -> tuple[e.Comparison, e.Amount]:
    if bound in _FACTORS:
        return "==", scaled(bound, number)
    comparison, offset = _BOUNDS[bound]
    return comparison, e.calculate("plus" if offset > 0 else "minus", number, 1) if offset else number


def numeral(word: Word, scope: Scope) -> e.Amount:
    """A number, dice to be rolled for one, or "that many"."""
    if word.type == "NUMBER":
        return int(word.meaning)
    if word.type == "THAT_MANY":
        if earlier := scope.recall(
            lambda m: m.kind in ("roll", "number") or (m.kind == "card" and m.verb and m.plural)
        ):
            return recalled(earlier)
        raise scope.dangling(word)
    roll = rolls.dice(word, scope)
    scope.prelude += (roll,)
    assert roll.result is not None
    return e.Rolled(roll.result)


def amount(node: Node, scope: Scope) -> e.Amount:
    if node.data == "arithmetic":
        left, operator, right = node.children
        if left.data == "arithmetic" and operator.meaning in ("times", "divided by"):
            hint = "Put the multiplying or dividing first."
            if left.children[1].meaning in ("plus", "minus"):
                raise Mistake("ambiguous", f"{scope.quote(node)} can be worked out in two orders", node, hint)
        right, up = rounding(right) if operator.meaning == "divided by" else (right, False)
        return e.calculate("divided up by" if up else operator.meaning, amount(left, scope), amount(right, scope))
    if node.data == "bounded" and node.children[0].meaning in _FACTORS:
        factor, inner = node.children
        inner, up = rounding(inner) if factor.meaning == "half" else (inner, False)
        return scaled(factor.meaning, amount(inner, scope), up)
    if node.data == "whichever":
        word, first, second = node.children
        higher = word.meaning in ("the higher of", "the greater of")
        return e.Arithmetic("at least" if higher else "at most", amount(first, scope), amount(second, scope))
    if node.data == "between":
        return distances.between(node, scope)
    if node.data not in ("described", "part_of") or sort_of(node, scope) != "amount":
        raise scope.misfit(node, "a number")
    if (read := rolls.reading(node, scope)) is not None:
        return read
    head = head_of(node.children[0], scope)
    if node.data == "part_of":
        return _of(head, node.children[1], scope)
    if len(node.children) > 1 or head.or_more:
        raise scope.stray(node)
    return _simple(head, scope)


def rounding(node: Node) -> tuple[Node, bool]:
    """The phrase without a closing "rounded up" or "rounded down", and whether it was the first."""
    last = node.children[-1]
    if node.data == "part_of":
        inner, up = rounding(last)
        return Node("part_of", [node.children[0], inner]), up
    if node.data == "described" and last.data == "afterword" and last.children[0].meaning.startswith("rounded"):
        return Node("described", node.children[:-1]), last.children[0].meaning == "rounded up"
    return node, False


def _of(head: Head, rest: Node, scope: Scope) -> e.Amount:
    """ "The number of ...", "the total cost of ..."."""
    if not head.words:
        raise scope.misfit(rest, "dice")
    head.only(scope, "the", "total")
    if head.owner:
        raise scope.stray(head.node)
    if head.is_word("number") and sort_of(rest, scope) == "amount":
        return amount(rest, scope)
    with scope.having(possessor=None):
        crowd = crowds.crowd(rest, scope)
    if crowd.extent in ("count", "no"):
        raise scope.stray(rest)
    things = references.everyone_in(crowd, scope)
    if head.is_word("number"):
        return e.Count(things)
    if crowd.extent == "a":
        things = references.chosen(crowd, scope, rest)
    return measure(head.words[0], things, crowd.players, scope)


def _simple(head: Head, scope: Scope) -> e.Amount:
    if head.last is None and head.number is not None:
        head.only(scope, "a", "an", number=True)
        return numeral(head.number, scope)
    assert head.last is not None
    head.only(scope, "the", "that", "total", *POSSESSIVES)
    name = head.last.name
    pointed = head.owner is None and (head.marks in (("the",), ("that",)) or head.last.kind == "unit")
    if pointed and (earlier := scope.recall(lambda mention: mention.label == name)):
        return recalled(earlier)
    if head.last.kind == "level":
        return level(head.words[0], scope)
    owner = references.owner(head, scope, belongs_to(head.words[0], scope))
    return measure(head.words[0], owner, None, scope)


def level(word: Word, scope: Scope) -> e.Level:
    """A level of the scale that is expected or, where none is, of the only one that it could be on."""
    name = word.meaning.name
    if scope.levels and name not in scope.levels:
        raise Mistake("wrong-kind", f"{scope.quote(word)} is not one of: {', '.join(scope.levels[1:])}", word)
    ranks = {levels.index(name) for levels in scope.vocabulary.scales.values() if name in levels}
    if not scope.levels and len(ranks) > 1:
        raise Mistake("ambiguous", f"{scope.quote(word)} is on several scales, and nothing says which", word)
    return e.Level(name, scope.levels.index(name) if scope.levels else ranks.pop())


def levels_of(value: e.Amount, scope: Scope) -> tuple[str, ...]:
    if isinstance(value, e.Measure):
        return scope.vocabulary.scales.get(value.name, ())
    name = value.dice if isinstance(value, e.Rolled) else value
    mention = scope.recall(lambda m: m.things == name)
    return mention.levels if mention else ()


def recalled(mention: Mention) -> e.Amount:
    assert isinstance(mention.things, e.Ref)
    if mention.kind == "number":
        return mention.things
    return e.Rolled(mention.things) if mention.kind == "roll" else e.Count(mention.things)


def belongs_to(word: Word, scope: Scope) -> str:
    kind, name, _ = word.meaning
    if kind == "term" and isinstance(term := terms.term(name, scope.vocabulary), terms.NumberTerm):
        return term.of
    if kind not in ("measure", "test"):
        raise scope.misfit(word, "a stat or a counter", weak=True)
    return scope.vocabulary.measured_on(name)


def measure(word: Word, of: e.Things | None, players: bool | None, scope: Scope) -> e.Amount:
    """A stat, counter, fact or numeric term. `players` says what `of` is, where that is plain."""
    name, belongs = word.meaning.name, belongs_to(word, scope)
    if belongs == "game" and of is not None:
        raise Mistake("wrong-kind", f"{name} belongs to the game, and not to a card or a player", word, weak=True)
    if belongs != "game" and of is None:
        of = scope.possessor or (scope.actor or scope.you if belongs == "player" else None)
        of = of or (e.THIS if scope.home == "card" else None)
        if of is None:
            raise Mistake("no-referent", f"Whose {name} is meant?", word, f'Write "its {name}" or "the {name} of ...".')
    elif of is not None and not scope.vocabulary.cards_act and word.meaning.kind != "test":
        players = references.are_players(of, scope) if players is None else players
        if players != (belongs == "player"):
            raise Mistake("wrong-kind", f"A {'player' if players else 'card'} has no {name}", word, weak=True)
    if word.meaning.kind != "term":
        return e.Measure(name, of)
    term = terms.term(name, scope.vocabulary)
    assert isinstance(term, terms.NumberTerm)
    value, prelude = scope.borrow((term.amount, term.prelude), {term.owner: of} if term.owner and of else {})
    scope.prelude += prelude
    return value


def limited(
    value: e.Amount, bounds: list[str], or_more: str | None, number: e.Amount, node: Node, scope: Scope
) -> e.Test:
    if len(bounds) + bool(or_more) > 1 or "down to" in bounds:
        raise scope.stray(node)
    if bounds:
        comparison, number = bound_applied(bounds[0], number)
        return e.Compare(value, comparison, number)
    return e.Compare(value, "<=" if or_more == "<=" else ">=" if or_more or scope.at_least else "==", number)


def compared(value: e.Amount, node: Node, scope: Scope) -> e.Test:
    """That an amount is as a phrase says: "5 or 6", "10 or less", "at least its cost", "even"."""
    joiner, items = listed(node, scope)
    if len(items) > 1:
        return (e.all_of if joiner == "and" else e.any_of)(compared(value, item, scope) for item in items)
    head, levels = plain(node, scope), levels_of(value, scope)
    if head and head.last and head.last.kind == "level" and not levels and not isinstance(value, e.Cases):
        raise scope.misfit(node, "a number", weak=True)
    if head and head.is_word("even", "odd"):
        head.only(scope)
        return e.Even(value) if head.is_word("even") else e.Not(e.Even(value))
    if head and len(head.alternatives) > 1 and all(word.meaning.kind == "level" for word in head.words):
        head.only(scope, nouns=None)
        with scope.having(levels=levels):
            return e.any_of(e.Compare(value, "==", level(word, scope)) for word in head.words)
    bounds, rest = _opening_bound(node)
    with scope.having(possessor=None, levels=levels):
        if (head := plain(rest, scope)) and head.or_more and head.number is not None:
            head.only(scope, "a", "an", number=True, nouns=0)
            return limited(value, bounds, head.or_more, numeral(head.number, scope), node, scope)
        return limited(value, bounds, None, amount(rest, scope), node, scope)


def _opening_bound(node: Node) -> tuple[list[str], Node]:
    """In "at least its cost plus 1", the bound is about the whole sum."""
    if node.data == "arithmetic":
        bounds, left = _opening_bound(node.children[0])
        return bounds, Node("arithmetic", [left, *node.children[1:]])
    bounds, _ = unbounded(node)
    return (bounds[:1], node.children[1]) if bounds and bounds[0] not in _FACTORS else ([], node)
