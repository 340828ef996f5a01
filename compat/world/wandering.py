"""How NPCs move when left to themselves, drawing random numbers just as the engine does."""

from compat.core.state import Core
from compat.data.maps import DOWN, LEFT, RIGHT, UP, NpcType
from compat.world import npcs, routes
from compat.world.maps import touching
from compat.world.npcs import Obstacle
from compat.world.state import World
from compat.world.walkers import STEPS, TILE, Npc, Walker

(
    STAND_STILL,
    WANDER,
    PACE,
    RIGHT_TURNS,
    LEFT_TURNS,
    RANDOM_TURNS,
    CHASE,
    AVOID,
    WALK_IN_PLACE,
    CHASE_DIRECTLY,
    AVOID_DIRECTLY,
    WALLS_RIGHT,
    WALLS_LEFT,
    WALLS_RIGHT_POLITELY,
    WALLS_LEFT_POLITELY,
    CHASE_BY_PATHFINDING,
) = range(16)

_TURNS = {PACE: 2, RIGHT_TURNS: 1, LEFT_TURNS: 3}
_POLITE = (WALLS_RIGHT_POLITELY, WALLS_LEFT_POLITELY)


def choose(core: Core, world: World, npc: Npc, kind: NpcType) -> None:
    """Start the next step of an NPC that is standing still."""
    movement = kind.movement
    direction = None
    if movement == WALK_IN_PLACE:
        npc.animate(world.general)
    elif kind.speed == 0:
        return
    elif movement == WANDER:
        chance = 5 if touching(world.map, npc, world.heroes.leader) else 25
        direction = core.random.below(4) if core.random.below(100) < chance else None
    elif PACE <= movement <= RANDOM_TURNS:
        direction = npc.direction
    elif movement in (CHASE, AVOID):
        direction = _meander(core, world, npc) ^ (2 if movement == AVOID else 0)
    elif movement in (CHASE_DIRECTLY, AVOID_DIRECTLY):
        direction = _head_straight(world, npc, fleeing=movement == AVOID_DIRECTLY)
    elif WALLS_RIGHT <= movement <= WALLS_LEFT_POLITELY:
        side = 1 if movement in (WALLS_RIGHT, WALLS_RIGHT_POLITELY) else -1
        direction = _follow_walls(world, npc, side, polite=movement in _POLITE)
    elif movement == CHASE_BY_PATHFINDING:
        routes.steer_npc(world, npc)
    if direction is not None:
        npc.walk(direction, 1)


def turn_from(core: Core, npc: Npc, kind: NpcType, someone: bool, patient: bool) -> None:
    """React to being stopped, by a wall or by `someone`."""
    if not npc.moves or npc.route:
        return
    if kind.movement in _POLITE:
        npc.held_up |= someone
    elif kind.movement in _TURNS and not patient:
        npc.direction = (npc.direction + _TURNS[kind.movement]) % 4
    elif kind.movement == RANDOM_TURNS and not patient:
        npc.direction = core.random.below(4)


def _meander(core: Core, world: World, npc: Npc) -> int:
    map, leader = world.map, world.heroes.leader
    if core.random.below(100) < 50:
        distance, size, forwards = leader.y - npc.y, map.height, DOWN
    else:
        distance, size, forwards = leader.x - npc.x, map.width, RIGHT
    if distance == 0:
        return core.random.below(4)
    shorter_over_the_edge = map.wraps and abs(distance) > size * TILE // 2
    return forwards if (distance > 0) != shorter_over_the_edge else forwards ^ 2


def _head_straight(world: World, npc: Npc, fleeing: bool) -> int:
    leader_x, leader_y = world.heroes.leader.tile
    across, down = leader_x - round(npc.x / TILE), leader_y - round(npc.y / TILE)
    horizontal = RIGHT if (across > 0) != fleeing else LEFT
    vertical = DOWN if (down > 0) != fleeing else UP
    if not (across and down):
        return horizontal if across else vertical if down else npc.direction
    vertical_first = abs(down) > abs(across) if fleeing else abs(down) < abs(across)
    first, second = (vertical, horizontal) if vertical_first else (horizontal, vertical)
    return second if _obstacle(world, npc, npc.x, npc.y, first) else first


def _follow_walls(world: World, npc: Npc, side: int, polite: bool) -> int | None:
    def blocked(x: int, y: int, turns: int) -> bool:
        met = _obstacle(world, npc, x, y, (npc.direction + turns * side) % 4)
        return met is npcs.Obstacle.WALL if polite else met is not None

    if polite and npc.held_up:
        met = _obstacle(world, npc, npc.x, npc.y, npc.direction)
        npc.held_up = met in (npcs.Obstacle.NPC, npcs.Obstacle.HERO)
        return None if npc.held_up else npc.direction
    # Turn towards an opening if a wall carries on round the corner, within two tiles.
    if not blocked(npc.x, npc.y, 1):
        x, y = round(npc.x / TILE) * TILE, round(npc.y / TILE) * TILE
        for turns in (1, 2):
            step_x, step_y = STEPS[(npc.direction + turns * side) % 4]
            x, y = x + step_x * TILE, y + step_y * TILE
            if blocked(x, y, turns + 1):
                return (npc.direction + side) % 4
    return (npc.direction - side) % 4 if blocked(npc.x, npc.y, 0) else npc.direction


def _obstacle(world: World, npc: Npc, x: int, y: int, direction: int) -> Obstacle | None:
    trial = Walker(x, y)
    trial.walk(direction, 1)
    return npcs.obstacle(world, npc, trial)
