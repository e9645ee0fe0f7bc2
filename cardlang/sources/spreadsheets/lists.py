"""The spreadsheets of one game: which mapping fits each, where a linked one is kept, and their cards."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from attrs import Factory, define, evolve, frozen

from cardlang.diagnostics import Diagnostic, Location, error, has_errors, reporting
from cardlang.sources.blocks import Block
from cardlang.sources.files import read_bytes, resolved, shown
from cardlang.sources.folders import own_file
from cardlang.sources.spreadsheets import google
from cardlang.sources.spreadsheets.cells import Terms
from cardlang.sources.spreadsheets.duplicate_rows import tally
from cardlang.sources.spreadsheets.formats import read_tabs
from cardlang.sources.spreadsheets.grid import Row
from cardlang.sources.spreadsheets.mapping import KIND, Choice, Mapping, asked_for
from cardlang.sources.spreadsheets.roles import JOINED, ROLES, canonical
from cardlang.sources.spreadsheets.tabs import card_tabs, cards_in, missing_columns
from cardlang.spelling import did_you_mean, folded

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
# Excel gives tab-separated text this ending. In a game's folder such a file is more often a memo.
SUFFIXES_IF_NAMED = (*SUFFIXES, ".txt", ".tab")


@frozen
class ListSettings:
    """How one list was read, so that it can be written in the same way. `link` is that of its Google Sheet."""

    mappings: tuple[Mapping, ...]
    terms: Terms | None
    link: str
    title: str


@define
class Lists:
    """Reads the lists of one game. `columns` are the (role, header) pairs from `--column`."""

    problems: list[Diagnostic]
    columns: Sequence[tuple[str, str]] = ()
    fetch: bool = False
    for_a_game: bool = False
    files: list[Path] = Factory(list)
    settings: dict[str, ListSettings] = Factory(dict)
    _saved: list[Block] = Factory(list)
    _used: list[Block] = Factory(list)
    _headers: list[Row] = Factory(list)  # of the lists that `columns` apply to
    _in_layouts: frozenset[str] = frozenset()
    _has_link: bool = False

    def take_mappings(self, blocks: Sequence[Block]) -> list[Block]:
        """Keeps the `Spreadsheet:` blocks, and gives back the rest. Those that come earlier outrank later ones."""
        self._saved += [block for block in blocks if block.kind == KIND]
        self._in_layouts = self._in_layouts.union(*map(asked_for, blocks))
        return [block for block in blocks if block.kind != KIND]

    def is_linked(self, path: Path) -> bool:
        """Whether this is the copy of a Google Sheet, which need not be there yet."""
        return any(block.get("Link") and _path_of(block) == path.resolve() for block in self._saved)

    def named_in(self, files: Sequence[Path], but: Sequence[Path]) -> list[Path]:
        """The further lists that the blocks of these files bring into a game."""
        found, others = [], {path.resolve() for path in but}
        for block in self._blocks_in(files):
            if block not in self._used and "*" not in block.name and _path_of(block) not in others:
                with reporting(self.problems):
                    found.append(_checked_path(block))
        return list(dict.fromkeys(found))

    def local(self, given: str | Path) -> Path:
        """The file itself, or the copy of a link."""
        if not google.is_link(str(given)):
            return Path(given)
        copy = google.copy_of(str(given))
        self._bring(str(given), copy, Location())
        return copy

    def read(self, path: Path, words: Sequence[Block] | None, is_given: bool, with_columns: bool) -> list[Block]:
        """`words` are the game's blocks, or None for a list alone. `is_given` is a list named on the command line."""
        file, blocks = shown(path), self._blocks_for(path, is_given)
        terms = None if words is None else Terms.of(words)
        self._used += blocks
        self.files.append(path)
        if linked := next((block for block in blocks if block.get("Link") and _path_of(block) == path.resolve()), None):
            if path.suffix.lower() != ".xlsx":
                raise linked.title.error("bad-value", "The copy of a Google Sheet is a workbook, so it ends in .xlsx")
            self._bring(linked.text("Link"), _checked_path(linked), linked.need("Link").locate())
        given = self._choices(terms, Location(file)) if with_columns else []
        mappings = [mapping.overridden(given) for mapping in [*map(Mapping.of, blocks)] or [Mapping()]]
        mappings = [evolve(mapping, in_layouts=self._in_layouts, for_a_game=self.for_a_game) for mapping in mappings]
        title = next(filter(None, (block.text("Game") for block in blocks)), "")
        self.settings[file] = ListSettings(tuple(mappings), terms, linked.text("Link") if linked else "", title)
        headed = card_tabs(read_tabs(read_bytes(path), file, self.problems), mappings, file, self.problems)
        self._headers += [header for _, header, _ in headed if with_columns]
        for mapping in mappings:
            headers = [header for _, header, used in headed if used is mapping]
            saved = [choice for choice in mapping.columns if choice not in given and headers]
            self.problems += missing_columns(saved, headers, self._read_of(path.name))
        cards = tally(cards_in(headed, terms, self.problems), self.problems)
        if not cards and not has_errors(self.problems):
            tab, header, _ = headed[0]
            message = "This list has a header, and no cards under it"
            self.problems.append(Diagnostic("warning", "no-cards", message, tab.at(header.number)))
        return cards

    def finish(self, describing: Sequence[Path]) -> None:
        """Reports what was asked for and met no list. Each of the files `describing` has to fit one."""
        for blocks in (self._blocks_in([file]) for file in describing):
            if blocks and not any(block in self._used for block in blocks):
                hint = 'Put the list\'s own file name here, or "*" for any list.'
                message = f'This describes "{blocks[0].name}", which is not the list that is being read'
                self.problems += blocks[0].title.error("unknown-file", message, hint).diagnostics
        if self._headers:
            given = [Choice(canonical(role), header, Location()) for role, header in self.columns]
            self.problems += missing_columns(given, self._headers, self._read_of("the list"))
        elif self.columns and not has_errors(self.problems):
            self.problems.append(Diagnostic("error", "unknown-column", "--column needs a spreadsheet to apply to"))
        if self.fetch and not self._has_link:
            self.problems.append(Diagnostic("warning", "no-link", "There is no Google Sheets link to fetch"))

    def _read_of(self, name: str) -> str:
        """A column that was not found may well be in a tab that was skipped."""
        skipped = any(one.code == "skipped-tab" for one in self.problems)
        return f"the tabs of {name} that are read" if skipped else name

    def _blocks_in(self, files: Sequence[Path]) -> list[Block]:
        names = set(map(shown, files))
        return [block for block in self._saved if block.title.file in names]

    def _blocks_for(self, path: Path, is_given: bool) -> list[Block]:
        """The blocks that name this very file, or else its name or a pattern. They all come from one file."""
        near = [block for block in self._saved if is_given or _path_of(block).parent == path.resolve().parent]
        found = (
            [block for block in self._saved if _path_of(block) == path.resolve()]
            or [block for block in near if folded(_path_of(block).name) == folded(path.name)]
            or [block for block in near if fnmatchcase(folded(path.name), folded(_path_of(block).name))]
        )
        found = [block for block in found if block.title.file == found[0].title.file]
        if len(general := [block for block in found if not block.get("Tabs")]) > 1:
            message = f'"{path.name}" is already described, at {general[0].title.locate()}'
            raise general[1].title.error("repeated-block", message, 'Join the two, or give each its own "Tabs".')
        return found

    def _choices(self, terms: Terms | None, at: Location) -> list[Choice]:
        known = {folded(key): key for key in (*ROLES, *(terms.stats.values() if terms else ()))}
        choices: list[Choice] = []
        for role, header in self.columns:
            key = known.get(folded(canonical(role)))
            if key is None:
                hint = did_you_mean(role, known, f"The roles are: {', '.join(known)}.")
                raise error("unknown-role", f'"{role}" is not a role that a column can have', None, hint)
            if key not in JOINED and any(choice.key == key for choice in choices):
                raise error("unknown-role", f'"{role}" is given twice', None, "Only one column can have this role.")
            choices.append(Choice(key, header, at))
        return choices

    def _bring(self, link: str, copy: Path, at: Location) -> None:
        self._has_link = True
        address = google.export_address(link, at)
        if self.fetch:
            google.fetch(address, copy, at)
        elif copy.exists():
            message = f'This Google Sheet is read from its copy, "{shown(copy)}"'
            self.problems.append(Diagnostic("note", "offline-copy", message, hint="For the latest, add --fetch."))
        else:
            raise error("not-fetched", "This Google Sheet has not been fetched yet", at, "Run this again with --fetch.")


def _folder_of(block: Block) -> Path:
    return Path(block.title.file or "").parent.resolve()


def _path_of(block: Block) -> Path:
    return resolved(_folder_of(block) / block.name.replace("\\", "/"))


def _checked_path(block: Block) -> Path:
    folder, path = _folder_of(block), _path_of(block)
    if path.suffix.lower() not in SUFFIXES_IF_NAMED or google.is_link(block.name):
        hint = 'Name its file, as in "Spreadsheet: cards.xlsx". A web link goes under that, after "Link:".'
        raise block.title.error("unknown-file", f'"{block.name}" is not the name of a spreadsheet file', hint)
    if not path.is_relative_to(folder):
        raise block.title.error("outside-folder", f'"{block.name}" is outside the folder of this file')
    if not os.path.exists(path) and not block.get("Link"):  # noqa: PTH110 (a name can be too long to ask about)
        like = did_you_mean(block.name, [other.name for other in folder.iterdir()])
        raise block.title.error("missing-file", f'There is no file "{block.name}" beside this one', like)
    return own_file(path, folder)
