"""Learns a policy from its own play: moves that were followed by better results than usual become likelier.

This is REINFORCE. After each round of games, every feature moves by how surely it helped, in standard errors. The work
is counted in decisions and not in seconds, so a game always gives the same policy.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from math import sqrt
from random import Random
from statistics import fmean
from typing import NamedTuple

from attrs import evolve

from cardlang.playtest.payoffs import payoffs_in
from cardlang.playtest.policies import LATENESS, Cell, Policy, Table
from cardlang.playtest.scores import scores_in
from cardlang_engine import probes
from cardlang_engine.game import Game, Seat
from cardlang_engine.program import Program
from cardlang_engine.waiting import PAST_A_LIMIT, Option

EFFORT = 100  # in thousands of decisions
_ROUNDS, _FEWEST_GAMES = 60, 3
_MOST_TRIALS = 400
_SURE, _AGAIN, _CAUTION = 3, 4, 0.4  # standard errors, times the effort, and times the step
_MANY_CELLS = 60  # a game with fewer has less to learn
_FIRST_STEP, _LAST_STEP = 0.45, 0.2
_WIN = 1.0  # what winning is worth, in standard deviations of the score
_FORESIGHT = 0.15  # the part of a game over which later changes in the score fade
_LASTING = 0.5  # what is left of them then. They are mostly noise, but a move may be made only for their sake
_REACH = 30  # decisions, after which a move's effect is hard to tell from luck


class _Move(NamedTuple):
    player: int
    turn: int
    options: Sequence[Option]
    cells: list[Cell]
    totals: list[float]
    chosen: int


class _Played(NamedTuple):
    moves: list[_Move]
    leads: dict[int, list[float]]  # at the first decision of each Turn, and last at the end
    shares: list[float]
    turns: int
    work: float
    stall: str | None


def _play(table: Table, random: Random) -> _Played:
    program, fraction = table.program, random.random
    game, scores, layout = Game.boxed(program), scores_in(program), program.layout
    payoffs = payoffs_in(program)
    s, moves, ahead, met = game.position, list[_Move](), dict[int, list[float]](), list[Cell]()

    def seat(player: int) -> Seat:
        weigh = table.weigher(s, player, met)

        def choose(options: Sequence[Option]) -> int:
            totals, turn = weigh(options), s.counts[layout.turn_at]
            chosen = bisect(totals, fraction() * totals[-1], 0, len(totals) - 1)
            moves.append(_Move(player, turn, options, met[:], totals, chosen))
            met.clear()
            if scores and turn not in ahead:
                ahead[turn] = payoffs.leads(scores(game))
            return chosen

        return Seat(choose)

    table_says = partial(probes.simulated, game, luck=random.randrange)
    over, _ = game.play_out([seat(player) for player in layout.players], fraction, table_says)
    if scores:
        ahead[-1] = payoffs.leads(scores(game))
    won = [0.0] * len(layout.players) if over.stall else payoffs.shares(over)
    return _Played(moves, ahead, won, game.turn, _work(game, len(moves)), over.stall)


def _surprises(games: Sequence[_Played], fading: float) -> list[dict[int, list[float]]]:
    """For each game and Turn, how much more than usual each player's lead went on to grow, in standard deviations."""
    growths, by_turn = list[dict[int, list[float]]](), defaultdict(list)
    for played in games:
        later = [0.0] * len(played.shares)
        growths.append({})
        final = played.leads.get(-1, later)
        for (_, after), (turn, before) in pairwise(reversed(played.leads.items())):
            later = [new - old + fading * rest for new, old, rest in zip(after, before, later, strict=True)]
            parts = zip(later, before, final, strict=True)
            growths[-1][turn] = [soon + _LASTING * (last - now - soon) for soon, now, last in parts]
            by_turn[turn].append(growths[-1][turn])
    usual = {turn: [sum(some) / (len(some) + 1) for some in zip(*rows, strict=True)] for turn, rows in by_turn.items()}
    for growth in growths:
        for turn, row in growth.items():
            growth[turn] = [one - mean for one, mean in zip(row, usual[turn], strict=True)]
    spread = sqrt(fmean([one * one for growth in growths for row in growth.values() for one in row] or [0])) or 1
    return [{turn: [one / spread for one in row] for turn, row in growth.items()} for growth in growths]


