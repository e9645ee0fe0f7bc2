"""Moves many cards at once in a playout, while nothing could hear of it. The result is that of moving each."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from math import floor

from cardlang_engine.rules.piles import Piles
from cardlang_engine.state.index import relisten
from cardlang_engine.state.layout import MARKED, Layout
from cardlang_engine.state.movement import move, move_all, top
from cardlang_engine.state.position import Position

Mover = Callable[[Position, Sequence[int], int], None]  # moves these cards to a zone, as one batch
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


def mover(layout: Layout) -> Mover:
    """For a game with no grid, row, full zone or counter on a card. Only a marked card needs all of `move`."""
    everyone, gauge, bearing, supplies = layout.everyone, layout.gauge, layout.bearing, layout.supplies
    careful = layout.careful & ~MARKED
    is_hand = [kind.seen_by == "owner" for kind in layout.zone_kind]

    def move_together(s: Position, cards: Sequence[int], zone: int) -> None:
        zones, where, seen, flags, loose = s.zones, s.where, s.seen, s.flags, s.loose
        marked: Collection[int] = ()
        if s.live & layout.careful:
            if s.hosts or s.lasting:
                marked = {*s.hosts, *s.hosts.values(), *[card for effect in s.lasting for card in effect.follows]}
            memory = s.memory
            if s.live & careful or memory.departed or memory.hints or (gauge and (s.hosts or any(flags))):
                move_all(s, [(0, 0, card, zone) for card in cards])
                return
        sight = layout.sight[zone]
        for card in cards:
            origin = where[card]
            if flags[card] or card in marked or not origin or origin in supplies or zone in supplies:
                move(s, 0, card, zone)
                continue
            pile, (low, high) = zones[origin], loose[origin]
            if high and (index := pile.index(card)) < high:
                loose[origin] = (low - (index < low), high - 1)
            pile.remove(card)
            zones[zone].append(card)
            where[card] = zone
            if sight != everyone and is_hand[origin]:
                witnesses = sight | layout.sight[origin]
                for other in (card, *pile):
                    seen[other] &= witnesses
            seen[card] |= sight
            if bearing[card]:
                relisten(s, card)

    return move_together


def dealer(layout: Layout, piles: Piles, move_together: Mover, origin: int, zone: int, supply: int) -> Dealer:
    """Chance picks each card from the shuffled part, as it does by steps. All of `supply` refills the pile."""

    def singly(s: Position, count: int) -> list[int]:
        if len(s.zones[origin]) < count:
            piles.refill(s, origin, 0, None)
        move_together(s, cards := [*top(s, origin, count)], zone)
        return cards

    if origin == zone or not layout.is_plain(origin, zone):
        return singly
    careful, is_table = layout.careful, any(layout.zone_kind[one].table for one in (origin, zone, supply))
    sight, shuffled = layout.sight[zone], layout.sight[origin]
    wakeful = bearers(layout, *(layout.zone_kind[one].name for one in (origin, zone, supply)))

    def at_once(s: Position, count: int) -> list[int]:
        zones, where, seen = s.zones, s.where, s.seen
        pile = zones[origin]
        low, high = s.loose[origin]
        if low or high != len(pile) or (count > high and not (supply and zones[supply])):
            return singly(s, count)
        is_marked = s.live and s.live & careful
        if is_marked and (is_table or _is_tied_to(s, origin, supply * (count > high))):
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
        if is_marked:
            for card in cards if count <= high else pile + cards:
                s.flags[card] = 0
        s.loose[origin] = (0, len(pile))
        zones[zone] += cards
        if wakeful and not wakeful.isdisjoint(cards):
            relisten_to(s, wakeful, cards)
        return cards

    return at_once


def _is_tied_to(s: Position, *piles: int) -> bool:
    """Whether anything could be keeping track of a card in these piles."""
    cards = [*s.hosts, *s.hosts.values()] if s.hosts else []
    for effect in s.lasting:
        cards += effect.follows
    for card in cards:
        if s.where[card] in piles:
            return True
    return bool(s.memory.departed or s.memory.hints)


@lru_cache(maxsize=10_000)
def _countdown(cards: int, count: int) -> tuple[float, ...]:
    """How many cards there are to pick from, for each one that is dealt."""
    return tuple(map(float, range(cards, max(cards - count, 0), -1)))
