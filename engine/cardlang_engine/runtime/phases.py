"""Steps for the sequence of play: phases within phases, and what starts, ends and expires with each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardlang_engine.rulebook import TURN, TURN_NUMBER, Phase
from cardlang_engine.runtime.events import run_each
from cardlang_engine.runtime.position import CAUSE, FIXED, NEXT, YOU, Cause, Frame, PhaseEnded, Position, Stall, Step
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import Milestone, Over

if TYPE_CHECKING:
    from cardlang_engine.runtime.program import Program

MOST_TURNS = 2_000


class PhaseSteps:
    first: Step
    ending: Step

    def __init__(self, program: Program, phase: Phase) -> None:
        self.program, self.phase, self.name = program, phase, phase.name
        self.cause = Cause(phase.name)
        self.bit = program.layout.phase_bit[phase.name]
        self.queries = Queries(program)
        self.heard_at = self.queries.entry()
        layout = program.layout
        self.records = [index for (_, name), index in program.records.items() if name == phase.name]
        self.facts = {name for name, fact in program.facts.items() if phase.name in fact.resets}
        self.counters = [
            slice(layout.span(name).start, layout.span(name).stop)
            for name, counter in layout.counters.items()
            if counter.resets == phase.name
        ]
        self.steered = program.steered.get(phase.name, set())

    def compile(self) -> None:
        self.ending = self._moment(True, self._close)
        steps = self.ending
        for name in reversed(self.phase.steps):
            steps = self.program.phases[name].scheduled(steps)
        opening = self._moment(False, self.program.routine(self.phase.body, self.queries, steps, self.name))

        def first(s: Position, v: Frame) -> Step | None:
            s.phases += (self.name,)
            if s.jump:
                s.jump = s.jump[1:]
                if s.jump:
                    return steps
            else:
                self._reset(s)
            v[YOU] = s.active
            return self._milestone(s, v, False, opening)

        self.first = first

    def _reset(self, s: Position) -> None:
        if self.phase.rotates:
            s.active = s.next or s.active % len(s.layout.players) + 1
            s.next = 0
        for index in self.records:
            s.records[index] = ()
        for span in self.counters:
            s.counts[span] = s.layout.counts[span]
        if self.facts:
            s.asked = {key: answer for key, answer in s.asked.items() if key[0] not in self.facts}
        if self.name == TURN:
            turn = s.layout.offset[TURN_NUMBER]
            if s.counts[turn] >= MOST_TURNS:
                raise Stall(f"the game has not ended after {MOST_TURNS:,} turns")
            s.counts[turn] += 1
        self.expire(s, False)

    def expire(self, s: Position, end: bool) -> None:
        if s.lasting:
            now = ((self.name, end, 0), (self.name, end, s.active))
            s.lasting = tuple(effect for effect in s.lasting if effect.until not in now)

    def _milestone(self, s: Position, v: Frame, end: bool, then: Step) -> Step | None:
        if not end:
            s.record("begin", (s.active, 0), (), self.name)
        if not s.watched:
            return then
        s.waiting, v[NEXT] = Milestone(self.name, end), then
        return None

    def _moment(self, end: bool, then: Step) -> Step:
        hook = self.program.hooks.get(("end" if end else "start", self.name))
        if hook is None:
            return then
        run = run_each(self.heard_at, lambda s, v: (s.active, 0), then)

        def step(s: Position, v: Frame) -> Step:
            v[self.heard_at] = hook.hearing(s, (s.active, 0))
            return run

        return step

    def _close(self, s: Position, v: Frame) -> Step | None:
        self.expire(s, True)
        return self._milestone(s, v, True, self._leave)

    @staticmethod
    def _leave(s: Position, v: Frame) -> None:
        s.phases = s.phases[:-1]
        s.stack.pop()

    def enter(self, s: Position, v: Frame, then: Step) -> Step | None:
        v[NEXT] = then
        s.stack.append(self.frame(s))
        return None

    def frame(self, s: Position) -> Frame:
        return [self.first, s.active, 0, 0, self.cause, None, *[()] * (self.queries.size - FIXED)]

    def scheduled(self, then: Step) -> Step:
        """Plays the phase in its place in the sequence, unless it is skipped or jumped over."""

        def step(s: Position, v: Frame) -> Step | None:
            if s.jump and s.jump[0] != self.name:
                return then
            if s.skipped & self.bit:
                s.skipped &= ~self.bit
                return then
            return self.enter(s, v, then)

        return step

    def steer(self, how: str, then: Step) -> Step:
        def skip(s: Position, v: Frame) -> Step:
            s.skipped |= self.bit
            return then

        def end(s: Position, v: Frame) -> Step | None:
            if self.name not in s.phases:
                return then
            depth = next((depth for depth, frame in enumerate(s.stack) if frame[CAUSE] is self.cause), None)
            if depth is None:  # play was staged inside this phase, and goes no further than it
                s.waiting = Over()
                return None
            kept = s.phases.index(self.name) + 1
            for inner in s.phases[kept:]:
                self.program.phases[inner].expire(s, True)
            del s.stack[depth + 1 :]
            s.phases, s.stack[depth][NEXT] = s.phases[:kept], self.ending
            if s.playout:
                raise PhaseEnded
            return None

        def begin(s: Position, v: Frame) -> Step | None:
            return then if self.name in s.phases else self.enter(s, v, then)

        return {"skip": skip, "end": end, "begin": begin}[how]
