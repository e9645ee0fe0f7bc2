"""The primitives that handle cards: moving, shuffling, showing and attaching, and who sees what."""

from collections.abc import Callable, Iterable, Sequence

from cardlang_engine.rulebook import AFFECT, CHOOSE, MOVE, NAME, ROLLED, TARGET
from cardlang_engine.state import grids, last_known, supply_piles
from cardlang_engine.state.index import relisten
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Chance


def viewers(s: Position, zone: int) -> int:
    mask = s.layout.viewers[zone]
    return mask if mask >= 0 else s.layout.seen_by(zone, s.player(s.layout.holder[zone]))


def lay(s: Position, zone: int, cards: Iterable[int], loose: tuple[int, int]) -> None:
    """Gives a zone these cards, in this order."""
    s.zones[zone], s.loose[zone] = list(cards), loose
    s.firsts.pop(zone, None)


def _take_out(s: Position, card: int) -> None:
    zone = s.where[card]
    cards = s.zones[zone]
    if zone in s.firsts:
        index = supply_piles.leave(s, zone, card)
    else:
        index = len(cards) - 1 if cards[-1] == card else cards.index(card)
    del cards[index]
    low, high = s.loose[zone]
    if index < high:
        s.loose[zone] = (low - (index < low), high - 1)


def lift(s: Position, card: int) -> None:
    """Takes a card out of its zone, leaving it nowhere."""
    _take_out(s, card)
    s.where[card] = 0
    relisten(s, card)


def _room_in(s: Position, zone: int, card: int) -> int:
    """The zone itself or a space of it, or 0 if it is full. An attached card goes with its host."""
    if s.where[s.hosts.get(card, 0)] in s.layout.spaces.get(zone, (zone,)):
        return s.where[s.hosts[card]]
    if zone in s.layout.spaces:
        return next(iter(grids.open_spaces(s, zone, card)), 0)
    return zone if grids.has_room(s, zone, card) else 0


def move(s: Position, actor: int, card: int, place: int, origin: int = 0, before: dict[str, int] | None = None) -> bool:
    """A place is a zone's number, or its complement for the bottom of that zone. `before` is from a batch."""
    zone = place if place >= 0 else ~place
    layout = s.layout
    if layout.limited and zone:
        zone = _room_in(s, zone, card)
    if not zone:
        return False
    origin = s.where[card]
    if before is None and (layout.gauge or layout.rows):
        before = _leaving(s, card, zone)
    if s.lasting:
        last_known.lose_track(s, card, zone)
    _take_out(s, card)
    s.where[card] = zone
    if place >= 0:
        s.zones[zone].append(card)
        if zone in s.firsts:
            s.firsts[zone].setdefault(layout.face_of[card], card)
    else:
        low, high = s.loose[zone]
        lay(s, zone, (card, *s.zones[zone]), (low + 1, high + 1))
    if layout.bearing[s.looks[card]] or s.memory.borrowed:
        relisten(s, card)
    if s.live & MARKED and not layout.zone_kind[zone].table:
        _strip(s, card)
    elif s.memory.hints and not layout.zone_kind[origin].table:
        _forget_hints(s, (card,))
    if before or s.memory.departed:
        last_known.note(s, card, before or {})
    if s.hosts and origin in layout.coordinates and zone in layout.coordinates:
        for attached in [one for one, host in s.hosts.items() if host == card and s.where[one] == origin]:
            move(s, actor, attached, zone)
    _show(s, card, origin, zone)
    return True


def _leaving(s: Position, card: int, zone: int) -> dict[str, int]:
    if s.layout.rows:
        last_known.note_gap(s, card, zone)
    return last_known.gauged(s, card, zone)


def _show(s: Position, card: int, origin: int, zone: int) -> None:
    layout = s.layout
    after = layout.viewers[zone]
    if after != layout.everyone or s.flags[card]:
        after = viewers(s, zone)
        if s.flags[card] & layout.hiding:
            after &= 1 << s.player(card)
        if after != layout.everyone and layout.zone_kind[origin].seen_by == "owner":
            # Onlookers cannot tell which card left a hand, so they lose track of all that they knew in it.
            witnesses = after | viewers(s, origin)
            for other in (card, *s.zones[origin]):
                s.seen[other] &= witnesses
    s.seen[card] |= after


def move_all(s: Position, events: Sequence[Event | None]) -> tuple[Event | None, ...]:
    """Each card is remembered as it was before any of them went."""
    befores = [_leaving(s, one[2], max(one[3], ~one[3])) if one else None for one in events]
    done: list[Event | None] = [None] * len(events)
    while True:
        left = done.count(None)
        for at, (one, before) in enumerate(zip(events, befores, strict=True)):
            if one and not done[at] and move(s, one[0], one[2], one[3], 0, before or {}):
                done[at] = one
        if not s.layout.limited or done.count(None) in (0, left):  # otherwise one may have made room for another
            return tuple(done)


def _strip(s: Position, card: int) -> None:
    s.flags[card] = 0
    if s.hosts:
        s.hosts = {linked: host for linked, host in s.hosts.items() if card != linked and card != host}
    for offset, start in s.layout.card_counters:
        s.counts[offset + card] = start
    if s.memory.hints:
        _forget_hints(s, (card,))


