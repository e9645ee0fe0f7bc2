"""Writes the commonest thing that happens in a game: cards move, one at a time or in a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.runtime.acts import AFFECT, is_watched_for_effects
from cardlang_engine.runtime.hooks import Hook
from cardlang_engine.runtime.movement import gather, move, sweep, take_from_heap
from cardlang_engine.runtime.position import MARKED
from cardlang_engine.runtime.whereabouts import home_of, homes_of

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
        _write_sighting(w, card, place, zone)
    from_heap = frozenset(heap for heap in layout.heaps if layout.heaps.isdisjoint(instances))
    if from_heap:
        out.write(f"elif origin in {w.constant(from_heap)} and not s.live & {MARKED}:")
        out.write(f" {w.constant(take_from_heap)}(s, origin, {card}, {zone})")
    out.write(f"else: {in_full}")


def _destination(act: i.Act, program: Program) -> e.Place | None:
    """Where an act takes its cards, if it does nothing else. "You" in the place is the actor."""
    verb = program.verbs[act.verb]
    body, cards = verb.body, act.objects[0] if act.objects else None
    if isinstance(cards, e.Select) and isinstance(body, i.If):
        known = _known(body.condition, verb.parameters[0].name, e.conjuncts(cards.test), act.actor)
        body = body if known is None else body.then if known else body.otherwise
    match act, body:
        case i.Act("move", objects=(_, e.Place() as place)), None if act.result not in find(place, e.Ref):
            if place.owner == act.actor:
                return evolve(place, owner=e.YOU)
            return place if place.owner is None or act.actor == e.YOU else None
        case i.Act(objects=(_,)), i.Act("move", e.YOU, (card, e.Place() as place)) if card == verb.parameters[0].name:
            return place if program.verbs[MOVE].body is None else None
    return None


def _known(condition: e.Test, card: e.Ref, said: Sequence[e.Test], actor: e.Things) -> bool | None:
    """What a verb asks of its card, where the words that pick the card have already said where it is, or whose."""
    match condition:
        case e.Not(inner):
            return None if (known := _known(inner, card, said, actor)) is None else not known
        case e.Matches(about, e.HeldBy(e.Related("opponent", e.YOU))) if about == card and e.HeldBy(actor) in said:
            return False
        case e.Matches(about, e.Within() as within) if about == card and any(type(one) is e.Within for one in said):
            return within in said
    return None


def _hooks_of(w: Writer, act: i.Act) -> list[Hook] | None:
    """Where cards could hear of an act that only moves cards. None if a rule, record, gate or log always does."""
    program = w.q.program
    verbs = {act.verb, MOVE, *[AFFECT] * is_watched_for_effects(program, w.card_text)}
    procedures = [program.procedures[verb] for verb in verbs]
    hooks = [hook for one in procedures for hook in (*one.hooks.values(), one.gate.cannot) if hook]
    gated = program.traced or any(one.records or one.gate.can or one.gate.only_if for one in procedures)
    return None if gated or program.cards_act or any(hook.rules or hook.own for hook in hooks) else hooks


def shortcut(w: Writer, act: i.Act, actor: str) -> Callable[[str], None] | None:
    """For a verb that moves each card of a kind out of one zone and then runs its text, such as playing them all.

    Gives what writes one turn of the loop, for as long as nothing at all is listening.
    """
    q, out, place = w.q, w.out, _destination(act, w.q.program)
    home = home_of(q, act.objects[0]) if place else None
    if not (place and home) or place.bottom or w.short or q.result(act.result) or act.aim or act.source:
        return None
    if place.owner not in (None, e.YOU) or MOVE in q.program.running_verbs or _hooks_of(w, act) is None:
        return None
    if not _is_plain(w, home.place, place):
        return None
    with q.binding([(e.YOU, actor)]):
        zone = out.hold(q.place(place))
    origin = out.hold(q.place(home.place))

    def write(card: str) -> None:
        with out.block(f"if {zone} and not (s.live or s.loose[{origin}][1])"):
            out.write(f"s.zones[{origin}].remove({card})", f"s.zones[{zone}].append({card})")
            out.write(f"s.where[{card}] = {zone}")
            _write_sighting(w, card, place, zone)
            if act.verb in q.program.running_verbs:
                text = out.hold(f"{w.constant(q.program.routines.texts(act.verb))}[{card}]")
                out.write(f"if {text}: {text}(s, {actor}, {card}, {w.aim})")
            out.write("continue")

    return write


def _is_plain(w: Writer, start: e.Place, end: e.Place) -> bool:
    layout = w.q.layout
    origins, zones = (layout.instances[place.zone].values() for place in (start, end))
    return all(two in layout.plain_from[one] and not layout.wakes_in[one] for one in origins for two in zones)


def quiet_for_a_run(w: Writer, act: i.Act) -> str | None:
    """For an act that only moves a whole zone, or the top of a pile: a test that nothing could hear of it."""
    q, program, place = w.q, w.q.program, _destination(act, w.q.program)
    if place is None or place.bottom or place.owner not in (None, e.YOU) or program.cards_act:
        return None
    cards = act.objects[0]
    found = home_of(q, cards) or (homes_of(q, cards) if place.owner else None)
    if not ((found and not found[1]) or (isinstance(cards, e.Top) and cards.until is None and not cards.place.bottom)):
        return None
    if (hooks := _hooks_of(w, act)) is None or {act.verb, MOVE} & program.running_verbs:
        return None
    return f"not {q.stirring(hooks, ())}" if hooks else "True"


def write_run(w: Writer, act: i.Act, actor: str) -> None:
    q, out, cards, place = w.q, w.out, act.objects[0], _destination(act, w.q.program)
    assert place is not None
    with q.binding([(e.YOU, actor)]):
        zone = out.hold(q.place(place))
    moved = q.result(act.result) or (out.fresh() if w.short else None)
    if isinstance(cards, e.Top):
        origin, least = out.hold(q.place(cards.place)), out.hold(q.amount(cards.count))
        dealt = f"{w.constant(q.program.routines.dealers)}[{origin}][{zone}](s, {least})"
        out.write(f"{moved} = tuple({dealt})" if moved else dealt)
    elif homes := homes_of(q, cards):
        least = "1"
        out.write(f"{moved or '_'} = {w.constant(gather)}(s, {homes[0]}, {zone})")
    else:
        home, least = home_of(q, cards), "1"
        assert home is not None
        origin = out.hold(q.place(home.place))
        out.write(*[f"{moved} = tuple(s.zones[{origin}])"] * bool(moved))
        _write_sweep(w, home.place, origin, place, zone)
    if w.short:
        with out.block(f"if len({moved}) < {least}"):
            w.fall_short()


def _write_sweep(w: Writer, start: e.Place, origin: str, end: e.Place, zone: str) -> None:
    layout, out, in_full = w.q.layout, w.out, f"{w.constant(sweep)}(s, {origin}, {zone})"
    if not _is_plain(w, start, end):
        out.write(in_full)
        return
    out.write(f"if s.live & {MARKED} or not {zone}: {in_full}")
    with out.block(f"elif {(cards := out.fresh())} := s.zones[{origin}]"):
        with out.block(f"for {(card := out.fresh())} in {cards}"):
            out.write(f"s.where[{card}] = {zone}")
            if layout.zones[start.zone].seen_by != "everyone":
                _write_sighting(w, card, end, zone)
        out.write(f"s.zones[{zone}] += {cards}", f"s.zones[{origin}] = []", f"s.loose[{origin}] = (0, 0)")


def _write_sighting(w: Writer, card: str, place: e.Place, zone: str) -> None:
    layout = w.q.layout
    match layout.zones[place.zone].seen_by:
        case "everyone":
            w.out.write(f"s.seen[{card}] = {layout.everyone:d}")
        case "owner":
            w.out.write(f"s.seen[{card}] |= {w.constant(layout.sight)}[{zone}]")
