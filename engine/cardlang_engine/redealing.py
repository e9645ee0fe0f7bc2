"""Deals again whatever one player cannot see, so that a bot can imagine the game without looking at it.

A hidden card changes places only with others from its pack. A shared deck is a pack, as if it had a back of its own.
So is all that one player started with, or took in the open. Packs that are shuffled into one pile become one.
"""

from collections.abc import Sequence
from random import Random

from attrs import evolve

from cardlang_engine.backends.resumable import needed_in
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.rulebook import NAME
from cardlang_engine.state import shapes
from cardlang_engine.state.index import reindex
from cardlang_engine.state.movement import lay
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Decision

_MOST_TRIES = 200


def redealt(game: Game, player: int, random: Random) -> Game:
    """A game that looks the same to the player. The options of its decision keep their numbers."""
    s, twin = game.position, game.clone()
    swaps: dict[int, int] = {}
    for places in _packs(s, player):
        cards = sorted(places)
        random.shuffle(cards)
        swaps.update(zip(places, _as_hinted(s, places, cards, random) if s.memory.hints else cards, strict=True))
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
    for name in (name for name, counter in s.layout.counters.items() if counter.secret):
        for entity, index in enumerate(s.layout.span(name)):
            if entity >= s.layout.size or s.player(entity) != player:
                t.counts[index] = s.layout.counts[index]
    cards_at = game.program.once("cards at", lambda: _cards_at(game.program))
    _follow(twin, shapes.Swap(swaps, cards_at, lambda actor: s.player(actor) == player, random.randrange))
    reindex(t)
    return twin


def _cards_at(program: Program) -> dict[str | None, Sequence[int]]:
    """A card that is named only stands for its name, wherever it is."""
    return {name: (0, 1) if name == NAME else one.cards_at for name, one in program.actions.items()}


def _follow(game: Game, swap: shapes.Swap) -> None:
    """Whatever points at a hidden card points at the one in its place."""
    s = game.position
    for frame in s.stack:
        for at, shape in needed_in(frame):
            frame[at] = shape(frame[at], swap) if shape else frame[at]
    for (verb, _), index in game.program.records.items():
        s.records[index] = tuple([shapes.parts(event, swap.cards_at[verb], swap) for event in s.records[index]])
    s.lasting = tuple(
        one._replace(context=shapes.context(one.listener, one.context, swap), follows=shapes.cards(one.follows, swap))
        for one in s.lasting
    )
    if s.now.roles or s.now.gathered:
        roles = tuple((verb, shapes.parts(event, swap.cards_at[verb], swap)) for verb, event in s.now.roles)
        s.now = s.now._replace(roles=roles, gathered=tuple(shapes.heard(one, swap) for one in s.now.gathered))
    if s.memory.hints:
        s.memory = s.memory._replace(hints=tuple((shapes.cards(card, swap), *rest) for card, *rest in s.memory.hints))  # type: ignore[misc]
    if isinstance(s.waiting, Decision):
        s.waiting = evolve(s.waiting, options=[shapes.option(option, swap) for option in s.waiting.options])


def _as_hinted(s: Position, places: list[int], cards: list[int], random: Random) -> list[int]:
    """Changes cards round until each fits what has been said of its place."""

    def fits(at: int, card: int) -> bool:
        hints = (hint for hint in s.memory.hints if hint[0] == places[at])
        return all((s.layout.face(card).stats.get(stat, 0) == value) == has for _, stat, value, has in hints)

    hinted = sorted({places.index(hint[0]) for hint in s.memory.hints if hint[0] in places})
    for _ in range(_MOST_TRIES):
        wrong = [at for at in hinted if not fits(at, cards[at])]
        if not wrong:
            return cards
        at = random.choice(wrong)
        other = random.choice([other for other, card in enumerate(cards) if fits(at, card)] or [at])
        cards[at], cards[other] = cards[other], cards[at]
    return cards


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
