"""Lowers standing text to listeners. Each of a listener's functions is written when it is first called."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import (
    Ability,
    Copy,
    Grant,
    Modifier,
    Replacement,
    Restriction,
    StateRule,
    Trigger,
)
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.ir import shields
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.code import Code
from cardlang_engine.ir.constants import deferred
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.lockstep import write_rows
from cardlang_engine.ir.offers import write_offer
from cardlang_engine.ir.queries import Queries
from cardlang_engine.ir.scope import Scope, Text, lower
from cardlang_engine.rulebook import AFFECT
from cardlang_engine.rules import continuous, lasting
from cardlang_engine.rules.hooks import STATE, Hook, hook_keys, own_part, pattern_of
from cardlang_engine.rules.references import main_object, remembered_by
from cardlang_engine.rules.replacements import amendment
from cardlang_engine.state import shapes
from cardlang_engine.state.listeners import GONE, REMEMBERED, Listener

_UNLIMITED = 1 << 40
_PARAMETERS = "s, context, event"


class Lowered:
    """One ability of a text. It applies while its card passes `awake`, and while `grant` gives it, if it is granted."""

    def __init__(
        self,
        program: Linker,
        ability: Ability,
        text: Text,
        awake: e.Test = e.ALWAYS,
        grant: Hook | None = None,
        source: i.Lasting | None = None,
    ) -> None:
        self.program, self.ability, self.text, self.awake, self.grant = program, ability, text, awake, grant
        self.pattern = pattern_of(ability)
        self.listener = listener = Listener(ability, text.name, source)
        for key in (*hook_keys(ability), *[STATE] * listener.conditional):
            listener.bits |= program.hooks[key].bit
        if self.pattern.verbs:
            listener.cards_at = program.actions[self.pattern.verbs[0]].cards_at
        if source:
            kinds = program.kinds_of(text.whole, text.parameters)
            listener.remembers = {name: kinds.get(name, "card") in ("card", "player") for name in remembered_by(source)}
            listener.follows_this = e.THIS in find(ability, e.Ref)
            deferred(listener, "during", lambda: self._function(lambda q: q.test(source.during or e.ALWAYS)))
        deferred(listener, "test", lambda: self._guarded(self._function(self.test)))
        deferred(listener, "amount", lambda: self._guarded(self._function(self._amount)))
        if isinstance(ability, Trigger | Replacement | StateRule):
            as_a_batch = isinstance(ability, StateRule) or listener.together
            listener.body = program.routine(text.name, self._write_batch if as_a_batch else self._write_body)
        if isinstance(ability, Replacement) and (found := amendment(ability)):
            deferred(listener, "amended", lambda: self._function(lambda q: self._amended(q, *found)))

    def as_a_rule(self, rank: int) -> None:
        """A rule that hears several events of one batch deals with them all at once, where it asks nothing."""
        listener, ability, batching = self.listener, self.ability, self.program.batching
        listener.rank = rank
        if isinstance(ability, Trigger) and self.pattern.verbs and not (ability.before or ability.together):
            names = [role.name for role in (self.pattern.actor, *self.pattern.objects) if role.name]
            apart = batching.reach(ability.body).asks or batching.has_a_sequence(ability.body)
            if not apart and not batching.members_compete(ability.body, [e.YOU, *names]):
                listener.group = group = copy(listener)
                group.body = self.program.routine(self.text.name, self._write_batch)

    # Tests and amounts

    def _bind(self, q: Queries, context: str) -> None:
        q.names |= {e.YOU: f"{context}[0]", e.THIS: f"{context}[1]"}
        if self.listener.lasting:
            q.names |= {name: f"{context}[{at}]" for at, name in enumerate(self.listener.remembers, REMEMBERED)}
            followed = [name for name, are_cards in self.listener.remembers.items() if are_cards]
            q.gone, q.followed = f"{context}[{GONE}]", frozenset([e.THIS, *followed])

    def queries(self) -> Queries:
        q = Queries(self.program, self.text.on_a_card, self.program.kinds_of(self.text.whole, self.text.parameters))
        q.inlines, q.looks_back = True, q.looks_back or self.text.name in self.program.farewells
        return q

    def _function(self, write: Callable[[Queries], str]) -> Callable[..., Any]:
        self._bind(q := self.queries(), "context")
        with q.binding(q.roles(self.pattern, "event")):
            return self.program.function(_PARAMETERS, write(q))

    @property
    def is_dependent(self) -> bool:
        """Whether it is a continuous effect that asks about what others can change."""
        program, ability = self.program, self.ability
        if not hasattr(ability, "subject"):
            return False
        asked = walk((ability.subject, ability.condition, getattr(ability, "amount", 0), self.awake))
        self.listener.looks_around = any(isinstance(node, e.Select) for node in asked)
        return bool(program.losses or self.grant or self._reached) or any(
            (isinstance(node, e.Measure) and ("modify", node.name) in program.hooks)
            or (isinstance(node, e.OfType) and not program.is_static(node, ()))
            or isinstance(node, e.Able | e.Reaches)
            for node in asked
        )

    @property
    def _reached(self) -> int | None:
        """The part of its event that a player could be shielded from it by. A trigger is stopped as it acts."""
        ability = self.ability
        if not (self.text.on_a_card and self.program.actions[AFFECT].cannot) or _is_a_shield(ability):
            return None
        if (
            isinstance(ability, Trigger | StateRule)
            or own_part(ability) is not None
            or getattr(ability, "force", "") == "can"
        ):
            return None
        if not self.pattern.verbs:
            return 2
        objects = [n for n, role in enumerate(self.pattern.objects, 2) if role.test and n in self.listener.cards_at]
        by_the_actor = self.pattern.actor != e.Role() or not objects or isinstance(ability, Restriction)
        return 0 if by_the_actor else objects[0]

    def _guarded(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return continuous.unless_busy(self.listener, function) if self.is_dependent else function

    def test(self, q: Queries) -> str:
        program, this, source = self.program, q.read(e.THIS), self.listener.lasting
        tests = [q.test(self.awake, this), q.pattern(self.pattern, "event")]
        if self.grant and program.losses:
            tests.append(
                f"{q.constant(continuous.is_given)}(s, {q.constant(self.grant)}, {q.constant(program.losses)}, {this})"
            )
        elif self.grant:
            tests.append(f"{q.constant(self.grant)}.hearing(s, (0, 0, {this}))")
        elif program.losses and self.text.on_a_card and not source:
            asked = f"{q.constant(program.losses)}, {this}, {q.constant(self.ability)}"
            lost = f"{q.constant(continuous.has_lost)}(s, {asked})"
            tests.append(f"not {lost}")
        if (part := self._reached) is not None:
            player, shield = f"s.player(event[{part}])", q.constant(program.actions[AFFECT])
            through = f"(not {player} or {shield}.allows(s, (0, {this}, {player}), False))"
            tests.append(f"{player} not in {q.gone}" if source else through)
        if source and source.during is not None and hasattr(self.ability, "subject"):
            tests.append(q.test(source.during))
        return " and ".join([*(test for test in tests if test != "(True)"), q.test(self.ability.condition)])

    def _amount(self, q: Queries) -> str:
        match self.ability:
            case Modifier(amount=amount):
                return q.amount(amount)
            case Restriction(quota=quota):
                return q.amount(_UNLIMITED if quota is None else quota)
            case Copy(original=things) | StateRule(things=things) if things is not None:
                return q.many(things)
        return "(0,)"

    def _amended(self, q: Queries, left: e.Test, act: i.Act) -> str:
        """It is still the same event, so whoever and whatever did it stay as they were, unless the text says."""
        action = self.program.actions[act.verb]
        actor = "event[0]" if act.actor == e.YOU and action.main else q.one(act.actor)
        source = q.one(act.source) if act.source else "event[1]"
        event = q.event(action, actor, list(map(q.value, act.objects, action.kinds)), source)
        return f"{tupled(event)} if {q.test(left)} else None"

    # Bodies

    def _scope(self, out: Code) -> tuple[Scope, str]:
        listener = self.listener
        context = out.parameter(lambda value, swap: shapes.context(listener, value, swap))
        event = out.parameter()
        w = Scope(self.program, out, self.text, "", "")
        self._bind(w, context)
        for name in (e.YOU, e.THIS):
            w.names[name] = out.new(w.names[name], shapes.cards)
        w.response = True
        return w, event

    def _named(self, w: Scope) -> list[tuple[e.Ref, int]]:
        roles = (self.pattern.actor, self.pattern.source, *self.pattern.objects)
        return [(role.name, part) for part, role in enumerate(roles) if role.name]

    def _write_body(self, out: Code) -> None:
        w, event = self._scope(out)
        ability = self.ability
        assert isinstance(ability, Trigger | Replacement)
        for name, part in self._named(w):
            out.set(w.member(name), f"{event}[{part}]")
        if isinstance(ability, Trigger):
            w.write(ability.body)
            return
        w.checks = False  # it stands in for an event, which is checked after
        if isinstance(ability.body, i.Offer) and ability.body.optional:
            out.give(write_offer(w, ability.body))
        else:
            w.write(ability.body)
            out.give("True")

    def _write_batch(self, out: Code) -> None:
        w, events = self._scope(out)
        ability = self.ability
        assert isinstance(ability, Trigger | StateRule)
        if isinstance(ability, StateRule):
            members = out.new(f"[c for c, in {events}]", shapes.cards)
            with w.having(checks=ability.anew):
                w.write(i.ForEach(ability.each, _among(w, members), ability.body) if ability.things else ability.body)
        elif ability.together:
            self._name_all(w, events)
            w.write(ability.body)
        else:
            named = self._named(w)
            given = [w.names[e.YOU], *(w.member(name) for name, _ in named)]
            actor = (
                f"(event[0] if event[0] < {w.layout.first_card} else s.active)"
                if not w.program.cards_act
                else "event[0]"
            )
            row = tupled([actor, *(f"event[{part}]" for _, part in named)])
            write_rows(w, given, f"[{row} for event in {events}]", ability.body)

    def _name_all(self, w: Scope, events: str) -> None:
        """The cards are all of them, and a number is their total. Any other part is that of the first event."""
        verb = self.program.verbs[self.pattern.verbs[0]]
        for name, part in self._named(w):
            values = f"[event[{part}] for event in {events}]"
            if part == 2 + main_object(verb) and w.kinds.get(name, "card") in ("card", "player"):
                w.out.set(w.read(name), f"tuple(union({values}))")
            else:
                w.out.set(w.member(name), f"sum({values})" if w.kinds.get(name) == "number" else f"{events}[0][{part}]")


_MEMBERS = e.Ref(-3)


def _among(w: Scope, members: str) -> e.Things:
    w.names[_MEMBERS] = members
    return _MEMBERS


def lasting_listener(program: Linker, source: i.Lasting, text: Text) -> Listener:
    def make() -> Listener:
        assert isinstance(source.ability, Ability)
        return Lowered(program, source.ability, text, source=source).listener

    return program.once(("lasting", id(source), text.name), make)


@lower.register
def _lasting(source: i.Lasting, w: Scope, preset: str | None) -> None:
    listener, until, you, this = (
        lasting_listener(w.program, source, w.text),
        source.until,
        w.read(e.YOU),
        w.read(e.THIS),
    )
    gone = w.gone or "()"
    if (shield := shields.shield(w)) and shield.cannot and not _is_a_shield(source.ability):
        gone = f"{gone} + {w.constant(shields.spared)}(s, {w.constant(shield)}, s.player({you}), {this})"
    context = tupled([you, this, gone, *(f"tuple({w.many(name)})" for name in listener.remembers)])
    ends = "None"
    if until is not None:
        phase = w.constant(until.phase) if until.phase else "s.phases[-1]"
        ends = f"({phase}, {until.end}, {'0' if until.whose is None else w.player(until.whose)})"
    with w.batch():
        w.out.do(f"{w.constant(lasting.begin)}(s, {w.constant(listener)}, {context}, {ends})")


def _is_a_shield(ability: object) -> bool:
    return isinstance(ability, Restriction) and AFFECT in ability.event.verbs


def granted_abilities(grants: Sequence[Grant]) -> dict[tuple[str | None, ...], list[Grant]]:
    """Cards have an ability once, however many texts grant it."""
    found: dict[tuple[str | None, ...], list[Grant]] = {}
    for grant in grants:
        found.setdefault(hook_keys(grant)[0], []).append(grant)
    return found
