"""How tools hear what happens in a game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from scheduler.observer import Observer
from scheduler.thread import Thread

if TYPE_CHECKING:
    from compat.core.core import Core
    from compat.core.faults import Fault


class Event(NamedTuple):
    tick: int
    #: A stable word or two, such as `box` or `dropped-trigger`.
    kind: str
    #: The thread that caused it, if one did.
    thread: Thread | None
    template: str
    details: Mapping[str, object]

    @property
    def text(self) -> str:
        return self.template.format_map(self.details)


class Listener(Observer):
    """Override whichever methods are of interest."""

    def attached(self, core: Core) -> None:
        """It has begun to listen to `core`."""

    def traced(self, text: str) -> None:
        """A script has traced a line."""

    def happened(self, event: Event) -> None:
        """Something has happened in the world."""

    def faulted(self, fault: Fault) -> None:
        """An error or warning has arisen at a place where it had not before."""
