"""The functions that playouts of one program run: its turns, and each text. Each is written when first needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Modifier, Trigger
from cardlang_engine.effects.instructions import NOTHING, Instruction, Moment
from cardlang_engine.playouts.dealing import Dealer, dealers
from cardlang_engine.playouts.running import announce, carry_out
from cardlang_engine.playouts.source import Source
from cardlang_engine.playouts.writing import Writer
from cardlang_engine.rulebook import TURN, TURN_NUMBER, Face
from cardlang_engine.runtime.control import Setting
from cardlang_engine.runtime.hooks import Hook
from cardlang_engine.runtime.phases import MOST_TURNS, PhaseSteps
from cardlang_engine.runtime.position import AIM, CAUSE, MARKED, Frame, Position

if TYPE_CHECKING:
    from cardlang_engine.runtime.program import Program

Text = Callable[[Position, int, int, int], None]  # of the actor, the card, and the card that is aimed at


def _holds_unmarked(test: e.Test) -> bool:
    return all(isinstance(part, e.Not) and isinstance(part.test, e.InState) for part in e.conjuncts(test))


def _joined(spans: Iterable[slice]) -> list[slice]:
    joined: list[slice] = []
    for span in spans:
        joined.append(slice(joined.pop().start, span.stop) if joined and joined[-1].stop == span.start else span)
    return joined


class Routines:
    def __init__(self, program: Program) -> None:
        self.program, layout = program, program.layout
        self.always_live = MARKED * bool(layout.rows or layout.card_counters or layout.cards_hold)
        self.texts, self.settled = cache(self._texts), cache(self._settled)

    @cached_property
    def dealers(self) -> list[list[Dealer]]:
        return dealers(self.program)

    @cached_property
    def _bearers(self) -> list[tuple[int, int, bool]]:
        """Each card that has standing text, the bits of its hooks, and whether any of it applies from the start."""
        layout, hooks = self.program.layout, self.program.hooks.values()
        return [
            (
                card,
                layout.wakes[card],
                any(layout.face_of[card] in hook.borne.get(layout.start[card], ()) for hook in hooks),
            )
            for card in layout.cards
            if layout.wakes[card]
        ]

    def live(self, s: Position) -> int:
        """What `s.live` must hold, for a position that has come about in any way."""
        bits, start = self.always_live | MARKED * bool(s.lasting or s.hosts or any(s.flags)), s.layout.start
        for card, wakes, at_once in self._bearers:
            if at_once or s.where[card] != start[card]:
                bits |= wakes
        for effect in s.lasting:
            bits |= effect.listener.bits
        return bits

    def _settled(self, hook: Hook) -> str:
        """For each unmarked card, a stat with what its own text adds, or None if that depends on anything."""
        book, layout = self.program.rulebook, self.program.layout
        usual, least = book.usual_stats.get(hook.name, 0), book.least_stats.get(hook.name)

        def value(number: int, face: Face) -> int | None:
            total = face.stats.get(hook.name, usual)
            for listener in hook.own[2].get(number, ()):
                match listener.ability:
                    case Modifier(_, e.Role(e.Among(e.THIS)), "add", int(amount), e.ALWAYS) if (
                        listener.ability in face.meaning.abilities and _holds_unmarked(face.awake)
                    ):
                        total += amount
                    case _:
                        return None
            return total if least is None else max(least, total)

        by_face = [value(number, face) for number, face in enumerate(layout.faces)]
        return self.program.constant([by_face[face] for face in layout.face_of])

    def routine(self, instruction: Instruction, setting: Setting) -> Callable[[Position, Frame], None]:
        """All of a text, for a frame that the steps have made for it."""
        out = Source(self.program)
        with out.scope(instruction, (), setting.queries) as scope:
            aim = out.hold(f"v[{AIM}]")
            Writer(scope, setting.cause, setting.card_text, aim, behind=f"v[{CAUSE}]").write(instruction)
        return out.function("s, v")

    def _texts(self, verb: str) -> list[Text | None]:
        """For each card, its instructions if they run on this verb."""
        layout = self.program.layout

        def first_time(s: Position, actor: int, card: int, aim: int) -> None:
            face, out = layout.face(card), Source(self.program)
            you = out.hold(
                f"{self.program.constant(layout.holder)}[s.where[card]] or {0 if face.ownerless else 'actor'}"
            )
            with out.scope(face.meaning.instructions, [(e.YOU, you), (e.THIS, "card")]) as scope:
                Writer(scope, face.name, True, "aim").write(face.meaning.instructions)
            text = out.function("s, actor, card, aim")
            texts[:] = [text if layout.face(other) is face else old for other, old in enumerate(texts)]
            text(s, actor, card, aim)

        runs = [
            face.runs_on == verb and face.meaning.instructions != NOTHING and not face.manual for face in layout.faces
        ]
        texts: list[Text | None] = [first_time if runs[face] else None for face in layout.face_of]
        return texts

    @cached_property
    def turns(self) -> Callable[[Position], None]:
        """Plays whole turns, until the playout's last or the last that any game may have."""
        out = Source(self.program)
        out.write(f"last = min(playout.last_turn, {MOST_TURNS:d})")
        with out.block(f"while s.counts[{self.program.layout.offset[TURN_NUMBER]}] < last"):
            self._phase(out, self.program.phases[TURN], ())
        return out.function("s")

    def _phase(self, out: Source, steps: PhaseSteps, outer: tuple[str, ...]) -> None:
        constant, layout = self.program.constant, self.program.layout
        if "skip" in steps.steered:
            out.write(f"if s.skipped & {steps.bit:d}: s.skipped &= ~{steps.bit:d}")
        with out.block("else") if "skip" in steps.steered else out.when():
            if "end" in steps.steered or out.is_full:  # to end a phase early is to go back to its frame
                out.write(f"{constant(carry_out)}(s, {constant(steps)}.frame(s))")
                return
            inner = (*outer, steps.name)
            out.write(f"s.phases = {constant(inner)}")
            if steps.phase.rotates:
                out.write(f"s.active, s.next = s.next or s.active % {len(layout.players)} + 1, 0")
            out.write(*(f"s.records[{index}] = ()" for index in steps.records))
            for span in _joined(steps.counters):
                out.write(f"s.counts[{span.start}:{span.stop}] = {constant(layout.counts[span])}")
            out.write(*[f"s.counts[{layout.offset[TURN_NUMBER]}] += 1"] * (steps.name == TURN))
            out.write(f"if s.lasting: {constant(steps)}.expire(s, False)")
            you = out.hold("s.active")
            if self.program.traced:
                out.write(f"s.record('begin', ({you}, 0), (), {constant(steps.name)})")
            self._moment(out, "start", steps.name)
            with out.scope(steps.phase.body, [(e.YOU, you), (e.THIS, "0")]) as scope:
                Writer(scope, steps.name).write(steps.phase.body)
            for name in steps.phase.steps:
                self._phase(out, self.program.phases[name], inner)
            self._moment(out, "end", steps.name)
            out.write(f"if s.lasting: {constant(steps)}.expire(s, True)", f"s.phases = {constant(outer)}")

    def _moment(self, out: Source, when: str, phase: str) -> None:
        """Rules that always run at this moment are written in line, for as long as they are alone."""
        hook, constant = self.program.hooks.get((when, phase)), self.program.constant
        if hook is None:
            return
        in_full = f"{constant(announce)}(s, {constant(hook)})"
        rules = [(one.cause.name, one.ability) for one in hook.rules if isinstance(one.ability, Trigger)]
        if hook.own or any(rule != Trigger(Moment(phase, when == "end"), rule.body) for _, rule in rules):
            out.write(in_full)
            return
        out.write(f"if s.live & {hook.bit:d}: {in_full}")
        with out.block("else"):
            you = out.hold("s.active")
            for name, rule in rules:
                with out.scope(rule.body, [(e.YOU, you), (e.THIS, "0")]) as scope:
                    Writer(scope, name).write(rule.body)
