"""Lowers the logging of the numbers that a step compares, for a program that is played at a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardlang_engine.effects import values as e
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.rules import logbook
from cardlang_engine.rules.figures import Comparison, Figure

if TYPE_CHECKING:
    from cardlang_engine.ir.scope import Scope


def write(w: Scope, comparison: Comparison, known: list[Figure]) -> None:
    named = tupled(f"*{w.many(one)}" for one in comparison.named)
    figures = tupled(f"*{_values(w, figure, known.index(figure))}" for figure in comparison.figures)
    is_open = f"{w.constant(logbook.all_see)}(s, {w.constant(comparison.zones)}, {named})"
    w.log(f"{is_open} and {w.constant(logbook.compare)}(s, {w.read(e.THIS)}, {w.cause}, {figures})")


def _values(w: Scope, figure: Figure, number: int) -> str:
    one = w.variable()
    with w.binding([(figure.each, one)]):
        amount = w.amount(figure.amount)
    about = "(0,)" if figure.of is None else w.many(figure.of)
    about = about if figure.each else f"[{one} for {one} in {about} if len({about}) == 1]"
    return f"[({number:d}, {one}, {amount}) for {one} in {about}]"
