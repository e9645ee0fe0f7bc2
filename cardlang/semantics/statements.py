"""Turns a sentence's syntax tree into its logical form."""

from cardlang.lexicon.built_in_verbs import PLAY
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.semantics import coordination, steps
from cardlang.semantics import forms as f
from cardlang.semantics import spelling_out as so
from cardlang.semantics.clauses import spelt_out
from cardlang.semantics.coordination import clause_in, opening_step
from cardlang.semantics.instead import with_instead
from cardlang.semantics.mistakes import senseless
from cardlang.semantics.phrases import Phrases
from cardlang.semantics.waiting_clauses import asked_at_a_moment
from cardlang.syntax import ast as a

Form = tuple[f.Sentence, ...] | f.Value | f.Condition | f.Adjunct


def logical_form(tree: a.Tree, start: str, vocabulary: Vocabulary) -> Form:
    """`start` is the rule of the grammar that the tree is of."""
    reader = _Statements(vocabulary)
    if isinstance(tree, a.Text):
        starts = (None, *(word.meaning for word in tree.breaks))
        return tuple([f.Sentence(reader.sentence(one), at) for one, at in zip(tree.sentences, starts, strict=True)])
    if start == "opening":
        return reader.adjunct(tree)  # type: ignore[arg-type]
    return reader.condition(tree) if start == "claim" else reader.value(tree)  # type: ignore[arg-type]


