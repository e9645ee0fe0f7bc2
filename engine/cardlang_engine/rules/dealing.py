"""Moves many cards at once in a playout, while nothing could hear of it. The result is that of moving each."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import floor

from cardlang_engine.rules.piles import Piles
from cardlang_engine.state.index import relisten
from cardlang_engine.state.layout import Layout
from cardlang_engine.state.movement import move, top
from cardlang_engine.state.position import Position

Dealer = Callable[[Position, int], list[int]]  # moves so many cards, and gives those that moved


def bearers(layout: Layout, *zones: str) -> frozenset[int]:
    """The cards with standing text that applies in any of these zones."""
    return frozenset(card for card in layout.cards if not layout.bearing[card].keys().isdisjoint(zones))


def relisten_to(s: Position, wakeful: frozenset[int], cards: Sequence[int]) -> None:
    for card in wakeful.intersection(cards):
        relisten(s, card)


def take_from_supply(s: Position, supply: int, card: int, zone: int) -> None:
    """Moves an unmarked card with no standing text, which everyone has seen, to a zone that is no supply."""
    face_of, cards, firsts = s.layout.face_of, s.zones[supply], s.firsts.get(supply)
    index, face = bisect_left(cards, card), face_of[card]
    in_order = cards[index : index + 2] == [card, card + 1] and face_of[card + 1] == face
    if in_order and firsts and firsts[face] == card and not s.loose[supply][1]:
        firsts[face] = card + 1
        del cards[index]
        s.where[card] = zone
        s.zones[zone].append(card)
    else:
        move(s, 0, card, zone)


def gather(s: Position, origins: Sequence[int], zone: int, wakeful: frozenset[int]) -> tuple[int, ...]:
    """Moves every card of several zones to one, which may be among them. Only players have these zones."""
    layout, cards = s.layout, [card for origin in origins for card in s.zones[origin]]
    if not layout.supplies.isdisjoint((*origins, zone)):
        return tuple([card for card in cards if move(s, 0, card, zone)])
    where, seen, sight = s.where, s.seen, layout.sight[zone]
    for origin in origins:
        witnesses = -1 if layout.is_plain(origin, zone) else sight | layout.sight[origin]
        for card in s.zones[origin]:
            where[card] = zone
            seen[card] = seen[card] & witnesses | sight
        s.zones[origin], s.loose[origin] = [], (0, 0)
    s.zones[zone] += cards
    relisten_to(s, wakeful, cards)
    return tuple(cards)


def dealer(layout: Layout, piles: Piles, origin: int, zone: int, supply: int) -> Dealer:
    """Chance picks each card from the shuffled part, as it does by steps. All of `supply` refills the pile."""

    def singly(s: Position, count: int) -> list[int]:
        if len(s.zones[origin]) < count:
            piles.refill(s, origin, 0, None)
        return [card for card in top(s, origin, count) if move(s, 0, card, zone)]

    if origin == zone or not layout.is_plain(origin, zone):
        return singly
    sight, shuffled = layout.sight[zone], layout.sight[origin]
    wakeful = bearers(layout, *(layout.zone_kind[one].name for one in (origin, zone, supply)))

    def at_once(s: Position, count: int) -> list[int]:
        zones, where, seen = s.zones, s.where, s.seen
        pile = zones[origin]
        low, high = s.loose[origin]
        if low or high != len(pile) or (count > high and not (supply and zones[supply])):
            return singly(s, count)
        fraction, cards = s.playout.fraction, []  # type: ignore[union-attr]
        for left in _countdown(high, count):
            cards.append(card := pile.pop(floor(fraction() * left)))
            where[card] = zone
            seen[card] |= sight
        if count > high:
            pile, zones[supply], s.loose[supply] = sorted(zones[supply]), [], (0, 0)
            zones[origin] = pile
            for left in _countdown(len(pile), count - high):
                cards.append(card := pile.pop(floor(fraction() * left)))
                where[card] = zone
                seen[card] = shuffled | sight
            for card in pile:
                where[card] = origin
                seen[card] = shuffled
            if wakeful and not wakeful.isdisjoint(pile):
                relisten_to(s, wakeful, pile)
        s.loose[origin] = (0, len(pile))
        zones[zone] += cards
        if wakeful and not wakeful.isdisjoint(cards):
            relisten_to(s, wakeful, cards)
        return cards

    return at_once


@lru_cache(maxsize=10_000)
def _countdown(cards: int, count: int) -> tuple[float, ...]:
    """How many cards there are to pick from, for each one that is dealt."""
    return tuple(map(float, range(cards, max(cards - count, 0), -1)))
