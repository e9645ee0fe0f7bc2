"""Lowers a clause into a kind of event: the thing that a trigger, a rule or a question is about."""

from collections.abc import Sequence

from attrs import evolve

from cardlang.lexicon.grid_words import Line
from cardlang.lexicon.inflection import singular
from cardlang.lexicon.vocabulary import Signature, Vocabulary
from cardlang.lower import grids, movements, quantities, rolls
from cardlang.lower.arguments import fit, value_of
from cardlang.lower.choosing import picked
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, verb_zones
from cardlang.resolve.descriptions import Description
from cardlang.resolve.referents import Referent
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Argument,
    Bounded,
    Clause,
    Listed,
    Phrase,
    Qualifier,
    Value,
    Word,
    plain,
    tokens_of,
    unbounded,
)
from cardlang.semantics.mistakes import Mistake, misfit, senseless
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import IN_PLAY, MOVE, RESOLVE, ROLLED, SWAP, TARGET, counter_verb
from cardlang_engine.state.movement import PRIMITIVES


def is_an_event(verb: Signature) -> bool:
    """Some built-in verbs change things outright, and nothing can respond to those."""
    return bool(verb.block) or verb.body is not None or verb.name in (*PRIMITIVES, RESOLVE, SWAP)


def role(cards: Description, form: object, scope: Scope) -> e.Role:
    """One part in an event, which later words can point back to."""
    if scope.in_a_trigger_opening and (cards.extent, cards.least, cards.most) == ("count", 1, None):  # "one or more"
        scope.used, scope.as_a_batch, name = scope.used | cards.counting, True, scope.fresh("them")
        scope.mention(cards.referent(name, plural=True)._replace(value=e.Count(name), verb="choose"))
        return e.Role(None if cards.test == e.ALWAYS else cards.test, name)
    if cards.random or cards.extent in ("no", "down to") or (cards.extent == "count" and cards.most != 1):
        raise senseless(form, 'This is about one card or player at a time: write "a" or "any".')
    scope.used |= cards.counting * (cards.least == 1) | cards.more * (cards.extent == "a")
    test = cards.test
    if isinstance(cards.known, e.Ref):
        return e.Role(test)
    name = scope.fresh("that player" if cards.players else "that card")
    scope.mention(cards.referent(name))
    if cards.plural and not cards.players:  # "your Beasts cannot ... unless they ..."
        scope.mention(cards.referent(name, plural=True))
    return e.Role(None if test == e.ALWAYS else test, name)


def acts_itself(subject: Description, signature: Signature, scope: Scope) -> bool:
    """Whether a subject is the one who acts, and not a card whose text makes something happen."""
    vocabulary = scope.vocabulary
    if subject.players or signature.doer or signature.body is not None or signature.name == TARGET:
        return subject.players or signature.name != TARGET
    leaves = [leaf for test in subject.tests for leaf in defaults.leaves(test)]
    types = {leaf.name for leaf in leaves if isinstance(leaf, e.OfType)} | subject.nouns
    if subject.known == e.THIS and scope.bearer:
        types.update(scope.bearer.types)
    types.update(*(vocabulary.card_types[leaf.name] for leaf in leaves if isinstance(leaf, e.Named)))
    return not types.isdisjoint(vocabulary.actor_types)


def _of_counter(clause: Clause, word: Word, vocabulary: Vocabulary) -> Signature | None:
    """To gain or lose so much of a counter is an event too."""
    phrase = plain(unbounded(clause.object)[1]) if clause.object else None
    gained = {"gain": True, "get": True, "take": True, "lose": False, "pay": False}.get(word.meaning.verb)
    if gained is None or phrase is None or phrase.last is None or word.meaning.received:
        return None
    also_a_type = singular(phrase.last.name) in vocabulary.types
    if also_a_type and phrase.number is None and phrase.marks and vocabulary.verbs[word.meaning.verb].block:
        return None  # where there are Spell cards and a counter of Spells, "gain a Spell" is of the card
    return vocabulary.verbs.get(counter_verb(phrase.last.name, gained))


def signatures(clause: Clause, scope: Scope) -> list[Signature]:
    verbs = scope.vocabulary.verbs
    found = [_of_counter(clause, word, scope.vocabulary) or verbs[scope.use(word).verb] for word in clause.verbs]
    scope.use_all(clause.verbs)
    for word, signature in zip(clause.verbs, found, strict=True):
        if not is_an_event(signature):
            message = "{} is not something that can be watched for, allowed or forbidden"
            raise Mistake("not-an-event", message, word, "Define a verb that does it, and name that verb here.")
        if [p.kind for p in signature.parameters[:1]] != [p.kind for p in found[0].parameters[:1]]:
            raise senseless(clause.verbs, "These verbs do not take the same kind of object.")
    return found


