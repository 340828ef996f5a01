"""Text boxes take turns, so that conversations are not interleaved (rule 6.5)."""

from collections import Counter, OrderedDict

from compat.core.state import Core
from compat.core.waits import Until, awaiting
from compat.data.words import Suspend
from compat.rules import boxes
from compat.rules.triggers import Triggers
from compat.world.state import OpenBox, World
from scheduler.thread import Thread
from scheduler.wants import Owner, Want, WantSlots

_BOX = 0


class BoxTurns:
    """Whose turn it is to show text boxes, and the boxes that wait for theirs."""

    def __init__(self, core: Core, world: World, triggers: Triggers, slots: WantSlots) -> None:
        self._core, self._world, self._triggers, self._slots = core, world, triggers, slots
        #: The last tick in which the holder put up a box; None if it is nobody's turn.
        self.taken_in: int | None = None
        self.holder: Owner = None
        self.queue: OrderedDict[Want, None] = OrderedDict()
        self._queued: Counter[Thread | None] = Counter()

    def bars(self, owner: Owner) -> bool:
        return self.taken_in is not None and self._side(self.holder) is not self._side(owner)

    def _side(self, owner: Owner) -> Owner:
        """A thread can turn blocking in mid-conversation, and must not then bar itself."""
        return None if owner and owner.script in self._core.scheduler.blocking else owner

    def has_queued(self, thread: Thread | None) -> bool:
        return thread in self._queued

    def show(self, want: Want) -> None:
        """Put the box up, or queue it if it is another's turn."""
        if self.bars(want.owner):
            self.queue[want] = None
            self._queued[want.asker] += 1
            template = "text box {box} waits its turn"
            self._core.note("queued-box", template, want.asker, box=want.arguments[0])
        else:
            showing = self._world.box
            boxes.open_box(self._core, self._world, self._triggers, want.arguments[0], want.asker)
            self.take_if_changed(want.owner, showing)

    def take_if_changed(self, owner: Owner, showing_before: OpenBox | None) -> None:
        if self._world.box is not showing_before and self._core.multitasking:
            self.holder, self.taken_in = owner, self._core.ticks

    def review(self) -> None:
        """After a walk, end the turn unless its holder is still using it."""
        if self.taken_in not in (None, self._core.ticks) and not self.is_in_use():
            self.holder = self.taken_in = None

    def is_in_use(self) -> bool:
        holder = self._side(self.holder)
        has_another = any(self._slots.get(owner, _BOX) for owner in (holder, self.holder))
        for thread in [holder] if holder else (it.main for it in self._core.scheduler.blocking):
            reading = isinstance(thread.wait, Until) and thread.wait.test is boxes_are_closed
            if thread.alive and not thread.paused and (reading or has_another):
                return True
        return False

    def are_closed_for(self, handle: int) -> bool:
        """`handle` is the waiting thread, whose own boxes must all have had their turn."""
        if self._world.suspended(Suspend.BOX_ADVANCE):
            return True
        if self._world.box is not None:
            return False
        thread = self._core.scheduler.main_thread(handle)
        return not (self.has_queued(thread) or self._slots.get(thread, _BOX))

    def next_up(self) -> Want | None:
        """The holder's own queued boxes go ahead, or it would wait for them for ever."""
        if self._world.box is not None:
            return None
        return next((want for want in self.queue if not self.bars(want.owner)), None)

    def show_next(self) -> None:
        while want := self.next_up():
            self._dequeue(want)
            self.show(want)

    def withdraw(self, thread: Thread) -> list[Want]:
        queue = self.queue if self.has_queued(thread) else ()
        wants = [each for each in queue if each.asker is thread]
        for want in wants:
            self._dequeue(want)
        return wants

    def clear(self) -> list[Want]:
        wants = list(self.queue)
        self.queue.clear()
        self._queued.clear()
        self.holder = self.taken_in = None
        return wants

    def recount(self) -> None:
        self._queued = Counter(want.asker for want in self.queue)

    def _dequeue(self, want: Want) -> None:
        del self.queue[want]
        self._queued[want.asker] -= 1
        if not self._queued[want.asker]:
            del self._queued[want.asker]


@awaiting("the text box to be closed", stalled=lambda: True)
def boxes_are_closed(turns: BoxTurns, handle: int) -> bool:
    return turns.are_closed_for(handle)
