"""The public `Machine`: one that runs scripts, with the tools that work inside a running game.

Each tool is imported only when it is asked for.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hspeak.api import machine
from hspeak.api.errors import UsageError, check_usable

if TYPE_CHECKING:
    from hspeak.tools.debugging.dap.attaching import Listening
    from hspeak.tools.profile.profiler import Profile
    from hspeak.tools.timeline.observing import Event, Observing
    from hspeak.tools.timeline.recording import Recording


class Machine(machine.Machine):
    """Compiles and runs scripts, which can reach only what the host registers."""

    _listening: "Listening | None" = None

    def listen(self, port: int) -> int:
        """Let this user's editor attach a debugger. Return the port; given 0, any free one."""
        from hspeak.tools.debugging.dap.attaching import Listening

        check_usable(self._run)
        if self._listening:
            raise UsageError("in-use", f"it is listening already, on port {self._listening.port}")
        try:
            self._listening = Listening(self, port)
        except (OSError, OverflowError) as error:
            raise UsageError("in-use", f"cannot listen on port {port}: {error}") from None
        return self._listening.port

    def update(self, dt: float) -> None:
        """Run one tick, `dt` seconds after the last. At a breakpoint, it returns at once."""
        if self._listening:
            self._listening.tick(partial(machine.Machine.update, self, dt))
        else:
            machine.Machine.update(self, dt)

    def observe(self, observer: Callable[["Event"], object]) -> "Observing":
        """Tell a function of all that happens, until the result is closed."""
        from hspeak.tools.timeline.observing import Observing

        return Observing(self, observer)

    def recording(self) -> "Recording":
        """Record what runs when, until the result is closed."""
        from hspeak.tools.timeline.recording import Recording

        return Recording(self)

    def profiling(self) -> "Profile":
        """Time each script, line and command, until the result is closed."""
        from hspeak.tools.profile.profiler import Profile

        return Profile.of(self)

    def close(self) -> None:
        if self._listening:
            check_usable(self._run, between_ticks=True)
            self._listening.close()
            self._listening = None
        super().close()
