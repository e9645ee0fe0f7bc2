"""Writes instructions as statements, and hands the rarer ones to their steps."""

from __future__ import annotations

from attrs import Factory, evolve, frozen

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.playouts import acts, choices
from cardlang_engine.playouts.running import carry_out, finish, out_of_fuel
from cardlang_engine.playouts.source import Scope, Source
from cardlang_engine.runtime.changes import MOST_COUNT, goes_by_events, overflow
from cardlang_engine.runtime.control import Setting, in_seat_order
from cardlang_engine.runtime.events import leave
from cardlang_engine.runtime.openings import possible
from cardlang_engine.runtime.position import CHANGE, FIXED, Cause
from cardlang_engine.runtime.queries import Queries


@frozen
class Writer:
    """What surrounds an instruction, as a `Setting` does for steps. The strings are variables of the function."""

    q: Scope
    cause: str
    card_text: bool = False
    aim: str = "0"
    whole: bool = False
    short: str | None = None
    passed: tuple[str, str] | None = None  # who has passed, and whose go it is
    # The card, rule or phase that is behind it. In a verb's own text, that is whichever used the verb.
    behind: str = Factory(lambda self: self.constant(Cause(self.cause)), takes_self=True)

    def __attrs_post_init__(self) -> None:
        self.q.card_text = self.card_text

    @property
    def out(self) -> Source:
        return self.q.source

    def constant(self, value: object) -> str:
        return self.q.program.constant(value)

    def trace(self, verb: str, event: str = "()") -> None:
        if self.q.program.traced:
            self.out.write(f"s.record({self.constant(verb)}, {event}, (), {self.behind}.name)")

    def fall_short(self) -> None:
        self.out.write(*[f"{self.short} = True"] * bool(self.short))

    def write(self, instruction: i.Instruction, preset: str | None = None) -> None:
        """`preset` is the option that has already been taken for the instruction's first act."""
        q, out = self.q, self.out
        match instruction:
            case i.Sequence(steps):
                for number, step in enumerate(steps):
                    self.write(step, None if number else preset)
            case _ if out.is_full:
                self.hand_over(instruction, preset)
            case i.Act():
                acts.write(self, instruction, preset)
            case i.If(condition, then, otherwise):
                with out.block(f"if {q.test(condition)}"):
                    self.write(then, preset)
                with out.block("else"):
                    self.write(otherwise)
            case i.Change() if not goes_by_events(instruction, q.program, self.cause):
                self._change(instruction)
            case i.Note(amount, result):
                out.write(f"{q.result(result) or '_'} = ({q.amount(amount)},)")
            case i.GoNext(player, now):
                out.write("s.{0} = {1} or s.{0}".format("active" if now else "next", q.player(player)))
            case i.Finish(winners):
                self.trace("finish")
                out.write(f"{self.constant(finish)}(s, {'()' if winners is None else q.many(winners)})")
            case i.Pass():
                out.write(*(["{} += ({},)".format(*self.passed)] if self.passed else []))
            case i.Offer(count=1):
                choices.write_offer(self, instruction)
            case i.Attempt():
                self._attempt(instruction, preset)
            case i.ForEach(secret=False):
                self._for_each(instruction)
            case i.Repeat(times, body):
                with out.block(f"for _ in range({q.amount(times)})"):
                    self._burn_fuel()
                    self.write(body)
            case i.Rounds():
                self._rounds(instruction)
            case _:
                self.hand_over(instruction, preset)

    def hand_over(self, instruction: i.Instruction, preset: str | None = None) -> None:
        """Runs the instruction by its steps, in a frame that is filled from the variables and read back after."""
        q, steps = self.q, Queries(self.q.program)
        refs = [ref for ref in dict.fromkeys(find(instruction, e.Ref)) if ref not in (e.YOU, e.THIS)]
        steps.singles.update(filter(q.is_single, refs))
        held = {steps.entry(ref): q.read(ref) for ref in refs}
        setting = Setting(steps, self.cause, self.card_text, whole=self.whole)
        if self.short:
            setting = evolve(setting, short_at=(at := steps.entry()))
            held[at] = self.short
        if self.passed:
            setting = evolve(setting, passed_at=(pair := (steps.entry(), steps.entry())))
            held |= dict(zip(pair, self.passed, strict=True))
        first = self.constant(setting.lower(instruction, leave))
        fixed = [first, q.read(e.YOU), q.read(e.THIS), self.aim, self.behind, preset or "None"]
        frame = self.out.hold(f"[{', '.join([*fixed, *(held.get(at, '()') for at in range(FIXED, steps.size))])}]")
        self.out.write(f"{self.constant(carry_out)}(s, {frame})")
        changing = {self.short, *(self.passed or ()), *q.names.values()}
        self.out.write(*(f"{name} = {frame}[{at}]" for at, name in held.items() if name in changing))

    def _burn_fuel(self) -> None:
        self.out.write("playout.fuel -= 1", f"if playout.fuel < 0: {self.constant(out_of_fuel)}()")

    def _change(self, change: i.Change) -> None:
        q, out = self.q, self.out
        counter = q.layout.counters[change.counter]
        rises = change.how != "set" and isinstance(change.amount, int) and change.amount >= 0
        least = None if rises and counter.start >= (counter.least or 0) else counter.least
        limits = [(sign, limit) for sign, limit in (("<", least), (">", counter.most)) if limit is not None]

        def apply(holder: str, by: str) -> None:
            if counter.of == "player" and (q.program.cards_act or change.of != e.YOU):
                holder = f"s.player({holder})"
            at = str(q.layout.offset[change.counter])
            if change.how != "set" and not limits and isinstance(change.amount, int) and not q.program.traced:
                out.write(f"s.counts[{at} + {holder}] += {by}")
                return
            at = at if holder == "0" else out.hold(f"{at} + {holder}")
            out.write(f"value = {by if change.how == 'set' else f's.counts[{at}] + {by}'}")
            for sign, limit in limits:
                with out.block(f"if value {sign} {limit:d}"):
                    out.write(f"value = {limit:d}")
                    self.fall_short()
            if not isinstance(change.amount, int):
                stop = f"{self.constant(overflow)}({self.constant(counter.name)})"
                out.write(f"if not {-MOST_COUNT:d} <= value <= {MOST_COUNT:d}: {stop}")
            if q.program.traced:
                with out.when("True" if counter.secret else f"value != s.counts[{at}]"):
                    self.trace(CHANGE)
            out.write(f"s.counts[{at}] = value")

        if change.of is None or change.of in (e.YOU, e.THIS):
            apply("0" if change.of is None else q.one(change.of), q.amount(change.amount))
        else:
            by, x = out.hold(q.amount(change.amount)), out.fresh()
            with out.block(f"for {x} in {q.many(change.of)}"):
                apply(x, by)

    def _attempt(self, attempt: i.Attempt, preset: str | None) -> None:
        out, short = self.out, self.out.fresh()
        out.write(f"{short} = {f'not {possible(self.q, attempt.action, True)}' if attempt.cost else False}")
        with out.when(f"not {short}" if attempt.cost else "True"):
            evolve(self, short=short, whole=True).write(attempt.action, preset)
        with out.block(f"if {short}"):
            self.write(attempt.otherwise)
        with out.block("else"):
            self.write(attempt.then)

    def _each(self, ref: e.Ref | None) -> str:
        if ref is None:
            return self.out.fresh()
        self.q.singles.add(ref)
        return self.q.read(ref)

    def _in_order(self, things: e.Things, first: e.Things | None) -> str:
        if self.q.is_single(things):
            return self.q.many(things)
        leader = "s.active" if first is None else self.q.one(first)
        return f"{self.constant(in_seat_order)}(s, {leader}, {self.q.many(things)})"

    def _for_each(self, loop: i.ForEach) -> None:
        with self.out.block(f"for {self._each(loop.each)} in {self._in_order(loop.things, loop.first)}"):
            self.out.write(*(f"{name} = ()" for act in find(loop.body, i.Act) if (name := self.q.result(act.result))))
            self.write(loop.body)

    def _rounds(self, loop: i.Rounds) -> None:
        q, out = self.q, self.out
        each, queue, passed = self._each(loop.each), out.fresh(), out.fresh()
        alone = q.is_single(loop.players)
        out.write(f"{queue} = {q.one(loop.players) if alone else self._in_order(loop.players, loop.first)}")
        out.write(f"{passed} = ()")
        q.passed = passed
        with out.block(f"while not {'False' if loop.until is None else q.test(loop.until)}"):
            if alone:
                out.write(f"{each} = {queue}", f"if {passed} or not {possible(q, loop.body)}: break")
            else:
                with out.block(f"for {each} in {queue}"):
                    out.write(f"if {each} not in {passed} and {possible(q, loop.body)}: break")
                out.write("else: break")
                out.write(f"at = {queue}.index({each}) + 1", f"{queue} = {queue}[at:] + {queue}[:at]")
            self._burn_fuel()
            evolve(self, passed=(passed, each)).write(loop.body)
