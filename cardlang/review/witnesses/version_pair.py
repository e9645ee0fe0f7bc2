"""Two versions of a game under the same options, ready to be played side by side from any position."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

from cardlang.compile.rulings import Claim, claims_in
from cardlang.diagnostics import InputError, Location
from cardlang.explain.english import English
from cardlang.review.staging import Stage
from cardlang.review.witnesses.duels import Duel, Gauge, Patience
from cardlang.review.witnesses.plans import Plan
from cardlang.review.witnesses.runs import Fortune, Run
from cardlang.sources.blocks import Block, Field
from cardlang.sources.passages import Passage
from cardlang_engine.game import Game
from cardlang_engine.rulebook import TURN

Watcher = Callable[[Game, int, str], None]


class Ring:
    """`way` holds the lines of a ruling that choose its scenario and options."""

    def __init__(
        self,
        stages: tuple[Stage, Stage],
        way: dict[str, str],
        gauges: Sequence[Gauge],
        patience: Patience = Patience.NONE,
    ) -> None:
        self.stages, self.way, self.gauges, self.patience = stages, way, gauges, patience
        fields = tuple(Field(key, Passage.of(value), Location()) for key, value in way.items())
        self.block = Block("Ruling", Passage.of("Witness"), fields)
        self.english = English(stages[0].design.words())
        self._claims, self._arranged = cache(self._compile), lru_cache(8)(self._arrange)

    def _compile(self, sentence: str, side: int) -> tuple[Claim, ...]:
        return claims_in(Passage.of(sentence), self.stages[side].design.words(), True)

    def game(self, side: int, given: Sequence[str] = ()) -> Game:
        return self._arranged(side, tuple(given)).clone()

    def _arrange(self, side: int, given: tuple[str, ...]) -> Game:
        claims = [claim for sentence in given for claim in self._claims(sentence, side)]
        asked = [gauge.amounts[side] for gauge in self.gauges]
        return self.stages[side].set(self.block, claims, asked, logged=True).game

    @cached_property
    def _same_decks(self) -> bool:
        return self.game(0).program.rulebook.stock == self.game(1).program.rulebook.stock

    @cached_property
    def phases(self) -> set[str]:
        """Those that a ruling can start in."""
        steps = {phase.name: phase.steps for phase in self.game(0).program.rulebook.phases}
        found = [TURN]
        for name in found:
            found += steps[name]
        return set(found)

    def duel(
        self,
        fortune: Callable[[], Fortune],
        given: Sequence[str] = (),
        watchers: Sequence[Watcher | None] = (None, None),
    ) -> Duel:
        new, old = (Run(self.game(side, given), fortune(), watchers[side]) for side in (0, 1))
        return Duel((new, old), self.english, self.gauges, self._same_decks, self.patience)

    def replay(self, plan: Plan, watchers: Sequence[Watcher | None] = (None, None)) -> Duel | None:
        """The duel at the point where the versions part, if the plan can be set up and still parts them."""
        try:
            duel = self.duel(plan.fortune, plan.given(), watchers)
        except InputError:
            return None
        return duel if duel.play(plan.chooser(), lambda so_far: so_far.stops < plan.stops + 3) else None
