"""One conversation with an editor, and the front end by which it drives a game."""

from collections.abc import Callable, Sequence, Set

from compat.base.text import printable
from compat.core.state import Listener
from hspeak.tools.debugging import controls
from hspeak.tools.debugging.commands import Commands
from hspeak.tools.debugging.dap.breakpoints import Breakpoints, EditorSources
from hspeak.tools.debugging.dap.connection import Connection, Handler
from hspeak.tools.debugging.dap.inspection import THE_GAME, Inspection, ThreadIds
from hspeak.tools.debugging.dap.wire import Arguments, Json
from hspeak.tools.debugging.debugger import Debugger, Leaving, Reason, StopReport
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import AnyLine, Motion, Quit
from hspeak.tools.debugging.views import Narrator
from scheduler.thread import Thread

_REASONS = {
    Reason.STEP: "step",
    Reason.BREAKPOINT: "breakpoint",
    Reason.WATCH: "data breakpoint",
    Reason.ERROR: "exception",
    Reason.INTERRUPTED: "pause",
    Reason.ENDING: "pause",
}
#: In the editor's console, this marks one of the terminal debugger's commands.
_COMMAND_MARK = "/"


class Session:
    def __init__(
        self,
        connection: Connection,
        debugger: Debugger,
        client: Arguments,
        launch: Arguments,
        quiet: bool = False,
    ) -> None:
        self._connection = connection
        self._debugger = debugger
        self._narrator = Narrator(self._write, quiet)
        self._commands = Commands(debugger, self._write)
        self._sources = EditorSources(debugger.locations, client)
        self._breakpoints = Breakpoints(debugger, self._sources)
        self._ids = ThreadIds(debugger)
        self._inspection = Inspection(debugger, self._commands, self._sources, self._ids)
        self._never_stops = bool(launch.optional("noDebug", bool))
        self._stops_on_entry = bool(launch.optional("stopOnEntry", bool))
        self._stops_on_errors = True
        self._is_entering = False
        self._motion: Motion | None = None
        self._pausing = False
        self._threads_told = set[int]()

    def run(self) -> None:
        self._connection.on_arrival = self._ask_for_attention
        self._debugger.run(self)

    def follow_program(self) -> None:
        """The debugger has taken up another."""
        self._sources.follow(self._debugger.locations)
        self._breakpoints.set_again()

    def _ask_for_attention(self) -> None:
        self._debugger.attention = True

    # Being a front end

    def listeners(self) -> Sequence[Listener]:
        return self._narrator.listeners()

    def interrupts(self) -> bool:
        self._pausing = False
        while self._connection.has_requests and not self._pausing:
            self._serve({"pause": self._pause})
        return self._pausing

    def stopped(self, stop: StopReport) -> Motion:
        self._narrator.flush()
        if stop.reason is Reason.START:
            self._connection.send.event("initialized")
            return self._wait_for_motion({"configurationDone": self._begin})
        self._commands.focus.arrive()
        if stop.reason in (Reason.ENDING, Reason.ERROR):
            self._write(*self._commands.views.stop(stop))
        else:
            self._write(*stop.notes)
        # Scripts that are left waiting are worth a look, and a key may yet free them.
        is_stuck = bool(self._debugger.core.scheduler.scripts) and not self._never_stops
        if stop.reason is Reason.ENDING and not is_stuck:
            return Quit()
        if self._never_stops or (stop.reason is Reason.ERROR and not self._stops_on_errors):
            return self._motion or Motion()
        self._announce(stop)
        return self._wait_for_motion(self._requests_at_a_stop())

    def _announce(self, stop: StopReport) -> None:
        self._inspection = Inspection(self._debugger, self._commands, self._sources, self._ids)
        # Neovim reads the names, which say what each is doing, only when it hears of a new thread.
        self._tell_of_threads(anew={THE_GAME})
        running = self._debugger.core.scheduler.current
        thread = running or (self._commands.focus.thread if stop.reason is Reason.ENDING else None)
        is_entry, self._is_entering = self._is_entering and stop.reason is Reason.STEP, False
        self._connection.send.event(
            "stopped",
            reason="entry" if is_entry else _REASONS[stop.reason],
            threadId=self._ids.of(thread) if thread and thread.alive else THE_GAME,
            allThreadsStopped=True,
            text="\n".join(stop.notes),
            hitBreakpointIds=[stop.breakpoint] if stop.breakpoint else [],
        )

    def _tell_of_threads(self, anew: Set[int] = frozenset()) -> None:
        """Only at a stop, since thousands may come and go between two."""
        told, alive = (
            self._threads_told,
            {THE_GAME, *map(self._ids.of, self._debugger.core.scheduler)},
        )
        for reason, ids in ("exited", told - (alive - anew)), ("started", alive - (told - anew)):
            for id in sorted(ids):
                self._connection.send.event("thread", reason=reason, threadId=id)
        self._threads_told = alive

    def _wait_for_motion(self, handlers: dict[str, Handler]) -> Motion:
        self._motion = None
        while self._motion is None:
            self._serve(handlers)
        return self._motion

    def _serve(self, handlers: dict[str, Handler]) -> None:
        if not self._connection.serve(self._requests_at_any_time() | handlers):
            raise Leaving(Quit())

    def _write(self, *lines: str) -> None:
        if lines:
            text = "".join(f"{printable(line)}\n" for line in lines)
            self._connection.send.event("output", category="stdout", output=text)

    # Requests

    def _requests_at_any_time(self) -> dict[str, Handler]:
        return {
            "setBreakpoints": self._breakpoints.set_on_lines,
            "setFunctionBreakpoints": self._breakpoints.set_on_scripts,
            "setExceptionBreakpoints": self._choose_errors,
            "threads": self._inspection.threads,
            "source": self._source,
        }

    def _requests_at_a_stop(self) -> dict[str, Handler]:
        debugger, inspection = self._debugger, self._inspection

        def over(outwards: int) -> Callable[[Thread | None], Motion]:
            def motion(thread: Thread | None) -> Motion:
                depth = controls.authors_depth(debugger, thread) + outwards
                return controls.step_over(debugger, thread, depth)

            return motion

        return {
            "threads": self._threads,
            "stackTrace": inspection.stack_trace,
            "scopes": inspection.scopes,
            "variables": inspection.variables,
            "setVariable": inspection.set_variable,
            "evaluate": self._evaluate,
            "terminateThreads": self._kill,
            "pause": lambda _: {},
            "continue": self._going(lambda _: Motion()),
            "stepIn": self._going(controls.step_into),
            "next": self._going(over(0)),
            "stepOut": self._going(over(1)),
            "stepBack": self._going(
                lambda it: controls.step_back(debugger, debugger.line_before(it))
            ),
            "reverseContinue": self._going(
                lambda _: controls.step_back(debugger, debugger.first_line)
            ),
        }

    def _going(self, motion_for: Callable[[Thread | None], Motion]) -> Handler:
        def go(arguments: Arguments) -> Json:
            # The editor may still be showing a script that has just been killed.
            self._motion = motion_for(self._ids.find(arguments.required("threadId", int)))
            return {"allThreadsContinued": True}

        return go

    def _begin(self, _: Arguments) -> Json:
        self._is_entering = self._stops_on_entry and not self._never_stops
        self._motion = AnyLine() if self._is_entering else Motion()
        return {}

    def _threads(self, arguments: Arguments) -> Json:
        """A host can start and end scripts while they are stopped."""
        self._tell_of_threads()
        return self._inspection.threads(arguments)

    def _pause(self, _: Arguments) -> Json:
        self._pausing = True
        return {}

    def _choose_errors(self, arguments: Arguments) -> Json:
        self._stops_on_errors = "errors" in arguments.required("filters", list)
        return {}

    def _source(self, arguments: Arguments) -> Json:
        return {"content": self._sources.numbered(arguments.required("sourceReference", int)).text}

    def _kill(self, arguments: Arguments) -> Json:
        handles = set()
        for id in arguments.required("threadIds", list):
            if not isinstance(id, int) or not (thread := self._inspection.thread_numbered(id)):
                raise Refusal("only a script can be ended like that")
            handles.add(thread.handle)
        for handle in sorted(handles):
            controls.act_on(self._debugger, handle, controls.kill)
        self._tell_of_threads()
        return {}

    def _evaluate(self, arguments: Arguments) -> Json:
        self._inspection.focus_on(arguments.optional("frameId", int))
        text = arguments.required("expression", str)
        if not text.startswith(_COMMAND_MARK) or arguments.optional("context", str) != "repl":
            return self._inspection.evaluate(arguments)
        self._motion = self._commands.obey(text.removeprefix(_COMMAND_MARK))
        if self._motion:
            self._connection.send.event("continued", threadId=THE_GAME, allThreadsContinued=True)
        return {"result": "", "variablesReference": 0}
