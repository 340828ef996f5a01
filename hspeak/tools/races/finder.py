"""Plays a game and lists what went wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from compat.core.faults import Fault, calls_of
from compat.core.scripts import ScriptThread, authors_place
from compat.core.state import Core, Listener
from compat.data.player import Player
from compat.data.words import Suspend
from compat.engine import Engine
from hspeak.api.hosts import launch
from hspeak.language.scripts import global_spellings
from hspeak.play.setup import Setup
from hspeak.reports.account import unfinished_lines
from hspeak.targets.python.image import Image
from hspeak.tools.deadlocks import EndlessWaits
from hspeak.tools.playthroughs.failure import (
    ASSERTION,
    DEAD_END,
    DEADLOCK,
    ERROR,
    SUSPENDED,
    Failure,
    Identity,
)
from hspeak.tools.playthroughs.playing import Play
from hspeak.tools.playthroughs.ways_out import WaysOut
from hspeak.tools.races.lost_updates import LostUpdates, WatchedGlobals
from hspeak.tools.races.watched_values import WatchedPrimitives, WatchedValueGlobals
from scheduler.thread import Thread
from scheduler.waits import Wait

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
    def __init__(self, setup: Setup, ticks: int) -> None:
        if setup.program.uses_values:
            plain = setup.image
            setup = replace(
                setup, image=Image(plain.program, plain.commands, None, True, plain.may_stop)
            )
        limits = setup.limits._replace(budget=min(setup.limits.budget, _BUDGET))
        self.setup, self.ticks = replace(setup, limits=limits), ticks
        self.global_names = global_spellings(setup.program)
        self.ways_out = WaysOut(setup.program)
        self.endless_waits = EndlessWaits(setup.program)

    def begin(self, player: Player | None, *listeners: Listener) -> Play:
        return _WatchedPlay(self, player, listeners)

    def play(self, player: Player | None) -> dict[Identity, Failure]:
        """Give each failure once, earliest first."""
        (play := self.begin(player)).play_out(self.ticks)
        return play.failures


class _WatchedPlay(Play):
    def __init__(
        self, finder: FailureFinder, player: Player | None, listeners: Sequence[Listener]
    ) -> None:
        self._finder, self._watcher = finder, _Watcher(finder.global_names)
        game = launch(finder.setup, player, self._watcher, *listeners)
        super().__init__([game], finder.ways_out)
        self.failures, updates = self._watcher.failures, self._watcher.updates
        # The scripts were linked to the list that the watcher has replaced.
        core, linker = game.run.core, game.run.linker
        linker.use_globals(core.globals)
        if finder.setup.program.uses_values:
            values = WatchedValueGlobals(core, finder.global_names, updates)
            linker.use_values(values, WatchedPrimitives(core, updates))

    def advance(self) -> bool:
        return not self.games[0].advance()

    def conclude(self, stuck_since: int | None) -> None:
        engine, watcher = self.engine, self._watcher
        if engine and watcher.suspension and self._finder.ways_out.are_all_closed(engine):
            script, tick = watcher.suspension
            message = f"{script} suspends the player, and no script is left that could resume them"
            watcher.add(Failure(SUSPENDED, script.rpartition(" #")[0], tick, message))
            return
        for waiter, message in self._finder.endless_waits.find(self.games[0].run.core):
            watcher.add(
                Failure(DEADLOCK, str(authors_place(calls_of(waiter))), self.ticks, message)
            )
        is_explained = any(kind == DEADLOCK for kind, _ in self.failures)
        if engine and stuck_since is not None and not is_explained:
            watcher.add(_dead_end(engine, stuck_since))


def _dead_end(engine: Engine, tick: int) -> Failure:
    world = engine.world
    if not world.menus.allow_gameplay:
        cause = "a menu that has no controls has paused the game"
    elif world.box and world.suspended(Suspend.BOX_ADVANCE):
        cause = f"text box {world.box.id} cannot be advanced"
    elif world.suspended(Suspend.PLAYER) or world.suspended(Suspend.WALKABOUTS):
        cause = f"{'they are' if world.suspended(Suspend.PLAYER) else 'walking is'} suspended"
    else:
        cause = "text boxes go round in a circle" if world.box else "scripts keep it"
    scripts = (each.origin.name for each in engine.scheduler if isinstance(each, ScriptThread))
    subject = f"{cause} on map {world.map_id}: {sorted(set(scripts))}"
    lines = [f"the player never gets control back, since {cause}", *unfinished_lines(engine)[:4]]
    return Failure(DEAD_END, subject, tick, "\n".join(lines))
