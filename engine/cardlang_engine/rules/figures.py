"""Finds the numbers that a game's phases, verbs and rules set against each other, so that a log can tell them.

One is told only while everyone could work it out, and could tell that the text had come to that step.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Modifier, Trigger
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.rulebook import Rulebook

_PRIVATE = (e.Times, e.Able, e.Reaches, e.LastRoll, e.Pick, e.Meld)  # each can rest on what only some have seen


class Figure(NamedTuple):
    """An amount of the game's or, with `each` standing for them in turn, of the cards or players that it is `of`."""

    amount: e.Amount
    of: e.Things | None = None
    each: e.Ref | None = None


class Comparison(NamedTuple):
    """It is told while everyone sees all the cards in the `zones`, and all those that the text has `named`."""

    figures: tuple[Figure, ...]
    zones: frozenset[str]
    named: tuple[e.Things, ...]


class Comparisons:
    def __init__(self, book: Rulebook) -> None:
        self.figures: list[Figure] = []  # the log knows each by its place here
        self._found: dict[tuple[str, int], list[Comparison]] = {}
        self._closed = {one.name for one in book.counters if one.secret} | {fact.name for fact in book.facts}
        self._tables = {zone.name for zone in book.zones if zone.table}
        self._unseen = {zone.name for zone in book.zones if zone.seen_by != "everyone"}
        texts: list[tuple[object, Sequence[str]]] = [((book.rules, book.phases, book.verbs), ())]
        self._modifiers: dict[str, list[tuple[Modifier, Sequence[str]]]] = {}
        for text, zones in (*texts, *((face.meaning, tuple(face.zones)) for face in book.faces)):
            for modifier in find(text, Modifier):
                self._modifiers.setdefault(modifier.measure, []).append((modifier, zones))
        for phase in book.phases:
            self._search(phase.name, phase.body, (), ())
        for verb in book.verbs:
            cards = tuple(one.name for one in verb.parameters if one.kind in ("card", "player"))
            self._search(verb.name, verb.body or i.NOTHING, (), cards)
        for rule in book.rules:
            for one in rule.meaning.abilities:
                if isinstance(one, Trigger) and isinstance(one.event, i.Moment):
                    self._search(rule.name, one.body, (one.condition,), ())

    def at(self, text: str, step: i.Instruction) -> Sequence[Comparison]:
        return self._found.get((text, id(step)), ())

    def _search(self, text: str, step: i.Instruction, way: tuple[object, ...], known: tuple[e.Ref, ...]) -> None:
        """The `way` is all that decides whether the step is reached. `known` are the names that it may use."""
        head: object = None
        match step:
            case i.Sequence(steps):
                for one in steps:
                    self._search(text, one, way, known)
            case i.If(head, then, otherwise):
                for one in (then, otherwise):
                    self._search(text, one, (*way, head), known)
            case i.Repeat(head, body):
                self._search(text, body, (*way, head), known)
            case i.ForEach(each, head, body, secret=False):
                self._search(text, body, (*way, head), (*known, *filter(None, [each])))
            case i.Act() | i.Change() | i.SetState() | i.GoNext() | i.Eliminate():
                head = step
        for figures in _compared(head):
            read = (*way, *figures)
            parts = walk(read)
            bound = {e.YOU, *(getattr(part, "each", None) for part in parts), *(one.each for one in figures)}
            free = {part for part in parts if isinstance(part, e.Ref)} - bound
            if free.issubset(known) and (zones := self._zones(read, set())) is not None:
                self.figures += figures
                named: tuple[e.Things, ...] = (*known, *dict.fromkeys(find(read, e.Involved)))
                self._found.setdefault((text, id(step)), []).append(Comparison(figures, frozenset(zones), named))

    def _zones(self, read: object, followed: set[str]) -> set[str] | None:
        """Those whose cards it rests on, through any modifiers, or None if it can rest on some other secret."""
        parts = walk(read)
        zones = self._tables | {part.zone for part in parts if isinstance(part, e.Within | e.Place)}
        for part in parts:
            if isinstance(part, _PRIVATE) or (isinstance(part, e.Measure) and part.name in self._closed):
                return None
            if isinstance(part, e.Select) and not part.players:
                if not any(isinstance(one, e.Within | e.Among | e.Near) for one in e.conjuncts(part.test)):
                    zones |= self._unseen
            if isinstance(part, e.Measure) and part.name not in followed:
                followed.add(part.name)
                for modifier, where in self._modifiers.get(part.name, ()):
                    if (more := self._zones(modifier, followed)) is None:
                        return None
                    zones |= more | set(where)
        return zones


def _compared(head: object) -> Iterator[tuple[Figure, ...]]:
    """A number that is only held against a printed one is on the table for all to see, and is not told again."""
    inside: set[int] = set()
    for node in walk(head):
        match node:
            case e.Extreme(e.Select(players=True) as among, each, measure):
                yield (Figure(measure, among, each),)
            case e.Compare(left, _, right) | e.Arithmetic("minus", left, right) if id(node) not in inside:
                inside.update(map(id, walk(node)))
                terms = list(dict.fromkeys((*_terms(left), *_terms(right))))
                if len(figures := tuple(filter(None, map(_figure, terms)))) > 1:
                    yield figures


def _terms(amount: e.Amount) -> Iterator[e.Amount]:
    if isinstance(amount, e.Arithmetic):
        yield from (*_terms(amount.left), *_terms(amount.right))
    elif not isinstance(amount, int | e.Level):
        yield amount


def _figure(amount: e.Amount) -> Figure | None:
    match amount:
        case e.Measure(_, None | e.Ref() | e.Involved() as of, None):
            return Figure(amount, of)
    return None
