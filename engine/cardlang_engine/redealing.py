"""Deals again whatever one player cannot see, so that a bot can imagine the game without looking at it.

A hidden card changes places only with others from its pack. A shared deck is a pack, as if it had a back of its own.
So is all that one player started with, or took in the open. Packs that are shuffled into one pile become one.
"""

from random import Random

from attrs import evolve

from cardlang_engine.game import Game
from cardlang_engine.rulebook import Verb
from cardlang_engine.runtime.events import Procedure
from cardlang_engine.runtime.movement import lay
from cardlang_engine.runtime.position import Position
from cardlang_engine.waiting import Decision

Swaps = dict[int, int]  # for each hidden card, the one that takes its place


def redealt(game: Game, player: int, random: Random) -> Game:
    """A game that looks the same to the player. The options of its decision keep their numbers."""
    s, twin = game.position, game.clone()
    swaps: Swaps = {}
    for places in _packs(s, player):
        cards = sorted(places)
        random.shuffle(cards)
        swaps.update(zip(places, cards, strict=True))
    t = twin.position
    for old, new in swaps.items():
        t.where[new], t.seen[new], t.flags[new] = s.where[old], s.seen[old], s.flags[old]
        for offset, _ in s.layout.card_counters:
            t.counts[offset + new] = s.counts[offset + old]
    for zone in {s.where[card] for card in swaps}:
        cards = [swaps.get(card, card) for card in s.zones[zone]]
        kind = s.layout.zone_kind[zone]
        in_another_hand = kind.seen_by == "owner" and not kind.table
        lay(t, zone, sorted(cards) if in_another_hand else cards, s.loose[zone])
    t.hosts = {swaps.get(card, card): swaps.get(host, host) for card, host in s.hosts.items()}
    _forget_secrets(t, player, swaps)
    if isinstance(s.waiting, Decision):
        verbs = game.program.verbs
        options = [
            (choice, actor, _swapped(verbs[choice.verb], objects, swaps) if choice.verb else objects)
            for choice, actor, objects in s.waiting.options
        ]
        t.waiting = evolve(s.waiting, options=options)
    return twin


def _packs(s: Position, player: int) -> list[list[int]]:
    """The hidden cards of each pack, in the order of the places that they lie in."""
    layout, eye = s.layout, 1 << player
    holders = set(layout.holder)
    hidden = [[card for card in zone if not s.seen[card] & eye and card not in holders] for zone in s.zones]
    pack = {card: _pack(s, card) for zone in hidden for card in zone}
    for zone, cards in enumerate(hidden):
        if layout.zone_kind[zone].seen_by == "nobody" and len(mixed := {pack[card] for card in cards}) > 1:
            pack = {card: min(mixed) if one in mixed else one for card, one in pack.items()}
    return [[card for card in pack if pack[card] == one] for one in sorted(set(pack.values()))]


def _pack(s: Position, card: int) -> int:
    """The holder of a pack, or the complement of its shared zone."""
    layout = s.layout
    start = layout.start[card]
    zone = s.where[card] if layout.zone_kind[start].seen_by == "everyone" else start
    return layout.holder[zone] or ~zone


def _swapped(verb: Verb, objects: tuple[int, ...], swaps: Swaps) -> tuple[int, ...]:
    pairs = zip(objects, verb.parameters, strict=False)
    return tuple(swaps.get(x, x) if parameter.kind == "card" else x for x, parameter in pairs)


def _forget_secrets(s: Position, player: int, swaps: Swaps) -> None:
    """Secret counters go back to their start. A secret choice is of another hidden card, or else is not made."""
    layout = s.layout
    for name in (name for name, counter in layout.counters.items() if counter.secret):
        for entity, index in enumerate(layout.span(name)):
            if s.player(entity) != player:
                s.counts[index] = layout.counts[index]
    for frame in s.stack:
        for index, entry in enumerate(frame):
            if type(entry) is tuple and entry and type(entry[0]) is tuple and entry[0]:
                if isinstance(entry[0][0], Procedure):
                    frame[index] = tuple(
                        (procedure, (*event[:2], *_swapped(procedure.verb, event[2:], swaps)), aim)
                        for procedure, event, aim in entry
                        if s.player(event[0]) == player or _is_hidden(procedure.verb, event[2:], swaps)
                    )


def _is_hidden(verb: Verb, objects: tuple[int, ...], swaps: Swaps) -> bool:
    return bool(objects) and verb.parameters[0].kind == "card" and objects[0] in swaps
