"""Has bots play many games, each from a seed that depends only on the run's seed and its number."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from attrs import Factory, define, frozen

from cardlang.compiler.design import Design
from cardlang.diagnostics import Diagnostic, InputError
from cardlang.playtest.bots import Bot, simulated_answer
from cardlang_engine.game import Game
from cardlang_engine.rulebook import OUT_OF_GAME
from cardlang_engine.runtime.program import Program
from cardlang_engine.waiting import Decision, Over, Question

MOST_DECISIONS = 200_000  # in one game
_STALLS_KEPT = 10


@frozen
class Outcome:
    result: Over
    turns: int
    decisions: int


@define
class Tally:
    wins: list[int]
    games: int = 0
    ties: int = 0
    stalled: int = 0
    turns: int = 0
    decisions: int = 0
    stalls: list[tuple[int, str]] = Factory(list)  # the first few: the game's number, and why

    def add(self, number: int, outcome: Outcome) -> None:
        result = outcome.result
        self.games += 1
        self.turns += outcome.turns
        self.decisions += outcome.decisions
        if result.stall:
            self.stalled += 1
            self.stalls += [(number, result.stall)][: _STALLS_KEPT - len(self.stalls)]
        elif len(result.winners) == 1:
            self.wins[result.winners[0] - 1] += 1
        else:
            self.ties += 1


def program_for(design: Design, options: Iterable[str]) -> Program:
    """The game ready for bots, which cannot do what a card leaves to the people at the table."""
    rulebook = design.rulebook(options)
    dealt = {card for stock in rulebook.stock if stock.place.zone != OUT_OF_GAME for card, _ in stock.cards}
    hint = 'Write its text in the language, or leave it out with an erratum that says "Removed: yes".'
    manual = [
        Diagnostic("error", "manual-card", "Bots cannot play a Manual card", card.block.title.locate(), hint, card.name)
        for card in design.cards
        if card.face.manual and card.face.id in dealt
    ]
    if manual:
        raise InputError(*manual)
    return Program(rulebook)


def play_out(program: Program, bots: Sequence[Bot], seed: int, number: int) -> Outcome:
    random = Random(f"{seed}/{number}")
    fraction = random.random

    def luck(count: int) -> int:
        return int(fraction() * count)

    game = Game.boxed(program)
    waiting, decisions = game.run(luck), 0
    while not isinstance(waiting, Over):
        if isinstance(waiting, Question):
            waiting = game.answer(simulated_answer(game, waiting, random), luck)
            continue
        assert isinstance(waiting, Decision)
        if (decisions := decisions + 1) > MOST_DECISIONS:
            waiting = Over(stall=f"the game has not ended after {MOST_DECISIONS:,} decisions")
        else:
            waiting = game.answer(bots[waiting.player - 1](game, waiting, random), luck)
    return Outcome(waiting, game.turn, decisions)


def simulate(program: Program, bots: Sequence[Bot], games: int, seed: int, progress: Callable[[int], object]) -> Tally:
    tally = Tally([0] * len(bots))
    for number in range(1, games + 1):
        tally.add(number, play_out(program, bots, seed, number))
        progress(1)
    return tally
