"""Records how the map looks after each tick, keeping only what changes."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from compat.engine import Engine
from compat.world import npcs
from compat.world.walkers import Walker


class Scenery:
    def __init__(self) -> None:
        #: One for each stay on a map.
        self._stays: list[dict[str, Any]] = []
        self._boxes: list[tuple[int, str | None]] = []
        #: For each walker, runs of a tick, x, y and a direction; -1 for that once it has gone.
        self._tracks: defaultdict[str, list[int]] = defaultdict(list)
        #: Runs of a tick, and the x, y, width and height of what the screen shows.
        self._views: list[int] = []
        self._map_id: int | None = None
        self._walls = b""
        self._box: str | None = None
        self._walkers: dict[str, tuple[int, int, int]] = {}

    def look(self, game: Engine, tick: int) -> None:
        self._look_at_map(game, tick)
        view = [game.world.camera_x, game.world.camera_y, *game.world.screen_size]
        if view != self._views[-4:]:
            self._views += (tick, *view)
        box = game.world.box.text if game.world.box else None
        if box != self._box:
            self._boxes.append((tick, box))
            self._box = box
        walkers = {name: (each.x, each.y, each.direction) for name, each in _walkers(game)}
        if walkers != self._walkers:
            for name, pose in (dict.fromkeys(self._walkers, (0, 0, -1)) | walkers).items():
                if pose != self._walkers.get(name):
                    self._tracks[name] += (tick, *pose)
            self._walkers = walkers

    def as_json(self) -> dict[str, object]:
        return {
            "stays": self._stays,
            "boxes": self._boxes,
            "tracks": self._tracks,
            "views": self._views,
        }

    def _look_at_map(self, game: Engine, tick: int) -> None:
        map = game.world.map
        if map.id != self._map_id or len(map.walls) != len(self._walls):
            data = game.world.map_data
            self._stays.append(
                {
                    "tick": tick,
                    "name": f"map {map.id}: {data.name}" if data.name else f"map {map.id}",
                    "width": map.width,
                    "height": map.height,
                    "walls": b64encode(map.walls).decode(),
                    "doors": list(data.doors.values()),
                    "edits": [],
                    "npcs": [kind.name for kind in map.npc_types],
                }
            )
        elif map.walls != self._walls:
            pairs = enumerate(zip(self._walls, map.walls, strict=True))
            self._stays[-1]["edits"] += [(tick, at, new) for at, (old, new) in pairs if old != new]
        else:
            return
        self._map_id, self._walls = map.id, bytes(map.walls)


def _walkers(game: Engine) -> Iterator[tuple[str, Walker]]:
    """Each goes by its sort, its slot and its label. The leader is last, to be drawn on top."""
    world = game.world
    for slot, npc in world.map.npcs.items():
        if npc.visible:
            yield f"npc {slot} {npcs.type_of(world, npc).name or npc.type}", npc
    for rank in reversed(range(max(len(world.party.active), 1))):
        yield f"hero {rank} ", world.heroes.ranks[rank]
