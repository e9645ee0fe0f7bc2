"""Works out where the cards of a selection must be, so that a query looks only there."""

from typing import NamedTuple

from cardlang_engine.effects import values as e
from cardlang_engine.ir.bindings import Bindings
from cardlang_engine.rulebook import EACH_PLAYER


class Home(NamedTuple):
    """The one zone that holds all of a selection, and the tests that are left to pass there."""

    place: e.Place
    tests: list[e.Test]


def home_of(q: Bindings, value: object) -> Home | None:
    if not isinstance(value, e.Select) or value.players:
        return None
    tests = e.conjuncts(value.test)
    within = next((test for test in tests if isinstance(test, e.Within)), None)
    if within is None or q.layout.zones[within.zone].columns or any(isinstance(test, e.Among) for test in tests):
        return None
    holder, held = q.layout.zones[within.zone].holder, next((t for t in tests if isinstance(t, e.HeldBy)), None)
    if holder is None:
        return Home(e.Place(within.zone), [test for test in tests if test != within])
    if held and holder == EACH_PLAYER and not q.layout.cards_hold and is_one_player(q, held.holders):
        return Home(e.Place(within.zone, held.holders), [test for test in tests if test not in (within, held)])
    return None


def is_one_player(q: Bindings, things: e.Things) -> bool:
    """Where cards act, "you" may be a card."""
    return q.is_single(things) and not q.program.cards_act


def homes_of(q: Bindings, value: object) -> tuple[str, list[e.Test]] | None:
    """For cards in several zones of one holder: an expression for those zones, and the tests that are left."""
    if not isinstance(value, e.Select) or value.players or q.layout.cards_hold:
        return None
    tests, zones = e.conjuncts(value.test), zones_of(value.test)
    held = next((test for test in tests if isinstance(test, e.HeldBy) and q.is_single(test.holders)), None)
    if not zones or not held or any(isinstance(test, e.Among) for test in tests):
        return None
    left = [test for test in tests if test not in (held, e.any_of(map(e.Within, zones)))]
    return f"{q.program.zones_table(frozenset(zones))}[{q.one(held.holders)}]", left


def narrowest_source(q: Bindings, select: e.Select) -> tuple[str, list[e.Test]]:
    """Where to look for candidates, and the tests that looking there does not already satisfy."""
    if home := home_of(q, select):
        return f"s.zones[{place_source(q, home.place)}]", home.tests
    if homes := homes_of(q, select):
        return f"[c for z in {homes[0]} for c in s.zones[z]]", homes[1]
    tests = list(e.conjuncts(select.test))
    if among := next((test for test in tests if isinstance(test, e.Among)), None):
        tests.remove(among)
        return q.many(among.things), tests
    if select.players:
        return "s.players" if q.program.players_drop_out and not _names_anyone(q, tests) else repr(
            q.layout.players
        ), tests
    if within := next((test for test in tests if isinstance(test, e.Within)), None):
        tests.remove(within)
        held = next((test for test in tests if isinstance(test, e.HeldBy)), None)
        kind = q.layout.zones[within.zone]
        if held and kind.holder and not kind.columns and q.is_single(held.holders):
            # A holder with no such zone of its own may still hold cards that have one.
            own = f"{q.program.zone_table(within.zone)}[{q.one(held.holders)}]"
            return f"(s.zones[{own}] if {own} else {contents(q, {within.zone})})", tests
        if held and kind.holder == EACH_PLAYER and not kind.columns and (whose := _side_of_a_duel(q, held.holders)):
            tests.remove(held)
            zones = q.layout.instances[within.zone]
            table = q.program.once(("duel", within.zone, whose[1]), lambda: [0, *(zones[one] for one in whose[1])])
            return f"(s.zones[{q.constant(table)}[{whose[0]}]] if {whose[0]} else {contents(q, {within.zone})})", tests
        return contents(q, {within.zone}), tests
    named = zones_of(select.test)
    return q.constant(q.layout.cards) if named is None else contents(q, named), tests


