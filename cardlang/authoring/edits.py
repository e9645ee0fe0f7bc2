"""Gathers changes to a game's blocks, wherever each one lives, and saves them as one step of its history."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from cardlang.authoring.folders import Conflict, Folder
from cardlang.authoring.history import Change, History, Line
from cardlang.diagnostics import InputError, error
from cardlang.sources.blocks import Block
from cardlang.sources.files import shown
from cardlang.sources.games import Sources
from cardlang.sources.rewriting import Form, changed_entries, rewritten, spliced, text_of
from cardlang.sources.spreadsheets.writing.card_rows import CardEdit, edited

_MOST_LINES = 40


@frozen
class Home:
    """A file of the game that a block can be added to."""

    file: str
    tab: str | None = None

    def __str__(self) -> str:
        return f"{self.file}, {self.tab}" if self.tab else self.file


def home_of(block: Block, folder: Folder, sources: Sources) -> Home | None:
    """None for a block that is not this game's to change."""
    file = folder.name_of(block.title.file) or (sources.owns(block) and folder.sheet_of(block.title.file))
    return Home(file, block.title.tab) if file else None


class Edits:
    """`sources` must have been read while the history's lock was held, and that must still be held."""

    def __init__(self, history: History, sources: Sources) -> None:
        self.history, self.folder, self.sources = history, history.folder, sources
        self._changed: dict[str, dict[object, tuple[Block, Form | None]]] = defaultdict(dict)
        self._added: dict[str, list[tuple[Form, str | None]]] = defaultdict(list)
        self._texts: dict[str, str] = {}
        self._files: dict[str, bytes] = {}

    def form(self, block: Block) -> Form:
        """The block as these edits leave it."""
        home = home_of(block, self.folder, self.sources)
        _, form = self._changed.get(home.file if home else "", {}).get(_place(block), (None, None))
        return form or Form.of(block)

    def put(self, block: Block, form: Form | None) -> None:
        """With no form, the block is deleted."""
        if (home := home_of(block, self.folder, self.sources)) is None:
            message = f'"{block.name}" is in "{Path(block.title.file or "").name}", which is not a file of this game'
            raise error("outside-folder", message, None, "Edit it there, or record the change as an erratum.")
        if block.generated and (form is None or form.name.split() != block.name.split()):
            message = f'"{block.name}" is one of the cards that a "Cards:" block makes, and has its name from that'
            raise error("bad-value", message, block.title.locate(), 'Edit that block, or give this card "Copies: 0".')
        self._changed[home.file][_place(block)] = block, form

    def add(self, form: Form, home: Home) -> None:
        self._added[home.file].append((form, home.tab))

    def write_text(self, name: str, text: str) -> None:
        self._texts[self.folder.locate(name).name] = text

    def write_file(self, name: str, data: bytes) -> None:
        self._files[name] = data

    def save(self, label: str) -> Change | None:
        files = dict(self._files)
        for name in dict.fromkeys([*self._texts, *self._changed, *self._added]):
            is_sheet = self.folder.sheet_of(str(self.folder.path / name))
            files[name] = self._sheet(name) if is_sheet else self.folder.encoded(name, self._text(name))
        return self.history.record(label, files, list(self._lines())[:_MOST_LINES])

    def _text(self, name: str) -> str:
        page = self.folder.read(name)
        text, present = self._texts.get(name, page.text), {_place(one): one for one in self.folder.blocks(name, page)}
        # From the last block up, so that the lines of the others stay where they were.
        for block, form in sorted(self._changed[name].values(), key=lambda pair: _place(pair[0]), reverse=True):
            if block.generated and form:  # a block of its own holds what sets it apart from the others
                text = spliced(
                    text, None, rewritten(Form("Card", form.name, changed_entries(Form.of(block), form))).text
                )
                continue
            own = present.get(_place(block))
            if own is None or own.name.casefold() != block.name.casefold():
                raise Conflict(name, page.version)
            text = spliced(text, own, rewritten(form, text_of(own, text)).text if form else "")
        for form, _ in self._added[name]:
            text = spliced(text, None, rewritten(form).text)
        return text

    def _sheet(self, name: str) -> bytes:
        file = shown(self.folder.place(name))
        if (read := self.sources.list_settings.get(file)) is None:
            raise error("outside-folder", f'"{name}" is not a card list of this game')
        if read.link:
            raise google_sheet(name, read.link)
        edits = [
            CardEdit(block, form and Form("Card", _name(form), changed_entries(Form.of(block), form)))
            for block, form in self._changed[name].values()
        ]
        edits += [CardEdit(None, Form("Card", _name(form), form.entries), tab) for form, tab in self._added[name]]
        return edited(self.folder.data(name) or b"", file, read.mappings, read.terms, edits)

    def _lines(self) -> Iterator[Line]:
        pairs: list[tuple[Form | None, Form | None]] = [
            (Form.of(block), form) for some in self._changed.values() for block, form in some.values()
        ]
        pairs += [(None, form) for some in self._added.values() for form, _ in some]
        for old, new in pairs:
            was, now = (dict([("Name", form.name), *form.entries]) if form else {} for form in (old, new))
            name, kind = now.get("Name") or was["Name"], next(form.kind for form in (new, old) if form)
            if kind == "Reading":  # to the designer it is a line of its card, and not the card's own Text
                was, now = ({kind: values.get("Text", "")} for values in (was, now))
            whose = f"{name if kind in ('Card', 'Reading') else f'{kind} {name}'}: " * (len(pairs) > 1)
            for key in (key for key in (now or was) if was.get(key, "").split() != now.get(key, "").split()):
                yield whose + key, was.get(key, ""), now.get(key, "")


def google_sheet(name: str, link: str) -> InputError:
    hint = f"Edit the sheet itself, at {link}\nThe next download would undo a change to the copy."
    return error("edit-in-spreadsheet", f'"{name}" is the copy of a Google Sheet', None, hint)


def _name(form: Form) -> str:
    if not form.name.strip():
        raise error("missing-key", "This card needs a name")
    return " ".join(form.name.split())


def _place(block: Block) -> tuple[str, int, str]:
    return block.title.tab or "", block.title.lines[0].number or 0, block.name * block.generated
