"""Compiles relative clauses whose object is left out: "cards you control", "a card that you played this Turn"."""

from __future__ import annotations

from attrs import evolve

from cardlang.compiler import crowds, defaults, patterns, periods, references
from cardlang.compiler.clauses import Clause, clause_of
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node, Word
from cardlang_engine.effects import values as e


def parts(post: Node, scope: Scope) -> tuple[crowds.Crowd, Clause, Node | Word | None]:
    """The subject, the rest of the clause, and any words of time after it."""
    head, relative = post.children
    with scope.having(possessor=None):
        subject = crowds.crowd(Node("described", [head]), scope)
    clause = clause_of(relative.children[0], scope)
    if clause.object is not None or clause.passive:
        raise scope.stray(post)
    return subject, clause, (relative.children[1:] or [None])[0]


def is_having(clause: Clause) -> bool:
    return clause.verb in ("control", "own") or (not clause.verbs and clause.helpers[-1:] == ("have",))


def held(crowd: crowds.Crowd, holder: e.Things, verb: str | None, scope: Scope) -> crowds.Crowd:
    """What a player controls is in play. What they own may be anywhere, and so may what they have, if the game says."""
    crowd = crowd.narrowed(e.HeldBy(holder))
    anywhere = verb == "own" or (verb is None and scope.vocabulary.had_anywhere)
    if not anywhere or defaults.zones_in(crowd.tests):
        return defaults.placed(crowd, scope) if verb == "control" else crowd
    return crowd.narrowed(e.any_of(e.Within(name) for name, zone in scope.vocabulary.zones.items() if zone.holder))


def gapped(crowd: crowds.Crowd, post: Node, following: list[Node], scope: Scope) -> crowds.Crowd:
    subject, clause, when = parts(post, scope)
    if crowd.players or not subject.players or clause.modal not in (None, "do"):
        raise scope.stray(post)
    if not clause.verbs and any(one.data == "done" for one in following):  # "you have played" is one verb
        raise scope.stray(post)
    if is_having(clause):
        if when is not None or clause.arguments:  # "cards you have in hand": the place is said of the cards
            raise scope.stray(post)
        holder = references.everyone_in(subject, scope)
        placed_later = any(one.data in ("located", "placed") for one in following)
        if clause.negated and (placed_later or not clause.verbs):  # "a Spell you do not have in play" is not in play
            raise scope.stray(post, 'Write "that is not a copy of a card you have in play".', weak=False)
        if clause.negated:
            return crowd.narrowed(e.Not(e.HeldBy(holder)))
        return crowd.narrowed(e.HeldBy(holder)) if placed_later else held(crowd, holder, clause.verb, scope)
    if not clause.verbs or clause.negated:
        raise scope.stray(post)
    if not isinstance(when, Node):
        earlier = scope.recall(lambda mention: mention.verb == clause.verb and mention.kind == "card")
        if earlier is None or clause.arguments or (when is not None and when.meaning != "this way"):
            raise scope.stray(post, 'Say since when, as in "this Turn".')
        return crowd.narrowed(e.Among(earlier.things))
    each = scope.fresh("it")
    with scope.having(mentions=scope.mentions):
        event = patterns.unnamed(patterns.pattern(clause, scope, subject, past=True))
    if not event.objects or not clause.looks_back:
        raise scope.stray(post)
    event = evolve(event, objects=(e.Role(e.Among(each)), *event.objects[1:]))
    done = e.Such(each, e.Compare(e.Times(event, periods.so_far(when, scope)), ">=", 1))
    placed = defaults.zones_in(crowd.tests) or any(one.data in ("located", "placed") for one in following)
    return crowd.narrowed(done if placed else wherever(done))


def wherever(test: e.Test) -> e.Test:
    """The cards that something was done to are counted wherever they are now."""
    return e.Among(e.Select(test))
