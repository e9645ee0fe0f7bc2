"""Puts the language service's paths, points and edits into the protocol's terms, and back."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from cardlang.language_service.documents import Document, Point, Span, TextEdit
from cardlang.language_service.highlighting import Highlight, Role
from cardlang.language_service.problems import Problem
from cardlang.language_service.workspace import Workspace, is_block_file
from cardlang.sources.files import resolved

_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
# Only the protocol's standard types, which every theme has a colour for.
_TOKEN_TYPES: dict[Role, str] = {
    "comment": "comment",
    "kind": "keyword",
    "key": "property",
    "card": "string",
    "verb": "function",
    "type": "type",
    "measure": "enumMember",
    "word": "macro",
    "number": "number",
}
LEGEND = lsp.SemanticTokensLegend([_TOKEN_TYPES[role] for role in get_args(Role)], [])


def path_of(uri: str) -> Path | None:
    """None for anything but a block file."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return resolved(Path(path)) if path and is_block_file(Path(path)) else None


class Translator:
    """A client counts columns in the units that it has chosen, and knows each open file by its own spelling of it."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.codec = workspace, PositionCodec()
        self.uris: dict[Path, str] = {}

    def uri(self, path: Path) -> str:
        return self.uris.get(path) or path.as_uri()

    def point(self, document: Document, position: lsp.Position) -> Point:
        line = min(position.line, len(document.lines) - 1)
        within = lsp.Position(0, min(position.character, self.codec.client_num_units(document.lines[line])))
        return Point(line, self.codec.position_from_client_units([document.lines[line]], within).character)

    def span(self, document: Document, stretch: lsp.Range) -> Span:
        return Span(self.point(document, stretch.start), self.point(document, stretch.end))

    def ranges(self, path: Path, spans: Iterable[Span]) -> list[lsp.Range]:
        lines = self.workspace.document(path).lines if is_block_file(path) else []

        def position(line: int, column: int) -> lsp.Position:
            return lsp.Position(line, column and self.codec.client_num_units(lines[line][:column]))

        return [lsp.Range(position(*start), position(*end)) for start, end in spans]

    def range(self, path: Path, span: Span) -> lsp.Range:
        return self.ranges(path, [span])[0]

    def diagnostics(self, path: Path, problems: list[Problem]) -> list[lsp.Diagnostic]:
        ranges = self.ranges(path, (one.span for one in problems))
        return [
            lsp.Diagnostic(at, one.text, _SEVERITIES[one.diagnostic.severity], one.diagnostic.code, source="cardlang")
            for one, at in zip(problems, ranges, strict=True)
        ]

    def edits(self, edits: list[TextEdit]) -> lsp.WorkspaceEdit:
        changes = {}
        for path in dict.fromkeys(edit.path for edit in edits):
            own = [edit for edit in edits if edit.path == path]
            ranges = self.ranges(path, (edit.span for edit in own))
            changes[self.uri(path)] = [lsp.TextEdit(at, edit.text) for edit, at in zip(own, ranges, strict=True)]
        return lsp.WorkspaceEdit(changes)

    def tokens(self, document: Document, highlights: Iterable[Highlight]) -> lsp.SemanticTokens:
        data, last_line, last_start = [], 0, 0
        for line, start, end, role in highlights:
            start, end = (self.codec.client_num_units(document.lines[line][:column]) for column in (start, end))
            shift = start - last_start if line == last_line else start
            data += [line - last_line, shift, end - start, get_args(Role).index(role), 0]
            last_line, last_start = line, start
        return lsp.SemanticTokens(data)
