"""Lowers a clause that tells someone to do a verb."""

from collections.abc import Callable, Iterator
from functools import partial

from attrs import evolve

from cardlang.lexicon.vocabulary import Noun, Signature
from cardlang.lower import amounts, grids, noun_phrases, objects, places, quantifiers, quantities, sets
from cardlang.lower.arguments import fit, incomplete, value_of
from cardlang.lower.choosing import choice, chosen, pick
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, ellipsis, outcomes, references, sources
from cardlang.resolve.descriptions import Description
from cardlang.resolve.pronouns import HOST
from cardlang.resolve.referents import Referent
from cardlang.resolve.sorts import sort_of
from cardlang.resolve.verb_zones import zones_of
from cardlang.semantics.forms import (
    Argument,
    Arithmetic,
    Clause,
    Done,
    Phrase,
    Qualifier,
    Value,
    Word,
    plain,
    unbounded,
)
from cardlang.semantics.mistakes import Mistake, misfit, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import AFFECT, IN_PLAY, OUT_OF_GAME, Parameter

_BELOW = ("on the bottom of", "under")


def act(clause: Clause, signature: Signature, actor: e.Things, scope: Scope) -> i.Instruction:
    if signature.name == AFFECT:
        raise senseless(clause.verbs, 'Say what happens. "Affect" is for rules about a card\'s text.')
    clause, span = quantities.span_in(clause, signature, scope)
    given, extras = fit(signature, clause.object, clause.arguments, ("against", "from"))
    source, aim, main = scope.source if scope.source != e.THIS else None, None, signature.main
    if "against" in extras:
        target = value_of(extras["against"])
        aim = chosen(_of_kind(target, signature, None, scope), scope, target)
    if not given and not extras.keys() - {"against"}:
        return i.Act(signature.name, actor, aim=aim, source=source)
    known = _chosen_first(signature, given, scope)
    known |= {0: span} if span else quantities.values(signature, given, scope)
    known |= _as_before(signature, [n for n, one in enumerate(given) if one is None and n not in known], scope)

    def finish(result: e.Ref | None, cards: e.Value | None) -> i.Instruction:
        values = known | ({} if cards is None or main is None else {main: cards})
        for n in range(len(given)):
            if n not in values:
                further = _further(signature, n, given[n], scope)
                values[n] = sources.own_side(further, cards, result, given[n], signature.name, scope)
        return i.Act(signature.name, actor, tuple([values[n] for n in range(len(given))]), result, aim, source)

    argument = given[main] if main is not None and main not in known else None
    unsaid = _unsaid(clause, signature, scope) if main is not None and main not in known and not argument else None
    if any(one is None and n not in known and not (n == main and unsaid) for n, one in enumerate(given)):
        raise incomplete(clause, signature)
    if main is None or main in known:
        if "from" in extras:
            raise senseless(extras["from"])
        return finish(None, None)
    form, start = argument.value if argument else clause, len(scope.referents)
    joiner, found = ("and", iter([unsaid])) if unsaid else _objects(value_of(argument), signature, scope)  # type: ignore[arg-type]
    further, parts = [one for one in given if one and one is not argument], []
    for cards, alone in _with_lookahead(found, joiner, clause, signature, scope):
        cards = _taken_from(cards, extras["from"], scope) if "from" in extras else cards
        usual = sources.declared(clause, signature, [cards] * bool(argument), scope)
        usual = defaults.in_any_state(usual) if usual and clause.shares_object else usual
        cards = sources.of_those_on_show(cards, signature, usual, form, scope)
        usual = sources.by_destination(cards, usual, signature.name, further, form, scope)
        if (
            signature.block
            and not further
            and grids.is_placed(cards)
            and any(one.columns for one in zones_of(signature.name, scope))
        ):
            raise senseless(form, 'To say where it goes, write "Put ... from your hand into row 1".')
        if clause.spelt == "add" and not usual and cards.known is None and defaults.aspects(*cards.tests) <= {"what"}:
            raise Mistake(
                "missing-words", "From where? {} does not say", form, 'Add "from your deck", or another place.'
            )
        result = scope.fresh("them" if cards.plural else "it")
        with scope.having(referents=(*scope.referents, cards.referent(result)), moving=cards):
            build = partial(finish, result) if main == 0 else partial(_one_at_a_time, finish, cards, result, scope)
            parts.append(objects.done_to(cards, form, usual, build, scope))
        if clause.shares_object and isinstance(done := parts[-1], i.Act) and cards.known is None:
            own = evolve(done, objects=(result,), result=None)  # the second verb is for all that were chosen
            parts[-1] = i.sequence([choice(False, actor, done.objects[0], result), own])
        if result in find(scope.prelude, e.Ref):
            parts[-1] = _chosen_before_the_rest(parts[-1], form, scope)
        scope.named_the_top = isinstance(cards.known, e.Top)
        if alone or joiner == "and":
            _remember(cards, result, parts[-1], signature.name, scope)
        if main and cards.plural and scope.home == "card":  # what each is dealt is not the total
            outcomes.forget_plain_numbers(scope)
        if (signature.attaches or signature.name == "attach") and cards.known == e.THIS:
            scope.mention(Referent(HOST, "card", nouns=frozenset(["card"])))  # "Join this to a Beast. It ..."
    if parts[1:] and joiner == "and":
        _as_several(len(parts), start, signature.name, scope)
    return i.sequence(parts) if joiner == "and" or len(parts) == 1 else i.Offer(actor, tuple(parts))


