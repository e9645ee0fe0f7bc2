"""Decides what each column under a header holds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from cardlang.diagnostics import Diagnostic, Severity, error
from cardlang.sources.command_lines import argument
from cardlang.sources.spreadsheets import roles
from cardlang.sources.spreadsheets.cells import Terms, count_in
from cardlang.sources.spreadsheets.grid import Row, Tab, is_a_sentence, letters, quoted
from cardlang.sources.spreadsheets.headers import starts_a_table
from cardlang.sources.spreadsheets.hidden_cells import as_seen, hidden_columns
from cardlang.sources.spreadsheets.mapping import Mapping
from cardlang.spelling import folded

_MOST_USUAL_COPIES = 20
_NOT_A_CARDS_NAME = re.compile(r"file|image|art|icon|font|set|deck|player|layout|template|designer|author")
_NOT_A_NAME = re.compile(r"[\W\d_]*|\d\S*|#[0-9a-f]{3,8}|.*\.(png|jpe?g|svg|gif|webp)|true|false|.{61,}", re.I | re.S)


class Columns:
    """`keys` gives the columns that fill each key of a card. `remarks` are the guesses that were made."""

    def __init__(self, tab: Tab, header: Row, mapping: Mapping, terms: Terms | None) -> None:
        self.tab, self.header = tab, header
        self.keys: dict[str, list[int]] = {}
        self.remarks: list[Diagnostic] = []
        self._body: list[Row] = []
        self.left_out = hidden_columns(tab, header, mapping, terms)
        for row in (row for row in tab.sample if row.number > header.number and not row.hidden):
            if starts_a_table(row, header, mapping):
                break
            self._body += [seen] if (seen := as_seen(row, self.left_out)).cells else []
        for column, why in self.left_out.items():
            hint = 'To have it read, bring it back, or name it in a "Spreadsheet:" block or with --column.'
            self._say("warning", "hidden-column", column, f"{why}, so it is left out", hint)
        self._free = {column: " ".join(cell.split()) for column, cell in as_seen(header, self.left_out).cells.items()}
        self._in_layouts = mapping.in_layouts
        for choice in mapping.columns:
            named = [at for at, cell in header.cells.items() if folded(cell) == folded(choice.name)]
            self._take(choice.key, named)
        # A game's own word outranks a guess: its stat may well be called "Count".
        for column, cell in list(self._free.items()):
            if terms and (stat := terms.stats.get(folded(cell))) and stat not in self.keys:
                self._take(stat, [column])
        self._guess_roles()
        if "Name" not in self.keys:
            self._guess_name()
        if "Copies" not in self.keys:
            self._guess_copies(is_alone=terms is None)
        if "Text" not in self.keys and terms is None:
            self._guess_text()
        if "Text" not in self.keys and "Notes" in self.keys and all(one.key != "Notes" for one in mapping.columns):
            self._say_private(max(self.keys["Notes"], key=lambda column: len(self._values(column))))
        self._keep_the_rest()
        self.filler = self._filler()

    def _take(self, key: str, columns: Sequence[int]) -> None:
        if key not in roles.JOINED:
            self._require_agreement(key, columns)
        for column in columns:
            self._free.pop(column, None)
        if columns:
            self.keys.setdefault(key, []).extend(columns if key in roles.JOINED else columns[:1])

    def _values(self, column: int) -> list[str]:
        return [row.cells[column] for row in self._body if column in row.cells and len(row.cells) > 1]

    def _require_agreement(self, key: str, columns: Sequence[int]) -> None:
        for other in columns[1:]:
            if self._values(other) != self._values(columns[0]):
                first, second = (
                    f"{quoted(self.header.cells[at])} in column {letters(at)}" for at in (columns[0], other)
                )
                hint = f"Rename one of them, or choose with --column {key.lower()}=HEADER."
                at = self.tab.at(self.header.number, other)
                raise error("ambiguous-column", f"Both {first} and {second} could be a card's {key.lower()}", at, hint)

    def _guess_roles(self) -> None:
        candidates: dict[str, dict[int, roles.Guess]] = defaultdict(dict)
        for column, cell in self._free.items():
            if found := roles.guess(cell):
                candidates[found.role][column] = found
        for role, rivals in candidates.items():
            if role in self.keys and role != "Notes":
                continue
            best = min(found.rank for found in rivals.values())
            chosen = [at for at, found in rivals.items() if found.rank == best or found.numbered or role == "Notes"]
            if role == "Copies" and best > 0:
                self._require_agreement(role, [at for at in rivals if self._values(at)])
            # "Name (French)" beside "Name" is another column, and not more of the same.
            bare = [at for at in chosen if not self._free[at].endswith(")")]
            chosen = chosen if role == "Notes" else bare or chosen[:1]
            self._take(role, chosen if role in (*roles.JOINED, "Name", "Copies") else chosen[:1])

    def _guess_name(self) -> None:
        suffixed = [
            column
            for column, cell in self._free.items()
            if re.search(r"\b(name|title)\b", words := roles.plain(cell)) and not _NOT_A_CARDS_NAME.match(words)
        ]
        if len(suffixed) == 1:
            self._take("Name", suffixed)
            return
        unheaded = sorted({column for row in self._body for column in row.cells} - set(self.header.cells))
        first = [column for column in unheaded if column < min(self.header.cells)]
        candidates = (*suffixed, *first, *self._free, *self.keys.get("Types", ()))
        column = next((column for column in candidates if self._holds_names(column)), None)
        hint = 'To choose, give a column the header "Name", or add --column name=HEADER.'
        if column is None:
            message = (
                f"No column holds the cards' names, so each is called by its {'id' if 'Id' in self.keys else 'row'}"
            )
            self.remarks.append(Diagnostic("warning", "guessed-column", message, self.tab.at(self.header.number), hint))
        else:
            self._take("Name", [column])
            self._say("warning", "guessed-column", column, "is taken as the cards' names", hint)

    def _holds_names(self, column: int) -> bool:
        names = {cell for cell in self._values(column) if not _NOT_A_NAME.fullmatch(cell)}
        return len(names) > 0.6 * sum(len(row.cells) > 1 for row in self._body)

    def _guess_text(self) -> None:
        """Sentences are a card's text whatever they are headed, and would not fit where a stat is printed."""
        for column, cell in self._free.items():
            values = self._values(column)
            if folded(cell) not in self._in_layouts and sum(map(is_a_sentence, values)) * 2 >= max(len(values), 1):
                self._take("Text", [column])
                hint = "To choose another, add --column text=HEADER."
                self._say("note", "guessed-column", column, "is taken as the cards' text", hint)
                return

    def _guess_copies(self, is_alone: bool) -> None:
        possible, likely = [], []
        for column, cell in self._free.items():
            if roles.PERHAPS_COPIES.fullmatch(words := roles.plain(cell)):
                counts = [count for value in self._values(column) if (count := count_in(value)) is not None]
                steps = [after - before for before, after in pairwise(counts)]
                is_serial = words in roles.ALSO_SERIAL and steps.count(1) * 2 > len(steps)
                each = counts[:-1] if len(counts) > 2 and counts[-1] == sum(counts[:-1]) else counts
                is_small = len(counts) == len(self._values(column)) and max(each, default=0) < 50
                if counts and not is_serial:
                    possible.append(column)
                    likely += [column] if is_small and roles.LOOSELY_COPIES.fullmatch(words) else []
        if len(likely) == 1:
            self._take("Copies", likely)
            hint = 'If it is something else, add a column with the header "Copies".'
            self._say("note", "guessed-column", likely[0], "is taken as the number of copies", hint)
        for column in () if len(likely) == 1 else possible:
            self._say("warning", "guessed-column", column, "is not taken as copies", self._hint("copies", column))
        if is_alone and not possible:  # a game refuses a column that it does not know
            self._doubt_copies()

    def _doubt_copies(self) -> None:
        """Under a header that means nothing here, small whole numbers may count the cards."""
        columns = [at for at, cell in self._free.items() if not roles.is_a_measure(cell) and self._could_count(at)]
        columns = [at for at in columns if folded(self._free[at]) not in self._in_layouts]
        for column in columns:
            what = "has small whole numbers, and is not taken as copies, so there is one of each card"
            self._say("note", "guessed-column", column, what, self._hint("copies", column))

    def _could_count(self, column: int) -> bool:
        counts = [count_in(value) or 0 for value in self._values(column)]
        each = counts[:-1] if len(counts) > 2 and counts[-1] == sum(counts[:-1]) else counts
        enough = len(counts) * 4 >= 3 * sum(len(row.cells) > 1 for row in self._body)
        is_serial = len(counts) > 2 or roles.plain(self._free[column]) in roles.ALSO_SERIAL
        is_serial &= all(after == before + 1 for before, after in pairwise(counts))
        return enough and not is_serial and min(each, default=0) > 0 and 1 < max(each) <= _MOST_USUAL_COPIES

    def _say_private(self, column: int) -> None:
        """Where most cards have something there, it may well be their text."""
        hint = self._hint("text", column)
        if len(self._values(column)) * 2 >= max(len(self._body), 1):
            self._say("warning", "private-column", column, "is taken as private notes, so the cards have no text", hint)
        else:
            self._say("note", "private-column", column, "is taken as private notes", hint)

    def _keep_the_rest(self) -> None:
        taken = {folded(key) for key in (*roles.ROLES, *self.keys)}
        for column, cell in self._free.items():
            key = f"{cell} (column {letters(column)})" if folded(cell) in taken else cell
            taken.add(folded(key))
            self.keys[key] = [column]

    def _filler(self) -> set[tuple[int, str]]:
        """The cells of a box or formula that is filled down the whole column, as rows with nothing else show."""
        alone = {cell for row in self._body if len(row.cells) == 1 for cell in row.cells.items()}
        about_a_card = {at for key in ("Name", "Copies", "Types", "Text") for at in self.keys.get(key, ())}
        return {(at, cell) for at, cell in alone if at not in about_a_card and all(at in r.cells for r in self._body)}

    def _hint(self, role: str, column: int) -> str:
        option = argument(f"{role}={' '.join(self.header.cells[column].split())}")
        return f"To use it as the cards' {role}, add --column {option}."

    def _say(self, severity: Severity, code: str, column: int, what: str, hint: str) -> None:
        header = self.header.cells.get(column)
        message = f"Column {letters(column)}{f', {quoted(header)},' if header else ''} {what}"
        self.remarks.append(Diagnostic(severity, code, message, self.tab.at(self.header.number, column), hint))
