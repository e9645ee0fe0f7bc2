"""Quicker code for the commonest thing that happens in a playout: cards move while nothing could hear of it."""

from collections.abc import Sequence

from attrs import evolve

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.ir import tracing
from cardlang_engine.ir.code import Block
from cardlang_engine.ir.legal_moves import permissions_for
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.scope import Scope, Text
from cardlang_engine.ir.shields import shield
from cardlang_engine.ir.whereabouts import home_of, homes_of, zones_of
from cardlang_engine.rulebook import MOVE, Face, counter_verb
from cardlang_engine.rules import dealing
from cardlang_engine.rules.hooks import STATE
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.position import Position

_MOST_TEXTS = 6  # that are written in line


def _is_off(w: Scope) -> bool:
    return not w.out.hurried or bool(w.layout.always_live & MARKED)


def _wakeful(w: Scope, *zones: str) -> frozenset[int]:
    return w.program.once(("wakeful", frozenset(zones)), lambda: dealing.bearers(w.layout, *zones))


def _mover(w: Scope) -> dealing.Mover:
    return w.program.once("mover", lambda: dealing.mover(w.layout))


def write_move(w: Scope, card: str, zone: str, place: e.Place | None) -> bool:
    """Says whether it has written one."""
    layout, out = w.layout, w.out
    if _is_off(w) or place is None or place.bottom:
        return False
    instances, wakeful = layout.instances[place.zone].values(), _wakeful(w, *layout.zones)
    plain = w.program.once(
        ("plain", place.zone),
        lambda: [all(layout.is_plain(origin, one) for one in instances) for origin in range(len(layout.holder))],
    )
    unmarked = [f"not s.live & {layout.careful:d}", *[f"{card} not in {w.constant(wakeful)}"] * bool(wakeful)]
    out.do(f"origin = s.where[{card}]")
    with out.when(f"{w.constant(plain)}[origin]", *unmarked, "not s.loose[origin][1]") as otherwise:
        _write_plain_move(w, card, "origin", place, zone)
    supplies = frozenset(one for one in layout.supplies if layout.supplies.isdisjoint(instances))
    with out.within(otherwise):
        with out.when(f"origin in {w.constant(supplies)}" if supplies else "False", *unmarked) as otherwise:
            out.do(f"{w.constant(dealing.take_from_supply)}(s, origin, {card}, {zone})")
        with out.within(otherwise):
            out.do(f"{w.constant(_mover(w))}(s, ({card},), {zone})")
    return True


def _write_plain_move(w: Scope, card: str, origin: str, place: e.Place, zone: str) -> None:
    w.out.do(f"s.zones[{origin}].remove({card})", f"s.zones[{zone}].append({card})", f"s.where[{card}] = {zone}")
    _write_sighting(w, card, place, zone)


def _write_sighting(w: Scope, card: str, place: e.Place, zone: str) -> None:
    if (seen_by := w.layout.zones[place.zone].seen_by) == "everyone":
        w.out.do(f"s.seen[{card}] = {w.layout.everyone:d}")
    elif seen_by != "nobody":
        w.out.do(f"s.seen[{card}] |= {w.constant(w.layout.sight)}[{zone}]")


def _destination(act: i.Act, program: Linker) -> e.Place | None:
    """Where an act takes its cards, if it does nothing else. "You" in the place is the actor."""
    verb = program.verbs[act.verb]
    body, cards = verb.body, act.objects[0] if act.objects else None
    if isinstance(cards, e.Select) and isinstance(body, i.If):
        known = _known(body.condition, verb.parameters[0].name, e.conjuncts(cards.test), act.actor)
        body = body if known is None else body.then if known else body.otherwise
    place: e.Place | None
    match act, body:
        case i.Act("move", objects=(_, e.Place() as place)), None if act.result not in find(place, e.Ref):
            place = (
                evolve(place, owner=e.YOU)
                if place.owner == act.actor
                else place
                if act.actor == e.YOU or not place.owner
                else None
            )
        case i.Act(objects=(_,)), i.Act("move", e.YOU, (card, e.Place() as place)) if card == verb.parameters[0].name:
            place = place if program.verbs[MOVE].body is None else None
        case _:
            return None
    return place if place and place.owner in (None, e.YOU) and not place.bottom else None


