"""Changes, adds and deletes the cards of one spreadsheet. What is written is read back before it is handed over."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from cardlang.diagnostics import Diagnostic
from cardlang.sources.blocks import Block
from cardlang.sources.extents import require_short
from cardlang.sources.passages import Passage
from cardlang.sources.rewriting import Form
from cardlang.sources.spreadsheets.archives import unpacking
from cardlang.sources.spreadsheets.cells import Terms, count_in, value_of
from cardlang.sources.spreadsheets.formats import read_tabs
from cardlang.sources.spreadsheets.grid import UNSEEN, Row
from cardlang.sources.spreadsheets.hidden_cells import as_seen
from cardlang.sources.spreadsheets.mapping import Mapping
from cardlang.sources.spreadsheets.rows import Table
from cardlang.sources.spreadsheets.tabs import card_tabs
from cardlang.sources.spreadsheets.writing import values
from cardlang.sources.spreadsheets.writing.books import Book, Cell, Content, edit_there
from cardlang.sources.spreadsheets.writing.formulas import dependents
from cardlang.sources.spreadsheets.writing.opening import open_book
from cardlang.sources.spreadsheets.writing.results import refreshed
from cardlang.sources.spreadsheets.writing.rich_text import struck_letters
from cardlang.spelling import folded

Values = dict[str, str]  # by the card's key, with "Name" among them
_WORDED = ("Name", "Text", "Flavour", "Notes", "Types", "Art", "Back")  # no part of these is only a number's format


@frozen
class CardEdit:
    """With no `card` it adds one, on `tab`. With no `form` it deletes one. A form holds only what is to be written."""

    card: Block | None
    form: Form | None
    tab: str | None = None


@frozen(eq=False)
class _CardRow:
    """One row as it is read, before identical ones are added up. `keys` is shared by the rows under one header."""

    card: Block
    header: Row
    keys: dict[str, list[int]]
    mapping: Mapping

    @property
    def cell(self) -> Cell:
        return Cell(self.card.title.tab, self.card.title.lines[0].number or 0, self.card.title.cell or 1)

    @property
    def values(self) -> Values:
        return {"Name": self.card.name} | {field.key: field.value.text for field in self.card.fields}


class _Reading:
    def __init__(self, data: bytes, file: str, mappings: Sequence[Mapping], terms: Terms | None) -> None:
        self.problems: list[Diagnostic] = []
        self.tabs = read_tabs(data, file, self.problems)
        self.rows: list[_CardRow] = []
        self.empty: list[_CardRow] = []  # for each tab, where a first card would follow
        for tab, header, mapping in card_tabs(self.tabs, mappings, file, self.problems):
            table = Table(tab, header, mapping, terms, self.problems)
            self.empty.append(
                _CardRow(Block("Card", Passage.of("", file, header.number, 1, tab.name)), header, table.keys, mapping)
            )
            self.rows += [_CardRow(card, table.header, table.keys, mapping) for card in table.cards()]


def edited(
    data: bytes, file: str, mappings: Sequence[Mapping], terms: Terms | None, edits: Sequence[CardEdit]
) -> bytes:
    """A number is stored as text only where the cell's format would show it as something else."""
    with unpacking(file):
        for as_text in (False, True):
            before = _Reading(data, file, mappings, terms)
            editor = _Editor(before, data, file, terms, as_text)
            for edit in edits:
                editor.apply(edit)
            after = _Reading(written := editor.finished(), file, mappings, terms)
            if sums := _sums_mended(before, after, written, file):
                after = _Reading(written := sums, file, mappings, terms)
            if Counter(editor.likeness(one.values) for one in after.rows) == editor.expected():
                require_short(row.card for row in after.rows)  # or the list could not be opened again to mend it
                return written
    known = {one.message for one in before.problems}
    reasons = [_reason(one) for one in after.problems if one.message not in known]
    reason = reasons[0] if reasons else "Its cells may be merged, or be read in a way of their own"
    cell = next(iter(editor.changed), None)
    raise edit_there(f'"{Path(file).name}" would not read as you typed it. {reason}', file, cell)


