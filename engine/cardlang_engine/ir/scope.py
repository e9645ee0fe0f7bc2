"""What surrounds an instruction as it is lowered, and the batch that it is part of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import singledispatch
from typing import NamedTuple

from attrs import Factory, define

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.ir import figures
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.code import Code
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.queries import Queries
from cardlang_engine.rulebook import NAME, Parameter
from cardlang_engine.rules import batches
from cardlang_engine.rules.hooks import STATE
from cardlang_engine.rules.limits import out_of_steps
from cardlang_engine.rules.references import defined_in
from cardlang_engine.rules.verbs import Doer
from cardlang_engine.state import shapes


class Text(NamedTuple):
    """All of one text, and the card, rule, phase or verb that it belongs to."""

    name: str
    whole: object
    on_a_card: bool = False
    parameters: Sequence[Parameter] = ()


@define
class Planning:
    """Events are put into `plan`, to be done as one batch. If `alone` holds, the only one is done at once."""

    plan: str
    row: str = "0"
    alone: str = "False"
    results: list[tuple[int, str, int]] = Factory(list)  # an instruction's mark, its variable, and the event's part
    shorts: dict[str, list[int]] = Factory(dict)
    marks: int = 0


@singledispatch
def lower(instruction: i.Instruction, w: Scope, preset: str | None) -> None:
    """Each kind of instruction registers its one lowering here. `preset` is the option taken for its first act."""
    raise TypeError(instruction)


class Scope(Queries):
    """The strings are expressions. `cause` is the card, rule or phase behind it: in a verb, whichever used the verb."""

    def __init__(self, program: Linker, out: Code, text: Text, you: str, this: str = "0", aim: str = "0") -> None:
        super().__init__(program, text.on_a_card, program.kinds_of(text.whole, text.parameters))
        self.looks_back |= text.name in program.farewells
        self.out, self.text, self.aim, self.cause = out, text, aim, self.constant(text.name)
        self.names, self.inlines = {e.YOU: you, e.THIS: this}, out.hurried
        self.whole = False  # part of a cost, or of what "if you do" asks about
        self.short: str | None = None  # is set when something could not be done in full
        self.response = False
        self.checks = True  # whether state rules are looked at after each instruction
        self.gathers = True  # the same, for triggers on "one or more"
        self.round: tuple[str, str] | None = None  # who has passed, and whose go it is
        self.planning: Planning | None = None
        self._uses = program.once(("uses", id(text.whole)), lambda: Counter(find(text.whole, e.Ref)))
        self._acts = program.once(("acts", id(text.whole)), lambda: find(text.whole, i.Act))
        self._opening = out.here()

    def unset(self, ref: e.Ref) -> str:
        with self.out.within(self._opening):
            self.names[ref] = self.out.new("()", self.shape_of(ref))
        return self.names[ref]

    def shape_of(self, ref: e.Ref | None) -> shapes.Shape | None:
        if ref is not None and any(act.verb == NAME and act.result == ref for act in self._acts):
            return None  # it only stands for its name
        return shapes.cards if ref is None or self.kinds.get(ref, "card") == "card" else None

    def result(self, ref: e.Ref | None) -> str | None:
        """The variable for what an instruction makes, if any text goes on to read it."""
        return self.read(ref) if ref is not None and self._uses[ref] > 1 else None

    def member(self, ref: e.Ref | None) -> str:
        """The variable for a name that stands for one thing at a time."""
        if ref is None:
            return self.out.variable(shapes.cards)
        self.singles.add(ref)
        return self.read(ref)

    @contextmanager
    def having(self, **changes: object) -> Iterator[None]:
        outer = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        yield
        vars(self).update(outer)

    def write(self, instruction: i.Instruction, preset: str | None = None) -> None:
        if self.out.is_deep and self.planning is None and instruction != i.NOTHING:
            self._set_apart(instruction, preset)
            return
        if self.program.comparisons and self.out.logged and self.planning is None:
            for comparison in self.program.comparisons.at(self.text.name, instruction):
                self.log(figures.logging(self, comparison, self.program.comparisons.figures, self.cause))
        lower(instruction, self, preset)

    def _set_apart(self, instruction: i.Instruction, preset: str | None) -> None:
        """Makes it a routine of its own, which is given the variables and hands them back."""
        refs = list(dict.fromkeys([e.YOU, e.THIS, *find(instruction, e.Ref)]))
        made, surroundings = defined_in(instruction), dict(vars(self))
        singles = set(filter(self.is_single, refs))
        others = [self.aim, self.cause, self.gone or "()", preset or "None", self.short or "0", *(self.round or "00")]

        def write(out: Code) -> None:
            names = {ref: out.parameter(self.shape_of(ref)) for ref in refs}
            aim, cause, gone, option, short, passed, go = (
                out.parameter(shape) for shape in (shapes.cards, None, shapes.cards, shapes.option, None, None, None)
            )
            w = Scope(self.program, out, self.text, "", "", aim)
            vars(w).update(
                {name: surroundings[name] for name in ("whole", "response", "checks", "gathers", "followed")}
            )
            w.names, w.singles, w.cause, w.short, w.round, w.passed = (
                names,
                set(singles),
                cause,
                short,
                (passed, go),
                passed,
            )
            w.gone = gone if surroundings["gone"] else None
            w.write(instruction, preset and option)
            out.give(tupled([short, passed, *(names[ref] for ref in made)]))

        routine, back = self.program.routine("", write), self.out.variable()
        self.out.call(self.constant(routine), *map(self.read, refs), *others, result=back)
        for index, name in enumerate([self.short, self.round and self.round[0], *map(self.result, made)]):
            if name:
                self.out.set(name, f"{back}[{index}]")

    def fall_short(self) -> None:
        if self.short:
            self.out.set(self.short, "True")

    @contextmanager
    def or_short(self, *conditions: str) -> Iterator[None]:
        with self.out.when(*conditions) as otherwise:
            yield
        with self.out.within(otherwise):
            self.fall_short()

    def spend_steps(self, count: str) -> None:
        self.out.do(f"s.steps += {count}")
        with self.out.when("s.steps > s.limit"):
            self.out.do(f"{self.constant(out_of_steps)}(s)")

    def log(self, source: str) -> None:
        if self.out.logged:
            with self.out.when("s.log is not None"):
                self.out.do(source)

    def trace_cause(self, cause: str | None = None) -> None:
        """Goes with each line that the log would have."""
        name = self.program.value_of(cause := cause or self.cause)
        if self.out.traced and (name is None or name in self.program.authors):
            self.out.do(f"trace.causes.add({cause})")

    # Batches

    def check_state(self) -> None:
        if hook := self.program.hooks.get(STATE):
            with self.out.when(self.stirring([hook])):
                self.out.call(self.constant(self.program.check))

    @contextmanager
    def batch(self) -> Iterator[None]:
        """After one instruction come the state rules, and then the triggers that have waited for all of it."""
        is_whole, out = self.planning is None, self.out
        checks, gathers = self.checks and is_whole, self.gathers and is_whole and self.program.gathers
        mark = out.new("len(s.now.gathered)") if gathers else ""
        with self.having(checks=False, gathers=False):
            yield
        if checks:
            self.check_state()
        if gathers:
            with out.when(f"len(s.now.gathered) > {mark}"):
                heard = out.made(f"{self.constant(batches.gathered_since)}(s, {mark})", shapes.many(shapes.heard))
                out.call(self.constant(self.program.triggers), heard)

    @contextmanager
    def planned(self, alone: str = "False", secret: bool = False) -> Iterator[None]:
        """What is written meanwhile is only worked out. Then it is all done."""
        if self.planning is not None:
            yield
            return
        planning = Planning(self.out.new("()", shapes.secrets if secret else shapes.many(shapes.planned)), alone=alone)
        with self.having(planning=planning):
            yield
        with self.out.when(planning.plan):
            if planning.marks == 1 and not (planning.results or planning.shorts):
                self.out.call(f"{planning.plan}[0].doer.all", planning.plan, self.cause)
            else:
                self.take_outcomes(planning, self.carry_out(planning))

    def carry_out(self, planning: Planning) -> str:
        done = self.out.variable(shapes.many(shapes.planned))
        self.out.call(self.constant(self.program.carry_out), planning.plan, self.cause, result=done)
        return done

    def take_outcomes(self, planning: Planning, done: str) -> None:
        for mark, name, part in planning.results:
            self.out.set(name, f"{self.constant(batches.done_to)}({done}, {planning.row}, {mark}, {part})")
        for short, marks in planning.shorts.items():
            with self.out.when(f"{self.constant(batches.has_failed)}({done}, {planning.row}, {tuple(marks)})"):
                self.out.set(short, "True")

    def plan(self, doer: Doer, event: Sequence[str], result: str | None = None, part: int = 2, aim: str = "0") -> None:
        planning = self.planning
        assert planning is not None
        planning.marks += 1
        entry = f"Planned({self.constant(doer)}, {tupled(event)}, {aim}, {planning.row}, {planning.marks})"
        self.out.set(planning.plan, f"{planning.plan} + ({entry},)")
        if result:
            self.out.set(result, f"{result} + ({event[part]},)")
            planning.results.append((planning.marks, result, part))
        if self.short:
            planning.shorts.setdefault(self.short, []).append(planning.marks)
