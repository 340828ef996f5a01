"""The slices of heroes and NPCs. They catch up with their walkers when the screen is drawn.

Everything here does nothing while the map has no slices.
"""

from compat.data.maps import NpcType
from compat.data.party import ON_THE_MAP
from compat.data.slices import ELLIPSE, LAST_SET_WORDS, SPRITE, WALKABOUT, Lookup
from compat.data.words import Bit, MapSetting
from compat.world.slices import contents
from compat.world.slices.drawing import BY_Y
from compat.world.slices.slice import Slice
from compat.world.slices.tree import MAX_SLICES, SliceTree
from compat.world.state import ACTIVE_SLOTS, Ride, World
from compat.world.walkers import TILE, WALK_FRAMES, Npc, Walker, ticks_per_frame

COST = 30
_OUT_OF_SIGHT = -999
_AT_THE_FEET = {"anchor_x": 1, "align_x": 1, "anchor_y": 2, "align_y": 2}


def party_changed(world: World) -> None:
    """Heroes have come, gone or changed their looks. This undoes changes to their sprites."""
    tree = world.slices
    if Lookup.MAP_ROOT not in tree.special:
        return
    members = {member.serial: slot for slot, member in enumerate(world.party.slots) if member}
    world.meter.charge(len(tree.walkabouts))
    for serial in [key for key in tree.walkabouts if key > 0 and key not in members]:
        remove(tree, serial)
    for member in world.party.members:
        if member.serial not in tree.walkabouts:
            _add(world, member.serial, _hero_layer(tree, members[member.serial]))
        dress(world, member.serial, member.pictures[ON_THE_MAP], member.palettes[ON_THE_MAP])


def heroes_swapped(world: World, *slots: int) -> None:
    """Each takes the other's parent. One that went to an empty slot has none until it is drawn."""
    members = (world.party.slots[slot] for slot in slots)
    holders = [world.slices.walkabouts.get(member.serial if member else 0) for member in members]
    parents = [holder and holder.parent for holder in reversed(holders)]
    for holder, parent in zip(holders, parents, strict=True):
        if holder and parent:
            holder.attach(parent)
        elif holder:
            holder.detach()
    party_changed(world)


def add_npc(world: World, npc: Npc, kind: NpcType) -> None:
    """Unless it has a slice already."""
    tree = world.slices
    if Lookup.MAP_ROOT in tree.special and npc.reference not in tree.walkabouts:
        _add(world, npc.reference, _layer(tree, Lookup.NPCS))
        dress(world, npc.reference, kind.picture, kind.palette)


def remove(tree: SliceTree, key: int) -> None:
    if holder := tree.walkabouts.pop(key, None):
        tree.free(holder)


def remove_npcs(world: World) -> None:
    world.meter.charge(COST * len(world.slices.walkabouts))
    for reference in [key for key in world.slices.walkabouts if key < 0]:
        remove(world.slices, reference)


def dress(
    world: World, key: int, picture: int = contents.SAME, palette: int = contents.SAME
) -> None:
    if holder := world.slices.walkabouts.get(key):
        world.meter.charge(COST + holder.count)
        sprite, last = sprite_in(holder), world.general[LAST_SET_WORDS[WALKABOUT]]
        number = min(picture if picture >= 0 else sprite["set"], last)
        contents.show(world.data.slices, world.slices, sprite, WALKABOUT, number, palette)


def put_npc(world: World, npc: Npc) -> None:
    """A script has put it somewhere, which its slice shows at once."""
    if holder := world.slices.walkabouts.get(npc.reference):
        world.meter.charge(holder.count)
        holder.x, holder.y = _nearest_copy(world, npc) if world.map.wraps else (npc.x, npc.y)
        sprite_in(holder).y = world.map.settings[MapSetting.FOOT_OFFSET] - npc.z


def take_from_layers(tree: SliceTree) -> None:
    """Call this before the layers are freed, and `put_in_layers` once there are new ones."""
    for holder in tree.walkabouts.values():
        if holder.parent is not tree.special[Lookup.RESERVE]:
            holder.detach()


def put_in_layers(world: World) -> None:
    tree = world.slices
    world.meter.charge(COST * len(tree.walkabouts))
    for key, layer in (
        *((member.serial, Lookup.HEROES) for member in world.party.active),
        *((npc.reference, Lookup.NPCS) for npc in world.map.npcs.values()),
    ):
        if holder := tree.walkabouts.get(key):
            holder.attach(_layer(tree, layer))


def add_shadow(world: World, npc: Npc) -> None:
    holder = world.slices.walkabouts.get(npc.reference)
    if holder and world.slices.size < MAX_SLICES:
        world.meter.charge(COST + holder.count)
        shadow = Slice(ELLIPSE, Lookup.SHADOW, width=12, height=6, visible=False)
        shadow.traits.update(_AT_THE_FEET)
        shadow.y = world.map.settings[MapSetting.FOOT_OFFSET]
        world.slices.add(shadow, None).attach(holder, sprite_in(holder))


