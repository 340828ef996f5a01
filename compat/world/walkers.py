"""What heroes and NPCs have in common: walking among tiles and walls. Positions are in pixels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from compat.base.arithmetic import clamp, divide, wrap
from compat.data.maps import DOWN, LEFT, RIGHT, UP
from compat.data.words import General

if TYPE_CHECKING:
    from compat.world.maps import LoadedMap
    from compat.world.routes import Route
    from compat.world.state import World

TILE: Final = 20
#: One step in each direction.
STEPS: Final = ((0, -1), (1, 0), (0, 1), (-1, 0))
WALK_FRAMES: Final = 2
#: How many heroes walk in line.
RANKS: Final = 4


@dataclass(slots=True, eq=False, repr=False)
class Walker:
    x: int = 0
    y: int = 0
    z: int = 0
    direction: int = DOWN
    #: How far it has yet to go, rightwards and downwards.
    dx: int = 0
    dy: int = 0
    #: Counts through its walking animation.
    stride: int = 0
    route: Route | None = None

    @property
    def tile(self) -> tuple[int, int]:
        return divide(self.x, TILE), divide(self.y, TILE)

    @property
    def moving(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def is_on_its_way(self) -> bool:
        return bool(self.dx or self.dy or self.route)

    @property
    def is_between_steps(self) -> bool:
        return self.dx % TILE == 0 == self.dy % TILE

    def walk(self, direction: int, tiles: int) -> None:
        """Replace what was left to go on that one axis."""
        self.direction = direction
        step_x, step_y = STEPS[direction]
        if step_x:
            self.dx = wrap(step_x * tiles * TILE)
        else:
            self.dy = wrap(step_y * tiles * TILE)

    def stop(self) -> None:
        self.dx = self.dy = 0

    def advance(self, speed: int) -> None:
        if self.dx:
            step = clamp(self.dx, -speed, speed)
            self.x, self.dx = self.x + step, self.dx - step
        if self.dy:
            step = clamp(self.dy, -speed, speed)
            self.y, self.dy = self.y + step, self.dy - step

    def count_stillness(self, x: int, y: int) -> None:
        """It began this tick at this spot."""
        if self.route:
            self.route.still_for = self.route.still_for + 1 if (x, y) == (self.x, self.y) else 0

    def animate(self, world: World) -> None:
        self.stride = (self.stride + 1) % (WALK_FRAMES * ticks_per_frame(world))

    def keep_on(self, map: LoadedMap) -> bool:
        """Return whether it had to be stopped at the map's edge."""
        if 0 <= self.x <= (map.width - 1) * TILE and 0 <= self.y <= (map.height - 1) * TILE:
            return False
        x, y = map.confine(self.x, self.y, TILE)
        stopped_x, stopped_y = (not map.wraps and each for each in (x != self.x, y != self.y))
        self.x, self.dx = x, 0 if stopped_x else self.dx
        self.y, self.dy = y, 0 if stopped_y else self.dy
        return stopped_x or stopped_y


def ticks_per_frame(world: World) -> int:
    given = world.general[General.TICKS_PER_WALK_FRAME]
    if given > 0:
        return given
    length = world.general[General.TICK_MILLISECONDS]
    return 2 if length in (0, 55) else max(round(110 / length), 1)


def frame_of(world: World, walker: Walker) -> int:
    return min(walker.stride // ticks_per_frame(world), WALK_FRAMES - 1)


def starts_a_step(distance: int) -> bool:
    """Walls and obstacles are tested only while the distance left is a whole number of tiles."""
    return distance != 0 and distance % TILE == 0


def past_walls(
    map: LoadedMap, tile: tuple[int, int], dx: int, dy: int, edges_only: bool = False
) -> tuple[int, int]:
    """What is left of a walk from `tile` once walls have had their say, an axis at a time."""
    if starts_a_step(dx) and map.is_walled(tile, RIGHT if dx > 0 else LEFT, edges_only):
        dx = 0
    if starts_a_step(dy) and map.is_walled(tile, DOWN if dy > 0 else UP, edges_only):
        dy = 0
    return dx, dy


def heading_for(map: LoadedMap, walker: Walker) -> tuple[int, int]:
    """Two walkers collide if this is the same for both."""
    x = walker.x + clamp(walker.dx, -TILE, TILE) if walker.dx else walker.x
    y = walker.y + clamp(walker.dy, -TILE, TILE) if walker.dy else walker.y
    x, y = (x // TILE, y // TILE) if x >= 0 <= y else (divide(x, TILE), divide(y, TILE))
    return (x % map.width, y % map.height) if map.wraps else (x, y)


def end_of(map: LoadedMap, tile: tuple[int, int], walk: Walker) -> tuple[int, int]:
    """Zones are tested where the whole of a walk from `tile` would end, not at its next step."""
    x, y = tile[0] * TILE + walk.dx, tile[1] * TILE + walk.dy
    x, y = map.confine(x, y, TILE) if map.wraps else (x, y)
    return divide(x, TILE), divide(y, TILE)


def touching(map: LoadedMap, one: Walker, other: Walker) -> bool:
    across, down = abs(one.x - other.x), abs(one.y - other.y)
    if map.wraps:
        across %= max(map.width - 1, 1) * TILE
        down %= max(map.height - 1, 1) * TILE
    return across <= TILE and down <= TILE
