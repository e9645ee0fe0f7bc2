"""Lowers one text for several members at once: all of them do each step, as one batch, before any does the next.

Each member has a row, which holds its values of the text's variables between steps.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.ir import offers
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.legal_moves import possible
from cardlang_engine.ir.scope import Planning, Scope
from cardlang_engine.rules.references import defined_in
from cardlang_engine.state import shapes


class _Step(NamedTuple):
    """`write` is for the members that pass the `guards`. It is `planned`, or each does it in turn."""

    guards: tuple[str, ...]
    write: Callable[[], object]
    planned: bool = False
    acts: bool = False


class _Rows:
    def __init__(self, w: Scope, member: e.Ref | None) -> None:
        self.w, self.member = w, member
        self.flags: list[str] = []

    def _flag(self, shape: shapes.Shape | None = None) -> str:
        self.flags.append(self.w.out.variable(shape))
        return self.flags[-1]

    def steps(
        self, body: i.Instruction, guards: tuple[str, ...], short: str | None, whole: bool, preset: str | None = None
    ) -> Iterator[_Step]:
        w, out = self.w, self.w.out

        def within(write: Callable[[], object]) -> None:
            with w.having(short=short, whole=whole):
                write()

        one_step = w.program.batching.is_one_step(body, self.member)
        match body:
            case i.Sequence(steps):
                for number, step in enumerate(steps):
                    yield from self.steps(step, guards, short, whole, None if number else preset)
            case i.If(condition, then, otherwise) if not one_step:
                holds = self._flag()
                yield _Step(guards, lambda: out.set(holds, w.test(condition)))
                yield from self.steps(then, (*guards, holds), short, whole, preset)
                yield from self.steps(otherwise, (*guards, f"not {holds}"), short, whole)
            case i.Offer(count=1) if not one_step:
                branch, chosen = self._flag(), self._flag(shapes.option)
                yield _Step(guards, partial(within, partial(offers.choose, w, body, branch, chosen)))
                for number, option in enumerate(body.options):
                    given = chosen if offers.opens_with_a_pick(option, body) else None
                    taken = f"{branch} == {offers.branch_of(body, number)}"
                    yield from self.steps(option, (*guards, taken), short, whole, given)
                if short:
                    yield _Step((*guards, f"{branch} < 0"), partial(within, w.fall_short))
            case i.Attempt(action, then, otherwise, cost):
                begun, failed = self._flag(), self._flag()
                yield _Step(guards, lambda: out.set(begun, possible(w, action, True) if cost else "True"))
                yield _Step(guards, lambda: out.set(failed, f"not {begun}"))
                yield from self.steps(action, (*guards, begun), failed, True, preset)
                yield from self.steps(then, (*guards, f"not {failed}"), short, whole)
                yield from self.steps(otherwise, (*guards, failed), short, whole)
            case _:
                yield _Step(guards, partial(within, partial(w.write, body, preset)), one_step, True)


def write_rows(
    w: Scope, given: Sequence[str], values: str, body: i.Instruction, member: e.Ref | None = None, secret: bool = False
) -> None:
    """`values` has a tuple for each member, of the variables that are `given`."""
    out, rows = w.out, _Rows(w, member)
    if w.program.batching.is_one_step(body, member):
        with w.batch(), w.planned(secret=secret), out.each(values, target=tupled(given)[1:-2]):
            w.write(body)
        return
    steps = list(rows.steps(body, (), w.short, w.whole))
    made = [name for ref in defined_in(body) if (name := w.result(ref))]
    names = tupled([*given, *made, *rows.flags])[1:-2]
    shape = shapes.many(shapes.record(*(out.shapes[int(name[1:])] for name in (*given, *made, *rows.flags))))
    table = out.new(f"tuple([(*row, {'(), ' * len(made + rows.flags)}) for row in {values}])", shape)

    def each_row(write: Callable[[str], None]) -> None:
        changed = out.new("()", shape)
        with out.each(table, target=names):
            write(f"len({changed})")
            out.set(changed, f"{changed} + (({names}),)")
        out.set(table, changed)

    def take(step: _Step, planning: Planning | None, row: str) -> None:
        if planning:
            planning.row = row
        with out.when(*step.guards), w.having(planning=planning):
            step.write()

    def take_outcomes(planning: Planning, done: str, step: _Step, row: str) -> None:
        planning.row = row
        with out.when(*step.guards):
            w.take_outcomes(planning, done)

    for step in steps:
        if not step.acts:
            each_row(partial(take, step, None))
            continue
        with w.batch():
            plan = shapes.secrets if secret else shapes.many(shapes.planned)
            planning = Planning(out.new("()", plan)) if step.planned else None
            each_row(partial(take, step, planning))
            if planning:
                with out.when(planning.plan):
                    done = w.carry_out(planning)
                    if planning.results or planning.shorts:
                        each_row(partial(take_outcomes, planning, done, step))
