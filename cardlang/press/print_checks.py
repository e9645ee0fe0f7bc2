"""Decides which of a game's mistakes stop it from printing. Text that does not compile does not."""

from collections.abc import Sequence

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, has_errors, reporting
from cardlang.sources.translation_lists import translation_files

_LOOK = ("Layout", "Box", "Icon")
# What these say decides which cards there are, how many, and what stands on them beside their text.
_PRINTED_FROM = ("Card", "Deck", "Game", *_LOOK)


def warnings_for_print(design: Design) -> list[Diagnostic]:
    """The design's diagnostics, with those about how it plays as warnings. Any other error is raised."""
    playing = {
        (field.value.file, field.value.tab, line.number, field.value.cell)
        for block in design.sources.blocks
        for field in block.fields
        if block.kind not in _PRINTED_FROM or field.key.casefold() == "text"
        for line in field.value.lines
    }

    def softened(one: Diagnostic) -> Diagnostic:
        at = one.location
        in_play = not playing.isdisjoint((at.file, at.tab, at.line, cell) for cell in (None, at.column))
        forgiven = in_play and one.severity == "error" and one.code not in ("limit", "unknown-key")
        return evolve(one, severity="warning") if forgiven else one

    diagnostics = [softened(one) for one in design.diagnostics]
    if has_errors(diagnostics):
        raise InputError(*diagnostics)
    return diagnostics


def translation_mistakes(design: Design) -> Sequence[Diagnostic]:
    """What the game's translations lack. Most games have none, and load nothing for them."""
    found: list[Diagnostic] = []
    with reporting(found):
        if translation_files(design.sources):
            from cardlang.press.translation.translated_faces import translation_findings

            warnings_for_print(design)  # until it can be printed, what it prints is not known
            found += translation_findings(design)
    return found


def look_mistakes(design: Design) -> Sequence[Diagnostic]:
    """What is wrong in the game's layouts, found without printing anything."""
    if not any(block.kind in _LOOK for block in design.sources.blocks):
        return ()
    from cardlang.press.look_blocks import look_of

    try:
        return look_of(design).warnings
    except InputError as mistake:
        return mistake.diagnostics
