"""Puts instructions that hold others back into English, as lines: conditions, choices, loops and triggers."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections import Counter

from attrs import evolve

from cardlang.explain.commands import CommandEnglish, actor_of, loss
from cardlang.explain.events import names_in
from cardlang.explain.noun_phrases import OPPONENTS
from cardlang.explain.terms import fit
from cardlang.explain.usage_limits import limit_in, without_limit
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Replacement, StateRule, Trigger
from cardlang_engine.effects.trees import find, rewrite

Lines = list[str]
_NUMBERS = {1: "one", 2: "two", 3: "three"}
_OPENED = re.compile(r"(If|Unless|For|Until|When|At|Repeat|The next|As a|Once|Twice|Starting|In secret)\b")


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + "." * (not words.endswith((":", '."')))


def indented(lines: Lines, bullet: str = "") -> Lines:
    return [f"  {bullet if n == 0 else ' ' * len(bullet)}{line}" for n, line in enumerate(lines)]


def uncapital(line: str) -> str:
    return line[0].lower() + line[1:]


def opened(opening: str, lines: Lines) -> Lines:
    return [f"{opening[0].upper()}{opening[1:]}, {uncapital(lines[0])}", *lines[1:]]


def _addressed(body: i.Instruction, who: e.Things | None) -> i.Instruction:
    """Lines that are addressed to another player call that player "you"."""
    if who is None or e.YOU in find(rewrite(body, lambda node: None if node == who else node), e.Ref):
        return body
    return rewrite(body, lambda node: e.YOU if node == who else node)


def _going_on(body: i.Instruction) -> i.Instruction | None:
    """The body of a loop that ends wherever it passes, with "repeat" wherever it does not."""
    *earlier, last = i.steps_of(body) or (i.NOTHING,)
    if last == i.Pass():
        return i.sequence(earlier)
    if i.Pass() not in find(last, i.Pass):
        return i.sequence([body, i.Act("repeat")])
    if isinstance(last, i.If | i.Attempt):
        then, otherwise = _going_on(last.then), _going_on(last.otherwise)
        return then and otherwise and i.sequence([*earlier, evolve(last, then=then, otherwise=otherwise)])
    if isinstance(last, i.Offer) and earlier:
        options = [_going_on(one) or one for one in last.options if one != i.Pass()]
        return i.sequence([*earlier, evolve(last, options=tuple(options), optional=i.Pass() in last.options)])
    return None


class InstructionEnglish(CommandEnglish):
    @abstractmethod
    def lines(self, instruction: i.Instruction) -> Lines:
        """Any instruction, or a sequence of them."""

    def under(self, opening: str, body: i.Instruction | Lines) -> Lines:
        """One plain sentence follows its opening on the same line. Anything more goes in a block."""
        lines = (body if isinstance(body, list) else self.lines(body)) or ["Do nothing."]
        point = opening if isinstance(body, list) else body
        if len(lines) == 1 and not _OPENED.match(lines[0]) and self.prefers("one line", point):
            return opened(opening, lines)
        return [sentence(f"{opening}:"), *indented(lines)]

    def step(self, instruction: i.Instruction) -> Lines:
        match instruction:
            case i.If():
                return self._if(instruction)
            case i.Attempt():
                return self._attempt(instruction)
            case i.Offer():
                return self._offer(instruction)
            case i.ForEach():
                return self._for_each(instruction)
            case i.Repeat():
                return self._repeat(instruction)
            case i.Rounds():
                return self._rounds(instruction)
            case i.Together(body):
                said = " and ".join(self.command(one) for one in i.steps_of(body))
                return [sentence(f"at the same time, {said}")]
            case i.Lasting(Trigger() | Replacement() | StateRule() as ability, None, _, during) if during is not None:
                return opened(f"for as long as {self.test(during)}", self.triggered(ability))
            case i.Lasting(Trigger() | Replacement() | StateRule() as ability, until, once):
                lines = self.triggered(ability, once)
                return lines if once and until is None else opened(self.duration(until), lines)
            case i.Require(action):
                return [sentence(self.command(action, "must"))] if actor_of(action) else self._must(action)
        return [sentence(self.command(instruction))]

    def _must(self, action: i.Instruction) -> Lines:
        first, *rest = self.lines(action)
        return [f"You must {uncapital(first)}", *rest]

    def duration(self, until: i.Moment | None) -> str:
        if until and not until.end and until.whose:
            return f"until {self.moment(until, self.prefers('next', until))}"
        return f"until {self.moment(until)}" if until else "for the rest of the game"

    def _if(self, branch: i.If) -> Lines:
        condition, then, otherwise = branch.condition, branch.then, branch.otherwise
        if (limit := limit_in(condition)) and limit.rest == e.ALWAYS:
            return [*self.lines(without_limit(then)), sentence(f"use this only {limit.words}")]
        match condition:
            case e.Compare(e.Count(winners), ">=", 1) if then == i.Finish(winners) and otherwise == i.NOTHING:
                return self.lines(then)
            case e.Compare(e.Count(e.Select(_, True) as winners), ">=", 1) if isinstance(then, i.Finish):
                if fit(winners, then.winners) is not None and otherwise == i.NOTHING and self.prefers("wins", branch):
                    return self.lines(then)
            case e.Compare(e.Count(e.Extreme() as best), "<=", 1) if self.prefers("tie", branch):
                if any(fit(best, one) is not None for one in find(i.steps_of(then)[:1], e.Extreme)):
                    return [*self.lines(then), *self.under("on a tie", self.lines(otherwise) or ["Nothing happens."])]
        opening, met = self.proviso("if", condition), list(self._met)
        lines = self.under(opening, then)
        if otherwise == i.NOTHING:
            return lines
        self._met = met  # what one branch chose is unknown to the other
        if isinstance(otherwise, i.If) and self.prefers("otherwise if", otherwise):
            others = self.lines(otherwise)
            return lines + (
                opened("otherwise", others) if others[0].startswith("If ") else self.under("otherwise", others)
            )
        return lines + self.under("otherwise", otherwise)

    def _attempt(self, attempt: i.Attempt) -> Lines:
        action = attempt.action
        who = action.chooser if isinstance(action, i.Offer) else actor_of(action) or e.YOU
        price = loss(action) if isinstance(action, i.Change) and action.of == e.YOU else None
        if attempt.cost and price and isinstance(action, i.Change) and self.prefers("pay", attempt):
            lines = [sentence(f"pay {self.so_much(price, action.counter)}")]
        else:
            lines = self.under("as a cost", action) if attempt.cost else self.lines(action)
        if attempt.then == attempt.otherwise == i.NOTHING and not attempt.cost:
            return [*lines[:-1], f"{lines[-1].removesuffix('.')} if you can."]
        return lines + self.sequels(attempt, who if self.sort_of(who) == "player" else e.YOU)

    def sequels(self, attempt: i.Attempt, who: e.Things) -> Lines:
        lines: Lines = []
        for verb, body in (("do", attempt.then), ("do not", attempt.otherwise)):
            if body != i.NOTHING:
                subject = "you" if who == e.YOU else self.either(("they", attempt), "they", self.subject(who))
                lines += self.under(f"if {self.agree(subject, verb)}", body)
        return lines

    def _offer(self, offer: i.Offer) -> Lines:
        chooser, options = offer.chooser, offer.options
        if len(options) == 1:
            if actor_of(options[0]) == chooser and self.prefers("may", offer):
                return [sentence(self.command(options[0], "may"))]
            return [sentence(f"{self.subject(chooser)} may:"), *indented(self.lines(options[0]))]
        opening = self.opening(chooser, "choose", "may" * offer.optional)
        lines = [sentence(f"{opening} {_NUMBERS.get(offer.count, offer.count)}:")]
        for option in options:
            with self.within(None, chooser):
                lines += indented(self.lines(_addressed(option, chooser)) or ["Do nothing."], "- ")
        return lines

    def _starting(self, first: e.Things | None) -> str:
        return "" if first is None else f"starting with {self.things(first)}, "

    def _for_each(self, loop: i.ForEach) -> Lines:
        things, body = loop.things, loop.body
        opening, each = self._starting(loop.first) + "in secret, " * loop.secret, self.each(things)
        players = self.sort_of(things) == "player"
        whole = self.things(things) if isinstance(things, e.Select) and isinstance(things.test, e.AnyOf) else ""
        subject = f"{whole} each" if players and " and " in whole and not whole.startswith("all ") else f"each {each}"
        if body == i.Pass() and players:
            return [sentence(f"{opening}{subject} passes")]
        if loop.each and self._is_one_clause(body, loop.each) and self.prefers("each", loop):
            with self.within(loop.each, things, subject):
                first, *rest = self.lines(body)
            return [sentence(opening + uncapital(first).removesuffix(".")), *rest]
        with self.within(loop.each, things):
            if loop.each and not players and all(actor_of(one) == loop.each for one in i.steps_of(body)):
                if i.steps_of(body)[1:] and self.prefers("and", loop):  # a later "it" would be what was last handled
                    self._called[loop.each] = "it"
                    first, *later = (self.command(one).removeprefix("it ") for one in i.steps_of(body))
                    return [sentence(f"{opening}{subject} {', then '.join([first, *later])}")]
            return self.under(f"{opening}for each {each}", body)

    def _is_one_clause(self, body: i.Instruction, each: e.Ref) -> bool:
        if isinstance(body, i.Offer):
            return body.chooser == each and (bool(body.options[1:]) or actor_of(body.options[0]) == each)
        if isinstance(body, i.Rounds):
            return body.players == each and body.until is not None and actor_of(body.body) == each
        return actor_of(body) == each

    def _repeat(self, repeat: i.Repeat) -> Lines:
        times, body = repeat.times, repeat.body
        if isinstance(times, int):
            often = "twice" if times == 2 else f"{times} times"
            if isinstance(body, i.Act) and isinstance(body.objects[:1] and body.objects[0], e.Ref):
                if self.prefers("twice", repeat):
                    return [sentence(f"{self.command(body)} {often}")]
            return [f"Repeat {often}:", *indented(self.lines(body))]
        return self.under(f"for each {self.unit(times) or f'of {self.amount(times)}'}", body)

    def _rounds(self, rounds: i.Rounds) -> Lines:
        each, players, until, body = rounds.each, rounds.players, rounds.until, rounds.body
        if each is None and until is None and players == e.YOU and (again := _going_on(body)):
            return self.lines(again)
        if each is None and until and actor_of(body) == players and self.prefers("until", rounds):
            said = self.command(body)
            with self.within(None, None):
                self._called |= {} if players == e.YOU else {players: "them"}
                return [sentence(f"{said} until {self.test(until)}")]
        lone = each is None and (isinstance(players, e.Ref) or players == OPPONENTS or players == e.ACTIVE_PLAYER)
        opening = self.does(players, "repeat") if lone else self.agree(self.things(players), "take turns")
        opening, you = self._starting(rounds.first) + opening, each or players
        with self.within(None, None):
            self._called |= {} if you == e.YOU else {you: "them" if lone else "you"}
            stop = "" if until is None else f" until {self.test(until)}"
            self._called[you] = "you"
            return [sentence(f"{opening}{stop}:"), *indented(self.lines(_addressed(body, you)))]

    # Triggers

    def _state_rule(self, rule: StateRule) -> Lines:
        word = "when" if rule.anew else "as soon as"
        if rule.things is None:
            return self.under(f"{word} {self.test(rule.condition)}", rule.body)
        opening = f"{word} there is {self.any_of(rule.things)}"
        opening += f" while {self.test(rule.condition)}" * (rule.condition != e.ALWAYS)
        with self.within(rule.each, rule.things):
            return self.under(opening, rule.body)

    def triggered(self, ability: Trigger | Replacement | StateRule, once: bool = False) -> Lines:
        if isinstance(ability, StateRule):
            return self._state_rule(ability)
        event, body, condition, often = ability.event, ability.body, ability.condition, ""
        if limit := limit_in(condition):
            body, condition, often = without_limit(body), limit.rest, limit.words
        word, since = "the next time" if once else "after" if getattr(ability, "late", False) else "when", ""
        if isinstance(event, e.Pattern) and (first := self._first_time(event, condition)):
            word, since = "the first time", f" each {first.phase or 'game'}"
            condition = e.all_of(one for one in e.conjuncts(condition) if getattr(one, "left", None) != first)
            often = "" if isinstance(ability, Replacement) else often
        lessening, *later = i.steps_of(body) or (i.NOTHING,)
        prevented = self.prevention(ability, lessening)
        about_the_event = not names_in(event).isdisjoint(find(condition, e.Ref))
        late = isinstance(event, e.Pattern) and (about_the_event or not self.prefers("while first", ability))
        before = "" if condition == e.ALWAYS or late else self.proviso("while", condition)
        if isinstance(event, i.Moment):
            opening = f"at {self.moment(event, once)}"
        else:
            would = isinstance(ability, Replacement) or ability.before
            if prevented:  # it names every part of the event, and the words for it name none
                self._uses -= Counter(find(lessening, e.Ref))
            self.as_a_batch = getattr(ability, "together", False)
            opening = f"{word} {self.event(event, 'would' * would, introduce=True)}{since}"
            self.as_a_batch = False
            opening += f" while {self.test(condition)}" if late and condition != e.ALWAYS else ""
        if prevented:
            sequel, *rest = self.lines(i.sequence(later)) or [""]  # on a line of its own, it would be the card's
            lines = [f"{opened(opening, [sentence(prevented)])[0]} {sequel}".rstrip(), *rest]
        else:
            lines = self._what_follows(ability, opening, body)
        for words in filter(None, (before, often)):
            lines = opened(words, lines)
        return lines

    def _what_follows(self, ability: Ability, opening: str, body: i.Instruction) -> Lines:
        lines = self.lines(body)
        if not isinstance(ability, Replacement):
            return self.under(opening, lines)
        if len(lines) == 1 and not _OPENED.match(lines[0]) and self.prefers("instead", ability):
            return opened(opening, [f"{lines[0].removesuffix('.')} instead."])
        return self.under(f"{opening}, instead", lines)

    def _first_time(self, event: e.Pattern, condition: e.Test) -> e.Times | None:
        bare = rewrite(event, lambda node: e.Role(node.test) if isinstance(node, e.Role) else node)
        for test in e.conjuncts(condition):
            match test:
                case e.Compare(e.Times(pattern) as times, "<=", 0) if fit(pattern, bare) is not None:
                    return times if self.prefers("first time", test) else None
        return None

    def prevention(self, ability: Ability, body: i.Instruction) -> str | None:
        """Where a replacement stops its event, or makes it smaller."""
        if not isinstance(ability, Replacement):
            return None
        match body:
            case i.If(
                e.Compare(e.Arithmetic("minus", whole, by) as left, ">=", 1), i.Act(verb, _, (number, *_)), i.NOTHING
            ):
                if verb in ability.event.verbs and number == left and whole == ability.event.objects[0].name:
                    return f"prevent {by} of it" if isinstance(by, int) else f"decrease it by {self.amount(by)}"
        return "prevent it" if body == i.NOTHING else None
