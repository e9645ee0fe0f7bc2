"""Turns phrases, clauses and conditions, each of which can hold the others, into their logical forms."""

from typing import Any

from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.semantics import clauses, noun_phrases
from cardlang.semantics import forms as f
from cardlang.semantics import spelling_out as so
from cardlang.semantics.auxiliaries import clause_of
from cardlang.semantics.mistakes import senseless
from cardlang.syntax import ast as a

_USES: dict[str, tuple[Any, bool]] = {
    "last": ("during", False),
    "by the end of": ("during", False),
    **dict.fromkeys(("during", "in", "on", "next"), ("during", False)),
    **dict.fromkeys(("this", "earlier this", "until the end of"), ("until", True)),
    **dict.fromkeys(("each", "a"), ("each", False)),
    **dict.fromkeys(("at", "at the start of"), ("at", False)),
    "at the end of": ("at", True),
    "until": ("until", False),
    "outside": ("outside", False),
}


class Phrases:
    """For one sentence. `nouns` are the latest, which fill the hole in "one of yours and one of your opponent's"."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.nouns: tuple[tuple[f.Word, ...], ...] = ()

    def head(self, head: a.Head) -> f.Phrase:
        earlier, owner = self.nouns, self.head(head.owner) if head.owner else None
        found = noun_phrases.phrase_of(head.words, owner)
        if not head.words and earlier and earlier[-1][-1].meaning.kind != "measure":
            found = found._replace(nouns=so.unspoken(earlier))
        self.nouns = found.nouns or earlier
        return found

    def value(self, value: a.Value) -> f.Value:
        match value:
            case a.Described(head, posts):
                if head.words and head.words[0].kind == "QUOTE" and not posts:
                    return f.Quotation(head.words[0])
                found = self.head(head)
                found = found._replace(posts=tuple([self.post(post) for post in posts])) if posts else found
                return noun_phrases.spelt_out(found, self.vocabulary)
            case a.PartOf(head, whole):
                found = self.head(head).followed_by(f.Of(self.value(whole)))
                return noun_phrases.spelt_out(found, self.vocabulary)
            case a.Prefixed(word, inner):
                return (f.Bounded if word.kind == "BOUND" else f.Measured)(word, self.value(inner))
            case a.Infixed(left, word, right) if word.kind != "JOINER":
                return f.Arithmetic(self.value(left), word, self.value(right))
            case a.Infixed():
                return self._list(value)
            case a.Between(measure, ends):
                return f.Distance(self.head(measure), tuple(map(self.value, ends)))
            case a.Whoever(word, relative):
                anyone = so.phrase("any", so.noun("player", tokens=word.tokens))
                return anyone.followed_by(f.Relative("that", (self.test(relative),)))

    def _list(self, value: a.Value) -> f.Value:
        items, joiners = [], []
        while isinstance(value, a.Infixed) and value.word.kind == "JOINER":
            items.append(value.right)
            joiners.append(value.word)
            value = value.left
        return noun_phrases.list_of([self.value(item) for item in (value, *items[::-1])], joiners[::-1])

    def post(self, post: a.Post) -> f.Post:
        match post:
            case a.Word():
                return post
            case a.Located(word, places):
                return f.Located(word.meaning, tuple(map(self.head, places)))
            case a.Qualifier(a.Word() as word, value):
                return f.Qualifier(word.kind, word, self.value(value))  # type: ignore[arg-type]
            case a.Qualifier(how, value):
                return so.qualifier("EQUAL" if how == "equal to" else "EXCEPT", self.value(value))
            case a.PaidIn(counter):
                return so.qualifier("PAID", so.phrase("", counter))
            case a.Relative(how, subject, tests, seat):
                doer = self.head(subject) if subject else None
                doer = doer.followed_by(seat) if doer and seat else doer
                return f.Relative(how, tuple(self.test(test, doer) for test in tests))
            case a.Done(participle, tails):
                arguments = tuple(self.argument(tail) for tail in tails if isinstance(tail, a.Argument))
                times = [self._when(tail) for tail in tails if not isinstance(tail, a.Argument)]
                if times[1:]:
                    raise senseless(times[1:])
                return f.Done(participle, arguments, *times)

    def argument(self, argument: a.Argument) -> f.Argument:
        word, value = argument
        if value is None:
            return f.Argument(word.kind.lower(), word)
        return f.Argument((word.meaning or "second").replace("back ", ""), self._back(word, self.value(value)))

    @staticmethod
    def _back(word: a.Word, value: f.Value) -> f.Value:
        """ "Back into play" and "to play" say that it goes where it was."""
        again = word.meaning in ("to", "back to", "back into")
        if again and (place := f.plain(value)) and place.last and place.last.kind == "zone" and not place.determiners:
            return value if place.owner else place._replace(determiners=so.determiners("back"))
        return value

    def clause(self, clause: a.Clause, subject: f.Value | None = None) -> f.Clause:
        if clause.subject is not None:
            subject = self.value(clause.subject)
            if isinstance(first := f.listed(subject)[1][0], f.Phrase) and first.is_signed:
                raise senseless(subject, "Put a full stop after a bonus.", weak=True)
        direct = None if clause.object is None else self.value(clause.object)
        arguments = tuple([self.argument(argument) for argument in clause.arguments])
        found = clause_of(subject, clause.auxiliaries, clause.verbs, direct, arguments)
        return clauses.spelt_out(found, self.vocabulary)

    def _when(self, when: a.Period | a.Word) -> f.Period | f.Word:
        return self.period(when) if isinstance(when, a.Period) else when

    def test(self, test: a.Test | a.Terse, subject: f.Value | None = None) -> f.Clause:
        if isinstance(test, a.Test):
            found = self.clause(test.clause, subject)
            return found._replace(when=self._when(test.when)) if test.when else found
        if isinstance(test.complement, a.Value):
            told = self.value(test.complement)
        else:
            told = so.phrase("a", so.noun("card")).followed_by(self.post(test.complement))
        return so.helped(f.Clause(so.pronoun("unsaid"), object=told), "be")

    def condition(self, condition: a.Condition, subjects: list[f.Value] | None = None) -> f.Condition:
        """A clause with no subject shares the last one."""
        subjects = [] if subjects is None else subjects
        if isinstance(condition, a.Junction):
            return f.Junction(condition.word, tuple(self.condition(part, subjects) for part in condition.parts))
        clause = self.test(condition)
        if clause.subject is not None:
            subjects.append(clause.subject)
        elif subjects:
            return clause._replace(subject=subjects[-1], shares_subject=True)
        return clause

    def period(self, period: a.Period) -> f.Period:
        said = period.word.meaning if period.word else "at"
        (use, end), phase = _USES[said], self.head(period.phase)
        outer = self.head(period.outer) if period.outer else None
        if outer and period.within and period.within.meaning == "this":
            outer = outer._replace(determiners=(*so.determiners("this"), *outer.determiners))
        if phase.owner and phase.owner.last and phase.owner.last.kind == "phase" and not outer:  # "this Turn's Dawn"
            phase, outer = phase._replace(owner=None), phase.owner
        if period.edge:
            if said not in ("at", "until"):
                raise senseless(period.edge)
            end = period.edge.meaning == "end"
            if not (period.word or phase.determiners or phase.owner or phase.is_word("game")):  # "Turn start:"
                phase = phase._replace(determiners=so.determiners("your"))
            if said == "until" and end and "next" not in phase.marks:
                name = phase.words[-1]._replace(tokens=f.tokens_of((phase.determiners, phase.words[-1])))
                phase = phase.without("your")._replace(nouns=((name,),))  # "until your Turn ends" is said during it
        return f.Period(said, use, end, phase, outer)
