"""The intermediate form: statements over Python expressions, in which `$3` is the routine's third variable.

Only numbers and names made here go into it. A designer's words never do: whatever carries them is a constant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from attrs import Factory, define

from cardlang_engine.state.shapes import Shape

ALWAYS = ("True", "(True)")


@define
class Set:
    """Its value can be worked out again with no harm done."""

    target: str
    value: str


@define
class Do:
    """It may stop to ask for chance or a fact, but only before it has changed anything."""

    source: str


@define
class Branch:
    condition: str
    then: Block = Factory(list)
    otherwise: Block = Factory(list)


@define
class While:
    condition: str
    body: Block = Factory(list)


@define
class Each:
    target: str
    values: str
    body: Block = Factory(list)


@define
class Jump:
    word: str  # "break" or "continue"


@define
class Return:
    value: str


@define
class Call:
    routine: str
    arguments: Sequence[str]
    result: str | None


@define
class Ask:
    """`details` are the rest of the `Decision`, for a driver that is stopped by it."""

    result: str
    options: str
    player: str
    details: str


@define
class Pause:
    """Shows a driver something that needs no answer. A playout goes straight past."""

    waiting: str


@define
class Guarded:
    """Text that ends this phase cuts the body short, and `recovery` then runs."""

    phase: str
    constant: str
    body: Block = Factory(list)
    recovery: Block = Factory(list)


Statement: TypeAlias = Set | Do | Branch | While | Each | Jump | Return | Call | Ask | Pause | Guarded
Block: TypeAlias = list[Statement]


class Routine:
    """Lowered, and given to a backend, when first needed. `name` is its card, rule or phase.

    `run` takes the position and the arguments, and never pauses. `frame` takes the arguments, and gives a new frame.
    """

    run: Callable[..., Any]
    frame: Callable[..., list[Any]]

    def __init__(self, name: str) -> None:
        self.name = name


# Python compiles at most 20 loops, and 100 blocks, inside each other. One instruction can add several of each.
_MOST_LOOPS, _MOST_DEPTH, _MOST_STATEMENTS = 8, 50, 1_500


class Code:
    """One routine as it is written. A `hurried` one is for playouts alone, and may take shortcuts.

    It keeps no log, but may keep a trace.
    """

    def __init__(self, hurried: bool, traced: bool = False) -> None:
        self.hurried, self.logged, self.traced = hurried, not hurried, hurried and traced
        self.body: Block = []
        self.shapes: list[Shape | None] = [None]  # by variable
        self.parameters = 0
        self.verbs: list[str] = []  # those that are being written in line, outermost first
        self._block = self.body
        self._depth = self._loops = self._size = 0

    @property
    def is_full(self) -> bool:
        return self._loops > _MOST_LOOPS or self._depth > _MOST_DEPTH or self._size > _MOST_STATEMENTS

    @property
    def is_deep(self) -> bool:
        return self._loops > _MOST_LOOPS or self._depth > _MOST_DEPTH

    def variable(self, shape: Shape | None = None) -> str:
        self.shapes.append(shape)
        return f"${len(self.shapes) - 1}"

    def parameter(self, shape: Shape | None = None) -> str:
        self.parameters += 1
        return self.variable(shape)

    def add(self, statement: Statement) -> None:
        self._block.append(statement)
        self._size += 1

    def do(self, *sources: str) -> None:
        for source in sources:
            self.add(Do(source))

    def set(self, target: str, value: str) -> None:
        self.add(Set(target, value))

    def new(self, value: str, shape: Shape | None = None) -> str:
        self.set(variable := self.variable(shape), value)
        return variable

    def hold(self, value: str, shape: Shape | None = None) -> str:
        """A name for the value that an expression has now. It must not be assigned to."""
        return value if value.strip("$K(-)").isdigit() else self.new(value, shape)

    def made(self, source: str, shape: Shape | None = None) -> str:
        """The same, for an expression that changes something."""
        self.do(f"{(variable := self.variable(shape))} = {source}")
        return variable

    def call(self, routine: str, *arguments: str, result: str | None = None) -> None:
        self.add(Call(routine, arguments, result))

    def ask(self, result: str, options: str, player: str, details: str) -> None:
        self.add(Ask(result, options, player, details))

    def jump(self, word: str, condition: str = "True") -> None:
        with self.when(condition):
            self.add(Jump(word))

    def give(self, value: str) -> None:
        self.add(Return(value))

    @contextmanager
    def within(self, block: Block, loops: int = 0, nests: bool = True) -> Iterator[None]:
        outer, self._block = self._block, block
        self._depth, self._loops = self._depth + nests, self._loops + loops
        yield
        self._block, self._depth, self._loops = outer, self._depth - nests, self._loops - loops

    @contextmanager
    def when(self, *conditions: str) -> Iterator[Block]:
        """Gives the block for otherwise, to be written `within`."""
        needed = [condition for condition in conditions if condition not in ALWAYS]
        if "False" in needed:
            otherwise = self.here()
            with self.within([]):
                yield otherwise
        elif needed:
            self.add(branch := Branch(" and ".join(needed)))
            with self.within(branch.then):
                yield branch.otherwise
        else:
            yield []

    @contextmanager
    def loop(self, condition: str = "True") -> Iterator[None]:
        self.add(loop := While(condition))
        with self.within(loop.body, 1):
            yield

    @contextmanager
    def each(self, values: str, shape: Shape | None = None, target: str | None = None) -> Iterator[str]:
        self.add(loop := Each(target or self.variable(shape), values))
        with self.within(loop.body, 1):
            yield loop.target

    def here(self) -> Block:
        """A place for statements that are not known yet."""
        self.add(place := Branch("True"))
        return place.then
