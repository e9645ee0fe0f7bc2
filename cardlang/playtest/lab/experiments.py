"""Sets up the experiment that measures each card's strength, and plays its trials.

A trial is two games with the same luck. Some cards are picked at random, and each is changed for one side in the first
game, and for another side, or for none, in the second. All else is equal or is chance, so the swing is the card's.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal

from attrs import evolve, frozen

from cardlang.compile.design import Design
from cardlang.playtest.bots import Bot
from cardlang.playtest.lab.tallies import SWING
from cardlang.playtest.payoffs import Payoffs, Side, payoffs_in
from cardlang.playtest.simulation import play_out
from cardlang_engine import rulebook as book
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Modifier
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.rules.verbs import price_of
from cardlang_engine.state import movement
from cardlang_engine.state.layout import Layout

Way = Literal["extra", "blank"]
_BLANKED = 0.5  # of the cards, in one trial
_EXTRAS = 0.2  # for each card that the players start with


@frozen
class Subject:
    """A card on open sale is tried as an `extra` copy that a side starts with. Any other is made `blank` for a side.

    `copies` is how many a side's change bears on.
    """

    name: str
    cost: int | None
    way: Way
    sides: tuple[Side, ...]
    copies: float = 1


@frozen
class Experiment:
    """In the `rulebook`, a card's text and numbers hang on a counter of its own. The `focus` is in every trial."""

    rulebook: book.Rulebook
    subjects: tuple[Subject, ...]
    price: str | None
    extras: int
    focus: str | None = None

    def trial(self, program: Program, bots: Sequence[Bot], seed: int, number: int) -> Iterator[tuple[str, int]]:
        random, payoffs = Random(f"{seed}/{number}/trial"), payoffs_in(program)
        games, changes = (Game.boxed(program), Game.boxed(program)), []
        for subject in self._picked(random):
            sides = random.sample([*subject.sides, *[()] * (len(subject.sides) == 1)], 2)
            changes.append((subject, sides))
            for game, side in zip(games, sides, strict=True):
                _change(game, subject, side)
        results = [play_out(program, bots, seed, -number, start=game).result for game in games]
        if any(over.stall for over in results):
            return
        first, second = map(payoffs.shares, results)
        rivals = len(payoffs.sides)
        for subject, (one, other) in changes:
            swing = sum(sign * (first[x[0] - 1] - second[x[0] - 1]) for sign, x in ((1, one), (-1, other)) if x)
            if (
                one and other
            ):  # each side has gained what the card gives, and lost its part of what it takes from rivals
                swing *= (rivals - 1) / (2 * rivals)
            yield subject.name, round(SWING * (swing if subject.way == "extra" else -swing))

    def _picked(self, random: Random) -> list[Subject]:
        on_sale = [one for one in self.subjects if one.way == "extra"]
        picked = random.sample(on_sale, min(self.extras, len(on_sale)))
        picked += [one for one in self.subjects if one.way == "blank" and random.random() < _BLANKED]
        return picked + [one for one in self.subjects if one.name == self.focus and one not in picked]


def _switch(name: str) -> str:
    return f"(blank {name})"


def _change(game: Game, subject: Subject, side: Side) -> None:
    s, layout = game.position, game.program.layout
    if subject.way == "blank":
        for player in side:
            s.counts[s.counter_at(_switch(subject.name), player * (len(subject.sides) > 1))] = 1
    elif side:
        card = max(card for card in layout.cards if layout.name(card) == subject.name and _is_on_sale(layout, card))
        movement.move(s, 0, card, pile := _own_pile(layout, side[0]))
        if not movement.viewers(s, pile):
            movement.shuffle(s, 0, pile)


def _is_on_sale(layout: Layout, card: int) -> bool:
    kind = layout.zone_kind[layout.start[card]]
    return kind.holder is None and kind.seen_by == "everyone" and not kind.table and kind.name != book.OUT_OF_GAME


def _own_pile(layout: Layout, player: int) -> int:
    """Where most of a player's cards start, or 0."""
    zones = Counter(zone for zone in layout.start if layout.holder[zone] == player and not layout.zone_kind[zone].table)
    return max(zones, key=zones.__getitem__, default=0)


def _first_owner(layout: Layout, card: int) -> int:
    holder = layout.holder[layout.start[card]]
    return _first_owner(layout, holder) if holder >= layout.first_card else holder


def _subjects(layout: Layout, payoffs: Payoffs, price: str | None) -> Iterator[Subject]:
    sides = payoffs.sides
    by_name = defaultdict(list)
    for card in layout.cards:
        if layout.zone_kind[layout.start[card]].name != book.OUT_OF_GAME:
            by_name[layout.name(card)].append(card)
    have_piles = all(_own_pile(layout, player) for player in layout.players)
    for name, cards in by_name.items():
        face, owners = layout.face(cards[0]), {payoffs.side_of.get(_first_owner(layout, card), ()) for card in cards}
        cost = face.stats.get(price or "")
        if have_piles and any(_is_on_sale(layout, card) for card in cards):
            yield Subject(name, cost, "extra", sides)
        elif () in owners and (len(sides) == 1 or not face.ownerless):
            yield Subject(name, cost, "blank", sides, len(cards))
        elif () not in owners:
            yield Subject(name, cost, "blank", tuple(sorted(owners)), len(cards) / len(owners))


def _switched(face: book.Face, subject: Subject, numbers: Sequence[str]) -> book.Face:
    blank = e.Measure(_switch(face.name), e.YOU if len(subject.sides) > 1 else None)
    is_whole, meaning = e.Compare(blank, "<=", 0), face.meaning
    abilities = [evolve(one, condition=e.all_of([is_whole, one.condition])) for one in meaning.abilities]
    for stat in (stat for stat in numbers if face.stats.get(stat)):
        abilities.append(Modifier(stat, e.Role(e.Among(e.THIS)), "set", 0, e.Compare(blank, ">=", 1)))
    text = meaning.instructions if meaning.instructions == i.NOTHING else i.If(is_whole, meaning.instructions)
    return evolve(face, meaning=evolve(meaning, instructions=text, abilities=tuple(abilities)))


def price_in(design: Design) -> str | None:
    """The stat that is a card's cost."""
    stats = design.words().stats
    paid = [name for name, block in stats.items() if block.get("Paid in")]
    paid += [price[1] for verb in design.verbs if (price := price_of(verb))]
    return next((name for name in (*paid, *(name for name in stats if name.casefold() == "cost"))), None)


def plain_numbers(design: Design) -> list[str]:
    """The stats that say how good a card is, and not what it costs or which it is."""
    price = price_in(design)
    return [name for name, block in design.words().stats.items() if name != price and not block.get("Levels")]


def experiment_on(design: Design, rulebook: book.Rulebook) -> Experiment:
    layout, price, numbers = Layout(rulebook), price_in(design), plain_numbers(design)
    subjects = tuple(_subjects(layout, Payoffs(rulebook), price))
    blanks = {one.name: one for one in subjects if one.way == "blank"}
    faces = [_switched(one, blanks[one.name], numbers) if one.name in blanks else one for one in rulebook.faces]
    switches = [book.Counter(_switch(name), "player" if one.sides[1:] else "game") for name, one in blanks.items()]
    held = sum(layout.start.count(pile) for player in layout.players if (pile := _own_pile(layout, player)))
    changed = evolve(rulebook, faces=tuple(faces), counters=(*rulebook.counters, *switches))
    return Experiment(changed, subjects, price, max(1, round(_EXTRAS * held)))
