"""Lets an editor attach to a running game, by way of `hspeak dap`.

Any program on the computer can connect to a port, and so can a web page. So each side must show the
other a secret, from a file that only this user can read.
"""

import os
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from platformdirs import user_state_path

from hspeak.tools.debugging.refusal import Refusal

_LOOPBACK = "127.0.0.1"
_SECRET_BYTES = 32
_PATIENCE_SECONDS = 5


def _secrets_file(port: int) -> Path:
    return user_state_path("hspeak", appauthor=False) / "listening" / str(port)


class Port:
    def __init__(self, number: int, on_editor: Callable[[socket.socket], None]) -> None:
        """`on_editor` is called on another thread. Raises `OSError`."""
        self._socket = socket.create_server((_LOOPBACK, number))
        self.number: int = self._socket.getsockname()[1]
        self._on_editor, self._file = on_editor, _secrets_file(self.number)
        self._theirs, self._ours = (secrets.token_bytes(_SECRET_BYTES) for _ in range(2))
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.unlink(missing_ok=True)
            with open(self._file, "xb", opener=_privately) as file:
                file.write(self._theirs + self._ours)
        except OSError:
            self._socket.close()
            raise
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        self._file.unlink(missing_ok=True)
        hang_up(self._socket)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                caller, _ = self._socket.accept()
                threading.Thread(target=self._greet, args=[caller], daemon=True).start()

    def _greet(self, caller: socket.socket) -> None:
        with suppress(OSError):
            if _shows(caller, self._theirs):
                caller.sendall(self._ours)
                return self._on_editor(caller)
        return hang_up(caller)


def connect(port: int) -> socket.socket:
    """To a game of this user's."""
    try:
        both = _secrets_file(port).read_bytes()
        game = socket.create_connection((_LOOPBACK, port), _PATIENCE_SECONDS)
        game.sendall(both[:_SECRET_BYTES])
        if _shows(game, both[_SECRET_BYTES:]):
            return game
        hang_up(game)
    except (OSError, OverflowError):
        pass
    raise Refusal(f"no game of yours is listening on port {port}: it must call `listen({port})`")


def _shows(other: socket.socket, secret: bytes) -> bool:
    other.settimeout(_PATIENCE_SECONDS)
    shown = b""
    while len(shown) < _SECRET_BYTES and (more := other.recv(_SECRET_BYTES - len(shown))):
        shown += more
    other.settimeout(None)
    return len(shown) == _SECRET_BYTES and secrets.compare_digest(shown, secret)


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def hang_up(other: socket.socket) -> None:
    """Closing alone would not wake a thread that is waiting on it."""
    with suppress(OSError):
        other.shutdown(socket.SHUT_RDWR)
    other.close()


class Outbox:
    """Writes to a socket from another thread, so that a stalled editor cannot stall the game."""

    def __init__(self, editor: socket.socket) -> None:
        self._editor = editor
        self._queue: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._send, daemon=True).start()

    def write(self, data: bytes) -> None:
        self._queue.put(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self._queue.put(b"")

    def _send(self) -> None:
        with suppress(OSError):
            while data := self._queue.get():
                self._editor.sendall(data)
        hang_up(self._editor)
