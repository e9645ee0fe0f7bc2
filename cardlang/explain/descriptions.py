"""Puts the tests of a card or a player back into English: as words before a noun, after it, or as a predicate."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardlang.explain import grids
from cardlang.explain.noun_phrases import COMPARISONS, OPPONENTS, Wording, is_excluded, listing, with_article
from cardlang.lexicon.built_in_verbs import PLAY
from cardlang.lexicon.inflection import singular, with_s
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import IN_PLAY

_DESCRIBES = re.compile(r"(ed|ing|en|le)$")  # a term with such an ending is taken for an adjective
_SHOWN = ("revealed", "looked at")
_IN_PLAY = e.Within(IN_PLAY)


def bounds(test: e.Test) -> tuple[e.Amount, int, int] | None:
    """An amount and its range, where a test gives both ends of that."""
    match e.conjuncts(test):
        case (e.Compare(left, "<=", int(most)), e.Compare(same, ">=", int(least))) if left == same:
            return left, least, most
    return None


class DescriptionEnglish(Wording):
    quotes_names = True  # which it cannot inside a quotation

    def kind(self, test: e.Test, players: bool, plural: bool) -> str:
        # That a card which is compared with must exist goes without saying.
        tests = [t for t in e.conjuncts(test) if not (isinstance(t, e.Compare) and isinstance(t.left, e.Count))]
        tests, noun, named = self._in_its_terms(self._factored(tests), players, plural)
        paired = self._paired(tests)
        if (alike := next((one for one in tests if isinstance(one, e.Namesake)), None)) and self.prefers("copy", test):
            tests.remove(alike)
            noun = f"{'copies' if plural else 'copy'} of {self.any_of(alike.things)}"
        after = grids.places(tests, self.vocabulary, self.beside) + self._among(tests, players)
        place = self.whereabouts(tests, alone=not after and all(map(self.adjective, filter(_is_more, tests))))
        ranked = sorted(((self.adjective(part, players), part) for part in tests), key=self._order)
        early, late = ([word for word, part in ranked if word and (_rank(part) < 3) == side] for side in (True, False))
        relatives = [self._relative(part, plural, players) for word, part in ranked if word is None]
        if relatives == [f"that {'are' if plural else 'is'} yours"] and not (after or place):
            relatives = [self.either(("yours", test), "of yours", *relatives)]
        return " ".join(filter(None, [*early, *named, paired, *late, noun, *place, *after, *_linked(relatives)]))

    def spaces(self, spaces: e.Spaces, plural: bool) -> str:
        """Without an article."""
        tests = [test for test in e.conjuncts(spaces.test) if test != e.Vacant()]
        noun = "empty " * (e.Vacant() in e.conjuncts(spaces.test)) + ("spaces" if plural else "space")
        after = grids.places(tests, self.vocabulary, self.beside)
        holder = next((test.holders for test in tests if isinstance(test, e.HeldBy)), None)
        return " ".join([noun, *[f"in {self.zone(spaces.zone, holder)}"] * bool(tests), *after])

    def _order(self, adjective: tuple[str | None, e.Test]) -> tuple[int, int]:
        """A game declares its broadest types first, and those stand nearest the noun. Only a name is nearer."""
        test, types = adjective[1], list(self.vocabulary.types)
        if isinstance(test, e.OfType) and test.name in types:
            return _rank(test), -types.index(test.name)
        return _rank(test), 1 if isinstance(test, e.Named) else -len(types)

    def _factored(self, tests: list[e.Test]) -> list[e.Test]:
        """What each alternative asks is said once."""
        for test in tests:
            if isinstance(test, e.AnyOf) and not self.terms.kind([test], False):
                shared = set.intersection(*(set(e.conjuncts(one)) for one in test.tests))
                if shared and self.prefers("factored", test):
                    own = e.any_of(e.all_of(set(e.conjuncts(one)) - shared) for one in test.tests)
                    return list(e.conjuncts(e.all_of([own, *shared, *(one for one in tests if one != test)])))
        return tests

    def _in_its_terms(self, tests: list[e.Test], players: bool, plural: bool) -> tuple[list[e.Test], str, list[str]]:
        """The tests that no term of the game covers, the noun, and the terms that stand before it."""
        noun, named, kept = "player" if players else "card", list[str](), list[e.Test]()
        while (term := self.terms.kind(tests, players)) and self.prefers("term", term.name, tuple(tests)):
            if term.title or term.name.endswith(" card"):
                noun = term.name
            else:
                named.append(term.name)
            if _DESCRIBES.search(term.name) or term.name in ("enemy", "friendly"):  # "a dying Beast in play"
                typed = any(isinstance(one, e.OfType) for one in term.others)
                said_again = (e.Within,) if typed else (e.Within, e.OfType)
                kept += [one for one in tests if one not in term.others and isinstance(one, said_again)]
            tests = list(term.others)
        return [*tests, *kept], with_s(noun) if plural else noun, named

    def _paired(self, tests: list[e.Test]) -> str:
        """Takes out "2/3"."""
        for test in tests:
            parts = e.conjuncts(test.condition) if isinstance(test, e.Such) else ()
            exact = {
                one.left.name: one.right
                for one in parts
                if isinstance(one, e.Compare) and isinstance(one.left, e.Measure) and one.comparison == "=="
                if isinstance(one.right, int)
            }
            for first in exact if len(exact) == len(parts) == 2 else ():
                stat = self.vocabulary.stats.get(first)
                if stat and (second := stat.text("Paired with")) in exact and self.prefers("paired", test):
                    tests.remove(test)
                    return f"{exact[first]}/{exact[second]}"
        return ""

    def _among(self, tests: list[e.Test], players: bool) -> list[str]:
        """Takes out the tests that they are among other cards: "among them", "discarded this way", "adjacent to it"."""
        said = []
        payer = next((one for one in tests if isinstance(one, e.HeldBy)), None)
        if payer and e.Not(_IN_PLAY) in tests and self.prefers("to be played", tuple(tests)):
            tests[:] = [one for one in tests if one not in (payer, e.Not(_IN_PLAY))]
            said.append(self.does(payer.holders, PLAY, True))
        for among in [one for one in tests if isinstance(one, e.Among) and not players]:
            match among.things:
                case e.Related("neighbour", of):
                    said.append(f"adjacent to {self.beside(of)}")
                case e.Related("opposite", of):
                    said.append(f"opposite {self.beside(of)}")
                case e.Select(e.Such(_, e.Compare(e.Times(e.Pattern((verb,), e.Role(doer))) as times, ">=", 1))):
                    who = f"{self.one(doer, True)} " if doer else ""
                    said.append(f"{who}{self.past(verb)} {self.since(times)}")
                case e.Names():  # which "name" says by itself
                    pass
                case e.Related("attachment", of):
                    said.append(f"attached to {self.any_of(of)}")
                case (e.Ref() as ref) | e.Group((*_, e.Ref() as ref)) if ref != e.THIS and (met := self.met(ref)):
                    taken = [one for one in tests if is_excluded(one) and e.THIS not in find(one, e.Ref)]
                    ways = ["among them"] * (met.sort == "cards" and ref == among.things)
                    done = [f"{met.done} this way"] * bool(self.done_to(ref) and not taken)
                    if not (ways := [*ways, *done] if self.is_latest(ref) and met.done in _SHOWN else [*done, *ways]):
                        continue
                    said.append(self.either(("among", tuple(tests)), *ways))
                    tests[:] = [one for one in tests if one not in taken]  # "among them" is those that are left
                case _:
                    continue
            tests.remove(among)
        return said

    def whereabouts(self, tests: list[e.Test], alone: bool = False) -> list[str]:
        """Takes the zones out of the tests, with their owner where that reads better than "enemy"."""
        zones = self.vocabulary.zones
        for test in tests:
            options = test.tests if isinstance(test, e.AnyOf) else (test,)
            names = [option.zone for option in options if isinstance(option, e.Within)]
            if len(names) < len(options):
                continue
            tests.remove(test)
            held = next((one for one in tests if isinstance(one, e.HeldBy)), None)
            if set(names) == zones.keys():
                return ["anywhere"]
            if held and not any(zones[name].holder for name in names):
                held = None
            if held and set(names) == {name for name, zone in zones.items() if zone.holder}:
                tests.remove(held)
                return [self.does(held.holders, "own", True)]
            spoken = len(names) == 1 and self.vocabulary.zone_nouns.get(names[0]) != names[0]
            if test == _IN_PLAY and not self.prefers("in play", tuple(tests)):  # which is where cards are unless told
                return []
            if spoken and (held is None or (self.adjective(held) and self.prefers("side", held))):
                return names
            if held is not None:
                tests.remove(held)
                if alone and test == _IN_PLAY and held.holders == e.YOU and self.prefers("control", tuple(tests)):
                    return ["you control"]
            return ["in " + listing((self.zone(name, held.holders if held else None) for name in names), "or")]
        return []

    def adjective(self, test: e.Test, players: bool = False) -> str | None:
        match test:
            case e.OfType(name) | e.InState(name):
                return name
            case e.Named(name):
                bare = name in self.vocabulary.players or not (self.quotes_names and self.prefers("quoted", name))
                return name if bare else f'"{name}"'
            case e.Not(e.InState(name)) if opposite := self.vocabulary.states[name].items("Opposite"):
                return opposite[0]
            case e.Not(e.Active()):
                return "non-active"
            case e.Not(e.OfType(name) | e.InState(name) | e.Named(name)):
                return f"non-{name}"
            case e.Active():
                return "active"
            case e.Not(e.Among(e.Group((e.THIS, *_)) | e.THIS)):
                return "other" if self.prefers("other", test) else None
            case e.Among(things) if things == OPPONENTS:
                return "enemy" if self.vocabulary.teams else "other"
            case e.HeldBy(holders):
                return self._side(holders) if self.prefers("friend or enemy", test) else None
            case e.Such(each, e.Compare(e.Measure(name, of, None), "==", e.Level("yes"))) if of == each:
                return name
            case e.Such(each, e.Compare(e.Measure(name, of, None), "==", e.Level(level))) if of == each:
                named = name in self.vocabulary.suits and not level.isdigit()
                return level if named and self.prefers("level", test) else None
            case e.Not(e.Such(_, e.Compare(e.Measure(stat), "==", e.Level())) as inner) if (
                stat in self.vocabulary.suits
            ):
                return (word := self.adjective(inner)) and f"non-{word}"
            case e.AnyOf(parts) if all(isinstance(part, e.OfType | e.Named) for part in parts):
                return listing((self.adjective(part) or "" for part in parts), "or")
            case e.Not(inner) if (term := self.terms.kind(e.conjuncts(inner), players)) and not term.title:
                return None if term.others else f"non-{term.name}"
        return None

    def _side(self, holders: e.Things) -> str | None:
        """Enemies and friends are those of whoever acts, unless the game has its own meaning for the word."""
        actor, acting = self._actor, self.vocabulary.cards_act
        if holders == (e.Related("controller", actor) if acting else e.YOU) and (acting or actor == e.YOU):
            word = "friendly"
        elif holders == e.Related("opponent", actor) and (actor == e.YOU or self.sort_of(actor) == "card"):
            word = "enemy"
        else:
            return None
        return None if self.terms.is_an_adjective(word) else word

    def _relative(self, test: e.Test, plural: bool, players: bool) -> str:
        match test:
            case e.Such(each, e.Compare(e.Measure(stat, of, None), "==", level)) if of == each and (
                stat in self.vocabulary.suits and (isinstance(level, e.Ref) or self.terms.number(level))
            ):
                return f"whose {stat} is {self.amount(level)}"
            case e.Not(e.Among(things)) if self.prefers("other than", test):
                return f"other than {self.any_of(things)}"
            case e.Such(each, e.Compare(e.Measure("distance", of, to), "<=", reach)) if of == each and to:
                return f"within {self.amount(reach)} of {self.particular(to)}"
            case e.Such(each, condition):
                own = self._own(each, condition, plural)
                own = own.replace(" its ", " their ") if own and players else own
                if own and re.match("ha(s|ve) ", own) and not find(condition, e.Times):
                    if not isinstance(condition, e.AnyOf) and self.prefers("with", test):
                        return f"with {own.partition(' ')[2]}"
                elif own is None and (whose := self._whose(each, condition, players)):
                    if self.prefers("whose", test):
                        return whose
        return f"{'who' if players else 'that'} {self.predicate(test, plural)}"

    def _whose(self, each: e.Ref, condition: e.Test, players: bool) -> str | None:
        with self.within(each, e.ACTIVE_PLAYER if players else None, "them" if players else "it"):
            first, _, rest = self.test(condition).partition(" ")
        pair = re.match(r"(.*) between it and (.*?) (is .*)", rest) if first == "the" else None
        if pair:
            return f"whose {pair[1]} to {pair[2]} {pair[3]}"
        return f"whose {rest}" if first in ("its", "their") else None

    def predicate(self, test: e.Test, plural: bool = False, players: bool = False) -> str:
        """What a test says of its subject, from the verb on."""
        be = "are" if plural else "is"
        term = self.terms.kind(e.conjuncts(test), players) or self.terms.kind(e.conjuncts(test), not players)
        if term and not term.others and self.prefers("term", test):
            if term.title or _DESCRIBES.search(term.name) or " " in term.name.title() == term.name:
                return f"{be} {'the ' * term.title}{term.name}"
            return f"{be} {term.name + ' cards' if plural else with_article(term.name + ' card')}"
        if any(map(grids.is_a_place, e.conjuncts(test))):
            kind = self.kind(test, players, plural)
            return f"{be} {kind if plural else with_article(kind)}"
        match test:
            case e.Akin(things, stat):
                return f"share{'s' * (not plural)} {with_article(stat or 'type')} with {self.any_of(things)}"
            case e.Namesake(things):
                return f"{be} {'copies' if plural else 'a copy'} of {self.any_of(things)}"
            case e.Such(each, condition) if not self.adjective(test):
                if own := self._own(each, condition, plural):
                    return own
                match condition:
                    case e.Compare(e.Measure(name, of, None), comparison, right) if of == each:
                        bound = COMPARISONS[comparison] or "equal to "
                        return f"{'have' if plural else 'has'} {name} {bound}{self.amount(right)}"
                with self.within(each, None, "it"):
                    return f"{be} such that {self.test(condition)}"
            case e.Among(e.Related("attachment" | "neighbour" as relation)):
                noun = ("cards " if plural else "a card ") * (relation == "neighbour")
                return f"{be} {noun}{self._among([test], False)[0]}"
            case e.Among(things):
                words = self.one(test, players) if isinstance(things, e.Group) else self.any_of(things)
                several = self.sort_of(things) == "cards" and not isinstance(things, e.Extreme | e.Group)
                return f"{be} {'one of ' * (several and not words.startswith(('a ', 'an ', 'one of')))}{words}"
            case e.HeldBy(holders) if not self.adjective(test):
                return f"{be} yours" if holders == e.YOU else f"{be} one of {self.possessive(holders)} cards"
            case e.Not(inner) if not self.adjective(test) or isinstance(inner, e.Active | e.Among):
                return self.denial(self.predicate(inner, plural, players), plural)
            case e.AnyOf(parts) if all(isinstance(part, e.Within) for part in parts):
                return f"{be} " + re.sub(r"(,| or) (the|any) ", r"\1 ", self.whereabouts([test])[0])
            case e.AnyOf(parts) if not self.adjective(test):
                return " or ".join(self.predicate(part, plural, players) for part in parts)
            case e.Active():
                return f"{be} the active player"
            case e.InState() | e.Not(e.InState()):
                return f"{be} {self.adjective(test)}"
            case e.Such(_, e.Compare(_, _, e.Level("yes"))):
                return f"{be} {self.adjective(test)}"
            case e.Within():
                return f"{be} {next(iter(self.whereabouts([test])), test.zone)}"
            case e.Named(name) if name in self.vocabulary.players:
                return f"{be} {self.proper(name)}"
            case e.OfType(name) if name in self.vocabulary.keywords and self.prefers("keyword", test):
                return f"{'have' if plural else 'has'} {name}"
        if isinstance(test, e.Condition):
            return f"{be} there while {self.test(test)}"
        kind = self.kind(test, players, plural)
        return f"{be} {kind if plural else with_article(kind)}"

    @staticmethod
    def denial(predicate: str, plural: bool) -> str:
        verb, _, rest = predicate.partition(" ")
        if verb in ("is", "are", "can"):
            return f"{verb}{' ' * (verb != 'can')}not {rest}"
        return f"{'do' if plural else 'does'} not {'have' if verb == 'has' else verb} {rest}"

    def _own(self, each: e.Ref, condition: e.Test, plural: bool) -> str | None:
        """A condition as a predicate of the one that it is about, where it can be said so."""
        have = "have" if plural else "has"
        if had := self._had(each, condition):
            return f"{have} {had}"
        match condition:
            case e.Matches(things, test) if things == each:
                return self.predicate(test, plural)
            case e.AnyOf(parts):
                return _joined([self._own(each, part, plural) for part in parts], " or ")
            case e.Compare(e.Measure(name, of, None), "==", e.Measure(same, other, None)) if other and of == each:
                if name == same and self.prefers("the same", condition):
                    return f"{have} the same {name} as {self.things(other)}"
                return None
            case e.Compare(e.Measure(name, of, None), comparison, right) if of == each:
                verb = next((verb for verb, stat in self.vocabulary.stat_verbs.items() if stat == name), None)
                if verb and self.prefers("stat verb", condition):
                    return f"{verb if plural else with_s(verb)} {self._relative_amount(name, comparison, right)}"
                return None
        with self.within(each, None, "them" if plural else "it"):
            first, _, rest = self.test(condition).partition(" ")
        return rest if first in ("it", "they") else None

    def _relative_amount(self, stat: str, comparison: str, amount: e.Amount) -> str:
        """ "Up to 2 more than it"."""
        match comparison, amount:
            case "<=", e.Arithmetic("minus", e.Measure(name, of, None), 1) if name == stat and of:
                return f"less than {self.things(of)}"
            case ">=", e.Arithmetic("plus", e.Measure(name, of, None), 1) if name == stat and of:
                return f"more than {self.things(of)}"
            case _, e.Arithmetic("plus", e.Measure(name, of, None), int(more)) if name == stat and of:
                bound = {"<=": "up to ", "==": "exactly "}.get(comparison) or COMPARISONS[comparison]
                return f"{bound}{more} more than {self.things(of)}"
        words = f"{COMPARISONS[comparison] or 'exactly '}{self.amount(amount)}"
        return self.either(("its", amount), words.replace(" its ", " that card's "), words)

    def _had(self, each: e.Ref, condition: e.Test) -> str | None:
        """ "At least 5 cards in hand", "a Might of 2 to 4"."""
        if (span := bounds(condition)) and isinstance(span[0], e.Measure) and span[0] == e.Measure(span[0].name, each):
            return f"{with_article(span[0].name)} of {span[1]} to {span[2]}"
        match condition:
            case e.AllOf(parts):
                return _joined([self._had(each, part) for part in parts], " and ")
            case e.Compare(e.Measure(name, of, None), comparison, int(number)) if of == each:
                if name in self.vocabulary.counters:
                    return f"{quantity(comparison, number, False)} {singular(name) or name if number == 1 else name}"
                return f"{with_article(name)} of {number}{_OR_MORE[comparison]}"
            case e.Compare(e.Count() as count, comparison, int(number)):
                if cards := self.held_by(each, count, number != 1):
                    return counted(comparison, number, cards)
        return None

    def held_by(self, holder: e.Things, count: e.Count, plural: bool) -> str | None:
        """The cards that are counted, as they follow "has": "Spell cards in hand"."""
        tests = e.conjuncts(count.things.test) if isinstance(count.things, e.Select) and not count.distinct else ()
        attached = e.Among(e.Related("attachment", holder))
        tests = (attached,) if count == e.Count(attached.things) else tests
        if e.HeldBy(holder) not in tests and attached not in tests:
            return None
        theirs = e.any_of(e.Within(name) for name, zone in self.vocabulary.zones.items() if zone.holder)
        unsaid = (e.HeldBy(holder), attached, *[theirs] * self.vocabulary.had_anywhere)
        own = e.all_of(part for part in tests if part not in unsaid)
        words = self.kind(own, False, plural).replace(" in any hand", " in hand")
        return words.replace(
            " any ", " your " if holder == e.YOU else " their " if self.sort_of(holder) == "player" else " its "
        )


_OR_MORE = {"==": "", ">=": " or more", "<=": " or less"}


def quantity(comparison: str, number: int, article: bool = True) -> str:
    if (comparison, number) == ("<=", 0):
        return "no"
    if article and (comparison, number) == (">=", 1):
        return "a"
    return f"{COMPARISONS[comparison] or 'exactly '}{number}"


def counted(comparison: str, number: int, cards: str) -> str:
    words = quantity(comparison, number)
    return with_article(cards) if words == "a" else f"{words} {cards}"


def _joined(parts: Sequence[str | None], joiner: str) -> str | None:
    return joiner.join(filter(None, parts)) if all(parts) else None


def _linked(relatives: Sequence[str]) -> list[str]:
    """Clauses come after the other phrases, with "and" between them."""
    clauses = [words for words in relatives if words.startswith(("that ", "who ", "whose "))]
    later = [f"and {re.sub('^who ', 'that ', words)}" for words in clauses[1:]]
    return [*(words for words in relatives if words not in clauses), *clauses[:1], *later]


def _is_more(test: e.Test) -> bool:
    """Whether it says more than where and whose."""
    return not isinstance(test, e.Within | e.HeldBy)


def _rank(test: e.Test) -> int:
    """Adjectives go in the order: other, whose, which way up, what kind."""
    plain = test.test if isinstance(test, e.Not) else test
    return {e.Among: 0, e.HeldBy: 1, e.InState: 2, e.Such: 2}.get(type(plain), 3)
