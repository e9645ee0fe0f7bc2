"""Works out a game's own numbers for each player, such as "a player's score", from the cards that can be seen."""

from collections.abc import Iterator
from contextlib import suppress

from cardlang.compiler.terms import NumberTerm, term
from cardlang.compiler.vocabulary import Vocabulary
from cardlang.playtest.history import unlogged
from cardlang_engine import probes
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import rename, walk
from cardlang_engine.runtime.movement import lift
from cardlang_engine.runtime.position import Unknown
from cardlang_engine.views import Viewer


def standings(viewer: Viewer, vocabulary: Vocabulary, player: int) -> Iterator[tuple[str, str]]:
    """The cards that the viewer does not know are taken off the table first, so that they cannot show through."""
    terms = {name: term(name, vocabulary) for name in vocabulary.terms}
    open_terms = {name: one for name, one in terms.items() if isinstance(one, NumberTerm) and _is_open(one, vocabulary)}
    if not open_terms:
        return
    game = unlogged(viewer.game)
    for card in viewer.layout.cards:
        if not viewer.knows(card):
            lift(game.position, card)
            game.position.where[card] = 0
    who = e.Select(e.Named(viewer.layout.name(player)), players=True)
    for name, one in open_terms.items():
        with suppress(Unknown):  # it rests on a fact that the table has not been asked
            yield name, str(probes.amount(game, rename(one.amount, lambda ref: who if ref == one.owner else ref)))  # noqa: B023


def _is_open(one: NumberTerm, vocabulary: Vocabulary) -> bool:
    """Whether it is a player's, and counts only cards that lie where everyone can see them."""
    parts = list(walk(one.amount))
    zones = [vocabulary.zones[part.zone] for part in parts if isinstance(part, e.Within | e.Place)]
    public = all(zone.seen_by == "everyone" for zone in zones)
    return one.of == "player" and bool(zones) and public and not any(isinstance(part, e.Times) for part in parts)
