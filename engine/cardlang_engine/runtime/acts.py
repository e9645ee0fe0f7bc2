"""Steps for an act: find its objects, have any chosen, and propose the verb for each in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act
from cardlang_engine.rulebook import Verb
from cardlang_engine.runtime.heaps import without_twins
from cardlang_engine.runtime.openings import is_choice, ways
from cardlang_engine.runtime.position import AIM, PRESET, THIS, Event, Frame, Position, Step
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import PASS, Chance, Choice, Option, Origin

if TYPE_CHECKING:
    from cardlang_engine.runtime.control import Setting
    from cardlang_engine.runtime.program import Program

AFFECT = "affect"


def is_watched_for_effects(program: Program, card_text: bool) -> bool:
    return card_text and any((stage, AFFECT) in program.hooks for stage in ("cannot", "instead", "before", "after"))


def victim_of(s: Position, verb: Verb, event: Event, actor_was_asked: bool) -> int:
    """The player on whom an event falls, or 0."""
    asked = s.player(event[0]) if actor_was_asked else 0
    parts = zip(event[2:], verb.parameters, strict=True)
    players = [s.player(x) for x, parameter in parts if parameter.kind in ("card", "player")]
    return next((player for player in players if player and player != asked), 0)


def thins(act: Act, program: Program) -> bool:
    """Whether one copy of a card can stand for the rest, since the actor picks only one card."""
    first = act.objects[0] if act.objects else None
    picks_one = isinstance(first, e.Pick) and first.most == 1 and not first.random
    return picks_one and program.verbs[act.verb].parameters[0].kind == "card"


def counts_off(act: Act) -> bool:
    """Whether it takes several cards from the top of a pile."""
    first = act.objects[0] if act.objects else None
    return isinstance(first, e.Top) and first.count != 1 and first.until is None and not first.place.bottom


def pool_source(act: Act, q: Queries, actor: str) -> str:
    """An expression for all that the act's first object could be."""
    first = act.objects[0] if act.objects else None
    if isinstance(first, e.Top):
        take, verb = q.program.constant(q.program.piles.take), q.program.constant(act.verb)
        wanted = "None" if first.until is None else f"lambda c: {q.test(first.until, 'c')}"
        return f"{take}(s, {q.place(first.place)}, {q.amount(first.count)}, {actor}, {verb}, {wanted})"
    return "(0,)" if first is None else q.candidates(first, q.program.verbs[act.verb].parameters[0].kind)


