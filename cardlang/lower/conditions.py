"""Lowers claims about the game: what something is, has, can do or has done."""

from cardlang.lower import amounts, dice, grids, history, periods, places, possession
from cardlang.lower.arguments import value_of
from cardlang.lower.choosing import counted, one_of
from cardlang.lower.noun_phrases import description, descriptions
from cardlang.lower.predicates import have_passed, predicate, predicates, unless_denied
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, outcomes, passing_over, references
from cardlang.resolve.descriptions import Description
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Bounded,
    Clause,
    Condition,
    Junction,
    Period,
    Phrase,
    Value,
    listed,
    plain,
)
from cardlang.semantics.mistakes import Mistake, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find


def condition(form: Condition, scope: Scope) -> e.Test:
    return e.all_of(claims(form, scope))


def claims(form: Condition, scope: Scope) -> list[e.Test]:
    """Everything that a condition asserts, in the order written."""
    if isinstance(form, Junction):
        parts = [claims(part, scope) for part in form.parts]
        return [one for part in parts for one in part] if form.word == "and" else [e.any_of(map(e.all_of, parts))]
    if form.subject is None:
        raise Mistake("missing-words", "Who or what is {} about?", form, weak=True)
    before = scope.prelude
    with scope.having(quantifiers=(), as_subject=False):
        found = _claims(form, form.subject, scope)
        for each, those in reversed(scope.quantifiers or ()):
            found = [possession.quantified(each, those, e.all_of(found), scope)]
    if scope.prelude != before:
        raise senseless(form, "A condition cannot roll dice or make a choice. Do that in a sentence before it.")
    return found


def _claims(clause: Clause, subject: Value, scope: Scope) -> list[e.Test]:
    head, timeless = plain(subject), not isinstance(clause.when, Period)
    if (
        timeless
        and clause.says("already")
        and "be" in clause.helpers
        and isinstance(scope.last, Act)
        and not scope.replacing
    ):
        if scope.last.verb in (clause.verb, *(word.meaning.name for word in getattr(clause.object, "words", ()))):
            raise senseless(clause, "Ask this first, and then say what changes it.")
    if (
        head
        and head.marks in (("that",), ("this",))
        and _is_the_last_act(head, scope)
        and not (clause.helpers or clause.arguments)
    ):
        if timeless and clause.object is not None and scope.last is not None and clause.verb:  # "if that destroys it"
            scope.use_all(head)
            as_passive = clause._replace(object=None, helpers=("be",))
            return _about(description(clause.object, scope), as_passive, scope)
    if timeless and (about_dice := dice.claim(clause, scope)):
        return [about_dice]
    if (
        clause.verb == "pass"
        and isinstance(subject, Phrase)
        and not subject.nouns
        and scope.take(subject, "both", "all")
    ):
        return [have_passed(e.Select(e.ALWAYS, True), clause, scope)]
    if (
        timeless
        and clause.modal not in ("can", "may", "must", "would")
        and (found := _impersonal(clause, subject, scope))
    ):
        return unless_denied(clause, found, scope)
    with scope.having(spent=scope.spent + passing_over.not_in_question(clause, scope)):
        joiner, subjects = descriptions(subject, scope)
    if clause.negated:
        require_one_answer(subject, subjects[0])
    if _asks_of_all_who_acted(subjects[0], clause, scope):
        raise senseless(subject, 'The players act one at a time. Write "if they did", for each of them.')
    tests = [test for one in subjects for test in _about(one, clause, scope)]
    return tests if joiner == "and" or len(subjects) == 1 else [e.any_of(tests)]


def _is_the_last_act(phrase: Phrase, scope: Scope) -> bool:
    """ "That", or "this harm"."""
    units = [scope.vocabulary.verbs[act.verb].parameters[:1] for act in find(scope.last, Act)]
    return not phrase.nouns or [word.meaning.name for word in phrase.words] in [[one[0].unit] for one in units if one]


def require_one_answer(form: object, subject: Description) -> None:
    """ "If they are not Spells" could ask it of each card, of all of them, or of any."""
    if subject.known is not None and subject.plural and not subject.players:
        hint = 'Write "if none of them ...", or name the cards that it is done to.'
        raise unclear("{} could be asked about one by one, or all together", form, hint)


