"""Compiles dice: rolling and re-rolling them, taking tests, and reading what they show."""

from __future__ import annotations

from cardlang.compiler import amounts, crowds, portions
from cardlang.compiler.clauses import Clause, clause_of, require_parts
from cardlang.compiler.phrases import Head, head_of, listed, plain, sort_of
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.sources.limits import MOST_SIDES
from cardlang.syntax.trees import Node, Word
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.runtime.dice import MOST_DICE

_TEST = "test"
OUTCOMES = ("match", "pass", "succeed", "fail")


def _rolled(count: e.Amount, die: int | str, actor: e.Things, node: object, scope: Scope) -> i.Roll:
    if isinstance(count, int) and count > MOST_DICE:
        raise Mistake("limit", f"{scope.quote(node)} is over the limit of {MOST_DICE:,} dice in one roll", node)
    if isinstance(die, int) and die > MOST_SIDES:
        raise Mistake("limit", f"{scope.quote(node)} is over the limit of {MOST_SIDES:,} sides to a die", node)
    if not die or (isinstance(count, int) and count <= 0):
        raise scope.misfit(node, "a roll that can be made")
    result = scope.fresh("the roll")
    levels = scope.vocabulary.scales.get(str(die), ())
    scope.mention(Mention(result, "roll", verb="roll", die=die, levels=levels, by=scope.actor, several_dice=count != 1))
    return i.Roll(count, die, result, actor)


def dice(word: Word, scope: Scope) -> i.Roll:
    """The roll that "2d6" stands for."""
    count, sides = word.meaning
    return _rolled(count, sides, scope.actor or scope.you, word, scope)


