"""What the press prints: plain records that know nothing of how a game is compiled."""

from collections.abc import Container, Mapping
from pathlib import Path
from typing import Literal

from attrs import evolve, field, frozen

from cardlang.diagnostics import Location
from cardlang.sources.passages import Passage
from cardlang.spelling import folded

Style = Literal["plain", "keyword", "reminder", "both", "icon"]
REVISED = "revised"
_MOST_RULINGS = 4


@frozen
class Run:
    """A stretch of card text in one style: a keyword is bold and a reminder is italic. An icon's text is its name."""

    text: str
    style: Style = "plain"


Paragraph = tuple[Run, ...]


@frozen
class Pile:
    """A deck that a card is in. `position` is its place among all the game's decks, and picks its livery."""

    name: str = ""
    copies: int = 0
    position: int = 0
    accent: str | None = None


@frozen
class Face:
    """One distinct card."""

    name: str
    copies: int = 1
    types: tuple[str, ...] = ()
    stats: tuple[tuple[str, int | str], ...] = ()  # (label, value)
    text: tuple[Paragraph, ...] = ()
    flavour: str = ""
    deck: str = ""
    accent: str | None = None  # "#rrggbb"; None takes a colour from `position`
    position: int = 0
    corner: str = ""  # a short mark, such as a rank
    lead: str | None = None  # in a list alone, the label of the stat that the corner is kept for, or "" for none
    ringed: tuple[str, ...] = ()  # labels of the stats that are drawn white on black
    source: str = ""
    has_erratum: bool = False
    location: Location = field(factory=Location)
    id: str = ""
    details: tuple[tuple[str, tuple[Paragraph, ...]], ...] = ()  # columns too wordy to be stats, by label
    number: str = ""  # from a column that only counts the rows
    cells: tuple[tuple[str, Passage], ...] = ()  # every public value, but for name, id, types and copies
    folder: Path = Path()  # where its pictures are
    piles: tuple[Pile, ...] = ()
    corrections: tuple[str, ...] = ()  # for the reference: a line on each erratum, and the rulings that name it
    rulings: tuple[str, ...] = ()
    nameless: bool = False  # its name only stands in for one, and is not printed
    back: Pile = Pile()  # the deck that its back shows: none if it mixes with the cards of another
    original: "Face | None" = None  # in a translation, the card in English, which is what layouts speak of
    words: Mapping[str, str] = field(factory=dict, hash=False)  # and its types, decks and labels, by their folded names

    @property
    def english(self) -> "Face":
        return self.original or self

    def say(self, word: str) -> str:
        return self.words.get(folded(word), word)

    @property
    def all_text(self) -> tuple[Paragraph, ...]:
        """The text, then each detail after its label."""
        text = list(self.text)
        for label, (first, *rest) in self.details:
            text += [(Run(f"{self.say(label)}: ", "keyword"), *first), *rest]
        return tuple(text)

    @property
    def footnote(self) -> str:
        return " ".join(filter(None, (self.number, self.say(REVISED) * self.has_erratum, "†" * bool(self.source))))

    @property
    def some_rulings(self) -> str:
        """A card that stands in many rulings as a bystander would be buried under them."""
        rest = len(self.rulings) - _MOST_RULINGS
        return "; ".join([*self.rulings[:_MOST_RULINGS], f"and {rest} more"] if rest > 1 else self.rulings)

    def without(self, hidden: Container[str]) -> "Face":
        """Without the text and the details that have these names, in small letters."""
        details = tuple(detail for detail in self.details if detail[0].casefold() not in hidden)
        return evolve(self, text=() if "text" in hidden else self.text, details=details)

    def cell(self, key: str) -> Passage | None:
        return next((value for name, value in self.cells if name.casefold() == key.casefold()), None)

    def column(self, key: str) -> str:
        """Any public value, on one line."""
        own = {
            "name": self.name,
            "id": self.id,
            "types": " · ".join(map(self.say, self.types)),
            "copies": str(self.copies),
        }
        own |= {"deck": self.say(self.deck), "mark": self.corner, "footnote": self.footnote}
        cell = self.cell(key)
        return own.get(key.casefold()) or (cell.flat if cell else "")


@frozen
class Deck:
    name: str
    size: int
    faces: tuple[Face, ...] = ()
    source: str = ""
    note: str = ""


@frozen
class Change:
    """One corrected field. An empty side means that the field is absent there."""

    field: str
    old: str
    new: str


@frozen
class Erratum:
    target: str
    changes: tuple[Change, ...] = ()
    reason: str = ""
    date: str = ""
    source: str = ""


@frozen
class Reach:
    """A card, a phrase of its text, and the cards that the phrase reaches."""

    card: str
    phrase: str
    cards: tuple[str, ...] = ()


@frozen
class Relation:
    title: str
    rows: tuple[Reach, ...] = ()


@frozen
class Rule:
    """A phase, a named rule or an option. Line breaks, indentation and "- " bullets are kept."""

    name: str
    text: str = ""
    source: str = ""
    number: str = ""  # a phase's place in the Turn, as in "3.1"


@frozen
class Term:
    term: str
    kind: str = ""
    definition: str = ""  # laid out like a rule's text
    source: str = ""


@frozen
class Table:
    name: str
    rows: tuple[tuple[str, ...], ...] = ()  # the first is the header
    about: str = ""
    source: str = ""


@frozen
class Ruling:
    name: str
    steps: tuple[tuple[str, str], ...] = ()  # (heading, lines), such as ("Given", "..."); headings may repeat
    source: str = ""
    passed: bool = True


@frozen
class Reference:
    """Everything that a game's reference holds. Each part prints in the order given."""

    title: str
    description: str = ""
    credit: str = ""
    expands: str = ""
    decks: tuple[Deck, ...] = ()
    errata: tuple[Erratum, ...] = ()
    relations: tuple[Relation, ...] = ()
    phases: tuple[Rule, ...] = ()
    rules: tuple[Rule, ...] = ()
    options: tuple[Rule, ...] = ()
    glossary: tuple[Term, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    tests: tuple[Term, ...] = ()  # and dice
    tables: tuple[Table, ...] = ()
    scenarios: tuple[Rule, ...] = ()
