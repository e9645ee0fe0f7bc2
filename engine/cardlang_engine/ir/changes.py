"""Lowers the instructions that change a number, a state or the course of the game outright."""

from collections.abc import Callable, Hashable, Sequence

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find
from cardlang_engine.ir import shields
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.code import Code
from cardlang_engine.ir.events import HEARD
from cardlang_engine.ir.legal_moves import possible
from cardlang_engine.ir.scope import Scope, Text, lower
from cardlang_engine.rulebook import ELIMINATED, GAME_END, Counter, counter_verb
from cardlang_engine.rules import players
from cardlang_engine.rules.lasting import spend
from cardlang_engine.rules.limits import MOST_COUNT, overflow
from cardlang_engine.rules.logbook import APPLIES, note
from cardlang_engine.rules.verbs import Doer
from cardlang_engine.state import shapes
from cardlang_engine.state.index import reindex
from cardlang_engine.state.layout import MARKED
from cardlang_engine.state.movement import viewers
from cardlang_engine.state.position import BECOME, CHANGE, HINT, Position

_HOLDER = e.Ref(-1)


def _do_or_plan(w: Scope, key: Hashable, write: Callable[[Scope, str, str], None], holder: str, value: str) -> None:
    """Within a batch it is put off, to be done with the others like it."""
    if w.planning is None:
        write(w, holder, value)
        return

    def write_all(out: Code) -> None:
        plan, cause, events = out.parameter(shapes.many(shapes.planned)), out.parameter(), out.variable()
        out.set(events, "()")
        with out.each(plan, shapes.planned) as one:
            inner = Scope(w.program, out, Text("", ()), f"{one}.event[0]", f"{one}.event[1]")
            inner.cause, inner.short = cause, out.new("False")
            write(inner, out.new(f"{one}.event[2]", shapes.cards), out.new(f"{one}.event[3]"))
            out.set(events, f"{events} + (None if {inner.short} else {one}.event,)")
        out.give(events)

    w.plan(_doer(w, key, write_all), [w.read(e.YOU), w.read(e.THIS), holder, value])


def _doer(w: Scope, key: Hashable, write_all: Callable[[Code], None]) -> Doer:
    def make() -> Doer:
        doer = Doer()
        doer.all = w.program.routine("", write_all)
        return doer

    return w.program.once(("doer", key), make)


def _note(w: Scope, kind: str, name: str, entity: str, values: Sequence[str], secret: bool = False) -> None:
    known = f"{w.constant(kind)}, {w.constant(name)}, {entity}, {w.read(e.THIS)}, {w.cause}"
    w.log(f"{w.constant(note)}(s, {known}, {tupled(values)}, {secret})")
    w.trace_cause()


def _each_reached(w: Scope, things: e.Things, write: Callable[[str], None]) -> None:
    def reach(one: str) -> None:
        with w.or_short("True" if things in (e.YOU, e.THIS) else shields.gets_through(w, f"s.player({one})")):
            write(one)

    if isinstance(things, e.Ref) and w.is_single(things) and not w.follows(things):
        reach(w.one(things))
    else:
        with w.out.each(f"tuple({w.still(things, w.many(things))})", shapes.cards) as one:
            reach(one)


def _is_within(w: Scope, amount: e.Amount, counter: Counter) -> bool:
    """Whether it is one card's printed stat, and no card prints one beyond the counter's limits."""
    if not isinstance(amount, e.Measure) or amount.of is None or not w.is_single(amount.of):
        return False
    name, program = amount.name, w.program
    if name in w.layout.counters or name in program.facts or ("modify", name) in program.hooks or w.discount:
        return False
    values = {face.stats.get(name, program.rulebook.usual_stats.get(name, 0)) for face in w.layout.faces}
    return (
        counter.least is not None
        and counter.most is not None
        and counter.least <= min(values) <= max(values) <= counter.most
    )


