"""Numbers for everything in a game, fixed before play so that its state can be flat lists.

Entity 0 is nobody (and the game itself), then come the players, then the cards. Zone 0 is nowhere. Each space of a
grid is a zone of its own, and the grid as a whole has one more number, which never holds a card.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import cycle, product

from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Named
from cardlang_engine.rulebook import EACH_PLAYER, ELIMINATED, TURN_NUMBER, Face, Rulebook, Stock, Zone
from cardlang_engine.state.listeners import Listener

MOST_TURNS = 2_000
MOST_STEPS = 100_000  # in one Turn
# The bit of `live` for states, attachments and the like, which make a card more than its face and its place.
MARKED = 1
_FEW = 24


def _bits(names: Iterable[str]) -> dict[str, int]:
    return {name: 1 << index for index, name in enumerate(dict.fromkeys(names))}


class Layout:
    most_turns, most_steps = MOST_TURNS, MOST_STEPS

    def __init__(self, rulebook: Rulebook) -> None:
        self.players = tuple(range(1, len(rulebook.players) + 1))
        self.side = [next((team for team in rulebook.teams if p in team), (p,)) for p in (0, *self.players)]
        self.opponents = [tuple(p for p in self.players if p not in side) for side in self.side]
        self.everyone = sum(1 << player for player in self.players)
        self.state_bit = _bits([*(state.name for state in rulebook.states), ELIMINATED])
        self.phase_bit = _bits(phase.name for phase in rulebook.phases)
        self.hiding = sum(self.state_bit[state.name] for state in rulebook.states if state.hides)
        self.out = sum({self.state_bit[ELIMINATED], *(self.state_bit[s.name] for s in rulebook.states if s.out)})
        self.zones = {zone.name: zone for zone in rulebook.zones}
        self.cards_hold = any(zone.holder not in (None, EACH_PLAYER) for zone in rulebook.zones)
        self.cards_act = self.cards_hold or any(verb.done_by_cards for verb in rulebook.verbs)

        self.faces = [Face("", name) for name in ("nobody", *rulebook.players)] + list(rulebook.faces)
        self.first_card = len(self.players) + 1
        self.face_of = list(range(self.first_card))
        self.start = [0] * self.first_card
        self.zone_kind = [Zone("nowhere")]
        self.holder = [0]
        self.instances: dict[str, dict[int, int]] = {zone.name: {} for zone in rulebook.zones}
        self.spaces: dict[int, tuple[int, ...]] = {}  # of each grid, row by row
        self.coordinates: dict[int, tuple[int, int, int]] = {}  # of each space: its grid, row and column
        self._deal(rulebook)

        self.size = len(self.face_of)
        self.entities, self.cards = range(self.size), range(self.first_card, self.size)
        sight = {"everyone": self.everyone, "nobody": 0, "owner": -1, "others": -2}
        self.viewers = [sight[zone.seen_by] for zone in self.zone_kind]
        self.limited = any(zone.columns or zone.capacity is not None for zone in rulebook.zones)

        self.counters = {counter.name: counter for counter in rulebook.counters}
        self.offset: dict[str, int] = {}
        self.counts: list[int] = []
        for counter in rulebook.counters:
            self.offset[counter.name] = len(self.counts)
            self.counts += [counter.start] * len(self.span(counter.name))
        self.turn_at = self.offset[TURN_NUMBER]
        self.card_counters = [(self.offset[c.name], c.start) for c in rulebook.counters if c.of in ("card", "either")]
        self.stands_for = cache(self._stands_for)

        # The rest is filled in as the texts are linked.
        self.rows = False  # whether any text asks what is next to a card
        self.gauge: Callable[..., dict[str, int]] | None = None  # reads what texts may ask of a card that has gone
        self.bearing: list[Mapping[str, Sequence[Listener]]] = []  # each card's standing text, by where it applies
        self.always_live = 0
        self.careful = MARKED  # the bits of `live` with which no card may be moved by a shortcut

    @cached_property
    def sight(self) -> list[int]:
        """Who sees each zone, in a game where only players have zones."""
        return [self.seen_by(zone, holder) for zone, holder in enumerate(self.holder)]

    def seen_by(self, zone: int, player: int) -> int:
        mask = self.viewers[zone]
        return mask if mask >= 0 else 1 << player if mask == -1 else self.everyone & ~(1 << player)

    @cached_property
    def supplies(self) -> frozenset[int]:
        """The large open piles, where the order of the cards is of no account."""
        sizes = Counter(self.start[self.first_card :])
        return frozenset(
            zone
            for zone, kind in enumerate(self.zone_kind)
            if sizes[zone] > _FEW and kind.seen_by == "everyone" and not (kind.table or self.rows)
        )

    def is_plain(self, origin: int, zone: int) -> bool:
        """Whether an unmarked card just leaves one pile for the other, and is seen by whoever sees that."""
        secretly = self.zone_kind[origin].seen_by == "owner" and self.viewers[zone] != self.everyone
        return bool(origin and zone) and not secretly and self.supplies.isdisjoint((origin, zone))

    def spot(self, space: int) -> str:
        _, row, column = self.coordinates[space]
        return f"row {row}, " * (self.zone_kind[space].rows > 1) + f"column {column}"

    def whole(self, zone: int) -> int:
        """The grid, for one of its spaces."""
        return self.coordinates.get(zone, (zone,))[0]

    @cached_property
    def wholes(self) -> list[int]:
        """Every zone, with a grid as one."""
        return [zone for zone in range(1, len(self.holder)) if zone not in self.coordinates]

    def numbers(self, name: str) -> list[int]:
        """Every zone of this name that can hold a card."""
        return [one for zone in self.instances[name].values() for one in self.spaces.get(zone, (zone,))]

    def _deal(self, rulebook: Rulebook) -> None:
        """Makes the zones and the cards in them. Cards that own zones exist before those zones do."""
        face_number = {face.id: n for n, face in enumerate(rulebook.faces, self.first_card)}
        for by_cards in (False, True):
            zones = [z for z in rulebook.zones if by_cards == (z.holder not in (None, EACH_PLAYER))]
            for zone in zones:
                for holder in self._holders(zone):
                    self._add(zone, holder)
            for stock in rulebook.stock:
                if self.zones[stock.place.zone] in zones:
                    for instance in self._stocked(stock):
                        places = cycle(self.spaces.get(instance, (instance,)))
                        for card, copies in stock.cards:
                            self.face_of += [face_number[card]] * copies
                            self.start += [next(places) for _ in range(copies)]

    def _add(self, zone: Zone, holder: int) -> None:
        number = self.instances[zone.name][holder] = len(self.holder)
        places = list(product(range(1, zone.rows + 1), range(1, zone.columns + 1)))
        self.zone_kind += [zone] * (1 + len(places))
        self.holder += [holder] * (1 + len(places))
        if places:
            self.spaces[number] = tuple(range(number + 1, len(self.holder)))
            self.coordinates |= {space: (number, *place) for space, place in enumerate(places, number + 1)}

    def _holders(self, zone: Zone) -> list[int]:
        if zone.holder is None:
            return [0]
        if zone.holder == EACH_PLAYER:
            return list(self.players)
        return [card for card, face in enumerate(self.face_of) if zone.holder in self.faces[face].types]

    def _stocked(self, stock: Stock) -> list[int]:
        names = {named.name for named in find(stock.place.owner, Named)}
        return [
            instance
            for holder, instance in self.instances[stock.place.zone].items()
            if not names or self.name(holder) in names
        ]

    def span(self, counter: str) -> range:
        """Where a counter's values are kept: one for each entity that can have it, and for a pile each zone too."""
        widths = {"game": 1, "player": self.first_card, "team": self.first_card, "pile": self.size + len(self.holder)}
        start = self.offset[counter]
        return range(start, start + widths.get(self.counters[counter].of, self.size))

    def _stands_for(self, of: str) -> list[int]:
        """A team's counters are kept with its first player, and a pile's with the first card of its name."""
        if of == "team":
            return [side[0] for side in self.side]
        firsts = {self.name(entity): entity for entity in reversed(self.entities)}
        return [*(firsts[self.name(one)] for one in self.entities), *range(self.size, self.size + len(self.holder))]

    def face(self, entity: int) -> Face:
        return self.faces[self.face_of[entity]]

    def name(self, entity: int) -> str:
        return self.faces[self.face_of[entity]].name
