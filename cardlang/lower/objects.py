"""Works out which cards a verb's object means: off the top of a pile, all that fit, or some that are picked."""

from collections.abc import Callable

from cardlang.lexicon.grid_words import grids_of
from cardlang.lower import places
from cardlang.lower.choosing import chosen, pick
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.semantics.forms import Bounded, Located, Phrase, unbounded
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import EACH_PLAYER, IN_PLAY

Build = Callable[[e.Value], i.Instruction]


def done_to(cards: Description, form: object, usual: Description | None, build: Build, scope: Scope) -> i.Instruction:
    """The act that `build` makes, for one phrase."""
    scope.used |= cards.more * (not (scope.replacing or scope.within_a_phase))
    if cards.known is not None:
        return build(cards.known)
    related = (test.things for test in cards.tests if isinstance(test, e.Among))
    beside = any(isinstance(one, e.Related) and one.relation in ("left", "right", "neighbour") for one in related)
    grids = {zone.name for zone in grids_of(scope.vocabulary)}
    if beside and not cards.players and usual and defaults.zones_in(usual.tests) - {IN_PLAY} - grids:
        raise senseless(form, "A card goes at the end of its row, and nothing can say where else.")
    from_top = usual.known if usual and isinstance(usual.known, e.Top) else None
    if cards.extent == "bare" and (wanted := scope.as_far_as):
        return build(_as_far_as(wanted, piles(cards, from_top, form, scope), form, scope))
    unsaid = cards.extent == "bare" and not (cards.players or cards.particular) and (cards.plural or not cards.proper)
    if cards.extent == "no" or unsaid:
        raise Mistake("no-quantity", "How many? {} does not say", form, 'Write "1", "up to 2" or "all" before it.')
    if from_top and cards.extreme and not (defaults.zones_in(cards.tests) or find(cards.tests, e.Among)):
        raise _no_deck(form)
    if from_top and scope.home == "card" and {e.Within("hand"), e.HeldBy(scope.doer)} <= {*cards.tests}:
        return _up_to_a_hand(cards, from_top, build, form, scope)
    if cards.extent == "down to" and cards.every:  # "all but 2"
        cards = defaults.as_usual(cards, usual, scope)
        over = calculate("minus", e.Count(cards.things), cards.least)
        return build(pick(cards._replace(extent="count", least=over, most=over), scope))
    if cards.extent == "down to":
        return build(_excess(cards, scope))
    cards = _from_one_pile(cards, form, scope)
    if cards.indefinite and not cards.budget and (found := piles(cards, from_top, form, scope)):
        scope.used |= cards.counting | cards.new | cards.picking * cards.random
        return _off_the_top(cards, found, build, scope)
    cards = defaults.as_usual(cards, None if from_top else defaults.yielding(usual, cards, scope), scope)
    zones = [scope.vocabulary.zones[zone] for zone in defaults.zones_in(cards.tests)]
    scope.used |= cards.new * all(
        not (zone.holder or zone.table) for zone in zones or [scope.vocabulary.zones[IN_PLAY]]
    )
    if cards.extent == "all" or (cards.plural and not cards.indefinite):
        return build(cards.things)
    if not cards.indefinite and (cards.players or (cards.proper and isinstance(cards.things, e.Related))):
        return build(cards.things)
    if cards.yours_to_pick or cards.budget:
        return build(chosen(cards, scope, form))
    picked = build(pick(cards, scope))
    if not cards.random and any(zone.seen_by == "nobody" for zone in zones):  # to pick by description is to search
        return i.sequence([i.Act("look at", scope.doer, (cards.things,)), picked])
    return picked


def _from_one_pile(cards: Description, form: object, scope: Scope) -> Description:
    """ "2 cards from a discard pile" are from the same one."""
    inner = unbounded(form)[1] if isinstance(form, Phrase | Bounded) else None
    said = [place for post in getattr(inner, "posts", ()) if isinstance(post, Located) for place in post.places]
    if (
        len(said) != 1
        or said[0].marks not in (("a",), ("an",))
        or not cards.plural
        or "whose" in defaults.aspects(*cards.tests)
    ):
        return cards
    if any(scope.vocabulary.zones[zone].holder != EACH_PLAYER for zone in defaults.zones_in(cards.tests)):
        return cards
    return cards.narrowed(e.HeldBy(chosen(Description(True, extent="a"), scope, form)))


