"""The little that a balance report needs to know of one game. A playout can keep it for much less than a log costs."""

from collections.abc import Callable, Sequence

from cardlang_engine.state.layout import Layout
from cardlang_engine.waiting import Option


class Trace:
    """`look` is called at the first decision of each Turn."""

    __slots__ = ("arrivals", "causes", "first", "look", "offers", "plays", "turn")

    def __init__(self, layout: Layout, look: Callable[[], object] = int) -> None:
        self.causes: set[str] = set()  # holds each card and rule whose text did or asked something
        self.arrivals: list[list[int]] = [[] for _ in layout.holder]  # the cards that were moved to each zone
        self.plays: list[tuple[int, Sequence[int]]] = []  # an actor, and some cards
        self.offers: list[list[Sequence[Option]]] = [[] for _ in layout.side]  # each player's decisions
        self.first = 0  # whose the first Turn was
        self.turn, self.look = -1, look