@lower.register
def _change(change: i.Change, w: Scope, preset: str | None) -> None:
    counter, of = w.layout.counters[change.counter], change.of
    verbs = [counter_verb(change.counter, gained) for gained in (True, False)]
    if (
        change.how == "add"
        and w.text.name not in verbs
        and any(map(w.program.is_heard, verbs))
        and not isinstance(of, e.Place)
    ):
        _as_events(change, w, of or e.YOU, *verbs)
        return
    is_planned = w.planning is not None
    is_known = isinstance(change.amount, int) and w.planning is None

    def write(w: Scope, holder: str, by: str) -> None:
        rises = is_known and change.how == "add" and isinstance(change.amount, int) and change.amount >= 0
        least = None if rises and counter.start >= (counter.least or 0) else counter.least
        limits = [(sign, limit) for sign, limit in (("<", least), (">", counter.most)) if limit is not None]
        if change.how == "set" and not is_planned and _is_within(w, change.amount, counter):
            limits = []
        out, at = w.out, w.counter_at(counter.name, holder, holder == w.read(e.YOU) and not w.program.cards_act)
        if change.how == "add" and is_known and not (limits or out.logged):
            out.do(f"s.counts[{at}] += {by}")
            if change.amount or counter.secret:
                w.trace_cause()
            return
        at = out.hold(at) if "(" in at else at
        value = out.new(by if change.how == "set" else f"s.counts[{at}] + {by}")
        for sign, limit in limits:
            with out.when(f"{value} {sign} {limit:d}"):
                out.set(value, f"{limit:d}")
                w.fall_short()
        if not is_known and (counter.least is None or counter.most is None):
            with out.when(f"not {-MOST_COUNT:d} <= {value} <= {MOST_COUNT:d}"):
                out.do(f"{w.constant(overflow)}({w.constant(counter.name)})")
        if out.logged or out.traced:
            entity = (
                f"s.player({holder})"
                if counter.of in ("player", "team")
                else f"{holder} * ({holder} < {w.layout.size})"
            )
            with out.when("True" if counter.secret else f"{value} != s.counts[{at}]"):
                _note(w, CHANGE, counter.name, entity, [f"s.counts[{at}]", value], counter.secret)
        out.do(f"s.counts[{at}] = {value}")

    with w.batch():
        by, key = w.out.hold(w.amount(change.amount)), (counter.name, change.how)
        if of is None or isinstance(of, e.Place):
            _do_or_plan(w, key, write, w.out.hold(f"{w.layout.size} + {w.place(of)}") if of else "0", by)
        elif counter.of in ("team", "pile") and not w.is_single(of):  # once for all that share it
            sharing = f"{{s.counter_at({w.constant(counter.name)}, c): c for c in {w.many(of)}}}.values()"
            with w.out.each(sharing, shapes.cards) as holder:
                _do_or_plan(w, key, write, holder, by)
        else:
            _each_reached(w, of, lambda holder: _do_or_plan(w, key, write, holder, by))


def _as_events(change: i.Change, w: Scope, holders: e.Things, gain: str, lose: str) -> None:
    """Some text listens for this counter's gains or losses."""
    amount = change.amount
    gains, loses = i.Act(gain, _HOLDER, (amount,)), i.Act(lose, _HOLDER, (calculate("times", amount, -1),))
    body: i.Instruction = i.If(e.Compare(amount, ">=", 1), gains, i.If(e.Compare(amount, "<=", -1), loses))
    if isinstance(amount, int):
        body = gains if amount > 0 else loses if amount else i.NOTHING
    if w.short and w.layout.counters[change.counter].least is not None:
        with w.out.when(f"not {possible(w, change, True)}"):
            w.fall_short()
    w.write(i.ForEach(_HOLDER, holders, body))


@lower.register
def _set_state(change: i.SetState, w: Scope, preset: str | None) -> None:
    layout = w.layout
    bit = layout.state_bit[change.state]

    def write(w: Scope, entity: str, _: str) -> None:
        out = w.out
        with out.when(f"{'not ' * change.on}s.flags[{entity}] & {bit:d}"):
            out.do(f"s.flags[{entity}] ^= {bit:d}", f"s.live |= {MARKED:d}")
            if bit & layout.hiding and not change.on:
                out.do(f"s.seen[{entity}] |= {w.constant(viewers)}(s, s.where[{entity}])")
            if bit & layout.out:
                out.do(f"{w.constant(reindex)}(s)")
            _note(w, BECOME, change.state, entity, [str(change.on)])

    with w.batch():
        _each_reached(w, change.things, lambda one: _do_or_plan(w, (change.state, change.on), write, one, "0"))


@lower.register
def _note_amount(noted: i.Note, w: Scope, preset: str | None) -> None:
    w.out.set(w.result(noted.result) or w.out.variable(), f"({w.amount(noted.amount)},)")


