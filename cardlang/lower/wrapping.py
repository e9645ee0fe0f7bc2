"""Puts a condition, a count or a loop around the parts that a statement has come to."""

from collections.abc import Callable

from attrs import evolve

from cardlang.lower.joining import Part, instruction_of, names_made
from cardlang.lower.scope import Scope
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Modifier
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find

Wrap = Callable[[list[Part]], list[Part]]


def unchanged(parts: list[Part]) -> list[Part]:
    return parts


def conditioned(parts: list[Part], condition: e.Test, form: object, scope: Scope) -> list[Part]:
    """Standing text applies while the condition holds. Instructions are followed if it holds now."""
    last = parts[-1]
    if isinstance(last, i.Lasting) and not names_made(last.ability).isdisjoint(find(condition, e.Ref)):
        return [*parts[:-1], inside(last, condition)]  # it is about the event, which is still to come
    found: list[Part] = [
        evolve(part, condition=e.all_of([part.condition, condition])) for part in parts if isinstance(part, Ability)
    ]
    instructions = [part for part in parts if not isinstance(part, Ability)]
    return found + ([i.If(condition, instruction_of(instructions, form, scope))] if instructions else [])


def inside(lasting: i.Lasting, condition: e.Test) -> i.Lasting:
    ability = lasting.ability
    assert isinstance(ability, Ability)
    return evolve(lasting, ability=evolve(ability, condition=e.all_of([ability.condition, condition])))


def passable(body: i.Instruction) -> i.Instruction:
    """In a loop, to decline a "may" is to pass."""
    if isinstance(body, i.Offer) and body.optional:
        return evolve(body, options=(*body.options, i.Pass()), optional=False)
    return body


def multiplied(part: Part, times: e.Amount, form: object, scope: Scope) -> Part:
    match part:
        case Modifier(how="add" | "set") | i.Change(how="add"):
            return evolve(part, amount=calculate("times", part.amount, times))
        case i.Sequence((i.Act("choose" | "choose player") as choosing, *rest)):
            each = [multiplied(step, times, form, scope) for step in rest]
            return i.sequence([choosing, instruction_of(each, form, scope)])
        case i.Act(verb, objects=(int(number), *others)) if scope.vocabulary.verbs[verb].parameters[0].unit:
            return evolve(part, objects=(calculate("times", number, times), *others))
        case i.Roll() | i.TakeTest():
            return evolve(part, count=calculate("times", part.count, times))
        case i.Lasting(Modifier(how="add") as modifier):
            return evolve(part, ability=evolve(modifier, amount=calculate("times", modifier.amount, times)))
    return i.Repeat(times, instruction_of([part], form, scope))
