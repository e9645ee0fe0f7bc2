"""One game at the table. It has a thread of its own, so a bot that thinks or loops holds up no page."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from time import monotonic
from typing import ParamSpec, TypeVar

from filelock import FileLock, Timeout

from cardlang.diagnostics import InputError, error
from cardlang.playtest import saves
from cardlang.playtest.asides import Bookmark
from cardlang.playtest.session import Session
from cardlang.playtest.table_records import SAVE, Record, now, write_record
from cardlang.studio.jobs import diagnostics_of
from cardlang.studio.loaded import Loaded
from cardlang.studio.table.card_versions import keep_version, version_of
from cardlang.studio.table.screens import Painter, Screen
from cardlang_engine.views import EVERYONE
from cardlang_engine.waiting import Over

P = ParamSpec("P")
T = TypeVar("T")
HOST = 0  # in place of a seat: the studio's own screen, which shows the seats that are not away
_PATIENCE = 0.5  # seconds that the bots may take before their play so far is shown


class Table:
    """Anything that reads or changes the game is handed to `call`. `screens` can be read from any thread."""

    def __init__(self, game: Path, folder: Path, record: Record, session: Session, notice: str = "") -> None:
        self.game, self.folder, self.record = game, folder, record
        self.screens: dict[int, Screen] = {}
        self.shown: dict[int, set[str]] = defaultdict(set)  # the cards whose pictures each screen has had
        self.closed, self.used = False, monotonic()
        here = [seat for seat in session.people if seat not in record.away]
        self._looking = here[0] if len(here) == 1 else 0  # of the people at the studio's screen, the one who has it
        self._round = 0  # counts the times that the bots have been set going, so that an earlier run stops
        self._busy, self._unsaved = True, ""
        self._watchers: set[Callable[[], object]] = set()
        self._watching = threading.Lock()
        if not folder.exists():
            write_record(folder, record)
        self._lock = FileLock(folder / "lock", blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise error("file-in-use", "This game is at the table of another studio", None, "Close that one.") from None
        self._thread = ThreadPoolExecutor(1, f"table {record.id}")
        self.call(self.seat, session, notice).result()

    def call(self, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> Future[T]:
        self.used = monotonic()
        try:
            return self._thread.submit(work, *arguments, **named)
        except RuntimeError:
            raise error("no-table", "This game has just been put away", None, "Reload the page.") from None

    def close(self) -> None:
        self.closed = True
        self.wake()
        self._thread.shutdown()
        self._lock.release()

    @contextmanager
    def watched(self, wake: Callable[[], object]) -> Iterator[None]:
        with self._watching:
            self._watchers.add(wake)
        try:
            yield
        finally:
            with self._watching:
                self._watchers.discard(wake)

    def wake(self) -> None:
        with self._watching:
            for wake in self._watchers:
                wake()

    # Who sees what

    @property
    def here(self) -> list[int]:
        return [seat for seat in self.session.people if seat not in self.record.away]

    def seat_at(self, screen: int) -> int:
        """Whose eyes a screen sees with. Between two people, the studio's shows only what everyone knows."""
        if screen != HOST:
            return screen
        return self._looking if self._looking in self.here else EVERYONE

    def since(self, seat: int) -> Bookmark:
        """Where the log stood at a seat's last move."""
        read = self.record.read
        places = [read.get(seat, (0, 0))] if seat != EVERYONE else list(read.values())
        return Bookmark(*max(places, default=(0, 0)))

    def require_still(self) -> None:
        if self._busy:
            raise error("table-busy", "The bots are still playing", None, "Try again in a moment.")

    def publish(self) -> None:
        session, record = self.session, self.record
        wanted = 0 if self._busy or session.over else session.player
        if session.solo:
            self._looking = wanted if wanted in self.here else self._looking
        elif (wanted in self.here and wanted != self._looking) or (session.over and len(self.here) > 1):
            self._looking = 0
        for screen in (*record.away, HOST):
            seat, is_host = self.seat_at(screen), screen == HOST
            handing = is_host and wanted in self.here and seat != wanted
            notice = " ".join(filter(None, (self._unsaved, self._notice))) if is_host else ""
            drawn = self.painter.screen(seat, self.since(seat), wanted, host=is_host, handing=handing, notice=notice)
            self.shown[screen] |= drawn.faces
            self.screens[screen] = drawn
        self.wake()  # only now, since sending and drawing would each hold the other up

    def take_screen(self, seat: int) -> bool:
        if self._busy or seat != self.session.player or seat not in self.here or seat == self.seat_at(HOST):
            return False
        self._looking = seat
        self.publish()
        return True

    def send_away(self, seat: int, away: bool) -> None:
        if seat not in self.session.people:
            raise error("bad-value", "No person sits in that seat")
        (self.record.away.add if away else self.record.away.discard)(seat)
        if not away:
            self.screens.pop(seat, None)
        self.changed()

    def changed(self) -> None:
        """For a change to the record alone."""
        write_record(self.folder, self.record)
        if not self._busy:
            self.publish()

    # Playing

    def seat(self, session: Session, notice: str = "") -> None:
        """Goes on with this session, whose cards are then the ones that are shown."""
        version = version_of(session.design)
        self.record.swaps += self.record.version not in ("", version)
        self.record.version = version
        keep_version(session.design)
        self.cards = Loaded(session.design, self.record.version, session.options)
        self.session, self.painter, self._notice = session, Painter(session, self.record), notice
        if session.notes:
            self.record.read.clear()
        self._call_off_moves()
        self._go_on()

    def move(self, screen: int, asked: int, choice: int, text: str = "") -> bool:
        """False for one that answers an earlier question, as the second click of a double click does."""
        session, record, seat = self.session, self.record, self.seat_at(screen)
        if self._busy or session.over or seat != session.player or asked != record.moves.get(seat, 0):
            return False
        prompt, place = session.prompt(), session.narrator(seat).place
        if text and not prompt.by_hand:
            raise error("bad-value", "No card is being resolved by hand")
        if not 0 <= choice < len(prompt.answers):
            raise error("bad-value", "That is not one of the choices")
        if text:
            session.instruct(text)
        else:
            session.answer(choice)
        # The scores as she saw them are put in the log only as she answers, and are no news to her.
        seen = takewhile(
            lambda one: one.kind == "figures" and one.line == place.lines, session.history.asides[place.asides :]
        )
        place = Bookmark(place.lines, place.asides + len(list(seen)))
        record.moves[seat], record.read[seat], record.played, self._notice = asked + 1, place, now(), ""
        self._go_on()
        return True

    def undo(self) -> bool:
        if not self.session.take_back():
            return False
        place = self.session.history.place
        self.record.read = {seat: min(read, place) for seat, read in self.record.read.items()}
        self._call_off_moves()
        self._go_on(bluffing=True)
        return True

    def _call_off_moves(self) -> None:
        """So that a click on what was shown before is not taken."""
        for seat in self.session.people if self.screens else ():
            self.record.moves[seat] = self.record.moves.get(seat, 0) + 1

    def _go_on(self, bluffing: bool = False) -> None:
        session = self.session
        alone = session.people if session.solo else [self._looking]
        session.unwatched = () if self.record.away or (bluffing and not session.solo) else alone
        self._round, self._busy = self._round + 1, True
        if len(session.people) < len(session.setup.seats):  # a bot can think for a long time
            self._save()
        self._thread.submit(self._play_on, self._round, monotonic(), _PATIENCE)

    def _play_on(self, round_: int, began: float, patience: float) -> None:
        """One decision of a bot at a time, so that whatever else is asked of the table waits for no more than that."""
        if round_ != self._round:
            return
        try:
            self._busy = self.session.play_on()
            is_due = monotonic() > began + patience and self.session.commentator.is_open(self.session.game.waiting)
            if is_due or not self._busy:
                self._save()
                self.publish()
        except Exception as failure:
            told = diagnostics_of(failure)[0]
            self._notice = f"Play has stopped: {told.message}. {told.hint or ''}"
            self.publish()
            return
        with suppress(RuntimeError):  # the table has been put away
            if self._busy:
                self._thread.submit(self._play_on, round_, began, patience * (1 + is_due))

    def _save(self) -> None:
        session, record, ending = self.session, self.record, self.session.game.waiting
        record.turn, record.result, record.winners = session.game.turn, "", ()
        record.scores = {one.name: tuple(score.total for score in one.scores) for one in session.final_counts()}
        if isinstance(ending, Over):
            record.result, record.winners = session.narrator(EVERYONE).result(ending), ending.winners
        try:
            saves.write_save(self.folder / SAVE, session.as_saved())
            write_record(self.folder, record)
            self._unsaved = ""
        except InputError as refusal:
            self._unsaved = f"This game is not being saved: {refusal.diagnostics[0].message}."
