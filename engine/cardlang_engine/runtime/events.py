"""The one pipeline for every verb: propose, forbid or replace, respond, apply, trigger."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cardlang_engine.effects.values import ALWAYS
from cardlang_engine.rulebook import RESOLVE, Verb
from cardlang_engine.runtime.hooks import Hook, bearer
from cardlang_engine.runtime.movement import PRIMITIVES
from cardlang_engine.runtime.position import AIM, CAUSE, NEXT, THIS, Cause, Event, Frame, Position, Step
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import ByHand

if TYPE_CHECKING:
    from cardlang_engine.runtime.program import Program


def leave(s: Position, v: Frame) -> None:
    s.stack.pop()


def run_each(heard_at: int, event: Callable[[Position, Frame], Event], then: Step) -> Step:
    """Runs, one after another, the listeners that wait in a frame entry."""

    def step(s: Position, v: Frame) -> Step | None:
        if not v[heard_at]:
            return then
        listener, context = v[heard_at][0]
        v[heard_at], v[NEXT] = v[heard_at][1:], step
        listener.launch(s, context, event(s, v))
        return None

    return step


class Gate:
    """Decides whether the rules allow an event."""

    def __init__(self, program: Program, verb: Verb) -> None:
        self.program = program
        self.verb = verb
        self.cannot = program.hooks.get(("cannot", verb.name))
        self.can = program.hooks.get(("can", verb.name), Hook(verb.name)) if verb.needs_permission else None
        self.only_if: Callable[[Position, Event], bool] | None = None
        self.open = not (self.cannot or self.can or verb.only_if != ALWAYS or verb.name == RESOLVE)

    def compile(self) -> None:
        program = self.program
        if self.verb.name == RESOLVE:
            self.only_if = lambda s, event: program.capabilities.can_resolve(s, event[2], event[0])
        elif self.verb.only_if != ALWAYS:
            queries = Queries(program)
            names = [(p.name, f"event[{index}]") for index, p in enumerate(self.verb.parameters, 2)]
            with queries.binding([*names, *zip(queries.entries, ("event[0]", "event[1]"), strict=True)]):
                self.only_if = program.function("s, event", queries.test(self.verb.only_if))

    def allows(self, s: Position, event: Event, chosen: bool) -> bool:
        return self.objection(s, event, chosen) is None

    def permits(self, s: Position, event: Event) -> bool:
        return not self.can or sum(one.amount(s, v, event) for one, v in self.can.hearing(s, event)) > 0

    def objection(self, s: Position, event: Event, chosen: bool) -> str | None:
        """The name of the verb, rule or card that forbids the event, if any does."""
        if not self.permits(s, event):
            return self.verb.name
        if self.only_if and not self.only_if(s, event):
            return self.verb.name
        if self.cannot:
            for listener, _ in self.cannot.hearing(s, event):
                if chosen or not listener.by_choice:
                    return listener.cause.name
        return None


class Procedure:
    """Carries out one verb. Each stage exists only if something in the game listens at it."""

    first: Step

    def __init__(self, program: Program, verb: Verb) -> None:
        self.program = program
        self.verb = verb
        self.gate = program.gates[verb.name]
        self.queries = Queries(program)
        self.event_at = self.queries.entry()
        self.queries.entry()  # for the procedure itself, by which its roles are found
        self.heard_at = self.queries.entry()
        self.line_at = self.queries.entry()
        for parameter in verb.parameters:
            self.queries.entry(parameter.name)
            self.queries.singles.add(parameter.name)
        self.hooks = {stage: program.hooks.get((stage, verb.name)) for stage in ("instead", "before", "after", "late")}
        self.late_at = self.queries.entry() if self.hooks["late"] else 0
        self.records = [index for (name, _), index in program.records.items() if name == verb.name]
        self.facts = {name for name, fact in program.facts.items() if verb.name in fact.resets}
        plain = not (self.records or self.facts or any(self.hooks.values()) or verb.name in program.running_verbs)
        self.direct = PRIMITIVES.get(verb.name) if verb.body is None and plain else None
        self.padding: Frame = []
        self.main = next((n for n, p in enumerate(verb.parameters) if p.kind in ("card", "player")), 0)
        self._heard = [hook for hook in self.hooks.values() if hook]

    def is_heard(self, s: Position, event: Event) -> bool:
        return any(hook.hearing(s, event) for hook in self._heard)

    def frame(self, event: Event, aim: int, cause: Cause) -> Frame:
        return [self.first, event[0], event[1], aim, cause, None, event, self, (), 0, *event[2:], *self.padding]

    def call(self, s: Position, v: Frame, event: Event, aim: int, then: Step) -> Step | None:
        """Proposes the event. When `then` runs, `s.done` says whether it happened."""
        if not (self.gate.open or self.gate.allows(s, event, False)):
            s.done = False
            return then
        if self.direct and s.log is None:
            s.done = self.direct(s, event[0], *event[2:])
            return then
        v[NEXT] = then
        s.stack.append(self.frame(event, aim, v[CAUSE]))
        return None

    def compile(self) -> None:
        step: Step = self._finish
        if self.hooks["late"]:
            step = run_each(self.late_at, self._event, step)
        if self.verb.name in self.program.running_verbs and self.verb.name != RESOLVE:  # its body runs the text
            step = self._run_text(step)
        if self.hooks["after"]:
            step = run_each(self.heard_at, self._event, step)
        if self.facts:
            step = self._forget(step)
        step = self._apply(self._body(self._note_seen(step)))
        if window := self.hooks["before"]:
            step = self._respond(window, step)
        if replacements := self.hooks["instead"]:
            step = self._replace(replacements, step)
        self.first = step
        self.padding = [()] * (self.queries.size - self.line_at - 1 - len(self.verb.parameters))

    def _event(self, s: Position, v: Frame) -> Event:
        return v[self.event_at]  # type: ignore[no-any-return]

    @staticmethod
    def _finish(s: Position, v: Frame) -> None:
        s.done = True
        s.stack.pop()

    @staticmethod
    def _abandon(s: Position, v: Frame) -> None:
        s.done = False
        s.stack.pop()

    def _replace(self, hook: Hook, then: Step) -> Step:
        def gather(s: Position, v: Frame) -> Step:
            # A replacement never applies to what its own text does.
            v[self.heard_at] = [
                (listener, context)
                for listener, context in hook.hearing(s, v[self.event_at])
                if listener.once or not any(f[CAUSE] is listener.cause and f[THIS] == context[THIS] for f in s.stack)
            ]
            s.done = False
            return offer

        def offer(s: Position, v: Frame) -> Step | None:
            if s.done:
                return self._abandon
            if not v[self.heard_at]:
                return then
            listener, context = v[self.heard_at][0]
            v[self.heard_at], v[NEXT] = v[self.heard_at][1:], offer
            listener.launch(s, context, v[self.event_at])
            return None

        return gather

    def _respond(self, hook: Hook, then: Step) -> Step:
        def check_again(s: Position, v: Frame) -> Step:
            return then if self.gate.allows(s, v[self.event_at], False) else self._abandon

        respond = run_each(self.heard_at, self._event, check_again)

        def gather(s: Position, v: Frame) -> Step:
            v[self.heard_at] = hook.hearing(s, v[self.event_at])
            return respond if v[self.heard_at] else then

        return gather

    def _apply(self, body: Step) -> Step:
        after, late, records = self.hooks["after"], self.hooks["late"], self.records

        def step(s: Position, v: Frame) -> Step:
            event = v[self.event_at]
            if after:  # triggers see the table as it is before the event, so a card hears of its own exit
                v[self.heard_at] = after.hearing(s, event)
            if late:
                v[self.late_at] = late.hearing(s, event)
            for index in records:
                s.records[index] += (event,)
            if s.log is not None:
                v[self.line_at] = len(s.log)
                s.record(self.verb.name, event, self._seen(s, event), v[CAUSE].name)
            return body

        return step

    def _forget(self, then: Step) -> Step:
        """What the table has said of the cards in this event may no longer be so."""
        parts = [0, *(n for n, parameter in enumerate(self.verb.parameters, 2) if parameter.kind == "card")]

        def step(s: Position, v: Frame) -> Step:
            cards = {v[self.event_at][part] for part in parts}
            s.asked = {k: a for k, a in s.asked.items() if k[0] not in self.facts or cards.isdisjoint(k[1:])}
            return then

        return step

    def _seen(self, s: Position, event: Event) -> tuple[int, ...]:
        kinds = ("card", "card", *(parameter.kind for parameter in self.verb.parameters))
        return tuple(s.seen[x] if kind == "card" else -1 for x, kind in zip(event, kinds, strict=True))

    def _note_seen(self, then: Step) -> Step:
        """Whoever sees a card before or after the event knows which card it was."""

        def step(s: Position, v: Frame) -> Step:
            if s.log is not None:
                entry = s.log[v[self.line_at]]
                seen = tuple(a | b for a, b in zip(entry.seen, self._seen(s, entry.event), strict=True))
                s.log[v[self.line_at]] = entry._replace(seen=seen)
            return then

        return step

    def _body(self, then: Step) -> Step:
        if self.verb.body is not None:
            return self.program.routine(self.verb.body, self.queries, then, self.verb.name)
        if self.verb.name == RESOLVE:
            return self._resolve(then)
        primitive = PRIMITIVES[self.verb.name]

        def step(s: Position, v: Frame) -> Step:
            event = v[self.event_at]
            return then if primitive(s, event[0], *event[2:]) else self._abandon

        return step

    def _resolve(self, then: Step) -> Step:
        def step(s: Position, v: Frame) -> Step | None:
            actor, _, card = v[self.event_at][:3]
            if s.layout.face(card).manual:
                you = bearer(s, card, actor)
                s.waiting, v[NEXT] = ByHand(s.player(you) or s.active, card, you), then
                return None
            listener = self.program.instructions(s.layout.face_of[card])
            if listener is None:
                return then
            v[NEXT] = then
            listener.launch(s, (None, bearer(s, card, actor), card, v[AIM], None, None), ())
            return None

        return step

    def _run_text(self, then: Step) -> Step:
        resolve = self._resolve(then)

        def step(s: Position, v: Frame) -> Step:
            return resolve if s.layout.face(v[self.event_at][2]).runs_on == self.verb.name else then

        return step
