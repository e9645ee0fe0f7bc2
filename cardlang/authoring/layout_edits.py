"""A game's layouts and boxes while they are being arranged: how they look, what is wrong with each, and saving them."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from cardlang.authoring.drafts import DRAFT
from cardlang.authoring.edits import Edits
from cardlang.authoring.folders import Folder, blocks_in
from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, error
from cardlang.press.look_blocks import look_of
from cardlang.press.looks import Look
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.games import identity
from cardlang.sources.rewriting import NAME, Form, rewritten, spliced, text_of
from cardlang.spelling import folded

KINDS = ("Layout", "Box")


@frozen
class Placed:
    """A layout or a box. `was` is its name in `file`, and is empty for a new one. Later boxes lie over earlier ones."""

    file: str
    was: str
    form: Form
    removed: bool = False

    @property
    def is_kept(self) -> bool:
        """A new layout that says nothing yet is only a form to fill in."""
        return not self.removed and bool(self.was or self.form.kind == "Box" or any(v for _, v in self.form.entries))


def own_look(folder: Folder, design: Design) -> list[Placed]:
    blocks = (block for block in design.sources.blocks if block.kind in KINDS)
    return [Placed(file, one.name, Form.of(one)) for one in blocks if (file := folder.name_of(one.title.file))]


class Arrangement:
    """A layout or a box with an error is left out of the `look`, so that the others can still be seen."""

    def __init__(self, placed: Sequence[Placed], folder: Folder, design: Design) -> None:
        self.placed, self.mistakes = placed, list[Diagnostic]()
        self._drafts = {
            f"{DRAFT} {n}": rewritten(evolve(one.form, name=one.form.name.strip() or "?"))
            for n, one in enumerate(placed)
            if one.is_kept
        }
        drafted = [one for file, draft in self._drafts.items() for one in read_blocks(draft.text, file, self.mistakes)]
        blocks = design.sources.blocks
        others = [one for one in blocks if one.kind not in KINDS or not folder.name_of(one.title.file)]

        def look_with(some: Sequence[Block]) -> Look:
            stack = {identity(block): block for block in (*others, *some)}
            return look_of(evolve(design, sources=evolve(design.sources, blocks=list(stack.values()))))

        self.mistakes += _badly_named(drafted)
        try:
            self.look = look_with(drafted)
        except InputError as mistake:
            self.mistakes += mistake.diagnostics
            faulty = {one.location.file for one in mistake.diagnostics if one.severity == "error"}
            self.look = look_with([block for block in drafted if block.title.file not in faulty])

    def place(self, mistake: Diagnostic) -> tuple[int, str] | None:
        """Which of the placed it is in, and under which key."""
        if (draft := self._drafts.get(file := mistake.location.file or "")) is None:
            return None
        number, (entry, *_) = int(file.removeprefix(DRAFT)), draft.place(mistake.location) or (NAME,)
        return number, "Name" if entry == NAME else self.placed[number].form.entries[entry][0]


def _badly_named(blocks: Sequence[Block]) -> Iterator[Diagnostic]:
    seen = set()
    for block in blocks:
        if identity(block) in seen or block.name == "?":
            message = "It needs a name" if block.name == "?" else f"Another {block.kind.lower()} has this name"
            yield Diagnostic("error", "repeated-block", message, block.title.locate())
        seen.add(identity(block))


def save_arrangement(edits: Edits, placed: Sequence[Placed], versions: dict[str, str]) -> None:
    """Blocks that have changed their order change places in the files, with the comments inside them."""
    kept = [one for one in placed if one.is_kept]
    if len({(one.form.kind, folded(one.form.name)) for one in kept}) < len(kept):
        raise error("repeated-block", "Two boxes or layouts have the same name", None, "Give each a name of its own.")
    files = sorted({one.file for one in placed})
    before = {file: edits.folder.unchanged(file, versions.get(file, "")).text for file in files}
    texts = dict(before)
    for kind in KINDS:
        _reorder([one for one in placed if one.form.kind == kind], texts)
    for file in (file for file in files if texts[file] != before[file]):
        edits.write_text(file, texts[file])


def _reorder(placed: Sequence[Placed], texts: dict[str, str]) -> None:
    known = {(one.file, one.form.kind, one.was): one for one in placed}
    slots = {
        key: block
        for file, text in texts.items()
        for block in blocks_in(text, file)
        if (key := (file, block.kind, block.name)) in known
    }
    old = {known[key]: text_of(block, texts[key[0]]) for key, block in slots.items()}
    new = [rewritten(one.form, old.get(one, "")).text for one in placed if one.is_kept]
    staying = [key for key in slots if known[key].is_kept]
    wanted = dict(zip(staying, new, strict=False))
    # From the last block up, so that the lines of the others stay where they were.
    for key, block in reversed(slots.items()):
        texts[key[0]] = spliced(texts[key[0]], block, wanted.get(key, ""))
    for text in new[len(staying) :]:
        file = staying[-1][0] if staying else placed[-1].file
        texts[file] = spliced(texts[file], None, text)
