"""A rules language and card compiler for tabletop designers.

These names are the whole public API, which docs/api.md describes. Each is loaded when it is first used, since every
command and every run of pytest imports this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Diagnostic", "Game", "InputError", "Play", "load"]

if TYPE_CHECKING:
    from cardlang.api import Diagnostic, Game, InputError, Play, load
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("cardlang.api"), name)

    def __dir__() -> list[str]:
        return __all__
