"""What is kept of the games played: only counts.

So memory does not grow with the games, and tallies add up to the same total in any order.
"""

from collections import Counter
from typing import Self

from attrs import Factory, define, fields

from cardlang.playtest.simulation import Outcome
from cardlang_engine.waiting import Over

Winners = tuple[int, ...]  # those who tied come after a 0
Players = frozenset[int]

SWING = 3_600
_STALLS_KEPT = 10


def winners_of(over: Over) -> Winners:
    return (0, *over.winners) if over.tied else over.winners


def outright(winners: Winners) -> Winners:
    """Those who won, alone or together, and did not tie."""
    return winners if all(winners) else ()


@define
class Counts:
    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, one.name) + getattr(other, one.name) for one in fields(type(self))))


@define
class Details(Counts):
    """What a report needs, from the games that ended. Cards go by name."""

    first: Counter[tuple[int, Winners]] = Factory(Counter)  # who took the first turn, and who won
    scores: Counter[tuple[int, int]] = Factory(Counter)  # a player, and their final score
    margins: Counter[int] = Factory(Counter)  # between the best two scores
    comebacks: Counter[bool] = Factory(Counter)  # of the games with one leader at halfway, whether another won
    drawn: Counter[tuple[str, Players, Winners]] = Factory(Counter)
    played: Counter[tuple[str, Players, Winners]] = Factory(Counter)
    stuck: Counter[str] = Factory(Counter)
    moved: Counter[str] = Factory(Counter)
    causes: Counter[str] = Factory(Counter)  # the cards and rules whose text did something


@define
class Stall:
    """`game` is the first to stall for some reason."""

    game: int
    times: int


@define
class Tally:
    """Of one version of a game. Only `games`, `decisions` and `stalls` count the games that stall."""

    games: int = 0
    decisions: int = 0
    results: Counter[Winners] = Factory(Counter)
    turns: Counter[int] = Factory(Counter)
    stalls: dict[str, Stall] = Factory(dict)
    details: Details = Factory(Details)

    @property
    def ended(self) -> int:
        return self.results.total()

    @property
    def stalled(self) -> int:
        return self.games - self.ended

    @property
    def ties(self) -> int:
        return sum(games for winners, games in self.results.items() if not outright(winners))

    def wins(self, player: int) -> int:
        return sum(games for winners, games in self.results.items() if player in outright(winners))

    def first_stalls(self) -> list[tuple[str, Stall]]:
        return sorted(self.stalls.items(), key=lambda pair: pair[1].game)[:_STALLS_KEPT]

    def add(self, number: int, outcome: Outcome) -> None:
        self.games += 1
        self.decisions += outcome.decisions
        if why := outcome.result.stall:
            self.stalls = _joined(self.stalls, {why: Stall(number, 1)})
        else:
            self.results[winners_of(outcome.result)] += 1
            self.turns[outcome.turns] += 1

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.games + other.games,
            self.decisions + other.decisions,
            self.results + other.results,
            self.turns + other.turns,
            _joined(self.stalls, other.stalls),
            self.details + other.details,
        )


def _joined(some: dict[str, Stall], more: dict[str, Stall]) -> dict[str, Stall]:
    both = some.keys() & more.keys()
    merged = {why: Stall(min(some[why].game, more[why].game), some[why].times + more[why].times) for why in both}
    return some | more | merged


@define
class Pairs(Counts):
    """How each game went in one version, beside the game of the same seed in the baseline."""

    winners: Counter[tuple[Winners, Winners]] = Factory(Counter)  # outright, in the baseline and here
    longer: Counter[int] = Factory(Counter)  # by how many turns, where both ended

    def add(self, baseline: Outcome, outcome: Outcome) -> None:
        before, after = (outright(winners_of(one.result)) for one in (baseline, outcome))
        self.winners[before, after] += 1
        if not (baseline.result.stall or outcome.result.stall):
            self.longer[outcome.turns - baseline.turns] += 1


@define
class Results:
    """A tally and its pairs for each version. `swings` counts each card's trials, by `SWING`ths of a win."""

    tallies: list[Tally]
    pairs: list[Pairs]
    swings: Counter[tuple[str, int]] = Factory(Counter)

    @classmethod
    def empty(cls, versions: int) -> "Results":
        return cls([Tally() for _ in range(versions)], [Pairs() for _ in range(versions)])

    @property
    def games(self) -> int:
        return self.tallies[0].games

    def __add__(self, other: "Results") -> "Results":
        return Results(
            [mine + theirs for mine, theirs in zip(self.tallies, other.tallies, strict=True)],
            [mine + theirs for mine, theirs in zip(self.pairs, other.pairs, strict=True)],
            self.swings + other.swings,
        )
