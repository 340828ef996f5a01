"""Answers an editor's questions about a stopped game: threads, stacks, variables and values."""

from typing import NamedTuple

from compat.core.state import STRINGS
from hspeak.tools.debugging import controls
from hspeak.tools.debugging.commands import Commands
from hspeak.tools.debugging.dap.breakpoints import EditorSources
from hspeak.tools.debugging.dap.wire import Arguments, Json
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal
from scheduler.thread import Thread

#: An editor must have a thread to stop in, so this one stands for the game between turns.
THE_GAME = 2**31 - 1

_SCOPES = ("Variables", "Globals", "Strings")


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
        values = self._values(self._open_scope(arguments))
        return {
            "variables": [
                {"name": name, "value": str(value), "evaluateName": name, "variablesReference": 0}
                for name, value in values.items()
            ]
        }

    def set_variable(self, arguments: Arguments) -> Json:
        scope = self._open_scope(arguments)
        name, value = arguments.required("name", str), arguments.required("value", str)
        if name not in self._values(scope):
            raise Refusal(f"there is no variable called `{name}` here")
        if scope == "Globals":
            # A script's own variable may go by the same name.
            self._commands.focus.choose(None)
        self._commands.value_of(
            f"{name} = {value}" if scope == "Strings" else f"{name} := ({value})"
        )
        return {"value": self._commands.value_of(name)}

    def evaluate(self, arguments: Arguments) -> Json:
        text = arguments.required("expression", str)
        if arguments.optional("context", str) == "hover":
            call = self._commands.focus.call
            # Merely pointing at `game over` must not run it.
            if not self._debugger.vocabulary.compile(text, call and call.script).only_reads:
                raise Refusal("only variables and constants are shown by pointing at them")
        return {"result": self._commands.value_of(text), "variablesReference": 0}

    def focus_on(self, frame: int | None) -> None:
        if frame is None:
            self._commands.focus.arrive()
            return
        if not 0 < frame <= len(self._frames):
            raise Refusal("that call is no longer there")
        self._commands.focus.choose(*self._frames[frame - 1])

    def _open_scope(self, arguments: Arguments) -> str:
        frame, scope = divmod(arguments.required("variablesReference", int), len(_SCOPES))
        self.focus_on(frame)
        return _SCOPES[scope]

    def _values(self, scope: str) -> dict[str, int] | dict[str, str]:
        game, call = self._debugger.engine, self._commands.focus.call
        if scope == "Variables":
            return call.variables() if call else {}
        if scope == "Globals":
            named = controls.named_globals(self._debugger)
            return {each.spelling: game.globals[each.id] for each in named}
        return {f"${id}": f'"{game.strings[id]}"' for id in range(STRINGS) if game.strings[id]}

    def _number(self, thread: Thread | None, depth: int) -> int:
        self._frames.append(_Frame(thread, depth))
        return len(self._frames)

    @property
    def _when(self) -> str:
        debugger = self._debugger
        return f"{'before' if debugger.between_ticks else 'in'} tick {debugger.engine.ticks}"
