"""A position written out by name, so that it can be set up again after the game or the engine has changed."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Literal

from attrs import frozen

from cardlang_engine.effects.instructions import Instruction, Lasting
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import THIS, YOU, Ref
from cardlang_engine.game import Game
from cardlang_engine.names import Names, level_name
from cardlang_engine.program import Program
from cardlang_engine.rulebook import Kind
from cardlang_engine.rules.references import event_kinds, kinds_in
from cardlang_engine.state.listeners import GONE, REMEMBERED, Event, InForce
from cardlang_engine.state.movement import viewers

TextKind = Literal["card", "rule", "verb", "phase", "instruction"]
Typed = Mapping[str, Instruction]  # what people have typed for Manual cards


@frozen
class Pile:
    """From the bottom up. Chance has yet to fix the order of the `shuffled` cards."""

    under: tuple[str, ...] = ()
    shuffled: tuple[str, ...] = ()
    over: tuple[str, ...] = ()


@frozen
class Record:
    """What has been done with a verb since a phase began: each time, who did it, for which card, and to what.

    With `whose`, it is from the last such phase of that player's that is over.
    """

    verb: str
    since: str | None
    events: tuple[tuple[str, ...], ...]
    whose: str | None = None


@frozen
class Answer:
    """What the table has said. `other` is for a fact about two cards."""

    fact: str
    about: str
    other: str
    value: str


@frozen
class Effect:
    """The lasting effect that comes `ordinal`th in a text, with the cards, players and numbers that it names.

    It no longer reaches the cards and players that are `gone`.
    """

    kind: TextKind
    text: str
    ordinal: int
    cause: str
    remembers: tuple[tuple[str, str | tuple[str, ...]], ...]
    until: tuple[str, bool, str] | None
    gone: tuple[str, ...] = ()


@frozen
class Snapshot:
    """`seen` holds only the cards that are known otherwise than their zone says. The game itself is named ""."""

    turn: int
    active: str
    next: str
    skipped: tuple[str, ...]
    zones: dict[str, Pile]
    seen: dict[str, tuple[str, ...]]
    states: dict[str, tuple[str, ...]]
    attachments: dict[str, str]
    counters: dict[str, dict[str, str]]
    facts: tuple[Answer, ...]
    records: tuple[Record, ...]
    lasting: tuple[Effect, ...]
    hints: tuple[tuple[str, str, int, bool], ...] = ()  # a card, a stat, a value, and whether the card has it


def texts(program: Program, typed: Typed) -> Iterator[tuple[TextKind, str, object]]:
    book = program.rulebook
    yield from (("card", face.id, face.meaning) for face in book.faces)
    yield from (("rule", rule.name, rule.meaning) for rule in book.rules)
    yield from (("verb", verb.name, verb.body) for verb in book.verbs)
    yield from (("phase", phase.name, phase.body) for phase in book.phases)
    yield from (("instruction", text, instruction) for text, instruction in typed.items())


def remembered(program: Program, kind: TextKind, text: str, whole: object, lasting: Lasting) -> dict[Ref, Kind]:
    """Everything that an effect can point back to, with its kind."""
    kinds = kinds_in(whole, program.verbs, program.verbs[text].parameters if kind == "verb" else ())
    return {ref: kinds.get(ref, "card") for ref in (YOU, THIS, *find((lasting.ability, lasting.during), Ref))}


class Camera:
    """Takes snapshots of games of one program."""

    def __init__(self, program: Program, typed: Typed) -> None:
        self.program, self.typed, self.names = program, typed, Names(program.layout)
        self._homes: dict[int, tuple[TextKind, str, int, object]] = {}

    def take(self, game: Game) -> Snapshot:
        s, layout, name = game.position, self.program.layout, self.names.entities
        facts = tuple(
            Answer(fact, name[about], name[other], level_name(answer, self.program.facts[fact].levels))
            for (fact, about, other), answer in sorted(s.asked.items())
        )
        return Snapshot(
            game.turn,
            name[s.active],
            name[s.next],
            tuple(phase for phase, bit in layout.phase_bit.items() if s.skipped & bit),
            {self.names.zones[zone]: self._pile(cards, *s.loose[zone]) for zone, cards in enumerate(s.zones) if cards},
            {
                name[card]: tuple(name[player] for player in layout.players if s.seen[card] >> player & 1)
                for card in layout.cards
                if (s.seen[card] ^ viewers(s, s.where[card])) & layout.everyone
            },
            {
                name[entity]: tuple(state for state, bit in layout.state_bit.items() if flags & bit)
                for entity, flags in enumerate(s.flags)
                if flags
            },
            {name[card]: name[host] for card, host in s.hosts.items()},
            {counter: values for counter in layout.counters if (values := self._counts(game, counter))},
            facts,
            tuple(self._records(game)),
            tuple(map(self._effect, s.lasting)),
            tuple((name[card], *rest) for card, *rest in s.memory.hints),  # type: ignore[misc]
        )

    def _records(self, game: Game) -> Iterator[Record]:
        s, keys = game.position, {index: key for key, index in self.program.records.items()}
        for (verb, since), index in sorted(self.program.records.items(), key=repr):
            if s.records[index]:
                yield Record(verb, since, self._events(verb, s.records[index]))
        for index, player, events in s.memory.earlier:
            yield Record(*keys[index], self._events(keys[index][0], events), self.names.of(player))

    def _events(self, verb: str, events: tuple[Event, ...]) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(map(self.names.of, event, event_kinds(self.program.verbs[verb]))) for event in events)

    def _pile(self, cards: list[int], low: int, high: int) -> Pile:
        named = tuple(self.names.entities[card] for card in cards)
        return Pile(named[:low], tuple(sorted(named[low:high])), named[high:]) if low < high else Pile(over=named)

    def _counts(self, game: Game, name: str) -> dict[str, str]:
        layout = self.program.layout
        counter, span = layout.counters[name], layout.span(name)
        return {
            self.names.holders[entity]: level_name(count, counter.levels)
            for entity, count in enumerate(game.position.counts[span.start : span.stop])
            if count != counter.start or counter.of == "game" or (counter.of == "player" and entity)
        }

    def _effect(self, effect: InForce) -> Effect:
        listener, context, lasting = effect.listener, effect.context, effect.listener.lasting
        assert lasting is not None
        if id(lasting) not in self._homes:
            self._homes = {
                id(one): (kind, text, ordinal, meaning)
                for kind, text, meaning in texts(self.program, self.typed)
                for ordinal, one in enumerate(find(meaning, Lasting), 1)
            }
        kind, text, ordinal, whole = self._homes[id(lasting)]
        values = {YOU: context[0], THIS: context[1], **dict(zip(listener.remembers, context[REMEMBERED:], strict=True))}
        remembers: list[tuple[str, str | tuple[str, ...]]] = []
        for ref, sort in remembered(self.program, kind, text, whole, lasting).items():
            value, named = values.get(ref, ()), partial(self.names.of, kind=sort)
            remembers.append((ref.label, named(value) if isinstance(value, int) else tuple(map(named, value))))
        until = effect.until and (*effect.until[:2], self.names.of(effect.until[2]))
        return Effect(
            kind, text, ordinal, listener.cause, tuple(remembers), until, tuple(map(self.names.of, context[GONE]))
        )
