"""The tileset that each layer of the map is drawn with, and its two animations."""

from compat.base.arithmetic import wrap
from compat.data.maps import MAX_LAYERS, TileAnimation
from compat.data.words import MapSetting
from compat.world.state import World

PATTERNS = (0, 1)

_END, _UP, _DOWN, _RIGHT, _LEFT, _WAIT, _GO_ON_IF = range(7)
#: A tileset has sixteen tiles in a row.
_MOVES = {_UP: -16, _DOWN: 16, _RIGHT: 1, _LEFT: -1}
_MOST_STEPS_IN_A_TICK = 10
_COST = 10


def as_set(world: World, layer: int) -> int:
    """The one that the map's settings give a layer."""
    own = world.map.settings[MapSetting.LAYER_TILESETS[layer]]
    return max(own - 1 if own else world.map.settings[MapSetting.TILESET], 0)


def in_use(world: World, layer: int) -> int:
    loaded = world.media.tilesets
    return loaded[layer] if layer in loaded else as_set(world, layer)


def animation(world: World, layer: int, pattern: int) -> TileAnimation:
    animations, tileset = world.data.tile_animations, in_use(world, layer)
    return animations[tileset][pattern] if tileset < len(animations) else TileAnimation()


def restart(world: World) -> None:
    """The map's settings have just been loaded."""
    world.meter.charge(_COST * MAX_LAYERS)
    media = world.media
    media.tilesets = {layer: as_set(world, layer) for layer in range(MAX_LAYERS)}
    media.animation_offsets, media.animation_steps = {}, {}


def load_as_set(world: World) -> None:
    for layer in range(MAX_LAYERS):
        load(world, layer, as_set(world, layer))


def load(world: World, layer: int, tileset: int) -> None:
    """Its animations keep time with those of another layer that has it, or else start again."""
    media = world.media
    world.meter.charge(_COST)
    if media.tilesets.get(layer) == tileset:
        return
    twin = next((other for other, each in media.tilesets.items() if each == tileset), -1)
    media.tilesets[layer] = tileset
    for pattern in PATTERNS:
        media.animation_offsets[layer, pattern] = media.animation_offsets.get((twin, pattern), 0)
        media.animation_steps[layer, pattern] = media.animation_steps.get((twin, pattern), (0, 0))


def animate(world: World) -> None:
    """Most layers have the same tileset and keep time, so they take the result of the first."""
    animations, media = world.data.tile_animations, world.media
    offsets, steps = media.animation_offsets, media.animation_steps
    tilesets = media.tilesets or {layer: as_set(world, layer) for layer in range(MAX_LAYERS)}
    for tileset in set(tilesets.values()):
        for pattern, plan in enumerate(animations[tileset] if tileset < len(animations) else ()):
            # One that has no steps leaves the offset to scripts.
            if not plan.steps or plan.steps[0][0] == _END or world.holds(plan.stopped_by, False):
                continue
            before = after = None
            for key in [(layer, pattern) for layer in tilesets if tilesets[layer] == tileset]:
                state = offsets.get(key, 0), steps.get(key, (0, 0))
                if state != before or after is None:
                    before, after = state, _advanced(world, plan, state[0], *state[1])
                offsets[key], steps[key] = after


def _advanced(
    world: World, plan: TileAnimation, offset: int, at: int, wait: int
) -> tuple[int, tuple[int, int]]:
    wait = max(wait - 1, 0)
    for _ in range(_MOST_STEPS_IN_A_TICK):
        if wait:
            break
        action, amount = plan.steps[at]
        if action == _END or (action == _GO_ON_IF and not world.holds(amount, False)):
            offset = at = 0
        else:
            offset = wrap(offset + _MOVES.get(action, 0) * amount)
            at, wait = (at + 1) % len(plan.steps), amount if action == _WAIT else 0
    return offset, (at, wait)
