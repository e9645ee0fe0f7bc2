"""Carries out what a mistake's hint offers: other words, a definition of a new word, or one of a text's readings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardlang.authoring.folders import Folder
from cardlang.authoring.homes import homes_for
from cardlang.diagnostics import Diagnostic, Fix
from cardlang.language_service.analysis import Analysis
from cardlang.language_service.documents import Document, Span, TextEdit
from cardlang.language_service.workspace import Workspace, path_of
from cardlang.lexicon.schema import KEYS
from cardlang.sources.block_files import kinds_for
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.rewriting import Form, rewritten, spliced, text_of
from cardlang.spelling import closest


class QuickFix(NamedTuple):
    title: str
    edit: TextEdit


def stretch_of(fix: Fix, text: str, start: int) -> tuple[int, int] | None:
    """What a fix replaces in a text, where it is said to begin at `start`."""
    found = re.compile(r"\s+".join(map(re.escape, fix.was.split()))).match(text, start)
    return found.span() if found else None


def quick_fixes(mistake: Diagnostic, document: Document, workspace: Workspace) -> Iterator[QuickFix]:
    analysis, block = workspace.analysis(document.path), document.block_at((mistake.line or 1) - 1)
    if (fix := mistake.fix) and path_of(fix.at) == document.path:
        if stretch := stretch_of(fix, document.text, document.offset(document.span(fix.at).start)):
            title = f'Change to "{fix.words}"' if fix.words else f'Take out "{fix.was}"'
            yield QuickFix(title, TextEdit(document.path, Span(*map(document.point, stretch)), fix.words))
    if mistake.definition:
        yield from _definitions(mistake.definition, analysis, workspace)
    if block is None:
        return
    if mistake.code == "unknown-block":
        yield from _respelt(block.kind, kinds_for(document.path.suffix, KEYS), document, document.kind_span(block))
    above = [n for n, field in enumerate(block.fields) if (field.at.line or 0) <= (mistake.line or 0)]
    if above and mistake.code == "unknown-key" and not mistake.fix:
        field, keys = block.fields[above[-1]], analysis.completions.keys_of(block)
        yield from _respelt(field.key, [key for key in keys if not block.get(key)], document, document.span(field.at))
    elif above and mistake.code == "lapsed-reading":
        form = None if block.kind == "Reading" else Form.of(block).setting("Reading", "")
        yield QuickFix("Take the Reading out", _rewriting(document, block, form))
    elif above:
        yield from (_answer(reading, document, block, above[-1]) for reading in mistake.readings)


def _respelt(word: str, known: list[str], document: Document, span: Span) -> Iterator[QuickFix]:
    for near in closest(word, known, 1):
        yield QuickFix(f'Change to "{near}"', TextEdit(document.path, span, near))


def _definitions(text: str, analysis: Analysis, workspace: Workspace) -> Iterator[QuickFix]:
    """It goes where the studio would put it, or else beside the game's own block."""
    design = analysis.design
    folder = Folder(design.sources.folder, writable=False)
    if design.sources.header and (header := path_of(design.sources.header.title.locate())):
        for block in read_blocks(text, "", []):
            homes = (folder.path / home.file for home in homes_for(block.kind, folder, design))
            home = workspace.document(next(filter(workspace.exists, homes), header))
            title = f'Define "{block.name}" as a {block.kind.lower()}, in {home.path.name}'
            yield QuickFix(title, home.edit_to(spliced(home.text, None, text.rstrip("\n") + "\n")))


def _answer(reading: str, document: Document, block: Block, entry: int) -> QuickFix:
    """A card's printed text stays as it is. Any other is reworded."""
    form, said = Form.of(block), " ".join(reading.split())
    if block.kind in ("Card", "Erratum"):
        return QuickFix(f'Read it as "{said}"', _rewriting(document, block, form.setting("Reading", reading)))
    entries = tuple((key, reading if n == entry else value) for n, (key, value) in enumerate(form.entries))
    return QuickFix(f'Change to "{said}"', _rewriting(document, block, Form(form.kind, form.name, entries)))


def _rewriting(document: Document, block: Block, form: Form | None) -> TextEdit:
    text = rewritten(form, text_of(block, document.text)).text if form else ""
    return document.edit_to(spliced(document.text, block, text))
