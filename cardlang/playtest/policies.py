"""How the learning bot chooses: each option has a weight, from what its player can see of it, and one is drawn.

An option is made of cells, one for each of its objects. A cell's weight is the exponential of its features' total: the
verb, the text that offers it, the card's name, types and stats, and whose it is. Each feature may matter more or less
as the game goes on. Nothing else of the table is read, and of a hidden card only that it is hidden.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import exp
from statistics import fmean, pstdev
from typing import TypeAlias
from zlib import crc32

from attrs import Factory, define

from cardlang_engine.game import Seat
from cardlang_engine.program import Program
from cardlang_engine.rulebook import NAME
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Choice, Option

Feature: TypeAlias = tuple[object, ...]
STAGES = 8  # of a game, by its Turn. A usual game ends in the sixth
_HIDDEN, _PLAYER = 0, 3  # in place of three times a face's number
_SHARED, _OWN, _OTHERS = range(3)
_STEEPEST = 30.0


@define
class Policy:
    """Features go by name, so a policy can play another version of its game. `turns` is the length of a usual game."""

    weights: Mapping[Feature, float] = Factory(dict)
    turns: float = 1
    games: int = 0  # that it was learned from
    reach: int | None = None  # the Turns within which a move's effect on the score has shown, if that is before the end


class Cell:
    """`gain` and `doubt` are for learning: how much better play went for choosing it, and the variance of that."""

    __slots__ = ("doubt", "features", "gain", "weight")

    def __init__(self, features: Sequence[tuple[Feature, float]]) -> None:
        self.features, self.weight, self.gain, self.doubt = features, 1.0, 0.0, 0.0

    def weigh(self, weights: Mapping[Feature, float]) -> None:
        total = sum([weights.get(feature, 0) * value for feature, value in self.features])
        self.weight = exp(max(-_STEEPEST, min(_STEEPEST, total)))


class _Row(dict[int, Cell]):
    """The cells of one object of one choice, in one stage. `rest` is the row of the next object."""

    __slots__ = ("is_entity", "make", "rest")

    def __init__(self, make: Callable[[int], Cell], is_entity: bool, rest: "_Row | None") -> None:
        self.make, self.is_entity, self.rest = make, is_entity, rest

    def __missing__(self, key: int) -> Cell:
        return self.setdefault(key, self.make(key))


class _Rows(dict[Choice, _Row]):
    def __init__(self, make: Callable[[Choice], _Row]) -> None:
        self.make = make

    def __missing__(self, choice: Choice) -> _Row:
        return self.setdefault(choice, self.make(choice))


_NO_OBJECT = -(1 << 62)


class Table:
    """A policy, laid out for one program. Its cells are made as play first meets them."""

    def __init__(self, policy: Policy, program: Program) -> None:
        self.policy, self.program, self.cells = policy, program, list[Cell]()
        layout = program.layout
        self._stages = [_Rows(lambda choice, stage=stage: self._row(choice, stage, 0)) for stage in range(STAGES)]  # type: ignore[misc]
        self._looks = [_PLAYER if x < layout.first_card else 3 * face for x, face in enumerate(layout.face_of)]
        self._whose = [
            [_SHARED if not one else _OWN if one in layout.side[player] else _OTHERS for one in (0, *layout.players)]
            for player in range(layout.first_card)
        ]
        self._traits = _traits(program)

    def reweigh(self, policy: Policy) -> None:
        self.policy = policy
        for cell in self.cells:
            cell.weigh(policy.weights)

    def _row(self, choice: Choice, stage: int, index: int) -> _Row:
        kinds = self.program.actions[choice.verb].kinds if choice.verb else []
        kind = "name" if choice.verb == NAME else kinds[index] if index < len(kinds) else ""
        text = (choice.branch, crc32(repr(choice.instruction).encode()))
        lateness = (stage - 2.5) / 2.5

        def make(key: int) -> Cell:
            features = list(self._features(choice.verb or text, text, index, kind, key))
            features += [((*feature, "late"), value * lateness) for feature, value in features]
            self.cells.append(cell := Cell(features))
            cell.weigh(self.policy.weights)
            return cell

        rest = self._row(choice, stage, index + 1) if index + 1 < len(kinds) else None
        return _Row(make, kind in ("card", "player"), rest)

    def _features(self, verb: object, text: object, index: int, kind: str, key: int) -> Iterator[tuple[Feature, float]]:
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

    def weigher(self, s: Position, player: int, met: list[list[Cell]] | None = None) -> Callable[[Sequence[Option]], list[float]]:
        """Gives the running totals of some options' weights. `met` gets each option's cells."""
        layout, stages, looks, whose = s.layout, self._stages, self._looks, self._whose[player]
        counts, turn_at, seen, eye, pace = s.counts, layout.turn_at, s.seen, 1 << player, 6 / (self.policy.turns + 1)
        where, first_card, holder = s.where, layout.first_card, layout.holder

        def totals(options: Sequence[Option]) -> list[float]:
            stage = int(counts[turn_at] * pace)
            rows, total, running = stages[stage if stage < STAGES else -1], 0.0, []
            for choice, _, objects in options:
                row, weight, cells = rows[choice], 1.0, []
                for x in objects or (_NO_OBJECT,):
                    if row.is_entity and objects:
                        owner = x if x < first_card else holder[where[x]]
                        x = (looks[x] if seen[x] & eye else _HIDDEN) + whose[owner if owner < first_card else s.player(x)]
                    weight *= (cell := row[x]).weight
                    cells.append(cell)
                    row = row.rest  # type: ignore[assignment]
                running.append(total := total + weight)
                if met is not None:
                    met.append(cells)
            return running

        return totals

    def seat(self, s: Position, player: int, fraction: Callable[[], float]) -> Seat:
        totals = self.weigher(s, player)

        def choose(options: Sequence[Option]) -> int:
            running = totals(options)
            return bisect(running, fraction() * running[-1], 0, len(running) - 1)

        return Seat(choose)


@lru_cache(maxsize=8)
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
