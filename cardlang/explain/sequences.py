"""One sentence can compile to several steps. Finds each such run in a sequence, and says it as one sentence again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import cast

from attrs import evolve

from cardlang.explain.commands import loss
from cardlang.explain.instructions import InstructionEnglish, Lines, opened, sentence
from cardlang.explain.noun_phrases import listing
from cardlang.explain.static_abilities import none_yet
from cardlang.explain.terms import fit
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Modifier, Replacement, StateRule, Trigger
from cardlang_engine.effects.normal_forms import calculate, negate
from cardlang_engine.effects.trees import find, replace, rewrite
from cardlang_engine.rulebook import IN_PLAY

_NOTES = ("figure", "tally", "sum", "reading", "mark")
Steps = Sequence[i.Instruction]
Run = tuple[int, Lines] | None  # how many steps it has said, and the lines


def _paid(step: i.Instruction) -> str | None:
    """The counter, where a player pays one of it at a time for as long as they like."""
    match step:
        case i.Rounds(None, payer, _, i.Offer(_, (i.Attempt(i.Change(name, of, "add", -1), i.NOTHING), i.Pass()))):
            return name if of == payer else None
    return None


def _stands(step: i.Instruction) -> bool:
    return isinstance(step, i.Lasting) and not isinstance(step.ability, Trigger | Replacement | StateRule)


def _is_for(step: i.Instruction, them: e.Ref) -> bool:
    subject = getattr(getattr(step, "ability", None), "subject", None)
    return isinstance(step, i.Lasting) and step.until is not None and subject == e.Role(e.Among(them))


class SequenceEnglish(InstructionEnglish):
    def lines(self, instruction: i.Instruction) -> Lines:
        steps, lines = list(i.steps_of(instruction)), list[str]()
        runs: dict[type, tuple[Callable[[Steps], Run], ...]] = {
            i.Act: (
                self._meld,
                self._for_a_time,
                self._for_those_there,
                self._search,
                self._set_aside,
                self._dealt_to_each,
                self._on_a_budget,
                self._listed,
                self._moved,
            ),
            i.Note: (self._any_amount, self._all_of_a_counter, self._next_card),
            i.If: (self._handed_over,),
            i.Attempt: (self._handed_over,),
            i.Repeat: (self._off_the_top, self._shield),
            i.Rounds: (self._off_the_top,),
            i.Lasting: (self._during_the_next, self._lasting),
        }
        while steps:
            steps = steps[self.terms.rolls_for_a_table(steps) :]
            first = steps[0]
            found = next(filter(None, (run(steps) for run in runs.get(type(first), ()))), None)
            if found is None and isinstance(first, i.Note) and first.result and not self.prefers("note", first):
                name = self._called[first.result] = f"the {_NOTES[len(self._called) % len(_NOTES)]}"
                found = 1, [sentence(f"note {self.amount(first.amount)} as {name}")]
            if found is None and isinstance(first, i.Note) and first.result:
                steps = self._noted(first.result, first.amount, steps[1:])
                continue
            count, said = found or (1, self.step(first))
            steps, lines = steps[count:], lines + said
        return lines

    def _noted(self, name: e.Ref, amount: e.Amount, steps: list[i.Instruction]) -> list[i.Instruction]:
        """An amount that is noted down is spoken of in the step that uses it, and after that is "that many"."""
        at = next((n for n, step in enumerate(steps) if name in find(step, e.Ref)), 0)
        self.introduce(name, "number")
        return [replace(step, {name: amount}) if n == at else step for n, step in enumerate(steps)]

    # Cards

    def _meld(self, steps: Steps) -> Run:
        """The cards of a set are chosen one by one, and then a verb is done to them all."""
        match steps[0]:
            case i.Act("choose", _, (e.Pick(e.Meld(e.Sets(size=int(size))) as meld),)) if steps[size:]:
                picks = list(takewhile(lambda step: bool(find(step, e.Meld)), steps))
                taken = e.Group(tuple(getattr(step, "result", None) or e.THIS for step in picks))
                self._called[taken] = self.things(meld).replace(
                    f" {size} ", f" {size}{' or more' * bool(picks[size:])} ", 1
                )
                return len(picks) + 1, [line for step in steps[len(picks) :][:1] for line in self.step(step)]
        return None

    def _search(self, steps: Steps) -> Run:
        """To pick a card from a face-down pile is to look at those that could be picked."""
        match steps:
            case [i.Act("look at", actor, (e.Select(pile) as seen,), None), i.Act(verb, same, objects) as act, *_]:
                picks = [one for one in objects if isinstance(one, e.Pick) and isinstance(one.among, e.Select)]
                if actor != same or not picks or not isinstance(among := picks[0].among, e.Select):
                    return None
                where = set(e.conjuncts(pile))
                only_a_place = not any(find(where_, e.OfType) or find(where_, e.Named) for where_ in where)
                if verb == "choose" and where <= set(e.conjuncts(among.test)) and only_a_place:
                    return (
                        self._searched(act, picks[0], list(e.conjuncts(pile))) if self.prefers("search", act) else None
                    )
                if fit(seen, among) is not None and self.prefers("look", act):
                    return 1, []
        return None

    def _searched(self, choice: i.Act, pick: e.Pick, where: list[e.Test]) -> Run:
        assert isinstance(pick.among, e.Select)
        wanted = e.Select(e.all_of(set(e.conjuncts(pick.among.test)) - set(where)))
        opening = self.does(choice.actor, "search")
        with self.acting(choice.actor, None):
            pile = " ".join(self.whereabouts(where)).removeprefix("in ").replace(" or your ", " and ")
            said = f"{opening} {pile} for {self.things(evolve(pick, among=wanted))}"
        return 2, [sentence(said + self.introduce(choice.result, self.sort_of(pick), self.past("choose")))]

    def _set_aside(self, steps: Steps) -> Run:
        """Revealed cards are kept out of the way of one that is played from among them, which goes without saying."""
        match steps:
            case [
                i.Act("reveal", _, (e.Top(),), shown) as act,
                i.Act("move", _, (moved, e.Place("aside")), None),
                *rest,
            ]:
                played = any(one.verb == "play" for one in find(tuple(rest), i.Act))
                if moved == shown and played and self.prefers("aside", act):
                    return 2, self.step(act)
        return None

    def _dealt_to_each(self, steps: Steps) -> Run:
        """ "Deal 2 harm to each Beast" chooses them all first."""
        match steps:
            case [i.Act("choose" | "choose player", e.YOU, (whom,), e.Ref() as chosen), later, *_]:
                looped = isinstance(later, i.ForEach) and later.things == chosen
                act, each = (later.body, later.each) if isinstance(later, i.ForEach) else (later, chosen)
                at_random = isinstance(whom, e.Pick) and whom.random and whom.most == 1
                if not (isinstance(act, i.Act) and (looped or at_random) and act.result is None):
                    return None
                main = self.vocabulary.verbs[act.verb].main
                if main and act.objects[main] == each and find(act, e.Ref).count(each or chosen) == 1:
                    if self.prefers("to each", later):
                        self._uses[chosen] -= 1
                        objects = (*act.objects[:main], whom, *act.objects[main + 1 :])
                        return 2, self.step(evolve(act, objects=objects, result=chosen))
        return None

    def _on_a_budget(self, steps: Steps) -> Run:
        """ "Up to 2 cards with a total Might of 5 or less" are chosen one at a time."""
        choices = list(takewhile(lambda one: isinstance(one, i.Act) and one.verb == "choose", steps))
        whole = e.Group(tuple(one.result for one in choices if isinstance(one, i.Act) and one.result))
        match steps[0]:
            case i.Act("choose", _, (e.Pick(e.Select(test), 0, 1),)) if whole in find(tuple(steps), e.Group):
                for part in e.conjuncts(test):
                    match part:
                        case e.Such(_, e.Compare(e.Measure(stat), "<=", most)) if self.prefers("budget", part):
                            kind = self.kind(e.all_of(set(e.conjuncts(test)) - {part}), False, True)
                            total = f"a total {stat} of {self.amount(most)} or less"
                            self._called[whole] = f"up to {len(choices)} {kind} with {total}"
                            return len(choices), []
        return None

    def _listed(self, steps: Steps) -> Run:
        """A verb with a list of objects, where later words are about them all."""
        first = steps[0]
        assert isinstance(first, i.Act)
        for whole in find(tuple(steps[1:]), e.Group) if first.result and len(first.objects) == 1 else ():
            acts = [one for one in steps[: len(whole.members)] if isinstance(one, i.Act)]
            alike = all((one.verb, one.actor) == (first.verb, first.actor) for one in acts)
            if alike and tuple(one.result for one in acts) == whole.members and self.prefers("listed", first):
                opening, items = self.does(first.actor, first.verb), []
                for act in acts:
                    with self.acting(act.actor, None):
                        items.append(self.value(act.objects[0]))
                    self.introduce(act.result, self.sort_of(act.objects[0]), self.past(act.verb))
                self._called[whole] = "them"
                return len(acts), [sentence(f"{opening} {listing(items, 'and')}")]
        return None

    def _off_the_top(self, steps: Steps) -> Run:
        """ "Up to 3 cards" of a pile are offered one at a time."""
        match steps[0]:
            case i.Repeat(most, i.Offer(chooser, options, True)):
                how_many = f"up to {self.amount(most)}"
            case i.Rounds(None, chooser, None, i.Offer(_, (*options, i.Pass()))):
                how_many = "any number of"
            case _:
                return None
        acts = [one for one in options if isinstance(one, i.Act) and one.actor == chooser and one.objects]
        tops = [top for one in acts if isinstance(top := one.objects[0], e.Top) and top.count == 1]
        if len(tops) < len(options) or len({one.verb for one in acts}) > 1 or not self.prefers("up to", steps[0]):
            return None
        with self.acting(chooser, None):
            cards = f"{how_many} cards from {listing((self.place(top.place) for top in tops), 'or')}"
        self._called[tops[0]] = cards
        lines = self.step(acts[0])
        del self._called[tops[0]]
        return 1, lines

    # Counters

    def _any_amount(self, steps: Steps) -> Run:
        match steps:
            case [i.Note(), i.Rounds(_, payer, until) as paying, *rest] if counter := _paid(paying):
                most = until.right if isinstance(until, e.Compare) else None
                how_much = f"any amount of {counter}" if most is None else f"up to {self.so_much(most, counter)}"
                lines = [sentence(f"{self.does(payer, 'pay')} {how_much}")]
                if rest and isinstance(rest[0], i.Note):
                    self.introduce(rest[0].result, "number", None, (f"the {counter} paid this way",))
                    return 3, lines
                return 2, lines
        return None

    def _all_of_a_counter(self, steps: Steps) -> Run:
        """ "Lose all your coins", "move all its wounds onto a Beast"."""
        note = steps[0]
        if not (isinstance(note, i.Note) and note.result and isinstance(had := note.amount, e.Measure)):
            return None
        counter, holder = had.name, had.of
        if isinstance(holder, e.Place) or any(isinstance(getattr(one, "of", None), e.Place) for one in steps[1:3]):
            return None
        lost = i.Change(counter, holder, "add", calculate("times", note.result, -1))
        match steps[1:]:
            case [i.Attempt(action, cost=True) as attempt, *_] if action == lost and holder:
                said = f"{self.does(holder, 'pay')} {self._all_their(counter, holder)}"
                self.introduce(note.result, "number")
                return 2, [sentence(said), *self.sequels(attempt, holder)]
            case [first, *_] if first == lost:
                whole = (
                    f"{self.does(holder, 'lose')} {self._all_their(counter, holder)}"
                    if holder
                    else f"subtract all {counter}"
                )
                self.introduce(note.result, "number")
                return 2, [sentence(whole)]
            case [i.Change(_, receiver, "add", note.result), last, *_] if last == lost and holder and receiver:
                return 3, self._transfer(None, counter, holder, cast(e.Things, receiver))
            case [i.Act(_, _, (e.Pick() as pick,), chosen), i.Change(_, receiver, "add", note.result), last, *_]:
                if last == lost and holder and receiver == chosen:
                    lines = self._transfer(None, counter, holder, pick)
                    self.introduce(chosen, self.sort_of(pick))
                    return 4, lines
        return None

    def _all_their(self, counter: str, holder: e.Things) -> str:
        whose = "your" if holder == e.YOU else "their" if self.sort_of(holder) == "player" else "its"
        return f"all {whose} {counter}"

    def _transfer(self, amount: e.Amount | None, counter: str, giver: e.Things, receiver: e.Things) -> Lines:
        """With no amount, it is all that the giver has."""
        if self.vocabulary.measured_on(counter) == "card":
            what = f"all {counter}" if amount is None else self.so_much(amount, counter)
            return [sentence(f"move {what} from {self.things(giver)} to {self.things(receiver)}")]
        what = self._all_their(counter, giver) if amount is None else self.so_much(amount, counter)
        return [sentence(f"{self.does(giver, 'give', amount is not None)} {what} to {self.things(receiver)}")]

    def _moved(self, steps: Steps) -> Run:
        """ "Move a wound from a Beast to another" chooses both first."""
        match steps:
            case [
                i.Act("choose", e.YOU, (e.Pick() as one,), giver),
                i.Act("choose", e.YOU, (e.Pick() as other,), taker),
                last,
                *_,
            ]:
                if giver and taker and [change.of for change in find(last, i.Change)] == [giver, taker]:
                    with self.within(None, None):
                        self._called |= {giver: self.things(one), taker: self.things(other)}
                        found = self._handed_over([last]) if self.prefers("moved", last) else None
                    if found:
                        self.introduce(giver, "card")
                        self.introduce(taker, "card")
                        return 3, found[1]
        return None

    def _handed_over(self, steps: Steps) -> Run:
        """Whoever has less than they are told to give gives what they have."""
        match steps[0]:
            case i.If(
                e.Compare(spare, ">=", 1),
                i.Sequence((i.Note(e.Arithmetic("at most", amount, same), given), i.Attempt(i.Change() as paid, gift))),
                i.NOTHING,
            ) if spare == same and isinstance(gift, i.Change) and loss(paid) == gift.amount == given:
                if isinstance(paid.of, e.Things) and isinstance(gift.of, e.Things):
                    return 1, self._transfer(amount, paid.counter, paid.of, gift.of)
            case i.Attempt(i.Change(name, giver) as paid, i.Change(same, taker, "add", 1), i.NOTHING, True):
                if name == same and loss(paid) == 1 and isinstance(giver, e.Things) and isinstance(taker, e.Things):
                    return (1, self._transfer(1, name, giver, taker)) if self.prefers("handed", paid) else None
        return None

    # What lasts

    def _next_card(self, steps: Steps) -> Run:
        """ "The next Spell you play this Turn costs 2 less"."""
        match steps:
            case [i.Note(e.Times()), i.Lasting(Modifier() as change, until), *_] if done := none_yet(change):
                when = f" this {until.phase}" if until else ""
                return 2, [sentence(self._modifier(change, self.the_next(done) + when))]
        return None

    def _shield(self, steps: Steps) -> Run:
        """ "Prevent the next 2 harm" is two shields, each of which stops 1."""
        match steps[0]:
            case i.Repeat(int(count), i.Lasting(Replacement(event, body) as shield, until, True)) if self.prevention(
                shield, body
            ) == "prevent 1 of it" and self.prefers("shield", shield):
                signature = self.vocabulary.verbs[event.verbs[0]]
                whom = event.objects[signature.main].test if signature.main else None
                said = f"prevent the next {count} {signature.parameters[0].unit}"
                said += f" to {self.one(whom, False)}" if whom else ""
                return 1, opened(self.duration(until), [sentence(said)]) if until else [sentence(said)]
        return None

    def _during_the_next(self, steps: Steps) -> Run:
        """ "Until the end of your next Turn" is until that Turn starts, and then again until it ends."""
        match steps:
            case [
                i.Lasting(ability, i.Moment(phase, False, whose) as start),
                i.Lasting(Trigger(same, i.Lasting(again, i.Moment(ending, True, None))), None, True),
                *_,
            ] if (start, phase) == (same, ending) and fit(ability, again) is not None and _stands(steps[0]):
                if self.prefers("through", start):
                    said = self.standing([cast(Ability, ability)], timed=True)[1]
                    owner = "the" if whose is None else self.possessive(whose)
                    return 2, [sentence(f"until the end of {owner} next {phase}, {said}")]
        return None

    def _lasting(self, steps: Steps) -> Run:
        first = steps[0]
        if not (isinstance(first, i.Lasting) and _stands(first)):
            return None
        alike = takewhile(lambda one: _stands(one) and evolve(first, ability=one.ability) == one, steps)  # type: ignore[union-attr]
        opening = self.duration(first.until) if first.during is None else f"for as long as {self.test(first.during)}"
        self.once_only = first.once
        with self.within(None, None):
            abilities = [cast(Ability, one.ability) for one in alike if isinstance(one, i.Lasting)]
            count, said = self.standing(abilities, timed=True)
        self.once_only = False
        return count, [sentence(f"{opening}, {said}")]

    def _for_those_there(self, steps: Steps) -> Run:
        """A change for a time is made to the cards that are there, which goes without saying."""
        match steps:
            case [i.Act("choose", e.YOU, (e.Select(test),), e.Ref() as them), *rest] if rest:
                theirs = list(takewhile(lambda one: _is_for(one, them), rest))
                if theirs and self._uses[them] == len(theirs) + 1 and self.prefers("those there", steps[0]):
                    said = [rewrite(one, lambda node: test if node == e.Among(them) else node) for one in theirs]
                    return len(theirs) + 1, self.lines(i.sequence(said))
        return None

    def _for_a_time(self, steps: Steps) -> Run:
        """What is done now and undone later."""
        match steps:
            case [i.Act(_, _, (e.Select(test),), them), i.SetState(same, state, on) as change, later, *_] if (
                same == them
            ):
                among = [one.things for one in e.conjuncts(test) if isinstance(one, e.Among)]
                if among and (time := self._time_of(later, i.SetState(same, state, not on))):
                    return 3, [sentence(f"{self.command(evolve(change, things=among[0]))} {time}")]
            case [
                i.Act(result=e.Ref() as them) as act,
                i.Lasting(Trigger(body=back) | StateRule(body=back)) as later,
                *_,
            ]:
                if isinstance(back, i.Act) and back.objects == (
                    them,
                    e.Place(IN_PLAY, e.Related("owner", back.result or them)),
                ):
                    if self.prefers("for a time", act):
                        said = self.command(act)
                        return (2, [sentence(f"{said} {time}")]) if (time := self._time_of(later, back)) else None
        return None

    def _time_of(self, later: i.Instruction, undoing: i.Instruction) -> str | None:
        match later:
            case i.Lasting(Trigger(i.Moment() as moment, body), None, True) if body == undoing:
                return self.duration(moment)
            case i.Lasting(StateRule(None, None, body, False, over), None, True) if body == undoing:
                return f"for as long as {self.test(negate(over))}"
        return None
