"""Reads the size of a zone that is a grid, and declares the words that only a game with one has."""

from itertools import product
from typing import NamedTuple

from attrs import evolve

from cardlang.lexicon.phrases import BUILT_IN, Reading
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.sources.blocks import Block
from cardlang_engine.effects.values import Bearing
from cardlang_engine.rulebook import Zone

MOST_LINES = 12  # rows, or columns
BEARINGS: dict[str, Bearing] = {
    **dict.fromkeys(("in the same row as", "in the row of"), "row"),
    **dict.fromkeys(("in the same column as", "in the same lane as"), "column"),
    "behind": "behind",
    **dict.fromkeys(("in front of", "ahead of"), "ahead"),
}
STEPS: dict[str, Bearing] = {
    **dict.fromkeys(("forward", "forwards"), "ahead"),
    **dict.fromkeys(("backward", "backwards"), "behind"),
    **dict.fromkeys(("left", "to the left"), "left"),
    **dict.fromkeys(("right", "to the right"), "right"),
}


class Line(NamedTuple):
    """A row, a column, or where two cross. 0 is any."""

    row: int = 0
    column: int = 0


THIS_LANE = Line(0, -1)


def sized(zone: Zone, block: Block) -> Zone:
    if block.get("Columns") and block.get("Lanes"):
        raise block.need("Lanes").error("bad-value", "Lanes are columns, so give only one of the two")
    for key in ("Rows", "Columns", "Lanes", "Capacity"):
        if (number := block.number(key)) is not None and (number < 1 or (number > MOST_LINES and key != "Capacity")):
            limit = "at least 1" if key == "Capacity" else f"from 1 to {MOST_LINES}"
            raise block.need(key).error("bad-value", f"{key} must be {limit}")
    rows, columns = block.number("Rows"), block.number("Columns") or block.number("Lanes")
    zone = evolve(zone, capacity=block.number("Capacity"))
    if not (rows or columns):
        return zone
    if zone.seen_by != "everyone":
        raise block.need("Seen by").error("bad-value", "Everyone sees a grid", "To hide a card, turn it face-down.")
    return evolve(zone, rows=rows or 1, columns=columns or 1, table=True)


def grids_of(vocabulary: Vocabulary) -> list[Zone]:
    return [zone for zone in vocabulary.zones.values() if zone.columns]


def declare(vocabulary: Vocabulary) -> None:
    grids, add = grids_of(vocabulary), vocabulary.lexicon.add
    if not grids:
        return
    for noun in ("space", "row", "column", "lane"):
        vocabulary.add_noun(noun, "word", origin=BUILT_IN)
    for phrase in BEARINGS:
        add(phrase, Reading("NEAR", phrase, BUILT_IN))
        add(phrase, Reading("PREPOSITION", phrase, BUILT_IN))
    for phrase in STEPS:
        add(phrase, Reading("PLACE", phrase, BUILT_IN))
    for phrase, line in _lines(grids).items():
        add(f"in {phrase}", Reading("AFTERWORD", line, BUILT_IN))
        for preposition in ("in", "into", "to"):
            add(f"{preposition} {phrase}", Reading("PLACE", line, BUILT_IN))


def _lines(grids: list[Zone]) -> dict[str, Line]:
    rows, columns = max(zone.rows for zone in grids), max(zone.columns for zone in grids)
    found = {"the front row": Line(1)} | {f"row {row}": Line(row) for row in range(1, rows + 1)}
    found |= dict.fromkeys(("this lane", "this column"), THIS_LANE)
    if all(zone.rows == rows for zone in grids):
        found["the back row"] = Line(rows)
    for noun, row, column in product(("column", "lane"), range(rows + 1), range(1, columns + 1)):
        found[f"row {row}, " * bool(row) + f"{noun} {column}"] = Line(row, column)
    return found
