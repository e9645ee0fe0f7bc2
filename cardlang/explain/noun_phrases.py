"""Puts cards, players and places back into English, with all that terse text left unsaid."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from cardlang.explain.pronouns import Pronouns
from cardlang.explain.terms import Terms, Use, fit
from cardlang.lexicon.inflection import pasts_of, possessive, singular, with_s
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import IN_PLAY

COMPARISONS = {"<": "less than ", "<=": "at most ", "==": "", ">=": "at least ", ">": "more than "}
OPPONENTS = e.Related("opponent", e.YOU)
_VOWEL_SOUND = re.compile(r'"?((?![Uu]n?i|[Uu]s[eu])[aeiouAEIOU]|[FHLMNRSX][A-Z]|8|1[18]\b)')
_IRREGULAR = {"be": ("are", "is"), "have": ("have", "has"), "do": ("do", "does")}
_POSSESSIVES = {"you": "your", "they": "their", "them": "their", "it": "its"}


def listing(items: Iterable[str], joiner: str) -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def with_article(phrase: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(phrase) else 'a'} {phrase}".replace("an other ", "another ", 1)


def is_excluded(test: e.Test) -> bool:
    return isinstance(test, e.Not) and isinstance(test.test, e.Among)


class Wording(Pronouns, ABC):
    """`doer` is the type of card that "you" is, in the text of a verb that cards do.

    `unnamed` is a term that is being defined, and so is to be spelt out.
    """

    def __init__(self, vocabulary: Vocabulary, doer: str | None = None, unnamed: str | None = None) -> None:
        super().__init__()
        self.vocabulary, self.doer, self._unnamed = vocabulary, doer, unnamed
        self._actor: e.Things = e.YOU

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.vocabulary, self._unnamed)

    def proper(self, name: str) -> str:
        """A phase or a player, which takes no "the" if it is numbered."""
        return name if name[-1].isdigit() else f"the {name}"

    def word(self, verb: str) -> str:
        known = self.vocabulary.verbs.get(verb)
        return known.word if known else verb

    def past(self, verb: str) -> str:
        verb = "choose" if verb == "choose player" else verb
        return self.vocabulary.verbs[verb].past or pasts_of(self.vocabulary.verbs[verb].word)[-1]

    def is_plural(self, subject: str) -> bool:
        """A side that is named for a people is plural."""
        people = subject.endswith(("s", "sh", "ch", "ese")) and subject.removeprefix("the ") in self.vocabulary.players
        several = (
            subject.startswith(("all ", "those "))
            or subject.endswith(" each")
            or bool(re.fullmatch(r"the \w+ cards", subject))
        )
        return people or several or subject in ("you", "they", "them")

    def agree(self, subject: str, verb: str) -> str:
        """The subject and its verb."""
        plural, subject = self.is_plural(subject), "they" if subject == "them" else subject
        known, (first, space, rest) = self.vocabulary.verbs.get(verb), self.word(verb).partition(" ")
        if first in _IRREGULAR:
            return f"{subject} {_IRREGULAR[first][not plural]}{space}{rest}"
        third = known.third if known and known.third else with_s(first) + space + rest
        return f"{subject} {self.word(verb) if plural else third}"

    def subject(self, things: e.Things) -> str:
        words = self.things(things)
        if isinstance(things, e.Select) and things.players and words.startswith("all "):
            return f"each {self.kind(things.test, True, False)}"
        if words.startswith("each ") and things in self._called:  # it is said once, and after that is "they"
            self._called[things] = "them" if self.sort_of(things) == "player" else "it"
        return "they" if words == "them" else words

    def does(self, actor: e.Things, verb: str, always: bool = False) -> str:
        """A command to "you" has no subject, unless it must `always` have one."""
        subject = self.subject(actor)
        return self.word(verb) if subject == "you" and not always else self.agree(subject, verb)

    @contextmanager
    def acting(self, actor: e.Things, result: e.Ref | None) -> Iterator[None]:
        """While the objects of a verb are told, "it" is the one in hand, and only the actor has friends and enemies."""
        outer, self._actor = self._actor, actor
        with self.within(None, None):
            self._called |= {result: "it"} if result else {}
            yield
        self._actor = outer

    def so_much(self, amount: e.Amount, noun: str) -> str:
        if isinstance(amount, int):
            return f"{amount} {singular(noun) or noun if amount == 1 else noun}"
        words = self.how_many(amount)
        if words == "that many":
            return f"that {'many' if singular(noun) else 'much'} {noun}"
        return f"{noun} equal to {words}"

    def how_many(self, amount: e.Amount) -> str:
        """ "That many" is also the number of the cards that were last handled."""
        counted = amount.things if isinstance(amount, e.Count) and not amount.distinct else None
        last = next((one for one in reversed(self._met) if one.sort in ("cards", "number", "roll")), None)
        if last and last.ref == counted and last.sort == "cards" and self.prefers("that many", amount):
            return "that many"
        return self.amount(amount)

    def value(self, value: e.Value) -> str:
        if isinstance(value, e.Place):
            return self.place(value)
        return self.things(value) if isinstance(value, e.Things) else self.amount(value)

    def possessive(self, owner: e.Things) -> str:
        if owner == self._actor != e.YOU and self.sort_of(owner) == "player" and self.prefers("their", owner):
            return "their"
        words = self.things(owner)
        return _POSSESSIVES.get(words) or possessive(words)

    def belonging(self, noun: str, owner: e.Things) -> str:
        """ "Its owner", or "the owner of" a phrase that is too long to take an "'s"."""
        short = isinstance(owner, e.Ref | e.Involved) or self.terms.things(owner) or owner == self._actor
        short = short or (
            isinstance(owner, e.Related) and owner.relation not in ("left", "right", "neighbour", "opposite")
        )
        short = short or (isinstance(owner, e.Select) and isinstance(owner.test, e.Named | e.Active) and owner.players)
        return f"{self.possessive(owner)} {noun}" if short else f"the {noun} of {self.things(owner)}"

    def term(self, use: Use) -> str:
        if use.of[1:]:
            return f"the {use.name} between {self.things(use.of[0])} and {self.things(use.of[1])}"
        return self.belonging(use.name, use.of[0]) if use.of else f"the {use.name}"

    def zone(self, name: str, owner: e.Things | None) -> str:
        noun = self.vocabulary.zone_nouns.get(name)
        if noun is None:
            return name
        if owner is not None:
            return f"{self.possessive(owner)} {noun}"
        return f"any {noun}" if self.vocabulary.zones[name].holder else f"the {noun}"

    def place(self, place: e.Place) -> str:
        return self.zone(place.zone, place.owner)

    # Cards and players

    def card(self, things: e.Things) -> str:
        """Where it must be a card. In a game where cards hold others, "you" can be one."""
        if things != e.YOU or not self.vocabulary.cards_act or not self.prefers("you as a card"):
            return self.things(things)
        holders = [zone.holder for zone in self.vocabulary.zones.values() if zone.holder in self.vocabulary.types]
        return f"the {self.doer}" if self.doer else f"this {holders[0]}" if holders else "you"

    @abstractmethod
    def since(self, times: e.Times) -> str: ...

    def things(self, things: e.Things | e.Place) -> str:
        if isinstance(things, e.Place):
            return self.place(things)
        if things in self._called:
            return self._called[things]
        if isinstance(things, e.Ref):
            return self.pronoun(things)
        if (use := self.terms.things(things)) and self.prefers("term", things):
            return self.term(use)
        match things:
            case e.Names():
                return "the names of the cards"
            case e.Levels(scale):
                return with_s(scale)
            case e.Numbers(least, most):
                return f"the numbers from {self.amount(least)} to {self.amount(most)}"
            case e.Meld(sets):
                return with_article(self.sets(sets, False))
            case e.Spaces():
                return f"the {self.spaces(things, False)}"
            case e.Involved(role):
                return f"the {role}"
            case e.Related():
                return self._related(things)
            case e.Select():
                return self._selected(things)
            case e.Top():
                return self._top(things)
            case e.Pick():
                return self._pick(things)
            case e.Extreme():
                return f"the {self.extreme(things, False)}"
            case e.Group(members):
                mixed = self.terms.mixed(things)
                if mixed and self.prefers("term", things):
                    return f"all {with_s(mixed)}"
                return listing(map(self.things, members), "and")

    def particular(self, things: e.Things) -> str:
        """Where it must be one card, as at either end of a distance."""
        words = self.things(things)
        if not (isinstance(things, e.Select) and self.is_plural(words)):
            return words
        anywhere = e.all_of(one for one in e.conjuncts(things.test) if not isinstance(one, e.Within))
        return "the " + self.either(
            ("particular", things), self._noun(things, False), self.kind(anywhere, False, False)
        )

    def every(self, things: e.Things) -> str:
        """Where all who tie are meant, and not one of them."""
        if isinstance(things, e.Extreme) and not self.terms.things(things) and self.prefers("all", things):
            return f"all {self.extreme(things, True)}"
        return self.things(things)

    def _related(self, related: e.Related) -> str:
        relation, of = related.relation, related.of
        noun = "player" if self.sort_of(of) == "player" else "card"
        if relation in ("left", "right"):
            near = noun == "player" and (of in (e.YOU, self._actor) or of == e.Related("controller", e.YOU))
            whose = "their" if of == self._actor != e.YOU else "your"
            return f"the player to {whose} {relation}" if near else f"the {noun} to the {relation} of {self.things(of)}"
        if relation == "opposite":
            return f"{'the player' if noun == 'player' else 'all cards'} opposite {self.things(of)}"
        if relation == "neighbour":
            return f"all {noun}s adjacent to {self.beside(of)}"
        if relation in ("attachment", "teammate") or (relation == "opponent" and len(self.vocabulary.players) > 2):
            return f"all of {self.belonging(with_s(relation), of)}"
        if relation == "controller" and noun == "player" and not self.vocabulary.cards_act:
            return self.things(of)
        if relation == "opponent" and self.met(of):  # once the opponent is spoken of, "that player" would be them
            self._mentions[e.Ref(-1)] += 1
            return self.either((related, self._mentions[e.Ref(-1)]), self.belonging(relation, of), "that opponent")
        if relation == "host" and of == e.THIS:  # on an attachment, "this Beast" is what it is attached to
            types = sorted(self.vocabulary.actor_types) or sorted(self.vocabulary.types)
            return self.either(related, self.belonging(relation, of), *(f"this {name}" for name in types))
        return self.belonging(relation, of)

    def beside(self, others: e.Things) -> str:
        """Only cards in play stand beside each other, and a place said last could be taken for the wrong card's."""
        words = self.any_of(others)
        return self.either(("beside", others), words.removesuffix(f" {IN_PLAY}"), words)

    def _selected(self, select: e.Select) -> str:
        for sought, words in self._called.items():  # what "until you reveal ..." has found
            if isinstance(sought, e.Select) and (bound := fit(sought, select)) is not None:
                if all(bound[ref] == ref for ref in bound if self.met(ref)):
                    return words
        tests = list(e.conjuncts(select.test))
        among = [one.things for one in tests if isinstance(one, e.Among) and isinstance(one.things, e.Ref)]
        others = [one for one in tests if not (among and one == e.Among(among[0]))]
        if among and self.sort_of(among[0]) == "card" and others:
            where = self.whereabouts(others)
            if not others:
                return " ".join([self.things(among[0]), *where])
        elif among and others and all(map(is_excluded, others)):
            return "the rest"
        match select:
            case e.Select(e.Named(name), True):
                return self.proper(name)
            case e.Select(e.Active() | e.Not(e.Active()), True):
                return f"the {self.kind(select.test, True, False)}"
            case e.Select(e.AnyOf(parts), True) if all(isinstance(one, e.Among) for one in parts):
                return listing((self.things(one.things) for one in parts if isinstance(one, e.Among)), "and")
            case e.Select(e.AnyOf(parts), False) if all(isinstance(one, e.AllOf) for one in parts):
                if not self.terms.kind(tests, False):
                    return listing((f"all {self.kind(one, False, True)}" for one in parts), "and")
        return f"all {self.kind(select.test, select.players, True)}"

    def _top(self, top: e.Top) -> str:
        count, place = top.count, top.place
        if isinstance(count, int) or place.bottom:
            cards = "card" if count == 1 else f"{self.amount(count)} cards"
            return f"the {'bottom' if place.bottom else 'top'} {cards} of {self.place(place)}"
        words, pile = self.how_many(count), self.place(place)
        if words == "that many":
            return f"that many cards from {pile}"
        return self.either(top, f"cards from {pile} equal to {words}", f"cards equal to {words}")

    def extreme(self, extreme: e.Extreme, plural: bool) -> str:
        """Without its article."""
        among, highest = extreme.among, extreme.highest
        test = among.test if isinstance(among, e.Select) else e.Among(among)
        if isinstance(extreme.measure, e.Recency):
            return self._last(test, extreme.measure.pattern.verbs[0])
        kind = self.kind(test, self.sort_of(among) == "player", plural)
        if extreme.measure == e.Position(extreme.each):
            return f"{'right' if highest else 'left'}most {kind}"
        match extreme.measure:
            case e.Measure("distance", extreme.each, to) if to is not None:
                return f"{kind} {'furthest from' if highest else 'closest to'} {self.particular(to)}"
        place = {2: "second ", 3: "third "}.get(extreme.rank, "")
        return f"{kind} with the {place}{self.superlative(extreme.each, extreme.measure, highest)}"

    def _last(self, test: e.Test, verb: str) -> str:
        """ "Last card played". That it was played, and is not this one, goes without saying."""
        unsaid = (e.Within, e.HeldBy)[: 1 + self.way(2, "last", test)]
        said = (one for one in e.conjuncts(test) if not (isinstance(one, unsaid) or find(one, e.Times)))
        return (
            f"last {self.kind(e.all_of(one for one in said if not is_excluded(one)), False, False)} {self.past(verb)}"
        )

    def sets(self, sets: e.Sets, plural: bool, cards: str | None = None) -> str:
        stat = sets.measure.name if isinstance(sets.measure, e.Measure) else "name"
        likeness = {"alike": f"the same {stat}", "different": f"different {with_s(stat)}"}.get(sets.kind)
        said = [likeness or f"consecutive {with_s(stat)}"] * (sets.measure != 0)
        said += [f"the same {sets.suit}"] * bool(sets.suit)
        cards = " with ".join([cards or self._noun(sets.among, True), *said])
        noun = "run" if sets.kind == "run" else "set"
        if sets.size is None:
            return f"{'longest' if noun == 'run' else 'largest'} {noun} of {cards}"
        return f"{noun}{'s' * plural} of {sets.size} {cards}"

    def superlative(self, each: e.Ref, measure: e.Amount, highest: bool) -> str:
        if isinstance(measure, e.Sets) and (had := self.held_by(each, e.Count(measure.among), True)):
            return f"{'most ' if highest else 'fewest '}" * bool(measure.size) + self.sets(measure, True, had)
        if isinstance(measure, e.Count) and (had := self.held_by(each, measure, True)):
            return f"{'most' if highest else 'fewest'} {had}"
        with self.within(each, None, "it"):
            return f"{'highest' if highest else 'lowest'} {re.sub('^(its|the) ', '', self.amount(measure))}"

    def _pick(self, pick: e.Pick) -> str:
        least, most, among = pick.least, pick.most, pick.among
        chance, one = " at random" if pick.random else "", least == most == 1
        if isinstance(among, e.Levels):
            return with_article("random " * pick.random + among.scale)
        if isinstance(among, e.Spaces):
            return with_article("random " * pick.random + self.spaces(among, False))
        if least == e.Count(among):
            return self.things(among)
        if one and (among == OPPONENTS or find(among, e.Names)):
            return ("an opponent" if among == OPPONENTS else with_article(self._noun(among, False))) + chance
        if one and pick.random and (mixed := self.terms.mixed(among)):
            return f"a random {mixed}"
        if one and (alone := self._one_of(among)):
            return alone + chance
        match least:
            case e.Arithmetic("minus", e.Count(counted, False), kept) if counted == among and most == least:
                keeping = self.either(("down to", pick), "down to", "all but")
                return f"{keeping} {self.amount(kept)} {self._noun(among, kept != 1)}{chance}"
        if isinstance(among, e.Select) and least == most and not isinstance(least, int):
            words, noun = self.how_many(least), self._noun(among, True) + chance
            return f"that many {noun}" if words == "that many" else f"{noun} equal to {words}"
        if isinstance(least, int) and isinstance(most, int) and 0 < least < most:
            count = f"{least} to {most}"
        elif most is None:
            count = "any number of" if least == 0 else f"at least {self.amount(least)}"
        else:
            count = self.amount(most) if least == most else f"up to {self.amount(most)}"
        whole = None if isinstance(among, e.Extreme) else self.things(among)
        if whole is None or (isinstance(among, e.Select) and whole.startswith("all ")):
            return f"{count} {self._noun(among, (most or least) != 1)}{chance}"
        return f"{count.removesuffix(' of')} of {whole.removeprefix('all of ')}{chance}"

    def _noun(self, things: e.Things, plural: bool) -> str:
        if isinstance(things, e.Extreme):
            return self.extreme(things, plural)
        test = things.test if isinstance(things, e.Select) else e.Among(things)
        return self.kind(test, self.sort_of(things) == "player", plural)

    def _one_of(self, among: e.Things) -> str | None:
        """Where one is picked, and no number need say so."""
        use = self.terms.things(among)
        if (use and not singular(use.name) and not use.players) or isinstance(among, e.Extreme):
            return self.things(among) if self.sort_of(among) != "player" else with_article(self._noun(among, False))
        if isinstance(among, e.Group):
            mixed = self.terms.mixed(among)
            if mixed and self.prefers("term", among):
                return self.either(("one", among), with_article(mixed), f"any {mixed}")
            return listing(map(self.any_of, among.members), "or")
        tests = e.conjuncts(among.test) if isinstance(among, e.Select) else ()
        known = [one.things for one in tests if isinstance(one, e.Among) and isinstance(one.things, e.Ref)]
        if known and self.sort_of(known[0]) == "card" and not (words := self.things(among)).startswith("all "):
            return words
        return None

    def one(self, test: e.Test | None, players: bool) -> str:
        """Any one card or player that passes a test."""
        if isinstance(test, e.Among):
            things = test.things
            if isinstance(things, e.Group):
                return self._one_of(things) or ""
            return "an opponent" if things == OPPONENTS and len(self.vocabulary.players) > 2 else self.any_of(things)
        if test and players and (use := self.terms.things(e.Select(test, True))):
            return self.term(use)
        return with_article(self.kind(test or e.ALWAYS, players, False))

    def any_of(self, value: e.Value) -> str:
        words = self.value(value)
        if words.startswith("all of "):
            return f"one of {words.removeprefix('all of ')}"
        if isinstance(value, e.Select | e.Related) and words.startswith("all "):
            return with_article(self._noun(value, False))
        return words

    @abstractmethod
    def kind(self, test: e.Test, players: bool, plural: bool) -> str: ...

    @abstractmethod
    def spaces(self, spaces: e.Spaces, plural: bool) -> str: ...

    @abstractmethod
    def whereabouts(self, tests: list[e.Test]) -> list[str]: ...

    @abstractmethod
    def held_by(self, holder: e.Things, count: e.Count, plural: bool) -> str | None: ...

    @abstractmethod
    def amount(self, amount: e.Amount) -> str: ...

    @abstractmethod
    def test(self, test: e.Test) -> str: ...

    @abstractmethod
    def event(self, pattern: e.Pattern, modal: str = "", count: str = "", introduce: bool = False) -> str: ...
