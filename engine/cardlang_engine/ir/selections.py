"""Writes cards, players and places as expressions, so that a whole selection is one comprehension."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from cardlang_engine.effects import values as e
from cardlang_engine.ir.bindings import Bindings
from cardlang_engine.ir.code import ALWAYS
from cardlang_engine.ir.whereabouts import is_a_duel, narrowest_source, place_source, player_source
from cardlang_engine.rulebook import Kind
from cardlang_engine.rules.limits import few_numbers
from cardlang_engine.rules.lookups import RELATIONS, extreme, involved
from cardlang_engine.state.grids import space_of
from cardlang_engine.state.last_known import CONTROLLER, last_controllers


class Selections(Bindings, ABC):
    recalled = frozenset[str]()  # the cards being tested that the text points back at

    @abstractmethod
    def meld(self, meld: e.Meld) -> str: ...

    def value(self, value: e.Value, kind: Kind) -> str:
        if isinstance(value, e.Place):
            return self.place(value)
        if kind != "number":
            return self.one(value)  # type: ignore[arg-type]
        return self.amount(value)  # type: ignore[arg-type]

    def place(self, place: e.Place) -> str:
        return place_source(self, place)

    def player(self, things: e.Things) -> str:
        return player_source(self, things)

    def one(self, things: e.Things) -> str:
        if isinstance(things, e.Involved):
            return f"{self.constant(involved)}(s, {self.constant(self.program.role(things.role))})"
        if self.is_single(things):
            return self.read(things) if isinstance(things, e.Ref) else "s.active"
        if isinstance(things, e.Related) and things.relation == "opponent" and self.is_single(things.of):
            if not self.program.players_drop_out:
                firsts = self.program.once("rivals", lambda: [(*some, 0)[0] for some in self.layout.opponents])
                return f"{self.constant(firsts)}[{self.player(things.of)}]"
        return f"({self.many(things)} or (0,))[0]"

    def many(self, things: e.Things) -> str:
        match things:
            case e.Involved():
                return f"union(({self.one(things)},))"
            case _ if self.is_single(things):
                return f"({self.one(things)},)"
            case e.Ref():
                return self.read(things)
            case e.Select():
                source, tests = narrowest_source(self, things)
                printed, rest = self.printed_part(tests)
                if printed is not None and not rest:
                    is_one = self.program.once(("member", id(printed)), lambda: printed.__contains__)
                    return f"[*filter({self.constant(is_one)}, {source})]"
                test = self._test_in(things, x := self.variable(), tests)
                return source if test in ALWAYS else f"[{x} for {x} in {source} if {test}]"
            case e.Top(count, place):
                return f"top(s, {self.place(place)}, {self.amount(count)})"
            case e.Names():
                firsts = {self.layout.name(card): card for card in reversed(self.layout.cards)}
                return self.constant(tuple(firsts[name] for name in sorted(firsts)))
            case e.Levels(_, count):
                return f"range(1, {count + 1:d})"
            case e.Numbers(least, most):
                return f"{self.constant(few_numbers)}({self.amount(least)}, {self.amount(most)})"
            case e.Spaces(zone, test):
                x = self.variable(things)
                return f"[{x} for {x} in {self.layout.numbers(zone)} if {self.test(test, x)}]"
            case e.Meld():
                return self.meld(things)
            case e.Pick(among):
                return self.many(among)
            case e.Extreme(among, each, measure, highest, rank):
                with self.binding([(each, x := self.variable(among))]):
                    key = f"lambda {x}: {self.amount(measure)}"
                return f"{self.constant(extreme)}({self.many(among)}, {key}, {1 if highest else -1}, {rank:d})"
            case e.Related("opponent", of) if self.is_single(of) and not self.program.players_drop_out:
                return f"{self.constant(self.layout.opponents)}[{self.player(of)}]"
            case e.Related("opponent", e.Related("opponent", of)) if self.is_single(of) and is_a_duel(self):
                return f"{self.constant(self.program.once('selves', lambda: [(1, 2), (1,), (2,)]))}[{self.player(of)}]"
            case e.Related("controller", of) if CONTROLLER in self.program.recalled and self.points_back(of):
                return f"{self.constant(last_controllers)}(s, {self.many(of)})"
            case e.Related(relation, of):
                return f"{self.constant(RELATIONS[relation])}(s, {self.many(of)})"
            case e.Group(members):
                return f"union({', '.join(map(self.many, members))})"

    def spaces(self, things: e.Things) -> str:
        """Some spaces, or those that some cards are in."""
        if self.is_place(things):
            return self.many(things)
        return f"[{self.constant(space_of)}(s, c) for c in {self.many(things)}]"

    def printed_part(self, tests: Sequence[e.Test]) -> tuple[frozenset[int] | None, list[e.Test]]:
        """The cards that pass those tests which the printed face decides, if any, and the other tests."""
        program = self.program
        static = [test for test in tests if not program.has_copies and program.is_static(test, self.about)]
        return program.fit_set(e.all_of(static)) if static else None, [test for test in tests if test not in static]

    def _test_in(self, select: e.Select, x: str, tests: Sequence[e.Test]) -> str:
        groups = [test.things for test in e.conjuncts(select.test) if isinstance(test, e.Among)]
        return self.test_of(groups, e.all_of(tests), x)

    def going_through(self, things: e.Things, x: str) -> str:
        """The clauses of a comprehension. They need no list, unless the table's questions have an order."""
        if not isinstance(things, e.Select) or self.program.facts or self.is_single(things):
            return f" for {x} in {self.many(things)}"
        source, tests = narrowest_source(self, things)
        test = self._test_in(things, x, tests)
        return f" for {x} in {source}" + f" if {test}" * (test not in ALWAYS)

    def test_of(self, things: Sequence[e.Things], test: e.Test, x: str) -> str:
        """A test of `x`, which is one of each of these groups."""
        outer = self.recalled
        self.recalled = outer | {x} if any(map(self.points_back, things)) else outer
        found = self.test(test, x)
        self.recalled = outer
        return found

    def candidates(self, value: e.Value, kind: Kind) -> str:
        """All that the first object of a verb could be."""
        if kind in ("card", "player") or isinstance(value, e.Pick):
            return self.still(value, self.many(value))  # type: ignore[arg-type]
        return f"({self.value(value, kind)},)"

    def further(self, value: e.Value, kind: Kind) -> str:
        """The same, for a later object."""
        if isinstance(value, e.Pick):
            return self.candidates(value, kind)
        return self.still(value, f"({self.value(value, kind)},)") if kind == "card" else f"({self.value(value, kind)},)"
