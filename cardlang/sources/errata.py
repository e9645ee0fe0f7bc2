"""Lays errata over the cards, decks, rules, phases and verbs that they correct."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from cardlang.diagnostics import Diagnostic, InputError, reporting
from cardlang.sources.blocks import Block, Field
from cardlang.sources.wrapping import unwrapped
from cardlang.spelling import folded

ERRATUM_KEYS = ("Date", "Was", "Reason", "Source", "Removed", "Name")
_TARGET_KINDS = ("Deck", "Rule", "Phase", "Verb", "Table", "Test", "Term", "Keyword")
_WORDING = ("Text", "Does", "Holds", "Means")
_MOST_RESPELT = 50  # unknown targets, since each suggestion looks through every name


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
        return datetime.date.fromisoformat(re.sub("[/.–]", "-", date.flat)) if date else datetime.date.max
    except ValueError:
        assert date is not None
        raise date.error("bad-value", f'"{date.flat}" is not a date', "Write it as 2024-03-31.") from None


def settings(erratum: Block) -> list[Field]:
    """The lines that an erratum gives to its target, and not those about the erratum itself."""
    return [field for field in erratum.fields if field.key.capitalize() not in ERRATUM_KEYS]


def apply_errata(
    errata: Sequence[Block], blocks: Sequence[Block], problems: list[Diagnostic]
) -> tuple[list[Block], list[Correction]]:
    """The corrected blocks. A faulty erratum is added to `problems`, and changes nothing."""
    if not errata:
        return list(blocks), []
    stack, dated = _Stack(blocks), []
    for erratum in errata:
        with reporting(problems):
            dated.append((date_of(erratum), erratum))
    for _, erratum in sorted(dated, key=lambda pair: pair[0]):
        with reporting(problems):
            problems.extend(stack.apply(erratum))
    return list(stack.blocks.values()), stack.corrections


def target_names(block: Block) -> list[str]:
    """What an erratum can call it."""
    if block.kind == "Card":
        return [block.id, block.name]
    if block.kind not in _TARGET_KINDS:
        return []
    names = [block.name]
    if block.kind == "Verb":
        names.append(block.name.replace(" an ", " a ").split(" a ")[0])
    return [f"{block.kind} {name}" for name in names]


class _Stack:
    """Each block keeps its number while errata replace it."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = dict(enumerate(blocks))
        self.corrections: list[Correction] = []
        self.latest: dict[int, dict[str, Block]] = defaultdict(dict)  # the erratum that last gave each key
        self.unknown = 0
        self.numbers: dict[str, set[int]] = defaultdict(set)
        for number, block in self.blocks.items():
            self._index(number, block)

    def _index(self, number: int, block: Block) -> None:
        for name in target_names(block):
            self.numbers[folded(name)].add(number)

    def _target(self, erratum: Block) -> int:
        wanted = folded(erratum.name)
        known = sorted(self.numbers.get(wanted, ()))
        found = [number for number in known if number in self.blocks]
        found = [number for number in found if folded(self.blocks[number].id) == wanted] or found
        if len(found) > 1 and self.blocks[found[0]].kind == "Card":
            hint: str | None = f"Name the one you mean by its id: {', '.join(self.blocks[n].id for n in found)}."
            raise erratum.title.error("ambiguous-target", f'Several cards are called "{erratum.name}"', hint)
        if known and not found:
            hint = f"It is at {self.latest[known[0]]['removed'].title.locate()}."
            raise erratum.title.error("conflicting-errata", f'Another erratum has removed "{erratum.name}"', hint)
        if not found:
            self.unknown += 1
            blocks = self.blocks.values() if self.unknown <= _MOST_RESPELT else ()
            names = [name for block in blocks for name in target_names(block)]
            bare = next((name for name in names if folded(name).partition(" ")[2] == wanted), None)
            fix = erratum.title.respelling(erratum.name, names) or (bare and erratum.title.fix(erratum.name, bare))
            raise erratum.title.error("unknown-target", f'There is no "{erratum.name}" to correct', fix)
        return found[-1]

    def apply(self, erratum: Block) -> list[Diagnostic]:
        """Gives its warnings."""
        number = self._target(erratum)
        before = self.blocks[number]
        after = _corrected(erratum, before)
        idle = after is not None and _reads_alike(before, after)
        if not idle:
            _check_was(erratum, before)
        warnings = [*_conflicts(erratum, self.latest[number], before), *self._namesakes(erratum, number)]
        if idle:
            message = f'This erratum changes nothing in "{before.name}"'
            gives = settings(erratum) or erratum.get("Name")
            hint = "It already reads this way." if gives else 'Add what it should now say, as in "Text: ...".'
            warnings.append(Diagnostic("warning", "idle-erratum", message, erratum.title.locate(), hint))
        if after is None:
            del self.blocks[number]
        else:
            self.blocks[number] = after
            self._index(number, after)
        self.latest[number] |= {field.key.casefold(): erratum for field in erratum.fields}
        self.corrections.append(Correction(erratum, before, after))
        return [evolve(one, card=before.name if before.kind == "Card" else None) for one in warnings]

    def _namesakes(self, erratum: Block, number: int) -> Iterator[Diagnostic]:
        name = erratum.get("Name")
        if name and any(n != number and n in self.blocks for n in self.numbers.get(folded(name.flat), ())):
            hint = f'Any text that names "{name.flat}" now means both.'
            message = f'Another card is already called "{name.flat}"'
            yield Diagnostic("warning", "shared-name", message, name.locate(), hint)


