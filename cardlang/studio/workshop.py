"""The opened game: loads it again whenever its files change, and keeps what has been worked out from them."""

import gc
import hashlib
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

from attrs import evolve

from cardlang.compiler.design import Design
from cardlang.compiler.loading import Edition
from cardlang.compiler.mending import spellings
from cardlang.diagnostics import Diagnostic, InputError, error
from cardlang.playtest.sitting import Sitting
from cardlang.press.contents import Face
from cardlang.press.images import Picture, face_picture
from cardlang.press.look_blocks import look_of
from cardlang.press.looks import Look
from cardlang.press.previews import every_face, with_keywords
from cardlang.press.readiness import look_mistakes
from cardlang.review.checks import design_checks
from cardlang.review.drafts import Proofreader
from cardlang.review.mentions import Mentions
from cardlang.review.searching import Finder
from cardlang.review.understanding import understanding
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.games import Sources
from cardlang.sources.spreadsheets.lists import SUFFIXES
from cardlang.spelling import closest
from cardlang.studio.folders import Folder
from cardlang.syntax.completion import Completer

SMALL, LARGE = 170, 220  # dots an inch, for a face among many and for a face alone
_PICTURES_KEPT = 300
_QUICKLY_CHECKED = 400  # cards
_DRAWING = threading.Lock()  # Typst's memory grows with each document that it has in hand


def draw(face: Face, look: Look, dpi: int, back: bool = False) -> Picture:
    with _DRAWING:
        return face_picture(face, look, "png", dpi, back=back)


@lru_cache(maxsize=8)
def blocks_in(text: str) -> list[tuple[str, str, Block]]:
    """Each with its kind and its id."""
    return [(block.kind, block.id, block) for block in read_blocks(text, "", [])]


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


class Loaded:
    """The game as its files stood at one moment, which `stamp` names."""

    def __init__(self, design: Design, stamp: str, options: Sequence[str]) -> None:
        self.design, self.stamp = design, stamp
        self.finder, self.proofreader = Finder(design), Proofreader(design, options)
        self.cards = {card.face.id: card for card in design.cards}
        self.picture = lru_cache(_PICTURES_KEPT)(self._picture)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        found = [*self.design.diagnostics, *look_mistakes(self.design), *design_checks(self.design)]
        found += understanding(self.design).reminders if self.design.vocabulary else ()
        return sorted(dict.fromkeys(found), key=lambda one: ("error", "warning", "note").index(one.severity))

    def by_card(self, thorough: bool = False) -> dict[str | None, list[Diagnostic]]:
        """In a large game, the design checks count only once somebody has asked to wait for them."""
        checked = thorough or len(self.cards) <= _QUICKLY_CHECKED or "diagnostics" in vars(self)
        found = defaultdict(list)
        for one in self.diagnostics if checked else self.design.diagnostics:
            found[one.card].append(one)
        return dict(found)

    @cached_property
    def faces(self) -> dict[str, Face]:
        with suppress(InputError):  # a deck's colour is wrong, and the cards must still be seen
            return every_face(self.design)
        return every_face(evolve(self.design, decks=[]))

    @cached_property
    def decks(self) -> list[str]:
        """Those that hold any of the game's own cards."""
        own = (face for face in self.faces.values() if self.design.sources.owns(self.cards[face.id].block))
        return list(dict.fromkeys(pile.name for face in own for pile in face.piles if pile.name))

    @cached_property
    def look(self) -> Look:
        """While the layouts have mistakes, which are listed, cards have the usual look."""
        with suppress(InputError):
            return look_of(self.design)
        return Look(self.design.title)

    @cached_property
    def completer(self) -> Completer:
        return Completer(self.design.words().lexicon)

    @cached_property
    def rulings(self) -> Mentions:
        of_kind = self.design.sources.of_kind
        return Mentions(of_kind("Card"), of_kind("Ruling"), ("given", "do", "when", "then"))

    def warm(self) -> None:
        """Works out what the first page needs, and has Typst load its fonts."""
        for card in islice(self.faces, 1):
            self.picture(card, SMALL)

    def warm_for_typing(self) -> None:
        """Works out what the first key and the first mistake would otherwise wait for."""
        if self.design.vocabulary:
            self.completer.following("")
            closest("", spellings(self.design.vocabulary.lexicon))

    def face(self, card: str) -> Face:
        if card not in self.faces:
            raise error("unknown-card", f'There is no card "{card}" to show')
        return with_keywords(self.faces[card], self.cards[card], self.design)

    def _picture(self, card: str, dpi: int) -> bytes:
        face = self.face(card)
        with suppress(InputError):  # its editor says which picture or font is missing
            return draw(face, self.look, dpi).data
        return draw(face, Look(self.design.title, style="low-ink"), dpi).data


class Workshop:
    def __init__(self, folder: Folder, edition: Edition) -> None:
        self.folder, self.edition = folder, edition
        self.key = hashlib.sha256(bytes(folder.game)).hexdigest()[:16]
        self.sitting: Sitting | None = None
        self.moves = 0  # counts the changes at the table, so that a click on an old view is not taken
        self._loaded: Loaded | None = None
        self._loading = threading.Lock()

    def stamp(self) -> str:
        """It changes with any file that bears on the cards, pictures and fonts included."""
        here, marks = self.folder.path, []
        beside = [path for inner in (here / "art", here / "fonts") for path in inner.glob("*")]
        if not self.folder.is_list:
            beside += [path for path in here.glob("*/*") if path.suffix.lower() in SUFFIXES]
        for path in (*self.folder.files(), *self.edition.overlays, *beside):
            with suppress(OSError):
                status = path.stat()
                marks.append((path.name, status.st_mtime_ns, status.st_size, status.st_ino))
        return hashlib.sha256(repr((self.key, marks)).encode()).hexdigest()[:16]

    def load(self, game: str | Path | None = None, overlays: Sequence[Path] = ()) -> Design:
        """A design of its own, for work that goes on beside the editor's."""
        folder = self.folder
        folder.require_closed()
        beside = [path for path in folder.files() if path != folder.game] if folder.is_list else []
        edition = evolve(self.edition, overlays=(*self.edition.overlays, *reversed(beside), *overlays))
        # A linked sheet is downloaded when the studio starts, and not each time that a file is saved.
        self.edition = evolve(self.edition, fetch=False)
        return edition.load(game or folder.game, self._loaded.design if self._loaded else None)

    def _load_or_blank(self) -> Design:
        """A game that cannot be loaded at all has only its mistakes, so that its files can still be mended."""
        try:
            return self.load()
        except InputError as mistake:
            return Design(Sources(self.folder.game.stem, self.folder.path, problems=[*mistake.diagnostics]))

    def current(self) -> Loaded:
        with self._loading:
            stamp = self.stamp()
            if self._loaded is None or self._loaded.stamp != stamp:
                with _settling():
                    self._loaded = Loaded(self._load_or_blank(), stamp, self.edition.options)
            return self._loaded
