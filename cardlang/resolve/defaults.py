"""Fills in what terse text leaves unsaid, from what the game declares: where cards are, whose, and which way up."""

from collections.abc import Iterator

from cardlang.resolve.context import Context
from cardlang.resolve.descriptions import Description
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import IN_PLAY

_ASPECTS = {e.Within: "where", e.Among: "where", e.HeldBy: "whose", e.OfType: "what", e.Named: "what"}
_IN_PLAY = e.Within(IN_PLAY)


def leaves(test: e.Test) -> Iterator[e.Test]:
    if isinstance(test, (e.AllOf, e.AnyOf)):
        for part in test.tests:
            yield from leaves(part)
    elif isinstance(test, e.Not):
        yield from leaves(test.test) if not isinstance(test.test, e.Among) else ()
    else:
        yield test


def aspects(*tests: e.Test) -> set[str]:
    """Which questions some tests already answer."""
    found = set()
    for test in tests:
        for leaf in (test,) if test.__class__ in _ASPECTS else leaves(test):
            found.add(f"state {leaf.name}" if isinstance(leaf, e.InState) else _ASPECTS.get(leaf.__class__, ""))
    return found - {""}


def says_only_what(cards: Description) -> bool:
    """Whether it says what the cards are, and nothing of where or whose."""
    return not cards.players and aspects(*cards.tests) == {"what"}


def zones_in(tests: tuple[e.Test, ...]) -> set[str]:
    return {leaf.zone for test in tests for leaf in leaves(test) if isinstance(leaf, e.Within)}


def _home(tests: tuple[e.Test, ...], scope: Context) -> tuple[e.Test, ...] | None:
    """What the type of the cards says about where they usually are."""
    vocabulary = scope.vocabulary
    for part in tests:
        types = [part.name] if isinstance(part, e.OfType) else []
        for name in sorted(vocabulary.card_types.get(part.name, ())) if isinstance(part, e.Named) else types:
            if usual := scope.definitions.usually(vocabulary.types.get(name), vocabulary):
                return scope.borrow(usual.tests)
    return None


def _filled(
    tests: tuple[e.Test, ...], usual: tuple[e.Test, ...], where_only: bool, scope: Context
) -> tuple[e.Test, ...]:
    said = aspects(*tests)
    for index, test in enumerate(tests):
        if (
            "where" not in said
            and isinstance(test, e.AnyOf)
            and any(_home(e.conjuncts(one), scope) for one in test.tests)
        ):
            others = (*tests[:index], *tests[index + 1 :])
            each = (_filled((*others, *e.conjuncts(one)), usual, where_only, scope) for one in test.tests)
            return (e.any_of(map(e.all_of, each)),)
    home = _home(tests, scope)
    if "where" in said:  # naming another place drops what is usual
        usual = next((found for found in (home, usual) if found and zones_in(found) == zones_in(tests)), ())
    elif home and zones_in(usual) <= {IN_PLAY}:  # a verb that works elsewhere, as on a hand, keeps to that
        usual = home
    elif not zones_in(usual):
        usual = (*usual, _IN_PLAY)
    added = tuple([test for test in usual if (not where_only or zones_in((test,))) and not aspects(test) & said])
    if added:
        scope.fill_in(added)
    return (*tests, *added)


def placed(cards: Description, scope: Context) -> Description:
    """Cards that are not said to be anywhere are in play, or wherever their type usually is."""
    if cards.players or cards.known is not None:
        return cards
    return cards._replace(tests=_filled(cards.tests, (), True, scope))


def anywhere_laid_out(cards: Description, scope: Context) -> Description:
    """A ruling that names a card goes on meaning it when it leaves play, as long as it stays on the table."""
    found = placed(cards, scope)
    if scope.home != "ruling" or not cards.proper or _IN_PLAY not in found.tests[len(cards.tests) :]:
        return found
    return cards.narrowed(e.any_of(e.Within(name) for name, zone in scope.vocabulary.zones.items() if zone.table))


def in_hand(scope: Context) -> Description:
    return Description(tests=(e.Within("hand"), e.HeldBy(scope.doer)))


def without_whose(usual: Description) -> Description:
    return usual._replace(tests=tuple(test for test in usual.tests if not isinstance(test, e.HeldBy)))


def in_any_state(usual: Description) -> Description:
    states = [
        test for test in usual.tests if any(one.startswith("state") and "face-down" not in one for one in aspects(test))
    ]
    return usual._replace(tests=tuple(test for test in usual.tests if test not in states))


def yielding(usual: Description | None, cards: Description, scope: Context) -> Description | None:
    """A verb's `Usually`, as far as it can be what a card's words mean."""
    if usual is None or scope.home != "card":
        return usual
    actor, said, zones, usual_zones = scope.doer, aspects(*cards.tests), zones_in(cards.tests), zones_in(usual.tests)
    if any(scope.vocabulary.zones[zone].seen_by == "owner" for zone in usual_zones):
        anothers = any(isinstance(test, e.HeldBy) and test.holders != actor for test in cards.tests)
        laid_out = (anothers and not cards.random) or any(one.startswith("state") for one in said)
        if zones == {IN_PLAY} or (laid_out and "where" not in said):
            own = actor != scope.you and e.HeldBy(actor) in usual.tests  # "they discard a Beast in play": of theirs
            return usual._replace(tests=(_IN_PLAY, *[e.HeldBy(actor)] * own))
    if cards.extent == "all" and actor == scope.you and usual_zones == {IN_PLAY} and (zones or cards.every):
        return without_whose(usual)
    return usual


def as_usual(cards: Description, usual: Description | None, scope: Context, only_if_said: bool = False) -> Description:
    """An instruction's object, with each part of its verb's `Usually` that its own words leave open."""
    if cards.players or cards.known is not None:
        return cards
    return cards._replace(tests=_filled(cards.tests, usual.tests if usual else (), only_if_said and not usual, scope))


def standing(cards: Description, usual: Description | None, scope: Context) -> Description:
    """In standing text, cards that are said to be someone's are the ones in play; others are anywhere."""
    elsewhere = scope.pricing or (usual is not None and (usual.known is not None or zones_in(usual.tests) - {IN_PLAY}))
    if cards.extreme or (not elsewhere and "whose" in aspects(*cards.tests)):
        return placed(cards, scope)
    return cards
