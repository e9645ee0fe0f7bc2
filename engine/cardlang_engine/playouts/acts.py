"""Writes an act: its objects are found, and the verb is done to each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.playouts import choices, moves, verbs
from cardlang_engine.playouts.running import affects
from cardlang_engine.runtime.acts import AFFECT, counts_off, is_watched_for_effects, pool_source, victim_of
from cardlang_engine.runtime.openings import is_choice
from cardlang_engine.runtime.whereabouts import home_of

if TYPE_CHECKING:
    from cardlang_engine.playouts.writing import Writer


def write(w: Writer, act: i.Act, preset: str | None) -> None:
    q, out = w.q, w.out
    first = act.objects[0] if act.objects else None
    picks_one = isinstance(first, e.Pick) and not first.random and (first.least, first.most) == (1, 1)
    if not picks_one and any(isinstance(value, e.Pick) for value in act.objects):
        _hand_over(w, act, preset)
        return
    actor = out.hold(q.one(act.actor))
    done = q.result(act.result)
    out.write(*[f"{done} = ()"] * bool(done))
    with _or_short(w, *[actor, _gets_through(w, f"s.player({actor})")] * (act.actor != e.YOU)):
        if picks_one:
            _one_of(w, act, actor, preset)
        elif quiet := moves.quiet_for_a_run(w, act):
            with out.when(quiet):
                moves.write_run(w, act, actor)
            if quiet != "True":
                with out.block("else"):
                    _each_of(w, act, actor)
        else:
            _each_of(w, act, actor)


def _hand_over(w: Writer, act: i.Act, preset: str | None) -> None:
    """ "Any number of" cards, where there are none, is not worth a frame."""
    first = act.objects[0]
    if isinstance(first, e.Pick) and first.least == 0 and act.actor == e.YOU and isinstance(first.among, e.Select):
        done = w.q.result(act.result)
        w.out.write(*[f"{done} = ()"] * bool(done))
        cards, test = w.q.candidates_of(first.among, x := w.out.fresh())
        with w.out.block(f"for {x} in {cards}"), w.out.when(test):
            w.hand_over(act, preset)
            w.out.write("break")
    else:
        w.hand_over(act, preset)


@contextmanager
def _or_short(w: Writer, *conditions: str) -> Iterator[None]:
    with w.out.when(*conditions):
        yield
    if w.short and set(conditions) - {"True", "(True)"}:
        with w.out.block("else"):
            w.fall_short()


def _gets_through(w: Writer, victim: str) -> str:
    """A test that no shield keeps a card's text from a player."""
    program = w.q.program
    if not is_watched_for_effects(program, w.card_text):
        return "True"
    procedure, this = program.procedures[AFFECT], w.q.read(e.THIS)
    stirring = w.q.stirring([*procedure.hooks.values(), procedure.gate.cannot], ("0", this, "0"))
    quiet = "False" if procedure.records or program.traced else f"not {stirring}"
    return f"({quiet} or {w.constant(affects)}(s, {w.constant(procedure)}, {this}, {victim}, {w.behind}))"


def _one_of(w: Writer, act: i.Act, actor: str, preset: str | None) -> None:
    assert is_choice(act.objects[0])
    out, objects = w.out, [w.out.fresh() for _ in act.objects]
    options = "True" if preset else choices.options_of(w, act, actor)
    with _or_short(w, options):
        out.write(f"{', '.join(objects)}, = {preset or choices.ask(w, actor, options)}[2]")
        _do(w, act, actor, objects)