def _asks_of_all_who_acted(subject: Description, clause: Clause, scope: Scope) -> bool:
    """After "each player discards a card": "if anyone discarded a Spell", "if no Spells were discarded"."""
    told = plain(clause.object) if not clause.verbs else None
    done = outcomes.of_verb(told.last.name if told and told.last and told.last.kind == "done" else clause.verb, scope)
    of_them_all = subject.indefinite or (not subject.players and "be" in clause.helpers and subject.known is None)
    return done is not None and isinstance(done.by, e.Ref) and done.by != scope.you and of_them_all


def _impersonal(clause: Clause, subject: Value, scope: Scope) -> list[e.Test]:
    """Claims with no card or player for a subject: about a number, a phase, a place, or what there is."""
    head, told, sort = plain(subject), clause.object, sort_of(subject, scope)
    if told is None:
        return []
    if (clause.verb == "contain" or (not clause.verbs and "have" in clause.helpers)) and not clause.arguments:
        return _contents(clause, subject, told, scope)
    if clause.verbs or "be" not in clause.helpers:
        return []
    if head and head.pronoun and head.stands_for == "there":
        scope.use(head.pronoun)
        return _there_is(told, clause, scope)
    if clause.arguments:
        return []
    if isinstance(subject, Phrase) and grids.is_a_space(subject) and (said := plain(told)) and said.is_word("empty"):
        return [scope.use(said.words[-1]) and grids.is_empty(subject, scope)]
    if sort == "amount":
        with scope.having(at_least=False):  # "until your life is 3" may be reached from either side
            return [amounts.compared(amounts.amount(subject, scope), told, scope)]
    said = plain(told)
    if sort == "place" and said and said.is_word("empty"):
        scope.use(said.words[-1])
        if head and head.last and not scope.vocabulary.zones[head.last.name].holder and set(head.marks) - {"the"}:
            raise senseless(subject)  # there is only one, so "a" means some part of it
        return [e.Compare(e.Count(e.Select(places.location_of(item, scope))), "<=", 0) for item in listed(subject)[1]]
    now = head and (head.stands_for in ("it", "unsaid") or (head.marks == ("this",) and not head.nouns))
    if now and said and sort_of(told, scope) == "phase":
        scope.use_all(head)
        return [periods.Time("during", periods.phase_of(said, scope)[0]).condition]
    if (
        head
        and head.stands_for == "unsaid"
        and said
        and sort_of(told, scope) == "things"
        and description(told, scope.branch()).players
    ):
        return claims(clause._replace(subject=so.YOU, auxiliaries=(), helpers=("be",)), scope)  # "if Dealer"
    return []


def _contents(clause: Clause, subject: Value, told: Value, scope: Scope) -> list[e.Test]:
    """ "Your hand has no Spells", "reveal your hand. If it contains ..."."""
    head, where = plain(subject), None
    no_one_card = clause.verb or not any(one.is_one_card for one in scope.referents)
    if head and head.stands_for == "it" and no_one_card and (shown := outcomes.group(scope)):
        scope.use_all(head)
        where = shown.tests
    elif sort_of(subject, scope) == "place":
        where = (places.location_of(subject, scope),)
    if where is None:
        return []
    scope.use_all(clause.verbs)
    return _so_many_in(told, where, scope)


def _so_many_in(told: Value, where: tuple[e.Test, ...] | None, scope: Scope) -> list[e.Test]:
    if isinstance(told, Phrase) and told.is_word("duplicate") and told.marks in (("no",), ("any",), (), ("a",)):
        scope.use_all((told.determiners, told.words[-1]))
        cards = description(so.phrase("all", so.noun("card"))._replace(posts=told.posts), scope).narrowed(*where or ())
        if not cards.tests:
            raise senseless(told, 'Say where, as in "among them".')
        alike = e.Compare(e.Count(cards.things, True), "==", e.Count(cards.things))
        return [alike if told.marks == ("no",) else negate(alike)]
    joiner, found = descriptions(told, scope)
    placed = (
        one.narrowed(*where) if where else possession.among_those_shown(one, scope) or defaults.placed(one, scope)
        for one in found
    )
    counts = [counted(one, scope) for one in placed]
    return counts if joiner == "and" else [e.any_of(counts)]


