"""Mends text that would come too late as it stands, since the cards that it needs would be gone."""

from attrs import evolve

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Trigger
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import TURN

_ASIDE = "aside"


def before_leaving(ability: Ability, phase: str) -> Ability:
    """A card that leaves play in the Turn's last phase is still heard at the end of the Turn."""
    match ability:
        case Trigger(i.Moment(ending, True, whose), body) if ending in (TURN, phase):
            later = i.Lasting(Trigger(i.Moment(ending, True), body), None, once=True)
            return evolve(ability, event=i.Moment(phase, False, whose), body=later)
    return ability


def out_of_harms_way(steps: tuple[i.Instruction, ...]) -> list[i.Instruction]:
    """In "Reveal the top 3 cards. Play one and discard the rest", the card that is played cannot draw the rest."""
    found = list(steps)
    for index, step in reversed(list(enumerate(steps))):
        match step:
            case i.Act("reveal", actor, (e.Top(_, e.Place(owner=owner)),), e.Ref() as shown) if owner in (actor, None):
                verbs = [act.verb for act in find(steps[index + 1 :], i.Act) if shown in find(act.objects[:1], e.Ref)]
                if verbs[:1] in (["play"], ["choose"]) and "play" in verbs[:-1] and _takes_the_rest(steps[-1], shown):
                    found.insert(index + 1, i.Act("move", actor, (shown, e.Place(_ASIDE, actor))))
    return found


def _takes_the_rest(step: i.Instruction, shown: e.Ref) -> bool:
    rest = step.objects[0] if isinstance(step, i.Act) and step.objects else None
    rest = rest.among if isinstance(rest, e.Pick) and rest.most == e.Count(rest.among) else rest
    if not isinstance(rest, e.Select):
        return False
    others = [test for test in e.conjuncts(rest.test) if test != e.Among(shown)]
    return e.Among(shown) in e.conjuncts(rest.test) and all(isinstance(test, e.Not) for test in others)
