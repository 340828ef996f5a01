"""The steps that go somewhere. Each gives the key to press next, if any."""

import re
from collections.abc import Sequence

from compat.base.text import fold
from compat.data.keys import DOWN, LEFT, RIGHT, UP, USE
from compat.data.maps import STEP_ON, TOUCH
from compat.data.player import Progress, Step, StepFailed
from compat.files.inputs import unquoted
from compat.player.paths import WAYS, Reach, open_doors
from compat.rules.screens import number_named
from compat.world import npcs
from compat.world.state import World
from compat.world.walkers import Npc, Tile

_KEYS = (UP, RIGHT, DOWN, LEFT)
_NUMBERED_NPC = re.compile(r"(global)?(?:npc)?(-?[0-9]{1,9})")
#: What these cost, in the tries that a tile takes one of.
_BEING_MOVED, _NO_WAY, _TRIES_FOR_A_TILE = 30, 2, 3


def walk_to(world: World, progress: Progress) -> int | None:
    x, y = progress.step.numbers
    if not (0 <= x < world.map.width and 0 <= y < world.map.height):
        size = f"{world.map.width} by {world.map.height}"
        raise StepFailed(f"cannot reach {x},{y}: map {world.map_id} is only {size}")
    return _go(world, progress, onto=[(x, y)])


def enter_door(world: World, progress: Progress) -> int | None:
    what, doors, links = progress.step.what, world.map_data.doors, open_doors(world)
    if what.isdecimal():
        if int(what) not in links:
            raise StepFailed(
                f"door {what} leads nowhere just now"
                if int(what) in doors
                else f"there is no door {what} on map {world.map_id}"
            )
        return _go(world, progress, onto=[doors[int(what)]])
    maps = world.data.maps
    names = {it.to_map: maps[it.to_map].name for it in links.values() if it.to_map < len(maps)}
    if (map := number_named(unquoted(what[3:].strip()), names, "map")) is None:
        raise StepFailed(f"no door on map {world.map_id} leads {what} just now")
    return _go(world, progress, onto=[doors[it.door] for it in links.values() if it.to_map == map])


def talk_to(world: World, progress: Progress) -> int | None:
    step, leader = progress.step, world.heroes.leader
    if not (meant := npcs_meant(world, step)):
        raise StepFailed(_absence(world, step))
    # Pressing the key would be to use any other that stands in the same place.
    if npcs.type_of(world, meant[0]).activation in (TOUCH, STEP_ON):
        return _go(world, progress, onto=[npc.tile for npc in meant])
    tiles = [npc.tile for npc in meant]
    ways = [way for way in WAYS if world.map.beside(leader.tile, way) in tiles]
    if not ways:
        return _go(world, progress, beside=tiles)
    progress.tries, progress.route, progress.stride = progress.tries + _NO_WAY, [], ()
    return USE if leader.direction in ways else _KEYS[ways[0]]


def npcs_meant(world: World, step: Step) -> list[Npc]:
    """Of several copies, a tile picks out the one that is nearest to it."""
    seen, key = [npc for npc in world.map.npcs.values() if npc.visible], fold(step.what)
    found = [npc for npc in seen if fold(npcs.type_of(world, npc).name) == key.removeprefix("npc:")]
    if not found and (match := _NUMBERED_NPC.fullmatch(key)):
        number, pool = int(match[2]), int(bool(match[1]))
        found = [
            it for it in seen if (it.type, it.pool) == (number, pool) or it.reference == number
        ]
    if found and step.numbers:
        x, y = step.numbers
        return [min(found, key=lambda npc: abs(npc.tile[0] - x) + abs(npc.tile[1] - y))]
    return found


def _absence(world: World, step: Step) -> str:
    names = dict.fromkeys(npcs.name_of(world, it) for it in world.map.npcs.values() if it.visible)
    there = f"there are {', '.join(list(names)[:12])}" if names else "nobody is there"
    return f"there is no {goal_of(step)} on map {world.map_id} just now: {there}"


def goal_of(step: Step) -> str:
    if step.verb == "walk to":
        return "{},{}".format(*step.numbers)
    if step.verb == "enter door":
        return f"door {step.what}" if step.what.isdecimal() else f"the door {step.what}"
    return f"NPC {step.what}" if step.what.lstrip("-").isdecimal() else step.what


def _go(
    world: World, progress: Progress, onto: Sequence[Tile] = (), beside: Sequence[Tile] = ()
) -> int | None:
    here = world.heroes.leader.tile
    if progress.stride and here != progress.stride[1]:
        progress.tries += 1 if here == progress.stride[0] else _BEING_MOVED
        progress.route = []
    if not progress.route:
        elsewhere = [tile for tile in onto if tile != here]
        # To step onto the tile that it is on, it must first step off.
        route = Reach(world, elsewhere, beside if elsewhere or beside else onto).route()
        if not route:
            progress.tries, progress.stride = progress.tries + _NO_WAY, ()
            return None
        if not progress.goals:
            progress.most_tries += _TRIES_FOR_A_TILE * len(route)
        # It looks again half way, since NPCs move.
        progress.route, progress.goals = route[len(route) // 2 :], tuple(onto or beside)
    way = progress.route.pop()
    progress.tries, progress.stride = progress.tries + 1, (here, world.map.beside(here, way))
    return _KEYS[way]
