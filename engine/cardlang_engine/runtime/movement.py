"""The primitives that handle cards: moving, shuffling, showing and attaching, and who sees what."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from cardlang_engine.rulebook import NAME
from cardlang_engine.runtime import departures
from cardlang_engine.runtime.position import MARKED, Position
from cardlang_engine.waiting import Chance


def viewers(s: Position, zone: int) -> int:
    mask = s.layout.viewers[zone]
    return mask if mask >= 0 else 1 << s.player(s.layout.holder[zone])


def lay(s: Position, zone: int, cards: Iterable[int], loose: tuple[int, int]) -> None:
    """Gives a zone these cards, in this order."""
    s.zones[zone], s.loose[zone] = list(cards), loose
    s.firsts.pop(zone, None)


def lift(s: Position, card: int) -> None:
    """Takes a card out of its zone, leaving it nowhere."""
    zone = s.where[card]
    cards = s.zones[zone]
    if zone in s.firsts:
        index = _leave_heap(s, zone, card)
    else:
        index = len(cards) - 1 if cards[-1] == card else cards.index(card)
    del cards[index]
    low, high = s.loose[zone]
    if index < high:
        s.loose[zone] = (low - (index < low), high - 1)


def _leave_heap(s: Position, zone: int, card: int) -> int:
    """Gives the card's index. A heap starts in order, with copies side by side, and mostly stays so."""
    cards, face_of, firsts = s.zones[zone], s.layout.face_of, s.firsts[zone]
    index = bisect_left(cards, card, 0, len(cards) - 1)
    if cards[index] != card:
        index = cards.index(card)
    if firsts[face := face_of[card]] == card:
        if index + 1 < len(cards) and face_of[cards[index + 1]] == face:
            firsts[face] = cards[index + 1]
        elif face in map(face_of.__getitem__, cards[index + 1 :]):
            del s.firsts[zone]
        else:
            del firsts[face]
    return index


def move(s: Position, actor: int, card: int, place: int) -> bool:
    """A place is a zone's number, or its complement for the bottom of that zone."""
    zone = place if place >= 0 else ~place
    if not zone:
        return False
    layout = s.layout
    origin = s.where[card]
    if layout.rows:
        _note_gap(s, card, zone)
    before = (
        layout.gauge(s, card) if layout.gauge and layout.zone_kind[origin].table > layout.zone_kind[zone].table else {}
    )
    if s.lasting and layout.zone_kind[origin].table and not layout.zone_kind[zone].table:
        s.lasting = tuple(filter(None, (effect.without(card) for effect in s.lasting)))
    lift(s, card)
    s.where[card] = zone
    s.live |= layout.wakes[card]
    if place >= 0:
        s.zones[zone].append(card)
        if zone in s.firsts:
            s.firsts[zone].setdefault(layout.face_of[card], card)
    else:
        low, high = s.loose[zone]
        lay(s, zone, (card, *s.zones[zone]), (low + 1, high + 1))
    if s.live & MARKED and not layout.zone_kind[zone].table:
        _strip(s, card)
    if layout.gauge and (before or s.departed):
        departures.note(s, card, before, layout.gauge(s, card) if before else {})
    after = layout.viewers[zone]
    if after == layout.everyone and not s.flags[card]:
        s.seen[card] |= after
        return True
    after = viewers(s, zone)
    if s.flags[card] & layout.hiding:
        after &= 1 << s.player(card)
    if after != layout.everyone and layout.zone_kind[origin].seen_by == "owner":
        # Onlookers cannot tell which card left a hand, so they lose track of all that they knew in it.
        witnesses = after | viewers(s, origin)
        for other in (card, *s.zones[origin]):
            s.seen[other] &= witnesses
    s.seen[card] |= after
    return True