def _corrected(erratum: Block, block: Block) -> Block | None:
    if erratum.flag("Removed"):
        spare = [*settings(erratum), *(field for field in erratum.fields if field.key.casefold() == "name")]
        if spare:
            message = f'"{spare[0].key}" has no use in an erratum that removes "{block.name}"'
            hint = 'Beside "Removed: yes" it takes Date, Was, Reason and Source.'
            raise InputError(Diagnostic("error", "unknown-key", message, spare[0].at, hint))
        return None
    after = evolve(block)
    if name := erratum.get("Name"):
        if block.kind == "Card" and not block.get("Id"):
            after = after.setting(Field("Id", block.title, block.title.locate()))
        after = evolve(after, title=name)
    for field in settings(erratum):
        after = after.setting(field)
    return after


def _reads_alike(before: Block, after: Block) -> bool:
    def lines(block: Block, key: str) -> str:
        value = block.id if key == "Id" else block.get(key)
        return value if isinstance(value, str) else unwrapped(value)

    return before.name == after.name and all(lines(before, f.key) == lines(after, f.key) for f in after.fields)


def _check_was(erratum: Block, block: Block) -> None:
    """Its "Was" gives the target's wording, or the old value of anything that the erratum sets."""
    was, current = erratum.get("Was"), next(filter(None, map(block.text, _WORDING)), "")
    replaced = [block.text(field.key) for field in settings(erratum)]
    if was and folded(was.flat) not in map(folded, (current, *replaced, *[block.name] * bool(erratum.get("Name")))):
        message = f'This erratum expects a text that "{block.name}" does not have'
        now = f"It now reads: {current}" if current else "It has no text."
        hint = f'{now}\nIf that is a later edit, the erratum would hide it. Delete the erratum, or mend its "Was".'
        raise was.error("stale-erratum", message, hint)


def _conflicts(erratum: Block, latest: dict[str, Block], block: Block) -> Iterator[Diagnostic]:
    """Of two errata that give one key different values, a date or a "Was" must say which is the later."""
    if erratum.get("Was"):
        return
    for field in (*settings(erratum), *(field for field in erratum.fields if field.key.casefold() == "name")):
        key = field.key.casefold()
        if (rival := latest.get(key)) and date_of(rival) == date_of(erratum) and rival.text(key) != field.value.flat:
            message = f'Two errata give "{block.name}" a different {field.key}, and nothing says which is the later'
            hint = f'The other is at {rival.title.locate()}. This one is used. Give each a "Date", or delete one.'
            yield Diagnostic("warning", "conflicting-errata", message, field.at, hint)