def _chosen_before_the_rest(done: i.Instruction, form: object, scope: Scope) -> i.Instruction:
    """In "transform a Guard into a random card that costs 1 more", the draw depends on the Guard."""
    first = done.objects[0] if isinstance(done, i.Act) else None
    if (
        not isinstance(done, i.Act)
        or done.result is None
        or not isinstance(first, e.Ref | e.Pick)
        or getattr(first, "most", 1) != 1
    ):
        raise senseless(form, 'Start with "For each ...,".')
    scope.prelude = (choice(False, done.actor, first, done.result), *scope.prelude)
    return evolve(done, objects=(done.result, *done.objects[1:]), result=None)


def _as_several(items: int, start: int, verb: str, scope: Scope) -> None:
    """After a list, no one item of it is "it", and "them" and "this way" are all of them."""
    done = [one for one in scope.referents if one.verb == verb and one.kind == "card"][-items:]
    scope.referents = (*scope.referents[:start], *(one._replace(pronoun=False) for one in scope.referents[start:]))
    if len(done) == items and not outcomes.group(scope):
        whole = e.Group(tuple(one.things for one in done))
        scope.mention(
            Referent(whole, "card", True, frozenset(["card"]), verb=verb, value=e.Count(whole), by=scope.actor)
        )


def _with_lookahead(
    found: Iterator[Description], joiner: str, clause: Clause, signature: Signature, scope: Scope
) -> Iterator[tuple[Description, bool]]:
    """Each object, and whether it is the only one. "All Beasts and Spells" are dealt with at once."""
    first = next(found)
    every = joiner == "and" and first.extent in ("all", "bare") and first.plural and not first.players
    items = [first, *found] if every or joiner == "or" else None
    if items is None:  # a later item may point back to this one, so it is read afterwards
        yield first, True
        yield from ((one, False) for one in found)
    elif every and items[1:] and all(one.extent in ("all", "bare") and one.plural and not one.players for one in items):
        usual = sources.declared(clause, signature, items, scope)
        usual = None if usual and usual.known else usual
        whole = e.any_of(defaults.as_usual(one, defaults.yielding(usual, one, scope), scope).test for one in items)
        yield Description(False, (whole,), extent="all", plural=True), True
    else:
        yield from ((one, len(items) == 1) for one in items)


def _unsaid(clause: Clause, signature: Signature, scope: Scope) -> Description | None:
    """The object of a verb that is given none."""
    usual = sources.usual(signature, signature.main, scope)
    if usual and usual.known is not None:
        scope.fill_in(usual.known)
        return usual
    if scope.home == "card" and (scope.price == "colon" or scope.later):  # "Exhaust: draw a card."
        return Description(known=e.THIS)
    if scope.replacing and signature.main and isinstance(scope.last, i.Act) and scope.last.result:
        return Description(known=scope.last.result)  # "Tire a Guard. If ..., deal 2 harm instead."
    alone = not any(one.is_one_card and not one.is_this for one in scope.referents)
    if usual and signature.main and signature.parameters[0].unit and clause.object and alone and not clause.subject:
        return Description(extent="a", nouns=usual.nouns)  # "Deal 2 harm."
    return None


