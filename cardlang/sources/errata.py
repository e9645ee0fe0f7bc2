"""Lays an erratum over the card, deck, rule, phase or verb that it corrects."""

import datetime

from attrs import evolve, frozen

from cardlang.sources.blocks import Block, Field
from cardlang.spelling import did_you_mean

_TARGET_KINDS = ("Deck", "Rule", "Phase", "Verb", "Table", "Test", "Term", "Keyword")
_ABOUT_THE_ERRATUM = ("date", "was", "reason", "source", "removed", "name")


@frozen
class Correction:
    """An erratum as applied. `after` is None if it removes its target."""

    erratum: Block
    before: Block
    after: Block | None


def date_of(erratum: Block) -> datetime.date:
    """Errata apply in order of date, and those with none come last."""
    date = erratum.get("Date")
    try:
        return datetime.date.fromisoformat(date.flat) if date else datetime.date.max
    except ValueError:
        assert date is not None
        raise date.error("bad-value", f'"{date.flat}" is not a date', "Write it as 2024-03-31.") from None


def _names(block: Block) -> list[str]:
    if block.kind == "Card":
        return [block.id, block.name]
    if block.kind not in _TARGET_KINDS:
        return []
    names = [block.name]
    if block.kind == "Verb":
        names.append(block.name.replace(" an ", " a ").split(" a ")[0])
    return [f"{block.kind} {name}" for name in names]


def _target(erratum: Block, blocks: list[Block]) -> Block:
    wanted = erratum.name.casefold()
    found = [block for block in blocks if wanted in map(str.casefold, _names(block))]
    found = [block for block in found if block.id.casefold() == wanted] or found
    if len(found) > 1 and found[0].kind == "Card":
        hint: str | None = f"Name the one you mean by its id: {', '.join(block.id for block in found)}."
        raise erratum.title.error("ambiguous-target", f'Several cards are called "{erratum.name}"', hint)
    if not found:
        hint = did_you_mean(erratum.name, [name for block in blocks for name in _names(block)])
        raise erratum.title.error("unknown-target", f'There is no "{erratum.name}" to correct', hint)
    return found[-1]


def correct(erratum: Block, blocks: list[Block]) -> Correction:
    before = after = _target(erratum, blocks)
    was, current = erratum.get("Was"), before.text("Text") or before.text("Does") or before.text("Holds")
    if was and was.flat != current:
        message = f'This erratum expects a text that "{before.name}" does not have'
        raise was.error("stale-erratum", message, f"It now reads: {current}" if current else "It has no text.")
    if erratum.flag("Removed"):
        return Correction(erratum, before, None)
    if name := erratum.get("Name"):
        if before.kind == "Card" and not before.get("Id"):
            after = after.setting(Field("Id", before.title, before.title.locate()))
        after = evolve(after, title=name)
    for field in erratum.fields:
        if field.key.casefold() not in _ABOUT_THE_ERRATUM:
            after = after.setting(field)
    return Correction(erratum, before, after)
