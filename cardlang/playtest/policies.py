"""How the learning bot chooses: each option has a weight, from what its player can see of it, and one is drawn.

An option is made of cells, one for each of its objects. A cell's weight is the exponential of its features' total: the
verb, the text that offers it, the card's name, types and stats, and whose it is. Each feature may count for more or
less as the game goes on. Nothing else of the table is read, and of a hidden card only that it is hidden, and whose.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import exp
from statistics import fmean, pstdev
from typing import Any, TypeAlias
from zlib import crc32

from attrs import Factory, define

from cardlang_engine.game import Seat
from cardlang_engine.program import Program
from cardlang_engine.rulebook import NAME
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Choice, Option

Feature: TypeAlias = tuple[object, ...]
Weigh: TypeAlias = Callable[[Sequence[Option]], list[float]]

LATENESS = tuple((stage - 2.5) / 2.5 for stage in range(8))  # of each stage. A usual game ends in the sixth
_HIDDEN, _PLAYER = 0, 3  # in place of three times a face's number
_SHARED, _OWN, _OTHERS = range(3)
_NO_OBJECT = -(1 << 62)
_STEEPEST = 30.0


@define
class Policy:
    """Features go by name, so a policy can play another version of its game. `turns` is the length of a usual game.

    Each feature has its weight in the middle of a game, and how much that grows by the end.
    """

    weights: Mapping[Feature, tuple[float, float]] = Factory(dict)
    turns: float = 1
    games: int = 0  # that it was learned from, and that came to an end
    spread: float = 1  # the usual size of a final lead
    horizon: int = 1  # the Turns ahead that it is worth looking for a change in the score
    trial: tuple[int, int] = (0, 0)  # the games that it then won against random play, of those that anyone won outright


class Cell:
    """`features` go by their numbers in a table. It has one of `weights` for each stage."""

    __slots__ = ("features", "weights")

    def __init__(self, features: Sequence[tuple[int, float]]) -> None:
        self.features = features

    def weigh(self, weights: Sequence[Sequence[float]]) -> None:
        middle = growth = 0.0
        for number, value in self.features:
            middle += weights[number][0] * value
            growth += weights[number][1] * value
        middle, growth = (max(-_STEEPEST, min(_STEEPEST, one)) for one in (middle, growth))
        self.weights = [exp(middle + growth * lateness) for lateness in LATENESS]


class _Lazy(dict[Any, Any]):
    """For the cells of one object of a choice, `rest` holds those of the next."""

    __slots__ = ("is_entity", "make", "rest")

    def __init__(self, make: Callable[[Any], Any], is_entity: bool = False, rest: Any = None) -> None:
        self.make, self.is_entity, self.rest = make, is_entity, rest

    def __missing__(self, key: object) -> Any:
        return self.setdefault(key, self.make(key))


class Table:
    """A policy, laid out for one program. Its cells are made as play first meets them."""

    def __init__(self, policy: Policy, program: Program) -> None:
        self.policy, self.program, layout = policy, program, program.layout
        self.cells: list[Cell] = []
        self.numbers: dict[Feature, int] = {}
        self.weights: list[list[float]] = []  # by a feature's number
        self._rows, self._stages = _Lazy(self._row), _Lazy(self.stage)
        self._looks = [_PLAYER if x < layout.first_card else 3 * face for x, face in enumerate(layout.face_of)]
        self._whose = [[_SHARED, *(_OWN if one in side else _OTHERS for one in layout.players)] for side in layout.side]
        self._traits = _traits(program)

    def _number(self, feature: Feature) -> int:
        if feature not in self.numbers:
            self.numbers[feature] = len(self.weights)
            self.weights.append([*self.policy.weights.get(feature, (0, 0))])
        return self.numbers[feature]

    def _row(self, choice: Choice, index: int = 0) -> _Lazy:
        kinds = self.program.actions[choice.verb].kinds if choice.verb else []
        kind = "name" if choice.verb == NAME else kinds[index] if kinds else ""
        text = crc32(repr(choice.instruction).encode())

        def make(key: int) -> Cell:
            features = self._features(choice.verb or text, text, index, kind, key)
            self.cells.append(cell := Cell([(self._number(feature), value) for feature, value in features]))
            cell.weigh(self.weights)
            return cell

        return _Lazy(make, kind in ("card", "player"), self._row(choice, index + 1) if kinds[index + 1 :] else None)

    def _features(self, verb: object, text: int, index: int, kind: str, key: int) -> Iterator[tuple[Feature, float]]:
        layout = self.program.layout
        if not index:
            yield from (((verb,), 1), (("text", text), 1))
        if key == _NO_OBJECT:
            return
        if kind not in ("card", "player"):
            yield (verb, index, layout.name(key) if kind == "name" else key), 1
            if kind == "number":
                yield (text, index, "more"), key / (abs(key) + 3)
            return
        face, whose = divmod(key, 3)
        yield (verb, index, whose, min(face, 2)), 1
        if face > 1:
            yield (verb, index, whose, layout.faces[face].name), 1
            yield from (((verb, index, whose, *trait), value) for trait, value in self._traits[face])

    def stage(self, turn: int) -> int:
        return min(int(6 * turn / (self.policy.turns + 1)), len(LATENESS) - 1)

    def weigher(self, s: Position, player: int, met: list[Cell] | None = None) -> Weigh:
        """Gives the running totals of some options' weights. `met` gets their cells."""
        layout, rows, looks, whose = s.layout, self._rows, self._looks, self._whose[player]
        counts, turn_at, seen, eye = s.counts, layout.turn_at, s.seen, 1 << player
        where, first_card, holder = s.where, layout.first_card, layout.holder
        stages = _Lazy(self.stage) if met is not None else self._stages

        def totals(options: Sequence[Option]) -> list[float]:
            stage, total, running = stages[counts[turn_at]], 0.0, []
            for choice, _, objects in options:
                row, weight = rows[choice], 1.0
                for x in objects or (_NO_OBJECT,):
                    if row.is_entity and objects:
                        owner = x if x < first_card else holder[where[x]]
                        side = whose[owner if owner < first_card else s.player(x)]
                        x = side + (looks[x] if seen[x] & eye else _HIDDEN)
                    weight *= row[x].weights[stage]
                    if met is not None:
                        met.append(row[x])
                    row = row.rest
                running.append(total := total + weight)
            return running

        return totals

    def seat(self, s: Position, player: int, fraction: Callable[[], float]) -> Seat:
        totals = self.weigher(s, player)

        def choose(options: Sequence[Option]) -> int:
            running = totals(options)
            return bisect(running, fraction() * running[-1], 0, len(running) - 1)

        return Seat(choose)


def _traits(program: Program) -> list[list[tuple[Feature, float]]]:
    """For each face: its types, and how far each of its stats is from the usual."""
    faces = program.layout.faces
    traits: list[list[tuple[Feature, float]]] = [[(("type", name), 1) for name in sorted(face.types)] for face in faces]
    for stat in sorted({stat for face in faces for stat in face.stats}):
        values = [face.stats[stat] for face in faces if stat in face.stats]
        middle, spread = fmean(values), pstdev(values)
        for face, some in zip(faces, traits, strict=True):
            if spread and stat in face.stats:
                some.append((("stat", stat), max(-3, min(3, (face.stats[stat] - middle) / spread))))
    return traits
