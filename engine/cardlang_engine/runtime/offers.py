"""Steps for a choice between instructions, offered as one flat list of concrete moves."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.runtime.acts import ActSteps
from cardlang_engine.runtime.openings import is_choice, possible
from cardlang_engine.runtime.position import PRESET, Frame, Position, Step
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import PASS, Choice, Option, Origin

if TYPE_CHECKING:
    from cardlang_engine.runtime.control import Setting

Opening = Callable[[Position, Frame], list[Option]]


def lead_of(instruction: i.Instruction) -> i.Instruction:
    """The instruction that an option starts with."""
    match instruction:
        case i.Sequence((first, *_)) | i.Attempt(first) | i.If(_, first, i.NOTHING):
            return lead_of(first)
    return instruction


def guard_of(instruction: i.Instruction, q: Queries, whole: bool = False) -> str:
    """What must hold, besides there being something to pick, before an option's first act is reached."""
    match instruction:
        case i.Act(objects=(e.Pick(least=1), *_)) if instruction.actor == e.YOU:
            return "True"
        case _ if whole:
            return possible(q, instruction, True)
        case i.Sequence((first, *_)):
            return guard_of(first, q)
        case i.Attempt(first, cost=cost):
            return guard_of(first, q, cost)
        case i.If(condition, first, i.NOTHING):
            return f"{q.test(condition)} and {guard_of(first, q)}"
    return "True"


def choice_for(option: i.Instruction, branch: int) -> Choice:
    return PASS if isinstance(option, i.Pass) else Choice(getattr(lead_of(option), "verb", None), option, branch)


def _opening(option: i.Instruction, branch: int, offer: i.Offer, setting: Setting) -> Opening:
    q = setting.queries
    lead = lead_of(option)
    choice = choice_for(option, branch)
    if isinstance(lead, i.Act) and opens_with_a_pick(option, offer):
        guard = setting.query(guard_of(option, q, setting.whole))
        options = ActSteps(lead, setting, lambda s, v: None).opening(choice)
        return lambda s, v: options(s, v) if guard(s, v) else []
    can = setting.query(possible(q, option, setting.whole))
    actor = setting.query(q.one(lead.actor if isinstance(lead, i.Act) else offer.chooser))
    objects = setting.query(known_objects(lead, q))
    return lambda s, v: [(choice, actor(s, v), objects(s, v))] if can(s, v) else []


def opens_with_a_pick(option: i.Instruction, offer: i.Offer) -> bool:
    """Whether taking the option and picking its first objects are one decision."""
    act = lead_of(option)
    if not isinstance(act, i.Act) or act.actor != offer.chooser:
        return False
    first = act.objects[0] if act.objects else None
    by_chance = isinstance(first, e.Top) or (isinstance(first, e.Pick) and first.random)
    return any(map(is_choice, act.objects)) and not by_chance


def known_objects(lead: i.Instruction, q: Queries) -> str:
    """The objects of an act that leaves nothing to choose or to chance, so that its option can name them."""
    if not isinstance(lead, i.Act) or not lead.objects:
        return "()"
    if any(isinstance(value, e.Top | e.Pick) for value in lead.objects):
        return "()"
    kinds = [parameter.kind for parameter in q.program.verbs[lead.verb].parameters]
    first = q.value(lead.objects[0], kinds[0])
    with q.binding([(lead.result, first)]):
        known = "".join(f"{q.value(value, kind)}, " for value, kind in zip(lead.objects, kinds, strict=True))
    return f"(({known}) if len({q.candidates(lead.objects[0], kinds[0])}) == 1 else ())"


def offer_steps(offer: i.Offer, setting: Setting, then: Step, declined: Step) -> Step:
    q = setting.queries
    decisions, origin = q.program.decisions, Origin(offer, q)
    taken_at = q.entry()
    chooser = setting.query(q.one(offer.chooser))
    openings = [_opening(option, branch, offer, setting) for branch, option in enumerate(offer.options)]
    presets = [opens_with_a_pick(option, offer) for option in offer.options]
    passing = next((n for n, option in enumerate(offer.options) if isinstance(option, i.Pass)), None)

    def start(s: Position, v: Frame) -> Step:
        v[taken_at] = ()
        return ask if chooser(s, v) or offer.chooser == e.YOU else decline

    def ask(s: Position, v: Frame) -> Step | None:
        who, taken = chooser(s, v), v[taken_at]
        options = [o for n, opening in enumerate(openings) if n not in taken for o in opening(s, v)]
        if offer.optional and not taken and passing is None:
            options.append((PASS, who, ()))
        if not options:
            return then if taken else decline
        return decisions.ask(s, v, who, options, chosen, setting.response and offer.optional, origin)

    def chosen(s: Position, v: Frame) -> Step:
        assert s.chosen is not None
        branch = passing if s.chosen[0] is PASS else s.chosen[0].branch
        if branch is None:
            return decline
        v[taken_at] += (branch,)
        v[PRESET] = s.chosen if presets[branch] else None
        return branches[branch]

    def decline(s: Position, v: Frame) -> Step:
        setting.fall_short(v)
        return declined

    def following(s: Position, v: Frame) -> Step:
        return ask if len(v[taken_at]) < offer.count else then

    branches = [setting.lower(option, then if offer.count == 1 else following) for option in offer.options]
    return start
