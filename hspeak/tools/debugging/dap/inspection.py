"""Answers an editor's questions about a stopped game: threads, stacks, variables and values."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from compat.core.state import STRINGS
from compat.core.values import HeldRecord
from hspeak.tools.debugging import controls
from hspeak.tools.debugging.commands import Commands
from hspeak.tools.debugging.dap.breakpoints import EditorSources
from hspeak.tools.debugging.dap.rows import Row, value_row
from hspeak.tools.debugging.dap.wire import Arguments, Json
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import StackEntry
from scheduler.thread import Thread

#: An editor must have a thread to stop in, so this one stands for the game between turns.
THE_GAME = 2**31 - 1

_INDEX = re.compile(r"\[([0-9]{1,9})]")


class _Frame(NamedTuple):
    thread: Thread | None
    depth: int


class ThreadIds:
    """A script's is its handle. Branches have none, and are numbered downwards from the game's."""

    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._branches: dict[str, int] = {}
        self._addresses: dict[int, str] = {}

    def of(self, thread: Thread) -> int:
        if not thread.branch_of:
            return thread.handle
        address = thread.address
        id = self._branches.setdefault(address, THE_GAME - 1 - len(self._branches))
        self._addresses[id] = address
        return id

    def find(self, id: int) -> Thread | None:
        return self._debugger.thread_at(self._addresses.get(id, str(id)))


class Inspection:
    """The numbers that it gives to frames last for one stop."""

    def __init__(
        self, debugger: Debugger, commands: Commands, sources: EditorSources, ids: ThreadIds
    ) -> None:
        self._ids = ids
        self._debugger = debugger
        self._commands = commands
        self._sources = sources
        self._frames: list[_Frame] = []
        #: Each row that can be unfolded, with the frame that its paths start from.
        self._unfolded: list[tuple[Row, int | None]] = []

    def thread_numbered(self, number: int) -> Thread | None:
        thread = self._ids.find(number)
        if thread is None and number != THE_GAME:
            raise Refusal(f"script {number} is not running")
        return thread

    def threads(self, _: Arguments) -> Json:
        debugger = self._debugger
        names = {
            self._ids.of(each): f"{each}: {controls.state_of(debugger, each)}"
            for each in controls.listed(debugger)
        }
        names[THE_GAME] = f"the game, {self._when}"
        return {"threads": [{"id": id, "name": name} for id, name in names.items()]}

    def stack_trace(self, arguments: Arguments) -> Json:
        thread = self.thread_numbered(arguments.required("threadId", int))
        frames = []
        for depth, (place, *_) in enumerate(self._debugger.calls(thread)):
            frame: Json = {"id": self._number(thread, depth), "name": place.script}
            # With no source to show for the library, editors turn to the author's own call.
            file = "" if place.in_library else place.file
            frame |= self._sources.position(file, place.line, place.column)
            frames.append(frame | {"presentationHint": "subtle" if place.in_library else "normal"})
        if thread is None:
            frames.append({"id": self._number(None, 0), "name": self._when, "line": 0, "column": 0})
        first = arguments.optional("startFrame", int) or 0
        count = arguments.optional("levels", int) or len(frames)
        return {"stackFrames": frames[first : first + count], "totalFrames": len(frames)}

    def scopes(self, arguments: Arguments) -> Json:
        self.focus_on(frame := arguments.required("frameId", int))
        debugger, call = self._debugger, self._commands.focus.call
        strings = debugger.core.strings
        values: dict[str, Callable[[], Mapping[str, object]]] = {
            "Variables": call.variables if call else dict,
            "Globals": partial(controls.named_globals, debugger),
            "Strings": lambda: {f"${id}": strings[id] for id in range(STRINGS) if strings[id]},
        }
        rows = [Row(name, "", partial(_variables, find)) for name, find in values.items()]
        if engine := debugger.machine.run.engine:
            from hspeak.tools.debugging.dap.world import SCOPES

            rows += [Row(name, "", partial(it, engine.world)) for name, it in SCOPES.items()]
        # A script's own variable may go by a global's name.
        references = (self._refer(row, frame if row is rows[0] else None) for row in rows)
        return {
            "scopes": [
                {"name": row.name, "variablesReference": reference, "expensive": False}
                for row, reference in zip(rows, references, strict=True)
            ]
        }

    def variables(self, arguments: Arguments) -> Json:
        parent, frame = self._referred_to(arguments)
        wanted, start = arguments.optional("filter", str), arguments.optional("start", int) or 0
        page = slice(start, start + count if (count := arguments.optional("count", int)) else None)
        rows = list(parent.inside())[page] if parent.inside and wanted != "indexed" else []
        if parent.item and wanted != "named":
            rows += map(parent.item, range(parent.length)[page])
        return {"variables": [self._variable(row, frame) for row in rows]}

    def set_variable(self, arguments: Arguments) -> Json:
        parent, frame = self._referred_to(arguments)
        name, value = arguments.required("name", str), arguments.required("value", str)
        if not (row := _row_called(name, parent)):
            raise Refusal(f"there is no variable called `{name}` here")
        if not row.setter:
            raise Refusal("that is in no variable, so it cannot be set")
        self._focus_within(frame)
        self._commands.evaluate(row.setter(value))
        # An empty string, or a tag with no name that is off, is no longer listed.
        return self._describe("value", _row_called(name, parent) or Row(name, value), frame)

    def evaluate(self, arguments: Arguments) -> Json:
        text, call = arguments.required("expression", str), self._commands.focus.call
        is_hover = arguments.optional("context", str) == "hover"
        # Merely pointing at `game over` must not run it.
        if is_hover and not self._only_reads(text, call):
            raise Refusal("only variables and constants are shown by pointing at them")
        value = self._commands.evaluate(text)
        can_be_set = isinstance(value, list | HeldRecord) and self._only_reads(text, call)
        focus = self._commands.focus
        frame = self._number(focus.thread, focus.depth) if can_be_set else None
        return self._describe(
            "result", value_row("", value, f"({text})" if can_be_set else None), frame
        )

    def _only_reads(self, text: str, call: StackEntry | None) -> bool:
        return self._debugger.vocabulary.compile(text, call and call.script).only_reads

    def _variable(self, row: Row, frame: int | None) -> Json:
        variable = {"name": row.name, **self._describe("value", row, frame)}
        if not row.setter:
            variable["presentationHint"] = {"attributes": ["readOnly"]}
        return variable | ({"evaluateName": row.path} if row.path else {})

    def _describe(self, key: str, row: Row, frame: int | None) -> Json:
        reference = self._refer(row, frame) if row.inside or row.item else 0
        count = {"indexedVariables": row.length} if row.item else {}
        return {key: row.value, "variablesReference": reference, **count}

    def _refer(self, row: Row, frame: int | None) -> int:
        self._unfolded.append((row, frame))
        return len(self._unfolded)

    def _referred_to(self, arguments: Arguments) -> tuple[Row, int | None]:
        if (
            not 0
            < (reference := arguments.required("variablesReference", int))
            <= len(self._unfolded)
        ):
            raise Refusal("that value is no longer there")
        return self._unfolded[reference - 1]

    def _focus_within(self, frame: int | None) -> None:
        if frame is None:
            self._commands.focus.choose(None)
        else:
            self.focus_on(frame)

    def focus_on(self, frame: int | None) -> None:
        if frame is None:
            self._commands.focus.arrive()
            return
        if not 0 < frame <= len(self._frames):
            raise Refusal("that call is no longer there")
        self._commands.focus.choose(*self._frames[frame - 1])

    def _number(self, thread: Thread | None, depth: int) -> int:
        self._frames.append(_Frame(thread, depth))
        return len(self._frames)

    @property
    def _when(self) -> str:
        debugger = self._debugger
        return f"{'before' if debugger.between_ticks else 'in'} tick {debugger.core.ticks}"


def _variables(find: Callable[[], Mapping[str, object]]) -> list[Row]:
    return [value_row(name, value, name) for name, value in find().items()]


def _row_called(name: str, parent: Row) -> Row | None:
    if parent.item and (index := _INDEX.fullmatch(name)) and int(index[1]) < parent.length:
        return parent.item(int(index[1]))
    return next((it for it in (parent.inside or list)() if it.name == name), None)
