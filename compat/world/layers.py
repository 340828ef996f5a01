"""The engine's own slices: the layers, the map, its walkers and the text box.

Most scripts never look at the map's, so those are made, and kept in step, only once one does.
"""

from typing import Final

from compat.base.arithmetic import clamp
from compat.core.state import Core
from compat.data.party import ON_THE_MAP
from compat.data.slices import (
    BACKDROP,
    CONTAINER,
    MAP_LAYER,
    RECT,
    SPECIAL,
    SPRITE,
    TEXT,
    WALKABOUT,
)
from compat.data.words import Bit, General, MapSetting
from compat.world import npcs
from compat.world.slices import contents, geometry, motion
from compat.world.slices.slice import Slice
from compat.world.slices.tree import ROOT, SCRIPT_LAYER, SliceTree
from compat.world.state import World
from compat.world.walkers import RANKS, TILE, Npc, Walker, frame_of

BOX_TEXT, BOX_LAYER, STRING_LAYER, MAP_ROOT, OVERHEAD = -100001, -100006, -100007, -100008, -100009
WALKERS, HEROES, NPCS, WALKER_SPRITE = -100010, -100011, -100012, -100013
BACKDROP_SPRITE, BOX, BOX_ROOT, MAP_OVERLAY, RESERVE = -100015, -100016, -100019, -100020, -100021
FIRST_MAP_LAYER: Final = -101000

_NPCS_ON_TOP, _TOGETHER = 1, 2
_OUT_OF_SIGHT = -999
_WALKER_COST = 30

#: Who it is on the map, if it is, and its picture and palette.
_Look = tuple[Walker | None, int, int]


def script_layer(world: World) -> Slice:
    tree = world.slices
    if not tree.special:
        _special(tree, SPECIAL, ROOT, None)["fills"] = True
        fit_to_screen(world)
        for code in (SCRIPT_LAYER, BOX_LAYER, STRING_LAYER, RESERVE):
            _special(tree, SPECIAL, code, ROOT, fills=code in (SCRIPT_LAYER, BOX_LAYER))
        tree.special[RESERVE].visible, tree.special[RESERVE]["paused"] = False, True
    return tree.special[SCRIPT_LAYER]


def fit_to_screen(world: World) -> None:
    if root := world.slices.special.get(ROOT):
        root.width = world.general[General.SCREEN_WIDTH]
        root.height = world.general[General.SCREEN_HEIGHT]
        world.slices.disturbed = True


def root(core: Core, world: World) -> Slice:
    """The root of the whole tree, with all of the engine's slices in it."""
    layer, tree = script_layer(world), world.slices
    if MAP_ROOT not in tree.special:
        top = tree.special[ROOT]
        _special(tree, CONTAINER, MAP_ROOT, ROOT).attach(top, top.first)
        backdrop = _special(tree, SPRITE, BACKDROP_SPRITE, ROOT)
        backdrop.attach(top, layer.next if world.bit(Bit.BACKDROPS_COVER_SLICES) else layer)
        backdrop["type"] = BACKDROP
        contents.fit_sprite(world.data.slices, backdrop)
        _lay_out_map(world)
        _follow_world(world)
        # Had they been there all along, drawing would have put them in order.
        if core.ticks:
            _follow_drawing(world)
            motion.sort(tree.special.get(HEROES) or tree.special[WALKERS], motion.BY_Y)
    return tree.special[ROOT]


def special(core: Core, world: World, code: int) -> Slice | None:
    """One of the engine's slices, of those that there is only one of."""
    if code != SCRIPT_LAYER and code != RESERVE:
        root(core, world)
        _follow_box(world)
    return world.slices.special.get(code)


def up_to_date(core: Core, world: World) -> SliceTree:
    """The tree, with slices for whatever has appeared since the last tick."""
    root(core, world)
    _follow_world(world, only_newcomers=True)
    return world.slices


def map_changed(world: World) -> None:
    """A map and its NPCs have just been loaded."""
    tree = world.slices
    if MAP_ROOT not in tree.special:
        return
    for key, slice in list(tree.walkabouts.items()):
        if key < 0:
            tree.free(tree.walkabouts.pop(key))
        else:
            slice.attach(tree.special[RESERVE])
    if world.bit(Bit.NEW_MAP_SLICES):
        for child in list(tree.special[MAP_ROOT].children()):
            tree.free(child)
    _lay_out_map(world)
    _follow_world(world)


