"""Compiles standing text into listeners, and hangs each on the hooks that it cares about."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, CountsAs, Grant, Modifier, Replacement, Restriction, Trigger
from cardlang_engine.effects.instructions import Moment
from cardlang_engine.effects.trees import walk
from cardlang_engine.rulebook import Face
from cardlang_engine.runtime.hooks import Hook, Listener
from cardlang_engine.runtime.position import Cause
from cardlang_engine.runtime.queries import Queries

HookKey: TypeAlias = tuple[str | None, ...]
_UNLIMITED = 1 << 40
_IS_THIS = e.Among(e.THIS)


def hook_keys(ability: Ability) -> list[HookKey]:
    match ability:
        case Modifier(measure):
            return [("modify", measure)]
        case CountsAs(type=name, verb=verb):
            return [("lend", name, verb)]
        case Grant(ability=granted):
            return [("grant", repr(granted))]
        case Trigger(event=Moment(phase, end)):
            return [("end" if end else "start", phase)]
        case Trigger(event=e.Pattern(verbs), before=before, late=late):
            return [("before" if before else "late" if late else "after", verb) for verb in verbs]
        case Replacement(event):
            return [("instead", verb) for verb in event.verbs]
        case Restriction(force, event):
            return [(force, verb) for verb in event.verbs]
    raise TypeError(ability)


def _pattern(ability: Ability) -> e.Pattern:
    """Every ability as a pattern of events: a modifier hears of the entity that is being measured."""
    if isinstance(ability, Modifier | CountsAs | Grant):
        return e.Pattern((), objects=(ability.subject,))
    if isinstance(ability.event, Moment):
        whose = ability.event.whose
        return e.Pattern((), e.Role(None if whose is None else e.Among(whose)))
    return ability.event


def listen(
    ability: Ability, queries: Queries, cause: Cause, awake: e.Test = e.ALWAYS, grant: Hook | None = None
) -> Listener:
    """The listener, with everything but the steps of its body. A granted one works only while `grant` says so."""
    program = queries.program
    listener = Listener(cause, queries)
    listener.ability, listener.hooks = ability, [program.hooks[key] for key in hook_keys(ability)]
    listener.bits = sum({hook.bit for hook in listener.hooks})
    pattern = _pattern(ability)
    roles = queries.roles(pattern, "event")
    with queries.binding(roles):
        tests = [
            queries.test(awake, "v[2]"),
            queries.pattern(pattern, "event"),
            "True" if grant is None else f"{program.constant(grant)}.hearing(s, (0, 0, v[2]))",
            queries.test(ability.condition),
        ]
        listener.test = program.function("s, v, event", " and ".join(tests))
        if isinstance(ability, Modifier):
            listener.how = ability.how
            listener.amount = program.function("s, v, event", queries.amount(ability.amount))
        elif isinstance(ability, Restriction) and ability.force == "can":
            quota = _UNLIMITED if ability.quota is None else ability.quota
            listener.amount = program.function("s, v, event", queries.amount(quota))
    listener.by_choice = isinstance(ability, Restriction) and ability.by_choice
    for index, (name, _) in enumerate(roles):
        if name is not None:
            queries.singles.add(name)
            listener.names.append((queries.entry(name), index))
    return listener


def own_part(ability: Ability) -> int | None:
    """Which part of the event is the card that bears this ability, if one is."""
    pattern = _pattern(ability)
    for index, role in enumerate((pattern.actor, pattern.source, *pattern.objects)):
        if role.test is not None and _IS_THIS in e.conjuncts(role.test):
            return index
    return None


def hang(listener: Listener, ability: Ability, face: Face, number: int) -> None:
    """Text about the card itself applies wherever it is; other text, in the zones that it works from."""
    layout = listener.queries.layout
    part = own_part(ability)
    zones = list(dict.fromkeys(named_zones(ability))) or face.zones
    for hook in listener.hooks:
        if part is not None:
            hook.own.setdefault(part, {}).setdefault(number, []).append(listener)
            continue
        for zone in zones:
            for instance in layout.instances[zone].values():
                hook.borne.setdefault(instance, {}).setdefault(number, []).append(listener)


def named_zones(ability: Ability) -> Iterator[str]:
    """Where the text itself says that the card is: "play this card from your hand"."""
    for node in walk(ability):
        about_this = isinstance(node, e.Select) and _IS_THIS in e.conjuncts(node.test)
        if isinstance(node, e.Select | e.Matches) and (about_this or getattr(node, "things", None) == e.THIS):
            yield from (part.zone for part in e.conjuncts(node.test) if isinstance(part, e.Within))
