"""Keeps it secret whether a player has a move: she is asked wherever the others could not rule one out.

The game is given empty choices, which change nothing but make it stop wherever a hidden card could. A person who has
nothing to choose there is still asked, and passes.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from cardlang.playtest.asides import Bookmark
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Meaning, Replacement, Trigger
from cardlang_engine.effects.trees import find, replace, walk
from cardlang_engine.game import Game
from cardlang_engine.rulebook import Face, Rule, Rulebook
from cardlang_engine.views import EVERYONE, HIDDEN, Viewer
from cardlang_engine.waiting import Decision

NO_CHOICE = "You have nothing to play here. You are asked so that the others cannot tell."
_WINDOW = "(a response) "  # and a card's id: the name of a rule that stands in for that card
# Tests that need no fact from the table, and no card that is hidden.
_PLAIN = (e.OfType, e.Named, e.InState, e.Within, e.Among, e.HeldBy, e.Active, e.Related, e.Not, e.AllOf, e.AnyOf)


class Pause(NamedTuple):
    """A choice that the game has made by itself, as the game then stood.

    With `cards`, it is a moment at which a hidden card of one of those names could respond.
    """

    player: int
    game: Game
    at: Bookmark
    cards: frozenset[str] = frozenset()


def is_empty(decision: Decision) -> bool:
    offer = decision.origin and decision.origin.instruction
    return isinstance(offer, i.Offer) and not offer.options


def with_bluffs(book: Rulebook) -> Rulebook:
    hidden = {zone.name for zone in book.zones if zone.seen_by == "owner"}
    windows = (
        Rule(_WINDOW + face.id, Meaning(abilities=abilities))
        for face in book.faces
        if (abilities := tuple(_stand_in(one, player) for one in _responses(face, hidden) for player in book.players))
    )
    return evolve(
        book,
        rules=(*(evolve(rule, meaning=_asking_again(rule.meaning, hidden)) for rule in book.rules), *windows),
        verbs=tuple(evolve(verb, body=_asking_again(verb.body, hidden)) for verb in book.verbs),
        phases=tuple(evolve(phase, body=_asking_again(phase.body, hidden)) for phase in book.phases),
    )


def _reads(text: object, zones: set[str]) -> bool:
    return any(within.zone in zones for within in find(text, e.Within))


def _responses(face: Face, hidden: set[str]) -> Iterator[Trigger | Replacement]:
    for ability in face.meaning.abilities:
        if isinstance(ability, Trigger | Replacement) and find(ability.body, i.Offer):
            about_this = [one for one in find(ability, e.Select) if e.Among(e.THIS) in e.conjuncts(one.test)]
            about_this += [one for one in find(ability, e.Matches) if one.things == e.THIS]  # type: ignore[misc]
            is_held = _reads(tuple(about_this), hidden) or not hidden.isdisjoint(face.zones)
            if is_held and e.THIS not in find(ability.event, e.Ref):
                yield ability


def _stand_in(ability: Trigger | Replacement, player: str) -> Trigger | Replacement:
    """It hears at least all that the card would hear in this player's hand."""
    you = e.Select(e.Named(player), players=True)

    def widened(role: e.Role) -> e.Role:
        tests = e.conjuncts(role.test) if role.test else ()
        plain = [test for test in tests if all(isinstance(part, _PLAIN) or part == e.YOU for part in walk(test))]
        return e.Role(e.all_of(replace(test, {e.YOU: you}) for test in plain) if plain else None)

    event: Any = ability.event
    if isinstance(event, e.Pattern):
        event = e.Pattern(event.verbs, widened(event.actor), widened(event.source), tuple(map(widened, event.objects)))
    return evolve(ability, event=replace(event, {e.YOU: you}), body=i.Offer(you, (), True), condition=e.ALWAYS)


def _asking_again(text: Any, hidden: set[str]) -> Any:
    """ "Play any number of ... from your hand" ends without asking when no such card is left."""
    match text:
        case i.Act(objects=(e.Pick(among, 0, random=False), *_)) if _reads(among, hidden):
            return i.Sequence((text, i.Offer(text.actor, (), True)))
        case i.Sequence(steps):
            return i.sequence(_asking_again(step, hidden) for step in steps)
        case i.If(_, then, otherwise):
            return evolve(text, then=_asking_again(then, hidden), otherwise=_asking_again(otherwise, hidden))
        case i.ForEach() | i.Repeat() | Trigger():
            return evolve(text, body=_asking_again(text.body, hidden))
        case Meaning():
            return evolve(text, abilities=tuple(_asking_again(one, hidden) for one in text.abilities))
    return text


def with_pause(pauses: Sequence[Pause], game: Game, at: Bookmark, has_passed: int) -> list[Pause]:
    """The pauses so far and, unless everyone knows that it is forced, the decision that the game waits on.

    `has_passed` is the player who has just stopped picking cards, if one has.
    """
    decision, public = game.waiting, Viewer(game, EVERYONE)
    assert isinstance(decision, Decision)
    s, layout, player = game.position, game.program.layout, decision.player
    hidden = {name for name, zone in layout.zones.items() if zone.seen_by == "owner"}
    unknown = [card for card in layout.cards if not public.knows(card)]
    if not any(layout.zone_kind[s.where[card]].name in hidden and s.player(card) == player for card in unknown):
        return list(pauses)
    if decision.cause.startswith(_WINDOW):
        names = frozenset(face.name for face in map(layout.face, unknown) if _WINDOW + face.id == decision.cause)
        return _with_window(pauses, Pause(player, game.clone(), at, names)) if names else list(pauses)
    if is_empty(decision):
        is_doubtful = player != has_passed
    else:
        offer = decision.origin and decision.origin.instruction
        is_doubtful = _reads(_with_conditions(offer, game), hidden) and public.asker(decision) != HIDDEN
    return [*pauses, Pause(player, game.clone(), at)] if is_doubtful else list(pauses)


def _with_conditions(offer: object, game: Game) -> tuple[object, ...]:
    """An offer, and the "Only if" of each verb that it rests on."""
    texts, verbs = [offer], set[str]()
    for text in texts:
        named = {one.verb for one in walk(text) if isinstance(one, i.Act | e.Able)} - verbs
        verbs |= named
        texts += [game.program.verbs[verb].only_if for verb in named if verb in game.program.verbs]
    return tuple(texts)


def _with_window(pauses: Sequence[Pause], new: Pause) -> list[Pause]:
    """Each player is asked once about an event, in the order in which cards respond: the active player's first."""
    before, window = list(pauses), {new.player: new}
    while before and before[-1].cards and before[-1].at.lines == new.at.lines:
        old = before.pop()
        window[old.player] = old._replace(cards=old.cards | window.get(old.player, old).cards)
    active, seats = new.game.position.active, len(new.game.program.layout.players)
    return before + sorted(window.values(), key=lambda pause: (pause.player - active) % seats)


class Owed(NamedTuple):
    """The pauses that people have yet to be shown. The first is `met` once a real response has taken its place."""

    pauses: tuple[Pause, ...] = ()
    met: bool = False

    def is_real(self, waiting: object) -> bool:
        """Whether the first is no bluff: the game is asking that player about such a card."""
        if not self.pauses or not isinstance(waiting, Decision):
            return False
        fitting = [one for one in self.pauses if one.player == waiting.player and waiting.cause in one.cards]
        return bool(fitting) and fitting[-1] is self.pauses[0]

    def rest(self) -> "Owed":
        return Owed(self.pauses[1:])
