"""The front end for Python programs. Import its names from `cardlang` itself."""

from cardlang.api.games import Game, load
from cardlang.api.plays import Play
from cardlang.diagnostics import Diagnostic, InputError

__all__ = ["Diagnostic", "Game", "InputError", "Play", "load"]
