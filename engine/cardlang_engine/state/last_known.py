"""What a card leaves behind when it changes zone: the values that it had, its neighbours, and what waited for it."""

from collections.abc import Callable, Iterable

from cardlang_engine.effects.abilities import Trigger
from cardlang_engine.effects.instructions import Moment
from cardlang_engine.effects.values import Among, Ref
from cardlang_engine.state.index import relive
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.listeners import GONE, REMEMBERED, THIS, InForce
from cardlang_engine.state.position import Position

CONTROLLER = "its controller"  # is kept like a measure


def leaves_table(s: Position, card: int, zone: int) -> bool:
    kinds = s.layout.zone_kind
    return kinds[s.where[card]].table and not kinds[zone].table


def gauged(s: Position, card: int, zone: int) -> dict[str, int]:
    """To be read before any card of the batch moves."""
    return s.layout.gauge(s, card) if s.layout.gauge and leaves_table(s, card, zone) else {}


def note(s: Position, card: int, before: dict[str, int]) -> None:
    """Keeps what the move has changed, until the card moves again or the Turn ends."""
    turn, after = s.turn, s.layout.gauge(s, card) if before and s.layout.gauge else {}
    others = tuple(entry for entry in s.memory.departed if entry[0] == turn and entry[1] != card)
    changed = tuple((turn, card, name, value) for name, value in before.items() if value != after.get(name))
    s.memory = s.memory._replace(departed=others + changed)
    s.live |= MARKED if changed else 0


def last_known(s: Position, card: int, name: str, now: int) -> int:
    for turn, one, measure, value in s.memory.departed:
        if one == card and measure == name and turn == s.turn:
            return value
    return now


def last_controllers(s: Position, cards: Iterable[int]) -> list[int]:
    found = (last_known(s, card, CONTROLLER, s.player(card)) for card in cards)
    return [player for player in dict.fromkeys(found) if player]


def note_gap(s: Position, card: int, zone: int) -> None:
    row, gaps = s.zones[s.where[card]], {other: sides for other, sides in s.memory.gaps.items() if other != card}
    if leaves_table(s, card, zone) and s.where[card] in s.layout.coordinates:
        gaps[card] = ((), (~s.where[card],))  # the complement of its space
    elif leaves_table(s, card, zone):
        index = row.index(card)
        gaps[card] = (tuple(row[max(index - 1, 0) : index]), tuple(row[index + 1 : index + 2]))
    s.memory = s.memory._replace(gaps=gaps)


def lose_track(s: Position, card: int, zone: int) -> None:
    """A card that leaves the table is a new card to every lasting effect. To one that waits, so is any that moves."""
    kinds = s.layout.zone_kind
    old, new = kinds[s.where[card]], kinds[zone]
    if old is new or (old.table and new.table) or not any(card in effect.follows for effect in s.lasting):
        return
    _forget(s, card, lambda effect: old.table or _waits(effect))


def forget_for_good(s: Position, card: int) -> None:
    _forget(s, card, lambda effect: True)


def _forget(s: Position, card: int, loses: Callable[[InForce], bool]) -> None:
    changed = (_without(one, card) if card in one.follows and loses(one) else one for one in s.lasting)
    s.lasting = tuple(filter(None, changed))
    relive(s, MARKED)


def _waits(effect: InForce) -> bool:
    ability = effect.listener.ability
    return isinstance(ability, Trigger) and isinstance(ability.event, Moment)


def _without(effect: InForce, card: int) -> InForce | None:
    """A change that was made to some cards ends when the last of them has gone."""
    listener, context = effect.listener, effect.context
    gone = (*context[GONE], card)
    match getattr(getattr(listener.ability, "subject", None), "test", None):
        case Among(Ref() as name):
            named = dict(zip(listener.remembers, context[REMEMBERED:], strict=True)).get(name, (context[THIS],))
            if set(named) <= set(gone):
                return None
    follows = tuple(one for one in effect.follows if one != card)
    return effect._replace(context=(*context[:GONE], gone, *context[REMEMBERED:]), follows=follows)
