"""The engine's own slices: the screen's layers, and the map's.

Most games' scripts never look at the map's, so those are made only for one whose scripts may.
"""

from compat.base.arithmetic import clamp
from compat.data.maps import MAX_LAYERS
from compat.data.slices import BACKDROP, CONTAINER, MAP_LAYER, SPECIAL, SPRITE, Lookup
from compat.data.words import Bit, General, MapSetting, Suspend
from compat.world import box_slices, maps, npcs, walkabouts
from compat.world.slices import contents, drawing, geometry
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.state import World
from compat.world.walkers import TILE

_NPCS_ON_TOP, _TOGETHER = 1, 2


def script_layer(world: World) -> Slice:
    tree = world.slices
    if not tree.special:
        _special(tree, SPECIAL, Lookup.ROOT, None)["fills"] = True
        fit_to_screen(world)
        for code in (Lookup.SCRIPT_LAYER, Lookup.BOX_LAYER):
            geometry.area_of(_special(tree, SPECIAL, code, Lookup.ROOT, fills=1))
        _special(tree, SPECIAL, Lookup.STRING_LAYER, Lookup.ROOT)
        _special(tree, SPECIAL, Lookup.RESERVE, Lookup.ROOT, paused=1).visible = False
    return tree.special[Lookup.SCRIPT_LAYER]


def fit_to_screen(world: World) -> None:
    if root := world.slices.special.get(Lookup.ROOT):
        root.width, root.height = world.screen_size
        world.slices.disturbed = True


def root(world: World) -> Slice:
    """The root of the whole tree, with all of the engine's slices in it."""
    layer, tree = script_layer(world), world.slices
    top = tree.special[Lookup.ROOT]
    if Lookup.MAP_ROOT not in tree.special:
        _special(tree, CONTAINER, Lookup.MAP_ROOT, Lookup.ROOT).attach(top, top.first)
        backdrop = _special(tree, SPRITE, Lookup.BACKDROP, Lookup.ROOT)
        backdrop.attach(top, layer.next if world.bit(Bit.BACKDROPS_COVER_SLICES) else layer)
        contents.show(world.data.slices, tree, backdrop, BACKDROP, 0)
        _make_map(tree, MAX_LAYERS)
        if world.map.id is not None:
            _catch_up(world)
    return top


def _catch_up(world: World) -> None:
    """For a game in which the need was not foreseen: it is as if they had just been drawn."""
    walkabouts.party_changed(world)
    map_changed(world)
    npcs.refresh_visibility(world)
    if box := world.box:
        plan = world.data.box(box.id)
        box_slices.make(world, plan, box.lines or plan.lines)
        box_slices.draw(world.slices, box)
    walkabouts.draw(world)
    draw(world)
    for slice in world.slices.special[Lookup.MAP_ROOT].walk():
        geometry.area_of(slice)
        if slice["autosort"]:
            drawing.sort(slice, slice["autosort"])


def map_changed(world: World) -> None:
    """The party is on a new map, whose NPCs have no slices yet."""
    tree = world.slices
    if Lookup.MAP_ROOT not in tree.special:
        return
    walkabouts.remove_npcs(world)
    if world.bit(Bit.NEW_MAP_SLICES):
        walkabouts.take_from_layers(tree)
        for child in list(tree.special[Lookup.MAP_ROOT].children()):
            tree.free(child)
        _make_map(tree, len(world.map.layers))
    else:
        parts_loaded(world, maps.SETTINGS | maps.LAYERS)
    arrange_map(world)


def parts_loaded(world: World, mask: int) -> None:
    """These parts of the map have been loaded again."""
    tree = world.slices
    if Lookup.MAP_ROOT not in tree.special:
        return
    if mask & maps.SETTINGS:
        # The settings come first, so the layers are first arranged as many as they were.
        arrange_map(world, tree.special[Lookup.MAP_ROOT]["layers"] or 1)
    if mask & maps.PLACEMENTS:
        walkabouts.remove_npcs(world)
        npcs.refresh_visibility(world)
    for npc in world.map.npcs.values() if mask & maps.NPC_TYPES else ():
        if holder := tree.walkabouts.get(npc.reference):
            kind, holder.visible = npcs.type_of(world, npc), True
            walkabouts.dress(world, npc.reference, kind.picture, kind.palette)
    if mask & maps.LAYERS:
        if world.bit(Bit.NEW_MAP_SLICES):
            _make_tile_layers(tree, len(world.map.layers))
        arrange_map(world)


