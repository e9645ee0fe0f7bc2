"""What is told of a game beside its log: passes, forced moves, roles and scores."""

from typing import Literal, NamedTuple


class Bookmark(NamedTuple):
    """A place in the story of a game: after so many lines of its log, and so many asides."""

    lines: int = 0
    asides: int = 0

    def is_after(self, other: "Bookmark") -> bool:
        return self.lines > other.lines or self.asides > other.asides


START = Bookmark()


class Aside(NamedTuple):
    """It comes before this `line` of the log. Only the `player` may learn that it was `forced`.

    The `text` of a "move" is the verb that was chosen, which the log goes on to tell. Any other's is a sentence.
    """

    line: int
    kind: Literal["move", "pass", "figures", "roles"]
    text: str
    player: int = 0
    forced: bool = False
    cause: str = ""
