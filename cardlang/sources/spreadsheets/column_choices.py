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


def settled(confirmed: Sequence[Column], guessed: Sequence[Column]) -> dict[str, list[str]]:
    """The headers for each role. One that each tab fills under a header of its own is left to be guessed again."""
    found = {}
    for role in ROLES:
        headers, guesses = ([one.header for one in some if one.role == role] for some in (confirmed, guessed))
        if len(headers) == 1 or (headers and role in JOINED):
            found[role] = [" ".join(header.split()) for header in headers]
        elif headers and headers != guesses:
            message = f'"{headers[0]}" and "{headers[1]}" cannot both be a card\'s {role.lower()}'
            raise error("ambiguous-column", message)
    return found


def mapping_block(file: str, roles: dict[str, list[str]]) -> str:
    """For a .rules file beside the list."""
    lines = [f"{KIND}: {file}"]
    for role, headers in roles.items():
        quoted = [f'"{one}"' if role in JOINED and set(one) & set(",;") else one for one in headers]
        lines.append(f"  {role}: {', '.join(quoted)}")
    return "\n".join(lines) + "\n"
