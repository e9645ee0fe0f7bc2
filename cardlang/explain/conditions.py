"""Puts conditions back into English."""

from __future__ import annotations

from itertools import combinations

from cardlang.explain.amounts import AmountEnglish
from cardlang.explain.descriptions import bounds, counted, quantity
from cardlang.explain.noun_phrases import COMPARISONS, listing
from cardlang.lexicon.inflection import singular
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find

_SIDES = {"heads": 1, "tails": 2}
_MORE = {">": "more", "<": "fewer"}


def _whose_turn(test: e.Test) -> e.Things | None:
    asked = isinstance(test, e.Matches) and test.things == e.ACTIVE_PLAYER
    return test.test.things if asked and isinstance(test, e.Matches) and isinstance(test.test, e.Among) else None


def _one_of_several(test: e.Test) -> tuple[e.Amount, list[e.Amount]] | None:
    """ "The roll is 5 or 6"."""
    parts = test.tests if isinstance(test, e.AnyOf) else ()
    exact = [one for one in parts if isinstance(one, e.Compare) and one.comparison == "=="]
    if exact and len(exact) == len(parts) and len({one.left for one in exact}) == 1:
        return exact[0].left, [one.right for one in exact]
    return None


def is_an_exception(test: e.Test) -> bool:
    """Whether it denies several things at once, which takes "unless"."""
    if not (isinstance(test, e.Not) and isinstance(test.test, e.AllOf | e.AnyOf)):
        return False
    return not (len(parts := test.test.tests) == 2 and isinstance(parts[0], e.During) and _whose_turn(parts[1]))


