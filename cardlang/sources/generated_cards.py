"""A `Cards:` block, which makes a card for every combination of some stats' values."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

from attrs import evolve

from cardlang.diagnostics import Diagnostic, reporting
from cardlang.sources.blocks import Block, Field
from cardlang.sources.limits import MOST_CARDS
from cardlang.sources.passages import Passage
from cardlang.spelling import folded

_GAP = re.compile(r"\{([^{}]+)\}")
_RANGE = re.compile(r"([0-9]{1,9}) to ([0-9]{1,9})")


def with_generated_cards(blocks: Sequence[Block], below: Sequence[Block], problems: list[Diagnostic]) -> list[Block]:
    """A `Card:` block with the name of a generated card adds its lines to that card."""
    if not any(block.kind == "Cards" for block in blocks):
        return list(blocks)
    found: list[Block] = []
    for block in blocks:
        with reporting(problems):
            found += _cards(block, (*below, *blocks), MOST_CARDS - len(found)) if block.kind == "Cards" else [block]
    places = {folded(block.id): number for number, block in enumerate(found) if block.generated}
    for number, block in enumerate(found):
        if block.kind == "Card" and not block.generated and (at := places.pop(folded(block.id), None)) is not None:
            own = {field.key.casefold() for field in block.fields}
            kept = (field for field in found[at].fields if field.key.casefold() not in own)
            found[at], found[number] = evolve(block, fields=(*kept, *block.fields)), evolve(block, kind="Cards")
    return [block for block in found if block.kind != "Cards"]


def _cards(block: Block, others: Sequence[Block], room: int) -> list[Block]:
    varied = list({key.casefold(): key for key in _GAP.findall(block.name)}.values())
    if not varied:
        hint = 'Put each stat that varies in braces, as in "Cards: {Rank} of {Suit}".'
        raise block.title.error("bad-value", "All of these cards would have the same name", hint)
    values = [_values(key, block, others) for key in varied]
    if prod(map(len, values)) > room:
        raise block.title.error("limit", f"This is over the limit of {MOST_CARDS:,} different cards")
    cards = []
    for combination in product(*values):
        own = dict(zip(map(str.casefold, varied), combination, strict=True))
        shared = [evolve(one, value=_filled(one.value, own)) for one in block.fields if one.key.casefold() not in own]
        stats = [_stat(key, value, block) for key, value in zip(varied, combination, strict=True)]
        cards.append(Block("Card", _capitalised(_filled(block.title, own)), (*stats, *shared), generated=True))
    return cards


def _values(key: str, block: Block, others: Sequence[Block]) -> list[str]:
    """Those that the block lists or, if it lists none, all of the stat's levels."""
    levels = {(one.kind, folded(one.name)): one.get("Levels") for one in others if one.kind in ("Stat", "Scale")}
    listed = block.get(key) or levels.get(("Stat", folded(key)))
    if listed is None:
        hint = f'List them on a line such as "{key}: 1 to 5" or "{key}: red, blue".'
        raise block.title.error("missing-key", f'Nothing says what values "{key}" takes', hint, key)
    if not block.get(key):
        listed = levels.get(("Scale", folded(listed.flat))) or listed
    found: list[str] = []
    for item in listed.items():
        span = _RANGE.fullmatch(item)
        if span and not 0 <= int(span[2]) - int(span[1]) < MOST_CARDS:
            raise listed.error("bad-value", f"A range goes upwards, by less than {MOST_CARDS:,}", part=item)
        found += map(str, range(int(span[1]), int(span[2]) + 1)) if span else [item]
    return found


def _stat(key: str, value: str, block: Block) -> Field:
    source = block.get(key) or block.title
    line = evolve(source.lines[0], whole=f"  {key}: {value}", start=len(key) + 4)
    passage = Passage(source.file, (line,), inline=True)
    return Field(key, passage, passage.locate())


def _capitalised(name: Passage) -> Passage:
    first, *rest = name.lines
    before, words = first.whole[: first.start], first.whole[first.start :]
    return evolve(name, lines=(evolve(first, whole=before + words[:1].upper() + words[1:]), *rest))


def _filled(passage: Passage, values: Mapping[str, str]) -> Passage:
    """Braces round any other word are left alone, since they may name an icon."""
    lines = (
        evolve(line, whole=_GAP.sub(lambda gap: values.get(gap[1].casefold(), gap[0]), line.whole))
        for line in passage.lines
    )
    return evolve(passage, lines=tuple(lines))
