"""The files that a text editor has open, and the games that they belong to, as those stand with what is unsaved."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardlang.compile.design import Design
from cardlang.compile.loading import Edition
from cardlang.diagnostics import Diagnostic, InputError, Location
from cardlang.language_service.analysis import Analysis
from cardlang.language_service.documents import Document, Point, Span
from cardlang.sources.block_files import ENDINGS
from cardlang.sources.files import read_text, resolved, shown
from cardlang.sources.games import STANDARD, Sources, printed_card
from cardlang.sources.list_folders import beside, list_of
from cardlang.sources.passages import Passage
from cardlang.sources.unsaved import reading_from


class Place(NamedTuple):
    path: Path
    span: Span


class _Game(NamedTuple):
    """`worded` is the latest analysis that had a vocabulary, for while the game cannot be loaded."""

    stamp: object
    analysis: Analysis
    worded: Analysis


def path_of(at: Location) -> Path | None:
    return resolved(Path(at.file)) if at.file else None


def is_block_file(path: Path) -> bool:
    return path.suffix.lower() in ENDINGS


def load(game: Path, buffers: Mapping[Path, str], like: Design | None = None) -> Design:
    """A game that cannot be loaded at all has only its mistakes."""
    try:
        with reading_from(buffers):
            return Edition(() if game.is_dir() else tuple(beside(game))).load(game, like)
    except InputError as mistake:
        problems = list(mistake.diagnostics)
    except OSError as failure:
        message = f'"{shown(game)}" cannot be read: {failure.strerror}'
        problems = [Diagnostic("error", "unreadable-file", message)]
    return Design(Sources(game.stem, game, problems=problems))


class Workspace:
    """Every path here has its links followed."""

    def __init__(self) -> None:
        self.opened: dict[Path, Document] = {}
        self._games: dict[Path, _Game] = {}

    def put(self, path: Path, text: str) -> None:
        self.opened[path] = Document(path, text)

    def close(self, path: Path) -> None:
        self.opened.pop(path, None)
        wanted = self.games()
        self._games = {game: kept for game, kept in self._games.items() if game in wanted}

    @property
    def buffers(self) -> dict[Path, str]:
        return {path: document.text for path, document in self.opened.items()}

    def exists(self, path: Path) -> bool:
        return path in self.opened or path.is_file()

    def document(self, path: Path) -> Document:
        if path in self.opened:
            return self.opened[path]
        with suppress(InputError):
            return Document(path, read_text(path))
        return Document(path, "")

    def game_of(self, path: Path) -> Path:
        """The file's folder, or the card list that it goes with where that folder holds no game."""
        with reading_from(self.buffers), suppress(InputError, OSError):
            return list_of(path) or path.parent
        return path.parent

    def games(self) -> dict[Path, list[Path]]:
        """Each with its open files."""
        found: dict[Path, list[Path]] = {}
        for path in self.opened:
            found.setdefault(self.game_of(path), []).append(path)
        return found

    def analysis(self, path: Path) -> Analysis:
        """Of the game that a file belongs to, just as it now stands."""
        return self._current(self.game_of(path)).analysis

    def words(self, path: Path, wait: bool = True) -> Analysis:
        """Likewise, or as it last had a vocabulary. Without `wait`, a game that is loaded is not loaded again."""
        game = self.game_of(path)
        return (self._current(game) if wait or game not in self._games else self._games[game]).worded

    def _current(self, game: Path) -> _Game:
        kept = self._games.get(game)
        sources = kept.worded.design.sources if kept else None
        stamp = self._stamp(game, sources)
        if kept and kept.stamp == stamp:
            return kept
        analysis = Analysis(load(game, self.buffers, kept.worded.design if kept else None))
        worded = analysis if analysis.design.sources.blocks or not kept else kept.worded
        is_whole = stamp == self._stamp(game, sources)  # or a file was saved meanwhile
        self._games[game] = _Game(is_whole and self._stamp(game, worded.design.sources), analysis, worded)
        return self._games[game]

    def _stamp(self, game: Path, sources: Sources | None) -> object:
        """It changes with any file that the game is read from."""
        bases = sorted(resolved(Path(layer)) for layer in sources.inherited - {STANDARD}) if sources else []
        folders = [game if game.is_dir() else game.parent, *bases]
        files = [
            *(path for folder in folders for path in sorted(folder.glob("*"))),
            *(sources.lists if sources else ()),
        ]
        return list(_states(files)), {path: text for path, text in self.buffers.items() if path.parent in folders}

    def place(self, at: Location) -> Place | None:
        """In a spreadsheet, a row stands for a line."""
        if (path := path_of(at)) is None:
            return None
        if is_block_file(path):
            return Place(path, self.document(path).span(at))
        return Place(path, Span(*[Point((at.line or 1) - 1, 0)] * 2))

    def definitions(self, path: Path, point: Point) -> list[Place]:
        """Where the name at this point is defined. A card is where it was printed, whatever its errata."""
        analysis = self.words(path)
        name = analysis.definitions.at(self.document(path), point)
        titles: Iterable[Passage] = (
            (printed_card(one, analysis.design.sources).title for one in name.blocks) if name else ()
        )
        return [place for title in titles if (place := self.place(title.locate()))]


def _states(paths: Iterable[Path]) -> Iterator[object]:
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            yield path, status.st_mtime_ns, status.st_size
