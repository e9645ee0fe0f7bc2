"""Compiles a sentence's syntax tree: chains, choices, costs, keywords, and blocks of further lines."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from attrs import evolve

from cardlang.compiler import (
    adjuncts,
    conditions,
    crowds,
    keywords,
    periods,
    reach,
    references,
    standing,
    steps,
    texts,
    triggers,
)
from cardlang.compiler.clauses import Clause
from cardlang.compiler.joining import Follow, Part, forget_the_other_branch, instruction_of, join
from cardlang.compiler.phrases import plain
from cardlang.compiler.scope import Mistake, Scope
from cardlang.syntax.layout import Sentence
from cardlang.syntax.trees import Node, Span, Word, span
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Restriction

_FOLLOWING: dict[str, Literal["did", "otherwise"]] = {"otherwise": "otherwise", "if not": "otherwise", "if so": "did"}
_HINTS = {
    "instead": 'It goes with "would", as in "If it would be discarded, return it to your hand instead".',
    "first": 'It goes with "each player", or with "players take turns".',
    "in secret": 'It goes with "each player".',
}


def sentences(tree: Node, scope: Scope) -> tuple[tuple[Part, ...], ...]:
    """The parts of each sentence in a stretch of text that has no full stop inside it."""
    found = []
    for node in tree.children:
        with scope.having(
            subject=None, topic=None, actor=None, possessor=None, timed=False, prelude=(), loose_ends={}, event=None
        ):
            found.append(tuple(_in_place_of_the_last(statement(node, scope), node, scope)))
            for word, hint in _HINTS.items():
                if word in scope.loose_ends:
                    raise scope.stray(scope.loose_ends[word][0], hint, weak=False)
    return tuple(found)


def _in_place_of_the_last(parts: list[Part], node: Node, scope: Scope) -> list[Part]:
    """ "If ..., gain 4 instead" stands in for the instruction before it."""
    only = parts[0] if len(parts) == 1 else None
    if isinstance(only, i.If | i.Offer | Follow) and scope.loose_ends.pop("instead", None):
        if isinstance(only, Follow):
            return [evolve(only, instead=only.how == "did")]
        return [Follow("instead", only, Span(*span(node)))]
    return parts


def statement(node: Node, scope: Scope) -> list[Part]:
    return _SHAPES[node.data](node, scope)


def _instruction(node: Node, scope: Scope) -> i.Instruction:
    with scope.having(standing=False):
        return instruction_of(statement(node, scope), node, scope)


def _chain(node: Node, scope: Scope) -> list[Part]:
    """Steps joined by "and" or "then". A "may" covers the later steps that have no subject of their own."""
    first, *later = node.children[::2]
    if _lists_options(node, scope) or _goes_on_a_condition(first, later[0] if later else None, scope):
        raise scope.stray(node)
    duration = _shared_duration(node, scope)
    alike = duration is not None and not any(_has_subject(one, scope) for one in later)
    with scope.having(timed=scope.timed or alike):
        parts = statement(first, scope)
    if duration is not None and not scope.timed and any(isinstance(part, Ability) for part in parts):
        parts = adjuncts.adjunct(duration, scope)(parts)
    offered = first.data == "step" and steps.main_clause(first, scope).modal == "may" and isinstance(parts[-1], i.Offer)
    for following in later:
        rest = statement(following, scope)
        if isinstance(parts[-1], Restriction) and not (isinstance(rest[-1], Ability) or _has_subject(following, scope)):
            raise scope.stray(following)  # "cannot run, hide or fight" forbids all three
        if isinstance(parts[-1], i.Lasting) and isinstance(rest[-1], Ability) and not _has_subject(following, scope):
            if scope.topic and scope.topic.known is None:  # "the next Beast you play costs 1 less and gains Hardy"
                raise scope.stray(following, "Give this a sentence of its own.", weak=False)
        if offered and not _has_subject(following, scope) and not isinstance(parts[-1], Ability):
            rest = [Follow("within", instruction_of(rest, following, scope), Span(*span(following)))]
        parts += rest
    if any(isinstance(part, Ability) for part in parts):
        return parts
    return [instruction_of(parts, node, scope)]


def _shared_duration(node: Node, scope: Scope) -> Node | None:
    """In "it gets +1 Might and gains Flying this Turn", the last words are for both."""
    last = node.children[-1]
    if node.children[0].data != "step" or node.children[0].children[1:]:
        return None
    if last.data == "chain":
        return _shared_duration(last, scope)
    return next(filter(periods.is_duration, last.children[1:]), None) if last.data == "step" else None


def _payment(node: Node, scope: Scope) -> list[Part]:
    """ "Discard a card to draw 2" is "discard a card. If you do, draw 2", and must be possible in full."""
    price, effect = node.children
    reach.check_purchase(effect, scope)
    opening = effect
    while opening.data in ("chain", "either"):
        opening = opening.children[0]
    clause = steps.main_clause(opening, scope) if opening.data == "step" else None
    if clause is None or clause.subject or clause.modal or any("base" not in w.meaning.tenses for w in clause.verbs):
        raise scope.stray(effect)
    before = len(scope.mentions)
    scope.loose_ends["paying"] = True
    action = _instruction(price, scope)
    scope.loose_ends["paying"] = False
    scope.subject = scope.subject and (scope.subject[0], frozenset(["base"]))
    with scope.having(spent=references.used_up(scope.mentions[before:])):
        bought = _instruction(effect, scope)
    if sum(not _only_prepares(step) for step in i.steps_of(action)) > 1:  # "discard this and a Spell to ..."
        return [i.Attempt(action, bought, cost=True)]
    return [join(action, Follow("paid", bought, Span(*span(effect))), scope)]


def _only_prepares(step: i.Instruction) -> bool:
    return isinstance(step, i.Note | i.Roll) or (isinstance(step, i.Act) and step.verb.startswith(("choose", "look")))


def _lists_options(node: Node, scope: Scope) -> bool:
    """In "run, hide or fight", the comma stands for "or"."""
    for word, following in zip(node.children[1::2], node.children[2::2], strict=True):
        opening = following.children[0] if following.data == "chain" else following
        several = opening.data == "either" or (opening.data == "step" and steps.main_clause(opening, scope).verbs[1:])
        if word.meaning == "," and (several or (following.data == "chain" and _lists_options(following, scope))):
            return True
    return False


def _goes_on_a_condition(first: Node, following: Node | None, scope: Scope) -> bool:
    """In "unless it is ready and can fight", the last words belong to the condition."""
    if following is None or first.data != "step" or first.children[-1].data != "proviso":
        return False
    while following.data in ("chain", "either"):
        following = following.children[0]
    clause = steps.main_clause(following, scope) if following.data == "step" else None
    return clause is not None and clause.subject is None and bool(clause.helpers)


def _has_subject(node: Node, scope: Scope) -> bool:
    while node.data in ("chain", "either", "option", "payment"):
        node = node.children[0]
    return node.data != "step" or bool((clause := steps.main_clause(node, scope)).subject or clause.modal == "may")


def _either(node: Node, scope: Scope) -> list[Part]:
    """A bare "A or B". Whoever does the first chooses, and its "may" or "each player" covers them all."""
    first, *others = node.children
    before = scope.mentions
    opening = _instruction(first, scope)
    chooser = scope.subject[0] if scope.subject else scope.you
    chooser = scope.you if chooser == e.THIS and not scope.vocabulary.cards_act else chooser
    options = []
    for other in others:
        if _has_subject(other, scope):
            raise scope.stray(other, 'Write "Choose one:", so that it is plain who chooses.')
        scope.mentions = (*before, *(m for m in scope.mentions[len(before) :] if not m.verb))
        options.append(_instruction(other, scope))
    scope.mentions = tuple(m for m in scope.mentions if m in before or not m.verb)

    reach.check_options(node, [opening, *options], scope)

    def offer(head: i.Instruction) -> i.Instruction:
        if isinstance(head, i.ForEach) and head.each == chooser:
            return evolve(head, body=offer(head.body))
        if isinstance(head, i.Offer) and head.chooser == chooser and head.count == 1:
            return evolve(head, options=(*head.options, *options))
        return i.Offer(chooser, (head, *options))

    return [offer(opening)]


def _opened(node: Node, scope: Scope) -> list[Part]:
    """An adjunct or a linking word, and then a statement or a block of lines."""
    opener, body = node.children

    def inner() -> list[Part]:
        return [_block(body, scope)] if isinstance(body, Word) else statement(body, scope)

    if isinstance(opener, Word):
        if opener.meaning == "instead":
            scope.loose_ends["instead"] = (opener, None)
        if opener.meaning.endswith("cost"):
            with scope.having(standing=False):
                return [i.Attempt(instruction_of(inner(), body, scope), i.NOTHING, cost=True)]
        if opener.meaning not in _FOLLOWING:
            with scope.having(standing=scope.standing and opener.meaning not in ("then", "afterwards")):
                return inner()
        if _FOLLOWING[opener.meaning] == "otherwise":
            forget_the_other_branch(scope)
            if scope.standing and scope.last is None:  # it is the other case of a standing change
                scope.loose_ends["stands"] = None
        with scope.having(standing=False):
            return [Follow(_FOLLOWING[opener.meaning], instruction_of(inner(), body, scope), Span(*span(opener)))]
    with scope.having(timed=scope.timed, standing=scope.standing, in_loop=scope.in_loop):
        if opener.data != "label":
            adjuncts.foresee(opener, scope)
        if opener.data == "proviso" and triggers.opens_trigger(opener, scope):
            scope.timed = False  # in "this Turn, whenever ...", it is the waiting that lasts
        wrap = keywords.label(opener, scope) if opener.data == "label" else adjuncts.adjunct(opener, scope)
        prelude, scope.prelude = scope.prelude, ()
        return [*prelude, *wrap(inner())]


def _block(word: Word, scope: Scope) -> i.Instruction:
    sentence: Sentence = word.meaning
    return i.sequence(texts.instructions(lines, scope) for lines in sentence.block)


def _cost(node: Node, scope: Scope) -> list[Part]:
    price, effect = node.children
    scope.loose_ends["price"] = True
    action = _instruction(price, scope)
    if isinstance(action, i.Act) and action.verb == "choose":  # "Choose one:" opens a menu
        raise scope.stray(price)
    if isinstance(action, i.Finish | i.Steer) and _has_subject(price, scope):
        raise scope.stray(price, 'To say when, write "At the end of ...", or define a Label.', weak=False)
    scope.subject, scope.topic, scope.loose_ends["price"] = None, None, False
    bought = _block(effect, scope) if isinstance(effect, Word) else _instruction(effect, scope)
    # "Roll 1d6: on a 6, ..." has no price.
    return [action, bought] if isinstance(action, i.Roll) else [i.Attempt(action, bought, cost=True)]


def _only(node: Node, scope: Scope) -> list[Part]:
    return [standing.only_by(node.children[0], scope)]


def _limit(node: Node, scope: Scope) -> list[Part]:
    """ "Once per Turn." on its own is about what comes before it."""
    limited = instruction_of(triggers.limit(node, scope)([i.NOTHING]), node, scope)
    return [Follow("limit", limited, Span(*span(node)))]


def _with_body(node: Node, scope: Scope) -> list[Part]:
    """A step that a colon opens up: "choose one", "repeat" or "take turns"."""
    step, *bodies = node.children
    clause, qualifiers = steps.main_clause(step, scope), step.children[1:]
    builtin = clause.verb is not None and scope.vocabulary.verbs[clause.verb].block is None
    with scope.having(prelude=(), standing=False):
        if (
            clause.helpers == ("may",)
            and not (clause.verbs or clause.object or qualifiers)
            and isinstance(bodies[0], Word)
        ):
            chooser = (
                references.chosen(crowds.crowd(clause.subject, scope), scope, step) if clause.subject else scope.you
            )
            return [*scope.prelude, i.Offer(chooser, (_block(bodies[0], scope),), optional=True)]
        if builtin and clause.verb == "choose":
            return [steps.command(clause, qualifiers, scope, lambda *parts: _menu(bodies, *parts))]
        if builtin and clause.verb in ("repeat", "take turns") and isinstance(bodies[0], Word):
            return [_rounds(clause, qualifiers, bodies[0], scope)]
    if node.data == "step_block" and scope.home == "card":
        return _cost(node, scope)
    hint = 'Lines can follow "Choose one:", "If ...:", "For each ...:", "Repeat until ...:" or "Players take turns:".'
    raise Mistake("stray-words", f"A colon cannot follow {scope.quote(step)}", step, hint, weak=node.data == "menu")


def _menu(bodies: list[Node | Word], clause: Clause, chooser: e.Things, scope: Scope) -> i.Instruction:
    head = plain(clause.object, scope) if clause.object else None
    if not head or head.number is None or head.number.type != "NUMBER" or head.or_more or clause.arguments:
        raise scope.stray(clause.node, 'Write "Choose one:" or "Choose two:".')
    head.only(scope, number=True, nouns=0)
    count, options = head.number.meaning, []
    for body in bodies:
        if isinstance(body, Word):
            for lines in body.meaning.block if body.meaning.bulleted else [(s,) for s in body.meaning.block[0]]:
                with scope.having(mentions=scope.mentions, you=chooser):
                    options.append(texts.instructions(lines, scope))
        else:
            with scope.having(mentions=scope.mentions, subject=(chooser, frozenset(["base", "third"]))):
                options.append(_instruction(body, scope))
    if len(options) == 1 and isinstance(options[0], i.Offer) and not options[0].optional:
        options = list(options[0].options)
    if not 0 < count < len(options):
        message = f"{scope.quote(clause.node)} needs more than {count} to choose from"
        raise Mistake("missing-words", message, clause.node, 'Part them with ";", or start each line with "-".')
    return i.Offer(chooser, tuple(options), count=count)


def _rounds(clause: Clause, qualifiers: list[Node], block: Word, scope: Scope) -> i.Instruction:
    """The lines are addressed to whoever's go it is."""
    until = next((q for q in qualifiers if q.data == "proviso" and q.children[0].meaning == "until"), None)
    counted = any(qualifier.data in ("times", "for_each") for qualifier in qualifiers)
    if clause.verb == "repeat" and until is None and not counted:
        raise Mistake("missing-words", "Repeat until when?", clause.node, 'Add "until ..." or "3 times".')

    def perform(clause: Clause, players: e.Things, scope: Scope) -> i.Instruction:
        if clause.object is not None or clause.arguments:
            raise scope.stray(clause.node)
        if clause.verb == "repeat" and until is None:
            with scope.having(you=players):
                return _block(block, scope)
        each = scope.fresh("you") if clause.verb == "take turns" else None
        with scope.having(you=each or players, actor=None, mentions=scope.mentions, in_loop=True, at_least=True):
            finished = None if until is None else conditions.condition(until.children[1], scope)
            scope.at_least = False
            body = adjuncts.passable(_block(block, scope))
        return i.Rounds(each, players, finished, body, scope.loose_ends.pop("first", (None, None))[1])

    return steps.command(clause, [q for q in qualifiers if q is not until], scope, perform)


_SHAPES: dict[str, Callable[[Node, Scope], list[Part]]] = {
    "step": lambda node, scope: steps.step(node, scope),
    "chain": _chain,
    "option": _chain,
    "either": _either,
    "opened": _opened,
    "linked": _opened,
    "opened_block": _opened,
    "cost": _cost,
    "payment": _payment,
    "only": _only,
    "limit": _limit,
    "menu": _with_body,
    "step_block": _with_body,
}
