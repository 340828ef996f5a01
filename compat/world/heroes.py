"""The heroes on the map, and what happens when the leader takes a step."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from compat.base.arithmetic import clamp
from compat.data.maps import DOWN, LEFT, RIGHT, STEP_ON, TOUCH, UP
from compat.data.party import HP
from compat.data.words import Bit, General, MapSetting, Suspend
from compat.rules.triggers import Trigger
from compat.world import battles, maps, npcs, party, vehicles
from compat.world.walkers import RANKS, TILE, Walker, end_of, heading_for, starts_a_step, touching

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.npcs import Npc
    from compat.world.state import World

USUAL_SPEED: Final = 4

_TRAIL_LENGTH = 61
_HARMFUL = 64
# The directions in which each pushability lets an NPC be pushed.
_PUSHES = (
    (),
    (UP, RIGHT, DOWN, LEFT),
    (UP, DOWN),
    (LEFT, RIGHT),
    (UP,),
    (RIGHT,),
    (DOWN,),
    (LEFT,),
)


@dataclass(slots=True, eq=False, repr=False)
class Hero(Walker):
    speed: int = USUAL_SPEED


@dataclass(slots=True)
class Caterpillar:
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


def spacing(world: World) -> int:
    """How many ticks each hero walks behind the one in front."""
    speed = world.heroes.leader.speed if world.bit(Bit.SPACING_FOLLOWS_SPEED) else USUAL_SPEED
    return -(-TILE // clamp(speed, 1, TILE))


def set_speed(world: World, rank: int, speed: int) -> None:
    hero = world.heroes.ranks[rank]
    changed, hero.speed = hero.speed != speed, speed
    if changed and rank == 0:
        world.heroes.smooth(spacing(world))


def move(game: Engine) -> None:
    """Step 10 of the tick."""
    world = game.world
    ranks = world.heroes.ranks
    walking = [hero for hero in ranks if hero.dx or hero.dy]
    world.heroes.displaced = False
    places = [(hero.x, hero.y) for hero in ranks]
    for hero in walking:
        _check_the_way(game, hero)
    leader = ranks[0]
    led = leader.moving
    in_line = not world.suspended(Suspend.CATERPILLAR)
    if in_line and led:
        world.heroes.follow(spacing(world))
    # In a line, a hero counts as walking only if the leader is, even when a script moves it.
    striding = (ranks if led else []) if in_line else [hero for hero in walking if hero.moving]
    for hero in ranks if world.bit(Bit.HEROES_WALK_IN_PLACE) else striding:
        hero.animate(world)
    for hero in walking:
        hero.advance(hero.speed)
    for hero in ranks:
        if not (
            0 <= hero.x < (world.map.width - 1) * TILE
            and 0 <= hero.y < (world.map.height - 1) * TILE
        ):
            hero.keep_on(world.map)
    for rank, hero in enumerate(ranks):
        hero.count_stillness(*places[rank])
        stepped = hero in striding and (leader if in_line else hero).is_between_steps
        if stepped and world.map.walls_at(*hero.tile) & _HARMFUL:
            _take_harm(game, rank)
    if led and leader.is_between_steps:
        arrive(game, by_walking=True)


def _check_the_way(game: Engine, hero: Hero) -> None:
    world, map = game.world, game.world.map
    if hero.speed == 0:
        hero.stop()
    if not (starts_a_step(hero.dx) or starts_a_step(hero.dy)):
        return
    ride = world.ride
    if ride and (ride.stage != vehicles.RIDING or _passes_walls(world, ride, hero.tile)):
        return
    if starts_a_step(hero.dx) and _is_walled(world, hero.tile, RIGHT if hero.dx > 0 else LEFT):
        hero.dx = 0
    if starts_a_step(hero.dy) and _is_walled(world, hero.tile, DOWN if hero.dy > 0 else UP):
        hero.dy = 0
    if map.npcs and not world.suspended(Suspend.OBSTRUCTION):
        goal = heading_for(map, hero)
        for npc in list(map.npcs.values()):
            if npc.visible and heading_for(map, npc) == goal:
                _bump(game, hero, npc)
                goal = heading_for(map, hero)
    keep_to, avoid = map.settings[MapSetting.HERO_ZONES : MapSetting.HERO_ZONES + 2]
    if (keep_to > 0 or avoid > 0) and map.zones_forbid(
        keep_to, avoid, end_of(map, hero.tile, hero)
    ):
        hero.stop()


def _passes_walls(world: World, ride: vehicles.Ride, tile: tuple[int, int]) -> bool:
    vehicle, walls = ride.vehicle, world.map.walls_at(*tile)
    return vehicle.passes_walls or vehicles.tile_fits(vehicle.passes_walls_on, walls, False)


def _is_walled(world: World, tile: tuple[int, int], direction: int) -> bool:
    map, ride = world.map, world.ride
    if world.suspended(Suspend.HERO_WALLS):
        return False
    return map.is_walled(tile, direction) or (
        ride is not None
        and vehicles.tile_fits(
            ride.vehicle.blocked_by, map.walls_at(*map.beside(tile, direction)), False
        )
    )


def is_barred(world: World, tile: tuple[int, int], direction: int) -> bool:
    """Whether a hero's pathfinding sees a wall or a zone in the way."""
    map, ride = world.map, world.ride
    if world.suspended(Suspend.HERO_WALLS):
        return False
    if map.is_walled(tile, direction) and not (ride and _passes_walls(world, ride, tile)):
        return True
    keep_to, avoid = map.settings[MapSetting.HERO_ZONES : MapSetting.HERO_ZONES + 2]
    return map.zones_forbid(keep_to, avoid, map.beside(tile, direction))


