"""Moves a box of any size across the map, pixel by pixel, until it meets a wall."""

from compat.base.arithmetic import clamp, divide
from compat.data.maps import DOWN, LEFT, RIGHT, UP
from compat.world.state import World
from compat.world.walkers import TILE

Pair = list[int]

#: For each axis, the directions in which it falls and rises.
_DIRECTIONS = ((LEFT, RIGHT), (UP, DOWN))
_CORNER_SHIFT = 24
_FARTHEST = 1 << 20
_STEP_COST, _TILE_COST = 130, 45


def slide(world: World, start: Pair, size: Pair, go: Pair, friction: int) -> tuple[Pair, int]:
    """Return where it ends up, and a bit for the direction of each wall that it last met."""
    go = [clamp(each, -_FARTHEST, _FARTHEST) for each in go]
    while True:
        world.meter.pay(_STEP_COST)
        end, met = _travel(world, start, size, go)
        if not met or friction >= 100:
            return end, met
        go = [go[axis] - end[axis] + start[axis] for axis in (0, 1)]
        stopped = [met & (1 << low | 1 << high) for low, high in _DIRECTIONS]
        if not any(stopped):
            stopped = [abs(go[0]) <= abs(go[1]), abs(go[0]) > abs(go[1])]
        go = [0 if stopped[axis] else divide(go[axis] * (100 - friction), 100) for axis in (0, 1)]
        if not any(go):
            return end, met
        start = end


def _travel(world: World, start: Pair, size: Pair, go: Pair) -> tuple[Pair, int]:
    map = world.map
    # How far along each axis the box next lines up with the edge of a tile.
    ahead = [-(start[a] + size[a]) % TILE if go[a] > 0 else -(start[a] % TILE) for a in (0, 1)]
    while any(abs(ahead[axis]) < abs(go[axis]) for axis in (0, 1)):
        world.meter.pay(_STEP_COST)
        across, down = (ahead[axis] / go[axis] if go[axis] else 999 for axis in (0, 1))
        first = 0 if across < down else 1
        at = [round(start[axis] + go[axis] / go[first] * ahead[first]) for axis in (0, 1)]
        low = [divide(each, TILE) for each in at]
        high = [divide(at[axis] + size[axis] - 1, TILE) for axis in (0, 1)]
        beyond = [high[axis] + 1 if go[axis] > 0 else low[axis] - 1 for axis in (0, 1)]
        heading = [_DIRECTIONS[axis][go[axis] > 0] for axis in (0, 1)]
        met = 0
        for axis in (0, 1):
            if go[axis] and at[axis] == start[axis] + ahead[axis]:
                ahead[axis] += TILE if go[axis] > 0 else -TILE
                span = range(low[1 - axis], min(high[1 - axis], low[1 - axis] + _FARTHEST) + 1)
                met |= _meets_row(world, axis, beyond[axis], span, heading[axis]) << heading[axis]
        lined_up = all(go[a] and (at[a] - start[a] - ahead[a]) % TILE == 0 for a in (0, 1))
        corner = beyond[0], beyond[1]
        if not met and lined_up and any(map.is_walled(corner, each ^ 2) for each in heading):
            met = (1 << heading[0] | 1 << heading[1]) << _CORNER_SHIFT
        if met:
            return at, met
    return [start[0] + go[0], start[1] + go[1]], 0


def _meets_row(world: World, axis: int, row: int, span: range, heading: int) -> bool:
    """Whether a wall faces the box, or stands end on to it, in the row that it is entering."""
    map = world.map
    for place in world.meter.each(span, _TILE_COST):
        tile = (place, row) if axis else (row, place)
        end_on = place != span[-1] and map.is_walled(tile, RIGHT if axis else DOWN)
        if end_on or map.is_walled(tile, heading ^ 2):
            return True
    return False
