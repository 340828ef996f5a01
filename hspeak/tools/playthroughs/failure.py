"""What can go wrong in a play-through."""

from typing import NamedTuple

ASSERTION, ERROR, DEADLOCK, SUSPENDED, DEAD_END, LOST_UPDATE = KINDS = (
    "assertion",
    "error",
    "deadlock",
    "suspended",
    "dead-end",
    "lost-update",
)
Identity = tuple[str, str]


class Failure(NamedTuple):
    #: One of `KINDS`.
    kind: str
    #: What tells it from others of its kind, in any play-through: a line, or a global's name.
    subject: str
    tick: int
    message: str

    @property
    def identity(self) -> Identity:
        return self.kind, self.subject

    def __str__(self) -> str:
        return f"tick {self.tick}: {self.message}"
