"""Hangs each ability on the hooks that it cares about, and writes the functions that ask a hook or a verb's gate."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Grant, Trigger
from cardlang_engine.ir.abilities import Lowered, granted_abilities
from cardlang_engine.ir.constants import deferred
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.queries import Queries
from cardlang_engine.ir.scope import Text
from cardlang_engine.rulebook import EACH_PLAYER, GAME_END, Face
from cardlang_engine.rules.hooks import Granted, Hook, bearer, hook_keys, named_zones, others, own_part
from cardlang_engine.rules.verbs import Action
from cardlang_engine.state.last_known import CONTROLLER
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.listeners import Listener
from cardlang_engine.state.position import Position, Unknown


def hang_all(program: Linker) -> None:
    layout, rules = program.layout, dict[Listener, Lowered]()
    for rule in program.rulebook.rules:
        for ability in rule.meaning.abilities:
            lowered = Lowered(program, ability, Text(rule.name, rule.meaning))
            rules[lowered.listener] = lowered
            lowered.as_a_rule(len(rules))
            for key in hook_keys(ability):
                program.hooks[key].rules.append(lowered.listener)
                program.hooks[key].always = True
    bearing = [_hang_face(program, number, face) for number, face in enumerate(layout.faces)]
    layout.bearing = [bearing[face] for face in layout.face_of]
    granted = granted_abilities(list(program.grants))
    for key, grants in granted.items():
        _hang_granted(program, program.hooks[key], grants)
    for hook in [*program.hooks.values()] * (1 + len(granted)):  # a grant can be granted
        hook.bits |= MARKED * (program.has_copies and bool(hook.own))
        for one in hook.granted:
            hook.bits |= one.grant.bits
            hook.always |= one.grant.always or bool(one.grant.own)
    for hook in program.hooks.values():
        deferred(hook, "hearing", partial(_hearing, program, hook, rules))
    for action in program.actions.values():
        deferred(action, "allows", partial(_gate, program, action))
        deferred(action, "only_if", partial(_requirements, program, action))
    _make_gauge(program)


def _zones_for(program: Linker, ability: Ability, face: Face) -> tuple[str, ...]:
    """Text for the end of the game counts wherever a player has the card."""
    if isinstance(ability, Trigger) and ability.event == i.Moment(GAME_END, True):
        held = (zone.name for zone in program.rulebook.zones if zone.holder == EACH_PLAYER)
        return tuple(dict.fromkeys(named_zones(ability))) or tuple(dict.fromkeys((*face.zones, *held)))
    return tuple(dict.fromkeys(named_zones(ability))) or face.zones


def _first_copy(face: Face, zones: tuple[str, ...]) -> e.Test:
    """Of those that a player has where the text applies, the one with the lowest number."""
    card, other = e.Ref(-1), e.Ref(-2)
    shared = e.Not(e.HeldBy(e.Select(e.ALWAYS, True)))
    alongside = e.any_of([e.HeldBy(e.Related("controller", card)), e.all_of([shared, e.Matches(card, shared)])])
    copies = e.Select(e.all_of([e.Named(face.id), e.any_of(map(e.Within, zones)), alongside, face.awake]))
    return e.Such(card, e.Matches(card, e.Among(e.Extreme(copies, other, other, False))))


def _hang_face(program: Linker, number: int, face: Face) -> dict[str, list[Listener]]:
    """Text about the card itself applies wherever it is; other text, in the zones that it works from."""
    bearing: dict[str, list[Listener]] = {}
    for ability in face.meaning.abilities:
        part = own_part(ability)
        # A card that is out of action can still hear of its own return.
        awake = e.ALWAYS if isinstance(ability, Trigger) and part is not None else face.awake
        if not face.stacks and part is None:
            awake = e.all_of([awake, _first_copy(face, _zones_for(program, ability, face))])
        listener = Lowered(program, ability, Text(face.name, face.meaning, True), awake).listener
        for hook in map(program.hooks.__getitem__, hook_keys(ability)):
            if part is None:
                hook.bits |= hook.bit
            else:
                hook.own.setdefault(part, {}).setdefault(number, []).append(listener)
        for zone in _zones_for(program, ability, face) if part is None else ():
            bearing.setdefault(zone, []).append(listener)
    return bearing


def _hang_granted(program: Linker, grant: Hook, grants: list[Grant]) -> None:
    layout, ability = program.layout, grants[0].ability
    part = own_part(ability)

    @cache
    def for_face(number: int) -> Listener | None:
        face = layout.faces[number]
        if all(face.fits(one.subject.test or e.ALWAYS) is False for one in grants) and not program.losses:
            if not any(key[0] == "lend" for key in program.hooks):
                return None
        return Lowered(program, ability, Text(face.name, ability, True), face.awake, grant).listener

    @cache
    def in_zone(number: int, zone: str) -> Listener | None:
        applies = part is not None or zone in _zones_for(program, ability, layout.faces[number])
        return for_face(number) if applies and number >= layout.first_card else None

    names = {zone for face in program.rulebook.faces for zone in _zones_for(program, ability, face)}
    zones = sorted(number for name in names for number in layout.numbers(name))
    for key in hook_keys(ability):
        program.hooks[key].granted.append(Granted(grant, part, zones, in_zone))


def _hearing(program: Linker, hook: Hook, rules: dict[Listener, Lowered]) -> Callable[..., Any]:
    constant, lines = program.constant, ["heard = []", "you = event[0]"]
    if not program.cards_act:  # a card gains a counter, and cannot be "you"
        lines.append(f"if you >= {program.layout.first_card}: you = s.active")
    for listener in hook.rules:
        lowered, q = rules[listener], rules[listener].queries()
        q.names[e.THIS] = "0"
        with q.binding(q.roles(lowered.pattern, "event")):
            test = f"{constant(listener)}.test(s, (you, 0), event)" if lowered.is_dependent else lowered.test(q)
        lines.append(f"if {test}: heard.append(({constant(listener)}, (you, 0), event))")
    for part, by_face in hook.own.items():
        table = program.by_card((hook, part), lambda number, _: by_face.get(number, ()))  # noqa: B023
        lines += [
            f"for one in {table}[{Queries(program).face_of(f'event[{part}]')}]:",
            f" context = ({constant(bearer)}(s, event[{part}], you or s.active), event[{part}])",
            " if one.test(s, context, event): heard.append((one, context, event))",
        ]
    if hook.granted or hook.bits:
        live = "True" if any(one.grant.always or one.grant.own for one in hook.granted) else f"s.live & {hook.bits:d}"
        lines.append(f"if {live}: heard += {constant(others)}(s, {constant(hook)}, event)")
    return program.procedure("s, event", [*lines, "return heard"])


def _required(program: Linker, action: Action) -> str:
    (q := Queries(program)).inlines = True
    event = [f"event[{part}]" for part in range(2 + len(action.kinds))]
    return q.requirements(action, event, "s.now.discount" if program.discounts else None)


def _requirements(program: Linker, action: Action) -> Callable[..., Any]:
    return program.function("s, event", _required(program, action))


def permits(s: Position, action: Action, event: tuple[int, ...]) -> bool:
    if not action.verb.needs_permission:
        return True
    heard = action.can.hearing(s, event) if action.can else ()
    return bool(heard) and sum([one.amount(s, context, event) for one, context, _ in heard]) > 0


def _gate(program: Linker, action: Action) -> Callable[..., Any]:
    constant, lines = program.constant, []
    if action.verb.needs_permission:
        lines.append(f"if not {constant(permits)}(s, {constant(action)}, event): return False")
    lines.append(f"if not {_required(program, action)}: return False")
    if action.cannot:
        event = [f"event[{part}]" for part in range(2 + len(action.kinds))]
        lines += [
            f"if {Queries(program).stirring([action.cannot], event)}:",
            f" for one in {constant(action.cannot)}.hearing(s, event):",
            "  if chosen or not one[0].by_choice: return False",
        ]
    return program.procedure("s, event, chosen", [*lines, "return True"])


def _make_gauge(program: Linker) -> None:
    """Reads each counter, state and changeable stat that some card asks of one which may have gone."""
    layout, q = program.layout, Queries(program)
    counters = [name for name, counter in layout.counters.items() if counter.of in ("card", "either")]
    stats = [key[1] for key in program.hooks if key[0] == "modify" and key[1] not in layout.counters]
    measures = [name for name in (*counters, *stats) if name and name in program.recalled and name not in program.facts]
    states = [name for name in layout.state_bit if name in program.recalled]
    if not measures and not states and CONTROLLER not in program.recalled:
        return
    for name in measures:
        if hook := program.hooks.get(("modify", name)):
            layout.careful |= hook.bits
            layout.always_live |= MARKED * bool(hook.always or any(map(_varies, hook.own.get(2, {}).values())))

    @cache
    def readers() -> list[tuple[str, Callable[[Position, int], int]]]:
        sources = {name: q.measure(name, "card") for name in measures}
        sources |= {name: f"s.flags[card] & {layout.state_bit[name]:d}" for name in states}
        sources |= {CONTROLLER: "s.player(card)"} if CONTROLLER in program.recalled else {}
        return [(name, program.function("s, card", source)) for name, source in sources.items()]

    def gauge(s: Position, card: int) -> dict[str, int]:
        values = {}
        for name, read in readers():
            try:
                values[name] = read(s, card)
            except Unknown:  # the table is not asked about a card only because it is leaving
                continue
        return values

    layout.gauge = gauge


def _varies(listeners: list[Listener]) -> bool:
    """Whether a card's own modifiers could give another number once it has left the table."""
    return any(
        one.ability.condition != e.ALWAYS or not isinstance(getattr(one.ability, "amount", 0), int) for one in listeners
    )
