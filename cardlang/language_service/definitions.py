"""Finds the names in a block, and the blocks that define them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from cardlang.compile.design import Design, option_key
from cardlang.language_service.completion import start_of
from cardlang.language_service.documents import Document, Point, Span
from cardlang.language_service.senses import Sense, senses
from cardlang.lexicon.phrases import CARD_NAME, Reading
from cardlang.lexicon.vocabulary import Form, Noun
from cardlang.review.renaming import is_read, name_in_title
from cardlang.sources.blocks import Block, Field
from cardlang.sources.errata import target_names
from cardlang.sources.games import identity
from cardlang.sources.passages import Passage
from cardlang.spelling import folded

# The kinds of block that can stand behind each kind of noun, and behind each other terminal.
_KINDS: dict[str, tuple[str, ...]] = {"opposite": ("State",), "term": ("Term", "Table"), "trait": ("Fact",)}
_KINDS |= {one: (one.title(),) for one in ("type", "card", "state", "phase", "die", "test", "keyword", "shorthand")}
_KINDS |= {"scale": ("Scale",)}
_KINDS |= {"measure": ("Stat", "Counter", "Fact"), "KEYWORD": ("Keyword",), "LABEL": ("Label",)}
_KINDS |= dict.fromkeys(("zone", "PLACE", "PLACE_AFTER"), ("Zone", "Deck"))
_KINDS |= dict.fromkeys(("done", "VERB", "PARTICIPLE", "GERUND"), ("Verb",))
_LISTS = {"types": "Type", "option": "Option", "excludes": "Option", "scenario": "Scenario", "replaces": "Card"}
_Stretch = tuple[int, int, list[Block]]


class Name(NamedTuple):
    """`blocks` are all that the words can stand for, the likeliest first."""

    span: Span
    blocks: tuple[Block, ...]


class Definitions:
    def __init__(self, design: Design) -> None:
        self.design = design

    @cached_property
    def _named(self) -> dict[tuple[str, str], list[Block]]:
        found: dict[tuple[str, str], list[Block]] = defaultdict(list)
        for block in self.design.sources.blocks:
            own = block.title.text[slice(*name_in_title(block))]
            for name in {option_key(folded(one)) for one in (block.id, block.name, own) if block.kind != "Verb"}:
                found[block.kind, name].append(block)
        if vocabulary := self.design.vocabulary:
            for name, verb in vocabulary.verbs.items():
                found["Verb", option_key(folded(name))] += filter(None, [verb.block])
        return dict(found)

    @cached_property
    def _targets(self) -> dict[str, list[Block]]:
        sources, found = self.design.sources, defaultdict(list)
        for block in (*sources.blocks, *(one.before for one in sources.corrections if one.after is None)):
            for name in set(map(folded, target_names(block))):
                found[name].append(block)
        return dict(found)

    @cached_property
    def _identities(self) -> dict[object, Block]:
        return {identity(block): block for block in self.design.sources.blocks}

    def in_force(self, block: Block) -> Block:
        """A block of a file as the game has it, after any errata."""
        return self._identities.get(identity(block), block)

    def called(self, name: str, *kinds: str) -> list[Block]:
        return [block for kind in kinds for block in self._named.get((kind, option_key(folded(name))), ())]

    def behind(self, reading: Reading) -> list[Block]:
        """None, for one of the language's own words."""
        meaning = reading.meaning
        if isinstance(meaning, Noun):
            return self.called(meaning.name, *_KINDS.get(meaning.kind, ()))
        name = meaning.verb if isinstance(meaning, Form) else str(meaning)
        return self.called(name, *_KINDS.get(reading.terminal, ()))

    def at(self, document: Document, point: Point) -> Name | None:
        block = document.block_at(point.line)
        names = [one for one in self.in_block(document, block) if one.span.holds(point)] if block else []
        return names[-1] if names else None

    def in_block(self, document: Document, block: Block) -> Iterator[Name]:
        if block.kind in ("Erratum", "Reading"):
            if targets := self._targets.get(folded(block.name)):
                yield Name(document.span_in(block.title), tuple(targets))
        else:
            yield Name(document.span_in(block.title, *name_in_title(block)), (self.in_force(block),))
        for field in block.fields:
            if block.kind in ("Card", "Erratum") and (stats := self.called(field.key, "Stat")):
                yield Name(document.span(field.at), tuple(stats))
            for start, end, blocks in self._in_field(field, block.kind):
                yield Name(document.span_in(field.value, start, end), tuple(blocks))

    def _in_field(self, field: Field, kind: str) -> Iterator[_Stretch]:
        key = field.key.casefold()
        listed = ("Type", "Card", "Deck") if key == "for" else (_LISTS.get(key, ""),)
        if any(self.called(item, *listed) for item in field.value.items()):
            end = 0
            for item in field.value.items():
                if (start := field.value.text.find(item, end)) >= 0 and (blocks := self.called(item, *listed)):
                    yield start, (end := start + len(item)), blocks
        elif is_read(field.key) and self.design.vocabulary:
            cards_first = kind == "Ruling" or key == "holds"
            found = senses(field.value, self.design.vocabulary.lexicon, start_of(field.key, kind))
            yield from self._defined(found, field.value, cards_first)

    def _defined(self, found: Iterable[Sense], passage: Passage, cards_first: bool) -> Iterator[_Stretch]:
        """Outside rulings and lists, a card's name is the last reading of its words."""
        for start, end, readings in found:
            others = sorted((one for one in readings if one.origin != CARD_NAME), key=lambda one: one.origin)
            cards = [one for one in readings if one.origin == CARD_NAME]
            ranked = [*cards, *others] if cards_first and not passage.text[start].islower() else others or cards
            if blocks := {id(block): block for one in ranked for block in self.behind(one)}:
                yield start, end, list(blocks.values())
