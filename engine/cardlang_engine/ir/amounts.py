"""Writes amounts as expressions."""

from abc import ABC, abstractmethod

from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Modifier
from cardlang_engine.ir.selections import Selections
from cardlang_engine.ir.whereabouts import census
from cardlang_engine.rulebook import Face
from cardlang_engine.rules.hooks import Hook
from cardlang_engine.rules.lookups import earlier, last_roll
from cardlang_engine.rules.references import event_kinds
from cardlang_engine.rules.sets import next_in_a_set, sets_by_suit
from cardlang_engine.state.grids import across, coordinate
from cardlang_engine.state.last_known import last_known
from cardlang_engine.state.layout import MARKED

_ARITHMETIC = {
    "plus": "({} + {})",
    "minus": "({} - {})",
    "times": "({} * {})",
    "divided by": "divide({}, {})",
    "divided up by": "(-divide(-{}, {}))",
    "at least": "max({}, {})",
    "at most": "min({}, {})",
}


class Amounts(Selections, ABC):
    @abstractmethod
    def pattern(self, pattern: e.Pattern, event: str) -> str: ...

    def roles(self, pattern: e.Pattern, event: str) -> list[tuple[e.Ref | None, str]]:
        roles = (pattern.actor, pattern.source, *pattern.objects)
        kinds = event_kinds(self.program.verbs[pattern.verbs[0]]) if pattern.verbs else ()
        self.places |= {f"{event}[{index}]" for index, kind in enumerate(kinds) if kind == "place"}
        return [(role.name, f"{event}[{index}]") for index, role in enumerate(roles)]

    def amount(self, amount: e.Amount) -> str:
        match amount:
            case int():
                return f"{amount:d}" if amount >= 0 else f"({amount:d})"
            case e.Level(rank=rank):
                return f"{rank:d}"
            case e.Ref():
                return self.one(amount)
            case e.Rolled(dice, keep):
                return f"kept({self.read(dice)}, {self.amount(keep)})"
            case e.Showing(dice, each, test):
                with self.binding([(each, x := self.variable())]):
                    return f"len([1 for {x} in map(abs, {self.read(dice)}) if {self.test(test)}])"
            case e.Outcomes(dice, passed):
                return f"len([1 for d in {self.read(dice)} if d {'>' if passed else '<'} 0])"
            case e.LastRoll(of):
                return f"{self.constant(last_roll)}(s, {self.one(of)})"
            case e.Cases(_, rows):
                return f"({''.join(f'{self.amount(cell)} if {self.test(key)} else ' for key, cell in rows)}0)"
            case e.Count(things, distinct):
                return census(self, amount) or f"len({self.names_of(things) if distinct else self.many(things)})"
            case e.Peak(among, each, measure, highest):
                return f"{'max' if highest else 'min'}({self._each(among, each, measure)}, default=0)"
            case e.Sets():
                return self._sets(amount)
            case e.Position(of) if self.layout.spaces:
                return f"{self.constant(across)}(s, {self.one(of)})"
            case e.Position(of):
                return f"s.zones[s.where[{self.one(of)}]].index({self.one(of)})"
            case e.Coordinate(of, column):
                return f"{self.constant(coordinate)}(s, ({self.spaces(of)} or (0,))[0], {column:d})"
            case e.Arithmetic(operator, left, right):
                return _ARITHMETIC[operator].format(self.amount(left), self.amount(right))
            case e.Measure():
                return self._measured(amount)
            case e.Times():
                return self._times(amount)

    def _each(self, among: e.Things, each: e.Ref | None, measure: e.Amount) -> str:
        with self.binding([(each, x := self.variable(among))]):
            value = self.amount(measure)
        return f"[{value}{self.going_through(among, x)}]"

    def _sets(self, sets: e.Sets) -> str:
        return f"{self.constant(sets_by_suit)}({self._for_sets(sets)})"

    def meld(self, meld: e.Meld) -> str:
        taken = self.many(e.Group(meld.taken))
        following = f"{self.constant(next_in_a_set)}({taken}, {self._for_sets(meld.sets)})"
        return f"({following} if len({taken}) == {len(meld.taken):d} else [])"

    def _for_sets(self, sets: e.Sets) -> str:
        with self.binding([(sets.each, x := self.variable(sets.among))]):
            name = f"{self.program.name_table()}[{self.face_of(x)}]"
            value = name if sets.measure is None else self.amount(sets.measure)
        suit = self.measure(sets.suit, x) if sets.suit else "0"
        stats = filter(None, (sets.suit, sets.measure.name if isinstance(sets.measure, e.Measure) else None))
        having = "".join(f" if {self.has_stat(stat, x)}" for stat in stats)
        cards = f"{{{x}: ({suit}, {value}) for {x} in {self.many(sets.among)}{having}}}"
        return f"{cards}, {self.constant(sets.kind)}, {sets.size and int(sets.size)}"

    def has_stat(self, name: str, x: str) -> str:
        usual = name in self.program.rulebook.usual_stats
        return f"{self.program.by_card(('has', name), lambda _, face: usual or name in face.stats)}[{self.face_of(x)}]"

    def names_of(self, things: e.Things) -> str:
        return f"{{{self.program.name_table()}[{self.face_of('c')}] for c in {self.many(things)}}}"

    def _times(self, times: e.Times) -> str:
        indexes, x = [self.program.records[verb, times.phase] for verb in times.pattern.verbs], self.variable()
        if isinstance(times, e.Earlier):
            whose = "0" if times.whose is None else f"{self.player(times.whose)} or -1"
            records = " + ".join(f"{self.constant(earlier)}(s, {index}, {whose})" for index in indexes)
        else:
            records = " + ".join(f"s.records[{index}]" for index in indexes)
        with self.binding(self.roles(times.pattern, x)):
            fits = self.pattern(times.pattern, x)
        if isinstance(times, e.Recency):
            return f"max([{(n := self.variable())} for {n}, {x} in enumerate({records}, 1) if {fits}], default=0)"
        return f"len([1 for {x} in {records} if {fits}])"

    def _measured(self, measure: e.Measure) -> str:
        name, of, counter = measure.name, measure.of, self.layout.counters.get(measure.name)
        if isinstance(of, e.Place):
            return f"s.counts[{self.layout.offset[name] + self.layout.size} + {self.place(of)}]"
        if of is not None and measure.to is not None:
            return f"observed(s, {self.constant(self.program.facts[name])}, {self.one(of)}, {self.one(measure.to)})"
        if of is None or self.is_single(of):
            found = self._measure_of(of, name, "0" if of is None else self.one(of))
            return (
                f"max(0, {found} - {self.discount[2]})" if self.discount and self.discount[:2] == (of, name) else found
            )
        things, x = self.many(of), self.variable()
        if counter and counter.of in ("team", "pile"):
            things = f"{{s.counter_at({self.constant(name)}, c): c for c in {things}}}.values()"
        return f"sum([{self._measure_of(of, name, x)} for {x} in {things}])"

    def _measure_of(self, things: e.Things | None, name: str, x: str) -> str:
        """A card's text that points back at a card means it as it was on the table, if it has just left."""
        now = self.measure(name, x)
        return self.as_it_was(name, x, now) if self.points_back(things) or x in self.recalled else now

    def as_it_was(self, name: str, x: str, now: str) -> str:
        if name not in self.program.recalled or not self.layout.gauge:
            return now
        return f"{self.constant(last_known)}(s, {x}, {self.constant(name)}, {now})"

    def counter_at(self, name: str, x: str, is_player: bool = False) -> str:
        of, offset = self.layout.counters[name].of, self.layout.offset[name]
        if of in ("team", "pile"):
            return f"s.counter_at({self.constant(name)}, {x})"
        holder = f"s.player({x})" if of == "player" and not is_player else x
        return str(offset) if x == "0" else f"{offset} + {holder}"

    def measure(self, name: str, x: str) -> str:
        program, layout = self.program, self.layout
        if name in layout.counters:
            base = f"s.counts[{self.counter_at(name, x, not program.cards_act)}]"
        elif name in program.facts:
            base = f"observed(s, {self.constant(program.facts[name])}, {x})"
        else:
            base = f"{program.stat_table(name)}[{self.face_of(x)}]"
        hook = program.hooks.get(("modify", name))
        if hook is None:
            return base
        least, found = program.rulebook.least_stats.get(name), f"modified(s, {self.constant(hook)}, {x}, {base})"
        if least is not None:
            lowest = min(face.stats.get(name, program.rulebook.usual_stats.get(name, 0)) for face in layout.faces)
            found, base = (
                f"max({least:d}, {found})",
                base if lowest >= least and "counts" not in base else f"max({least:d}, {base})",
            )
        in_full = self.heeding(hook, x, found, base)
        if (
            not hook.own
            or hook.always
            or name in layout.counters
            or name in program.facts
            or program.has_copies
            or program.losses
        ):
            return in_full
        table = self._settled(hook, least)
        return f"({in_full} if s.live & {hook.bits | MARKED:d} or {table}[{x}] is None else {table}[{x}])"

    def _settled(self, hook: Hook, least: int | None) -> str:
        """A text such as "3 fame" only adds a number to its own card, and so can be looked up like a printed stat."""

        def value(number: int, face: Face) -> int | None:
            total = face.stats.get(hook.name, self.program.rulebook.usual_stats.get(hook.name, 0))
            unmarked = all(isinstance(t, e.Not) and isinstance(t.test, e.InState) for t in e.conjuncts(face.awake))
            for listener in hook.own[2].get(number, ()):
                match listener.ability:
                    case Modifier(_, e.Role(e.Among(e.THIS)), "add", int(amount), e.ALWAYS) if unmarked:
                        total += amount
                    case _:
                        return None
            return total if least is None else max(least, total)

        return self.program.by_card(hook, value)
