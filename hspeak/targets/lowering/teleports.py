"""Notices a command that depends on a blocking script's teleport before that is served.

In a run the map's number and the leader's place change at once, and in a lowered game they do not.
The old map's tiles, zones and NPCs stay loaded in both, so commands on those need no watching.
"""

from collections.abc import Callable
from functools import partial

from compat.base.errors import ScriptError
from compat.engine import Engine
from compat.rules.wants import TELEPORT
from hspeak.targets.lowering import commands
from scheduler.thread import Thread
from scheduler.wants import Want

_Command = Callable[..., object]
#: A map's number, and the leader's x and y in pixels.
_Place = tuple[int, int, int]

#: These change nothing, so they can be asked about both places: the map's size, its doors,
#: `check hero wall`, `forward x` and `forward y`.
_READERS = (180, 181, 521, 522, 523, 524, 525, 258, 753, 754)
_SAVE_STATE, _LOAD_STATE, _DELETE_STATE = 245, 246, 248
_ALL_PARTS = _OWN_SLOT = 255
_WHY = "a blocking script's teleport is made only after the other scripts' turns"


class TeleportWatcher:
    def __init__(self, engine: Engine, report: Callable[[str, Thread | None], None]) -> None:
        self._engine, self._world, self._report = engine, engine.world, report
        self._want: Want | None = None
        self._left = self._reached = (0, 0, 0)
        wrappers = engine.command_wrappers
        wrappers[commands.TELEPORT] = self._teleport
        wrappers |= dict.fromkeys(_READERS, self._reader)
        for id in (_SAVE_STATE, _LOAD_STATE, _DELETE_STATE):
            wrappers[id] = partial(self._state_command, id)

    def _place(self) -> _Place:
        leader = self._world.heroes.leader
        return self._world.map_id, leader.x, leader.y

    def _go_to(self, place: _Place) -> None:
        leader = self._world.heroes.leader
        self._world.map_id, leader.x, leader.y = place

    def _pending(self) -> Want | None:
        return self._engine.wants.slots.get(None, TELEPORT)

    def _teleport(self, command: _Command) -> _Command:
        def call(*arguments: int) -> object:
            earlier, place = self._pending(), self._place()
            result = command(*arguments)
            if (want := self._pending()) and want is not earlier:
                self._want, self._reached = want, self._place()
                if earlier is None:
                    self._left = place
            return result

        return call

    def _reader(self, command: _Command) -> _Command:
        def call(*arguments: int) -> object:
            if self._want and self._want is self._pending():
                self._compare(partial(command, *arguments))
            return command(*arguments)

        return call

    def _compare(self, read: Callable[[], object]) -> None:
        here, answer = self._place(), _answer(read)
        # A leader who has been put somewhere since is there in both.
        self._go_to(self._left if here == self._reached else (self._left[0], here[1], here[2]))
        try:
            lowered_answer = _answer(read)
        finally:
            self._go_to(here)
        if lowered_answer != answer:
            what = "this command would answer for the place that the party is leaving"
            self._report(f"{what}: {_WHY}", self._engine.scheduler.current)

    def _state_command(self, id: int, command: _Command) -> _Command:
        def call(*arguments: int) -> object:
            if self._want and self._want is self._pending():
                self._check_state(id, *arguments)
            return command(*arguments)

        return call

    def _check_state(self, id: int, mask: int = _ALL_PARTS, slot: int = _OWN_SLOT) -> None:
        maps = {self._left[0], self._world.map_id}
        is_idle = id != _SAVE_STATE and maps.isdisjoint(self._world.remembered_maps)
        if len(maps) > 1 and mask and slot == _OWN_SLOT and not is_idle:
            what = "this command would act on the state of the map that the party is leaving"
            self._report(f"{what}: {_WHY}", self._engine.scheduler.current)

    def serving(self, is_first: bool) -> None:
        """A want is about to be carried out. `is_first` if no other has been in this tick."""
        want = self._want
        if want and want is not self._pending():
            self._want = None
            if is_first and not want.pending and self._place() != self._reached:
                what = "this teleport would undo a later move of the leader"
                self._report(f"{what}: {_WHY}", want.asker)

    def forget(self) -> None:
        self._want = None


def _answer(read: Callable[[], object]) -> object:
    try:
        return read()
    except ScriptError as error:
        return ScriptError, error.result
