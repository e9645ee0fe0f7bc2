"""The verbs that every game has, from which it defines its own."""

from collections.abc import Callable

from cardlang.lexicon.built_in_verbs import REPEAT, SYNONYMS
from cardlang.lower import (
    acts,
    amounts,
    counters,
    dice,
    events,
    grids,
    hands,
    numbers,
    periods,
    permissions,
    places,
    prevention,
    quantities,
    rolls,
    sharing,
    swaps,
)
from cardlang.lower.arguments import misused, parts, value_of
from cardlang.lower.choosing import apart_from, choice, chosen, pick
from cardlang.lower.noun_phrases import description, descriptions
from cardlang.lower.portions import portion
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, references
from cardlang.resolve.outcomes import COIN
from cardlang.resolve.referents import Referent
from cardlang.resolve.sorts import sort_of
from cardlang.semantics.forms import Argument, Clause, Located, Phrase, Value, Word, listed, plain, unbounded
from cardlang.semantics.mistakes import misfit, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import IN_PLAY, NAME, SWAP, TARGET, TURN

AGAIN = i.Act(REPEAT)  # stands where a text says to do it all again, until the loop is made


def builtin(clause: Clause, scope: Scope) -> str | None:
    """The language's own verb, if the clause uses one. A game's verb for cards leaves it free for amounts."""
    signature = scope.vocabulary.verbs.get(clause.verb or "")
    if signature is None or signature.block is None:
        return clause.verb
    name = SYNONYMS.get(signature.name, signature.name)
    if name not in _LOWERERS or clause.received or [one.kind for one in signature.parameters[:1]] != ["card"]:
        return None
    second = next((argument.value for argument in clause.arguments if argument.preposition == "second"), None)
    to_a_counter = any(not isinstance(to, Word) and sort_of(to, scope) == "amount" for _, to in clause.arguments)
    what = clause.object if isinstance(second, Word | None) else second
    return name if to_a_counter or is_no_card(what, scope) else None


def is_no_card(value: Value | None, scope: Scope) -> bool:
    """Whether a phrase is so much of something, a keyword or a quoted text."""
    inner = unbounded(listed(value)[1][0])[1] if value else None
    if not isinstance(inner, Phrase):
        return inner is not None and sort_of(inner, scope) in ("amount", "text")
    if inner.last is None and inner.whole is not None:
        return sort_of(inner.whole, scope) == "amount"
    if inner.last is None:
        return inner.number is not None and (inner.number.kind == "SLASHED" or isinstance(scope.last, i.Change))
    return inner.last.kind == "keyword" or sort_of(inner, scope) == "amount"


