"""Opens a window, in this process or in one of its own."""

import multiprocessing
import os
import signal
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from hspeak.play.setup import OptionError
from hspeak.tools.window.views import Hands, View

if TYPE_CHECKING:
    from hspeak.tools.window.display import Window

_IDLE_SECONDS = 0.02


def open_window(title: str, can_rewind: bool = True) -> "Window":
    # Standard output is for what scripts trace.
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    try:
        import pygame
    except ImportError:
        raise OptionError("a window needs pygame-ce: install hspeak[play]") from None
    from hspeak.tools.window.display import Window

    try:
        window = Window(title, can_rewind)
    except pygame.error as error:
        raise OptionError(f"cannot open a window: {error}") from None
    if (
        pygame.display.get_driver() in ("offscreen", "dummy")
        and "SDL_VIDEODRIVER" not in os.environ
    ):
        raise OptionError("there is no display to open a window on: `hspeak picture` needs none")
    return window


class SeparateWindow:
    """A debugger's process waits for its user at each stop, and a window there would freeze."""

    def __init__(self, title: str) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        context.Process(target=_serve, args=(theirs, title), daemon=True).start()
        theirs.close()
        if problem := self._pipe.recv():
            raise OptionError(problem)

    def close(self) -> None:
        self._pipe.close()

    def show(self, view: View) -> None:
        with suppress(OSError):
            self._pipe.send(view)

    def hands(self, milliseconds: int) -> Hands:
        try:
            self._pipe.send(milliseconds)
            hands: Hands = self._pipe.recv()
        except (OSError, EOFError):
            return Hands(commands=("close",))
        return hands


def _serve(pipe: Connection, title: str) -> None:
    # Ctrl-C is for the debugger, which must in turn be able to end this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["SDL_NO_SIGNAL_HANDLERS"] = "1"
    try:
        window = open_window(title, can_rewind=False)
    except OptionError as error:
        return pipe.send(str(error))
    pipe.send(None)
    with closing(window), suppress(OSError, EOFError):
        while True:
            if not pipe.poll(_IDLE_SECONDS):
                window.keep_alive()
            elif isinstance(message := pipe.recv(), View):
                window.show(message)
            else:
                pipe.send(window.hands(message))
