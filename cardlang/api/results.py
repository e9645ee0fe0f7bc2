"""The shapes of the dictionaries that the API gives, for type checkers. A later release may add keys."""

from typing import TypedDict

from cardlang.diagnostics import Diagnostic


class Simulation(TypedDict):
    games: int
    wins: dict[str, int]
    ties: int
    stalled: int
    mean_turns: float | None
    decisions: int
    diagnostics: list[Diagnostic]


class Sheets(TypedDict):
    copies: int
    pages: int
    diagnostics: list[Diagnostic]


class Piece(TypedDict):
    """A card or a player. A number is an int, and a named level is its name."""

    name: str | None
    states: list[str]
    counters: dict[str, int | str]
    attached_to: str | None


class Zone(TypedDict):
    name: str
    owner: str | None
    cards: list[Piece]
    hidden: int


class View(TypedDict):
    turn: int
    phases: list[str]
    active: str | None
    counters: dict[str, int | str]
    players: list[Piece]
    zones: list[Zone]