def roll(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """ "Roll 2d6", "roll dice equal to its cost", "take a Nerve Test"."""
    node, _ = require_parts(clause, scope, "roll 2d6")
    head = plain(node, scope)
    if clause.verb == "roll" and head and head.number is not None and head.number.type == "DICE" and not head.words:
        head.only(scope, "a", "an", number=True, nouns=0)
        if not head.or_more:
            return dice(head.number, scope)
    found = portions.portion(node, scope, _TEST, *(("die",) if clause.verb == "roll" else ()))
    if found is None or found[0].meaning.name == _TEST:
        raise scope.misfit(node, 'dice to roll, such as "2d6", or a test to take', weak=clause.verb != "roll")
    (kind, name, _), count = found[0].meaning, found[1]
    if kind != _TEST:
        return _rolled(count, name if kind == "die" else 6, actor, node, scope)
    result = scope.fresh("the roll")
    scope.mention(Mention(result, "roll", plural=count != 1, verb=_TEST))
    return i.TakeTest(name, count, result, actor)


def _latest(node: object, scope: Scope, verb: str | None = None) -> tuple[e.Ref, Mention]:
    mention = scope.recall(lambda m: m.kind == "roll" and verb in (None, m.verb))
    if mention is None:
        raise scope.dangling(node)
    assert isinstance(mention.things, e.Ref)
    return mention.things, mention


def latest_total(node: object, scope: Scope) -> e.Rolled:
    return e.Rolled(_latest(node, scope)[0])


def reroll(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """ "Re-roll the dice", "re-roll each die that shows 1"."""
    node, _ = require_parts(clause, scope, "re-roll each die that shows 1")
    name, mention = _latest(node, scope, "roll")
    assert mention.die is not None
    head = plain(node, scope)
    if head and (head.pronoun in ("it", "them") or head.is_word("die", "roll")):
        head.only(scope, "the", "that", "those", "all")
        return i.Reroll(name, mention.die, None, e.ALWAYS, actor)
    which = reading(node, scope) if sort_of(node, scope) == "amount" else None
    if not isinstance(which, e.Showing):
        raise scope.misfit(node, 'dice to roll again, such as "each die that shows 1"')
    return i.Reroll(name, mention.die, which.each, which.test, actor)


def _keep(head: Head, scope: Scope) -> int | None:
    """How many of the highest or, as a negative number, of the lowest."""
    if not {"highest", "lowest"} & set(head.marks) or (head.number and head.number.type != "NUMBER") or head.or_more:
        return None
    head.only(scope, "the", "highest" if "highest" in head.marks else "lowest", number=True)
    return (head.number.meaning if head.number else 1) * (1 if "highest" in head.marks else -1)


def reading(node: Node, scope: Scope) -> e.Amount | None:
    """What a phrase reads from dice, if it is about dice."""
    if node.data not in ("described", "part_of"):
        return None
    head, rest = head_of(node.children[0], scope), node.children[1:]
    if node.data == "part_of":
        keep = None if head.words else _keep(head, scope)
        whole = amounts.amount(rest[0], scope) if keep else None
        return e.Rolled(whole.dice, keep) if keep and isinstance(whole, e.Rolled) and not whole.keep else None
    if head.is_word("success", "failure") and not rest:
        head.only(scope, "the")
        return e.Outcomes(_latest(node, scope, _TEST)[0], head.is_word("success"))
    of_dice = head.is_word("die") or (head.last is not None and head.last.kind == "die")
    if (of_dice or head.is_word("roll", "result")) and not rest:
        if named := scope.recall(lambda m: head.last is not None and m.label == head.last.name):
            return amounts.recalled(named)
        if keep := _keep(head, scope):
            return e.Rolled(_latest(node, scope)[0], keep)
        head.only(scope, "the", "that", "total", nouns=1 + (head.words[0].meaning.name == "natural"))
        return e.Rolled(_latest(node, scope)[0])
    return _showing(head, rest[0], of_dice, scope) if len(rest) == 1 else None


def faces_shown(node: Node, scope: Scope) -> e.Showing | None:
    """After a roll, "each sun" and "each 5 or 6" count the dice that show them."""
    roll = scope.recall(lambda mention: mention.verb == "roll")
    heads = [plain(item, scope) for item in listed(node, scope)[1]]
    if roll is None or not all(head and _is_a_face(head, roll) for head in heads):
        return None
    return _dice_showing(node, node, scope)


def any_shows(total: e.Rolled, node: Node, scope: Scope) -> e.Test | None:
    """Named faces have no total, so "on a sun" asks whether one of the dice shows it."""
    roll = scope.recall(lambda mention: mention.things == total.dice)
    if roll is None or not (roll.levels and roll.several_dice) or total.keep:
        return None
    if (dice := faces_shown(node, scope)) is None:
        raise scope.stray(node, 'Count the faces, as in "if the number of ... is 2".', weak=False)
    return e.Compare(dice, ">=", 1)


def _is_a_face(head: Head, roll: Mention) -> bool:
    if head.number is not None:
        return head.number.type in ("NUMBER", "RANGE") and not head.words
    return bool(head.words) and all(word.meaning.name in roll.levels for word in head.words)


def _showing(head: Head, post: Node, of_dice: bool, scope: Scope) -> e.Showing | None:
    """ "Dice that show 5 or more", "flags rolled"."""
    clause = clause_of(post.children[0].children[0], scope) if post.data == "that" else None
    if of_dice and clause and clause.verb == "show" and clause.object and not (clause.helpers or clause.arguments):
        if len(post.children) > 1 or len(post.children[0].children) > 1:
            return None
        head.only(scope, "the", "all", "any", "each", "every")
        face = clause.object
    elif post.data == "done" and [word.meaning for word in post.children[:1]] == ["roll"] and len(post.children) == 1:
        face = Node("described", [head.node])
    else:
        return None
    return _dice_showing(face, head.node, scope)


def _dice_showing(face: Node, node: Node, scope: Scope) -> e.Showing:
    name, mention = _latest(node, scope, "roll")
    each = scope.fresh("it")
    with scope.having(mentions=(*scope.mentions, Mention(each, "number", levels=mention.levels))):
        return e.Showing(name, each, amounts.compared(each, face, scope))


def claim(clause: Clause, subject: Node, scope: Scope) -> e.Test | None:
    """ "It fails", "the test is passed", "the dice match"."""
    head = plain(subject, scope)
    builtin = clause.verb is not None and scope.vocabulary.verbs[clause.verb].block is None
    if builtin and clause.verb == "roll" and clause.object is not None and not clause.arguments and not clause.modal:
        if sort_of(subject, scope) == "things" and (roll := scope.recall(lambda mention: mention.verb == "roll")):
            if head and head.pronoun == "you" and roll.by not in (None, scope.you) and scope.home == "card":
                raise scope.stray(subject, 'The players roll one at a time. Write "if they roll".', weak=False)
            rolled = amounts.compared(latest_total(clause.node, scope), clause.object, scope)  # "if you roll a 6"
            return negate(rolled) if clause.negated else rolled
    if not builtin or clause.object or clause.arguments or set(clause.helpers) - {"do", "be", "not"}:
        return None
    found: e.Test
    if clause.verb == "match" and head and head.is_word("die"):
        head.only(scope, "the", "all")
        found = e.Alike(_latest(subject, scope, "roll")[0])
    elif clause.verb in ("pass", "succeed", "fail") and scope.recall(lambda mention: mention.verb == _TEST):
        name, mention = _latest(subject, scope, _TEST)
        if mention.plural:
            raise scope.stray(clause.node, 'There are several tests. Count "the successes" or "the failures".', False)
        if not (head and head.is_word(_TEST, "roll")) and crowds.crowd(subject, scope).known is None:
            raise scope.misfit(subject, "whoever took the test")
        found = e.Compare(e.Outcomes(name, clause.verb != "fail"), ">=", 1)
    else:
        return None
    return negate(found) if clause.negated else found
