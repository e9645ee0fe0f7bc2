"""Lowers the one pipeline for every verb: replace, respond, carry out, trigger. One event or a batch, it is the same.

A stage is written only if something in the game listens at it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.ir import shortcuts, tracing
from cardlang_engine.ir.asking import OPTIONS, ask
from cardlang_engine.ir.bindings import either, tupled
from cardlang_engine.ir.code import Code
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.lockstep import write_rows
from cardlang_engine.ir.scope import Scope, Text
from cardlang_engine.rulebook import MOVE, RESOLVE, SWAP
from cardlang_engine.rules import batches, logbook
from cardlang_engine.rules.hooks import Hook
from cardlang_engine.rules.lasting import spend
from cardlang_engine.rules.verbs import Action, price_of
from cardlang_engine.state import grids, movement, shapes
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Choice, Option

HEARD = shapes.many(shapes.heard)
_MOST_VERBS = 6  # within each other. Where each does the next one twice, the lines double with every verb
_CARD, _SPACE = e.Ref(3, "it"), e.Ref(4, "there")
_PLACING = Choice(MOVE, i.Act(MOVE, objects=(_CARD, _SPACE)))


def write(
    w: Scope, action: Action, event: Sequence[str], aim: str, happened: str | None, place: e.Place | None
) -> None:
    """One event that is allowed. `happened` gets it, or None. `place` is its last object, where the text names it."""
    out, verb = w.out, action.verb
    apart = verb.roles or verb.name in (RESOLVE, SWAP, *out.verbs) or (verb.name == MOVE and w.layout.limited)
    worth_it = (out.hurried and not out.is_full and len(out.verbs) < _MOST_VERBS) or not (verb.body or action.hooks)
    heard = "True" if apart or not worth_it else w.stirring([*action.hooks.values(), _permits(action)], event)
    with out.when(heard) as quiet:
        out.call(w.constant(action.one), tupled(event), aim, w.cause, result=happened)
    if heard != "True":
        with out.within(quiet):
            _Pipeline(w, action, aim).unheard(event, happened, place)


def _permits(action: Action) -> Hook | None:
    """Leave to take one card from another zone is used up by its event."""
    return None if action.verb.needs_permission else action.can


def write_one(program: Linker, action: Action, out: Code) -> None:
    event, aim, cause = map(out.parameter, (shapes.event_of(action.name), shapes.cards, None))
    w = Scope(program, out, Text(action.name, ()), f"{event}[0]", f"{event}[1]")
    w.cause = cause
    w.spend_steps("2")
    _Pipeline(w, action, aim, event=event).write()
    out.give(event)


def write_all(program: Linker, action: Action, out: Code) -> None:
    plan, cause = out.parameter(shapes.many(shapes.planned)), out.parameter()
    w, shape = Scope(program, out, Text(action.name, ()), "0"), shapes.event_of(action.name)
    w.cause, batched = cause, program.batching.is_batched(action.name) and action.name != SWAP
    with out.when(f"len({plan}) == 1" if batched else "True") as several:
        events = out.new("()", shapes.many(shape))
        with out.each(plan, shapes.planned) as one:
            event = out.new("None", shape)
            with out.when("True" if action.is_open else f"{w.constant(action)}.allows(s, {one}.event, False)"):
                out.call(w.constant(action.one), f"{one}.event", f"{one}.aim", cause, result=event)
            out.set(events, f"{events} + ({event},)")
        out.give(events)
    if batched:
        with out.within(several):
            w.spend_steps(f"2 + len({plan}) // 8")
            events = f"[one.event for one in {plan}]"
            events = f"{w.constant(batches.once_each) if program.batching.claims(action.name) else 'tuple'}({events})"
            events = out.new(events, shapes.many(shape))
            _Pipeline(w, action, "0", events=events).write()
            out.give(events)


def spaces_for(s: Position, event: Event, others: Sequence[Event | None]) -> list[Option]:
    """For a card that is put into a grid as a whole. `others` have their spaces already."""
    actor, _, card, place, *_ = event
    if s.where[s.hosts.get(card, 0)] in s.layout.spaces.get(max(place, ~place), ()):
        return []
    taken = {one[3] for one in others if one}
    return [(_PLACING, actor, (card, space)) for space in grids.open_spaces(s, place, card) if space not in taken]


def forget(s: Position, action: Action, event: Event) -> None:
    """What the table has said of the cards in this event may no longer be so."""
    cards = {event[part] for part in action.cards_at if part != 1}
    s.asked = {key: x for key, x in s.asked.items() if key[0] not in action.facts or cards.isdisjoint(key[1:])}


class _Pipeline:
    """For one `event`, or a batch of `events`. One that is stopped becomes None."""

    def __init__(self, w: Scope, action: Action, aim: str, event: str = "", events: str = "") -> None:
        self.w, self.out, self.program = w, w.out, w.program
        self.action, self.verb, self.aim, self.event, self.events = action, action.verb, aim, event, events
        self.shape, self.known = shapes.event_of(action.name), w.constant(action)
        self.so_far = "()"  # the events of the batch that have been through this stage

    @contextmanager
    def _stage(self, *aligned: str) -> Iterator[list[str]]:
        """A block for each event that still stands, with its entry in each of some lists of what has heard it."""
        out = self.out
        if self.event:
            with out.when(self.event):
                yield [self.event, *aligned]
            return
        self.so_far = out.new("()", shapes.many(self.shape))
        names = [out.variable(self.shape), *(out.variable(HEARD) for _ in aligned)]
        with out.each(f"zip({self.events}, {', '.join(aligned)})" if aligned else self.events, target=", ".join(names)):
            with out.when(names[0]), self._in_role(names[0]):
                yield names
            out.set(self.so_far, f"{self.so_far} + ({names[0]},)")
        out.set(self.events, self.so_far)

    @contextmanager
    def _in_role(self, event: str) -> Iterator[None]:
        if self.verb.roles:
            self.out.do(f"s.now = s.now._replace(roles=(*s.now.roles, ({self.w.constant(self.verb.name)}, {event})))")
        yield
        if self.verb.roles:
            self.out.do("s.now = s.now._replace(roles=s.now.roles[:-1])")

    def _hearing(self, stage: str, event: str) -> str:
        hook, parts = self.action.hooks[stage], [f"{event}[{n}]" for n in range(2 + len(self.action.kinds))]
        return either(f"{self.w.constant(hook)}.hearing(s, {event})", self.w.stirring([hook], parts), "()")

    def _heard_by_all(self, stage: str) -> str:
        """Every event is heard before any is dealt with."""
        if self.event:
            return self.out.new(f"{self.event} and {self._hearing(stage, self.event)}", HEARD)
        heard = self.out.new("()", shapes.many(HEARD))
        with self.out.each(self.events, self.shape) as event:
            some = self.out.new("()", HEARD)
            with self.out.when(event), self._in_role(event):
                self.out.set(some, self._hearing(stage, event))
            self.out.set(heard, f"{heard} + ({some},)")
        return heard

    def _run(self, heard: str) -> None:
        with self.out.when(heard):
            self.out.call(self.w.constant(self.program.triggers), heard)

    def _spent(self, heard: str) -> str:
        return self.out.made(f"{self.w.constant(spend)}(s, {heard}) if {heard} and s.lasting else {heard}", HEARD)

    def write(self) -> None:
        if self.event:
            with self._in_role(self.event):
                self._stages()
        else:
            self._stages()

    def _stages(self) -> None:
        w, out, action = self.w, self.out, self.action
        if "instead" in action.hooks:
            with self._stage(self._heard_by_all("instead")) as (event, heard), out.when(heard):
                out.call(w.constant(self.program.replacer(action)), event, heard, w.cause, result=event)
        if "before" in action.hooks:
            with self._stage(self._heard_by_all("before")) as (event, heard), out.when(heard):
                self._run(self._spent(heard))
                self._check(event)
        if action.name == MOVE and w.layout.spaces:
            with self._stage() as (event,):
                with out.when(options := out.new(f"{w.constant(spaces_for)}(s, {event}, {self.so_far})", OPTIONS)):
                    chosen = ask(w, f"{event}[0]", options, _PLACING.instruction or i.NOTHING)
                    out.set(event, f"(*{event}[:2], *{chosen}[2], *{event}[4:])")
        if can := _permits(action):
            with self._stage() as (event,), out.when(f"s.live & {can.bit:d}"):
                self._spent(out.new(f"{w.constant(can)}.hearing(s, {event})[:1]", HEARD))
        listening = self._admit()
        borne = out.new("s.borne") if self.events and listening else ""
        opened = self._open(self.events or f"({self.event},)")
        if tracing.is_wanted(w, action):
            with out.each(f"filter(None, {self.events})") if self.events else nullcontext(self.event) as event:
                with out.when(event):
                    tracing.event(w, action, [f"{event}[{n}]" for n in range(2 + len(action.kinds))])
        self._carry_out()
        if opened:
            w.log(f"{w.constant(logbook.carried_out)}(s, {self.known}, {opened})")
        if action.facts:
            with self._stage() as (event,):
                out.do(f"{w.constant(forget)}(s, {self.known}, {event})")
        self._triggers("after", listening, borne)
        if action.runs_text and action.name != RESOLVE:
            with self._stage() as (event,):
                self._text(f"{event}[0]", f"{event}[2]")
        self._triggers("late", listening, borne)
        if opened:
            w.log(f"{w.constant(logbook.close_lines)}(s, {opened})")

    def _check(self, event: str) -> None:
        if not self.action.is_open:
            with self.out.when(f"not {self.known}.allows(s, {event}, False)"):
                self.out.set(event, "None")

    def _admit(self) -> dict[str, str]:
        """Triggers see the table as it is before the batch, so a card hears of its own exit, and of those with it."""
        out, action = self.out, self.action
        stages: list[str] = [stage for stage in ("after", "late") if stage in action.hooks]
        heard = {stage: out.new("()", HEARD) for stage in stages}
        if stages or action.records or (self.events and not action.is_open):
            with self._stage() as (event,):
                if self.events:
                    self._check(event)
                with out.when(event if self.events else "True"):
                    for stage, name in heard.items():
                        found = self._hearing(stage, event)
                        out.set(name, f"(*{name}, *{found})" if self.events else self._spent(out.new(found, HEARD)))
                    out.do(*(f"s.records[{index}] += ({event},)" for index in action.records))
        return heard

    def _open(self, events: str) -> str | None:
        if not self.out.logged:
            return None
        lines = f"{self.w.constant(logbook.open_lines)}(s, {self.known}, {events}, {self.w.cause})"
        return self.out.made(f"None if s.log is None else {lines}")

    def _triggers(self, stage: str, all_heard: dict[str, str], borne: str) -> None:
        w, out, heard = self.w, self.out, all_heard.get(stage)
        if heard is None:
            return
        if self.event:
            with out.when(self.event):
                self._run(heard)
            return
        hook = w.constant(self.action.hooks[stage])
        late = f"{w.constant(batches.arrivals)}(s, {hook}, {self.events}, {borne}) if s.borne is not {borne} else ()"
        out.set(heard, f"[*[one for one in {heard} if one[2] in {self.events}], *({late})]")
        with out.when(heard):
            if self.verb.roles:
                with self._stage() as (event,):
                    self._run(self._spent(out.new(f"[one for one in {heard} if one[2] == {event}]", HEARD)))
            else:
                self._run(out.made(f"{w.constant(batches.in_order)}(s, {heard})", HEARD))

    # The verb itself

    def _scope(self, parts: Sequence[str]) -> Scope:
        verb, program, out = self.verb, self.program, self.out
        w = Scope(program, out, Text(verb.name, verb.body, False, verb.parameters), parts[0], parts[1], self.aim)
        w.cause, w.checks = self.w.cause, not program.batching.is_batched(verb.name)
        w.gathers = w.checks
        for parameter, part in zip(verb.parameters, parts[2:], strict=False):
            w.names[parameter.name] = part
            w.singles.add(parameter.name)
        if program.discounts and (price := price_of(verb)):
            w.discount = (verb.parameters[0].name, price[1], out.new("s.now.discount"))
            with out.when(w.discount[2]):
                out.do("s.now = s.now._replace(discount=0)")
        return w

    def _parts(self) -> list[str]:
        count = 2 + len(self.action.kinds) + self.action.has_origin
        return [self.out.variable(shapes.cards if n in self.action.cards_at else None) for n in range(count)]

    def _body(self, parts: Sequence[str]) -> None:
        self.out.verbs.append(self.verb.name)
        self._scope(parts).write(self.verb.body or i.NOTHING)
        self.out.verbs.pop()

    def _carry_out(self) -> None:
        w, out, verb, batching = self.w, self.out, self.verb, self.program.batching
        if self.events and verb.body is None and verb.name == MOVE:
            out.do(f"{self.events} = {w.constant(movement.move_all)}(s, {self.events})")
        elif (
            self.events
            and verb.body
            and not (verb.roles or batching.members_compete(verb.body, batching.members_of(verb)))
        ):
            out.verbs.append(verb.name)
            write_rows(self._scope(parts := self._parts()), parts, f"filter(None, {self.events})", verb.body)
            out.verbs.pop()
        else:
            with self._stage() as (event,):
                out.set(tupled(parts := self._parts())[1:-2], event)
                if verb.body is not None:
                    self._body(parts)
                elif verb.name == RESOLVE:
                    self._text(parts[0], parts[2])
                elif verb.name == SWAP:
                    self._swap(event, *parts)
                else:
                    out.do(f"{event} = {event} if {self._primitive(parts)} else None")

    def _primitive(self, parts: Sequence[str]) -> str:
        return f"{self.w.constant(movement.PRIMITIVES[self.verb.name])}(s, {', '.join([parts[0], *parts[2:]])})"

    def _swap(self, event: str, actor: str, source: str, first: str, second: str) -> None:
        """Between kinds of zone it is two moves. The card that makes room goes first."""
        w, out = self.w, self.out
        kinds, moving = w.constant(w.layout.zone_kind), self.program.actions[MOVE]
        with out.when(f"{kinds}[s.where[{first}]] is {kinds}[s.where[{second}]]") as otherwise:
            out.do(f"{w.constant(movement.exchange)}(s, {first}, {second})")
        with out.within(otherwise):
            with out.when(f"{kinds}[s.where[{second}]].table"):
                out.set(f"{first}, {second}", f"{second}, {first}")
            places = out.new(f"[(s.where[c], s.zones[s.where[c]].index(c)) for c in ({second}, {first})]")
            with w.planned():
                for index, card in enumerate((first, second)):
                    w.plan(moving, w.event(moving, actor, [card, f"{places}[{index}][0]"], source))
            for index, card in enumerate((first, second)):
                with out.when(f"s.where[{card}] == {places}[{index}][0]"):
                    out.do(f"{w.constant(movement.reposition)}(s, {card}, {places}[{index}][1])")

    def _text(self, actor: str, card: str) -> None:
        w, out, program = self.w, self.out, self.program
        verb = None if self.verb.name == RESOLVE else self.verb.name
        if program.has_copies or program.losses:
            with out.each(f"{w.constant(program.faces_of)}(s, {card})") as face:
                with out.when(text := out.new(f"{program.texts(verb, by_face=True)}[{face}]")):
                    out.call(text, actor, card, self.aim)
        else:
            with out.when(text := out.new(f"{program.texts(verb)}[{card}]")):
                out.call(text, actor, card, self.aim)

    def unheard(self, event: Sequence[str], happened: str | None, place: e.Place | None) -> None:
        """While nothing hears of it, an event is only the verb's own text and then the card's."""
        w, out, action, whole = self.w, self.out, self.action, tupled(event)
        if action.has_origin and (happened or action.records or out.logged):
            whole = out.new(whole, self.shape)
        out.do(*(f"s.records[{index}] += ({whole},)" for index in action.records))
        opened, result = self._open(f"({whole},)"), "True"
        tracing.event(w, action, event)
        if self.verb.body is not None:
            self._body(event)
        elif not (action.name == MOVE and shortcuts.write_move(w, event[2], event[3], place)):
            result = out.made(self._primitive(event[: 2 + len(action.kinds)]))
        if opened:
            w.log(f"{w.constant(logbook.carried_out)}(s, {self.known}, {opened})")
        if happened:
            out.set(happened, either(whole, result, "None"))
        with out.when(result if action.facts or action.runs_text else "True"):
            if action.facts:
                out.do(f"{w.constant(forget)}(s, {self.known}, {whole})")
            if action.runs_text:
                self._text(event[0], event[2])
        if opened:
            w.log(f"{w.constant(logbook.close_lines)}(s, {opened})")
