"""Where in a game each script belongs, and where the party can stand to begin there."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compat.data.game import GameData
from compat.data.maps import DOWN, LEFT, RIGHT, STEP_ON, UP, MapData, NpcPlacement
from compat.data.things import Thing, Things
from compat.data.uses import STARTS, uses_in
from compat.data.words import MapSetting
from compat.engine import Scene
from compat.world.maps import LoadedMap
from compat.world.walkers import Tile
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import by_trigger, closure, scripts_reached


class Home(NamedTuple):
    map: int
    #: The NPC that leads to the script, if one does.
    npc: NpcPlacement | None
    #: What the game gives it, if it is started directly.
    arguments: tuple[int, ...] = ()


def homes(program: Program, data: GameData) -> dict[ScriptSymbol, Home]:
    """For each script that a map or an NPC leads to, by boxes and calls too: the nearest."""
    by_number, leads = by_trigger(program, data), defaultdict[Thing, set[Thing]](set)
    for use in uses_in(Things(data)):
        if use.verb == STARTS and use.thing.kind in ("script", "box"):
            leads[use.user].add(use.thing)
    direct, by_boxes = dict[ScriptSymbol, Home](), dict[ScriptSymbol, Home]()
    for user, home, trigger in _users(data):
        for thing in sorted(closure([user], leads) - {user}):
            if thing.kind == "script" and (script := by_number.get(thing.number)):
                is_direct = thing.number == trigger
                found = home if is_direct else home._replace(arguments=())
                (direct if is_direct else by_boxes).setdefault(script, found)
    started = by_boxes | direct
    called = {
        callee: home._replace(arguments=())
        for script, home in reversed(started.items())
        for callee in scripts_reached(program, script.body)
    }
    return called | started


def _users(data: GameData) -> Iterator[tuple[Thing, Home, int]]:
    """Each NPC and map, with the trigger that its arguments are for."""
    for id, map in enumerate(data.maps):
        for npc in map.npcs:
            types = data.global_npc_types if npc.pool else map.npc_types
            if npc.type < len(types) and 0 <= npc.x < map.width and 0 <= npc.y < map.height:
                user = Thing("global NPC", npc.type) if npc.pool else Thing("NPC", npc.type, id)
                kind = types[npc.type]
                yield user, Home(id, npc, (kind.argument, -1 - npc.slot)), kind.script
        argument = map.settings[MapSetting.AUTORUN_ARGUMENT]
        yield Thing("map", id), Home(id, None, (argument,)), map.settings[MapSetting.AUTORUN_SCRIPT]


def begin_at(scene: Scene, home: Home, data: GameData) -> None:
    """Beside its NPC and facing it, or on it if it is one to step on."""
    ground, npc = Ground(data, home.map), home.npc
    scene.map = home.map
    if npc is None:
        scene.at = ground.any_tile()
        return
    tile, types = (npc.x, npc.y), data.global_npc_types if npc.pool else ground.data.npc_types
    if types[npc.type].activation == STEP_ON:
        scene.at = tile
        return
    sides = [(ground.map.beside(tile, way), way ^ 2) for way in (DOWN, LEFT, RIGHT, UP)]
    # With no wall between them, if that can be had.
    sides.sort(key=lambda side: ground.map.is_walled(*side))
    sides = [side for side in sides if ground.bears(side[0])]
    scene.at, scene.facing = sides[0] if sides else (ground.any_tile(), DOWN)


class Ground:
    """A map as its author made it, for finding somewhere to stand."""

    def __init__(self, data: GameData, id: int) -> None:
        self.data: MapData = data.maps[id]
        made = self.data
        self.map = LoadedMap(id, made.width, made.height, made.settings, bytearray(made.walls))

    def bears(self, tile: Tile) -> bool:
        """Whether it is on the map, and not in a wall."""
        is_on = 0 <= tile[0] < self.map.width and 0 <= tile[1] < self.map.height
        return is_on and not all(self.map.is_walled(tile, way) for way in (UP, RIGHT, DOWN, LEFT))

    def any_tile(self) -> Tile:
        """A door is sure to be where players go. Failing that, it is the nearest to the middle."""
        width, height = self.map.width, self.map.height
        if door := next(filter(self.bears, self.data.doors.values()), None):
            return door
        taken = {(npc.x, npc.y) for npc in self.data.npcs}
        rows = sorted(range(height), key=lambda y: abs(y - height // 2))
        columns = sorted(range(width), key=lambda x: abs(x - width // 2))
        tiles = ((x, y) for y in rows for x in columns if (x, y) not in taken)
        return next(filter(self.bears, tiles), (0, 0))