def _forget_hints(s: Position, cards: Sequence[int]) -> None:
    s.memory = s.memory._replace(hints=tuple(hint for hint in s.memory.hints if hint[0] not in cards))


def reposition(s: Position, card: int, index: int) -> None:
    zone = s.where[card]
    others = [one for one in s.zones[zone] if one != card]
    low, high = s.loose[zone]
    lay(s, zone, (*others[:index], card, *others[index:]), (low + (index <= low < high), high + (index < high)))


def exchange(s: Position, first: int, second: int) -> None:
    """Two cards of one kind of zone change places, with whatever is attached to them in a grid."""
    one, other = s.where[first], s.where[second]
    here, there = s.zones[one].index(first), s.zones[other].index(second)
    s.zones[one][here], s.zones[other][there] = second, first
    s.where[first], s.where[second] = other, one
    for card, host in s.hosts.items():
        if host in (first, second) and s.where[card] in (one, other) and one in s.layout.coordinates:
            move(s, 0, card, s.where[host])
    for card, zone in ((first, other), (second, one)):
        s.firsts.pop(zone, None)
        s.seen[card] |= 0 if s.flags[card] & s.layout.hiding else viewers(s, zone)


def _put_beside(offset: int) -> Callable[[Position, int, int, int], bool]:
    def put(s: Position, actor: int, card: int, other: int) -> bool:
        if s.where[card] != s.where[other] or card == other:
            return False
        reposition(s, card, [one for one in s.zones[s.where[card]] if one != card].index(other) + offset)
        return True

    return put


def shuffle(s: Position, actor: int, zone: int) -> bool:
    """Marks the cards as unordered. Chance fixes each one when it is first needed."""
    lay(s, zone, sorted(s.zones[zone]), (0, len(s.zones[zone])))
    mask = viewers(s, zone)
    for card in s.zones[zone]:
        s.seen[card] = mask
    if s.memory.hints:
        _forget_hints(s, s.zones[zone])
    return True


def reveal(s: Position, actor: int, card: int) -> bool:
    s.seen[card] = s.layout.everyone
    return True


def look(s: Position, actor: int, card: int) -> bool:
    s.seen[card] |= 1 << s.player(actor)
    return True


def attach(s: Position, actor: int, card: int, host: int) -> bool:
    if card == host:
        return False
    s.hosts[card] = host
    s.live |= MARKED
    if s.where[card] in s.layout.coordinates and s.where[host] in s.layout.coordinates:
        move(s, actor, card, s.where[host])
    return True


def detach(s: Position, actor: int, card: int) -> bool:
    return s.hosts.pop(card, 0) != 0


def nothing(s: Position, *event: int) -> bool:
    return True


PRIMITIVES: dict[str, Callable[..., bool]] = {
    MOVE: move,
    "shuffle": shuffle,
    "reveal": reveal,
    "look at": look,
    "attach": attach,
    "detach": detach,
    "put left of": _put_beside(0),
    "put right of": _put_beside(1),
    **dict.fromkeys((CHOOSE, "choose player", "choose number", "choose space", "invoke"), nothing),
    **dict.fromkeys((AFFECT, TARGET, ROLLED, NAME), nothing),
}


def top(s: Position, zone: int, count: int, actor: int = 0, verb: str | None = None) -> tuple[int, ...]:
    """The top cards, topmost first, once chance has said which they are. The zone's complement means the bottom."""
    if count <= 0:
        return ()
    if zone < 0:
        return _bottom(s, ~zone, count, actor, verb)
    cards, (low, high) = s.zones[zone], s.loose[zone]
    if high > (lowest := max(low, len(cards) - count)):
        lay(s, zone, cards, (low, high))  # a query may be going through the old list
        cards = s.zones[zone]
        while high > lowest:
            index = low + s.chance(high - low, lambda: Chance("pick", cards[low:high], actor, verb))  # noqa: B023
            high -= 1
            cards.insert(high, cards.pop(index))
            s.loose[zone] = (low, high)
    return tuple(cards[: -count - 1 : -1])


def _bottom(s: Position, zone: int, count: int, actor: int, verb: str | None) -> tuple[int, ...]:
    cards, (low, high) = s.zones[zone], s.loose[zone]
    while low < min(high, count):
        index = low + s.chance(high - low, lambda: Chance("pick", cards[low:high], actor, verb))  # noqa: B023
        lay(s, zone, (*cards[:low], cards[index], *cards[low:index], *cards[index + 1 :]), (low + 1, high))
        cards, low = s.zones[zone], low + 1
    return tuple(cards[:count])


def refill(s: Position, zone: int, supply: Sequence[int], actor: int, verb: str | None) -> None:
    """Shuffles the supply in under what is left of a pile."""
    fresh = sorted([card for card in supply if s.where[card] != zone])
    kept = top(s, zone, len(s.zones[zone]), actor, verb)[::-1]
    seen, mask = s.seen, viewers(s, zone)
    for card in fresh:
        move(s, actor, card, zone)
    for card in fresh:
        seen[card] = mask
    lay(s, zone, (*fresh, *kept), (0, len(fresh)))