def _chosen_first(signature: Signature, given: list[Argument | None], scope: Scope) -> dict[int, e.Value]:
    """In "deal harm to a Beast equal to its Might", the amount depends on the Beast."""
    amount, main = given[0].value if given and given[0] else None, signature.main
    post = amount.posts[-1] if isinstance(amount, Phrase) and amount.posts else None
    if not (isinstance(post, Qualifier) and post.word.meaning == "afterwards"):
        return {}
    if not (main and (target := given[main]) and "its" in _marks_in(post.value)):
        return {}
    cards = _of_kind(value_of(target), signature, main, scope)
    if cards.plural:
        raise senseless(target, 'Start with "For each ...,".')
    rival = any(one.is_one_card for one in scope.referents) and cards.known is None
    if rival and scope.choose(post.value, "{} could be about either of two cards", None, None):
        return {main: chosen(cards, scope, target)}
    references.remember(cards, things := chosen(cards, scope, target), scope)
    return {main: things}


def _marks_in(form: object) -> set[object]:
    if isinstance(form, Word):
        return {form.meaning} if form.kind == "DETERMINER" else set()
    return set().union(*map(_marks_in, form)) if isinstance(form, tuple) else set()


def _as_before(signature: Signature, missing: list[int], scope: Scope) -> dict[int, e.Value]:
    """In "... instead", what is left out is as it was in the instruction that this replaces."""
    last = scope.last
    if not scope.replacing or not isinstance(last, i.Act) or last.verb != signature.name:
        return {}
    return {n: last.result if last.result and n == signature.main else last.objects[n] for n in missing}


def _taken_from(cards: Description, argument: Argument, scope: Scope) -> Description:
    """ "A Beast from an opponent" is one of theirs."""
    holders = noun_phrases.description(value_of(argument), scope)
    if not holders.players or holders.plural or cards.players or cards.known is not None:
        raise senseless(argument)
    one = cards.most == 1 and not (holders.random or cards.random)
    return cards.narrowed(e.HeldBy(holders.things if one else chosen(holders, scope, argument)))


def _one_at_a_time(
    finish: Callable[[e.Ref | None, e.Value], i.Instruction],
    cards: Description,
    result: e.Ref,
    scope: Scope,
    things: e.Value,
) -> i.Instruction:
    """Where a number comes first, as in "deal 2 harm to each Beast", the verb is done once for each."""
    assert isinstance(things, e.Things)
    if cards.players and isinstance(things, e.Extreme):  # all who tie
        scope.mention(cards.referent(things)._replace(pronoun=False))
        return i.ForEach(each := scope.fresh("they"), things, finish(None, each))
    if not cards.plural and not (isinstance(things, e.Pick) and things.random):
        return finish(result, things)
    if cards.players and cards.extent == "all":
        return i.ForEach(each := scope.fresh("they"), things, finish(None, each))
    each = scope.fresh()
    if isinstance(things, e.Select) and scope.counted_later and isinstance(one := finish(None, each), i.Act):
        if (block := scope.vocabulary.verbs[one.verb].block) and block.get("Only if"):  # only those count
            things = e.Select(e.all_of([things.test, e.Such(each, e.Able(one.verb, one.actor, one.objects))]))
            each = scope.fresh()
    choosing = choice(cards.players, scope.you, things, result)
    return i.sequence([choosing, i.ForEach(each, result, finish(None, each)) if cards.plural else finish(None, result)])


