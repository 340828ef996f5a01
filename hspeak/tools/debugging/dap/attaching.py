"""Talks with the editors that attach to a running game, a little in each of its frames."""

import socket
from queue import SimpleQueue
from weakref import finalize

from greenlet import getcurrent, greenlet

from hspeak.api.errors import UsageError
from hspeak.api.machine import Machine
from hspeak.tools.debugging.attached import Attached, Tick
from hspeak.tools.debugging.dap.connection import Connection
from hspeak.tools.debugging.dap.listening import Outbox, Port
from hspeak.tools.debugging.dap.session import Session
from hspeak.tools.debugging.dap.wire import Arguments, Json
from hspeak.tools.debugging.refusal import Refusal


class Listening:
    """Does nothing to the machine until an editor comes, and takes one editor at a time."""

    def __init__(self, machine: Machine, port: int) -> None:
        self._machine = machine
        self._editors: SimpleQueue[socket.socket] = SimpleQueue()
        self._conversation: greenlet | None = None
        self._connection: Connection | None = None
        self._port = Port(port, self._editors.put)
        self.port = self._port.number
        self._close_port = finalize(machine, self._port.close)

    def tick(self, tick: Tick) -> None:
        """Run it, unless the scripts are stopped."""
        if not self._editors.empty():
            self._meet(self._editors.get())
        if self._conversation:
            self._conversation.switch(tick)
        else:
            tick()

    def close(self) -> None:
        self._close_port()
        self._end_conversation()

    def _end_conversation(self) -> None:
        while self._conversation and self._connection:
            self._connection.end()
            self._conversation.switch(_nothing)

    def _meet(self, editor: socket.socket) -> None:
        """The last editor may have gone without a word, so a new one takes its place."""
        self._end_conversation()
        self._conversation = greenlet(self._converse)
        self._conversation.switch(editor, getcurrent())

    def _converse(self, editor: socket.socket, host: greenlet) -> None:
        outbox = Outbox(editor)
        self._connection = connection = Connection(editor.makefile("rb", 0), outbox)
        connection.idle = host.switch
        attached: list[tuple[Attached, Session]] = []

        def attach(arguments: Arguments) -> Json:
            try:
                debugger = Attached(self._machine)
            except UsageError as error:
                raise Refusal(str(error)) from None
            session = Session(connection, debugger, arguments.part("client"), arguments, quiet=True)
            connection.idle, debugger.on_reload = debugger.idle, session.follow_program
            attached.append((debugger, session))
            return {}

        try:
            connection.serve({"attach": attach})
            for _, session in attached:
                session.run()
        finally:
            for debugger, _ in attached:
                debugger.detach()
            outbox.close()


def _nothing() -> None:
    pass
