"""Writes a decision: the options are listed just as the steps would list them, and a seat takes one."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.playouts.running import show
from cardlang_engine.runtime.acts import pool_source, thins
from cardlang_engine.runtime.decisions import aimed
from cardlang_engine.runtime.heaps import first_copies, without_twins
from cardlang_engine.runtime.offers import choice_for, guard_of, known_objects, lead_of, opens_with_a_pick
from cardlang_engine.runtime.openings import is_choice, possible, ways
from cardlang_engine.runtime.position import MARKED
from cardlang_engine.runtime.whereabouts import home_of
from cardlang_engine.waiting import PASS, Choice, Decision

if TYPE_CHECKING:
    from cardlang_engine.playouts.writing import Writer


def ask(w: Writer, chooser: str, options: str) -> str:
    """Gives the variable that holds the option taken."""
    q, out, chosen = w.q, w.out, w.out.fresh()
    if w.aim != "0":
        out.write(f"if {w.aim}: {options} = {w.constant(aimed)}({options}, {w.aim})")
    if q.program.decisions.duties:
        out.write(f"{options} = {w.constant(q.program.decisions)}.narrow(s, {q.read(e.THIS)}, {options})")
    player = _player(w, chooser)
    if q.program.traced:
        decision = f"{w.constant(Decision)}({player}, {options}, {w.behind}.name)"
        out.write(f"if len({options}) > 1: {w.constant(show)}(s, {decision})")
    out.write(f"if len({options}) == 1: {chosen} = {options}[0]")
    out.write(f"else: playout.decisions += 1; {chosen} = {options}[playout.seats[{player}]({options})]")
    return chosen


def _player(w: Writer, chooser: str) -> str:
    return f"({chooser} if {chooser} < {w.q.layout.first_card} else s.player({chooser})) or s.active"


def options_of(w: Writer, act: i.Act, actor: str) -> str:
    options = w.out.hold("[]")
    _add_options(w, act, Choice(act.verb, act), actor, options)
    return options


def write_offer(w: Writer, offer: i.Offer) -> None:
    q, out = w.q, w.out
    who, options = out.hold(q.one(offer.chooser)), out.hold("[]")
    passing = next((n for n, option in enumerate(offer.options) if isinstance(option, i.Pass)), None)
    with out.when(*[who] * (offer.chooser != e.YOU)):
        for branch, option in enumerate(offer.options):
            _add_opening(w, offer, option, choice_for(option, branch), options)
        out.write(*[f"{options}.append(({w.constant(PASS)}, {who}, ()))"] * (offer.optional and passing is None))
    with out.block(f"if {options}"):
        chosen = ask(w, who, options)
        taken = out.hold(f"{chosen}[0].branch")
        for branch, option in enumerate(offer.options):
            with out.block(f"{'el' * bool(branch)}if {taken} == {PASS.branch if branch == passing else branch}"):
                w.write(option, chosen if opens_with_a_pick(option, offer) else None)
        with out.block("else"):
            w.fall_short()
    with out.block("else"):
        w.fall_short()


def _add_opening(w: Writer, offer: i.Offer, option: i.Instruction, choice: Choice, options: str) -> None:
    q, out, lead = w.q, w.out, lead_of(option)
    if isinstance(lead, i.Act) and opens_with_a_pick(option, offer):
        actor = out.hold(q.one(lead.actor))
        with out.when(guard_of(option, q, w.whole), *[actor] * (lead.actor != e.YOU)):
            _add_options(w, lead, choice, actor, options, _can_pass(w, offer))
    else:
        actor = q.one(lead.actor if isinstance(lead, i.Act) else offer.chooser)
        with out.when(possible(q, option, w.whole)):
            out.write(f"{options}.append(({w.constant(choice)}, {actor}, {known_objects(lead, q)}))")


def _can_pass(w: Writer, offer: i.Offer) -> bool:
    """Whether passing is sure to be among the options that the seat is given."""
    return (offer.optional or i.Pass() in offer.options) and w.aim == "0" and not w.q.program.decisions.duties


def _add_options(w: Writer, act: i.Act, choice: Choice, actor: str, options: str, can_pass: bool = False) -> None:
    """Picking from one zone that the actor can see is a plain loop, for as long as nothing listens."""
    q, out, first = w.q, w.out, act.objects[0]
    home = home_of(q, first.among) if isinstance(first, e.Pick) else None
    plain = home and is_choice(first) and isinstance(first, e.Pick) and first.most == 1
    kind = q.layout.zones[home.place.zone] if home else None
    if not (home and kind and plain and (kind.seen_by == "everyone" or _is_own(home.place, kind.seen_by, act))):
        _add_any_options(w, act, choice, actor, options)
        return
    is_heap = not home.tests and home.place.owner is None and q.layout.instances[kind.name][0] in q.layout.heaps
    names = [out.fresh() for _ in act.objects]
    with q.assuming_quiet() as bits:
        headers = _loops(w, act, actor, names)
        test = q.test(e.all_of(home.tests), names[0])
    unusual = sum({*bits, MARKED * is_heap})
    signs = [f"s.live & {unusual:d}"] * bool(unusual) + ["any(s.records)"] * bool(is_heap and q.program.records)
    if signs:
        with out.block(f"if {' or '.join(signs)}"):
            _add_any_options(w, act, choice, actor, options)

    def add(cards: str, *first: str, met: str | None = None) -> None:
        with ExitStack() as blocks:
            for header in (f"for {names[0]} in {cards}", *first, f"if {test}", *headers):
                blocks.enter_context(out.when(header[3:]) if header.startswith("if ") else out.block(header))
            if met:  # copies of a card in one hand or pile count once
                out.write(f"key = {', '.join([f'{w.constant(q.layout.face_of)}[{names[0]}]', *names[1:]])}")
                out.write(f"if key in {met}: continue", f"{met}.append(key)")
            out.write(f"{options}.append(({w.constant(choice)}, {actor}, ({', '.join(names)},)))")

    with out.block("else") if signs else out.when():
        if not is_heap:
            add(f"s.zones[{q.place(home.place)}]", met=None if kind.table else out.hold("[]"))
            return
        heap = out.hold(first_copies(q.place(home.place)))
        can_pass &= not q.program.traced
        if can_pass:  # if none of its interests is on offer, the seat is shown all, so that it is still a decision
            interests = out.hold(f"playout.interests[{_player(w, actor)}]")
            add(f"map({heap}.get, {interests})", f"if {names[0]}")
        with out.when(f"not ({interests} and {options})" if can_pass else "True"):
            add(f"{heap}.values()")


def _is_own(place: e.Place, seen_by: str, act: i.Act) -> bool:
    return seen_by == "owner" and place.owner == act.actor


def _loops(w: Writer, act: i.Act, actor: str, names: list[str]) -> list[str]:
    """The blocks that go through the further objects, and keep what is allowed."""
    q, headers = w.q, []
    kinds = [parameter.kind for parameter in q.program.verbs[act.verb].parameters]
    with q.binding([(act.result, names[0])]):
        for x, value, kind in zip(names[1:], act.objects[1:], kinds[1:], strict=True):
            headers += [f"for {x} in {q.further(value, kind)}", *[f"if {x}"] * (kind != "number")]
    return [*headers, f"if {q.allowed(act.verb, actor, names, True)}"]


def _add_any_options(w: Writer, act: i.Act, choice: Choice, actor: str, options: str) -> None:
    q, out, first = w.q, w.out, act.objects[0]
    pool = pool_source(act, q, actor)
    if not isinstance(first, e.Pick):
        pool = f"{pool}[:1]"
    elif thins(act, q.program):
        pool = f"{w.constant(without_twins)}(s, {pool})"
    most = first.most if isinstance(first, e.Pick) else None
    with out.when(*([] if most is None or most == 1 else [f"{q.amount(most)} > 0"])):
        found = "[{}{}]".format(*ways(q, act, actor, pool))
        out.write(f"{options} += {w.constant(q.program.decisions)}.options(s, {w.constant(choice)}, {actor}, {found})")
