"""What a debugged game has to say between stops."""

from collections.abc import Callable

from compat.core.events import Listener
from compat.core.faults import Fault
from hspeak.reports.account import Account, fault_lines


class Narrator(Listener):
    """Errors are left out, since each is told of by the stop that it causes."""

    def __init__(self, write: Callable[..., None], quiet: bool) -> None:
        self._write = write
        self._account = None if quiet else Account(write, self._keep)
        self._lead_in = ""

    def listeners(self) -> list[Listener]:
        return [self._account, self] if self._account else [self]

    def flush(self) -> None:
        if self._account:
            self._account.flush()

    def _keep(self, lead_in: str) -> None:
        self._lead_in = lead_in

    def traced(self, text: str) -> None:
        self._write(*(self._lead_in + text).split("\n"))

    def faulted(self, fault: Fault) -> None:
        if not fault.is_error:
            self._write(*fault_lines(fault))
