"""What the pages need of one compiled game, each part worked out when it is first asked for."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, Location, error
from cardlang.language_service.analysis import Analysis, by_severity
from cardlang.press.contents import Face
from cardlang.press.images import Picture, face_picture
from cardlang.press.look_blocks import look_of
from cardlang.press.looks import Look
from cardlang.press.previews import draft_face, every_face, with_keywords
from cardlang.review.mentions import Mentions
from cardlang.review.rulings import Verdict
from cardlang.review.searching import Finder
from cardlang.sources.blocks import Block
from cardlang.sources.games import without_errata
from cardlang.sources.spreadsheets.lists import SUFFIXES_IF_NAMED
from cardlang.spelling import closest
from cardlang.suggest.fixes import spellings

SMALL, LARGE = 170, 220  # dots an inch, for a face among many and for a face alone
_PICTURES_KEPT = 300
_QUICKLY_CHECKED = 400  # cards
_DRAWING = threading.Lock()  # Typst's memory grows with each document that it has in hand


def draw(face: Face, look: Look, dpi: int, back: bool = False) -> Picture:
    with _DRAWING:
        return face_picture(face, look, "png", dpi, back=back)


class Loaded(Analysis):
    """The game as its files stood at one moment, which `stamp` names."""

    def __init__(self, design: Design, stamp: str, options: Sequence[str]) -> None:
        super().__init__(design, options)
        self.stamp, self.finder = stamp, Finder(design)
        self.cards = {card.face.id: card for card in design.cards}
        self.blocks = {block.id: block for block in design.sources.of_kind("Card")}
        # What takes long is found by a job, and is None until one has.
        self.failing: list[Verdict] | None = None
        self.misprints: Sequence[Diagnostic] | None = None
        self.idle: list[Diagnostic] | None = None
        self.picture = lru_cache(_PICTURES_KEPT)(self._picture)

    @cached_property
    def unread(self) -> list[Diagnostic]:
        """The errors in reading card lists, each of which can keep a row or a whole list out of the game."""
        errors = (one for one in self.design.sources.problems if one.severity == "error")
        return [one for one in errors if (one.location.file or "").lower().endswith(SUFFIXES_IF_NAMED)]

    def known_problems(self) -> list[Diagnostic]:
        failures = (failure for verdict in self.failing or () for failure in verdict.failures)
        # What `check` has said already would come again from the press, with a card's name or without.
        said = {(one.message, one.location) for one in self.diagnostics}
        misprints = (one for one in self.misprints or () if (one.message, one.location) not in said)
        return by_severity([*self.diagnostics, *failures, *misprints, *(self.idle or ())])

    @property
    def errors(self) -> int:
        """As many as are known without waiting."""
        found = self.diagnostics if "diagnostics" in vars(self) else self.design.diagnostics
        return sum(one.severity == "error" for one in found) + len(self.failing or ())

    @cached_property
    def _rows(self) -> dict[tuple[object, ...], str]:
        rows = ((card.title.locate(), card.id) for card in without_errata(self.design.sources).of_kind("Card"))
        return {(at.file, at.tab, at.line): card for at, card in rows}

    def card_at(self, at: Location) -> str | None:
        """The id of the card in this row of a spreadsheet."""
        return self._rows.get((at.file, at.tab, at.line))

    def by_card(self, thorough: bool = False) -> dict[str | None, list[Diagnostic]]:
        """In a large game, the design checks count only once somebody has asked to wait for them."""
        is_checked = thorough or len(self.cards) <= _QUICKLY_CHECKED or "diagnostics" in vars(self)
        found = defaultdict(list)
        for one in self.diagnostics if is_checked else self.design.diagnostics:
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
            self.completions.in_value("Text", "")
            closest("", spellings(self.design.vocabulary.lexicon))

    def face(self, card: str) -> Face:
        if card not in self.faces:
            raise error("unknown-card", f'There is no card "{card}" to show')
        return with_keywords(self.faces[card], self.cards[card], self.design)

    def picture_of(self, block: Block) -> bytes:
        """Of a card as it once read."""
        face = draft_face(self.design, self.proofreader.card(block), self.faces.get(block.id))
        return self._drawn(evolve(face, has_erratum=face.has_erratum and self.blocks.get(block.id) == block), SMALL)

    def _picture(self, card: str, dpi: int) -> bytes:
        return self._drawn(self.face(card), dpi)

    def _drawn(self, face: Face, dpi: int) -> bytes:
        with suppress(InputError):  # its editor says which picture or font is missing
            return draw(face, self.look, dpi).data
        return draw(face, Look(self.design.title, style="low-ink"), dpi).data
