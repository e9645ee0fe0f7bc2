"""Compiles a clause that tells someone to do a verb, working out which cards its objects mean."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from attrs import evolve

from cardlang.compiler import amounts, crowds, defaults, patterns, places, quantities, references, terms
from cardlang.compiler.clauses import Argument, Clause, fit, incomplete
from cardlang.compiler.phrases import sort_of
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.compiler.vocabulary import Noun, Signature
from cardlang.syntax.trees import Node
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.runtime.acts import AFFECT

Build = Callable[[e.Value], i.Instruction]
_BELOW = ("on the bottom of", "under")


def act(clause: Clause, signature: Signature, actor: e.Things, scope: Scope) -> i.Instruction:
    if signature.name == AFFECT:
        raise scope.stray(clause.verbs, 'Say what happens. "Affect" is for rules about a card\'s text.', weak=False)
    given, extras = fit(signature, clause.object, clause.arguments, scope, ("against",))
    aim = None
    if "against" in extras:
        target = patterns.phrase(extras["against"], scope)
        aim = references.chosen(_of_kind(target, "card", signature, scope), scope, target)
    if not given:
        return i.Act(signature.name, actor, aim=aim)
    usual = _usual(signature, scope)
    numbers = quantities.values(signature, given, scope)
    missing = [index for index, argument in enumerate(given) if argument is None and index not in numbers]
    if missing and not (missing == [0] and usual and usual.known):
        raise incomplete(clause, signature, scope)

    def finish(result: e.Ref | None, first: e.Value) -> i.Act:
        others = [numbers[n] if n in numbers else _further(signature, n, given[n], scope) for n in range(1, len(given))]
        return i.Act(signature.name, actor, (first, *others), result, aim)

    if 0 in numbers:
        return finish(None, numbers[0])
    if given[0] is not None and signature.parameters[0].kind == "place":
        return finish(None, _further(signature, 0, given[0], scope))
    node = patterns.phrase(given[0], scope) if given[0] else clause.node
    joiner, found = ("and", [usual]) if usual and not given[0] else _objects(node, signature, scope)
    if len(found) > 1 and all(one.extent in ("all", "bare") and one.plural for one in found):
        whole = e.any_of(
            defaults.as_usual(one, usual if usual and not usual.known else None, scope).test for one in found
        )
        found = [crowds.Crowd(found[0].players, (whole,), extent="all", plural=True)]
    parts = []
    for crowd in found:
        result = scope.fresh("them" if crowd.plural else "it")
        with scope.having(mentions=(*scope.mentions, patterns.mention_of(crowd, result))):
            parts.append(_for_object(crowd, node, usual, partial(finish, result), scope))
        if len(found) == 1:
            _remember(crowd, result, signature.name, scope)
    return i.sequence(parts) if joiner == "and" or len(parts) == 1 else i.Offer(actor, tuple(parts))


def _remember(crowd: crowds.Crowd, result: e.Ref, verb: str, scope: Scope) -> None:
    """ "It" is what the verb was done to. A card that was already known stays "it" even if that failed."""
    mention = evolve(patterns.mention_of(crowd, result), plural=crowd.plural, verb=verb)
    if isinstance(crowd.known, e.Ref):
        scope.mention(evolve(mention, pronoun=False, nouns=frozenset()))
        mention = evolve(mention, things=crowd.known, verb=None)
    if mention.things != scope.you:
        scope.mention(mention)


def _usual(signature: Signature, scope: Scope) -> crowds.Crowd | None:
    """The verb's `Usually`, as whoever acts would read it."""
    usual = terms.usually(signature.block, scope.vocabulary)
    if usual is None:
        return None
    tests, known = scope.borrow((usual.tests, usual.known), {e.YOU: scope.actor or scope.you})
    return evolve(usual, tests=tests, known=known)


