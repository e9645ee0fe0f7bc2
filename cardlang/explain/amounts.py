"""Puts amounts back into English."""

from __future__ import annotations

from cardlang.explain.descriptions import DescriptionEnglish
from cardlang.explain.noun_phrases import OPPONENTS
from cardlang.lexicon.inflection import singular, with_s
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find


class AmountEnglish(DescriptionEnglish):
    def amount(self, amount: e.Amount) -> str:
        if isinstance(amount, int):
            return str(amount)
        if (use := self.terms.number(amount)) and self.prefers("term", amount):
            counts = not use.of and find(amount, e.Count) and self.prefers("number of", amount)
            return f"the number of {with_s(use.name)}" if counts else self.term(use)
        match amount:
            case (e.Ref() as name) | e.Rolled(name, 0):
                return self.pronoun(name)
            case e.Peak(among, each, measure, highest):
                return f"the {self.superlative(each, measure, highest)} of {self.things(among)}"
            case e.Coordinate(of, column):
                return self.belonging("column" if column else "row", of)
            case e.Sets():
                return self._sets(amount)
            case e.Count(e.Spaces() as spaces):
                return f"the number of {self.spaces(spaces, True)}"
            case e.Position(of):
                return f"the number of cards to the left of {self.things(of)}"
            case e.Rolled(dice, int(keep)):
                end, roll = "highest" if keep > 0 else "lowest", self.pronoun(dice)
                plain = f"the {end} die" if abs(keep) == 1 else f"the {abs(keep)} {end} dice"
                return self.either(amount, *[plain] * (roll == "the roll"), f"the {abs(keep)} {end} of {roll}")
            case e.Showing():
                return f"the number of dice that show {self.faces(amount)}"
            case e.Outcomes(_, passed):
                return f"the number of {'successes' if passed else 'failures'}"
            case e.Cases(column):
                return f"the {column}"
            case e.Measure(stat, of, to) if isinstance(of, e.Things) and to is not None:
                return f"the {stat} between {self.particular(of)} and {self.particular(to)}"
            case e.Arithmetic("at least" | "at most" as which, left, right):
                both = f"{self.amount(left)} and {self.amount(right)}"
                return f"the {'higher' if which == 'at least' else 'lower'} of {both}"
            case e.Level(level):
                return level
            case e.Measure(stat, of):
                if of is None:
                    return f"the {stat}"
                if isinstance(of, e.Place):
                    return f"the number of {stat} on {self.place(of)}"
                several = isinstance(of, e.Group | e.Top) or (isinstance(of, e.Select) and not of.players)
                if several or (isinstance(of, e.Ref) and self.sort_of(of) == "cards"):
                    return f"the total {stat} of {self.things(of)}"
                return self.belonging(stat, of)
            case e.Count():
                return self._count(amount)
            case e.Arithmetic():
                return self._worked_out(amount)
            case e.LastRoll(of):
                return self.belonging("roll", of)
            case e.Times(pattern):
                return f"the number of times that {self.event(pattern, 'has')} {self.since(amount)}"
        raise TypeError(amount)

    def since(self, times: e.Times) -> str:
        if not isinstance(times, e.Earlier):
            return f"this {times.phase or 'game'}"
        whose = "the" if times.whose is None else self.possessive(times.whose)
        return f"during {'their' if whose == 'its' else whose} last {times.phase}"

    def faces(self, showing: e.Showing) -> str:
        with self.within(showing.each, None, "it"):
            return self.test(showing.test).replace("it is ", "")

    def _sets(self, sets: e.Sets) -> str:
        if sets.size is not None:
            return f"the number of {self.sets(sets, True)}"
        return f"the {'length' if sets.kind == 'run' else 'size'} of the {self.sets(sets, False)}"

    def _count(self, count: e.Count) -> str:
        things = count.things
        if isinstance(things, e.Ref) and self.met(things) and (words := self.kind(e.Among(things), False, True)):
            if count.distinct or self.prefers("count", count):
                return f"the number of {'different ' * count.distinct}{words}"
        words = self.every(things).removeprefix("all ").removeprefix("of ")
        return f"the number of {'different ' * count.distinct}{words}"

    def _worked_out(self, whole: e.Arithmetic) -> str:
        """A comma or brackets show where a sum is worked out first."""
        operator, left, right = whole.operator, whole.left, whole.right
        if operator == "times" and self._is_a_sum(right) and not self._is_a_sum(left):
            left, right = right, left
        first, second = self.amount(left), self.amount(right)
        rounded = " rounded up" * (" up" in operator)
        if operator.startswith("divided") and right == 2 and not isinstance(left, e.Arithmetic):
            if self.prefers("half", whole):
                return f"half {first}{rounded}"
        if (operator, left) == ("times", 2) and not isinstance(right, e.Arithmetic) and self.prefers("twice", whole):
            return f"twice {second}"
        comma = "," * (self._is_a_sum(left) and operator not in ("plus", "minus"))
        second = f"({second})" if self._is_a_sum(right) and operator != "plus" else second
        return f"{first}{comma} {operator.replace(' up', '')} {second}{rounded}"

    def _is_a_sum(self, amount: e.Amount) -> bool:
        sums = isinstance(amount, e.Arithmetic) and amount.operator in ("plus", "minus")
        return sums and not self.terms.number(amount)

    def each(self, things: e.Things) -> str:
        """What follows "for each"."""
        if things == OPPONENTS:
            rivalled = any(one.sort == "player" for one in self._met)  # "other" could then be other than that one
            other = not self.vocabulary.teams and rivalled != self.prefers("other player")
            return "other player" if other else "opponent"
        if isinstance(things, e.Extreme):
            return self.extreme(things, False)
        if isinstance(things, e.Related) and things.relation == "opponent":
            return f"opponent of {self.things(things.of)}"
        words = self.things(things)
        if isinstance(things, e.Select) and (words.startswith("all ") or things.players):
            return self.kind(things.test, things.players, False)
        return f"of {words.removeprefix('all of ')}"

    def unit(self, amount: e.Amount) -> str | None:
        """What follows "for each", where only the number matters. None if it is nothing that can be counted."""
        size, rounded = 1, ""
        match amount:
            case e.Arithmetic("divided by" | "divided up by" as operator, whole, int(size)):
                amount, rounded = whole, " rounded up" * (" up" in operator)
        many, plural = f"{size} " * (size != 1), size != 1
        if not (isinstance(amount, e.Count) or self.prefers("unit", amount)):
            return None
        if use := self.terms.number(amount):
            return f"{many}{use.name}{rounded}" if (plural or find(amount, e.Count)) and not use.of else None
        match amount:
            case e.Count(e.Spaces() as spaces):
                return f"{many}{self.spaces(spaces, plural)}{rounded}"
            case e.Sets(size=int()) if not plural:
                return self.sets(amount, False)
            case e.Count(things, distinct) if plural or distinct or isinstance(things, e.Ref):
                test = things.test if isinstance(things, e.Select) else e.Among(things)
                kind = self.kind(test, self.sort_of(things) == "player", plural)
                return f"{many}{'different ' * distinct}{kind}{rounded}"
            case e.Count(things):
                return self.each(things)
            case e.Times(pattern) if not plural and not isinstance(amount, e.Recency):
                return f"time {self.event(pattern, 'has')} {self.since(amount)}"
            case e.Showing() if not plural:
                return f"die that shows {self.faces(amount)}"
            case e.Outcomes(_, passed) if not plural:
                return "success" if passed else "failure"
            case e.Measure(name, of, None) if not isinstance(of, e.Select | e.Group | e.Place):
                counts = name in self.vocabulary.counters or name in self.vocabulary.stat_verbs.values()
                return f"{many}{self._measure_of(name, of, plural)}{rounded}" if counts or plural else None
        return None

    def _measure_of(self, name: str, of: e.Things | None, plural: bool) -> str:
        """ "Coin you have", "wounds on it", "coins it costs"."""
        verb = next((verb for verb, stat in self.vocabulary.stat_verbs.items() if stat == name), None)
        paid_in = self.vocabulary.stats[name].text("Paid in") if verb else ""
        noun = paid_in or name
        noun = noun if plural else singular(noun) or noun
        if of is None:
            return noun
        if name in self.vocabulary.counters and self.vocabulary.measured_on(name) == "card" and of != e.YOU:
            return f"{noun} on {self.things(of)}"
        return f"{noun} {self.does(of, verb if verb and paid_in else 'have', True)}"


def in_steps(amount: e.Amount) -> tuple[int, e.Amount]:
    """So many for each of something."""
    if isinstance(amount, e.Arithmetic) and amount.operator == "times" and isinstance(amount.left, int):
        return amount.left, amount.right
    return 1, amount
