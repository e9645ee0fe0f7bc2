"""What an editor has open: a block of a file, a whole file, a card as the game has it, or something new."""

from functools import lru_cache

from attrs import frozen

from cardlang.authoring.card_edits import add_block, save_card
from cardlang.authoring.edits import Edits, Home, home_of
from cardlang.authoring.folders import Conflict, Folder, Page
from cardlang.authoring.readings import reading_set_apart, with_reading
from cardlang.diagnostics import InputError, error
from cardlang.sources.blocks import Block
from cardlang.sources.games import corrections_of, printed_card
from cardlang.sources.rewriting import Draft, Form, rewritten, text_of
from cardlang.studio.workshop import Workshop


@frozen
class Address:
    """It names a block and not a line, so that it outlasts edits above it. `twin` counts earlier namesakes.

    With no `id` it is a new block, and with no `kind` either, the whole file. A card with no `file` is as the game
    has it: from a spreadsheet or a base game, or with its errata.
    """

    file: str = ""
    kind: str = ""
    id: str = ""
    twin: int = 0


def address_at(folder: Folder, file: str, line: int) -> Address:
    """The block that a line is in, or else the whole file."""
    blocks = folder.blocks(file)
    for number, block in enumerate(blocks):
        last = max((field.value.lines[-1].number or 0 for field in block.fields), default=0)
        if (first := block.title.lines[0].number or 0) <= line <= max(first, last):
            twin = sum((one.kind, one.id) == (block.kind, block.id) for one in blocks[:number])
            return Address(file, block.kind, block.id, twin)
    return Address(file)


def address_of(workshop: Workshop, card: str) -> Address:
    loaded = workshop.current()
    block = loaded.blocks.get(card)
    in_place = block and not corrections_of(block, loaded.design.sources) and workshop.folder.name_of(block.title.file)
    return Address(in_place or "", "Card", card)


@lru_cache(maxsize=8)
def _twins(folder: Folder, page: Page, address: Address) -> list[Block]:
    return [one for one in folder.blocks(address.file, page) if (one.kind, one.id) == (address.kind, address.id)]


class Subject:
    """`block` is None while it is new, or once it has gone. `card` is the card that it is in the loaded game."""

    def __init__(self, workshop: Workshop, address: Address) -> None:
        self.folder, self.address, self.loaded = workshop.folder, address, workshop.current()
        self.page = workshop.folder.read(address.file) if address.file else Page()
        self.card = self.loaded.blocks.get(address.id) if address.kind == "Card" and not address.twin else None
        self.block = self.card
        if address.file:
            twins = _twins(self.folder, self.page, address)
            self.block = twins[address.twin] if 0 <= address.twin < len(twins) else None
        self._own: dict[str | None, bool] = {}

    @property
    def version(self) -> str:
        """A card as the game has it may come from several files."""
        return self.page.version if self.address.file else self.loaded.stamp

    @property
    def home(self) -> Home | None:
        sources = self.loaded.design.sources
        return home_of(printed_card(self.block, sources), self.folder, sources) if self.block else None

    @property
    def form(self) -> Form:
        address = self.address
        if address.file and not address.kind:
            return Form("", address.file, (("File", self.page.text.replace("\r\n", "\n")),))
        if self.block:
            return with_reading(self.block, self.loaded.design.sources) if self.card else Form.of(self.block)
        if address.kind == "Card" and address.id and not address.file and self.loaded.unread:
            missing = error("missing-file", f'"{address.id}" may be in a part of your list that cannot be read')
            raise InputError(*missing.diagnostics, *self.loaded.unread)
        if address.id or not address.kind:
            raise error("missing-file", f'There is no longer any {address.kind.lower()} "{address.id}" here')
        return Form(address.kind, "")

    def draft(self, form: Form) -> Draft:
        if not self.address.kind:
            return Draft.of_file("".join(value for _, value in form.entries))
        return rewritten(form, text_of(self.block, self.page.text) if self.block and self.address.file else "")

    def stands_for(self, block: Block) -> bool:
        """Whether a block of the loaded game is one that is being edited."""
        if (file := block.title.file) not in self._own:
            self._own[file] = self.folder.name_of(file) == self.address.file
        if not self._own[file] or not self.address.kind:
            return self._own[file]
        return self.block is not None and block.title.lines[0].number == self.block.title.lines[0].number

    def require_unchanged(self, version: str) -> None:
        """Something new overwrites nothing."""
        if (self.address.id or not self.address.kind) and version != self.version:
            raise Conflict(self.address.file or (self.home.file if self.home else self.address.id), self.version)

    def put(self, edits: Edits, form: Form, home: Home) -> None:
        """`home` is where it goes if it is not in the game yet."""
        if not self.address.kind:
            text = self.draft(form).text
            edits.write_text(self.address.file, text.replace("\n", "\r\n") if "\r\n" in self.page.text else text)
        elif self.block is None:
            add_block(edits, form, home)
        elif self.address.file:
            edits.put(self.block, reading_set_apart(edits, self.card, form, in_a_block_file=True))
        else:
            save_card(edits, self.block, form)