def _objects(node: Node, signature: Signature, scope: Scope) -> tuple[str, list[crowds.Crowd]]:
    kind = signature.parameters[0].kind
    if kind == "card" and sort_of(node, scope) == "place":
        # A hand stands for the cards in it. Other places do so only to be moved or shown.
        place = places.place(node, scope)
        if not signature.block or scope.vocabulary.zones[place.zone].seen_by == "owner":
            return "and", [crowds.Crowd(tests=places.contents(place), extent="all", plural=True)]
    if sort_of(node, scope) != "things":
        raise scope.misfit(node, f'a {kind}, which "{signature.name}" needs')
    joiner, found = crowds.crowds(node, scope)
    if any(crowd.players != (kind == "player") for crowd in found):
        raise scope.misfit(node, f'a {kind}, which "{signature.name}" needs')
    return joiner, found


def _for_object(
    crowd: crowds.Crowd, node: Node, usual: crowds.Crowd | None, build: Build, scope: Scope
) -> i.Instruction:
    """The act for one object phrase: off the top of a pile, to all that fit, or to some that are picked."""
    if crowd.known is not None:
        return build(crowd.known)
    if crowd.extent == "no" or (crowd.extent == "bare" and not crowd.players and (crowd.plural or not crowd.proper)):
        message = f"How many? {scope.quote(node)} does not say"
        raise Mistake("no-quantity", message, node, 'Write "1", "up to 2" or "all" before it.')
    from_top = usual.known if usual and isinstance(usual.known, e.Top) else None
    if crowd.indefinite and crowd.extent != "down to" and (piles := _piles(crowd, from_top, node, scope)):
        return _off_the_top(crowd, piles, build, scope)
    if crowd.extent == "down to":
        return build(_excess(crowd, scope))
    crowd = defaults.as_usual(crowd, None if from_top else usual, scope)
    if crowd.extent == "all" or (crowd.plural and not crowd.indefinite):
        return build(crowd.things)
    if crowd.players and not crowd.indefinite:
        return build(crowd.things)
    picked = build(e.Pick(crowd.things, crowd.least, crowd.most, crowd.random))
    hidden = any(scope.vocabulary.zones[zone].seen_by == "nobody" for zone in defaults.zones_in(crowd.tests))
    if hidden and not crowd.random:  # to pick by description from a face-down pile is to search it
        return i.sequence([i.Act("look at", scope.actor or scope.you, (crowd.things,)), picked])
    return picked


def _piles(crowd: crowds.Crowd, usual: e.Top | None, node: Node, scope: Scope) -> list[e.Place]:
    """The face-down piles whose top cards the phrase means, if it means any."""
    zones = scope.vocabulary.zones
    owner = next((test.holders for test in crowd.tests if isinstance(test, e.HeldBy)), None)
    rest = [test for test in crowd.tests if not isinstance(test, e.HeldBy)]
    if not rest and usual and owner is None:
        return [usual.place]
    options = (rest[0].tests if isinstance(rest[0], e.AnyOf) else rest) if len(rest) == 1 else ()
    names = [_pile_name(test, usual is not None, scope) for test in options]
    if names and all(name and zones[name].seen_by == "nobody" for name in names):
        found = [zones[name] for name in names if name]
        return [e.Place(z.name, owner) if owner and z.holder else places.own_place(z, scope) for z in found]
    if usual and not defaults.zones_in(crowd.tests) and not any(isinstance(test, e.Among) for test in rest):
        hint = "Name the deck to take the top card of. To find a card, put it from the deck into your hand."
        raise Mistake("no-deck", f"There is no deck to take {scope.quote(node)} from", node, hint)
    return []


def _pile_name(test: e.Test, by_type: bool, scope: Scope) -> str | None:
    """With a verb that takes from the top, "a Spell card" is the top card of the Spell deck."""
    if isinstance(test, e.OfType) and by_type and f"{test.name} deck" in scope.vocabulary.zones:
        return f"{test.name} deck"
    return test.zone if isinstance(test, e.Within) else None


def _off_the_top(crowd: crowds.Crowd, piles: list[e.Place], build: Build, scope: Scope) -> i.Instruction:
    actor = scope.actor or scope.you
    if len(piles) == 1 and crowd.least == crowd.most:
        return build(e.Top(crowd.least, piles[0]))
    options = tuple(build(e.Top(1, pile)) for pile in piles)
    parts = [] if crowd.least == 0 else [_repeated(crowd.least, i.Offer(actor, options))]
    if crowd.most is None:
        parts.append(i.Rounds(None, actor, None, i.Offer(actor, (*options, i.Pass()))))
    elif crowd.most != crowd.least:
        parts.append(_repeated(e.calculate("minus", crowd.most, crowd.least), i.Offer(actor, options, True)))
    return i.sequence(parts)


