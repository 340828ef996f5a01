"""The one list in which threads stand (rule 2.1).

Each thread carries a label that rises along the list, so any two can be compared at once and a
tick can sort the few that are due without looking at the rest. When an insertion finds no free
label, the shortest roomy stretch after it is spread out, as in Dietz and Sleator's order
maintenance, which takes logarithmic amortised time.
"""

from collections.abc import Iterator

from scheduler.thread import Thread

_SPACING = 1 << 48
# Siblings are inserted one after another in front of their parent, so each leaves most of the gap.
_SIBLING_STEP = 1 << 24


class Order:
    def __init__(self) -> None:
        self.first: Thread | None = None

    def __iter__(self) -> Iterator[Thread]:
        thread = self.first
        while thread is not None:
            yield thread
            thread = thread.next

    def insert(self, thread: Thread, previous: Thread | None) -> None:
        """Put `thread` directly after `previous`, or at the front."""
        following = self.first if previous is None else previous.next
        if previous is None:
            thread.label = following.label - _SPACING if following else 0
        elif following is None:
            thread.label = previous.label + _SPACING
        else:
            if following.label - previous.label < 2:
                _spread_after(previous)
            half = (following.label - previous.label) >> 1
            thread.label = previous.label + min(half, _SIBLING_STEP)
        # In this order, the list can be walked forwards even if it is interrupted.
        self._link(thread, following)
        self._link(previous, thread)

    def remove(self, thread: Thread) -> None:
        self._link(thread.previous, thread.next)
        thread.previous = thread.next = None

    def _link(self, earlier: Thread | None, later: Thread | None) -> None:
        if earlier is None:
            self.first = later
        else:
            earlier.next = later
        if later is not None:
            later.previous = earlier


def _spread_after(start: Thread) -> None:
    crowded: list[Thread] = []
    step = _SPACING
    thread = start.next
    while thread is not None:
        gaps = len(crowded) + 1
        room = thread.label - start.label
        if room > 4 * gaps * gaps:
            step = room // gaps
            break
        crowded.append(thread)
        thread = thread.next
    for place, thread in enumerate(crowded, 1):
        thread.label = start.label + place * step
