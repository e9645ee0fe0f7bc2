"""What a text has spoken of, which its later words can point back to."""

from typing import Literal, NamedTuple

from cardlang_engine.effects.values import THIS, Amount, Place, Things

Kind = Literal["card", "player", "place", "number", "roll"]


class Referent(NamedTuple):
    things: Things
    kind: Kind
    plural: bool = False
    nouns: frozenset[str] = frozenset()
    label: str | None = None  # its own name, from "as the ..." or from the heading of a verb
    verb: str | None = None  # the verb of this text that it is the outcome of
    by: Things | None = None  # who did that verb
    pronoun: bool = True  # whether "it" or "they" can mean it
    minor: bool = False  # it was only named in passing, as in "this card's Might" or "if there are any Spells"
    one_of_all: bool = False  # each in turn of all the players, or of all the others
    among_several: bool = False  # each in turn of those players who fit some description
    how_many: int | None = None  # where the text says
    origin: Place | None = None  # where cards were found
    of_this: bool = False  # it is the outcome of a verb that was done to this card
    sought: bool = False  # it is what cards were turned up until
    event: int = 0  # which event brought it in, of those that set the text off
    order: int = 0  # its place among the cards that the event names, from 1
    doer: bool = False  # of that event
    underwent: str | None = None  # the verb that was done to it in that event
    pending: bool = False  # that event only "would" happen
    value: Amount | None = None  # a number that needs no name
    levels: tuple[str, ...] = ()  # the names of a number's values
    die: int | str | None = None  # what was rolled
    several_dice: bool = False

    @property
    def is_this(self) -> bool:
        return self.of_this or self.things == THIS

    @property
    def is_one_card(self) -> bool:
        return self.pronoun and self.kind == "card" and not self.plural

    @property
    def is_a_thing(self) -> bool:
        return self.kind in ("card", "player")