def remove_shadow(world: World, ride: Ride) -> None:
    if shadow := _shadow(world.slices, ride):
        world.slices.free(shadow)


def sprite_in(holder: Slice) -> Slice:
    if (first := holder.first) and first.lookup == Lookup.WALKER_SPRITE:
        return first
    return next(child for child in holder.children() if child.lookup == Lookup.WALKER_SPRITE)


def draw(world: World) -> None:
    """Move, turn and hide them all."""
    tree, ride, party = world.slices, world.ride, world.party
    holders = tree.walkabouts
    heroes = [holders[member.serial] for member in party.slots[:ACTIVE_SLOTS] if member]
    walkers: list[tuple[Slice, Walker]] = list(zip(heroes, world.heroes.ranks, strict=False))
    for slot, npc in world.map.npcs.items():
        if holder := holders.get(~slot):
            walkers.append((holder, npc))
            holder.traits["sort_order"] = slot
    _pose(world, walkers)
    hides_party = ride is not None and ride.is_aboard and not ride.vehicle.shows_party
    shows_leader = not hides_party or (ride is not None and ride.vehicle.shows_leader)
    for rank, holder in enumerate(heroes):
        shown = not hides_party and world.bit(Bit.CATERPILLAR_PARTY) if rank else shows_leader
        tree.set_visible(holder, shown)
    _bring_forward(heroes, _layer(tree, Lookup.HEROES))
    for member in filter(None, party.slots[: ACTIVE_SLOTS - 1 : -1]):
        holder = holders[member.serial]
        holder.attach(tree.special[Lookup.RESERVE])
        holder.x, holder.y, holder.visible = _OUT_OF_SIGHT, _OUT_OF_SIGHT, False
    if ride and (shadow := _shadow(tree, ride)):
        tree.set_visible(shadow, world.map.npcs[ride.slot].z > 0 and ride.vehicle.has_shadow)


def _bring_forward(heroes: list[Slice], layer: Slice) -> None:
    """Of walkers that are level with each other, this leaves the leader in front."""
    for rank, holder in reversed(list(enumerate(heroes))):
        # Mostly, sorting the layer would only put it back where it is.
        if holder.parent is not layer or (holder.next and not _would_return(holder, heroes[:rank])):
            holder.attach(layer)


def _would_return(holder: Slice, still_to_move: list[Slice]) -> bool:
    later, layer = holder.next, holder.parent
    while later and (later.y != holder.y or later in still_to_move):
        later = later.next
    is_sorted = layer is not None and layer["autosort"] == BY_Y
    return not later and is_sorted and all(each.visible for each in holder.ancestors())


def _add(world: World, key: int, layer: Slice) -> None:
    tree = world.slices
    world.meter.charge(10 * COST)
    tree.walkabouts[key] = holder = tree.add(Slice(width=TILE, height=TILE, protected=True), layer)
    tree.add(Slice(SPRITE, Lookup.WALKER_SPRITE, protected=True, traits={**_AT_THE_FEET}), holder)


def _layer(tree: SliceTree, code: int) -> Slice:
    """A map can have its heroes and NPCs together, in one layer."""
    return tree.special.get(code) or tree.special[Lookup.WALKERS]


def _hero_layer(tree: SliceTree, slot: int) -> Slice:
    return _layer(tree, Lookup.HEROES if slot < ACTIVE_SLOTS else Lookup.RESERVE)


def _shadow(tree: SliceTree, ride: Ride) -> Slice | None:
    holder = tree.walkabouts.get(~ride.slot)
    return holder and next((it for it in holder.children() if it.lookup == Lookup.SHADOW), None)


_SPRITE = Lookup.WALKER_SPRITE


def _pose(world: World, walkers: list[tuple[Slice, Walker]]) -> None:
    """This runs for every walker in every tick, so it looks things up only once."""
    wraps, footing = world.map.wraps, world.map.settings[MapSetting.FOOT_OFFSET]
    frame_ticks = ticks_per_frame(world.general)
    for holder, walker in walkers:
        holder.x, holder.y = _nearest_copy(world, walker) if wraps else (walker.x, walker.y)
        sprite = holder.first
        if sprite is None or sprite.lookup != _SPRITE:
            sprite = sprite_in(holder)
        sprite.y = footing - walker.z
        sprite.traits["frame"] = walker.direction * WALK_FRAMES + (walker.stride >= frame_ticks)


def _nearest_copy(world: World, walker: Walker) -> tuple[int, int]:
    """On a map that wraps, a walker is drawn wherever is closest to the screen."""

    def along(at: int, camera: int, screen: int, tiles: int) -> int:
        length = tiles * TILE
        after = (at - camera + TILE // 2) % length
        return camera - TILE // 2 + after - length * (2 * after >= screen + length)

    width, height = world.screen_size
    return (
        along(walker.x, world.camera_x, width, world.map.width),
        along(walker.y, world.camera_y, height, world.map.height),
    )
