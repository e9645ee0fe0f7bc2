"""Lowers rules about how things stand: "A player with no life loses", "When you have no cards in hand, ..."."""

from collections.abc import Callable

from cardlang.lower import conditions
from cardlang.lower.joining import Part
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.resolve.sorts import sort_of
from cardlang.resolve.verb_zones import might_change, zones_of
from cardlang.semantics import forms as f
from cardlang.semantics import spelling_out as so
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, StateRule
from cardlang_engine.effects.trees import find, replace, walk

AS_SOON_AS = "as soon as"
Lower = Callable[[f.Statement, Scope], list[Part]]
Instruct = Callable[[f.Statement, Scope], i.Instruction]


def is_about_a_state(proviso: f.Proviso) -> bool:
    """ "When it is tired" may be an event, so only what someone has, or what a number or a place is, counts."""
    if proviso.word == AS_SOON_AS:
        return not getattr(proviso.condition, "passive", False)
    clauses = proviso.condition.parts if isinstance(proviso.condition, f.Junction) else (proviso.condition,)
    return proviso.word in ("when", "whenever") and all(map(_is_a_claim, clauses))


def _is_a_claim(clause: f.Condition) -> bool:
    if not isinstance(clause, f.Clause) or clause.past or clause.modal or clause.when or clause.object is None:
        return False
    if clause.verbs:
        return clause.verb in ("control", "contain")
    subject = clause.subject
    counted = isinstance(subject, f.Phrase) and subject.last is not None and subject.last.kind in ("measure", "zone")
    return "have" in clause.helpers or counted or getattr(subject, "stands_for", None) == "there"


def opened(proviso: f.Proviso, body: f.Statement, scope: Scope, instruction: Instruct) -> StateRule:
    clause, each, things = proviso.condition, None, None
    if isinstance(clause, f.Clause) and (some := _anyone(clause, scope)):
        who, rest = some
        each = _member(who, scope)
        tests = [conditions.such(each, conditions.condition(rest, scope))] if rest else []
        things = who.narrowed(*replace(tuple(tests), {each: scope.fresh("it")})).things
    with scope.having(in_opener=True):
        condition = e.ALWAYS if things else conditions.condition(clause, scope)
    done = instruction(body, scope)
    if any(isinstance(step, i.Lasting) and step.until is None for step in i.steps_of(done)):
        raise senseless(proviso, 'For what is so all that time, write "while".')
    meanwhile = conditions.condition(proviso.meanwhile, scope) if proviso.meanwhile else e.ALWAYS
    rule = StateRule(each, things, done, proviso.word in ("when", "whenever"), e.all_of([condition, meanwhile]))
    if scope.standing and scope.last is None and not rule.anew and not _ends_itself(rule, scope):
        raise Mistake("no-timing", "This would happen again and again", proviso, 'Write "When", or name a moment.')
    return rule


def _anyone(clause: f.Clause, scope: Scope) -> tuple[Description, f.Clause | None] | None:
    """Who it could be about, in "a player has ..." and "there is a player who ...", and the rest of the claim."""
    there = getattr(clause.subject, "stands_for", None) == "there" and not (clause.negated or clause.arguments)
    value = clause.object if there else clause.subject
    if not isinstance(value, f.Phrase) or sort_of(value, scope) != "things" or value.number or value.owner:
        return None
    if value.marks[:1] not in (("a",), ("an",), ("any",), ("another",)) and value.stands_for not in (
        "anyone",
        "someone",
    ):
        return None
    who = defaults.placed(description(value, scope), scope)
    if there:
        scope.use_all(clause.subject)
    return who, None if there else clause._replace(subject=so.THE_SAME)


def _member(who: Description, scope: Scope) -> e.Ref:
    each = scope.fresh("they" if who.players else "it")
    scope.mention(who.referent(each))
    return each


def _ends_itself(rule: StateRule, scope: Scope) -> bool:
    """Whether what it does could make its own condition false."""
    asked, body = walk((rule.things, rule.condition)), rule.body
    if any(isinstance(node, i.Finish | i.Eliminate) for node in walk(body)):
        return True
    if any(offer.optional for offer in find(body, i.Offer)):
        return False
    moves = any(act.verb == "move" or zones_of(act.verb, scope) for act in find(body, i.Act))
    itself = any(act.objects[:1] == (e.THIS,) for act in find(body, i.Act))
    if moves and (itself or any(isinstance(node, e.Within) for node in asked)):
        return True
    return any(might_change(node.name, body, scope) for node in asked if isinstance(node, e.Measure | e.InState))


def in_a_rule(form: f.Statement, scope: Scope, statement: Lower, instruction: Instruct) -> list[Part]:
    """A rule that names no moment is about a state, if it says what happens to whoever is in one."""
    found = _as_a_condition(form)
    if found is None:
        return statement(form, scope)
    try:
        if any(isinstance(part, Ability) for part in statement(form, scope.branch())):
            return statement(form, scope)
    except Mistake:
        pass
    try:
        opened(*found, scope.branch(), instruction)
    except Mistake:
        return statement(form, scope)
    return [opened(*found, scope, instruction)]


def _as_a_condition(form: f.Statement) -> tuple[f.Proviso, f.Statement] | None:
    if isinstance(form, f.Opened) and isinstance(form.opener, f.Proviso) and form.opener.word == "if":
        return form.opener, form.body
    if not isinstance(form, f.Step) or not isinstance(clause := form.core, f.Clause):
        return None
    subject, closing = clause.subject, form.adjuncts[0] if form.adjuncts else None
    if not isinstance(subject, f.Phrase) or subject.marks[:1] not in (("a",), ("an",), ("any",), ("each",)):
        return None
    if form.adjuncts[1:] or clause.modal or clause.negated or len(clause.verbs) != 1:
        return None
    anyone = subject._replace(determiners=(subject.determiners[0]._replace(meaning="a"), *subject.determiners[1:]))
    there = so.helped(f.Clause(so.pronoun("there"), object=anyone), "be")
    if closing is not None:  # "A player loses if they have no life."
        test = closing.condition if isinstance(closing, f.Proviso) and closing.word in ("if", "when") else None
        if not isinstance(test, f.Clause) or getattr(test.subject, "stands_for", None) not in ("it", "they"):
            return None
        said = so.determiners("a")[0]._replace(tokens=f.tokens_of((anyone.determiners[0], test.subject)))
        there = test._replace(subject=anyone._replace(determiners=(said, *anyone.determiners[1:])))
    if clause.passive and clause.object is None:
        done = f.Clause(None, (so.verb(clause.verb or "")._replace(tokens=clause.verbs[0].tokens),), so.THE_SAME)
        return f.Proviso(AS_SOON_AS, there), f.Step(done._replace(arguments=clause.arguments))
    return f.Proviso(AS_SOON_AS, there), f.Step(clause._replace(subject=so.THE_SAME))
