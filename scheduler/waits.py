"""The reasons that a thread gives for handing control back to the scheduler."""

from typing import Final


class Wait:
    """Why a thread has stopped."""

    __slots__ = ()


class Sleep(Wait):
    """Go on in the given turn from now (rule 2.3)."""

    __slots__ = ("turns",)

    def __init__(self, turns: int) -> None:
        self.turns = turns


class Proceed(Wait):
    """Go on at once with `result`, after any threads just started, unless stopped (rule 4.1)."""

    __slots__ = ("result",)

    def __init__(self, result: int = 0) -> None:
        self.result = result


class Condition(Wait):
    """A wait on the world. It is the only kind that costs anything while it lasts."""

    __slots__ = ()

    def poll(self) -> int | None:
        """Return the wait's result once it is over, and None until then."""
        raise NotImplementedError

    def describe(self) -> str:
        """Say what is awaited, in words that can follow "waiting for"."""
        raise NotImplementedError

    def abandon(self) -> None:
        """The thread has been ended while it was waiting."""


#: The commonest wait, which is taken on trust: a thread that is `interrupted` must not give it.
NEXT_TICK: Final = Sleep(1)
READY: Final = Proceed()
FINISHED: Final = Wait()
