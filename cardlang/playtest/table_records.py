"""What is kept of each game at the studio's table, beside its save: who sat where, how it ended, and the notes."""

import datetime
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import Factory, define, frozen
from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter
from platformdirs import user_state_path

from cardlang.diagnostics import InputError
from cardlang.playtest.saves import HUMAN
from cardlang.sources.files import read_bytes, within, write_together
from cardlang.sources.folders import BUNDLED, inside

RECORD, SAVE = "table.json", "save.json"
_CONVERTER = make_converter()


def now() -> datetime.datetime:
    return datetime.datetime.now().astimezone().replace(microsecond=0)


@frozen
class Note:
    """It is about the `card` of this id, or else the `line` of the log. The game as it then stood has a `save`."""

    number: int
    seat: int
    author: str
    text: str
    turn: int
    card: str = ""
    line: str = ""

    @property
    def save(self) -> str:
        return f"note-{self.number}.json"


@frozen
class HeldRuling:
    """A ruling's fields, which name hidden cards, and so wait for the end of the game."""

    turn: int
    fields: str


@define
class Record:
    """Seats count from 1. Those that are `away` belong to friends with a link, and are never shown in the studio.

    `version` marks the cards in use, `swaps` counts how often they have changed, and `declined` marks newer ones that
    were turned down. For each seat, `moves` counts the answers given, and `read` is the place in the log of the last.
    """

    id: str
    players: tuple[str, ...]
    seats: tuple[str, ...]
    version: str = ""
    declined: str = ""
    swaps: int = 0
    played: datetime.datetime = Factory(now)
    replay: bool = False
    away: set[int] = Factory(set)
    names: dict[int, str] = Factory(dict)
    moves: dict[int, int] = Factory(dict)
    read: dict[int, tuple[int, int]] = Factory(dict)
    turn: int = 0
    result: str = ""
    winners: tuple[int, ...] = ()
    scores: dict[str, tuple[int, ...]] = Factory(dict)
    notes: list[Note] = Factory(list)
    rulings: list[HeldRuling] = Factory(list)

    def who(self, seat: int) -> str:
        """The person or bot in a seat, where there is more to say than the player's name."""
        kind = self.seats[seat - 1]
        return self.names.get(seat, "") if kind == HUMAN else f"{kind} bot"

    def called(self, seat: int) -> str:
        return self.players[seat - 1] + f" ({self.who(seat)})" * bool(self.who(seat))


def kept_for(game: Path, name: str) -> Path:
    """A folder among what is kept about a game. A bundled game is not written to, so its are kept elsewhere."""
    game = game.resolve()
    if within(game, BUNDLED):
        return user_state_path("cardlang") / "bundled" / game.name / name
    home = game if game.is_dir() else game.parent
    return inside(home / ".cardlang" / ("" if game == home else game.name) / name, home)


def keep(files: dict[Path, bytes]) -> None:
    """Writes files under `kept_for`, where git is told to pass them over."""
    hidden = next((one for path in files for one in path.parents if one.name == ".cardlang"), None)
    ignoring = {hidden / ".gitignore": b"*\n"} if hidden and not (hidden / ".gitignore").exists() else {}
    write_together(ignoring | files)


def read_record(folder: Path) -> Record | None:
    with suppress(InputError, OSError, ValueError, TypeError, RecursionError, BaseValidationError):
        record = _CONVERTER.loads(read_bytes(folder / RECORD), Record)
        seats = {*record.away, *record.winners, *(note.seat for note in record.notes if note.seat)}
        lengths = {len(record.players), len(record.seats), *map(len, record.scores.values())}
        if record.id == folder.name and len(lengths) == 1 and seats <= set(range(1, len(record.seats) + 1)):
            return record
    return None


def write_record(folder: Path, record: Record) -> None:
    keep({folder / RECORD: _CONVERTER.dumps(record, indent=1).encode()})


def notes_in(records: Iterable[Record], card: str | None = None) -> list[tuple[Record, Note]]:
    return [(record, note) for record in records for note in record.notes if card in (None, note.card)]


def records_of(game: Path) -> list[Record]:
    """The latest first. One that is damaged is passed over."""
    found = (read_record(path.parent) for path in kept_for(game, "tables").glob(f"*/{RECORD}"))
    return sorted(filter(None, found), key=lambda record: (record.played.timestamp(), record.id), reverse=True)
