"""Compiles what follows a noun: "in your hand", "with the highest cost", "that can attack it"."""

from __future__ import annotations

from attrs import evolve

from cardlang.compiler import (
    amounts,
    clauses,
    conditions,
    crowds,
    defaults,
    distances,
    patterns,
    periods,
    places,
    possession,
    references,
    relatives,
    subjects,
)
from cardlang.compiler.phrases import Head, head_of
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find


def such(each: e.Ref, condition: e.Test) -> e.Test:
    """A condition about one card as a test of it, in the same form that an adjective would give."""
    match condition:
        case e.Matches(things, test) if things == each and each not in find(test, e.Ref):
            return test
        case e.Not(inner):
            return negate(such(each, inner))
        case e.AnyOf(parts) | e.AllOf(parts) if all(isinstance(part, e.Matches | e.Not) for part in parts):
            join = e.any_of if isinstance(condition, e.AnyOf) else e.all_of
            return join(such(each, part) for part in parts)
    return e.Such(each, condition) if each in find(condition, e.Ref) else condition


def _beside(crowd: crowds.Crowd, words: str, of: e.Things) -> crowds.Crowd:
    relation: e.Relation = "left" if "left" in words else "right" if "right" in words else "neighbour"
    return evolve(crowd.narrowed(e.Among(e.Related(relation, of))), particular=True)


def qualify(crowd: crowds.Crowd, post: Node, following: list[Node], scope: Scope) -> crowds.Crowd:
    words = post.children
    said = getattr(words[0], "meaning", None) if post.data in ("afterword", "near") else None
    if said and post.data == "afterword" and said.endswith(("left", "right")):
        whose = said.split()[1]
        of = references.owner(Head(post, marks=(whose,)), scope) if whose != "its" or scope.mentions else e.THIS
        if of is not None and crowd.players == (whose != "its"):
            by_a_card = crowd.players and scope.vocabulary.cards_act
            return _beside(crowd, said, e.Related("controller", of) if by_a_card else of)
    if said in ("adjacent to", "next to", "to the left of", "to the right of"):
        return _beside(crowd, said, references.everyone_in(crowds.crowd(words[1], scope), scope))
    if post.data == "gapped":
        return relatives.gapped(crowd, post, following, scope)
    if post.data == "except":
        return crowd.narrowed(negate(crowds.crowd(words[0], scope).test))
    if post.data in ("located", "placed"):
        if crowd.players:
            raise scope.stray(post)
        if post.data == "placed":
            return crowd.narrowed(e.Within(words[0].meaning))
        if words[0].meaning == "from" and crowd.known is not None and not isinstance(crowd.known, e.Top):
            crowd = evolve(crowd, proper=True)
        heads = [head_of(node, scope) for node in words[1:]]
        return crowd.narrowed(places.location(words[0].meaning, heads, scope))
    if post.data == "afterword" and words[0].meaning == "at random":
        return evolve(crowd, random=True)
    if post.data == "afterword" and words[0].meaning.endswith("choice"):
        if (words[0].meaning == "of your choice") == (scope.actor in (None, scope.you)):
            return evolve(crowd, aimed=True)
        if words[0].meaning == "of your choice" and crowd.indefinite:
            return subjects.picked(crowd, post, scope) if crowd.players else evolve(crowd, yours_to_pick=True)
    elif post.data == "equal_to" and crowd.extent == "bare":
        count = amounts.amount(words[0], scope)
        return evolve(crowd, extent="count", least=count, most=count, plural=True)
    elif post.data == "near" and not crowd.players and said != "on":
        return distances.near(crowd, post, scope)
    elif post.data in ("having", "that", "whose", "done", "valued"):
        return _relative(crowd, post, scope)
    raise scope.stray(post)


def _relative(crowd: crowds.Crowd, post: Node, scope: Scope) -> crowds.Crowd:
    each = scope.fresh("they" if crowd.players else "it")
    one = crowds.Crowd(crowd.players, known=each)
    words = post.children
    with scope.having(mentions=scope.mentions, possessor=each, at_least=False):
        alone = post.data == "whose" and not scope.recall(lambda mention: mention.kind == "card" and mention.pronoun)
        if crowd.players or alone:  # "a player whose score is higher than their opponent's"
            scope.mention(patterns.mention_of(one, each))
        if post.data == "having":
            if words[0].meaning == "with" and (best := possession.superlative(one, words[1], scope)):
                if crowd.extreme:
                    raise scope.stray(post)
                return evolve(crowd.narrowed(e.ALWAYS), extreme=(each, *best))
            condition = possession.has(one, words[1], scope)
            condition = condition if words[0].meaning == "with" else negate(condition)
        elif post.data == "valued":
            condition = possession.valued(one, words[0].meaning, words[1], scope)
        elif post.data == "whose":
            condition = conditions.condition(words[0], scope)
        elif post.data == "that":
            condition = e.any_of(_that(one, relative, scope) for relative in words)
        else:
            condition = _done(one, post, scope)
            if find(condition, e.Times) and not defaults.zones_in(crowd.tests):
                return crowd.narrowed(relatives.wherever(such(each, condition)))
    # "Costing more than it" fits nothing if there turned out to be no such card.
    results = {mention.things for mention in scope.mentions if mention.kind == "card" and mention.verb}
    compared = [m.of for m in find(condition, e.Measure) if m.of in results and m.of is not None]
    return crowd.narrowed(such(each, condition), *(e.Compare(e.Count(of), ">=", 1) for of in compared))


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
        if earlier := scope.recall(lambda mention: mention.verb == verb and mention.kind == "card"):
            return e.Matches(one.known, e.Among(earlier.things))
    raise scope.stray(post)
