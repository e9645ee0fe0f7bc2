"""The functions that compiled queries call."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product

from cardlang_engine.effects.values import Bearing
from cardlang_engine.rulebook import Fact
from cardlang_engine.rules.players import beside, opposite
from cardlang_engine.state.grids import near, space_of
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import Position, Unknown
from cardlang_engine.waiting import Over, Question

Entities = Sequence[int]


def union(*groups: Iterable[int]) -> list[int]:
    return [*{entity: None for group in groups for entity in group if entity}]


def all_hold(results: Sequence[object]) -> bool:
    """Nothing is so of no cards."""
    return all(results) if results else False


def are_among(entities: Entities, fitting: frozenset[int]) -> bool:
    return fitting.issuperset(entities) if entities else False


def extreme(among: Entities, measure: Callable[[int], int], sign: int, rank: int) -> list[int]:
    """Those who are level share the better place, and the places that they push aside go to nobody."""
    if rank == 1:
        found, best = list[int](), 0
        for entity in among:
            value = sign * measure(entity)
            if not found or value > best:
                found, best = [entity], value
            elif value == best:
                found.append(entity)
        return found
    measures = [sign * measure(entity) for entity in among]
    ranked = sorted(measures, reverse=True)
    if len(ranked) < rank or ranked.index(ranked[rank - 1]) != rank - 1:
        return []
    return [entity for entity, value in zip(among, measures, strict=True) if value == ranked[rank - 1]]


def held(s: Position, zone: int, holders: Entities) -> bool:
    for _ in s.layout.holder:
        holder = s.layout.holder[zone]
        if not holder or holder in holders:
            break
        zone = s.where[holder]
    return bool(holder) and holder in holders


def involved(s: Position, parts: Mapping[str, int]) -> int:
    """Whoever has a role now. `parts` gives its place in the event, for each verb that has it."""
    for verb, event in reversed(s.now.roles):
        if verb in parts:
            return event[parts[verb]]
    return 0


def earlier(s: Position, record: int, whose: int) -> tuple[Event, ...]:
    """The events of the last period that is over: of anyone's, or of one player's."""
    found = (events for one, active, events in reversed(s.memory.earlier) if one == record and whose in (0, active))
    return next(found, ())


def discounted(s: Position, amount: int, ask: Callable[[], bool]) -> bool:
    outer, s.now = s.now, s.now._replace(discount=amount)
    try:
        return ask()
    finally:
        s.now = outer


def last_roll(s: Position, roller: int) -> int:
    return dict(s.memory.rolls).get(roller, 0)


def has_won(s: Position, players: Entities) -> bool:
    over = s.waiting
    return isinstance(over, Over) and not over.tied and bool(players) and set(players) <= set(over.winners)


def fact_key(s: Position, fact: Fact, about: int, other: int = 0) -> tuple[str, int, int]:
    """What is so between two cards is so either way round."""
    if fact.of == "pair":
        return fact.name, min(about, other), max(about, other)
    return fact.name, s.player(about) if fact.of == "player" else about, 0


def observed(s: Position, fact: Fact, about: int, other: int = 0) -> int:
    """Nothing is asked about a card that is not there.

    Between a card and itself the first answer holds, and between a card and none the last: nothing is near no card.
    """
    key = fact_key(s, fact, about, other)
    if key in s.asked:
        return s.asked[key]
    if fact.of != "game" and not key[1]:
        return fact.answers[-1] if fact.of == "pair" else 0
    if fact.of == "pair" and about == other:
        return fact.answers[0]
    question = Question(fact, key[1], fact.answers, key[2])
    if s.playout is None:
        raise Unknown(question)
    return s.asked.setdefault(key, fact.answers[s.playout.table(question)])


def kept(dice: Sequence[int], keep: int) -> int:
    """A failed test is held as the negative of its roll."""
    faces = sorted(map(abs, dice))
    return sum(faces[-keep:] if keep >= 0 else faces[:-keep])


def _opponents(s: Position, of: Entities) -> list[int]:
    own = {player for entity in of for player in s.layout.side[s.player(entity)]}
    return [player for player in s.players if player not in own] if of else []


def _teammates(s: Position, of: Entities) -> list[int]:
    players = list(map(s.player, of))
    return [one for one in s.players if any(one != player and one in s.layout.side[player] for player in players)]


_STEPS: dict[Bearing, tuple[int, ...]] = {"left": (1,), "right": (-1,), "neighbour": (1, -1), "opposite": (0,)}


def _neighbours(bearing: Bearing, s: Position, of: Entities) -> list[int]:
    """A row of cards grows to the right."""
    layout, found = s.layout, []
    for entity, step in product(filter(None, of), _STEPS[bearing]):
        zone = s.where[entity]
        if entity < layout.first_card:
            found += [beside(s, entity, step)] if step else opposite(s, entity)
        elif space_of(s, entity) in layout.coordinates:
            found += [card for space in near(s, bearing, [space_of(s, entity)], 1) for card in s.zones[space]]
        elif entity in s.memory.gaps:
            found += [
                card for card in s.memory.gaps[entity][step < 0] if layout.zone_kind[s.where[card]].table and step
            ]
        elif layout.zone_kind[zone].table or not layout.holder[zone]:
            index = s.zones[zone].index(entity) - step
            rows = layout.instances[layout.zone_kind[zone].name]
            for row in [zone] if step else [rows[one] for one in _opponents(s, [entity]) if one in rows]:
                found += s.zones[row][index : index + 1] if index >= 0 else ()
    return union(found)


def _owner(s: Position, card: int) -> int:
    """Whoever had the card at the start or, if nobody did, whoever has it now."""
    return s.player(s.layout.holder[s.layout.start[card]]) or s.player(card)


RELATIONS: dict[str, Callable[[Position, Entities], Entities]] = {
    "controller": lambda s, of: union(map(s.player, of)),
    "holder": lambda s, of: union(s.layout.holder[s.where[card]] for card in of),
    "host": lambda s, of: union(s.hosts.get(card, 0) for card in of),
    "attachment": lambda s, of: [card for card, host in s.hosts.items() if host in of],
    "opponent": _opponents,
    "teammate": _teammates,
    "owner": lambda s, of: union(_owner(s, card) for card in of),
    **{bearing: partial(_neighbours, bearing) for bearing in _STEPS},
}