def _remember(cards: Description, result: e.Ref, done: i.Instruction, verb: str, scope: Scope) -> None:
    """ "It" is what the verb was done to. A card that was already known stays "it" even if that failed."""
    taken = [top.place for top in find(getattr(done, "objects", ())[:1], e.Top)]
    outcome = cards.referent(result, cards.plural)._replace(
        verb=verb, origin=taken[0] if taken else cards.origin, by=scope.actor
    )
    if e.Among(e.THIS) in cards.tests:  # "reveal this from your hand" brings in no new card
        scope.mention(outcome._replace(pronoun=False, of_this=True))
        return
    if scope.vocabulary.verbs[verb].entities[1:] and OUT_OF_GAME in [zone.name for zone in zones_of(verb, scope)]:
        scope.forget(lambda one: one.things == cards.known)  # another card has taken its place, and "it" could be that
        scope.mention(outcome._replace(pronoun=False))
        return
    if isinstance(cards.known, e.Ref):
        scope.mention(outcome._replace(pronoun=False, nouns=frozenset()))
        earlier = outcomes.known_as(cards.known, scope)
        outcome = outcome._replace(things=cards.known, verb=None, how_many=earlier and earlier.how_many)
    if outcome.things != scope.you:
        scope.mention(outcome)


def _objects(value: Value, signature: Signature, scope: Scope) -> tuple[str, Iterator[Description]]:
    parameter, sort = signature.parameters[signature.main or 0], sort_of(value, scope)
    if (
        parameter.kind == "card"
        and sort == "place"
        and (both := plain(value))
        and both.nouns[1:]
        and both.joiner == "and"
    ):
        each = [next(_objects(both._replace(nouns=(one,)), signature, scope)[1]).test for one in both.nouns]
        return "and", iter([Description(tests=(e.any_of(each),), extent="all", plural=True)])
    if parameter.kind == "card" and sort == "place":
        # A place stands for the cards in it. A face-down pile does so only to be moved or shown.
        place, usual = places.place(value, scope), scope.usually(signature.name)
        seen_by, of_the_table = (
            scope.vocabulary.zones[place.zone].seen_by,
            usual and IN_PLAY in defaults.zones_in(usual.tests),
        )
        if not signature.block or seen_by == "owner" or (seen_by == "everyone" and not of_the_table):
            return "and", iter([Description(tests=places.contents(place), extent="all", plural=True, origin=place)])
    if parameter.kind == "card" and isinstance(value, Phrase) and value.is_word(*sets.SETS):
        return "and", iter([sets.picked(value, sources.usual(signature, signature.main, scope), scope)])
    if parameter.kind == "card" and (counted := so_many(value, scope, signature.name)):
        return "and", iter([counted])
    if sort != "things":
        raise misfit(value, f'a {parameter.kind}, which "{signature.word}" needs')
    joiner, items = noun_phrases.items_of(value, scope)
    if items[1:] and joiner == "and":
        return joiner, (one for item in items for one in _suitable(item, joiner, parameter, signature, scope)[1])
    joiner, found = _suitable(value, None, parameter, signature, scope)
    return joiner, iter(found)


def _suitable(
    value: Value, joiner: str | None, parameter: Parameter, signature: Signature, scope: Scope
) -> tuple[str, list[Description]]:
    own, found = noun_phrases.descriptions(value, scope)
    if not all(suits(cards, parameter) for cards in found) or (joiner and found[1:] and own != joiner):
        raise misfit(value, f'a {parameter.kind}, which "{signature.word}" needs')
    done = isinstance(value, Phrase) and (
        any(isinstance(post, Done) for post in value.posts) or (value.last and value.last.kind == "done")
    )
    every = (
        isinstance(value, Phrase) and value.marks == ("any",) and value.number is None and done
    )  # "any Spell revealed"
    return own, [cards._replace(extent="all", plural=True) if every or cards.whichever else cards for cards in found]


def so_many(value: Value, scope: Scope, verb: str | None = None) -> Description | None:
    """A number that stands for that many cards, as in "discard one", "draw another" or "draw twice that many"."""
    if isinstance(value, Arithmetic) and value.operator.meaning in ("plus", "minus"):  # "that many cards plus 1"
        if isinstance(value.left, Phrase) and value.left.posts:  # the sum goes with the nearer number
            return None
        first = so_many(value.left, scope, verb) or noun_phrases.description(value.left, scope)
        if first.extent != "count" or first.least != first.most:
            return None
        total = calculate(scope.use(value.operator), first.least, amounts.amount(value.right, scope))
        return first._replace(least=total, most=total, plural=True)
    bounds, phrase = unbounded(value)
    if not isinstance(phrase, Phrase) or phrase.nouns or phrase.pronoun or phrase.whole is not None or phrase.is_signed:
        return None
    if (phrase.number is None and phrase.marks != ("another",)) or {"top", "bottom", "target"} & set(phrase.marks):
        return None
    found = quantifiers.quantified(ellipsis.which_cards(phrase, verb, scope.replacing, scope), phrase, scope)
    found = noun_phrases.qualified(found, phrase.posts, scope)
    for bound in reversed(bounds):
        found = quantifiers.bounded(found, bound, False, scope)
    return found