def _sums_mended(before: _Reading, after: _Reading, data: bytes, file: str) -> bytes | None:
    """A number typed alone under the copies is their sum. Once it no longer adds up, it would be a row of blanks."""
    bare = [[row for row in one.rows if row.card.title.stand_in and len(row.values) == 2] for one in (before, after)]
    if bare[0] or not bare[1] or any("Copies" not in row.values for row in bare[1]):
        return None
    book = open_book(data, file, after.tabs)
    for row in bare[1]:
        above = (
            one for one in after.rows if one.cell.tab == row.cell.tab and one.cell < row.cell and one not in bare[1]
        )
        if (cell := row.cell._replace(column=row.keys["Copies"][0])) not in {one.cell for one in book.formulas()}:
            book.write(cell, values.content(str(sum(int(one.card.text("Copies") or 1) for one in above))))
    return book.data()


def _reason(problem: Diagnostic) -> str:
    is_guess = problem.code == "guessed-encoding"
    return 'Its encoding has to be guessed, so first save it as "CSV UTF-8"' if is_guess else problem.message


class _Editor:
    def __init__(self, reading: _Reading, data: bytes, file: str, terms: Terms | None, as_text: bool) -> None:
        self.reading, self.file, self.terms, self.as_text = reading, file, terms, as_text
        tabs = read_tabs(data, file, [])
        self.book: Book = open_book(data, file, tabs)
        self.rows = {(tab.name, row.number): row for tab in tabs for row in tab.rows()}
        self.cells = {
            Cell(tab, number, at): as_seen(row).cells.get(at, "")
            for (tab, number), row in self.rows.items()
            for at in row.cells
        }
        self.formulas = {formula.cell: formula for formula in self.book.formulas()}
        self.values = self.book.values() if self.formulas else {}
        self.changed: list[Cell] = []
        self.kept = {row: row.values for row in reading.rows}
        self.added: list[Values] = []
        self.derived: set[str] = set()  # the keys in which a formula has a new result

    def apply(self, edit: CardEdit) -> None:
        typed = {"Name": edit.form.name} | dict(edit.form.entries) if edit.form else {}
        typed = {key: UNSEEN.sub("", value).strip() for key, value in typed.items()}
        if edit.card is None:
            return self._add(typed, edit.tab)
        at = edit.card.title.locate()
        first = next((row for row in self.kept if row.cell[:2] == (at.tab, at.line)), None)
        if first is None or first.card.name != edit.card.name:
            raise edit_there(f'"{edit.card.name}" is no longer in row {at.line}', self.file)
        alike = [row for row in self.kept if row.card.name == first.card.name and _printed(row) == _printed(first)]
        if len(alike) > 1 and (copies := count_in(typed.get("Copies", ""))) is not None:
            others = sum(int(row.card.text("Copies") or 1) for row in alike[1:])
            if copies <= others:
                message = f'The copies of "{first.card.name}" are added up from {len(alike)} rows'
                raise edit_there(message, self.file, first.cell)
            typed["Copies"] = str(copies - others)
        for row in alike:
            if edit.form:
                self._change(row, {k: v for k, v in typed.items() if row is first or k not in ("Copies", "Notes")})
            else:
                self.book.remove_row(*row.cell[:2])
                self.changed += [cell for cell in self.cells if cell[:2] == row.cell[:2]]
                del self.kept[row]
        return None

    def _change(self, row: _CardRow, typed: Values) -> None:
        for key, value in typed.items():
            key = next((own for own in row.keys if folded(own) == folded(key)), key)
            if value == row.values.get(key, ""):
                continue
            cells = {at: self.cells.get(row.cell._replace(column=at), "") for at in self._columns(row, key)}
            for column, text in self._shared(row, key, cells, value).items():
                if text == cells[column]:
                    continue
                if (cell := row.cell._replace(column=column)) in self.formulas:
                    message = f'The {key} of "{row.card.name}" comes from the formula in {cell} in {self._name}'
                    raise edit_there(message, self.file, cell)
                content = self._content(text, cells[column] * self.book.is_number(cell))
                self.book.write(cell, content._replace(struck=struck_letters(self.rows[cell[:2]].runs(column))))
                self.changed.append(cell)
            self.kept[row][key] = value

    def _add(self, typed: Values, tab: str | None) -> None:
        places = [*self.reading.empty, *self.reading.rows]
        last = next((row for row in reversed(places) if row.cell.tab == tab), places[-1])
        typed = {next((k for k in last.keys if folded(k) == folded(key)), key): v for key, v in typed.items() if v}
        if len(typed) == 1 < len(last.header.cells):  # a row with only a name is taken for a heading
            typed["Copies"] = "1"
        blank, cells = (
            _CardRow(Block("Card", last.card.title), last.header, last.keys, last.mapping),
            dict[int, Content](),
        )
        for key, value in typed.items():
            shared = self._shared(blank, key, dict.fromkeys(self._columns(last, key), ""), value)
            cells |= {column: self._content(text, "") for column, text in shared.items() if text}
        taken = {cell.row for cell in (*self.cells, *self.formulas, *self.changed) if cell.tab == last.cell.tab}
        free = min({row + 1 for row in taken | {last.cell.row} if row >= last.cell.row} - taken)
        self.book.add_row(last.cell.tab, last.cell.row, free, cells)
        self.changed += [Cell(last.cell.tab, free, column) for column in cells]
        self.added.append(typed)

    def _columns(self, row: _CardRow, key: str) -> list[int]:
        """A key that has no column gets one."""
        if key not in row.keys:
            used = [cell.column for cell in (*self.cells, *self.formulas) if cell.tab == row.cell.tab]
            header = Cell(row.cell.tab, row.header.number, max(used) + 1)
            self.book.add_header(header, key)
            self.cells[header], row.keys[key] = key, [header.column]
        return row.keys[key]

    def _shared(self, row: _CardRow, key: str, cells: dict[int, str], value: str) -> dict[int, str]:
        """What each of a key's cells is to hold."""
        marks, old = row.mapping.markup, row.card.get(key)
        if key == "Types" and (len(cells) > 1 or self.terms):
            held = {column: self._types(cell) for column, cell in cells.items()}
            others = ((at, cell) for at, cell in self.cells.items() if at.tab == row.cell.tab and at.column in cells)
            usual = {name.casefold(): at.column for at, cell in others for name in self._types(cell)}
            return values.shared_types(cells, held, usual, self._types(value))
        if key in ("Text", "Flavour"):
            read = {column: marks.normalised(cell) for column, cell in cells.items()}
            return {
                at: cells[at] if text == read[at] else values.in_own_marks(text, marks, True, cells[at])
                for at, text in values.shared_lines(read, value).items()
            }
        if len(cells) > 1:
            return values.shared_lines(cells, value)
        return {column: values.like_the_cell(cell, old.text if old else "", value) for column, cell in cells.items()}

    def _types(self, cell: str) -> list[str]:
        return [name.strip() for name in value_of("Types", cell, self.terms).split(",") if name.strip()]

    def _content(self, text: str, number_shown: str) -> Content:
        return Content(text) if self.as_text else values.content(text, number_shown)

    @property
    def _name(self) -> str:
        return f'"{Path(self.file).name}"'

    def finished(self) -> bytes:
        """A card must not be left with the old result of a formula."""
        headers = {
            row.cell._replace(row=row.header.number, column=at): header
            for row in self.reading.empty
            for at, header in row.header.cells.items()
        }
        shown = {
            row.cell._replace(column=column): (row, key)
            for row in (self.kept if self.formulas else ())
            for key, columns in row.keys.items()
            for column in columns
        }
        stale = dependents(self.formulas.values(), set(self.changed), headers)
        for cell, is_fresh in refreshed(self.book, self.values, self.formulas, stale) if stale else ():
            row, key = shown.get(cell, (None, ""))
            if row and is_fresh:
                self.derived.add(key)
            elif row and key != "Notes":
                message = f'This changes the {key} of "{row.card.name}", which the formula in {cell} works out'
                raise edit_there(message, self.file, cell)
        return self.book.data()

    def expected(self) -> Counter[object]:
        rows = (*self.kept.values(), *self.added)
        return Counter(self.likeness(one) for one in rows if self.terms or count_in(one.get("Copies", "")) != 0)

    def likeness(self, card: Values) -> object:
        """Without what differs between two ways to write one value."""
        found = {}
        for key, value in (pair for pair in card.items() if pair[0] not in self.derived):
            value = str(count_in(value)) if key == "Copies" and value else value_of(key, value, self.terms)
            value = value if key in _WORDED else values.bare_number(value)
            found[folded(key)] = frozenset(map(folded, self._types(value))) if key == "Types" else folded(value)
        return frozenset(pair for pair in found.items() if pair[1])


def _printed(row: _CardRow) -> Values:
    return {key: value for key, value in row.values.items() if key not in ("Copies", "Notes")}