def tell(s: Position, cards: Sequence[int], stat: str, value: int, values: Sequence[int]) -> None:
    hints = ((card, stat, value, own == value) for card, own in zip(cards, values, strict=True))
    s.memory = s.memory._replace(hints=tuple(sorted({*s.memory.hints, *hints})))
    s.live |= MARKED


def pointed_at(s: Position, cards: Sequence[int], stat: str, value: int) -> list[int]:
    """The places, from 1, of those that have just been said to have the value. It is 0 where cards have no places."""
    told = [(card, s.where[card]) for card in cards if (card, stat, value, True) in s.memory.hints]
    return sorted((s.zones[at].index(card) + 1) * (s.layout.zone_kind[at].seen_by == "others") for card, at in told)


@lower.register
def _hint(hint: i.Hint, w: Scope, preset: str | None) -> None:
    out = w.out
    cards, value = out.new(f"tuple({w.many(hint.cards)})", shapes.cards), out.hold(w.amount(hint.value))
    out.do(
        f"{w.constant(tell)}(s, {cards}, {w.constant(hint.stat)}, {value}, "
        f"[{w.measure(hint.stat, 'c')} for c in {cards}])"
    )
    with out.when(cards):
        _note(
            w,
            HINT,
            hint.stat,
            f"s.player({cards}[0])",
            [value, f"*{w.constant(pointed_at)}(s, {cards}, {w.constant(hint.stat)}, {value})"],
        )


@lower.register
def _go_next(go: i.GoNext, w: Scope, preset: str | None) -> None:
    w.out.do("s.{0} = {1} or s.{0}".format("active" if go.now else "next", w.player(go.player)))


def _last_words(w: Scope) -> None:
    """Text for the end of the game runs before the winner is found."""
    if hook := w.program.hooks.get(("end", GAME_END)):
        with w.out.when("not s.now.ending"):
            heard = w.out.new(f"{w.constant(hook)}.hearing(s, (s.active, 0))", HEARD)
            w.out.do("s.now = s.now._replace(ending=True)")
            w.out.call(w.constant(w.program.triggers), w.out.made(f"{w.constant(spend)}(s, {heard})", HEARD))


def _note_ending(w: Scope) -> None:
    w.log(f"s.record({w.constant(APPLIES)}, ({w.read(e.YOU)}, {w.read(e.THIS)}), (), {w.cause})")
    w.trace_cause()


@lower.register
def _finish(finish: i.Finish, w: Scope, preset: str | None) -> None:
    _last_words(w)
    level = bool(find(finish.winners, e.Extreme)) or isinstance(finish.winners, e.Ref)
    winners = "()" if finish.winners is None else f"tuple({w.many(finish.winners)})"
    _note_ending(w)
    if w.planning is None:
        w.out.do(f"{w.constant(players.finish)}(s, {winners}, {level})")
        return

    def write_all(out: Code) -> None:
        plan, _ = out.parameter(), out.parameter()
        level = f"len({plan}) > 1 or {plan}[0].event[3]"
        out.do(f"{w.constant(players.finish)}(s, [c for one in {plan} for c in one.event[2]], {level})")

    w.plan(_doer(w, "finish", write_all), [w.read(e.YOU), w.read(e.THIS), winners, str(level)])


@lower.register
def _eliminate(loss: i.Eliminate, w: Scope, preset: str | None) -> None:
    def write_all(out: Code) -> None:
        plan, cause = out.parameter(), out.parameter()
        inner = Scope(w.program, out, Text("", ()), f"{plan}[0].event[0]", f"{plan}[0].event[1]")
        inner.cause, losers = cause, out.new(f"union([s.player(one.event[2]) for one in {plan}])")
        left = out.new(f"{w.constant(players.survivors)}(s, {losers})")
        with out.when(f"{left} is not None"):
            _last_words(inner)
            _note_ending(inner)
            out.do(f"{w.constant(players.finish)}(s, {left})")
        with out.each(losers) as loser:
            out.do(f"{w.constant(players.eliminate)}(s, {loser})")
            _note(inner, BECOME, ELIMINATED, loser, ["True"])
        out.give(f"[one.event for one in {plan}]")

    doer = _doer(w, "eliminate", write_all)
    with w.batch(), w.planned():
        _each_reached(w, loss.players, lambda one: w.plan(doer, [w.read(e.YOU), w.read(e.THIS), one]))
