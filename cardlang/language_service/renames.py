"""Renames a card or a word in all of a game's files and its expansions', or says why that cannot be done safely."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cardlang.authoring.card_mentions import name_taken, translations_of
from cardlang.authoring.problems import has_playable_rulings
from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, Location, error
from cardlang.language_service.analysis import Analysis
from cardlang.language_service.definitions import Definitions
from cardlang.language_service.documents import Point, Span, TextEdit
from cardlang.language_service.workspace import Workspace, is_block_file, load, path_of
from cardlang.review.renaming import RENAMED_KINDS, Renamer, name_in_title
from cardlang.sources.blocks import Block
from cardlang.sources.files import resolved
from cardlang.sources.folders import files_in, games_in
from cardlang.sources.games import without_errata
from cardlang.sources.passages import Passage
from cardlang.sources.rewriting import NAME, Form
from cardlang.sources.unsaved import reading_from
from cardlang.spelling import folded
from cardlang.suggest.failures import plainly

_IN_THE_STUDIO = "Rename it in the studio, which writes to spreadsheets and asks about each doubtful place."
_ANOTHER_NAME = 'Give it the new name under "Also:", and both will do.'


def renamable(workspace: Workspace, path: Path, point: Point) -> tuple[Block, Span, str]:
    """The block that is named at this point, where the name stands, and how the block itself spells it."""
    analysis = workspace.analysis(path)
    name = analysis.definitions.at(workspace.document(path), point)
    if name is None or (block := name.blocks[0]).kind not in RENAMED_KINDS:
        raise error("unknown-word", "There is no card or word of the game here to rename")
    spelt = block.title.text[slice(*name_in_title(block))]
    home = path_of(block.title.locate())
    if home is None or not is_block_file(home):
        raise error("edit-in-spreadsheet", f'"{spelt}" is in a spreadsheet', block.title.locate(), _IN_THE_STUDIO)
    if home.parent != path.parent or not analysis.design.sources.owns(block):
        raise error("outside-folder", f'"{spelt}" is defined in "{home.name}", which is not a file of this game')
    return block, name.span, spelt


def rename(workspace: Workspace, path: Path, point: Point, name: str) -> list[TextEdit]:
    """The edits are tried first, and are given only if they bring no new mistake and break no ruling."""
    (block, _, old), name = renamable(workspace, path, point), " ".join(name.split())
    game, design = workspace.game_of(path), workspace.analysis(path).design
    if name == old:
        return []
    _require_free(block, old, name, design)
    designs = {game: design} | dict(_expansions(game, workspace))
    edits = {_edit(workspace, block.title, *name_in_title(block), name)}
    for one in designs.values():
        edits.update(_Follower(block, name, one, workspace).edits())
    buffers = workspace.buffers
    for file in {edit.path for edit in edits}:
        buffers[file] = workspace.document(file).edited(edit for edit in edits if edit.path == file)
    with plainly():
        for folder, before in designs.items():
            for mistake in _new_mistakes(before, load(folder, buffers, before)):
                message = f'"{old}" is not renamed, since that would bring a mistake: {mistake.message}'
                raise error("bad-value", message, mistake.location)
    return sorted(edits)


def _require_free(block: Block, old: str, name: str, design: Design) -> None:
    if not name:
        raise error("missing-key", f"This {block.kind.lower()} needs a name")
    if taken := name_taken(Form(block.kind, name), block, design.sources):
        raise InputError(taken)
    if design.vocabulary and folded(name) != folded(old) and design.vocabulary.lexicon.readings(name):
        raise error("shared-name", f'"{name}" already means something in this game', None, "Choose another name.")


def _expansions(game: Path, workspace: Workspace) -> Iterator[tuple[Path, Design]]:
    """An expansion stands beside its base, around it or in it."""
    near = [game.parent, *games_in(game.parent), *games_in(game), *workspace.games()] if game.is_dir() else []
    for folder in dict.fromkeys(map(resolved, near)):
        blocks = (block for file in folder.glob("*.rules") for block in workspace.document(file).blocks)
        if folder != game and any(block.get("Expands") for block in blocks):
            with plainly():
                design = load(folder, workspace.buffers)
            if game in {resolved(Path(layer)) for layer in design.sources.inherited}:
                yield folder, design


class _Follower:
    """Finds the edits that one game's own files need, once a block has another name."""

    def __init__(self, block: Block, name: str, design: Design, workspace: Workspace) -> None:
        self.block, self.name, self.design, self.workspace = block, name, design, workspace
        self.renamer, self.definitions = Renamer(block, name, design), Definitions(design)
        self.old, self.hint = self.renamer.old, _IN_THE_STUDIO if block.kind == "Card" else _ANOTHER_NAME

    def edits(self) -> Iterator[TextEdit]:
        for file, _ in translations_of(self.block, self.design.sources) if self.block.kind == "Card" else ():
            raise error("edit-in-spreadsheet", f'"{self.old}" is also named in "{file}"', None, self.hint)
        for other in _own_blocks(self.design, self.workspace):
            if (other.kind, other.name) == (self.block.kind, self.block.name) and not other.title.cell:
                if other.kind != "Card" or other.id == self.block.id:  # a version of it, for an option or an expansion
                    yield _edit(self.workspace, other.title, *name_in_title(other), self.name)
            for mention in self.renamer.mentions(other, Form.of(other)):
                passage = other.title if mention.entry == NAME else other.fields[mention.entry].value
                self._require_a_block_file(passage, passage.locate())
                means_it = partial(self._means_it, passage, mention.sure)
                yield from (
                    _edit(self.workspace, passage, *one) for one in self.renamer.replacements(passage.text, means_it)
                )
            for field in other.fields if self.block.kind == "Stat" and other.kind in ("Card", "Erratum") else ():
                if folded(field.key) == folded(self.old) and (place := self.workspace.place(field.at)):
                    self._require_a_block_file(field.value, field.at)
                    yield TextEdit(*place, self.name)

    def _require_a_block_file(self, passage: Passage, at: Location) -> None:
        if passage.cell:
            raise error("edit-in-spreadsheet", f'"{self.old}" is also named in a spreadsheet', at, self.hint)

    def _means_it(self, passage: Passage, is_sure: bool, start: int) -> bool:
        """Of a word's several senses, the grammar may leave only one. The studio asks about a card's."""
        if is_sure:
            return True
        document = self.workspace.document(resolved(Path(passage.file or "")))
        found = self.definitions.at(document, document.span_in(passage, start, start + 1).start)
        answers = (
            {one.kind.replace("Deck", "Zone") == self.block.kind.replace("Deck", "Zone") for one in found.blocks}
            if found
            else set()
        )
        if len(answers) != 1 or self.block.kind == "Card":
            at = passage.locate(start, start + len(self.old))
            raise error("ambiguous", f'"{self.old}" may mean something else here', at, self.hint)
        return answers.pop()


