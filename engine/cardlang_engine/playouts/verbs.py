"""Writes one event. While nothing hears of it, it is only the verb's own text and then the card's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardlang_engine.effects import values as e
from cardlang_engine.playouts import moves
from cardlang_engine.playouts.running import perform
from cardlang_engine.rulebook import RESOLVE
from cardlang_engine.runtime.events import Procedure
from cardlang_engine.runtime.movement import PRIMITIVES

if TYPE_CHECKING:
    from cardlang_engine.playouts.writing import Writer


def write(
    w: Writer, procedure: Procedure, event: Sequence[str], aim: str, happened: str | None, place: e.Place | None
) -> None:
    """`happened` is a variable for whether it did. `place` is the last object, where the text names it."""
    out, verb, whole = w.out, procedure.verb, f"({', '.join(event)})"
    in_full = f"{happened or '_'} = {w.constant(perform)}(s, {w.constant(procedure)}, {whole}, {aim}, {w.behind})"
    if verb.roles or verb.name == RESOLVE or verb.name in out.verbs:  # each of these needs a frame of its own
        out.write(in_full)
        return
    stirring = w.q.stirring(list(procedure.hooks.values()), event)
    if stirring == "False":
        _unheard(w, procedure, event, aim, happened, place)
        return
    out.write(f"if {stirring} and {w.constant(procedure)}.is_heard(s, {whole}): {in_full}")
    with out.block("else"):
        _unheard(w, procedure, event, aim, happened, place)


def _unheard(
    w: Writer, procedure: Procedure, event: Sequence[str], aim: str, happened: str | None, place: e.Place | None
) -> None:
    out, verb, program = w.out, procedure.verb, w.q.program
    out.write(*(f"s.records[{index}] += (({', '.join(event)}),)" for index in procedure.records))
    w.trace(verb.name, f"({', '.join(event)})")
    result = "True"
    if verb.body is not None:
        names = (e.YOU, e.THIS, *(parameter.name for parameter in verb.parameters))
        out.verbs.append(verb.name)
        with out.scope(verb.body, list(zip(names, event, strict=False))) as scope:
            type(w)(scope, verb.name, aim=aim, behind=w.behind).write(verb.body)
        out.verbs.pop()
    elif verb.name == moves.MOVE and place is not None:
        moves.write_move(w, event[2], event[3], place)
    else:
        result = out.hold(f"{w.constant(PRIMITIVES[verb.name])}(s, {', '.join([event[0], *event[2:]])})")
    out.write(*[f"{happened} = {result}"] * bool(happened))
    if verb.name in program.running_verbs:
        text = out.hold(f"{w.constant(program.routines.texts(verb.name))}[{event[2]}]")
        with out.when(text, result):
            out.write(f"{text}(s, {event[0]}, {event[2]}, {aim})")
