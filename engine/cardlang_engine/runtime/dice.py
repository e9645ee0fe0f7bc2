"""Steps for dice. They fall one at a time, so that a driver can script, sample or enumerate each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import SCORE
from cardlang_engine.runtime.lookups import kept
from cardlang_engine.runtime.position import CAUSE, ROLL, TEST, Frame, Position, Stall, Step
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import PAST_A_LIMIT, Chance

if TYPE_CHECKING:
    from cardlang_engine.runtime.control import Setting
    from cardlang_engine.runtime.program import Program

MOST_DICE = 1_000
Dice = tuple[int, ...]


class Pool(Dice):
    """Dice that equal any others from which later text would read the same, whatever else is rolled."""

    summary: Hashable

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pool) and self.summary == other.summary

    def __hash__(self) -> int:
        return hash(self.summary)


def _summariser(reading: object, q: Queries) -> Callable[[Dice], Hashable]:
    """What must be known of some dice to give this reading of them, with or without further dice."""
    match reading:
        case e.Rolled(_, int(keep)) if keep:
            return lambda dice: tuple(sorted(map(abs, dice), reverse=keep > 0)[: abs(keep)])
        case e.Rolled(_, 0):
            return partial(kept, keep=0)
        case e.Outcomes():
            return lambda dice: sum(die > 0 for die in dice)
        case e.Alike():
            return lambda dice: len(set(dice)) > 1 or dice[:1]
        case e.Showing(_, each, test) if passes := _of_face(each, test, q):
            return lambda dice: sum(passes(abs(die)) for die in dice)
    return lambda dice: tuple(sorted(dice))


def _of_face(each: e.Ref | None, test: e.Test, q: Queries) -> Callable[[int], bool] | None:
    """The test, if it depends on nothing but the face."""
    if set(find(test, e.Ref)) - {each} or any(find(test, kind) for kind in (e.Measure, e.Count, e.Times, e.Cases)):
        return None
    with q.binding([(each, "face")]):
        return q.program.function("face", f"bool({q.test(test)})")


def _summarisers(readings: list[object], q: Queries) -> list[Callable[[Dice], Hashable]]:
    """Before a re-roll, it also matters how many dice will stand, and what they show."""
    rerolls = [reading for reading in readings if isinstance(reading, i.Reroll)]
    plain = [_summariser(reading, q) for reading in dict.fromkeys(readings) if reading not in rerolls]
    if not rerolls:
        return plain
    again = _of_face(rerolls[0].each, rerolls[0].test, q)
    if again is None or len(rerolls) > 1:
        return [_summariser(None, q)]

    def standing(dice: Dice) -> Hashable:
        held = tuple(die for die in dice if not again(die))
        return len(held), *(summarise(held) for summarise in plain)

    return [*plain, standing]


def _packer(name: e.Ref | None, q: Queries) -> Callable[[Dice], Dice]:
    if not q.program.merging:
        return tuple
    # Every reading is known by the time that dice fall.
    summarisers = cache(lambda: _summarisers(q.readings.get(name, []) if name else [], q))

    def pack(dice: Dice) -> Dice:
        pool = Pool(dice)
        pool.summary = (len(dice), *(summarise(dice) for summarise in summarisers()))
        return pool

    return pack


def step_for(instruction: i.Roll | i.Reroll | i.TakeTest, setting: Setting, then: Step) -> Step:
    if isinstance(instruction, i.TakeTest):
        return _take_test(instruction, setting, then)
    return _roll(instruction, setting, then)


def faces_of(die: int | str, program: Program) -> Sequence[int]:
    return range(1, die + 1) if isinstance(die, int) else program.dice[die].faces


def _offered(faces: Sequence[int], after: Callable[[int], Hashable], q: Queries) -> Sequence[int]:
    """For odds, a face stands in for each later one that has the same result, so only one of them is followed."""
    firsts: dict[Hashable, int] = {}
    return [firsts.setdefault(after(face), face) for face in faces] if q.program.merging else faces


def _within_limit(count: int, v: Frame) -> int:
    if count > MOST_DICE:
        raise Stall(f"{v[CAUSE].name} is {PAST_A_LIMIT} {MOST_DICE:,} dice in one roll")
    return count


def _roll(roll: i.Roll | i.Reroll, setting: Setting, then: Step) -> Step:
    q = setting.queries
    name = roll.result if isinstance(roll, i.Roll) else roll.dice
    dice_at, wanted_at, first_at = q.entry(name), q.entry(), q.entry()
    actor, faces, pack = setting.query(q.one(roll.actor)), faces_of(roll.die, q.program), _packer(name, q)
    die, secret = roll.die if isinstance(roll.die, str) else None, isinstance(roll, i.Roll) and roll.secret
    if isinstance(roll, i.Roll):
        opening = setting.query(f"((), {q.amount(roll.count)})")
    else:
        q.readings.setdefault(roll.dice, []).append(roll)
        with q.binding([(roll.each, "face")]):
            held = f"tuple(face for face in v[{dice_at}] if not {q.test(roll.test)})"
        opening = setting.query(f"({held}, len(v[{dice_at}]))")

    def start(s: Position, v: Frame) -> Step:
        held, count = opening(s, v)
        v[dice_at], v[wanted_at], v[first_at] = pack(held), _within_limit(count, v), len(held)
        return throw

    def after(dice: Dice, face: int) -> Dice:
        return pack((*dice, face))

    @lru_cache(maxsize=2 * MOST_DICE)
    def offered(dice: Dice) -> Sequence[int]:
        """The many ways to one pool are followed close together."""
        return _offered(faces, partial(after, dice), q)

    def throw(s: Position, v: Frame) -> Step:
        roller = actor(s, v)
        while len(v[dice_at]) < v[wanted_at]:
            index = s.chance(len(faces), lambda: Chance("die", offered(v[dice_at]), roller, die, secret))
            v[dice_at] = after(v[dice_at], faces[index])
        if thrown := v[dice_at][v[first_at] :]:
            s.note(ROLL, die, roller, v, thrown, secret)
        v[wanted_at] = v[first_at] = ()
        return then

    return start


def _take_test(taking: i.TakeTest, setting: Setting, then: Step) -> Step:
    """Each result is the natural roll, or its negative if the test was failed."""
    q = setting.queries
    program, test = q.program, q.program.tests[taking.name]
    results_at, terms_at, dice_at = q.entry(taking.result), q.entry(), q.entry()
    actor, count = setting.query(q.one(taking.actor)), setting.query(q.amount(taking.count))
    bonus = setting.query(q.amount(e.Measure(test.name, taking.actor)))
    hook, faces, pack = program.hooks.get(("modify", test.name)), range(1, test.sides + 1), _packer(taking.result, q)
    own = Queries(program)
    with own.binding([(e.YOU, "roller"), (e.THIS, "0"), (SCORE, "score")]):
        enough = program.function("s, roller, score", own.test(test.needs))
    counted = abs(test.keep) or test.dice

    def start(s: Position, v: Frame) -> Step:
        """Everything that bears on the test is settled before a die falls: the rolls that pass, and any retake."""
        roller, times = actor(s, v), _within_limit(count(s, v) * test.dice, v) // test.dice
        if times <= 0 or not roller:
            v[results_at] = ()
            return then
        event = (0, 0, roller)
        heard = hook.hearing(s, event) if hook else []
        natural = max((one.amount(s, at, event) for one, at in heard if one.how == "natural"), default=0)
        modifier = 0 if natural else bonus(s, v)
        passing = frozenset(
            roll
            for roll in range(counted, counted * test.sides + 1)
            if roll != test.fails_on
            and (roll >= natural if natural else roll == test.passes_on or enough(s, roller, roll + modifier))
        )
        retakes = any(one.how == "retake" for one, _ in heard)
        v[results_at], v[dice_at], v[terms_at] = pack(()), (), (roller, times, passing, retakes)
        return throw

    def after(v: Frame, face: int) -> tuple[Dice, Dice]:
        """The results, and the dice of the test in hand."""
        (*_, passing, retakes), results, dice = v[terms_at], v[results_at], (*v[dice_at], face)
        if len(dice) % test.dice:
            return results, dice
        roll = kept(dice[-test.dice :], test.keep)
        if roll not in passing and retakes and len(dice) == test.dice:
            return results, (0,) * test.dice  # all that matters of the first try is that it failed
        return pack((*results, roll if roll in passing else -roll)), ()

    def throw(s: Position, v: Frame) -> Step:
        roller, times, *_ = v[terms_at]
        while len(v[results_at]) < times:
            index = s.chance(
                test.sides, lambda: Chance("die", _offered(faces, partial(after, v), q), roller, test.name)
            )
            v[results_at], v[dice_at] = after(v, faces[index])
        s.note(TEST, test.name, roller, v, v[results_at])
        v[terms_at] = ()
        return then

    return start
