"""What a game needs to know about its scripts, however they were compiled."""

from collections.abc import Callable, Sequence, Set
from typing import Any, NamedTuple, Protocol

from compat.base.text import fold
from scheduler.thread import Thread
from scheduler.waits import Wait

#: A trigger from this number up is an index into the game's names of scripts, and not an id.
FIRST_NAMED_TRIGGER = 16384


def trigger_key(name: str) -> str:
    """As much of a script's name as the editor matches triggers by."""
    return fold(name)[:36]


class Origin(NamedTuple):
    """What a thread starts in."""

    name: str
    id: int
    #: Whether its first statement is `blocking script`.
    blocking: bool


class Place(NamedTuple):
    """Where one call stands. Lines and columns count from 1."""

    script: str
    id: int
    file: str
    line: int
    column: int
    length: int
    text: str
    in_library: bool

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def authors_place(calls: Sequence[Place]) -> Place | None:
    """The innermost call that is the author's own, or failing that the innermost."""
    return next((place for place in calls if not place.in_library), calls[0] if calls else None)


class ScriptThread(Thread):
    __slots__ = ("leftover", "origin")

    def __init__(self, step: Callable[[Any], Wait], origin: Origin) -> None:
        super().__init__(step)
        self.origin = origin
        #: What it leaves, on ending, in place of the result of a command that it interrupted.
        self.leftover = 0

    def calls(self, error: BaseException | None = None) -> list[Place]:
        """Its calls, innermost first: as they stand, or as they stood when it raised `error`."""
        raise NotImplementedError

    def stopped_at(self) -> Place | None:
        """The author's place, found quickly for a thread that is not in the midst of running."""
        return authors_place(self.calls())

    def __str__(self) -> str:
        if self.branch_of:
            numbers = "".join(f".{number}" for number in self.branch_numbers)
            return f"{self.root}{numbers} ({self.origin.name})"
        return f"{self.origin.name} #{self.handle}"


class Scripts(Protocol):
    @property
    def library_version(self) -> str | None:
        """That of the `plotscr.hsd` that they were compiled with. None stands for today's."""

    def may_call(self, commands: Set[int]) -> bool:
        """Whether the author's scripts use any of these, themselves or through the library."""

    def find(self, id: int) -> Origin | None: ...

    def named(self, name: str) -> Origin | None: ...

    def thread(self, id: int, arguments: Sequence[int]) -> ScriptThread:
        """Make a thread, not yet started, for a script that `find` knows."""
