"""Answers an editor's questions about a stopped game: threads, stacks, variables and values."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from compat.core.state import STRINGS
from compat.core.values import HeldRecord, shown
from hspeak.tools.debugging import controls
from hspeak.tools.debugging.commands import Commands
from hspeak.tools.debugging.dap.breakpoints import EditorSources
from hspeak.tools.debugging.dap.wire import Arguments, Json
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import StackEntry
from hspeak.tools.debugging.views import LISTED
from scheduler.thread import Thread

#: An editor must have a thread to stop in, so this one stands for the game between turns.
THE_GAME = 2**31 - 1

_SCOPES = ("Variables", "Globals", "Strings")
#: References from here on stand for lists and records.
_FIRST_UNFOLDED = 1 << 30


class _Frame(NamedTuple):
    thread: Thread | None
    depth: int


class _Unfolded(NamedTuple):
    """A list or a record, and an expression that reaches it from a frame."""

    value: list[Any] | HeldRecord
    frame: int | None
    path: str | None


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
        self._unfolded: list[_Unfolded] = []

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
        self.focus_on(number := arguments.required("frameId", int))
        return {
            "scopes": [
                {"name": name, "variablesReference": number * len(_SCOPES) + at, "expensive": False}
                for at, name in enumerate(_SCOPES)
            ]
        }

    def variables(self, arguments: Arguments) -> Json:
        frame, entries = self._entries(arguments)
        return {
            "variables": [
                {"name": name, **self._describe("value", value, frame, path)}
                | ({"evaluateName": path} if path else {})
                for name, (value, path) in entries.items()
            ]
        }

    def set_variable(self, arguments: Arguments) -> Json:
        frame, entries = self._entries(arguments)
        name, value = arguments.required("name", str), arguments.required("value", str)
        if name not in entries:
            raise Refusal(f"there is no variable called `{name}` here")
        if (path := entries[name][1]) is None:
            raise Refusal("that is in no variable, so it cannot be set")
        self._focus_within(frame)
        self._commands.value_of(f"{path} = {value}" if path[0] == "$" else f"{path} := ({value})")
        return self._describe("value", self._commands.evaluate(path), frame, path)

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
        return self._describe("result", value, frame, f"({text})" if can_be_set else None)

    def _only_reads(self, text: str, call: StackEntry | None) -> bool:
        return self._debugger.vocabulary.compile(text, call and call.script).only_reads

    def _describe(self, key: str, value: object, frame: int | None, path: str | None) -> Json:
        if not (value and isinstance(value, list | HeldRecord)):
            return {key: shown(value), "variablesReference": 0}
        reference = _FIRST_UNFOLDED + len(self._unfolded)
        self._unfolded.append(_Unfolded(value, frame, path))
        count = {"indexedVariables": len(value)} if isinstance(value, list) else {}
        return {key: shown(value, LISTED), "variablesReference": reference, **count}

    def _entries(
        self, arguments: Arguments
    ) -> tuple[int | None, dict[str, tuple[object, str | None]]]:
        """The frame that they are reached from, and the value and path of each, by name."""
        reference = arguments.required("variablesReference", int)
        if reference < _FIRST_UNFOLDED:
            frame, scope = divmod(reference, len(_SCOPES))
            self.focus_on(frame)
            values = self._values(_SCOPES[scope])
            # A script's own variable may go by a global's name.
            within = None if _SCOPES[scope] == "Globals" else frame
            return within, {name: (value, name) for name, value in values.items()}
        if reference >= _FIRST_UNFOLDED + len(self._unfolded):
            raise Refusal("that value is no longer there")
        value, within, path = self._unfolded[reference - _FIRST_UNFOLDED]
        wanted = arguments.optional("filter", str)
        if isinstance(value, HeldRecord):
            fields = () if wanted == "indexed" else value.kind.fields.items()
            return within, {
                it.spelling: (value.fields[name], path and f"{path}.{it.spelling}")
                for name, it in fields
            }
        indexes = range(0 if wanted == "named" else len(value))[arguments.optional("start", int) :]
        indexes = indexes[: arguments.optional("count", int) or None]
        return within, {f"[{at}]": (value[at], path and f"{path}[{at}]") for at in indexes}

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

    def _values(self, scope: str) -> Mapping[str, object]:
        game, call = self._debugger.engine, self._commands.focus.call
        if scope == "Variables":
            return call.variables() if call else {}
        if scope == "Globals":
            return controls.named_globals(self._debugger)
        return {f"${id}": game.strings[id] for id in range(STRINGS) if game.strings[id]}

    def _number(self, thread: Thread | None, depth: int) -> int:
        self._frames.append(_Frame(thread, depth))
        return len(self._frames)

    @property
    def _when(self) -> str:
        debugger = self._debugger
        return f"{'before' if debugger.between_ticks else 'in'} tick {debugger.engine.ticks}"
