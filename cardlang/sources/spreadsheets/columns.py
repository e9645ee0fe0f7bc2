"""Decides what each column under a header holds."""

import re
from collections import defaultdict
from collections.abc import Sequence

from cardlang.diagnostics import Diagnostic, Severity, error
from cardlang.sources.spreadsheets import roles
from cardlang.sources.spreadsheets.cells import Terms, count_in
from cardlang.sources.spreadsheets.grid import Row, Tab, letters, quoted
from cardlang.sources.spreadsheets.headers import starts_a_table
from cardlang.sources.spreadsheets.mapping import Mapping

_NOT_A_CARDS_NAME = re.compile(r"file|image|art|icon|font|set|deck|player|layout|template|designer|author")
_NOT_A_NAME = re.compile(r"[\W\d_]*|#[0-9a-f]{3,8}|.*\.(png|jpe?g|svg|gif|webp)|true|false|.{61,}", re.I | re.S)


class Columns:
    """`keys` gives the columns that fill each key of a card. `remarks` are the guesses that were made."""

    def __init__(self, tab: Tab, header: Row, mapping: Mapping, terms: Terms | None) -> None:
        self.tab, self.header = tab, header
        self.keys: dict[str, list[int]] = {}
        self.remarks: list[Diagnostic] = []
        self._body: list[Row] = []
        for row in (row for row in tab.sample if row.number > header.number):
            if starts_a_table(row, mapping):
                break
            self._body.append(row)
        self._free = {column: " ".join(cell.split()) for column, cell in header.cells.items()}
        for choice in mapping.columns:
            named = [at for at, cell in header.cells.items() if roles.folded(cell) == roles.folded(choice.name)]
            self._take(choice.key, named)
        # A game's own word outranks a guess: its stat may well be called "Count".
        for column, cell in list(self._free.items()):
            if terms and (stat := terms.stats.get(roles.folded(cell))) and stat not in self.keys:
                self._take(stat, [column])
        self._guess_roles()
        if "Name" not in self.keys:
            self._guess_name()
        if "Copies" not in self.keys:
            self._ask_about_copies()
        if "Text" not in self.keys and "Notes" in self.keys and not mapping.columns:
            self._say("note", "private-column", self.keys["Notes"][0], "is taken as private notes", "text")
        self._keep_the_rest()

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
            found = roles.guess(cell)
            if found and (roles.plain(cell) not in roles.LOOSELY_COPIES or self._has_small_counts(column)):
                candidates[found.role][column] = found
        for role, rivals in candidates.items():
            if role in self.keys and role != "Notes":
                continue
            best = min(found.rank for found in rivals.values())
            chosen = [at for at, found in rivals.items() if found.rank == best or found.numbered or role == "Notes"]
            if role == "Copies" and best > 0:
                firm = [at for at in rivals if roles.plain(self._free[at]) not in roles.LOOSELY_COPIES]
                self._require_agreement(role, [at for at in firm if self._values(at)])
            # "Name (French)" beside "Name" is another column, and not more of the same.
            bare = [at for at in chosen if not self._free[at].endswith(")")]
            chosen = chosen if role == "Notes" else bare or chosen[:1]
            self._take(role, chosen if role in (*roles.JOINED, "Name", "Copies") else chosen[:1])

    def _has_small_counts(self, column: int) -> bool:
        counts = [count_in(cell) for cell in self._values(column)]
        return None not in counts and sum(count is not None and count < 50 for count in counts) >= len(counts) - 1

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
        if column is None:
            message = (
                f"No column holds the cards' names, so each is called by its {'id' if 'Id' in self.keys else 'row'}"
            )
            hint = 'Give a column the header "Name", or choose one with --column name=HEADER.'
            self.remarks.append(Diagnostic("warning", "guessed-column", message, self.tab.at(self.header.number), hint))
        else:
            self._take("Name", [column])
            self._say("warning", "guessed-column", column, "is taken as the cards' names", "name", "another")

    def _holds_names(self, column: int) -> bool:
        names = {cell for cell in self._values(column) if not _NOT_A_NAME.fullmatch(cell)}
        return len(names) > 0.6 * sum(len(row.cells) > 1 for row in self._body)

    def _ask_about_copies(self) -> None:
        for column, cell in self._free.items():
            counts = [count for value in self._values(column) if (count := count_in(value)) is not None]
            is_serial = counts == sorted(set(counts))
            if roles.plain(cell) in roles.PERHAPS_COPIES + roles.LOOSELY_COPIES and not is_serial:
                self._say("warning", "guessed-column", column, "is not taken as the number of copies", "copies")

    def _keep_the_rest(self) -> None:
        taken = {roles.folded(key) for key in (*roles.ROLES, *self.keys)}
        for column, cell in self._free.items():
            key = f"{cell} (column {letters(column)})" if roles.folded(cell) in taken else cell
            taken.add(roles.folded(key))
            self.keys[key] = [column]

    def _say(self, severity: Severity, code: str, column: int, what: str, role: str, other: str = "") -> None:
        header = self.header.cells.get(column)
        message = f"Column {letters(column)}{f', {quoted(header)},' if header else ''} {what}"
        hint = f"To use it as the cards' {role}, add --column {quoted(f'{role}={header}')}."
        if other:
            hint = f"To choose {other}, add --column {role}=HEADER."
        self.remarks.append(Diagnostic(severity, code, message, self.tab.at(self.header.number, column), hint))
