"""How a command ends: words or one JSON document, then the exit status that its diagnostics call for."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click
from attrs import Factory, define

from cardlang.diagnostics import Diagnostic, InputError, Location, has_errors

if TYPE_CHECKING:
    from cardlang.compile.design import Design
    from cardlang.compile.loading import Edition


@define
class Report:
    data: dict[str, Any]
    lines: list[str] = Factory(list)
    diagnostics: list[Diagnostic] = Factory(list)
    opening: list[str] = Factory(list)  # said before the diagnostics

    def recall(
        self, edition: Edition, game: str, asked: object, work: Callable[[Design], None], reads_files: bool = False
    ) -> None:
        """`work` fills this in, unless it has done so before for the same game."""

        def filled(design: Design) -> Report:
            work(design)
            return self

        known = edition.worked_out(game, asked, filled, reads_files)
        self.data, self.lines, self.diagnostics, self.opening = (
            known.data,
            known.lines,
            known.diagnostics,
            known.opening,
        )


@contextmanager
def reported(as_json: bool, **empty: Any) -> Iterator[Report]:
    """`empty` is the document's shape, so that a script finds the same keys when the input is wrong."""
    report = Report(empty)
    try:
        yield report
    except InputError as mistake:
        if (first := mistake.diagnostics[0]).code == "unknown-role":  # the mistake is in the call, and not in a file
            raise click.BadParameter(f"{first.message}. {first.hint}", param_hint="--column") from None
        report.diagnostics += mistake.diagnostics
    except KeyboardInterrupt:
        report.diagnostics.append(Diagnostic("error", "interrupted", "Stopped before it was done"))
    except MemoryError:
        report.diagnostics.append(Diagnostic("error", "limit", "This is over the limit of this computer's memory"))
    except BrokenPipeError:
        raise  # there is nobody left to report to
    except OSError as failure:
        at = Location(str(failure.filename) if failure.filename else None)
        report.diagnostics.append(Diagnostic("error", "file-system", str(failure.strerror or failure), at))
    except Exception as fault:
        if os.environ.get("CARDLANG_TRACEBACK") or isinstance(fault, click.ClickException):
            raise
        hint = "The fault is cardlang's. To report it, run this again with CARDLANG_TRACEBACK=1 set."
        report.diagnostics.append(Diagnostic("error", "internal", "cardlang could not finish", hint=hint))
    diagnostics = list(dict.fromkeys(report.diagnostics))
    if as_json:
        click.echo(json.dumps(report.data | {"diagnostics": [one.as_json() for one in diagnostics]}, indent=2))
    else:
        if report.opening:
            click.echo("\n".join(report.opening) + "\n" * bool(diagnostics))
        for diagnostic in diagnostics:
            click.echo(f"{diagnostic}\n", err=True)
        for line in report.lines:
            click.echo(line)
    sys.exit(int(has_errors(diagnostics)))
