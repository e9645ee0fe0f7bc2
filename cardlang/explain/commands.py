"""Puts one instruction back into English: a verb and its objects, a change to a counter, or a roll."""

from __future__ import annotations

import re

from attrs import evolve

from cardlang.explain.amounts import in_steps
from cardlang.explain.events import each_such
from cardlang.explain.noun_phrases import with_article
from cardlang.explain.static_abilities import StandingEnglish
from cardlang.lexicon.inflection import singular, with_s
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import OUT_OF_GAME

Command = i.Act | i.Change | i.SetState | i.Roll | i.Reroll | i.TakeTest | i.GoNext


def actor_of(instruction: i.Instruction) -> e.Things | None:
    """The subject of the one clause that says it."""
    match instruction:
        case i.Act(actor=actor, source=None) | i.Roll(actor=actor) | i.Reroll(actor=actor) | i.TakeTest(actor=actor):
            return actor
        case i.Change(of=whose, how="add") | i.SetState(things=whose) | i.GoNext(player=whose):
            return None if isinstance(whose, e.Place) else whose
        case i.Eliminate(players=whose) | i.Share(chooser=whose):
            return whose
        case i.ChangeRoll():
            return e.YOU
    return None


def loss(change: i.Change) -> e.Amount | None:
    """How much is lost, if it is a loss."""
    step = change.amount if isinstance(change.amount, int) else in_steps(change.amount)[0]
    return calculate("times", change.amount, -1) if change.how == "add" and step < 0 else None


