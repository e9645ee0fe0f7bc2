"""Sets up the position that a ruling or a question gives, in the version of the game that it names."""

from collections.abc import Iterable, Sequence
from functools import cache

from attrs import evolve

from cardlang.compile.design import Design, compile_design
from cardlang.compile.rulings import Claim
from cardlang.diagnostics import error
from cardlang.sources.blocks import Block
from cardlang.sources.games import without_errata
from cardlang_engine import probes
from cardlang_engine.arranging import Arranger, CannotArrange
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import walk
from cardlang_engine.game import Game
from cardlang_engine.manual import needs_notice
from cardlang_engine.program import Program
from cardlang_engine.state.position import Unknown

Reprint = tuple[str, str, int]  # a card's name, a stat, and the value to print in its place


def holds(game: Game, claim: Claim) -> bool:
    try:
        return probes.holds(game, claim.test)
    except Unknown:
        raise error("ruling-failed", "Neither chance nor the table has settled this yet", claim.at) from None


def _reprint(claim: Claim, design: Design) -> Reprint | None:
    """A position may give a named card another value for a printed stat."""
    match claim.test:
        case e.Compare(e.Measure(stat, e.Select(test)), "==", int(value) | e.Level(rank=value)):
            names = [part.name for part in e.conjuncts(test) if isinstance(part, e.Named)]
            if names and stat in design.words().stats:
                return names[0], stat, value
    return None


class Stage:
    """With `merging`, its games are for working out odds."""

    def __init__(self, design: Design, options: Iterable[str] = (), merging: bool = False) -> None:
        design.require_sound()
        self.design, self.options, self.merging = design, design.options(options), merging
        self._version, self._program = cache(self._compile), cache(self._link)

    def _compile(self, players: int | None, as_printed: bool) -> Design:
        sources, seats = self.design.sources, len(self.design.words().players)
        if players in (None, seats) and not as_printed:
            return self.design
        sources = without_errata(sources) if as_printed else evolve(sources, problems=[])
        return compile_design(sources, players or seats)

    def design_for(self, block: Block) -> Design:
        return self._version(block.number("Players"), block.flag("As printed"))

    def _link(
        self, version: tuple[int | None, bool], on: frozenset[str], reprints: tuple[Reprint, ...], *asked: object
    ) -> Program:
        book = self._version(*version).rulebook(on)
        for name, stat, value in reprints:
            faces = (evolve(f, stats={**f.stats, stat: value}) if f.name == name else f for f in book.faces)
            book = evolve(book, faces=tuple(faces))
        return Program(book, asked, self.merging)

    def set(self, block: Block, given: Sequence[Claim], asked: Iterable[object], logged: bool = False) -> Arranger:
        """The game, arranged and yet to be started. `asked` is all that will be asked of it or done in it."""
        design, own = self.design_for(block), [*block.items("Option"), *block.items("Scenario")]
        on = design.options(own or self.options, block.title.locate())
        reprints = {claim: found for claim in given if (found := _reprint(claim, design))}
        version = block.number("Players"), block.flag("As printed")
        program = self._program(version, on, tuple(reprints.values()), *filter(needs_notice, asked))
        game = Game.boxed(program, logged=logged, watched=not self.merging)
        arranger = Arranger(game)
        for claim in (one for one in given if one not in reprints):
            try:
                arranger.arrange(claim.test)
            except CannotArrange as reason:
                raise error("cannot-arrange", f"This cannot be set up: {reason}", claim.at) from None
            if not any(isinstance(part, e.During | e.Top) for part in walk(claim.test)) and not holds(game, claim):
                raise error("cannot-arrange", "This cannot be set up as it stands", claim.at)
        return arranger
