"""Most things can be said in several ways. Finds the plainest wording of a whole text that compiles back to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from contextvars import ContextVar
from heapq import heappop, heappush
from typing import NamedTuple, TypeAlias

from cardlang_engine.effects.trees import rename, walk
from cardlang_engine.effects.values import THIS, YOU

Ways: TypeAlias = Mapping[Hashable, int]
MOST_TRIED = 1_000  # wordings of one text
_MOST_CHARACTERS = 300_000  # over all of them, so that a very long text is not kept waiting
_searching = ContextVar("searching", default=False)


class Wordings:
    """At each point where there is a choice of words, the first way is the plainest, and is taken unless told."""

    taken: Ways | None = None
    offered: dict[Hashable, int]

    def way(self, ways: int, *point: Hashable) -> int:
        if self.taken is None or ways < 2:
            return 0
        self.offered[point] = ways
        return min(self.taken.get(point, 0), ways - 1)

    def prefers(self, *point: Hashable) -> bool:
        """Whether to take the first of two ways."""
        return self.way(2, *point) == 0

    def either(self, point: Hashable, *wordings: str) -> str:
        return wordings[self.way(len(wordings), point)]


class Refusal(NamedTuple):
    """How far a wording was read before it was refused."""

    line: int


class Draft(NamedTuple):
    text: str
    offered: Mapping[Hashable, int]


def faithful(wanted: object, write: Callable[[Ways], Draft], read: Callable[[str], object], most: int) -> str | None:
    """A text that `read` takes to be `wanted`, with as few departures from the plainest wording as were needed."""
    if _searching.get():  # a wording that is ambiguous raises a question, whose own wordings nobody will see
        return write({}).text
    outer = _searching.set(True)
    try:
        return _search(wanted, write, read, most)
    finally:
        _searching.reset(outer)


def _search(wanted: object, write: Callable[[Ways], Draft], read: Callable[[str], object], most: int) -> str | None:
    parts, misses = _parts(wanted), dict[str, tuple[int, int]]()

    def miss(text: str) -> tuple[int, int]:
        if text not in misses:
            found = read(text)
            if isinstance(found, Refusal):
                misses[text] = 2, text.count("\n") - found.line
            else:
                others = _parts(found)
                misses[text] = int(found != wanted), (parts - others).total() + (others - parts).total()
        return misses[text]

    first = write({})
    queue: list[tuple[tuple[int, int], int, int, Ways, Draft]] = [(miss(first.text), 0, 0, {}, first)]
    if misses[first.text][0] == 0:
        return first.text
    left = min(most, _MOST_CHARACTERS // (len(first.text) + 1)) - 1
    while queue and left > 0:
        _, departures, _, taken, draft = heappop(queue)
        others = [{**taken, point: n} for point, count in draft.offered.items() for n in range(1, count)]
        for ways in others[:left]:
            other, left = write(ways), left - 1
            if other.text not in misses:
                heappush(queue, (miss(other.text), departures + 1, len(misses), ways, other))
                if misses[other.text][0] == 0:
                    return _plainest(ways, write, lambda text: miss(text)[0] == 0)
    return None


def _plainest(taken: Ways, write: Callable[[Ways], Draft], is_right: Callable[[str], bool]) -> str:
    """Undoes each departure that turns out to have made no difference."""
    for point in list(taken) if len(taken) > 1 else ():
        fewer = {other: way for other, way in taken.items() if other != point}
        taken = fewer if is_right(write(fewer).text) else taken
    return write(taken).text


def _parts(effect: object) -> Counter[object]:
    """Its objects without their names, since one name too many changes the numbers of all the rest."""
    return Counter(walk(rename(effect, lambda ref: ref if ref in (YOU, THIS) else None)))
