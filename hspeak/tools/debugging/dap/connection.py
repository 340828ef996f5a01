"""Takes an editor's requests, one at a time, and answers each.

A Python thread does the reading, so that a request can arrive while the game runs. All else,
including every answer, happens on the thread that runs the game.
"""

import threading
from collections.abc import Callable, Mapping
from io import RawIOBase
from queue import SimpleQueue

from compat.base.text import FileError
from hspeak.tools.debugging.dap.wire import Arguments, Json, Outgoing, Sender, read_message
from hspeak.tools.debugging.refusal import Refusal

Handler = Callable[[Arguments], Json]


class Connection:
    def __init__(self, incoming: RawIOBase, outgoing: Outgoing) -> None:
        self.send = Sender(outgoing)
        self.is_open = True
        #: Called on the reading thread.
        self.on_arrival: Callable[[], None] = lambda: None
        #: If it is set, it is called again and again in place of waiting for a request.
        self.idle: Callable[[], object] | None = None
        #: Why reading stopped early, if it did.
        self.error: FileError | None = None
        self._requests: SimpleQueue[Json | None] = SimpleQueue()
        threading.Thread(target=self._read, args=[incoming], daemon=True).start()

    @property
    def has_requests(self) -> bool:
        return not self._requests.empty()

    def end(self) -> None:
        """As if the editor had gone."""
        self._arrive(None)

    def next_request(self) -> Json | None:
        while self.idle and not self.has_requests:
            self.idle()
        return self._requests.get()

    def serve(self, handlers: Mapping[str, Handler]) -> bool:
        """Wait for one request, and answer it. Return whether the editor is still there."""
        self.answer(self.next_request(), handlers)
        return self.is_open

    def answer(self, request: Json | None, handlers: Mapping[str, Handler]) -> None:
        if request is None or request["command"] == "disconnect":
            self.is_open = False
            if request:
                self.send.reply(request, {})
            return
        try:
            if (handler := handlers.get(request["command"])) is None:
                raise Refusal(f"`{request['command']}` is not supported, or not at this point")
            self.send.reply(request, handler(Arguments(request.get("arguments"))))
        except Refusal as refusal:
            self.send.refuse(request, str(refusal))
        if self.has_requests:
            # Its own announcement may have been used up already.
            self.on_arrival()

    def _read(self, incoming: RawIOBase) -> None:
        try:
            while (message := read_message(incoming)) is not None:
                if _is_request(message):
                    self._arrive(message)
        except FileError as error:
            self.error = error
        except OSError:
            pass
        finally:
            self._arrive(None)

    def _arrive(self, request: Json | None) -> None:
        self._requests.put(request)
        self.on_arrival()


def _is_request(message: Json) -> bool:
    is_answerable = isinstance(message.get("seq"), int) and isinstance(message.get("command"), str)
    return is_answerable and message.get("type") == "request"
