"""Cuts a routine into steps over a frame, so that a game can wait, and be cloned, anywhere inside it.

A step returns the next step of its frame, or None once it has pushed, popped or paused. One that has to ask for chance
or a fact is run again from its start, so nothing that could ask comes after a change within one step.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from cardlang_engine.backends.printing import flattened, indented, printed
from cardlang_engine.ir import code as ir
from cardlang_engine.ir.constants import Constants
from cardlang_engine.state import shapes
from cardlang_engine.state.position import Frame

_VARIABLE, _LABEL = re.compile(r"\$(\d+)"), re.compile(r"\bb(\d+)\b")
_COULD_ASK = re.compile(r"\(s[,)]|s\.chance")


class _Step:
    def __init__(self, number: int, catches: dict[str, int]) -> None:
        self.label, self.catches = f"b{number}", catches
        self.lines: list[str] = []
        self.reads: set[str] = set()  # before it has set them
        self.sets: set[str] = set()
        self.has_changed = False

    def write(self, *lines: str, changes: bool = False) -> None:
        self.lines += lines
        self.reads |= set(_VARIABLE.findall(" ".join(lines))) - self.sets
        self.has_changed |= changes

    def assign(self, target: str, value: str, changes: bool = False) -> None:
        self.reads |= set(_VARIABLE.findall(value)) - self.sets
        targets = set(_VARIABLE.findall(target))
        self.lines.append(f"{target} = {value}")
        self.has_changed |= changes or not targets.isdisjoint(self.reads)
        self.sets |= targets


class _Loop(NamedTuple):
    top: _Step
    after: _Step


def _is_plain(block: ir.Block) -> bool:
    """Whether it always runs to its end."""
    for statement in block:
        match statement:
            case ir.Call() | ir.Ask() | ir.Pause() | ir.Guarded():
                return False
            case ir.Branch(head, then, otherwise):
                plain = _is_plain(then) and _is_plain(otherwise)
            case ir.While(head, body) | ir.Each(_, head, body):
                plain = _is_plain(body)
            case ir.Set(_, head) | ir.Do(head) | ir.Return(head) | ir.Jump(head):
                plain = True
        if not plain or _COULD_ASK.search(head):
            return False
    return True


class Steps:
    """Each step's function has this as its `steps`, and its own `number`."""

    def __init__(self, name: str, code: ir.Code, constants: Constants) -> None:
        self.name, self.code = name, code
        self._steps: list[_Step] = []
        self._catches: dict[str, int] = {}
        last = self._cut(code.body, self._new(), None)
        last.write("s.result = None; s.stack.pop()")
        lines = [line for step in self._steps for line in (f"def {step.label}(s, v):", *indented(step.lines))]
        made = constants.define(on_frame("\n".join(lines)))
        self.functions = [made[step.label] for step in self._steps]
        for number, function in enumerate(self.functions):
            function.steps, function.number = self, number
        self._blank = [()] * (len(code.shapes) - 1 - code.parameters)

    def frame(self, *arguments: object) -> Frame:
        return [self.functions[0], *arguments, *self._blank]

    def catching(self, number: int, phase: str) -> Callable[..., Any] | None:
        found = self._steps[number].catches.get(phase)
        return None if found is None else self.functions[found]

    @cached_property
    def needed(self) -> list[tuple[int, ...]]:
        """For each step, the variables that it or a later one could read."""
        after = [{*map(int, _LABEL.findall(" ".join(one.lines))), *one.catches.values()} for one in self._steps]
        needed, before = [set(step.reads) for step in self._steps], -1
        while before != (before := sum(map(len, needed))):
            for number, step in reversed(list(enumerate(self._steps))):
                for following in after[number]:
                    needed[number] |= needed[following] - step.sets
        return [tuple(sorted(map(int, some))) for some in needed]

    def _new(self) -> _Step:
        self._steps.append(_Step(len(self._steps), self._catches))
        return self._steps[-1]

    def _fresh(self, step: _Step, source: str) -> _Step:
        """A step in which this can be the first thing to change anything."""
        return self._go(step, self._new()) if step.has_changed and _COULD_ASK.search(source) else step

    @staticmethod
    def _go(step: _Step, to: _Step) -> _Step:
        step.lines.append(f"return {to.label}")
        return to

    def _cut(self, block: ir.Block, step: _Step, loop: _Loop | None) -> _Step:
        for statement in flattened(block):
            step = self._statement(statement, step, loop)
        return step

    def _statement(self, statement: ir.Statement, step: _Step, loop: _Loop | None) -> _Step:
        match statement:
            case ir.Set(target, value):
                (step := self._fresh(step, value)).assign(target, value)
            case ir.Do(source):
                step = self._fresh(step, source)
                if made := re.fullmatch(r"(\$\d+) = (.*)", source):
                    step.assign(made[1], made[2], changes=True)
                else:
                    step.write(source, changes=True)
            case ir.Return(value):
                (step := self._fresh(step, value)).write(*_leaving(statement, False, loop), changes=True)
            case ir.Call() | ir.Ask() | ir.Pause():
                return self._wait(statement, step)
            case ir.Guarded(phase, _, body, recovery):
                outer, caught, after = self._catches, self._new(), self._new()
                self._catches = outer | {phase: self._steps.index(caught)}
                self._go(self._cut(body, self._go(step, self._new()), loop), after)
                self._catches = outer
                return self._go(self._cut(recovery, caught, loop), after)
            case _ if _is_plain([statement]):
                step.write(*printed([statement], lambda one, inner: _leaving(one, inner, loop)), changes=True)
            case ir.Branch(condition, then, otherwise):
                step, after = self._fresh(step, condition), self._new()
                ways = [self._new() if block else after for block in (then, otherwise)]
                step.write(f"return {ways[0].label} if {condition} else {ways[1].label}")
                for block, way in zip((then, otherwise), ways, strict=True):
                    if block:
                        self._go(self._cut(block, way, loop), after)
                return after
            case ir.While() | ir.Each():
                return self._loop(statement, step)
        return step

    def _loop(self, statement: ir.While | ir.Each, step: _Step) -> _Step:
        loop = _Loop(self._new(), self._new())
        if isinstance(statement, ir.While):
            loop.top.write(f"if not ({statement.condition}): return {loop.after.label}")
        else:
            each = [self.code.shapes[int(number)] for number in _VARIABLE.findall(statement.target)]
            rest = self.code.variable(shapes.many(shapes.record(*each) if "," in statement.target else each[0]))
            (step := self._fresh(step, statement.values)).assign(rest, f"tuple({statement.values})")
            loop.top.write(f"if not {rest}: return {loop.after.label}")
            loop.top.assign(statement.target, f"{rest}[0]")
            loop.top.assign(rest, f"{rest}[1:]")
        self._go(self._cut(statement.body, self._go(step, loop.top), loop), loop.top)
        return loop.after

    def _wait(self, statement: ir.Call | ir.Ask | ir.Pause, step: _Step) -> _Step:
        after = self._new()
        if isinstance(statement, ir.Call):
            source = f"return enter(s, v, {statement.routine}, ({''.join(f'{x}, ' for x in statement.arguments)}), "
            self._fresh(step, source[14:]).write(f"{source}{after.label})")
        elif isinstance(statement, ir.Pause):
            self._fresh(step, statement.waiting).write(f"s.waiting = {statement.waiting}; v[0] = {after.label}")
        else:
            options = statement.options
            step.write(
                f"if len({options}) == 1 and not s.watched: s.result = {options}[0]; return {after.label}",
                f"s.waiting = Decision({statement.player}, {options}, {statement.details}); v[0] = {after.label}",
            )
        if result := getattr(statement, "result", None):
            after.assign(result, "s.result", changes=True)
        return after


def _leaving(statement: ir.Statement, in_loop: bool, loop: _Loop | None) -> list[str]:
    if isinstance(statement, ir.Return):
        return [f"s.result = {statement.value}; s.stack.pop(); return"]
    assert isinstance(statement, ir.Jump)
    if in_loop:
        return [statement.word]
    assert loop is not None
    return [f"return {(loop.after if statement.word == 'break' else loop.top).label}"]


def on_frame(source: str) -> str:
    parts = _VARIABLE.split(source)
    parts[1::2] = map("v[{}]".format, parts[1::2])
    return "".join(parts)


def needed_in(frame: Frame) -> Iterator[tuple[int, shapes.Shape | None]]:
    """The variables of a paused frame that still matter, each with its shape."""
    steps: Steps = frame[0].steps
    return ((at, steps.code.shapes[at]) for at in steps.needed[frame[0].number])
