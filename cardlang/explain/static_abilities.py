"""Puts standing text back into English: what cards have, and what cannot, can or must be done."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TypeAlias

from attrs import evolve

from cardlang.explain.amounts import in_steps
from cardlang.explain.conditions import is_an_exception
from cardlang.explain.events import EventEnglish, each_such, names_in
from cardlang.explain.terms import fit
from cardlang.lexicon.inflection import with_s
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Copy, CountsAs, Grant, Loss, Modifier, Restriction
from cardlang_engine.effects.trees import find, normalise
from cardlang_engine.rulebook import GAME_END

Change: TypeAlias = Modifier | CountsAs | Grant | Loss | Copy


def _is_alike(first: Ability, other: Ability) -> bool:
    """Whether both change the same cards, at the same times."""
    if not (isinstance(first, Change) and isinstance(other, Change)):
        return False
    return normalise((first.subject, first.condition)) == normalise((other.subject, other.condition)) or (
        first.subject == other.subject and first.condition == other.condition
    )


def _any_such(pattern: e.Pattern) -> e.Pattern:
    tests = e.conjuncts(pattern.objects[0].test or e.ALWAYS)
    kind = e.all_of(test for test in tests if not (isinstance(test, e.Not) and isinstance(test.test, e.Among)))
    return evolve(pattern, objects=(e.Role(None if kind == e.ALWAYS else kind),))


def none_yet(ability: Ability) -> e.Times | None:
    """What ends a change to "the next" or "the first" of some cards."""
    for test in e.conjuncts(ability.condition) if isinstance(ability, Modifier) and ability.subject.name else ():
        if isinstance(test, e.Compare) and isinstance(done := test.left, e.Times) and test.comparison == "<=":
            tests = e.conjuncts(done.pattern.objects[0].test or e.ALWAYS) if done.pattern.objects else ()
            if isinstance(ability, Modifier) and e.Not(e.Among(ability.subject.name or e.THIS)) in tests:
                return done
    return None


class StandingEnglish(EventEnglish):
    once_only = False  # the ability in hand is used up by its first event

    @abstractmethod
    def text(self, ability: Ability) -> str:
        """An ability as a whole text of its own, to stand in quotation marks."""

    def moment(self, moment: i.Moment, once: bool = False) -> str:
        edge = f"the {'end' if moment.end else 'start'} of"
        if moment.phase in (None, GAME_END):
            return f"{edge} {moment.phase or 'this phase'}"
        assert moment.phase is not None
        if once and moment.end and moment.whose is None and not moment.phase[-1].isdigit():
            return f"{edge} this {moment.phase}"
        if moment.whose is not None or once:
            whose = "the" if moment.whose is None else self.possessive(moment.whose)
            return f"{edge} {whose} {'next ' * once}{moment.phase}"
        return f"{edge} {self.proper(moment.phase)}"

    def standing(self, abilities: Sequence[Ability], timed: bool = False) -> tuple[int, str]:
        """One sentence for the first of these and for any that go with it, and how many that is."""
        first = abilities[0]
        if isinstance(first, Restriction):
            return 1, self._restriction(first, timed)
        assert isinstance(first, Change)
        alike = next((n for n, other in enumerate(abilities) if not _is_alike(first, other)), len(abilities))
        if isinstance(first, Modifier) and (done := none_yet(first)) and done.phase and not timed:
            return 1, self._modifier(first, f"{self.the_next(done, 'first')} each {done.phase}")
        subject = self._whom(first)
        count, said = self._changes([one for one in abilities[:alike] if isinstance(one, Change)], subject)
        return count, self._provided(said, first.condition)

    def the_next(self, done: e.Times, which: str = "next") -> str:
        """ "The next Spell card you play"."""
        pattern = _any_such(done.pattern)
        kind = self.kind(pattern.objects[0].test or e.ALWAYS, False, False)
        return f"the {which} {kind} {self.agree(self.one(pattern.actor.test, True), pattern.verbs[0])}"

    def _provided(self, said: str, condition: e.Test, forbids: bool = False) -> str:
        if condition == e.ALWAYS:
            return said
        if forbids and isinstance(condition, e.Not):
            return f"{said} unless {self.test(condition.test)}"
        tests = e.conjuncts(condition)
        exception = next((one for one in tests if is_an_exception(one)), None)
        if exception and tests[1:] and isinstance(exception, e.Not):
            rest = e.all_of(one for one in tests if one != exception)
            return f"while {self.test(rest)}, {said} unless {self.test(exception.test)}"
        return f"{said} {self.proviso('while', condition)}"

    def _whom(self, change: Change) -> str:
        players = isinstance(change, Modifier) and self.vocabulary.measured_on(change.measure) == "player"
        role = change.subject
        words = self.card(e.YOU) if role.test == e.Among(e.YOU) and not players else self.one(role.test, players)
        if not isinstance(getattr(role.test, "things", None), e.Ref):
            types = tuple(f"the {one.name}" for one in e.conjuncts(role.test or e.ALWAYS) if isinstance(one, e.OfType))
            self.introduce(role.name, "player" if players else "card", None, types)
        elif role.name:
            self._called[role.name] = "it"
        return each_such(words)

    def _changes(self, changes: Sequence[Change], subject: str) -> tuple[int, str]:
        first = changes[0]
        if isinstance(first, Loss):
            return 1, f"{self.agree(subject, 'lose')} {first.keyword or 'all abilities'}"
        if isinstance(first, Copy):
            said = (
                f"{self.agree(subject, 'be')} a copy" if first.whole else f"{self.agree(subject, 'have')} the abilities"
            )
            return 1, f"{said} of {self.things(first.original)}"
        if isinstance(first, Grant):
            return 1, f'{self.agree(subject, "have")} "{self.text(first.ability)}"'
        if isinstance(first, CountsAs):
            granted = [getattr(one, "ability", None) for one in changes[1:]]
            for printed, meaning in self.terms.keyword(first.type) if first.verb is None else ():
                own = meaning.abilities
                if fit(own, tuple(granted[: len(own)])) is not None and self.prefers("keyword", first):
                    return 1 + len(own), f"{self.agree(subject, 'have')} {printed}"
            purpose = f" to {self.word(first.verb)}" if first.verb else ""
            return 1, f"{self.agree(subject, 'count as')} {first.type}{purpose}"
        said, second = self._modifier(first, subject), changes[1] if changes[1:] else None
        if isinstance(second, Modifier) and first.how == "add" and self.prefers("together", first, second):
            if second.how == "floor" and second.measure == first.measure:
                return 2, f"{said}, to a minimum of {self.amount(second.amount)}"
            if (
                second.how == "add"
                and isinstance(second.amount, int)
                and said.endswith(f"{first.amount} {first.measure}")
            ):
                if second.measure in self.vocabulary.stats and " to " not in said.removeprefix(subject):
                    return 2, f"{said} and {second.amount:+d} {second.measure}"
        return 1, said

    def _restriction(self, rule: Restriction, timed: bool) -> str:
        event, condition = rule.event, rule.condition
        if rule.force == "can" and not self.vocabulary.verbs[event.verbs[0]].needs_permission:
            test = event.objects[0].test or e.ALWAYS
            known = isinstance(test, e.Among) and isinstance(test.things, e.Ref)
            cards = self.one(test, False) if known or self.once_only else self.kind(test, False, True)
            return self._provided(
                f"{self.one(event.actor.test, True)} can {self.word(event.verbs[0])} {cards}", condition
            )
        if rule.quota is not None:
            return self._provided(self._allowance(event, rule.quota), condition)
        match rule.force, condition:
            case "cannot", e.Compare(e.Times(done, phase), ">=", int(most)) if (
                done.verbs == event.verbs
                and done.actor.test == (e.Among(event.actor.name) if event.actor.name else event.actor.test)
                and [one.test for one in done.objects] == [one.test for one in event.objects]
                and event.objects
                and self.prefers("more than", rule)
            ):
                return f"{self.event(event, 'cannot', f'more than {most}', every=timed)} each {phase or 'game'}"
        said = self.event(event, rule.force, introduce=True, every=timed) + " by choice" * rule.by_choice
        asked = set(find(condition, e.Ref))
        if asked.isdisjoint(names_in(event)) and condition != e.ALWAYS and not self.prefers("while first", rule):
            return f"{self.proviso('while', condition)}, {said}"
        return self._provided(said, condition, rule.force == "cannot")

    def _allowance(self, event: e.Pattern, quota: e.Amount) -> str:
        opening = f"{self.one(event.actor.test, not self._names_a_type(event.actor))} can {self.word(event.verbs[0])}"
        wanted = event.objects[0].test or e.ALWAYS
        if isinstance(quota, e.Arithmetic) and isinstance(done := quota.right, e.Times):
            kind = self.kind(wanted, False, quota.left != 1)
            return f"{opening} up to {self.amount(quota.left)} {kind} each {done.phase or 'game'}"
        change = f"{-quota} fewer" if isinstance(quota, int) and quota < 0 else f"{self.amount(quota)} more"
        return f"{opening} {change} {self.kind(wanted, False, quota not in (1, -1))} each Turn"

    def _modifier(self, modifier: Modifier, subject: str) -> str:
        amount, measure, how = modifier.amount, modifier.measure, modifier.how
        verb = next((verb for verb, stat in self.vocabulary.stat_verbs.items() if stat == measure), None)
        verb = verb if verb and self.prefers("stat verb", modifier) else None
        if how == "retake":
            return f"{subject} may re-roll failed {with_s(measure)}"
        if how == "natural":
            return f"{self.agree(subject, 'pass')} {with_s(measure)} only on a natural {self.amount(amount)}"
        if how == "set" and verb and isinstance(amount, int):
            return f"{self.agree(subject, verb)} {amount}"
        if how != "add":
            said = {
                "set": f"{measure} equal to",
                "multiply": "double its",
                "divide": "half its",
                "floor": f"{measure} at least",
            }
            value = measure if how in ("multiply", "divide") else self.amount(amount)
            return f"{self.agree(subject, 'have')} {said[how]} {value}"
        test, counter = measure in self.vocabulary.tests, measure in self.vocabulary.counters
        what = f"to {with_s(measure)}" if test else f"to {measure}" if counter else measure
        step, each = (amount, None) if isinstance(amount, int) else in_steps(amount)
        unit = None if each is None else self.unit(each)
        if each is not None and unit is None and step == 1 and self.prefers("equal to", modifier):
            words = self.amount(each)
            return (
                f"{self.agree(subject, 'get')} {f'{words} {what}' if what != measure else f'{what} equal to {words}'}"
            )
        per = "" if each is None else f" for each {unit or f'of {self.amount(each)}'}"
        wherever = (
            modifier.subject.test and find(modifier.subject.test, e.HeldBy) and not find(modifier.subject, e.Within)
        )
        if not verb and measure in self.vocabulary.stats and bool(wherever) == self.prefers("worth", modifier):
            return f"{self.agree(subject, 'be')} worth {abs(step)} {measure} {'more' if step > 0 else 'less'}{per}"
        if verb:
            return f"{self.agree(subject, verb)} {abs(step)} {'more' if step > 0 else 'less'}{per}"
        return f"{self.agree(subject, 'get')} {step:+d} {what}{per}"
