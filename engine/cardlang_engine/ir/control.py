"""Lowers the instructions that hold others: sequences, conditions, costs and loops."""

from collections import Counter
from collections.abc import Callable, Sequence

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.ir import shields
from cardlang_engine.ir.asking import OPTIONS, ask
from cardlang_engine.ir.legal_moves import conditions_for, possible
from cardlang_engine.ir.lockstep import write_rows
from cardlang_engine.ir.scope import Scope, lower
from cardlang_engine.rulebook import CHOOSE
from cardlang_engine.rules import limits
from cardlang_engine.rules.batching import are_players
from cardlang_engine.rules.players import in_seat_order
from cardlang_engine.rules.references import kind_of
from cardlang_engine.state import shapes
from cardlang_engine.waiting import Choice


@lower.register
def _sequence(sequence: i.Sequence, w: Scope, preset: str | None) -> None:
    for number, step in enumerate(sequence.steps):
        w.write(step, None if number else preset)


@lower.register
def _if(branch: i.If, w: Scope, preset: str | None) -> None:
    with w.out.when(w.test(branch.condition)) as otherwise:
        w.write(branch.then, preset)
    with w.out.within(otherwise):
        w.write(branch.otherwise)


@lower.register
def _attempt(attempt: i.Attempt, w: Scope, preset: str | None) -> None:
    out = w.out
    short = out.new(f"not {possible(w, attempt.action, True)}" if attempt.cost else "False")
    with out.when(f"not {short}" if attempt.cost else "True"), w.having(short=short, whole=True):
        w.write(attempt.action, preset)
    with out.when(short) as done:
        w.write(attempt.otherwise)
    with out.within(done):
        w.write(attempt.then)


@lower.register
def _require(required: i.Require, w: Scope, preset: str | None) -> None:
    with w.out.when(f"not {possible(w, required.action, True)}"):
        w.out.do(f"{w.constant(limits.disobeyed)}({w.constant(required.words)}, {w.cause})")
    w.write(required.action)


@lower.register
def _together(together: i.Together, w: Scope, preset: str | None) -> None:
    with w.batch(), w.planned():
        w.write(together.body)


def _in_order(w: Scope, things: e.Things, first: e.Things | None) -> str:
    members = w.still(things, w.many(things))
    if _is_at_most_one(w, things) or kind_of(things, w.kinds) in ("number", "place"):
        return members
    return f"{w.constant(in_seat_order)}(s, {'s.active' if first is None else w.one(first)}, {members})"


def _is_at_most_one(w: Scope, things: e.Things) -> bool:
    is_rival = isinstance(things, e.Related) and things.relation == "opponent" and len(w.layout.players) <= 2
    return w.is_single(things) or (is_rival and isinstance(things, e.Related) and w.is_single(things.of))


@lower.register
def _for_each(loop: i.ForEach, w: Scope, preset: str | None) -> None:
    out, batching = w.out, w.program.batching
    members, each = _in_order(w, loop.things, loop.first), w.member(loop.each)

    def in_turn() -> None:
        with out.each(members, target=each):
            for act in find(loop.body, i.Act):  # what was done last time round was not done this time
                if name := w.result(act.result):
                    out.set(name, "()")
            w.write(loop.body)

    if w.planning or _is_at_most_one(w, loop.things) or batching.goes_in_turn(loop):
        in_turn()
    elif loop.secret and not any(find(loop.body, kind) for kind in (e.Top, i.Roll, i.TakeTest, i.Rounds)):
        with w.batch(), w.planned(secret=True):  # every choice is made before any is seen
            in_turn()
    elif loop.secret or batching.goes_together(loop):
        write_rows(w, [each], f"zip({members})", loop.body, loop.each, loop.secret)
    else:
        with w.batch():
            in_turn()


def shares(picks: Sequence[int]) -> tuple[tuple[int, int], ...]:
    return tuple(Counter(picks).items())


def could_get_more(among: Sequence[int], picks: Sequence[int], left: int, least: int, most: int) -> list[int]:
    """At most `most` get a share, and at least `least` if that many can."""
    given, others = [one for one in among if one in picks], [one for one in among if one not in picks]
    return given if len(given) >= most else others if others and left <= least - len(given) else list(among)


