"""Making, freeing, finding and rearranging slices."""

from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, checked, command
from compat.commands.strings import set_string
from compat.core.meter import Meter
from compat.core.state import Core
from compat.data import slices as kinds
from compat.data.slices import Lookup
from compat.world import layers
from compat.world.slices import contents, drawing
from compat.world.slices.slice import Slice, bytes_in
from compat.world.slices.tree import FIRST_HANDLE, SliceTree
from compat.world.state import World

_SPECIAL_NAMES = {Lookup.FIRST_MAP_LAYER - layer: f"map layer{layer}" for layer in range(16)}
_SPECIAL_NAMES |= {
    Lookup.ROOT - offset: name
    for offset, name in enumerate(
        (
            *("root", "textbox text", "textbox portrait", "textbox choice0", "textbox choice1"),
            *("script layer", "textbox layer", "string layer", "maproot", "obsolete overhead"),
            *("walkabout layer", "hero layer", "npc layer", "walkabout sprite", "walkabout shadow"),
            *("backdrop", "textbox box", "textbox portrait box", "textbox choice box"),
            *("textbox root", "map overlay", "reserve"),
        )
    )
}

_MAKING_COST, _FREEING_COST, _SORTING_COST = 60, 20, 18
#: How many siblings can be stepped over in one pass of a loop.
_LINKS_IN_A_PASS = 2


def create(world: World, kind: int, width: int = 0, height: int = 0) -> Slice:
    tree = world.slices
    world.meter.pay(_MAKING_COST)
    slice = tree.add(Slice(kind, width=width, height=height), layers.script_layer(world))
    tree.handle_of(slice)
    if kind == kinds.SCROLL:
        slice["clips"] = True
    return slice


def _creator(id: int, kind: int) -> None:
    @command(id, f"create {kinds.KIND_NAMES[kind]}")
    def create_it(world: World, width: int, height: int) -> int:
        return create(world, kind, width, height).handle


_creator(364, kinds.CONTAINER)
_creator(585, kinds.SELECT)
_creator(588, kinds.SCROLL)
_creator(606, kinds.PANEL)


def _test(id: int, kind: int) -> None:
    @command(id, f"slice is {kinds.KIND_NAMES[kind]}")
    def is_it(tree: SliceTree, handle: int) -> bool:
        return tree.find(handle).kind == kind


_test(359, kinds.SPRITE)
_test(369, kinds.CONTAINER)
_test(371, kinds.RECT)
_test(427, kinds.TEXT)
_test(454, kinds.GRID)
_test(511, kinds.ELLIPSE)
_test(586, kinds.SELECT)
_test(589, kinds.SCROLL)
_test(607, kinds.PANEL)
_test(655, kinds.MAP_LAYER)
_test(661, kinds.LINE)


@checked(605)
def dump_slice_tree(tree: SliceTree, handle: int) -> None:
    if handle:
        tree.find(handle)


@command(658)
def slice_type(tree: SliceTree, handle: int) -> int:
    return tree.find(handle).kind


@command(439, inline=Inline("+({0} in H)", within=(0, 1)))
def slice_is_valid(tree: SliceTree, handle: int) -> bool:
    return handle in tree.by_handle


@command(461)
def load_slice_collection(world: World, number: int) -> int:
    data, tree = world.data.slices, world.slices
    plans = data.collection(in_range(number, 0, 32767, "slice collection"))
    world.meter.pay(4 * _MAKING_COST * len(plans))
    world.meter.claim(sum(map(bytes_in, plans)))
    if not plans:
        return 0
    layer = layers.script_layer(world)
    return tree.handle_of(contents.build(data, world.box_styles, tree, plans, layer))


