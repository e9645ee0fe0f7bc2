"""The colours and emblem that mark a card as one of its deck."""

import re
from collections.abc import Sequence

from attrs import frozen

from cardlang.diagnostics import Diagnostic, InputError
from cardlang.press import ornament
from cardlang.press.contents import Face
from cardlang.press.typesetting import Json

# Nine colours against eight emblems: no pairing repeats before the 73rd deck.
_PALETTE = ("#24558c", "#a1302a", "#37693f", "#96660f", "#643f85", "#17696f", "#a34a17", "#4a5260", "#932f63")
_LIGHTEST_INK = 110  # of 255; small type needs this much contrast with white paper


@frozen
class Livery:
    accent: str
    emblem: int

    @property
    def ink(self) -> str:
        """The accent, darkened if it is too pale to read."""
        red, green, blue = channels = bytes.fromhex(self.accent[1:])
        lightness = 0.299 * red + 0.587 * green + 0.114 * blue
        scale = _LIGHTEST_INK / max(lightness, _LIGHTEST_INK)
        return "#" + bytes(round(channel * scale) for channel in channels).hex()

    def as_json(self) -> Json:
        return {"accent": self.accent, "ink": self.ink, "emblem": ornament.emblem(self.emblem)}


def deck_livery(position: int, accent: str | None = None) -> Livery:
    return Livery(accent or _PALETTE[position % len(_PALETTE)], position % ornament.EMBLEMS)


def liveries(faces: Sequence[Face]) -> list[Livery]:
    """The livery of each face, in order."""
    if mistakes := [
        _bad_colour(face) for face in faces if face.accent and not re.fullmatch("#[0-9a-fA-F]{6}", face.accent)
    ]:
        raise InputError(*mistakes)
    order = {deck: position for position, deck in enumerate(dict.fromkeys(face.deck for face in faces))}
    return [
        deck_livery(order[face.deck] if face.deck_position is None else face.deck_position, face.accent)
        for face in faces
    ]


def _bad_colour(face: Face) -> Diagnostic:
    hint = 'Write a colour as "#" and six hexadecimal digits, such as #24558c.'
    return Diagnostic("error", "bad-colour", f'"{face.accent}" is not a colour', face.location, hint, face.name)
