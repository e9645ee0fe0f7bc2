"""Finds who standing text is about: all who fit or, where it lasts for a time, some who are chosen now."""

from __future__ import annotations

from attrs import evolve

from cardlang.compiler import crowds, defaults, patterns, periods, references, relatives
from cardlang.compiler.clauses import Clause
from cardlang.compiler.phrases import head_of, without
from cardlang.compiler.scope import Mistake, Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e

PLAY = "play"


def picked(crowd: crowds.Crowd, node: object, scope: Scope) -> crowds.Crowd:
    """The crowd as particular cards or players, which are chosen first if its words leave that open."""
    if isinstance(crowd.known, e.Pick):  # "if you have a Beast, it ..."
        crowd = crowds.Crowd(tests=(e.Among(crowd.known.among),), extent="a", nouns=crowd.nouns)
    if not (crowd.indefinite or (crowd.extreme and not crowd.plural)):
        return crowd
    known = crowds.Crowd(
        crowd.players, known=references.chosen(crowd, scope, node), plural=crowd.plural, nouns=crowd.nouns
    )
    references.remember(known, known.things, scope)
    return known


def crowd_of(clause: Clause, scope: Scope, modifier: bool) -> crowds.Crowd:
    """With no subject, text goes on about whoever it was about, or else is about the card itself."""
    if clause.subject is not None:
        crowd = _the_next(clause.subject, scope) or crowds.crowd(clause.subject, scope)
        now = scope.timed or (modifier and (not scope.standing or "for good" in scope.loose_ends))
        if now or crowd.aimed or (modifier and (crowd.extent == "count" or clause.subject.data == "part_of")):
            crowd = picked(crowd, clause.subject, scope)
        elif modifier and crowd.extent == "a" and scope.home == "card":
            hint = 'Write "each" for all of them, or "target" for one that is chosen.'
            raise Mistake("ambiguous", f"{scope.quote(clause.subject)} could be one, or each", clause.subject, hint)
    elif scope.topic is not None:
        return scope.topic
    elif scope.subject is not None:
        crowd = crowds.Crowd(references.are_players(scope.subject[0], scope), known=scope.subject[0])
    elif (
        modifier and clause.verbs and "priced" not in scope.loose_ends and "third" not in clause.verbs[0].meaning.tenses
    ):
        # "Lose 1 Might."
        crowd = crowds.Crowd(True, known=scope.you)
    elif scope.home == "card":
        crowd = crowds.Crowd(known=e.THIS)
    else:
        raise Mistake("missing-words", f"Who or what is {scope.quote(clause.node)} about?", clause.node, weak=True)
    scope.topic = crowd
    if crowd.known is not None:  # "It gets +1 Might and readies."
        scope.subject = (crowd.known, frozenset(["third"])) if crowd.known != scope.you else None
    return crowd


def role_of(clause: Clause, scope: Scope) -> tuple[e.Role, bool]:
    """A modifier's subject, and whether that is a player."""
    crowd = crowd_of(clause, scope, True)
    return patterns.role(defaults.standing(crowd, None, scope), clause.subject, scope), crowd.players


def _the_next(node: Node, scope: Scope) -> crowds.Crowd | None:
    """ "The next Spell you play this Turn" is any Spell, until you have played one."""
    head = head_of(node.children[0], scope) if node.data == "described" else None
    if head is None or not {"next", "first"} & set(head.marks) or head.is_word("player"):
        return None
    first = "first" in head.marks
    head.only(scope, "the", "your", "first" if first else "next", nouns=None)
    posts, verb, actor, when = node.children[1:], PLAY, e.Among(scope.you), None
    if posts and posts[-1].data == "gapped":
        doer, clause, when = relatives.parts(posts.pop(), scope)
        if clause.verb is None or clause.helpers or clause.arguments or not isinstance(when, Node | None):
            raise scope.stray(node)
        verb, actor = clause.verb, e.Among(doer.things)
    if verb not in scope.vocabulary.verbs or (first and not isinstance(when, Node)):
        raise scope.stray(node)
    recurs = first and isinstance(when, Node) and periods.recurs(when, scope)
    if isinstance(when, Node) and not (recurs or periods.is_duration(when)):
        raise scope.stray(node)
    crowd = evolve(crowds.crowd(without(node, head.marks, posts), scope), extent="all")
    done = e.Times(
        e.Pattern((verb,), e.Role(actor), objects=(e.Role(None if crowd.test == e.ALWAYS else crowd.test),)), None
    )
    until = periods.period(when, scope).moment if isinstance(when, Node) else None
    if first and isinstance(when, Node):
        none_yet = e.Compare(evolve(done, phase=periods.so_far(when, scope)), "<=", 0)
        scope.loose_ends["the first" if recurs else "the next"] = (none_yet, until)
    else:
        scope.loose_ends["the next"] = (e.Compare(done, "<=", scope.noted(done)), until)
    return crowd
