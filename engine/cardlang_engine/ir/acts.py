"""Lowers an act: its objects are found or chosen, and the verb is done to them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.ir import events, shields, shortcuts
from cardlang_engine.ir.asking import OPTIONS, add_option, add_options, ask, free_pool, options_from
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.code import Block
from cardlang_engine.ir.legal_moves import conditions_for, is_choice, pool_source, targets, ways
from cardlang_engine.ir.scope import Scope, lower
from cardlang_engine.rulebook import CHOOSE_SPACE, NAME
from cardlang_engine.state import shapes
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import PASS, Chance, Choice

_HELD = shapes.many(shapes.record(shapes.cards, None))  # each card with the zone that it was found in


def by_chance(s: Position, found: Sequence[tuple[int, ...]], part: int, actor: int, verb: str) -> list[tuple[int, ...]]:
    values = list(dict.fromkeys(way[part] for way in found))
    drawn = values[s.chance(len(values), lambda: Chance("pick", values, actor, verb))]
    return [way for way in found if way[part] == drawn]


@lower.register
def _act(act: i.Act, w: Scope, preset: str | None) -> None:
    with w.batch():
        _Act(act, w, preset).write()


def _actor(act: i.Act, w: Scope) -> str:
    """Where a card can do verbs, an amount that its text deals out is dealt by that card."""
    verb, types = w.program.verbs[act.verb], w.program.rulebook.actor_types
    deals = verb.parameters[1:] and verb.parameters[0].unit and not verb.done_by_cards
    if not (deals and types and w.card_text and act.actor == e.YOU and act.source is None):
        return w.one(act.actor)
    acts, this = w.program.by_card("acts", lambda _, face: not types.isdisjoint(face.types)), w.read(e.THIS)
    return f"({this} if {acts}[{this}] and s.player({this}) == {w.read(e.YOU)} else {w.read(e.YOU)})"


class _Act:
    def __init__(self, act: i.Act, w: Scope, preset: str | None) -> None:
        self.act, self.w, self.out, self.preset = act, w, w.out, preset
        self.action, self.choice = w.program.actions[act.verb], Choice(act.verb, act)
        self.first = act.objects[0] if act.objects else None
        self.on_cards = self.action.kinds[:1] == ["card"]
        self.shape = shapes.cards if self.on_cards else None
        self.asks = any(map(is_choice, act.objects))
        self.actor = self.out.hold(_actor(act, w), shapes.cards)
        self.done = w.result(act.result)
        self.nothing: Block = []  # for when the latest pick has come to nothing

    def write(self) -> None:
        w, out, first = self.w, self.out, self.first
        if self.done:
            out.set(self.done, "()")
        with w.or_short(self.actor if self.act.actor != e.YOU else "True"):
            through = shields.gets_through(w, f"s.player({self.actor})") if self.act.actor != e.YOU else "True"
            with w.or_short(through):
                if isinstance(first, e.Pick):
                    self._pick_one(first) if first.most == 1 else self._pick_several(first)
                else:
                    with out.within(shortcuts.as_a_run(w, self.act, self.actor)):
                        self._each()

    @contextmanager
    def _as_a_batch(self, alone: str) -> Iterator[None]:
        batched = self.w.program.batching.is_batched(self.act.verb) and not isinstance(self.first, e.Top)
        with self.w.planned(alone) if batched else nullcontext():
            yield

    # Every one of the first objects

    def _each(self) -> None:
        w, out, act, first = self.w, self.out, self.act, self.first
        kind = self.action.kinds[0] if act.objects else None
        if first is None or kind is None:
            self._with(None)
        elif kind in ("number", "place") or (isinstance(first, e.Ref) and w.is_single(first) and not w.follows(first)):
            self._with(out.hold(w.value(first, kind), self.shape))
        elif isinstance(first, e.Top) and first.count != 1 and first.until is None and not first.place.bottom:
            self._count_off(first)
        else:
            pool = out.new(f"tuple({free_pool(w, act, pool_source(w, act, self.actor))})", self.shape)
            if w.short:
                with out.when(f"len({pool}) < {w.amount(first.count) if isinstance(first, e.Top) else 1}"):
                    w.fall_short()
            with self._as_a_batch(f"len({pool}) == 1"):
                self._go_through(pool)

    def _go_through(self, pool: str) -> None:
        """Where the verb goes one card at a time, it passes over one that has left by the time that it is due."""
        w, out = self.w, self.out
        if w.planning or not self.on_cards:
            with out.each(pool, self.shape) as x:
                self._with(x)
            return
        x, zone = out.variable(shapes.cards), out.variable()
        held = f"[*zip({pool}, map(s.where.__getitem__, {pool}))]"
        with (
            out.within(shortcuts.all_played(w, self.act, self.actor, pool)),
            out.each(held, target=f"{x}, {zone}"),
            w.or_short(f"s.where[{x}] == {zone}"),
        ):
            self._with(x)

    def _count_off(self, top: e.Top) -> None:
        w, out = self.w, self.out
        held = out.new(f"tuple([(c, s.where[c]) for c in {pool_source(w, self.act, self.actor)}])", _HELD)
        if w.short:
            with out.when(f"len({held}) < {w.amount(top.count)}"):
                w.fall_short()
        with out.loop(held):
            again = w.constant(w.program.piles.still_on_top)
            out.set(held, f"{again}(s, {held}, {self.actor}, {w.constant(self.act.verb)})")
            with w.or_short(held):
                x = out.new(f"{held}[0][0]", shapes.cards)
                out.set(held, f"{held}[1:]")
                self._with(x)

    def _with(self, x: str | None) -> None:
        """The first object is known."""
        w, out, act, kinds = self.w, self.out, self.act, self.action.kinds
        if any(isinstance(value, e.Pick) for value in act.objects):
            with self._chosen(f"({x},)", None) as objects:
                self._do(objects)
            return
        with w.binding([(act.result, x or "")] * (kinds[:1] != ["number"])):
            parts = list(zip(act.objects[1:], kinds[1:], strict=True))
            further = [
                out.hold(w.value(value, kind), shapes.cards if kind == "card" else None) for value, kind in parts
            ]
        present = [name for name, (_, kind) in zip(further, parts, strict=True) if kind != "number"]
        present += [
            f"{name} not in {w.gone}" for name, (value, _) in zip(further, parts, strict=True) if w.follows(value)
        ]
        objects = [x, *further] if x else []
        needed = [name for name in present if name == "0" or not name.isdigit()]
        with w.or_short(*needed, *conditions_for(w, act, self.actor, objects)):
            self._do(objects)

    # Picks

    @contextmanager
    def _chosen(self, pool: str | None, may_stop: str | None) -> Iterator[list[str]]:
        """A block for when some objects have been picked. With no pool, the first can be any that the act names."""
        w, out, act, actor = self.w, self.out, self.act, self.actor
        chosen = out.new(self.preset or "None", shapes.option)
        if self.preset and not (isinstance(self.first, e.Pick) and self.first.most == 1):
            out.set(self.preset, "None")
        sure = self.preset and pool is None
        with out.when("False" if sure else f"{chosen} is None" if self.preset else "True"):
            options = self._options(pool)
            with out.when(options):
                if may_stop:
                    with out.when(may_stop):
                        add_option(w, options, PASS, actor)
                if self.asks:
                    ask(w, actor, options, act, chosen)
                else:
                    out.set(chosen, f"{options}[0]")
        with out.when("True" if sure else f"{chosen} and {chosen}[2]") as self.nothing:
            objects = [
                out.variable(shapes.cards if kind == "card" and act.verb != NAME else None)
                for kind in self.action.kinds
            ]
            out.set(tupled(objects)[1:-2], f"{chosen}[2]")
            yield objects
        if may_stop is None:
            with out.within(self.nothing):
                w.fall_short()

    def _options(self, pool: str | None) -> str:
        w, out, act, actor = self.w, self.out, self.act, self.actor
        randoms = [n for n, value in enumerate(act.objects) if isinstance(value, e.Pick) and value.random]
        if not randoms and pool is None:
            add_options(w, act, self.choice, actor, options := out.new("[]", OPTIONS))
            return options
        pool = pool or free_pool(w, act, pool_source(w, act, actor))
        if not randoms:
            return out.new(options_from(w, act, self.choice, actor, pool), OPTIONS)
        found = out.new("[{}{}]".format(*ways(w, act, actor, pool)), shapes.many(shapes.objects_of(act.verb)))
        for part in randoms:
            with out.when(found):
                verb = w.constant(CHOOSE_SPACE if self.action.kinds[part] == "place" else act.verb)
                out.do(f"{found} = {w.constant(by_chance)}(s, {found}, {part}, {actor}, {verb})")
        return out.new(f"[({w.constant(self.choice)}, {actor}, way) for way in {found}]", OPTIONS)

    def _pick_one(self, pick: e.Pick) -> None:
        w = self.w
        may_stop = None if pick.least == 1 else f"{w.amount(pick.least)} <= 0"
        with self._chosen(None, may_stop if self.asks else None) as objects:
            self._do(objects)
        if may_stop and self.asks:
            with self.out.within(self.nothing), self.out.when(f"not ({may_stop})"):
                w.fall_short()

    def _pick_several(self, pick: e.Pick) -> None:
        """Each is picked from those that still qualify, since each one taken can change that."""
        w, out, act = self.w, self.out, self.act
        with out.when("True" if w.short or self.preset else shortcuts.has_candidates(w, act)):
            zone = "s.where[c]" if self.on_cards else "0"
            cards = free_pool(w, act, pool_source(w, act, self.actor))
            held = out.new(f"tuple([(c, {zone}) for c in {cards}])", _HELD if self.on_cards else None)
            least = out.new(w.amount(pick.least))
            most = out.new(f"len({held})" if pick.most is None else w.amount(pick.most))
            with self._as_a_batch("False"), out.loop(f"{most} > 0"):
                pool = f"[c for c in {pool_source(w, act, self.actor)} if (c, {zone}) in {held}]"
                with self._chosen(pool, f"{least} <= 0" if self.asks else "False") as objects:
                    out.set(held, f"tuple([one for one in {held} if one[0] != {objects[0]}])")
                    out.set(f"{least}, {most}", f"{least} - 1, {most} - 1")
                    self._do(objects)
                with out.within(self.nothing):
                    out.jump("break")
            if w.short:
                with out.when(f"{least} > 0"):
                    w.fall_short()

    # One event

    def _do(self, objects: Sequence[str]) -> None:
        """The objects are allowed, unless what has happened since they were found has changed that."""
        w, out, act, action = self.w, self.out, self.act, self.action
        aims = [objects[n] for n in targets(w, act)]
        shields.announce_targets(w, self.actor, aims)
        source = out.hold(w.one(act.source or e.THIS), shapes.cards)
        event = w.event(action, self.actor, objects, source)
        victim = f"{w.constant(shields.victim_of)}(s, {w.constant(action)}, {tupled(event)}, {act.actor != e.YOU})"
        through = shields.gets_through(w, victim)
        aim = w.aim if act.aim is None else out.hold(w.one(act.aim), shapes.cards)
        done = self.done if objects else None
        with w.or_short(through):
            with out.when(w.planning.alone if w.planning and not act.discount else "True") as later:
                if act.discount:
                    out.do(f"s.now = s.now._replace(discount={w.discount_of(act.discount)})")
                unsure = (through != "True" or aims or act.source) and not action.is_open
                with w.or_short(f"{w.constant(action)}.allows(s, {tupled(event)}, False)" if unsure else "True"):
                    self._at_once(event, aim, done)
                if act.discount:
                    out.do("s.now = s.now._replace(discount=0)")
            if w.planning:
                with out.within(later):
                    w.plan(action, event, done, 2 + action.main, aim)

    def _at_once(self, event: Sequence[str], aim: str, done: str | None) -> None:
        w, out = self.w, self.out
        action = self.action
        is_sure = action.verb.body is not None and not (action.hooks or action.verb.roles)
        happened = out.variable(shapes.event_of(self.act.verb)) if done or (w.short and not is_sure) else None
        last = self.act.objects[-1] if self.act.objects else None
        events.write(w, self.action, event, aim, happened, last if isinstance(last, e.Place) else None)
        if happened:
            with w.or_short(happened):
                if done:
                    out.set(done, f"{done} + ({happened}[{2 + self.action.main}],)")
