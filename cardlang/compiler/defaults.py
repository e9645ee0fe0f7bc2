"""Fills in what terse text leaves unsaid: where the cards are, whose they are, and which way up."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from cardlang.compiler import terms
from cardlang.compiler.scope import Scope
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import IN_PLAY

if TYPE_CHECKING:
    from cardlang.compiler.crowds import Crowd


def leaves(test: e.Test) -> Iterator[e.Test]:
    if isinstance(test, e.AllOf | e.AnyOf):
        for part in test.tests:
            yield from leaves(part)
    elif isinstance(test, e.Not):
        yield from leaves(test.test) if not isinstance(test.test, e.Among) else ()
    else:
        yield test


def aspects(*tests: e.Test) -> set[str]:
    """Which questions some tests already answer."""
    names = {e.Within: "where", e.Among: "where", e.HeldBy: "whose", e.OfType: "what", e.Named: "what"}
    found = (leaf for test in tests for leaf in leaves(test))
    return {f"state {leaf.name}" if isinstance(leaf, e.InState) else names.get(type(leaf), "") for leaf in found} - {""}


def says_only_what(crowd: Crowd) -> bool:
    """Whether it says what the cards are, and nothing of where or whose."""
    return not crowd.players and aspects(*crowd.tests) == {"what"}


def zones_in(tests: tuple[e.Test, ...]) -> set[str]:
    return {leaf.zone for test in tests for leaf in leaves(test) if isinstance(leaf, e.Within)}


def _home(test: e.Test, scope: Scope) -> tuple[e.Test, ...] | None:
    """What the type of the cards says about where they usually are."""
    vocabulary = scope.vocabulary
    for part in e.conjuncts(test):
        types = [part.name] if isinstance(part, e.OfType) else []
        for name in sorted(vocabulary.card_types[part.name]) if isinstance(part, e.Named) else types:
            if name in vocabulary.types and (usual := terms.usually(vocabulary.types[name], vocabulary)):
                return scope.borrow(usual.tests)
    return None


def _filled(tests: tuple[e.Test, ...], usual: tuple[e.Test, ...], where_only: bool, scope: Scope) -> tuple[e.Test, ...]:
    said = aspects(*tests)
    for index, test in enumerate(tests):
        if "where" not in said and isinstance(test, e.AnyOf) and any(_home(one, scope) for one in test.tests):
            others = (*tests[:index], *tests[index + 1 :])
            each = (_filled((*others, *e.conjuncts(one)), usual, where_only, scope) for one in test.tests)
            return (e.any_of(map(e.all_of, each)),)
    home = _home(e.all_of(tests), scope)
    if "where" in said:  # naming another place drops what is usual
        usual = next((found for found in (home, usual) if found and zones_in(found) == zones_in(tests)), ())
    elif home and zones_in(usual) <= {IN_PLAY}:  # a verb that works elsewhere, as on a hand, keeps to that
        usual = home
    elif not zones_in(usual):
        usual = (*usual, e.Within(IN_PLAY))
    wanted = (test for test in usual if not where_only or zones_in((test,)))
    return (*tests, *(test for test in wanted if not aspects(test) & said))


def placed(crowd: Crowd, scope: Scope) -> Crowd:
    """Cards that are not said to be anywhere are in play, or wherever their type usually is."""
    if crowd.players or crowd.known is not None:
        return crowd
    return evolve(crowd, tests=_filled(crowd.tests, (), True, scope))


def anywhere_laid_out(crowd: Crowd, scope: Scope) -> Crowd:
    """A ruling that names a card goes on meaning it when it leaves play, as long as it stays on the table."""
    found = placed(crowd, scope)
    if scope.home != "ruling" or not crowd.proper or e.Within(IN_PLAY) not in found.tests[len(crowd.tests) :]:
        return found
    return crowd.narrowed(e.any_of(e.Within(name) for name, zone in scope.vocabulary.zones.items() if zone.table))


def in_hand(scope: Scope) -> Crowd:
    from cardlang.compiler.crowds import Crowd

    return Crowd(tests=(e.Within("hand"), e.HeldBy(scope.actor or scope.you)))


def yielding(usual: Crowd | None, crowd: Crowd, scope: Scope) -> Crowd | None:
    """A verb's `Usually`, as far as it can be what a card's words mean."""
    if usual is None or scope.home != "card":
        return usual
    actor, said, zones = scope.actor or scope.you, aspects(*crowd.tests), zones_in(crowd.tests)
    in_hand = any(scope.vocabulary.zones[zone].seen_by == "owner" for zone in zones_in(usual.tests))
    anothers = any(isinstance(test, e.HeldBy) and test.holders != actor for test in crowd.tests)
    laid_out = (anothers and not crowd.random) or any(one.startswith("state") for one in said)
    if in_hand and (zones == {IN_PLAY} or (laid_out and "where" not in said)):
        own = actor != scope.you and e.HeldBy(actor) in usual.tests  # "they discard a Beast in play": one of theirs
        return evolve(usual, tests=(e.Within(IN_PLAY), *[e.HeldBy(actor)] * own))
    if crowd.extent == "all" and actor == scope.you and zones_in(usual.tests) == {IN_PLAY} and (zones or crowd.every):
        return evolve(usual, tests=tuple(test for test in usual.tests if not isinstance(test, e.HeldBy)))  # anyone's
    return usual


def as_usual(crowd: Crowd, usual: Crowd | None, scope: Scope, only_if_said: bool = False) -> Crowd:
    """An instruction's object, with each part of its verb's `Usually` that its own words leave open."""
    if crowd.players or crowd.known is not None:
        return crowd
    return evolve(crowd, tests=_filled(crowd.tests, usual.tests if usual else (), only_if_said and not usual, scope))


def standing(crowd: Crowd, usual: Crowd | None, scope: Scope) -> Crowd:
    """In standing text, cards that are said to be someone's are the ones in play; others are anywhere."""
    elsewhere = usual is not None and (usual.known is not None or zones_in(usual.tests) - {IN_PLAY})
    elsewhere = elsewhere or "priced" in scope.loose_ends  # a price matters before a card is in play
    if crowd.extreme or ("whose" in aspects(*crowd.tests) and not elsewhere):
        return placed(crowd, scope)
    return crowd
