"""Tells a host's own tools what happens, in the terms of a trace."""

from collections.abc import Callable
from typing import NamedTuple, Self

from hspeak.api.errors import check_usable, tell_host
from hspeak.api.machine import Machine
from hspeak.tools.timeline.recorder import Entry, JoiningRecorder, Recorder, Sink


class Event(NamedTuple):
    tick: int
    #: docs/timeline.md lists these.
    kind: str
    #: The name and the id of the running script; "" and 0 if it is the game's doing.
    script: str
    id: int
    #: Which of its branches: `(2, 1)` is the first branch of its second.
    branch: tuple[int, ...]
    text: str
    #: Empty, and 0, if it has no place in a source.
    file: str
    line: int


class Watching:
    """Records a machine's entries until it is closed, as a `with` does."""

    def __init__(self, machine: Machine, sink: Sink) -> None:
        self._run = run = machine.loader.run
        check_usable(run, between_ticks=True)
        self._recorder: Recorder | None = JoiningRecorder(sink)
        machine.add_listeners(self._recorder)

    def close(self) -> None:
        if self._recorder:
            if not self._run.closed:
                check_usable(self._run, between_ticks=True)
            self._run.core.stop_listening(self._recorder)
            self._recorder = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


class Observing(Watching):
    def __init__(self, machine: Machine, observer: Callable[[Event], object]) -> None:
        def tell(tick: int, it: Entry) -> None:
            file, line = (it.place.file, it.place.line) if it.place else ("", 0)
            event = Event(tick, it.kind, it.script, it.handle, it.branch, it.text, file, line)
            tell_host(observer, event)

        super().__init__(machine, tell)
