"""Compiles one clause with its adjuncts, finding who acts and whether it is an instruction at all."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from cardlang.compiler import adjuncts, crowds, patterns, primitives, references, standing
from cardlang.compiler.clauses import Clause, clause_of
from cardlang.compiler.joining import Part, instruction_of
from cardlang.compiler.scope import Mistake, Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e

Perform = Callable[[Clause, e.Things, Scope], i.Instruction]


def step(node: Node, scope: Scope) -> list[Part]:
    clause, qualifiers = clause_of(node.children[0], scope), node.children[1:]
    with scope.having(timed=scope.timed, standing=scope.standing, in_loop=scope.in_loop, prelude=()):
        for qualifier in qualifiers:
            adjuncts.foresee(qualifier, scope)
        found = standing.abilities(clause, qualifiers, scope)
        if found is None:
            return _commands(clause, qualifiers, scope, _plain)
        parts: list[Part] = [*found[0]]
        for qualifier in found[1]:
            parts = adjuncts.adjunct(qualifier, scope)(parts)
        if scope.prelude and not scope.timed:
            raise scope.stray(node, "Text that always applies cannot roll dice or make a choice.", weak=False)
        return [*scope.prelude, *parts]


def command(clause: Clause, qualifiers: list[Node], scope: Scope, perform: Perform | None = None) -> i.Instruction:
    return instruction_of(_commands(clause, qualifiers, scope, perform or _plain), clause.node, scope)


def _plain(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    return primitives.instruction(clause, actor, scope)


def _commands(clause: Clause, qualifiers: list[Node], scope: Scope, perform: Perform) -> list[Part]:
    helpers = set(clause.helpers) - {"may", "must", "secretly", "instead"}
    if not clause.verbs or helpers or clause.looks_back:
        hint = "Start with a verb, or say what cannot, can or must be done."
        message = f"{scope.quote(clause.node)} is not something to do"
        raise Mistake("not-an-instruction", message, clause.node, hint, weak=True)
    for helper, waits_as in (("instead", "instead"), ("secretly", "in secret")):
        if helper in clause.helpers:
            scope.loose_ends[waits_as] = (clause.node, None)
    clause, *others = (evolve(clause, verbs=(verb,)) for verb in clause.verbs)
    if not others and (found := primitives.impersonal(clause, scope)):
        return _qualified([*scope.prelude, found], qualifiers, len(scope.mentions), scope)
    actor, everyone = _actor(clause, scope)
    choosing, scope.prelude, before = scope.prelude, (), len(scope.mentions)
    with scope.having(actor=actor):
        done = _any_of([clause, *others], actor, scope, perform)
        if clause.modal == "may":
            done = _optional(done, actor)
        elif clause.modal == "must" and scope.home in ("phase", "verb"):
            done = i.Require(done, scope.quote(clause.node))
        parts = _qualified([done], qualifiers, before, scope)
    if isinstance(parts[-1], i.Roll) and scope.loose_ends.pop("in secret", None):
        parts[-1] = evolve(parts[-1], secret=True)
    if everyone is not None:
        assert isinstance(actor, e.Ref)
        first = scope.loose_ends.pop("first", (None, None))[1]
        secret = scope.loose_ends.pop("in secret", None) is not None
        parts = [i.ForEach(actor, everyone, instruction_of(parts, clause.node, scope), first, secret)]
    return [*choosing, *parts]


def _any_of(clauses: list[Clause], actor: e.Things, scope: Scope, perform: Perform) -> i.Instruction:
    """With several verbs, as in "discard or reveal a card", the actor chooses one."""
    options, before = [], scope.mentions
    for clause in clauses:
        scope.mentions, scope.prelude = before, ()
        done = perform(clause, actor, scope)
        options.append(i.sequence([*scope.prelude, done]))
    if len(options) == 1:
        return options[0]
    scope.mentions = tuple(mention for mention in scope.mentions if mention in before or not mention.verb)
    return i.Offer(actor, tuple(options))


def _optional(instruction: i.Instruction, actor: e.Things) -> i.Offer:
    if isinstance(instruction, i.Offer) and instruction.chooser == actor:
        return evolve(instruction, optional=True)
    return i.Offer(actor, (instruction,), optional=True)


def _qualified(parts: list[Part], qualifiers: list[Node], before: int, scope: Scope) -> list[Part]:
    """A condition after an instruction is tested before it, so it cannot speak of what that will choose."""
    made = [mention for mention in scope.mentions[before:] if mention.verb]
    for qualifier in qualifiers:
        scope.loose_ends["made"] = made
        if qualifier.data == "naming":
            adjuncts.adjunct(qualifier, scope)
            continue
        looping = qualifier.data == "proviso" and qualifier.children[0].meaning == "until"
        visible = tuple(mention for mention in scope.mentions if looping or mention not in made)
        with scope.having(mentions=visible):
            parts = adjuncts.adjunct(qualifier, scope)(parts)
    scope.loose_ends.pop("made", None)
    return parts


def _actor(clause: Clause, scope: Scope) -> tuple[e.Things, e.Things | None]:
    """Who acts. Where several do, the name of each in turn, and all of them."""
    tenses = clause.verbs[0].meaning.tenses
    if clause.subject is None:
        goes_on = scope.subject is not None and (tenses & scope.subject[1] or clause.modal)
        return scope.subject[0] if scope.subject and goes_on else scope.you, None
    crowd = crowds.crowd(clause.subject, scope)
    signature = scope.vocabulary.verbs[clause.verb or ""]
    changes_subject = primitives.builtin(clause, scope) in ("become", "get", "gain", "lose", "roll", "take")
    if not (changes_subject or patterns.acts_itself(crowd, signature, scope)):
        if crowd.known != e.THIS:
            raise scope.misfit(clause.subject, f"someone who can {signature.name}")
        return scope.you, None
    things = references.chosen(crowd, scope, clause.subject)
    together = signature.block is None and signature.name in ("win", "take turns", "become")
    if together or not (crowd.plural or _could_tie(things, scope)):
        references.remember(crowd, things, scope)
        actor, everyone = things, None
    else:
        actor, everyone = scope.fresh("they" if crowd.players else "it"), things
        scope.mention(patterns.mention_of(crowd, actor))
    scope.subject = (actor, tenses)
    return actor, everyone


def _could_tie(things: e.Things, scope: Scope) -> bool:
    """Whether "the player who ..." might be several players, who then each act."""
    if not isinstance(things, e.Select):
        return isinstance(things, e.Extreme)
    lone = things.test == e.Not(e.Active()) and len(scope.vocabulary.players) == 2
    return things.players and not (lone or isinstance(things.test, e.Active | e.Named))
