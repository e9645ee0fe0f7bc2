"""What the studio remembers from one run to the next. It is kept where only this account can read it."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from attrs import frozen
from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter
from filelock import FileLock
from platformdirs import user_state_path

from cardlang.diagnostics import InputError
from cardlang.sources.files import write_together

Kept = TypeVar("Kept")
_CONVERTER = make_converter()
_MOST_RECENT = 30


@frozen
class Recent:
    """A game that has been open, and the port that its pages were served at."""

    key: str
    path: str
    port: int = 0


def private_folder() -> Path:
    folder = user_state_path("cardlang") / "studio"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _place(name: str) -> Path:
    return private_folder() / f"{name}.json"


def recall(name: str, kind: type[Kept], otherwise: Kept) -> Kept:
    with suppress(OSError, ValueError, TypeError, BaseValidationError):
        return _CONVERTER.loads(_place(name).read_bytes(), kind)
    return otherwise


def remember(name: str, value: object) -> None:
    """Where nothing can be kept, the studio works all the same, and starts afresh next time."""
    with suppress(OSError, InputError):
        write_together({_place(name): _CONVERTER.dumps(value).encode()})


def lasting_token() -> str:
    """The same in every run, so that a page which is open goes on working after a restart."""
    token = secrets.token_urlsafe(24)
    with suppress(OSError), FileLock(_place("token").with_suffix(".lock")):
        remember("token", token := recall("token", str, "") or token)
    return token


def recent_games() -> list[Recent]:
    """The latest first."""
    return [one for one in recall("games", list[Recent], []) if Path(one.path).exists()]


def note_opened(game: Recent) -> None:
    remember("games", [game, *(one for one in recent_games() if one.key != game.key)][:_MOST_RECENT])
