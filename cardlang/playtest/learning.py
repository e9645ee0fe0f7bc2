"""Learns a policy from its own play: moves that were followed by better results than usual become likelier.

This is REINFORCE. After each round of games, every feature moves by how surely it helped, in standard errors. The work
is counted in decisions and not in seconds, so a game always gives the same policy.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import sqrt
from random import Random
from statistics import fmean
from typing import NamedTuple

from cardlang.playtest.payoffs import leads, shares
from cardlang.playtest.policies import Cell, Feature, Policy, Table
from cardlang.playtest.scores import scores_in
from cardlang_engine import probes
from cardlang_engine.game import Game, Seat
from cardlang_engine.program import Program
from cardlang_engine.state.layout import MOST_TURNS
from cardlang_engine.waiting import Option

import os
P=lambda k,d: float(os.environ.get(k,d))
EFFORT = 200  # in thousands of decisions
_ROUNDS, _FEWEST_GAMES = int(P("R",60)), 4
_STEP = P("LR",.3)
_WIN = P("W",.5)
_G = P("G",1)


class _Move(NamedTuple):
    player: int
    turn: int
    cells: list[list[Cell]]  # of each option
    totals: list[float]
    chosen: int


class _Played(NamedTuple):
    moves: list[_Move]
    leads: dict[int, list[float]]  # at the first decision of each Turn, and last at the end
    shares: list[float]
    turns: int
    work: float


def _play(table: Table, random: Random, last_turn: int) -> _Played | None:
    program, fraction = table.program, random.random
    game, scores, layout = Game.boxed(program), scores_in(program), program.layout
    s, moves, ahead, met = game.position, list[_Move](), dict[int, list[float]](), list[list[Cell]]()

    def seat(player: int) -> Seat:
        weigh = table.weigher(s, player, met)

        def choose(options: Sequence[Option]) -> int:
            totals, turn = weigh(options), s.counts[layout.turn_at]
            chosen = bisect(totals, fraction() * totals[-1], 0, len(totals) - 1)
            moves.append(_Move(player, turn, met[:], totals, chosen))
            met.clear()
            if scores and turn not in ahead:
                ahead[turn] = leads(scores(game), layout)
            return chosen

        return Seat(choose)

    table_says = partial(probes.simulated, game, luck=random.randrange)
    over, _ = game.play_out([seat(player) for player in layout.players], fraction, table_says, last_turn)
    if scores:
        ahead[MOST_TURNS + 1] = leads(scores(game), layout)
    return _Played(moves, ahead, shares(over, layout), game.turn, len(moves) + game.turn + s.steps / 4 + 10)


def _returns(played: _Played) -> dict[int, list[float]]:
    turns = list(played.leads)
    found, later = {}, [0.0] * len(played.shares)
    for turn, following in zip(turns[-2::-1], turns[:0:-1], strict=True):
        later = [b - a + _G * c for a, b, c in zip(played.leads[turn], played.leads[following], later, strict=True)]
        found[turn] = later
    return found


def _credit(games: Sequence[_Played]) -> None:
    returns = [_returns(one) for one in games]
    seats = range(len(games[0].shares))
    usual = [fmean(one.shares[seat] for one in games) for seat in seats]
    by_turn = defaultdict(list)
    for some in returns:
        for turn, gains in some.items():
            by_turn[turn].append(gains)
    base = {turn: [sum(c) / (len(c) + 1) for c in zip(*rows)] for turn, rows in by_turn.items()}
    spread = sqrt(fmean([(g - b) ** 2 for some in returns for turn, gains in some.items() for g, b in zip(gains, base[turn])] or [1])) or 1
    for played, gains in zip(games, returns, strict=True):
        for player, turn, cells, totals, chosen in played.moves:
            worth = 2 * (played.shares[player - 1] - usual[player - 1])
            if gains:
                worth = _WIN * worth + (gains[turn][player - 1] - base[turn][player - 1]) / spread
            before, whole, square = 0.0, totals[-1], worth * worth
            for some, total in zip(cells, totals):
                chance, before = (total - before) / whole, total
                for cell in some:
                    cell.gain -= worth * chance
                    cell.doubt += square * chance * (1 - chance)
            for cell in cells[chosen]:
                cell.gain += worth


def learn(program: Program, effort: int = EFFORT) -> Policy:
    random, table = Random(0), Table(Policy(), program)
    weights: dict[Feature, float] = defaultdict(float)
    work, count, turns, last_turn = 0.0, 0, 0.0, MOST_TURNS
    while work < effort * 1000:
        games, enough = [], work + effort * 1000 / _ROUNDS
        while len(games) < _FEWEST_GAMES or work < enough:
            games.append(played := _play(table, random, last_turn))
            work += played.work
        _credit(games)
        gains: dict[Feature, float] = defaultdict(float)
        doubts: dict[Feature, float] = defaultdict(float)
        for cell in table.cells:
            if cell.doubt:
                for feature, value in cell.features:
                    gains[feature] += cell.gain * value
                    doubts[feature] += cell.doubt * value * value
                cell.gain = cell.doubt = 0.0
        step = _STEP * (1 - P("D",.6) * work / effort / 1000)
        for feature, gain in gains.items():
            weights[feature] += step * gain / sqrt(doubts[feature] + P("C",1))
        count, length = count + len(games), fmean(one.turns for one in games)
        turns = (turns + length) / 2 if turns else length
        table.reweigh(Policy(weights, turns, count))
    return Policy({k: v * P("S",1) for k, v in weights.items()}, turns, count)
