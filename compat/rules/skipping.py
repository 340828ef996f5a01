"""What each `skippable` scene has set going, so that skipping it can stop just that."""

from typing import Final

from compat.core.state import Core
from compat.data.words import Suspend
from compat.world import camera, walkabouts
from compat.world.state import Begun, World
from compat.world.walkers import TILE, Hero, Npc, Walker
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread

#: The key in `Scenes.moves` that is neither a hero's rank nor an NPC's reference.
_CAMERA: Final = 100


class Skipping(Observer):
    """A scene is known by a number, which outlasts the scripts that were started in it."""

    def __init__(self, core: Core, world: World) -> None:
        self._core, self._world = core, world

    def begin(self) -> None:
        """The running branch is a scene."""
        self._core.scheduler.observe(self)
        scenes = self._world.scenes
        scenes.live[self._core.thread] = scenes.last = scenes.last + 1

    def around(self) -> tuple[int, ...]:
        """The scenes that the running script is part of, or was started in."""
        if not (live := self._world.scenes.live):
            return ()
        lineage = list(self._core.scheduler.lineage())
        self._core.meter.charge(len(lineage))
        return tuple(live[thread] for thread in lineage if thread in live)

    def note_walk(self, who: int, walker: Walker) -> None:
        """`who` is a hero's rank or an NPC's reference."""
        if self._world.scenes.live:
            self._world.scenes.moves[who] = Begun(self.around(), walker)

    def note_camera(self) -> None:
        if self._world.scenes.live:
            self._world.scenes.moves[_CAMERA] = Begun(self.around(), None)

    def stop_moves(self, scene: int, moves: list[Begun]) -> None:
        world = self._world
        for scenes, walker in moves:
            if scene not in scenes:
                continue
            if walker is None and camera.is_travelling(world):
                camera.set_mode(world, camera.STILL)
            elif isinstance(walker, Npc) and walker.is_on_its_way:
                walker.x, walker.y = self._halt(walker)
                walker.drop_route()
                walkabouts.put_npc(world, walker)
            elif isinstance(walker, Hero) and walker.is_on_its_way:
                self._halt_hero(walker)

    def _halt_hero(self, stopped: Hero) -> None:
        """Those who follow in line are between tiles too."""
        heroes, in_line = self._world.heroes, not self._world.suspended(Suspend.CATERPILLAR)
        gap = heroes.spacing(self._world.general)
        for rank, hero in enumerate(heroes.ranks):
            if hero is stopped or (in_line and stopped is heroes.leader):
                heroes.place(rank, *self._halt(hero), gap)
        if in_line:
            heroes.smooth(gap)

    def _halt(self, walker: Walker) -> tuple[int, int]:
        """Give the nearest tile's place, in pixels."""
        walker.stop()
        walker.route = None
        x, y = self._world.map.confine(*((it + TILE // 2) // TILE for it in (walker.x, walker.y)))
        return x * TILE, y * TILE

    def ended(self, thread: Thread, how: Ending) -> None:
        scenes = self._world.scenes
        if scenes.live.pop(thread, None) and not scenes.live:
            scenes.moves = {}
