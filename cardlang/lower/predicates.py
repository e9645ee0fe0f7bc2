"""What a condition says of one subject: what it is, has, has done or can do."""

from cardlang.lexicon.built_in_verbs import WORTH
from cardlang.lexicon.grid_words import BEARINGS, Line
from cardlang.lower import acts, events, grids, history, places, possession, under_way
from cardlang.lower.arguments import fit, incomplete, value_of
from cardlang.lower.noun_phrases import description, everyone
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, outcomes, references
from cardlang.resolve.descriptions import Description
from cardlang.resolve.verb_zones import might_change, zones_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Argument,
    Clause,
    Period,
    Phrase,
    Relative,
    Value,
    Word,
    plain,
)
from cardlang.semantics.mistakes import Mistake, misfit, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Modifier
from cardlang_engine.effects.instructions import Act, Change
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find


def unless_denied(clause: Clause, found: list[e.Test], scope: Scope) -> list[e.Test]:
    return [negate(e.all_of(found))] if scope.take(clause, "not") else found


def predicate(subject: Description, clause: Clause, scope: Scope) -> e.Test:
    return e.all_of(predicates(subject, clause, scope))


def predicates(subject: Description, clause: Clause, scope: Scope) -> list[e.Test]:
    period, told, verb = clause.when if isinstance(clause.when, Period) else None, clause.object, clause.verb
    if period and not clause.looks_back:
        return _first_of_its_kind(subject, clause, period, scope)
    builtin = verb if verb and scope.vocabulary.verbs[verb].block is None else None
    stated = told is not None and clause.modal in (None, "do") and not clause.arguments
    this_way = clause.when if isinstance(clause.when, Word) and clause.when.meaning == "this way" else ()
    if stated and told and builtin in ("control", "own") and subject.players:
        found = possession.claims(subject, told, scope, builtin)
    elif stated and told and builtin and (builtin == WORTH or builtin in scope.vocabulary.stat_verbs):
        found = [possession.valued(subject, builtin, told, scope)]
    elif under_way.is_going_on(clause):
        found = [under_way.doing(subject, clause, scope)]
    elif builtin == "share" and clause.modal in (None, "do") and not subject.players:
        found = [e.Matches(subject.things, _shares(clause, scope))]
    elif clause.verbs and scope.take(clause, "can", "may"):
        found = [e.any_of([_can(subject, clause._replace(verbs=(one,)), scope) for one in clause.verbs])]
    elif clause.modal not in (None, "do"):
        raise senseless(clause)
    elif _is_attached(clause, scope):
        hosts = e.Count(e.Related("host", subject.things))
        found = [attached(subject.things, verb, one, scope) for one in clause.arguments] or [e.Compare(hosts, ">=", 1)]
    elif verb == "win" and scope.home == "ruling" and clause.looks_back and not (period or told):
        found = [e.Won(subject.things)]
    elif period is None and verb and (earlier := history.outcome_of(clause, scope)):
        scope.use_all(this_way)
        found = [history.came_about(subject, clause, earlier, scope)]
    elif clause.looks_back or (period is None and history.as_a_result(subject, clause, scope)):
        scope.use_all(this_way if history.as_a_result(subject, clause, scope) else ())
        found = [history.happened(subject, clause, scope)]
    elif not clause.verbs and "have" in clause.helpers and told is not None and not clause.arguments:
        found = _as_it_was(subject, clause, possession.claims(subject, told, scope), scope)
    elif not clause.verbs and "be" in clause.helpers and "have" not in clause.helpers:
        found = _as_it_was(subject, clause, _is(subject, clause, scope), scope)
    else:
        hint = 'A condition says what is so, as in "if you have ..." or "if you have played ... this Turn".'
        raise Mistake("not-a-condition", "{} is not true or false", clause, hint, True)
    scope.use_all(clause.verbs)
    return unless_denied(clause, found, scope)


