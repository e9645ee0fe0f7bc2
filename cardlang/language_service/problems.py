"""Finds the mistakes in every game that has a file open, and where in an editor each is to be shown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cardlang.authoring.problems import has_playable_rulings
from cardlang.diagnostics import Diagnostic
from cardlang.language_service.analysis import Analysis
from cardlang.language_service.documents import TOP, Span
from cardlang.language_service.workspace import Place, Workspace, is_block_file, path_of
from cardlang.sources.files import resolved
from cardlang.sources.games import STANDARD_RULES


class Problem(NamedTuple):
    span: Span
    diagnostic: Diagnostic

    @property
    def text(self) -> str:
        """An editor cannot underline a cell, so a mistake in one says where it is."""
        one, path = self.diagnostic, path_of(self.diagnostic.location)
        place = f"{one.location}, in {one.card}" if one.card else str(one.location)
        return "\n".join(filter(None, (one.message, place if path and not is_block_file(path) else None, one.hint)))


def _analyses(workspace: Workspace) -> Iterator[tuple[Analysis, list[Path]]]:
    """The standard vocabulary is opened only to be read, and is no game."""
    for files in workspace.games().values():
        if resolved(STANDARD_RULES) not in files:
            yield workspace.analysis(files[0]), files


def playing_rulings(workspace: Workspace) -> Iterator[object]:
    """Plays those not yet played, and gives way after each, since all of them together can take seconds."""
    for analysis, _ in _analyses(workspace):
        yield from analysis.playing_rulings()


def awaits_rulings(path: Path) -> bool:
    return path.suffix.lower() == ".rulings"


def problems(workspace: Workspace) -> dict[Path, list[Problem]]:
    """By file, with the failures of the rulings that have been played so far."""
    found: dict[Path, dict[Problem, None]] = defaultdict(dict)
    for analysis, files in _analyses(workspace):
        failures = (failure for verdict in analysis.verdicts for failure in verdict.failures)
        for one in (*analysis.diagnostics, *failures):
            for path, span in _places(one, analysis, files, workspace):
                found[path][Problem(span, one)] = None
    return {path: list(own) for path, own in found.items()}


def problems_at(workspace: Workspace, path: Path, span: Span) -> list[Problem]:
    """Those on the lines of a span. A ruling there is played now, if it has not been yet."""
    analysis, document = workspace.analysis(path), workspace.document(path)
    found = list(analysis.diagnostics)
    block = document.block_at(span.start.line)
    if block and block.kind == "Ruling" and has_playable_rulings(analysis.design):
        found += analysis.proofreader.referee.judge(block).failures
    lines = range(span.start.line + 1, span.end.line + 2)
    return [
        Problem(document.span(one.location), one)
        for one in found
        if one.line in lines and path_of(one.location) == path
    ]


def _places(one: Diagnostic, analysis: Analysis, files: list[Path], workspace: Workspace) -> Iterable[Place]:
    """One that is about the whole game goes on its "Game:" line or, if it has none, on each of its open files."""
    header = analysis.design.sources.header
    if one.code == "unplayed-rulings":
        return [Place(path, TOP) for path in filter(awaits_rulings, files)]
    for at in (one.location, *([header.title.locate()] if header else ())):
        if (place := workspace.place(at)) and workspace.exists(place.path):
            return [place]
    return [Place(path, TOP) for path in files]
