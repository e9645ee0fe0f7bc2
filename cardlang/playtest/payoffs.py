"""What a result is worth to each player, where teammates win and lose together."""

from collections.abc import Sequence

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.program import Program
from cardlang_engine.rulebook import Rulebook
from cardlang_engine.waiting import Over

Side = tuple[int, ...]
_EVERYONE = e.Select(e.ALWAYS, True)


def _is_cooperative(rulebook: Rulebook) -> bool:
    texts = (rulebook.rules, rulebook.phases, rulebook.verbs, tuple(face.meaning for face in rulebook.faces))
    named = [one.winners for one in find(texts, i.Finish)] + [one.players for one in find(texts, i.Eliminate)]
    return rulebook.score is not None or set(named) - {None} == {_EVERYONE}


class Payoffs:
    """Players who can only all win or all lose are one side."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.players = players = tuple(range(1, len(rulebook.players) + 1))
        teams = [players] if _is_cooperative(rulebook) else rulebook.teams
        self.side_of = {one: next((team for team in teams if one in team), (one,)) for one in players}
        self.sides = tuple(sorted(set(self.side_of.values())))
        self.unwon = 1 / len(self.sides) if self.sides[1:] else 0  # rivals share a game that nobody won

    def shares(self, over: Over) -> list[float]:
        """1 for each winner, and a part of it in a tie."""
        if not over.winners:
            return [self.unwon] * len(self.players)
        part = 1 / len({self.side_of[player] for player in over.winners}) if over.tied else 1
        return [part * (player in over.winners) for player in self.players]

    def leads(self, scores: Sequence[int]) -> list[float]:
        """How far each player's side is ahead of the other players' average."""
        if self.sides == ((1,), (2,)):
            return [scores[0] - scores[1], scores[1] - scores[0]]
        total, found = sum(scores), {}
        for side in self.sides:
            own = sum([scores[player - 1] for player in side])
            found[side] = own / len(side) - (total - own) / (len(scores) - len(side) or 1)
        return [found[side] for side in self.side_of.values()]

    def leaders(self, scores: Sequence[int]) -> tuple[Side, int]:
        """The side of the best score, unless another is level with it, and the gap to the next side's."""
        bests = sorted([(max([scores[player - 1] for player in side]), side) for side in self.sides])
        gap = bests[-1][0] - bests[-2][0] if bests[1:] else 0
        return bests[-1][1] if gap else (), gap


def payoffs_in(program: Program) -> Payoffs:
    return program.once("payoffs", lambda: Payoffs(program.rulebook))