def npc_changed(world: World, npc: Npc) -> None:
    """A script has moved or changed an NPC, which its slice shows at once."""
    tree = world.slices
    if npc.reference in tree.walkabouts:
        tree.poses.pop(npc.reference, None)
        if npc.visible and world.map.npcs.get(npc.slot) is npc:
            _follow_walker(world, npc.reference, *_look_of(world, npc))
        else:
            tree.free(tree.walkabouts.pop(npc.reference))


def settings_changed(world: World) -> None:
    tree = world.slices
    if MAP_ROOT in tree.special:
        for slice in tree.walkabouts.values():
            slice.attach(tree.special[RESERVE])
        _lay_out_map(world)
        _follow_world(world)


def box_changed(tree: SliceTree) -> None:
    """The box that was up has gone, and its slices go with it."""
    if shown := tree.special.get(BOX_ROOT):
        tree.free(shown)


def centre_on_map(core: Core, world: World, handle: int) -> tuple[int, int] | None:
    """The map pixel at the middle of a slice, or None if there is no such slice."""
    if handle not in world.slices.by_handle:
        return None
    root(core, world)
    area, map = (
        geometry.area_of(each)
        for each in (world.slices.by_handle[handle], world.slices.special[MAP_ROOT])
    )
    return round(area.x + area.width / 2 - map.x), round(area.y + area.height / 2 - map.y)


def draw(world: World) -> None:
    """Whatever drawing changes, in step 15 of the tick."""
    if MAP_ROOT in world.slices.special:
        _follow_world(world)
        _follow_drawing(world)
    motion.draw(world.data.slices, world.slices)


def _follow_drawing(world: World) -> None:
    tree = world.slices
    tree.special[BACKDROP_SPRITE].visible = world.general[General.BACKDROP] > 0
    # Among walkers that are level with each other, the leader is in front, then the other heroes.
    for member in reversed(world.party.slots[:RANKS]):
        if member and (holder := tree.walkabouts[member.serial]).next and holder.parent:
            holder.attach(holder.parent)


def _special(
    tree: SliceTree, kind: int, code: int, parent: int | None, fills: bool = False
) -> Slice:
    if code not in tree.special:
        slice = Slice(kind, code, protected=True, traits={"fills": 1} if fills else {})
        tree.special[code] = tree.add(slice, None if parent is None else tree.special[parent])
        geometry.area_of(slice)
    return tree.special[code]


def _lay_out_map(world: World) -> None:
    map, tree = world.map, world.slices
    map_root = tree.special[MAP_ROOT]
    world.meter.charge(_WALKER_COST * (8 + len(map.layers)))
    tree.poses.clear()
    map_root.width, map_root.height = map.width * TILE, map.height * TILE
    codes = [FIRST_MAP_LAYER - index for index in range(len(map.layers))] + [OVERHEAD, MAP_OVERLAY]
    codes.insert(clamp(map.settings[MapSetting.LAYERS_UNDER_WALKERS], 1, len(map.layers)), WALKERS)
    for code in codes:
        is_tiles = code not in (WALKERS, MAP_OVERLAY)
        slice = _special(tree, MAP_LAYER if is_tiles else CONTAINER, code, MAP_ROOT, not is_tiles)
        slice.width, slice.height = map_root.width, map_root.height
        slice.attach(map_root)
    order = map.settings[MapSetting.WALKER_ORDER]
    # Drawing order is not kept up, since sorting every tick would cost more than it could show.
    tree.special[WALKERS]["autosort"] = motion.BY_Y * (order == _TOGETHER)
    for code in (HEROES, NPCS) if order == _NPCS_ON_TOP else (NPCS, HEROES):
        if order != _TOGETHER:
            _special(tree, CONTAINER, code, WALKERS, fills=True).attach(tree.special[WALKERS])
        elif code in tree.special:
            tree.free(tree.special[code])
    if HEROES in tree.special:
        tree.special[HEROES]["autosort"] = motion.BY_Y


