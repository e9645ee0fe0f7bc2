"""A position with the moves and the luck that follow it, which can be played again and made smaller."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from attrs import evolve, frozen

from cardlang.review.witnesses.duels import Duel
from cardlang.review.witnesses.runs import Fortune, Move, Run, Topic
from cardlang.review.witnesses.scenes import Scene
from cardlang_engine import probes
from cardlang_engine.rulebook import TURN
from cardlang_engine.views import Happening
from cardlang_engine.waiting import Chance, Question

T = TypeVar("T")
_MOST_STARTS = 5
_WAY_IN = 3  # stops, at the starts of the phases around the one that is given
_MOST_TRIES = 40  # at dropping part of one list


@frozen
class Plan:
    """With no `scene`, play starts from the box. `stops` is about how long the versions take to part."""

    scene: Scene | None
    phase: str
    cards: tuple[int, ...]
    settings: tuple[str, ...]
    moves: tuple[tuple[Topic, Move], ...]
    luck: tuple[tuple[Topic, object], ...]
    stops: int

    def given(self) -> list[str]:
        if self.scene is None:
            return []
        return [self.scene.opening(self.phase), *self.scene.placing(set(self.cards)), *self.settings]

    def chooser(self) -> Callable[[Run], int]:
        """Makes each of its moves when that is on offer, and otherwise does as little as it can."""
        left = list(self.moves)

        def choose(run: Run) -> int:
            stop = run.stop
            for number, (topic, move) in enumerate(left):
                if topic == stop and (found := [m for m in (move, move._replace(nth=0)) if m in run.moves]):
                    del left[number]
                    return run.moves.index(found[0])
            return next((number for number, move in enumerate(run.moves) if move.passes), 0)

        return choose

    def fortune(self) -> Fortune:
        left = list(self.luck)

        def answer(run: Run, topic: Topic, waiting: Chance | Question) -> int:
            for number, (wanted, outcome) in enumerate(left):
                options = range(len(waiting.options)) if wanted == topic else ()
                if (found := next((n for n in options if run.outcome(waiting, n) == outcome), None)) is not None:
                    del left[number]
                    return found
            return probes.simulated(run.game, waiting, lambda count: 0) if isinstance(waiting, Question) else 0

        return answer


def plans_from(duel: Duel, phases: set[str], cast: set[str]) -> Iterator[Plan]:
    """The same play, taken up at each of the last few phases that a ruling can start in, and then from the box."""
    new, old = duel.runs
    if not duel.same_decks and not duel.starts[1:]:  # setting up is a long way round to what a deck holds
        scene = Scene(new.game, duel.english)
        yield Plan(scene, TURN, tuple(scene.moved()), (), (), (), 0)
    starts = [start for start in duel.starts if start.phase in phases]
    for start in starts[: -_MOST_STARTS - 1 : -1]:
        scene = Scene(start.game, duel.english)
        moves, luck = duel.made[start.made :], _merged(new.told[start.told :], old.told[start.told :])
        stops = duel.stops - start.stops + _WAY_IN
        plan = Plan(scene, start.phase, tuple(scene.moved()), tuple(scene.settings()), tuple(moves), luck, stops)
        # The cards that took part are often all that it needs, which saves most of the shrinking.
        deeds: list[Happening | Move] = [*new.viewer.log(start.lines), *duel.only_in(0), *duel.only_in(1)]
        names = {name for deed in deeds for name in (deed.actor, *deed.objects)} | cast
        yield evolve(plan, cards=tuple(card for card in plan.cards if scene.layout.name(card) in names))
        yield plan
    yield Plan(None, "", (), (), tuple(duel.made), _merged(new.told, old.told), duel.stops)


def _merged(one: Sequence[T], other: Sequence[T]) -> tuple[T, ...]:
    """One version may have gone on to draw or roll more."""
    return (*one, *(item for item in other if item not in one))


def shrunk(plan: Plan, parts: Callable[[Plan], Duel | None]) -> Plan:
    """Drops whatever the versions still part without: cards, then counters and facts, then moves."""

    def holds(part: str, kept: tuple[Any, ...]) -> bool:
        nonlocal plan
        smaller = evolve(plan, **{part: kept})  # type: ignore[arg-type]
        if duel := parts(smaller):
            plan = evolve(smaller, stops=duel.stops)
        return duel is not None

    for _ in range(2):
        size = len(plan.moves), len(plan.settings)
        for part in ("cards", "settings", "moves"):
            _drop(getattr(plan, part), partial(holds, part))
        if size == (len(plan.moves), len(plan.settings)):
            break
    return plan


def _drop(items: tuple[T, ...], holds: Callable[[tuple[T, ...]], bool]) -> None:
    """Tries without all of them, then without each half, and so on down to single ones."""
    size, tries = len(items), 0
    while size and tries < _MOST_TRIES:
        at = 0
        while at < len(items) and tries < _MOST_TRIES:
            tries += 1
            if holds(rest := (*items[:at], *items[at + size :])):
                items = rest
            else:
                at += size
        size = 0 if size == 1 else min((size + 1) // 2, len(items))
