"""Works out where the cards of a selection must be, so that a query looks only there."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import EACH_PLAYER

if TYPE_CHECKING:
    from cardlang_engine.runtime.queries import Queries


class Home(NamedTuple):
    """The one zone that holds all of a selection, and the tests that are left to pass there."""

    place: e.Place
    tests: list[e.Test]


def home_of(q: Queries, value: e.Value | None) -> Home | None:
    if not isinstance(value, e.Select) or value.players:
        return None
    tests = e.conjuncts(value.test)
    within = next((test for test in tests if isinstance(test, e.Within)), None)
    if within is None or any(isinstance(test, e.Among) for test in tests):
        return None
    holder, held = q.layout.zones[within.zone].holder, next((t for t in tests if isinstance(t, e.HeldBy)), None)
    if holder is None:
        return Home(e.Place(within.zone), [test for test in tests if test != within])
    if held and holder == EACH_PLAYER and not q.program.cards_act and q.is_single(held.holders):
        return Home(e.Place(within.zone, held.holders), [test for test in tests if test not in (within, held)])
    return None


def homes_of(q: Queries, value: e.Value) -> tuple[str, list[e.Test]] | None:
    """For cards in several zones of one holder: an expression for those zones, and the tests that are left."""
    if not isinstance(value, e.Select) or value.players or q.layout.cards_hold:
        return None
    tests, zones = e.conjuncts(value.test), _zones_of(value.test)
    held = next((test for test in tests if isinstance(test, e.HeldBy) and q.is_single(test.holders)), None)
    if not zones or not held or any(isinstance(test, e.Among | e.Within) for test in tests):
        return None
    left = [test for test in tests if test not in (held, e.any_of(map(e.Within, zones)))]
    return f"{q.program.zones_table(zones)}[{q.one(held.holders)}]", left


def narrowest_source(q: Queries, select: e.Select) -> tuple[str, list[e.Test]]:
    """Where to look for candidates, and the tests that looking there does not already satisfy."""
    if home := home_of(q, select):
        return f"s.zones[{q.place(home.place)}]", home.tests
    if homes := homes_of(q, select):
        return f"[c for z in {homes[0]} for c in s.zones[z]]", homes[1]
    tests = list(e.conjuncts(select.test))
    if among := next((test for test in tests if isinstance(test, e.Among)), None):
        tests.remove(among)
        return q.many(among.things), tests
    if select.players:
        return repr(q.layout.players), tests
    if within := next((test for test in tests if isinstance(test, e.Within)), None):
        tests.remove(within)
        held = next((test for test in tests if isinstance(test, e.HeldBy)), None)
        if held and q.layout.zones[within.zone].holder and q.is_single(held.holders):
            # A holder with no such zone of its own may still hold cards that have one.
            own = f"{q.program.zone_table(within.zone)}[{q.one(held.holders)}]"
            return f"(s.zones[{own}] if {own} else {_contents(q, {within.zone})})", tests
        return _contents(q, {within.zone}), tests
    zones = _zones_of(select.test)
    return q.program.constant(q.layout.cards) if zones is None else _contents(q, zones), tests


def _contents(q: Queries, zones: set[str]) -> str:
    numbers = sorted(n for zone in zones for n in q.layout.instances[zone].values())
    if len(numbers) > 8:
        return f"[c for z in {numbers} for c in s.zones[z]]"
    return f"({' + '.join(f's.zones[{n}]' for n in numbers)})"


def _zones_of(test: e.Test) -> set[str] | None:
    """Zones that hold everything that can pass the test, where it names them."""
    if isinstance(test, e.Within):
        return {test.zone}
    if isinstance(test, e.AllOf):
        return next((zones for part in test.tests if (zones := _zones_of(part)) is not None), None)
    if isinstance(test, e.AnyOf):
        parts = [zones for part in test.tests if (zones := _zones_of(part)) is not None]
        return set().union(*parts) if len(parts) == len(test.tests) else None
    return None
