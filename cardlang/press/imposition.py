"""Where cards and cut marks go on a sheet of paper. Lengths are millimetres from the top left."""

from attrs import frozen

from cardlang.diagnostics import error


@frozen
class Size:
    width: float
    height: float


CARD = Size(63, 88)
PAPERS = {"a4": Size(210, 297), "letter": Size(215.9, 279.4)}

_MARGIN = 6  # most desktop printers leave about this much of each edge blank
_MARK_GAP = 1
_MARK_LENGTH = 4

Point = tuple[float, float]


def paper_size(name: str) -> Size:
    if name not in PAPERS:
        raise error("unknown-paper", f'"{name}" is not a paper size', hint=f"Use {' or '.join(PAPERS)}.")
    return PAPERS[name]


@frozen
class Grid:
    """As many cards as fit, centred and edge to edge so that one cut serves two cards."""

    paper: Size
    card: Size

    @property
    def across(self) -> list[float]:
        """The positions of the vertical cuts."""
        return _cuts(self.paper.width, self.card.width)

    @property
    def down(self) -> list[float]:
        """The positions of the horizontal cuts."""
        return _cuts(self.paper.height, self.card.height)

    @property
    def slots(self) -> list[Point]:
        """The top left corner of each card, in reading order."""
        return [(x, y) for y in self.down[:-1] for x in self.across[:-1]]

    @property
    def cut_marks(self) -> list[tuple[Point, Point]]:
        """A short line in the margin at both ends of each cut."""
        across, down = self.across, self.down
        vertical = [((x, a), (x, b)) for x in across for a, b in _beyond(down)]
        return vertical + [((a, y), (b, y)) for y in down for a, b in _beyond(across)]


def _cuts(paper: float, card: float) -> list[float]:
    count = int((paper - 2 * _MARGIN) // card)
    start = (paper - count * card) / 2
    return [start + index * card for index in range(count + 1)]


def _beyond(cuts: list[float]) -> list[tuple[float, float]]:
    before, after = cuts[0] - _MARK_GAP, cuts[-1] + _MARK_GAP
    return [(before - _MARK_LENGTH, before), (after, after + _MARK_LENGTH)]
