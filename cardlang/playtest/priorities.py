"""A bot that follows a strategy: it takes the first of its priorities that the decision offers."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from cardlang.compile.strategies import Priority, Strategy
from cardlang.diagnostics import error
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.game import Game, Seat
from cardlang_engine.ir.asking import lead_of
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.queries import Queries
from cardlang_engine.program import Program
from cardlang_engine.redealing import redealt
from cardlang_engine.waiting import PASS, Choice, Decision, Option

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
        self._interests: tuple[int, ...] = ()

    def __reduce__(self) -> tuple[type, tuple[Strategy]]:
        return StrategyBot, (self.strategy,)

    def prepare(self, program: Program) -> None:
        """The program may be of another version of the game than the strategy was written for."""
        try:
            searches = [_search(one, Queries(program)) for one in (*self.strategy.priorities, _OR_ELSE_PASS)]
        except KeyError as missing:
            message = f'The strategy "{self.strategy.name}" uses "{missing.args[0]}", which one of the versions lacks'
            raise error("unknown-word", message, None, "Compare them with another bot.") from None
        lines = ["best = []"]
        lines += [line for search in searches for line in search]
        self._choose = program.procedure(
            "s, you, this, fraction, options", [*lines, "return int(fraction() * len(options))"]
        )
        self._interests = _interests(self.strategy, program)
        self._program, self._peeks = program, _could_peek(self.strategy, program)

    def __call__(self, game: Game, decision: Decision, random: Random) -> int:
        if game.program is not self._program:
            self.prepare(game.program)
        if self._peeks:
            game = redealt(game, decision.player, random)
        return self._choose(game.position, decision.player, 0, random.random, game.waiting.options)

    def seat(self, game: Game, player: int, random: Random) -> Seat | None:
        if game.program is not self._program:
            self.prepare(game.program)
        choose = partial(self._choose, game.position, player, 0, random.random)
        return None if self._peeks else Seat(choose, self._interests)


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


def _search(priority: Priority, q: Queries) -> list[str]:
    """Lines that return the number of an option that the priority asks for, if there is one."""
    constant = q.program.constant
    lines = ["for option in options:", " choice, _, objects = option"]
    lines.append(f" if {_fits(priority.move, q)}: best.append(options.index(option))")
    for index, value in enumerate(_objects(priority.move)):
        if isinstance(value, e.Extreme):  # the highest of those on offer, and not of all
            with q.binding([(value.each, f"options[n][2][{index}]")]):
                lines.append(f"best = {constant(_best)}(best, lambda n: {q.amount(value.measure)}, {value.highest})")
    lines.append(f"if best: return best[0] if len(best) == 1 else {constant(_any_of)}(best, options, fraction)")
    return [f"if {q.test(priority.condition)}:", *(f" {line}" for line in lines)]


def _objects(move: i.Act | i.Pass) -> list[e.Value]:
    return [value.among if isinstance(value, e.Pick) else value for value in getattr(move, "objects", ())]


def _fits(move: i.Act | i.Pass, q: Queries) -> str:
    """A test of one option's `choice` and `objects`."""
    constant = q.program.constant
    if isinstance(move, i.Pass):
        return f"choice is {constant(PASS)}"
    kinds = [parameter.kind for parameter in q.program.verbs[move.verb].parameters]
    tests = [f"choice.verb == {constant(move.verb)}"]
    if (faces := _faces(move, q.program)) is not None:  # the quickest test, and most options fail it
        cards = frozenset(card for card in q.layout.cards if q.layout.face_of[card] in faces)
        tests.insert(0, f"objects and objects[0] in {constant(cards)}")
    with q.binding([(move.result, "objects[0]")]):
        for index, (value, kind) in enumerate(zip(_objects(move), kinds, strict=True)):
            if isinstance(value, e.Top):
                tests.append(f"{constant(_pile_of)}(choice) == {constant(value.place.zone)}")
                break
            x = f"objects[{index}]"
            among = value.among if isinstance(value, e.Extreme) else value
            if isinstance(among, e.Select):
                fits = q.test(among.test, x)
            else:
                fits = f"{x} in {q.candidates(among if among is not value else move.objects[index], kind)}"
            tests.append(f"len(objects) > {index} and {fits}")
    return " and ".join(tests)


def _faces(move: i.Act, program: Linker) -> set[int] | None:
    """The faces that a move's first object could have, where it is described as a kind of card."""
    first = next(iter(_objects(move)), None)
    among = first.among if isinstance(first, e.Extreme) else first
    if not isinstance(among, e.Select) or among.players:
        return None
    printed = e.all_of([part for part in e.conjuncts(among.test) if program.is_static(part, ())])
    return {number for number, face in enumerate(program.layout.faces) if face.fits(printed)}


def _interests(strategy: Strategy, program: Program) -> tuple[int, ...]:
    wanted = [_faces(one.move, program) for one in strategy.priorities if isinstance(one.move, i.Act)]
    return () if None in wanted else tuple(sorted({face for faces in wanted for face in faces or ()}))


def _any_of(numbers: list[int], options: Sequence[Option], fraction: Callable[[], float]) -> int:
    """The same pick in whatever order the options are listed."""
    return sorted(numbers, key=lambda number: options[number][2])[int(fraction() * len(numbers))]


def _best(numbers: list[int], measure: Callable[[int], int], highest: bool) -> list[int]:
    best = (max if highest else min)(map(measure, numbers), default=0)
    return [number for number in numbers if measure(number) == best]


def _pile_of(choice: Choice) -> str | None:
    lead = choice.instruction and lead_of(choice.instruction)
    top = lead.objects[0] if isinstance(lead, i.Act) and lead.objects else None
    return top.place.zone if isinstance(top, e.Top) else None
