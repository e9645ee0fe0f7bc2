"""Lowers the keeping of a trace, for the playouts of a traced program. It holds what their log would have said."""

from collections.abc import Sequence

from cardlang_engine.ir.scope import Scope
from cardlang_engine.rulebook import MOVE, ROLLED, TARGET
from cardlang_engine.rules.verbs import Action


def is_wanted(w: Scope, action: Action) -> bool:
    return w.out.traced and action.name not in (TARGET, ROLLED)


def event(w: Scope, action: Action, parts: Sequence[str]) -> None:
    if is_wanted(w, action):
        w.trace_cause()
        if action.name == MOVE:
            zone = parts[3] if parts[3].isdigit() else f"{parts[3]} if {parts[3]} >= 0 else ~{parts[3]}"
            w.out.do(f"trace.arrivals[{zone}].append({parts[2]})")
        if action.name in w.program.playing:
            w.out.do(f"trace.plays.append(({parts[0]}, ({parts[2 + action.kinds.index('card')]},)))")


def run(w: Scope, verb: str, actor: str, cards: str, zone: str) -> None:
    """For cards that a shortcut has moved."""
    if w.out.traced:
        with w.out.when(cards):
            w.trace_cause()
            w.out.do(f"trace.arrivals[{zone}] += {cards}")
            if verb in w.program.playing:
                w.out.do(f"trace.plays.append(({actor}, {cards}))")


def decision(w: Scope, player: str, options: str) -> None:
    out, turn = w.out, f"s.counts[{w.layout.turn_at}]"
    if out.traced:
        with out.when(f"len({options}) > 1"):
            w.trace_cause()
            out.do(f"trace.offers[{player}].append({options})")
            with out.when(f"trace.turn != {turn}"):
                out.do(f"trace.turn = {turn}", "trace.look()")
