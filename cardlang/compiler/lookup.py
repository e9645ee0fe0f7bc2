"""Finds a declared name in a block's value, and keeps going after a mistake."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from attrs import evolve

from cardlang.diagnostics import Diagnostic, InputError
from cardlang.sources.passages import Passage
from cardlang.spelling import did_you_mean


@contextmanager
def reporting(problems: list[Diagnostic], card: str | None = None) -> Iterator[None]:
    """Notes a mistake and goes on, so that one run reports them all."""
    try:
        yield
    except InputError as mistake:
        problems.extend(evolve(diagnostic, card=card) for diagnostic in mistake.diagnostics)


def known_name(passage: Passage, name: str, known: Iterable[str], what: str) -> str:
    """The name as it was declared, whatever its letter case."""
    known = list(known)
    bare = re.sub(r"(?i)^(the|each|an?) ", "", name).casefold()
    for candidate in known:
        if candidate.casefold() in (name.casefold(), bare):
            return candidate
    hint = did_you_mean(name, known, f'To add it, write "{what.capitalize()}: {name}" in a .rules file.')
    raise passage.error(
        "unknown-word",
        f'"{name}" is not {"an" if what[0] in "aeiou" else "a"} {what} in this game',
        hint,
        name,
    )
