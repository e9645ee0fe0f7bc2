"""What a result is worth to each player, where teammates win and lose together."""

from collections.abc import Sequence

from cardlang_engine.state.layout import Layout
from cardlang_engine.waiting import Over


def shares(over: Over, layout: Layout) -> list[float]:
    """1 for each winner, and a part of it in a tie. Rivals share a game that nobody won, but allies have lost it."""
    sides = len(set(layout.side[1:]))
    if not over.winners:
        return [1 / sides if sides > 1 else 0] * len(layout.players)
    part = 1 / len({layout.side[player] for player in over.winners}) if over.tied else 1
    return [part * (player in over.winners) for player in layout.players]


def leads(scores: Sequence[int], layout: Layout) -> list[float]:
    """How far each player's side is ahead of the others' average."""
    if layout.opponents[1:] == [(2,), (1,)]:
        return [scores[0] - scores[1], scores[1] - scores[0]]

    def mean(players: Sequence[int]) -> float:
        return sum([scores[player - 1] for player in players]) / (len(players) or 1)

    return [mean(layout.side[player]) - mean(layout.opponents[player]) for player in layout.players]
