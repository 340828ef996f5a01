"""What is kept of maps that the party has left, in place of what the game's files say."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from compat.data.maps import MapData, NpcType, Zone
from compat.world import npcs

if TYPE_CHECKING:
    from compat.world.maps import LoadedMap
    from compat.world.npcs import Npc

#: The parts of a map, in the order of their bits in a mask.
_PARTS = ("settings", "npcs", "npc_types", "layers", "walls", "zones")
SETTINGS, NPCS, TILES = 1, 2 | 4, 8 | 16 | 32


@dataclass(slots=True)
class MapMemory:
    settings: list[int] | None = None
    npcs: dict[int, Npc] | None = None
    npc_types: list[NpcType] | None = None
    layers: list[bytearray] | None = None
    walls: bytearray | None = None
    zones: dict[int, Zone] | None = None


def as_made(data: MapData) -> MapMemory:
    placed = {each.slot: npcs.placed(each) for each in sorted(data.npcs)}
    layers, walls = [bytearray(layer) for layer in data.layers], bytearray(data.walls)
    return MapMemory(data.settings, placed, data.npc_types, layers, walls, data.zones)


def transfer(source: MapMemory | LoadedMap, target: MapMemory | LoadedMap, mask: int) -> None:
    """Copy the parts that `mask` names, of those that `source` has."""
    if mask & 1 and source.settings is not None:
        target.settings = list(source.settings)
    if mask & 2 and source.npcs is not None:
        target.npcs = {slot: npc.duplicate() for slot, npc in source.npcs.items()}
    if mask & 4 and source.npc_types is not None:
        target.npc_types = [copy(each) for each in source.npc_types]
    if mask & 8 and source.layers is not None:
        target.layers = [bytearray(layer) for layer in source.layers]
    if mask & 16 and source.walls is not None:
        target.walls = bytearray(source.walls)
    if mask & 32 and source.zones is not None:
        target.zones = {
            id: replace(zone, tiles=frozenset(zone.tiles), extra=list(zone.extra))
            for id, zone in source.zones.items()
        }


def forget(memory: MapMemory, mask: int) -> None:
    for bit, part in enumerate(_PARTS):
        if mask >> bit & 1:
            setattr(memory, part, None)
