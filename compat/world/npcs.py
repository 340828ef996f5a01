"""NPCs: finding them, using them, and moving them a tick at a time."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from compat.base.arithmetic import sign
from compat.data.maps import MAX_NPCS, STEP_ON, TOUCH, UP, NpcPlacement, NpcType
from compat.data.words import Bit, MapSetting, Suspend
from compat.rules.triggers import Trigger
from compat.world import boxes, items, party, routes, vehicles, wandering
from compat.world.walkers import (
    STEPS,
    TILE,
    WALK_FRAMES,
    Walker,
    end_of,
    heading_for,
    past_walls,
    starts_a_step,
    ticks_per_frame,
    touching,
)

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.state import World

_TURNS_BACK, _NEVER_TURNS = 1, 2
#: Walkers that are further apart than this cannot be heading for the same tile.
_REACH = 4 * TILE
_MISSING_TYPE = NpcType()


@dataclass(slots=True)
class Npc(Walker):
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
    extra: list[int] = field(default_factory=lambda: [0, 0, 0])

    @property
    def reference(self) -> int:
        return -1 - self.slot

    def drop_route(self) -> None:
        self.route, self.retry_in = None, 0

    def duplicate(self) -> Npc:
        twin = copy(self)
        twin.extra, twin.route = list(self.extra), copy(self.route)
        return twin


class Obstacle(Enum):
    WALL = auto()
    NPC = auto()
    HERO = auto()


def placed(placement: NpcPlacement) -> Npc:
    slot, type, x, y, direction, pool = placement
    return Npc(x * TILE, y * TILE, direction=direction, slot=slot, type=type, pool=pool)


def types_in(world: World, pool: int) -> list[NpcType]:
    return world.global_npc_types if pool else world.map.npc_types


def type_of(world: World, npc: Npc) -> NpcType:
    types = world.global_npc_types if npc.pool else world.map.npc_types
    return types[npc.type] if npc.type < len(types) else _MISSING_TYPE


def name_of(world: World, npc: Npc) -> str:
    return type_of(world, npc).name or f"NPC {npc.type}"


def copies(world: World, type: int, pool: int = 0, hidden_too: bool = False) -> list[Npc]:
    all = world.map.npcs.values()
    return [
        npc for npc in all if npc.type == type and npc.pool == pool and (npc.visible or hidden_too)
    ]


def find(world: World, who: int, pool: int = 0) -> Npc | None:
    """`who` is a reference, or a type whose first copy is meant."""
    if who < 0:
        return world.map.npcs.get(-1 - who)
    for npc in world.map.npcs.values():
        if npc.type == who and npc.pool == pool and npc.visible:
            return npc
    return None


def find_or_vacant(world: World, who: int) -> Npc | None:
    """To some commands an empty slot is a blank NPC. What is done to that one is not kept."""
    found = find(world, who)
    if found is None and -MAX_NPCS <= who < 0:
        return Npc(direction=UP, slot=-1 - who, visible=False)
    return found


def free_slot(world: World) -> int | None:
    """The last empty slot, or failing that the last whose NPC is hidden."""
    all, slots = world.map.npcs, range(MAX_NPCS - 1, -1, -1)
    empty = next((slot for slot in slots if slot not in all), None)
    return next((slot for slot in slots if not all[slot].visible), None) if empty is None else empty


def refresh_visibility(game: Engine) -> None:
    world = game.world
    for npc in world.map.npcs.values():
        kind = type_of(world, npc)
        npc.visible = (
            kind is not _MISSING_TYPE
            and world.holds(kind.first_tag, True)
            and world.holds(kind.second_tag, True)
            and kind.onetime_flag not in world.onetime_flags
        )
        if not npc.visible and (slice := world.slices.walkabouts.pop(npc.reference, None)):
            world.slices.free(slice)


def use(game: Engine, npc: Npc, by_script: bool = False) -> bool:
    world = game.world
    if not (npc.usable or by_script):
        return False
    kind = type_of(world, npc)
    who = name_of(world, npc)
    game.note("npc-used", "{who} is used", who=who, npc=npc.type, reference=npc.reference)
    if kind.item:
        items.give(game, kind.item - 1)
    world.speaker_faced = None
    if not by_script and kind.facing_rule != _NEVER_TURNS:
        world.speaker_faced, npc.direction = npc.direction, world.heroes.leader.direction ^ 2
    if kind.onetime_flag > 1:
        world.onetime_flags.add(kind.onetime_flag)
    game.triggers.fire(Trigger.NPC, kind.script, kind.argument, npc.reference)
    if kind.vehicle > 0:
        vehicles.mount(game, kind.vehicle - 1, npc)
    if kind.box > 0:
        world.speaker = npc.slot
        boxes.open_box(game, kind.box)
    else:
        party.refresh_tags(game)
    return True


def finish_speaking(world: World) -> None:
    npc = None if world.speaker is None else world.map.npcs.get(world.speaker)
    turns_back = npc and npc.visible and type_of(world, npc).facing_rule == _TURNS_BACK
    if npc and turns_back and world.speaker_faced is not None:
        npc.direction = world.speaker_faced


def ahead_of_leader(world: World) -> Npc | None:
    """The NPC that the use key would reach. One that was just leaving is called back."""
    leader, map = world.heroes.leader, world.map
    step_x, step_y = STEPS[leader.direction]
    spot = leader.x + step_x * TILE, leader.y + step_y * TILE
    spot = map.confine(*spot, TILE) if map.wraps else spot
    for npc in map.npcs.values():
        if not (npc.visible and npc.usable) or type_of(world, npc).activation == STEP_ON:
            continue
        if (npc.x, npc.y) == spot:
            return npc
        if bool(npc.x % TILE) == bool(npc.y % TILE):
            continue
        x, y = map.confine(npc.x + npc.dx, npc.y + npc.dy, TILE)
        if (x, y) == spot:
            return npc
        if (x - sign(npc.dx) * TILE, y - sign(npc.dy) * TILE) == spot:
            npc.dx, npc.dy = npc.dx - sign(npc.dx) * TILE, npc.dy - sign(npc.dy) * TILE
            return npc
    return None


def push(world: World, npc: Npc, direction: int) -> None:
    npc.dx, npc.dy = (step * TILE for step in STEPS[direction])
    if not world.bit(Bit.OLD_NPC_PUSHING) and obstacle(world, npc, npc):
        npc.stop()


def is_fenced(world: World, npc: Npc, walk: Walker) -> bool:
    """Whether a wall or a zone stops `npc`, if it stood and were going as `walk` is."""
    if npc.ignores_walls or world.suspended(Suspend.NPC_WALLS):
        return False
    map, kind, going = world.map, type_of(world, npc), (walk.dx, walk.dy)
    x, y = (walk.x + TILE // 2) // TILE, (walk.y + TILE // 2) // TILE
    if past_walls(map, (x, y), *going, bool(kind.ignores_walls)) != going:
        return True
    keep_to = kind.movement_zone or map.settings[MapSetting.NPC_ZONES]
    avoid = kind.avoidance_zone or map.settings[MapSetting.NPC_ZONES + 1]
    if keep_to <= 0 >= avoid:
        return False
    return map.zones_forbid(keep_to, avoid, end_of(map, (x, y), walk))


def obstacle(world: World, npc: Npc, walk: Walker) -> Obstacle | None:
    """What would stop `npc`, if it stood and were going as `walk` is."""
    map, kind = world.map, type_of(world, npc)
    if is_fenced(world, npc, walk):
        return Obstacle.WALL
    if not npc.obstructs or world.suspended(Suspend.OBSTRUCTION):
        return None
    goal, wraps = heading_for(map, walk), map.wraps
    for other in map.npcs.values():
        if (
            (wraps or -_REACH < other.x - walk.x < _REACH)
            and other.visible
            and other.obstructs
            and other is not npc
            and heading_for(map, other) == goal
        ):
            return Obstacle.NPC
    if kind.activation != STEP_ON and heading_for(map, world.heroes.leader) == goal:
        return Obstacle.HERO
    return None


def move(game: Engine) -> None:
    """Step 11 of the tick."""
    world = game.world
    free_to_wander = not world.suspended(Suspend.NPCS)
    for npc in list(world.map.npcs.values()):
        if not npc.visible:
            continue
        kind = type_of(world, npc)
        if world.ride and world.ride.slot == npc.slot:
            vehicles.carry(world, world.ride, npc)
        elif npc.route:
            _follow_route(game, npc, kind)
            continue
        elif (
            kind.movement
            and free_to_wander
            and npc.moves
            and not (npc.dx or npc.dy)
            and npc.slot != world.speaker
        ):
            wandering.choose(game, npc, kind)
        if npc.dx or npc.dy:
            _walk(game, npc, kind)


def _follow_route(game: Engine, npc: Npc, kind: NpcType) -> None:
    before = npc.x, npc.y
    if not npc.moving:
        routes.steer_npc(game.world, npc)
    if npc.moving:
        _walk(game, npc, kind)
    npc.count_stillness(*before)


def _walk(game: Engine, npc: Npc, kind: NpcType) -> None:
    world = game.world
    npc.animate(world)
    if (starts_a_step(npc.dx) or starts_a_step(npc.dy)) and (met := obstacle(world, npc, npc)):
        npc.stop()
        # It waits a moment for a hero to get out of the way.
        patient = met is Obstacle.HERO and npc.stride != WALK_FRAMES * ticks_per_frame(world) - 1
        wandering.turn_from(game, npc, kind, met is not Obstacle.WALL, patient)
    else:
        if kind.speed > 0:
            npc.advance(kind.speed)
        else:
            npc.stop()
            npc.drop_route()
        if npc.keep_on(world.map):
            wandering.turn_from(game, npc, kind, someone=False, patient=False)
    if kind.activation == TOUCH and not world.box and touching(world.map, npc, world.heroes.leader):
        use(game, npc)
