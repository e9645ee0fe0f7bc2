"""Asks questions of a game from outside its rules, as a ruling does."""

from collections.abc import Sequence
from typing import Any

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.game import Game, Luck
from cardlang_engine.rulebook import OTHER, SUBJECT
from cardlang_engine.runtime.dice import faces_of
from cardlang_engine.runtime.hooks import context
from cardlang_engine.runtime.offers import lead_of
from cardlang_engine.runtime.position import Event
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import Option, Question


def _evaluate(game: Game, source: str, event: Event = ()) -> Any:
    s = game.position
    return game.program.function("s, v, event", source)(s, context(s.active, 0), event)


def holds(game: Game, test: e.Test, entity: int = 0) -> bool:
    return bool(_evaluate(game, Queries(game.program).test(test, "event[0]"), (entity,)))


def amount(game: Game, wanted: e.Amount, name: e.Ref | None = None, entity: int = 0) -> int:
    """`name` stands for the entity."""
    queries = Queries(game.program)
    with queries.binding([(name, "event[0]")]):
        return int(_evaluate(game, queries.amount(wanted), (entity,)))


def things(game: Game, wanted: e.Things) -> Sequence[int]:
    return tuple(_evaluate(game, Queries(game.program).many(wanted)))


def fits(game: Game, pattern: e.Pattern, event: Event) -> bool:
    """Whether an event passes a pattern's tests. One that lacks an object fails any test of it."""
    if any(role.test is not None for role in pattern.objects[len(event) - 2 :]):
        return False
    return bool(_evaluate(game, Queries(game.program).pattern(pattern, "event"), event))


def simulated(game: Game, question: Question, luck: Luck) -> int:
    """Which answer a simulated table gives: the nearest to what the fact's own text works out, or else any."""
    fact, program = question.fact, game.program
    if fact.simulated is None:
        return luck(len(question.options))
    if fact.name not in program.simulations:
        q = Queries(program)
        names = [(roll.result, f"rolls[{n}]") for n, roll in enumerate(fact.rolls)]
        with q.binding([(SUBJECT, "about"), (OTHER, "other"), *names]):
            program.simulations[fact.name] = program.function("s, v, about, other, rolls", q.amount(fact.simulated))
    dice = [(faces_of(roll.die, program), amount(game, roll.count)) for roll in fact.rolls]
    rolls = [[faces[luck(len(faces))] for _ in range(count)] for faces, count in dice]
    s = game.position
    wanted = program.simulations[fact.name](s, context(s.active, 0), question.about, question.other, rolls)
    return min(range(len(question.options)), key=lambda n: abs(question.options[n] - wanted))


def could_take(game: Game, option: Option) -> Sequence[int]:
    """The cards that an option might take off the top of a pile, if that is what it starts with."""
    choice, actor, _ = option
    lead = choice.instruction and lead_of(choice.instruction)
    if not isinstance(lead, i.Act) or not lead.objects or not isinstance(top := lead.objects[0], e.Top):
        return ()
    s, layout = game.position, game.program.layout
    zones = layout.instances[top.place.zone]
    zone = zones.get(0) or zones.get(actor) or zones.get(s.player(actor), 0)
    cards, (low, high) = s.zones[zone], s.loose[zone]
    if not cards:
        return game.program.piles.supply(s, zone)
    if top.place.bottom:
        return cards[:high] if low == 0 < high else cards[:1]
    return cards[low:high] if low < high == len(cards) else cards[-1:]