def _follow_world(world: World, only_newcomers: bool = False) -> None:
    tree = world.slices
    world.meter.charge(_WALKER_COST * (len(world.map.npcs) + len(world.party.members)))
    present: dict[int, _Look] = {}
    ranks = iter(world.heroes.ranks)
    for slot, member in enumerate(world.party.slots):
        if member:
            hero = next(ranks) if slot < RANKS else None
            present[member.serial] = hero, member.pictures[ON_THE_MAP], member.palettes[ON_THE_MAP]
    present |= {~slot: _look_of(world, npc) for slot, npc in world.map.npcs.items() if npc.visible}
    for key in tree.walkabouts.keys() - present.keys():
        tree.free(tree.walkabouts.pop(key))
    footing = world.map.settings[MapSetting.FOOT_OFFSET]
    if world.map.wraps:
        # Where a walker's slice goes then depends on the camera too.
        tree.poses.clear()
    for key, (it, picture, palette) in present.items():
        pose = (it.x, it.y, footing - it.z, it.direction, it.stride, picture, palette) if it else ()
        if not (holder := tree.walkabouts.get(key)):
            tree.walkabouts[key] = _new_walkabout(tree)
        elif only_newcomers or (
            # A script may have moved the slices themselves, which lasts only until they are drawn.
            pose == tree.poses.get(key)
            and (sprite := holder.first)
            and (holder.x, holder.y, sprite.y) == pose[:3]
        ):
            continue
        _follow_walker(world, key, it, picture, palette)
        tree.poses[key] = pose
    in_line = world.bit(Bit.CATERPILLAR_PARTY)
    for rank, member in enumerate(world.party.active):
        tree.walkabouts[member.serial].visible = in_line or not rank
    if not only_newcomers:
        tree.special[MAP_ROOT].x, tree.special[MAP_ROOT].y = -world.camera_x, -world.camera_y
    _follow_box(world)


def _look_of(world: World, npc: Npc) -> _Look:
    kind = npcs.type_of(world, npc)
    return npc, kind.picture, kind.palette


def _new_walkabout(tree: SliceTree) -> Slice:
    holder = tree.add(Slice(width=TILE, height=TILE, protected=True), tree.special[RESERVE])
    sprite = tree.add(Slice(SPRITE, WALKER_SPRITE, protected=True), holder)
    sprite.traits.update(anchor_x=1, align_x=1, anchor_y=2, align_y=2, type=WALKABOUT)
    return holder


def _follow_walker(
    world: World, key: int, walker: Walker | None, picture: int, palette: int
) -> None:
    tree = world.slices
    world.meter.charge(_WALKER_COST)
    holder = tree.walkabouts[key]
    layer = tree.special.get(HEROES if key > 0 else NPCS) or tree.special[WALKERS]
    layer = layer if walker else tree.special[RESERVE]
    if holder.parent is not layer:
        holder.attach(layer)
        holder.visible = True
    if walker is None:
        holder.x, holder.y, holder.visible = _OUT_OF_SIGHT, _OUT_OF_SIGHT, False
    sprite = holder.first
    if sprite is None or sprite.lookup != WALKER_SPRITE:
        sprite = next(child for child in holder.children() if child.lookup == WALKER_SPRITE)
    # A script may replace the sprite itself, and that lasts until the walker's own picture changes.
    if holder.traits.get("picture") != picture or holder.traits["palette"] != palette:
        holder["picture"], sprite["set"], sprite["type"] = picture, picture, WALKABOUT
        holder["palette"] = sprite["palette"] = palette
        contents.fit_sprite(world.data.slices, sprite)
    if walker:
        holder.x, holder.y = (
            _nearest_copy(world, walker) if world.map.wraps else (walker.x, walker.y)
        )
        sprite.y = world.map.settings[MapSetting.FOOT_OFFSET] - walker.z
        sprite.traits["frame"] = walker.direction * 2 + frame_of(world.general, walker)


def _nearest_copy(world: World, walker: Walker) -> tuple[int, int]:
    """On a map that wraps, a walker is drawn wherever is closest to the screen."""

    def along(at: int, camera: int, screen: int, tiles: int) -> int:
        length = tiles * TILE
        after = (at - camera + TILE // 2) % length
        return camera - TILE // 2 + after - length * (2 * after >= screen + length)

    width, height = world.general[General.SCREEN_WIDTH : General.SCREEN_HEIGHT + 1]
    return (
        along(walker.x, world.camera_x, width, world.map.width),
        along(walker.y, world.camera_y, height, world.map.height),
    )


def _follow_box(world: World) -> None:
    tree, box = world.slices, world.box
    if box and BOX_ROOT not in tree.special:
        top = _special(tree, CONTAINER, BOX_ROOT, BOX_LAYER)
        top.width, top.height = 320, 200
        frame = _special(tree, RECT, BOX, BOX_ROOT)
        frame.y, frame.width, frame.height = 4, 312, 88
        frame["align_x"] = frame["anchor_x"] = geometry.MIDDLE
        frame.traits.update(padding_left=4, padding_right=4, padding_top=3, padding_bottom=3)
        _special(tree, TEXT, BOX_TEXT, BOX, fills=True).text = box.text
        for code in (BOX, BOX_TEXT):
            tree.special[code].protected = False
