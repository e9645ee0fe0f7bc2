"""Which replacements apply to an event, and who says in what order."""

from collections.abc import Sequence

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Replacement
from cardlang_engine.rulebook import CHOOSE
from cardlang_engine.rules.verbs import Action
from cardlang_engine.state.listeners import THIS, Event, Heard, Listener
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Choice, Option


def amendment(replacement: Replacement) -> tuple[e.Test, i.Act] | None:
    """For one that only makes its own event larger or smaller: whether any of it is left, and the new event."""
    test, act = e.ALWAYS, replacement.body
    if isinstance(act, i.If) and act.otherwise == i.NOTHING:
        test, act = act.condition, act.then  # type: ignore[assignment]
    if not isinstance(act, i.Act) or (act.verb,) != replacement.event.verbs or not act.objects:
        return None
    names = tuple(role.name for role in replacement.event.objects)
    is_number = isinstance(act.objects[0], int | e.Arithmetic | e.Measure | e.Count)
    return (test, act) if is_number and act.objects[1:] == names[1:] else None


def pending(s: Position, heard: Sequence[Heard], applied: Sequence[tuple[Listener, int]] = ()) -> tuple[Heard, ...]:
    """None applies twice to one event, nor to what its own text does."""
    used = (*s.now.replacing, *applied)
    return tuple([one for one in heard if one[0].once or (one[0], one[1][THIS]) not in used])


def _kind(listener: Listener) -> object:
    """Replacements of one kind give the same result in any order."""
    assert isinstance(listener.ability, Replacement)
    match amendment(listener.ability):
        case _, i.Act(objects=(e.Arithmetic(operator), *_)) if operator in ("plus", "minus", "times"):
            return operator
    return listener.ability.body


def _only_asks(listener: Listener) -> bool:
    """An offer of nothing replaces nothing, so its place in the order does not matter."""
    assert isinstance(listener.ability, Replacement)
    return isinstance(listener.ability.body, i.Offer) and not listener.ability.body.options


def orders(s: Position, action: Action, heard: Sequence[Heard]) -> list[Option]:
    """An option for each that could go first, where that matters. Its branch is its place among them."""
    real = [(index, one) for index, one in enumerate(heard) if not _only_asks(one[0])]
    if _only_asks(heard[0][0]) or len({_kind(one[0]) for _, one in real}) < 2:
        return []
    chooser = affected(s, action, heard[0][2])
    firsts = {one[0]: (index, one[1][THIS]) for index, one in reversed(real)}
    return [
        (_choice(listener, index, bool(card)), chooser, (card,) if card else ())
        for listener, (index, card) in sorted(firsts.items(), key=lambda pair: pair[1])
    ]


def _choice(listener: Listener, index: int, on_a_card: bool) -> Choice:
    """A bot knows an option again by its choice, so each is made once."""
    assert isinstance(listener.ability, Replacement)
    made = Choice(CHOOSE if on_a_card else None, listener.ability.body, index)
    return listener.__dict__.setdefault("choices", {}).setdefault(index, made)  # type: ignore[no-any-return]


def affected(s: Position, action: Action, event: Event) -> int:
    """The player that the event is done to, or whose card it is done to."""
    is_thing = action.kinds and action.kinds[action.main] in ("card", "player")
    return (is_thing and s.player(event[2 + action.main])) or s.player(event[0]) or s.active
