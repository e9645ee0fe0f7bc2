"""Lowers a choice between instructions, which is offered as one flat list of concrete moves."""

from contextlib import nullcontext

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.ir.asking import OPTIONS, add_option, add_options, ask, lead_of
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.legal_moves import is_choice, possible
from cardlang_engine.ir.queries import Queries
from cardlang_engine.ir.scope import Scope, lower
from cardlang_engine.state import shapes
from cardlang_engine.waiting import PASS, Choice

DECLINED = -2


def _guard_of(instruction: i.Instruction, q: Queries, whole: bool = False) -> str:
    """What must hold, besides there being something to pick, before an option's first act is reached."""
    match instruction:
        case i.Act(objects=(e.Pick(least=1), *_)) if instruction.actor == e.YOU:
            return "True"
        case _ if whole:
            return possible(q, instruction, True)
        case i.Sequence((first, *_)):
            return _guard_of(first, q)
        case i.Attempt(first, cost=cost):
            return _guard_of(first, q, cost)
        case i.If(condition, first, i.NOTHING):
            return f"{q.test(condition)} and {_guard_of(first, q)}"
    return "True"


def opens_with_a_pick(option: i.Instruction, offer: i.Offer) -> bool:
    """Whether taking the option and picking its first objects are one decision."""
    act = lead_of(option)
    if not isinstance(act, i.Act) or act.actor != offer.chooser:
        return False
    first = act.objects[0] if act.objects else None
    by_chance = isinstance(first, e.Top) or any(isinstance(one, e.Pick) and one.random for one in act.objects)
    return any(map(is_choice, act.objects)) and not by_chance


def _known_objects(lead: i.Instruction, q: Queries) -> str:
    """The objects of an act that leaves nothing to choose or to chance, so that its option can name them."""
    if not isinstance(lead, i.Act) or not lead.objects or any(isinstance(one, e.Top | e.Pick) for one in lead.objects):
        return "()"
    kinds = q.program.actions[lead.verb].kinds
    with q.binding([(lead.result, q.value(lead.objects[0], kinds[0]))]):
        known = tupled(map(q.value, lead.objects, kinds))
    return f"({known} if len({q.candidates(lead.objects[0], kinds[0])}) == 1 else ())"


def can_decline(offer: i.Offer) -> bool:
    return offer.optional or i.Pass() in offer.options


def choose(w: Scope, offer: i.Offer, branch: str, chosen: str, taken: str | None = None) -> None:
    """Sets `branch` to the number of the option that is taken, which is PASS's for passing, or else DECLINED."""
    out = w.out
    who, options = out.hold(w.one(offer.chooser), shapes.cards), out.new("[]", OPTIONS)
    can_pass = can_decline(offer) and w.aim == "0" and not w.program.decisions.duties
    idly = w.program.rulebook.any_option and w.text.on_a_card and not (can_decline(offer) or w.whole)
    present = [who] * (offer.chooser != e.YOU)
    with out.when(*present):
        for number, option in enumerate(offer.options):
            lead = lead_of(option)
            choice = PASS if isinstance(option, i.Pass) else Choice(getattr(lead, "verb", None), option, number)
            with out.when(f"{choice.branch} not in {taken}" if taken else "True"):
                if isinstance(lead, i.Act) and opens_with_a_pick(option, offer):
                    with out.when(_guard_of(option, w, w.whole)):
                        add_options(w, lead, choice, who, options, can_pass and not taken)
                else:
                    actor = w.one(lead.actor) if isinstance(lead, i.Act) else who
                    with out.when("True" if idly and taken else possible(w, option, w.whole)):
                        add_option(w, options, choice, actor, _known_objects(lead, w))
        if idly and not taken:
            with out.when(f"len({{option[0].branch for option in {options}}}) < {len(offer.options):d}"):
                add_option(w, options, PASS, who)
        if offer.optional and i.Pass() not in offer.options:
            with out.when(f"not {taken}" if taken else "True"):
                add_option(w, options, PASS, who)
    with out.when("True" if offer.optional and not (present or taken) else options) as otherwise:
        out.set(branch, f"{ask(w, who, options, offer, chosen)}[0].branch")
    with out.within(otherwise):
        out.set(branch, str(DECLINED))


def branch_of(offer: i.Offer, number: int) -> int:
    return PASS.branch if isinstance(offer.options[number], i.Pass) else number


def write_offer(w: Scope, offer: i.Offer) -> str:
    """Gives a test of whether anything was taken."""
    out = w.out
    branch, chosen = out.variable(), out.variable(shapes.option)
    taken = out.new("()") if offer.count > 1 else None
    with out.loop(f"len({taken}) < {offer.count:d}") if taken else nullcontext():
        choose(w, offer, branch, chosen, taken)
        rest = out.here()
        for number, option in enumerate(offer.options):
            with out.within(rest, nests=False), out.when(f"{branch} == {branch_of(offer, number)}") as rest:
                w.write(option, chosen if opens_with_a_pick(option, offer) else None)
        with out.within(rest, nests=False):
            with out.when(f"not {taken}" if taken else "True"):
                w.fall_short()
            if taken:
                out.jump("break")
        if taken:
            out.set(taken, f"{taken} + ({branch},)")
    return taken or f"{branch} >= 0"


@lower.register
def _offer(offer: i.Offer, w: Scope, preset: str | None) -> None:
    if offer.options or not w.out.hurried:  # an offer of nothing only makes a game stop
        write_offer(w, offer)
    else:
        w.fall_short()
