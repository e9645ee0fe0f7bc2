"""Reads a whole rulebook first, for what its texts listen to and look back on. Play skips all else."""

from collections import defaultdict

from attrs import evolve

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Copy, Grant, Meaning, Restriction, Trigger
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.rulebook import MOVE, PLAY, Rulebook
from cardlang_engine.rules.batching import Batching
from cardlang_engine.rules.decisions import Decisions
from cardlang_engine.rules.hooks import STATE, Hook, HookKey, hook_keys
from cardlang_engine.rules.implied import is_only_its_price, with_its_zones
from cardlang_engine.rules.piles import Piles
from cardlang_engine.rules.references import named_directly
from cardlang_engine.rules.verbs import Action, leads_to
from cardlang_engine.state.last_known import CONTROLLER
from cardlang_engine.state.layout import MARKED, Layout

_BY_PLACE = ("left", "right", "neighbour", "opposite")


class Survey:
    """`questions` will be asked from outside, so what they listen to and look back on counts too."""

    def __init__(self, rulebook: Rulebook, questions: tuple[object, ...]) -> None:
        self.verbs = {verb.name: verb for verb in rulebook.verbs}
        self.rulebook = book = evolve(rulebook, faces=tuple(with_its_zones(f, self.verbs) for f in rulebook.faces))
        self.layout = layout = Layout(book)
        self.dice = {die.name: die for die in book.dice}
        self.tests = {test.name: test for test in book.tests}
        self.facts = {fact.name: fact for fact in book.facts}
        self.phases = {phase.name: phase for phase in book.phases}
        self.running_verbs = {face.runs_on for face in book.faces}
        self.batching = Batching(self.verbs, self.running_verbs)
        self.piles = Piles()

        self.hooks: dict[HookKey, Hook] = {}
        self.records: dict[tuple[str, str | None], int] = {}
        self.kept_records: set[int] = set()  # those that are asked about after their phase is over
        self.steered: dict[str, set[str]] = defaultdict(set)  # what texts do to each phase
        self.grants: dict[Grant, None] = {}
        self.permissions: dict[str, list[Restriction]] = defaultdict(list)
        self.expiring: set[tuple[str | None, bool]] = set()  # the moments at which lasting effects end
        self.gathers = self.discounts = False
        meanings = tuple(face.meaning for face in book.faces)
        nodes = walk((book.zones, book.verbs, book.rules, book.phases, book.facts, book.tests, meanings, questions))
        for node in nodes:
            self._note(node)
        self.uses = set(map(type, nodes))
        self.farewells = {rule.name: rule.meaning for rule in book.rules if self._hears_a_card_leave(rule.meaning)}
        self.recalled = {name for text in (*meanings, *questions, *self.farewells.values()) for name in _recalled(text)}
        self.players_drop_out = any(state.out for state in book.states) or (
            i.Eliminate in self.uses and len(layout.players) > 2
        )
        layout.always_live = MARKED * bool(layout.rows or layout.card_counters or layout.cards_hold or layout.limited)
        layout.always_live |= MARKED * (Copy in self.uses)

        self.actions = {name: Action(verb, self.hooks) for name, verb in self.verbs.items()}
        self._describe_actions()
        self.decisions = Decisions(self.verbs, {one.name: one for key, one in self.hooks.items() if key[0] == "must"})

    def _hears_a_card_leave(self, meaning: Meaning) -> bool:
        events = [one.event for one in meaning.abilities if isinstance(one, Trigger) and not one.before]
        verbs = {verb for event in events if isinstance(event, e.Pattern) for verb in event.verbs}
        places = find(tuple(self.verbs[verb].body for verb in verbs), e.Place)
        return MOVE in verbs or any(not self.layout.zones[place.zone].table for place in places)

    def _hook(self, key: HookKey) -> Hook:
        return self.hooks.setdefault(key, Hook(key[1] or "", MARKED << len(self.hooks) + 1, key != STATE))

    def _note(self, node: object) -> None:
        if isinstance(node, i.Standing):
            for key in hook_keys(node):
                self._hook(key)
            if isinstance(node, Grant):
                self.grants[node] = None
            elif isinstance(node, Restriction) and node.force == "can":
                for verb in node.event.verbs:
                    self.permissions[verb].append(node)
            elif isinstance(node, Trigger):
                self.gathers |= node.together
            elif isinstance(node, Copy):
                self._hook(STATE).always = True
        elif isinstance(node, e.Related | e.Near):
            self.layout.rows |= isinstance(node, e.Near) or node.relation in _BY_PLACE
        elif isinstance(node, e.Times):
            for verb in node.pattern.verbs:
                index = self.records.setdefault((verb, node.phase), len(self.records))
                self.kept_records |= {index} if isinstance(node, e.Earlier) else set()
        elif isinstance(node, i.Steer):
            self.steered[node.phase].add(node.how)
        elif isinstance(node, i.Discount):
            self.discounts = True
        elif isinstance(node, i.Lasting):
            self.expiring |= {(node.until.phase, node.until.end)} if node.until else set()
            for key in (*hook_keys(node.ability), *[STATE] * (node.during is not None)):
                self._hook(key).bits |= self._hook(key).bit

    def _describe_actions(self) -> None:
        priced = any(map(is_only_its_price, self.rulebook.faces))
        for name, action in self.actions.items():
            action.records = [index for (verb, _), index in self.records.items() if verb == name]
            action.facts = {fact.name for fact in self.facts.values() if name in fact.resets}
            action.runs_text = name in self.running_verbs
            if priced or self.layout.limited:
                sure = leads_to(name, self.verbs, always=True)
                action.plays = priced and PLAY in (name, *(act.verb for act in sure))
                for place in (act.objects[1] for act in sure if act.verb == MOVE):
                    if isinstance(place, e.Place) and place.owner in (None, e.YOU):
                        zone = self.layout.zones[place.zone]
                        action.needs_room = zone.name if zone.columns or zone.capacity else action.needs_room

    def is_heard(self, verb: str) -> bool:
        return any(key[1] == verb for key in self.hooks) or any(name == verb for name, _ in self.records)

    def lenders(self, type_name: str, verbs: tuple[str, ...]) -> list[Hook]:
        return [hook for verb in (None, *verbs) if (hook := self.hooks.get(("lend", type_name, verb)))]

    def role(self, name: str) -> dict[str, int]:
        return {verb.name: index for verb in self.verbs.values() for role, index in verb.roles if role == name}


def _recalled(meaning: object) -> set[str]:
    """The measures and states that a card asks of one which it points back at, and which may have gone."""
    nodes, found = walk(meaning), set[str]()
    in_hand = {e.YOU, *(node.each for node in nodes if isinstance(node, e.Extreme | e.Peak | e.Such | e.Sets))}
    for node in nodes:
        if isinstance(node, e.Related) and node.relation == "controller" and set(named_directly(node.of)) - in_hand:
            found.add(CONTROLLER)
        about = node.of if isinstance(node, e.Measure) else node.things if isinstance(node, e.Matches) else node
        if isinstance(node, e.Measure | e.Matches | e.Select) and set(named_directly(about)) - in_hand:
            asked = (node,) if isinstance(node, e.Measure) else walk(node.test)
            found |= {part.name for part in asked if isinstance(part, e.InState | e.Measure)}
    return found
