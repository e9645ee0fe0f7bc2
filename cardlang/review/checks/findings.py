"""What a design check finds, and how much each kind of finding matters."""

import re

from attrs import frozen

from cardlang.diagnostics import Diagnostic, Severity
from cardlang.sources.blocks import Block

# A warning is something that cannot work as written. A note is something that works, and may not be meant.
SEVERITIES: dict[str, Severity] = {
    "in-no-deck": "warning",
    "deck-size": "warning",
    "never-played": "warning",
    "never-used": "warning",
    "never-applies": "warning",
    "no-controller": "warning",
    "no-target": "warning",
    "dead-trigger": "warning",
    "trigger-loop": "warning",
    "does-nothing": "warning",
    "two-players-only": "warning",
    "scored-by-each-copy": "warning",
    "unused-word": "note",
    "two-wordings": "note",
    "strictly-better": "note",
}


@frozen
class Finding:
    """It points at the value of `key` in `block`: at the line of it that has most of the words of `about`.

    An "Allow:" line in that block, or in one of the `others`, silences it.
    """

    code: str
    message: str
    reason: str
    block: Block
    key: str = ""
    others: tuple[Block, ...] = ()
    about: str = ""

    def diagnostic(self) -> Diagnostic:
        block = self.block
        passage, words = block.get(self.key) or block.title, re.findall(r"\w{3,}", self.about.casefold())
        lines = re.finditer(r"\S.*|^$", passage.text)
        at = passage.locate(*max(lines, key=lambda line: sum(word in line[0].casefold() for word in words)).span())
        hint = f'{self.reason}\nIf this is meant, add "Allow: {self.code}" to the {block.kind.lower()}.'
        card = next((one.name for one in (block, *self.others) if one.kind == "Card"), None)
        return Diagnostic(SEVERITIES[self.code], self.code, self.message, at, hint, card)
