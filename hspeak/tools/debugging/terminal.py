"""The debugger at a terminal, or at the end of a pipe."""

import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from compat.core.state import Listener
from hspeak.reports.console import flush, show
from hspeak.tools.debugging.commands import Commands
from hspeak.tools.debugging.debugger import Debugger, StopReport
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import Motion, Quit
from hspeak.tools.debugging.views import Narrator

PROMPT = "(hspeak) "


class Prompt:
    def __init__(self, debugger: Debugger, quiet: bool) -> None:
        self._debugger = debugger
        self._commands = Commands(debugger, show)
        self._narrator = Narrator(show, quiet)
        self._is_live = sys.stdin.isatty()
        self._last_motion = ""

    def run(self) -> None:
        if self._is_live:
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` editing and history)
        before = signal.getsignal(signal.SIGINT)
        try:
            self._debugger.run(self)
        finally:
            signal.signal(signal.SIGINT, before)

    def listeners(self) -> Sequence[Listener]:
        return self._narrator.listeners()

    def interrupts(self) -> bool:
        return True

    def stopped(self, stop: StopReport) -> Motion:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self._narrator.flush()
        self._commands.focus.arrive()
        show(*self._commands.views.stop(stop))
        motion = None
        while motion is None:
            motion = self._take_command()
        if self._is_live:
            signal.signal(signal.SIGINT, self._interrupt)
        return motion

    def _take_command(self) -> Motion | None:
        try:
            line = self._read()
            motion = self._commands.obey(line) if line else None
        except Refusal as refusal:
            show(f"error: {refusal}")
        except EOFError:
            return Quit()
        except KeyboardInterrupt:
            if not self._is_live:
                raise
            show("")
        else:
            self._last_motion = line if motion else ""
            return motion
        return None

    def _read(self) -> str:
        if self._is_live:
            return input(PROMPT).strip() or self._last_motion
        flush(sys.stdout)
        if not (line := sys.stdin.readline()):
            raise EOFError
        line = line.strip().lstrip("\ufeff")
        if not line or line.startswith("#"):
            return ""
        # Nobody typed it, so the transcript would otherwise have only the answers.
        show(PROMPT + line)
        return line

    def _interrupt(self, *_: object) -> None:
        self._debugger.attention = True
        # A second Ctrl-C gets out even of something that never reaches a line.
        signal.signal(signal.SIGINT, signal.default_int_handler)
