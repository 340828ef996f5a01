"""The scheduler's limits (rule 3.8 and section 8)."""

from typing import NamedTuple


class Limits(NamedTuple):
    #: Live threads.
    threads: int = 2_000_000
    #: Calls in one thread, and in all blocking threads together.
    calls: int = 128
    #: Threads that have started one another without waiting.
    nesting: int = 128
    #: Loop passes and calls in one turn.
    budget: int = 5_000_000
    #: What starting a thread takes from the budget.
    start_cost: int = 50


class LimitError(Exception):
    """A thread was not started, because that would pass a limit."""
