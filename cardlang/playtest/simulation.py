"""Has bots play one game of a run, from a seed that depends only on the run's seed and its number."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import Random
from typing import Protocol

from attrs import frozen

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError
from cardlang.playtest.bots import Bot, seat_of, simulated_answer
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.rulebook import OUT_OF_GAME, Rulebook
from cardlang_engine.state.trace import Trace
from cardlang_engine.waiting import PAST_A_LIMIT, Decision, Over, Question

MOST_DECISIONS = 200_000  # in one game


class Observe(Protocol):
    """Is called with a game that keeps a log, at each decision and when its rules end it. A playout keeps a trace."""

    def __call__(self, game: Game) -> None: ...

    def trace(self, game: Game) -> Trace: ...

    def finish(self, game: Game, trace: Trace) -> None: ...


@frozen
class Outcome:
    result: Over
    turns: int
    decisions: int


def program_for(design: Design, options: Iterable[str]) -> Program:
    return Program(rulebook_for(design, options))


def rulebook_for(design: Design, options: Iterable[str]) -> Rulebook:
    """The game ready for bots, which cannot do what a card leaves to the people at the table."""
    rulebook = design.rulebook(options)
    dealt = {card for stock in rulebook.stock if stock.place.zone != OUT_OF_GAME for card, _ in stock.cards}
    hint = 'Write its text in the language, or leave it out: with "simulate --leave-out", or an erratum "Removed: yes".'
    manual = [
        Diagnostic("error", "manual-card", "Bots cannot play a Manual card", card.block.title.locate(), hint, card.name)
        for card in design.cards
        if card.face.manual and card.face.id in dealt
    ]
    if manual:
        raise InputError(*manual)
    return rulebook


def play_out(
    program: Program,
    bots: Sequence[Bot],
    seed: int,
    number: int,
    observe: Observe | None = None,
    start: Game | None = None,
) -> Outcome:
    """Observing a game is many times faster with a traced program. `start` is a boxed game that has been changed."""
    hurried = _without_pausing(program, bots, Random(f"{seed}/{number}"), observe, start)
    return hurried or _by_steps(program, bots, Random(f"{seed}/{number}"), observe, start)


def _without_pausing(
    program: Program, bots: Sequence[Bot], random: Random, observe: Observe | None, start: Game | None = None
) -> Outcome | None:
    """Gives nothing where a bot or the game needs the steps, and for a stall, which only they can explain."""
    game = start.clone() if start else Game.boxed(program)
    seats = [seat for player, bot in enumerate(bots, 1) if (seat := seat_of(bot, game, player, random))]
    if len(seats) < len(bots) or (observe and not program.traced):
        return None
    trace = observe.trace(game) if observe else None
    result, decisions = game.play_out(seats, random.random, partial(simulated_answer, game, random=random), trace=trace)
    if result.stall:
        return None
    if observe and trace:
        observe.finish(game, trace)
    return Outcome(result, game.turn, decisions)


def _by_steps(
    program: Program, bots: Sequence[Bot], random: Random, observe: Observe | None, start: Game | None = None
) -> Outcome:
    fraction = random.random

    def luck(count: int) -> int:
        return int(fraction() * count)

    game = start.clone() if start else Game.boxed(program, logged=observe is not None)
    waiting, decisions = game.run(luck), 0
    while not isinstance(waiting, Over):
        if isinstance(waiting, Question):
            waiting = game.answer(simulated_answer(game, waiting, random), luck)
            continue
        assert isinstance(waiting, Decision)
        if (decisions := decisions + 1) > MOST_DECISIONS:
            stall = f"the game is {PAST_A_LIMIT} {MOST_DECISIONS:,} decisions"
            return Outcome(Over(stall=stall), game.turn, decisions)
        if observe:
            observe(game)
        waiting = game.answer(bots[waiting.player - 1](game, waiting, random), luck)
    if observe:
        observe(game)
    return Outcome(waiting, game.turn, decisions)
