"""Links a rulebook into a program: everything about a game that play never changes."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from types import CodeType
from typing import Any

from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Grant, Trigger
from cardlang_engine.effects.instructions import NOTHING, Instruction, Lasting, Steer
from cardlang_engine.effects.trees import walk
from cardlang_engine.playouts.routines import Routines
from cardlang_engine.rulebook import SET_UP, TURN, TURN_NUMBER, Face, Rulebook
from cardlang_engine.runtime.control import Setting, ability_listener
from cardlang_engine.runtime.decisions import Decisions
from cardlang_engine.runtime.departures import gauge
from cardlang_engine.runtime.events import Gate, Procedure, leave
from cardlang_engine.runtime.heaps import firsts
from cardlang_engine.runtime.hooks import Hook, Listener
from cardlang_engine.runtime.layout import Layout
from cardlang_engine.runtime.listeners import HookKey, hang, hook_keys, own_part
from cardlang_engine.runtime.lookups import QUERY_FUNCTIONS, RELATIONS
from cardlang_engine.runtime.movement import shuffle, viewers
from cardlang_engine.runtime.openings import Capabilities
from cardlang_engine.runtime.phases import PhaseSteps
from cardlang_engine.runtime.piles import Piles
from cardlang_engine.runtime.position import MARKED, NEXT, Cause, Frame, Position, Step
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import Over


@lru_cache(maxsize=20_000)
def _compiled(source: str) -> CodeType:
    return compile(source, "<query>", "eval")


class Program:
    def __init__(
        self, rulebook: Rulebook, questions: tuple[object, ...] = (), merging: bool = False, traced: bool = False
    ) -> None:
        """`questions` will be asked from outside, so the events that they look back on are recorded too.

        With `merging`, frames keep only what later text can tell apart, so that equal states look equal.
        With `traced`, playouts log what happens and why, though not who sees it, and can be watched at each decision.
        """
        self.rulebook, self.merging, self.traced = rulebook, merging, traced
        self.dice = {die.name: die for die in rulebook.dice}
        self.tests = {test.name: test for test in rulebook.tests}
        self._roles: dict[str, dict[object, int]] = {}
        self.layout = layout = Layout(rulebook)
        self.verbs = {verb.name: verb for verb in rulebook.verbs}
        self.facts = {fact.name: fact for fact in rulebook.facts}
        self.relations = RELATIONS
        self.cards_act = layout.cards_act
        self.running_verbs = {face.runs_on for face in rulebook.faces}
        self._namespace: dict[str, Any] = dict(QUERY_FUNCTIONS)
        self._constants: dict[int, str] = {}
        self._tables: dict[object, str] = {}
        self.simulations: dict[str, Callable[..., int]] = {}  # how each fact is simulated, once it has been asked
        self.instructions = cache(self._instructions)
        self.lastings: list[tuple[Lasting, Listener]] = []  # so that a snapshot can say which text made one

        # Knowing first what is listened to lets every other event skip those stages altogether.
        self.hooks: dict[HookKey, Hook] = {}
        self.records: dict[tuple[str, str | None], int] = {}
        self.steered: dict[str, set[str]] = {}  # what texts do to each phase
        self._survey(questions)
        self.routines = Routines(self)
        duties = {hook.name: hook for key, hook in self.hooks.items() if key[0] == "must"}
        self.decisions = Decisions(self.verbs, duties)
        self.capabilities = Capabilities(self)
        self.gates = {name: Gate(self, verb) for name, verb in self.verbs.items()}
        self.piles = Piles(self)
        self.procedures = {name: Procedure(self, verb) for name, verb in self.verbs.items()}
        self.phases = {phase.name: PhaseSteps(self, phase) for phase in rulebook.phases}
        for procedure in self.procedures.values():
            for role, index in procedure.verb.roles:
                self.role(role)[procedure] = index
        for parts in (self.gates, self.procedures, self.phases):
            for part in parts.values():
                part.compile()
        self._hang_abilities()
        layout.gauge = gauge(Queries(self)) if layout.card_counters else None

    def role(self, name: str) -> dict[object, int]:
        return self._roles.setdefault(name, {})

    def _survey(self, questions: tuple[object, ...]) -> None:
        book = self.rulebook
        meanings = tuple(face.meaning for face in book.faces)
        self._grants: dict[Grant, None] = {}
        texts = (book.zones, book.verbs, book.rules, book.phases, book.facts, book.tests, meanings, questions)
        for node in walk(texts):
            if isinstance(node, e.Related) and node.relation in ("left", "right", "neighbour"):
                self.layout.rows = True
            if isinstance(node, Grant):
                self._grants[node] = None
            if isinstance(node, Ability):
                for key in hook_keys(node):
                    self.hooks.setdefault(key, Hook(key[1] or "", MARKED << len(self.hooks) + 1))
            elif isinstance(node, Steer):
                self.steered.setdefault(node.phase, set()).add(node.how)
            elif isinstance(node, e.Times):
                for verb in node.pattern.verbs:
                    self.records.setdefault((verb, node.phase), len(self.records))

    def _hang_abilities(self) -> None:
        for rule in self.rulebook.rules:
            for ability in rule.meaning.abilities:
                listener = ability_listener(ability, Setting(Queries(self), rule.name))
                for hook in listener.hooks:
                    hook.rules.append(listener)
        for number, face in enumerate(self.layout.faces):
            for ability in face.meaning.abilities:
                # A card that is out of action can still hear of its own return.
                wakes_itself = isinstance(ability, Trigger) and own_part(ability) is not None
                setting = Setting(Queries(self), face.name, card_text=True)
                listener = ability_listener(ability, setting, e.ALWAYS if wakes_itself else face.awake)
                hang(listener, ability, face, number)
            fitting = (grant for grant in self._grants if face.fits(grant.subject.test or e.ALWAYS) is not False)
            for key, ability in {hook_keys(grant)[0]: grant.ability for grant in fitting}.items():
                setting = Setting(Queries(self), face.name, card_text=True)
                hang(ability_listener(ability, setting, face.awake, self.hooks[key]), ability, face, number)
        layout, wakes = self.layout, [0] * len(self.layout.faces)
        for hook in self.hooks.values():
            for number in {number for by_face in hook.borne.values() for number in by_face}:
                wakes[number] |= hook.bit
        for card in layout.cards:
            layout.wakes[card] = wakes[layout.face_of[card]]
            layout.wakes_in[layout.start[card]] |= layout.wakes[card]

    def _instructions(self, number: int) -> Listener | None:
        """A card's own instructions, compiled when they first run."""
        face = self.layout.faces[number]
        if face.meaning.instructions == NOTHING:
            return None
        listener = Listener(Cause(face.name), Queries(self))
        listener.start = Setting(listener.queries, face.name, True).routine(face.meaning.instructions, leave)
        return listener

    def routine(self, instruction: Instruction, queries: Queries, then: Step, cause: str) -> Step:
        return Setting(queries, cause).routine(instruction, then)

    @cached_property
    def boxed(self) -> Position:
        """The position that every game is a clone of: its decks are shuffled, and nothing is done yet."""
        s = Position(self.layout, len(self.records))
        for zone in range(1, len(s.zones)):
            if not viewers(s, zone):
                shuffle(s, 0, zone)
            for card in s.zones[zone]:
                s.seen[card] = viewers(s, zone)
        for zone in self.layout.heaps:
            firsts(s, zone)
        s.stack.append(self._opening_frame())
        return s

    def _opening_frame(self) -> Frame:
        """The frame at the bottom of every game: set up, then play turns until something ends it."""

        def another_turn(s: Position, v: Frame) -> Step | None:
            if s.playout and not s.jump:
                self.routines.turns(s)
                if s.counts[self.layout.offset[TURN_NUMBER]] >= s.playout.last_turn:
                    s.waiting = Over()
            v[NEXT] = turn
            return None

        turn = self.phases[TURN].scheduled(another_turn)
        return [self.phases[SET_UP].scheduled(another_turn), 0, 0, 0, Cause(""), None]

    # What compiled queries are made of

    def function(self, parameters: str, source: str) -> Callable[..., Any]:
        return eval(_compiled(f"lambda {parameters}: {source}"), self._namespace)  # type: ignore[no-any-return]

    def procedure(self, parameters: str, lines: list[str]) -> Callable[..., Any]:
        made: dict[str, Any] = {}
        exec("\n ".join([f"def procedure({parameters}):", *lines, "pass"]), self._namespace, made)
        return made["procedure"]  # type: ignore[no-any-return]

    def constant(self, value: object) -> str:
        if id(value) not in self._constants:
            name = self._constants[id(value)] = f"K{len(self._constants)}"
            self._namespace[name] = value
        return self._constants[id(value)]

    def _table(self, key: object, of_face: Callable[[Face], int]) -> str:
        if key not in self._tables:
            by_face = [of_face(face) for face in self.layout.faces]
            self._tables[key] = self.constant([by_face[face] for face in self.layout.face_of])
        return self._tables[key]

    def stat_table(self, name: str) -> str:
        usual = self.rulebook.usual_stats.get(name, 0)
        return self._table(("stat", name), lambda face: face.stats.get(name, usual))

    def type_table(self, name: str) -> str:
        return self._table(e.OfType(name), lambda face: bool(face.fits(e.OfType(name))))

    def face_table(self, faces: frozenset[int]) -> str:
        if faces not in self._tables:
            self._tables[faces] = self.constant([face in faces for face in self.layout.face_of])
        return self._tables[faces]

    def name_table(self) -> str:
        """For each card, a number that it shares with just the cards of its name."""
        numbers = {face.name: number for number, face in enumerate(self.layout.faces)}
        return self._table("names", lambda face: numbers[face.name])

    def is_heard(self, verb: str) -> bool:
        return any(key[1] == verb for key in self.hooks) or any(name == verb for name, _ in self.records)

    def zone_table(self, name: str) -> str:
        if ("zone", name) not in self._tables:
            instances = self.layout.instances[name]
            self._tables["zone", name] = self.constant([instances.get(x, 0) for x in range(self.layout.size)])
        return self._tables["zone", name]

    def zones_table(self, names: set[str]) -> str:
        """For each entity, those of these zones that it holds."""
        if (key := ("zones", frozenset(names))) not in self._tables:
            held = [self.layout.instances[name] for name in names]
            table = [sorted(zones[x] for zones in held if x in zones) for x in range(self.layout.size)]
            self._tables[key] = self.constant(table)
        return self._tables[key]

    def lenders(self, type_name: str, verbs: tuple[str, ...]) -> list[Hook]:
        return [hook for verb in (None, *verbs) if (hook := self.hooks.get(("lend", type_name, verb)))]

    def is_static(self, test: e.Test, verbs: tuple[str, ...]) -> bool:
        """Whether the printed face alone decides the test."""
        match test:
            case e.OfType(name):
                return not self.lenders(name, verbs)
            case e.Not(inner):
                return self.is_static(inner, verbs)
            case e.AllOf(tests) | e.AnyOf(tests):
                return bool(tests) and all(self.is_static(part, verbs) for part in tests)
        return isinstance(test, e.Named)

    def static_table(self, test: e.Test, verbs: tuple[str, ...]) -> str | None:
        return self._table(test, lambda face: face.fits(test) is True) if self.is_static(test, verbs) else None
