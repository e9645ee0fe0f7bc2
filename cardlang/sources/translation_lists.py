"""Finds and reads the lists that give a game's cards in other languages, one list to a language."""

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import Factory, define, evolve

from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.sources.files import read_bytes, shown
from cardlang.sources.folders import files_in, inside, own_file
from cardlang.sources.games import Sources
from cardlang.sources.limits import MOST_CHARACTERS
from cardlang.sources.passages import Passage
from cardlang.sources.spreadsheets.formats import read_tabs
from cardlang.sources.spreadsheets.grid import UNCALCULATED, Row, Tab
from cardlang.sources.spreadsheets.hidden_cells import as_seen
from cardlang.sources.spreadsheets.lists import SUFFIXES
from cardlang.sources.spreadsheets.roles import guess
from cardlang.sources.spreadsheets.type_styles import emphasis
from cardlang.spelling import folded

ORIGINAL, EARLIER = "Original", "Earlier"  # before a column's name: its English now, and as it was translated
_FOLDER = "translations"
_CODE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{2,8}){0,2})")
_OWN_ROLES = ("Id", "Name", "Text", "Flavour")


@define
class TranslationList:
    """`rows` are all those of the tab, and `columns` gives each one's number by its folded name."""

    tab: Tab
    header: Row
    rows: list[Row]
    columns: dict[str, int]
    by_id: dict[str, Row] = Factory(dict)

    def cell(self, row: Row | None, name: str) -> Passage | None:
        column = self.columns.get(folded(name), 0)
        if row is None or column not in row.cells:
            return None
        passage = Passage.of(row.cells[column], self.tab.file, row.number, column, self.tab.name)
        return evolve(passage, emphasis=emphasis(row.runs(column), passage.text))


def id_key(card_id: str) -> str:
    """A spreadsheet program takes the zeros off the front of "007"."""
    return re.sub(r"^0+(?=[0-9]+$)", "", folded(card_id))


def language_code(text: str) -> str | None:
    if not (found := _CODE.fullmatch(text)):
        return None
    parts = (part.upper() if len(part) == 2 else part.title() for part in re.findall("[^-_]+", found[2]))
    return "-".join([found[1].lower(), *parts])


def translations_folder(sources: Sources) -> Path:
    return inside(sources.folder / (_FOLDER if sources.header else f"{sources.name}.{_FOLDER}"), sources.folder)


def translation_files(sources: Sources) -> list[Path]:
    folder = translations_folder(sources)
    files = files_in(folder) if folder.is_dir() else []
    return [own_file(path, folder) for path in files if path.suffix.lower() in SUFFIXES]


def find_translation(given: str, sources: Sources) -> tuple[str, Path]:
    """A language's code and its list, which need not be there yet. Either can be given."""
    is_file = Path(given).suffix.lower() in SUFFIXES
    if not (code := language_of_file(Path(given)) if is_file else language_code(given)):
        hint = 'Give a code such as "de", "ja" or "pt-BR", or a list that is named after one, as "de.csv" is.'
        raise error(
            "unknown-language", f'"{given}" does not name a language', Location(given if is_file else None), hint
        )
    if is_file:
        return code, Path(given)
    found = [path for path in translation_files(sources) if language_of_file(path) == code]
    if len(found) > 1:
        message = f'"{found[0].name}" and "{found[1].name}" are both translations into "{code}"'
        raise error("repeated-translation", message, Location(shown(found[1])), "Move one of them out of this folder.")
    return code, found[0] if found else translations_folder(sources) / f"{code}.csv"


def language_of_file(path: Path) -> str | None:
    return language_code(path.stem.rpartition(".")[2])


def read_translation(path: Path, problems: list[Diagnostic]) -> TranslationList:
    file = shown(path)
    found = [one for tab in read_tabs(read_bytes(path), file, problems) if not tab.hidden for one in _headed(tab)]
    if not found:
        hint = 'It needs a header such as "Id, Name, Text". "cardlang translate" writes such a list.'
        raise error(
            "no-header", 'This translation has no column "Id", to say which card each row is', Location(file), hint
        )
    listed = found[0]
    for other in found[1:]:
        message = f'A translation is one tab, so only "{listed.tab.name}" is read'
        problems.append(Diagnostic("warning", "skipped-tab", message, other.tab.at()))
    for row in (row for row in listed.rows if row.number > listed.header.number):
        _check_row(row, listed)
        if (card_id := listed.cell(row, "Id")) and row.cells != listed.header.cells:
            first = listed.by_id.setdefault(id_key(card_id.flat), row)
            if first.cells != row.cells:
                message = f'"{card_id.flat}" is already translated, in row {first.number}'
                raise card_id.error("repeated-translation", message, "Delete one of the two rows.")
        elif not card_id:
            problems.append(Diagnostic("warning", "skipped-row", "This row has no id", listed.tab.at(row.number)))
    return listed


def _headed(tab: Tab) -> Iterator[TranslationList]:
    for row in tab.sample:
        columns: dict[str, int] = {}
        for column, cell in row.cells.items():
            columns.setdefault(folded(cell), column)
        for column, cell in row.cells.items():
            if (
                (found := guess(cell))
                and found.role in _OWN_ROLES
                and f"{folded(ORIGINAL)} {folded(cell)}" not in columns
            ):
                columns.setdefault(folded(found.role), column)
        if "id" in columns and len(row.cells) > 1:
            yield TranslationList(tab, row, [as_seen(one) for one in tab.rows()], columns)
            return


def _check_row(row: Row, listed: TranslationList) -> None:
    for column in row.cells:
        at = listed.tab.at(row.number, column)
        if row.doubts.get(column) == UNCALCULATED:
            raise error(
                "uncalculated-formula", UNCALCULATED, at, "Open the file in a spreadsheet program, and save it."
            )
        if len(row.cells[column]) > MOST_CHARACTERS:
            raise error("limit", f"This text is over the limit of {MOST_CHARACTERS:,} characters for one card", at)
        if listed.header.width and column > listed.header.width:
            hint = "If it is the rest of a cell, put that cell in quotation marks. If not, give it a header."
            raise error("no-header", "This cell is under no header", at, hint)