def is_a_duel(q: Bindings) -> bool:
    return q.layout.opponents == [(1, 2), (2,), (1,)] and not (q.program.players_drop_out or q.program.cards_act)


def _side_of_a_duel(q: Bindings, things: e.Things) -> tuple[str, tuple[int, int]] | None:
    """For someone's opponent, or that one's: the someone, and whom it means for each player. Nobody has two."""
    match things:
        case e.Related("opponent", e.Related("opponent", of)) if q.is_single(of) and is_a_duel(q):
            return player_source(q, of), (1, 2)
        case e.Related("opponent", of) if q.is_single(of) and is_a_duel(q):
            return player_source(q, of), (2, 1)
    return None


def _names_anyone(q: Bindings, tests: list[e.Test]) -> bool:
    """Whether it picks a player out so that it counts even if they are out."""
    out = {name for name, bit in q.layout.state_bit.items() if bit & q.layout.out}
    return any(isinstance(t, e.Named | e.Active) or (isinstance(t, e.InState) and t.name in out) for t in tests)


def player_source(q: Bindings, things: e.Things) -> str:
    return f"s.player({q.one(things)})" if q.program.cards_act or things == e.THIS else q.one(things)


def place_source(q: Bindings, place: e.Place) -> str:
    if place.owner is None:
        zone = str(q.layout.instances[place.zone][0])
    else:
        by_player = q.layout.zones[place.zone].holder == EACH_PLAYER
        zone = (
            f"{q.program.zone_table(place.zone)}[{player_source(q, place.owner) if by_player else q.one(place.owner)}]"
        )
    return f"~{zone}" if place.bottom else zone


def contents(q: Bindings, zones: set[str]) -> str:
    numbers = sorted(n for zone in zones for n in q.layout.numbers(zone))
    if len(numbers) > 8 or not numbers:
        return f"[c for z in {numbers} for c in s.zones[z]]"
    return f"({' + '.join(f's.zones[{n}]' for n in numbers)})"


def zones_of(test: e.Test) -> set[str] | None:
    """Zones that hold everything that can pass the test, where it names them."""
    if isinstance(test, e.Within):
        return {test.zone}
    if isinstance(test, e.AllOf):
        return next((zones for part in test.tests if (zones := zones_of(part)) is not None), None)
    if isinstance(test, e.AnyOf):
        parts = [zones for part in test.tests if (zones := zones_of(part)) is not None]
        return set().union(*parts) if len(parts) == len(test.tests) else None
    return None


def first_copies(q: Bindings, place: e.Place) -> str:
    zone = place_source(q, place)
    return f"(s.firsts.get({zone}) or firsts(s, {zone}))"


def is_supply(q: Bindings, place: e.Place) -> bool:
    return place.owner is None and q.layout.instances[place.zone][0] in q.layout.supplies and not q.program.has_copies


def census(q: Bindings, asked: e.Count | e.Compare) -> str | None:
    """An expression for how many names a supply holds, or for whether it holds a kind of card."""
    match asked:
        case e.Count(e.Select() as cards, True):
            form = "len({0}.keys() & {1})" if len(e.conjuncts(cards.test)) > 1 else "len({0})"
        case e.Compare(e.Count(e.Select() as cards), "<=" | "==", 0):
            form = "{0}.keys().isdisjoint({1})"
        case e.Compare(e.Count(e.Select() as cards), ">=", 1):
            form = "(not {0}.keys().isdisjoint({1}))"
        case _:
            return None
    layout, home = q.layout, home_of(q, cards)
    if home is None or not is_supply(q, home.place) or not all(q.program.is_static(t, q.about) for t in home.tests):
        return None
    faces = frozenset(number for number, face in enumerate(layout.faces) if face.fits(e.all_of(home.tests)))
    if isinstance(asked, e.Count) and len({layout.faces[face].name for face in faces}) < len(faces):
        return None
    if isinstance(asked, e.Compare) and len(faces) == 1:
        form = f"({min(faces):d} {'in' if asked.comparison == '>=' else 'not in'} {{0}})"
    return form.format(first_copies(q, home.place), q.constant(faces))
