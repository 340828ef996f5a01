"""An editor: pytest-lsp's client, talking to a real `hspeak lsp`."""

import asyncio
import os
import re
import sys
import time
from itertools import count
from pathlib import Path

import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

ROOT = Path(__file__).parent.parent.parent
#: In a file's text, this marks where the cursor is.
CURSOR = "¦"
_PATIENCE = 50


class Editor:
    def __init__(self, name, encoding="utf-16"):
        self._loop = asyncio.Runner()
        self._versions = count(1)
        self.codec = PositionCodec(encoding)
        self.folder = None
        self.files = {}
        #: The version that each file's latest diagnostics are for.
        self.diagnosed = {}
        #: The questions that the server has asked, and the button to press at the next.
        self.questions, self.button = [], None
        command = [sys.executable, "-m", "hspeak", "lsp"]
        config = pytest_lsp.ClientServerConfig(
            command, self._new_client, {**os.environ, "PYTHONPATH": str(ROOT)}
        )
        self.client = self.wait_for(config.start())
        can = pytest_lsp.client_capabilities(name)
        can.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        self.server = self.wait_for(self.client.initialize_session(types.InitializeParams(can)))

    def _new_client(self):
        client = pytest_lsp.LanguageClient()

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def diagnosed(params):
            client.diagnostics[params.uri] = params.diagnostics
            self.diagnosed[params.uri] = params.version

        @client.feature(types.WINDOW_SHOW_MESSAGE)
        def told(params):
            client.messages.append(params.message)

        @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
        def asked(params):
            self.questions.append(params.message)
            return next((it for it in params.actions if it.title == self.button), None)

        for method in types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.PROGRESS:
            client.feature(method)(lambda params: None)
        for shown in "inlayHint", "codeLens", "semanticTokens":
            client.feature(f"workspace/{shown}/refresh")(lambda params: None)
        return client

    def wait_for(self, job):
        return self._loop.run(asyncio.wait_for(job, _PATIENCE))

    def until(self, condition):
        deadline = time.monotonic() + _PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, (self.client.diagnostics, self.client.messages)
            self.wait_for(asyncio.sleep(0.005))
        return result

    def until_told(self, words):
        return self.until(lambda: next((it for it in self.client.messages if words in it), None))

    def quit(self):
        self.wait_for(self.client.shutdown_session())
        self.wait_for(self.client.stop())
        self._loop.close()

    def configure(self, **settings):
        given = types.DidChangeConfigurationParams({"hspeak": settings})
        self.notify(types.WORKSPACE_DID_CHANGE_CONFIGURATION, given)

    def notify(self, method, params):
        async def send():
            self.client.protocol.notify(method, params)

        self.wait_for(send())

    def request(self, method, params):
        name = re.sub("/|(?=[A-Z])", "_", method).lower()
        return self.wait_for(getattr(self.client, name + "_async")(params))

    def request_of_ours(self, method, params):
        async def send():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait_for(send())._asdict()

    def save(self, name, content):
        """As another program would."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def open(self, text, name="main.hss", encoding="utf-8"):
        path = self.save(name, text.replace(CURSOR, "").encode(encoding))
        return self.open_unsaved(text, path.as_uri())

    def open_unsaved(self, text, uri):
        file = self.files[uri] = File(self, uri, text, next(self._versions))
        item = types.TextDocumentItem(uri, "hamsterspeak", file.version, file.text)
        self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        return file

    def open_body(self, body, rest=""):
        return self.open(f"plotscript, main, begin\n{body}\nend\n{rest}")

    def file(self, uri):
        return self.files.get(uri) or File(self, uri, Path(to_fs_path(uri)).read_text("utf-8"), 0)

    def codes(self, name):
        """Those of a file's diagnostics, as they stand."""
        return [it.code for it in self.client.diagnostics.get((self.folder / name).as_uri(), [])]

    def places(self, locations):
        """The file, line and text of each."""
        return sorted(
            (it.uri.rpartition("/")[2], it.range.start.line + 1, self.file(it.uri).at(it.range))
            for it in locations
        )

    def after(self, edit):
        """The text of each file that it changes, by name."""
        changes = edit.changes.items()
        return {uri.rpartition("/")[2]: self.file(uri).after(edits) for uri, edits in changes}


