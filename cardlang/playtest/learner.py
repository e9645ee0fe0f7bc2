"""The learning bot. It learns a game when it first meets it, and what it has learned is kept in the user's cache."""

from collections.abc import Callable
from random import Random

from attrs import evolve

from cardlang.compile.design_cache import kept
from cardlang.playtest.learning import EFFORT, learn
from cardlang.playtest.policies import Policy, Table
from cardlang_engine.game import Game, Seat
from cardlang_engine.program import Program
from cardlang_engine.rulebook import Rulebook
from cardlang_engine.waiting import Decision


class LearnerBot:
    """Once it has a policy, it plays any version of the game by that one."""

    def __init__(self, effort: int = EFFORT, policy: Policy | None = None) -> None:
        self.effort, self.policy = effort, policy
        self._table: Table | None = None

    def __reduce__(self) -> tuple[type, tuple[int, Policy | None]]:
        return LearnerBot, (self.effort, self.policy)

    def study(self, rulebook: Rulebook, tick: Callable[[float], object] = float) -> Policy:
        if self.policy is None:
            key = (self.effort, _in_order(rulebook))
            self.policy = kept("policies", key, lambda: learn(Program(rulebook), self.effort, tick))
        return self.policy

    def table(self, program: Program) -> Table:
        if self._table is None or self._table.program is not program:
            self._table = Table(self.study(program.as_given), program)
        return self._table

    def seat(self, game: Game, player: int, random: Random) -> Seat:
        return self.table(game.program).seat(game.position, player, random.random)

    def __call__(self, game: Game, decision: Decision, random: Random) -> int:
        choose = self.seat(game, decision.player, random).choose
        assert choose is not None
        return choose(decision.options)


def _in_order(rulebook: Rulebook) -> object:
    """Sets are written in another order by each process."""
    faces = [(evolve(face, types=frozenset()), sorted(face.types)) for face in rulebook.faces]
    return evolve(rulebook, faces=(), actor_types=frozenset()), faces, sorted(rulebook.actor_types)
