"""What play needs to know of each verb, and of each other kind of thing that can be done in a batch."""

from collections.abc import Callable, Mapping
from typing import Any

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import RESOLVE, Verb
from cardlang_engine.rules.hooks import Hook, HookKey
from cardlang_engine.rules.references import event_kinds, main_object
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import Position

STAGES = ("instead", "before", "after", "late")


class Doer:
    """`all` is the routine for a batch of its events. It gives them back, with None for each that did not happen."""

    all: Any
    cards_at: tuple[int, ...] = (0, 1)


class Action(Doer):
    """A verb. `one` is the routine for a single event, and `allows` says whether the rules allow one."""

    one: Any
    allows: Callable[[Position, Event, bool], bool]
    only_if: Callable[[Position, Event], object]

    def __init__(self, verb: Verb, hooks: Mapping[HookKey, Hook]) -> None:
        self.verb, self.name = verb, verb.name
        self.kinds = [parameter.kind for parameter in verb.parameters]
        self.cards_at = tuple(n for n, kind in enumerate(event_kinds(verb)) if kind == "card")
        self.has_origin = len(event_kinds(verb)) > 2 + len(self.kinds)
        self.main = main_object(verb)
        self.hooks = {stage: hook for stage in STAGES if (hook := hooks.get((stage, verb.name)))}
        self.cannot, self.can = hooks.get(("cannot", verb.name)), hooks.get(("can", verb.name))
        self.sets = {step.state for step in i.steps_of(verb.body or i.NOTHING) if isinstance(step, i.SetState)}
        self.records: list[int] = []
        self.facts: set[str] = set()  # those that it makes the table forget
        self.runs_text = False
        self.plays = False  # whether it needs the card's own cost to be payable
        self.needs_room: str | None = None  # the zone of limited size that it puts its card into

    @property
    def is_open(self) -> bool:
        gated = self.cannot or self.verb.needs_permission or self.plays or self.needs_room
        return not (gated or self.verb.only_if != e.ALWAYS or self.name == RESOLVE)

    @property
    def is_heard(self) -> bool:
        return bool(self.hooks or self.records)


def price_of(verb: Verb) -> tuple[str, str] | None:
    """The counter that a verb pays for its card, and the stat that says how much."""
    for change in find(verb.body, i.Change):
        match change.amount:
            case e.Arithmetic("times", -1, e.Measure(stat, card)) if verb.parameters[:1] and change.how == "add":
                if card == verb.parameters[0].name:
                    return change.counter, stat
    return None


def hands_on(verb: Verb, always: bool = False) -> list[i.Act]:
    """The acts of a verb's own text that are done to its card: all, or those that no condition can stop."""
    acts = i.steps_of(verb.body or i.NOTHING) if always else find(verb.body, i.Act)
    cards = [parameter.name for parameter in verb.parameters[:1] if parameter.kind == "card"]
    return [act for act in acts if isinstance(act, i.Act) and act.objects[:1] and act.objects[0] in cards]


def leads_to(name: str, verbs: Mapping[str, Verb], always: bool = False) -> list[i.Act]:
    """The same, through any number of verbs."""
    found = hands_on(verbs[name], always)
    for act in found:  # it grows as verbs are met
        found += [one for one in hands_on(verbs[act.verb], always) if one not in found]
    return found
