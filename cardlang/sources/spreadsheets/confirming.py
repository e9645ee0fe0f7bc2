"""Shows what each column of a spreadsheet is taken to be, and writes a designer's own choice down."""

from collections.abc import Sequence

from attrs import frozen

from cardlang.diagnostics import Diagnostic, InputError, error
from cardlang.sources.spreadsheets.columns import Columns
from cardlang.sources.spreadsheets.formats import read_tabs
from cardlang.sources.spreadsheets.mapping import KIND, Mapping
from cardlang.sources.spreadsheets.roles import JOINED, ROLES
from cardlang.sources.spreadsheets.tabs import card_tabs

_SAMPLES = 3


@frozen
class Column:
    """With no `role`, it keeps its own header, as a stat does."""

    header: str
    role: str = ""
    samples: tuple[str, ...] = ()


def guessed_columns(data: bytes, file: str, problems: list[Diagnostic]) -> list[Column]:
    """Each header once, from every tab of cards. Where the guessing fails, the roles are left to the designer."""
    found: dict[str, Column] = {}
    for tab, header, mapping in card_tabs(read_tabs(data, file, problems), [Mapping()], file, problems):
        try:
            keys = Columns(tab, header, mapping, None).keys
        except InputError:
            keys = {}
        roles = {at: key for key, columns in keys.items() for at in columns if key in ROLES}
        body = [row.cells for row in tab.sample if row.number > header.number and len(row.cells) > 1]
        for at, cell in header.cells.items():
            samples, name = [cells[at] for cells in body if at in cells][:_SAMPLES], " ".join(cell.split())
            found.setdefault(name, Column(name, roles.get(at, ""), tuple(samples)))
    return list(found.values())


def mapping_block(file: str, columns: Sequence[Column]) -> str:
    """The block that says so, for a .rules file beside the list."""
    lines = [f"{KIND}: {file}"]
    for role in ROLES:
        headers = [" ".join(column.header.split()) for column in columns if column.role == role]
        if len(headers) > 1 and role not in JOINED:
            raise error(
                "ambiguous-column", f'Both "{headers[0]}" and "{headers[1]}" cannot be a card\'s {role.lower()}'
            )
        quoted = [f'"{one}"' if role in JOINED and set(one) & set(",;") else one for one in headers]
        lines += [f"  {role}: {', '.join(quoted)}"] * bool(headers)
    return "\n".join(lines) + "\n"