def _active(clause: Clause, scope: Scope) -> Clause:
    """ "Harm is dealt by it" is "it deals harm", and "a wound is put on it" is "it gains a wound"."""
    became = plain(clause.object) if clause.verb == "become" else None
    if became and not became.determiners and [word.meaning.kind for word in became.words] == ["done"]:
        done = so.verb(became.words[0].meaning.name)._replace(tokens=tokens_of((clause.verbs, became)))
        return clause._replace(verbs=(done,), object=None, helpers=(*clause.helpers, "be"))  # "it becomes blocked"
    if not (clause.passive and clause.subject and clause.object is None and sort_of(clause.subject, scope) == "amount"):
        return clause
    puts = clause.verb == "move" and clause.prepositions == ["on"]
    agent = next((one for one in clause.arguments if one.preposition == "by" or puts), None)
    others = tuple(argument for argument in clause.arguments if argument is not agent)
    verbs = (so.verb("gain", clause.verbs[0]),) if puts else clause.verbs
    return clause._replace(
        subject=agent and value_of(agent), verbs=verbs, object=clause.subject, arguments=others, helpers=()
    )


def pattern(clause: Clause, scope: Scope, subject: Description | None = None, past: bool = False) -> e.Pattern:
    """`subject` stands in for one that the clause does not give itself."""
    clause, before = _active(clause, scope), len(scope.referents)
    if movements.is_one(clause, scope):
        moved, to, origin = movements.parts(clause, subject, scope)
        found = e.Pattern((MOVE,), objects=(role(moved, clause.subject, scope), to, origin))
        _mark_the_parts(found, scope.vocabulary.verbs[MOVE], clause._replace(helpers=("be",)), before, scope)
        return found
    if (
        clause.verb == "roll"
        and not past
        and (roller := description(clause.subject, scope) if clause.subject else subject)
    ):
        return e.Pattern((ROLLED,), role(roller, clause.subject, scope), objects=(rolls.heard_of(clause, scope),))
    verbs = signatures(clause, scope)
    signature = verbs[0] if len(verbs) == 1 else evolve(verbs[0], parameters=verbs[0].parameters[:1])
    receives, block = clause.passive or clause.received, signature.block
    if not receives and clause.object is None and block and signature.word in block.items("Received as"):
        raise senseless(clause)  # with no object, the verb is done to its subject
    if receives and clause.object is not None and not signature.main:
        raise senseless(clause.object)
    spare = ("by",) if clause.passive else ("from",) * clause.received
    given, extras = fit(signature, clause.object, clause.arguments, spare)
    refuse_misplaced(clause.object, signature, given, scope)
    if clause.subject is not None:
        subject = description(clause.subject, scope)
    if subject is not None and (scope.picking or subject.aimed):
        subject = picked(subject, clause.subject, scope)
    doer, first = (None, subject) if receives else (subject, None)
    if first is not None and (signature.main is None or given[signature.main] is not None):
        raise senseless(clause)
    for agent in extras.values():
        doer = description(value_of(agent), scope)
    actor, source = _who(doer, clause, signature, scope)
    usual, objects = scope.usually(signature.name), list[e.Role]()
    with scope.having(actor=actor.name or (doer.known if doer and doer.players else None)):
        for index, (parameter, argument) in enumerate(zip(signature.parameters, given, strict=True)):
            if parameter.kind == "number":
                objects.append(quantities.role(signature, index, given, scope))
                continue
            form = clause.subject if argument is None else argument.value
            if parameter.kind == "place" and isinstance(form, Word) and isinstance(form.meaning, Line):
                objects.append(e.Role(e.all_of(grids.in_line(scope.use(form), scope))))
                continue
            cards = first if index == signature.main else None
            cards = cards or (argument and description(value_of(argument), scope))
            if cards and parameter.kind != ("player" if cards.players else "card") and not parameter.or_player:
                raise misfit(form, f'a {parameter.kind}, which "{signature.word}" needs')
            if cards and (scope.picking or cards.aimed):
                cards = picked(cards, form, scope)
            elif cards and parameter.or_player and cards.test == e.ALWAYS:
                cards = cards.narrowed(e.Among(cards.things))
            objects.append(
                role(cards if past else defaults.standing(cards, usual, scope), form, scope) if cards else e.Role()
            )
    if objects and scope.home == "card" and not past and verb_zones.brings_into_play(signature.name, scope):
        actor, objects[0] = _on_its_way(actor, objects[0], usual)
    found = e.Pattern(tuple(sorted(verb.name for verb in verbs)), actor, source, tuple(objects))
    _mark_the_parts(found, signature, clause, before, scope)
    return found


