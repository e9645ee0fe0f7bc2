"""Puts places in a grid back into English."""

from collections.abc import Callable

from cardlang.lexicon.grid_words import grids_of
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang_engine.effects import values as e

_BEARINGS = {
    "neighbour": "adjacent to",
    "left": "to the left of",
    "right": "to the right of",
    "ahead": "in front of",
    "row": "in the same row as",
    "column": "in the same column as",
}


def _coordinate(test: e.Test) -> tuple[bool, int] | None:
    match test:
        case e.Such(each, e.Compare(e.Coordinate(of, column), "==", int(number))) if of == each:
            return column, number
        case e.Such(each, e.Compare(e.Coordinate(of, True), "==", e.Coordinate(e.THIS, True))) if of == each:
            return True, 0
    return None


def is_a_place(test: e.Test) -> bool:
    return isinstance(test, e.Near) or _coordinate(test) is not None


def places(tests: list[e.Test], vocabulary: Vocabulary, name: Callable[[e.Things], str]) -> list[str]:
    """Takes out the tests of where in a grid something lies, and with them the grid, which goes without saying."""
    own = list(filter(is_a_place, tests))
    implied = e.any_of(e.Within(zone.name) for zone in grids_of(vocabulary))
    tests[:] = [test for test in tests if test not in own and not (own and test == implied)]
    lines = [f"{'column' if column else 'row'} {n}" for column, n in sorted(filter(None, map(_coordinate, own)))]
    said = [f"in {', '.join(lines)}".replace(", column 0", " in column 0").replace("column 0", "this lane")] * bool(
        lines
    )
    for near in (test for test in own if isinstance(test, e.Near)):
        reach = f"within {near.steps} space{'s' * (near.steps != 1)} of"
        said.append(
            f"{reach if near.bearing == 'within' else _BEARINGS.get(near.bearing, near.bearing)} {name(near.of)}"
        )
    return said