def arrange_map(world: World, count: int | None = None) -> None:
    """Size, show and order the map's layers, of which `count` have tiles."""
    map, tree = world.map, world.slices
    map_root = tree.special.get(Lookup.MAP_ROOT)
    if map_root is None:
        return
    world.meter.charge(walkabouts.COST * (8 + map_root.count))
    map_root["layers"] = count = len(map.layers) if count is None else count
    under = clamp(map.settings[MapSetting.LAYERS_UNDER_WALKERS], 1, count)
    size = map.width * TILE, map.height * TILE
    map_root.width, map_root.height = size
    for code, place in (Lookup.OVERHEAD, count + 1), (Lookup.MAP_OVERLAY, count + 2):
        slice = tree.special[code]
        slice["sort_order"], (slice.width, slice.height) = place, size
    tree.special[Lookup.WALKERS]["sort_order"] = under
    # The first layer is always shown, and the others have a bit each.
    shown = map.settings[MapSetting.SHOWN_LAYERS] << 1 | 1
    for index in range(MAX_LAYERS):
        if layer := tree.special.get(Lookup.FIRST_MAP_LAYER - index):
            layer.width, layer.height = size if index < count else (0, 0)
            layer.visible = index < count and bool(shown >> index & 1)
            layer["sort_order"] = index + (under <= index < count)
    drawing.sort_once(map_root)
    arrange_walkers(world)


def arrange_walkers(world: World) -> None:
    """Give heroes and NPCs a layer each or one between them, as the map says."""
    tree, order = world.slices, world.map.settings[MapSetting.WALKER_ORDER]
    walkers = tree.special.get(Lookup.WALKERS)
    if walkers is None:
        return
    world.meter.charge(walkabouts.COST * (4 + walkers.count))
    walkabouts.take_from_layers(tree)
    walkers["autosort"] = drawing.BY_Y * (order == _TOGETHER)
    tree.review(walkers)
    if order == _TOGETHER:
        for code in {Lookup.HEROES, Lookup.NPCS} & tree.special.keys():
            tree.free(tree.special[code])
    else:
        _make_walker_layers(tree)
        tree.special[Lookup.NPCS]["sort_order"] = order == _NPCS_ON_TOP
        tree.special[Lookup.HEROES]["sort_order"] = order != _NPCS_ON_TOP
        drawing.sort_once(walkers)
    walkabouts.put_in_layers(world)


def draw(world: World) -> None:
    """Bring the map's and the backdrop's slices into line with the camera and the settings."""
    tree, general = world.slices, world.general
    map_root, backdrop = tree.special[Lookup.MAP_ROOT], tree.special[Lookup.BACKDROP]
    map_root.x, map_root.y = -world.camera_x, -world.camera_y
    tree.set_visible(tree.special[Lookup.OVERHEAD], not world.suspended(Suspend.OVERLAY))
    number = general[General.BOX_BACKDROP] or general[General.BACKDROP]
    tree.set_visible(backdrop, number != 0)
    if number:
        contents.show(world.data.slices, tree, backdrop, BACKDROP, number - 1)
        box = world.box if general[General.BOX_BACKDROP] else None
        backdrop["transparent"] = bool(box and world.data.box(box.id).look.backdrop_is_transparent)


def _special(tree: SliceTree, kind: int, code: int, parent: int | None, **traits: int) -> Slice:
    if code not in tree.special:
        slice = Slice(kind, code, protected=True, traits={**traits})
        tree.special[code] = tree.add(slice, None if parent is None else tree.special[parent])
    return tree.special[code]


def _make_map(tree: SliceTree, layers: int) -> None:
    _make_tile_layers(tree, layers)
    _special(tree, MAP_LAYER, Lookup.OVERHEAD, Lookup.MAP_ROOT)
    for code in (Lookup.MAP_OVERLAY, Lookup.WALKERS):
        _special(tree, CONTAINER, code, Lookup.MAP_ROOT, fills=1)
    _make_walker_layers(tree)


def _make_tile_layers(tree: SliceTree, count: int) -> None:
    for index in range(MAX_LAYERS):
        code = Lookup.FIRST_MAP_LAYER - index
        if index < count:
            _special(tree, MAP_LAYER, code, Lookup.MAP_ROOT)
        elif code in tree.special:
            tree.free(tree.special[code])


def _make_walker_layers(tree: SliceTree) -> None:
    for code, by in (Lookup.HEROES, drawing.BY_Y), (Lookup.NPCS, drawing.BY_SORT_ORDER):
        _special(tree, CONTAINER, code, Lookup.WALKERS, fills=1, autosort=by)
