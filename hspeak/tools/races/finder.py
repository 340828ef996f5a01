"""Plays a game and lists what went wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from compat.core.faults import Fault, calls_of
from compat.core.scripts import authors_place
from compat.core.state import Core, Listener
from compat.data.player import Player
from compat.data.words import Suspend
from compat.engine import Engine
from hspeak.api.hosts import launch
from hspeak.api.machine import Machine
from hspeak.language.scripts import global_spellings
from hspeak.play.setup import Setup
from hspeak.targets.python.image import Image
from hspeak.tools.deadlocks import EndlessWaits
from hspeak.tools.races.failure import ASSERTION, DEADLOCK, ERROR, SUSPENDED, Failure
from hspeak.tools.races.lost_updates import LostUpdates, WatchedGlobals
from hspeak.tools.races.watched_values import WatchedPrimitives, WatchedValueGlobals
from hspeak.tools.races.ways_out import WaysOut
from scheduler.thread import Thread
from scheduler.waits import Wait

Identity = tuple[str, str]

#: Watching the globals makes a loop ten times slower.
_BUDGET = 5_000_000


class _Watcher(Listener):
    watches_turns = True

    def __init__(self, global_names: Mapping[int, str]) -> None:
        self._global_names = global_names
        self.failures: dict[Identity, Failure] = {}
        #: The script in whose turn the player was suspended, and the tick.
        self.suspension: tuple[str, int] | None = None

    def attached(self, core: Core) -> None:
        self._game = core
        self.updates = LostUpdates(core, self.add)
        core.globals = WatchedGlobals(core, self._global_names, self.updates)

    def add(self, failure: Failure) -> None:
        self.failures.setdefault(failure.identity, failure)

    def faulted(self, fault: Fault) -> None:
        # `deadlocked` hears more about those.
        if fault.is_error and fault.code != DEADLOCK:
            kind = ASSERTION if fault.code == "assertion" else ERROR
            place = authors_place(fault.calls)
            message = f"{fault.message} ({place})" if place else fault.message
            # An unmodelled command is one failure, however many places call it.
            subject = place if place and fault.code != "unmodelled" else fault.message
            self.add(Failure(kind, str(subject), fault.tick, message))

    def deadlocked(self, cycle: Sequence[Thread]) -> None:
        places = [str(authors_place(calls_of(thread))) for thread in cycle]
        named = "\n".join(f"{it} ({place})" for it, place in zip(cycle, places, strict=True))
        message = f"these scripts wait for one another for ever:\n{named}"
        self.add(Failure(DEADLOCK, " ".join(sorted(set(places))), self._game.ticks, message))

    def waiting(self, thread: Thread, wait: Wait) -> None:
        self._notice_suspension(thread)

    def started(self, thread: Thread) -> None:
        self._notice_suspension(self._game.scheduler.current)

    def ended(self, thread: Thread, how: object) -> None:
        self._notice_suspension(self._game.scheduler.current)

    def _notice_suspension(self, thread: Thread | None) -> None:
        if not (isinstance(self._game, Engine) and self._game.world.suspended(Suspend.PLAYER)):
            self.suspension = None
        elif thread and not self.suspension:
            self.suspension = str(thread), self._game.ticks


class FailureFinder:
    latest_game: Machine

    def __init__(self, setup: Setup, ticks: int) -> None:
        if setup.program.uses_values:
            plain = setup.image
            setup = replace(
                setup, image=Image(plain.program, plain.commands, None, True, plain.may_stop)
            )
        limits = setup.limits._replace(budget=min(setup.limits.budget, _BUDGET))
        self.setup, self.ticks = replace(setup, limits=limits), ticks
        #: Whether a script has looped without waiting, which makes every run far too slow.
        self.met_runaway = False
        self.global_names = global_spellings(setup.program)
        self._ways_out = WaysOut(setup.program)
        self._endless_waits = EndlessWaits(setup.program)

    def play(
        self,
        player: Player | None,
        *listeners: Listener,
        until: Identity | None = None,
        ticks: int | None = None,
    ) -> dict[Identity, Failure]:
        """Give each failure once, earliest first. The run is cut short if `until` comes up."""
        watcher = _Watcher(self.global_names)
        game = launch(self.setup, player, watcher, *listeners)
        # The scripts were linked to the list that the watcher has replaced.
        core, engine, linker = game.run.core, game.run.engine, game.run.linker
        linker.use_globals(core.globals)
        if self.setup.program.uses_values:
            values = WatchedValueGlobals(core, self.global_names, watcher.updates)
            linker.use_values(values, WatchedPrimitives(core, watcher.updates))
        self.latest_game = game
        limit = min(ticks or self.ticks, self.ticks)
        while game.ticks < limit and until not in watcher.failures and not game.advance():
            pass
        self.met_runaway |= any(fault.code == "runaway" for fault in core.faults.all)
        if engine and watcher.suspension and self._ways_out.are_all_closed(engine):
            script, tick = watcher.suspension
            message = f"{script} suspends the player, and no script is left that could resume them"
            watcher.add(Failure(SUSPENDED, script.rpartition(" #")[0], tick, message))
            return watcher.failures
        for waiter, message in self._endless_waits.find(core):
            place = str(authors_place(calls_of(waiter)))
            watcher.add(Failure(DEADLOCK, place, game.ticks, message))
        return watcher.failures