class ClaimEnglish(AmountEnglish):
    def proviso(self, word: str, test: e.Test) -> str:
        """With "if" or "while", or else with "unless"."""
        if isinstance(test, e.Not) and is_an_exception(test) == self.prefers("unless", test):
            return f"unless {self.test(test.test)}"
        return f"{word} {self.test(test)}"

    def test(self, test: e.Test) -> str:
        match test:
            case e.AllOf(parts):
                return self._all(list(parts))
            case e.AnyOf(parts):
                if several := _one_of_several(test):
                    return f"{self.amount(several[0])} is {listing(map(self.amount, several[1]), 'or')}"
                return ", or ".join(map(self.test, parts if self.prefers("order", test) else parts[::-1]))
            case e.Not(inner):
                return self._denied(inner)
            case e.Matches(things, inner):
                return self._matches(things, inner)
            case e.Compare():
                return self._comparison(test)
            case e.Even(amount):
                return f"{self.amount(amount)} is even"
            case e.Alike():
                return "the dice match"
            case e.During(phase):
                return f"it is {self.proper(phase)}"
            case e.Passed(players):
                return f"{self.does(players, 'have', True)} passed"
            case e.Won(players):
                return f"{self.does(players, 'have', True)} won"
            case e.Able(verb, actor, objects):
                subject = self.subject(actor)
                with self.acting(actor, None):
                    return f"{subject} can {self.word(verb)}{self.objects(verb, list(map(self.any_of, objects)))}"
            case e.Reaches(card, verb, targets):
                return f"{self.things(card)} can {self.word(verb)} {self.any_of(targets)}"
        return f"it {self.predicate(test)}"

    def objects(self, verb: str, words: list[str | None] | list[str]) -> str:
        raise NotImplementedError

    def _all(self, parts: list[e.Test]) -> str:
        """The time comes first. "While" keeps alternatives apart from the rest."""
        said = []
        for during in [one for one in parts if isinstance(one, e.During)]:
            turn = next(filter(_whose_turn, parts), None)
            whose = _whose_turn(turn) if turn else None
            said.append(f"it is {self.possessive(whose)} {during.phase}" if whose else self.test(during))
            parts = [one for one in parts if one not in (during, turn)]
        for pair in combinations(list(parts), 2):
            if (span := bounds(e.all_of(pair))) and set(pair) <= set(parts):
                said.append(f"{self.amount(span[0])} is {span[1]} to {span[2]}")
                parts = [one for one in parts if one not in pair]
        either = [one for one in parts if isinstance(one, e.AnyOf) and not _one_of_several(one)]
        plain = [one for one in parts if one not in either]
        way = self.way(4, "and", tuple(parts))
        said += map(self.test, plain[::-1] if way % 2 else plain)
        return " while ".join(filter(None, [(", and " if way > 1 else " and ").join(said), *map(self.test, either)]))

    def _matches(self, things: e.Things, test: e.Test, denied: bool = False) -> str:
        of_a_card = bool(find(test, e.OfType)) and things == e.YOU
        subject = self.card(things) if of_a_card else self.subject(things)
        plural = self.is_plural(subject)
        with self.within(None, things):
            words = self.predicate(test, plural, self.sort_of(things) == "player" and not of_a_card)
        if not denied and isinstance(test, e.Not) and not self.prefers("non", things, test):
            words = self.denial(self.predicate(test.test, plural), plural)
        return f"{subject} {self.denial(words, plural) if denied else words}"

    def _denied(self, test: e.Test) -> str:
        match test:
            case e.Matches(things, inner):
                return self._matches(things, inner, denied=True)
            case e.During(phase):
                return f"it is not {self.proper(phase)}"
            case e.Even(amount):
                return f"{self.amount(amount)} is odd"
            case e.Alike():
                return "the dice do not match"
            case e.AllOf((e.During(phase), other)) if whose := _whose_turn(other):
                return f"it is not {self.possessive(whose)} {phase}"
            case e.AnyOf() | e.AllOf() if _one_of_several(test) or bounds(test):
                return self.test(test).replace(" is ", " is not ", 1)
            case e.AnyOf(parts):
                return self.test(e.all_of(map(negate, parts)))
            case e.AllOf(parts):
                return self.test(e.any_of(map(negate, parts)))
            case e.Compare(left, "==", right):
                side = self._side_of_a_coin(test)
                return f"it is not {side}" if side else f"{self.amount(left)} is not {self.amount(right)}"
            case e.Able() | e.Reaches():
                return self.test(test).replace(" can ", " cannot ", 1)
        return f"it is not so that {self.test(test)}"

    def _side_of_a_coin(self, test: e.Compare) -> str | None:
        met = self.met(test.left.dice) if isinstance(test.left, e.Rolled) else None
        return next((side for side, face in _SIDES.items() if met and met.sort == "coin" and face == test.right), None)

    def _comparison(self, test: e.Compare) -> str:
        left, comparison, right = test.left, COMPARISONS[test.comparison], test.right
        if side := self._side_of_a_coin(test):
            return f"it is {side}"
        if not self.terms.number(left) and self.prefers("comparison", test):
            if words := self._of_events(test) or self._of_cards(test) or self._between_two(test):
                return words
        if self.terms.number(left) and self.prefers("comparison", test) and (words := self._between_two(test)):
            return words
        match test.comparison, right:
            case ">=", e.Arithmetic("plus", other, 1):
                comparison, right = "more than ", other
            case "<=", e.Arithmetic("minus", other, 1):
                comparison, right = "less than ", other
            case "==", e.Measure() | e.Count() | e.Arithmetic():
                comparison = "equal to "
        subject = self.amount(left)
        several = isinstance(left, e.Measure) and subject.endswith(left.name) and singular(left.name)
        return f"{subject} {'are' if several else 'is'} {comparison}{self.amount(right)}"

    def _of_events(self, test: e.Compare) -> str | None:
        match test:
            case e.Compare(e.Outcomes(dice, passed), ">=", 1) if (met := self.met(dice)) and met.sort == "test":
                return f"the test is {'passed' if passed else 'failed'}"
            case e.Compare(e.Times(pattern) as times, comparison, right):
                since = self.since(times)
                if (comparison, right) in ((">=", 1), ("<=", 0)):
                    return f"{self.event(pattern, 'has' if right else 'has not')} {since}"
                if pattern.objects and pattern.actor.test and self.vocabulary.verbs[pattern.verbs[0]].main == 0:
                    count = (COMPARISONS[comparison] or "exactly ") + self.amount(right)
                    return f"{self.event(pattern, 'has', count)} {since}"
        return None

    def _of_cards(self, test: e.Compare) -> str | None:
        match test:
            case e.Compare(e.Count(e.Related("host", card), False), ">=", 1):
                verbs = [verb for verb, one in self.vocabulary.verbs.items() if one.attaches]
                return f"{self.things(card)} is {self.either(test, *map(self.past, verbs), 'attached')}"
            case e.Compare(e.Measure(name, e.Ref() | e.Related() | e.Involved() as of, None), comparison, int(number)):
                if (
                    name not in self.vocabulary.counters
                    or name in self.vocabulary.scales
                    or number < (comparison == "==")
                ):
                    return None
                noun = singular(name) or name if number == 1 else name
                return f"{self.does(of, 'have', True)} {quantity(comparison, number, False)} {noun}"
            case e.Compare(e.Count(cards, True), "==", e.Count(same, False)) if cards == same:
                where = self.kind(cards.test if isinstance(cards, e.Select) else e.Among(cards), False, True)
                return f"there are no {where.replace('cards', 'duplicates', 1)}"
            case e.Compare(e.Count(e.Select() as cards, False), comparison, int(number)):
                return (
                    None if self.terms.things(cards) and not cards.players else self._so_many(cards, comparison, number)
                )
        return None

    def _so_many(self, cards: e.Select, comparison: str, number: int) -> str:
        tests, plural = e.conjuncts(cards.test), number != 1
        holder = next((one.holders for one in tests if isinstance(one, e.HeldBy)), None)
        placed = any(find(one, e.Within) for one in tests if not isinstance(one, e.Such))
        if holder and e.Among(e.THIS) in tests and (comparison, number) == (">=", 1):
            rest = [one for one in tests if one not in (e.Among(e.THIS), e.HeldBy(holder))]
            return " ".join([self.does(holder, "have", True), "this card", *self.whereabouts(rest)])
        own = isinstance(holder, e.Ref) or (isinstance(holder, e.Related) and self.sort_of(holder) == "player")
        if holder and own and placed and self.prefers("has", cards):
            subject = self.does(holder, "have", True)
            return f"{subject} {counted(comparison, number, self.held_by(holder, e.Count(cards), plural) or '')}"
        failed = next((one for one in tests if isinstance(one, e.Not) and isinstance(one.test, e.Such)), None)
        if (
            failed and (comparison, number) == ("<=", 0) and self.prefers("all", cards)
        ):  # that none fail is that all pass
            those = self.kind(e.all_of(one for one in tests if one != failed), cards.players, True)
            return f"all {those} {self.predicate(failed.test, True, cards.players)}"
        last = next((one for one in tests if isinstance(one, e.Such)), None)
        if last and not placed and not self.terms.kind(tests, cards.players) and self.prefers("subject", cards):
            those = self.kind(e.all_of(one for one in tests if one != last), cards.players, plural)
            return f"{counted(comparison, number, those)} {self.predicate(last, plural)}"
        those = counted(comparison, number, self.kind(cards.test, cards.players, plural))
        return f"there {'are' if plural else 'is'} {those}"

    def _between_two(self, test: e.Compare) -> str | None:
        """ "You have more Beasts in play than your opponent"."""
        if (more := _MORE.get(test.comparison)) is None:
            return None
        match test.left, test.right:
            case e.Count(e.Select(mine)) as count, e.Count(e.Select(theirs)):
                own, other = (set(e.conjuncts(a)) - set(e.conjuncts(b)) for a, b in ((mine, theirs), (theirs, mine)))
                match [*own, *other]:
                    case [e.HeldBy(holder), e.HeldBy(rival)]:
                        subject, cards = self.does(holder, "have", True), self.held_by(holder, count, True)
                        return f"{subject} {more} {cards} than {self.any_of(rival)}"
        (name, first), (same, second) = self._whose_measure(test.left), self._whose_measure(test.right)
        if name == same and first and second:
            more = "less" if more == "fewer" and not name.endswith("s") else more
            return f"{self.does(first, 'have', True)} {more} {name} than {self.any_of(second)}"
        return None

    def _whose_measure(self, amount: e.Amount) -> tuple[str, e.Things | None]:
        if (use := self.terms.number(amount)) and use.of:
            return use.name, use.of[0]
        if isinstance(amount, e.Measure) and not isinstance(amount.of, e.Place):
            return amount.name, amount.of
        return "", None