def _there_is(told: Value, clause: Clause, scope: Scope) -> list[e.Test]:
    """ "There is a Spell in your hand", "there are 3 or more wounds on it"."""
    if sort_of(told, scope) != "amount":
        return [] if clause.arguments else _so_many_in(told, None, scope)
    if not clause.arguments and scope.asked is not None and isinstance(told, Phrase) and not told.nouns:
        return [amounts.compared(scope.asked, told, scope)]  # "if there are 2 or more"
    if not clause.arguments:
        return [possession.measured(None, told, scope)]
    if clause.prepositions != ["on"]:
        raise senseless(clause)
    bearer = description(value_of(clause.arguments[0]), scope)
    return [possession.has(Description(bearer.players, known=one_of(bearer, told, scope)), told, scope)]


def such(each: e.Ref, claim: e.Test) -> e.Test:
    """A condition about one card as a test of it, in the same form that an adjective would give."""
    match claim:
        case e.Matches(things, test) if things == each and each not in find(test, e.Ref):
            return test
        case e.Not(inner):
            return negate(such(each, inner))
        case e.AnyOf(parts) | e.AllOf(parts) if all(isinstance(part, e.Matches | e.Not) for part in parts):
            return (e.any_of if isinstance(claim, e.AnyOf) else e.all_of)(such(each, part) for part in parts)
    return e.Such(each, claim) if each in find(claim, e.Ref) else claim


def _about(subject: Description, clause: Clause, scope: Scope) -> list[e.Test]:
    """A predicate of a subject that is one particular thing, or some, all or none of a kind."""
    if subject.extent == "down to":
        raise senseless(clause.subject)
    if subject.plural or subject.extent == "all":
        scope.take(clause, "each")
    one_of_them = subject.extent in ("the", "bare") and not subject.plural
    # In a ruling, a card's name before "has" is the one card of that name on the table.
    named = scope.home == "ruling" and subject.proper and clause.helpers[-1:] == ("have",) and not clause.verbs
    definite = one_of_them and (subject.players or named)
    subject = defaults.anywhere_laid_out(subject, scope) if definite else subject
    if clause.verb == "pass" and (definite or subject.known is not None or subject.extent == "all"):
        return [have_passed(subject.things, clause, scope)]
    if clause.verb == "win" and subject.players and subject.extent == "all":
        return predicates(Description(True, known=subject.things), clause, scope)
    if subject.known is not None or definite:
        if isinstance(subject.known, e.Top) and scope.vocabulary.zones[subject.known.place.zone].seen_by == "nobody":
            raise Mistake("hidden", "Nobody can see {}", clause.subject, "Reveal it or look at it first.")
        references.remember(subject, subject.things, scope)
        return predicates(subject._replace(known=subject.things, tests=(), extreme=None), clause, scope)
    each = scope.fresh("they" if subject.players else "it")
    one = Description(subject.players, known=each, nouns=subject.nouns)
    handled = any(isinstance(test, e.Among) and outcomes.was_handled(test.things, scope) for test in subject.tests)
    with scope.having(referents=(*scope.referents, one.referent(each)._replace(verb="choose" if handled else None))):
        test = such(each, predicate(one, clause, scope))

    def those(test: e.Test) -> Description:
        if subject.extreme:
            return subject._replace(extreme=None, tests=(defaults.placed(subject, scope).test, test))
        anywhere = clause.looks_back or history.outcome_of(clause, scope)
        return subject.narrowed(test) if anywhere else defaults.placed(subject.narrowed(test), scope)

    counted_up = isinstance(clause.object, Bounded) or getattr(clause.object, "number", None) is not None
    if subject.players and subject.plural and subject.extent == "bare" and counted_up:
        raise unclear("{} could be any one of them, each, or all together", clause.subject, 'Write "an" or "each".')
    if "both" in getattr(clause.subject, "marks", ()) and not subject.players and not clause.negated:
        return [e.Compare(e.Count(those(test).things), ">=", 2)]
    if one_of_them and clause.negated:
        return [e.Compare(e.Count(those(negate(test)).things), "<=", 0)]
    if subject.extent == "all" or (subject.plural and subject.extent in ("the", "bare") and not subject.proper):
        others = e.Select(e.all_of([defaults.placed(subject, scope).test, negate(test)]), subject.players)
        return [e.Compare(e.Count(others), "<=", 0)]
    return [counted(those(test), scope)]
