"""Writes the commonest thing that happens in a game: cards move, one at a time or in a run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.runtime.acts import AFFECT, is_watched_for_effects
from cardlang_engine.runtime.movement import move, sweep, top
from cardlang_engine.runtime.piles import Piles
from cardlang_engine.runtime.position import MARKED, Position

if TYPE_CHECKING:
    from cardlang_engine.playouts.writing import Writer
    from cardlang_engine.runtime.program import Program

MOVE = "move"


def write_move(w: Writer, card: str, zone: str, place: e.Place) -> None:
    layout, out = w.q.layout, w.out
    in_full = f"{w.constant(move)}(s, 0, {card}, {zone})"
    if place.bottom or w.q.program.routines.always_live & MARKED:
        out.write(in_full)
        return
    instances = layout.instances[place.zone].values()
    plain = [
        not layout.wakes_in[origin] and all(layout.is_plain(origin, one) for one in instances)
        for origin in range(len(layout.holder))
    ]
    out.write(f"origin = s.where[{card}]")
    with out.block(f"if {w.constant(plain)}[origin] and not (s.live & {MARKED} or s.loose[origin][1])"):
        out.write(f"s.zones[origin].remove({card})", f"s.zones[{zone}].append({card})", f"s.where[{card}] = {zone}")
        out.write(f"s.seen[{card}] |= {w.constant(layout.sight)}[{zone}]")
    out.write(f"else: {in_full}")


def _destination(act: i.Act, program: Program) -> e.Place | None:
    """Where an act takes its cards, if it does nothing else. "You" in the place is the actor."""
    verb = program.verbs[act.verb]
    match act, verb.body:
        case i.Act("move", objects=(_, e.Place() as place)), None if act.result not in find(place, e.Ref):
            return place if place.owner is None or act.actor == e.YOU else None
        case i.Act(objects=(_,)), i.Act("move", e.YOU, (card, e.Place() as place)) if card == verb.parameters[0].name:
            return place if program.verbs[MOVE].body is None else None
    return None


def quiet_for_a_run(w: Writer, act: i.Act) -> str | None:
    """For an act that only moves a whole zone, or the top of a pile: a test that nothing could hear of it."""
    q, program, place = w.q, w.q.program, _destination(act, w.q.program)
    if place is None or place.bottom or place.owner not in (None, e.YOU) or program.cards_act:
        return None
    cards = act.objects[0]
    home = q.home(cards) if isinstance(cards, e.Select) else None
    if not ((home and not home.tests) or (isinstance(cards, e.Top) and cards.until is None)):
        return None
    verbs = {act.verb, MOVE, *[AFFECT] * is_watched_for_effects(program, w.card_text)}
    procedures = [program.procedures[verb] for verb in verbs]
    hooks = [hook for one in procedures for hook in (*one.hooks.values(), one.gate.cannot) if hook]
    if any(one.records or one.gate.can or one.gate.only_if for one in procedures) or verbs & program.running_verbs:
        return None
    if any(hook.rules or hook.own for hook in hooks):
        return None
    return f"not {q.stirring(hooks, ())}" if hooks else "True"


def write_run(w: Writer, act: i.Act, actor: str) -> None:
    q, out, cards, place = w.q, w.out, act.objects[0], _destination(act, w.q.program)
    assert place is not None
    with q.binding([(e.YOU, actor)]):
        zone = out.hold(q.place(place))
    moved = q.result(act.result) or out.fresh()
    if isinstance(cards, e.Top):
        origin, least = out.hold(q.place(cards.place)), out.hold(q.amount(cards.count))
        out.write(f"{moved} = {w.constant(deal)}(s, {w.constant(q.program.piles)}, {origin}, {least}, {zone})")
    else:
        home, least = q.home(cards) if isinstance(cards, e.Select) else None, "1"
        assert home is not None
        out.write(f"{moved} = {w.constant(sweep)}(s, {q.place(home.place)}, {zone})")
    if w.short:
        with out.block(f"if len({moved}) < {least}"):
            w.fall_short()


def deal(s: Position, piles: Piles, origin: int, count: int, zone: int) -> tuple[int, ...]:
    """Moves the top cards of a pile, and gives those that moved. Chance picks each from the shuffled part."""
    layout, pile = s.layout, s.zones[origin]
    if len(pile) < count:
        piles.refill(s, origin, 0, None)
        pile = s.zones[origin]
    low, high = s.loose[origin]
    if s.live & MARKED or not (count <= high - low and high == len(pile) and zone in layout.plain_from[origin]):
        return tuple([card for card in top(s, origin, count) if move(s, 0, card, zone)])
    assert s.playout is not None
    fraction, where, seen, sight = s.playout.fraction, s.where, s.seen, layout.sight[zone]
    cards = []
    for left in range(high - low, high - low - count, -1):
        card = pile.pop(low + int(fraction() * left))
        where[card] = zone
        seen[card] |= sight
        cards.append(card)
    s.loose[origin] = (low, len(pile))
    s.zones[zone] += cards
    s.live |= layout.wakes_in[origin]
    return tuple(cards)
