"""Who started whom.

Descendants are counted through threads that have ended (rule 4.2), so an ended thread stays in
the tree for exactly as long as it has a live descendant.
"""

from collections.abc import Iterator

from scheduler.thread import Thread


class Family:
    def __init__(self) -> None:
        #: The ended threads that still have live descendants, by handle.
        self.ancestors: dict[int, Thread] = {}

    def adopt(self, parent: Thread, child: Thread) -> None:
        kin = parent.own_kin()
        child.parent = parent
        child.older = kin.youngest
        if kin.youngest is not None:
            kin.youngest.younger = child
        kin.youngest = child
        kin.live_children += 1

    def bury(self, thread: Thread) -> Thread | None:
        """Note that `thread` has ended. Return the one thread that may have no one to await."""
        parent = thread.parent
        if parent is not None:
            parent.own_kin().live_children -= 1
        if has_offspring(thread, descendants=True):
            self.ancestors[thread.handle] = thread
            return parent
        while parent is not None:
            _detach(thread, parent)
            if parent.alive or has_offspring(parent, descendants=True):
                break
            del self.ancestors[parent.handle]
            thread, parent = parent, parent.parent
        return parent


def has_offspring(thread: Thread, descendants: bool) -> bool:
    """Whether a child of `thread`, or any descendant, is alive."""
    kin = thread.kin
    if kin is None:
        return False
    return kin.youngest is not None if descendants else kin.live_children > 0


def offspring(thread: Thread, descendants: bool) -> Iterator[Thread]:
    """Yield the children or descendants in the tree, ended ones included, youngest first."""
    pending = [thread.kin.youngest] if thread.kin else []
    while pending:
        child = pending.pop()
        if child is not None:
            yield child
            pending.append(child.older)
            if descendants and child.kin:
                pending.append(child.kin.youngest)


def _detach(child: Thread, parent: Thread) -> None:
    if child.younger is None:
        parent.own_kin().youngest = child.older
    else:
        child.younger.older = child.older
    if child.older is not None:
        child.older.younger = child.younger
    child.parent = child.older = child.younger = None
