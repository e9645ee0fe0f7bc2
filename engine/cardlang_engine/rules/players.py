"""Who is still in, who is on whose side, who goes next, and who has won."""

from collections.abc import Sequence
from typing import NoReturn

from cardlang_engine.rulebook import ELIMINATED, OUT_OF_GAME
from cardlang_engine.state.index import reindex
from cardlang_engine.state.last_known import forget_for_good
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.movement import move
from cardlang_engine.state.position import Finished, Position
from cardlang_engine.waiting import Over


def beside(s: Position, player: int, step: int) -> int:
    """The nearest player who is in, to the left or (-1) to the right. Play passes to the left."""
    seats = len(s.layout.players)
    for _ in range(seats):
        player = (player - 1 + step) % seats + 1
        if player in s.players:
            break
    return player


def opposite(s: Position, player: int) -> list[int]:
    """With an odd number of seats, nobody sits opposite."""
    seats = len(s.layout.players)
    other = (player - 1 + seats // 2) % seats + 1
    return [other] if seats % 2 == 0 and other in s.players else []


def next_to_play(s: Position) -> int:
    return s.next if s.next in s.players else beside(s, s.next or s.active, 1)


def in_seat_order(s: Position, start: int, members: Sequence[int]) -> tuple[int, ...]:
    """Cards keep their order."""
    seats = len(s.layout.players)
    return tuple(sorted(members, key=lambda x: (x - start) % seats if x <= seats else seats))


def finish(s: Position, winners: Sequence[int], level: bool = False) -> NoReturn:
    """A team wins together. Sides that are `level` tie, where others share the win."""
    sides = {s.layout.side[player] for player in map(s.player, winners) if player}
    s.waiting = Over(tuple(sorted(player for side in sides for player in side)), tied=level and len(sides) > 1)
    raise Finished


def survivors(s: Position, losers: Sequence[int]) -> tuple[int, ...] | None:
    """Who wins if these players lose, or None if the game goes on."""
    layout, bit, lost = s.layout, s.layout.state_bit[ELIMINATED], set(map(s.player, losers))
    left = tuple(player for player in layout.players if player not in lost and not s.flags[player] & bit)
    sides = len({layout.side[player] for player in left})
    return left if not sides or sides == 1 < len(set(layout.side[1:])) else None


def eliminate(s: Position, loser: int) -> None:
    """A player's cards leave the game with them."""
    layout, player = s.layout, s.player(loser)
    s.flags[player] |= layout.state_bit[ELIMINATED]
    s.live |= MARKED
    for card in layout.cards:
        holder = s.player(card)
        if holder == player:
            seen = s.seen[card]
            move(s, 0, card, layout.instances[OUT_OF_GAME][0])
            s.seen[card] = seen
        if s.lasting and (holder or s.player(layout.holder[layout.start[card]])) == player:
            forget_for_good(s, card)
    reindex(s)
