"""Lowers clauses that stay in force: prohibitions, permissions, duties and changes to stats."""

from collections.abc import Sequence

from attrs import evolve

from cardlang.lexicon.built_in_verbs import PLAY, WORTH
from cardlang.lower import (
    allowances,
    card_texts,
    conditions,
    events,
    modifiers,
    periods,
    permissions,
    primitives,
    subjects,
)
from cardlang.lower.arguments import value_of
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Lapse, Scope
from cardlang.resolve.descriptions import Description
from cardlang.resolve.pronouns import HOST
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Adjunct, Clause, Period, Phrase, Proviso, Purpose, Value, Word, is_word, plain
from cardlang.semantics.mistakes import Mistake, misfit, senseless
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Restriction
from cardlang_engine.effects.instructions import Moment
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.rulebook import AFFECT, TARGET, TURN

_THIS = e.Among(e.THIS)
_FOR_THE_TURN = Lapse(e.ALWAYS, Moment(TURN, True))


def abilities(
    clause: Clause, adjuncts: Sequence[Adjunct], scope: Scope
) -> tuple[list[Ability], Sequence[Adjunct]] | None:
    """The clause as standing text, with the adjuncts that are left over. None if it is an instruction."""
    if counted := allowances.allowances(clause, adjuncts, scope):
        return counted
    builtin, helpers = primitives.builtin(clause, scope), clause.helpers
    changes = (builtin in ("get", "gain", "lose", "give") and not helpers) or helpers == ("have",)
    if not changes and _says_only(clause, adjuncts):
        return [_only(clause, adjuncts, scope)], [
            one for one in adjuncts if isinstance(one, Period) and one.is_duration
        ]
    permission = permissions.from_elsewhere(clause, scope)
    found = [permission] if permission else card_texts.abilities(clause, builtin, scope)
    found = found or modifiers.of_tests(clause, builtin, scope)
    if found is not None:
        pass
    elif changes:
        found = modifiers.had(clause, builtin, scope)
    elif helpers == ("be",) and not clause.verbs and (told := plain(clause.object)) and told.is_word("unaffected"):
        found = [_unaffected(clause, told, scope)]
    elif (builtin == "count as" and not helpers) or (helpers == ("be",) and not clause.verbs):
        purposes: list[str | None] = [_purpose(one, scope) for one in adjuncts if isinstance(one, Purpose)]
        found = [one for purpose in purposes or [None] for one in modifiers.counts_as(clause, purpose, scope)]
        adjuncts = [one for one in adjuncts if not isinstance(one, Purpose)]
    elif builtin == WORTH or builtin in scope.vocabulary.stat_verbs:
        found = modifiers.valued(clause, scope)
        adjuncts = [one for one in adjuncts if not (isinstance(one, Purpose) and _purpose(one, scope))]
    elif clause.verbs and (force := _force(clause, scope)):
        if "have" in helpers:
            raise senseless(clause)
        verbs = [scope.vocabulary.verbs[word.meaning.verb] for word in clause.verbs]
        unlike = len({tuple(p.kind for p in verb.parameters[:1]) for verb in verbs}) > 1 and clause.object is None
        apart = [clause._replace(verbs=(word,)) for word in clause.verbs] if unlike and force == "cannot" else [clause]
        found = [_restriction(force, one._replace(subject=None) if n else one, scope) for n, one in enumerate(apart)]
        scope.take(clause, "can", "may", "must", "not")
    if found is None:
        return None
    scope.use_all(clause.verbs)
    return list(found), adjuncts


def _purpose(purpose: Purpose, scope: Scope) -> str:
    meaning = scope.use(purpose.verb)
    return meaning if isinstance(meaning, str) else str(meaning.verb)


def _unaffected(clause: Clause, told: Phrase, scope: Scope) -> Restriction:
    """Said in answer to something, it lasts for the rest of the Turn."""
    if clause.prepositions != ["by"]:
        raise senseless(clause, 'Say by what, as in "unaffected by it".')
    scope.use(told.words[-1])
    shielded = description(clause.subject, scope) if clause.subject else Description(True, known=scope.you)
    source = description(value_of(clause.arguments[0]), scope)
    if source.players or not shielded.players or source.known == e.THIS:
        raise senseless(clause, "It is a player who is unaffected, and by another card.")
    if not (scope.standing or scope.timed):
        scope.lapse = _FOR_THE_TURN
    return Restriction("cannot", e.Pattern((AFFECT,), source=e.Role(source.test), objects=(e.Role(shielded.test),)))


def _force(clause: Clause, scope: Scope) -> str | None:
    if clause.negated and clause.modal in ("can", "may", "must", "do"):
        return "cannot"
    needs_permission = all(scope.vocabulary.verbs[word.meaning.verb].needs_permission for word in clause.verbs)
    if clause.modal == "can" or (clause.modal == "may" and clause.passive):
        if needs_permission:
            return "can"
        hint = 'To offer it, write "you may". If a text must allow it, give the verb "Needs permission: yes".'
        raise Mistake("needless", f"Nothing needs permission to {clause.verbs[0].meaning.verb}", clause, hint)
    about_this = _is_this(clause.subject)
    if clause.modal == "must" and (
        scope.timed or scope.during or (scope.standing and (about_this or scope.home == "rule"))
    ):
        return "must"
    on_this = (clause.subject is None or about_this) and not clause.helpers
    return "can" if needs_permission and on_this and _leaves_room(clause, scope) else None


def _is_this(value: Value | None) -> bool:
    return (phrase := plain(value)) is not None and phrase.marks == ("this",)


