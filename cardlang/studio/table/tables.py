"""All the games at the table: it deals them, takes them up again from their saves, and puts them away."""

import re
import secrets
import shutil
import threading
from collections.abc import Collection, Iterable
from pathlib import Path

from attrs import evolve

from cardlang.authoring.folders import Folder
from cardlang.compile.design import Design
from cardlang.compile.loading import Edition
from cardlang.diagnostics import InputError, error
from cardlang.playtest import saves
from cardlang.playtest.saves import Save, Setup
from cardlang.playtest.session import Session
from cardlang.playtest.table_records import SAVE, Record, keep, kept_for, read_record
from cardlang.studio.table import links
from cardlang.studio.table.card_versions import kept_version, version_of
from cardlang.studio.table.live_table import Table
from cardlang.studio.workshop import Workshop

_MOST_LIVE = 8
_GONE = "The cards that this game began with are no longer kept, so it goes on with today's."


def _folder(game: Path, table: str) -> Path | None:
    folder = kept_for(game, "tables") / table if re.fullmatch(r"[0-9a-f]{12}", table) else None
    return folder if folder and folder.is_dir() and not folder.is_symlink() else None


def _today(game: Path, edition: Edition) -> Design:
    return Workshop(Folder(game, False), edition).load()


def _as_begun(game: Path, edition: Edition, version: str) -> Design:
    """The version that a game is being played with or, where that is no longer kept, today's."""
    try:
        today = _today(game, edition)
    except InputError:
        if kept := kept_version(version, edition.players):
            return kept
        raise
    return today if version_of(today) == version else kept_version(version, edition.players) or today


def _told(session: Session) -> str:
    return " ".join(f"{note.message}. {note.hint or ''}".strip() for note in session.notes)


class Tables:
    def __init__(self) -> None:
        self._live: dict[str, Table] = {}
        self._opening = threading.RLock()
        self.closed = False

    def live(self, table: str) -> Table | None:
        return self._live.get(table)

    def deal(
        self, game: Path, design: Design, setup: Setup, away: Collection[int] = (), save: Save | None = None
    ) -> Table:
        session = Session(design, setup.edition.options, setup, save, bluffs=True)
        record = Record(secrets.token_hex(6), design.words().players, setup.seats, away=set(away), replay=bool(save))
        return self._admit(game, record, session, _told(session))

    def _admit(self, game: Path, record: Record, session: Session, notice: str) -> Table:
        with self._opening:
            if self.closed:
                raise error("no-table", "The studio is closing")
            for old in sorted(self._live.values(), key=lambda table: -table.used)[_MOST_LIVE - 1 :]:
                self._put_away(old.record.id)
            self._live[record.id] = table = Table(game, kept_for(game, "tables") / record.id, record, session, notice)
            return table

    def find(self, table: str, games: Iterable[Path]) -> Table:
        """It is taken up with the cards that it was being played with."""
        with self._opening:
            if table in self._live:
                return self._live[table]
            for game in games:
                if (folder := _folder(game, table)) and (record := read_record(folder)):
                    return self._take_up(game, folder, record)
        raise error("no-table", "There is no such game at the table", None, "It may have been deleted.")

    def _take_up(self, game: Path, folder: Path, record: Record) -> Table:
        save = saves.read_save(folder / SAVE)
        setup = evolve(save.setup, game=saves.game_at(game))
        design = _as_begun(game, setup.edition, record.version)
        session = Session(design, setup.edition.options, setup, save, bluffs=True)
        if session.notes:
            saves.keep_copy(folder / SAVE)
        notice = f"{_GONE} {_told(session)}" if version_of(design) != record.version else _told(session)
        return self._admit(game, record, session, notice)

    def replay(self, table: Table, save: Save) -> Table:
        """A new game from this point, with today's cards and every person's seat at the studio's screen."""
        setup = evolve(save.setup, game=table.session.setup.game)
        return self.deal(table.game, _today(table.game, setup.edition), setup, save=save)

    def _put_away(self, table: str) -> None:
        if table in self._live:
            self._live.pop(table).close()

    def delete(self, game: Path, table: str) -> None:
        with self._opening:
            if folder := _folder(game, table):
                links.withdraw(table)
                self._put_away(table)
                shutil.rmtree(folder)

    def move(self, old: Path, new: Path) -> None:
        """What has been played with a bundled game goes with it into the designer's copy."""
        with self._opening:
            for table in [one for one in self._live.values() if one.game == old]:
                self._put_away(table.record.id)
            for name in ("tables", "reports"):
                if kept_for(old, name).exists():
                    keep({kept_for(new, ".gitignore"): b"*\n"})
                    shutil.move(kept_for(old, name), kept_for(new, name))
            if any(link.game == str(old) for link in links.all_links().values()):
                links.change_links(
                    lambda some: {k: evolve(v, game=str(new)) if v.game == str(old) else v for k, v in some.items()}
                )

    def wake(self) -> None:
        for table in list(self._live.values()):
            table.wake()

    def close(self) -> None:
        with self._opening:
            self.closed = True
            for table in list(self._live):
                self._put_away(table)


def take_new_cards(table: Table) -> None:
    """If the game would have gone otherwise with them, it goes on from the start of the Turn."""
    old = table.session
    session = Session(_today(table.game, old.setup.edition), old.options, old.setup, old.as_saved(), bluffs=True)
    if session.notes:
        saves.keep_copy(table.folder / SAVE)
    table.seat(session, f"The game goes on with the new cards. {_told(session)}".strip())
