"""One conversation with an editor, from `initialize` to `disconnect`."""

from collections.abc import Callable

from hspeak.api.errors import LoadError
from hspeak.tools.debugging.dap.arguments import Arguments
from hspeak.tools.debugging.dap.connection import Connection
from hspeak.tools.debugging.dap.session import Session
from hspeak.tools.debugging.dap.wire import Json
from hspeak.tools.debugging.debugger import Debugger

_CAPABILITIES = {
    "supportsConfigurationDoneRequest": True,
    "supportsConditionalBreakpoints": True,
    "supportsFunctionBreakpoints": True,
    "supportsEvaluateForHovers": True,
    "supportsSetVariable": True,
    "supportsStepBack": True,
    "supportsTerminateThreadsRequest": True,
    "exceptionBreakpointFilters": [{"filter": "errors", "label": "Script errors", "default": True}],
}


class Adapter:
    def __init__(self, connection: Connection, launch: Callable[[Arguments], Debugger]) -> None:
        """`launch` raises `Refusal` if there is no game to debug."""
        self._connection = connection
        self._launch = launch
        self._client = Arguments(None)
        self._launched: tuple[Debugger, Session] | None = None

    def run(self) -> None:
        connection = self._connection
        while connection.is_open and not self._launched:
            connection.serve({"initialize": self._initialize, "launch": self._on_launch})
        if self._launched:
            self._play(*self._launched)
        while connection.is_open:
            connection.serve({"threads": lambda _: {"threads": []}})
        if connection.error:
            raise connection.error

    def _initialize(self, arguments: Arguments) -> Json:
        self._client = arguments
        return _CAPABILITIES

    def _on_launch(self, arguments: Arguments) -> Json:
        debugger = self._launch(arguments)
        self._launched = debugger, Session(self._connection, debugger, self._client, arguments)
        return {}

    def _play(self, debugger: Debugger, session: Session) -> None:
        send = self._connection.send
        try:
            session.run()
            failed = debugger.engine.faults.has_errors
        except LoadError as error:
            send.event("output", category="stderr", output=f"error: {error}\n")
            failed = True
        if self._connection.is_open:
            send.event("exited", exitCode=int(failed))
            send.event("terminated")
