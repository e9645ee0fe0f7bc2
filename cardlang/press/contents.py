"""What the press prints: plain records that know nothing of how a game is compiled."""

from typing import Literal

from attrs import field, frozen

from cardlang.diagnostics import Location

Style = Literal["plain", "keyword", "reminder"]


@frozen
class Run:
    """A stretch of card text in one style: a keyword is bold and a reminder is italic."""

    text: str
    style: Style = "plain"


Paragraph = tuple[Run, ...]


@frozen
class Face:
    """The front of one distinct card."""

    name: str
    copies: int = 1
    types: tuple[str, ...] = ()
    stats: tuple[tuple[str, int | str], ...] = ()  # (label, value); the first goes in the corner
    text: tuple[Paragraph, ...] = ()
    flavour: str = ""
    deck: str = ""
    accent: str | None = None  # "#rrggbb"; None takes a colour from the deck's position
    corner: str = ""  # a short mark, such as a rank
    ringed: tuple[str, ...] = ()  # labels of the stats that are drawn white on black
    source: str = ""
    has_erratum: bool = False
    location: Location = field(factory=Location)
    # The deck's place among all the game's decks, from 0, so that an expansion's cards match the
    # deck that they join. None numbers the decks in the order that they appear.
    deck_position: int | None = None
    id: str = ""
    columns: tuple[tuple[str, str], ...] = ()  # every public value as typed, but for name, id, types and copies

    def column(self, key: str) -> str:
        return next((value for name, value in self.columns if name.casefold() == key.casefold()), "")


@frozen
class Deck:
    name: str
    size: int
    faces: tuple[Face, ...] = ()
    source: str = ""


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


@frozen
class Term:
    term: str
    kind: str = ""
    definition: str = ""  # laid out like a rule's text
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
