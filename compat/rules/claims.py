"""Suspensions belong to who made them: a thing is suspended while any claim on it stands."""

from typing import Final

from compat.core.state import Core
from compat.data.words import General, Suspend
from compat.rules.triggers import Triggers
from compat.world.state import Claimants, World
from scheduler.family import has_offspring
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread
from scheduler.tidying import Victims

#: Stands beside the flags of `Suspend`, for `pause script triggers`.
TRIGGERS: Final = -1

# Keys of `Claimants.ended` that are no handles.
_BLOCKING, _NOBODY = 0, -1
#: Each handle that is kept holds an ended script in the family tree.
_ANCESTORS_KEPT = 64


class Claims(Observer):
    def __init__(self, core: Core, world: World, triggers: Triggers) -> None:
        self._core, self._world, self._triggers = core, world, triggers
        self._scheduler = core.scheduler

    def suspend(self, thing: int) -> None:
        if self._core.multitasking:
            if thing not in (claims := self._world.claims):
                self._scheduler.observe(self)
                claims[thing] = Claimants({}, {_NOBODY: ""} if self._is_set(thing) else {})
            claims[thing].live[self._scheduler.tidying.acting_for(self._core.thread)] = None
        if thing == TRIGGERS:
            self._triggers.suspended = True
        else:
            self._world.general[General.SUSPENDED] |= thing

    def resume(self, thing: int) -> None:
        if claimants := self._world.claims.get(thing):
            for thread in self._dropped_by_resuming(claimants):
                del claimants.live[thread]
            claimants.ended.clear()
        if not (claimants and claimants.live):
            self._clear(thing)

    def overwrite(self, flags: int) -> None:
        """General word 44 is being given this value."""
        claims = self._world.claims
        self._world.claims = {it: claims[it] for it in claims if it == TRIGGERS or it & flags}

    def names(self, thing: int) -> list[str]:
        """Of the scripts that have a claim on it."""
        claimants = self._world.claims.get(thing) or Claimants({}, {})
        ended = (f"{name}, which has ended" for name in claimants.ended.values() if name)
        return [*map(str, claimants.live), *dict.fromkeys(ended)]

    def _dropped_by_resuming(self, claimants: Claimants) -> list[Thread]:
        """The caller's claim, or else its nearest live ancestor's, or else everyone's."""
        live, ended, has_ended_ancestor = claimants.live, claimants.ended, False
        for thread in self._scheduler.lineage():
            self._core.meter.charge(1)
            if self._is_blocking(thread):
                self._core.meter.charge(len(live))
                if (shared := list(filter(self._is_blocking, live))) or _BLOCKING in ended:
                    return shared
            elif thread in live:
                return [thread]
            has_ended_ancestor |= thread.handle in ended
        return [] if has_ended_ancestor else list(live)

    def _is_blocking(self, thread: Thread) -> bool:
        if thread.alive:
            return not thread.branch_of and thread.script in self._scheduler.blocking
        return any(thread in each.blocking for each in self._scheduler.tidying.scripts.values())

    def ended(self, thread: Thread, how: Ending) -> None:
        if how is Ending.FINISHED:
            for claimants in self._world.claims.values():
                if thread not in claimants.live:
                    continue
                del claimants.live[thread]
                if thread.branch_of:
                    claimants.live[thread.branch_of] = None
                else:
                    _outlive(claimants, thread, thread.script in self._scheduler.blocking)

    def tidied(self, victims: Victims) -> None:
        for thing, claimants in list(self._world.claims.items()):
            for thread in (each for each in victims.stopped if each in claimants.live):
                del claimants.live[thread]
                if thread in victims.blocking or not victims.stopped[thread]:
                    blocking = (each.script for each in victims.blocking)
                    _outlive(claimants, thread, thread.script in blocking)
            if not (claimants.live or claimants.ended):
                self._clear(thing)

    def _is_set(self, thing: int) -> bool:
        return self._triggers.suspended if thing == TRIGGERS else self._world.suspended(thing)

    def _clear(self, thing: int) -> None:
        world = self._world
        world.claims.pop(thing, None)
        if thing == TRIGGERS:
            self._triggers.suspended = False
            return
        world.general[General.SUSPENDED] &= ~thing
        if thing == Suspend.CATERPILLAR:
            world.heroes.smooth(world.heroes.spacing(world.general))
        elif thing == Suspend.RANDOM_ENEMIES:
            world.restart_battle_countdown(self._core.random)


def _outlive(claimants: Claimants, thread: Thread, was_blocking: bool) -> None:
    ended, name = claimants.ended, str(thread)
    ended[_BLOCKING if was_blocking else _NOBODY] = name
    if has_offspring(thread.script, descendants=True):
        ended[thread.handle] = name
        if len(ended) > _ANCESTORS_KEPT:
            del ended[next(handle for handle in ended if handle > 0)]