def _own_blocks(design: Design, workspace: Workspace) -> Iterator[Block]:
    """As they stand in their files and spreadsheets."""
    sources = design.sources
    yield from (card for card in without_errata(sources).of_kind("Card") if card.title.cell and sources.owns(card))
    with reading_from(workspace.buffers):
        files = [resolved(path) for path in files_in(sources.folder) if is_block_file(path)]
    for path in files:
        if sources.header or path.stem == sources.name:
            yield from workspace.document(path).blocks


def _edit(workspace: Workspace, passage: Passage, start: int, end: int, words: str) -> TextEdit:
    document = workspace.document(resolved(Path(passage.file or "")))
    return TextEdit(document.path, document.span_in(passage, start, end), words)


def _new_mistakes(before: Design, after: Design) -> Iterator[Diagnostic]:
    old, new = Analysis(before), Analysis(after)
    known = Counter(one.code for one in old.diagnostics)
    for one in new.diagnostics:
        known[one.code] -= 1
        if known[one.code] < 0 and one.severity != "note":
            yield one
    earlier = {_line(block): block for block in before.sources.of_kind("Ruling")}
    for verdict in new.playing_rulings():
        if (
            not verdict.passed
            and has_playable_rulings(before)
            and old.proofreader.referee.judge(earlier[_line(verdict.block)]).passed
        ):
            yield from verdict.failures


def _line(block: Block) -> tuple[str | None, int | None]:
    return block.title.file, block.title.lines[0].number
