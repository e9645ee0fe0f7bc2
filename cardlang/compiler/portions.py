"""Compiles so much of something that is not a card: "2 coins", "a wound", "dice equal to its cost"."""

from __future__ import annotations

from cardlang.compiler import amounts
from cardlang.compiler.phrases import head_of, sort_of, unbounded
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node, Word
from cardlang_engine.effects import values as e


def portion(node: Node, scope: Scope, *kinds: str) -> tuple[Word, e.Amount] | None:
    """The noun, which is a measure or else of one of these kinds, and how much of it."""
    bounds, inner = unbounded(node)
    if inner.data != "described" or sort_of(inner, scope) != "amount" or not all(map(amounts.is_factor, bounds)):
        return None
    inner, up = amounts.rounding(inner) if "half" in bounds else (inner, False)
    head, posts = head_of(inner.children[0], scope), inner.children[1:]
    if head.number is not None and [getattr(post.children[0], "meaning", None) for post in posts] == ["more"]:
        posts = []
    noun = head.last
    if noun is None or (noun.name if noun.kind == "word" else noun.kind) not in (kinds or ("measure",)):
        return None
    if head.owner or head.or_more:
        return None
    amount: e.Amount
    if head.number is None and not head.marks and [post.data for post in posts] == ["equal_to"]:
        head.only(scope)
        with scope.having(levels=()):
            amount = amounts.amount(posts[0].children[0], scope)
    elif posts or (head.number is None and head.marks[:1] not in (("a",), ("an",))):
        return None
    else:
        articles = ("a", "an") if head.number is None or head.marks[1:] else ()  # "an extra 2 coins"
        head.only(scope, *articles, "additional", "extra", "more", number=True)
        amount = 1 if head.number is None else amounts.numeral(head.number, scope)
    for bound in reversed(bounds):
        amount = amounts.scaled(bound, amount, up)
    return head.words[0], amount
