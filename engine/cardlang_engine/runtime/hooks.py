"""Finds the abilities that care about an event, in the order in which they apply.

The order is: rules as written, then the cards in the event, then the cards on the table (the active
player's first), then lasting effects from oldest to newest.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cardlang_engine.runtime.position import CAUSE, NEXT, Cause, Event, Position, Step

if TYPE_CHECKING:
    from cardlang_engine.effects.abilities import Ability
    from cardlang_engine.runtime.queries import Queries

Context = Sequence[Any]  # as much of a frame as an ability needs: "you", "this card" and what it remembers


class Listener:
    """One compiled ability."""

    test: Callable[[Position, Context, Event], bool]
    amount: Callable[[Position, Context, Event], int]
    start: Step

    def __init__(self, cause: Cause, queries: Queries) -> None:
        self.cause = cause
        self.queries = queries
        self.ability: Ability | None = None
        self.hooks: list[Hook] = []
        self.bits = 0  # those of its hooks
        self.how = ""
        self.by_choice = False
        self.once = False  # each time that it is put in force, it is used up by its first event
        self.subject_at: int | None = None  # the entry for the cards that a lasting change was made to
        self.names: list[tuple[int, int]] = []  # pairs of a frame entry and the part of the event it takes

    def launch(self, s: Position, context: Context, event: Event) -> None:
        frame = [*context, *[()] * (self.queries.size - len(context))]
        frame[NEXT], frame[CAUSE] = self.start, self.cause
        for entry, index in self.names:
            frame[entry] = event[index]
        s.stack.append(frame)
        if s.lasting:
            s.lasting = tuple(effect for effect in s.lasting if not (effect.once and effect.context is context))


class InForce(NamedTuple):
    """A lasting effect. It ends at the start or end of a phase, in one player's turn or (0) in anyone's."""

    listener: Listener
    context: Context
    until: tuple[str, bool, int] | None
    once: bool

    def without(self, card: int) -> InForce | None:
        """A card that leaves the table leaves behind the changes that were made to it."""
        at = self.listener.subject_at
        if at is None:
            return self
        if isinstance(cards := self.context[at], int):
            return None if cards == card else self
        left = tuple(other for other in cards if other != card)
        return self._replace(context=(*self.context[:at], left, *self.context[at + 1 :])) if left else None


Heard = list[tuple[Listener, Context]]


def context(you: int, this: int) -> Context:
    return (None, you, this, 0, None, None)


def bearer(s: Position, card: int, otherwise: int) -> int:
    """Who "you" is in a card's text: its holder, or in a shared zone whoever is acting."""
    layout = s.layout
    return layout.holder[s.where[card]] or (0 if layout.face(card).ownerless else otherwise)


class Hook:
    def __init__(self, name: str, bit: int = 0) -> None:
        self.name, self.bit = name, bit
        self.rules: list[Listener] = []
        # Text about "this card" is found through the event, by the card's part in it and its face.
        self.own: dict[int, dict[int, list[Listener]]] = {}
        self.borne: dict[int, dict[int, list[Listener]]] = {}  # by zone, then by face
        self.lasting = False

    def is_silent(self, s: Position, entity: int) -> bool:
        """A quick sign that no ability could be about this entity."""
        if self.rules or self.borne or (self.lasting and s.lasting):
            return False
        face = s.layout.face_of[entity]
        for by_face in self.own.values():  # noqa: SIM110  (a generator would double the cost)
            if face in by_face:
                return False
        return True

    def hearing(self, s: Position, event: Event) -> Heard:
        heard: Heard = []
        actor = event[0]
        if actor >= s.layout.first_card and not s.layout.cards_act:  # a card gains a counter, and cannot be "you"
            actor = s.active
        if self.rules:
            v = context(actor, 0)
            heard = [(listener, v) for listener in self.rules if listener.test(s, v, event)]
        face_of = s.layout.face_of
        for index, by_face in self.own.items():
            if listeners := by_face.get(face_of[event[index]]):
                v = context(bearer(s, event[index], actor or s.active), event[index])
                heard += [(listener, v) for listener in listeners if listener.test(s, v, event)]
        borne: Heard = []
        for zone, by_face in self.borne.items():
            for card in s.zones[zone]:
                if face_of[card] in by_face:
                    v = context(bearer(s, card, s.active), card)
                    borne += [(one, v) for one in by_face[face_of[card]] if one.test(s, v, event)]
        if len(borne) > 1:
            borne.sort(key=lambda found: (s.player(found[1][1]) - s.active) % len(s.layout.players))
        heard += borne
        if self.lasting:
            for listener, v, _, _ in s.lasting:
                if self in listener.hooks and listener.test(s, v, event):
                    heard.append((listener, v))
        return heard