class ActSteps:
    """While it runs, the frame holds the actor, the objects still to take, and how many are wanted."""

    def __init__(self, act: Act, setting: Setting, then: Step) -> None:
        q, program = setting.queries, setting.queries.program
        self.act, self.setting, self.then = act, setting, then
        self.program = program
        self.procedure = program.procedures[act.verb]
        self.choice, self.origin = Choice(act.verb, act), Origin(act, q)
        self.actor_at, self.pool_at, self.wanted_at, self.event_at = (q.entry() for _ in range(4))
        self.done_at = q.entry(act.result)

        self.first = first = act.objects[0] if act.objects else None
        self.kinds = [parameter.kind for parameter in self.procedure.verb.parameters]
        self.main = self.procedure.main
        self.on_cards = self.kinds[:1] == ["card"]
        self.picks = isinstance(first, e.Pick)
        self.random = self.picks and not is_choice(act.objects[0])
        self.asks = any(map(is_choice, act.objects))
        self.actor = program.function("s, v", q.one(act.actor))
        self.source = program.function("s, v", q.one(act.source or e.THIS))
        self.aim = program.function("s, v", f"v[{AIM}]" if act.aim is None else q.one(act.aim))
        self.pool = program.function("s, v, actor", pool_source(act, q, "actor"))
        self.limits = program.function("s, v, pool", self._limits_source())
        # A choice is made among what still qualifies, since each object taken can change that.
        pool = "pool"
        if isinstance(first, e.Pick) and first.most != 1:
            pool = f"[c for c in {q.many(first)} if c in pool]"
        item, loops = ways(q, act, "actor", pool)
        self.ways = program.function("s, v, actor, pool", f"[{item}{loops}]")
        self.affects = program.procedures[AFFECT] if is_watched_for_effects(program, setting.card_text) else None
        self.picks_one = isinstance(first, e.Pick) and first.most == 1
        self.thins, self.counts_off = thins(act, program), counts_off(act)

    def _limits_source(self) -> str:
        amount = self.setting.queries.amount
        if isinstance(self.first, e.Pick):
            most = self.first.most
            return f"({amount(self.first.least)}, {'len(pool)' if most is None else amount(most)})"
        if isinstance(self.first, e.Top):
            return f"({amount(self.first.count)}, len(pool))"
        return "(len(pool) or 1, len(pool))"

    def opening(self, choice: Choice) -> Callable[[Position, Frame], list[Option]]:
        """The options for this act's first object, for an offer that puts them beside others."""

        def options(s: Position, v: Frame) -> list[Option]:
            actor = self.actor(s, v)
            pool = self.pool(s, v, actor)
            if self._absent(actor) or self.limits(s, v, pool)[1] <= 0:
                return []
            pool = without_twins(s, pool) if self.thins else pool
            found = self.ways(s, v, actor, pool if self.picks else pool[:1])
            return self.program.decisions.options(s, choice, actor, found)

        return options

    def _absent(self, actor: int) -> bool:
        return not actor and self.act.actor != e.YOU

    def start(self, s: Position, v: Frame) -> Step | None:
        actor = v[self.actor_at] = self.actor(s, v)
        v[self.done_at], v[self.wanted_at] = (), (1, 0)
        if self._absent(actor):
            return self._finish
        if self.affects and self.act.actor != e.YOU:
            return self.affects.call(s, v, (0, v[THIS], s.player(actor)), 0, self._gather_if_affected)
        return self._gather

    def _gather_if_affected(self, s: Position, v: Frame) -> Step:
        return self._gather if s.done else self._finish

    def _gather(self, s: Position, v: Frame) -> Step:
        chosen = self.picks_one and self.asks and v[PRESET] is not None
        pool = () if chosen else self.pool(s, v, v[self.actor_at])
        v[self.wanted_at] = self.limits(s, v, pool)
        pool = without_twins(s, pool) if self.thins else pool
        # Remembering where each card is lets the act pass over one that has left by the time it is due.
        v[self.pool_at] = [(x, s.where[x] if self.on_cards else 0) for x in pool]
        return self._next

    def _next(self, s: Position, v: Frame) -> Step | None:
        least, most = v[self.wanted_at]
        if most <= 0:
            return self._finish
        if self.asks and v[PRESET] is not None:
            s.chosen, v[PRESET] = v[PRESET], None
            return self._chosen
        actor = v[self.actor_at]
        if self.counts_off:
            v[self.pool_at] = self.program.piles.still_on_top(s, v[self.pool_at], actor, self.act.verb)
        pool = [x for x, zone in v[self.pool_at] if not self.on_cards or s.where[x] == zone]
        if not pool:
            return self._finish
        found = self.ways(s, v, actor, pool if self.picks else pool[:1])
        if not found:
            if self.picks:
                return self._finish
            v[self.pool_at] = [held for held in v[self.pool_at] if held[0] != pool[0]]
            return self._next
        if self.random:
            firsts = list(dict.fromkeys(way[0] for way in found))
            drawn = firsts[s.chance(len(firsts), lambda: Chance("pick", firsts, actor, self.act.verb))]
            found = [way for way in found if way[0] == drawn]
        if not self.asks:
            s.chosen = (self.choice, actor, found[0])
            return self._chosen
        options = self.program.decisions.options(s, self.choice, actor, found)
        if least <= 0 and self.picks:
            options.append((PASS, actor, ()))
        return self.program.decisions.ask(s, v, actor, options, self._chosen, False, self.origin)

    def _chosen(self, s: Position, v: Frame) -> Step | None:
        assert s.chosen is not None
        choice, actor, objects = s.chosen
        if choice is PASS:
            return self._finish
        v[self.event_at] = (actor, self.source(s, v), *objects)
        v[self.pool_at] = [held for held in v[self.pool_at] if objects and held[0] != objects[0]]
        return self._affect if self.affects else self._propose

    def _affect(self, s: Position, v: Frame) -> Step | None:
        victim = victim_of(s, self.procedure.verb, v[self.event_at], self.act.actor != e.YOU)
        if victim and self.affects:
            return self.affects.call(s, v, (0, v[THIS], victim), 0, self._propose_if_affected)
        return self._propose

    def _propose_if_affected(self, s: Position, v: Frame) -> Step:
        return self._propose if s.done else self._tally

    def _propose(self, s: Position, v: Frame) -> Step | None:
        if self.setting.secrets_at is not None:
            v[self.setting.secrets_at] += ((self.procedure, v[self.event_at], self.aim(s, v)),)
            s.done = True
            return self._tally
        return self.procedure.call(s, v, v[self.event_at], self.aim(s, v), self._tally)

    def _tally(self, s: Position, v: Frame) -> Step:
        least, most = v[self.wanted_at]
        v[self.wanted_at] = (least - 1, most - 1)
        if s.done:
            v[self.done_at] += v[self.event_at][2 + self.main : 3 + self.main]
        else:
            self.setting.fall_short(v)
        return self._next

    def _finish(self, s: Position, v: Frame) -> Step:
        if v[self.wanted_at][0] > 0:
            self.setting.fall_short(v)
        v[PRESET] = None
        v[self.pool_at] = v[self.event_at] = v[self.wanted_at] = ()
        if self.act.result is None:
            v[self.done_at] = ()
        return self.then
