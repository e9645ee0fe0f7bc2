"""Carries a picture on into the bleed."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from cardlang.press.sizes import Size

if TYPE_CHECKING:
    from PIL.Image import Image


class Margins(NamedTuple):
    """In millimetres."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0


NO_MARGINS = Margins()


def extended(image: Image, area: Size, margins: Margins) -> Image:
    """Cropped to the area, with its outermost pixels drawn out over the margins.

    Enlarging or mirroring it would bring what is inside a border out to the cut.
    """
    from PIL import Image

    density = min(image.width / area.width, image.height / area.height)
    width, height = (max(round(side * density), 1) for side in (area.width, area.height))
    x, y = (image.width - width) // 2, (image.height - height) // 2
    left, top, right, bottom = (round(margin * density) for margin in margins)
    across = [(x, 1, 0, left), (x, width, left, width), (x + width - 1, 1, left + width, right)]
    down = [(y, 1, 0, top), (y, height, top, height), (y + height - 1, 1, top + height, bottom)]
    whole = Image.new(image.mode, (left + width + right, top + height + bottom))
    for from_x, wide, to_x, new_wide in across:
        for from_y, high, to_y, new_high in down:
            if new_wide and new_high:
                part = image.crop((from_x, from_y, from_x + wide, from_y + high))
                whole.paste(part.resize((new_wide, new_high), Image.Resampling.NEAREST), (to_x, to_y))
    return whole
