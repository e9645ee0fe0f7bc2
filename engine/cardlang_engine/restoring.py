"""Sets a snapshot up again, in a game that may have changed since, and says what could not be carried over."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from cardlang_engine import probes
from cardlang_engine.effects.instructions import Act, Lasting
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import THIS, YOU, Select
from cardlang_engine.game import Game
from cardlang_engine.ir.abilities import lasting_listener
from cardlang_engine.ir.phases import path_to
from cardlang_engine.ir.scope import Text
from cardlang_engine.names import Names, number_in
from cardlang_engine.program import Program
from cardlang_engine.rulebook import TURN
from cardlang_engine.rules import batches, continuous
from cardlang_engine.rules.hooks import COPY, STATE
from cardlang_engine.rules.lasting import in_force
from cardlang_engine.rules.lookups import fact_key
from cardlang_engine.rules.references import event_kinds
from cardlang_engine.snapshots import Effect, Pile, Record, Snapshot, Typed, remembered, texts
from cardlang_engine.state.index import reindex
from cardlang_engine.state.listeners import InForce
from cardlang_engine.state.movement import lay, viewers
from cardlang_engine.state.position import Unknown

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
        s.skipped = self._bits(snapshot.skipped, self.layout.phase_bit, "phase")
        s.jump = path_to(TURN, program.rulebook.phases)
        hints = ((self._card(card), *rest) for card, *rest in snapshot.hints)
        s.memory = s.memory._replace(hints=tuple(sorted(hint for hint in hints if hint[0])))  # type: ignore[misc]
        self._follow_on()

    def _follow_on(self) -> None:
        """What the rest of the position implies. A "when" that is already true has been acted on."""
        s, hooks = self.s, self.program.hooks
        reindex(s)
        with suppress(Unknown):
            if COPY in hooks:
                continuous.wear(s, *continuous.copies(s, hooks[COPY]))
            if STATE in hooks:
                s.memory = s.memory._replace(met=batches.due(s, hooks[STATE])[1])

    def _known(self, found: T | None, what: str, name: str) -> T | None:
        if found is None:
            self.lost[f'the {what} "{name}"'] = None
        return found

    def _find(self, name: str, kind: str = "card") -> int | None:
        return self._known(self.names.find(name, kind), "card" if kind == "holder" else kind, name)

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
            (self._find(holder, "holder"), self._known(number_in(value, levels), f"{name} of", value))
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
        kinds = () if index is None else event_kinds(self.program.verbs[record.verb])
        width = 0 if index is None else 2 + len(self.program.verbs[record.verb].parameters)
        if index is None or any(len(event) not in (width, len(kinds)) for event in record.events):
            self._known(None, "record of the verb", record.verb)
            return
        named = ((event, self._all(event, kinds)) for event in record.events)
        events = tuple((*found, *[0] * (len(kinds) - len(found))) for event, found in named if len(found) == len(event))
        if record.whose is None:
            self.s.records[index] = events
        else:
            earlier = (*self.s.memory.earlier, (index, self._player(record.whose), events))
            self.s.memory = self.s.memory._replace(earlier=earlier)

    def _effect(self, effect: Effect) -> InForce | None:
        return self._known(self._in_force(effect), f"lasting effect of the {effect.kind}", effect.text)

    def _in_force(self, effect: Effect) -> InForce | None:
        program, kind = self.program, effect.kind
        whole = {(kind, text): meaning for kind, text, meaning in texts(program, self.typed)}.get((kind, effect.text))
        lasting = dict(enumerate(find(whole, Lasting), 1)).get(effect.ordinal)
        if lasting is None:
            return None
        refs = remembered(program, kind, effect.text, whole, lasting)
        # A save may name no cards for a change that is to all of a kind. It is then for those that are there.
        kinds = {act.result: act.objects[0] for act in find(whole, Act) if act.verb == "choose"}
        unnamed = [ref for ref in refs if isinstance(kinds.get(ref), Select)] * (len(refs) > len(effect.remembers))
        named = [ref for ref in refs if ref not in unnamed]
        if [ref.label for ref in named] != [label for label, _ in effect.remembers]:
            return None
        values = {}
        for ref, (_, value) in zip(named, effect.remembers, strict=True):
            names = (value,) if isinstance(value, str) else value
            values[ref] = self._all(names, [refs[ref]] * len(names))
        for ref in unnamed if values[YOU] and values[THIS] else ():
            values[ref] = tuple(probes.things(self.game, kinds[ref], *values[YOU], *values[THIS]))  # type: ignore[arg-type]
        until = effect.until and (*effect.until[:2], self._player(effect.until[2]))
        if not (values[YOU] and values[THIS]) or (until and until[0] not in self.layout.phase_bit):
            return None
        parameters = program.verbs[effect.text].parameters if kind == "verb" else ()
        listener = lasting_listener(
            program, lasting, Text(effect.cause, whole, kind in ("card", "instruction"), parameters)
        )
        gone = self._all(effect.gone, ["card"] * len(effect.gone))
        return in_force(
            self.s, listener, (*values[YOU], *values[THIS], gone, *map(values.get, listener.remembers)), until
        )
