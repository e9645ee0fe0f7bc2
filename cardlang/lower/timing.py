"""Mends text that would come too late as it stands, since the cards that it needs would be gone."""

from attrs import evolve

from cardlang.lower.choosing import choice
from cardlang.lower.scope import Scope
from cardlang.resolve import verb_zones
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Trigger
from cardlang_engine.effects.trees import find, rewrite
from cardlang_engine.rulebook import TURN

_ASIDE = "aside"
_BESIDE = ("attachment", "host", "neighbour", "left", "right")
_IS_THIS = e.Among(e.THIS)


def before_leaving(ability: Ability, phase: str) -> Ability:
    """A card that leaves play in the Turn's last phase is still heard at the end of the Turn."""
    match ability:
        case Trigger(i.Moment(ending, True, whose), body) if ending in (TURN, phase):
            later = i.Lasting(Trigger(i.Moment(ending, True), body), None, once=True)
            return evolve(ability, event=i.Moment(phase, False, whose), body=later)
    return ability


def with_its_own_part(ability: Ability) -> list[Ability]:
    """A card hears of itself wherever it is, so "when this or another Beast enters play" is two triggers."""
    match ability:
        case Trigger(e.Pattern(objects=(e.Role(e.AnyOf(tests)) as role, *rest)) as event) if _IS_THIS in tests:
            others = e.all_of([e.any_of(test for test in tests if test != _IS_THIS), e.Not(_IS_THIS)])
            events = (evolve(event, objects=(evolve(role, test=test), *rest)) for test in (_IS_THIS, others))
            return [evolve(ability, event=one) for one in events]
    return [ability]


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


def asks_who_has(node: object) -> bool:
    return isinstance(node, e.Related) and node.relation not in ("opponent", "teammate") and node.of != e.YOU


def holder_noted(steps: tuple[i.Instruction, ...], scope: Scope) -> list[i.Instruction]:
    """In "Remove a Beast from the game. Its controller gains 1 fame", that is whoever had it before."""
    for index, step in enumerate(steps):
        match step:
            case i.Act(verb, actor, (e.Ref() | e.Pick(_, 1, 1) as first, *others), e.Ref() as result):
                card, later = first if isinstance(first, e.Ref) else result, steps[index + 1 :]
                same = [card, *(act.result for act in find(later, i.Act) if act.objects[:1] == (card,))]
                asked = [one for one in find(later, e.Related) if one.of in same and one.relation in _lost(step, scope)]
                if asked and not any(one.things == card and one.plural for one in scope.referents):
                    holders = {
                        evolve(one, of=card): scope.fresh("them" if one.relation in _BESIDE else "that player")
                        for one in asked
                    }
                    names = {one: holders[evolve(one, of=card)] for one in asked}
                    choosing = [] if card == first else [i.Act("choose", actor, (first,), card)]
                    noting = [
                        choice(one.relation not in _BESIDE, scope.you, one, name) for one, name in holders.items()
                    ]
                    act = i.Act(verb, actor, (card, *others), result if card == first else None, step.aim, step.source)
                    return [*steps[:index], *choosing, *noting, act, *holder_noted(_swapped(later, names), scope)]
    return list(steps)


def _swapped(steps: tuple[i.Instruction, ...], names: dict[e.Related, e.Ref]) -> tuple[i.Instruction, ...]:
    return rewrite(steps, lambda node: names.get(node, node) if isinstance(node, e.Related) else node)


def _lost(act: i.Act, scope: Scope) -> tuple[str, ...]:
    """What can no longer be told of a card afterwards. One from a shared deck is owned by whoever has it."""
    places, zones = find(act.objects[1:], e.Place), verb_zones.zones_of(act.verb, scope)
    goes_to = [scope.vocabulary.zones[place.zone] for place in places] or zones
    beside = _BESIDE * (bool(goes_to) and not any(zone.table for zone in goes_to))
    holders: list[object] = [place.owner for place in places]
    if None in (holders or [zone.holder for zone in zones]):
        return "controller", "owner", *beside
    return ("owner",) * (act.verb == "take control of") + beside