def _each_of(w: Writer, act: i.Act, actor: str) -> None:
    q, out = w.q, w.out
    kinds = [parameter.kind for parameter in q.program.verbs[act.verb].parameters]
    wanted = out.fresh() if w.short else None
    shortcut = moves.shortcut(w, act, actor)
    with _objects(w, act, actor, wanted) as x:
        if shortcut:
            shortcut(x)
        with q.binding([(act.result, x)] * (kinds[:1] != ["number"])):
            further = [out.hold(q.value(value, kind)) for value, kind in zip(act.objects[1:], kinds[1:], strict=True)]
        present = [name for name, kind in zip(further, kinds[1:], strict=True) if kind != "number"]
        objects = [x, *further][: len(act.objects)]
        with out.when(
            *[name for name in present if name == "0" or not name.isdigit()], q.allowed(act.verb, actor, objects)
        ):
            out.write(*[f"{wanted} -= 1"] * bool(wanted))
            _do(w, act, actor, objects)
    if wanted:
        with out.block(f"if {wanted} > 0"):
            w.fall_short()


@contextmanager
def _objects(w: Writer, act: i.Act, actor: str, wanted: str | None) -> Iterator[str]:
    """A block that runs for each first object. It passes over a card that has left by the time that it is due."""
    q, out = w.q, w.out
    first = act.objects[0] if act.objects else None
    kind = q.program.verbs[act.verb].parameters[0].kind if act.objects else None
    x, zone = out.fresh(), out.fresh()
    home = home_of(q, first) if kind == "card" else None
    if first is None or kind in ("number", "place") or (isinstance(first, e.Ref) and q.is_single(first)):
        out.write(*[f"{wanted} = 1"] * bool(wanted))
        yield out.hold("0" if first is None or kind is None else q.value(first, kind))
    elif home and not wanted and all(q.program.is_static(test, q.about) for test in home.tests):
        out.write(f"{zone} = {q.place(home.place)}")
        with (
            out.block(f"for {x} in s.zones[{zone}].copy()"),
            out.when(q.test(e.all_of(home.tests), x), f"s.where[{x}] == {zone}"),
        ):
            yield x
    else:
        pool = out.hold(pool_source(act, q, actor))
        if wanted:
            out.write(f"{wanted} = {q.amount(first.count) if isinstance(first, e.Top) else f'len({pool}) or 1'}")
        if counts_off(act):
            held, again = out.fresh(), w.constant(q.program.piles.still_on_top)
            out.write(f"{held} = [(c, s.where[c]) for c in {pool}]")
            with out.block(f"while {held} := {again}(s, {held}, {actor}, {w.constant(act.verb)})"):
                out.write(f"{x} = {held}.pop(0)[0]")
                yield x
        elif kind == "card":
            placed = f"(({pool}[0], 0),) if len({pool}) == 1 else [(c, s.where[c]) for c in {pool}]"
            with out.block(f"for {x}, {zone} in {placed}"), out.when(f"(not {zone} or s.where[{x}] == {zone})"):
                yield x
        else:
            with out.block(f"for {x} in {pool}"):
                yield x


def _do(w: Writer, act: i.Act, actor: str, objects: Sequence[str]) -> None:
    """The objects are allowed, unless asking whether they can be affected has changed things."""
    q, out, procedure = w.q, w.out, w.q.program.procedures[act.verb]
    event = [actor, out.hold(q.one(act.source or e.THIS)), *objects]
    whole = f"({', '.join(event)})"
    victim = f"{w.constant(victim_of)}(s, {w.constant(procedure.verb)}, {whole}, {act.actor != e.YOU})"
    through = _gets_through(w, victim)
    unsure = (through != "True" or act.source is not None) and not procedure.gate.open
    with _or_short(w, through, f"{w.constant(procedure.gate)}.allows(s, {whole}, False)" if unsure else "True"):
        done = q.result(act.result) if objects else None
        happened = out.fresh() if done or w.short else None
        aim = w.aim if act.aim is None else out.hold(q.one(act.aim))
        place = act.objects[-1] if act.objects and isinstance(act.objects[-1], e.Place) else None
        verbs.write(w, procedure, event, aim, happened, place)
        if happened:
            with _or_short(w, happened):
                out.write(*([f"{done} += ({objects[procedure.main]},)"] if done else []))
