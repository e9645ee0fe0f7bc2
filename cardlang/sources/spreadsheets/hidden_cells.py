"""Leaves out of a row what its owner has struck out, and out of a table the columns that she has hidden."""

from collections.abc import Collection

from attrs import evolve

from cardlang.sources.spreadsheets import roles
from cardlang.sources.spreadsheets.cells import Terms
from cardlang.sources.spreadsheets.grid import Row, Tab, tidy
from cardlang.sources.spreadsheets.mapping import Mapping
from cardlang.sources.spreadsheets.type_styles import standing, struck_out
from cardlang.spelling import folded

_NEVER_PRINTED = ("Copies",)
_PLAYED = ("Name", "Id", "Types", "Text", "Deck", "Manual")


def as_seen(row: Row, left_out: Collection[int] = ()) -> Row:
    if not (row.styles or left_out):
        return row
    struck = {at: tidy(standing(runs)) for at, runs in row.styles.items() if struck_out(runs)}
    return evolve(row, cells={at: cell for at, cell in (row.cells | struck).items() if cell and at not in left_out})


def hidden_columns(tab: Tab, header: Row, mapping: Mapping, terms: Terms | None) -> dict[int, str]:
    """Those that are not read, each with the reason. One that something names, or that the game plays by, is read."""
    standing_cells = as_seen(header).cells
    filled = sorted({at for row in tab.sample if row.number >= header.number for at in row.cells})
    hidden = {at: "is hidden" for at in filled if any(at in columns for columns in tab.hidden_columns)}
    shown = {found.role for at, cell in standing_cells.items() if at not in hidden and (found := roles.guess(cell))}
    shown |= {choice.key for choice in mapping.columns}
    needed = {*_NEVER_PRINTED, *(_PLAYED if terms or mapping.for_a_game else ())} - shown
    chosen = {folded(choice.name) for choice in mapping.columns}
    named = {*mapping.in_layouts, *(terms.stats if terms else ())}
    named -= {folded(cell) for at, cell in standing_cells.items() if at not in hidden}

    def is_wanted(cell: str) -> bool:
        role = guess.role if (guess := roles.guess(cell)) else ""
        return folded(cell) in named or role in needed or folded(role) in named - set(map(folded, shown))

    left_out = {at: why for at, why in hidden.items() if not is_wanted(standing_cells.get(at, ""))}
    left_out |= {at: "is struck out" for at in header.cells if at not in standing_cells}
    return {at: why for at, why in left_out.items() if folded(header.cells.get(at, "")) not in chosen}
