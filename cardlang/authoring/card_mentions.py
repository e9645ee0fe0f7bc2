"""Finds what names a card, so that it can follow when the card is renamed, or be shown before the card is deleted."""

from collections.abc import Container, Iterator
from contextlib import suppress

from attrs import evolve, frozen

from cardlang.authoring.edits import Edits
from cardlang.authoring.folders import Folder
from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError
from cardlang.review.mentions import Mentions
from cardlang.review.renaming import ABOUT_A_CARD, NAMING_A_CARD, TITLED, Mention, Renamer
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.files import read_bytes, shown
from cardlang.sources.games import Sources, identity, printed_card, without_errata
from cardlang.sources.rewriting import NAME, Form, rewritten
from cardlang.sources.spreadsheets.formats import read_tabs
from cardlang.sources.spreadsheets.writing.books import Cell, Content
from cardlang.sources.spreadsheets.writing.opening import open_book
from cardlang.sources.translation_lists import id_key, read_translation, translation_files
from cardlang.spelling import folded


def own_blocks(folder: Folder, design: Design) -> list[Block]:
    """Every block that can be edited, as it stands in its file."""
    cards = without_errata(design.sources).of_kind("Card")
    sheets = {file for file in design.sources.list_settings if folder.sheet_of(file)}
    rows = [card for card in cards if card.title.file in sheets and design.sources.owns(card)]
    return [*rows, *(block for name in folder.editable() for block in folder.blocks(name))]


def mentions_of(card: Block, name: str, edits: Edits, design: Design) -> Iterator[Mention]:
    """What would change if the card had this name."""
    renamer = Renamer(card, name, design)
    for block in own_blocks(edits.folder, design):
        yield from renamer.mentions(block, edits.form(block))


def translations_of(card: Block, sources: Sources) -> Iterator[tuple[str, Cell]]:
    """The lists that know the card by its name, since it has no id of its own, and where each has that."""
    for path in translation_files(sources) if card.id == card.name else ():
        with suppress(InputError):
            listed = read_translation(path, [])
            if row := listed.by_id.get(id_key(card.id)):
                yield f"{path.parent.name}/{path.name}", Cell(listed.tab.name, row.number, listed.columns["id"])


def follow_rename(card: Block, name: str, edits: Edits, design: Design, chosen: Container[str] | None) -> None:
    """With none `chosen`, those follow that surely mean this card. Its translations always do."""
    for file, cell in translations_of(card, design.sources):
        path = edits.folder.place(file)
        book = open_book(data := read_bytes(path), shown(path), read_tabs(data, shown(path), []))
        book.write(cell, Content(name))
        edits.write_file(file, book.data())
    for mention in list(mentions_of(card, name, edits, design)):
        if mention.sure if chosen is None else mention.id in chosen:
            form = edits.form(mention.block)
            entries = tuple((k, mention.now if n == mention.entry else v) for n, (k, v) in enumerate(form.entries))
            edits.put(mention.block, Form(form.kind, mention.now if mention.entry == NAME else form.name, entries))


@frozen
class Dependents:
    """`own` are the blocks about the card itself, which have no use without it. `others` only name it."""

    own: tuple[Block, ...]
    others: tuple[Block, ...]


def dependents_of(block: Block, folder: Folder, design: Design) -> Dependents:
    blocks, printed = own_blocks(folder, design), printed_card(block, design.sources)
    if block.kind in (*ABOUT_A_CARD, *TITLED):
        return Dependents((), ())
    cards = design.sources.of_kind("Card")
    names = {folded(name) for one in (block, printed) for name in (one.id, one.name)}
    names -= {folded(one.id) for one in cards if one.id != block.id}
    names = names if block.kind == "Card" else {folded(f"{block.kind} {block.name}")}
    own = [one for one in blocks if one.kind in ABOUT_A_CARD and folded(one.name) in names]
    texts = [evolve(one, layer="") for one in blocks if one not in own and not one.get("Waiting")]
    mentions = Mentions(
        [*cards, block], texts, (*NAMING_A_CARD, "types", "steps", "after", "before", "option", "scenario")
    )
    with_stat = [one for one in blocks if block.kind == "Stat" and one.get(block.name)]
    return Dependents(tuple(own), (*mentions.of(block), *with_stat))


def name_taken(form: Form, own: Block | None, sources: Sources) -> Diagnostic | None:
    """`own` is the block that the form is of, if it is not a new one."""
    name = folded(form.name)
    if not name or form.kind in ("", "Erratum") or (own and folded(own.name) == name):
        return None
    drafted = identity(read_blocks(rewritten(form).text, "", [])[0])
    for other in sources.of_kind(form.kind):
        is_twin = identity(other) == drafted
        if (is_twin or (form.kind == "Card" and folded(other.name) == name)) and not (own and other.id == own.id):
            message = f'There is already a {form.kind.lower()} called "{other.name}"'
            if not sources.owns(other):
                return Diagnostic("note", "shared-name", message, hint="This one takes its place." * is_twin or None)
            if not is_twin and dict(form.entries).get("Id"):
                return Diagnostic("warning", "shared-name", message, hint="Any text with this name means both.")
            return Diagnostic("error", "repeated-block", message, hint="Choose another name.")
    return None
