"""Finds a game's score: the one that its players share, or whatever "the player with the highest ..." wins by."""

from collections.abc import Callable
from functools import lru_cache

from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Finish
from cardlang_engine.effects.trees import find
from cardlang_engine.game import Game
from cardlang_engine.ir.queries import Queries
from cardlang_engine.program import Program
from cardlang_engine.rulebook import Rulebook
from cardlang_engine.rules.references import defined_in

Scores = Callable[[Game], list[int]]


def _ranking(rulebook: Rulebook) -> e.Extreme | None:
    facts = {fact.name for fact in rulebook.facts}
    for finish in find((rulebook.rules, rulebook.phases, rulebook.verbs), Finish):
        for ranking in find(finish.winners, e.Extreme):
            if isinstance(ranking.among, e.Select) and ranking.among.players:
                if facts.isdisjoint(measure.name for measure in find(ranking.measure, e.Measure)):
                    return ranking
    return None


@lru_cache(maxsize=32)
def scores_in(program: Program) -> Scores | None:
    """Gives each player's score, negated where the lowest wins. A game that is won in another way has none."""
    if (shared := program.rulebook.score) is not None:
        score, seats = program.query(lambda q: q.amount(shared)), len(program.layout.players)
        return lambda game: [score(game.position, game.position.active, 0)] * seats
    if (ranking := _ranking(program.rulebook)) is None:
        return None
    queries = Queries(program)
    with queries.binding([(ranking.each, "player")]):
        amount = queries.amount(ranking.measure)
    if set(find(ranking.measure, e.Ref)) - {
        e.YOU,
        e.THIS,
        *defined_in(ranking),
    }:  # it depends on something that only its own rule has named
        return None
    scores = program.function(
        "s, you, this", f"[{'' if ranking.highest else '-'}{amount} for player in s.layout.players]"
    )
    return lambda game: scores(game.position, game.position.active, 0)


def lowest_wins(rulebook: Rulebook) -> bool:
    ranking = _ranking(rulebook)
    return rulebook.score is None and ranking is not None and not ranking.highest
