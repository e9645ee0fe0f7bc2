"""Lowers a roll that others hear of and change, and the rolls of several players side by side."""

from cardlang.lower import amounts
from cardlang.lower.arguments import value_of
from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes
from cardlang.resolve.referents import Referent
from cardlang.semantics.forms import Clause, Value, plain
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import ROLLED


def heard_of(clause: Clause, scope: Scope) -> e.Role:
    """What is rolled, in "when you roll", "when you roll a die" and "when you roll a 6"."""
    scope.use_all(clause.verbs)
    name, each, told = scope.fresh("the roll"), scope.fresh("it"), clause.object
    scope.mention(Referent(name, "number", nouns=frozenset(["roll"]), label="roll", verb=ROLLED, pronoun=False))
    if clause.arguments or clause.passive:
        raise senseless(clause)
    if told is None or ((dice := plain(told)) and dice.is_word("die") and not dice.number and not dice.words[1:]):
        scope.use_all(told)
        return e.Role(None, name)
    return e.Role(e.Such(each, amounts.compared(each, told, scope)), name)


def _is_the_roll(value: Value | None, scope: Scope) -> bool:
    phrase = plain(value)
    if phrase is None or phrase.number or phrase.words[1:] or outcomes.roll(scope):
        return False
    return phrase.stands_for in ("it", "them") or (
        phrase.is_word("roll", "result", "die") and phrase.marks in (("the",), ("that",), ("your",), ("their",))
    )


def change(clause: Clause, scope: Scope) -> i.Instruction | None:
    """ "Re-roll it", "add 1 to the roll", "set the roll to 6"."""
    if not scope.latest(lambda one: one.verb == ROLLED) or clause.arguments[1:] or clause.object is None:
        return None
    other = value_of(clause.arguments[0]) if clause.arguments else None
    said = (clause.verb, *clause.prepositions)
    roll, by = (other, clause.object) if said in (("add", "to"), ("subtract", "from")) else (clause.object, other)
    hows: dict[tuple[str | None, ...], str] = {("re-roll",): "again", ("set", "to"): "set", ("change", "to"): "set"}
    adds: dict[tuple[str | None, ...], int] = {
        ("add", "to"): 1,
        ("increase", "by"): 1,
        ("subtract", "from"): -1,
        ("decrease", "by"): -1,
    }
    if (said not in hows and said not in adds) or not _is_the_roll(roll, scope):
        return None
    scope.use_all(roll)
    amount = 0 if by is None else calculate("times", amounts.amount(by, scope), adds.get(said, 1))
    return i.ChangeRoll(hows.get(said, "add"), amount)  # type: ignore[arg-type]


def tie_break(clause: Clause, scope: Scope) -> i.Instruction | None:
    """ "Re-roll ties" is about the highest, unless it says "for the lowest"."""
    ties, loops = plain(clause.object), find(scope.so_far, i.ForEach)
    if clause.verb != "re-roll" or ties is None or not ties.is_word("tie"):
        return None
    if not loops or not isinstance(roll := loops[-1].body, i.Roll) or roll.actor != loops[-1].each:
        raise senseless(clause, 'This goes straight after "Each player rolls ...".')
    end = plain(value_of(clause.arguments[0])) if clause.prepositions == ["for"] else None
    scope.take(ties, "any", "all")
    scope.use_all(ties.words)
    lowest = end is not None and "lowest" in end.marks
    if end is not None:
        scope.take(end, "the", "lowest", "highest")
    return i.BreakTie(loops[-1].things, roll.count, roll.die, not lowest)
