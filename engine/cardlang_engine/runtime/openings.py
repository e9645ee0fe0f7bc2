"""Looks one move ahead: what an instruction could do now, without doing it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find
from cardlang_engine.runtime.hooks import Context, bearer, context
from cardlang_engine.runtime.position import Position
from cardlang_engine.runtime.queries import Queries

if TYPE_CHECKING:
    from cardlang_engine.runtime.program import Program


def is_choice(value: e.Value) -> bool:
    return isinstance(value, e.Pick) and not value.random


def ways(q: Queries, act: i.Act, actor: str, pool: str | None = None, gated: bool = True) -> tuple[str, str]:
    """The item and the loops of a comprehension over every allowed tuple of the act's objects."""
    kinds = [parameter.kind for parameter in q.program.verbs[act.verb].parameters]
    names = [q.variable() for _ in act.objects]
    loops = " for _ in (0,)"
    if names:
        loops = f" for {names[0]} in {pool or q.candidates(act.objects[0], kinds[0])}"
        with q.binding([(act.result, names[0])] * (kinds[0] != "number")):
            for x, value, kind in zip(names[1:], act.objects[1:], kinds[1:], strict=True):
                loops += f" for {x} in {q.further(value, kind)}"
                loops += f" if {x}" if kind != "number" else ""
    chosen = bool(names) and is_choice(act.objects[0])
    if gated:
        loops += f" if {q.allowed(act.verb, actor, names, chosen)}"
    return f"({''.join(f'{x}, ' for x in names)})", loops


def _act_possible(q: Queries, act: i.Act, whole: bool) -> str:
    first = act.objects[0] if act.objects else None
    if isinstance(first, e.Top):  # which cards they are is not known yet
        size = f"{q.program.constant(q.program.piles.available)}(s, {q.place(first.place)})"
        return f"({size} >= {q.amount(first.count) if whole else 1})"
    actor = q.variable()
    item, loops = ways(q, act, actor)
    actors = f" for {actor} in {q.many(act.actor)}"
    if whole and isinstance(first, e.Pick):
        return f"(len({{{item}[0]{actors}{loops}}}) >= {q.amount(first.least)})"
    return f"any(True{actors}{loops})"


def possible(q: Queries, instruction: i.Instruction, whole: bool = False) -> str:
    """An expression for whether the instruction could do anything or, with `whole`, everything."""
    match instruction:
        case i.Act():
            return _act_possible(q, instruction, whole)
        case i.Sequence(steps):
            return f"({(' and ' if whole else ' or ').join(possible(q, s, whole) for s in steps) or whole})"
        case i.If(condition, then, otherwise):
            return f"({possible(q, then, whole)} if {q.test(condition)} else {possible(q, otherwise, whole)})"
        case i.Offer(options=options):
            each_way = [possible(q, option, whole) for option in options]
            return "True" if "True" in each_way else f"({' or '.join(each_way)})"
        case i.Attempt(action, _, otherwise, cost):
            return f"({possible(q, action, cost or whole)} or {possible(q, otherwise)})"
        case i.ForEach(each, things, body) | i.Rounds(each, things, _, body):
            x = q.variable()
            with q.binding([(each, x)]):
                return f"any({possible(q, body, whole)} for {x} in {q.many(things)})"
        case i.Repeat(times, body):
            return f"({q.amount(times)} > 0 and {possible(q, body, whole)})"
        case i.Change(counter, of, "add", amount) if whole:
            least = q.layout.counters[counter].least or 0
            return f"({q.amount(e.Measure(counter, of))} + {q.amount(amount)} >= {least})"
        case i.Steer("end", phase):
            return q.test(e.During(phase))
        case i.SetState(things):
            return f"bool({q.many(things)})"
    return "True"


def _reaching(q: Queries, instruction: i.Instruction, verb: str) -> Iterator[str]:
    """For each act with this verb, whether it could take `target` as things stand."""
    match instruction:
        case i.Act(objects=(first, *_)) if instruction.verb == verb and not isinstance(first, e.Top):
            pool = f"[target] * (target in {q.candidates(first, 'card')})"
            yield f"any(True{ways(q, instruction, q.one(instruction.actor), pool)[1]})"
        case i.If(condition, then, otherwise):
            # A condition on what the text has yet to do, such as a roll, could go either way.
            known = not find(condition, e.Rolled)
            for branch, test in ((then, condition), (otherwise, negate(condition))):
                for found in _reaching(q, branch, verb):
                    yield f"({q.test(test)} and {found})" if known else found
        case i.Attempt(action, then, otherwise, cost):
            yield from _reaching(q, i.sequence([action, otherwise]), verb)
            yield from (f"({possible(q, action, cost)} and {found})" for found in _reaching(q, then, verb))
        case i.Sequence(parts) | i.Offer(options=parts):
            for part in parts:
                yield from _reaching(q, part, verb)
        case i.ForEach(each, things, body):
            x = q.variable()
            with q.binding([(each, x)]):
                inner = list(_reaching(q, body, verb))
            yield from (f"any({found} for {x} in {q.many(things)})" for found in inner)
        case i.Repeat(body=body):
            yield from _reaching(q, body, verb)


class Capabilities:
    """What each card's own instructions could do. Compiled for a face when it is first asked about."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._query = cache(self._compile)

    def _compile(self, face: int, verb: str | None) -> tuple[Callable[[Position, Context, int], bool], Context]:
        q = Queries(self.program)
        text = self.program.layout.faces[face].meaning.instructions
        source = possible(q, text) if verb is None else " or ".join(_reaching(q, text, verb)) or "False"
        return self.program.function("s, v, target", source), ((),) * q.size

    def can_resolve(self, s: Position, card: int, actor: int) -> bool:
        query, blank = self._query(s.layout.face_of[card], None)
        return s.layout.face(card).manual or query(s, (*context(bearer(s, card, actor), card), *blank), 0)

    def reaches(self, s: Position, cards: Sequence[int], verb: str, targets: Sequence[int]) -> bool:
        for card in cards:
            query, blank = self._query(s.layout.face_of[card], verb)
            v = (*context(bearer(s, card, s.active), card), *blank)
            if any(query(s, v, target) for target in targets):
                return True
        return False
