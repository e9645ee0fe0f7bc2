"""Lowers the engine's own routines: running triggers, checking state rules, replacing events, and cards' texts."""

from cardlang_engine.effects import instructions as i
from cardlang_engine.ir.asking import OPTIONS, ask
from cardlang_engine.ir.code import Code, Pause
from cardlang_engine.ir.events import HEARD
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.scope import Scope, Text
from cardlang_engine.rulebook import Face
from cardlang_engine.rules import batches, continuous, lasting, logbook, replacements
from cardlang_engine.rules.hooks import COPY, STATE
from cardlang_engine.rules.verbs import Action
from cardlang_engine.state import shapes
from cardlang_engine.waiting import ByHand


def _bare(program: Linker, out: Code) -> Scope:
    return Scope(program, out, Text("", ()), "0")


def _set_off(w: Scope) -> str:
    return w.out.made(f"{w.constant(logbook.set_off)}(s)") if w.out.logged else ""


def _run_each(w: Scope, heard: str, gathers: bool = False) -> None:
    out, opened = w.out, _set_off(w)
    with out.each(heard, shapes.heard) as one:
        if gathers:
            out.jump("continue", out.made(f"{w.constant(batches.gather)}(s, {one})"))
        out.call(f"{one}[0].body", f"{one}[1]", f"{one}[2]")
    w.log(f"{w.constant(logbook.close_lines)}(s, {opened})")


def write_triggers(program: Linker, out: Code) -> None:
    """State rules come first."""
    heard, w = out.parameter(HEARD), _bare(program, out)
    w.check_state()
    _run_each(w, heard, program.gathers)


def write_check(program: Linker, out: Code) -> None:
    """All the rules that apply are found before any is run. It goes on for as long as that changes anything."""
    w, hook = _bare(program, out), program.hooks[STATE]
    last = out.new("None")
    with out.loop():
        with out.when(f"s.live & {hook.bit:d}", "s.lasting"):
            out.do(f"{w.constant(lasting.keep)}(s, {w.constant(lasting.still_so)}(s))")
        if copies := program.hooks.get(COPY):
            with out.when(f"{w.stirring([copies])} or s.looks is not s.layout.entities or s.memory.borrowed"):
                out.do(f"{w.constant(continuous.wear)}(s, *{w.constant(continuous.copies)}(s, {w.constant(copies)}))")
        due, met = out.variable(HEARD), out.variable()
        out.set(f"{due}, {met}", f"{w.constant(batches.due)}(s, {w.constant(hook)})")
        out.jump("break", f"not {due} and {met} == s.memory.met or ({due}, s.lasting) == {last}")
        out.set(last, f"({due}, s.lasting)")
        outer = out.new("s.now.settling")
        out.do(f"{due} = {w.constant(batches.settle)}(s, {due}, {met})")
        w.spend_steps("1")
        _run_each(w, due)
        out.do(f"s.now = s.now._replace(settling={outer})")


def write_carrying_out(program: Linker, out: Code) -> None:
    """Gives the plan back with what came of each event."""
    w, shape = _bare(program, out), shapes.many(shapes.planned)
    plan, cause = out.parameter(shape), out.parameter()
    done, events = out.new("()", shape), out.variable()
    with out.each(f"{w.constant(batches.by_doer)}({plan})", shape) as some:
        out.call(f"{some}[0].doer.all", some, cause, result=events)
        out.set(done, f"{done} + {w.constant(batches.with_outcomes)}({some}, {events})")
    out.give(done)


def write_replacing(program: Linker, action: Action, out: Code) -> None:
    """Gives the event as it finally stands, or None if some other text has taken its place."""
    event, heard, cause = map(out.parameter, (shapes.event_of(action.name), HEARD, None))
    w = Scope(program, out, Text("", ()), f"{event}[0]", f"{event}[1]")
    w.cause, pending, applied = cause, w.constant(replacements.pending), out.new("()")
    out.set(heard, f"{pending}(s, {heard})")
    with out.loop(heard):
        index = out.new("0")
        with out.when(f"len({heard}) > 1"):
            options = out.new(f"{w.constant(replacements.orders)}(s, {w.constant(action)}, {heard})", OPTIONS)
            with out.when(options):
                out.set(index, f"{ask(w, out.new(f'{options}[0][1]'), options, i.NOTHING)}[0].branch")
        one = out.new(f"{heard}[{index}]", shapes.heard)
        out.set(heard, f"{heard}[:{index}] + {heard}[{index} + 1:]")
        out.jump("continue", out.made(f"{one}[0].once and not {w.constant(lasting.use_up)}(s, *{one}[:2])"))
        out.set(applied, f"{applied} + (({one}[0], {one}[1][1]),)")
        w.spend_steps("1")
        with out.when(f"{one}[0].amended") as otherwise:
            out.set(event, f"{one}[0].amended(s, {one}[1], {event})")
            w.log(f"s.record({w.constant(logbook.APPLIES)}, {one}[1][:2], (-1, s.seen[{one}[1][1]]), {one}[0].cause)")
            w.trace_cause(f"{one}[0].cause")
            with out.when(
                f"not {event}" + f" or not {w.constant(action)}.allows(s, {event}, False)" * (not action.is_open)
            ):
                out.give("None")
            out.set(heard, f"{pending}(s, {w.constant(action.hooks['instead'])}.hearing(s, {event}), {applied})")
        with out.within(otherwise):
            outer, opened, done = out.new("s.now.replacing"), _set_off(w), out.variable()
            out.do(f"s.now = s.now._replace(replacing={outer} + {applied})")
            out.call(f"{one}[0].body", f"{one}[1]", event, result=done)
            out.do(f"s.now = s.now._replace(replacing={outer})")
            w.log(f"{w.constant(logbook.close_lines)}(s, {opened})")
            with out.when(done):
                out.give("None")
    out.give(event)


def write_text(program: Linker, face: Face, out: Code) -> None:
    """A card's own instructions."""
    actor, card, aim = (out.parameter(shapes.cards) for _ in range(3))
    you = out.new(
        f"{program.constant(program.layout.holder)}[s.where[{card}]] or {0 if face.ownerless else actor}", shapes.cards
    )
    w = Scope(program, out, Text(face.name, face.meaning, True), you, card, aim)
    if face.manual:
        out.add(Pause(f"{w.constant(ByHand)}(s.player({you}) or s.active, {card}, {you})"))
    else:
        w.write(face.meaning.instructions)


def write_staged(program: Linker, text: Text, instruction: i.Instruction, out: Code) -> Scope:
    """An instruction from outside the rules, for whoever is given as "you" and "this card"."""
    w = Scope(program, out, text, out.parameter(shapes.cards), out.parameter(shapes.cards))
    w.write(instruction)
    return w
