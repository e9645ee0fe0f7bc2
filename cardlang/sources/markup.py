r"""The one markup that text carries: `**bold**`, `*italic*` and `{icon}`. A backslash keeps `*`, `{` or `\` as text."""

import re
from typing import Literal, NamedTuple

Style = Literal["plain", "bold", "italic", "bold-italic", "icon"]

_MARK = re.compile(r"\\(?P<escaped>[\\*{])|\{(?P<icon>[^{}\n]+)\}|\*\*?")
_STYLES: tuple[Style, ...] = ("plain", "italic", "bold", "bold-italic")


class Piece(NamedTuple):
    """`text` stands letter for letter at `start` in the marked text. An icon's text is its name."""

    text: str
    style: Style
    start: int


def pieces(text: str, marked: bool = True) -> list[Piece]:
    """The text without its marks. Pass a passage's `marked`: where markup is off, all of it is plain."""
    marks = list(_MARK.finditer(text)) if marked else []
    for stars in ("*", "**"):
        if len(same := [mark for mark in marks if mark[0] == stars]) % 2:
            marks.remove(same[-1])
    found, start, style = [], 0, 0
    for mark in marks:
        found.append(Piece(text[start : mark.start()], _STYLES[style], start))
        start = mark.end()
        if mark["icon"]:
            found.append(Piece(mark["icon"], "icon", mark.start("icon")))
        elif mark["escaped"]:
            start -= 1
        else:
            style ^= len(mark[0])
    found.append(Piece(text[start:], _STYLES[style], start))
    return [piece for piece in found if piece.text]
