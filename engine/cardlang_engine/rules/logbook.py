"""Writes the log: what happened, within what, and who could see each part."""

from collections.abc import Collection, Sequence

from cardlang_engine.rulebook import MOVE, ROLLED, TARGET
from cardlang_engine.rules.verbs import Action
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import BECOME, FIGURE, Around, Entry, Position

_CARRYING_OUT = (MOVE, "attach", "detach", "shuffle")
APPLIES = "(applies)"  # in the log: a text has changed the event that follows, or ended the game
Opened = tuple[range, Around] | None  # the lines of a batch, and what was around it


def _seen(s: Position, action: Action, event: Event) -> tuple[int, ...]:
    return tuple([s.seen[x] if n in action.cards_at else -1 for n, x in enumerate(event)])


def open_lines(s: Position, action: Action, events: Sequence[Event | None], cause: str) -> Opened:
    if s.log is None or action.name in (TARGET, ROLLED):
        return None
    around, first = s.around, len(s.log)
    happening = [event[: 2 + len(action.kinds)] for event in events if event]
    for event in happening:
        implied = action.name in _CARRYING_OUT and event[2] in around.objects
        s.record(action.name, event, _seen(s, action, event), cause, None, implied)
    if action.verb.body is not None:
        objects = tuple([x for event in happening for x in event[2:]])
        s.around = Around(around.depth + 1, action, objects, range(first, len(s.log)), around)
    return range(first, len(s.log)), around


def carried_out(s: Position, action: Action, opened: Opened) -> None:
    """Whoever sees a card before, during or after the event knows which card it was."""
    if opened and s.log is not None:
        (lines, around), log = opened, s.log
        _look_again(s, log, action, lines)
        cards = {x for line in lines for x in log[line].event[2:]}
        while isinstance(around.action, Action) and around.outer and not cards.isdisjoint(around.objects):
            _look_again(s, log, around.action, [n for n in around.lines if not cards.isdisjoint(log[n].event[2:])])
            around = around.outer
        s.around = Around(s.around.depth)


def _look_again(s: Position, log: list[Entry], action: Action, lines: Sequence[int]) -> None:
    for line in lines:
        entry = log[line]
        seen = tuple([a | b for a, b in zip(entry.seen, _seen(s, action, entry.event), strict=True)])
        if seen != entry.seen:
            log[line] = entry._replace(seen=seen)


def close_lines(s: Position, opened: Opened) -> None:
    if opened:
        s.around = opened[1]


def set_off(s: Position) -> Opened:
    """For text that interrupts a verb, and so is not how that verb is carried out."""
    if s.log is None:
        return None
    around, s.around = s.around, Around(s.around.depth)
    return range(0), around


def note(
    s: Position, kind: str, name: str | None, entity: int, this: int, cause: str, values: Event, secret: bool = False
) -> None:
    """Logs something that is no verb. Only the entity's player learns the values of a secret one."""
    if s.log is not None:
        known, (_, action, objects, *_) = 1 << s.player(entity) if secret else -1, s.around
        implied = kind == BECOME and entity in objects and name in getattr(action, "sets", ())
        seen = (s.seen[entity], s.seen[this], *[known] * len(values))
        s.record(kind, (entity, this, *values), seen, cause, name, implied)


def all_see(s: Position, zones: Collection[str], named: Sequence[int]) -> bool:
    """Whether everyone knows these cards, and all those in the zones of these names."""
    layout = s.layout
    laid = (card for cards, kind in zip(s.zones, layout.zone_kind, strict=True) if kind.name in zones for card in cards)
    return all(s.seen[card] & layout.everyone == layout.everyone for card in (*named, *laid))


def compare(s: Position, this: int, cause: str, figures: Sequence[tuple[int, int, int]]) -> None:
    """Each is a figure's number, whose it is, and its value. All but the first are `implied`: they go with it."""
    for index, (figure, entity, value) in enumerate(figures if len(figures) > 1 else ()):
        s.record(FIGURE, (entity, this, value, figure), (s.seen[entity], s.seen[this], -1), cause, None, index > 0)
