"""Compiles what someone has: "cost 3 or less", "2 or more wounds", "the most cards in hand"."""

from __future__ import annotations

from attrs import evolve

from cardlang.compiler import amounts, crowds, defaults, references
from cardlang.compiler.phrases import Head, head_of, listed, sort_of, unbounded, without
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import IN_PLAY

_SUPERLATIVES = {"highest": True, "most": True, "lowest": False, "fewest": False, "least": False}
_COMPARATIVES: dict[str, e.Comparison] = {"more": ">", "fewer": "<", "less": "<"}


def has(holder: crowds.Crowd, node: Node, scope: Scope) -> e.Test:
    return e.all_of(claims(holder, node, scope))


def claims(holder: crowds.Crowd, node: Node, scope: Scope) -> list[e.Test]:
    """One test for each thing that the holder is said to have, in the order written."""
    if best := superlative(holder, node, scope, each := scope.fresh()):
        peers = references.everyone_in(crowds.Crowd(holder.players, extent="all"), scope)
        return [e.Matches(holder.things, e.Among(e.Extreme(peers, each, *best)))]
    if compared := _comparative(holder, node, scope):
        return [compared]
    if sort_of(node, scope) == "amount":
        joiner, items = listed(node, scope)
        found = [_measured(holder, item, scope) for item in items]
    else:
        with scope.having(actor=holder.things):
            joiner, owned = crowds.crowds(node, scope)
        found = [counted(_held(holder, crowd, scope), scope) for crowd in owned]
    return found if joiner == "and" else [e.any_of(found)]


def counted(crowd: crowds.Crowd, scope: Scope) -> e.Test:
    """That there are as many as the phrase says."""
    count = e.Count(crowd.things)
    if crowd.extent == "no":
        return e.Compare(count, "<=", 0)
    if crowd.extent != "count":
        return e.Compare(count, ">=", 1)
    if crowd.least == crowd.most and not scope.at_least:
        return e.Compare(count, "==", crowd.least)
    if crowd.least == 0 and crowd.most is not None:
        return e.Compare(count, "<=", crowd.most)
    return e.Compare(count, ">=", crowd.least)


def _held(holder: crowds.Crowd, crowd: crowds.Crowd, scope: Scope) -> crowds.Crowd:
    """A player has the cards in their zones. A card has those too, or else what is attached to it."""
    if (
        holder.players
        or defaults.zones_in(defaults.placed(crowd, scope).tests) - {IN_PLAY}
        or defaults.zones_in(crowd.tests)
    ):
        return defaults.placed(crowd.narrowed(e.HeldBy(holder.things)), scope)
    return crowd.narrowed(e.Among(e.Related("attachment", holder.things)))


def _measured(holder: crowds.Crowd, node: Node, scope: Scope) -> e.Test:
    if node.data == "measured":
        stat, limit = node.children
        return amounts.compared(amounts.measure(stat, holder.things, holder.players, scope), limit, scope)
    bounds, inner = unbounded(node)
    head = head_of(inner.children[0], scope) if inner.data == "described" and len(inner.children) == 1 else None
    if head is None or head.last is None or head.owner:
        raise scope.stray(node)
    head.only(scope, "a", "an", "any", "no", number=True)
    value = amounts.measure(head.words[0], holder.things, holder.players, scope)
    if head.number is None and not bounds:
        return e.Compare(value, "<=", 0) if "no" in head.marks else e.Compare(value, ">=", 1)
    if head.number is None or head.marks:
        raise scope.stray(node)
    return amounts.limited(value, bounds, head.or_more, amounts.numeral(head.number, scope), node, scope)


def _extent(holder: crowds.Crowd, head: Head, node: Node, scope: Scope) -> e.Amount:
    """How much of a measure, or how many of some cards, the holder has."""
    if sort_of(node, scope) == "amount":
        if len(node.children) > 1 or len(head.words) != 1:
            raise scope.stray(node)
        return amounts.measure(head.words[0], holder.things, holder.players, scope)
    with scope.having(actor=holder.things):
        return e.Count(_held(holder, crowds.crowd(node, scope), scope).things)


def superlative(
    holder: crowds.Crowd, node: Node, scope: Scope, each: e.Ref | None = None
) -> tuple[e.Amount, bool] | None:
    head = head_of(node.children[0], scope) if node.data == "described" else None
    word = next((mark for mark in head.marks if mark in _SUPERLATIVES), None) if head else None
    if head is None or word is None or not head.alternatives:
        return None
    head.only(scope, "the", word, nouns=None)
    holder = holder if each is None else evolve(holder, known=each)
    return _extent(holder, head, without(node, {"the", word}), scope), _SUPERLATIVES[word]


def _comparative(holder: crowds.Crowd, node: Node, scope: Scope) -> e.Test | None:
    """ "More cards in hand than you"."""
    if node.data != "described" or node.children[-1].data != "than":
        return None
    head, (*posts, than) = head_of(node.children[0], scope), node.children[1:]
    if len(head.marks) != 1 or head.marks[0] not in _COMPARATIVES or head.number or not head.alternatives:
        raise scope.stray(node)
    bare = without(node, set(head.marks), posts)
    rival = defaults.placed(crowds.crowd(than.children[0], scope), scope)
    if rival.indefinite or rival.plural or rival.players != holder.players:
        raise scope.misfit(than.children[0], "one particular card or player to compare with", weak=True)
    mine, theirs = (_extent(one, head, bare, scope) for one in (holder, rival))
    return e.compare(mine, _COMPARATIVES[head.marks[0]], theirs)