def _leaves_room(clause: Clause, scope: Scope) -> bool:
    """ "Links to a Beast" names every object but one, which is the card that says so."""
    parameters = scope.vocabulary.verbs[clause.verbs[0].meaning.verb].parameters
    return scope.home == "card" and len(clause.arguments) + (clause.object is not None) < len(parameters)


def _restriction(force: str, clause: Clause, scope: Scope) -> Restriction:
    signature = scope.vocabulary.verbs[clause.verbs[0].meaning.verb]
    if signature.name == "choose" and force == "cannot" and scope.home == "card":
        clause = clause._replace(verbs=(so.verb(TARGET, clause.verbs[0]),))
        signature = scope.vocabulary.verbs[TARGET]
    subject, rest = subjects.subject_of(clause, scope, False), clause._replace(subject=None)
    if signature.name == AFFECT and not (scope.standing or scope.timed):  # as for "unaffected"
        scope.lapse = _FOR_THE_TURN
    if not signature.needs_permission or clause.passive or events.acts_itself(subject, signature, scope):
        return Restriction(force, events.pattern(rest, scope, subject))  # type: ignore[arg-type]
    # The card that a permission is about takes the place of the object that is left out.
    part, event = events.role(subject, clause.subject, scope), events.pattern(rest, scope)
    gaps = [index for index, role in enumerate(event.objects) if role == e.Role()]
    if not gaps:
        raise senseless(clause)
    if gaps == [0] and subject.known == e.THIS and signature.attaches and scope.referents:  # "Joins a Beast. It ..."
        scope.mention(scope.referents[-1]._replace(things=HOST, plural=False, verb=signature.name, event=0))
    objects = (*event.objects[: gaps[0]], part, *event.objects[gaps[0] + 1 :])
    return Restriction(force, evolve(event, objects=objects))  # type: ignore[arg-type]


def _says_only(clause: Clause, adjuncts: Sequence[Adjunct]) -> bool:
    return "only" in clause.helpers or _only_before(clause.subject) or any(map(_is_only, adjuncts))


def _is_only(adjunct: Adjunct) -> bool:
    return is_word(adjunct, "only") or (isinstance(adjunct, Proviso) and adjunct.word == "only if")


def _only_before(subject: Value | None) -> bool:
    return isinstance(subject, Phrase) and subject.marks[:1] == ("only",)


def only_for(heading: Value, scope: Scope) -> Restriction:
    """ "Dealer only." "Dawn Phase only." """
    if scope.home != "card" or PLAY not in scope.vocabulary.verbs:
        raise senseless(heading)
    actor = scope.fresh("that player")
    if (phase := plain(heading)) and sort_of(phase, scope) == "phase":
        allowed = periods.Time("during", periods.phase_of(phase, scope)[0]).condition
    elif (who := _allowed(heading, scope)).players:
        allowed = e.Matches(actor, who.test)
    else:
        raise misfit(heading, "a player")
    return Restriction("cannot", e.Pattern((PLAY,), e.Role(None, actor), objects=(e.Role(_THIS),)), negate(allowed))


def _allowed(subject: Value, scope: Scope) -> Description:
    if isinstance(subject, Phrase) and scope.take(subject, "only"):
        subject = subject.without("only")
    return description(subject, scope)


def _only(clause: Clause, adjuncts: Sequence[Adjunct], scope: Scope) -> Restriction:
    """Forbids the verb except for this subject, at these times and on these conditions."""
    if not clause.verbs or clause.negated or clause.modal not in (None, "can", "may"):
        raise senseless(clause)
    scope.take(clause, "only", "can", "may")
    limits_subject = clause.helpers[:1] == ("only",) or _only_before(clause.subject)
    who = _allowed(clause.subject, scope) if limits_subject and clause.subject else None
    tests: list[e.Test] = []
    if who and not who.players:  # "only Beasts can attack"
        event = events.pattern(clause._replace(subject=None), scope, Description(tests=(), extent="a", nouns=who.nouns))
        part = event.objects[0] if clause.passive else event.actor if event.actor.name else event.source
        tests.append(e.Matches(part.name or e.THIS, who.test))
    elif who or (clause.subject is None and not clause.passive):
        event = events.pattern(clause._replace(subject=None), scope, Description(True, extent="a"))
        tests += [e.Matches(event.actor.name, who.test)] if who and event.actor.name else []
    else:
        event = events.pattern(clause, scope)
    of_this = clause.object is None and not (clause.passive and clause.subject) and not (who and not who.players)
    if of_this and scope.home == "card" and event.objects:
        event = events.about(event, _THIS)
    elif clause.subject is None and not _is_this(clause.object):  # "Draw a card only if ..." is no ban on drawing
        raise senseless(clause, 'Write "if" for an instruction, or "You can only ..." for a rule.')
    for one in adjuncts:
        if isinstance(one, Proviso) and one.word in ("if", "only if", "while", "when") and not one.meanwhile:
            tests.append(conditions.condition(one.condition, scope))
        elif isinstance(one, Period) and one.use in ("during", "outside") and not one.is_duration:
            tests.append(periods.time(one, scope).condition)
        elif isinstance(one, Word) and one.meaning == "only":
            scope.use(one)
    main = scope.vocabulary.verbs[event.verbs[0]].main
    if not tests and clause.subject and clause.object and main == 0 and (allowed := event.objects[0].test):
        return Restriction("cannot", events.about(event, negate(allowed)))  # "can only raid tired Guards"
    if not tests:
        raise Mistake("missing-words", "Only when, or by whom?", clause, 'Add "during ..." or "if ...".')
    return Restriction("cannot", event, negate(e.all_of(tests)))
