"""Sizes of cards and paper, and lengths as designers write them. Everything is held in millimetres."""

import re

from attrs import frozen

from cardlang.diagnostics import Location, error


@frozen
class Size:
    width: float
    height: float

    def __str__(self) -> str:
        return f"{self.width:.4g} × {self.height:.4g} mm"

    def turned(self) -> "Size":
        return Size(self.height, self.width)

    def grown(self, margin: float) -> "Size":
        return Size(self.width + 2 * margin, self.height + 2 * margin)


CARDS = {
    "poker": Size(63, 88),
    "bridge": Size(57, 89),
    "mini": Size(44, 63),
    "tarot": Size(70, 120),
    "square": Size(70, 70),
}
PAPERS = {"a4": Size(210, 297), "letter": Size(215.9, 279.4)}
INCH = 25.4
SAFE = 3  # a cut can stray this far into a card
MOST_OFFSET = 10  # by which backs can be moved, and as far as the calibration sheet measures
MOST_BLEED = 10

_SMALLEST, _LARGEST = 20, 300
_UNITS = {"": 1, "mm": 1, "cm": 10, "in": INCH, "inch": INCH, "inches": INCH, '"': INCH}
_LENGTH = re.compile(r'\s*([-+]?(?:[0-9]{1,4}(?:\.[0-9]+)?|\.[0-9]+))\s*(mm|cm|inches|inch|in|"|)\s*')


def lengths(text: str, count: int) -> list[float] | None:
    """Reads "5, 8", "63 x 88 mm" or "2.5 x 3.5 in". The last unit stands for any that is left out."""
    found = [match for part in re.split("[,x×]", text.casefold()) if (match := _LENGTH.fullmatch(part))]
    if len(found) != count or len(re.findall("[,x×]", text.casefold())) != count - 1:
        return None
    return [float(match[1]) * _UNITS[match[2] or found[-1][2]] for match in found]


def card_size(text: str, at: Location | None = None) -> Size:
    name, _, way = text.casefold().partition(" ")
    if name in CARDS and way in ("", "landscape"):
        return CARDS[name].turned() if way else CARDS[name]
    if not (sides := lengths(text, 2)):
        hint = f'Give one of {", ".join(CARDS)}, or a width and height, as in "63 x 88" or "2.5 x 3.5 in".'
        raise error("bad-value", f'"{text}" is not a size of card', at, hint)
    if not all(_SMALLEST <= side <= _LARGEST for side in sides):
        message = f"A card's sides are from {_SMALLEST} to {_LARGEST} mm long, and this is {Size(*sides)}"
        raise error("bad-value", message, at, 'For inches, write "2.5 x 3.5 in".')
    return Size(*sides)


def paper_size(name: str) -> Size:
    if name not in PAPERS:
        raise error("unknown-paper", f'"{name}" is not a paper size', hint=f"Use {' or '.join(PAPERS)}.")
    return PAPERS[name]