@lower.register
def _share(share: i.Share, w: Scope, preset: str | None) -> None:
    out, pick = w.out, share.among
    choosing = i.Act(CHOOSE, share.chooser, (pick,))
    who, total, picks = (
        out.hold(w.one(share.chooser), shapes.cards),
        out.new(w.amount(share.total)),
        out.new("()", shapes.cards),
    )
    allowed = " and ".join(conditions_for(w, choosing, who, [x := w.variable()]))
    among = out.new(f"[{x} for {x} in {w.many(pick)} if {allowed}]", shapes.cards)
    count = _counter(w)
    with out.loop(f"{among} and len({picks}) < {total}"):
        count()
        limit = f"{w.amount(pick.least)}, {total if pick.most is None else w.amount(pick.most)}"
        could = out.new(
            f"{w.constant(could_get_more)}({among}, {picks}, {total} - len({picks}), {limit})", shapes.cards
        )
        if pick.random:
            index = (
                f"s.chance(len({could}), lambda: Chance({w.constant('pick')}, {could}, {who}, {w.constant(CHOOSE)}))"
            )
            out.do(f"{picks} = {picks} + ({could}[{index}],)")
        else:
            options = out.new(f"[({w.constant(Choice(CHOOSE, choosing))}, {who}, (c,)) for c in {could}]", OPTIONS)
            out.set(picks, f"{picks} + {ask(w, who, options, choosing)}[2]")
    if not pick.random:
        with out.each(f"union({picks})", shapes.cards) as one:
            shields.announce_targets(w, who, [one])
    write_rows(w, [w.member(share.each), w.member(share.part)], f"{w.constant(shares)}({picks})", share.body)


def _counter(w: Scope) -> Callable[[], None]:
    """Gives what writes the count of one round. A loop that goes on too long stops the game."""
    out, most = w.out, limits.MOST_ROUNDS_ON_A_CARD if w.card_text else limits.MOST_ROUNDS
    rounds = "0" if w.program.merging else out.new("0")  # for odds, one round must look like the next

    def count() -> None:
        if w.program.merging:
            w.spend_steps("1")
            return
        out.set(rounds, f"{rounds} + 1")
        with out.when(f"{rounds} > 3"):  # most loops are short, and count for nothing
            w.spend_steps("1")
            with out.when(f"{rounds} > {most:d}"):
                out.do(f"{w.constant(limits.out_of_rounds)}({most:d})")

    return count


@lower.register
def _repeat(loop: i.Repeat, w: Scope, preset: str | None) -> None:
    out = w.out
    left = out.new(w.amount(loop.times))
    with out.loop(f"{left} > 0"):
        out.set(left, f"{left} - 1")
        w.spend_steps("1")
        w.write(loop.body)


@lower.register
def _rounds(loop: i.Rounds, w: Scope, preset: str | None) -> None:
    out, alone = w.out, w.is_single(loop.players)
    each, passed = w.member(loop.each), out.new("()", shapes.cards)
    queue = out.new(w.one(loop.players) if alone else f"tuple({_in_order(w, loop.players, loop.first)})", shapes.cards)
    count = _counter(w)
    with w.having(passed=passed, round=(passed, each)):
        with out.loop("True" if loop.until is None else f"not {w.test(loop.until)}"):
            for_all = alone and any(are_players(one.things) for one in find(loop.body, i.ForEach) if one.first)
            is_in = f"not s.flags[{each}] & {w.layout.out:d} and " * (w.program.players_drop_out and not for_all)
            if alone:
                out.set(each, queue)
                out.jump("break", f"{passed} or not ({is_in}{possible(w, loop.body)})")
            else:
                found = out.new("False")
                with (
                    out.each(queue, target=each),
                    out.when(f"{each} not in {passed} and {is_in}{possible(w, loop.body)}"),
                ):
                    out.set(found, f"{queue}.index({each}) + 1")
                    out.jump("break")
                out.jump("break", f"not {found}")
                out.set(queue, f"{queue}[{found}:] + {queue}[:{found}]")
            count()
            w.write(loop.body)


@lower.register
def _pass(_: i.Pass, w: Scope, preset: str | None) -> None:
    if w.round:
        w.out.set(w.round[0], "{} + ({},)".format(*w.round))
