"""A `Trick:` block, which stands for the ordinary zone, verbs, terms and rule in `trick.rules`."""

from collections.abc import Sequence
from pathlib import Path
from string import Template

from attrs import evolve

from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.passages import Passage
from cardlang.spelling import folded

_WORDS = Path(__file__).parent.parent / "trick.rules"
_PLAIN = "a card of the led suit in the $trick"
_TRUMPED = "the eligible cards with the highest trump count"
_FOR_TRUMPS = ["trump card", "eligible", "a card's trump count"]


def words_of_tricks(blocks: Sequence[Block]) -> list[Block]:
    """Each stands, for any message about it, at the line that it comes from."""
    tricks = [block for block in blocks if block.kind == "Trick"]
    if not tricks:
        return []
    trick = tricks[0]
    if tricks[1:]:
        raise tricks[1].title.error("repeated-block", f'This game already has the trick "{trick.name}"')
    words = {"trick": trick.name, "trump": trick.text("Trump").rstrip(".")}
    for word, key, kind in (("suit", "Suit", "Stat"), ("rank", "Rank", "Stat"), ("pile", "Taken to", "Zone")):
        words[word] = _named(trick.need(key), kind, blocks)
    words["contending"] = Template(_TRUMPED if words["trump"] else _PLAIN).substitute(words)
    trick.need("Must follow suit")
    unwanted = ["Following suit"] * (not trick.flag("Must follow suit")) + _FOR_TRUMPS * (not words["trump"])
    found = read_blocks(Template(_WORDS.read_text("utf-8")).substitute(words), _WORDS.name, [])
    return [
        _standing_at(block, trick.need("Trump") if block.name == "trump card" else trick.title)
        for block in found
        if block.name not in unwanted
    ]


def _named(passage: Passage, kind: str, blocks: Sequence[Block]) -> str:
    known = {folded(block.name): block for block in blocks if block.kind == kind}
    block = known.get(folded(passage.flat))
    if block is None:
        hint = passage.respelling(passage.flat, [one.name for one in known.values()])
        raise passage.error("unknown-word", f'There is no {kind.lower()} called "{passage.flat}"', hint)
    if kind == "Zone" and (folded(block.text("Belongs to")) != "each player" or block.name in ("aside", "in play")):
        how = 'Add "Zone: winnings", with "Belongs to: each player".'
        raise passage.error("bad-value", "Tricks are taken to a pile that each player has", how)
    return block.name


def _standing_at(block: Block, source: Passage) -> Block:
    def moved(passage: Passage) -> Passage:
        lines = tuple(evolve(line, number=source.lines[0].number) for line in passage.lines)
        return evolve(passage, file=source.file, lines=lines)

    fields = tuple(evolve(field, value=moved(field.value)) for field in block.fields)
    return evolve(block, title=moved(block.title), fields=fields, generated=True)
