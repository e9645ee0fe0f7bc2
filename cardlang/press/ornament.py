"""The drawn parts of a face: each deck's emblem, and the patterns that stand in for art."""

import cmath
import math
from collections.abc import Callable
from functools import cache

WEAVES = 6


def svg(body: str, view: str = "-100 -100 200 200") -> str:
    """A drawing in one colour, which is chosen where it is used."""
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" fill="currentColor" fill-rule="evenodd">'
    return f"{opening}{body}</svg>"


def _outline(corners: list[complex]) -> str:
    return "M" + "L".join(f"{corner.real:.1f} {corner.imag:.1f}" for corner in corners) + "Z"


def _lines(path: str, width: float) -> str:
    return svg(f'<path fill="none" stroke="currentColor" stroke-width="{width}" d="{path}"/>')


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
EMBLEMS = ("diamond", "star", "circle", "triangle", "cross", "hexagon", "burst", "square")


def emblem(number: int) -> list[tuple[float, float]]:
    """The corners of an emblem, within a square from (0, 0) to (1, 1)."""
    return [(round((c.real + 1) / 2, 3), round((c.imag + 1) / 2, 3)) for c in _EMBLEMS[number][0]]


def emblem_svg(number: int) -> str:
    return svg(f'<path d="{_outline([100 * corner for corner in _EMBLEMS[number][0]])}"/>')


def _rosette(number: int, weave: int) -> str:
    """Fine lines, as on a banknote, with room for the emblem."""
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
    return _lines("".join(bands) + "M29 0A29 29 0 1 0 29 .01", 0.75)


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


def _rays(_: int, weave: int) -> str:
    count = 12 + 2 * weave
    rim = _star(count, 1, turn=0.5)
    wedges = (_outline([0, 150 * rim[index], 150 * rim[index + 1]]) for index in range(0, 2 * count, 2))
    return svg(f'<path d="{"".join(wedges)}"/>')


def _waves(_: int, weave: int) -> str:
    rows = (f"M{-130 + (row % 2) * 12 + 3 * weave} {row * 11 - 104}" + "q12 11 24 0" * 10 for row in range(20))
    return _lines("".join(rows), 2.2)


def _stripes(_: int, weave: int) -> str:
    return _lines("".join(f"M{x + 4 * weave} -110l-220 220" for x in range(-120, 340, 26)), 8)


def _lattice(_: int, __: int) -> str:
    return _lines("".join(f"M{x} -100l-200 200M{-x} -100l200 200" for x in range(-100, 301, 20)), 1.4)


def _contours(_: int, weave: int) -> str:
    def ring(radius: float) -> str:
        angles = [math.tau * step / 72 for step in range(72)]
        bends = (math.sin(2 * a + weave) + 0.6 * math.sin(5 * a + radius / 30) for a in angles)
        return _outline([cmath.rect(radius * (1 + 0.11 * bend), a) for a, bend in zip(angles, bends, strict=True)])

    return _lines("".join(map(ring, range(14, 170, 11))), 1.3)


PATTERNS: dict[str, Callable[[int, int], str]] = {
    "rays": _rays,
    "rosette": _rosette,
    "waves": _waves,
    "stripes": _stripes,
    "lattice": _lattice,
    "contours": _contours,
    "none": lambda _, __: svg(""),
}


@cache
def pattern(name: str, number: int, weave: int) -> str:
    """`number` is the emblem's. `weave` varies the pattern a little from card to card."""
    return PATTERNS[name](number, weave)
