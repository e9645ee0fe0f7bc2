"""What a noun phrase has come to: which cards or players fit it, and how many of them are meant."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cardlang.resolve.referents import Referent
from cardlang.semantics.forms import Tokens
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Instruction

Extent = Literal["bare", "a", "count", "all", "the", "no", "down to"]


class Description(NamedTuple):
    """A `known` one needs no finding.

    Some of its words mean nothing until it is put to use, and are accounted for only then: those of `counting` when
    it is counted or picked from, of `picking` when it is picked from, of `more` when it adds to something, and of
    `new` when it comes from outside the table.
    """

    players: bool = False
    tests: tuple[e.Test, ...] = ()
    known: e.Things | None = None
    extent: Extent = "the"
    least: e.Amount = 1
    most: e.Amount | None = 1
    plural: bool = False
    random: bool = False
    extreme: tuple[e.Ref, e.Amount, bool] | tuple[e.Ref, e.Amount, bool, int] | None = None
    nouns: frozenset[str] = frozenset()
    proper: bool = False  # it is a name, and so needs no "a" or "the"
    particular: bool = False  # its own words say which are meant, as "adjacent cards" do
    aimed: bool = False  # it says "target", and so is chosen even in standing text
    every: bool = False  # it says "every", which leaves nobody's out
    whichever: bool = False  # it says "any" of a plural, which as an object means all that there are
    yours_to_pick: bool = False  # although someone else does the verb
    or_players: e.Test | None = None  # the players who fit too, in a description of cards
    origin: e.Place | None = None  # the pile that they were found in
    budget: tuple[str, e.Amount] | None = None  # a stat, and the most that it may add up to over those picked
    counting: Tokens = 0
    picking: Tokens = 0
    more: Tokens = 0
    new: Tokens = 0

    @property
    def test(self) -> e.Test:
        """What one card or player must pass to be among them."""
        if self.extreme or self.known is not None or self.or_players is not None:
            return e.Among(self.things)
        return e.all_of(self.tests)

    @property
    def things(self) -> e.Things:
        """All who fit, however many are meant."""
        if self.known is not None:
            return self.known
        test = e.all_of(self.tests)
        found = test.things if isinstance(test, e.Among) else e.Select(test, self.players)
        if self.or_players is not None:
            found = e.Group((found, Description(True, (self.or_players,)).things))
        return e.Extreme(found, *self.extreme) if self.extreme else found

    @property
    def indefinite(self) -> bool:
        return self.known is None and self.extent in ("a", "count", "down to")

    def narrowed(self, *tests: e.Test) -> Description:
        if not tests:
            return self
        known = () if self.known is None else (e.Among(self.known),)
        added = [part for test in tests for part in e.conjuncts(test)]
        return self._replace(tests=(*known, *self.tests, *added), known=None)

    def referent(self, things: e.Things, plural: bool = False) -> Referent:
        kind: Literal["player", "card"] = "player" if self.players else "card"
        how_many = self.least if plural and self.extent == "count" and self.least == self.most else None
        how_many = self.known.count if isinstance(self.known, e.Top) else how_many
        return Referent(
            things, kind, plural, self.nouns | {kind}, how_many=how_many if isinstance(how_many, int) else None
        )


def merged(found: Sequence[Description]) -> Description:
    """Whoever fits any of these, be they cards or players."""
    cards, players = ([one.test for one in found if one.players == sort] for sort in (False, True))
    tests, also, first = (e.any_of(cards or players),), e.any_of(players) if cards and players else None, found[0]
    picking = sum({one.picking for one in found}) if len({one.random for one in found}) == 1 else 0
    whole = Description(not cards, tests, None, first.extent, plural=first.plural, or_players=also)
    counting = sum({one.counting for one in found if one.extent == first.extent == "no"})
    return whole._replace(aimed=first.aimed, random=first.random, picking=picking, counting=counting)


class NumberTerm(NamedTuple):
    """`owner` stands for whoever it is asked of, as in "a player's score"."""

    amount: e.Amount
    owner: e.Ref | None
    of: str
    prelude: tuple[Instruction, ...] = ()  # the dice to roll before it has a value


class RelativeTerm(NamedTuple):
    """Cards or players that are someone's, as in "a creature's mount"."""

    description: Description
    owner: e.Ref


Term = Description | NumberTerm | RelativeTerm
