"""Lowers one clause with its adjuncts, as standing text or as an instruction."""

from collections.abc import Sequence
from typing import TypeAlias

from attrs import evolve

from cardlang.lower import adjuncts, keywords, prevention, primitives, static_abilities
from cardlang.lower.choosing import choice
from cardlang.lower.commands import command, commands
from cardlang.lower.joining import CHOSEN, Follow, Part, refers_into
from cardlang.lower.scope import Scope
from cardlang.lower.wrapping import conditioned
from cardlang.resolve import defaults, passing_over
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Adjunct,
    Arithmetic,
    Clause,
    Listed,
    Manner,
    Period,
    Phrase,
    Printed,
    Proviso,
    Step,
    Word,
    is_qualifier,
    is_word,
    plain,
)
from cardlang.semantics.mistakes import senseless, unclear
from cardlang.semantics.stat_changes import CHANGE
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Copy, CountsAs, Grant, Loss, Modifier
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import IN_PLAY

Change: TypeAlias = Modifier | Grant | CountsAs | Loss | Copy
_THIS_IS_IN_PLAY = e.Matches(e.THIS, e.Within(IN_PLAY))


def step(form: Step, scope: Scope) -> list[Part]:
    core, qualifiers = form
    if qualifiers[1:]:  # "at the start of your Turn unless you pay" is paid then
        qualifiers = tuple(sorted(qualifiers, key=lambda one: isinstance(one, Period) and one.use == "at"))
    with scope.having(
        timed=scope.timed,
        standing=scope.standing,
        in_loop=scope.in_loop,
        spent=scope.spent,
        later=False,
        pricing=False,
        prelude=(),
    ):
        for qualifier in qualifiers:
            adjuncts.foresee(qualifier, scope)
            if isinstance(qualifier, Proviso) and qualifier.word == "whenever":
                scope.timed = False  # it is the waiting that lasts
        if isinstance(core, Word):
            return _nothing(core, qualifiers, scope)
        if isinstance(core, Printed) and scope.in_a_menu and scope.bearer and scope.bearer.stays and not core.number:
            gift = Phrase(nouns=((so.noun(core.word.meaning, "keyword", tokens=core.word.tokens),),))
            core = Clause(so.THIS_CARD, (so.verb("gain"),), gift)
        if isinstance(core, Printed):
            return _standing([*keywords.keyword(core, scope)], qualifiers, form, scope)
        if (
            core.verb == "choose"
            and core.object is None
            and core.subject
            and (scope.tied or any(is_word(one, "on a tie") for one in qualifiers))
        ):
            scope.use_all((core.verbs, core.subject if getattr(core.subject, "stands_for", "") == "you" else ()))
            return _wrapped([CHOSEN], qualifiers, scope)
        return _clause(core, qualifiers, form, scope)


def _nothing(word: Word, qualifiers: Sequence[Adjunct], scope: Scope) -> list[Part]:
    if word.meaning == "the choices must be different":  # as those of one menu always are
        if not any(offer.count > 1 for offer in find(scope.so_far, i.Offer)) or qualifiers:
            raise senseless(word, 'It goes after "Choose two:".')
        return scope.use(word) and []
    return _wrapped([i.NOTHING if scope.use(word) == "nothing happens" else Follow("tie", CHOSEN)], qualifiers, scope)


def _wrapped(parts: list[Part], qualifiers: Sequence[Adjunct], scope: Scope) -> list[Part]:
    for qualifier in qualifiers:
        parts = adjuncts.adjunct(qualifier, scope, command, ())(parts)
    return parts


