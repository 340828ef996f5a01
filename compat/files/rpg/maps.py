"""Maps. Each is read when the party first goes there."""

from functools import partial

from compat.base.arithmetic import wrap
from compat.base.extra import extra_data
from compat.data.game import FormationSet, GameData
from compat.data.maps import (
    DOWN,
    MAX_DOORS,
    MAX_LAYERS,
    MAX_NPCS,
    DoorLink,
    MapData,
    NpcPlacement,
    NpcType,
    TileAnimation,
    Zone,
)
from compat.data.words import MAP_WORDS, General, MapSetting
from compat.files.reload import ReloadNode
from compat.files.rpg.file import BSAVE_BYTES, Fix, RpgFile, Size, map_lump
from compat.files.rpg.records import Lazy, Record, read_extra

_LINKS, _NPC_STATS, _NPC_SPEED = 200, 19, 3
_DOOR_BYTES = 600
#: Up to this format doors had another lump, and one tile blinked in place of animations.
_LAST_TO_BLINK, _BLINKING_TILE, _ANIMATED_TILE = 1, bytes([158]), bytes([206])
_BLINKING = TileAnimation(112, 0, ((5, 3), (3, 1), (5, 3), (4, 1), (0, 0)))
#: Up to this format, all but a map's first four settings were junk.
_LAST_WITH_JUNK = 2


def read_maps(file: RpgFile, data: GameData) -> None:
    count = data.general[General.LAST_MAP] + 1
    if not 0 <= data.general[General.START_MAP] < count:
        raise file.damage(".gen", "the game starts on a map that it does not have")
    data.maps = Lazy(count, partial(_read_map, file))
    data.global_npc_types = _npc_types(file, "globalnpcs1.n") or [NpcType()]
    data.tile_animations = [
        [_animation(record.words(first, 20)) for first in (0, 20)]
        for record in file.records(".tap", 80)
    ]
    if file.format <= _LAST_TO_BLINK:
        data.tile_animations = [[_BLINKING] * 2] * (data.general[General.LAST_TILESET] + 1)
    data.formation_sets = {
        number: FormationSet(record[0], tuple(each - 1 for each in record.words(1, 20)), record[21])
        for number, record in enumerate(file.records(".efs", 50)[:255], 1)
    }


def _animation(words: list[int]) -> TileAnimation:
    return TileAnimation(words[0], words[1], tuple(zip(words[2:11], words[11:], strict=True)))


def map_name(file: RpgFile, id: int) -> str:
    return file.record(".mn", 80, id).short_text(39)


def _read_map(file: RpgFile, id: int) -> MapData:
    width, height, layers = _tiles(file, map_lump("t", id))
    walls, sets = (_same_size(file, map_lump(kind, id), width * height) for kind in "pe")
    map = MapData(width, height, walls, sets, layers, map_name(file, id))
    map.settings = _settings(file, id)
    map.npc_types = _npc_types(file, map_lump("n", id))
    map.npcs = _placements(Record(file.read(map_lump("l", id))[BSAVE_BYTES:]))
    if file.is_from_1997:
        map.npcs = [each._replace(direction=DOWN) for each in map.npcs]
    doors = file.record(".dox", _DOOR_BYTES, id)
    if file.format <= _LAST_TO_BLINK:
        doors = Record(file.read(".dor")[BSAVE_BYTES + id * _DOOR_BYTES :][:_DOOR_BYTES])
        map.layers = [layers[0].replace(_BLINKING_TILE, _ANIMATED_TILE)]
    for door in range(MAX_DOORS):
        x, y, bits = (doors[door + MAX_DOORS * array] for array in range(3))
        (map.doors if bits & 1 else map.unused_doors)[door] = x, y - 1
    map.links = _links(file, Record(file.read(map_lump("d", id))[BSAVE_BYTES:]))
    map.zones = _zones(file.document(map_lump("z", id)), width, height)
    return map