def take_from_heap(s: Position, heap: int, card: int, zone: int) -> None:
    """Moves an unmarked card, which everyone has seen, to a zone that is no heap."""
    layout, cards, firsts = s.layout, s.zones[heap], s.firsts.get(heap)
    index, face = bisect_left(cards, card), layout.face_of[card]
    in_order = cards[index : index + 2] == [card, card + 1] and layout.face_of[card + 1] == face
    if in_order and firsts and firsts[face] == card and not s.loose[heap][1]:
        firsts[face] = card + 1
        del cards[index]
    else:
        lift(s, card)
    s.where[card] = zone
    s.zones[zone].append(card)
    if layout.wakes[card]:
        s.live |= layout.wakes[card]


def sweep(s: Position, origin: int, zone: int) -> tuple[int, ...]:
    """Moves every card of one zone to another, and gives those that moved."""
    layout, cards = s.layout, tuple(s.zones[origin])
    if s.live & MARKED or zone not in layout.plain_from[origin]:
        return tuple([card for card in cards if move(s, 0, card, zone)])
    where, seen, sight = s.where, s.seen, layout.sight[zone]
    for card in cards:
        where[card] = zone
        seen[card] |= sight
    s.zones[zone] += cards
    s.zones[origin], s.loose[origin] = [], (0, 0)
    s.live |= layout.wakes_in[origin]
    return cards


def gather(s: Position, origins: Sequence[int], zone: int) -> tuple[int, ...]:
    """Moves every card of several zones to one, which may be among them. Only players have these zones."""
    layout, cards = s.layout, [card for origin in origins for card in s.zones[origin]]
    if s.live & MARKED or not zone or not layout.heaps.isdisjoint((*origins, zone)):
        return tuple([card for card in cards if move(s, 0, card, zone)])
    where, seen, sight = s.where, s.seen, layout.sight[zone]
    for origin in origins:
        witnesses = -1 if layout.is_plain(origin, zone) else sight | layout.sight[origin]
        for card in s.zones[origin]:
            where[card] = zone
            seen[card] = seen[card] & witnesses | sight
        s.zones[origin], s.loose[origin] = [], (0, 0)
        s.live |= layout.wakes_in[origin]
    s.zones[zone] += cards
    return tuple(cards)


def _note_gap(s: Position, card: int, zone: int) -> None:
    kinds, row = s.layout.zone_kind, s.zones[s.where[card]]
    s.gaps = {other: sides for other, sides in s.gaps.items() if other != card}
    if kinds[s.where[card]].table and not kinds[zone].table:
        index = row.index(card)
        s.gaps[card] = (tuple(row[max(index - 1, 0) : index]), tuple(row[index + 1 : index + 2]))


def _strip(s: Position, card: int) -> None:
    s.flags[card] = 0
    if s.hosts:
        s.hosts = {linked: host for linked, host in s.hosts.items() if card != linked and card != host}
    for offset, start in s.layout.card_counters:
        s.counts[offset + card] = start


def shuffle(s: Position, actor: int, zone: int) -> bool:
    """Marks the cards as unordered. Chance fixes each one when it is first needed."""
    lay(s, zone, sorted(s.zones[zone]), (0, len(s.zones[zone])))
    mask = viewers(s, zone)
    for card in s.zones[zone]:
        s.seen[card] = mask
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
    return True


def detach(s: Position, actor: int, card: int) -> bool:
    return s.hosts.pop(card, 0) != 0


def nothing(s: Position, *event: int) -> bool:
    return True


PRIMITIVES: dict[str, Callable[..., bool]] = {
    "move": move,
    "shuffle": shuffle,
    "reveal": reveal,
    "look at": look,
    "attach": attach,
    "detach": detach,
    "choose": nothing,
    "choose player": nothing,
    "affect": nothing,
    "invoke": nothing,
    NAME: nothing,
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
    origin = s.where[supply[0]]
    whole = supply is s.zones[origin] and origin != zone
    fresh = sorted(supply if whole else [card for card in supply if s.where[card] != zone])
    kept = top(s, zone, len(s.zones[zone]), actor, verb)[::-1]
    if whole:
        sweep(s, origin, zone)
    else:
        for card in fresh:
            move(s, actor, card, zone)
    seen, mask = s.seen, viewers(s, zone)
    for card in fresh:
        seen[card] = mask
    lay(s, zone, (*fresh, *kept), (0, len(fresh)))
