"""Goes down a tab, and tells its cards from its titles, headings and totals."""

import re
from collections import Counter
from collections.abc import Container, Iterator

from attrs import evolve

from cardlang.diagnostics import Diagnostic, Severity, error, reporting
from cardlang.sources.blocks import Block, Field
from cardlang.sources.limits import MOST_CARDS, MOST_CHARACTERS, MOST_COPIES
from cardlang.sources.passages import Passage
from cardlang.sources.spreadsheets.cells import Terms, count_in, value_of
from cardlang.sources.spreadsheets.columns import Columns
from cardlang.sources.spreadsheets.grid import UNCALCULATED, Row, Tab, letters, quoted
from cardlang.sources.spreadsheets.headers import starts_a_table
from cardlang.sources.spreadsheets.hidden_cells import as_seen
from cardlang.sources.spreadsheets.mapping import Mapping
from cardlang.sources.spreadsheets.type_styles import emphasis, struck_out
from cardlang.spelling import folded

_MOST_ALIKE = 50  # warnings of one kind about one tab
_TOTAL = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totale|totaal|average|итого|всего|razem|suma|合計|合计|总计|總計|总数"
)
_PLAIN_TOTAL = re.compile(
    rf"(?:(?:cards?|deck) )?(?:{_TOTAL})(?: (?:of |in )?(?:cards|copies|count|qty|deck))? ?:?", re.I
)
_PERHAPS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_NOT_WORDS = re.compile(r"[\W\d_]*|TRUE|FALSE|#.*")
_RULED_LINE = re.compile(r"[-=:_]{3,}")
_FAILED_FORMULA = re.compile(r"#(REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|ERROR!|SPILL!)|Err:5[0-9]{2}")
_LIKE_MARKUP = re.compile(r"<br ?/?>|\\n|<[bi]>|\*\*(?=\w)")
_LIKE_ID = re.compile(r".*[ _](id|code)|code|(card )?(no\.?|#)", re.IGNORECASE)
_PROSE = ("Text", "Flavour")
_NOT_SET_IN_TYPE = ("Id", "Copies", "Art", "Back", "Notes")


