"""A bot for any game: information-set Monte Carlo tree search.

Each iteration deals the hidden cards afresh, walks one tree of moves that all the deals share, and plays on at random.
The budget is small, so the first move is chosen by halving: the moves still in the running are tried on the same deals,
and the worse half is dropped. Below that, moves are chosen by their upper confidence bound.
"""

from math import ceil, log, log2, sqrt
from random import Random

from attrs import Factory, define, frozen

from cardlang.playtest.scores import lead, scores_in
from cardlang_engine import probes
from cardlang_engine.game import Game, Seat
from cardlang_engine.redealing import redealt
from cardlang_engine.state.layout import MOST_TURNS
from cardlang_engine.waiting import Decision, Option, Over, Question

ITERATIONS = 40
_ITERATIONS_A_TURN = 100  # in a game with a score, each this many let it look one more turn ahead
_MOST_MOVES = 1_000  # in one iteration
_WIN = 1_000  # what winning is worth, in points of score
_EXPLORATION = 0.7


@define
class _Node:
    """`total` is what the move has brought to the player who makes it. `chances` counts the deals that allowed it."""

    visits: int = 0
    total: float = 0
    chances: int = 0
    children: dict[Option, "_Node"] = Factory(dict)


@frozen
class SearchBot:
    """Every option is tried once, even where they outnumber the iterations."""

    iterations: int = ITERATIONS

    def __call__(self, game: Game, decision: Decision, random: Random) -> int:
        seeds = Random(random.random())
        running = list(range(len(decision.options)))
        seeds.shuffle(running)
        nodes = [_Node() for _ in running]
        search, left = _Search(game.turn + self.iterations // _ITERATIONS_A_TURN), self.iterations
        while len(running) > 1:
            for _ in range(max(1, left // ceil(log2(len(running))) // len(running))):
                dealt, seed = redealt(game, decision.player, seeds), seeds.random()
                for option in running:
                    search.iterate(dealt.clone(), decision.player, option, nodes[option], Random(seed))
                left -= len(running)
            running.sort(key=lambda option: -nodes[option].total)
            running = running[: max(1, min(ceil(len(running) / 2), left))]
        return running[0]


@define
class _Search:
    last_turn: int
    lowest: float = float("inf")
    highest: float = float("-inf")

    def iterate(self, game: Game, player: int, option: int, root: _Node, random: Random) -> None:
        fraction, scores = random.random, scores_in(game.program)

        def luck(count: int) -> int:
            return int(fraction() * count)

        def table(question: Question) -> int:
            return probes.simulated(game, question, luck)

        path = [(player, root)]
        waiting = game.answer(option, luck)
        for _ in range(_MOST_MOVES):
            if isinstance(waiting, Over) or (scores and game.turn > self.last_turn):
                break
            if not path[-1][1].visits:  # the walk has left the tree
                seats = [Seat()] * len(game.program.layout.players)
                waiting, _ = game.play_out(seats, fraction, table, self.last_turn if scores else MOST_TURNS)
                break
            if isinstance(waiting, Question):
                option = probes.simulated(game, waiting, luck)
            else:
                option = luck(len(waiting.options))
                if isinstance(waiting, Decision) and (node := path[-1][1]).visits:
                    option = self._select(node, waiting, option)
                    path.append((waiting.player, node.children[waiting.options[option]]))
            waiting = game.answer(option, luck)
        points = scores(game) if scores else None
        winners = waiting.winners if isinstance(waiting, Over) else ()
        for mover, node in path:
            worth: float = lead(points, mover) if points else 0
            if winners:
                worth += _WIN * (2 * (mover in winners) / len(winners) - 1)
            node.visits, node.total = node.visits + 1, node.total + worth
            if mover == player:
                self.lowest, self.highest = min(self.lowest, worth), max(self.highest, worth)

    def _select(self, node: _Node, decision: Decision, start: int) -> int:
        """An untried move if there is one, looking from `start` on, and otherwise the most promising."""
        children = [node.children.setdefault(option, _Node()) for option in decision.options]
        weight = _EXPLORATION * (self.highest - self.lowest)
        for child in children:
            child.chances += 1

        def promise(option: int) -> float:
            child = children[option]
            if not child.visits:
                return float("inf")
            return child.total / child.visits + weight * sqrt(log(child.chances) / child.visits)

        order: list[int] = [*range(start, len(children)), *range(start)]
        return max(order, key=promise)
