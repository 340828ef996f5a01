"""What `hspeak dap` does for an editor: launches a game, or puts it through to a running one."""

import threading
from collections.abc import Callable
from contextlib import suppress

from compat.base.text import FileError
from hspeak.api.errors import LoadError
from hspeak.reports.console import OutputError
from hspeak.tools.debugging.dap.connection import Connection
from hspeak.tools.debugging.dap.listening import Outbox, connect
from hspeak.tools.debugging.dap.session import Session
from hspeak.tools.debugging.dap.wire import Arguments, Json, Sender, read_message
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal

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
            self._serve_first()
        if self._launched:
            self._play(*self._launched)
        while connection.is_open:
            connection.serve({"threads": lambda _: {"threads": []}})
        if connection.error:
            raise connection.error

    def _serve_first(self) -> None:
        connection = self._connection
        request = connection.next_request()
        if request and request["command"] == "attach":
            try:
                return self._relay(request)
            except Refusal as refusal:
                return connection.send.refuse(request, str(refusal))
        connection.answer(request, {"initialize": self._initialize, "launch": self._on_launch})

    def _relay(self, attach: Json) -> None:
        """The game answers for itself, until it or the editor hangs up."""
        connection = self._connection
        game = connect(Arguments(attach.get("arguments")).required("port", int))

        def pass_back() -> None:
            with suppress(FileError, OSError, OutputError), game.makefile("rb", 0) as answers:
                while message := read_message(answers):
                    connection.send.pass_on(message)
            connection.send.event("terminated")

        (reader := threading.Thread(target=pass_back, daemon=True)).start()
        requests = Sender(outbox := Outbox(game))
        attach["arguments"]["client"] = self._client.given
        request: Json | None = attach
        while request and request["command"] != "disconnect" and reader.is_alive():
            requests.pass_on(request)
            request = connection.next_request()
        outbox.close()
        reader.join()
        connection.answer(request, {})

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
            failed = debugger.core.faults.has_errors
        except LoadError as error:
            send.event("output", category="stderr", output=f"error: {error}\n")
            failed = True
        if self._connection.is_open:
            send.event("exited", exitCode=int(failed))
            send.event("terminated")
