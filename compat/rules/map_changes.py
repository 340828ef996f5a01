"""Going from one map to another: by a door, by a teleport, or back from a battle."""

from collections.abc import Callable

from compat.base.arithmetic import wrap
from compat.core.state import Core
from compat.data.maps import DoorLink
from compat.data.words import General, MapSetting, Suspend
from compat.rules import vehicles
from compat.rules.triggers import Trigger, Triggers
from compat.world import camera, layers, maps, npcs, tilesets
from compat.world.maps import LoadedMap, MapMemory
from compat.world.state import World
from compat.world.walkers import TILE

# Values of the two memory settings.
_REMEMBER, _NEVER_RECALL = 1, 2
_FEW = 16


def put_leader(world: World, map_id: int, x: int, y: int) -> None:
    """The first half of a map change. `enter` is the second."""
    world.map_id = map_id
    leader, world.heroes.displaced = world.heroes.leader, True
    leader.x, leader.y = wrap(x * TILE), wrap(y * TILE)


def enter(
    core: Core, world: World, triggers: Triggers, *, after_load: bool = False, by_door: bool = False
) -> None:
    before = world.map.id
    _load(world, maps.TILES | maps.NPCS)
    script = world.map_script(MapSetting.AUTORUN_SCRIPT, General.AUTORUN_SCRIPT)
    end_map_scripts(core, world)
    if script > 0 and not triggers.suspended:
        end_map_scripts(core, world, even_of_this_map=True)
    if before != world.map_id:
        world.references.may_be_stale = bool(world.references.by_script)
    layers.map_changed(world)
    npcs.refresh_visibility(world)
    if not after_load:
        world.heroes.gather()
    vehicle = world.map.npcs.get(world.ride.slot) if world.ride else None
    if (after_load and vehicle and vehicle.visible) or (by_door and before == world.map_id):
        vehicles.stay_aboard(world)
    else:
        vehicles.dismount(core, world, triggers)
    if before != world.map_id:
        for hero in world.heroes.ranks:
            hero.route = None
    camera.forget_old_map(world)
    name, (x, y) = world.map_data.name, world.heroes.leader.tile
    template = "the party is on map {map}" + (" ({name})" if name else "") + ", at {x},{y}"
    core.note("map", template, map=world.map_id, name=name, x=x, y=y)
    triggers.fire(Trigger.AUTORUN, script, world.map.settings[MapSetting.AUTORUN_ARGUMENT])


def keep_to_this_map(core: Core, world: World) -> None:
    """The running script and its descendants are to end when the map is left."""
    scheduler, marked = core.scheduler, world.map_scripts
    lineage = list(core.scheduler.branching.lineage(core.thread, {}))
    core.meter.charge(len(lineage))
    if any(marked.get(each.handle) == world.map_id for each in lineage):
        return
    if len(marked) > _FEW + 2 * (len(scheduler.scripts) + len(scheduler.family.ancestors)):
        world.map_scripts = {it: marked[it] for it in marked if scheduler.named(it, False)}
    world.map_scripts[core.thread.handle] = world.map_id


def end_map_scripts(core: Core, world: World, even_of_this_map: bool = False) -> None:
    marked = world.map_scripts
    if handles := [it for it in marked if even_of_this_map or marked[it] != world.map_id]:
        for handle in handles:
            del marked[handle]
        core.scheduler.kill(*handles, descendants=True, by_host=True)


def return_from_battle(world: World, triggers: Triggers) -> None:
    """NPCs stay put, but tiles, walls and settings are reloaded."""
    _load(world, maps.TILES)
    layers.parts_loaded(world, maps.SETTINGS | maps.TILES)
    script = world.map_script(MapSetting.AFTER_BATTLE_SCRIPT, General.AFTER_BATTLE_SCRIPT)
    triggers.fire(Trigger.AFTER_BATTLE, script, int(world.won_battle))


def _load(world: World, parts: int) -> None:
    map, data = world.map, world.data.maps[world.map_id]
    if map.id is not None and (kept := _parts_with(map, lambda rule: rule == _REMEMBER)):
        maps.transfer(world.meter, map, world.remembered_maps.setdefault(map.id, MapMemory()), kept)
    map.id, map.width, map.height = world.map_id, data.width, data.height
    maps.transfer(world.meter, maps.as_made(world.meter, data), map, parts | maps.SETTINGS)
    if remembered := world.remembered_maps.get(world.map_id):
        recalled = parts & _parts_with(map, lambda rule: rule < _NEVER_RECALL)
        maps.transfer(world.meter, remembered, map, recalled | maps.SETTINGS)
        world.meter.lose_count()
    leader = world.heroes.leader
    leader.x, leader.y = map.confine(leader.x, leader.y, TILE)
    tilesets.restart(world)
    world.speaker = None
    if not world.suspended(Suspend.MAP_MUSIC) and map.settings[MapSetting.MUSIC] >= 0:
        world.media.song = map.settings[MapSetting.MUSIC] - 1


def _parts_with(map: LoadedMap, test: Callable[[int], bool]) -> int:
    """The parts whose memory setting passes a test."""
    of_npcs, of_tiles = (
        test(map.settings[each]) for each in (MapSetting.NPC_MEMORY, MapSetting.TILE_MEMORY)
    )
    return maps.NPCS * of_npcs | maps.TILES * of_tiles


def door_at(world: World, tile: tuple[int, int]) -> int | None:
    world.meter.charge(len(world.map_data.doors))
    return next((door for door, spot in world.map_data.doors.items() if spot == tile), None)


def find_link(world: World, door: int, map_id: int | None = None) -> DoorLink | None:
    data = world.data.maps[world.map_id if map_id is None else map_id]
    world.meter.charge(4 * len(data.links))
    for link in data.links if door in data.doors else ():
        tags = link.first_tag, link.second_tag
        if link.door == door and all(world.holds(tag, True) for tag in tags):
            return link
    return None


def use_door(core: Core, world: World, triggers: Triggers, door: int, fade: bool = True) -> bool:
    """Return whether it led anywhere."""
    link = find_link(world, door)
    if link is None:
        return False
    if not 0 <= link.to_map < len(world.data.maps):
        core.complain(f"door {door} leads to map {link.to_map}, which does not exist")
        return False
    data = world.data.maps[link.to_map]
    spot = data.doors.get(link.to_door) or data.unused_doors.get(link.to_door, (0, -1))
    put_leader(world, link.to_map, *spot)
    if fade:
        world.fade_in_after(1)
    enter(core, world, triggers, by_door=True)
    world.restart_battle_countdown(core.random)
    return True