class Table:
    """The rows under a header. A header further down starts afresh, with columns of its own."""

    def __init__(
        self, tab: Tab, header: Row, mapping: Mapping, terms: Terms | None, problems: list[Diagnostic]
    ) -> None:
        self.tab, self.mapping, self.terms, self.problems = tab, mapping, terms, problems
        self._said: Counter[str] = Counter()
        self._unheaded: set[int] = set()
        self._sums = [0]  # the copies so far, at each heading and in all
        self._cards = self._copies = 0
        self._unseen = 0  # the copies in rows that are left out, which a total still counts
        self._past_total = False
        self._begin(header)

    def _begin(self, header: Row) -> None:
        columns = Columns(self.tab, header, self.mapping, self.terms)
        self.problems += columns.remarks
        self.header, self.keys, self._filler = header, columns.keys, columns.filler
        self._left_out = columns.left_out
        unprinted = {*self._left_out, *self.keys.get("Notes", ())}
        below = (row for row in self.tab.sample if row.number > header.number)
        self._fullest = max((len(row.cells.keys() - unprinted) for row in below), default=0)
        self._check_formulas(as_seen(header, self._left_out))
        self._key_of = {column: key for key, filling in self.keys.items() for column in filling}
        self._header_at = {
            key: self._passage(header.cells.get(filling[0], ""), header, filling[0]).locate()
            for key, filling in self.keys.items()
        }

    def cards(self) -> Iterator[Block]:
        for count, row in enumerate(self._whole_rows()):
            if count - self._cards > MOST_CARDS:
                message = f"This is over the limit of {MOST_CARDS:,} rows that give no card"
                raise error("limit", message, self.tab.at(row.number))
            if row.number < self.header.number:
                self._skip(row, "is above the header")
            elif row.cells == self.header.cells or row.number == self.header.number:
                continue
            elif starts_a_table(row, self.header, self.mapping):
                self._say("note", "new-header", "This row is read as the header of the rows below it", row)
                self._begin(row)
            else:
                with reporting(self.problems, self._cell(as_seen(row), "Name")):
                    yield from self._row(row)
        for code, times in self._said.items():
            if times > _MOST_ALIKE:
                message = f"There are {times - _MOST_ALIKE:,} more like these"
                self.problems.append(Diagnostic("warning", code, message, self.tab.at()))

    def _row(self, whole: Row) -> Iterator[Block]:
        row = as_seen(whole, self._left_out)
        name = self._cell(whole, "Name")
        struck = (whole.cells.keys() - row.cells.keys()) & self._key_of.keys()
        if struck and (not self._cell(row, "Name") if name else row.cells.keys().isdisjoint(self._key_of)):
            self._leave_out(whole, "struck-out", "is struck out")
            return
        if row.filtered and not self._said["filtered-row"]:
            message = "This row is filtered out of view, and is read all the same, as are any others"
            self._say("note", "filtered-row", message, row, hint="To leave a card out, give it 0 copies.")
        is_read = self._key_of.keys() - set(self.keys.get("Notes", ()))
        if not row.cells or not (self._is_total(row, name) or self._check_formulas(row, is_read)):
            return
        # A card that is left with only its name is no heading.
        if reason := self._not_a_card(evolve(row, cells=row.cells | {at: whole.cells[at] for at in struck})):
            self._skip(row, reason)
            self._sums.append(self._copies)
            return
        for column in sorted(is_read & whole.styles.keys()):
            if words := struck_out(whole.styles[column]):
                self._say("warning", "struck-out", f"{quoted(words)} is struck out, so it is left out", row, column)
        yield from self._card(row)

    def _leave_out(self, row: Row, code: str, why: str) -> None:
        self._unseen += count_in(self._cell(row, "Copies")) or 0
        shown = self._cell(row, "Name") or ", ".join(
            row.cells[at] for at in row.cells if self._key_of.get(at) != "Notes"
        )
        self._say("warning", code, f"The row {quoted(shown)} {why}, so it is left out", row)

    def _check_formulas(self, row: Row, columns: Container[int] | None = None) -> bool:
        """Whether each has a result."""
        blank = [at for at in row.cells if row.doubts.get(at) == UNCALCULATED and (columns is None or at in columns)]
        for column in blank:
            message = f"The formula {quoted(row.cells[column])} has never been calculated"
            hint = "Open the file in a spreadsheet program, and save it. In LibreOffice, press Ctrl+Shift+F9 first."
            self._say("error", "uncalculated-formula", message, row, column, hint)
        return not blank

    def _whole_rows(self) -> Iterator[Row]:
        """A row that adds only text under a merged name is more of the card above."""
        held = None
        for row in self.tab.rows():
            if row.hidden and row.number != self.header.number:
                if row.number > self.header.number:
                    self._leave_out(row, "hidden-row", "is hidden")
                continue
            own = row.cells.keys() - row.merged - self._left_out.keys()
            same_card = held and held.number > self.header.number and row.merged.intersection(self.keys.get("Name", ()))
            if held and same_card and all(self._key_of.get(column) in (*_PROSE, "Notes") for column in own):
                held.styles |= {at: [*held.runs(at), ("\n", 0), *row.runs(at)] for at in own}
                held.cells |= {at: f"{held.cells.get(at, '')}\n{row.cells[at]}".strip() for at in own}
                continue
            if held:
                yield held
            held = row
        if held:
            yield held

    def _cell(self, row: Row, key: str) -> str:
        return next((row.cells[column] for column in self.keys.get(key, ()) if column in row.cells), "")

    def _not_a_card(self, row: Row) -> str | None:
        name = self._cell(row, "Name")
        cells = {at: cell for at, cell in row.cells.items() if at in self._key_of or at in self.header.cells}
        if not cells:
            return "is outside the table"
        if "Name" in self.keys:
            cells = dict(cells.items() - self._filler)
        if all(map(_RULED_LINE.fullmatch, cells.values())):
            return "has no card in it"
        if self._is_total(row, name):
            self._past_total = True
            return "is a total"
        if not name and "Name" in self.keys and self._is_nameless_card(row, cells):
            return None
        if len(cells) == 1 and self._fullest > 1 and len(self.header.cells) > 1:
            if name:
                return "holds only a name, like a heading"
            if "Name" in self.keys or not self._cell(row, "Text"):
                return "has no card name"
        if name or "Name" not in self.keys:
            self._past_total = False
            return None
        own = [
            cell for at, cell in cells.items() if self._key_of.get(at) not in ("Id", "Notes") and at not in row.merged
        ]
        return "has no card name" if self._past_total or all(map(_NOT_WORDS.fullmatch, own)) else None

    def _is_nameless_card(self, row: Row, cells: dict[int, str]) -> bool:
        """Whether one cell alone makes a card: a number of blanks that is no sum, or all that the other cards have."""
        if len(cells) > 1 or self._past_total:
            return False
        count = count_in(self._cell(row, "Copies")) or 0
        return (count > 1 and not self._adds_up(count)) or (self._fullest <= 2 and bool(self._cell(row, "Text")))

    def _adds_up(self, count: int) -> bool:
        sums = (0, *self._sums[-2:])
        return count > 1 and any(total - count in sums for total in (self._copies, self._copies + self._unseen))

    def _is_total(self, row: Row, name: str) -> bool:
        """A card can be called "Total Eclipse", so such a row is a total only if it has no text, and adds up."""
        label = name or next((cell for cell in row.cells.values() if not _NOT_WORDS.fullmatch(cell)), "")
        if not _PERHAPS_TOTAL.search(label):
            return False
        prose = (self._cell(row, key) for key in ("Text", "Types", "Art"))
        has_prose = any(cell != label and not _NOT_WORDS.fullmatch(cell) for cell in prose)
        adds_up = self._adds_up(count_in(self._cell(row, "Copies")) or 0)
        is_plain = _PLAIN_TOTAL.fullmatch(label) is not None
        return is_plain and adds_up if has_prose else is_plain or adds_up

    def _card(self, row: Row) -> Iterator[Block]:
        self._check_cells(row)
        title = self._title(row)
        fields = [field for key in self.keys if key != "Name" and (field := self._field(key, row))]
        card = Block("Card", title, tuple(fields))
        copies = int(card.text("Copies") or 1)
        self._copies += copies
        self._cards += copies > 0
        # In a game such a card still replaces another, and a deck's own list can still ask for it.
        if copies or self.terms:
            yield card
        else:
            self._say("warning", "skipped-row", f"{quoted(card.name)} has 0 copies, so it is left out", row)

    def _title(self, row: Row) -> Passage:
        column = next(iter(self.keys.get("Name") or self.keys.get("Id") or row.cells))
        if name := self._cell(row, "Name"):
            return self._passage(name, row, column)
        card_id = self._cell(row, "Id") or next(
            (self._cell(row, key) for key in self.keys if _LIKE_ID.fullmatch(key)), ""
        )
        made_up = f"{self.tab.name or 'Row'} {row.number}"
        if "Name" in self.keys and card_id:
            message = f"This row has no card name, so it is called {quoted(card_id)}"
            self._say("warning", "no-name", message, row, column)
        elif "Name" in self.keys:
            message = f"This row has no card name, so it is printed without one, and is known as {quoted(made_up)}"
            hint = "If it carries on from the row above, move its words into that row."
            has_words = any(self._cell(row, key) for key in self.keys if key not in ("Copies", "Types", "Deck"))
            self._say("warning", "no-name", message, row, column, hint if has_words else None)
        return evolve(self._passage(card_id or made_up, row, column), stand_in=not card_id)

    def _check_cells(self, row: Row) -> None:
        for column, cell in row.cells.items():
            key = self._key_of.get(column)
            if self.header.width and column > self.header.width:
                hint = "If it is the rest of a cell, put that cell in quotation marks. If not, give it a header."
                raise self._passage(cell, row, column).error("no-header", f"{quoted(cell)} is under no header", hint)
            if key is None and column not in self.header.cells and column not in self._unheaded:
                self._unheaded.add(column)
                message = f"Column {letters(column)} has no header, so {quoted(cell)} and all below it are skipped"
                self._say("warning", "skipped-column", message, row, column)
            elif key not in (None, "Notes"):
                failed = _FAILED_FORMULA.fullmatch(cell) and "This is what a formula shows when it fails"
                if doubt := failed or row.doubts.get(column):
                    self._say("warning", "doubtful-cell", f"This cell reads {quoted(cell)}", row, column, f"{doubt}.")

    def _field(self, key: str, row: Row) -> Field | None:
        filled = [column for column in self.keys[key] if column in row.cells]
        if not filled:
            return None
        text = (", " if key == "Types" else "\n").join(self._meant(key, row, column) for column in filled)
        if key == "Copies":
            text = str(_copies(self._passage(text, row, filled[0])))
        elif key in _PROSE:
            text = self._prose(text, row, filled[0])
        value = self._passage(value_of(key, text, self.terms), row, filled[0])
        if key in _PROSE and self.mapping.markup.marks:
            value = evolve(value, marked=True)
        if key not in _NOT_SET_IN_TYPE and len(text) <= MOST_CHARACTERS and not row.styles.keys().isdisjoint(filled):
            value = evolve(value, emphasis=emphasis([run for at in filled for run in row.runs(at)], value.text))
        return Field(key, value, self._header_at[key]) if value.lines[0].whole else None

    def _meant(self, key: str, row: Row, column: int) -> str:
        """The words that a format adds, as in "3 coins", are for the eye, and no part of a count or a file's name."""
        shown, bare = row.cells[column], row.bare.get(column)
        if bare is None or struck_out(row.runs(column)):
            return shown
        if self.terms and folded(key) in self.terms.stats:
            return shown if value_of(key, shown, self.terms).lstrip("+") == bare else bare
        is_played = key == "Types" if self.terms else self.mapping.for_a_game and key not in ("Id", *_PROSE)
        return bare if is_played or key in ("Copies", "Art", "Back", "Manual") else shown

    def _prose(self, text: str, row: Row, column: int) -> str:
        if len(text) > MOST_CHARACTERS:
            message = f"This text is over the limit of {MOST_CHARACTERS:,} characters for one card"
            raise self._passage(f"{text[:60]}...", row, column).error("limit", message)
        markup = self.mapping.markup
        if not (markup.marks or markup.breaks or self._said["markup"]) and (found := _LIKE_MARKUP.search(text)):
            hint = (
                'To have it read as markup, say so in a "Spreadsheet:" block, under "Line break", "Bold" or "Italic".'
            )
            self._say("note", "markup", f'"{found[0]}" is kept as text', row, column, hint)
        return markup.normalised(text)

    def _passage(self, text: str, row: Row, column: int) -> Passage:
        return Passage.of(text, self.tab.file, row.number, column, self.tab.name)

    def _skip(self, row: Row, reason: str) -> None:
        shown = self._cell(row, "Name") if row.number > self.header.number else ""
        message = f"The row {quoted(shown or ', '.join(row.cells.values()))} {reason}, so it is skipped"
        hint = "If it is a card, fill in another of its cells, such as its copies." if "heading" in reason else None
        self._say("warning", "skipped-row", message, row, hint=hint)

    def _say(
        self, severity: Severity, code: str, message: str, row: Row, column: int | None = None, hint: str | None = None
    ) -> None:
        self._said[code] += 1
        if self._said[code] <= _MOST_ALIKE:
            self.problems.append(Diagnostic(severity, code, message, self.tab.at(row.number, column), hint))


def _copies(cell: Passage) -> int:
    count = count_in(cell.flat)
    if count is None:
        hint = "Write it in plain digits. An empty cell means 1, and 0 leaves the card out."
        raise cell.error("not-a-number", f"Copies must be a whole number, and {quoted(cell.flat)} is not", hint)
    if count > MOST_COPIES:
        raise cell.error("limit", f"This is over the limit of {MOST_COPIES:,} copies")
    return count