class File:
    def __init__(self, editor, uri, text, version):
        self.editor, self.uri, self.version = editor, uri, version
        self.id = types.TextDocumentIdentifier(uri)
        self.text = text.replace(CURSOR, "")
        self.cursor = self.position(max(0, text.find(CURSOR)))

    @property
    def whole(self):
        return types.Range(self.position(0), self.position(len(self.text)))

    def position(self, offset):
        *above, line = re.split(r"\r\n?|\n", self.text[:offset])
        return types.Position(len(above), self.editor.codec.client_num_units(line))

    def offset(self, position):
        starts = [0, *(it.end() for it in re.finditer(r"\r\n?|\n", self.text))]
        at = starts[position.line]
        while self.position(at) < position:
            assert at < len(self.text) and self.text[at] not in "\r\n", "past the end of its line"
            at += 1
        assert self.position(at) == position, "inside a character"
        return at

    def at(self, range):
        return self.text[self.offset(range.start) : self.offset(range.end)]

    def after(self, edits):
        text = self.text
        for it in sorted(edits, key=lambda it: it.range.start, reverse=True):
            start, end = self.offset(it.range.start), self.offset(it.range.end)
            text = text[:start] + it.new_text + text[end:]
        return text

    def point_at(self, words):
        """Put the cursor at the mark in them, or else just inside them."""
        inside = words.find(CURSOR) if CURSOR in words else 1
        self.cursor = self.position(self.text.index(words.replace(CURSOR, "")) + inside)
        return self

    def replace(self, old, new):
        start = self.text.index(old)
        return self._change(start, start + len(old), new)

    def type(self, text):
        return self._change(self.offset(self.cursor), self.offset(self.cursor), text)

    def _change(self, start, end, new):
        part = types.Range(self.position(start), self.position(end))
        self.text = self.text[:start] + new + self.text[end:]
        self.cursor, self.version = self.position(start + len(new)), self.version + 1
        self.editor.notify(
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri),
                [types.TextDocumentContentChangePartial(part, new)],
            ),
        )
        return self

    def close(self):
        del self.editor.files[self.uri]
        self.editor.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(self.id))

    def diagnostics(self):
        self.editor.until(lambda: self.editor.diagnosed.get(self.uri) == self.version)
        return self.editor.client.diagnostics[self.uri]

    def problems(self):
        """Each one's code, and the text that it underlines."""
        return [(each.code, self.at(each.range)) for each in self.diagnostics()]

    def ask(self, what, **arguments):
        """Send `textDocument/what`, about the cursor or the whole text if it needs either."""
        method = f"textDocument/{what}"
        params = types.METHOD_TO_TYPES[method][2]
        usual = {"position": self.cursor, "range": self.whole}
        usual = {name: it for name, it in usual.items() if name in params.__annotations__}
        return self.editor.request(method, params(text_document=self.id, **usual | arguments))

    def offers(self, typed=None):
        """`typed` is the character that has made the editor ask."""
        context = typed and types.CompletionContext(types.CompletionTriggerKind(2), typed)
        return [each.label for each in self.ask("completion", context=context).items]

    def hover(self, words=None):
        found = (self.point_at(words) if words else self).ask("hover")
        return found and found.contents.value

    def references(self, words, with_declaration=True):
        context = types.ReferenceContext(with_declaration)
        return self.editor.places(self.point_at(words).ask("references", context=context))

    def rename(self, words, name):
        edit = self.point_at(words).ask("rename", new_name=name)
        return edit and self.editor.after(edit)

    def fixes(self):
        """The text after each, by its title."""
        found = self.ask("codeAction", context=types.CodeActionContext(self.diagnostics()))
        return {each.title: self.after(each.edit.changes[self.uri]) for each in found}

    def colours(self):
        """Each coloured stretch of text, its type, and its modifiers."""
        provider = self.editor.server.capabilities.semantic_tokens_provider
        data = self.ask("semanticTokens/" + ("range" if provider.range else "full")).data
        line = column = 0
        for at in range(0, len(data), 5):
            down, along, width, type, bits = data[at : at + 5]
            line, column = line + down, along + (0 if down else column)
            ends = types.Position(line, column), types.Position(line, column + width)
            names = provider.legend.token_modifiers
            modifiers = [name for bit, name in enumerate(names) if bits >> bit & 1]
            yield self.at(types.Range(*ends)), provider.legend.token_types[type], *modifiers
