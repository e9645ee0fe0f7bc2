"""Carries out an instruction that people give for a Manual card, as if it were that card's text."""

from cardlang_engine.effects.instructions import Instruction, Standing, Steer
from cardlang_engine.effects.trees import walk
from cardlang_engine.effects.values import LastRoll, Times
from cardlang_engine.game import Game
from cardlang_engine.ir.code import Code, Pause
from cardlang_engine.ir.routines import write_staged
from cardlang_engine.ir.scope import Text
from cardlang_engine.waiting import ByHand, Waiting


def needs_notice(instruction: object) -> bool:
    """Whether it listens, looks back or changes the course of play, which a program must be told when it is made."""
    return any(isinstance(node, Standing | Times | Steer | LastRoll) for node in walk(instruction))


def carry_out(game: Game, instruction: Instruction) -> Waiting:
    """When it is done, the game waits on the same card again."""
    waiting, program = game.waiting, game.program
    assert isinstance(waiting, ByHand)
    name = program.layout.name(waiting.card)

    def write(out: Code) -> None:
        write_staged(program, Text(name, instruction, True), instruction, out)
        out.add(Pause(program.constant(waiting)))

    game.position.stack.append(program.routine(name, write).frame(waiting.you, waiting.card))
    return game.run()