def _shares(clause: Clause, scope: Scope) -> e.Test:
    """ "Shares a type with it", or a name, or a stat."""
    what, other = clause.object, clause.arguments[0].value if clause.prepositions == ["with"] else None
    if not isinstance(what, Phrase) or what.last is None or what.posts or other is None or isinstance(other, Word):
        raise senseless(clause, 'Write it as in "shares a type with it".', weak=True)
    scope.take(what, "a", "an")
    scope.use(what.words[-1])
    with scope.having(possessor=None):
        cards = defaults.placed(description(other, scope), scope)
    if cards.players or cards.extent in ("all", "no", "count"):
        raise senseless(other, 'Name one card, or write "a" for any of several.')
    if what.is_word("type", "name"):
        return (e.Akin if what.is_word("type") else e.Namesake)(cards.things)
    if what.last.name not in scope.vocabulary.stats:
        raise misfit(what, "a type, a name or a stat")
    return e.Akin(cards.things, what.last.name)


def _as_it_was(subject: Description, clause: Clause, found: list[e.Test], scope: Scope) -> list[e.Test]:
    """The past tense asks how things stood before the last instruction, which may have changed just that."""
    if not clause.past or scope.replacing:  # "instead" is asked before either is done
        return found
    measures = {one.name for one in find(tuple(found), e.Measure)}
    states = {one.name for one in find(tuple(found), e.InState)}
    earlier, counters = (scope.so_far, scope.last), measures & scope.vocabulary.counters.keys()
    placed = find(tuple(found), e.Within) and any(any(zones_of(act.verb, scope)) for act in find(earlier, Act))
    changed = {one.measure for one in find(earlier, Modifier)}
    if any(scope.vocabulary.measured_on(one.counter) == "card" for one in find(earlier, Change)):
        changed |= scope.vocabulary.stats.keys()  # a rule may work a stat out from the counters on a card
    asked = any(might_change(name, earlier, scope) for name in (*counters, *states))
    if asked or measures & changed or (placed and subject.players):
        raise senseless(clause, "Ask this first, and then say what changes it.")
    return found


def _first_of_its_kind(subject: Description, clause: Clause, period: Period | None, scope: Scope) -> list[e.Test]:
    """ "This is the first Spell you play this Turn"."""
    told = clause.object
    last = told.posts[-1] if isinstance(told, Phrase) and told.posts and told.marks == ("the", "first") else None
    if not (isinstance(told, Phrase) and isinstance(last, Relative) and last.how == "gapped") or clause.verbs or period:
        raise senseless(period or clause)
    inner = last.clauses[0]
    if inner.subject is None or not inner.verbs or subject.known is None or not isinstance(inner.when, Period):
        raise senseless(clause)
    scope.use_all(told.determiners)
    one = told._replace(determiners=(), number=so.number(1), posts=told.posts[:-1])
    with scope.having(at_least=False):
        return [history.happened(description(inner.subject, scope), inner._replace(object=one), scope)]


def _is(subject: Description, clause: Clause, scope: Scope) -> list[e.Test]:
    """What follows "is": a description, a place or a state."""
    told, tests = clause.object, []
    if isinstance(told, Phrase) and told.marks == ("the", "first") and told.posts:
        return _first_of_its_kind(subject, clause, None, scope)
    if told is not None:
        sole = isinstance(told, Phrase) and "only" in told.marks and scope.take(told, "only")
        with scope.having(referents=scope.referents):
            kind = description(told.without("only") if sole else _as_a_kind(told, subject, scope), scope)  # type: ignore[union-attr]
        if kind.players != subject.players and not scope.vocabulary.cards_act:
            raise misfit(told, f"something that a {'player' if subject.players else 'card'} can be")
        if kind.extent in ("count", "no", "all", "down to") or e.Among(e.Related("host", subject.things)) in kind.tests:
            raise senseless(told)
        tests.append((defaults.placed(kind, scope) if kind.extreme or sole else kind).test)
        if subject.plural and getattr(told, "marks", ()) == ("both",) and not clause.arguments:
            return [e.Matches(subject.things, tests[0]), e.Compare(e.Count(subject.things), ">=", 2)]
        if sole and not clause.arguments:  # "your only Beast"
            return [e.Matches(subject.things, tests[0]), e.Compare(e.Count(e.Select(tests[0])), "==", 1)]
    for argument in clause.arguments:
        preposition, value = argument
        if subject.players or preposition == "state" or told is not None:
            raise senseless(argument)
        if isinstance(value, Word) and value.meaning in scope.vocabulary.zones:
            tests.append(e.Within(scope.use(value)))
        elif isinstance(value, Word) and isinstance(value.meaning, Line) and value.key == "in":
            tests += [*grids.in_line(scope.use(value), scope), grids.on_a_grid(scope)]
        elif preposition in (*BEARINGS, "adjacent to") and not isinstance(value, Word):
            beside = so.qualifier("NEAR", value, preposition)
            tests += scope.compiler.qualified(Description(), beside, (), scope).tests
        elif preposition in ("in", "on", "on top of") and (phrase := plain(value)):
            tests.append(places.location(preposition, [phrase], scope))
        else:
            raise senseless(argument)
    if not tests:
        raise Mistake("missing-words", "{} leaves something out", clause, weak=True)
    return [e.Matches(subject.things, e.all_of(tests))]