def _repeated(times: e.Amount, body: i.Instruction) -> i.Instruction:
    return body if times == 1 else i.Repeat(times, body)


def _excess(crowd: crowds.Crowd, scope: Scope) -> e.Pick:
    """ "Down to 5 cards": as many as the actor has over that, in their hand unless it says elsewhere."""
    where = () if defaults.zones_in(crowd.tests) else (e.Within("hand"),)
    own = crowd.narrowed(*where, e.HeldBy(scope.actor or scope.you)).things
    over = e.calculate("minus", e.Count(own), crowd.least)
    return e.Pick(own, over, over, crowd.random)


def _of_kind(node: Node, kind: str, signature: Signature, scope: Scope) -> crowds.Crowd:
    crowd = crowds.crowd(node, scope) if sort_of(node, scope) == "things" else None
    if crowd is None or crowd.players != (kind == "player"):
        raise scope.misfit(node, f'a {kind}, which "{signature.name}" needs', weak=True)
    return crowd


def _further(signature: Signature, index: int, argument: Argument | None, scope: Scope) -> e.Value:
    """An object after the first. It is one thing: a place, a number, or a card or player."""
    assert argument is not None
    kind = signature.parameters[index].kind
    if kind == "place":
        place = places.destination(argument.value, scope)
        return evolve(place, bottom=True) if argument.preposition in _BELOW and isinstance(place, e.Place) else place
    node = patterns.phrase(argument, scope)
    if kind == "number":
        return amounts.amount(node, scope)
    crowd = defaults.placed(_of_kind(node, kind, signature, scope), scope)
    if crowd.plural or crowd.extent in ("no", "down to") or crowd.least != 1:
        raise scope.misfit(node, f'one {kind}, which "{signature.name}" needs')
    if crowd.random:
        return references.chosen(crowd, scope, node)
    return crowd.things if crowd.known is not None or (crowd.players and not crowd.indefinite) else e.Pick(crowd.things)


def candidates(signature: Signature, index: int, argument: Argument, scope: Scope) -> e.Value:
    """All that an object could be, for asking whether the verb can be done at all."""
    kind = signature.parameters[index].kind
    if kind in ("place", "number"):
        return _further(signature, index, argument, scope)
    node = patterns.phrase(argument, scope)
    crowd, usual = _of_kind(node, kind, signature, scope), _usual(signature, scope) if index == 0 else None
    if crowd.random or crowd.extent in ("no", "down to", "all") or crowd.least != 1:
        raise scope.stray(node)
    if usual and isinstance(usual.known, e.Top) and crowd.known is None:
        piles = _piles(crowd, usual.known, node, scope)
        return e.Select(e.any_of(e.all_of(places.contents(pile)) for pile in piles)) if piles else crowd.things
    return defaults.as_usual(crowd, usual, scope).things


def mention_parameters(signature: Signature, scope: Scope) -> None:
    """Lets a verb's own text name its objects: "the card", "the host"."""
    if signature.agent:
        scope.mention(Mention(e.THIS, "card", label=signature.agent, pronoun=False))
    if signature.doer:
        scope.mention(Mention(e.YOU, "card", nouns=frozenset([signature.doer]), label=signature.doer))
    for parameter in reversed(signature.parameters):
        if parameter.unit and parameter.unit not in scope.vocabulary.counters:
            scope.mention(Mention(parameter.name, "number", label=parameter.unit))
        scope.refs = max(scope.refs, parameter.name.number)
        label = parameter.name.label.removeprefix("the ")
        known = [r.meaning.name for r in scope.vocabulary.lexicon.readings(label) if isinstance(r.meaning, Noun)]
        label = next((name for name in known if name in scope.vocabulary.types), label)
        acting = scope.vocabulary.actor_types if label in scope.vocabulary.roles else ()
        nouns = frozenset([parameter.kind, label, *acting])
        scope.mention(Mention(parameter.name, parameter.kind, nouns=nouns, label=label, levels=parameter.levels))
