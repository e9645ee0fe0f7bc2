"""Shows the cards' strengths, and a drafted erratum: in words, and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import asdict

from cardlang.playtest.lab.strengths import Strength
from cardlang.playtest.lab.summary import told
from cardlang.review.evening_out import Draft
from cardlang.sources.command_lines import argument


def _verdict(one: Strength) -> str:
    return ("too strong" if one.surplus.value > 0 else "too weak") * one.stands_out


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        figures = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True) if width)
        yield "  ".join(["", name.ljust(widths[0]), *figures]).rstrip()


def _cells(one: Strength) -> list[str]:
    return [told(one.worth, "points"), told(one.surplus, "points"), _verdict(one)]


def ranking(found: Sequence[Strength], price: str | None) -> Iterator[str]:
    if not found:
        yield "\nNo card's strength could be measured."
        return
    yield "\nWhat one copy of each card adds to its side's chance of winning, in points:"
    price = price if any(one.cost is not None for one in found) else None
    heads = ["Card", price or "", "Strength", f"Beside its {price}" if price else "Beside the usual", ""]
    yield from _table([heads, *([one.name, "" if one.cost is None else str(one.cost), *_cells(one)] for one in found)])
    if odd := [one for one in found if one.stands_out]:
        yield f"\nThese stand out: {', '.join(f'{one.name} ({_verdict(one)})' for one in odd)}."
        yield f"To draft an erratum for one, add: --even-out {argument(odd[0].name)}"
    else:
        yield "\nNo card stands out."


def document(one: Strength) -> dict[str, Any]:
    """It is an estimate itself."""
    rest = {"cost": one.cost, "tried_as": one.way, "trials": one.trials, "stands_out": one.stands_out}
    return asdict(one.worth) | {"surplus": asdict(one.surplus)} | rest


def drafting(draft: Draft) -> Iterator[str]:
    dial = draft.dial
    yield f"\n{dial.card.name}, with {'the number in its text' if dial.key == 'Text' else f'its {dial.key}'} at:"
    rows = ([f"{value}{' (now)' * (value == dial.now)}", *_cells(one)] for value, one in draft.tried.items())
    yield from _table([["", "Strength", "Beside the usual", ""], *rows])
    if draft.erratum is None:
        yield '\nNone of these is clearly better. Try another number or range: --even-out "CARD: KEY from 1 to 4".'
        return
    yield f"\n{draft.erratum}"
    if draft.tried[draft.best].stands_out:
        yield "This is the best that was tried, but the card still stands out."
    yield from [f"It breaks this ruling: {name}" for name in draft.broken_rulings] or ["It breaks no ruling."]


def draft_document(draft: Draft) -> dict[str, Any]:
    return {
        "card": draft.dial.card.name,
        "key": draft.dial.key,
        "was": draft.dial.now,
        "value": draft.best,
        "tried": {str(value): document(one) for value, one in draft.tried.items()},
        "text": draft.erratum,
        "broken_rulings": list(draft.broken_rulings),
    }
