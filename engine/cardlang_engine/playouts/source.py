"""The source of one function of a playout, and the scopes of the texts that are written into it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import RESOLVE
from cardlang_engine.runtime.hooks import Hook
from cardlang_engine.runtime.position import MARKED
from cardlang_engine.runtime.queries import Queries

if TYPE_CHECKING:
    from cardlang_engine.runtime.program import Program

# Python compiles at most 20 loops, and 100 blocks, inside each other. One instruction can add several of each.
_MOST_LOOPS, _MOST_DEPTH, _MOST_LINES = 10, 60, 2_000
_LISTS = ("zones", "where", "seen", "loose", "counts")  # a position keeps the same ones for good, so they can be locals
_MOST_VERBS = 6  # within each other. Where each does the next one twice, the lines double with every verb


class Source:
    """As with queries, only numbers and names made here go into it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.verbs: list[str] = []  # those that are being written in line, outermost first
        self._lines: list[str] = []
        self._depth = self._loops = self._names = 0

    @property
    def is_full(self) -> bool:
        is_deep = self._loops > _MOST_LOOPS or self._depth > _MOST_DEPTH or len(self.verbs) > _MOST_VERBS
        return is_deep or len(self._lines) > _MOST_LINES

    def fresh(self) -> str:
        self._names += 1
        return f"x{self._names}"

    def write(self, *lines: str) -> None:
        self._lines += [" " * self._depth + line for line in lines]

    def hold(self, expression: str) -> str:
        """A name for the value that an expression has now."""
        if expression.isidentifier() or expression.isdigit():
            return expression
        name = self.fresh()
        self.write(f"{name} = {expression}")
        return name

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        loops = header.startswith(("for ", "while "))
        self.write(f"{header}:")
        start, self._depth, self._loops = len(self._lines), self._depth + 1, self._loops + loops
        yield
        self.write(*["pass"] * (len(self._lines) == start))
        self._depth, self._loops = self._depth - 1, self._loops - loops

    @contextmanager
    def when(self, *conditions: str) -> Iterator[None]:
        """A block for when all of these hold, or no block if they always do."""
        if needed := [condition for condition in conditions if condition not in ("True", "(True)")]:
            with self.block(f"if {' and '.join(needed)}"):
                yield
        else:
            yield

    @contextmanager
    def scope(self, text: object, bound: Sequence[tuple[e.Ref, str]], frame: Queries | None = None) -> Iterator[Scope]:
        """The names in a text become local variables. They start empty, or as they are in `v`, a frame."""
        scope, start, indent = Scope(self, text), len(self._lines), " " * self._depth
        scope.singles |= frame.singles if frame else set()
        with scope.binding(bound):
            yield scope
        entries = frame.entries if frame else {}
        self._lines[start:start] = [
            f"{indent}{name} = {f'v[{entries[ref]}]' if ref in entries else '()'}" for ref, name in scope.names.items()
        ]

    def function(self, parameters: str) -> Callable[..., Any]:
        text = "\n".join(self._lines)
        opening = ["playout = s.playout"] * ("playout" in text)
        text = re.sub(r"s\.live & \d+", r"(s.live and \g<0>)", text)  # mostly no bit is set, and `&` is slow
        for name in _LISTS:
            if text.count(f"s.{name}[") > 3:
                opening.append(f"{name} = s.{name}")
                text = text.replace(f"s.{name}[", f"{name}[")
        return self.program.procedure(parameters, [*opening, *text.splitlines()])


class Scope(Queries):
    """Writes expressions over local variables, which pass over a hook unless something could be listening at it."""

    def __init__(self, source: Source, text: object) -> None:
        super().__init__(source.program)
        self.source = source
        self.names: dict[e.Ref, str] = {}
        self._uses = Counter(find(text, e.Ref))
        self._assumed: list[int] | None = None

    def variable(self) -> str:
        return self.source.fresh()

    def read(self, ref: e.Ref) -> str:
        if ref not in self._bound and ref not in self.names:
            self.names[ref] = self.source.fresh()
        return self._bound.get(ref) or self.names[ref]

    def result(self, ref: e.Ref | None) -> str | None:
        """The variable for what an instruction makes, if any text goes on to read it."""
        return self.read(ref) if ref is not None and self._uses[ref] > 1 else None

    @contextmanager
    def assuming_quiet(self) -> Iterator[list[int]]:
        """What is written meanwhile holds only while none of the bits that are gathered is in `s.live`."""
        self._assumed = []
        yield self._assumed
        self._assumed = None

    def stirring(self, hooks: Sequence[Hook | None], event: Sequence[str]) -> str:
        """A quick test that something could hear the event at one of these hooks."""
        present = [hook for hook in hooks if hook]
        if any(hook.rules for hook in present):
            return "True"
        signs, bits = [], sum({hook.bit for hook in present})
        if self._assumed is not None:
            self._assumed += [hook.bit for hook in present]
        elif bits:
            signs.append(f"s.live & {bits:d}")
        for part in sorted({part for hook in present for part in hook.own}):
            faces = frozenset(face for hook in present for face in hook.own.get(part, ()))
            signs.append(f"{self.program.face_table(faces)}[{event[part]}]")
        return f"({' or '.join(signs)})" if signs else "False"

    def heeding(self, hook: Hook, x: str, heard: str, unheard: str) -> str:
        return _either(heard, self.stirring([hook], ("0", "0", x)), unheard)

    def measure(self, name: str, x: str) -> str:
        """A text such as "3 fame" only adds a number to its own card, and so can be looked up like a printed stat."""
        in_full, hook = super().measure(name, x), self.program.hooks.get(("modify", name))
        if not (hook and hook.own) or hook.rules or name in self.layout.counters or name in self.program.facts:
            return in_full
        table = self.program.routines.settled(hook)
        return f"({in_full} if s.live & {hook.bit | MARKED:d} or {table}[{x}] is None else {table}[{x}])"

    def allowed(self, verb: str, actor: str, objects: Sequence[str], chosen: bool = False) -> str:
        gate, in_full = self.program.gates[verb], super().allowed(verb, actor, objects, chosen)
        if gate.open or gate.can or verb == RESOLVE or self.source.verbs.count(verb) > 1:
            return in_full
        event, inner = (actor, self.read(e.THIS), *objects), Scope(self.source, ())
        inner._assumed = self._assumed
        self.source.verbs.append(verb)
        with inner.binding(list(zip((e.YOU, e.THIS, *(p.name for p in gate.verb.parameters)), event, strict=False))):
            only_if = inner.test(gate.verb.only_if)
        self.source.verbs.pop()
        return in_full if inner.names else _either(in_full, self.stirring([gate.cannot], event), only_if)


def _either(first: str, condition: str, second: str) -> str:
    return {"True": first, "False": second}.get(condition, f"({first} if {condition} else {second})")