def _known(condition: e.Test, card: e.Ref, said: Sequence[e.Test], actor: e.Things) -> bool | None:
    """What a verb asks of its card, where the words that pick the card have already said where it is, or whose."""
    match condition:
        case e.Not(inner):
            return None if (known := _known(inner, card, said, actor)) is None else not known
        case e.AnyOf(parts) | e.AllOf(parts):
            deciding, found = isinstance(condition, e.AnyOf), {_known(part, card, said, actor) for part in parts}
            return deciding if deciding in found else None if None in found else not deciding
        case e.Matches(about, e.AnyOf(parts)):
            return (
                _known(e.AnyOf(tuple(e.Matches(about, part) for part in parts)), card, said, actor)
                if about == card
                else None
            )
        case e.Matches(about, e.HeldBy(e.Related("opponent", e.YOU))) if about == card and e.HeldBy(actor) in said:
            return False
        case e.Matches(about, e.Within() as within) if about == card and any(type(one) is e.Within for one in said):
            return within in said
    return None


def _quiet(w: Scope, act: i.Act, unmarked: bool = True) -> str:
    """A test that nothing could hear of an act that only moves cards, and perhaps that no card is marked."""
    program = w.program
    actions = [program.actions[act.verb], program.actions[MOVE], *filter(None, [shield(w)])]
    hooks = [hook for one in actions for hook in (*one.hooks.values(), one.cannot) if hook]
    gated = any(
        one.records or one.facts or one.verb.needs_permission or one.verb.only_if != e.ALWAYS for one in actions
    )
    unusual = w.planning or w.gone or program.cards_act or act.discount or actions[0].plays
    if _is_off(w) or gated or unusual or MOVE in program.running_verbs or w.stirring(hooks) == "True":
        return "False"
    bits = w.layout.careful * unmarked
    for hook in [*hooks, *(one.can for one in actions if one.can)]:
        bits |= hook.bits
    return f"not s.live & {bits:d}" if bits else "True"


def _is_plain(w: Scope, start: e.Place, end: e.Place) -> bool:
    origins, zones = (w.layout.instances[place.zone].values() for place in (start, end))
    return all(one != two and w.layout.is_plain(one, two) for one in origins for two in zones)


def _zone(w: Scope, place: e.Place, actor: str) -> str:
    with w.binding([(e.YOU, actor)]):
        return w.out.hold(w.place(place))


def _only_counts(w: Scope, face: Face) -> bool:
    """Whether its text only adds printed numbers to its player's counters, with nothing to hear of that."""
    return not face.manual and all(
        isinstance(step, i.Change)
        and isinstance(step.amount, int)
        and step.of in (None, e.YOU)
        and not any(w.program.is_heard(counter_verb(step.counter, gained)) for gained in (True, False))
        for step in i.steps_of(face.meaning.instructions)
    )


def all_played(w: Scope, act: i.Act, actor: str, pool: str) -> Block:
    """For a verb that moves a few kinds of card out of one zone and runs their texts, where those only count.

    Gives the block for when that will not do.
    """
    out, program, place, quiet = w.out, w.program, _destination(act, w.program), _quiet(w, act)
    home = home_of(w, act.objects[0]) if place and place.owner and quiet != "False" else None
    if not (place and home and _is_plain(w, home.place, place)) or program.losses or STATE in program.hooks:
        return out.here()
    cards = w.printed_part(home.tests)[0]
    faces = {number: w.layout.faces[number] for number in sorted({w.layout.face_of[card] for card in cards or ()})}
    if not cards or len(faces) > _MOST_TEXTS or not all(_only_counts(w, face) for face in faces.values()):
        return out.here()
    if w.short or w.result(act.result) or act.aim or act.source or cards & _wakeful(w, place.zone, home.place.zone):
        return out.here()
    zone, origin = _zone(w, place, actor), out.hold(w.place(home.place))
    with out.when(zone, quiet, f"not s.loose[{origin}][1]") as otherwise:
        pile = out.new(f"s.zones[{origin}]")
        out.do(f"s.zones[{zone}] += {pool}")
        tracing.run(w, act.verb, actor, pool, zone)
        with out.each(pool) as card:
            out.do(f"{pile}.remove({card})", f"s.where[{card}] = {zone}")
            _write_sighting(w, card, place, zone)
            kind, rest = out.new(f"{w.constant(w.layout.face_of)}[{card}]"), out.here()
            for number, face in faces.items():
                with out.within(rest, nests=False), out.when(f"{kind} == {number:d}") as rest:
                    if face.runs_on == act.verb:
                        text = Text(face.name, face.meaning, True)
                        Scope(program, out, text, actor, card, w.aim).write(face.meaning.instructions)
    return otherwise


