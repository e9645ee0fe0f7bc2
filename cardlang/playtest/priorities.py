"""A bot that follows a strategy: it takes the first of its priorities that the decision offers."""

from collections.abc import Callable
from functools import partial
from random import Random

from cardlang.compiler.strategies import Priority, Strategy
from cardlang.diagnostics import error
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.game import Game
from cardlang_engine.playouts.running import Seat
from cardlang_engine.redealing import redealt
from cardlang_engine.runtime.hooks import context
from cardlang_engine.runtime.offers import lead_of
from cardlang_engine.runtime.program import Program
from cardlang_engine.runtime.queries import Queries
from cardlang_engine.waiting import PASS, Choice, Decision

_OR_ELSE_PASS = Priority(e.ALWAYS, i.Pass())


class StrategyBot:
    """With no priority on offer it passes. Among equal moves, or where it cannot pass, it picks at random.

    A strategy that asks about what may be hidden is answered from a guess.
    """

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy
        self._program: Program | None = None
        self._peeks = False
        self._choose: Callable[..., int]

    def __reduce__(self) -> tuple[type, tuple[Strategy]]:
        return StrategyBot, (self.strategy,)

    def prepare(self, program: Program) -> None:
        """The program may be of another version of the game than the strategy was written for."""
        try:
            wanted = [_matching(one, Queries(program)) for one in (*self.strategy.priorities, _OR_ELSE_PASS)]
        except KeyError as missing:
            message = f'The strategy "{self.strategy.name}" uses "{missing.args[0]}", which one of the versions lacks'
            raise error("unknown-word", message, None, "Compare them with another bot.") from None
        best = f"best = {' or '.join([*wanted, 'range(len(options))'])}"
        one = "return best[0] if len(best) == 1 else best[int(fraction() * len(best))]"
        self._choose = program.procedure("s, v, fraction, options", [best, one])
        self._program, self._peeks = program, _could_peek(self.strategy, program)

    def __call__(self, game: Game, decision: Decision, random: Random) -> int:
        if game.program is not self._program:
            self.prepare(game.program)
        if self._peeks:
            game = redealt(game, decision.player, random)
        return self._choose(game.position, context(decision.player, 0), random.random, game.waiting.options)

    def seat(self, game: Game, player: int, random: Random) -> Seat | None:
        if game.program is not self._program:
            self.prepare(game.program)
        return None if self._peeks else partial(self._choose, game.position, context(player, 0), random.random)


def _could_peek(strategy: Strategy, program: Program) -> bool:
    layout = program.layout

    def in_sight(cards: e.Select) -> bool:
        tests = list(e.conjuncts(cards.test))
        zones = [layout.zones[test.zone] for test in tests if isinstance(test, e.Within)]
        if e.HeldBy(e.YOU) in tests:
            return any(zone.seen_by != "nobody" for zone in zones)
        return any(zone.seen_by == "everyone" and not (zone.table and layout.hiding) for zone in zones)

    counters = [layout.counters.get(measure.name) for measure in find(strategy, e.Measure)]
    hidden = [cards for cards in find(strategy, e.Select) if not (cards.players or in_sight(cards))]
    return bool(hidden) or any(counter and counter.secret for counter in counters)


def _matching(priority: Priority, q: Queries) -> str:
    """An expression for the numbers of the options that a priority asks for."""
    move, constant = priority.move, q.program.constant
    numbers = "[n for n in range(len(options)) if {}]"
    if isinstance(move, i.Pass):
        found = numbers.format(f"options[n][0] is {constant(PASS)}")
    else:
        kinds = [parameter.kind for parameter in q.program.verbs[move.verb].parameters]
        objects = [value.among if isinstance(value, e.Pick) else value for value in move.objects]
        tests = [f"options[n][0].verb == {constant(move.verb)}"]
        with q.binding([(move.result, "options[n][2][0]")]):
            for index, (value, kind) in enumerate(zip(objects, kinds, strict=True)):
                if isinstance(value, e.Top):
                    tests.append(f"{constant(_pile_of)}(options[n][0]) == {constant(value.place.zone)}")
                    break
                x = f"options[n][2][{index}]"
                among = value.among if isinstance(value, e.Extreme) else value
                if isinstance(among, e.Select):
                    fits = q.test(among.test, x)
                else:
                    fits = f"{x} in {q.candidates(among if among is not value else move.objects[index], kind)}"
                tests.append(f"len(options[n][2]) > {index} and {fits}")
        found = numbers.format(" and ".join(tests))
        for index, value in enumerate(objects):
            if isinstance(value, e.Extreme):  # the highest of those on offer, and not of all
                with q.binding([(value.each, f"options[n][2][{index}]")]):
                    found = f"{constant(_best)}({found}, lambda n: {q.amount(value.measure)}, {value.highest})"
    return f"({q.test(priority.condition)} and {found})"


def _best(numbers: list[int], measure: Callable[[int], int], highest: bool) -> list[int]:
    best = (max if highest else min)(map(measure, numbers), default=0)
    return [number for number in numbers if measure(number) == best]


def _pile_of(choice: Choice) -> str | None:
    lead = choice.instruction and lead_of(choice.instruction)
    top = lead.objects[0] if isinstance(lead, i.Act) and lead.objects else None
    return top.place.zone if isinstance(top, e.Top) else None
