"""Runs a game's rulings: sets up each position, plays its script, and checks its claims."""

from collections.abc import Iterable
from functools import cache

from attrs import evolve, frozen

from cardlang.compiler.declarations import reporting
from cardlang.compiler.design import Design
from cardlang.compiler.english import English
from cardlang.compiler.rulings import Claim, Ruling, compile_ruling
from cardlang.diagnostics import Diagnostic, InputError, error
from cardlang.playtest.narration import Narrator
from cardlang.review.script import Script
from cardlang.sources.blocks import Block
from cardlang_engine import probes
from cardlang_engine.arranging import Arranger, CannotArrange
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.game import Game
from cardlang_engine.rulebook import SET_UP
from cardlang_engine.runtime.position import Unknown
from cardlang_engine.runtime.program import Program


@frozen
class Verdict:
    block: Block
    failures: tuple[Diagnostic, ...]

    @property
    def passed(self) -> bool:
        return not self.failures


class Referee:
    """Judges rulings against one design. A ruling that does not compile fails like any other."""

    def __init__(self, design: Design, options: Iterable[str] = ()) -> None:
        design.require_sound()
        self.design, self.options = design, design.options(options)
        self._program = cache(lambda on, questions: Program(design.rulebook(on), questions))

    def own_rulings(self) -> list[Block]:
        sources = self.design.sources
        return [block for block in sources.of_kind("Ruling") if sources.owns(block)]

    def judge(self, block: Block) -> Verdict:
        failures: list[Diagnostic] = []
        with reporting(failures):
            self._run(compile_ruling(block, self.design.words()))
        return Verdict(block, tuple(evolve(one, message=f'{one.message} (ruling "{block.name}")') for one in failures))

    def _run(self, ruling: Ruling) -> None:
        block = ruling.block
        own = [*block.items("Option"), *block.items("Scenario")]
        on = self.design.options(own or self.options, block.title.locate())
        tests = tuple(claim.test for scene in ruling.scenes for claim in scene.claims)
        game = Game.boxed(self._program(on, tuple(t for t in tests if find(t, e.Times))), watched=True)
        arranger = Arranger(game)
        for claim in ruling.given:
            try:
                arranger.arrange(claim.test)
            except CannotArrange as reason:
                raise error("cannot-arrange", f"This cannot be set up: {reason}", claim.at) from None
            if not any(isinstance(part, e.During | e.Top) for part in walk(claim.test)) and not self._holds(
                game, claim
            ):
                raise error("cannot-arrange", "This cannot be set up as it stands", claim.at)
        game.run()
        narrator = Narrator(game, self.design.words())
        script = Script(game, narrator, ruling.any_draws, block.title.locate(), arranger.phase or SET_UP)
        for scene in ruling.scenes:
            script.play(scene.cues)
            wrong = [claim for claim in scene.claims if not self._holds(game, claim)]
            if wrong:
                raise InputError(*(self._contradiction(game, claim) for claim in wrong))

    @staticmethod
    def _holds(game: Game, claim: Claim) -> bool:
        try:
            return probes.holds(game, claim.test)
        except Unknown:
            raise error("ruling-failed", "Neither chance nor the table has settled this yet", claim.at) from None

    def _contradiction(self, game: Game, claim: Claim) -> Diagnostic:
        english, test = English(self.design.words()), claim.test
        hint = f"It is not so that {english.test(test)}."
        if isinstance(test, e.Compare):
            hint = f"In fact {english.amount(test.left)} is {probes.amount(game, test.left)}."
        return Diagnostic("error", "ruling-failed", "This is not so", claim.at, hint)


def run_rulings(design: Design, options: Iterable[str] = ()) -> list[Verdict]:
    if design.vocabulary is None:
        return []
    referee = Referee(design, options)
    return [referee.judge(block) for block in referee.own_rulings()]
