"""Lowers a decision: its options are listed, narrowed and put to a player."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from copy import copy

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.ir import tracing
from cardlang_engine.ir.bindings import either, tupled
from cardlang_engine.ir.legal_moves import conditions_for, is_choice, permissions_for, pool_source, ways
from cardlang_engine.ir.scope import Scope
from cardlang_engine.ir.whereabouts import Home, first_copies, home_of, is_supply
from cardlang_engine.rules.batches import unclaimed
from cardlang_engine.rules.decisions import aimed
from cardlang_engine.state import shapes
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.position import Position, Unknown
from cardlang_engine.state.supply_piles import are_alike, without_twins
from cardlang_engine.waiting import Choice, Option, Origin

OPTIONS = shapes.many(shapes.option)


def lead_of(instruction: i.Instruction) -> i.Instruction:
    """The instruction that an option starts with."""
    match instruction:
        case i.Sequence((first, *_)) | i.Attempt(first) | i.If(_, first, i.NOTHING):
            return lead_of(first)
    return instruction


def ask(w: Scope, chooser: str, options: str, source: i.Instruction, result: str | None = None) -> str:
    """Gives the variable that holds the option taken."""
    out, offered, this = w.out, options, w.read(e.THIS)
    if w.aim != "0":
        options = out.new(f"{w.constant(aimed)}({options}, {w.aim}) if {w.aim} else {options}", OPTIONS)
    if w.program.decisions.duties:
        narrowed = f"{w.constant(w.program.decisions)}.narrow(s, {this}, {options})"
        options = out.new(either(narrowed, w.stirring(w.program.decisions.duties.values()), options), OPTIONS)
    player = f"({chooser} if {chooser} < {w.layout.first_card} else s.player({chooser})) or s.active"
    if chooser == w.read(e.YOU) and not w.program.cards_act:
        player = f"{chooser} or s.active"
    tracing.decision(w, player, options)
    response = w.response and isinstance(source, i.Offer) and source.optional
    origin = "None" if out.hurried else w.constant(Origin(source, _moves(w, source)))
    chosen = result or out.variable(shapes.option)
    out.ask(chosen, options, player, f"{w.cause}, {response}, {origin}, {offered}, {this}, {w.aim}")
    if any(_could_be_blind(w, lead_of(one)) for one in getattr(source, "options", (source,))):
        out.do(f"{chosen} = {w.constant(w.program.decisions)}.settled(s, {chosen}, {options})")
    return chosen


def _could_be_blind(w: Scope, act: i.Instruction) -> bool:
    if not isinstance(act, i.Act) or not act.objects or not isinstance(first := act.objects[0], e.Pick):
        return False
    return w.program.actions[act.verb].kinds[0] == "card" and not _in_sight(w, act, home_of(w, first.among))


def _in_sight(w: Scope, act: i.Act, home: Home | None) -> bool:
    if home is None:
        return False
    seen_by = w.layout.zones[home.place.zone].seen_by
    return seen_by == "everyone" or (seen_by == "owner" and home.place.owner == act.actor)


def _moves(w: Scope, source: i.Instruction) -> Callable[[Position], list[Option]]:
    """Each move that a decision speaks of, whether or not it is allowed."""
    q = copy(w)
    q.names, q.singles = dict(w.names), set(w.singles)
    q.unset = lambda ref: w.names.get(ref, "()")  # type: ignore[method-assign]

    def moves(s: Position) -> list[Option]:
        found: list[Option] = []
        for branch, option in enumerate(source.options if isinstance(source, i.Offer) else (source,)):
            act = lead_of(option)
            choice = Choice(getattr(act, "verb", None), option, branch)
            if isinstance(act, i.Act) and not find(act.objects, e.Top):
                item, loops = ways(q, act, "actor", gated=False)
                listing = w.program.on_frame(f"[(actor, {item}) for actor in ({q.one(act.actor)},){loops}]")
                with suppress(Unknown):  # an option that play never came near may rest on a fact not yet asked
                    found += [(choice, who, objects) for who, objects in listing(s, s.stack[-1])]
            elif not isinstance(act, i.Pass):
                found.append((choice, getattr(s.waiting, "player", 0), ()))
        return found

    return moves


def free_pool(w: Scope, act: i.Act, pool: str) -> str:
    """Within a batch, a card that is to be moved for one member is not there for the next."""
    if w.planning is None or not w.program.batching.claims(act.verb):
        return pool
    return f"{w.constant(unclaimed)}({w.planning.plan}, {w.constant(w.program.actions[act.verb])}, {pool})"


def options_from(w: Scope, act: i.Act, choice: Choice, actor: str, pool: str) -> str:
    found = "[{}{}]".format(*ways(w, act, actor, pool))
    return f"{w.constant(w.program.decisions)}.options(s, {w.constant(choice)}, {actor}, {found})"


def add_options(w: Scope, act: i.Act, choice: Choice, actor: str, options: str, can_pass: bool = False) -> None:
    """The ways to take the act's first object. From one zone in sight that is a plain loop, while nothing listens."""
    out, first = w.out, act.objects[0]
    home = home_of(w, first.among) if is_choice(first) and isinstance(first, e.Pick) and first.most == 1 else None
    simple = not (w.planning or w.follows(first) or act.discount or w.program.has_copies)
    if not (out.hurried and simple and home and _in_sight(w, act, home)):
        _add_any_options(w, act, choice, actor, options)
        return
    from_supply = not home.tests and is_supply(w, home.place)
    names = [out.variable() for _ in act.objects]
    with w.assuming_quiet() as bits:
        loops, tests = _further(w, act, names), [w.test(e.all_of(home.tests), names[0])]
        with w.binding([(act.result, names[0])]):
            last = conditions_for(w, act, actor, names)
        permitted = w.stirring(permissions_for(w, act))
    # What depends only on the first object is asked once, unless that could be a question for the table.
    early = [test for test in last if not w.program.facts and not any(name in test for name in names[1:])]
    unusual = 0
    for some in bits:
        unusual |= some
    signs = [f"s.live & {unusual:d}"] * bool(unusual)
    if from_supply:
        marks = f"s.live & {MARKED:d}" + " or any(s.records)" * bool(w.program.records)
        signs.append(f"({marks}) and not {w.constant(are_alike)}(s, {w.place(home.place)})")
    signs += [permitted] * (permitted != "False")

    def add(cards: str, *first: str, met: str | None = None) -> None:
        with ExitStack() as blocks:
            blocks.enter_context(out.each(cards, target=names[0]))
            blocks.enter_context(out.when(*first, *tests, *early))
            for name, values, test in loops:
                blocks.enter_context(out.each(values, target=name))
                blocks.enter_context(out.when(test))
            blocks.enter_context(out.when(*(test for test in last if test not in early)))
            if met:  # copies of a card in one hand or pile count once
                out.do(f"key = {', '.join([f'{w.constant(w.layout.face_of)}[{names[0]}]', *names[1:]])}")
                out.jump("continue", f"key in {met}")
                out.do(f"{met}.append(key)")
            out.do(f"{options}.append(({w.constant(choice)}, {actor}, {tupled(names)}))")

    with out.when(" or ".join(signs) or "False") as usual:
        _add_any_options(w, act, choice, actor, options)
    with out.within(usual):
        if not from_supply:
            cards, (printed, _) = f"s.zones[{w.place(home.place)}]", w.printed_part(home.tests)
            is_rare = printed is not None and len(printed) < len(w.layout.cards) / 4
            with out.when(f"not {w.constant(printed)}.isdisjoint({cards})" if is_rare else "True"):
                add(cards, met=None if w.layout.zones[home.place.zone].table else out.new("[]"))
            return
        supply = out.new(first_copies(w, home.place))
        can_pass &= not (out.traced and act.verb in w.program.leading_to_play)
        if can_pass:  # if none of its interests is on offer, the seat is shown all, so that it is still a decision
            interests = out.new(f"playout.interests[{actor}]")
            add(f"map({supply}.get, {interests})", names[0])
        with out.when(f"not ({interests} and {options})" if can_pass else "True"):
            add(f"{supply}.values()")