@command(652)
def clone_slice(meter: Meter, tree: SliceTree, handle: int, children_too: int = True) -> int:
    slice = tree.find(handle)
    if slice.parent is None or slice.kind == kinds.MAP_LAYER:
        raise ScriptError("the root slice and the map's layers cannot be cloned")
    originals = meter.each(slice.walk() if children_too else [slice], 3 * _MAKING_COST)
    meter.claim(sum(map(bytes_in, originals)))
    twin = tree.clone(slice, bool(children_too))
    twin["template"] = 0
    tree.move(twin, slice.parent, slice)
    return tree.handle_of(twin)


def _free(core: Core, tree: SliceTree, handle: int, kind: int) -> None:
    if handle in tree.by_handle:
        slice = tree.find(handle, kind)
        if slice.protected:
            raise ScriptError("this slice belongs to the engine, so it cannot be freed")
        before = tree.size
        tree.free(slice)
        core.meter.charge(_FREEING_COST * (before - tree.size))
    elif handle and not FIRST_HANDLE <= handle <= tree.last_handle:
        core.warn(f"{handle} is not a slice handle")


@command(361)
def free_slice(core: Core, tree: SliceTree, handle: int) -> None:
    _free(core, tree, handle, 0)


@command(323)
def free_sprite(core: Core, tree: SliceTree, handle: int) -> None:
    _free(core, tree, handle, kinds.SPRITE)


# Finding


@command(360, "sprite layer", "script layer")
def sprite_layer(world: World) -> int:
    return world.slices.handle_of(layers.script_layer(world))


@command(362, inline=Inline("u.handle", when="(u := H[{0}].first) and u.handle"))
def first_child(tree: SliceTree, handle: int) -> int:
    return tree.handle_of(tree.find(handle).first)


@command(404)
def last_child(tree: SliceTree, handle: int) -> int:
    return tree.handle_of(tree.find(handle).last)


def _with_siblings(world: World, handle: int) -> Slice:
    slice = world.slices.find(handle)
    if slice.protected:
        layers.root(world)
    return slice


@command(363, inline=Inline("u.handle", when="(u := H[{0}].next) and u.handle"))
def next_sibling(world: World, handle: int) -> int:
    return world.slices.handle_of(_with_siblings(world, handle).next)


@command(408)
def previous_sibling(world: World, handle: int) -> int:
    return world.slices.handle_of(_with_siblings(world, handle).previous)


@command(435, "parent slice", "slice parent")
def parent_slice(world: World, handle: int) -> int:
    return world.slices.handle_of(_with_siblings(world, handle).parent)


@command(436)
def child_count(tree: SliceTree, handle: int) -> int:
    return tree.find(handle).count


