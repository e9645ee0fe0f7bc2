"""Asks questions of a game from outside its rules, as a ruling does."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.game import Game, Luck
from cardlang_engine.ir.asking import lead_of
from cardlang_engine.ir.dice import faces_of
from cardlang_engine.ir.queries import Queries
from cardlang_engine.rulebook import OTHER, SUBJECT, Fact
from cardlang_engine.state.listeners import Event
from cardlang_engine.waiting import Decision, Option, Question


def _evaluate(
    game: Game, key: Hashable, write: Callable[[Queries], str], event: Event = (), you: int = 0, this: int = 0
) -> Any:
    program, s = game.program, game.position
    return program.once(("probe", key), lambda: program.query(write, "event"))(s, you or s.active, this, event)


def holds(game: Game, test: e.Test, entity: int = 0) -> bool:
    return bool(_evaluate(game, ("test", test), lambda q: q.test(test, "event[0]"), (entity,)))


def amount(game: Game, wanted: e.Amount, name: e.Ref | None = None, entity: int = 0) -> int:
    """`name` stands for the entity."""

    def write(q: Queries) -> str:
        with q.binding([(name, "event[0]")]):
            return q.amount(wanted)

    return int(_evaluate(game, (wanted, name), write, (entity,)))


def things(game: Game, wanted: e.Things, you: int = 0, this: int = 0) -> Sequence[int]:
    return tuple(_evaluate(game, ("things", wanted), lambda q: q.many(wanted), (), you, this))


def fits(game: Game, pattern: e.Pattern, event: Event) -> bool:
    """Whether an event passes a pattern's tests. One that lacks an object fails any test of it."""
    if any(role.test is not None for role in pattern.objects[len(event) - 2 :]):
        return False
    return bool(_evaluate(game, pattern, lambda q: q.pattern(pattern, "event"), event))


def simulated(game: Game, question: Question, luck: Luck) -> int:
    """Which answer a simulated table gives: the nearest to what the fact's own text works out, or else any."""
    fact, program = question.fact, game.program
    if fact.simulated is None:
        return luck(len(question.options))
    dice = [(faces_of(roll.die, program), amount(game, roll.count)) for roll in fact.rolls]
    rolls = [[faces[luck(len(faces))] for _ in range(count)] for faces, count in dice]
    s, simulation = (
        game.position,
        program.once(
            ("simulated", fact.name), lambda: program.query(partial(_simulation, fact), "about, other, rolls")
        ),
    )
    wanted = simulation(s, s.active, 0, question.about, question.other, rolls)
    return min(range(len(question.options)), key=lambda n: abs(question.options[n] - wanted))


def _simulation(fact: Fact, q: Queries) -> str:
    names = [(roll.result, f"rolls[{n}]") for n, roll in enumerate(fact.rolls)]
    with q.binding([(SUBJECT, "about"), (OTHER, "other"), *names]):
        return q.amount(fact.simulated or 0)


def is_blind(game: Game, option: Option) -> bool:
    """Whether chance will say which card this option of the waiting decision gives."""
    assert isinstance(game.waiting, Decision)
    return len(game.program.decisions.blind(game.position, option, game.waiting.options)) > 1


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
