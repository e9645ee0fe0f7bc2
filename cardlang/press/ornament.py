"""The drawn parts of a face: each deck's emblem, and the woven medallion that surrounds it."""

import cmath
import math
from collections.abc import Callable
from functools import cache

from cardlang.press.typesetting import templates

WEAVES = 6


def _star(points: int, waist: float, turn: float = 0) -> list[complex]:
    return [
        cmath.rect(waist if corner % 2 else 1, math.pi * (corner + turn) / points - math.pi / 2)
        for corner in range(2 * points)
    ]


def _polygon(sides: int, radius: float, turn: float = 0) -> list[complex]:
    return [radius * corner for corner in _star(sides, 1, turn)[::2]]


def _saltire() -> list[complex]:
    arm = (-0.3 - 0.3j, -0.3 - 0.9j, 0.3 - 0.9j)
    return [corner * 1j ** (quarter + 0.5) for quarter in range(4) for corner in arm]


# Each emblem's outline, and the number of lobes on its medallion. Shapes tell decks apart where
# colour cannot: in greyscale, and to a colour-blind player.
_EMBLEMS = (
    ([complex(corner.real * 0.72, corner.imag) for corner in _polygon(4, 1)], 4),
    (_star(5, 0.42), 5),
    (_polygon(36, 0.78), 12),
    (_polygon(3, 1), 3),
    (_saltire(), 8),
    (_polygon(6, 0.88), 6),
    (_star(8, 0.5), 16),
    (_polygon(4, 0.95, turn=1), 10),
)
EMBLEMS = len(_EMBLEMS)


def emblem(number: int) -> list[tuple[float, float]]:
    """The corners of an emblem, within a square from (0, 0) to (1, 1)."""
    return [(round((c.real + 1) / 2, 3), round((c.imag + 1) / 2, 3)) for c in _EMBLEMS[number][0]]


@cache
def medallion(number: int, weave: int, colour: str) -> str:
    """An SVG picture in fine lines, like the rosette on a banknote, with room for the emblem."""
    lobes = _EMBLEMS[number][1]
    swell = min(0.1, 0.5 / lobes)
    waves = 36 + 4 * weave
    strands = (5, 4, 6)[weave % 3]
    waist = 60 if weave % 2 else 52

    def rim(angle: float) -> float:
        return 98 * (1 - swell + swell * math.cos(lobes * angle))

    def seam(angle: float) -> float:
        return waist * (1 + swell * math.cos(lobes * angle))

    bands = [_band(seam, rim, waves, strands), _band(lambda _: 29, seam, waves // 2, 3)]
    return templates().get_template("medallion.svg.j2").render(bands=bands, colour=colour)


def _band(inner: Callable[[float], float], outer: Callable[[float], float], waves: int, turns: int) -> str:
    """The path of one thread that swings between two edges, and closes after `turns` laps."""
    while math.gcd(waves, turns) > 1:
        waves += 1

    def thread(angle: float) -> complex:
        swing = (1 + math.cos(angle * waves / turns)) / 2
        return cmath.rect(inner(angle) * (1 - swing) + outer(angle) * swing, angle - math.pi / 2)

    def handle(angle: float) -> complex:
        return (thread(angle + 1e-4) - thread(angle - 1e-4)) / 2e-4 * step / 3

    def written(point: complex) -> str:
        return f"{point.real:.1f} {point.imag:.1f}"

    pieces = 4 * waves
    step = math.tau * turns / pieces
    path = [f"M{written(thread(0))}"]
    # A smooth piece mirrors the handle before it, so only the first has to give both of its own.
    for piece in range(1, pieces + 1):
        end = thread(piece * step)
        opening = "S" if piece > 1 else f"C{written(thread(0) + handle(0))} "
        path.append(f"{opening}{written(end - handle(piece * step))} {written(end)}")
    return "".join(path) + "Z"
