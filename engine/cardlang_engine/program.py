"""Links a rulebook into a program: everything about a game that play never changes."""

from collections.abc import Callable
from functools import cached_property, partial
from math import floor
from typing import Any

from cardlang_engine.backends import resumable, running, straight
from cardlang_engine.effects import instructions as i
from cardlang_engine.ir import acts, changes, control, dice, events, listening, phases, routines
from cardlang_engine.ir.code import Code, Routine
from cardlang_engine.ir.constants import deferred
from cardlang_engine.ir.legal_moves import Capabilities
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.queries import Queries
from cardlang_engine.rulebook import Face, Rulebook
from cardlang_engine.rules import batches, continuous, lookups
from cardlang_engine.rules.figures import Comparisons
from cardlang_engine.rules.verbs import Action
from cardlang_engine.state import movement, supply_piles
from cardlang_engine.state.index import reindex
from cardlang_engine.state.position import PhaseEnded, Position
from cardlang_engine.waiting import Chance, Decision

LOWERINGS = (acts, changes, control, dice, phases)  # importing each registers its instructions
_NAMES = {
    one.__name__: one
    for one in (
        *(lookups.union, lookups.observed, lookups.kept, lookups.discounted, continuous.divide, continuous.modified),
        *(movement.top, supply_piles.firsts, running.enter, batches.Planned, floor, Chance, Decision, PhaseEnded),
    )
}


class Program(Linker):
    def __init__(
        self,
        rulebook: Rulebook,
        questions: tuple[object, ...] = (),
        merging: bool = False,
        traced: bool = False,
        figures: bool = False,
    ) -> None:
        """`questions` will be asked from outside, so the events that they look back on are recorded too.

        With `merging`, equal states of play look equal. With `traced`, playouts keep a trace.
        With `figures`, the log tells the numbers that the rules compare.
        """
        super().__init__(rulebook, questions, merging, traced, _NAMES)
        self.as_given = rulebook
        self.comparisons = Comparisons(self.rulebook) if figures else None
        able = Capabilities(self)
        self.can_resolve, self.can_pay, self.reaches, self.faces_of = (
            able.can_resolve,
            able.can_pay,
            able.reaches,
            able.faces,
        )
        self.triggers = self.routine("", partial(routines.write_triggers, self))
        self.check = self.routine("", partial(routines.write_check, self))
        self.carry_out = self.routine("", partial(routines.write_carrying_out, self))
        for action in self.actions.values():
            action.one = self.routine("", partial(events.write_one, self, action))
            action.all = self.routine("", partial(events.write_all, self, action))
        listening.hang_all(self)
        for name, zone in self.layout.zones.items():
            if zone.refill is not None:
                self.piles.supplies[name] = self.query(lambda q, cards=zone.refill: q.many(cards))  # type: ignore[misc]

    def routine(self, name: str, write: Callable[[Code], object]) -> Routine:
        def lowered(hurried: bool) -> Code:
            write(out := Code(hurried, self.traced))
            return out

        routine = Routine(name)
        deferred(routine, "run", lambda: straight.function_for(lowered(True), self))
        deferred(routine, "frame", lambda: resumable.Steps(name, lowered(False), self).frame)
        return routine

    def on_frame(self, source: str) -> Callable[..., Any]:
        return self.function("s, v", resumable.on_frame(source))

    def query(self, write: Callable[[Queries], str], parameters: str = "") -> Callable[..., Any]:
        """A function of the position, "you", "this card" and any further parameters."""
        return self.function(f"s, you, this, {parameters}", write(Queries(self)))

    def texts(self, verb: str | None, by_face: bool = False) -> str:
        def of_face(number: int, face: Face) -> Routine | None:
            if verb not in (None, face.runs_on) or (face.meaning.instructions == i.NOTHING and not face.manual):
                return None
            return self.once(
                ("text", number), lambda: self.routine(face.name, partial(routines.write_text, self, face))
            )

        if by_face:
            return self.once(
                ("faces", verb), lambda: self.constant([of_face(*one) for one in enumerate(self.layout.faces)])
            )
        return self.by_card(("texts", verb), of_face)

    def replacer(self, action: Action) -> Routine:
        return self.once(action, lambda: self.routine("", partial(routines.write_replacing, self, action)))

    @cached_property
    def boxed(self) -> Position:
        """The position that every game is a clone of: its decks are shuffled, and nothing is done yet."""
        s = Position(self.layout, len(self.records))
        for zone in range(1, len(s.zones)):
            if not movement.viewers(s, zone):
                movement.shuffle(s, 0, zone)
            for card in s.zones[zone]:
                s.seen[card] = movement.viewers(s, zone)
        for zone in self.layout.supplies:
            supply_piles.firsts(s, zone)
        reindex(s)
        game = self.constant(self.routine("", partial(phases.write_game, self)))
        s.stack.append(self.routine("", lambda out: out.call(game)).frame())
        return s
