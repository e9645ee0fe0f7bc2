"""Finds the abilities that care about an event, in the order in which they apply.

The order is: rules as written, then the cards in the event, then the cards on the table (the active
player's first), then lasting effects from oldest to newest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import (
    Ability,
    Copy,
    CountsAs,
    Grant,
    Loss,
    Modifier,
    Replacement,
    Restriction,
    StateRule,
    Trigger,
)
from cardlang_engine.effects.instructions import Moment
from cardlang_engine.effects.trees import walk
from cardlang_engine.state.listeners import Context, Event, Heard, Listener
from cardlang_engine.state.position import Position

HookKey: TypeAlias = tuple[str | None, ...]
STATE, LOSS, COPY = ("state", None), ("loss", None), ("copy", None)
_IS_THIS = e.Among(e.THIS)


class Hook:
    """`hearing` gives all that listens here for an event. For a measure, the event is `(0, 0, entity)`."""

    hearing: Callable[[Position, Event], list[Heard]]

    def __init__(self, name: str, bit: int, takes_all: bool = True) -> None:
        self.name, self.bit = name, bit
        self.bits = 0  # those of `live` without which only `rules` and `own` can be listening
        self.always = False  # whether something may be listening, whatever `live` says
        self.takes_all = takes_all  # the hook for states is also set off by what only lasts while something is so
        self.rules: list[Listener] = []
        # Text about "this card" is found through the event, by the card's part in it and its face.
        self.own: dict[int, dict[int, list[Listener]]] = {}
        self.granted: list[Granted] = []


class Granted(NamedTuple):
    """An ability that cards have while the `grant` hook says so. `part` is theirs in its event, if they have one.

    `listener` gives it for a card's face in a zone of some name, if it can apply there.
    """

    grant: Hook
    part: int | None
    zones: Sequence[int]
    listener: Callable[[int, str], Listener | None]


def hook_keys(ability: object) -> list[HookKey]:
    match ability:
        case Modifier(measure):
            return [("modify", measure)]
        case CountsAs(type=name, verb=verb):
            return [("lend", name, verb)]
        case Grant(ability=granted):
            return [("grant", repr(granted))]
        case StateRule() | Loss() | Copy():
            return [STATE if isinstance(ability, StateRule) else LOSS if isinstance(ability, Loss) else COPY]
        case Trigger(event=Moment(phase, end)):
            return [("end" if end else "start", phase)]
        case Trigger(event=e.Pattern(verbs), before=before, late=late):
            return [("before" if before else "late" if late else "after", verb) for verb in verbs]
        case Replacement(event):
            return [("instead", verb) for verb in event.verbs]
        case Restriction(force, event):
            return [(force, verb) for verb in event.verbs]
    raise TypeError(ability)


def pattern_of(ability: Ability) -> e.Pattern:
    """Every ability as a pattern of events: a modifier hears of the entity that is being measured."""
    if isinstance(ability, StateRule):
        return e.Pattern(())
    if isinstance(ability, Modifier | CountsAs | Grant | Loss | Copy):
        return e.Pattern((), objects=(ability.subject,))
    if isinstance(ability.event, Moment):
        whose = ability.event.whose
        return e.Pattern((), e.Role(None if whose is None else e.Among(whose)))
    return ability.event


def own_part(ability: Ability) -> int | None:
    """Which part of the event is the card that bears this ability, if one is."""
    pattern = pattern_of(ability)
    for index, role in enumerate((pattern.actor, pattern.source, *pattern.objects)):
        if role.test is not None and _IS_THIS in e.conjuncts(role.test):
            return index
    return None


def named_zones(text: object) -> Iterator[str]:
    """Where the text itself says that the card is: "play this card from your hand"."""
    for node in walk(text):
        about_this = isinstance(node, e.Select) and _IS_THIS in e.conjuncts(node.test)
        if isinstance(node, e.Select | e.Matches) and (about_this or getattr(node, "things", None) == e.THIS):
            yield from (part.zone for part in e.conjuncts(node.test) if isinstance(part, e.Within))


def bearer(s: Position, card: int, otherwise: int) -> int:
    """Who "you" is in a card's text: its holder, or in a shared zone whoever is acting."""
    layout = s.layout
    return layout.holder[s.where[card]] or (0 if layout.face(card).ownerless else otherwise)


def _bearers(s: Position, hook: Hook, event: Event) -> Iterator[tuple[Listener, int, bool]]:
    """Each card with text here that is not printed on it, and whether it has a part in the event."""
    for card, other in s.memory.borrowed:
        for index, by_face in hook.own.items():
            if event[index] == card:
                yield from ((one, card, True) for one in by_face.get(s.layout.face_of[other], ()))
    for grant, part, zones, listener_for in hook.granted:
        if grant.always or grant.own or s.live & grant.bits:
            for card in [card for zone in zones for card in s.zones[zone]] if part is None else [event[part]]:
                if listener := listener_for(s.layout.face_of[s.looks[card]], s.layout.zone_kind[s.where[card]].name):
                    yield listener, card, part is not None


def others(s: Position, hook: Hook, event: Event) -> list[Heard]:
    """All that listens but the rules, and the printed text of the cards in the event."""
    own: list[Heard] = []
    borne: list[Heard] = []
    bit, holder, where = hook.bit, s.layout.holder, s.where
    context: Context
    for listener, card in s.borne:
        if listener.bits & bit:
            context = (holder[where[card]] or bearer(s, card, s.active), card)
            if listener.test(s, context, event):
                borne.append((listener, context, event))
    if hook.granted or s.memory.borrowed:
        actor = event[0] if s.layout.cards_act or event[0] < s.layout.first_card else 0
        for listener, card, in_event in _bearers(s, hook, event):
            context = (bearer(s, card, (actor if in_event else 0) or s.active), card)
            if listener.test(s, context, event):
                (own if in_event else borne).append((listener, context, event))
    if len(borne) > 1:
        borne.sort(key=lambda found: _in_turn_order(s, found[1]))
    if own:
        borne = own + borne
    if s.lasting:
        s.steps += (len(s.lasting) + len(s.borne)) >> 4
        for listener, context, _, _ in s.lasting:
            if (
                listener.bits & bit
                and (hook.takes_all or listener.anew is not None)
                and listener.test(s, context, event)
            ):
                borne.append((listener, context, event))
    return borne


def _in_turn_order(s: Position, context: Context) -> tuple[int, int, int]:
    zone = s.where[context[1]]
    return (s.player(context[0]) - s.active) % len(s.layout.players), zone, s.zones[zone].index(context[1])
