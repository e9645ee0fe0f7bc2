"""Shows what a card does, by seeking a witness to its text against a blank. If there is none, it may do nothing."""

from collections.abc import Sequence
from copy import copy
from itertools import islice

from attrs import evolve, frozen

from cardlang.compile.cards import Card
from cardlang.compile.design import Design
from cardlang.playtest import omissions
from cardlang.review.errata.changes import Change, Version
from cardlang.review.rulings import Referee
from cardlang.review.witnesses.duels import Duel, Patience
from cardlang.review.witnesses.head_starts import HeadStarts
from cardlang.review.witnesses.search import Seeker
from cardlang.review.witnesses.trials import Trial
from cardlang.review.witnesses.version_pair import Ring
from cardlang.sources.games import identity
from cardlang_engine.effects.abilities import Meaning

_MOST_PARTINGS = 12  # that cannot be written as a ruling


@frozen
class Example:
    """A ruling that holds with the card's text and fails without it, or else why there is none."""

    ruling: str | None = None
    why_not: str = ""


def can_be_tried(design: Design) -> bool:
    """A card with a mistake can be left out, but not a rule."""
    return design.vocabulary is not None and all(one.card for one in design.diagnostics if one.severity == "error")


class Demonstrator(Seeker):
    """The later version is the game, and the earlier one has a blank in place of one card's text."""

    def __init__(self, design: Design, options: Sequence[str]) -> None:
        self._unplayable = omissions.unplayable(design)
        faulty = [one.card for one in design.diagnostics if one.card and one.severity == "error"]
        self.old = self.new = Version(omissions.without(design, faulty))
        self.options, self.ids, self.earlier, self._rival = options, {}, None, None
        self.referee = Referee(self.new.design, options)
        self._cards = {card.face.id: card for card in self.new.design.cards}

    def can_try(self, card: Card) -> bool:
        return bool(card.block.get("Text")) and card.name not in self._unplayable

    def does_something(self, card: str) -> bool:
        self._patience = Patience.CHOICES
        return any(self._partings(self._blanking(card)))

    def example(self, card: str) -> Example:
        """One that shows the card at work is better than one that shows only when it cannot be played."""
        first = self._example(card, Patience.CHOICES)
        if first.ruling and "\n  Then:" not in first.ruling and (better := self._example(card, Patience.BANS)).ruling:
            return better
        return first

    def _example(self, card: str, patience: Patience) -> Example:
        found = Example(why_not="No example was found: in many random games, this text never changed anything.")
        change, self._patience = self._blanking(card), patience
        for ring, plans, judges in islice(self._partings(change), _MOST_PARTINGS):
            if witness := self._written(change, ring, plans, judges):
                return Example(witness.ruling)
            found = Example(why_not="This text makes a difference in play, but none was found that a ruling can state.")
        return found

    def _blanking(self, name: str) -> Change:
        card, design = self._cards[name], self.new.design
        blank = evolve(card, face=evolve(card.face, meaning=Meaning()))
        self.old = copy(self.new)
        self.old.design = evolve(design, cards=[blank if one is card else one for one in design.cards])
        self.old.cards = self.new.cards | {identity(card.block): blank}
        self._head_starts = HeadStarts()
        self.changes = [Change("functional", card.block, card.block, ("Text",))]
        return self.changes[0]

    def _title(self, change: Change, revised: bool) -> str:
        return f"An example of {change.target}"

    def _begun(self, ring: Ring, trial: Trial) -> Duel:
        return self._head_starts.begun(ring, trial)


def example_of(design: Design, card: str | None, options: Sequence[str]) -> Example:
    """`card` is an id."""
    found = next((one for one in design.cards if one.face.id == card), None)
    if found is None:
        return Example(why_not="Only one of the game's cards can be played in an example. Give its name.")
    if not can_be_tried(design):
        return Example(why_not="No example can be played until the mistakes in the rules are mended.")
    demonstrator = Demonstrator(design, options)
    if not demonstrator.can_try(found):
        return Example(why_not="This card has no text that cardlang plays, and so no example.")
    return demonstrator.example(found.face.id)
