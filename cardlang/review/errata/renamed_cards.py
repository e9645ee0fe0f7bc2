"""Recognises a card with no `Id` under a new name, so that it is not taken for one removed and another added."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.lexicon.inflection import with_s
from cardlang.review.renaming import Renamer
from cardlang.sources.blocks import Block, Field
from cardlang.sources.games import Sources, identity
from cardlang.sources.passages import Passage
from cardlang.sources.rewriting import NAME, Form
from cardlang.spelling import folded

_NOT_TELLING = ("id", "plural", "art", "about", "source", "notes")  # a picture is often named after its card


def with_later_ids(before: Design, after: Design) -> Sources | None:
    """The earlier sources, in which each renamed card has its later id, and rulings use its later name.

    A card has been renamed if just one has gone and just one has come that are alike in all but names.
    """
    old, new = ({identity(card): card for card in one.sources.of_kind("Card")} for one in (before, after))
    gone, come = ([card for key, card in one.items() if key not in other] for one, other in ((old, new), (new, old)))
    if not (gone and come):
        return None
    earlier, later = _by_likeness(gone), _by_likeness(come)
    pairs = [(was[0], now[0]) for key, was in earlier.items() if len(now := later.get(key, [])) == len(was) == 1]
    if not (pairs := [(was, now) for was, now in pairs if was.id == was.name]):
        return None
    ids = {id(was): Field("Id", now.get("Id") or now.title, now.title.locate()) for was, now in pairs}
    renamers = [Renamer(was, now.name, before) for was, now in pairs]
    blocks = [
        block.setting(ids[id(block)]) if id(block) in ids else reworded(block, renamers * (block.kind == "Ruling"))
        for block in before.sources.blocks
    ]
    return evolve(before.sources, blocks=blocks, problems=list(before.sources.problems))


def _by_likeness(cards: Sequence[Block]) -> dict[object, list[Block]]:
    """These cards may name each other, and those names count for nothing."""
    names = sorted({folded(name) for card in cards for name in (card.name, with_s(card.name))}, key=len, reverse=True)
    naming = re.compile(rf"(?<!\w)(an? )?({'|'.join(map(re.escape, names))})(?!\w)")
    found: dict[object, list[Block]] = defaultdict(list)
    for card in cards:
        lines = {key: folded(card.text(key)) for one in card.fields if (key := one.key.casefold()) not in _NOT_TELLING}
        lines["text"] = naming.sub("?", lines.get("text", ""))
        found[frozenset(line for line in lines.items() if line[1])].append(card)
    return found


def reworded(block: Block, renamers: Iterable[Renamer]) -> Block:
    """With the new names wherever the old ones surely mean those cards."""
    for renamer in renamers:
        for mention in [one for one in renamer.mentions(block, Form.of(block)) if one.sure]:
            if mention.entry == NAME:
                block = evolve(block, title=_reworded(block.title, renamer))
            else:
                fields = list(block.fields)
                fields[mention.entry] = evolve(old := fields[mention.entry], value=_reworded(old.value, renamer))
                block = evolve(block, fields=tuple(fields))
    return block


def _reworded(passage: Passage, renamer: Renamer) -> Passage:
    """Each line keeps its place, though a name may run over from one to the next."""
    text = passage.text
    for start, end, words in reversed(list(renamer.replacements(text))):
        text = text[:start] + words + "\n" * text.count("\n", start, end) + text[end:]
    pairs = zip(passage.lines, text.split("\n"), strict=True)
    lines = tuple(evolve(line, whole=line.whole[: line.start] + words.strip()) for line, words in pairs)
    return evolve(passage, lines=lines, emphasis="")
