"""Step 15 of the tick: all that the engine changes by drawing the screen."""

from compat.data.slices import Lookup
from compat.world import box_slices, camera, layers, tilesets, walkabouts
from compat.world.slices import drawing
from compat.world.state import World


def draw(world: World) -> None:
    tree = world.slices
    if Lookup.MAP_ROOT not in tree.special:
        camera.move(world)
    else:
        # The camera can follow a walker's slice, and on a map that wraps they depend on it too.
        walkabouts.draw(world)
        camera.move(world)
        if world.map.wraps:
            walkabouts.draw(world)
        layers.draw(world)
    if (box := world.box) and not box.revealed:
        box.lines_revealed += 1
        box_slices.draw(tree, box)
    if tree.disturbed or tree.lively:
        drawing.draw(world.data.slices, tree)
    if world.animates_tiles and world.data.tile_animations:
        world.drawn_offsets = dict(world.media.animation_offsets)
        tilesets.animate(world)
