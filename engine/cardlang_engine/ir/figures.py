"""Lowers the logging of the numbers that a step compares, for a program that is played at a table."""

from cardlang_engine.effects import values as e
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.queries import Queries
from cardlang_engine.rules import logbook
from cardlang_engine.rules.figures import Comparison, Figure


def logging(w: Queries, comparison: Comparison, known: list[Figure], cause: str) -> str:
    named = tupled(f"*{w.many(one)}" for one in comparison.named)
    figures = tupled(f"*{_values(w, figure, known.index(figure))}" for figure in comparison.figures)
    is_open = f"{w.constant(logbook.all_see)}(s, {w.constant(comparison.zones)}, {named})"
    return f"{is_open} and {w.constant(logbook.compare)}(s, {w.read(e.THIS)}, {cause}, {figures})"


def _values(w: Queries, figure: Figure, number: int) -> str:
    one = w.variable()
    with w.binding([(figure.each, one)]):
        amount = w.amount(figure.amount)
    about = "(0,)" if figure.of is None else w.many(figure.of)
    about = about if figure.each else f"[{one} for {one} in {about} if len({about}) == 1]"
    return f"[({number:d}, {one}, {amount}) for {one} in {about}]"
