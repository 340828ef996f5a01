"""The `[maps.N]` tables, with their NPCs and doors."""

from compat.data.maps import (
    ACTIVATIONS,
    DIRECTIONS,
    DOWN,
    EDGE_MODES,
    MAX_DOORS,
    MAX_NPCS,
    MOVEMENTS,
    DoorLink,
    MapData,
    NpcPlacement,
    NpcType,
    empty_map,
)
from compat.data.words import MAP_TRIGGERS, MapSetting
from compat.files.toml.references import References
from compat.files.toml.table import Table

LAST_MAP = 999
LONGEST_SIDE = 1000

_WALLS = {".": 0, "#": 15, "^": 1, ">": 2, "v": 4, "<": 8}
_FACING_RULES = ("turn", "turn and turn back", "do not turn")
_PUSHABILITIES = ("no", "any way", "vertically", "horizontally", "up", "right", "down", "left")
_LAST_NPC_TYPE = 999
_MOST_LINKS = 200


def read_maps(root: Table, references: References) -> list[MapData]:
    blank = empty_map()
    maps = [blank]
    arrivals: list[tuple[Table, DoorLink]] = []
    for number, table in root.numbered("maps", 0, LAST_MAP):
        maps += [blank] * (number + 1 - len(maps))
        maps[number] = map = _read_ground(table, references)
        map.name = references.name("map", number, table)
        _read_settings(table, map, references)
        for type, npc in table.numbered("npcs", 0, _LAST_NPC_TYPE):
            _read_npc(npc, type, map, references)
        for door, entry in table.numbered("doors", 0, MAX_DOORS - 1):
            arrivals += _read_door(entry, door, map, references)
    # After a mistake, a link may hold a stand-in for what was meant.
    for table, link in () if root.mistakes else arrivals:
        if link.to_door not in maps[link.to_map].doors:
            raise table.error("door", f"names door {link.to_door}, but map {link.to_map} has none")
    return maps


def position(table: Table, key: str, value: object, map: MapData) -> tuple[int, int]:
    return table.as_pair(key, value, 0, (map.width - 1, map.height - 1))


def _read_ground(table: Table, references: References) -> MapData:
    rows = table.text("walls").split()
    drawn = [max(map(len, rows)), len(rows)] if rows else [64, 64]
    key = "walls" if rows and table.get("size") is None else "size"
    width, height = table.as_pair(key, table.get("size", drawn), 1, (LONGEST_SIDE, LONGEST_SIDE))
    if rows and (drawn[0] > width or drawn[1] > height):
        raise table.error("walls", f"is {drawn[0]} by {drawn[1]}, which is more than `size`")
    for number, row in enumerate(rows, 1):
        if strays := set(row) - _WALLS.keys():
            problem = f"has `{min(strays)}` in row {number}, but can have only {' '.join(_WALLS)}"
            raise table.error("walls", problem)
    data = empty_map(width, height)
    walls = b"".join(bytes(_WALLS[tile] for tile in row).ljust(width, b"\0") for row in rows)
    data.walls = walls.ljust(width * height, b"\0")
    data.formation_sets = bytes([references.one("formation set", table, "formation-set")]) * len(
        data.walls
    )
    return data


def _read_settings(table: Table, map: MapData, references: References) -> None:
    settings = map.settings
    for key, (word, _) in MAP_TRIGGERS.items():
        settings[word] = -1 if table.get(key) is False else references.script(table, key)
    settings[MapSetting.AUTORUN_ARGUMENT] = table.number("autorun-argument")
    settings[MapSetting.EDGE_MODE] = table.choice("edges", EDGE_MODES)
    settings[MapSetting.NPC_MEMORY] = int(table.flag("remember-npcs"))
    settings[MapSetting.TILE_MEMORY] = int(table.flag("remember-tiles"))


def _read_npc(table: Table, type: int, map: MapData, references: References) -> None:
    kind = NpcType(
        name=references.name("npc", type, table),
        movement=table.choice("movement", MOVEMENTS),
        speed=table.number("speed", 4, 0, 20),
        box=references.one("box", table, "box"),
        facing_rule=table.choice("when-used", _FACING_RULES),
        item=references.any_one("item", table, "item", -1) + 1,
        pushability=table.choice("pushable", _PUSHABILITIES),
        activation=table.choice("activation", ACTIVATIONS),
        onetime_flag=table.number("onetime-flag", 0, 2, 15999),
        script=references.script(table, "script"),
        vehicle=references.one("vehicle", table, "vehicle", -1) + 1,
        argument=table.number("argument"),
    )
    kind.first_tag, kind.second_tag = references.two_tags(table, "if")
    map.npc_types += [NpcType() for _ in range(type + 1 - len(map.npc_types))]
    map.npc_types[type] = kind
    direction, at = table.choice("facing", DIRECTIONS, DOWN), table.get("at", [])
    several = isinstance(at, list) and all(isinstance(each, list) for each in at)
    for spot in at if several else [at]:
        if len(map.npcs) == MAX_NPCS:
            raise table.error("at", f"puts more than {MAX_NPCS} NPCs on the map")
        with table.carrying_on():
            x, y = position(table, "at", spot, map)
            map.npcs.append(NpcPlacement(len(map.npcs), type, x, y, direction))


def _read_door(
    table: Table, door: int, map: MapData, references: References
) -> list[tuple[Table, DoorLink]]:
    table.require("at")
    map.doors[door] = position(table, "at", table.get("at"), map)
    links = []
    for value in table.items("to", _MOST_LINKS):
        with table.within("to", value) as to:
            to.require("map")
            to.require("door")
            destination = references.one("map", to, "map"), to.number("door")
            map.links.append(DoorLink(door, *destination, *references.two_tags(to, "if")))
            links.append((to, map.links[-1]))
    return links
