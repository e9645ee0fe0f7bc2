"""Puts a description to use: as all who fit it, as a count, or as some who are picked."""

from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, references
from cardlang.resolve.descriptions import Description
from cardlang.resolve.referents import Referent
from cardlang.semantics.forms import Word
from cardlang.semantics.mistakes import senseless, unclear
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find

_MOST_ON_A_BUDGET = 5


def everyone_in(cards: Description, scope: Scope) -> e.Things:
    return defaults.anywhere_laid_out(cards, scope).things


def pick(cards: Description, scope: Scope) -> e.Pick:
    scope.used |= cards.counting | cards.picking
    if cards.budget or cards.extent in ("no", "down to"):
        raise senseless(Word("", None, cards.counting))
    return e.Pick(cards.things, cards.least, cards.most, cards.random)


def choice(players: bool, chooser: e.Things, among: e.Value, result: e.Ref) -> i.Act:
    return i.Act("choose player" if players else "choose", chooser, (among,), result)


def chosen(cards: Description, scope: Scope, form: object) -> e.Things:
    """Particular cards or players: those meant or, if the phrase leaves it open, a choice made first."""
    cards = defaults.placed(cards, scope)
    if cards.extent in ("no", "down to"):
        raise senseless(form)
    if cards.budget:
        return _within_budget(cards, scope, form)
    if isinstance(unchosen := cards.known, e.Pick):  # "if an opponent has ..., that player ..."
        result = scope.fresh("that player" if cards.players else "that card")
        scope.referents = tuple(
            one._replace(things=result) if one.things == unchosen else one for one in scope.referents
        )
        scope.prelude += (choice(cards.players, scope.you, unchosen, result),)
        return result
    one_of_several = cards.extreme is not None and not cards.plural and not cards.players
    if not (cards.indefinite or one_of_several):
        return cards.things
    result = scope.fresh("that player" if cards.players else "that card")
    scope.mention(Referent(result, "player" if cards.players else "card", pronoun=False))
    scope.prelude += (choice(cards.players, scope.you, pick(cards, scope), result),)
    return result


def apart_from(card: e.Things, others: Description) -> Description:
    """The second of two cards is never the first."""
    said = any(card in find(test, e.Ref) for test in others.tests if isinstance(test, e.Not))
    return others.narrowed(e.Not(e.Among(card))) if others.indefinite and not said else others


def _within_budget(cards: Description, scope: Scope, form: object) -> e.Things:
    """ "Up to 2 cards with a total Might of 5 or less" are chosen one at a time, each from what is left of that."""
    assert cards.budget is not None
    if cards.least != 0 or not isinstance(cards.most, int) or cards.most > _MOST_ON_A_BUDGET or cards.random:
        raise senseless(form, f'Say "up to" how many, which can be {_MOST_ON_A_BUDGET} at most.')
    (stat, left), taken = cards.budget, list[e.Things]()
    for _ in range(cards.most):
        each, result = scope.fresh(), scope.fresh("that card")
        fits: list[e.Test] = [e.Such(each, e.Compare(e.Measure(stat, each), "<=", left))]
        fits += [e.Not(e.Among(one)) for one in taken]
        scope.prelude += (
            choice(False, scope.doer, pick(cards.narrowed(*fits)._replace(most=1, budget=None), scope), result),
        )
        left, taken = calculate("minus", left, e.Measure(stat, result)), [*taken, result]
    return e.Group(tuple(taken))


def picked(cards: Description, form: object, scope: Scope) -> Description:
    """The description as particular cards or players, which are chosen first if its words leave that open."""
    if isinstance(cards.known, e.Pick):  # "if you have a Beast, it ..."
        cards = Description(tests=(e.Among(cards.known.among),), extent="a", nouns=cards.nouns)
    if not (cards.indefinite or (cards.extreme and not cards.plural)):
        return cards
    known = Description(cards.players, known=chosen(cards, scope, form), plural=cards.plural, nouns=cards.nouns)
    references.remember(cards if cards.indefinite else known, known.things, scope)
    return known


def one_of(cards: Description, form: object, scope: Scope) -> e.Things:
    """Whose value or place is meant. In a condition, "a player's" is any one's; elsewhere it is chosen."""
    open_ended = cards.indefinite or cards.extent in ("all", "no")
    if open_ended and scope.quantifiers is not None:
        each = scope.fresh("they" if cards.players else "it")
        scope.quantifiers += ((each, defaults.placed(cards, scope)),)
        return each
    if open_ended and not (cards.indefinite and cards.most == 1):
        raise unclear("{} is several", form, 'Write "For each ...", or "the total ... of".')
    if (
        cards.extreme
        and cards.players
        and not cards.plural
        and scope.quantifiers is None
        and scope.home == "card"
        and not scope.pricing
    ):
        cards = cards._replace(extent="a")  # only one of those who tie can be meant
    if not cards.indefinite:
        return everyone_in(cards, scope)
    things = chosen(cards, scope, form)
    references.remember(cards, things, scope)
    return things


def counted(cards: Description, scope: Scope) -> e.Test:
    """That there are as many as the phrase says."""
    count = e.Count(cards.things)
    scope.used |= cards.counting
    if cards.budget:
        raise senseless(Word("", None, cards.counting))
    if scope.home == "card" and (scope.quantifiers is not None or cards.extent == "no") and cards.known is None:
        _offer_as_a_referent(cards, scope)
    if cards.extent == "no":
        return e.Compare(count, "<=", 0)
    if cards.extent == "all" and cards.known is None:
        raise senseless(None, 'Say how many, or write "if there are no ..." of the others.')
    if cards.extent != "count":
        return e.Compare(count, ">=", 1)
    if cards.least == cards.most and (cards.least == 0 or not scope.at_least):
        return e.Compare(count, "==", cards.least)
    if cards.most is None or cards.least == cards.most:
        return e.Compare(count, ">=", cards.least)
    at_most = e.Compare(count, "<=", cards.most)
    return at_most if cards.least == 0 else e.all_of([e.Compare(count, ">=", cards.least), at_most])


def _offer_as_a_referent(cards: Description, scope: Scope) -> None:
    """ "If you have a Spell in hand, discard it", "if you have no Mules, gain one"."""
    if cards.extent == "no":
        scope.kind = tuple(test for test in cards.tests if defaults.aspects(test) == {"what"})
    elif (cards.plural or cards.whichever) and not cards.players:
        scope.mention(cards.referent(cards.things, plural=True)._replace(minor=True, how_many=None))
    elif cards.extent == "a" and (
        cards.players or not any(one.is_one_card and not one.is_this for one in scope.referents)
    ):
        scope.mention(cards.referent(e.Pick(cards.things)))
