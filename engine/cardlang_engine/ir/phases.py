"""Lowers the sequence of play: phases within phases, and what starts, ends and expires with each."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Trigger
from cardlang_engine.ir.code import Code, Guarded, Pause, Routine
from cardlang_engine.ir.events import HEARD
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.scope import Scope, Text, lower
from cardlang_engine.rulebook import SET_UP, TURN, Phase
from cardlang_engine.rules import lasting, limits, logbook
from cardlang_engine.rules.players import next_to_play
from cardlang_engine.state.index import reindex
from cardlang_engine.state.layout import MOST_STEPS
from cardlang_engine.state.position import BEGIN, Position
from cardlang_engine.waiting import Milestone


def path_to(name: str, phases: Iterable[Phase]) -> tuple[str, ...]:
    """The phases that this one is a step of, outermost first, and then itself."""
    parents, path = {step: one.name for one in phases for step in one.steps}, [name]
    while path[0] in parents:
        path.insert(0, parents[path[0]])
    return tuple(path)


def routine_for(program: Linker, name: str) -> Routine:
    def write(out: Code) -> None:
        (phase := _Phase(program, out, name, None)).w.spend_steps("2" if phase.phase.steps else "1")
        phase.write()

    return program.once(("phase", name), lambda: program.routine(name, write))


def write_game(program: Linker, out: Code) -> None:
    """Sets up, and then plays turns until something ends the game."""
    _Phase(program, out, SET_UP, ()).scheduled(in_line=False)
    with out.loop():
        _Phase(program, out, path_to(TURN, program.rulebook.phases)[0], ()).scheduled()


def keep_records(s: Position, indexes: Iterable[int]) -> None:
    """Each player's last one is kept."""
    if s.turn:
        others = [one for one in s.memory.earlier if one[0] not in indexes or one[1] != s.active]
        s.memory = s.memory._replace(earlier=(*others, *((index, s.active, s.records[index]) for index in indexes)))


def clear_states(s: Position, bits: int) -> None:
    for entity in [entity for entity, flags in enumerate(s.flags) if flags & bits]:
        s.flags[entity] &= ~bits
    reindex(s)


def cut_short(s: Position, name: str, now: object, around: object) -> None:
    """The phases inside one that a text has ended are over too."""
    kept = s.phases.index(name) + 1
    for inner in s.phases[kept:]:
        lasting.expire(s, inner, True)
    s.phases, s.now, s.around = s.phases[:kept], now, around  # type: ignore[assignment]


def _joined(spans: Iterable[range]) -> list[range]:
    joined: list[range] = []
    for span in spans:
        joined.append(range(joined.pop().start, span.stop) if joined and joined[-1].stop == span.start else span)
    return joined