@command(448)
def slice_child(meter: Meter, tree: SliceTree, handle: int, index: int) -> int:
    parent = tree.find(handle)
    if not 0 <= index < parent.count:
        return 0
    meter.pay(min(index, parent.count - index) // _LINKS_IN_A_PASS)
    return tree.handle_of(parent.child(index))


@command(587)
def slice_child_index(core: Core, world: World, handle: int) -> int:
    index = _with_siblings(world, handle).index()
    core.meter.pay(index // _LINKS_IN_A_PASS)
    return index


@command(366)
def check_parentage(meter: Meter, tree: SliceTree, handle: int, ancestor: int) -> bool:
    return tree.find(ancestor) in meter.each(tree.find(handle).ancestors())


@command(437, cost=10)
def lookup_slice(core: Core, world: World, code: int, root: int) -> int:
    # Scripts ask for the map's layers in every tick.
    if not root and (found := world.slices.special.get(code)) and found.handle and found.parent:
        return found.handle
    return lookup_next_slice(core, world, code, 0, root)


@command(733)
def lookup_next_slice(core: Core, world: World, code: int, after: int, root: int) -> int:
    tree = world.slices
    top = tree.find(root) if root else layers.root(world)
    if code < 0 and code not in (Lookup.WALKER_SPRITE, Lookup.SHADOW) and not after:
        found = tree.special.get(code)
        return tree.handle_of(found) if found and top in (found, *found.ancestors()) else 0
    steps = core.meter.steps()
    slice = tree.find(after).following(top, True, steps) if after else top
    for _ in core.meter.steps(2):
        if not slice or slice.lookup == code:
            break
        slice = slice.following(top, True, steps)
    return tree.handle_of(slice) if code else 0


@command(734)
def next_slice_in_tree(core: Core, world: World, after: int, root: int, descend: int = True) -> int:
    tree = world.slices
    top = tree.find(root) if root else layers.root(world)
    steps = core.meter.steps()
    return tree.handle_of(tree.find(after).following(top, bool(descend), steps) if after else top)


@command(464)
def get_slice_lookup(tree: SliceTree, handle: int) -> int:
    return tree.find(handle).lookup


@command(465)
def set_slice_lookup(tree: SliceTree, handle: int, code: int) -> None:
    slice = tree.find(handle)
    if code < 0 or slice.lookup < 0:
        raise ScriptError(
            "negative lookup codes belong to the engine: they cannot be set or changed"
        )
    slice.lookup = code


@command(708)
def get_slice_lookup_name(
    core: Core, world: World, string: int, code: int, make_one_up: int = True
) -> int:
    names = world.data.slices.lookup_names
    name = names[code] if 0 < code < len(names) else _SPECIAL_NAMES.get(code, "")
    set_string(core, string, name or (f"Lookup{code}" if make_one_up and code else ""))
    return string


# Rearranging


def _move(world: World, slice: Slice, parent: Slice | None, before: Slice | None) -> None:
    if parent is None:
        raise ScriptError("the root slice cannot have siblings")
    if slice.protected and slice.parent is not parent:
        raise ScriptError("this slice belongs to the engine, so it cannot have another parent")
    if slice is parent or (slice.first and slice in world.meter.each(parent.ancestors())):
        raise ScriptError("a slice cannot be put inside itself")
    world.slices.move(slice, parent, before)


@command(365, cost=15)
def set_parent(world: World, handle: int, parent: int) -> None:
    slice, holder = world.slices.find(handle), world.slices.find(parent)
    if slice.protected:
        raise ScriptError("this slice belongs to the engine, so it cannot have another parent")
    _move(world, slice, holder, None)


@command(402, cost=15)
def slice_to_front(world: World, handle: int) -> None:
    slice = _with_siblings(world, handle)
    if slice.parent:
        _move(world, slice, slice.parent, None)


@command(403, cost=15)
def slice_to_back(world: World, handle: int) -> None:
    slice = _with_siblings(world, handle)
    _move(world, slice, slice.parent, slice.parent and slice.parent.first)


def _pair(world: World, handle: int, other: int) -> tuple[Slice, Slice]:
    slice, sibling = world.slices.find(handle), _with_siblings(world, other)
    if slice is sibling:
        raise ScriptError("a slice cannot be moved above or below itself")
    return slice, sibling


@command(446, cost=15)
def move_slice_below(world: World, handle: int, other: int) -> None:
    slice, sibling = _pair(world, handle, other)
    _move(world, slice, sibling.parent, sibling)


@command(447, cost=15)
def move_slice_above(world: World, handle: int, other: int) -> None:
    slice, sibling = _pair(world, handle, other)
    _move(world, slice, sibling.parent, sibling.next)


@command(405)
def y_sort_children(meter: Meter, tree: SliceTree, handle: int) -> None:
    parent = tree.find(handle)
    meter.pay(_SORTING_COST * (1 + parent.count))
    drawing.sort(parent, drawing.BY_Y)
    tree.disturbed = True


@command(407)
def sort_children(meter: Meter, tree: SliceTree, handle: int, wipe: int = True) -> None:
    parent = tree.find(handle)
    meter.pay(_SORTING_COST * (1 + parent.count))
    if wipe:
        drawing.sort_once(parent)
    else:
        drawing.sort(parent, drawing.BY_SORT_ORDER)
    tree.disturbed = True
