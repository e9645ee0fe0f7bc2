"""Carries out an instruction that people give for a Manual card, as if it were that card's text."""

from cardlang_engine.effects.abilities import Ability
from cardlang_engine.effects.instructions import Instruction
from cardlang_engine.effects.trees import walk
from cardlang_engine.effects.values import Times
from cardlang_engine.game import Game
from cardlang_engine.runtime.control import Setting
from cardlang_engine.runtime.hooks import Listener, context
from cardlang_engine.runtime.position import Cause, Frame, Position, Step
from cardlang_engine.runtime.program import Program
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import ByHand, Waiting


def needs_notice(instruction: object) -> bool:
    """Whether it listens for events or looks back on them, which a program must be told when it is made."""
    return any(isinstance(node, Ability | Times) for node in walk(instruction))


def link(program: Program, instruction: Instruction, card: str, then: Step) -> Listener:
    listener = Listener(Cause(card), Queries(program))
    listener.start = Setting(listener.queries, card, card_text=True).lower(instruction, then)
    return listener


def carry_out(game: Game, instruction: Instruction) -> Waiting:
    """When it is done, the game waits on the same card again."""
    waiting = game.waiting
    assert isinstance(waiting, ByHand)

    def wait_again(s: Position, v: Frame) -> None:
        s.stack.pop()
        s.waiting = waiting

    listener = link(game.program, instruction, game.program.layout.name(waiting.card), wait_again)
    listener.launch(game.position, context(waiting.you, waiting.card), ())
    return game.run()
