"""Text boxes take turns, so that conversations are not interleaved (rule 6.5)."""

from collections import Counter, OrderedDict

from compat.core.state import Core
from compat.core.waits import Until, awaiting
from compat.data.words import Suspend
from compat.rules import boxes
from compat.rules.triggers import Triggers
from compat.world.state import OpenBox, World
from scheduler.branches import callers
from scheduler.thread import Thread
from scheduler.wants import Owner, Want, WantSlots

_BOX = 0

#: The bytes that a box takes in the queue, with the script that asked for it.
QUEUED_SIZE = 1000


class BoxTurns:
    """Whose turn it is to show text boxes, and the boxes that wait for theirs."""

    def __init__(self, core: Core, world: World, triggers: Triggers, slots: WantSlots) -> None:
        self._core, self._world, self._triggers, self._slots = core, world, triggers, slots
        #: The last tick in which the holder put up a box; None if it is nobody's turn.
        self.taken_in: int | None = None
        self.holder: Owner = None
        self.queue: OrderedDict[Want, None] = OrderedDict()
        self._queued: Counter[Thread | None] = Counter()
        core.meter.holders.append(lambda: QUEUED_SIZE * len(self.queue))

    def bars(self, owner: Owner) -> bool:
        """A branch shares a turn with its callers, but not with its rivals."""
        if self.taken_in is None:
            return False
        holders, owners = self._sides(self.holder), self._sides(owner)
        return holders[0] not in owners and owners[0] not in holders

    def _sides(self, owner: Owner) -> list[Owner]:
        """Its own, and then its callers'.

        A thread can turn blocking in mid-conversation, and must not then bar itself.
        """
        blocking = self._core.scheduler.blocking
        sides = (it if it.branch_of or it.script not in blocking else None for it in callers(owner))
        return list(sides) or [None]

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
            self.take_if_changed(want, showing)

    def take_if_changed(self, want: Want, showing_before: OpenBox | None) -> None:
        box = self._world.box
        if box and box is not showing_before and self._core.multitasking:
            self.holder, self.taken_in, box.scenes = want.owner, self._core.ticks, want.scenes

    def review(self) -> None:
        """After a walk, end the turn unless its holder is using it. A branch hands it back."""
        while self.taken_in not in (None, self._core.ticks) and not self.is_in_use():
            if self.holder and self.holder.branch_of:
                self.holder = self.holder.branch_of
            else:
                self.holder = self.taken_in = None

    def is_in_use(self) -> bool:
        scheduler, holder = self._core.scheduler, self._sides(self.holder)[0]
        has_another = any(self._slots.get(owner, _BOX) for owner in (holder, self.holder))
        # A branch that has ended leaves its box to its caller.
        askers = {it.asker for it in self._slots if it.kind == _BOX and it.owner}
        for user in [holder] if holder else (it.main for it in scheduler.blocking):
            for thread in scheduler.branching.within(user):
                reading = isinstance(thread.wait, Until) and thread.wait.test is boxes_are_closed
                goes_on = reading or has_another or thread in askers
                if goes_on and thread.alive and not thread.paused:
                    return True
        return False

    def are_closed_for(self, handle: int) -> bool:
        """`handle` is the waiting script. A branch also waits for its callers' boxes."""
        if self._world.suspended(Suspend.BOX_ADVANCE):
            return True
        if self._world.box is not None:
            return False
        scheduler = self._core.scheduler
        threads = callers(scheduler.current or scheduler.main_thread(handle))
        return not any(self.has_queued(it) or self._slots.get(it, _BOX) for it in threads)

    def next_up(self) -> Want | None:
        """The holder's own queued boxes go ahead, or it would wait for them for ever."""
        if self._world.box is not None:
            return None
        return next((want for want in self.queue if not self.bars(want.owner)), None)

    def show_next(self) -> None:
        while want := self.next_up():
            self._dequeue(want)
            self.show(want)

    def queued_by(self, thread: Thread) -> list[Want]:
        return [it for it in self.queue if it.asker is thread] if self.has_queued(thread) else []

    def withdraw(self, wants: list[Want]) -> list[Want]:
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