def _clause(clause: Clause, qualifiers: Sequence[Adjunct], form: Step, scope: Scope) -> list[Part]:
    clause = _sitting_out(clause, scope)
    scope.spent += passing_over.gone(clause, scope)
    if qualifiers:
        _check_reach(clause, qualifiers)
    if clause.auxiliaries:
        scope.standing &= not clause.says("then")
        never_stands = scope.bearer is not None and not scope.bearer.stays
        scope.for_good |= scope.take(clause, "permanently") | (scope.take(clause, CHANGE) and never_stands)
    if clause.verb == "prevent" and scope.event is None and primitives.builtin(clause, scope):
        return _standing([*prevention.shield(clause, scope)], qualifiers, form, scope)
    found = static_abilities.abilities(clause, qualifiers, scope)
    if found is None:
        return commands(clause, qualifiers, scope)
    scope.take(clause, *["instead"] * scope.replacing)
    if found[1][1:]:  # in "+1 Might in the Dawn only", the last word says what the others already do
        scope.use_all([one for one in found[1] if is_word(one, "only")])
    return _standing([*found[0]], found[1], form, scope)


def _sitting_out(clause: Clause, scope: Scope) -> Clause:
    """ "They are out of the round" is what they become."""
    told, states = plain(clause.object), scope.vocabulary.states
    if clause.verbs or clause.helpers != ("be",) or clause.past or not told or not told.last:
        return clause
    state = states[told.last.name] if told.last.kind == "state" else None
    if not state or not (
        state.flag("Sits out") or ((scope.timed or not scope.standing) and state.text("Of").casefold() == "players")
    ):
        return clause
    return so.helped(clause._replace(verbs=(so.verb("become"),)))


def _check_reach(clause: Clause, qualifiers: Sequence[Adjunct]) -> None:
    """In "+1 Card, +1 fame per Beast" and "draw 1, or 2 if ...", the last words are about the last item alone."""
    value = clause.object
    priced = isinstance(value, Phrase) and value.posts and is_qualifier(value.posts[-1], "VALUED")
    after_a_comma = isinstance(value, Listed) and value.comma
    closes_a_series = isinstance(value, Listed) and value.joiner == "and" and len(value.items) > 2
    for one in qualifiers:
        per = isinstance(one, Manner) and one.how == "for each"
        if priced and per and one.word and one.word.meaning == "per":  # type: ignore[union-attr]
            raise senseless(one, 'Write "equal to", or "For each ..., ...".')  # "costing up to 1 per Beast"
        if per and isinstance(value, Arithmetic) and value.operator.meaning in ("plus", "minus"):
            raise unclear(
                "{} could multiply the whole sum, or its last part", one, "Give each part a sentence of its own."
            )
        if per and isinstance(value, Listed) and not value.comma and clause.bare and value.joiner == "and":
            raise unclear(
                "{} could be for each bonus, or for the last", one, 'Start with "For each ...,", or use two lines.'
            )
        condition = isinstance(one, Proviso) and one.word in ("if", "unless", "while")
        if after_a_comma and (per or (condition and not closes_a_series)):
            raise senseless(one, "Give each part a sentence of its own.", weak=True)


def _standing(parts: list[Part], qualifiers: Sequence[Adjunct], form: Step, scope: Scope) -> list[Part]:
    """A change that an instruction makes to a card, with no word of how long it lasts, lasts for good."""
    parts = _lapsing(parts, form, scope)
    done = {one.things for one in scope.referents if one.verb and not isinstance(one.things, e.Related)} - {e.YOU}
    made = (
        scope.prelude
        or scope.for_good
        or not scope.standing
        or (done and not done.isdisjoint(find(tuple(parts), e.Ref)))
    )
    if scope.timed and not (scope.pricing or scope.during) and parts and all(isinstance(one, Change) for one in parts):
        parts = [*_for_those_there([one for one in parts if isinstance(one, Change)], qualifiers, scope)]
    if made and not scope.timed and all(isinstance(part, Change) for part in parts):
        changes = [part for part in parts if isinstance(part, Change)]
        parts = _for_good(changes, qualifiers, form, scope)
    parts = _wrapped(parts, qualifiers, scope)
    about_the_done = done and not scope.timed and not done.isdisjoint(find(tuple(parts), e.Ref))
    if about_the_done and all(isinstance(part, Modifier) for part in parts):
        parts = [i.Lasting(part, None) for part in parts if isinstance(part, Ability)]  # "for each card discarded"
    if scope.prelude and not scope.timed and any(isinstance(part, Ability) for part in parts):
        raise senseless(
            form, 'Text that always applies cannot roll dice or make a choice. Say how long it lasts: "this Turn".'
        )
    if any(refers_into(one, tuple(parts)) for one in scope.prelude):
        raise senseless(form, 'To choose or roll for each of them, start with "For each".')
    return [*scope.prelude, *parts]


