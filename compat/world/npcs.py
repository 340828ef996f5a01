"""NPCs: finding them, and what stands in their way."""

from enum import Enum, auto

from compat.base.arithmetic import sign
from compat.data.maps import MAX_NPCS, STEP_ON, UP, NpcType
from compat.data.slices import Lookup
from compat.data.words import Bit, MapSetting, Suspend
from compat.world import walkabouts
from compat.world.maps import end_of, heading_for, past_walls
from compat.world.state import World
from compat.world.walkers import STEPS, TILE, Npc, Walker

_TURNS_BACK, NEVER_TURNS = 1, 2
#: Walkers that are further apart than this cannot be heading for the same tile.
_REACH = 4 * TILE
_FEW = 24
_MISSING_TYPE = NpcType()


class Obstacle(Enum):
    WALL = auto()
    NPC = auto()
    HERO = auto()


def types_in(world: World, pool: int) -> list[NpcType]:
    return world.global_npc_types if pool else world.map.npc_types


def type_of(world: World, npc: Npc) -> NpcType:
    types = world.global_npc_types if npc.pool else world.map.npc_types
    return types[npc.type] if npc.type < len(types) else _MISSING_TYPE


def name_of(world: World, npc: Npc) -> str:
    return type_of(world, npc).name or f"NPC {npc.type}"


def copies(world: World, type: int, pool: int = 0, hidden_too: bool = False) -> list[Npc]:
    all = world.map.npcs.values()
    world.meter.charge(len(all) // 2)
    return [
        npc for npc in all if npc.type == type and npc.pool == pool and (npc.visible or hidden_too)
    ]


def find(world: World, who: int, pool: int = 0) -> Npc | None:
    """`who` is a reference, or a type whose first copy is meant."""
    if who < 0:
        if world.references.may_be_stale:
            world.check_reference(who)
        return world.map.npcs.get(-1 - who)
    all = world.map.npcs.values()
    if len(all) > _FEW:
        world.meter.charge(len(all) // 2)
    for npc in all:
        if npc.type == who and npc.pool == pool and npc.visible:
            return npc
    return None


def find_or_vacant(world: World, who: int, pool: int = 0) -> Npc | None:
    """To some commands an empty slot is a blank NPC. What is done to that one is not kept."""
    found = find(world, who, pool)
    if found is None and -MAX_NPCS <= who < 0:
        return Npc(direction=UP, slot=-1 - who, visible=False)
    return found


def free_slot(world: World) -> int | None:
    """The last empty slot, or failing that the last whose NPC is hidden."""
    all, slots = world.map.npcs, range(MAX_NPCS - 1, -1, -1)
    world.meter.charge(4 * len(all))
    empty = next((slot for slot in slots if slot not in all), None)
    return next((slot for slot in slots if not all[slot].visible), None) if empty is None else empty


def add(world: World, npc: Npc) -> None:
    if world.map.npcs.get(npc.slot) is not npc:
        world.map.npcs = dict(sorted((world.map.npcs | {npc.slot: npc}).items()))


def refresh_visibility(world: World) -> None:
    world.meter.charge(8 * len(world.map.npcs))
    has_slices = Lookup.MAP_ROOT in world.slices.special
    for npc in world.map.npcs.values():
        kind = type_of(world, npc)
        npc.visible = (
            kind is not _MISSING_TYPE
            and world.holds(kind.first_tag, True)
            and world.holds(kind.second_tag, True)
            and kind.onetime_flag not in world.onetime_flags
        )
        if not has_slices:
            continue
        if npc.visible:
            walkabouts.add_npc(world, npc, kind)
        else:
            walkabouts.remove(world.slices, npc.reference)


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
