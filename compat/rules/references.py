"""Tells a script when it uses an NPC reference that it was given on another map."""

from compat.core.state import Core
from compat.world.state import World
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread


class References(Observer):
    """A reference is only a number, so this goes by where a script was last given that number.

    A child shares its parent's record, since it may share its variables.
    """

    def __init__(self, core: Core, world: World) -> None:
        self._core, self._world = core, world
        world.check_reference = self._check

    def give(self, reference: int, to: Thread | None = None) -> int:
        """Note it, and return it."""
        if reference < 0 and self._core.multitasking:
            given, handle = self._world.references, (to or self._core.thread).handle
            if handle not in given.by_script:
                self._core.scheduler.observe(self)
                given.by_script[handle] = {}
            given.by_script[handle][reference] = given.latest[reference] = self._world.map.id or 0
        return reference

    def _check(self, reference: int) -> None:
        given, here, thread = (
            self._world.references,
            self._world.map.id,
            self._core.scheduler.current,
        )
        # One that anybody was given on this map may have been handed on.
        if thread is None or given.latest.get(reference) == here:
            return
        if (there := given.by_script.get(thread.handle, {}).get(reference, here)) != here:
            self._core.complain(
                f"this NPC reference is from map {there}, and the party is now on map {here}:"
                " begin the script with `this map only`, or get a new reference",
                "stale-reference",
            )

    def started(self, thread: Thread) -> None:
        by_script, parent = self._world.references.by_script, thread.script.parent
        if parent and parent.handle in by_script and not thread.branch_of:
            by_script[thread.handle] = by_script[parent.handle]

    def ended(self, thread: Thread, how: Ending) -> None:
        given = self._world.references
        if not thread.branch_of and thread.handle in given.by_script:
            del given.by_script[thread.handle]
            given.may_be_stale &= bool(given.by_script)
