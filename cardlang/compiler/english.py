"""Says what a text means, in plain sentences made from its effect objects and nothing else."""

from __future__ import annotations

import re

from cardlang.compiler.wording import Wording
from cardlang.syntax.inflection import with_s
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import (
    Ability,
    CountsAs,
    Grant,
    Meaning,
    Modifier,
    Replacement,
    Restriction,
    Trigger,
)

_NUMBERS = {1: "one", 2: "two", 3: "three"}


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


class English(Wording):
    def meaning(self, meaning: Meaning, runs_on: str | None = None) -> str:
        """One line for each ability, and one for the instructions."""
        lines = [_sentence(self.ability(ability)) for ability in meaning.abilities]
        if meaning.instructions != i.NOTHING:
            opening = f"when this card is {self.past(runs_on)}: " if runs_on else ""
            first, *rest = self.sentences(meaning.instructions)
            lines.append(" ".join(map(_sentence, [opening + first, *rest])))
        return "\n".join(lines)

    def anything(self, found: object) -> str:
        """Whatever a reading of a sentence or a phrase has come to."""
        if isinstance(found, tuple | list):
            return " ".join(map(self.anything, found))
        if isinstance(found, Ability):
            return _sentence(self.ability(found))
        if isinstance(found, i.Instruction):
            return " ".join(map(_sentence, self.sentences(found)))
        if isinstance(found, e.Test):
            return _sentence(self.test(found))
        if isinstance(found, e.Value):
            return self.value(found)
        if isinstance(found, e.Pattern) and found.verbs:
            return _sentence(self.event(found))
        parts = (getattr(found, name, None) for name in ("body", "things", "amount", "pattern", "test"))
        return next((self.anything(part) for part in parts if part is not None), "")

    def sentences(self, instruction: i.Instruction) -> list[str]:
        match instruction:
            case i.Sequence(steps):
                return [sentence for step in steps for sentence in self.sentences(step)]
            case i.If(condition, then, otherwise):
                rest = [] if otherwise == i.NOTHING else [f"otherwise, {self.phrase(otherwise)}"]
                return [f"if {self.test(condition)}, {self.phrase(then)}", *rest]
            case i.Attempt(action, then, i.NOTHING, True):
                return [f"as a cost, {self.phrase(action)}", f"if that is paid in full, {self.phrase(then)}"]
            case i.Attempt(action, then, otherwise):
                who = getattr(action, "chooser", None) or getattr(action, "actor", e.YOU)
                does = self.agree(self.things(who), "do")
                outcomes = ((does, then), (f"{does} not", otherwise))
                told = [f"if {words}, {self.phrase(body)}" for words, body in outcomes if body != i.NOTHING]
                return [self.phrase(action), *told]
        return [self._simple(instruction)]

    def phrase(self, instruction: i.Instruction) -> str:
        """An instruction inside another. Brackets show how far a condition within it reaches."""
        steps = [self.sentences(step) for step in i.steps_of(instruction)]
        if len(steps) == 1 and len(steps[0]) == 1:
            return steps[0][0]
        simple = [len(words) == 1 and not words[0].startswith("if ") for words in steps]
        return ", then ".join(w[0] if plain else f"({'; '.join(w)})" for w, plain in zip(steps, simple, strict=True))

    def _does(self, actor: e.Things, verb: str) -> str:
        return verb if actor == e.YOU else self.agree(self.things(actor), verb)

    def _simple(self, instruction: i.Instruction) -> str:
        match instruction:
            case i.Act(verb, actor, objects, _, aim):
                words = self.objects(verb, [self.value(value) for value in objects])
                if any(isinstance(value, e.Place) and value.bottom for value in objects):
                    words = " to the bottom of ".join(words.rsplit(" to ", 1))
                against = "" if aim is None else f" against {self.things(aim)}"
                return f"{self._does(actor, verb.removesuffix(' player'))}{words}{against}"
            case i.Change(counter, of, how, amount):
                target = self.amount(e.Measure(counter, of))
                if how == "set":
                    return f"set {target} to {self.amount(amount)}"
                less = isinstance(amount, int) and amount < 0
                return f"subtract {-amount} from {target}" if less else f"add {self.amount(amount)} to {target}"  # type: ignore[operator]
            case i.SetState(things, state, on):
                return (
                    f"turn {self.things(things)} {self._adjective(e.InState(state) if on else e.Not(e.InState(state)))}"
                )
            case i.Roll(count, die, _, actor, secret):
                name = die if isinstance(die, str) else "die" if die == 6 else f"d{die}"
                dice = (
                    f"{count}d{die}" if isinstance(count, int) and isinstance(die, int) else self._several(count, name)
                )
                return f"{self._does(actor, 'roll')} {dice}{' in secret' * secret}"
            case i.Reroll(pool, _, face, test, actor):
                which = self.amount(e.Showing(pool, face, test)).removeprefix("the number of ")
                return f"{self._does(actor, 're-roll')} {'the dice' if test == e.ALWAYS else f'all {which}'}"
            case i.TakeTest(name, count, _, actor):
                return f"{self._does(actor, 'take')} {self._several(count, name)}"
            case i.Offer():
                return self._offer(instruction)
            case i.ForEach(_, things, body, first, secret):
                each = self.kind(things.test, things.players, False) if isinstance(things, e.Select) else None
                each = each or f"of {self.things(things)}"
                return f"{self._starting(first)}for each {each}{' in secret' * secret}, {self.phrase(body)}"
            case i.Repeat(times, body):
                often = f"{times} times" if isinstance(times, int) else f"as many times as {self.amount(times)}"
                return f"{often}, {self.phrase(body)}"
            case i.Rounds(each, players, until, body, first):
                stop = "" if until is None else f" until {self.test(until)}"
                loop = "repeat" if each is None else self.agree(self.things(players), "take turns")
                return f"{self._starting(first)}{loop}{stop}: {self.phrase(body)}"
            case i.Require(action):
                return f"{self.phrase(action)}, which must be possible"
            case i.Pass():
                return "pass"
            case i.Lasting(ability, until, once):
                if once:
                    return f"once only, {self.ability(ability)}"
                return (
                    f"{f'until {self.moment(until)}' if until else 'for the rest of the game'}, {self.ability(ability)}"
                )
            case i.Steer(how, phase):
                return f"{how} the {'next ' * (how == 'skip')}{phase}"
            case i.GoNext(player, now):
                return self.agree(self.things(player), "become the active player" if now else "go next")
            case i.Finish(winners):
                return "the game ends in a tie" if winners is None else self.agree(self.things(winners), "win")
        raise TypeError(instruction)

    def _several(self, count: e.Amount, noun: str) -> str:
        plural = re.sub(r"\bdies$", "dice", with_s(noun))
        if isinstance(count, int):
            return f"{count} {noun if count == 1 else plural}"
        return f"{plural} equal to {self.amount(count)}"

    def _starting(self, first: e.Things | None) -> str:
        return "" if first is None else f"starting with {self.things(first)}, "

    def _offer(self, offer: i.Offer) -> str:
        who, options = self.things(offer.chooser), [self.phrase(option) for option in offer.options]
        if len(options) == 1:
            lead = getattr(i.steps_of(offer.options[0])[0], "verb", "")
            told = self._does(offer.chooser, lead) if lead else None
            if told and options[0].startswith(told):
                return f"{who} may {lead}{options[0].removeprefix(told)}"
            return f"{who} may do this: {options[0]}"
        opening = f"{who} may choose" if offer.optional else self._does(offer.chooser, "choose")
        return f"{opening} {_NUMBERS.get(offer.count, offer.count)}: {'; or '.join(options)}"

    def moment(self, moment: i.Moment) -> str:
        phase = "this phase" if moment.phase is None else self.phase(moment.phase)
        if moment.whose is not None:
            phase = f"{self.possessive(moment.whose)} {moment.phase}"
        return f"the {'end' if moment.end else 'start'} of {phase}"

    def ability(self, ability: Ability) -> str:
        condition = ability.condition
        provided = "" if condition == e.ALWAYS else f" while {self.test(condition)}"
        match ability:
            case Trigger(i.Moment() as moment, body):
                return f"at {self.moment(moment)}{provided}, {self.phrase(body)}"
            case Trigger(e.Pattern() as event, body, before):
                return f"when {self.event(event, 'would' * before)}{provided}, {self.phrase(body)}"
            case Replacement(event, body):
                return f"if {self.event(event, 'would')}{provided}, {self.phrase(body)} instead"
            case Restriction("can", event, quota=quota) if quota is not None:
                return self._allowance(event, quota) + provided
            case Grant(subject, granted):
                quoted = f'"{_sentence(self.ability(granted))}"'
                return f"{self.agree(self.one(subject.test, False), 'have')} {quoted}{provided}"
            case Restriction(force, event, _, by_choice):
                if force == "cannot" and isinstance(condition, e.Not):
                    provided = f" unless {self.test(condition.test)}"
                return f"{self.event(event, force)}{' by choice' * by_choice}{provided}"
            case Modifier(measure, subject):
                players = self.vocabulary.measured_on(measure) == "player"
                return self._modifier(ability, re.sub("^an? ", "each ", self.one(subject.test, players))) + provided
            case CountsAs(subject, name, verb):
                purpose = f' for the verb "{verb}"' if verb else ""
                return f"{self.one(subject.test, False)} counts as {name}{purpose}{provided}"
        raise TypeError(ability)

    def _allowance(self, event: e.Pattern, quota: e.Amount) -> str:
        actor, kind = self.one(event.actor.test, True), self.kind(event.objects[0].test or e.ALWAYS, False, True)
        if isinstance(quota, e.Arithmetic) and isinstance(done := quota.right, e.Times):
            return f"{actor} can {event.verbs[0]} up to {self.amount(quota.left)} {kind} each {done.phase or 'game'}"
        change = f"{-quota} fewer" if isinstance(quota, int) and quota < 0 else f"{self.amount(quota)} more"
        return f"{actor} can {event.verbs[0]} {change} {kind}"

    def _modifier(self, modifier: Modifier, subject: str) -> str:
        amount, measure = modifier.amount, modifier.measure
        if modifier.how == "retake":
            return f"{subject} may re-roll failed {with_s(measure)}"
        if modifier.how == "natural":
            return f"{self.agree(subject, 'pass')} {with_s(measure)} only on a natural {self.amount(amount)}"
        measure = f"to {with_s(measure)}" if measure in self.vocabulary.tests else measure
        match modifier.how, amount:
            case ("add", e.Count() as count) | ("add", e.Arithmetic("times", int(), e.Count() as count)):
                step = amount.left if isinstance(amount, e.Arithmetic) else 1
                each = re.sub("^an? ", "", self.any_of(count.things))
                return f"{self.agree(subject, 'get')} {step:+d} {measure} for each {each}"
        if modifier.how == "add":
            change = (
                f"{amount:+d} {measure}" if isinstance(amount, int) else f"{measure} equal to {self.amount(amount)}"
            )
            return f"{self.agree(subject, 'get')} {change}"
        how = {"set": "", "multiply": "multiplied by ", "divide": "divided by ", "floor": "at least "}[modifier.how]
        return f"{self.agree(subject, 'have')} {measure} {how}{self.amount(amount)}"
