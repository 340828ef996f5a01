"""How tools see what the scheduler does."""

from collections.abc import Sequence
from enum import Enum, auto

from scheduler.thread import Thread
from scheduler.tidying import Victims
from scheduler.waits import Wait


class Ending(Enum):
    FINISHED = auto()
    KILLED = auto()
    FAILED = auto()
    #: Dropped along with every other script.
    CLEARED = auto()


class Observer:
    """Override whichever methods are of interest.

    What happens to a script is heard once for each of its threads, the main one last. The others
    are branches, and have a `branch_of`.
    """

    #: Whether to call `turn_began`, `waiting` and `polling`, which takes turns off the fast path.
    watches_turns = False

    def started(self, thread: Thread) -> None:
        """`thread` has joined the list, and has not run yet."""

    def turn_began(self, thread: Thread) -> None:
        """`thread` is about to run, for the first time in this tick."""

    def waiting(self, thread: Thread, wait: Wait) -> None:
        """`thread` has begun a wait."""

    def polling(self, thread: Thread | None) -> None:
        """The wait of `thread` is about to be tested; or given None, it has been."""

    def paused(self, thread: Thread) -> None:
        """The script of `thread` has been paused."""

    def resumed(self, thread: Thread) -> None:
        """The script of `thread` has been resumed."""

    def failed(self, thread: Thread, error: Exception) -> None:
        """`thread` has raised `error`, and is about to be ended for it."""

    def ended(self, thread: Thread, how: Ending) -> None:
        """`thread` has left the list, as have all that end with it."""

    def began_finally(self, thread: Thread) -> None:
        """`thread` is about to run a block of its own, or of one that it is tidying up after."""

    def tidied(self, victims: Victims) -> None:
        """These were ended early, and their `finally` blocks have run."""

    def wait_skipped(self, thread: Thread) -> None:
        """`thread` has tried to wait inside a `finally`, and goes on."""

    def recovered(self) -> None:
        """A tick was cut short, perhaps in one of these methods. `ended` may have come twice."""

    def deadlocked(self, cycle: Sequence[Thread]) -> None:
        """Each thread of `cycle` waits for the next, and the last for the first."""
