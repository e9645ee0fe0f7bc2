"""Zones with a limit to their room, and where the spaces of a grid lie to each other.

Row 1 is the front. Where each player has a grid, the front rows face each other, column to column.
"""

from collections.abc import Iterable

from cardlang_engine.effects.values import Bearing
from cardlang_engine.state.position import Position


def has_room(s: Position, zone: int, card: int = 0) -> bool:
    """A card takes up no further room where it already is, nor where it lies on another."""
    layout = s.layout
    if zone in layout.spaces:
        return any(has_room(s, space, card) for space in layout.spaces[zone])
    capacity = layout.zone_kind[zone].capacity or int(zone in layout.coordinates)
    return not capacity or sum(one != card and one not in s.hosts for one in s.zones[zone]) < capacity


def open_spaces(s: Position, place: int, card: int) -> list[int]:
    """Where a card could go that is put into a grid as a whole. One that is in it already has to move."""
    spaces = s.layout.spaces.get(max(place, ~place), ())
    return [space for space in spaces if space != s.where[card] and has_room(s, space, card)]


def space_of(s: Position, card: int) -> int:
    """For a card that has just left the table, the space that it was in."""
    gap = s.memory.gaps.get(card)
    return ~gap[1][0] if gap and gap[1] and gap[1][0] < 0 else s.where[card]


def coordinate(s: Position, space: int, column: bool) -> int:
    return s.layout.coordinates.get(space, (0, 0, 0))[1 + column]


def across(s: Position, card: int) -> int:
    """How many columns of its grid, or else how many cards of its zone, are to the left of a card."""
    zone = s.where[card]
    return coordinate(s, zone, True) - 1 if zone in s.layout.coordinates else s.zones[zone].index(card)


def near(s: Position, bearing: Bearing, spaces: Iterable[int], steps: int) -> list[int]:
    """The spaces that lie in this way to any of these."""
    layout, found = s.layout, []
    for space in spaces:
        grid, row, column = layout.coordinates.get(space, (0, 0, 0))
        for other in _facing(s, grid) if bearing in ("opposite", "column") else (grid,):
            for one in layout.spaces.get(other, ()):
                _, r, c = layout.coordinates[one]
                if one == space if bearing == "same" else one != space and _lies(bearing, r - row, c - column, steps):
                    if bearing != "opposite" or other != grid or not layout.holder[grid]:
                        found.append(one)
    return list(dict.fromkeys(found))


def _facing(s: Position, grid: int) -> list[int]:
    """A grid, and the opponents' grids of the same name."""
    layout = s.layout
    player, grids = s.player(layout.holder[grid]), layout.instances.get(layout.zone_kind[grid].name, {})
    return [grid, *(grids[one] for one in layout.opponents[player] if player and one in grids)]


def _lies(bearing: Bearing, back: int, across: int, steps: int) -> bool:
    match bearing:
        case "neighbour" | "within":
            return abs(back) + abs(across) <= steps
        case "left" | "right":
            return not back and across == (steps if bearing == "right" else -steps)
        case "behind" | "ahead":
            return not across and back == (steps if bearing == "behind" else -steps)
    return not (back if bearing == "row" else across)
