"""Writes the log: what happened, within what, and who could see each part."""

from collections.abc import Sequence
from typing import Any

from cardlang_engine.rulebook import MOVE, ROLLED, TARGET
from cardlang_engine.rules.verbs import Action
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import BECOME, Position

_CARRYING_OUT = (MOVE, "attach", "detach", "shuffle")
APPLIES = "(applies)"  # in the log: a text has changed the event that follows, or ended the game
Opened = tuple[range, Any] | None  # the lines of a batch, and what was around it


def _seen(s: Position, action: Action, event: Event) -> tuple[int, ...]:
    return tuple([s.seen[x] if n in action.cards_at else -1 for n, x in enumerate(event)])


def open_lines(s: Position, action: Action, events: Sequence[Event | None], cause: str) -> Opened:
    if s.log is None or action.name in (TARGET, ROLLED):
        return None
    around, first = s.around, len(s.log)
    happening = [event[: 2 + len(action.kinds)] for event in events if event]
    for event in happening:
        implied = action.name in _CARRYING_OUT and event[2] in around[2]
        s.record(action.name, event, _seen(s, action, event), cause, None, implied)
    if action.verb.body is not None:
        s.around = (around[0] + 1, action, tuple([x for event in happening for x in event[2:]]))  # type: ignore[assignment]
    return range(first, len(s.log)), around


def carried_out(s: Position, action: Action, opened: Opened) -> None:
    """Whoever sees a card before or after the event knows which card it was."""
    if opened and s.log is not None:
        for line in opened[0]:
            entry = s.log[line]
            seen = tuple([a | b for a, b in zip(entry.seen, _seen(s, action, entry.event), strict=True)])
            s.log[line] = entry._replace(seen=seen)
        s.around = (s.around[0], None, ())


def close_lines(s: Position, opened: Opened) -> None:
    if opened:
        s.around = opened[1]


def set_off(s: Position) -> Opened:
    """For text that interrupts a verb, and so is not how that verb is carried out."""
    if s.log is None:
        return None
    around, s.around = s.around, (s.around[0], None, ())
    return range(0), around


def note(
    s: Position, kind: str, name: str | None, entity: int, this: int, cause: str, values: Event, secret: bool = False
) -> None:
    """Logs something that is no verb. Only the entity's player learns the values of a secret one."""
    if s.log is not None:
        known, (_, action, objects) = 1 << s.player(entity) if secret else -1, s.around
        implied = kind == BECOME and entity in objects and name in getattr(action, "sets", ())
        seen = (s.seen[entity], s.seen[this], *[known] * len(values))
        s.record(kind, (entity, this, *values), seen, cause, name, implied)
