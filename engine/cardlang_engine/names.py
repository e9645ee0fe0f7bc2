"""A name for each player, card and zone that stays the same when other parts of the game change."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from cardlang_engine.state.layout import Layout


class Names:
    """A card goes by its id. Further copies are "#2", "#3"..., counted apart for each holder that is dealt some."""

    def __init__(self, layout: Layout) -> None:
        dealt_to = defaultdict(set)
        for card in layout.cards:
            dealt_to[layout.face_of[card]].add(layout.holder[layout.start[card]])
        self.entities = ["", *map(layout.name, layout.players)]
        copies: Counter[tuple[str, str]] = Counter()
        taken = set(self.entities)
        for card in layout.cards:
            name, holder = layout.face(card).id, layout.holder[layout.start[card]]
            whose = f" of {self.entities[holder]}" if holder and len(dealt_to[layout.face_of[card]]) > 1 else ""
            unique = ""
            while unique in taken:  # a card's own name can look like one that is made here
                copies[name, whose] += 1
                unique = name + f" #{copies[name, whose]}" * (copies[name, whose] > 1) + whose
            taken.add(unique)
            self.entities.append(unique)
        self.zones = [
            f"{kind.name} of {self.entities[holder]}" if holder else kind.name
            for kind, holder in zip(layout.zone_kind, layout.holder, strict=True)
        ]
        for space, (_, row, column) in layout.coordinates.items():
            self.zones[space] += f", row {row}, column {column}"
        self.holders = [*self.entities, *(f"the {zone}" for zone in self.zones)]  # of counters
        self._holders = {name: number for number, name in reversed(list(enumerate(self.holders)))}
        self._numbers = {name: number for number, name in enumerate(self.entities)}
        self._places = {self.of(n, "place"): n for zone in range(len(self.zones)) for n in (zone, ~zone)}

    def of(self, value: int, kind: str = "card") -> str:
        if kind == "place":
            return self.zones[value] if value >= 0 else f"bottom of {self.zones[~value]}"
        return str(value) if kind == "number" else self.entities[value]

    def find(self, name: str, kind: str = "card") -> int | None:
        if kind == "number":
            return number_in(name)
        return {"place": self._places, "holder": self._holders}.get(kind, self._numbers).get(name)


def level_name(value: int, levels: Sequence[str]) -> str:
    return levels[value] if 0 <= value < len(levels) else str(value)


def number_in(name: str, levels: Sequence[str] = ()) -> int | None:
    if levels:
        return levels.index(name) if name in levels else None
    try:
        return int(name)
    except ValueError:
        return None
