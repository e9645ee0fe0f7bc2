"""Puts values back into English, with everything that terse text left unsaid spelt out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cardlang.compiler.vocabulary import Vocabulary
from cardlang.syntax.inflection import with_ed, with_s
from cardlang_engine.effects import values as e

_COMPARISONS = {"<": "less than ", "<=": "at most ", "==": "", ">=": "at least ", ">": "more than "}
_VOWEL_SOUND = re.compile(r'"?([aeiouAEIOU]|[FHLMNRSX][A-Z])')
_OPPONENTS = e.Related("opponent", e.YOU)
_OWN = (e.YOU, e.Related("controller", e.YOU))
_IRREGULAR = {"be": ("are", "is"), "have": ("have", "has"), "do": ("do", "does")}


def listing(items: Iterable[str], joiner: str) -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def with_article(phrase: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(phrase) else 'a'} {phrase}"


class Wording:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._titles = vocabulary.titles()

    def phase(self, name: str) -> str:
        return name if name[-1].isdigit() else f"the {name}"

    def agree(self, subject: str, verb: str) -> str:
        """The subject and its verb."""
        plural = subject in ("you", "they", "them") or subject.startswith("all ")
        plural |= subject.endswith("s") and subject.removeprefix("the ") in self.vocabulary.players
        subject = "they" if subject == "them" else subject
        if verb in _IRREGULAR:
            return f"{subject} {_IRREGULAR[verb][not plural]}"
        first, space, rest = verb.partition(" ")
        known = self.vocabulary.verbs.get(verb)
        return f"{subject} {verb if plural else known.third if known and known.third else with_s(first) + space + rest}"

    def past(self, verb: str) -> str:
        first, space, rest = verb.partition(" ")
        return self.vocabulary.verbs[verb].past or ("chosen" if first == "choose" else with_ed(first) + space + rest)

    def value(self, value: e.Value) -> str:
        if isinstance(value, e.Place):
            return self.place(value)
        return self.things(value) if isinstance(value, e.Things) else self.amount(value)

    def possessive(self, owner: e.Things) -> str:
        words = self.things(owner)
        return {"you": "your", "they": "their", "them": "their", "it": "its"}.get(words, f"{words}'s")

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

    def things(self, things: e.Things) -> str:
        match things:
            case e.Ref(label=label):
                return label
            case e.Involved(role):
                return f"the {role}"
            case e.Select(test, True) if test in self._titles:
                return f"the {self._titles[test]}"
            case e.Select(e.AllOf((e.Among(e.Ref() as one), *where))) if one == e.THIS:
                return " ".join([one.label, *self._whereabouts(list(where))])
            case e.Select(e.AllOf((e.Among(e.Ref()), *others))) if all(map(_is_excluded, others)):
                return "the rest"
            case e.Select(e.Named(name), True):
                return f"the {name}"
            case e.Select(test, True) if test != e.ALWAYS:
                return f"the {self.kind(test, True, False)}"
            case e.Select(test, players):
                return f"all {self.kind(test, players, True)}"
            case e.Top(count, place):
                cards = "card" if count == 1 else f"{self.amount(count)} cards"
                return f"the top {cards} of {self.place(place)}"
            case e.Pick():
                return self._pick(things)
            case e.Extreme(e.Select(test, players), _, measure, highest):
                what = re.sub(r"^(its|their|the) ", "", self.amount(measure))
                return f"the {self.kind(test, players, False)} with the {'highest' if highest else 'lowest'} {what}"
            case e.Extreme(among, _, measure, highest):
                return (
                    f"whichever of {self.things(among)} has the {'most' if highest else 'least'} {self.amount(measure)}"
                )
            case e.Related("opponent", of) if len(self.vocabulary.players) > 2:
                return f"all of {self.possessive(of)} opponents"
            case e.Related(relation, of):
                return f"{self.possessive(of)} {relation}"
            case e.Group(members):
                return listing(map(self.things, members), "and")

    def _pick(self, pick: e.Pick) -> str:
        least, most, among = pick.least, pick.most, pick.among
        chance = " at random" if pick.random else ""
        is_this = isinstance(among, e.Select) and e.Among(e.THIS) in e.conjuncts(among.test)
        if (is_this or isinstance(among, e.Extreme)) and least == most == 1:
            return self.things(among) + chance
        if isinstance(among, e.Select) and least == most and not isinstance(least, int | e.Rolled):
            return f"{self.kind(among.test, among.players, True)}{chance} equal to {self.amount(least)}"
        if most is None:
            count = "any number of" if least == 0 else f"at least {self.amount(least)}"
        else:
            count = self.amount(most) if least == most else f"up to {self.amount(most)}"
        if isinstance(among, e.Select):
            return f"{count} {self.kind(among.test, among.players, most != 1)}{chance}"
        return f"{count.removesuffix(' of')} of {self.things(among)}{chance}"

    def one(self, test: e.Test | None, players: bool) -> str:
        """Any one card or player that passes a test."""
        if isinstance(test, e.Among):
            return self.any_of(test.things)
        if players and test in self._titles:
            return f"the {self._titles[test]}"
        return with_article(self.kind(test or e.ALWAYS, players, False))

    def any_of(self, value: e.Value) -> str:
        plain = isinstance(value, e.Select) and self.value(value).startswith("all ")
        return self.one(value.test, value.players) if isinstance(value, e.Select) and plain else self.value(value)

    def kind(self, test: e.Test, players: bool, plural: bool) -> str:
        tests = list(e.conjuncts(test))
        where = self._whereabouts(tests)
        ranked = sorted(((self._adjective(part), part) for part in tests), key=lambda pair: _rank(pair[1]))
        noun = ("player" if players else "card") + "s" * plural
        relatives = [self.predicate(part, plural) for word, part in ranked if word is None]
        that = f" that {' and that '.join(relatives)}" if relatives else ""
        return " ".join([*(word for word, _ in ranked if word), noun, *where]) + that

    def _whereabouts(self, tests: list[e.Test]) -> list[str]:
        """Takes the zones out of the tests, with their owner where that reads better than "enemy"."""
        for test in tests:
            options = test.tests if isinstance(test, e.AnyOf) else (test,)
            names = [option.zone for option in options if isinstance(option, e.Within)]
            if len(names) == len(options):
                tests.remove(test)
                held = next((one for one in tests if isinstance(one, e.HeldBy)), None)
                spoken = len(names) == 1 and self.vocabulary.zone_nouns.get(names[0]) != names[0]
                if spoken and (held is None or self._adjective(held)):
                    return names
                if held is not None:
                    tests.remove(held)
                return ["in " + listing((self.zone(name, held.holders if held else None) for name in names), "or")]
        return []

    def _adjective(self, test: e.Test) -> str | None:
        match test:
            case e.OfType(name) | e.InState(name):
                return name
            case e.Named(name):
                return name if name in self.vocabulary.players else f'"{name}"'
            case e.Not(e.InState(name)) if opposite := self.vocabulary.states[name].items("Opposite"):
                return opposite[0]
            case e.Not(e.OfType() | e.InState() | e.Named() | e.Active() as inner):
                return f"non-{self._adjective(inner)}"
            case e.Active():
                return "active"
            case e.HeldBy(holders) if holders == _OPPONENTS or holders in _OWN:
                return "enemy" if holders == _OPPONENTS else "friendly"
            case e.AnyOf(parts) if all(isinstance(part, e.OfType | e.Named) for part in parts):
                return listing((self._adjective(part) or "" for part in parts), "or")
        return None

    def predicate(self, test: e.Test, plural: bool = False) -> str:
        """What a test says of its subject, from the verb on."""
        be = "are" if plural else "is"
        match test:
            case e.Such(each, e.Compare(e.Measure(name, of), comparison, right)) if of == each:
                return f"{'have' if plural else 'has'} {name} {_COMPARISONS[comparison]}{self.amount(right)}"
            case e.Such(each, e.Compare(e.Count(e.Select(inner)), ">=", 1)) if (
                carried := e.Among(e.Related("attachment", each))
            ) in e.conjuncts(inner):
                attached = self.one(e.all_of(part for part in e.conjuncts(inner) if part != carried), False)
                return f"{'have' if plural else 'has'} {attached} attached"
            case e.Such(each, condition):
                words = self.test(condition)
                own = words.removeprefix(f"{each.label} ")
                return own if own != words and not plural else f"{be} such that {words}"
            case e.Among(e.Related("attachment", of)):
                return f"{be} attached to {self.any_of(of)}"
            case _ if test in self._titles:
                return f"{be} the {self._titles[test]}"
            case e.Among(things):
                return f"{be} {'' if isinstance(things, e.Ref | e.Related) else 'among '}{self.things(things)}"
            case e.HeldBy(holders) if not self._adjective(test):
                return f"{'belong' if plural else 'belongs'} to {self.things(holders)}"
            case e.Not(inner) if not self._adjective(test) or isinstance(inner, e.Active):
                verb, _, rest = self.predicate(inner, plural).partition(" ")
                return f"{verb} not {rest}" if verb in (be, "can") else f"{be} not one that {verb} {rest}"
            case e.AnyOf(parts) if not self._adjective(test):
                return "either " + listing((self.predicate(part, plural) for part in parts), "or")
            case e.Active():
                return f"{be} the active player"
            case e.InState() | e.Not(e.InState()):
                return f"{be} {self._adjective(test)}"
            case e.Within():
                return f"{be} {self._whereabouts([test])[0]}"
            case e.Named(name) if name in self.vocabulary.players:
                return f"{be} the {name}"
        if isinstance(test, e.Condition):
            return f"{be} there while {self.test(test)}"
        kind = self.kind(test, False, plural)
        return f"{be} {kind if plural else with_article(kind)}"

    # Amounts

    def amount(self, amount: e.Amount) -> str:
        match amount:
            case int():
                return str(amount)
            case e.Ref(label=label) | e.Rolled(e.Ref(label=label), 0):
                return label
            case e.Rolled(dice, int(keep)):
                return f"the {abs(keep)} {'highest' if keep > 0 else 'lowest'} of {dice.label}"
            case e.Showing(_, _, test):
                return f"the number of dice that show {self.test(test).replace('it is ', '')}"
            case e.Outcomes(_, passed):
                return f"the number of {'successes' if passed else 'failures'}"
            case e.Cases(name):
                return f"the {name} from its table"
            case e.Measure(name, of, to) if of is not None and to is not None:
                return f"the {name} between {self.things(of)} and {self.things(to)}"
            case e.Arithmetic("at least" | "at most" as which, left, right):
                both = f"{self.amount(left)} and {self.amount(right)}"
                return f"the {'higher' if which == 'at least' else 'lower'} of {both}"
            case e.Level(name):
                return name
            case e.Measure(name, of):
                if of is None:
                    return f"the {name}"
                simple = isinstance(of, e.Ref | e.Related)
                return f"{self.possessive(of)} {name}" if simple else f"the total {name} of {self.things(of)}"
            case e.Count(things):
                return f"the number of {self.things(things).removeprefix('all ')}"
            case e.Arithmetic("divided up by", left, right):
                return f"{self.amount(left)} divided by {self.amount(right)} rounded up"
            case e.Arithmetic(operator, left, right):
                return f"{self.amount(left)} {operator} {self.amount(right)}"
            case e.Times(pattern, phase):
                return f"the number of times that {self.event(pattern)} this {phase or 'game'}"
        raise TypeError(amount)

    # Conditions and events

    def test(self, test: e.Test) -> str:
        match test:
            case e.AllOf(parts):
                return " and ".join(f"({self.test(p)})" if isinstance(p, e.AnyOf) else self.test(p) for p in parts)
            case e.AnyOf(parts):
                return ", or ".join(map(self.test, parts))
            case e.Matches(things, inner):
                subject = self.things(things)
                plural = self.agree(subject, "be").endswith(" are")
                return f"{'they' if subject == 'them' else subject} {self.predicate(inner, plural)}"
            case e.Not(e.Matches(things, inner)):
                return self.test(e.Matches(things, e.negate(inner)))
            case e.Not(e.During(phase)):
                return f"it is not {self.phase(phase)}"
            case e.Not(e.Even(amount)):
                return f"{self.amount(amount)} is odd"
            case e.Not(e.AnyOf(parts)):
                return self.test(e.all_of(map(e.negate, parts)))
            case e.Not(e.AllOf(parts)):
                return f"({self.test(e.any_of(map(e.negate, parts)))})"
            case e.Not(e.Compare(left, "==", right)):
                return f"{self.amount(left)} is not {self.amount(right)}"
            case e.Not(e.Able() | e.Reaches() as inner):
                return self.test(inner).replace(" can ", " cannot ", 1)
            case e.Compare(e.Times(pattern, phase), ">=", 1) | e.Compare(e.Times(pattern, phase), "<=", 0):
                done = self.event(pattern, "has not" if test.comparison == "<=" else "has")
                return f"{done} this {phase or 'game'}"
            case e.Not(inner):
                return f"it is not so that {self.test(inner)}"
            case e.Compare(e.Count(e.Select(inner, players)), ">=", 1):
                return f"there is {self.one(inner, players)}"
            case e.Compare(e.Count(e.Select(inner, players)), "<=", 0):
                return f"there are no {self.kind(inner, players, True)}"
            case e.Compare(left, comparison, right):
                return f"{self.amount(left)} is {_COMPARISONS[comparison]}{self.amount(right)}"
            case e.Even(amount):
                return f"{self.amount(amount)} is even"
            case e.Alike():
                return "the dice match"
            case e.During(phase):
                return f"it is {self.phase(phase)}"
            case e.Passed(players):
                return f"{self.agree(self.things(players), 'have')} passed"
            case e.Won(players):
                return f"{self.agree(self.things(players), 'have')} won"
            case e.Able(verb, actor, objects):
                words = [self.any_of(value) for value in objects]
                return f"{self.things(actor)} can {verb}{self.objects(verb, words)}"
            case e.Reaches(card, verb, targets):
                return f"{self.things(card)} can {verb} {self.any_of(targets)}"
        return f"it {self.predicate(test)}"

    def objects(self, verb: str, words: Sequence[str | None]) -> str:
        parameters = self.vocabulary.verbs[verb].parameters
        pairs = [(p, f"{w} {p.unit}" if w and p.unit else w) for p, w in zip(parameters, words, strict=False)]
        bare = self.vocabulary.zones.keys() - self.vocabulary.zone_nouns.keys()  # "out of the game"
        return "".join(f" {p.preposition} {w}" if p.preposition and w not in bare else f" {w}" for p, w in pairs if w)

    def event(self, pattern: e.Pattern, modal: str = "") -> str:
        """An event, in the passive when it does not matter who brings it about."""
        verb, kinds = pattern.verbs[0], self.vocabulary.verbs[pattern.verbs[0]].parameters
        words = [
            self.one(role.test, parameter.kind == "player") if role.test or not index else None
            for index, (role, parameter) in enumerate(zip(pattern.objects, kinds, strict=False))
        ]
        by_cards = bool(self.vocabulary.verbs[verb].doer)
        if pattern.source.test is not None:
            subject = self.one(pattern.source.test, False)
        elif pattern.actor.test is not None or pattern.actor.name is not None or not words:
            subject = self.one(pattern.actor.test, not by_cards)
        else:
            opening = (
                f"{words[0]} {modal} be{'en' * modal.startswith('has')}" if modal else self.agree(words[0] or "", "be")
            )
            return f"{opening} {listing(map(self.past, pattern.verbs), 'or')}{self.objects(verb, [None, *words[1:]])}"
        if modal.startswith("has"):
            done = listing(map(self.past, pattern.verbs), "or")
            return f"{self.agree(subject, 'have')}{modal.removeprefix('has')} {done}{self.objects(verb, words)}"
        if modal:
            return f"{subject} {modal} {listing(pattern.verbs, 'or')}{self.objects(verb, words)}"
        verbs = listing((self.agree(subject, one).removeprefix(f"{subject} ") for one in pattern.verbs), "or")
        return f"{subject} {verbs}{self.objects(verb, words)}"


def _is_excluded(test: e.Test) -> bool:
    return isinstance(test, e.Not) and isinstance(test.test, e.Among)


def _rank(test: e.Test) -> int:
    """Adjectives go in the order: whose, which way up, what kind."""
    plain = test.test if isinstance(test, e.Not) else test
    return 0 if isinstance(plain, e.HeldBy) else 1 if isinstance(plain, e.InState) else 2
