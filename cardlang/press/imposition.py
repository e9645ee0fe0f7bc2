"""Where fronts, backs and cut marks go on a sheet of paper. Lengths are millimetres from the top left."""

from attrs import evolve, frozen

from cardlang.diagnostics import error
from cardlang.press.sizes import Size, paper_size

Point = tuple[float, float]

_MARGIN = 6  # most desktop printers leave about this much of each edge blank
_MARK_GAP = 1
_MARK_LENGTH = 4
_FOLD_GAP = 2  # between the fold and a card, so that the fold is cut away


@frozen
class Imposition:
    """How cards are put on paper."""

    paper: str = "a4"
    backs: str = "none"  # or "duplex", or "fold"
    flip: str = "long"  # the edge over which a duplex printer turns the sheet, or "short"
    offset: Point = (0, 0)  # moves duplex backs right and down, as they are seen
    bleed: float = 0
    marks: str = "cut"  # or "none", or "safe" to draw each card's edge and safe zone too


@frozen
class Slot:
    """The middle of a card, and how many degrees it is turned clockwise."""

    x: float
    y: float
    turn: int


@frozen
class Grid:
    """As many cards as fit. With no bleed they lie edge to edge, so that one cut serves two."""

    imposition: Imposition
    card: Size
    turn: int = 0

    @classmethod
    def fullest(cls, imposition: Imposition, card: Size) -> "Grid":
        grid = max((cls(imposition, card, turn) for turn in (0, 90)), key=lambda grid: len(grid.slots))
        if not grid.slots:
            room = "half a sheet" if imposition.backs == "fold" else "a sheet"
            message = f"A card of {card.grown(imposition.bleed)} does not fit on {room} of {imposition.paper.title()}"
            raise error("too-large", message, hint="Use a smaller size or less bleed, or export pictures instead.")
        return grid

    @property
    def paper(self) -> Size:
        return paper_size(self.imposition.paper)

    @property
    def slots(self) -> list[Slot]:
        """The fronts, in reading order."""
        across, down = self._middles()
        return [Slot(x, y, self.turn) for y in down for x in across]

    def behind(self, front: Slot) -> Slot:
        """Where a back must be to end up behind its front, with their top edges together."""
        duplex = self.imposition.backs == "duplex"
        if duplex and self.imposition.flip == "short":
            back = Slot(front.x, self.paper.height - front.y, 180 - front.turn)
        else:
            back = Slot(self.paper.width - front.x, front.y, -front.turn)
        right, down = self.imposition.offset if duplex else (0, 0)
        return evolve(back, x=back.x + right, y=back.y + down)

    @property
    def foot(self) -> float:
        """Where the lowest cards end."""
        return self._middles()[1][-1] + self._lying.height / 2 + self.imposition.bleed

    @property
    def cut_marks(self) -> list[tuple[Point, Point]]:
        """A short line in the margin at both ends of each cut. Folded sheets are cut from the fronts."""
        middles, lying = self._middles(), self._lying
        across, down = _cuts(middles[0], lying.width), _cuts(middles[1], lying.height)
        sides = self._beyond(across)[: 1 if self.imposition.backs == "fold" else 2]
        vertical = [((x, a), (x, b)) for x in across for a, b in self._beyond(down)]
        return vertical + [((a, y), (b, y)) for y in down for a, b in sides]

    @property
    def _lying(self) -> Size:
        return self.card.turned() if self.turn else self.card

    def _middles(self) -> tuple[list[float], list[float]]:
        paper, cell = self.paper, self._lying.grown(self.imposition.bleed)
        down = _centred(paper.height, cell.height)
        if self.imposition.backs != "fold":
            return _centred(paper.width, cell.width), down
        edge = paper.width / 2 - _FOLD_GAP
        count = int((edge - _MARGIN) // cell.width)
        return [edge - (count - index - 0.5) * cell.width for index in range(count)], down

    def _beyond(self, cuts: list[float]) -> list[tuple[float, float]]:
        gap = self.imposition.bleed + _MARK_GAP
        before, after = cuts[0] - gap, cuts[-1] + gap
        return [(before - _MARK_LENGTH, before), (after, after + _MARK_LENGTH)]


def _centred(paper: float, cell: float) -> list[float]:
    count = int((paper - 2 * _MARGIN) // cell)
    return [paper / 2 + (index - (count - 1) / 2) * cell for index in range(count)]


def _cuts(middles: list[float], length: float) -> list[float]:
    return sorted({round(middle + side * length / 2, 3) for middle in middles for side in (-1, 1)})
