"""The heroes and NPCs as they walk about. Positions are in pixels."""

from copy import copy
from dataclasses import dataclass, field
from typing import Final, Self

from compat.base.arithmetic import clamp, divide, wrap
from compat.base.extra import Extra, extra_data
from compat.data.maps import DOWN, NpcPlacement
from compat.data.words import Bit, General, read_bit

TILE: Final = 20
#: One step in each direction.
STEPS: Final = ((0, -1), (1, 0), (0, 1), (-1, 0))
WALK_FRAMES: Final = 2
#: How many heroes walk in line.
RANKS: Final = 4
USUAL_SPEED: Final = 4

_TRAIL_LENGTH = 61

Tile = tuple[int, int]


@dataclass(slots=True, repr=False)
class Route:
    """Where a script has sent a walker: to a tile, or after the NPC in a slot."""

    tile: Tile = (0, 0)
    quarry: int | None = None
    stops_on_reaching: bool = False
    #: How many ticks it will stand still before it gives up; 0 for any number.
    patience: int = 0
    still_for: int = 0

    @property
    def is_given_up(self) -> bool:
        return 0 < self.patience <= self.still_for


@dataclass(slots=True, eq=False, repr=False)
class Walker:
    """A hero or an NPC, as something that walks the map."""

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

    def animate(self, general: list[int]) -> None:
        self.stride = (self.stride + 1) % (WALK_FRAMES * ticks_per_frame(general))


def ticks_per_frame(general: list[int]) -> int:
    given = general[General.TICKS_PER_WALK_FRAME]
    if given > 0:
        return given
    length = general[General.TICK_MILLISECONDS]
    return 2 if length in (0, 55) else max(round(110 / length), 1)


def frame_of(general: list[int], walker: Walker) -> int:
    return min(walker.stride // ticks_per_frame(general), WALK_FRAMES - 1)


def starts_a_step(distance: int) -> bool:
    """Walls and obstacles are tested only while the distance left is a whole number of tiles."""
    return distance != 0 and distance % TILE == 0


@dataclass(slots=True, eq=False, repr=False)
class Hero(Walker):
    """One place in the line of heroes on the map."""

    speed: int = USUAL_SPEED


@dataclass(slots=True, repr=False)
class Caterpillar:
    """The line of heroes, and the trail that they follow."""

    ranks: list[Hero] = field(default_factory=lambda: [Hero() for _ in range(RANKS)])
    #: The leader's past positions and directions, latest first, along which the others follow.
    trail: list[tuple[int, int, int]] = field(
        default_factory=lambda: [(0, 0, DOWN)] * _TRAIL_LENGTH
    )
    #: Whether a hero may have been put off the map, since the last tick brought them all onto it.
    displaced: bool = True

    @property
    def leader(self) -> Hero:
        return self.ranks[0]

    def is_astir(self) -> bool:
        for hero in self.ranks:
            if hero.dx or hero.dy or hero.route:
                return True
        return self.displaced

    def spacing(self, general: list[int]) -> int:
        """How many ticks each hero walks behind the one in front."""
        speed = self.leader.speed if read_bit(general, Bit.SPACING_FOLLOWS_SPEED) else USUAL_SPEED
        return -(-TILE // clamp(speed, 1, TILE))

    def set_speed(self, general: list[int], rank: int, speed: int) -> None:
        hero = self.ranks[rank]
        changed, hero.speed = hero.speed != speed, speed
        if changed and rank == 0:
            self.smooth(self.spacing(general))

    def gather(self) -> None:
        self.displaced = True
        leader = self.leader
        self.trail = [(leader.x, leader.y, leader.direction)] * _TRAIL_LENGTH
        for hero in self.ranks[1:]:
            hero.x, hero.y, hero.direction, hero.z = leader.x, leader.y, leader.direction, 0

    def follow(self, gap: int) -> None:
        self._lay_trail(gap)
        self.trail = [self.trail[0], *self.trail[:-1]]
        for rank, hero in enumerate(self.ranks):
            hero.x, hero.y, hero.direction = self.trail[rank * gap]

    def place(self, rank: int, x: int, y: int, gap: int) -> None:
        hero = self.ranks[rank]
        hero.x, hero.y = x, y
        for index in range(rank * gap, min((rank + 1) * gap, _TRAIL_LENGTH)):
            self.trail[index] = x, y, self.trail[index][2]

    def smooth(self, gap: int) -> None:
        """Join up the heroes, wherever they now stand, with an even trail."""
        self._lay_trail(gap)
        trail = self.trail
        for start in range(0, _TRAIL_LENGTH - gap, gap):
            (x, y, direction), (end_x, end_y, _) = trail[start], trail[start + gap]
            step_x, step_y = round((end_x - x) / gap), round((end_y - y) / gap)
            for along in range(1, gap):
                trail[start + along] = x + step_x * along, y + step_y * along, direction

    def _lay_trail(self, gap: int) -> None:
        for rank, hero in enumerate(self.ranks):
            self.trail[rank * gap] = hero.x, hero.y, hero.direction


@dataclass(slots=True, repr=False)
class Npc(Walker):
    """One copy of an NPC type on the map."""

    slot: int = 0
    type: int = 0
    pool: int = 0
    #: False while tags hide it.
    visible: bool = True
    obstructs: bool = True
    usable: bool = True
    #: Whether it follows its type's way of moving.
    moves: bool = True
    ignores_walls: bool = False
    #: Whether, in following walls, it has stopped for someone.
    held_up: bool = False
    #: Ticks until it looks for a path again.
    retry_in: int = 0
    extra: Extra = field(default_factory=extra_data)

    @property
    def reference(self) -> int:
        return -1 - self.slot

    def drop_route(self) -> None:
        self.route, self.retry_in = None, 0

    def duplicate(self) -> Self:
        twin = copy(self)
        twin.extra, twin.route = extra_data(self.extra), copy(self.route)
        return twin


def placed(placement: NpcPlacement) -> Npc:
    slot, type, x, y, direction, pool = placement
    return Npc(x * TILE, y * TILE, direction=direction, slot=slot, type=type, pool=pool)
