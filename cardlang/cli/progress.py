"""Shows on standard error how far long work has got."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from cardlang.playtest.lab.plans import Plan
    from cardlang.playtest.lab.running import Run


class Ticker:
    """Counts on standard error, once a second at most, so that a short run says nothing."""

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._open = False

    def __call__(self, what: str, done: int, total: int) -> None:
        finished = done == total
        if self._open if finished else time.monotonic() - self._last >= 1:
            self._last, self._open = time.monotonic(), not finished
            end = "\r" if sys.stderr.isatty() and not finished else "\n"
            click.echo(f"{done:,} of {total:,} {what}{end}", err=True, nl=False)


def learning_ticker() -> Callable[[float], None]:
    ticker = Ticker()
    return lambda part: ticker("parts of the game learned", int(100 * part), 100)


def run_with_a_bar(plan: Plan, games: int, jobs: int | None = None, cluster: str | None = None) -> Run:
    from cardlang.playtest.lab.running import run

    if sys.stderr.isatty():
        with click.progressbar(length=games, show_pos=True, file=sys.stderr) as bar:
            return run(plan, games, bar.update, jobs, cluster)
    ticker, done = Ticker(), 0

    def count(more: int) -> None:
        nonlocal done
        ticker("games", done := done + more, games)

    return run(plan, games, count, jobs, cluster)
