"""Sets a snapshot up again, in a game that may have changed since, and says what could not be carried over."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from cardlang_engine import manual
from cardlang_engine.effects.instructions import Lasting
from cardlang_engine.effects.trees import find
from cardlang_engine.game import Game
from cardlang_engine.names import Names, number_in
from cardlang_engine.rulebook import TURN
from cardlang_engine.runtime import hooks
from cardlang_engine.runtime.events import leave
from cardlang_engine.runtime.hooks import InForce, Listener
from cardlang_engine.runtime.lookups import fact_key
from cardlang_engine.runtime.movement import lay, viewers
from cardlang_engine.runtime.position import FIXED
from cardlang_engine.runtime.program import Program
from cardlang_engine.snapshots import Effect, Pile, Record, Snapshot, Typed, event_kinds, remembered, texts

T = TypeVar("T")


class Restoration:
    """`game` stands at the start of the snapshot's Turn, and `run` starts it.

    `lost` names what the game no longer has, and `added` the cards that it did not have then. A card
    that the snapshot gives no place is left where the game starts it.
    """

    def __init__(self, program: Program, snapshot: Snapshot, typed: Typed) -> None:
        self.program, self.layout, self.typed, self.names = program, program.layout, typed, Names(program.layout)
        self.game = Game.boxed(program, logged=True, watched=True)
        self.s = s = self.game.position
        self.lost: dict[str, None] = {}
        self.added: list[str] = []
        self._zones(snapshot.zones)
        self._marks(snapshot)
        self._numbers(snapshot)
        for record in snapshot.records:
            self._record(record)
        s.lasting = tuple(filter(None, map(self._effect, snapshot.lasting)))
        s.active, s.next = self._player(snapshot.active) or 1, self._player(snapshot.next)
        s.skipped, s.jump = self._bits(snapshot.skipped, self.layout.phase_bit, "phase"), (TURN,)

    def _known(self, found: T | None, what: str, name: str) -> T | None:
        if found is None:
            self.lost[f'the {what} "{name}"'] = None
        return found

    def _find(self, name: str, kind: str = "card") -> int | None:
        return self._known(self.names.find(name, kind), kind, name)

    def _card(self, name: str) -> int:
        found = self.names.find(name) or 0
        return self._known(found if found in self.layout.cards else None, "card", name) or 0

    def _player(self, name: str) -> int:
        found = self.names.find(name)
        return self._known(found if found in (0, *self.layout.players) else None, "player", name) or 0

    def _bits(self, names: Iterable[str], bits: Mapping[str, int], what: str) -> int:
        return sum(self._known(bits.get(name), what, name) or 0 for name in dict.fromkeys(names))

    def _zones(self, piles: Mapping[str, Pile]) -> None:
        s, layout = self.s, self.layout
        parts: list[tuple[list[int], ...]] = [([], [], []) for _ in s.zones]
        named, unplaced = set(), set(layout.cards)
        for name, pile in piles.items():
            zone = self._known(self.names.zones.index(name) if name in self.names.zones[1:] else None, "zone", name)
            for part, cards in enumerate((pile.under, pile.shuffled, pile.over)):
                for card in map(self._card, cards):
                    named.add(card)
                    if zone and card in unplaced:
                        unplaced.remove(card)
                        parts[zone][part].append(card)
        for card in sorted(unplaced):
            parts[layout.start[card]][2 if viewers(s, layout.start[card]) else 1].append(card)
        self.added = [self.names.of(card) for card in sorted(unplaced - named)]
        for zone, (under, shuffled, over) in enumerate(parts):
            lay(s, zone, (*under, *sorted(shuffled), *over), (len(under), len(under) + len(shuffled)))
            for card in s.zones[zone]:
                s.where[card] = zone
        for card in layout.cards:
            s.seen[card] = viewers(s, s.where[card])

    def _marks(self, snapshot: Snapshot) -> None:
        for name, players in snapshot.seen.items():
            if card := self._card(name):
                self.s.seen[card] = sum({1 << self._player(player) for player in players}) & self.layout.everyone
        for name, states in snapshot.states.items():
            if entity := self._find(name):
                self.s.flags[entity] = self._bits(states, self.layout.state_bit, "state")
        pairs = (map(self._card, pair) for pair in snapshot.attachments.items())
        self.s.hosts = {card: host for card, host in pairs if card and host}

    def _values(self, name: str, values: Mapping[str, str], levels: Sequence[str]) -> dict[int, int]:
        pairs = (
            (self._find(holder), self._known(number_in(value, levels), f"{name} of", value))
            for holder, value in values.items()
        )
        return {holder: value for holder, value in pairs if holder is not None and value is not None}

    def _numbers(self, snapshot: Snapshot) -> None:
        for name, values in snapshot.counters.items():
            if counter := self._known(self.layout.counters.get(name), "counter", name):
                span = self.layout.span(name)
                for holder, value in self._values(name, values, counter.levels).items():
                    if holder < len(span):
                        self.s.counts[span[holder]] = value
                    else:
                        self._known(None, f"{name} of", self.names.of(holder))
        for answer in snapshot.facts:
            fact = self._known(self.program.facts.get(answer.fact), "fact", answer.fact)
            other = self._find(answer.other)
            if fact and other is not None:
                for about, value in self._values(fact.name, {answer.about: answer.value}, fact.levels).items():
                    self.s.asked[fact_key(self.s, fact, about, other)] = value

    def _all(self, names: Sequence[str], kinds: Sequence[str]) -> tuple[int, ...]:
        found = (self._find(name, kind) for name, kind in zip(names, kinds, strict=False))
        return tuple(value for value in found if value is not None)

    def _record(self, record: Record) -> None:
        index = self.program.records.get((record.verb, record.since))
        kinds = () if index is None else event_kinds(self.program, record.verb)
        if index is None or any(len(event) != len(kinds) for event in record.events):
            self._known(None, "record of the verb", record.verb)
            return
        events = (self._all(event, kinds) for event in record.events)
        self.s.records[index] = tuple(event for event in events if len(event) == len(kinds))

    def _listener(self, effect: Effect) -> tuple[Lasting, Listener] | None:
        program = self.program
        homes = {(kind, text): meaning for kind, text, meaning in texts(program, self.typed)}
        lasting = dict(enumerate(find(homes.get((effect.kind, effect.text)), Lasting), 1)).get(effect.ordinal)
        if lasting is None:
            return None
        if effect.kind == "card":  # a card's instructions are compiled only when they are needed
            program.instructions([face.id for face in self.layout.faces].index(effect.text))
        elif effect.kind == "instruction":
            manual.link(program, self.typed[effect.text], effect.cause, leave)
        return next((pair for pair in reversed(program.lastings) if pair[0] is lasting), None)

    def _effect(self, effect: Effect) -> InForce | None:
        found = self._listener(effect)
        in_force = found and self._in_force(effect, *found)
        return self._known(in_force, f"lasting effect of the {effect.kind}", effect.text)

    def _in_force(self, effect: Effect, lasting: Lasting, listener: Listener) -> InForce | None:
        refs, queries = remembered(self.program, effect.kind, effect.text, lasting), listener.queries
        if [ref.label for ref in refs] != [label for label, _ in effect.remembers]:
            return None
        context: dict[int, Any] = {}
        for (ref, kind), (_, value) in zip(refs.items(), effect.remembers, strict=True):
            one = isinstance(value, str)
            context[queries.entry(ref)] = self._find(value, kind) if one else self._all(value, [kind] * len(value))  # type: ignore[arg-type]
        until = effect.until and (*effect.until[:2], self._player(effect.until[2]))
        if None in context.values() or (until and until[0] not in self.layout.phase_bit):
            return None
        frame = [*hooks.context(0, 0), *[()] * (queries.size - FIXED)]
        return InForce(listener, tuple(context.get(at, blank) for at, blank in enumerate(frame)), until, lasting.once)
