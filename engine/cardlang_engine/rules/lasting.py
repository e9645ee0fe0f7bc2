"""Starts and ends lasting effects."""

from collections.abc import Iterable, Sequence

from cardlang_engine.state.index import is_marked, relive
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.listeners import REMEMBERED, THIS, Context, Heard, InForce, Listener
from cardlang_engine.state.position import Position, Stall
from cardlang_engine.waiting import PAST_A_LIMIT

MOST_LASTING = 2_000


def in_force(s: Position, listener: Listener, context: Context, until: tuple[str, bool, int] | None) -> InForce:
    layout, this = s.layout, context[THIS]
    values = zip(listener.remembers.values(), context[REMEMBERED:], strict=True)
    cards = [card for are_cards, value in values if are_cards for card in value if card >= layout.first_card]
    if listener.follows_this and layout.zone_kind[s.where[this]].table and not layout.face(this).transient:
        cards.append(this)
    return InForce(listener, context, until, tuple(sorted(set(cards) - set(context[2]))))


def begin(s: Position, listener: Listener, context: Context, until: tuple[str, bool, int] | None) -> None:
    if len(s.lasting) >= MOST_LASTING:
        raise Stall(f"{listener.cause} goes {PAST_A_LIMIT} {MOST_LASTING:,} lasting effects at one time")
    effect = in_force(s, listener, context, until)
    s.lasting += (effect,)
    s.live |= listener.bits | (MARKED if effect.follows else 0)


def keep(s: Position, effects: Iterable[InForce]) -> None:
    kept = tuple(effects)
    if len(kept) < len(s.lasting):
        s.lasting = kept
        relive(s, s.live & MARKED and is_marked(s))


def expire(s: Position, phase: str, end: bool) -> None:
    now = ((phase, end, 0), (phase, end, s.active))
    keep(s, [effect for effect in s.lasting if effect.until not in now])


def still_so(s: Position) -> list[InForce]:
    """Leaves out the effects that last while something is so, where it no longer is."""
    return [one for one in s.lasting if not one.listener.conditional or one.listener.during(s, one.context, ())]


def use_up(s: Position, listener: Listener, context: Context) -> bool:
    """For an effect that is good for one event. False if another event has had it."""
    for index, effect in enumerate(s.lasting):
        if effect.listener is listener and effect.context == context:
            keep(s, s.lasting[:index] + s.lasting[index + 1 :])
            return True
    return False


def spend(s: Position, heard: Sequence[Heard]) -> tuple[Heard, ...]:
    """Triggers are used up as they hear, and not as they run."""
    return tuple([one for one in heard if not one[0].once or use_up(s, one[0], one[1])])