def instruction(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    name, signature = builtin(clause, scope), scope.vocabulary.verbs[clause.verb or ""]
    scope.use_all(clause.verbs)
    if found := sharing.shared(clause, actor, scope, instruction) or _of_a_roll(clause._replace(meant=name), scope):
        scope.last = found
    elif cheaper := permissions.reduction(clause):
        scope.last = permissions.discounted(instruction(cheaper[0], actor, scope), cheaper[1], clause, scope)  # type: ignore[assignment]
    elif name in _LOWERERS:
        scope.last = _LOWERERS[name](clause._replace(meant=name), actor, scope)
    elif not events.is_an_event(signature) or signature.name == TARGET:
        raise senseless(clause)
    else:
        scope.last = acts.act(clause, signature, actor, scope)
    assert scope.last is not None
    return scope.last


def _of_a_roll(clause: Clause, scope: Scope) -> i.Instruction | None:
    return rolls.tie_break(clause, scope) or rolls.change(clause, scope)


def _choose(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    value, verbs = clause.object, scope.vocabulary.verbs
    if (phrase := plain(value)) and quantities.names_a_scale(phrase, scope) and not clause.arguments:
        return quantities.choice(phrase, actor, scope)
    if phrase and phrase.is_word("number") and phrase.marks in (("a",), ("any",)):
        return quantities.number_choice(clause, phrase, actor, scope)
    if clause.verb == NAME:
        return _name(clause, actor, scope)
    players = value and sort_of(value, scope) == "things" and descriptions(value, scope.branch())[1][0].players
    return acts.act(clause, verbs["choose player" if players else "choose"], actor, scope)


def _name(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    value, _ = parts(clause, "name a card")
    cards, result = description(value, scope), scope.fresh("the named card")
    if cards.players or cards.extent != "a" or cards.random:
        raise senseless(value)
    scope.mention(Referent(result, "card", nouns=cards.nouns, verb=NAME))
    return i.Act(NAME, actor, (e.Pick(cards.narrowed(e.Among(e.Names())).things),), result)


def _move(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """ "Put" also puts counters on cards, and puts cards back where they were found."""
    if clause.spelt == "push":
        ways = (Argument(how, grids.pushed_back(to) if isinstance(to, Word) else to) for how, to in clause.arguments)
        clause = clause._replace(arguments=tuple(ways))
    if clause.prepositions in (["to the left of"], ["to the right of"], ["adjacent to"]):
        if scope.vocabulary.zones[IN_PLAY].columns:
            raise senseless(clause, 'In a grid, write "to the space to the left of ...".', weak=True)
        return _beside(clause, actor, scope)
    to_a_zone = any(not isinstance(to, Word) and sort_of(to, scope) == "place" for _, to in clause.arguments)
    if not is_no_card(clause.object, scope) or (to_a_zone and not getattr(clause.object, "nouns", True)):
        return acts.act(clause, scope.vocabulary.verbs["move"], actor, scope)
    what = plain(clause.object)
    someones = what is not None and what.number is None and (what.owner or what.marks in (("its",), ("their",)))
    return (counters.transfer if clause.spelt == "move" or someones else counters.add)(clause, actor, scope)


def _beside(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """A card that is not in that row goes there first. "Next to" leaves the side to whoever puts it."""
    (side, anchor), value = clause.arguments[0], parts(clause._replace(arguments=()), "put it to the left of this")[0]
    cards = description(value, scope)
    references.remember(cards, card := chosen(cards, scope, value), scope)
    others = description(value_of(clause.arguments[0]), scope)
    if cards.players or others.players or cards.plural or others.plural:
        raise senseless(clause, "One card goes beside one other.")
    other = chosen(apart_from(card, others), scope, anchor)
    verbs = [verb for verb in ("put left of", "put right of") if side == "adjacent to" or verb.split()[1] in side]
    ways = tuple(i.Act(verb, actor, (card, other)) for verb in verbs)
    return i.Offer(actor, ways) if ways[1:] else ways[0]


def _note(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """ "Note its Might as the stake" keeps the number as it is now."""
    amount, result = amounts.amount(parts(clause, "note its Might as the stake")[0], scope), scope.fresh("that many")
    scope.mention(Referent(result, "number", verb="note", levels=numbers.levels_of(amount, scope)))
    return i.Note(amount, result)


def _subtract(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """ "Remove it from the game" is a move."""
    if clause.prepositions == ["place"]:
        return acts.act(clause, scope.vocabulary.verbs["move"], actor, scope)
    return counters.add(clause, actor, scope)


def _set(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """ "Set it aside" is the verb "set aside"."""
    place = clause.arguments[0].value if clause.arguments else None
    if isinstance(place, Word) and (verb := scope.vocabulary.verbs.get(f"set {place.key}")):
        scope.use(place)
        cards, later = clause.object, clause.arguments[1:]
        if isinstance(cards, Phrase) and later and later[0].preposition == "from" and (pile := plain(later[0].value)):
            cards, later = cards.followed_by(Located("from", (pile,))), later[1:]
        return acts.act(clause._replace(object=cards, arguments=later), verb, actor, scope)
    return counters.set_to(clause, actor, scope)


def _search(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    value, wanted = parts(clause, example := "search your deck for a card", "for")
    if wanted is None:
        raise misused(clause, example)
    pile, result = places.location_of(value, scope), scope.fresh("it")
    cards = description(value_of(wanted), scope).narrowed(pile)
    if cards.players or not (cards.indefinite or cards.proper):
        raise misfit(wanted.value, "a card to look for")
    zones = defaults.zones_in((pile,))
    origin = places.own_place(scope.vocabulary.zones[zones.pop()], scope) if len(zones) == 1 else None
    origin = origin if origin and e.all_of(places.contents(origin)) == pile else None
    scope.mention(cards.referent(result, cards.plural)._replace(verb="choose", origin=origin))
    return i.sequence([i.Act("look at", actor, (e.Select(pile),)), choice(False, actor, pick(cards, scope), result)])


def _shuffle(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if clause.object is None and not clause.arguments and (deck := places.unnamed_deck(scope)):
        return i.Act("shuffle", actor, (deck,))
    value, into = parts(clause, "shuffle it into your deck", "into", "place")
    back = places.destination(into.value, scope) if into and into.preposition == "place" else None
    moving = i.NOTHING if into is None else acts.act(clause, scope.vocabulary.verbs["move"], actor, scope)
    if isinstance(moving, i.Act) and isinstance(home := moving.objects[1], e.Place) and moving.result:
        if home.owner == e.Related("owner", moving.result) and scope.referents[-1].plural:  # each has its own
            each = scope.fresh("they")
            shuffling = i.Act("shuffle", actor, (e.Place(home.zone, each),))
            return i.sequence([moving, i.ForEach(each, home.owner, shuffling)])
    pile = back or places.destination(value if into is None else into.value, scope)
    if isinstance(pile, e.Place):
        scope.mention(Referent(e.YOU, "place", verb="shuffle", pronoun=False, origin=pile))
    return i.sequence([moving, i.Act("shuffle", actor, (pile,))])


def _turn(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    value, argument = parts(clause, "turn it face-down", "state")
    if argument is None or not isinstance(argument.value, Word):
        raise senseless(clause, 'Say which way, as in "turn it face-down".', weak=True)
    kind, name, _ = scope.use(argument.value)
    cards, change = description(value, scope), e.InState(name)
    if cards.indefinite:  # only a card that is not that way already is worth choosing
        cards = cards.narrowed(e.Not(change) if kind == "state" else change)
    references.remember(cards, things := chosen(cards, scope, value), scope)
    return i.SetState(things, name, kind == "state")


def _become(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if clause.object is None or clause.arguments:
        raise senseless(clause)
    joiner, found = descriptions(clause.object, scope)
    tests = [test for one in found for test in one.tests] if joiner == "and" or len(found) == 1 else []
    changes: list[i.Instruction] = []
    for test in tests or (e.ALWAYS,):
        state = test.test if isinstance(test, e.Not) else test
        if isinstance(test, e.Active):
            changes.append(i.GoNext(actor, now=True))
        elif isinstance(state, e.InState):
            changes.append(i.SetState(actor, state.name, state is test))
        else:
            raise misfit(clause.object, "a state")
    return i.sequence(changes)


def _alone(
    example: str, made: Callable[[e.Things], i.Instruction]
) -> Callable[[Clause, e.Things, Scope], i.Instruction]:
    def lowered(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
        if clause.object is not None or clause.arguments:
            raise misused(clause, example)
        return made(actor)

    return lowered


def _repeat(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if clause.arguments or scope.home != "card" or actor != scope.you:
        raise senseless(clause)
    if (what := plain(clause.object)) and what.marks == ("this",) and not what.nouns:
        scope.use_all(what)
    scope.repeats = "steps"
    whole = what and what.is_word("effect") and not what.words[1:]
    if what and whole and (what.marks == ("this",) or (what.owner and what.owner.marks == ("this",))):
        scope.use_all(what)
        scope.repeats = "all"
    return AGAIN


def _take(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """To take a test, another Turn, or so much of a counter."""
    turn = plain(clause.object)
    if (
        turn
        and turn.last == ("phase", TURN, False)
        and turn.marks in (("another",), ("an", "additional"))
        and not clause.arguments
    ):
        scope.use_all((turn.determiners, turn.words[-1]))
        return i.GoNext(actor)
    if clause.prepositions == ["from"]:
        return counters.add(clause._replace(meant="subtract"), actor, scope)
    of_counter = clause.object is not None and portion(clause.object, scope.branch()) is not None
    return counters.gain(clause._replace(meant="gain"), actor, scope) if of_counter else dice.roll(clause, actor, scope)


def _lose(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if not is_the_game(clause, scope):
        return counters.gain(clause, actor, scope)
    return i.Finish(None) if actor == e.Select(e.ALWAYS, True) else i.Eliminate(actor)


def is_the_game(clause: Clause, scope: Scope) -> bool:
    phrase = plain(clause.object)
    if phrase and phrase.is_word("game") and phrase.marks == ("the",) and not (phrase.words[1:] or clause.arguments):
        scope.use_all((phrase.determiners, phrase.nouns))
        return True
    return clause.object is None and not clause.arguments


def _win(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if not is_the_game(clause, scope):
        raise senseless(clause, 'Write "wins" or "wins the game".')
    if isinstance(actor, e.Select) and find(actor, e.Such):  # "each player with 10 fame wins", if there is one
        return i.If(e.Compare(e.Count(actor), ">=", 1), i.Finish(actor))
    return i.Finish(actor)


def _steer(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    phrase = plain(parts(clause, f"{clause.verb} the {TURN}")[0])
    if phrase is None:
        raise misfit(clause.object, "a phase of the game", weak=True)
    moment, _ = periods.phase_of(phrase, scope)
    if moment is None and clause.verb == "end":
        return i.Finish(None)
    under_way = moment is not None and moment.whose == scope.you == actor and clause.verb == "end"
    if moment is None or moment.phase is None or (moment.whose is not None and not under_way):
        raise misfit(clause.object, "the name of a phase")
    if actor != scope.you and scope.home == "card" and not (scope.timed and clause.verb == "skip"):
        raise senseless(clause.subject, "A phase can be skipped or ended only for whoever comes to it next.")
    return i.Steer(clause.verb, moment.phase)  # type: ignore[arg-type]


def impersonal(clause: Clause, scope: Scope) -> i.Instruction | None:
    """ "The game ends" and "the range becomes long", whose subjects do nothing themselves."""
    if clause.subject is None or scope.vocabulary.verbs[clause.verb or ""].block:
        return None
    sort, found = sort_of(clause.subject, scope), None
    if sort == "phase" and clause.verb in ("begin", "end") and clause.object is None and not clause.helpers:
        found = _steer(clause._replace(object=clause.subject), scope.you, scope)
    elif sort == "amount" and clause.verb == "become" and clause.object and not (clause.arguments or clause.helpers):
        found = counters.setting(clause.subject, clause.object, scope)
    elif (
        sort == "amount"
        and clause.helpers == ("be",)
        and clause.verb in ("set", "increase", "decrease")
        and not clause.object
    ):
        found = _LOWERERS[clause.verb](clause._replace(object=clause.subject), scope.you, scope)
    scope.use_all(clause.verbs if found else ())
    return found


_LOWERERS: dict[str, Callable[[Clause, e.Things, Scope], i.Instruction]] = {
    **dict.fromkeys(("choose", NAME), _choose),
    **dict.fromkeys(("pay", "get", "gain"), counters.gain),
    **dict.fromkeys(("increase", "decrease"), counters.increase),
    **dict.fromkeys(("go first", "go next"), _alone("you go next", i.GoNext)),
    **dict.fromkeys(("begin", "end", "skip"), _steer),
    "move": _move,
    "give": counters.give,
    "note": _note,
    SWAP: swaps.swap,
    "search": _search,
    "prevent": prevention.prevent,
    "shuffle": _shuffle,
    "turn": _turn,
    "become": _become,
    "lose": _lose,
    "add": counters.add,
    "subtract": _subtract,
    "double": counters.double,
    "set": _set,
    "roll": dice.roll,
    COIN: dice.flip,
    "take": _take,
    "re-roll": dice.reroll,
    "pass": hands.pass_,
    "point out": hands.point_out,
    "deal out": hands.deal,
    REPEAT: _repeat,
    "win": _win,
}
