"""Finds what earlier words have brought about: the cards that a verb was done to, a roll, a number, a pile."""

from itertools import pairwise

from cardlang.resolve.context import Context
from cardlang.resolve.descriptions import Description
from cardlang.resolve.referents import Referent
from cardlang.semantics.mistakes import dangling
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import NAME

SHOWING = ("look at", "reveal", "draw", "set aside")
_ALIKE = {"gain": ("get",), "get": ("gain",), "lose": ("pay", "subtract"), "take": ("deal",)}
COIN, ROLL, TEST = "flip a coin", "roll", "test"


def of_verb(verb: str | None, scope: Context) -> Referent | None:
    """The cards that this text last did the verb to."""
    return scope.latest(lambda one: one.verb == verb and one.kind == "card") if verb else None


def of_anyone(verb: str, scope: Context) -> Referent | None:
    """The same, where they may be players."""
    return scope.latest(lambda one: one.verb == verb and one.kind != "number")


def last_handled(scope: Context, plural: bool | None = None) -> Referent | None:
    """The cards that this text last did any verb to."""
    return scope.latest(lambda one: one.kind == "card" and one.verb and plural in (None, one.plural))


def the_other_card(scope: Context) -> Referent | None:
    """The one card besides this that the text has spoken of."""
    cards = [one for one in scope.referents if one.is_one_card and not one.is_this]
    return cards[-1] if len({one.things for one in cards}) == 1 else None


def was_handled(things: e.Things | None, scope: Context) -> bool:
    return any(one.things == things and one.verb for one in scope.referents)


def require_done_by(done: Referent, doer: e.Things, form: object, scope: Context) -> None:
    """After "each player discards a card", "the card you discarded" is only one of those."""
    if scope.home == "card" and done.by not in (None, doer):
        raise dangling(form)


def labelled(name: str, scope: Context) -> Referent | None:
    return scope.latest(lambda one: one.label == name) if scope.referents else None


def known_as(things: object, scope: Context) -> Referent | None:
    return scope.latest(lambda one: one.things == things)


def roll(scope: Context, *verbs: str, die: str | None = None) -> Referent | None:
    """A coin is no roll, unless it is asked for."""
    return scope.latest(
        lambda one: one.kind == "roll" and one.verb in (verbs or (ROLL, TEST)) and die in (None, one.die)
    )


def rolled(form: object, scope: Context, *verbs: str, die: str | None = None) -> tuple[e.Ref, Referent]:
    found = roll(scope, *verbs, die=die) or (None if verbs or die else roll(scope, COIN))
    if found is None:
        raise dangling(form)
    assert isinstance(found.things, e.Ref)
    return found.things, found


def number_of(noun: str, scope: Context, verb: str | None = None) -> Referent | None:
    """The latest amount of something or, with a verb, the latest that was gained, paid or dealt."""
    numbers = (one for one in reversed(scope.referents) if one.kind == "number")
    named = (one for one in numbers if noun in one.nouns or noun in ("number", "amount"))
    alike = {verb, *_ALIKE.get(verb or "", ())}
    return next((one for one in named if verb is None or one.verb in alike or not alike.isdisjoint(one.nouns)), None)


def that_many(form: object, scope: Context) -> e.Amount:
    """The latest number, roll, or group of cards that was handled."""
    found = scope.latest(
        lambda one: (
            (one.kind in ("roll", "number") and one.verb != COIN) or (one.verb and one.kind == "card" and one.plural)
        )
    )
    # After "deal 2 harm to each Beast", it could be the 2, the total or the number of Beasts.
    verb = scope.vocabulary.verbs.get(found.verb or "") if found and found.kind == "card" else None
    if found is None or (verb and (verb.main or roll(scope, ROLL))):
        raise dangling(form)
    return amount_of(found)


def amount_of(referent: Referent) -> e.Amount:
    if referent.value is not None:
        return referent.value
    assert isinstance(referent.things, e.Ref)
    if referent.kind == "number":
        return referent.things
    return e.Rolled(referent.things) if referent.kind == "roll" else e.Count(referent.things)


def forget_plain_numbers(scope: Context) -> None:
    """After "gain 1 for each Beast", "that many" is not 1."""
    scope.forget(lambda one: one.kind == "number" and isinstance(one.value, int))


def last_pile(scope: Context, hidden: bool = False) -> Referent | None:
    zones = scope.vocabulary.zones
    return scope.latest(lambda one: one.origin and (not hidden or zones[one.origin.zone].seen_by == "nobody"))


# Cards that were looked at, revealed or drawn together


def all_shown(scope: Context) -> Referent | None:
    return scope.latest(lambda one: one.plural and one.verb in SHOWING and one.kind == "card")


def _since(referent: Referent, scope: Context) -> tuple[Referent, ...]:
    return scope.referents[scope.referents.index(referent) + 1 :]


def still_there(shown: Referent, scope: Context) -> e.Test:
    """Those of them which have not been dealt with since."""
    later = _since(shown, scope) if shown.plural and shown.verb in SHOWING else ()
    taken = [
        one.things
        for one in later
        if one.kind == "card" and one.verb and one.verb not in (*SHOWING[:2], NAME, *["set aside"] * one.plural)
    ]
    return e.all_of([e.Among(shown.things), *(e.Not(e.Among(things)) for things in taken)])


def group(scope: Context) -> Description | None:
    shown = all_shown(scope)
    if shown is None:
        return None
    tests = e.conjuncts(still_there(shown, scope))
    return Description(tests=tests, extent="all", plural=True, nouns=frozenset(["card"]), origin=shown.origin)


def left_over(scope: Context) -> Description | None:
    """The group, unless it has been put somewhere as a whole: "put them back, then draw 1"."""
    shown = all_shown(scope)
    later = pairwise(_since(shown, scope)) if shown else ()
    return (
        None
        if any(done.verb == "move" and shown and what.things == shown.things for done, what in later)
        else group(scope)
    )


def on_show(scope: Context) -> Description | None:
    """Hidden cards that are on show, and that the text has yet to deal with."""
    shown = all_shown(scope)
    if shown is None:
        return None
    hidden = shown.origin and scope.vocabulary.zones[shown.origin.zone].seen_by != "everyone"
    rest = scope.latest(lambda one: one.plural and one.verb not in (None, *SHOWING) and one.nouns <= {"card"})
    return left_over(scope) if (shown.verb == "look at" or (hidden and shown.verb == "reveal")) and not rest else None


def looker(scope: Context) -> e.Things | None:
    looked = scope.latest(lambda one: one.verb in ("look at", "reveal"))
    return looked.by if looked else None


def that_underwent(verb: str, scope: Context) -> Referent | None:
    """The card that the verb was done to, in the event that set this text off."""
    return scope.latest(lambda one: one.underwent == verb)


def just_counted(scope: Context) -> e.Select | None:
    """The cards that a condition has just asked about, if nothing has been spoken of since."""
    last = scope.referents[-1] if scope.referents else None
    return last.things if last and last.minor and last.plural and isinstance(last.things, e.Select) else None


def several_cards(scope: Context) -> Referent | None:
    return scope.latest(lambda one: one.plural and one.kind == "card" and not one.minor)
