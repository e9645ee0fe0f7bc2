"""Numbers for everything in a game, fixed before play so that its state can be flat lists.

Entity 0 is nobody (and the game itself), then come the players, then the cards. Zone 0 is nowhere.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Named
from cardlang_engine.rulebook import EACH_PLAYER, Face, Rulebook, Stock, Zone
from cardlang_engine.runtime.departures import Gauge

_FEW = 24


def _bits(names: Iterable[str]) -> dict[str, int]:
    return {name: 1 << index for index, name in enumerate(names)}


class Layout:
    def __init__(self, rulebook: Rulebook) -> None:
        self.players = tuple(range(1, len(rulebook.players) + 1))
        self.opponents = [tuple(p for p in self.players if p != player) for player in (0, *self.players)]
        self.everyone = sum(1 << player for player in self.players)
        self.state_bit = _bits(state.name for state in rulebook.states)
        self.phase_bit = _bits(phase.name for phase in rulebook.phases)
        self.hiding = sum(self.state_bit[state.name] for state in rulebook.states if state.hides)
        self.zones = {zone.name: zone for zone in rulebook.zones}
        self.cards_hold = any(zone.holder not in (None, EACH_PLAYER) for zone in rulebook.zones)
        self.cards_act = self.cards_hold or any(verb.done_by_cards for verb in rulebook.verbs)

        self.rows = False  # whether any text asks what is next to a card
        self.faces = [Face("", name) for name in ("nobody", *rulebook.players)] + list(rulebook.faces)
        self.first_card = len(self.players) + 1
        self.face_of = list(range(self.first_card))
        self.start = [0] * self.first_card
        self.zone_kind = [Zone("nowhere")]
        self.holder = [0]
        self.instances: dict[str, dict[int, int]] = {zone.name: {} for zone in rulebook.zones}
        self._deal(rulebook)

        self.size = len(self.face_of)
        self.cards = range(self.first_card, self.size)
        self.viewers = [{"everyone": self.everyone, "nobody": 0, "owner": -1}[zone.seen_by] for zone in self.zone_kind]

        self.counters = {counter.name: counter for counter in rulebook.counters}
        self.offset: dict[str, int] = {}
        self.counts: list[int] = []
        for counter in rulebook.counters:
            self.offset[counter.name] = len(self.counts)
            self.counts += [counter.start] * len(self.span(counter.name))
        self.card_counters = [(self.offset[c.name], c.start) for c in rulebook.counters if c.of == "card"]

        self.gauge: Gauge | None = None  # where cards have counters, which they lose as they leave the table

        # The bits of the hooks at which a card could listen, and the same for all the cards that start in a zone.
        self.wakes, self.wakes_in = [0] * self.size, [0] * len(self.holder)

    @cached_property
    def sight(self) -> list[int]:
        """Who sees each zone, in a game where only players have zones."""
        return [mask if mask >= 0 else 1 << holder for mask, holder in zip(self.viewers, self.holder, strict=True)]

    @cached_property
    def heaps(self) -> frozenset[int]:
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
        return bool(origin and zone) and not secretly and self.heaps.isdisjoint((origin, zone))

    @cached_property
    def plain_from(self) -> list[frozenset[int]]:
        zones = range(len(self.holder))
        return [frozenset(zone for zone in zones if zone != one and self.is_plain(one, zone)) for one in zones]

    def _deal(self, rulebook: Rulebook) -> None:
        """Makes the zones and the cards in them. Cards that own zones exist before those zones do."""
        face_number = {face.id: n for n, face in enumerate(rulebook.faces, self.first_card)}
        for by_cards in (False, True):
            zones = [z for z in rulebook.zones if by_cards == (z.holder not in (None, EACH_PLAYER))]
            for zone in zones:
                for holder in self._holders(zone):
                    self.instances[zone.name][holder] = len(self.holder)
                    self.zone_kind.append(zone)
                    self.holder.append(holder)
            for stock in rulebook.stock:
                if self.zones[stock.place.zone] in zones:
                    for instance in self._stocked(stock):
                        for card, copies in stock.cards:
                            self.face_of += [face_number[card]] * copies
                            self.start += [instance] * copies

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
        """Where a counter's values are kept: one for each entity that can have it."""
        width = {"game": 1, "player": self.first_card, "card": self.size}[self.counters[counter].of]
        return range(self.offset[counter], self.offset[counter] + width)

    def face(self, entity: int) -> Face:
        return self.faces[self.face_of[entity]]

    def name(self, entity: int) -> str:
        return self.faces[self.face_of[entity]].name
