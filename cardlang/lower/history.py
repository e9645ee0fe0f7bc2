"""Lowers claims about what has happened: in this same text, or since a phase began."""

from attrs import evolve

from cardlang.lower import acts, events, periods
from cardlang.lower.arguments import fit
from cardlang.lower.choosing import counted
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes
from cardlang.resolve.descriptions import Description
from cardlang.resolve.referents import Referent
from cardlang.resolve.sorts import sort_of
from cardlang.semantics.forms import Clause, Condition, Period, Phrase, plain
from cardlang.semantics.mistakes import Mistake, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import NAME, TURN


def outcome_of(clause: Clause, scope: Scope) -> Referent | None:
    done = outcomes.of_verb(clause.verb, scope)
    return done if done and isinstance(done.things, e.Ref | e.Group) else None


def as_a_result(subject: Description, clause: Clause, scope: Scope) -> bool:
    """ "Deal 2 harm to a Beast. If it dies, ...": whether that has come of what this text did to it."""
    signature = scope.vocabulary.verbs.get(clause.verb or "")
    if clause.helpers[:1] == ("be",) and signature and signature.past in scope.vocabulary.states:
        return False  # "if it is tired" asks about the state
    return (clause.passive or clause.received) and outcomes.was_handled(subject.known, scope)


def came_about(subject: Description, clause: Clause, earlier: Referent, scope: Scope) -> e.Test:
    """ "If you discarded a Spell", "if it was destroyed": about what this same text has just done."""
    if clause.arguments or (clause.object is None) != (clause.passive or clause.received):
        raise senseless(clause)
    scope.use_all(clause.verbs)
    done_to: e.Test = e.Namesake(earlier.things) if earlier.verb == NAME else e.Among(earlier.things)
    if clause.object is None:
        return e.Matches(subject.things, done_to)
    wanted = _how_many(clause, scope)
    just_one = wanted.extent == "a" and not earlier.plural and earlier.verb != NAME
    found = e.Matches(earlier.things, wanted.test) if just_one else counted(wanted.narrowed(done_to), scope)
    if subject.players and earlier.by not in (None, subject.things):  # "each player who revealed a Spell"
        return e.all_of([e.Matches(subject.things, e.Among(earlier.by)), found])
    return found


def _how_many(clause: Clause, scope: Scope) -> Description:
    """The object, where "any" and "none" need no noun."""
    value = clause.object
    assert value is not None
    if isinstance(value, Phrase) and not value.nouns and scope.kinds_named:
        raise unclear("{} could be of any cards, or of the kind just named", value, "Say of which cards.")
    if isinstance(value, Phrase) and (those := plain(value.whole)) and those.stands_for == "those" and not value.nouns:
        if value.marks in (("any",), ("none",)):
            scope.use_all(value)
            return Description(extent="a" if value.marks == ("any",) else "no")
    return (acts.so_many(value, scope.branch()) and acts.so_many(value, scope)) or description(value, scope)


def happened(subject: Description, clause: Clause, scope: Scope) -> e.Test:
    when = clause.when if isinstance(clause.when, Period) else None
    heard_of = getattr(clause.object, "stands_for", None) == "it" and any(one.event for one in scope.referents)
    if when is None and not (scope.since or heard_of or as_a_result(subject, clause, scope)):
        raise Mistake("missing-words", "Since when? {} does not say", clause, 'Add "this Turn", or "this game".', True)
    wanted, of_things = Description(extent="a"), clause.object is not None and sort_of(clause.object, scope) == "things"
    with scope.having(referents=scope.referents, kind=scope.kind):
        if clause.object is not None and of_things:
            wanted = description(clause.object, scope)
        event = events.pattern(
            clause._replace(subject=None, object=None if of_things else clause.object), scope, subject, True
        )
        if of_things:
            fit(events.signatures(clause, scope)[0], clause.object, ())
            event = events.about(event, wanted.test)
        so_many = counted(wanted, scope)
    if not isinstance(so_many, e.Compare) or (wanted.extent == "all" and wanted.known is None):
        raise senseless(clause.object)
    return evolve(so_many, left=times(events.unnamed(event), when, scope))


def how_often(form: Condition, scope: Scope) -> e.Amount:
    """As in "for each time you played a Mule this Turn"."""
    if not isinstance(form, Clause) or form.subject is None or not isinstance(form.when, Period) or form.negated:
        raise senseless(form, 'Say what was done, and since when, as in "you played a card this Turn".')
    found = happened(description(form.subject, scope), form, scope)
    if not isinstance(found, e.Compare) or (found.comparison, found.right) != (">=", 1):
        raise senseless(form)
    return found.left


def times(event: e.Pattern, when: Period | None, scope: Scope) -> e.Times:
    if when and (when.said == "last" or "last" in when.phase.marks):
        scope.take(when.phase, "last")
        moment = periods.phase_of(when.phase.without("last"), scope)[0]
        if moment is None or moment.phase is None or when.said not in ("last", "during", "in", "on") or when.outer:
            raise senseless(when)
        return e.Earlier(event, moment.phase, moment.whose)
    if when and when.said == "earlier this" and event.objects[:1] and scope.home == "card":
        kind = scope.vocabulary.verbs[event.verbs[0]].parameters[0].kind  # which leaves out this very card
        others = e.all_of([event.objects[0].test or e.ALWAYS, e.Not(e.Among(e.THIS))])
        event = events.about(event, others) if kind == "card" else event
    return e.Times(event, periods.so_far(when, scope) if when else scope.since or TURN)
