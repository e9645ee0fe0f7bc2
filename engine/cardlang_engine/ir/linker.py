"""What every piece of lowered code is linked to: the survey of its game, tables by card, and the other routines."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Copy
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.trees import find
from cardlang_engine.ir.code import Code, Routine
from cardlang_engine.ir.constants import Constants
from cardlang_engine.rulebook import PLAY, Face, Kind, Parameter, Rulebook
from cardlang_engine.rules.figures import Comparisons
from cardlang_engine.rules.hooks import LOSS
from cardlang_engine.rules.references import kinds_in
from cardlang_engine.rules.survey import Survey
from cardlang_engine.rules.verbs import Action

T = TypeVar("T")


class Linker(Survey, Constants, ABC):
    """With `merging`, dice keep only what later text can tell apart. With `traced`, playouts keep a trace."""

    # Each is of the position and a card: whether its text could do anything, be paid for, or reach some targets.
    can_resolve: Callable[..., bool]
    can_pay: Callable[..., bool]
    reaches: Callable[..., bool]
    faces_of: Callable[..., Sequence[int]]
    # The routines that run the triggers that have heard something, check the state rules, and carry out a plan.
    triggers: Routine
    check: Routine
    carry_out: Routine
    comparisons: Comparisons | None  # those that the log tells

    def __init__(
        self,
        rulebook: Rulebook,
        questions: tuple[object, ...],
        merging: bool,
        traced: bool,
        names: Mapping[str, object],
    ) -> None:
        Survey.__init__(self, rulebook, questions)
        Constants.__init__(self, names)
        self.merging, self.traced = merging, traced
        self.cards_act, self.has_copies = self.layout.cards_act, Copy in self.uses
        self.losses = self.hooks.get(LOSS)
        self._made: dict[Hashable, Any] = {}

    @abstractmethod
    def routine(self, name: str, write: Callable[[Code], object]) -> Routine: ...

    @abstractmethod
    def on_frame(self, source: str) -> Callable[..., Any]:
        """A function of the position and a paused frame, from an expression over its variables."""

    @abstractmethod
    def texts(self, verb: str | None, by_face: bool = False) -> str:
        """For each card, the routine of its instructions if they run on this verb, or with no verb if it has any."""

    @abstractmethod
    def replacer(self, action: Action) -> Routine: ...

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        found = self._made.get(key, self)  # a key can be slow to hash
        if found is self:
            found = self._made[key] = make()
        return found  # type: ignore[no-any-return]

    def by_card(self, key: Hashable, of_face: Callable[[int, Face], object]) -> str:
        """A list with an entry for each entity, from its face and that face's number."""

        def make() -> str:
            by_face = [of_face(*pair) for pair in enumerate(self.layout.faces)]
            return self.constant([by_face[face] for face in self.layout.face_of])

        return self.once(("table", key), make)

    def stat_table(self, name: str) -> str:
        usual = self.rulebook.usual_stats.get(name, 0)
        return self.by_card(("stat", name), lambda _, face: face.stats.get(name, usual))

    def fit_table(self, test: e.Test) -> str:
        return self.by_card(test, lambda _, face: face.fits(test) is True)

    def fit_set(self, test: e.Test) -> frozenset[int]:
        """The same as a set, which can be held against a whole zone at once."""

        def make() -> frozenset[int]:
            fits = [face.fits(test) is True for face in self.layout.faces]
            return frozenset([entity for entity, face in enumerate(self.layout.face_of) if fits[face]])

        return self.once(("set", test), make)

    def kinds_of(self, text: object, parameters: Sequence[Parameter] = ()) -> Mapping[e.Ref, Kind]:
        key = ("kinds", id(text), *(one.name.number for one in parameters), *(one.kind for one in parameters))
        return self.once(key, lambda: (text, kinds_in(text, self.verbs, parameters)))[1]

    def name_table(self) -> str:
        """For each card, a number that it shares with just the cards of its name."""
        return self.once("names", lambda: self.constant(self.layout.stands_for("pile")))

    def zone_table(self, name: str) -> str:
        instances = self.layout.instances[name]
        return self.once(("zone", name), lambda: self.constant([instances.get(x, 0) for x in self.layout.entities]))

    def zones_table(self, names: frozenset[str]) -> str:
        """For each entity, those of these zones that it holds."""

        def make() -> str:
            table: list[list[int]] = [[] for _ in self.layout.entities]
            for zone in sorted(zone for name in names for zone in self.layout.numbers(name)):
                table[self.layout.holder[zone]].append(zone)
            return self.constant(table)

        return self.once(("zones", names), make)

    def is_static(self, test: e.Test, verbs: tuple[str, ...]) -> bool:
        """Whether the printed face alone decides the test."""
        match test:
            case e.OfType(name):
                return not self.lenders(name, verbs) and not (self.losses and name in self.keywords)
            case e.Not(inner):
                return self.is_static(inner, verbs)
            case e.AllOf(tests) | e.AnyOf(tests):
                return bool(tests) and all(self.is_static(part, verbs) for part in tests)
        return isinstance(test, e.Named)

    @cached_property
    def authors(self) -> frozenset[str]:
        """The names of the cards and the rules."""
        return frozenset(one.name for some in (self.rulebook.faces, self.rulebook.rules) for one in some)

    @cached_property
    def playing(self) -> frozenset[str]:
        """To play a card is that verb, or the one on which its text runs."""
        names = (name for name in (PLAY, *self.running_verbs) if name in self.actions)
        return frozenset(name for name in names if name and "card" in self.actions[name].kinds)

    @cached_property
    def leading_to_play(self) -> set[str]:
        uses = {name: {act.verb for act in find(verb.body, Act)} for name, verb in self.verbs.items()}
        found = set(self.playing)
        while more := {name for name in uses.keys() - found if uses[name] & found}:
            found |= more
        return found

    @cached_property
    def keywords(self) -> set[str]:
        """Those that are printed, and whatever is lent that no card has as a type."""
        types = {name for face in self.layout.faces for name in face.types}
        lent = {key[1] or "" for key in self.hooks if key[0] == "lend"}
        return {name for face in self.layout.faces for name in face.meaning.keywords} | (lent - types)
