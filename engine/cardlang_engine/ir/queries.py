"""Writes tests as expressions: of a card, of the game, of an event, and of whether the rules allow one."""

from collections.abc import Sequence
from copy import copy

from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act, Discount
from cardlang_engine.effects.trees import find
from cardlang_engine.ir.amounts import Amounts
from cardlang_engine.ir.bindings import either, tupled
from cardlang_engine.ir.whereabouts import census, narrowest_source
from cardlang_engine.rulebook import RESOLVE
from cardlang_engine.rules.continuous import has_lost, is_given
from cardlang_engine.rules.lookups import all_hold, are_among, has_won, held
from cardlang_engine.rules.verbs import Action, price_of
from cardlang_engine.state.grids import has_room, near

FREE = 1 << 40  # a discount that no price is above


class Queries(Amounts):
    gates: tuple[str, ...] = ()  # the verbs whose "Only if" is being written in line
    inlines = False

    def test(self, test: e.Test, x: str = "0") -> str:
        program = self.program
        if program.is_static(test, self.about):
            return f"{program.fit_table(test)}[{self.face_of(x)}]"
        match test:
            case e.AllOf(tests) | e.AnyOf(tests):
                return self._join(tests, x, every=isinstance(test, e.AllOf))
            case e.Not(inner):
                return f"(not {self.test(inner, x)})"
            case e.OfType(name):
                return self._of_type(name, x)
            case e.Namesake(things):
                return f"({program.name_table()}[{self.face_of(x)}] in {self.names_of(things)})"
            case e.Akin(things, str(stat)):
                values = f"[{self.measure(stat, 'c')} for c in {self.many(things)} if {self.has_stat(stat, 'c')}]"
                return f"({self.has_stat(stat, x)} and {self.measure(stat, x)} in {values})"
            case e.Akin(things):
                types = program.by_card("types", lambda _, face: face.types)
                theirs = f"{types}[{self.face_of('c')}] for c in {self.many(things)}"
                return f"(not {types}[{self.face_of(x)}].isdisjoint(set().union(*[{theirs}])))"
            case e.InState(name):
                now = f"(s.flags[{x}] & {self.layout.state_bit[name]})"
                return self.as_it_was(name, x, now) if x in self.recalled else now
            case e.Within(zone):
                numbers = frozenset([*self.layout.instances[zone].values(), *self.layout.numbers(zone)])
                return f"({self.zone_of(x)} in {self.constant(numbers)})"
            case e.Near(bearing, of, steps):
                spaces = f"{self.constant(near)}(s, {self.constant(bearing)}, {self.spaces(of)}, {self.amount(steps)})"
                return f"({self.zone_of(x)} in {spaces})"
            case e.Vacant():
                return f"(not s.zones[{self.zone_of(x)}])"
            case e.Among(things):
                return self._among(x, things)
            case e.HeldBy(holders) if self.layout.cards_hold:
                return f"{self.constant(held)}(s, {self.zone_of(x)}, {self.many(holders)})"
            case e.HeldBy(holders):
                return self._among(f"{self.constant(self.layout.holder)}[{self.zone_of(x)}]", holders)
            case e.Active():
                return f"({x} == s.active)"
            case e.Such(each, condition):
                with self.binding([(each, x)]):
                    return self.test(condition)
        return self._condition(test)

    def _of_type(self, name: str, x: str) -> str:
        program = self.program
        printed = f"{program.fit_table(e.OfType(name))}[{self.face_of(x)}]"
        losses = self.constant(program.losses) if program.losses and name in program.keywords else None
        if losses:
            printed = f"({printed} and not {self.constant(has_lost)}(s, {losses}, {x}, {self.constant(name)}))"
        lent = []
        for hook in program.lenders(name, self.about):
            heard = f"{self.constant(hook)}.hearing(s, (0, 0, {x}))"
            given = f"{self.constant(is_given)}(s, {self.constant(hook)}, {losses}, {x})" if losses else heard
            lent.append(self.heeding(hook, x, given, "False"))
        return f"({' or '.join([printed, *lent])})"

    def _join(self, tests: Sequence[e.Test], x: str, every: bool) -> str:
        """Printed facts go first, as one look-up, then relative clauses, and last what the table must be asked."""
        if not every and len(tests) > 1 and all(isinstance(test, e.AllOf) for test in tests):
            ways = [e.conjuncts(test) for test in tests]
            shared = [
                one for one in ways[0] if self.program.is_static(one, self.about) and all(one in way for way in ways)
            ]
            if shared:
                others = [self.test(e.all_of([one for one in way if one not in shared]), x) for way in ways]
                return f"({self.test(e.all_of(shared), x)} and ({' or '.join(others)}))"
        static = [test for test in tests if self.program.is_static(test, self.about)]
        rest = sorted((test for test in tests if test not in static), key=self._cost)
        folded = [e.all_of(static) if every else e.any_of(static)] if static else []
        parts = [self.test(test, x) for test in folded + rest]
        return f"({(' and ' if every else ' or ').join(parts) or every})"

    def _cost(self, test: e.Test) -> tuple[int, bool, bool]:
        facts = sum(measure.name in self.program.facts for measure in find(test, e.Measure))
        return facts + len(find(test, e.Able)), isinstance(test, e.Such), not isinstance(test, e.During)

    def _among(self, x: str, things: e.Things) -> str:
        if self.is_single(things):
            return f"({x} == {self.one(things)})"
        return f"({x} in {self.many(things)})"

    def _condition(self, condition: e.Test) -> str:
        match condition:
            case e.Matches(things, test) if self.is_single(things):
                x = self.one(things)
                self.places |= {x} if self.is_place(things) else set()
                return self.test_of([things], test, x)
            case e.Matches(things, test):
                printed, rest = self.printed_part(e.conjuncts(test))
                if printed is not None and not rest:
                    return f"{self.constant(are_among)}({self.many(things)}, {self.constant(printed)})"
                x = self.variable(things)
                return f"{self.constant(all_hold)}([{self.test_of([things], test, x)}{self.going_through(things, x)}])"
            case e.Compare(e.Count(e.Select() as cards, False), ">=", 1):
                return census(self, condition) or self._is_any(cards)
            case e.Compare(e.Count(e.Select() as cards, False), "<=" | "==", 0):
                return census(self, condition) or f"(not {self._is_any(cards)})"
            case e.Compare(left, comparison, right):
                return census(self, condition) or f"({self.amount(left)} {comparison} {self.amount(right)})"
            case e.Even(amount):
                return f"({self.amount(amount)} % 2 == 0)"
            case e.Alike(dice):
                return f"(len(set({self.read(dice)})) == 1)"
            case e.During(phase):
                return f"({self.constant(phase)} in s.phases)"
            case e.Passed(players) if self.is_single(players):
                return f"({self.one(players)} in {self.passed})"
            case e.Passed(players):
                return f"(set({self.many(players)}) <= set({self.passed}))"
            case e.Won(players):
                return f"{self.constant(has_won)}(s, {self.many(players)})"
            case e.Able():
                return self._able(condition)
            case e.Reaches(card, verb, targets):
                return self._reaches(card, verb, targets)
        raise TypeError(condition)

    def _reaches(self, card: e.Things, verb: str, targets: e.Things) -> str:
        program = self.program
        found = f"{self.constant(program.reaches)}(s, {self.many(card)}, {self.constant(verb)}, {self.many(targets)})"
        if not (isinstance(card, e.Ref) and isinstance(targets, e.Ref) and self.is_single(card)) or program.has_copies:
            return found
        speaks_of_it = program.by_card(
            ("does", verb), lambda _, face: any(act.verb == verb for act in find(face.meaning.instructions, Act))
        )
        return f"({speaks_of_it}[{self.one(card)}] and {found})"

    def _is_any(self, cards: e.Select) -> str:
        source, tests = narrowest_source(self, cards)
        printed, rest = self.printed_part(tests)
        if printed is None or rest:
            return f"(not not {self.many(cards)})"
        return f"(not {self.constant(printed)}.isdisjoint({source}))"

    def _able(self, able: e.Able) -> str:
        kinds = self.program.actions[able.verb].kinds
        if all(isinstance(one, e.Ref) and self.is_single(one) for one in (able.actor, *able.objects)):
            return self.allowed(able.verb, self.one(able.actor), list(map(self.value, able.objects, kinds)))
        doer, names = self.variable(), [self.variable() for _ in able.objects]
        parts = zip(names, able.objects, kinds, strict=True)
        loops = "".join(f" for {x} in {self.candidates(value, kind)}" for x, value, kind in parts)
        return f"any({self.allowed(able.verb, doer, names)} for {doer} in {self.many(able.actor)}{loops})"

    # Events

    def pattern(self, pattern: e.Pattern, event: str) -> str:
        parts = []
        self.roles(pattern, event)
        if pattern.actor.test is not None:
            actors = [f"{event}[0]", f"s.player({event}[0])"][: 1 + self.program.cards_act]
            parts.append(f"({' or '.join(self._role(pattern.actor.test, actor) for actor in actors)})")
        if pattern.source.test is not None:
            parts.append(f"{event}[1] and {self.test(pattern.source.test, f'{event}[1]')}")
        outer, self.about = self.about, pattern.verbs
        for index, role in enumerate(pattern.objects, 2):
            if role.test is not None:
                parts.append(self._role(role.test, f"{event}[{index}]"))
        self.about = outer
        return f"({' and '.join(parts) or True})"

    def _role(self, test: e.Test, x: str) -> str:
        fits = self.test(test, x)
        return f"({fits} and {x} not in {self.gone})" if self.follows(e.Select(test)) and x[0] == "e" else fits

    def event(self, action: Action, actor: str, objects: Sequence[str], source: str | None = None) -> list[str]:
        origin = [f"s.where[{objects[0]}]"] if action.has_origin else []
        return [actor, source or self.read(e.THIS), *objects, *origin]

    def allowed(
        self, verb: str, actor: str, objects: Sequence[str], chosen: bool = False, discount: Discount | None = None
    ) -> str:
        action = self.program.actions[verb]
        if action.is_open:
            return "True"
        event = self.event(action, actor, objects)
        in_full = f"{self.constant(action)}.allows(s, {tupled(event)}, {chosen})"
        if discount is not None:
            return f"discounted(s, {self.discount_of(discount)}, lambda: {in_full})"
        if self.inlines and action.verb.needs_permission:
            return either(in_full, self.stirring([action.can], event), "False")
        if not self.inlines or verb in self.gates:
            return in_full
        stirring = self.stirring([action.cannot], event)
        return in_full if stirring == "True" else either(in_full, stirring, self.requirements(action, event))

    def discount_of(self, discount: Discount) -> str:
        return str(FREE) if discount.amount is None else self.amount(discount.amount)

    def requirements(self, action: Action, event: Sequence[str], discount: str | None = None) -> str:
        """What a verb itself needs, whatever other texts forbid or allow."""
        program, verb, inner = self.program, action.verb, copy(self)
        inner.names, inner.singles, inner._bound = dict(self.names), set(self.singles), {}
        inner.card_text = inner.looks_back = False
        inner.gone, inner.about, inner.recalled = None, (), frozenset()
        inner.gates, inner.kinds = (*self.gates, verb.name), {one.name: one.kind for one in verb.parameters}
        price = price_of(verb) if discount else None
        inner.discount = (verb.parameters[0].name, price[1], discount or "") if price else None
        if verb.name == RESOLVE:
            return f"{self.constant(program.can_resolve)}(s, {event[2]}, {event[0]})"
        with inner.binding(zip((e.YOU, e.THIS, *(one.name for one in verb.parameters)), event, strict=False)):
            tests = [inner.test(verb.only_if)]
            if zone := action.needs_room:
                place = inner.place(e.Place(zone, e.YOU if self.layout.zones[zone].holder else None))
                tests.append(f"{self.constant(has_room)}(s, {place}, {event[2]})")
        if action.plays:
            tests.append(f"{self.constant(program.can_pay)}(s, {self.constant(action)}, {event[2]}, {event[0]})")
        return f"({' and '.join(tests)})" if tests[1:] else tests[0]