def _who(doer: Description | None, clause: Clause, signature: Signature, scope: Scope) -> tuple[e.Role, e.Role]:
    """Who does it, and the card that it comes from. The sentence can then name that by the verb's word for it."""
    actor = source = e.Role()
    if doer is not None and scope.take(clause, "makes you"):
        cause = Description(tests=(e.HeldBy(doer.things),), extent="a") if doer.players else doer
        actor, source = e.Role(e.Among(scope.you)), role(cause, clause.subject, scope)
    elif doer is not None and acts_itself(doer, signature, scope):
        actor = role(doer, clause.subject, scope)
    elif doer is not None:
        source = role(doer, clause.subject, scope)
    if signature.agent:
        source = e.Role(source.test, source.name or scope.fresh(f"the {signature.agent}"))
        scope.mention(Referent(source.name or e.THIS, "card", label=signature.agent, pronoun=False))
    return actor, source


def _mark_the_parts(event: e.Pattern, signature: Signature, clause: Clause, before: int, scope: Scope) -> None:
    """Notes who does what to whom. "It" means the verb's own object, before any that a preposition brings in."""

    def plays(referent: Referent, *roles: e.Role) -> bool:
        return any(referent.things == one.name or one.test == e.Among(referent.things) for one in roles)

    main = () if signature.main is None else (event.objects[signature.main],)
    verb, marked = event.verbs[0] if len(event.verbs) == 1 else None, []
    for one in scope.referents[before:]:
        doer, done_to = plays(one, event.actor, event.source), plays(one, *main)
        order = (
            (1 if doer != (clause.passive or clause.received) else 2)
            if one.kind == "card" and one.pronoun and (doer or done_to)
            else 0
        )
        part = doer or plays(one, *event.objects)
        one = one._replace(pending=clause.modal == "would")
        marked.append(
            one._replace(event=scope.refs * part, doer=doer, order=order, underwent=verb if done_to else None)
        )
    named = main[0].name if main else None
    scope.referents = (*scope.referents[:before], *sorted(marked, key=lambda one: one.things == named))


def _on_its_way(actor: e.Role, card: e.Role, usual: Description | None) -> tuple[e.Role, e.Role]:
    """In "when a Beast you control is hired", it is not in play yet, and is about to be the actor's."""
    tests = [test for test in e.conjuncts(card.test or e.ALWAYS) if test != e.Within(IN_PLAY)]
    held = next((test for test in tests if isinstance(test, e.HeldBy)), None)
    nobodys = usual is not None and "whose" not in defaults.aspects(*usual.tests)
    if held and nobodys and not defaults.zones_in(tuple(tests)):
        tests.remove(held)
        actor = evolve(actor, test=e.all_of([actor.test or e.ALWAYS, e.Among(held.holders)]))
    return actor, evolve(card, test=e.all_of(tests) if tests and card.test else None)


def refuse_misplaced(
    direct: Value | None, signature: Signature, given: Sequence[Argument | None], scope: Scope
) -> None:
    """Where a verb takes "with a card", those words are the verb's, and do not describe its object."""
    if not any(p.preposition == "with" and not found for p, found in zip(signature.parameters, given, strict=True)):
        return
    while inner := (
        direct.items[-1]
        if isinstance(direct, Listed)
        else direct.value
        if isinstance(direct, Bounded)
        else getattr(direct, "whole", None)
    ):
        direct = inner
    last = direct.posts[-1] if isinstance(direct, Phrase) and direct.posts else None
    if isinstance(last, Qualifier) and last.kind == "WITH" and sort_of(last.value, scope) == "things":
        raise senseless(last)


def unnamed(found: e.Pattern) -> e.Pattern:
    actor, source, *objects = (e.Role(part.test) for part in (found.actor, found.source, *found.objects))
    return e.Pattern(found.verbs, actor, source, tuple(objects))


def about(event: e.Pattern, cards: e.Test) -> e.Pattern:
    """The event, where its first object passes this test."""
    return evolve(event, objects=(e.Role(None if cards == e.ALWAYS else cards), *event.objects[1:]))
