"""Puts our rules beside a published card list, and says which of its cards compile."""

import csv
import re
import shutil
from collections import defaultdict
from contextlib import suppress
from itertools import product
from pathlib import Path

from attrs import frozen

from cardlang.compile.design import Design
from cardlang.compile.loading import Edition
from cardlang.diagnostics import InputError
from cardlang.review.rulings import Verdict, run_rulings
from cardlang.review.understanding import understanding
from cardlang.sources.passages import Passage
from cardlang.syntax.layout import divide
from cardlang.syntax.synonyms import rewordings
from tests.benchmarks.published import hearthstone_lists

HERE = Path(__file__).parent
GAMES = ("dominion", "hearthstone", "keyforge")


@frozen
class Built:
    """`playable` is the same game with the refused texts blanked. `refused` gives each such card's first message."""

    name: str
    texts: dict[str, str]
    refused: dict[str, str]
    read: frozenset[str]
    playable: Design

    @property
    def unedited(self) -> int:
        return len(self.texts) - len(self.refused) - len(self.read)

    def rulings(self) -> list[tuple[Verdict, bool]]:
        """Each with whether it holds. One that names a refused card does not, even if it passes with a blank."""
        return [(one, one.passed and not self.refused_in(one)) for one in run_rulings(self.playable)]

    def lone_synonyms(self) -> dict[str, str]:
        """The rows of our Synonyms whose words only one card has, by what they are read as. There should be none."""
        vocabulary, rows, fitted = self.playable.words(), defaultdict(list), defaultdict(set)
        for synonym in vocabulary.synonyms:
            rows[" ".join(synonym.read)].append(synonym)
        for card, text in self.texts.items():
            with suppress(InputError):
                for sentence, read in product(divide(Passage.of(text), vocabulary.lexicon), rows):
                    fitted[read].update([card] * bool(next(rewordings(sentence, rows[read]))))
        return {read: min(cards) for read, cards in fitted.items() if len(cards) == 1}

    def refused_in(self, verdict: Verdict) -> list[str]:
        said = " ".join(field.value.flat for field in verdict.block.fields)
        return [name for name in self.refused if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", said)]


def list_of(game, folder):
    """Hearthstone's list is made from its package, unless the folder has one."""
    path = folder / game / "cards.csv"
    if game == "hearthstone" and not path.exists():
        return hearthstone_lists.classic()
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def build(name, rows, files, into):
    """Writes the game as `into/name`, and again as `into/name-playable`."""
    design = _written(into / name, rows, files)
    refused = {
        lack.card.name: f"{lack.mistakes[0].code}: {lack.mistakes[0].message}" if lack.mistakes else "a definition"
        for lack in understanding(design).lacking
    }
    blanked = [{**row, "Text": ""} if row["Name"] in refused else row for row in rows]
    playable = _written(into / f"{name}-playable", blanked, files, design)
    if faults := [one for one in playable.diagnostics if one.severity == "error"]:
        raise InputError(*faults)
    texts = {row["Name"]: row["Text"] for row in rows if row["Text"]}
    lapsed = {one.card for one in design.diagnostics if one.code == "lapsed-reading"}
    read = {block.name for block in design.sources.of_kind("Reading")} - lapsed
    refused = {card: why for card, why in refused.items() if card in texts}
    return Built(name, texts, refused, frozenset(read & set(texts) - set(refused)), playable)


def published(game, folder, into):
    """One of the three games, with the list in `folder/game/cards.csv`."""
    return build(game, list_of(game, folder), sorted((HERE / game).glob("*.rul*")), into)


def _written(folder, rows, files, like=None):
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.rul*"):
        stale.unlink()
    for path in files:
        shutil.copyfile(path, folder / path.name)
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return Edition().load(folder, like)