def as_a_run(w: Scope, act: i.Act, actor: str) -> Block:
    """For an act that only moves all of some cards, or the top of a pile. Gives the block for when that will not do."""
    out, place, cards = w.out, _destination(act, w.program), act.objects[0] if act.objects else None
    home, homes = home_of(w, cards), homes_of(w, cards) if place and place.owner and cards else None
    from_top = isinstance(cards, e.Top) and cards.until is None and not cards.place.bottom
    whole = (home and not home.tests and place and _is_plain(w, home.place, place)) or (homes and not homes[1])
    at_once = isinstance(cards, e.Select) and not cards.players and w.program.batching.is_batched(act.verb)
    if place is None or not (from_top or at_once) or w.program.actions[act.verb].runs_text or _quiet(w, act) == "False":
        return out.here()
    zone = _zone(w, place, actor)
    with out.when(_quiet(w, act, unmarked=False), *[zone] * (not zone.isdigit())) as otherwise:
        moved, least = w.result(act.result) or (out.variable() if w.short or out.traced else None), "1"
        if isinstance(cards, e.Top):
            least = out.hold(w.amount(cards.count))
            dealt = f"{w.constant(_dealers(w))}[{w.place(cards.place)}][{zone}](s, {least})"
            out.do(f"{moved} = tuple({dealt})" if moved else dealt)
        else:
            assert isinstance(cards, e.Select)
            with out.when(f"not s.live & {w.layout.careful:d}" if whole else "False") as marked:
                if home and not home.tests and _is_plain(w, home.place, place):
                    _write_sweep(w, home.place, place, zone, moved)
                elif homes:
                    wakeful = w.constant(_wakeful(w, place.zone, *zones_of(cards.test) or ()))
                    out.do(f"{moved or '_'} = {w.constant(dealing.gather)}(s, {homes[0]}, {zone}, {wakeful})")
            with out.within(marked):
                out.set(found := moved or out.variable(), f"tuple({w.many(cards)})")
                out.do(f"{w.constant(_mover(w))}(s, {found}, {zone})")
        tracing.run(w, act.verb, actor, moved or "()", zone)
        if w.short:
            with out.when(f"len({moved}) < {least}"):
                w.fall_short()
    return otherwise


def _write_sweep(w: Scope, start: e.Place, end: e.Place, zone: str, moved: str | None) -> None:
    out, origin = w.out, w.out.hold(w.place(start))
    cards = out.new(f"s.zones[{origin}]")
    if moved:
        out.set(moved, f"tuple({cards})")
    with out.when(cards):
        with out.each(cards) as card:
            out.do(f"s.where[{card}] = {zone}")
            if w.layout.zones[start.zone].seen_by != "everyone":
                _write_sighting(w, card, end, zone)
        out.do(f"s.zones[{zone}] += {cards}", f"s.zones[{origin}] = []", f"s.loose[{origin}] = (0, 0)")
        if wakeful := _wakeful(w, start.zone, end.zone):
            with out.when(f"not {w.constant(wakeful)}.isdisjoint({cards})"):
                out.do(f"{w.constant(dealing.relisten_to)}(s, {w.constant(wakeful)}, {cards})")


def _dealers(w: Scope) -> list[list[dealing.Dealer]]:
    """By the pile, and then by where its cards go. Each is made when it is first used."""
    layout, zones = w.layout, range(len(w.layout.holder))

    def first_time(origin: int, zone: int) -> dealing.Dealer:
        def deal(s: Position, count: int) -> list[int]:
            table[origin][zone] = dealing.dealer(
                layout, w.program.piles, _mover(w), origin, zone, _whole_supply(w, origin, zone)
            )
            return table[origin][zone](s, count)

        return deal

    table = w.program.once("dealers", lambda: [[first_time(origin, zone) for zone in zones] for origin in zones])
    return table


def _whole_supply(w: Scope, origin: int, zone: int) -> int:
    """The zone whose cards all go into the pile when it runs short, or 0 if it refills in another way."""
    layout = w.layout
    home = home_of(w, layout.zone_kind[origin].refill)
    if home is None or home.tests or home.place.owner not in (None, e.YOU):
        return 0
    supply = layout.instances[home.place.zone].get(layout.holder[origin] if home.place.owner else 0, 0)
    return supply if supply not in (zone, origin) and layout.is_plain(supply, origin) else 0


def has_candidates(w: Scope, act: i.Act) -> str:
    """ "Any number of" cards, where there are none, is not worth a list."""
    first = act.objects[0]
    home = home_of(w, first.among) if isinstance(first, e.Pick) and w.out.hurried else None
    if home is None or permissions_for(w, act):
        return "True"
    printed, rest = w.printed_part(home.tests)
    if printed is not None and not rest:
        return f"not {w.constant(printed)}.isdisjoint(s.zones[{w.place(home.place)}])"
    found = w.out.new("False")
    with w.out.each(f"s.zones[{w.place(home.place)}]") as card, w.out.when(w.test(e.all_of(home.tests), card)):
        w.out.set(found, "True")
        w.out.jump("break")
    return found
