"""Throws dice. They fall one at a time, so that a driver can script, sample or enumerate each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice, product
from math import gcd

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import DiceTest
from cardlang_engine.rules.hooks import Hook
from cardlang_engine.rules.limits import MOST_DICE
from cardlang_engine.rules.lookups import kept
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Chance

Dice = tuple[int, ...]
Summariser = Callable[[Dice], Hashable]
OfFace = Callable[[e.Ref | None, e.Test], Callable[[int], bool] | None]  # a test that depends on nothing but the face
_MOST_WORK, _MOST_WAYS = 3_000_000, 2_000  # dice that are read for a whole roll, and ways for one test to fall


class Pool(Dice):
    """Dice that equal any others from which later text would read the same, whatever else is rolled."""

    summary: Hashable

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pool) and self.summary == other.summary

    def __hash__(self) -> int:
        return hash(self.summary)


def _summariser(reading: object, of_face: OfFace) -> Summariser:
    """What must be known of some dice to give this reading of them, with or without further dice."""
    match reading:
        case e.Rolled(_, int(keep)) if keep:
            return lambda dice: tuple(sorted(map(abs, dice), reverse=keep > 0)[: abs(keep)])
        case e.Rolled(_, 0):
            return partial(kept, keep=0)
        case e.Outcomes():
            return lambda dice: sum([die > 0 for die in dice])
        case e.Alike():
            return lambda dice: len(set(dice)) > 1 or dice[:1]
        case e.Showing(_, each, test) if passes := of_face(each, test):
            return lambda dice: sum(map(passes, map(abs, dice)))
    return lambda dice: tuple(sorted(dice))


def packer(readings: Sequence[object], of_face: OfFace) -> Callable[[Dice], Dice]:
    """Before a re-roll, it also matters how many dice will stand, and what they show."""
    rerolls = [reading for reading in readings if isinstance(reading, i.Reroll)]
    summarisers = plain = [_summariser(one, of_face) for one in dict.fromkeys(readings) if one not in rerolls]
    again = of_face(rerolls[0].each, rerolls[0].test) if len(rerolls) == 1 else None

    def standing(dice: Dice) -> Hashable:
        held = tuple(die for die in dice if again and not again(die))
        return len(held), *(summarise(held) for summarise in plain)

    if rerolls:
        summarisers = [*plain, standing] if again else [_summariser(None, of_face)]

    def pack(dice: Dice) -> Dice:
        pool = Pool(dice)
        pool.summary = (len(dice), *[summarise(dice) for summarise in summarisers])
        return pool

    return pack


def _merged(faces: Sequence[int], after: Callable[[int], Hashable]) -> Sequence[int]:
    """For odds, a face stands in for each later one that has the same result, so only one of them is followed."""
    firsts: dict[Hashable, int] = {}
    return [firsts.setdefault(after(face), face) for face in faces]


class _WholeRolls:
    """For odds: every pool that some more dice could make, worked out with no game to copy for each die."""

    def __init__(self, start: Dice, each: Mapping[int, int], pack: Callable[[Dice], Dice]) -> None:
        self.each, self.pack, self.work = each, pack, 0  # `each` weighs what one die or test can add
        self.rounds: list[Mapping[Dice, int]] = [{start: 1}]

    def pick(self, s: Position, count: int, roller: int) -> Dice | None:
        """None if there are too many, and the dice must fall one by one."""
        while len(self.rounds) <= count:
            self.work += len(self.rounds[-1]) * len(self.each) * (10 + len(self.rounds))
            if self.work > _MOST_WORK or not self.each:
                return None
            pools: Counter[Dice] = Counter()
            for (dice, ways), (face, weight) in product(self.rounds[-1].items(), self.each.items()):
                pools[self.pack((*dice, face))] += ways * weight
            self.rounds.append(pools)
        found = self.rounds[count]
        index = s.chance(len(found), lambda: Chance("die", range(len(found)), roller, weights=[*found.values()]))
        return next(islice(found, index, None))


class Thrower:
    """One roll in a text. `pack` is `tuple`, unless equal results are merged."""

    def __init__(self, faces: Sequence[int], name: str | None, secret: bool, pack: Callable[[Dice], Dice]) -> None:
        self.faces, self.name, self.secret, self.pack = faces, name, secret, pack
        self._offered = lru_cache(maxsize=2 * MOST_DICE)(self._offer)  # the many ways to one pool come close together
        self._whole = lru_cache(maxsize=MOST_DICE)(lambda dice: _WholeRolls(dice, Counter(faces), pack))

    def throw_all(self, s: Position, dice: Dice, wanted: int, roller: int) -> Dice:
        """Where it can, and no driver has lent its luck."""
        if s.luck or self.pack is tuple or wanted <= len(dice) + 1:
            return dice
        return self._whole(dice).pick(s, wanted - len(dice), roller) or dice

    def _offer(self, dice: Dice) -> Sequence[int]:
        return self.faces if self.pack is tuple else _merged(self.faces, lambda face: self.pack((*dice, face)))

    def throw(self, s: Position, dice: Dice, roller: int) -> Dice:
        index = s.chance(len(self.faces), lambda: Chance("die", self._offered(dice), roller, self.name, self.secret))
        return self.pack((*dice, self.faces[index]))


Terms = tuple[frozenset[int], bool]  # the rolls that pass, and whether a failure is taken again


class Tester:
    """Each result is the natural roll, or its negative if the test was failed."""

    def __init__(self, test: DiceTest, hook: Hook | None, enough: Callable[..., object], pack: Callable[[Dice], Dice]):
        self.test, self.hook, self.enough, self.pack = test, hook, enough, pack
        self.faces, counted = range(1, test.sides + 1), abs(test.keep) or test.dice
        self.rolls = range(counted, counted * test.sides + 1)
        self._offered = lru_cache(maxsize=2 * MOST_DICE)(self._offer)
        self._whole = lru_cache(maxsize=MOST_DICE)(lambda terms: _WholeRolls(pack(()), self._one(terms), pack))

    def _one(self, terms: Terms) -> Mapping[int, int]:
        """The results of one test that later text can tell apart, each with its weight."""
        results: Counter[Dice] = Counter()
        if (ways := self.test.sides**self.test.dice) > _MOST_WAYS:
            return {}
        again = 0
        for dice in product(self.faces, repeat=self.test.dice):
            result, failed = self.judged(terms, (), dice)
            again += bool(failed)
            results[result] += ways * (not failed)
        for dice in product(self.faces, repeat=self.test.dice) if again else ():
            results[self.judged((terms[0], False), (), dice)[0]] += again
        common = gcd(*results.values())
        return {result[0]: weight // common for result, weight in results.items() if weight}

    def take_all(self, s: Position, terms: Terms, times: int, roller: int) -> Dice:
        """Where it can, and no driver has lent its luck. Otherwise no test is taken yet."""
        is_apart = s.luck or self.pack is tuple or times < 2
        return (None if is_apart else self._whole(terms).pick(s, times, roller)) or self.pack(())

    def terms(self, s: Position, roller: int, bonus: Callable[[], int]) -> Terms:
        """Everything that bears on the test is settled before a die falls."""
        test, heard = self.test, self.hook.hearing(s, (0, 0, roller)) if self.hook else []
        natural = max((one.amount(s, *rest) for one, *rest in heard if one.how == "natural"), default=0)
        modifier = 0 if natural else bonus()
        passing = frozenset(
            roll
            for roll in self.rolls
            if roll != test.fails_on
            and (roll >= natural if natural else roll == test.passes_on or self.enough(s, roller, 0, roll + modifier))
        )
        return passing, any(one[0].how == "retake" for one in heard)

    def judged(self, terms: Terms, results: Dice, dice: Dice) -> tuple[Dice, Dice]:
        """The results, and the dice of the test in hand."""
        (passing, retakes), each = terms, self.test.dice
        if len(dice) % each:
            return results, dice
        roll = min(max(kept(dice[-each:], self.test.keep), self.rolls[0]), self.rolls[-1])
        if roll not in passing and retakes and len(dice) == each:
            return results, (0,) * each  # all that matters of the first try is that it failed
        return self.pack((*results, roll if roll in passing else -roll)), ()

    def _offer(self, terms: Terms, results: Dice, dice: Dice) -> Sequence[int]:
        if self.pack is tuple:
            return self.faces
        return _merged(self.faces, lambda face: self.judged(terms, results, (*dice, face)))

    def throw(self, s: Position, terms: Terms, results: Dice, dice: Dice, roller: int) -> Dice:
        def describe() -> Chance:
            return Chance("die", self._offered(terms, results, dice), roller, self.test.name)

        return (*dice, self.faces[s.chance(len(self.faces), describe)])


def note_roll(s: Position, roller: int, total: int) -> None:
    """A total of 0 takes the roller out of any comparison."""
    rolls = dict(s.memory.rolls) | {roller: total}
    s.memory = s.memory._replace(rolls=tuple(sorted(pair for pair in rolls.items() if pair[1])))


def show_roll(s: Position, dice: Dice, faces: Sequence[int] | None = None) -> None:
    s.now = s.now._replace(dice=(dice, s.now.dice[1] if faces is None else faces))


def with_total(dice: Dice, total: int) -> Dice:
    """No die goes below 0."""
    changed: list[int] = []
    for index, die in enumerate(dice):
        changed.append(max(0, total - sum(changed) - sum(dice[index + 1 :])) if die or not index else 0)
    return tuple(changed)


def thrown_again(s: Position, roller: int) -> int:
    faces = s.now.dice[1]
    return faces[s.chance(len(faces), lambda: Chance("die", faces, roller))]
