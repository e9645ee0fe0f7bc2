"""A game's quick play sheet: the very sentences and tables that the engine plays, packed onto a few pages."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from attrs import asdict

from cardlang.compile.design import Design
from cardlang.press.glyphs import worded
from cardlang.press.reference import laid_out
from cardlang.press.reference_contents import AT_THE_TABLE, table_of, titled
from cardlang.press.sizes import paper_size
from cardlang.press.typesetting import Json
from cardlang.sources.blocks import Block
from cardlang.sources.wrapping import unwrapped
from cardlang_engine.ir.phases import path_to
from cardlang_engine.rulebook import TURN

# For each kind of block, the keys that a player needs, each with its label.
_SHOWN = {
    "Phase": {"Does": "", "Repeats": "Repeats"},
    "Verb": {"Only if": "Only if", "Does": "", "Tell": AT_THE_TABLE},
    "Rule": {"Text": ""},
    "Term": {"Means": ""},
    "Keyword": {"Means": "", "Reminder": ""},
    "Scenario": {"Set-up": ""},
}
_NATURALS = ("Always fails on", "Always passes on")


def quick_play_pdf(design: Design, paper: str = "a4", fonts: Path | None = None) -> bytes:
    sources = design.sources
    own = [block for block in sources.blocks if sources.owns(block)]
    data = {
        "title": design.title,
        "credit": sources.header.text("Credit") if sources.header else "",
        "turn": list(_outline(design, path_to(TURN, design.sequence().values())[0], 0))[1:],
        "tests": [_test(block) for block in own if block.kind == "Test"],
        "sections": _sections(own, sources.header),
    }
    return worded("quick-play.typ.j2", {"paper": paper_size(paper)}, data, fonts)[0].pdf(tagged=True)


def _outline(design: Design, name: str, depth: int) -> Iterator[tuple[int, str]]:
    yield depth, name
    for step in design.sequence()[name].steps:
        yield from _outline(design, step, depth + 1)


def _test(block: Block) -> tuple[str, str]:
    naturals = [f"{key.lower()} a natural {block.text(key)}" for key in _NATURALS if block.get(key)]
    name = block.name + " †" * bool(block.get("Source"))
    return name, "; ".join([f"{block.text('Dice')}: {block.text('Needs')}", *naturals])


def _sections(blocks: list[Block], header: Block | None) -> list[Json]:
    """One for each file, in the designer's own order, since that keeps a topic together.

    The game's file comes first, and those with a scenario last.
    """
    first = header.title.file if header else None
    files: dict[str | None, list[Json]] = {first: []}
    last = {block.title.file for block in blocks if block.kind == "Scenario"}
    for block in sorted(blocks, key=lambda block: block.title.file in last):
        if entry := _entry(block):
            files.setdefault(block.title.file, []).append(entry)
    return [
        {"name": "Playing a turn" if file == first else _heading(file), "entries": entries}
        for file, entries in files.items()
        if entries
    ]


def _heading(file: str | None) -> str:
    return PurePath(file or "").stem.replace("-", " ").replace("_", " ").capitalize()


def _entry(block: Block) -> Json | None:
    if block.kind == "Table":
        return {"kind": "Table", **asdict(table_of(block))}
    if block.kind not in _SHOWN:
        return None
    keys = _SHOWN[block.kind].items()
    parts = [(label, laid_out(unwrapped(text))) for key, label in keys if (text := block.get(key)) and text.flat]
    name, about = titled(block), block.text("About")
    if not (parts or about):
        return None
    entry = {"kind": block.kind, "name": name[0].upper() + name[1:], "about": about, "parts": parts}
    return entry | {"source": block.text("Source")}
