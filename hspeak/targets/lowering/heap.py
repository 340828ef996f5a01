"""Lets a run treat a lowered game like any other, by looking into the dispatcher's heap."""

from compat.base.extra import Extra
from compat.data.slices import Lookup
from compat.engine import Engine
from hspeak.targets.lowering.run_time_part import run_time_part


class Heap:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._word = run_time_part().value

    def pass_on_automatic_advance(self) -> None:
        """The dispatcher tests key waits itself, so it must be told when nobody is playing."""
        if words := self._words():
            words[self._word("G:unattended")] = int(self._engine.player.automatic)

    def is_idle(self) -> bool:
        """Whether every thread that is due has just failed a test, and will go on failing it."""
        heap, word = self._words(), self._word
        if not heap or len(self._engine.scheduler.scripts) != 1:
            return False
        if heap[word("G:last stirred")] == heap[word("G:now")] or heap[word("G:held over")]:
            return False
        stalled = [word("A:key"), word("A:scancode"), word("A:scripts")]
        if self._engine.world.box:
            stalled += [word("A:box"), word("A:want")]
        elif heap[word("G:wants")] or heap[word("G:queued boxes")]:
            return False
        thread, awaits = word("E:thread"), word("T:awaits")
        try:
            due = (at for at in self._entries(heap) if heap[at])
            return all(heap[heap[at + thread] + awaits] in stalled for at in due)
        except IndexError:
            # Any script can be called `mt:dispatcher`, so this may be no heap of ours.
            return False

    def has_scripts(self) -> bool:
        # An entry that is no thread's stands at each end of the list.
        return len(self._entries(self._words())) > 2

    def _entries(self, heap: Extra) -> range:
        return range(heap[self._word("G:list")], len(heap), self._word("entry size"))

    def _words(self) -> Extra:
        """Empty until the dispatcher has made it."""
        engine = self._engine
        reserve = None if engine.multitasking else engine.world.slices.special.get(Lookup.RESERVE)
        return reserve.extra if reserve and len(reserve.extra) >= self._word("first arena") else []
