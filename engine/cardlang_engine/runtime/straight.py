"""Compiles instructions that can never pause into plain functions, for play that nobody is watching.

Such a function does just what the steps would, with no frames. It is used only while chance is lent and no log is
kept, and never in a game that asks facts of the table, since only then can nothing stop it halfway.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import counter_verb
from cardlang_engine.runtime.position import Frame, Position

if TYPE_CHECKING:
    from cardlang_engine.runtime.control import Setting

Straight = Callable[[Position, Frame], None]


class _CanPause(Exception):
    pass


def straight(instruction: i.Instruction, setting: Setting) -> Straight | None:
    program = setting.queries.program
    if program.facts or program.merging or setting.secrets_at is not None or find(instruction, e.Passed):
        return None
    try:
        return program.procedure("s, v", list(_lines(instruction, setting)))
    except _CanPause:
        return None


def _indented(lines: Iterator[str]) -> list[str]:
    return [f" {line}" for line in lines] or [" pass"]


def _lines(instruction: i.Instruction, setting: Setting) -> Iterator[str]:
    q = setting.queries
    match instruction:
        case i.Sequence(steps):
            for step in steps:
                yield from _lines(step, setting)
        case i.If(condition, then, otherwise):
            yield from (f"if {q.test(condition)}:", *_indented(_lines(then, setting)))
            yield from ("else:", *_indented(_lines(otherwise, setting)))
        case i.Note(amount, result):
            yield f"v[{q.entry(result)}] = ({q.amount(amount)},)"
        case i.GoNext(player, False):
            yield f"s.next = {q.player(player)} or s.next"
        case i.Change():
            yield from _change(instruction, setting)
        case i.Act():
            yield from _act(instruction, setting)
        case _:
            raise _CanPause


def _short(setting: Setting) -> str:
    return "pass" if setting.short_at is None else f"v[{setting.short_at}] = True"


def _change(change: i.Change, setting: Setting) -> Iterator[str]:
    q = setting.queries
    if any(q.program.is_heard(counter_verb(change.counter, gained)) for gained in (True, False)):
        raise _CanPause
    counter = q.layout.counters[change.counter]
    holder = "s.player(x)" if counter.of == "player" else "x"
    if counter.of == "player" and change.of == e.YOU and not q.program.cards_act:
        holder = "x"
    yield f"by = {q.amount(change.amount)}"
    yield f"for x in {'(0,)' if change.of is None else q.many(change.of)}:"
    yield f" at = {q.layout.offset[change.counter]:d} + {holder}"
    yield f" value = {'by' if change.how == 'set' else 's.counts[at] + by'}"
    for sign, limit in (("<", counter.least), (">", counter.most)):
        if limit is not None:
            yield f" if value {sign} {limit:d}: value = {limit:d}; {_short(setting)}"
    yield " s.counts[at] = value"


def _act(act: i.Act, setting: Setting) -> Iterator[str]:
    from cardlang_engine.runtime.acts import is_watched_for_effects, pool_source

    q = setting.queries
    procedure = q.program.procedures[act.verb]
    picks = any(isinstance(value, e.Pick) for value in act.objects)
    if picks or act.source is not None or is_watched_for_effects(setting) or procedure.unheard is None:
        raise _CanPause
    kinds = [parameter.kind for parameter in procedure.verb.parameters]
    main = procedure.main
    done = None if act.result is None else f"v[{q.entry(act.result)}]"
    first = act.objects[0] if act.objects else None
    least = q.amount(first.count) if isinstance(first, e.Top) else "len(pool) or 1"
    with q.binding([(act.result, "x")] * (kinds[:1] != ["number"])):
        further = [q.value(value, kind) for value, kind in zip(act.objects[1:], kinds[1:], strict=True)]
    objects = [f"o{n}" if n else "x" for n in range(len(act.objects))]
    present = [name for name, kind in zip(objects[1:], kinds[1:], strict=True) if kind != "number"]
    yield f"actor = {q.one(act.actor)}"
    yield from [f"{done} = ()"] * bool(done)
    yield f"pool = {pool_source(act, q)}" + " if actor else ()" * (act.actor != e.YOU)
    yield from [f"wanted = {least}"] * (setting.short_at is not None)
    if kinds[:1] == ["card"] and not (isinstance(first, e.Things) and q.is_single(first)):
        yield from ("for x, zone in [(x, s.where[x]) for x in pool]:", " if s.where[x] != zone: continue")
    else:
        yield "for x in pool:"
    yield from (f" {name} = {source}" for name, source in zip(objects[1:], further, strict=True))
    yield f" if not ({' and '.join([*present, q.allowed(act.verb, 'actor', objects)])}): continue"
    yield f" if {procedure.call_source(['actor', q.one(e.THIS), *objects])}:"
    yield f"  {done} += ({objects[main]},)" if done and objects else "  pass"
    if setting.short_at is not None:
        yield from ("  wanted -= 1", f"if wanted > 0: {_short(setting)}")