def _as_far_as(wanted: Description, found: list[e.Place], form: object, scope: Scope) -> e.Top:
    """ "Cards from your deck until you reveal a Spell"."""
    if len(found) != 1:
        raise senseless(form, 'Say from which pile, as in "cards from your deck".')
    scope.as_far_as, scope.used = None, scope.used | wanted.counting
    return e.Top(wanted.least, found[0], wanted.test)


def _up_to_a_hand(cards: Description, top: e.Top, build: Build, form: object, scope: Scope) -> i.Instruction:
    """ "Draw up to 6 cards in hand" goes on until there are that many."""
    if cards.least != 0 or cards.most is None or len(cards.tests) > 2:
        raise senseless(form, 'Write "until you have ... in hand".', weak=True)
    scope.used |= cards.counting
    return i.Rounds(None, scope.doer, e.Compare(e.Count(cards.things), ">=", cards.most), build(top))


def piles(cards: Description, usual: e.Top | None, form: object, scope: Scope) -> list[e.Place]:
    """The face-down piles whose top cards the phrase means, if it means any."""
    zones = scope.vocabulary.zones
    owner = next((test.holders for test in cards.tests if isinstance(test, e.HeldBy)), None)
    rest = [test for test in cards.tests if not isinstance(test, e.HeldBy)]
    if usual:  # the next card of a pile is always "another"
        rest = [test for test in rest if not (isinstance(test, e.Not) and isinstance(test.test, e.Among))]
    if not rest and usual and owner is None:
        scope.fill_in(usual)
        return [usual.place]
    options = (rest[0].tests if isinstance(rest[0], e.AnyOf) else rest) if len(rest) == 1 else ()
    names = [_pile_name(test, usual is not None, scope) for test in options]
    if names and all(name and zones[name].seen_by == "nobody" for name in names):
        for test in options:
            scope.excuse(getattr(test, "name", ""))
        found = [zones[name] for name in names if name]
        return [e.Place(z.name, owner) if owner and z.holder else places.own_place(z, scope) for z in found]
    if usual and not defaults.zones_in(cards.tests) and not any(isinstance(test, e.Among) for test in rest):
        raise _no_deck(form)
    return []


def _no_deck(form: object) -> Mistake:
    hint = "Name the deck to take the top card of. To find a card, put it from the deck into your hand."
    return Mistake("no-deck", "There is no deck to take {} from", form, hint)


def _pile_name(test: e.Test, by_type: bool, scope: Scope) -> str | None:
    """With a verb that takes from the top, "a Spell card" is the top card of the Spell deck."""
    if isinstance(test, e.OfType) and by_type and f"{test.name} deck" in scope.vocabulary.zones:
        return f"{test.name} deck"
    return test.zone if isinstance(test, e.Within) else None


def _off_the_top(cards: Description, found: list[e.Place], build: Build, scope: Scope) -> i.Instruction:
    actor = scope.doer
    if len(found) == 1 and cards.least == cards.most:
        return build(e.Top(cards.least, found[0]))
    options = tuple(build(e.Top(1, pile)) for pile in found)
    parts = [] if cards.least == 0 else [_repeated(cards.least, i.Offer(actor, options) if options[1:] else options[0])]
    if cards.most is None:
        parts.append(i.Rounds(None, actor, None, i.Offer(actor, (*options, i.Pass()))))
    elif cards.most != cards.least:
        parts.append(_repeated(calculate("minus", cards.most, cards.least), i.Offer(actor, options, True)))
    return i.sequence(parts)


def _repeated(times: e.Amount, body: i.Instruction) -> i.Instruction:
    return body if times == 1 else i.Repeat(times, body)


def _excess(cards: Description, scope: Scope) -> e.Pick:
    """ "Down to 5 cards": as many as the actor has over that, in their hand unless it says elsewhere."""
    where = () if defaults.zones_in(cards.tests) else (e.Within("hand"),)
    own = cards.narrowed(*where, e.HeldBy(scope.doer))
    over = calculate("minus", e.Count(own.things), cards.least)
    return pick(own._replace(extent="count", least=over, most=over), scope)
