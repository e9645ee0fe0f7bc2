"""Lowers what is done now and undone later: "it becomes tired until your next Turn", "for as long as ..."."""

from collections.abc import Sequence

from attrs import evolve

from cardlang.lower.choosing import choice
from cardlang.lower.joining import Part
from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes
from cardlang.resolve.verb_zones import zones_of
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, StateRule, Trigger
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.rulebook import IN_PLAY, MOVE

AS_LONG_AS = "for as long as"
TAKE_CONTROL = "take control of"


def _undoing(part: Part, scope: Scope) -> tuple[list[Part], i.Instruction] | None:
    """The instruction with a name for what it changes, and what changes that back."""
    match part:
        case i.SetState(things, state, on):
            already = e.InState(state) if on else e.Not(e.InState(state))
            players = scope.vocabulary.states[state].text("Of").startswith(("player", "a player"))
            changed, them = e.Select(e.all_of([e.Among(things), negate(already)]), players), scope.fresh("them")
            return [choice(players, scope.you, changed, them), evolve(part, things=them)], i.SetState(
                them, state, not on
            )
        case i.Act(verb, _, (_, *rest), e.Ref() as them):
            zones = [scope.vocabulary.zones[one.zone] for one in rest if isinstance(one, e.Place)] or zones_of(
                verb, scope
            )
            if verb == TAKE_CONTROL or (zones and not any(zone.table for zone in zones) and _is_from_play(part)):
                back, first = scope.fresh("it"), part.objects[0]
                if verb == TAKE_CONTROL and _is_one_card(first, scope):  # from whoever has it
                    lender = scope.fresh("that player")
                    choosing = [
                        choice(False, part.actor, first, them),
                        choice(True, scope.you, e.Related("controller", them), lender),
                    ]
                    taking = evolve(part, objects=(them,), result=None)
                    return [*choosing, taking], i.Act(MOVE, scope.you, (them, e.Place(IN_PLAY, lender)), back)
                return [part], i.Act(MOVE, scope.you, (them, e.Place(IN_PLAY, e.Related("owner", back))), back)
    return None


def _is_one_card(cards: e.Value, scope: Scope) -> bool:
    known = outcomes.known_as(cards, scope)
    return cards.most == 1 if isinstance(cards, e.Pick) else isinstance(cards, e.Ref) and not (known and known.plural)


def _is_from_play(act: i.Act) -> bool:
    cards = act.objects[0].among if isinstance(act.objects[0], e.Pick) else act.objects[0]
    return not isinstance(cards, e.Select) or e.Within(IN_PLAY) in e.conjuncts(cards.test)


def undone(parts: Sequence[Part], when: i.Moment | e.Test, scope: Scope) -> list[Part] | None:
    """`when` is a moment, or a condition that it lasts for. None if the last instruction cannot be undone."""
    *earlier, last = [step for part in parts for step in (part.steps if isinstance(part, i.Sequence) else (part,))]
    if isinstance(last, i.Offer) and len(last.options) == 1 and (inner := undone(last.options, when, scope)):
        return [*earlier, evolve(last, options=(i.sequence(inner),))]  # type: ignore[arg-type]
    found = _undoing(last, scope)
    if found is None or not all(map(is_preparation, earlier)):
        return None
    doing, undoing = found
    later = (
        Trigger(when, undoing) if isinstance(when, i.Moment) else StateRule(None, None, undoing, False, negate(when))
    )
    return [*earlier, *doing, i.Lasting(later, None, once=True)]


def is_preparation(part: Part) -> bool:
    return isinstance(part, i.Note | i.Roll) or (isinstance(part, i.Act) and part.verb.startswith("choose"))


def as_long_as(condition: e.Test, parts: Sequence[Part], scope: Scope) -> list[Part] | None:
    """It ends for good when the condition first fails."""
    lasting = [part for part in parts if not is_preparation(part)]
    if lasting and all(isinstance(part, Ability | i.Lasting) for part in lasting):
        return [
            part
            if is_preparation(part)
            else evolve(part, during=condition)
            if isinstance(part, i.Lasting)
            else i.Lasting(part, None, during=condition)  # type: ignore[arg-type]
            for part in parts
        ]
    return undone(parts, condition, scope)
