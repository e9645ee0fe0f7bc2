"""Sittings for tests: of any bundled game, or of Harbour with the cards that a test needs."""

from functools import cache
from pathlib import Path
from random import Random

from cardlang.compiler.design import compile_design
from cardlang.compiler.loading import Edition
from cardlang.playtest.saves import Setup
from cardlang.playtest.sitting import Sitting
from cardlang.sources.games import load_sources

HARBOUR = Path(__file__).parent / "harbour"


@cache
def harbour(*overlays):
    return compile_design(load_sources(HARBOUR, overlays))


def sit(design, *seats, seed=1, options=(), path=None, save=None, simulated=True):
    """One name fills every seat. The game is played up to a person's first answer."""
    seats = seats * (len(design.words().players) // len(seats))
    sitting = Sitting(design, options, Setup("test", design.title, Edition(), seats, simulated, seed), save)
    sitting.path = path
    sitting.advance()
    return sitting


def dealt(folder, set_up, more="", *seats, **rest):
    """Harbour with another set-up, and any further blocks. Nobody draws in the Morning."""
    file = folder / "test.rules"
    file.write_text(f"Phase: Set-up\n  Does: {set_up}\nPhase: Morning\n{more}")
    return sit(compile_design(load_sources(HARBOUR, [file])), *(seats or ["human"]), **rest)


def giving(**hands):
    """A set-up that gives each player these cards."""
    take = "{} puts 1 {} from the Sea into their hand. Shuffle the Sea."
    return " ".join(take.format(player, card) for player, cards in hands.items() for card in cards)


def choose(sitting, *moves):
    for move in moves:
        sitting.answer(list(sitting.prompt().answers).index(move))
        sitting.advance()


def wander(sitting, seed=0, answers=10_000):
    """Gives answers at random, and pauses before each."""
    random = Random(seed)
    for _ in range(answers):
        if sitting.over:
            return
        yield sitting
        sitting.answer(random.randrange(len(sitting.prompt().answers)))
        sitting.advance()


def whole(sitting):
    """All that the referee sees, and what is asked next."""
    history = sitting.history
    return history.camera.take(history.game), sitting.narrator(0).log(), sitting.prompt()
