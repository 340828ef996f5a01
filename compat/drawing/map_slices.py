"""The map's and the text box's slices, for a game whose scripts never asked the world for them.

To make them in the world would change its saves, and what its scripts' commands cost.
"""

from copy import copy

from compat.data.party import ON_THE_MAP
from compat.data.slices import Lookup
from compat.data.words import MapSetting
from compat.world import box_slices, layers, npcs, walkabouts
from compat.world.slices import drawing
from compat.world.slices.tree import SliceTree
from compat.world.state import OpenBox, World


class MapSlices:
    def __init__(self) -> None:
        self._tree = SliceTree()
        self._made_for: object = None
        self._box: OpenBox | None = None

    def of(self, world: World) -> SliceTree:
        """The world's own, if it has them."""
        if Lookup.MAP_ROOT in world.slices.special:
            return world.slices
        world = copy(world)
        if (outline := _outline(world)) != self._made_for:
            self._tree, self._made_for, self._box = _make(copy(world)), outline, None
        world.slices = tree = self._tree
        if (box := world.box) is not self._box:
            self._box = box
            box_slices.remove(tree)
            if box:
                plan = world.data.box(box.id)
                box_slices.make(world, plan, box.lines or plan.lines)
        if box:
            box_slices.draw(tree, box)
        walkabouts.draw(world)
        layers.draw(world)
        drawing.draw(world.data.slices, tree)
        return tree


def _outline(world: World) -> object:
    """All that decides which slices there are."""
    map, ride = world.map, world.ride
    kinds = [(slot, npcs.type_of(world, npc)) for slot, npc in map.npcs.items() if npc.visible]
    return (
        (map.id, map.width, map.height, len(map.layers), world.screen_size, ride and ride.slot),
        map.settings[: MapSetting.LAYERS_UNDER_WALKERS + 1],
        [(slot, kind.picture, kind.palette) for slot, kind in kinds],
        [
            it and (it.serial, it.pictures[ON_THE_MAP], it.palettes[ON_THE_MAP])
            for it in world.party.slots
        ],
    )


def _make(world: World) -> SliceTree:
    """`world` is a copy. It is given no NPCs at first, or it would decide afresh who is seen."""
    present, ride = world.map.npcs, world.ride
    world.slices, world.map, world.box, world.ride = SliceTree(), copy(world.map), None, None
    world.map.npcs = {}
    layers.root(world)
    for npc in present.values():
        if npc.visible:
            walkabouts.add_npc(world, npc, npcs.type_of(world, npc))
    if ride and ride.slot in present:
        walkabouts.add_shadow(world, present[ride.slot])
    return world.slices
