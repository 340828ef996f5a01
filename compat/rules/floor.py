"""Text boxes take turns, so that conversations are not interleaved (rule 6.5)."""

from __future__ import annotations

from collections import Counter, OrderedDict
from typing import TYPE_CHECKING

from compat.core.until import Until, awaiting
from compat.data.words import Suspend
from compat.world import boxes
from compat.world.boxes import OpenBox
from scheduler.thread import Thread
from scheduler.wants import Owner, Want

if TYPE_CHECKING:
    from compat.engine import Engine

_BOX = 0


class Floor:
    def __init__(self, game: Engine) -> None:
        self._game = game
        #: The last tick in which the holder put up a box; None if nobody has the floor.
        self.taken_in: int | None = None
        self.holder: Owner = None
        self.queue: OrderedDict[Want, None] = OrderedDict()
        self._queued: Counter[Thread | None] = Counter()

    def bars(self, owner: Owner) -> bool:
        return self.taken_in is not None and self._side(self.holder) is not self._side(owner)

    def _side(self, owner: Owner) -> Owner:
        """A thread can turn blocking in mid-conversation, and must not then bar itself."""
        return None if owner and owner.script in self._game.scheduler.blocking else owner

    def has_queued(self, thread: Thread | None) -> bool:
        return thread in self._queued

    def show(self, want: Want) -> None:
        """Put the box up, or queue it if another has the floor."""
        game = self._game
        if self.bars(want.owner):
            self.queue[want] = None
            self._queued[want.asker] += 1
            game.note(
                "queued-box", "text box {box} waits its turn", want.asker, box=want.arguments[0]
            )
        else:
            showing = game.world.box
            boxes.open_box(game, want.arguments[0], want.asker)
            self.take_if_changed(want.owner, showing)

    def take_if_changed(self, owner: Owner, showing_before: OpenBox | None) -> None:
        if self._game.world.box is not showing_before and self._game.multitasking:
            self.holder, self.taken_in = owner, self._game.ticks

    def review(self) -> None:
        """After a walk, release the floor unless its holder is still using it."""
        if self.taken_in not in (None, self._game.ticks) and not self.is_in_use():
            self.holder = self.taken_in = None

    def is_in_use(self) -> bool:
        game, holder = self._game, self._side(self.holder)
        has_another = any(game.wants.slots.get(owner, _BOX) for owner in (holder, self.holder))
        for thread in [holder] if holder else (it.main for it in game.scheduler.blocking):
            reading = isinstance(thread.wait, Until) and thread.wait.test is boxes_are_closed
            if thread.alive and not thread.paused and (reading or has_another):
                return True
        return False

    def next_up(self) -> Want | None:
        """The holder's own queued boxes go ahead, or it would wait for them for ever."""
        if self._game.world.box is not None:
            return None
        return next((want for want in self.queue if not self.bars(want.owner)), None)

    def show_next(self) -> None:
        while want := self.next_up():
            self._dequeue(want)
            self.show(want)

    def withdraw(self, thread: Thread) -> list[Want]:
        wants = (
            [each for each in self.queue if each.asker is thread] if self.has_queued(thread) else []
        )
        for want in wants:
            self._dequeue(want)
        return wants

    def clear(self) -> list[Want]:
        wants = list(self.queue)
        self.queue.clear()
        self._queued.clear()
        self.holder = self.taken_in = None
        return wants

    def _dequeue(self, want: Want) -> None:
        del self.queue[want]
        self._queued[want.asker] -= 1
        if not self._queued[want.asker]:
            del self._queued[want.asker]


@awaiting("the text box to be closed", stalled=lambda game: True)
def boxes_are_closed(game: Engine, handle: int) -> bool:
    """`handle` is the waiting thread, whose own boxes must all have had their turn."""
    if game.world.suspended(Suspend.BOX_ADVANCE):
        return True
    if game.world.box is not None:
        return False
    thread = game.scheduler.main_thread(handle)
    return not (game.wants.floor.has_queued(thread) or game.wants.slots.get(thread, _BOX))
