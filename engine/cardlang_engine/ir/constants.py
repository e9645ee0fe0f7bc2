"""Gives generated code its constants by name, and compiles it."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

_CONSTANT = re.compile(r"K(?<!\wK)(\d+)\b")


@lru_cache(maxsize=20_000)
def compiled(source: str) -> CodeType:
    return compile(source, "<rules>", "exec")


def deferred(owner: object, name: str, make: Callable[[], Callable[..., Any]]) -> None:
    """Gives the owner a function that is made when it is first called."""

    def first_time(*arguments: object) -> Any:
        if getattr(owner, name) is first_time:
            setattr(owner, name, make())
        return getattr(owner, name)(*arguments)

    setattr(owner, name, first_time)


class Constants:
    def __init__(self, names: Mapping[str, object]) -> None:
        self._names = names
        self._values: list[object] = []
        self._numbers: dict[int, str] = {}

    def constant(self, value: object) -> str:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = f"K{len(self._values)}"
            self._values.append(value)
        return self._numbers[id(value)]

    def value_of(self, source: str) -> object:
        """None for an expression that is no constant."""
        return self._values[int(source[1:])] if _CONSTANT.fullmatch(source) else None

    def define(self, source: str) -> dict[str, Any]:
        """Constants are numbered afresh, so that other games with the same text find it compiled."""
        parts = _CONSTANT.split(source)
        local = {number: f"K{at}" for at, number in enumerate(dict.fromkeys(parts[1::2]))}
        parts[1::2] = map(local.__getitem__, parts[1::2])
        namespace = {**self._names, **{name: self._values[int(number)] for number, name in local.items()}}
        exec(compiled("".join(parts)), namespace)
        return namespace

    def procedure(self, parameters: str, lines: Sequence[str]) -> Callable[..., Any]:
        source = "\n ".join([f"def procedure({parameters}):", *lines, "pass"])
        return self.define(source)["procedure"]  # type: ignore[no-any-return]

    def function(self, parameters: str, source: str) -> Callable[..., Any]:
        return self.procedure(parameters, [f"return {source}"])
