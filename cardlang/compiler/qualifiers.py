"""Compiles what follows a noun: "in your hand", "with the highest cost", "that can attack it"."""

from __future__ import annotations

from attrs import evolve

from cardlang.compiler import amounts, clauses, conditions, crowds, distances, patterns, periods, places, possession
from cardlang.compiler.phrases import head_of
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find


def such(each: e.Ref, condition: e.Test) -> e.Test:
    """A condition about one card as a test of it, in the same form that an adjective would give."""
    match condition:
        case e.Matches(things, test) if things == each and each not in find(test, e.Ref):
            return test
        case e.Not(inner):
            return e.negate(such(each, inner))
        case e.AnyOf(parts) | e.AllOf(parts) if all(isinstance(part, e.Matches | e.Not) for part in parts):
            join = e.any_of if isinstance(condition, e.AnyOf) else e.all_of
            return join(such(each, part) for part in parts)
    return e.Such(each, condition) if each in find(condition, e.Ref) else condition


def qualify(crowd: crowds.Crowd, post: Node, scope: Scope) -> crowds.Crowd:
    words = post.children
    if post.data in ("located", "placed"):
        if crowd.players:
            raise scope.stray(post)
        if post.data == "placed":
            return crowd.narrowed(e.Within(words[0].meaning))
        heads = [head_of(node, scope) for node in words[1:]]
        return crowd.narrowed(places.location(words[0].meaning, heads, scope))
    if post.data == "afterword" and words[0].meaning == "at random":
        return evolve(crowd, random=True)
    if post.data == "afterword" and words[0].meaning.endswith("choice"):
        if (words[0].meaning == "of your choice") == (scope.actor == scope.you):
            return crowd
    elif post.data == "equal_to" and crowd.extent == "bare":
        count = amounts.amount(words[0], scope)
        return evolve(crowd, extent="count", least=count, most=count, plural=True)
    elif post.data == "near" and not crowd.players:
        return distances.near(crowd, post, scope)
    elif post.data in ("having", "that", "whose", "done"):
        return _relative(crowd, post, scope)
    raise scope.stray(post)


def _relative(crowd: crowds.Crowd, post: Node, scope: Scope) -> crowds.Crowd:
    each = scope.fresh("they" if crowd.players else "it")
    one = crowds.Crowd(crowd.players, known=each)
    words = post.children
    with scope.having(mentions=scope.mentions, possessor=each, at_least=False):
        if crowd.players:  # "a player whose score is higher than their opponent's"
            scope.mention(patterns.mention_of(one, each))
        if post.data == "having":
            if words[0].meaning == "with" and (best := possession.superlative(one, words[1], scope)):
                if crowd.extreme:
                    raise scope.stray(post)
                return evolve(crowd.narrowed(e.ALWAYS), extreme=(each, *best))
            condition = possession.has(one, words[1], scope)
            condition = condition if words[0].meaning == "with" else e.negate(condition)
        elif post.data == "whose":
            condition = conditions.condition(words[0], scope)
        elif post.data == "that":
            condition = e.any_of(_that(one, relative, scope) for relative in words)
        else:
            condition = _done(one, post, scope)
    return crowd.narrowed(such(each, condition))


def _that(one: crowds.Crowd, relative: Node, scope: Scope) -> e.Test:
    predicate, *period = relative.children
    return conditions.predicate(one, clauses.clause_of(predicate, scope), period[0] if period else None, scope)


def _done(one: crowds.Crowd, post: Node, scope: Scope) -> e.Test:
    """ "Attached to it", "discarded this way", "played this Turn"."""
    participle, *tails = post.children
    verb, kinds = participle.meaning, [getattr(tail, "data", None) for tail in tails]
    assert one.known is not None
    if verb == "attach" and kinds == ["argument"]:
        return conditions.attached(one.known, clauses.argument_of(tails[0]), scope)
    if kinds == ["period"]:
        pattern = e.Pattern((verb,), objects=(e.Role(e.Among(one.known)),))
        if scope.vocabulary.verbs[verb].parameters and verb not in patterns.not_events(scope.vocabulary):
            return e.Compare(e.Times(pattern, periods.so_far(tails[0], scope)), ">=", 1)
    elif kinds in ([], [None]) and all(tail.meaning == "this way" for tail in tails):
        if earlier := scope.recall(lambda mention: mention.verb == verb):
            return e.Matches(one.known, e.Among(earlier.things))
    raise scope.stray(post)