class _Phase:
    """`outer` is the phases around it, where those are known before play."""

    def __init__(self, program: Linker, out: Code, name: str, outer: tuple[str, ...] | None) -> None:
        self.program, self.out, self.layout, self.name, self.outer = program, out, program.layout, name, outer
        self.phase, self.known = program.phases[name], program.constant(name)
        self.w = Scope(program, out, Text(name, ()), "s.active")

    def scheduled(self, in_line: bool = True) -> None:
        """Plays the phase in its place in the sequence, unless it is skipped or jumped over."""
        out, w, bit, until = self.out, self.w, self.layout.phase_bit[self.name], self.phase.until
        with out.when("True" if out.hurried else f"not s.jump or s.jump[0] == {self.known}"):
            with nullcontext() if until is None else out.loop(f"s.jump or not {w.test(until)}"):
                if until is not None:
                    w.spend_steps("1")
                with out.when(
                    f"s.skipped & {bit:d}" if "skip" in self.program.steered[self.name] else "False"
                ) as played:
                    out.do(f"s.skipped &= ~{bit:d}")
                with out.within(played):
                    if out.hurried and in_line and not out.is_full:
                        self.write()
                    else:
                        out.call(w.constant(routine_for(self.program, self.name)))

    def write(self) -> None:
        out, w, constant = self.out, self.w, self.program.constant
        inner = None if self.outer is None else (*self.outer, self.name)
        outer = out.new("s.phases") if inner is None else constant(self.outer)
        opened = out.made(f"{constant(logbook.set_off)}(s)") if out.logged and inner is None else None
        jumping = "False" if out.hurried else out.new("len(s.jump) > 1")
        with out.when("False" if out.hurried else "s.jump") as afresh:
            out.do("s.jump = s.jump[1:]")
        with out.within(afresh):
            self._reset()
        out.do(f"s.phases = {outer} + ({self.known},)" if inner is None else f"s.phases = {constant(inner)}")
        with self._guarded():
            with out.when("True" if out.hurried else f"not {jumping}"):
                you = out.new("s.active")
                w.log(f"s.record({constant(BEGIN)}, ({you}, 0), (), {self.known})")
                if out.traced and self.name == TURN:
                    out.do(f"trace.first = trace.first or {you}")
                self._milestone(False)
                self._moment(False)
                Scope(self.program, out, Text(self.name, self.phase.body), you).write(self.phase.body)
            for name in self.phase.steps:
                _Phase(self.program, out, name, inner).scheduled()
        with self._guarded():
            self._moment(True)
        self._expire(True)
        self._milestone(True)
        out.do(f"s.phases = {outer}")
        if opened:
            w.log(f"{constant(logbook.close_lines)}(s, {opened})")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        out = self.out
        if "end" not in self.program.steered[self.name]:
            yield
            return
        now, around = out.new("s.now"), out.new("s.around")
        out.add(guarded := Guarded(self.name, self.known))
        with out.within(guarded.recovery):
            out.do(f"{self.w.constant(cut_short)}(s, {self.known}, {now}, {around})")
        with out.within(guarded.body, 1):
            yield

    def _milestone(self, end: bool) -> None:
        if not self.out.hurried:
            with self.out.when("s.watched"):
                self.out.add(Pause(self.w.constant(Milestone(self.name, end))))

    def _reset(self) -> None:
        out, program, layout, constant = self.out, self.program, self.layout, self.program.constant
        turn = f"s.counts[{layout.turn_at}]"
        if self.name == TURN:
            with out.when(f"{turn} >= s.last_turn"):
                out.do(f"{constant(limits.out_of_turns)}(s)")
        records = [index for (_, name), index in program.records.items() if name == self.name]
        if kept := program.kept_records.intersection(records):
            out.do(f"{constant(keep_records)}(s, {tuple(sorted(kept))})")
        if states := sum(layout.state_bit[one.name] for one in program.rulebook.states if one.resets == self.name):
            out.do(f"{constant(clear_states)}(s, {states:d})")
        if self.phase.rotates:
            following = f"s.next or s.active % {len(layout.players)} + 1"
            out.do(f"s.active, s.next = {f'{constant(next_to_play)}(s)' if program.players_drop_out else following}, 0")
        out.do(*(f"s.records[{index}] = ()" for index in records))
        for span in _joined(layout.span(one.name) for one in layout.counters.values() if one.resets == self.name):
            out.do(f"s.counts[{span.start}:{span.stop}] = {constant(layout.counts[span.start : span.stop])}")
        if facts := {fact.name for fact in program.facts.values() if self.name in fact.resets}:
            out.do(f"s.asked = {{key: x for key, x in s.asked.items() if key[0] not in {constant(facts)}}}")
        if self.name == TURN:
            out.do(f"{turn} += 1")
            with out.when("s.steps"):
                is_early = f"s.steps < {limits.MOST_STEPS_IN_ALL - MOST_STEPS:d}"
                out.do(f"s.limit = s.steps + {MOST_STEPS:d} if {is_early} else {limits.MOST_STEPS_IN_ALL:d}")
            if e.LastRoll in program.uses:
                out.do("s.memory = s.memory._replace(rolls=())")
        self._expire(False)

    def _expire(self, end: bool) -> None:
        if self.program.expiring.isdisjoint({(self.name, end), (None, end)}):
            return
        with self.out.when("s.lasting"):
            self.out.do(f"{self.w.constant(lasting.expire)}(s, {self.known}, {end})")
            if end:
                self.w.check_state()

    def _moment(self, end: bool) -> None:
        """Rules that always run at this moment are written in line, for as long as they are alone."""
        out, w, hook = self.out, self.w, self.program.hooks.get(("end" if end else "start", self.name))
        if not end:
            w.check_state()
        if hook is None:
            return
        bodies = [(one.cause, one.ability.body) for one in hook.rules if isinstance(one.ability, Trigger)]
        plain = [Trigger(i.Moment(self.name, end), body) for _, body in bodies] == [one.ability for one in hook.rules]
        alone = out.hurried and plain and not (hook.own or hook.granted or out.is_full)
        with out.when((f"s.live & {hook.bits:d}" if hook.bits else "False") if alone else "True") as quiet:
            with out.when(heard := out.new(f"{w.constant(hook)}.hearing(s, (s.active, 0))", HEARD)):
                out.call(w.constant(self.program.triggers), out.made(f"{w.constant(lasting.spend)}(s, {heard})", HEARD))
        if alone and bodies:
            with out.within(quiet):
                w.check_state()
                you = out.new("s.active")
                for name, body in bodies:
                    Scope(self.program, out, Text(name, body), you).write(body)


@lower.register
def _steer(steer: i.Steer, w: Scope, preset: str | None) -> None:
    out, name = w.out, w.constant(steer.phase)
    if steer.how == "skip":
        out.do(f"s.skipped |= {w.layout.phase_bit[steer.phase]:d}")
    elif steer.how == "end":
        with out.when(f"{name} in s.phases"):
            out.do(f"raise PhaseEnded({name})")
    else:
        with out.when(f"{name} not in s.phases"):
            w.spend_steps("2")
            out.call(w.constant(routine_for(w.program, steer.phase)))
