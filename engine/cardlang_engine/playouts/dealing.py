"""Deals from the top of a pile in a playout. Chance picks each card from the shuffled part, just as the steps do."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from math import floor
from typing import TYPE_CHECKING

from cardlang_engine.effects import values as e
from cardlang_engine.runtime.movement import move, top
from cardlang_engine.runtime.position import MARKED, Position
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.runtime.whereabouts import home_of

if TYPE_CHECKING:
    from cardlang_engine.runtime.program import Program

Dealer = Callable[[Position, int], list[int]]  # moves so many cards, and gives those that moved


def dealers(program: Program) -> list[list[Dealer]]:
    """By the pile, and then by where its cards go. Each is made when it is first used."""

    def first_time(origin: int, zone: int) -> Dealer:
        def deal(s: Position, count: int) -> list[int]:
            table[origin][zone] = _dealer(program, origin, zone)
            return table[origin][zone](s, count)

        return deal

    zones = range(len(program.layout.holder))
    table = [[first_time(origin, zone) for zone in zones] for origin in zones]
    return table


def _dealer(program: Program, origin: int, zone: int) -> Dealer:
    layout, piles = program.layout, program.piles

    def singly(s: Position, count: int) -> list[int]:
        if len(s.zones[origin]) < count:
            piles.refill(s, origin, 0, None)
        return [card for card in top(s, origin, count) if move(s, 0, card, zone)]

    if zone not in layout.plain_from[origin]:
        return singly
    supply = _whole_supply(program, origin, zone)
    sight, shuffled, wakes = layout.sight[zone], layout.sight[origin], layout.wakes_in[origin]

    def at_once(s: Position, count: int) -> list[int]:
        zones, where, seen = s.zones, s.where, s.seen
        pile = zones[origin]
        low, high = s.loose[origin]
        if (
            low
            or high != len(pile)
            or (s.live and s.live & MARKED)
            or (count > high and not (supply and zones[supply]))
        ):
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
            s.live |= layout.wakes_in[supply]
        s.loose[origin] = (0, len(pile))
        zones[zone] += cards
        if wakes:
            s.live |= wakes
        return cards

    return at_once


@lru_cache(maxsize=10_000)
def _countdown(cards: int, count: int) -> tuple[float, ...]:
    """How many cards there are to pick from, for each one that is dealt."""
    return tuple(map(float, range(cards, max(cards - count, 0), -1)))


def _whole_supply(program: Program, origin: int, zone: int) -> int:
    """The zone whose cards all go into the pile when it runs short, or 0 if it refills in another way."""
    layout, refill = program.layout, program.layout.zone_kind[origin].refill
    home = home_of(Queries(program), refill)
    if home is None or home.tests or home.place.owner not in (None, e.YOU):
        return 0
    supply = layout.instances[home.place.zone].get(layout.holder[origin] if home.place.owner else 0, 0)
    return supply if supply != zone and origin in layout.plain_from[supply] else 0
