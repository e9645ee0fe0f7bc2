"""The opened game: loads it again whenever its files change."""

import gc
import hashlib
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import evolve

from cardlang.authoring.artwork import picture_folders
from cardlang.authoring.edits import Edits
from cardlang.authoring.folders import EDITABLE, FONTS, Folder
from cardlang.authoring.history import History
from cardlang.compile.design import Design, compile_design
from cardlang.compile.loading import Edition
from cardlang.diagnostics import InputError, has_errors
from cardlang.press.assets import PICTURES
from cardlang.review.judgements import Judgement
from cardlang.sources.games import STANDARD, Sources
from cardlang.sources.spreadsheets.lists import SUFFIXES_IF_NAMED
from cardlang.sources.translation_lists import translations_folder
from cardlang.studio.loaded import Loaded

_READ, _DRAWN = (*EDITABLE, *SUFFIXES_IF_NAMED), (*PICTURES, *FONTS, ".typ")


@contextmanager
def _settling() -> Iterator[None]:
    """Python's search for garbage stops everything while it goes through a game, so it does so once for each."""
    gc.disable()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        gc.enable()


def _mark(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _states(paths: Iterable[Path | os.DirEntry[str]]) -> Iterator[tuple[object, ...]]:
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            yield path.name, status.st_mtime_ns, status.st_size, status.st_ino


def _files_in(folders: Iterable[Path], endings: tuple[str, ...]) -> Iterator[os.DirEntry[str]]:
    for folder in folders:
        with suppress(OSError, ValueError), os.scandir(folder) as entries:
            named = (one for one in entries if one.name.lower().endswith(endings) and not one.name.startswith("~$"))
            yield from sorted(named, key=lambda one: one.name)


class Workshop:
    def __init__(self, folder: Folder, edition: Edition) -> None:
        self.folder, self.edition, self.history = folder, edition, History(folder)
        self.key = hashlib.sha256(bytes(folder.game)).hexdigest()[:16]
        self.judgements: dict[str, Judgement] = {}
        self.dropped: dict[str, bytes] = {}  # pictures and fonts, while the rest of them are on their way
        self.last_sound: Design | None = None  # the latest version before this one in which rulings could be played
        self._loaded: Loaded | None = None
        self._loading = threading.Lock()
        self._bases: list[Path] = []
        self._lists: list[Path] = []
        self._translations: list[Path] = []
        self._picture_folders: list[Path] = []
        self._pictures = ""

    def stamp(self) -> str:
        """It changes with any file that the game is read from, and with the pictures as they were last looked at."""
        files: list[Path | os.DirEntry[str]] = [*self.folder.files(), *self.edition.overlays, *self._lists]
        return _mark(
            (self.key, self._pictures, *_states([*files, *_files_in([*self._bases, *self._translations], _READ)]))
        )

    def look_at_pictures(self) -> None:
        """There may be thousands, so this is done for each page and every second, and not for each key."""
        self._pictures = _mark(list(_states(_files_in(self._picture_folders, _DRAWN))))

    def load(self, game: str | Path | None = None, overlays: Sequence[Path] = (), players: int | None = None) -> Design:
        """A design of its own, for work that goes on beside the editor's."""
        folder = self.folder
        folder.require_closed()
        beside = [path for path in folder.files() if path != folder.game] if folder.sheet == folder.game else []
        edition = evolve(self.edition, overlays=(*self.edition.overlays, *reversed(beside), *overlays))
        edition = evolve(edition, players=players or edition.players)
        # A linked sheet is downloaded when the studio starts, and not each time that a file is saved.
        self.edition = evolve(self.edition, fetch=False)
        return edition.load(game or folder.game, self._loaded.design if self._loaded else None)

    def for_rulings(self, design: Design | None = None) -> Design:
        """Today's design or another, with the game's own number of players, since its rulings are written for that."""
        design = design or self.load()
        is_usual = self.edition.players is None or has_errors(design.diagnostics)
        return design if is_usual else compile_design(evolve(design.sources, problems=[]))

    def _load_or_blank(self) -> Design:
        """A game that cannot be loaded at all has only its mistakes, so that its files can still be mended."""
        try:
            return self.load()
        except InputError as mistake:
            return Design(Sources(self.folder.game.stem, self.folder.path, problems=[*mistake.diagnostics]))

    def current(self) -> Loaded:
        with self._loading:
            while self._loaded is None or self._loaded.stamp != self.stamp():
                if self._loaded and not has_errors(self._loaded.design.diagnostics):
                    self.last_sound = self._loaded.design
                stamp = self.stamp()
                with _settling():
                    design = self._load_or_blank()
                    is_whole = stamp == self.stamp()
                    self._watch(design.sources)
                    self._loaded = Loaded(design, self.stamp() if is_whole else stamp, self.edition.options)
            return self._loaded

    @property
    def latest(self) -> Loaded:
        """As it was last loaded, for work that does not wait its turn."""
        return self._loaded or self.current()

    def _watch(self, sources: Sources) -> None:
        if sources.blocks:  # otherwise it could not be loaded, and the mistake may be in one of those watched so far
            self._bases = sorted(map(Path, sources.inherited - {STANDARD}))
            self._lists = list(sources.lists)
            with suppress(InputError):
                self._translations = [translations_folder(sources)]
        homes, inner = (self.folder.path, *self._bases), sorted(picture_folders(sources))
        self._picture_folders = [home / one for home in homes for one in inner]
        self.look_at_pictures()

    @contextmanager
    def changing(self) -> Iterator[Edits]:
        with self.history.locked():
            yield Edits(self.history, self.current().design.sources)
