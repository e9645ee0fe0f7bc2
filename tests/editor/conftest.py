"""A text editor in miniature, on the client of pygls. One `cardlang lsp` serves nearly all of the tests."""

import asyncio
import re
import sys
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

PATIENCE = 60  # seconds, after which the server is taken to hang


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z", text)


class Editor:
    """It counts columns by encoding the text, and so owes nothing to the server's own arithmetic."""

    def __init__(self, encoding):
        self.codec, self.width = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}[encoding]
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("tests", "1")
        self.buffers, self.versions, self.published, self.faults = {}, {}, {}, []
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda told: self.published.update({told.uri: told}))
        self.client.feature(lsp.WINDOW_SHOW_MESSAGE)(lambda told: self.faults.append(told.message))
        self.wait(self.client.start_io(sys.executable, "-m", "cardlang", "lsp"))
        offered = lsp.ClientCapabilities(general=lsp.GeneralClientCapabilities(position_encodings=[encoding]))
        self.capabilities = self.wait(self.client.initialize_async(lsp.InitializeParams(offered))).capabilities
        self.tell(self.client.initialized, lsp.InitializedParams())

    def wait(self, answer):
        return self.loop.run_until_complete(asyncio.wait_for(answer, PATIENCE))

    def tell(self, notify, params):
        async def telling():
            notify(params)

        self.wait(telling())

    def quit(self):
        self.wait(self.client.shutdown_async(None))
        self.tell(self.client.exit, None)
        self.wait(self.client.stop())
        self.loop.close()

    def uri(self, file):
        return Path(file).absolute().as_uri()

    def text(self, file):
        uri = file if str(file).startswith("file:") else self.uri(file)
        return self.buffers[uri] if uri in self.buffers else Path(to_fs_path(uri)).read_bytes().decode()

    def type(self, file, text=None):
        """Opens the file if need be, and gives it this text without saving it."""
        uri, text = self.uri(file), self.text(file) if text is None else text
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if uri in self.buffers:
            whole = [lsp.TextDocumentContentChangeWholeDocument(text)]
            changed = lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(version, uri), whole)
            self.tell(self.client.text_document_did_change, changed)
        else:
            opened = lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "cardlang", version, text))
            self.tell(self.client.text_document_did_open, opened)
        self.buffers[uri] = text

    def close(self, uri):
        del self.buffers[uri]
        self.tell(self.client.text_document_did_close, lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri)))

    def position(self, file, marked):
        """Where the "|" is, in the first place that the file has these words."""
        text = self.text(file)
        before = re.split(r"\r\n|\r|\n", text[: text.index(marked.replace("|", "")) + marked.index("|")])
        return lsp.Position(len(before) - 1, len(before[-1].encode(self.codec)) // self.width)

    def offset(self, text, position):
        lines = lines_of(text)
        within = lines[position.line].encode(self.codec)[: position.character * self.width].decode(self.codec)
        return sum(map(len, lines[: position.line])) + len(within)

    def words(self, file, stretch):
        text = self.text(file)
        return text[self.offset(text, stretch.start) : self.offset(text, stretch.end)]

    def ask(self, method, params, file, marked, **more):
        asked = params(
            text_document=lsp.TextDocumentIdentifier(self.uri(file)), position=self.position(file, marked), **more
        )
        return self.wait(getattr(self.client, f"text_document_{method}_async")(asked))

    def told(self, file, is_news=lambda told: True):
        """The diagnostics for the file's present version."""
        uri = self.uri(file)
        version = self.versions[uri] if uri in self.buffers else None

        async def arrival():
            while not ((told := self.published.get(uri)) and told.version == version and is_news(told.diagnostics)):
                assert self.faults == []
                await asyncio.sleep(0.02)
            return told.diagnostics

        return self.wait(arrival())

    def mistakes(self, file, *is_news):
        return [(one.code, self.words(file, one.range)) for one in self.told(file, *is_news) if one.severity == 1]

    def offers(self, file, marked):
        items = self.ask("completion", lsp.CompletionParams, file, marked).items
        return [(self.words(file, one.text_edit.range), one.text_edit.new_text) for one in items]

    def hover(self, file, marked):
        found = self.ask("hover", lsp.HoverParams, file, marked)
        return found and found.contents.value

    def definitions(self, file, marked):
        found = self.ask("definition", lsp.DefinitionParams, file, marked)
        return [
            (Path(to_fs_path(one.uri)).name, one.range.start.line + 1, self.words(one.uri, one.range)) for one in found
        ]

    def rename(self, file, marked, name):
        self.apply(self.ask("rename", lsp.RenameParams, file, marked, new_name=name))

    def fixes(self, file, marked):
        here = lsp.Range(*[self.position(file, marked)] * 2)
        asked = lsp.CodeActionParams(lsp.TextDocumentIdentifier(self.uri(file)), here, lsp.CodeActionContext([]))
        return {one.title: one.edit for one in self.wait(self.client.text_document_code_action_async(asked))}

    def apply(self, edit):
        for uri, edits in edit.changes.items():
            text = self.text(uri)
            placed = [
                (self.offset(text, one.range.start), self.offset(text, one.range.end), one.new_text) for one in edits
            ]
            for start, end, words in sorted(placed, reverse=True):
                text = text[:start] + words + text[end:]
            self.type(to_fs_path(uri), text)

    def colours(self, file):
        asked = lsp.SemanticTokensParams(lsp.TextDocumentIdentifier(self.uri(file)))
        data = self.wait(self.client.text_document_semantic_tokens_full_async(asked)).data
        found, line, start = [], 0, 0
        for down, right, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
            line, start = line + down, right + start * (not down)
            words = self.words(file, lsp.Range(lsp.Position(line, start), lsp.Position(line, start + length)))
            found.append((words, self.capabilities.semantic_tokens_provider.legend.token_types[kind]))
        return found


def started(encoding):
    editor = Editor(encoding)
    yield editor
    editor.quit()


@pytest.fixture(scope="module")
def running():
    yield from started("utf-16")


@pytest.fixture
def editor_in_bytes():
    yield from started("utf-8")


@pytest.fixture
def editor(running, orchard):
    yield running
    for uri in list(running.buffers):
        running.close(uri)
    assert running.faults == []