def _further(w: Scope, act: i.Act, names: list[str]) -> list[tuple[str, str, str]]:
    parts = zip(names[1:], act.objects[1:], w.program.actions[act.verb].kinds[1:], strict=True)
    with w.binding([(act.result, names[0])]):
        return [(x, w.further(value, kind), x if kind != "number" else "True") for x, value, kind in parts]


def _add_any_options(w: Scope, act: i.Act, choice: Choice, actor: str, options: str) -> None:
    first, pool = act.objects[0], free_pool(w, act, pool_source(w, act, actor))
    if not isinstance(first, e.Pick):
        pool = f"{pool}[:1]"
    elif first.most == 1 and w.program.actions[act.verb].kinds[0] == "card" and w.layout.supplies:
        pool = f"{w.constant(without_twins)}(s, {pool})"
    most = first.most if isinstance(first, e.Pick) else None
    with w.out.when("True" if most is None or most == 1 else f"{w.amount(most)} > 0"):
        if not w.out.hurried:
            w.out.set(options, f"{options} + {options_from(w, act, choice, actor, pool)}")
            return
        is_whole = isinstance(first, e.Pick) and not (w.planning or w.layout.supplies)
        with w.out.when(found := w.out.new("[{}{}]".format(*ways(w, act, actor, None if is_whole else pool)))):
            w.out.do(
                f"{options} += {w.constant(w.program.decisions)}.options(s, {w.constant(choice)}, {actor}, {found})"
            )


def add_option(w: Scope, options: str, choice: Choice, actor: str, objects: str = "()") -> None:
    option = f"({w.constant(choice)}, {actor}, {objects})"
    if w.out.hurried:
        w.out.do(f"{options}.append({option})")
    else:
        w.out.set(options, f"[*{options}, {option}]")
