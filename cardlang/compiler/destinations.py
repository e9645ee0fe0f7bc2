"""What the place that a card's text sends cards to says of which cards they are, and the other way round."""

from attrs import evolve

from cardlang.compiler import crowds, defaults
from cardlang.compiler.clauses import Argument
from cardlang.compiler.phrases import plain
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import EACH_PLAYER, IN_PLAY


def own_side(place: e.Value, cards: e.Value | None, each: e.Ref | None, said: Argument | None, scope: Scope) -> e.Value:
    """A card that goes "back into play" does not change sides."""
    if place != e.Place(IN_PLAY, scope.you) or scope.home != "card" or not (said and each and isinstance(cards, e.Ref)):
        return place
    again = scope.quote(said.node).casefold() in ('"to play"', '"back to play"', '"back into play"')
    return e.Place(IN_PLAY, e.Related("owner", each)) if again and cards != e.THIS else place


def usual_for(
    crowd: crowds.Crowd, usual: crowds.Crowd | None, verb: str, further: list[Argument], scope: Scope
) -> crowds.Crowd | None:
    """A verb's `Usually`, as its destination alters it."""
    if scope.home != "card" or len(further) != 1 or crowd.players or crowd.known is not None:
        return usual
    value, said = further[0].value, defaults.aspects(*crowd.tests)
    head = plain(value, scope) if isinstance(value, Node) else None
    zone = scope.vocabulary.zones.get(head.last.name) if head and head.last else None
    if "owner" in scope.quote(value):  # what goes "to its owner's hand" may be anyone's
        if usual is None or defaults.zones_in(usual.tests) != {IN_PLAY}:
            return usual
        return evolve(usual, tests=tuple(test for test in usual.tests if not isinstance(test, e.HeldBy)))
    actor = scope.actor or scope.you
    anothers = any(isinstance(test, e.HeldBy) and test.holders != actor for test in crowd.tests)
    if (
        anothers
        and head
        and zone
        and zone.holder == EACH_PLAYER
        and not (zone.table or {*head.marks} - {"the"} or head.owner)
    ):
        raise scope.stray(value, f'Write "your {zone.name}" or "its owner\'s {zone.name}".', weak=False)
    to_a_pile = zone.seen_by == "nobody" if zone else not isinstance(value, Node) and "back" in value.text.casefold()
    if to_a_pile and crowd.indefinite and said <= ({"what"} if verb == "move" else set()):
        return defaults.in_hand(scope)  # "put a card onto your deck"
    return usual
