"""Lowers "prevent": "prevent it", "prevent 1 of that harm", "prevent the next 2 harm to you this Turn"."""

from attrs import evolve

from cardlang.lower import amounts, events, numbers
from cardlang.lower.arguments import misused, value_of
from cardlang.lower.scope import Scope
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Clause, Done, Period, Phrase, Relative, Value, plain
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Replacement
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.rulebook import counter_verb

_EXAMPLE = "if you would lose life, prevent 1 of it"


def named(event: e.Pattern, scope: Scope) -> e.Pattern:
    """The event with a name for every part, so that it can be made to happen again."""
    actor, source, *objects = (
        e.Role(role.test, role.name or scope.fresh("it")) for role in (event.actor, event.source, *event.objects)
    )
    return e.Pattern(event.verbs, actor, source, tuple(objects))


def lessened(event: e.Pattern, by: e.Amount, form: object, scope: Scope) -> i.Instruction:
    """The same event with a smaller number, if any is left."""
    actor, source, *objects = (role.name or e.YOU for role in (event.actor, event.source, *event.objects))
    kinds = [parameter.kind for parameter in scope.vocabulary.verbs[event.verbs[0]].parameters]
    if kinds[:1] != ["number"] or len(event.verbs) > 1:
        raise senseless(form, "Only an event that has a number can be made smaller.")
    left = calculate("minus", objects[0], by)
    return i.If(e.Compare(left, ">=", 1), i.Act(event.verbs[0], actor, (left, *objects[1:]), source=source))


def topped_up(event: e.Pattern | i.Moment, body: i.Instruction, scope: Scope) -> Replacement | None:
    """ "Whenever you gain fame, gain 1 more" makes that gain larger, and does not set itself off."""
    match event, body:
        case e.Pattern((verb,), actor), i.Change(counter, of, "add", int(more)) if verb == counter_verb(counter, True):
            if more > 0 and isinstance(of, e.Things) and actor.test == e.Among(of):
                whole = named(event, scope)
                return Replacement(whole, i.Act(verb, of, (calculate("plus", whole.objects[0].name or 0, more),)))
    return None


def replacement(event: e.Pattern, body: i.Instruction, condition: e.Test, scope: Scope) -> Replacement:
    """The event goes ahead if the body's own "if" does not hold, or if its price is not paid."""
    match body:
        case i.If(e.Compare(left, ">=", 1), i.Act(verb, _, (number, *_))) if verb in event.verbs and number == left:
            return Replacement(event, body, condition)  # it is lessened, perhaps to nothing
        case i.If(test, then, i.NOTHING):
            return replacement(event, then, e.all_of([condition, test]), scope)
        case i.Attempt(cost=True):
            return Replacement(event, i.Offer(scope.you, (body,), optional=True), condition)
    return Replacement(event, body, condition)


def by_choice(found: Replacement) -> Replacement:
    """With "you may ... If you do, ... instead", the event goes ahead for whoever declines."""
    match found.body:
        case i.Attempt(i.Offer(_, options, True, 1) as offer, then, i.NOTHING):
            paid = tuple(i.Attempt(option, then, cost=True) for option in options)
            return evolve(found, body=evolve(offer, options=paid))
    return found


def is_the_event(value: Value | None, scope: Scope) -> bool:
    """ "It", "that harm". If so, that accounts for the phrase."""
    phrase = plain(value)
    if phrase is None or phrase.number is not None or phrase.owner or scope.event is None or phrase.words[1:]:
        return False
    units = [parameter.unit for parameter in scope.vocabulary.verbs[scope.event.verbs[0]].parameters]
    of_it = phrase.marks in (("that",), ("the",), ("all",)) and (
        phrase.last is None or phrase.last.name in (*units, "amount")
    )
    if found := phrase.stands_for in ("it", "them") or of_it:
        scope.use_all(phrase)
    return found


def prevent(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """Within "if ... would", where it needs no "instead"."""
    value, event = clause.object, scope.event
    if not isinstance(value, Phrase) or event is None or clause.prepositions != ["by"] * (clause.verb == "decrease"):
        raise misused(clause, _EXAMPLE)
    if is_the_event(value, scope):
        by = amounts.amount(value_of(clause.arguments[0]), scope) if clause.arguments else None
        return i.NOTHING if by is None else lessened(event, by, value, scope)
    if clause.verb == "decrease" or (value.posts and not is_the_event(value.whole, scope)):
        raise misused(clause, _EXAMPLE)
    if value.number is None and scope.take(value, "all"):
        return i.NOTHING
    if value.number is None or (value.last and value.last.kind not in ("unit", "measure")):
        raise misused(clause, _EXAMPLE)
    scope.use_all(value.words[-1:])
    return lessened(event, numbers.numeral(value.number, scope), value, scope)


def event_in(clause: Clause, scope: Scope) -> Clause | None:
    """What is prevented, as a clause of its own: "[harm] that would be done to you", "[harm] to you"."""
    what = clause.object
    if not isinstance(what, Phrase) or what.last is None or clause.subject is not None or clause.helpers:
        return None
    amount = Phrase(nouns=((what.words[-1],),))
    match what.posts:
        case (Relative("that" | "gapped", (inner,)),) if inner.object is None and inner.verb and not inner.negated:
            scope.take(inner, "would")
            when = inner.when if isinstance(inner.when, Period) else None
            return Clause(inner.subject, inner.verbs, amount, (*inner.arguments, *clause.arguments), when=when)
        case (Done(participle, arguments, None),):
            return Clause(None, (so.verb(participle.meaning, participle),), amount, (*arguments, *clause.arguments))
        case ():
            verbs = (v for v in scope.vocabulary.verbs.values() if v.block and v.parameters[:1])
            dealing = next((v.name for v in verbs if v.parameters[0].unit == what.last.name), None)
            return Clause(None, (so.verb(dealing),), amount, clause.arguments) if dealing else None
    return None


def shield(clause: Clause, scope: Scope) -> list[Replacement | i.Instruction]:
    """Standing by itself. "The next 2" is two shields, each of which stops 1 and is then used up."""
    what, inner = clause.object, event_in(clause, scope)
    if not isinstance(what, Phrase) or inner is None or inner.when:
        raise misused(clause, _EXAMPLE)
    scope.use_all(clause.verbs)
    with scope.having(picking=scope.timed or "next" in what.marks):
        event = named(events.pattern(inner, scope), scope)
    scope.take(what, "all", "any", "the")
    count = numbers.numeral(what.number, scope) if what.number else None
    if not scope.take(what, "next"):
        return [Replacement(event, i.NOTHING if count is None else lessened(event, count, what, scope))]
    require_one_allowance(inner)
    if count is None:
        return [i.Lasting(Replacement(event, i.NOTHING), None, once=True)]
    return [i.Repeat(count, i.Lasting(Replacement(event, lessened(event, 1, what, scope)), None, once=True))]


def require_one_allowance(event: Clause) -> None:
    """ "The first time each Beast ..." gives each its own, which cannot be kept track of."""
    for part in (event.subject, event.object, *(argument.value for argument in event.arguments)):
        if isinstance(part, Phrase) and not {"each", "every", "all", "both"}.isdisjoint(part.marks):
            raise senseless(
                part, 'Write "a" for one that they share, or give each of them the text in quotation marks.'
            )


def ending(part: i.Instruction, until: i.Moment | None) -> i.Instruction | None:
    """An effect that waits for its next event, with an end put to its waiting."""
    if isinstance(part, i.Repeat) and (inner := ending(part.body, until)):
        return evolve(part, body=inner)
    return evolve(part, until=until) if isinstance(part, i.Lasting) and part.until is None else None