class CommandEnglish(StandingEnglish):
    def opening(self, actor: e.Things, verb: str, modal: str = "", always: bool = False) -> str:
        if isinstance(actor, e.Select) and not actor.players and find(actor, e.Named) and self.prefers("the", actor):
            return (
                f"{self.particular(actor)} {modal} {self.word(verb)}"
                if modal
                else self.agree(self.particular(actor), verb)
            )
        return f"{self.subject(actor)} {modal} {self.word(verb)}" if modal else self.does(actor, verb, always)

    def command(self, instruction: i.Instruction, modal: str = "") -> str:
        """`modal` is "may" or "must"."""
        if (short := self.terms.shorthand(instruction)) and not modal and self.prefers("shorthand", instruction):
            printed, who = short
            return printed if who == e.YOU else f"{self.does(who, 'get')} {printed}"  # type: ignore[arg-type]
        match instruction:
            case i.Act():
                return self.act(instruction, modal)
            case i.Change():
                return self._change(instruction, modal)
            case i.SetState(things, state, on):
                word = self.adjective(e.InState(state) if on else e.Not(e.InState(state)))
                if modal or self.prefers("become", instruction):
                    return self.opening(things, f"become {word}", modal, True)
                return f"turn {self.every(things)} {word}"
            case i.Roll():
                return self._roll(instruction, modal)
            case i.Reroll(pool, _, face, test, actor):
                which = (
                    "the dice" if test == e.ALWAYS else f"all dice that show {self.faces(e.Showing(pool, face, test))}"
                )
                return f"{self.opening(actor, 're-roll', modal)} {which}"
            case i.TakeTest(name, count, result, actor):
                said = f"{self.opening(actor, 'take', modal)} {self._several(count, name)}"
                return said + self.introduce(result, "test" if count == 1 else "roll")
            case i.Hint(cards, stat, value):
                return f"point out {self.things(cards)} whose {stat} is {self.amount(value)}"
            case i.Note(amount):
                return f"note {self.amount(amount)}"
            case i.Eliminate(players):
                return f"{self.does(players, 'lose', True)} the game"
            case i.ChangeRoll(how, amount):
                less = isinstance(amount, int) and amount < 0
                change = f"subtract {-amount} from" if less else f"add {self.amount(amount)} to"  # type: ignore[operator]
                ways = {"again": "re-roll the roll", "set": f"set the roll to {self.amount(amount)}"}
                return f"you {modal} " * bool(modal) + ways.get(how, f"{change} the roll")
            case i.BreakTie(highest=highest):
                return "re-roll ties" + " for the lowest" * (not highest)
            case i.Share():
                return self._share(instruction, modal)
            case i.Pass():
                return "pass"
            case i.Steer(how, phase):
                return f"{how} the {'next ' * (how == 'skip')}{phase}"
            case i.GoNext(player, now):
                return self.opening(player, "become the active player" if now else "go next", modal, True)
            case i.Finish(winners):
                return "the game ends" if winners is None else self.does(winners, "win", True)
        raise TypeError(instruction)

    def _roll(self, roll: i.Roll, modal: str) -> str:
        count, die, result, secret = roll.count, roll.die, roll.result, " in secret" * roll.secret
        read = [one for one in find(self._paragraph, e.Compare) if one.left == e.Rolled(result or e.THIS)]
        sides = [one for one in read if one.comparison == "==" and one.right in (1, 2)]
        if (count, die) == (1, 2) and len(sides) >= self._uses[result or e.Ref(0)] - 1 and self.prefers("coin", roll):
            return self.opening(roll.actor, "flip a coin", modal) + secret + self.introduce(result, "coin")
        name = die if isinstance(die, str) else "die" if die == 6 else f"d{die}"
        opening = self.opening(roll.actor, "roll", modal)
        with self.acting(roll.actor, None):
            dice = f"{count}d{die}" if isinstance(count, int) and isinstance(die, int) else self._several(count, name)
        return f"{opening} {dice}{secret}{self.introduce(result, 'roll', 'rolled')}"

    def _share(self, share: i.Share, modal: str) -> str:
        among, body = share.among, share.body
        whom = self.things(evolve(among, random=False)) if among.least or among.most else self.every(among.among)
        verb, unit = ("move", body.counter) if isinstance(body, i.Change) else (getattr(body, "verb", ""), "")
        unit = unit or self.vocabulary.verbs[verb].parameters[0].unit or ""
        doer = getattr(body, "source", None) or share.chooser
        opening = self.opening(doer, verb, modal, doer != share.chooser).replace("move", "put")
        return f"{opening} {self.so_much(share.total, unit)} divided {'at random ' * among.random}among {whom}"

    def _price(self, discount: i.Discount | None) -> str:
        if discount is None:
            return ""
        return " for free" if discount.amount is None else f" for {self.amount(discount.amount)} less"

    def act(self, act: i.Act, modal: str = "") -> str:
        signature = self.vocabulary.verbs[act.verb]
        if act.verb == "repeat" and not modal:
            return self.either("repeat", "repeat", "repeat this effect")
        match act.objects:
            case (e.Pick(e.Numbers(least, most)),):
                self.introduce(act.result, "number")
                span = f"from {self.amount(least)} to {self.amount(most)}"
                return f"{self.opening(act.actor, act.verb, modal)} a number {span}"
        opening = self.opening(act.source or act.actor, act.verb, modal, act.source is not None)
        main = act.objects[signature.main or 0] if act.objects else None
        sort = self.sort_of(main) if signature.entities else "level" if find(main, e.Levels) else "number"
        with self.acting(act.actor, act.result):
            words = self.objects(act.verb, self._objects(act))
        for place in [value for value in act.objects[1:] if isinstance(value, e.Place)]:
            a_pile = self.vocabulary.zones[place.zone].seen_by == "nobody" and act.verb == "move"
            if place.bottom or (a_pile and self.prefers("top", act)):
                words = f" to the {'bottom' if place.bottom else 'top'} of ".join(words.rsplit(" to ", 1))
        order = " in any order" * (isinstance(main, e.Pick) and main.least == e.Count(main.among))
        against = "" if act.aim is None else f" against {self.things(act.aim)}"
        return f"{opening}{words}{against}{order}{self._price(act.discount)}{self._outcome(act, main, sort)}"

    def _outcome(self, act: i.Act, main: e.Value | None, sort: str) -> str:
        """Notes what "it" now is. A card that was already known stays "it"."""
        known = self.met(main) if main != e.THIS else None
        name = ""
        if act.objects and (self.is_used(act.result) or not (known or main in (e.THIS, e.YOU) or sort == "number")):
            name = self.introduce(act.result, sort, self.past(act.verb) if sort != "level" else None)
        if known and not self.is_used(act.result):
            self._met.append(known._replace(rivalled=False))
        if isinstance(main, e.Top) and main.until is not None and act.result:
            found = e.Select(e.all_of([e.Among(act.result), main.until]))
            self._called[found] = "it" if main.count == 1 else f"those {self.kind(main.until, False, True)}"
        return name

    def _objects(self, act: i.Act) -> list[str | None]:
        parameters, words = self.vocabulary.verbs[act.verb].parameters, list[str | None]()
        for index, (value, parameter) in enumerate(zip(act.objects, parameters, strict=False)):
            following = parameters[index + 1 : index + 2]
            counts_levels = following and following[0].levels and not following[0].preposition
            if words[index:]:
                continue
            if counts_levels and isinstance(value, e.Amount):  # "2 archers"
                words += [self.so_much(value, self.value(act.objects[index + 1])), None]
            elif parameter.unit and isinstance(value, e.Amount):
                words.append(self.so_much(value, parameter.unit) if value != 1 else "1")
            elif isinstance(value, e.Top) and value.until is not None:
                finds = self.does(act.actor, act.verb, True)
                wanted = f"{self.amount(value.count)} {self.kind(value.until, False, value.count != 1)}"
                words.append(f"cards from {self.place(value.place)} until {finds} {wanted}")
            elif value == e.YOU and parameter.kind == "card" and not parameter.or_player:
                words.append(self.card(e.YOU))
            else:
                words.append(self._object(value, act))
        return words

    def _object(self, value: e.Value, act: i.Act) -> str:
        words = self.every(value) if isinstance(value, e.Things) else self.value(value)
        if not (isinstance(value, e.Pick) and isinstance(value.among, e.Select)):
            return words
        zones = [one.zone for one in e.conjuncts(value.among.test) if isinstance(one, e.Within)]
        if zones == [OUT_OF_GAME]:  # which is where spare cards come from
            bare = words.replace(f" {OUT_OF_GAME}", "", 1)
            new = re.sub(r"^((up to )?\d+) (?!\d)", r"\1 new ", bare)
            one = [with_article(bare[2:])] * bare.startswith("1 ")
            return self.either(("new", act), *[new] * (new != bare), *one, bare, words)
        taken = act.verb not in ("choose", "look at") and not words.startswith("down to") and value is act.objects[0]
        if taken and zones and not self.vocabulary.zones[zones[0]].table and self.prefers("from", act):
            return words.replace(" in ", " from ", 1) if words.count(" in ") == 1 else words
        return words

    def _change(self, change: i.Change, modal: str) -> str:
        counter, of, lost = change.counter, change.of, loss(change)
        amount = change.amount if lost is None else lost
        if change.how == "set":
            return f"set {self.amount(e.Measure(counter, of))} to {self.amount(amount)}"
        if isinstance(of, e.Place):
            verb, to = ("remove", "from") if lost else ("put", "on")
            return f"{verb} {self.so_much(amount, counter)} {to} {self.place(of)}"
        if of is None:
            return f"{'subtract' if lost else 'add'} {self.amount(amount)} {'from' if lost else 'to'} the {counter}"
        if (
            of == e.YOU
            and isinstance(amount, int)
            and singular(counter) in self.vocabulary.types
            and not (lost or modal)
        ):
            return f"+{self.so_much(amount, counter)}"  # "gain 1 Spell" would be of the card
        together = isinstance(of, e.Select | e.Related | e.Extreme | e.Group | e.Ref) and self.sort_of(of) == "cards"
        if together == self.prefers("put", change) and not modal:
            much, per = self.portion(amount, counter)
            whom = each_such(self.any_of(of)) if isinstance(of, e.Select) else self.every(of)
            return f"{'remove' if lost else 'put'} {much} {'from' if lost else 'on'} {whom}{per}"
        opening = self.opening(of, "lose" if lost else "gain", modal)
        with self.acting(of if self.sort_of(of) == "player" else self._actor, None):
            return f"{opening} {''.join(self.portion(amount, counter))}"

    def portion(self, amount: e.Amount, noun: str) -> tuple[str, str]:
        """So much of something, and any "for each" that must follow."""
        step, each = in_steps(amount)
        # "3 times the number of them divided by 2" would be worked out in another order.
        counts = isinstance(each, e.Count | e.Showing | e.Outcomes | e.Times) or step != 1 or find(each, e.Count)
        if counts and (unit := self.unit(each)) and self.prefers("for each", amount):
            return self.so_much(step, noun), f" for each {unit}"
        return self.so_much(amount, noun), ""

    def _several(self, count: e.Amount, noun: str) -> str:
        plural = re.sub(r"\bdies$", "dice", with_s(noun))
        if isinstance(count, int):
            return f"{count} {noun if count == 1 else plural}"
        words = self.how_many(count)
        return f"that many {plural}" if words == "that many" else f"{plural} equal to {words}"
