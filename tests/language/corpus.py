"""Every text that we have, for the properties that hold of them all: cards, rules, tests and the manual's examples."""

import csv
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cardlang.compile import texts
from cardlang.compile.cards import bearer_of, timed
from cardlang.compile.design import compile_design
from cardlang.diagnostics import InputError
from cardlang.sources.games import load_sources
from cardlang.sources.passages import Passage
from cardlang.suggest.failures import plainly
from cardlang_engine.rulebook import Face
from tests.games.bundled import CARDS, GAMES

HERE = Path(__file__).parent
ROOT = CARDS.parent
DUEL = ROOT / "cardlang/starters/duel"
SOURCES = {game: (CARDS / game, []) for game in GAMES} | {
    "great-war": (CARDS / "great-war", [HERE / "great-war-sentences.csv"]),
    "deck-builder": (CARDS / "deck-builder", [HERE / "deck-builder-sentences.csv"]),
    "market": (CARDS / "deck-builder", [HERE / "market.cards"]),
    "duel": (DUEL, [HERE / "duel.cards", HERE / "duel.rules"]),
    "extra": (DUEL, [HERE / "duel.cards", HERE / "duel.rules", HERE / "more-words.rules"]),
    "first": (ROOT / "cardlang/starters/first", []),
}


class Example(NamedTuple):
    """A text, and the card that bears it. With no `face`, it is a rule."""

    game: str
    text: str
    face: Face | None

    def __hash__(self):
        return hash((self.game, self.text))

    def __str__(self):
        return f"{self.game}: {' '.join(self.text.split())[:80]}"

    def understood(self, text=None):
        """The meaning and the scope of this text, or of another in its place."""
        home, bearer = ("card", bearer_of(self.face)) if self.face else ("rule", None)
        passage = Passage.of(self.text if text is None else text)
        return texts.understood(texts.scope_for(passage, design(self.game).vocabulary, home, bearer=bearer))

    def meaning(self, text=None):
        """None if it is refused."""
        try:
            with plainly():
                return self.understood(text)[0]
        except InputError:
            return None


@cache
def design(game):
    """`game` is a name in SOURCES, "manual" for the game that the manual builds, or else a folder."""
    with plainly():
        if game != "manual":
            return compile_design(load_sources(*SOURCES.get(game, (Path(game), []))))
        with tempfile.TemporaryDirectory() as folder:
            blocks = re.findall(r"```\n(.*?)```", (ROOT / "docs/language.md").read_text("utf-8"), re.DOTALL)
            Path(folder, "game.rules").write_text("\n".join(blocks), "utf-8")
            return compile_design(load_sources(Path(folder)))


def example(game, text, types=""):
    kinds = frozenset(name.strip() for name in types.split(",") if name.strip())
    return Example(game, text, timed(Face("", "", kinds), None, design(game).vocabulary))


def rows(table="texts.csv"):
    with (HERE / table).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def examples(game):
    """All those of one game, whether or not they compile."""
    made = design(game)
    found = [
        Example(game, text.text, card.face)
        for card in made.cards
        if (text := card.block.get("Text")) and not card.face.manual
    ]
    found += [Example(game, text.text, None) for block, _ in made.rules if (text := block.get("Text"))]
    found += [example(game, row["text"], row["types"]) for row in rows() if row["game"] == game]
    if game == "manual":
        pages = " ".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
        found += [example(game, text) for text in re.findall(r"`([A-Z+][^`\n]* [^`\n]*\.)`", pages)]
    return list({one.text: one for one in found}.values())


EVERY_GAME = [*SOURCES, "manual"]
