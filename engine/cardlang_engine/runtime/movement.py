"""The primitives that handle cards: moving, shuffling, showing and attaching, and who sees what."""

from collections.abc import Callable, Sequence

from cardlang_engine.rulebook import NAME
from cardlang_engine.runtime.position import Position
from cardlang_engine.waiting import Chance


def viewers(s: Position, zone: int) -> int:
    mask = s.layout.viewers[zone]
    return mask if mask >= 0 else 1 << s.player(s.layout.holder[zone])


def lift(s: Position, card: int) -> None:
    """Takes a card out of its zone, leaving it nowhere."""
    zone = s.where[card]
    cards = s.zones[zone]
    index = len(cards) - 1 if cards[-1] == card else cards.index(card)
    s.zones[zone] = cards[:index] + cards[index + 1 :]
    low, high = s.loose[zone]
    if index < high:
        s.loose[zone] = (low - (index < low), high - 1)


def move(s: Position, actor: int, card: int, place: int) -> bool:
    """A place is a zone's number, or its complement for the bottom of that zone."""
    zone = place if place >= 0 else ~place
    if not zone:
        return False
    layout = s.layout
    origin = s.where[card]
    if layout.rows:
        _note_gap(s, card, zone)
    if s.lasting and layout.zone_kind[origin].table and not layout.zone_kind[zone].table:
        s.lasting = tuple(filter(None, (effect.without(card) for effect in s.lasting)))
    lift(s, card)
    s.where[card] = zone
    if place >= 0:
        s.zones[zone] += (card,)
    else:
        s.zones[zone] = (card, *s.zones[zone])
        low, high = s.loose[zone]
        s.loose[zone] = (low + 1, high + 1)
    if not layout.zone_kind[zone].table:
        _strip(s, card)
    after = layout.viewers[zone]
    if after == layout.everyone and not s.flags[card]:
        s.seen[card] = after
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


def _note_gap(s: Position, card: int, zone: int) -> None:
    kinds, row = s.layout.zone_kind, s.zones[s.where[card]]
    s.gaps = {other: sides for other, sides in s.gaps.items() if other != card}
    if kinds[s.where[card]].table and not kinds[zone].table:
        index = row.index(card)
        s.gaps[card] = (row[max(index - 1, 0) : index], row[index + 1 : index + 2])


def _strip(s: Position, card: int) -> None:
    s.flags[card] = 0
    if s.hosts:
        s.hosts = {linked: host for linked, host in s.hosts.items() if card != linked and card != host}
    for offset, start in s.layout.card_counters:
        s.counts[offset + card] = start


def shuffle(s: Position, actor: int, zone: int) -> bool:
    """Marks the cards as unordered. Chance fixes each one when it is first needed."""
    cards = s.zones[zone] = tuple(sorted(s.zones[zone]))
    s.loose[zone] = (0, len(cards))
    mask = viewers(s, zone)
    for card in cards:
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
    """The top cards, topmost first, once chance has said which they are."""
    if count <= 0:
        return ()
    while True:
        cards = s.zones[zone]
        low, high = s.loose[zone]
        if low >= high or high <= len(cards) - count:
            return cards[: -count - 1 : -1]
        pool = cards[low:high]
        index = low + s.chance(high - low, lambda: Chance("pick", pool, actor, verb))  # noqa: B023
        s.zones[zone] = (*cards[:index], *cards[index + 1 : high], cards[index], *cards[high:])
        s.loose[zone] = (low, high - 1)


def refill(s: Position, zone: int, supply: Sequence[int], actor: int, verb: str | None) -> None:
    """Shuffles the supply in under what is left of a pile."""
    kept = top(s, zone, len(s.zones[zone]), actor, verb)[::-1]
    fresh = sorted(card for card in supply if s.where[card] != zone)
    for card in fresh:
        move(s, actor, card, zone)
        s.seen[card] = viewers(s, zone)
    s.zones[zone] = (*fresh, *kept)
    s.loose[zone] = (0, len(fresh))