def _lapsing(parts: list[Part], form: Step, scope: Scope) -> list[Part]:
    lapse, scope.lapse = scope.lapse, None
    if lapse is None:
        return parts
    if lapse.once:
        return [i.Lasting(part, None, once=True) for part in parts if isinstance(part, Ability)]
    if lapse.none_yet != e.ALWAYS and not scope.pricing:  # only a price matters before the card is played
        raise senseless(form, 'Write "The next time you ..., it ...".')
    limited = [_so_far(part, lapse.none_yet) for part in parts if isinstance(part, Ability)]
    if lapse.recurs:  # it is cheaper for nobody else
        return conditioned([*limited], e.Matches(e.ACTIVE_PLAYER, e.Among(scope.you)), form, scope)
    return [i.Lasting(part, lapse.until) for part in limited]


def _for_good(changes: list[Change], qualifiers: Sequence[Adjunct], form: Step, scope: Scope) -> list[Part]:
    changes = _for_those_there(changes, qualifiers, scope)
    if _says_what_the_card_does(form.core, scope) and not qualifiers:
        if not scope.choose(form, "{} could last while this card is in play, or for good", None, None):
            changes = [evolve(one, condition=e.all_of([one.condition, _THIS_IS_IN_PLAY])) for one in changes]
    return [i.Lasting(change, None) for change in changes]


def _for_those_there(changes: list[Change], qualifiers: Sequence[Adjunct], scope: Scope) -> list[Change]:
    """ "When this is played, your Beasts get +1 Might" does nothing for those that come later."""
    test = changes[0].subject.test if changes else None
    if test and scope.home == "card" and not scope.otherwise and all(one.subject.test == test for one in changes):
        about_each = changes[0].subject.name is not None and any(isinstance(one, Proviso) for one in qualifiers)
        on_the_table = not scope.timed or (defaults.zones_in((test,)))
        if _is_open_ended(test) and on_the_table and not about_each and not (scope.topic and scope.topic.players):
            scope.prelude += (choice(False, scope.you, e.Select(test), those := scope.fresh("them")),)
            changes = [evolve(one, subject=evolve(one.subject, test=e.Among(those))) for one in changes]
    return changes


def _is_open_ended(test: e.Test) -> bool:
    """Whether other cards could come to pass it later."""
    fixed = (part.things for part in e.conjuncts(test) if isinstance(part, e.Among))
    return not any(
        isinstance(one, e.Ref | e.Involved | e.Group) or getattr(one, "relation", "") == "host" for one in fixed
    )


def _says_what_the_card_does(core: object, scope: Scope) -> bool:
    """ "Doubles the Might of a Beast" may be true only while the card is there to do it."""
    if not (isinstance(core, Clause) and scope.standing and scope.prelude and scope.bearer and scope.bearer.stays):
        return False
    describes = any(word.meaning == CHANGE and word.key == "third" for word in core.auxiliaries)
    return describes or (core.verb == "give" and core.subject is None and "base" not in core.verbs[0].meaning.tenses)


def _so_far(ability: Ability, none_yet: e.Test) -> Ability:
    """ "The next Spell you play" is still that Spell while it is being played and paid for."""
    name = ability.subject.name if isinstance(ability, Modifier) else None
    if name and isinstance(none_yet, e.Compare) and isinstance(done := none_yet.left, e.Times):
        others = e.Role(e.all_of([done.pattern.objects[0].test or e.ALWAYS, e.Not(e.Among(name))]))
        none_yet = evolve(none_yet, left=evolve(done, pattern=evolve(done.pattern, objects=(others,))))
    return evolve(ability, condition=none_yet)