def suits(cards: Description, parameter: Parameter) -> bool:
    return parameter.or_player or (cards.players == (parameter.kind == "player") and cards.or_players is None)


def _of_kind(value: Value, signature: Signature, index: int | None, scope: Scope) -> Description:
    parameter = Parameter(e.THIS, "card") if index is None else signature.parameters[index]
    found = noun_phrases.description(value, scope) if sort_of(value, scope) == "things" else None
    if found is None or not suits(found, parameter):
        raise misfit(value, f'a {parameter.kind}, which "{signature.word}" needs', weak=True)
    return found


def _further(signature: Signature, index: int, argument: Argument | None, scope: Scope) -> e.Value:
    """An object besides the main one. It is one thing: a place, a number, or a card or player."""
    assert argument is not None
    kind = signature.parameters[index].kind
    if kind == "place":
        if space := grids.destination(argument.value, scope):
            return space
        place = places.destination(argument.value, scope)
        return evolve(place, bottom=True) if argument.preposition in _BELOW and isinstance(place, e.Place) else place
    value = value_of(argument)
    if kind == "number":
        return amounts.amount(value, scope)
    usual = sources.usual(signature, index, scope)
    found = defaults.as_usual(_of_kind(value, signature, index, scope), usual, scope, True)
    if found.plural or found.extent in ("no", "down to") or found.least != 1:
        raise misfit(value, f'one {kind}, which "{signature.word}" needs')
    if found.players and found.extreme:  # only one of those who tie can
        return chosen(found._replace(extent="a"), scope, value)
    if found.random or found.yours_to_pick:
        return chosen(found, scope, value)
    return found.things if found.known is not None or (found.players and not found.indefinite) else pick(found, scope)


def candidates(signature: Signature, index: int, argument: Argument, scope: Scope) -> e.Value:
    """All that an object could be, for asking whether the verb can be done at all."""
    if signature.parameters[index].kind in ("place", "number"):
        return _further(signature, index, argument, scope)
    value = value_of(argument)
    cards, usual = _of_kind(value, signature, index, scope), sources.usual(signature, index, scope)
    if cards.extent in ("no", "down to", "all") or cards.least != 1:
        raise senseless(value)
    scope.used |= cards.counting
    if usual and isinstance(usual.known, e.Top) and cards.known is None:
        piles = objects.piles(cards, usual.known, value, scope)
        return e.Select(e.any_of(e.all_of(places.contents(pile)) for pile in piles)) if piles else cards.things
    return defaults.as_usual(cards, usual, scope).things


def mention_parameters(signature: Signature, scope: Scope) -> None:
    """Lets a verb's own text name its objects: "the card", "the host"."""
    vocabulary = scope.vocabulary
    if signature.agent:
        scope.mention(Referent(e.THIS, "card", label=signature.agent, pronoun=False))
    if signature.doer:
        scope.mention(Referent(e.YOU, "card", nouns=frozenset([signature.doer]), label=signature.doer))
    for parameter in reversed(signature.parameters):
        if parameter.unit and parameter.unit not in vocabulary.counters:
            scope.mention(Referent(parameter.name, "number", label=parameter.unit))
        scope.refs = max(scope.refs, parameter.name.number)
        label = parameter.name.label.removeprefix("the ")
        known = [r.meaning.name for r in vocabulary.lexicon.readings(label) if isinstance(r.meaning, Noun)]
        label = next((name for name in known if name in vocabulary.types), label)
        acting = vocabulary.actor_types if label in vocabulary.roles else ()
        nouns = frozenset([parameter.kind, label, *acting, *["player"] * parameter.or_player])
        scope.mention(Referent(parameter.name, parameter.kind, nouns=nouns, label=label, levels=parameter.levels))