class _Statements(Phrases):
    model: f.Clause | None = None  # the step whose verb a later one may leave out

    def sentence(self, statement: a.Statement) -> f.Statement:
        self.model = None
        found = self.statement(statement)
        if isinstance(found, f.Opened) and isinstance(found.opener, f.Proviso):
            found = found._replace(opener=found.opener._replace(opens_text=True))
        return with_instead(found)

    def statement(self, statement: a.Statement) -> f.Statement:
        match statement:
            case a.Step():
                return self.step(statement)
            case a.Opened(opener, body):
                self.model = self.model if f.is_word(opener, "otherwise") else None
                return asked_at_a_moment(self.adjunct(opener), self.statement(body))
            case a.Series("chain", parts, joiners):
                return self._chain(parts, joiners)
            case a.Series(_, parts, joiners):
                return coordination.either([self.statement(one) for one in parts], joiners[-1].meaning != "or")
            case a.Priced(price, word, body):
                return self._priced(self.statement(price), word, body)
            case a.CostTo(word, verb, card, body):
                this = self.head(card)
                if not word.meaning.endswith("cost") or this.marks != ("this",) or "base" not in verb.meaning.tenses:
                    raise senseless((verb, this))
                purpose = word._replace(tokens=f.tokens_of((word, verb, this)))
                return f.Opened(purpose, self.statement(body))
            case a.Menu(step, bodies):
                opening, self.model = self.step(step), None
                if not isinstance(opening, f.Step):
                    raise senseless(opening)
                return f.Menu(opening, tuple(map(self.statement, bodies)))
            case a.Headed(value, _, body):
                return f.Headed(self.value(value), self.statement(body) if body else None)
            case a.Frequency(times, period):
                return f.Frequency(times, self.period(period))
            case a.Block():
                return statement

    def _chain(self, parts: tuple[a.Statement, ...], joiners: tuple[a.Word, ...]) -> f.Statement:
        first = self.statement(parts[0])
        if not joiners:
            return first
        rest, joiner = self._chain(parts[1:], joiners[1:]), joiners[0].meaning.removeprefix(", ")
        return coordination.chain(first, joiner, rest)

    def _priced(self, price: f.Statement, word: a.Word | None, body: a.Statement) -> f.Statement:
        self.model = None
        bought = self.statement(body)
        if word is None:
            return f.Price(price, bought)
        paying, buying = clause_in(price), clause_in(opening_step(bought))
        if buying is None or ((buying.subject or buying.modal) and not buying.shares_subject):
            raise senseless(bought)
        unsigned = buying.bare and not getattr(f.listed(buying.object or f.Phrase())[1][0], "is_signed", False)
        if any("base" not in verb.meaning.tenses for verb in buying.verbs) or (
            "for" in word.meaning and not buying.bare
        ):
            raise senseless(bought)
        if unsigned and not (paying and paying.verb == "pay"):
            raise senseless(bought)  # in "gain 3 life for 2 mana", the mana is the price
        if isinstance(bought, f.Either) and bought.comma and len(bought.options) == 2:
            raise senseless(bought.options[1], 'Write "Choose one:", with each option on a line.')
        return f.Price(price, bought, purchase=True)

    def step(self, step: a.Step) -> f.Statement:
        core = step.core
        if isinstance(core, a.Word | a.Printed):
            self.model = None
            return f.Step(core, tuple(map(self.adjunct, step.adjuncts)))
        if isinstance(core, a.Bare):
            value, arguments = self.value(core.value), tuple(map(self.argument, core.arguments))
            clause = spelt_out(
                coordination.without_a_verb(value, arguments, self.model, self.vocabulary), self.vocabulary
            )
        else:
            clause = self.clause(core)
        self.model = clause if not clause.bare or self.model is None else self.model
        if not step.adjuncts:
            return steps.spelt_out(clause, (), self.vocabulary)
        verbs = [one for one in step.adjuncts if isinstance(one, a.Infinitive) and one.how != "purpose"]
        adjuncts = _periods_joined([self.adjunct(one) for one in step.adjuncts if one not in verbs])
        if verbs:
            return self._with_infinitive(clause, verbs, adjuncts)
        return steps.spelt_out(clause, adjuncts, self.vocabulary)

    def _with_infinitive(self, clause: f.Clause, verbs: list[a.Infinitive], adjuncts: steps.Adjuncts) -> f.Statement:
        (how, word, doer), *others = verbs
        verb = so.verb(word.meaning if isinstance(word.meaning, str) else word.meaning.verb)._replace(
            tokens=word.tokens
        )
        if others or clause.object is None or clause.arguments:
            raise senseless(word)
        if how == "hindrance" and clause.verb == "prevent" and not (clause.subject or clause.helpers):
            verb = verb._replace(tokens=verb.tokens | clause.verbs[0].tokens)
            ban = so.helped(f.Clause(clause.object, (verb,)), "can", "not", *["be"] * (word.kind == "PARTICIPLE"))
            return f.Step(ban._replace(meant=None, shares_subject=True), adjuncts)
        if how != "outcome" or clause.verb != "choose":
            raise senseless(word)
        then = f.Clause(self.head(doer) if doer else None, (verb,), so.THE_SAME)
        return steps.qualified(f.Chain(f.Step(clause), "then", f.Step(then)), adjuncts)

    def adjunct(self, adjunct: a.Adjunct) -> f.Adjunct:
        match adjunct:
            case a.Word() | a.Printed():
                return adjunct
            case a.Proviso(word, condition, meanwhile):
                found = _of_this_card(self.condition(condition))
                return f.Proviso(word.meaning, found, _of_this_card(self.condition(meanwhile)) if meanwhile else None)
            case a.Period():
                return self.period(adjunct)
            case a.Manner(how, value, word):
                return f.Manner(how, self.value(value), word)
            case a.Frequency(times, period):
                return f.Frequency(times, self.period(period))
            case a.Repeated(period, False):
                return f.NowAnd(self.period(period))
            case a.Repeated(period):
                this = self.period(period)
                if this.said != "this" or this.phase.determiners:
                    raise senseless(this)
                coming = this.phase._replace(determiners=so.determiners("your", "next"))
                return f.NowAnd(f.Period("at the start of", "at", False, coming))
            case a.Infinitive("purpose", verb):
                return f.Purpose(verb)
            case a.Infinitive("on doing", verb):
                return self._on_doing(verb)
            case a.InsteadOf(_, verb, value, arguments):
                return f.InsteadOf(verb, self.value(value) if value else None, tuple(map(self.argument, arguments)))
        raise senseless(adjunct)

    def _on_doing(self, verb: a.Word) -> f.Proviso:
        """ "On attack" is when this card does it, if cards do. "On discard" is when it is done to this card."""
        if "base" not in verb.meaning.tenses:
            raise senseless(verb)
        active = verb.meaning.verb != PLAY and (self.vocabulary.verbs[verb.meaning.verb].doer or verb.meaning.received)
        return f.Proviso("when", so.helped(f.Clause(so.THIS_CARD, (verb,)), *["be"] * (not active)))


def _of_this_card(condition: f.Condition) -> f.Condition:
    """ "When played", "if joined to a Beast"."""
    if not isinstance(condition, f.Clause) or condition.subject is not None or condition.helpers:
        return condition
    tenses = [verb.meaning.tenses for verb in condition.verbs]
    if tenses and all("past" in one for one in tenses) and condition.object is None:
        return so.helped(condition._replace(subject=so.pronoun("unsaid")), "be")
    return condition._replace(subject=so.pronoun("unsaid")) if all(one == {"ing"} for one in tenses) else condition


def _periods_joined(adjuncts: list[f.Adjunct]) -> steps.Adjuncts:
    """In "during the Dawn this Turn", the second says which Dawn."""
    match adjuncts:
        case [*rest, f.Period(use="during" | "at", outer=None) as inner, f.Period("this", phase=phase)]:
            return *rest, inner._replace(outer=phase._replace(determiners=so.determiners("this")))
    return tuple(adjuncts)
