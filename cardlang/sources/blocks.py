"""Block files: `Kind: Name`, then indented `Key: value` lines whose values may run on."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from attrs import evolve, frozen

from cardlang.diagnostics import Diagnostic, InputError, Location, reporting
from cardlang.sources.limits import MOST_BLOCK_LINES
from cardlang.sources.passages import Line, Passage

_KEYED = re.compile(r"(\s*)([^\W\d][^:]{0,60}?)\s*:\s*")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_WORDING = re.compile(r"(?i)(text|flavour|was)\s*:")
REPEATABLE = ("when", "then")  # a ruling can go back and forth between the two


@frozen
class Field:
    key: str
    value: Passage
    at: Location


@frozen
class Block:
    """`layer` is the folder or file that it came with: the standard vocabulary, a game, an expansion.

    A `generated` one is not written out in any file. Another block stands for it.
    """

    kind: str
    title: Passage
    fields: tuple[Field, ...] = ()
    layer: str = ""
    generated: bool = False

    @cached_property
    def name(self) -> str:
        return self.title.flat

    @property
    def id(self) -> str:
        return self.text("Id") or self.name

    @cached_property
    def _values(self) -> dict[str, Passage]:
        return {field.key.casefold(): field.value for field in reversed(self.fields) if field.value.text}

    def get(self, key: str) -> Passage | None:
        """The value of a key, unless it is missing or blank."""
        return self._values.get(key.casefold())

    def text(self, key: str) -> str:
        value = self.get(key)
        return value.flat if value else ""

    def flag(self, key: str) -> bool:
        value = self.get(key)
        return value is not None and value.yes(key)

    def number(self, key: str) -> int | None:
        value = self.get(key)
        return None if value is None else value.whole_number(key)

    def items(self, key: str) -> list[str]:
        value = self.get(key)
        return value.items() if value else []

    def need(self, key: str) -> Passage:
        if value := self.get(key):
            return value
        raise self.title.error("missing-key", f'{self.kind} "{self.name}" needs a line "{key}: ..."')

    def setting(self, field: Field) -> "Block":
        keys = [old.key.casefold() for old in self.fields]
        at = keys.index(field.key.casefold()) if field.key.casefold() in keys else len(keys)
        return evolve(self, fields=(*self.fields[:at], field, *self.fields[at + 1 :]))


def read_blocks(text: str, file: str, problems: list[Diagnostic]) -> list[Block]:
    """Every block that can be read. What cannot is added to `problems`."""
    blocks = []
    for head, *rest in _groups(_lines(text, file, problems)):
        if len(rest) >= MOST_BLOCK_LINES:
            message = f"This block is over the limit of {MOST_BLOCK_LINES:,} lines"
            problems.append(Diagnostic("error", "limit", message, Passage(file, (head,)).locate()))
            break
        with reporting(problems):
            blocks.append(_block(head, rest, file))
    return blocks


def partial_blocks(text: str, file: str) -> list[Block]:
    """For text that is still being typed: a line that cannot be read is left out, and not its whole block."""
    blocks = []
    for head, *rest in _groups(_lines(text, file, [])):
        fields = []
        for group in _groups(rest):
            with suppress(InputError):
                fields.append(_field(group, file))
        with suppress(InputError):
            blocks.append(evolve(_block(head, [], file), fields=tuple(fields)))
    return blocks


def comment_lines(text: str) -> list[int]:
    read = {line.number for line in _lines(text, "", [])}
    return [n for n, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1) if n not in read and "#" in raw]


def columns_of(raw: str) -> list[int]:
    """For each character of a line as it is read, where it stands in the line as it was typed."""
    columns: list[int] = []
    for at, character in enumerate(raw):
        if character == "\t":
            columns += [at] * (4 - len(columns) % 4)
        elif character not in "\ufeff\u200b" and (character.isspace() or not _CONTROL.match(character)):
            columns.append(at)
    return columns


def _lines(text: str, file: str, problems: list[Diagnostic]) -> Iterator[Line]:
    """The lines without the comments. Where a card's wording runs on, a "#" that is part of a word is text."""
    wording: int | None = None  # how far the key is indented, while that wording lasts
    in_card = apart = False
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        whole = re.sub(r"[^\S\t]", " ", raw.replace("\ufeff", "").replace("\u200b", "")).expandtabs(4).rstrip()
        if control := _CONTROL.search(whole):
            whole = _CONTROL.sub("", whole)
            message = f"This line holds a character that cannot be printed (code {ord(control[0])})"
            at = Location(file, number, control.start() + 1, whole, (control.start(), 1))
            problems.append(Diagnostic("error", "bad-character", message, at, "Type the line again."))
        line = Line(whole, number, len(whole) - len(whole.lstrip()), apart)
        apart = not whole or (apart and whole.startswith("#", line.start))
        runs_on = wording is not None and line.start > wording
        if whole.startswith("#", line.start) and not (runs_on and whole[line.start + 1 :][:1].strip()):
            if runs_on:
                hint = 'To print it, move the "#" to the end of the line above. If it is a comment, indent it less.'
                at = Passage(file, (line,)).locate()
                problems.append(Diagnostic("warning", "comment-in-text", "This line is left off the card", at, hint))
        elif whole:
            in_card = in_card if line.start else whole.casefold().startswith(("card", "erratum"))
            if not runs_on:
                wording = line.start if in_card and _WORDING.match(whole, line.start) else None
            yield line


def _groups(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Each line with the more deeply indented lines that follow it, or with enough of them to be past the limit."""
    group: list[Line] = []
    for line in lines:
        if group and (line.start <= group[0].start or len(group) > MOST_BLOCK_LINES):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _block(head: Line, rest: list[Line], file: str) -> Block:
    found = _KEYED.match(head.whole)
    if not found or found.end() == len(head.whole):
        hint = 'A block starts with its kind and name, as in "Card: Lantern". The lines under it are indented.'
        raise Passage(file, (head,)).error("bad-block", "This line does not start a block", hint)
    fields: dict[object, Field] = {}
    for group in _groups(rest):
        field = _field(group, file)
        key = field.key.casefold()
        if key in fields:
            message = f'"{field.key}" is given twice; the first is on line {fields[key].at.line}'
            raise InputError(Diagnostic("error", "repeated-key", message, field.at))
        fields[field.at if key in REPEATABLE else key] = field
    title = Passage(file, (evolve(head, start=found.end()),))
    return Block(found[2].capitalize(), title, tuple(fields.values()))


def _field(lines: list[Line], file: str) -> Field:
    first, *more = lines
    found = _KEYED.match(first.whole)
    if not found:
        hint = 'Write "Key: value". To carry a value on from the line above, indent it further than its key.'
        raise Passage(file, (first,)).error("bad-line", "This line has no key", hint)
    at = Passage(file, (first,)).locate(0, len(found[2]))
    if found.end() == len(first.whole) and more:
        return Field(found[2], Passage(file, tuple(more)), at)
    return Field(found[2], Passage(file, (evolve(first, start=found.end()), *more), inline=True), at)
