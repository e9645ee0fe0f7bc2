"""Shows what a card does, by seeking a witness to its text against a blank. If there is none, it may do nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from random import Random

from attrs import evolve, frozen

from cardlang.compile.cards import Card
from cardlang.compile.design import Design
from cardlang.diagnostics import InputError
from cardlang.playtest import omissions
from cardlang.review.errata.changes import Change, Version
from cardlang.review.rulings import Referee
from cardlang.review.witnesses.duels import Duel
from cardlang.review.witnesses.search import Seeker
from cardlang.review.witnesses.trials import Trial
from cardlang.review.witnesses.version_pair import Ring
from cardlang.sources.games import identity
from cardlang_engine.effects.abilities import Meaning

_HEAD_START = 0.75  # the share of trials that have one
_RICHES = (1, 4, 8, 10)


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

    _is_patient = True

    def __init__(self, design: Design, options: Sequence[str]) -> None:
        self._left_out = omissions.unplayable(design)
        self.old = self.new = Version(omissions.without(design, self._left_out))
        self.options, self.ids, self.earlier, self._rival = options, {}, None, None
        self.referee = Referee(self.new.design, options)
        self._cards = {card.face.id: card for card in self.new.design.cards}

    def can_try(self, card: Card) -> bool:
        return bool(card.block.get("Text")) and card.name not in self._left_out

    def does_something(self, card: str) -> bool:
        return any(self._partings(self._blanking(card)))

    def example(self, card: str) -> Example:
        if not self.does_something(card):
            return Example(why_not="No example was found: in many random games, this text never changed anything.")
        if witness := self.witness(self.changes[0]):
            return Example(witness.ruling)
        return Example(why_not="This text makes a difference in play, but none was found that a ruling can state.")

    def _blanking(self, name: str) -> Change:
        card, design = self._cards[name], self.new.design
        blank = evolve(card, face=evolve(card.face, meaning=Meaning()))
        self.old = copy(self.new)
        self.old.design = evolve(design, cards=[blank if one is card else one for one in design.cards])
        self.old.cards = self.new.cards | {identity(card.block): blank}
        self.changes = [Change("functional", card.block, card.block, ("Text",))]
        return self.changes[0]

    def _title(self, change: Change, revised: bool) -> str:
        return f"An example of {change.target}"

    def _begun(self, ring: Ring, trial: Trial) -> Duel:
        if trial.random.random() < _HEAD_START:
            with suppress(InputError):
                return ring.duel(trial.fortune, list(_head_start(ring, trial, trial.random)))
        return ring.duel(trial.fortune)


def _head_start(ring: Ring, trial: Trial, random: Random) -> Iterator[str]:
    """Cards in hand and counters in plenty, since a dear card would take most of a game to reach the table."""
    vocabulary, agree = ring.english.vocabulary, ring.english.agree
    for name in sorted(trial.cast):
        yield f'{agree(random.choice(vocabulary.players), "have")} "{name}" in hand.'
    for name, counter in vocabulary.counters.items():
        if counter.of == "player" and not (counter.levels or counter.resets) and random.random() < 0.4:
            for player in vocabulary.players:
                amount = counter.start + random.choice(_RICHES)
                yield f"The {name} of {player} is {min(amount, amount if counter.most is None else counter.most)}."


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
