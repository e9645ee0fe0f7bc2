"""Keeps the language service told of an editor's buffers, and sends the editor each game's mistakes."""

import asyncio
import logging
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import FeatureNotificationError, JsonRpcException
from pygls.lsp.server import LanguageServer

from cardlang.editor.protocol import Translator, path_of
from cardlang.language_service.problems import awaits_rulings, playing_rulings, problems
from cardlang.language_service.workspace import Workspace

_PAUSE = 0.15  # seconds without a key, before the game is checked
_WATCHED = "**/*.{cards,rules,errata,rulings,csv,tsv,xlsx,xls,ods}"


class Refusal(JsonRpcException):
    """The editor shows its message. It is an answer and no fault, so it is kept out of the log."""

    CODE = lsp.LSPErrorCodes.RequestFailed.value


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would apply an edit by Python's line breaks, which are more than the protocol's.
        super().__init__("cardlang", version("cardlang"), lsp.TextDocumentSyncKind.Full)
        self.files = Workspace()
        self.terms = Translator(self.files)
        self._shown: dict[Path, list[lsp.Diagnostic] | None] = {}  # None once the text has changed
        self._checking: asyncio.Task[None] | None = None

    def begin(self) -> None:
        self.terms.codec = self.workspace.position_codec
        logging.getLogger("pygls.protocol.json_rpc").addFilter(
            lambda record: not (record.exc_info and isinstance(record.exc_info[1], Refusal))
        )
        watching = (self.client_capabilities.workspace or lsp.WorkspaceClientCapabilities()).did_change_watched_files
        if watching and watching.dynamic_registration:
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(_WATCHED)])
            registration = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(lsp.RegistrationParams([registration]))

    def changed(self, uri: str) -> None:
        if path := path_of(uri):
            self.terms.uris[path] = uri
            self.files.put(path, self.workspace.get_text_document(uri).source)
            self._shown[path] = None
            self.check_soon()

    def closed(self, uri: str) -> None:
        if path := path_of(uri):
            self.files.close(path)
            self.check_soon()

    def check_soon(self) -> None:
        """A check that is under way is of older text, and is dropped."""
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.get_running_loop().create_task(self._check())

    async def _check(self) -> None:
        await asyncio.sleep(_PAUSE)
        try:
            self._publish(rulings_too=False)
            for _ in playing_rulings(self.files):
                await asyncio.sleep(0.001)  # long enough for a waiting message to be read
            self._publish(rulings_too=True)
            if (asked := self.client_capabilities.workspace) and asked.semantic_tokens:
                if asked.semantic_tokens.refresh_support:  # a new word is coloured in the other files too
                    self.workspace_semantic_tokens_refresh(None)
        except Exception as fault:
            logging.getLogger(__name__).exception("The game could not be checked")
            self.report_server_error(fault, FeatureNotificationError)

    def _publish(self, rulings_too: bool) -> None:
        found = problems(self.files)
        for path in dict.fromkeys([*found, *self.files.opened, *self._shown]):
            now = self.terms.diagnostics(path, found.get(path, []))
            if now != self._shown.get(path) and (rulings_too or not awaits_rulings(path)):
                self._shown[path], uri = now, self.terms.uri(path)
                at = self.workspace.get_text_document(uri).version if path in self.files.opened else None
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, now, at))