def _evidence(table: Table, games: Sequence[_Played]) -> dict[Cell, list[float]]:
    """For each cell: how much better play went for choosing it, the same by lateness, and the variance of each."""
    found: dict[Cell, list[float]] = defaultdict(lambda: [0.0] * 4)
    usual = [fmean(some) for some in zip(*(one.shares for one in games), strict=True)]
    fading = max(0, 1 - 1 / (_FORESIGHT * table.policy.turns))
    for played, surprises in zip(games, _surprises(games, fading), strict=True):
        for player, turn, options, cells, totals, chosen in played.moves:
            worth = _WIN * (played.shares[player - 1] - usual[player - 1])
            worth = worth + surprises[turn][player - 1] if surprises else 2 * worth
            late, before, at = LATENESS[table.stage(turn)], 0.0, 0
            for number, total in enumerate(totals):
                chance, before = (total - before) / totals[-1], total
                start, at = at, at + (len(options[number][2]) or 1)
                if number == chosen or chance > 0.002:
                    gain, doubt = worth * ((number == chosen) - chance), worth * worth * chance * (1 - chance)
                    for cell in cells[start:at]:
                        sums = found[cell]
                        sums[0] += gain
                        sums[1] += gain * late
                        sums[2] += doubt
                        sums[3] += doubt * late * late
    return found


def _improve(table: Table, games: Sequence[_Played], step: float) -> None:
    totals: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0, 1.0, 1.0])
    for cell, (gain, late_gain, doubt, late_doubt) in _evidence(table, games).items():
        for number, value in cell.features:
            sums = totals[number]
            sums[0] += gain * value
            sums[1] += late_gain * value
            sums[2] += doubt * value * value
            sums[3] += late_doubt * value * value
    for number, (gain, late_gain, doubt, late_doubt) in totals.items():
        table.weights[number][0] += step * gain / sqrt(doubt)
        table.weights[number][1] += step * late_gain / sqrt(late_doubt)
    for cell in table.cells:
        cell.weigh(table.weights)


def _trial(table: Table, random: Random, budget: float) -> tuple[int, int]:
    """The learner takes each side in turn. Where all are on one side, every game counts."""
    layout, won, decided, work, played = table.program.layout, 0, 0, 0.0, 0
    sides = payoffs_in(table.program).sides
    while played % len(sides) or (work < budget and played < _MOST_TRIALS):
        game, side = Game.boxed(table.program), sides[played % len(sides)]
        seats = [table.seat(game.position, one, random.random) if one in side else Seat() for one in layout.players]
        over, decisions = game.play_out(seats, random.random, partial(probes.simulated, game, luck=random.randrange))
        work, played = work + _work(game, decisions), played + 1
        if not (over.stall or over.tied) and (over.winners or len(sides) == 1):
            won, decided = won + (side[0] in over.winners), decided + 1
    return won, decided


def _horizon(games: Sequence[_Played]) -> int:
    """So many Turns, or as many as it takes for the score to change."""
    turns, decisions = sum(one.turns for one in games), sum(len(one.moves) for one in games)
    changes = sum(old != new for one in games for old, new in pairwise(one.leads.values()))
    return max(1, _REACH * turns // (decisions or 1), round(turns / max(changes, len(games))))


def _work(game: Game, decisions: int) -> float:
    return decisions + game.turn + game.position.steps / 4 + 10


def learn(program: Program, effort: int = EFFORT, tick: Callable[[float], object] = float) -> Policy:
    """`tick` hears what part of the work is done. Where luck drowns the lesson, it starts again with more games."""
    policy, sides = _learned(program, effort, 1, tick), len(payoffs_in(program).sides)
    won, decided = policy.trial
    if (
        decided >= _MOST_TRIALS / 2
        and sides > 1
        and won - decided / sides < _SURE * sqrt(decided * (sides - 1)) / sides
    ):
        return _learned(program, _AGAIN * effort, _CAUTION, tick)
    return policy


def _learned(program: Program, effort: int, pace: float, tick: Callable[[float], object]) -> Policy:
    """A game that only goes over a limit teaches nothing."""
    random, table, work = Random(0), Table(Policy(), program), 0.0
    while work < (budget := 1000 * effort * min(1, (len(table.cells) + 1) / _MANY_CELLS)):
        games, work_before = list[_Played](), work
        while len(games) < _FEWEST_GAMES or work < work_before + budget / _ROUNDS:
            games.append(_play(table, random))
            work += games[-1].work
        if all(PAST_A_LIMIT in (one.stall or "") for one in games):
            break
        known, turns = table.policy, max(1, fmean(one.turns for one in games))
        if not work_before:
            table.policy = known = evolve(known, turns=turns)
        _improve(table, games, pace * (_FIRST_STEP + (_LAST_STEP - _FIRST_STEP) * min(1, work / budget)))
        ended = known.games + sum(not one.stall for one in games)
        spread = fmean([abs(lead) for one in games for lead in one.leads.get(-1, [0])])
        table.policy = Policy({}, (known.turns + turns) / 2, ended, (known.spread + spread) / 2 + 0.01, _horizon(games))
        tick(min(1, work / budget))
    weights = {feature: (table.weights[at][0], table.weights[at][1]) for feature, at in table.numbers.items()}
    table = Table(evolve(table.policy, weights=weights), program)
    return evolve(table.policy, trial=_trial(table, random, budget / 4) if table.policy.games else (0, 0))