def _settings(file: RpgFile, id: int) -> list[int]:
    settings = file.record(".map", Size.MAP, id).words(0, MAP_WORDS)
    if file.is_from_1997 and id < file.general[General.LAST_MAP] + 1 < len(file.general):
        settings[MapSetting.TILESET] = file.general[1 + id]
    if file.format <= _LAST_WITH_JUNK:
        settings[4:20] = [0] * 16
    settings[MapSetting.LAYERS_UNDER_WALKERS] = settings[MapSetting.LAYERS_UNDER_WALKERS] or 2
    return settings


def _tiles(file: RpgFile, lump: str) -> tuple[int, int, list[bytes]]:
    data = file.require(lump)[BSAVE_BYTES:]
    width, height = Record(data).words(0, 2)
    size, tiles = width * height, data[4:]
    if width < 1 or height < 1 or len(tiles) < size:
        raise file.damage(lump, f"{len(tiles)} tiles cannot make a map {width} by {height}")
    count = min(len(tiles) // size, MAX_LAYERS)
    return width, height, [tiles[layer * size : (layer + 1) * size] for layer in range(count)]


def _same_size(file: RpgFile, lump: str, size: int) -> bytes:
    """The oldest games can have fewer walls than tiles, but never fewer than their lump says."""
    data = file.read(lump)[BSAVE_BYTES:]
    width, height = Record(data).words(0, 2)
    if len(tiles := data[4:]) < min(width * height, size):
        raise file.damage(lump, f"it has {len(tiles)} tiles, but its map has {size}")
    return tiles[:size].ljust(size, b"\0")


def _npc_types(file: RpgFile, lump: str) -> list[NpcType]:
    types = []
    for record in file.records(lump, Size.NPC, BSAVE_BYTES):
        # The oldest games have other things after the last whole record.
        if len(record.data) == file.size(Size.NPC):
            stats = record.words(0, _NPC_STATS)
            stats[_NPC_SPEED] = 10 if stats[_NPC_SPEED] == 3 else stats[_NPC_SPEED]
            types.append(NpcType(*stats))  # type: ignore[arg-type]
    return types if file.fixed(Fix.EXTENDED_NPCS) else types[:36]


def _placements(arrays: Record) -> list[NpcPlacement]:
    columns = [arrays.words(MAX_NPCS * array, MAX_NPCS) for array in range(6)]
    return [
        NpcPlacement(slot, type - 1, x, y - 1, direction % 4, pool)
        for slot, (x, y, type, direction, _, pool) in enumerate(zip(*columns, strict=True))
        if type > 0 and pool in (0, 1)
    ]


def _links(file: RpgFile, arrays: Record) -> list[DoorLink]:
    columns = [arrays.words(_LINKS * array, _LINKS) for array in range(5)]
    links = [
        DoorLink(door, to_map, to_door, *tags)
        for door, to_door, to_map, *tags in zip(*columns, strict=True)
        if door >= 0
    ]
    if file.fixed(Fix.BLANK_DOOR_LINKS):
        return links
    # An unused link was all zeros. So is one from door 0 to door 0 of map 0, if it comes first.
    first = next((it for it in links if not (it.door or it.first_tag or it.second_tag)), None)
    return [link for link in links if any(link) or link is first]


def _zones(root: ReloadNode, width: int, height: int) -> dict[int, Zone]:
    tiles: dict[int, set[tuple[int, int]]] = {}
    for row in root["rows"].each("y"):
        for zone in row.each("zone") if 0 <= (y := row.integer()) < height else ():
            x, spans, found = 0, zone["spans"].blob(), tiles.setdefault(zone.integer(), set())
            for gap, length in zip(spans[::2], spans[1::2], strict=False):
                found.update((each, y) for each in range(x + gap, min(x + gap + length, width)))
                x += gap + length
    zones = {id: Zone(tiles=frozenset(found)) for id, found in tiles.items()}
    for node in root["zones"].each("zone"):
        described = zones.setdefault(node.integer(), Zone())
        old = {each.integer(): each["int"].integer() for each in node.each("extra")}
        described.name = node["name"].text()
        described.extra = (
            read_extra(node["extravec"])
            if "extravec" in node
            else extra_data(wrap(old.get(at, 0)) for at in range(3))
        )
    return zones
