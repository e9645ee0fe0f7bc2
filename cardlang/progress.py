"""How long work tells a terminal or a page how far it has got."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what is being counted, how many are done, and of how many


def silent(what: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""
