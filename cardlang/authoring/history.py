"""Every change that has been saved to a game, with what it replaced. It is kept in a hidden folder of the game."""

import datetime
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import frozen
from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter
from filelock import FileLock, Timeout

from cardlang.authoring.folders import EDITABLE, Folder, mark_of
from cardlang.authoring.undo_merge import without_change
from cardlang.diagnostics import Location, error
from cardlang.sources.files import shown, write_together
from cardlang.sources.folders import inside
from cardlang.sources.spreadsheets.lists import SUFFIXES_IF_NAMED
from cardlang.sources.spreadsheets.writing.opening import require_not_open

HIDDEN = ".cardlang"
MOST_BYTES = 200_000_000  # of earlier versions. Past this, the oldest changes are forgotten
_PATIENCE = 60  # seconds
_CONVERTER = make_converter()
Line = tuple[str, str, str]  # what changed, from what, and to what


@frozen
class Change:
    """`files` has the mark of each file before and after, which is empty while there is no such file."""

    number: int
    label: str
    time: datetime.datetime
    files: dict[str, tuple[str, str]]
    lines: tuple[Line, ...] = ()


class History:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._own = Path(HIDDEN, *[folder.game.name] * (folder.game != folder.path))
        self._lock = FileLock(folder.path / HIDDEN / "lock", timeout=_PATIENCE)

    def place(self, name: str) -> Path:
        """For anything that is kept about this game."""
        return inside(self.folder.path / self._own / name, self.folder.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """From reading a file to writing it, so that two programs never both start from one version."""
        self.folder.require_writable()
        ignored = inside(self.folder.path / HIDDEN, self.folder.path) / ".gitignore"
        try:
            with self._lock:
                if not ignored.exists():
                    write_together({ignored: b"*\n"})
                yield
        except Timeout:
            raise error("unwritable-file", "Another studio is still saving this game", None, "Try again.") from None

    def numbers(self) -> list[int]:
        """The latest first."""
        stems = (path.stem for path in self.place("changes").glob("*.json"))
        return sorted((int(stem) for stem in stems if stem.isascii() and stem.isdecimal()), reverse=True)

    def changes(self, numbers: Sequence[int]) -> Iterator[Change]:
        """One whose record is damaged is passed over."""
        for number in numbers:
            with suppress(OSError, ValueError, BaseValidationError):
                yield _CONVERTER.loads(self.place(f"changes/{number}.json").read_bytes(), Change)

    def record(self, label: str, files: Mapping[str, bytes | None], lines: Sequence[Line] = ()) -> Change | None:
        """Writes the files, or with None deletes them. If they hold this already, there is no change."""
        with self.locked():
            old = {name: data for name in files if (data := self.folder.data(name)) != files[name]}
            if not old:
                return None
            paths = {name: self.folder.place(name) for name in old}
            for path in paths.values():
                require_not_open(path)
            marks = {name: (mark_of(old[name]), mark_of(files[name])) for name in old}
            now = datetime.datetime.now().astimezone().replace(microsecond=0)
            change = Change(max(self.numbers(), default=0) + 1, label, now, marks, tuple(lines))
            modes = {name: path.stat().st_mode for name, path in paths.items() if old[name] is not None}
            kept = {
                self._version(mark_of(data)): (name, zlib.compress(data, 1))
                for name in old
                for data in (old[name], files[name] if _is_worded(name) else None)
                if data is not None
            }
            # The earlier versions are in place before a file is replaced, and the record comes last.
            written = {path: data for path, (_, data) in kept.items()}
            written |= {paths[name]: data for name in old if (data := files[name]) is not None}
            write_together(written | {self.place(f"changes/{change.number}.json"): _CONVERTER.dumps(change).encode()})
            for path, name in (*((paths[name], name) for name in old), *((p, name) for p, (name, _) in kept.items())):
                with suppress(OSError, KeyError):
                    path.chmod(modes[name])
            for name in (name for name in old if files[name] is None):
                paths[name].unlink()
            self._forget_the_oldest()
            return change

    def undo(self, number: int) -> Change | None:
        """Takes one change back, and keeps those that came after it. That is itself a change."""
        with self.locked():
            change, files = self._change(number), dict[str, bytes | None]()
            for name, (before, after) in change.files.items():
                if mark_of(now := self.folder.data(name)) in (before, after):
                    files[name] = self._data(before)
                elif not _is_worded(name) or (merged := self._merged(name, before, after, now)) is None:
                    message = f'The same part of "{name}" has been changed again since'
                    hint = 'Nothing was written. Undo the later change first, or choose "Go back to before this".'
                    raise error("conflict", message, None, hint)
                else:
                    files[name] = merged
            lines = [(what, now, was) for what, was, now in change.lines]
            label = change.label.removeprefix("Undo: ") if change.label.startswith("Undo: ") else None
            return self.record(label or f"Undo: {change.label}", files, lines)

    def go_back(self, number: int) -> Change | None:
        """Each file that this change or a later one wrote becomes what it was before the first of them."""
        with self.locked():
            marks: dict[str, str] = {}
            for change in self.changes([one for one in self.numbers() if one >= number]):
                marks |= {name: before for name, (before, _) in change.files.items()}
            label = f"Go back to before: {self._change(number).label}"
            return self.record(label, {name: self._data(mark) for name, mark in marks.items()})

    def _merged(self, name: str, before: str, after: str, now: bytes | None) -> bytes | None:
        return without_change(self._data(before) or b"", self._data(after) or b"", now or b"", name)

    def _change(self, number: int) -> Change:
        for change in self.changes([number]):
            return change
        raise error("missing-file", "This change is no longer in the history")

    def _version(self, mark: str) -> Path:
        return self.place(f"versions/{mark}")

    def _data(self, mark: str) -> bytes | None:
        if not mark:
            return None
        with suppress(OSError, zlib.error):
            if mark_of(data := zlib.decompressobj().decompress(self._version(mark).read_bytes(), MOST_BYTES)) == mark:
                return data
        at = Location(shown(self.place("versions")))
        raise error("missing-file", "The history no longer has this version of the file", at)

    def _forget_the_oldest(self) -> None:
        sizes = {path.name: path.stat().st_size for path in self.place("versions").glob("[0-9a-f]" * 64)}
        if sum(sizes.values()) <= MOST_BYTES:
            return
        needed: set[str] = set()
        for change in self.changes(self.numbers()):
            if sum(sizes.get(mark, 0) for mark in needed) > MOST_BYTES * 0.8:
                self.place(f"changes/{change.number}.json").unlink()
            else:
                needed.update(*change.files.values())
        for mark in sizes.keys() - needed:
            self._version(mark).unlink()


def _is_worded(name: str) -> bool:
    return Path(name).suffix.lower() in (*EDITABLE, *SUFFIXES_IF_NAMED)