def _as_a_kind(told: Value, subject: Description, scope: Scope) -> Value:
    """In "they are both Spells", "both" is about them. "Red" is "a red card"."""
    if (bare := plain(told)) and bare.last and bare.last.kind == "level" and not (bare.determiners or bare.number):
        return bare._replace(determiners=so.determiners("a"))
    if subject.plural and isinstance(told, Phrase) and told.marks in (("both",), ("all",)) and told.nouns:
        if told.marks == ("both",) and (several := outcomes.known_as(subject.known, scope)):
            references.both_of(several, told.determiners)
        scope.use_all(told.determiners)
        return told._replace(determiners=())
    return told


def _is_attached(clause: Clause, scope: Scope) -> bool:
    """ "It is attached to it", or "it is joined", with the game's own verb, unless "Joined" is also a type."""
    if not (clause.verb and clause.passive) or clause.looks_back or clause.object or clause.arguments[1:]:
        return False
    signature = scope.vocabulary.verbs[clause.verb]
    is_a_type = not clause.arguments and signature.past.casefold() in map(str.casefold, scope.vocabulary.types)
    return (signature.attaches and not is_a_type) or (clause.verb == "attach" and bool(clause.arguments))


def attached(card: e.Things, verb: str | None, argument: Argument, scope: Scope) -> e.Test:
    if argument.preposition != "to":
        raise senseless(argument)
    other = plain(value_of(argument))
    by_name = other is not None and other.last is not None and other.last.kind == "card"
    if by_name and verb != "attach" and card != e.THIS and scope.home == "card":
        raise unclear("Is it on {}, or is that card on it?", other, 'If it is on that card, write "attached to".')
    return e.Matches(card, e.Among(e.Related("attachment", everyone(value_of(argument), scope))))


def have_passed(players: e.Things, clause: Clause, scope: Scope) -> e.Test:
    if not scope.in_loop or clause.when or clause.object or clause.arguments or clause.modal or clause.negated:
        raise senseless(clause, 'Passing counts only after "until", where players go on until they pass.')
    scope.use_all(clause.verbs)
    return e.Passed(players)


def _can(subject: Description, clause: Clause, scope: Scope) -> e.Test:
    """That the rules allow something or, of a card, that its text could do it."""
    (signature,) = events.signatures(clause, scope)
    given, _ = fit(signature, clause.object, clause.arguments)
    actor, filler = scope.you, [subject.things]
    if clause.passive:
        if not given or given[0] is not None:
            raise senseless(clause)
    elif events.acts_itself(subject, signature, scope):
        actor = filler.pop()
    elif not signature.needs_permission:
        if not given or given[0] is None:
            raise incomplete(clause, signature)
        return e.Reaches(subject.things, signature.name, everyone(value_of(given[0]), scope))
    objects = []
    with scope.having(actor=actor, referents=scope.referents):
        for index, argument in enumerate(given):
            if argument is None and not filler:
                raise incomplete(clause, signature)
            objects.append(filler.pop() if argument is None else acts.candidates(signature, index, argument, scope))
    return e.Able(signature.name, actor, tuple(objects))
