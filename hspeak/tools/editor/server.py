"""Speaks the protocol.

One thread takes the messages and keeps the text. Another, the worker, compiles and answers. So an
edit is never kept waiting, and completion can be answered from the last compile while the next is
going on.
"""

import asyncio
import gc
import sys
import traceback
from collections.abc import Callable, Coroutine, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from compat.base.text import FileError
from hspeak.play.setup import OptionError
from hspeak.tools.editor import problems
from hspeak.tools.editor.documents import Documents
from hspeak.tools.editor.layout import Preferences
from hspeak.tools.editor.workspace import Superseded, Workspace
from hspeak.version import __version__

#: Long enough for the completion that comes with a keystroke to go first.
_COMPILE_DELAY = 0.02
_REVIEW_DELAY = 0.3
_SLOW_SECONDS = 1
#: Not every editor can watch files, and none watches outside the folder that it has open.
_POLL_SECONDS = 0.5

_Result = TypeVar("_Result")


class _OwnDocuments(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: Any) -> Generator[Any, Any, None]:
        """pygls would go through every line of its own copy, which nothing reads."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


class EditorServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("hspeak", __version__, protocol_cls=_OwnDocuments)
        self.documents = Documents()
        self.projects = Workspace(lambda: self.documents)
        self.has_been_shut_down = False
        self._worker = ThreadPoolExecutor(1)
        self._published: dict[str, object] = {}
        self._told: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._refreshing: asyncio.Task[None] | None = None
        self._diagnosing: asyncio.Task[None] | None = None
        self._is_saved = False

    def serve(self) -> None:
        # Each message passes between threads several times, and would wait 5 ms at each.
        sys.setswitchinterval(0.0005)
        # Garbage is collected in each pause, so as not to hold up an answer.
        gc.set_threshold(600_000)
        try:
            self.start_io()
        finally:
            self._worker.shutdown(cancel_futures=True)

    async def work(self, job: Callable[[], _Result]) -> _Result | None:
        """Do a job in the worker, on the text as it is now."""
        documents = self.documents

        def on_that_text() -> _Result | None:
            self.projects.update(documents)
            try:
                return job()
            except FileError as error:
                # A game's lumps are read when they are first needed.
                self.projects.notices.append(f"The game cannot be read: {error}.")
                return None

        try:
            return await asyncio.get_running_loop().run_in_executor(self._worker, on_that_text)
        except Superseded:
            raise JsonRpcContentModified from None

    def configure(self, settings: object) -> None:
        folders = [each.uri for each in self.workspace.folders.values()]
        root = Path(self.workspace.root_path or (folders and to_fs_path(folders[0])) or "")
        try:
            given = Preferences.read(
                settings if isinstance(settings, dict) else {}, root.absolute()
            )
        except OptionError as error:
            self._tell([f"The settings are ignored: {error}."])
            return
        self._told.clear()
        self._worker.submit(self.projects.configure, given)

    def edited(self, documents: Documents, *, is_saved: bool = False) -> None:
        """Take the new text, and publish its diagnostics unless another edit comes first."""
        self.documents = documents
        self._is_saved |= is_saved
        if self._refreshing:
            self._refreshing.cancel()
        self._diagnosing = self.begin(self._diagnose())
        self._refreshing = self.begin(self._review(self._diagnosing))
        self.begin(self._show_progress(self._diagnosing))

    async def until_diagnosed(self) -> None:
        documents = self.documents
        if self._diagnosing:
            await asyncio.wait([self._diagnosing])
        if self.documents is not documents:
            raise JsonRpcContentModified

    def begin(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._ended)
        return task

    async def keep_looking(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if await self.work(self.projects.look_at_disk):
                self.edited(self.documents, is_saved=True)
                self._ask_again()

    async def _diagnose(self) -> None:
        await asyncio.sleep(_COMPILE_DELAY)
        if self._is_saved:
            await self.work(self.projects.look_at_disk)
        await self._publish()

    async def _review(self, diagnosing: asyncio.Task[None]) -> None:
        """To cancel this is to cancel that too."""
        await diagnosing
        await asyncio.sleep(0 if self._is_saved else _REVIEW_DELAY)
        await self.work(lambda: self.projects.review(even_if_slow=self._is_saved))
        self._is_saved = False
        await self._publish()
        await asyncio.sleep(_REVIEW_DELAY)
        await self.work(self.projects.collect_garbage)

    async def _show_progress(self, job: asyncio.Task[None]) -> None:
        await asyncio.wait([job], timeout=_SLOW_SECONDS)
        can, progress = self.client_capabilities.window, self.work_done_progress
        if can and can.work_done_progress and not job.done():
            await progress.create_async(token := job.get_name())
            progress.begin(token, types.WorkDoneProgressBegin("Reading the scripts"))
            await asyncio.wait([job])
            progress.end(token, types.WorkDoneProgressEnd())

    async def _publish(self) -> None:
        documents = self.documents

        def diagnose() -> dict[str, list[types.Diagnostic]]:
            by_uri = self.projects.diagnostics().items()
            return {uri: [problems.shown(documents, it) for it in found] for uri, found in by_uri}

        found = await self.work(diagnose) or {}
        for uri in self._published.keys() | found.keys():
            document, listed = documents.by_uri.get(uri), found.get(uri, [])
            version = document.version if document else None
            if self._published.pop(uri, None) != (version, listed):
                given = types.PublishDiagnosticsParams(uri, listed, version)
                self.text_document_publish_diagnostics(given)
            if uri in found:
                self._published[uri] = version, listed
        notices = self.projects.notices
        self._tell([notices.pop(0) for _ in range(len(notices))])

    def _ask_again(self) -> None:
        """Have the editor forget whatever it shows that came from the game or another file."""
        can = self.client_capabilities.workspace
        if can and can.inlay_hint and can.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)
        if can and can.code_lens and can.code_lens.refresh_support:
            self.workspace_code_lens_refresh(None)
        if can and can.semantic_tokens and can.semantic_tokens.refresh_support:
            self.workspace_semantic_tokens_refresh(None)

    def _tell(self, notices: Iterable[str]) -> None:
        for each in notices:
            if each not in self._told:
                self._told.add(each)
                self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, each))

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, JsonRpcContentModified):
            traceback.print_exception(error)
            self._tell([f"hspeak has a bug, and what it shows may be out of date: {error!r}"])