def _take_harm(game: Engine, rank: int) -> None:
    """A hero has finished a step on a harmful tile."""
    world, active = game.world, game.world.party.active
    if world.ride and world.ride.vehicle.ignores_harm:
        return
    if world.bit(Bit.CATERPILLAR_PARTY):
        victims = active[rank : rank + 1]
    else:
        victims = [] if rank else active if world.bit(Bit.HARM_REACHES_ALL) else active[:1]
    for member in victims:
        member.current[HP] = max(member.current[HP] - world.map.settings[MapSetting.HARM], 0)
        world.dying = all(each.current[HP] <= 0 for each in active)
        party.refresh_tags(game)


def _bump(game: Engine, hero: Hero, npc: Npc) -> None:
    world = game.world
    kind = npcs.type_of(world, npc)
    if kind.activation == STEP_ON:
        return
    if npc.obstructs:
        hero.stop()
        pushes = _PUSHES[kind.pushability] if 0 <= kind.pushability < len(_PUSHES) else ()
        if hero.direction in pushes and not npc.moving:
            npcs.push(world, npc, hero.direction)
    if kind.activation == TOUCH and hero is world.heroes.leader and touching(world.map, npc, hero):
        npcs.use(game, npc)


def arrive(game: Engine, by_walking: bool) -> None:
    """The leader has finished a step, or a game has begun."""
    world = game.world
    leader = world.heroes.leader
    if not world.suspended(Suspend.OBSTRUCTION):
        for npc in list(world.map.npcs.values()):
            underfoot = npc.visible and npc.x == leader.x and npc.y == leader.y
            ride = world.ride
            in_reach = not ride or (ride.vehicle.activates_npcs and ride.slot != npc.slot)
            if underfoot and in_reach and npcs.type_of(world, npc).activation == STEP_ON:
                npcs.use(game, npc)
    takes_doors = not world.ride or world.ride.vehicle.uses_doors
    if by_walking and takes_doors and not world.suspended(Suspend.DOORS):
        door = maps.door_at(game, leader.tile)
        if door is not None:
            maps.use_door(game, door)
    if world.fade_delay is None and not world.suspended(Suspend.RANDOM_ENEMIES):
        battles.risk_encounter(game)
    script = world.map_script(MapSetting.EACH_STEP_SCRIPT, General.EACH_STEP_SCRIPT)
    game.triggers.fire(Trigger.EACH_STEP, script, *leader.tile, leader.direction)
