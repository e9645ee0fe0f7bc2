"""The messages that the server answers. Each is one call to the language service."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types as lsp

from cardlang.diagnostics import InputError
from cardlang.editor.protocol import LEGEND, path_of
from cardlang.editor.server import Refusal, Server
from cardlang.language_service import renames
from cardlang.language_service.documents import Document
from cardlang.language_service.highlighting import highlights
from cardlang.language_service.hover import hover
from cardlang.language_service.problems import problems_at
from cardlang.language_service.quick_fixes import quick_fixes

server = Server()
files, terms = server.files, server.terms


def _document(asked: lsp.TextDocumentIdentifier) -> Document | None:
    path = path_of(asked.uri)
    return files.document(path) if path else None


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except InputError as mistake:
        one = mistake.diagnostics[0]
        place = f" ({one.location})" * bool(one.location.file)
        raise Refusal(f"{one.message}{place}. {one.hint or ''}".strip()) from None


@server.feature(lsp.INITIALIZED)
def initialized(_asked: lsp.InitializedParams) -> None:
    server.begin()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def opened(asked: lsp.DidOpenTextDocumentParams) -> None:
    server.changed(asked.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def changed(asked: lsp.DidChangeTextDocumentParams) -> None:
    server.changed(asked.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def closed(asked: lsp.DidCloseTextDocumentParams) -> None:
    server.closed(asked.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def saved(_asked: lsp.DidSaveTextDocumentParams) -> None:
    server.check_soon()


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(_asked: lsp.DidChangeWatchedFilesParams) -> None:
    server.check_soon()


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION)
def completion(asked: lsp.CompletionParams) -> lsp.CompletionList | None:
    if (document := _document(asked.text_document)) is None:
        return None
    completions = files.words(document.path, wait=False).completions
    offers = completions.in_document(document, terms.point(document, asked.position))
    items = [
        lsp.CompletionItem(
            phrase.strip(), sort_text=f"{n:03}", text_edit=lsp.TextEdit(terms.range(document.path, at), phrase)
        )
        for n, (phrase, at) in enumerate(offers)
    ]
    return lsp.CompletionList(is_incomplete=True, items=items)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def meaning(asked: lsp.HoverParams) -> lsp.Hover | None:
    document = _document(asked.text_document)
    if document and (found := hover(document, terms.point(document, asked.position), files.words(document.path))):
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, found[0]), terms.range(document.path, found[1]))
    return None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(asked: lsp.DefinitionParams) -> list[lsp.Location]:
    document = _document(asked.text_document)
    places = files.definitions(document.path, terms.point(document, asked.position)) if document else []
    return [lsp.Location(terms.uri(path), terms.range(path, span)) for path, span in places]


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(asked: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder | None:
    if (document := _document(asked.text_document)) is None:
        return None
    with _refusing():
        _, span, name = renames.renamable(files, document.path, terms.point(document, asked.position))
    return lsp.PrepareRenamePlaceholder(terms.range(document.path, span), name)


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def rename(asked: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    if (document := _document(asked.text_document)) is None:
        return None
    with _refusing():
        return terms.edits(renames.rename(files, document.path, terms.point(document, asked.position), asked.new_name))


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
def fixes(asked: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    if (document := _document(asked.text_document)) is None:
        return []
    return [
        lsp.CodeAction(
            title, lsp.CodeActionKind.QuickFix, terms.diagnostics(document.path, [one]), edit=terms.edits([edit])
        )
        for one in problems_at(files, document.path, terms.span(document, asked.range))
        for title, edit in quick_fixes(one.diagnostic, document, files)
    ]


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
def colours(asked: lsp.SemanticTokensParams) -> lsp.SemanticTokens | None:
    if (document := _document(asked.text_document)) is None:
        return None
    return terms.tokens(document, highlights(document, files.words(document.path, wait=False).definitions))
