"""How soon `hspeak lsp` answers an editor, in a game of 88,000 lines with 55,000 in one file.

    python -m benchmarks.editing [FILE]

A FILE, such as Sword of Jade's `jade.hss`, takes the place of the made-up game. It is not changed.
"""

import asyncio
import os
import re
import sys
import tempfile
import time
from collections.abc import Awaitable
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.measuring import HSPEAK, ROOT, expect, milliseconds, row
from compat.base.text import read_text

_HEADING = re.compile(r"(?:plot)?script *,.*(?:begin|\() *$", re.IGNORECASE)
#: What each edit adds to a script, and the errors that it makes.
_EDITS = {
    "a new line": ("wait(1)", []),
    "a misspelt name": ("wiat(1)", ["unknown-name"]),
    "an open bracket": ("do (", ["unclosed-bracket"]),
}
#: What is typed, and how the first offer starts.
_COMPLETIONS = {"a command": ("show text b", "show text box"), "a box": ("show text box(", "")}
#: How many scripts each is tried in.
_PLACES = 9
_BOXES, _TAGS = 8000, 1000


def _scripts(numbers: range) -> str:
    """Each has 55 lines."""

    def script(id: int) -> str:
        steps = (
            f"  if (check tag(tag:event {(id + at) % _TAGS + 2})) then, begin\n"
            f"    show text box({(id * 13 + at) % _BOXES + 1}), wait for text box\n"
            f"    steps := steps * 3 -- {at}\n  end\n"
            for at in range(13)
        )
        return f"script, scene {id}, steps, begin\n{''.join(steps)}  return(steps)\nend\n"

    return "".join(map(script, numbers))


def _made_up_game(folder: Path) -> Path:
    tags = (f'{id + 2} = "event {id + 2}"\n' for id in range(_TAGS))
    boxes = (f'[boxes.{id + 1}]\ntext = "Line {id + 1} of the story"\n' for id in range(_BOXES))
    (folder / "game.toml").write_text("".join(["[tags]\n", *tags, *boxes]))
    (folder / "quests.hss").write_text(_scripts(range(1000, 1600)))
    main = "include, quests.hss\nplotscript, main (scene 0(1))\n" + _scripts(range(1000))
    (folder / "main.hss").write_text(main)
    return folder / "main.hss"


class _Editor(LanguageClient):
    def __init__(self, path: Path) -> None:
        super().__init__("benchmark", "1")
        self.uri, self.edits = path.absolute().as_uri(), 0
        self._published = asyncio.Queue[types.PublishDiagnosticsParams]()
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._published.put_nowait(params)
        )
        self.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: expect(False, params.message))

    def replace(self, line: int, count: int, text: str) -> None:
        self.edits += 1
        part = types.Range(types.Position(line, 0), types.Position(line + count, 0))
        self.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.edits, self.uri),
                [types.TextDocumentContentChangePartial(part, text)],
            )
        )

    async def errors(self) -> list[object]:
        """The codes of those in the file as it now is."""
        while True:
            found = await self._published.get()
            if (found.uri, found.version) == (self.uri, self.edits):
                return [it.code for it in found.diagnostics if it.severity == 1]

    async def offers(self, line: int, column: int) -> list[str]:
        file, place = types.TextDocumentIdentifier(self.uri), types.Position(line, column)
        found = await self.text_document_completion_async(types.CompletionParams(file, place))
        return [each.label for each in found.items]

    def status(self) -> tuple[float, float]:
        """The server's seconds of processor time, and its peak in MB. This needs Linux."""
        folder = Path(f"/proc/{self._server.pid}")
        times = (each.read_text().split()[0] for each in folder.glob("task/*/schedstat"))
        peak = re.search(r"VmHWM:\s*(\d+)", (folder / "status").read_text())
        return sum(map(int, times)) / 1e9, int(peak[1]) / 1000

    async def until_idle(self) -> None:
        used = 0.0
        while (now := self.status()[0]) > used + 0.05:
            used = now
            await asyncio.sleep(1)

    async def timed(self, job: Awaitable[list]) -> tuple[list, float, float]:
        """Its result, the seconds that it took, and the server's share of them."""
        used, start = self.status()[0], time.perf_counter()
        return await job, time.perf_counter() - start, self.status()[0] - used


async def _measure(path: Path) -> None:
    editor, text = _Editor(path), read_text(path)
    await editor.start_io(*HSPEAK, "lsp", env={**os.environ, "PYTHONPATH": str(ROOT)})
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    editor.initialized(types.InitializedParams())
    file = types.TextDocumentItem(editor.uri, "hamsterspeak", 0, text)
    editor.text_document_did_open(types.DidOpenTextDocumentParams(file))
    usual, first, used = await editor.timed(editor.errors())
    row(f"Opening {path.name}: seconds", milliseconds(first), _busy([used]), first)
    await editor.until_idle()
    lines = [at for at, line in enumerate(text.split("\n"), 1) if _HEADING.match(line)]
    expect(lines, f"{path} has no script to edit")
    lines = [lines[len(lines) * at // _PLACES] for at in range(_PLACES)]

    async def undo(line: int) -> None:
        editor.replace(line, 1, "")
        expect(await editor.errors() == usual, "an error has stayed")
        # The next edit can come in the middle of whatever the server does in a pause.
        await asyncio.sleep(line % 10 / 10)

    for name, (typed, codes) in _EDITS.items():
        times = []
        for line in lines:
            editor.replace(line, 0, typed + "\n")
            found, *taken = await editor.timed(editor.errors())
            expect(sorted(found) == sorted(usual + codes), (line, found))
            times.append(taken)
            await undo(line)
        _report(f"Diagnostics after {name}", times, 300)
    for name, (typed, start) in _COMPLETIONS.items():
        times = []
        for line in lines:
            editor.replace(line, 0, typed + "\n")
            found, *taken = await editor.timed(editor.offers(line, len(typed)))
            expect(found and found[0].startswith(start), found)
            times.append(taken)
            await undo(line)
        _report(f"Completing {name}", times, 50)
    peak = editor.status()[1]
    row("The server's peak memory: MB", f"{peak:.0f} MB", "", peak, 600)
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()


def _report(name: str, times: list[list[float]], most: int) -> None:
    waits, used = zip(*times, strict=True)
    ours = f"{milliseconds(median(waits))}, at worst {milliseconds(max(waits))}"
    row(f"{name}: ms", ours, _busy(used), 1000 * median(waits), most)


def _busy(seconds: list[float]) -> str:
    return f"its processor time, {milliseconds(median(seconds))}"


def editing(path: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_measure(path or _made_up_game(Path(folder))))


if __name__ == "__main__":
    editing(*map(Path, sys.argv[1:2]))
